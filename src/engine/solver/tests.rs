//! Every method and every size of table, forced in turn and compared with a plain search.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use super::*;
use crate::engine::puzzle::{Direction, RandomStream, Shape, Step, retraced};
use crate::engine::search::{Pattern, PatternDatabases, View};
use crate::engine::tables::{Upgrade, in_bands};
use crate::engine::testing::distances;

const STEP_LIMIT: u32 = 9;

/// All that is known of one case.
#[derive(Clone, Debug, Default, PartialEq)]
struct Facts {
    steps: Option<u32>,
    path: Option<Vec<Step>>,
    first_moves: Option<Vec<Step>>,
    solutions: Option<u128>,
}

/// A complete breadth-first search, which uses the shape's geometry and nothing else.
struct PlainSearch<'a> {
    puzzle: &'a Puzzle,
    depths: HashMap<Vec<u8>, u32>,
    counts: HashMap<Vec<u8>, u128>,
}

impl Facts {
    fn of(answer: &Answer) -> Self {
        Self {
            steps: answer.steps(),
            path: answer.step_path().map(<[Step]>::to_vec),
            first_moves: answer.first_steps().map(<[Step]>::to_vec),
            solutions: answer.solutions(),
        }
    }

    /// The status and the facts that the answer to `query` should have.
    fn expected_for(&self, query: &Query) -> (Status, Self) {
        let Some(steps) = self.steps else {
            return (Status::Unsolvable, Self::default());
        };
        if query.max_steps.is_some_and(|limit| steps > limit) {
            return (Status::OverLimit, Self::default());
        }
        let mut expected = self.clone();
        // The goal has its empty path whether that is asked for or not.
        if !query.moves && steps > 0 {
            expected.path = None;
        }
        if !query.best_moves {
            expected.first_moves = None;
        }
        if !query.solutions {
            expected.solutions = None;
        }
        (Status::Solved, expected)
    }
}

impl<'a> PlainSearch<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        Self {
            puzzle,
            depths: distances(puzzle, u32::MAX),
            counts: HashMap::new(),
        }
    }

    /// The moves that lead nearer the goal, in canonical order, with the boards they lead to.
    fn nearer(&self, board: &[u8]) -> Vec<(Step, Vec<u8>)> {
        let mut moves = Vec::new();
        for (from, &tile) in board.iter().enumerate().filter(|(_, tile)| **tile != 0) {
            for direction in Direction::ALL {
                let Some(to) = self.puzzle.shape().neighbour(from, direction) else {
                    continue;
                };
                if board[to] != 0 {
                    continue;
                }
                let mut next = board.to_vec();
                next.swap(from, to);
                if self.depths[&next] < self.depths[board] {
                    moves.push((Step::new(tile.into(), direction), next));
                }
            }
        }
        match self.puzzle.blanks() {
            1 => moves.sort_by_key(|(step, _)| step.direction().opposite()),
            _ => moves.sort_by_key(|(step, _)| (step.tile(), step.direction())),
        }
        moves
    }

    /// How many optimal solutions a solvable board has.
    fn count(&mut self, board: &[u8]) -> u128 {
        if !self.counts.contains_key(board) {
            let count: u128 = self
                .nearer(board)
                .iter()
                .map(|(_, next)| self.count(next))
                .sum();
            // The goal has no nearer board, and one solution, which is empty.
            self.counts.insert(board.to_vec(), count.max(1));
        }
        self.counts[board]
    }

    fn facts(&mut self, board: &[u8]) -> Facts {
        let Some(&steps) = self.depths.get(board) else {
            return Facts::default();
        };
        let mut path = Vec::new();
        let mut current = board.to_vec();
        while let Some((step, next)) = self.nearer(&current).into_iter().next() {
            path.push(step);
            current = next;
        }
        let first_moves = self.nearer(board).iter().map(|&(step, _)| step).collect();
        Facts {
            steps: Some(steps),
            path: Some(path),
            first_moves: Some(first_moves),
            solutions: Some(self.count(board)),
        }
    }

    /// A random board at every fourth depth from `first_depth`, and a few shuffled boards.
    fn sample(&self, first_depth: usize, random: &mut RandomStream) -> Vec<Vec<u8>> {
        // Deeper boards would take too long without tables.
        let max_depth = if self.puzzle.is_packable() {
            24 - 4 * self.puzzle.blanks() as u32
        } else {
            10
        };
        let mut levels: BTreeMap<u32, Vec<&Vec<u8>>> = BTreeMap::new();
        for (board, &depth) in &self.depths {
            if depth <= max_depth {
                levels.entry(depth).or_default().push(board);
            }
        }
        let mut chosen = Vec::new();
        for level in levels.values_mut().skip(first_depth).step_by(4) {
            level.sort();
            chosen.push(level[random.below(level.len())].clone());
        }
        for _ in 0..4 {
            let mut board = self.puzzle.small_goal();
            random.shuffle(&mut board);
            let depth = self.depths.get(&board);
            if depth.is_none_or(|&depth| depth <= max_depth) {
                chosen.push(board);
            }
        }
        chosen
    }
}

