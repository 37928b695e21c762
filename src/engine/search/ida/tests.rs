//! The heuristics, and the search with each instruction set, against plain searches.

use std::sync::Arc;

use super::dfs::Node;
use super::*;
use crate::engine::puzzle::{Direction, Goal, RandomStream, Step, ones};
use crate::engine::search::{Pattern, PatternTable, StateSpace, Table, TimeBudget, View};
use crate::engine::tables::in_bands;
use crate::engine::testing::distances;

const SMALL: [&str; 5] = [
    "1 2 3/4 5 6/7 8 0",
    "1 2 3 4/0 7 6 5",
    "0 1 2 3/4 5 6 0",
    "1 2 . ./3 0 4 5/. . 6 0",
    "1 2 3/4 . 5/6 7 0",
];

/// The databases with the patterns that `patterns_of` gives for the puzzle's standard form. Every
/// second table is transposed.
fn databases(puzzle: &Puzzle, patterns_of: impl Fn(&Puzzle) -> Vec<Pattern>) -> PatternDatabases {
    let (standard, views) = View::all(puzzle);
    let mut tables = Vec::new();
    for (number, pattern) in patterns_of(&standard).iter().enumerate() {
        let table = Table::build(StateSpace::new(pattern, None), &()).unwrap();
        let mut table = PatternTable::from(table);
        if number % 2 == 1 {
            table = table.transposed().unwrap();
        }
        tables.push(Arc::new(table));
    }
    PatternDatabases::new(puzzle, tables, &views)
}

fn complete_database(puzzle: &Puzzle) -> PatternDatabases {
    databases(puzzle, |standard| {
        vec![Pattern::complete(standard).unwrap()]
    })
}

fn fastest_searcher<'a>(
    puzzle: &'a Puzzle,
    databases: Option<&'a PatternDatabases>,
    pruning: &'a Pruning,
) -> Box<dyn Searcher + 'a> {
    let heuristic = databases.map_or(Heuristic::NoTables, Heuristic::Patterns);
    searcher(puzzle, heuristic, pruning, None, InstructionSet::fastest())
}

fn untimed_case(tiles: &[u8], max_steps: u32) -> Case {
    let time = Arc::new(TimeBudget::new(None, 0.0));
    Case::new(tiles.to_vec(), 0, max_steps, time)
}

fn canonical_case(tiles: &[u8]) -> Case {
    Case {
        wants_path: true,
        is_canonical: true,
        ..untimed_case(tiles, u32::MAX)
    }
}

fn goal_of(puzzle: &Puzzle) -> Target<'_> {
    Target {
        puzzle,
        perimeter: None,
    }
}

/// Checks on every board that the heuristic is at most the distance, and has its parity.
fn assert_admissible(puzzle: &Puzzle, stack: &impl Stack) {
    for (board, depth) in distances(puzzle, u32::MAX) {
        let heuristic = stack.roots(&[&board])[0].steps_left();
        assert!(heuristic <= depth, "{board:?}");
        assert_eq!(heuristic % 2, depth % 2, "{board:?}");
        assert_eq!(heuristic == 0, depth == 0, "{board:?}");
    }
}

#[test]
fn conflicts_never_overestimate() {
    for drawing in SMALL {
        let puzzle = drawing.parse().unwrap();
        let pruning = Pruning::basic(&puzzle);
        assert_admissible(&puzzle, &PlainStack::<64>::new(goal_of(&puzzle), &pruning));
    }
}

#[test]
fn conflicts_after_a_move_are_those_of_the_new_board() {
    for drawing in SMALL {
        let puzzle = drawing.parse().unwrap();
        let conflicts = LinearConflicts::new(&puzzle);
        let afresh = |board: &[u8]| conflicts.by_axis(board).iter().sum();
        let mut slides = Vec::new();
        for board in distances(&puzzle, u32::MAX).into_keys() {
            puzzle.legal_slides(&board, &mut slides);
            for &slide in &slides {
                let mut next = board.clone();
                slide.apply(&mut next);
                let updated = conflicts.after(afresh(&board), &board, slide);
                assert_eq!(updated, afresh(&next), "{board:?} then {slide:?}");
            }
        }
    }
}

