//! Every method and every size of table, forced in turn and compared with a plain search.

use std::collections::{BTreeSet, HashMap};

use super::*;
use crate::engine::puzzle::{Direction, RandomStream, Shape, Step, narrow};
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

impl PlainSearch<'_> {
    /// The moves that lead nearer the goal, in canonical order, with the boards they lead to.
    fn nearer(&self, board: &[u8]) -> Vec<(Step, Vec<u8>)> {
        let mut moves = Vec::new();
        for (from, &tile) in board.iter().enumerate().filter(|(_, tile)| **tile != 0) {
            for direction in Direction::ALL {
                let Some(to) = self
                    .puzzle
                    .shape()
                    .neighbour(from, direction)
                    .filter(|&to| board[to] == 0)
                else {
                    continue;
                };
                let mut next = board.to_vec();
                next.swap(from, to);
                moves.extend(
                    (self.depths[&next] < self.depths[board])
                        .then(|| (Step::new(tile.into(), direction), next)),
                );
            }
        }
        match self.puzzle.blanks() {
            1 => moves.sort_by_key(|(step, _)| step.direction().opposite()),
            _ => moves.sort_by_key(|(step, _)| (step.tile(), step.direction())),
        }
        moves
    }

    fn count(&mut self, board: &[u8]) -> u128 {
        if !self.counts.contains_key(board) {
            let count: u128 = self
                .nearer(board)
                .iter()
                .map(|(_, next)| self.count(next))
                .sum();
            self.counts.insert(board.to_vec(), count.max(1));
        }
        self.counts[board]
    }

    fn facts(&mut self, board: &[u8]) -> Facts {
        let Some(&steps) = self.depths.get(board) else {
            return Facts::default();
        };
        let first = |board: &[u8]| self.nearer(board).into_iter().next();
        Facts {
            steps: Some(steps),
            path: Some(
                std::iter::successors(first(board), |(_, next)| first(next))
                    .map(|(step, _)| step)
                    .collect(),
            ),
            first_moves: Some(
                self.nearer(board)
                    .into_iter()
                    .map(|(step, _)| step)
                    .collect(),
            ),
            solutions: Some(self.count(board)),
        }
    }
}

/// Boards of `puzzle` and of two goals with the same layout, solvable or not, with their facts.
fn cases(puzzle: &Puzzle, random: &mut RandomStream) -> (Boards, Vec<Facts>) {
    let (mut boards, mut facts) = (Boards::new(), Vec::new());
    let mut labels = Vec::from_iter(0..=puzzle.tiles() as u32);
    // Deeper boards would take too long without tables.
    let max_depth = if puzzle.is_packable() {
        24 - 4 * puzzle.blanks() as u32
    } else {
        10
    };
    for first_depth in 0..3 {
        let goal = Vec::from_iter(
            puzzle
                .goal_numbers()
                .iter()
                .map(|&tile| labels[tile as usize]),
        );
        let own = puzzle.with_goal(&goal).unwrap();
        let mut plain = PlainSearch {
            puzzle: &own,
            depths: distances(&own, u32::MAX),
            counts: HashMap::new(),
        };
        let mut near = Vec::from_iter(
            plain
                .depths
                .iter()
                .filter(|(_, depth)| **depth <= max_depth)
                .map(|(board, &depth)| (depth, board.clone())),
        );
        near.sort();
        let depths = near
            .chunk_by(|a, b| a.0 == b.0)
            .skip(first_depth)
            .step_by(4);
        let mut chosen =
            Vec::from_iter(depths.map(|level| level[random.below(level.len())].1.clone()));
        for _ in 0..4 {
            let mut board = narrow(&goal);
            random.shuffle(&mut board);
            chosen.extend(
                plain
                    .depths
                    .get(&board)
                    .is_none_or(|&depth| depth <= max_depth)
                    .then_some(board),
            );
        }
        for board in chosen {
            boards.push(
                &own,
                &Vec::from_iter(board.iter().map(|&tile| u32::from(tile))),
            );
            facts.push(plain.facts(&board));
        }
        random.shuffle(&mut labels[1..]);
    }
    (boards, facts)
}

fn assert_answers(solver: &Solver, boards: &Boards, facts: &[Facts], method: &str) {
    // Counting takes many short searches, which are slow to share.
    for (max_steps, moves, counts) in [
        (None, false, false),
        (None, true, !solver.shares_every_case),
        (Some(STEP_LIMIT), true, false),
    ] {
        let query = Query {
            max_steps,
            time_limit: None,
            moves,
            best_moves: counts,
            solutions: counts,
            effort: None,
        };
        for (answer, facts) in solver.solve(boards, &query, &()).unwrap().iter().zip(facts) {
            let (status, mut expected) = match facts.steps {
                None => (Status::Unsolvable, Facts::default()),
                Some(steps) if max_steps.is_some_and(|limit| steps > limit) => {
                    (Status::OverLimit, Facts::default())
                }
                Some(_) => (Status::Solved, facts.clone()),
            };
            expected.path.take_if(|path| !moves && !path.is_empty());
            expected.first_moves.take_if(|_| !counts);
            expected.solutions.take_if(|_| !counts);
            let found = Facts {
                steps: answer.steps(),
                path: answer.step_path().map(<[Step]>::to_vec),
                first_moves: answer.first_steps().map(<[Step]>::to_vec),
                solutions: answer.solutions(),
            };
            let board = answer.board().unwrap();
            assert_eq!(
                (answer.status(), found),
                (status, expected),
                "{method}, {:?}, {:?}, {query:?}",
                board.puzzle,
                board.tiles
            );
            assert!(answer.lower_bound() <= facts.steps);
        }
    }
}