/// Boards of `puzzle` and of two goals with the same layout, solvable or not, with their facts.
fn cases(puzzle: &Puzzle, random: &mut RandomStream) -> (Boards, Vec<Facts>) {
    let mut boards = Boards::new();
    let mut facts = Vec::new();
    let mut labels: Vec<u32> = (0..=puzzle.tiles() as u32).collect();
    for first_depth in 0..3 {
        let numbers = puzzle.goal_numbers().iter();
        let goal: Vec<u32> = numbers.map(|&tile| labels[tile as usize]).collect();
        let renamed = puzzle.with_goal(&goal).unwrap();
        let mut plain = PlainSearch::new(&renamed);
        for board in plain.sample(first_depth, random) {
            let tiles: Vec<u32> = board.iter().map(|&tile| tile.into()).collect();
            boards.push(&renamed, &tiles);
            facts.push(plain.facts(&board));
        }
        random.shuffle(&mut labels[1..]);
    }
    (boards, facts)
}

/// Checks the answers to several queries against the `facts`. `method` says what the solver was
/// given.
fn assert_answers(solver: &Solver, boards: &Boards, facts: &[Facts], method: &str) {
    let with_moves = Query {
        time_limit: None,
        ..Query::default()
    };
    let lengths_only = Query {
        moves: false,
        ..with_moves.clone()
    };
    // Counting takes many short searches, which are slow to share.
    let counts = !solver.shares_every_case;
    let with_counts = Query {
        best_moves: counts,
        solutions: counts,
        ..with_moves.clone()
    };
    // Without counts, first moves are found in another way.
    let limited = Query {
        max_steps: Some(STEP_LIMIT),
        best_moves: counts,
        ..with_moves
    };
    for query in [lengths_only, with_counts, limited] {
        let answers = solver.solve(boards, &query, &()).unwrap();
        for (answer, facts) in answers.iter().zip(facts) {
            let board = answer.board().unwrap();
            assert_eq!(
                (answer.status(), Facts::of(&answer)),
                facts.expected_for(&query),
                "{method}, {:?}, {:?}, {query:?}",
                board.puzzle,
                board.tiles
            );
            assert!(answer.lower_bound() <= facts.steps);
        }
    }
    assert_anytime_answers(solver, boards, facts, method);
}