#[test]
fn three_tiles_in_reverse_cost_four_extra_steps_not_six() {
    let puzzle = SMALL[0].parse().unwrap();
    let conflicts = LinearConflicts::new(&puzzle);
    let by_axis = conflicts.by_axis(&[8_u8, 7, 0, 6, 5, 4, 3, 2, 1]);
    assert_eq!(by_axis.iter().sum::<u32>(), 26);
}

#[test]
fn a_heuristic_of_zero_is_not_taken_for_the_goal() {
    let puzzle: Puzzle = "1 2 3 4 0 0".parse().unwrap();
    let databases = complete_database(&puzzle);
    let searcher = fastest_searcher(&puzzle, Some(&databases), &Pruning::Sleep);
    for is_canonical in [false, true] {
        let mut case = untimed_case(&[2, 1, 3, 4, 0, 0], 20);
        case.is_canonical = is_canonical;
        while case.outcome.is_none() {
            searcher.on_all_threads(&mut case, 1.0, &()).unwrap();
        }
        assert!(matches!(case.outcome, Some(Outcome::OverLimit)));
    }
}

/// Solves a case of 31 steps, with each of `searchers` taking turns of about `seconds`. The search
/// must pause within a bound if, and only if, the turns have no time.
fn solve_in_turns(mut case: Case, seconds: f64, searchers: &[Box<dyn Searcher + '_>]) -> Vec<Step> {
    let mut has_paused = false;
    for searcher in searchers.iter().cycle() {
        searcher.on_all_threads(&mut case, seconds, &()).unwrap();
        has_paused |= !case.position.path.is_empty();
        if let Some(Outcome::Found(path)) = case.outcome {
            assert_eq!(path.len(), 31);
            assert_eq!(has_paused, seconds == 0.0);
            return path;
        }
    }
    unreachable!("the turns go round for ever")
}

#[test]
fn a_search_goes_on_from_any_position_with_other_tables() {
    let puzzle: Puzzle = SMALL[0].parse().unwrap();
    let databases = databases(&puzzle, |standard| in_bands(standard, 2));
    let basic = Pruning::basic(&puzzle);
    let strong = Pruning::new(&puzzle, 8, &()).unwrap();
    let searchers = [
        fastest_searcher(&puzzle, None, &basic),
        fastest_searcher(&puzzle, Some(&databases), &strong),
    ];
    let board = [8, 6, 7, 2, 5, 4, 3, 0, 1];

    let with_pauses = solve_in_turns(canonical_case(&board), 0.0, &searchers);
    let without_pauses = solve_in_turns(canonical_case(&board), 1e3, &searchers[..1]);
    assert_eq!(with_pauses, without_pauses);
    solve_in_turns(untimed_case(&board, 99), 0.0, &searchers);
}

#[test]
fn a_table_of_all_the_tiles_gives_the_distance_either_way_round() {
    for drawing in SMALL {
        let puzzle = drawing.parse().unwrap();
        let as_built = complete_database(&puzzle);
        let copy = Arc::new(as_built.tables()[0].transposed().unwrap());
        let transposed = PatternDatabases::new(&puzzle, vec![copy], &as_built.views);
        for (board, depth) in distances(&puzzle, u32::MAX) {
            assert_eq!(as_built.distances(&[&board])[0][0], depth, "{board:?}");
            assert_eq!(transposed.distances(&[&board]), [[depth; 2]], "{board:?}");
        }
    }
}

#[test]
fn patterns_never_overestimate() {
    for (drawing, first_part_size) in SMALL.into_iter().zip([6, 4, 3, 2, 5]) {
        let puzzle = drawing.parse().unwrap();
        let databases = databases(&puzzle, |standard| {
            let all = Pattern::complete(standard).unwrap().goal_cells();
            let first: u64 = ones(all).take(first_part_size).map(|cell| 1 << cell).sum();
            let even: u64 = ones(all).step_by(2).map(|cell| 1 << cell).sum();
            let two_partitions = [first, all ^ first, even, all ^ even];
            two_partitions
                .map(|cells| Pattern::new(standard, cells))
                .into()
        });
        let pruning = Pruning::basic(&puzzle);
        let instructions = InstructionSet::fastest();
        let stack =
            VectorStack::<Medium>::new(goal_of(&puzzle), &databases, &pruning, instructions);
        assert_admissible(&puzzle, &stack);
    }
}

/// The textbook IDA* with the Manhattan distance, for a puzzle with one blank.
struct TextbookSearch<'a> {
    puzzle: &'a Puzzle,
    goal_cells: Vec<usize>,
    board: Vec<u8>,
    path: Vec<Step>,
}

