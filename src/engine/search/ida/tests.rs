//! Each heuristic is checked against a plain search, on every board of some small puzzles.

use std::slice;
use std::sync::Arc;

use super::*;
use crate::engine::puzzle::{Step, ones};
use crate::engine::search::{Pattern, StateSpace, Table, TimeBudget, View};
use crate::engine::tables::in_bands;
use crate::engine::testing::distances;

const SMALL: [&str; 5] = [
    "1 2 3/4 5 6/7 8 0",
    "1 2 3 4/0 7 6 5",
    "0 1 2 3/4 5 6 0",
    "1 2 . ./3 0 4 5/. . 6 0",
    "1 2 3/4 . 5/6 7 0",
];

fn table_of(pattern: &Pattern) -> Arc<Table> {
    let table = Table::build(StateSpace::new(pattern, None), &()).unwrap();
    Arc::new(table)
}

fn untimed_case(tiles: &[u8], max_steps: u32) -> Case {
    let time = Arc::new(TimeBudget::new(None, 0.0));
    Case::new(tiles.to_vec(), 0, max_steps, time)
}

/// Checks on every board that the heuristic is at most the distance, has its parity, and is the
/// same when it is updated by a move.
fn assert_admissible<H: Heuristic>(puzzle: &Puzzle, heuristic: H) {
    let ida = IdaStar::<_, 16> {
        puzzle,
        heuristic,
        pruning: &Pruning::Sleep,
        perimeter: None,
    };
    let mut slides = Vec::new();
    for (board, depth) in distances(puzzle, u32::MAX) {
        let mut node = ida.root(&board);
        node.steps_left = 99;
        let bound = H::bound(&node.heuristic);
        assert!(bound <= depth, "{board:?}");
        assert_eq!(bound % 2, depth % 2, "{board:?}");
        assert_eq!(bound == 0, depth == 0, "{board:?}");

        puzzle.legal_slides(&board, &mut slides);
        let slide = slides[usize::from(board[0]) % slides.len()];
        assert_update_agrees(&ida.heuristic, node, &board, slide);
    }
}

/// Checks that updating the `node` of a `board` for a move gives the bound of a fresh start.
fn assert_update_agrees<H: Heuristic>(
    heuristic: &H,
    mut node: Node<H::State, 16>,
    board: &[u8],
    slide: Slide,
) {
    let mut probes = vec![H::Probe::default()];
    heuristic.prepare(&mut probes[0], &node.heuristic, board, &slide);
    heuristic.fetch(&mut probes);
    let probed = H::read(&mut probes[0]);
    heuristic.apply(&mut node.heuristic, &probes[0]);
    heuristic.complete(slice::from_mut(&mut node), &[slide], &mut probes);

    let mut next = board.to_vec();
    slide.apply(&mut next);
    let fresh = H::bound(&heuristic.start(&next));
    assert_eq!(H::bound(&node.heuristic), fresh, "{board:?} then {slide:?}");
    assert!(probed <= fresh, "{board:?} then {slide:?}");
}

#[test]
fn conflicts_never_overestimate() {
    for drawing in SMALL {
        let puzzle = drawing.parse().unwrap();
        assert_admissible(&puzzle, LinearConflicts::new(&puzzle));
    }
}

#[test]
fn three_tiles_in_reverse_cost_four_extra_steps_not_six() {
    let puzzle = SMALL[0].parse().unwrap();
    let conflicts = LinearConflicts::new(&puzzle);
    assert_eq!(conflicts.start(&[8, 7, 0, 6, 5, 4, 3, 2, 1]), 26);
}

#[test]
fn a_heuristic_of_zero_is_not_taken_for_the_goal() {
    let puzzle: Puzzle = "1 2 3 4 0 0".parse().unwrap();
    let (standard, views) = View::all(&puzzle);
    let table = table_of(&Pattern::complete(&standard).unwrap());
    let patterns = PatternDatabases::new(vec![table], &views);
    let searcher = searcher(&puzzle, Some(&patterns), &Pruning::Sleep, None);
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
    let (standard, views) = View::all(&puzzle);
    let tables = in_bands(&standard, 2).iter().map(table_of).collect();
    let patterns = PatternDatabases::new(tables, &views);
    let basic = Pruning::basic(&puzzle);
    let strong = Pruning::new(&puzzle, 8, &()).unwrap();
    let searchers = [
        searcher(&puzzle, None, &basic, None),
        searcher(&puzzle, Some(&patterns), &strong, None),
    ];
    let case = || untimed_case(&[8, 6, 7, 2, 5, 4, 3, 0, 1], 99);
    let canonical_case = || Case {
        is_canonical: true,
        ..case()
    };

    let with_pauses = solve_in_turns(canonical_case(), 0.0, &searchers);
    let without_pauses = solve_in_turns(canonical_case(), 1e3, &searchers[..1]);
    assert_eq!(with_pauses, without_pauses);
    solve_in_turns(case(), 0.0, &searchers);
}

#[test]
fn patterns_never_overestimate() {
    for (drawing, first_part_size) in SMALL.into_iter().zip([6, 4, 3, 2, 5]) {
        let puzzle = drawing.parse().unwrap();
        let (standard, views) = View::all(&puzzle);
        let all = Pattern::complete(&standard).unwrap().goal_cells();
        let first: u64 = ones(all).take(first_part_size).map(|cell| 1 << cell).sum();
        let even: u64 = ones(all).step_by(2).map(|cell| 1 << cell).sum();
        let two_partitions = [first, all ^ first, even, all ^ even];
        let tables = two_partitions.map(|cells| table_of(&Pattern::new(&standard, cells)));
        let patterns = PatternDatabases::new(tables.into(), &views);
        assert_admissible(&puzzle, Additive::<8>::new(&patterns));
    }
}