fn solver(threads: usize) -> Solver {
    Solver::new(Settings {
        threads: NonZeroUsize::new(threads),
        memory: None,
        cache: None,
    })
}

/// Compares the planner's own choice, and then each forced set of tables, with a plain search.
fn assert_methods_agree(puzzle: &Puzzle, random: &mut RandomStream) {
    let (boards, facts) = cases(puzzle, random);
    assert_answers(&solver(2), &boards, &facts, "the planner's choice");

    let standard = (puzzle.cells() <= Pattern::MAX_CELLS).then(|| View::all(puzzle).0);
    let complete = standard
        .as_ref()
        .filter(|_| puzzle.is_packable())
        .and_then(Pattern::complete);
    let mut partitions = Vec::from_iter(
        standard
            .iter()
            .flat_map(|standard| (1..=puzzle.tiles()).map(|size| in_bands(standard, size))),
    );
    partitions.retain(|parts| parts.len() <= PatternDatabases::MAX_LEN);
    partitions.retain(|parts| parts.iter().all(|part| part.size() <= 10));
    // The three partitions with the fewest patterns also make a catalogue.
    let mut catalogue = partitions[partitions.len().saturating_sub(3)..].concat();
    catalogue.dedup();
    partitions.extend(
        (1..=PatternDatabases::MAX_LEN)
            .contains(&catalogue.len())
            .then_some(catalogue),
    );
    let perimeter = |radius| Upgrade::Perimeter {
        radius,
        boards: f64::INFINITY,
    };

    let mut methods = vec![vec![]];
    methods.extend(
        partitions
            .iter()
            .map(|parts| vec![Upgrade::Patterns(parts)]),
    );
    if puzzle.blanks() == 1 {
        methods.extend([8, 11, 13].map(|length| vec![Upgrade::Pruning(length)]));
    }
    if let Some(all) = &complete {
        for radius in [0, 3, STEP_LIMIT, u32::MAX] {
            methods.push(vec![perimeter(radius)]);
            methods.push(vec![perimeter(radius), Upgrade::NextMoves]);
            methods.push(vec![perimeter(radius), Upgrade::Complete(all)]);
        }
        methods.push(vec![Upgrade::Complete(all)]);
        methods.push(vec![
            perimeter(4),
            Upgrade::Patterns(&partitions[partitions.len() / 2]),
            Upgrade::Pruning(8),
        ]);
    }
    for upgrades in methods {
        let mut solver = Solver {
            plans_tables: false,
            ..solver(1 + random.below(3))
        };
        let store = solver.registry.store_for(puzzle);
        upgrades
            .iter()
            .for_each(|&upgrade| store.upgrade(upgrade, None, &()).unwrap());
        for shares_every_case in [false, true] {
            solver.shares_every_case = shares_every_case;
            assert_answers(
                &solver,
                &boards,
                &facts,
                &format!("{upgrades:?}, shared: {shares_every_case}"),
            );
        }
    }
}

fn random_goal(shape: Shape, blanks: usize, random: &mut RandomStream) -> Puzzle {
    let mut goal =
        Vec::from_iter((1..=shape.cells()).map(|tile| tile.saturating_sub(blanks) as u32));
    random.shuffle(&mut goal);
    Puzzle::from_labels(shape, &goal, false).unwrap()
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
        let puzzle = random_goal(
            Shape::of_cells(&Vec::from_iter(cells)).unwrap(),
            1 + round / 4,
            &mut random,
        );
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
    let goal = Vec::from_iter((1..=256).map(|tile| if tile <= 30 { tile } else { 0 }));
    let puzzle = Puzzle::from_labels(Shape::rectangle(16, 16).unwrap(), &goal, false).unwrap();
    // All tiles are a row too low. That is soon solved, but in too many ways to count.
    let (mut boards, mut tiles) = (Boards::new(), goal);
    tiles.rotate_right(16);
    boards.push(&puzzle, &tiles);
    let query = Query {
        time_limit: Some(Duration::from_millis(100)),
        solutions: true,
        ..Query::default()
    };
    let answers = solver(1).solve(&boards, &query, &()).unwrap();
    assert_eq!(
        (answers.get(0).status(), answers.get(0).lower_bound()),
        (Status::GaveUp, Some(30))
    );
    // The budget counts at most 50 ms between two checks, however slow the machine is.
    assert!(
        (0.1..=0.25).contains(&answers.get(0).seconds()),
        "{}",
        answers.get(0).seconds()
    );
}