impl<'a> TextbookSearch<'a> {
    fn canonical_solution(puzzle: &'a Puzzle, board: &[u8]) -> Vec<Step> {
        let mut goal_cells: Vec<usize> = (0..board.len()).collect();
        goal_cells.sort_by_key(|&cell| puzzle.goal_numbers()[cell]);
        let mut search = Self {
            puzzle,
            goal_cells,
            board: board.to_vec(),
            path: Vec::new(),
        };
        let blank = board.iter().position(|&tile| tile == 0).unwrap();
        let tile_cells = (0..board.len()).filter(|&cell| cell != blank);
        let manhattan = tile_cells.map(|cell| search.gap(board[cell], cell)).sum();
        let mut bound = manhattan;
        while !search.solves_within(bound, manhattan, blank) {
            bound += 2;
        }
        search.path
    }

    /// The Manhattan distance of a tile on a cell.
    fn gap(&self, tile: u8, cell: usize) -> usize {
        let (row, col) = self.puzzle.shape().position(cell);
        let (goal_row, goal_col) = self
            .puzzle
            .shape()
            .position(self.goal_cells[usize::from(tile)]);
        row.abs_diff(goal_row) + col.abs_diff(goal_col)
    }

    fn solves_within(&mut self, bound: usize, manhattan: usize, blank: usize) -> bool {
        if manhattan == 0 || self.path.len() + manhattan > bound {
            return manhattan == 0;
        }
        for direction in Direction::ALL {
            let Some(from) = self.puzzle.shape().neighbour(blank, direction) else {
                continue;
            };
            let tile = self.board[from];
            if self.path.last() == Some(&Step::new(tile.into(), direction)) {
                continue;
            }
            self.board.swap(blank, from);
            self.path.push(Step::new(tile.into(), direction.opposite()));
            let manhattan = manhattan + self.gap(tile, blank) - self.gap(tile, from);
            if self.solves_within(bound, manhattan, from) {
                return true;
            }
            self.path.pop();
            self.board.swap(blank, from);
        }
        false
    }
}

fn scrambled(puzzle: &Puzzle, steps: u32, random: &mut RandomStream) -> Vec<u8> {
    let mut board = puzzle.small_goal();
    puzzle.random_walk(steps, random, &mut board);
    board
}

/// Searches a case on one thread, and then on all if it proves long.
fn solve(searcher: &dyn Searcher, mut case: Case) -> Case {
    searcher.on_one_thread()(&mut case, &|| false);
    while case.outcome.is_none() {
        searcher.on_all_threads(&mut case, 1e3, &()).unwrap();
    }
    case
}