/// Checks that with no time limit, the best answer is an optimal solution. Every other case starts
/// from a solution with a detour.
fn assert_anytime_answers(solver: &Solver, boards: &Boards, facts: &[Facts], method: &str) {
    let mut started = Boards::new();
    for (index, (board, facts)) in boards.iter().flatten().zip(facts).enumerate() {
        started.push_numbers(board.puzzle, board.tiles);
        if let Some(path) = facts.path.as_ref().filter(|_| index % 2 == 0) {
            let detour = [&path[..], &retraced(path), path].concat();
            started.set_solution(index, KnownSolution::to_shorten(detour));
        }
    }
    let mut query = Query::anytime();
    query.time_limit = None;
    for (answer, facts) in solver
        .solve(&started, &query, &())
        .unwrap()
        .iter()
        .zip(facts)
    {
        let board = answer.board().unwrap();
        let context = format!("{method}, {:?}, {:?}", board.puzzle, board.tiles);
        assert_eq!(answer.status(), facts.expected_for(&query).0, "{context}");
        assert_eq!(answer.steps(), facts.steps, "{context}");
        assert_eq!(
            answer.end(),
            facts.steps.map(|_| board.puzzle.goal()),
            "{context}"
        );
    }
}

pub(super) fn solver(threads: usize) -> Solver {
    Solver::new(Settings {
        threads: NonZeroUsize::new(threads),
        cache: None,
        ..Settings::default()
    })
}

/// Partitions of a puzzle in standard form into patterns of each size, and a catalogue of some of
/// them.
fn partitions(standard: &Puzzle) -> Vec<Vec<Pattern>> {
    let mut partitions = Vec::new();
    for size in 1..=standard.tiles() {
        let parts = in_bands(standard, size);
        if parts.len() <= PatternDatabases::MAX_LEN && parts.iter().all(|part| part.size() <= 10) {
            partitions.push(parts);
        }
    }
    // The three partitions with the fewest patterns also make a catalogue.
    let mut catalogue = partitions[partitions.len().saturating_sub(3)..].concat();
    catalogue.dedup();
    if (1..=PatternDatabases::MAX_LEN).contains(&catalogue.len()) {
        partitions.push(catalogue);
    }
    partitions
}

/// Each set of tables to force, as the upgrades that lead to it.
fn methods<'a>(
    puzzle: &Puzzle,
    partitions: &'a [Vec<Pattern>],
    complete: Option<&'a Pattern>,
) -> Vec<Vec<Upgrade<'a>>> {
    let mut methods = vec![vec![]];
    for parts in partitions {
        methods.push(vec![Upgrade::Patterns(parts)]);
    }
    if let [.., largest, catalogue] = partitions {
        // The catalogue then has some tables that are transposed, and some that are not.
        methods.push(vec![
            Upgrade::Patterns(largest),
            Upgrade::Transposed,
            Upgrade::Patterns(catalogue),
        ]);
        methods.push(vec![Upgrade::Patterns(catalogue), Upgrade::Transposed]);
    }
    if puzzle.blanks() == 1 {
        for length in [8, 11, 13] {
            methods.push(vec![Upgrade::Pruning(length)]);
        }
    }
    let Some(complete) = complete else {
        return methods;
    };
    let perimeter = |radius| Upgrade::Perimeter {
        radius,
        boards: f64::INFINITY,
    };
    for radius in [0, 3, STEP_LIMIT, u32::MAX] {
        methods.push(vec![perimeter(radius)]);
        methods.push(vec![perimeter(radius), Upgrade::NextMoves]);
        methods.push(vec![perimeter(radius), Upgrade::Complete(complete)]);
    }
    methods.push(vec![Upgrade::Complete(complete)]);
    methods.push(vec![
        perimeter(4),
        Upgrade::Patterns(&partitions[partitions.len() / 2]),
        Upgrade::Pruning(8),
    ]);
    methods
}

