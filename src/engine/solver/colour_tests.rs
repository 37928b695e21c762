//! Repeated tiles and the multi-tile metric, with each method forced in turn and compared with a
//! plain search.

use std::collections::HashMap;

use super::tests::solver;
use super::*;
use crate::engine::puzzle::{Goal, Metric, RandomStream, Shape, narrow, widen};
use crate::engine::search::{Colouring, WholeSearch};
use crate::engine::tables::Upgrade;
use crate::engine::testing::{distances, random_cells, random_colours, steps_from};

const STEP_LIMIT: u32 = 7;
/// Deeper boards would take too long without tables.
const MAX_DEPTH: u32 = 14;

type Depths = HashMap<Vec<u8>, u32>;

/// The canonical solution of a solvable board: at each point, the first step that leads nearer.
fn canonical_path(puzzle: &Puzzle, depths: &Depths, board: &[u8]) -> Vec<Step> {
    let mut steps = steps_from(puzzle, board).into_iter();
    match steps.find(|(_, next)| depths[next] < depths[board]) {
        Some((moves, next)) => [moves, canonical_path(puzzle, depths, &next)].concat(),
        None => Vec::new(),
    }
}

/// The boards at a `depth`, sorted.
fn level(depths: &Depths, depth: u32) -> Vec<Vec<u8>> {
    let boards = depths.keys().filter(|&board| depths[board] == depth);
    let mut level: Vec<Vec<u8>> = boards.cloned().collect();
    level.sort();
    level
}

/// A random board of each depth, and a few shuffled ones, which may be unsolvable.
fn sample(puzzle: &Puzzle, depths: &Depths, random: &mut RandomStream) -> Boards {
    let mut boards = Boards::new();
    for depth in 0..=MAX_DEPTH {
        let level = level(depths, depth);
        if !level.is_empty() {
            boards.push_numbers(puzzle, &widen(&level[random.below(level.len())]));
        }
    }
    for _ in 0..4 {
        let mut board = puzzle.small_goal();
        random.shuffle(&mut board);
        if depths.get(&board).is_none_or(|&depth| depth <= MAX_DEPTH) {
            boards.push_numbers(puzzle, &widen(&board));
        }
    }
    boards
}

fn assert_answers(solver: &Solver, boards: &Boards, depths: &Depths, method: &str) {
    for (moves, max_steps) in [(true, None), (false, None), (true, Some(STEP_LIMIT))] {
        let query = Query {
            moves,
            max_steps,
            time_limit: None,
            ..Query::default()
        };
        for answer in solver.solve(boards, &query, &()).unwrap().iter() {
            let board = answer.board().unwrap();
            let tiles = narrow(board.tiles);
            let context = format!("{method}, {:?}, {tiles:?}, {query:?}", board.puzzle);
            let (status, steps) = match depths.get(&tiles) {
                None => (Status::Unsolvable, None),
                Some(&depth) if depth > max_steps.unwrap_or(depth) => (Status::OverLimit, None),
                Some(&depth) => (Status::Solved, Some(depth)),
            };
            assert_eq!(
                (answer.status(), answer.steps()),
                (status, steps),
                "{context}"
            );
            if moves && status == Status::Solved {
                let canonical = canonical_path(board.puzzle, depths, &tiles);
                assert_eq!(answer.step_path().unwrap(), canonical, "{context}");
            }
        }
    }
}

/// A colouring that puts each of the puzzle's colours in one of so many classes, at random.
fn coarsened(puzzle: &Puzzle, classes: usize, random: &mut RandomStream) -> Colouring {
    let mut class_of = vec![0];
    for _ in 0..puzzle.colours() {
        class_of.push(1 + random.below(classes) as u32);
    }
    let goal = puzzle.goal_numbers().iter();
    let colours: Vec<u32> = goal.map(|&tile| class_of[tile as usize]).collect();
    Colouring::new(puzzle, &colours).unwrap()
}

/// Compares the planner's own choice, and then each forced set of tables, with a plain search.
fn assert_methods_agree(puzzle: &Puzzle, random: &mut RandomStream) {
    let depths = distances(puzzle, u32::MAX);
    let boards = sample(puzzle, &depths, random);
    assert_answers(&solver(2), &boards, &depths, "the planner's choice");
    assert_censuses(puzzle, &depths);

    let exact = [Colouring::exact(puzzle).unwrap()];
    let coarse = [2, 3].map(|classes| coarsened(puzzle, classes, random));
    let mut methods = vec![
        vec![],
        vec![Upgrade::Colours(&coarse[..1])],
        vec![Upgrade::Colours(&coarse)],
        vec![Upgrade::Colours(&exact)],
    ];
    if puzzle.metric() == Metric::Single {
        methods.push(vec![Upgrade::Pruning(11)]);
        methods.push(vec![Upgrade::Colours(&coarse), Upgrade::Pruning(8)]);
    }
    for upgrades in methods {
        let mut solver = solver(1 + random.below(3));
        solver.plans_tables = false;
        let store = solver.registry.store_for(puzzle);
        for &upgrade in &upgrades {
            store.upgrade(upgrade, None, &()).unwrap();
        }
        for shares_every_case in [false, true] {
            solver.shares_every_case = shares_every_case;
            let method = format!("{upgrades:?}, shared: {shares_every_case}");
            assert_answers(&solver, &boards, &depths, &method);
        }
    }
}