/// Compares the search with each instruction set to the textbook's, on some scrambled boards. There
/// is a partition for each of the `pattern_sizes`. Returns the most nodes that a search took.
fn assert_versions_agree(puzzle: &Puzzle, pattern_sizes: &[usize], steps: u32) -> u64 {
    let databases = databases(puzzle, |standard| {
        let partitions = pattern_sizes.iter().map(|&size| in_bands(standard, size));
        partitions.flatten().collect()
    });
    let pruning = Pruning::new(puzzle, 8, &()).unwrap();
    let mut random = RandomStream::new([steps.into(), 0, 0, 0]);
    let mut most_nodes = 0;
    for _ in 0..8 {
        let board = scrambled(puzzle, steps, &mut random);
        let expected = TextbookSearch::canonical_solution(puzzle, &board);
        for instructions in InstructionSet::available() {
            let searcher = searcher(
                puzzle,
                Heuristic::Patterns(&databases),
                &pruning,
                None,
                instructions,
            );
            let with_moves = solve(&*searcher, canonical_case(&board));
            most_nodes = most_nodes.max(with_moves.nodes);
            let Some(Outcome::Found(path)) = with_moves.outcome else {
                panic!("{instructions} does not solve {board:?}");
            };
            assert_eq!(path, expected, "{instructions}, {board:?}");
            let length = solve(&*searcher, untimed_case(&board, u32::MAX)).bound;
            assert_eq!(length as usize, path.len(), "{instructions}, {board:?}");
        }
    }
    most_nodes
}

fn rectangle(shape: &str) -> Puzzle {
    Puzzle::new(shape.parse().unwrap(), &Goal::default()).unwrap()
}

#[test]
fn every_instruction_set_agrees_on_small_nodes() {
    assert_versions_agree(&rectangle("4x4"), &[5], 44);
    assert_versions_agree(&rectangle("3x4"), &[7], 60);
    assert_versions_agree(&rectangle("2x5"), &[9], 60);
    assert_versions_agree(
        &"3 1 2 ./4 0 9 7/8 5 6 10/. . 12 11".parse().unwrap(),
        &[4],
        40,
    );
}

#[test]
fn every_instruction_set_agrees_on_medium_nodes() {
    assert_versions_agree(&rectangle("4x4"), &[3, 4, 5], 44);
    assert_versions_agree(&rectangle("5x5"), &[3, 4], 44);
    assert_versions_agree(&rectangle("3x6"), &[4, 5], 44);
    let with_wall = "1 2 3 4 5/6 . 7 8 9/10 11 0 12 13/14 15 16 17 18";
    assert_versions_agree(&with_wall.parse().unwrap(), &[4], 36);
}

#[test]
fn every_instruction_set_agrees_on_large_nodes() {
    assert_versions_agree(&rectangle("4x7"), &[3], 40);
    assert_versions_agree(&rectangle("6x6"), &[3], 44);
}

/// A heuristic that sank would still give right answers, so only the count of nodes can show it.
#[test]
fn an_exact_heuristic_stays_exact() {
    let puzzle = rectangle("3x3");
    let databases = complete_database(&puzzle);
    let pruning = Pruning::basic(&puzzle);
    // This board is 31 steps from the goal, and has 40 optimal solutions.
    let board = [8, 6, 7, 2, 5, 4, 3, 0, 1];
    for instructions in InstructionSet::available() {
        let searcher = searcher(
            &puzzle,
            Heuristic::Patterns(&databases),
            &pruning,
            None,
            instructions,
        );
        let case = solve(&*searcher, canonical_case(&board));
        assert_eq!(case.bound, 31);
        // Only the boards of those solutions have children, and at most three each.
        assert!(case.nodes <= 40 * 31 * 3, "{instructions}");
    }
}

/// Tables of two tiles leave so much to search that the stack outgrows its columns, and the tree of
/// paths is compacted.
#[test]
fn a_long_search_keeps_its_order_and_its_paths() {
    let most_nodes = assert_versions_agree(&rectangle("4x4"), &[2], 54);
    assert!(most_nodes > 500_000, "{most_nodes}");
}