/// Compares the planner's own choice, and then each forced set of tables, with a plain search.
fn assert_methods_agree(puzzle: &Puzzle, random: &mut RandomStream) {
    let (boards, facts) = cases(puzzle, random);
    assert_answers(&solver(2), &boards, &facts, "the planner's choice");

    let mut patterns = Vec::new();
    let mut complete = None;
    if puzzle.cells() <= Pattern::MAX_CELLS {
        let (standard, _) = View::all(puzzle);
        patterns = partitions(&standard);
        if puzzle.is_packable() {
            complete = Pattern::complete(&standard);
        }
    }
    for upgrades in methods(puzzle, &patterns, complete.as_ref()) {
        let mut solver = solver(1 + random.below(3));
        solver.plans_tables = false;
        let available = InstructionSet::available();
        solver.instructions = available[random.below(available.len())];
        let store = solver.registry.store_for(puzzle);
        for &upgrade in &upgrades {
            store.upgrade(upgrade, None, &()).unwrap();
        }
        for shares_every_case in [false, true] {
            solver.shares_every_case = shares_every_case;
            let instructions = solver.instructions;
            let method = format!("{upgrades:?}, {instructions}, shared: {shares_every_case}");
            assert_answers(&solver, &boards, &facts, &method);
        }
    }
}

fn random_goal(shape: Shape, blanks: usize, random: &mut RandomStream) -> Puzzle {
    let mut goal = vec![0; blanks];
    goal.extend(1..=(shape.cells() - blanks) as u32);
    random.shuffle(&mut goal);
    Puzzle::from_labels(shape, &goal).unwrap()
}

#[test]
fn every_method_agrees_on_rectangles() {
    let mut random = RandomStream::new([1, 0, 0, 0]);
    for (rows, cols, blanks) in [
        (1, 6, 2),
        (2, 2, 1),
        (3, 2, 1),
        (2, 4, 1),
        (2, 3, 2),
        (3, 3, 3),
        (3, 3, 1),
    ] {
        let puzzle = random_goal(Shape::rectangle(rows, cols).unwrap(), blanks, &mut random);
        assert_methods_agree(&puzzle, &mut random);
    }
}

#[test]
fn every_method_agrees_on_drawings() {
    let mut random = RandomStream::new([2, 0, 0, 0]);
    for round in 0..12 {
        let mut cells = BTreeSet::new();
        while cells.len() < 7 + round % 2 {
            cells.insert((random.below(3), random.below(3 + round % 3 / 2)));
        }
        let cells: Vec<(usize, usize)> = cells.into_iter().collect();
        let shape = Shape::of_cells(&cells).unwrap();
        let puzzle = random_goal(shape, 1 + round / 4, &mut random);
        assert_methods_agree(&puzzle, &mut random);
    }
}

#[test]
fn every_method_agrees_on_boards_too_large_to_pack() {
    let mut random = RandomStream::new([3, 0, 0, 0]);
    let corridor = "1 2 3 4 5 6 7 8 0 0 0 0 0 0 0 0 . 0"
        .parse::<Puzzle>()
        .unwrap()
        .shape()
        .clone();
    let rectangle = |rows, cols| Shape::rectangle(rows, cols).unwrap();
    for (shape, tiles) in [
        (corridor, 3),
        (rectangle(2, 9), 3),
        (rectangle(5, 7), 2),
        (rectangle(7, 7), 2),
    ] {
        let blanks = shape.cells() - tiles;
        assert_methods_agree(&random_goal(shape, blanks, &mut random), &mut random);
    }
}

#[test]
fn one_time_limit_covers_all_the_searches_of_a_case() {
    let mut goal: Vec<u32> = (1..=30).collect();
    goal.resize(256, 0);
    let puzzle = Puzzle::from_labels(Shape::rectangle(16, 16).unwrap(), &goal).unwrap();
    // All tiles are a row too low. That is soon solved, but in too many ways to count.
    let mut tiles = goal;
    tiles.rotate_right(16);
    let mut boards = Boards::new();
    boards.push(&puzzle, &tiles);
    let query = Query {
        time_limit: Some(Duration::from_millis(100)),
        solutions: true,
        ..Query::default()
    };
    let answers = solver(1).solve(&boards, &query, &()).unwrap();
    let answer = answers.get(0);
    assert_eq!(answer.status(), Status::GaveUp);
    assert_eq!(answer.lower_bound(), Some(30));
    // The budget counts at most 50 ms between two checks, however slow the machine is.
    let seconds = answer.seconds();
    assert!((0.1..=0.25).contains(&seconds), "{seconds}");
}