/// Checks the counts and the last level of a census, and of one that is made to use a bitmap.
fn assert_censuses(puzzle: &Puzzle, depths: &Depths) {
    let deepest = *depths.values().max().unwrap();
    for limit in [deepest / 2, u32::MAX] {
        let last_depth = limit.min(deepest);
        let mut counts = vec![0; deepest as usize + 1];
        for &depth in depths.values() {
            counts[depth as usize] += 1;
        }
        counts.truncate(last_depth as usize + 1);
        let last = level(depths, last_depth);

        let census = solver(2).census(puzzle, Some(limit), &()).unwrap();
        assert_eq!(census.counts, counts, "{puzzle:?}");
        let labelled = last.iter().map(|board| puzzle.labels_of(&widen(board)));
        let mut labelled: Vec<Vec<u32>> = labelled.collect();
        labelled.sort();
        assert_eq!(census.farthest.unwrap(), labelled, "{puzzle:?}");

        let search = WholeSearch::of(puzzle).unwrap();
        let mut bitmap = search.begin(false, usize::MAX >> 1).unwrap();
        bitmap.run_to(limit, &()).unwrap();
        assert_eq!(bitmap.counts(), counts, "{puzzle:?}");
        let mut listed = bitmap.last_boards(puzzle).unwrap();
        listed.sort();
        assert_eq!(listed, last, "{puzzle:?}");
    }
}

fn rectangle(rows: usize, cols: usize) -> Shape {
    Shape::rectangle(rows, cols).unwrap()
}

#[test]
fn every_method_agrees_in_the_multi_tile_metric() {
    let mut random = RandomStream::new([4, 0, 0, 0]);
    for (rows, cols) in [
        (1, 2),
        (1, 6),
        (5, 1),
        (2, 2),
        (3, 2),
        (2, 4),
        (4, 2),
        (3, 3),
    ] {
        let mut goal: Vec<u32> = (0..(rows * cols) as u32).collect();
        random.shuffle(&mut goal);
        let puzzle = Puzzle::from_labels(rectangle(rows, cols), &goal).unwrap();
        assert_methods_agree(&puzzle.with_metric(Metric::Multi), &mut random);
    }
}

#[test]
fn every_method_agrees_on_rectangles_with_repeated_tiles_in_both_metrics() {
    let mut random = RandomStream::new([5, 0, 0, 0]);
    for (rows, cols, colours) in [
        (1, 7, 2),
        (2, 2, 1),
        (2, 2, 2),
        (2, 3, 4),
        (3, 3, 3),
        (3, 3, 5),
        (5, 2, 3),
        (3, 4, 2),
        (2, 8, 2),
        (4, 4, 2),
    ] {
        let puzzle = random_colours(rectangle(rows, cols), colours, &mut random);
        for metric in [Metric::Single, Metric::Multi] {
            assert_methods_agree(&puzzle.clone().with_metric(metric), &mut random);
        }
    }
}

#[test]
fn every_method_agrees_on_drawings_with_repeated_tiles() {
    let mut random = RandomStream::new([6, 0, 0, 0]);
    for round in 0..30 {
        let cells = Vec::from_iter(random_cells(7 + round % 5, &mut random));
        let shape = Shape::of_cells(&cells).unwrap();
        assert_methods_agree(
            &random_colours(shape, 2 + round % 2, &mut random),
            &mut random,
        );
    }
}

#[test]
fn every_method_agrees_on_repeated_tiles_too_many_to_pack() {
    let mut random = RandomStream::new([7, 0, 0, 0]);
    for (rows, cols) in [(3, 6), (5, 5), (4, 8)] {
        let mut goal = vec![0, 2, 3];
        goal.resize(rows * cols, 1);
        random.shuffle(&mut goal);
        let puzzle = Puzzle::from_labels(rectangle(rows, cols), &goal).unwrap();
        assert_methods_agree(&puzzle, &mut random);
    }
}

#[test]
fn the_eight_puzzle_has_its_published_diameter_in_the_multi_tile_metric() {
    let puzzle = Puzzle::new(rectangle(3, 3), &Goal::Last).unwrap();
    let census = solver(2).census(&puzzle.with_metric(Metric::Multi), None, &());
    assert_eq!(census.unwrap().counts.len(), 1 + 24);
}
