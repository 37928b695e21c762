//! Each method is checked by a replay, and the bound by a plain search.

use std::collections::{HashMap, HashSet};

use super::beam::{Candidate, SearchSpace};
use super::grid::Grid;
use super::score::Score;
use super::weights::Family;
use super::whole_board::steps_of;
use super::*;
use crate::engine::puzzle::{Direction, Goal, RandomStream, Replay, Shape, Step, narrow, retraced};
use crate::engine::search::TimeBudget;
use crate::engine::testing::{distances, neighbours, random_cells};

/// Does some `work` with a meter that never stops it.
fn metered<T>(work: impl FnOnce(&Meter) -> Result<T, Stopped>) -> T {
    let time = TimeBudget::new(None, 0.0);
    work(&Meter::new(&(), time.start(), 1, 0)).unwrap()
}

/// The solution that a level finds, starting from `shortest`.
fn search_from(mut shortest: Shortest, puzzle: &Puzzle, tiles: &[u32], level: u8) -> Vec<Step> {
    let effort = Effort::new(level).unwrap();
    metered(|meter| shortest.search(puzzle, tiles, effort, meter));
    shortest.into_path().unwrap()
}

fn solve(puzzle: &Puzzle, tiles: &[u32], level: u8) -> Vec<Step> {
    search_from(Shortest::default(), puzzle, tiles, level)
}

/// A board that random moves lead to from the goal, and those moves taken back. They have loops.
fn scrambled(puzzle: &Puzzle, steps: usize, random: &mut RandomStream) -> (Vec<u32>, Vec<Step>) {
    let mut replay = Replay::default();
    replay.start(puzzle, puzzle.goal_numbers());
    let mut path = Vec::new();
    for _ in 0..steps {
        let direction = Direction::from_bits(random.below(4));
        if puzzle.blanks() == 1 {
            path.extend(replay.move_blank(puzzle, direction));
            continue;
        }
        let step = Step::new(1 + random.below(puzzle.tiles()) as u32, direction);
        if replay.move_tile(puzzle, step).is_some() {
            path.push(step);
        }
    }
    (replay.tiles().to_vec(), retraced(&path))
}

/// A puzzle of this shape whose goal is shuffled.
fn random_goal(shape: Shape, blanks: usize, random: &mut RandomStream) -> Puzzle {
    let mut labels: Vec<u32> = (1..=(shape.cells() - blanks) as u32).collect();
    labels.resize(shape.cells(), 0);
    random.shuffle(&mut labels);
    Puzzle::from_labels(shape, &labels).unwrap()
}

/// A puzzle of any shape with this many cells. Most have few blanks.
fn random_drawing(cells: usize, random: &mut RandomStream) -> Puzzle {
    let positions: Vec<_> = random_cells(cells, random).into_iter().collect();
    let shape = Shape::of_cells(&positions).unwrap();
    let any_count = 1 + random.below(cells - 1);
    let counts = [1, 1, 1, 2, 2, 3, any_count];
    let blanks = counts[random.below(counts.len())].min(cells - 1);
    random_goal(shape, blanks, random)
}

fn random_board(puzzle: &Puzzle, random: &mut RandomStream) -> Vec<u32> {
    let mut tiles = puzzle.goal();
    puzzle.draw(true, random, &mut tiles);
    tiles
}

fn assert_solves(puzzle: &Puzzle, tiles: &[u32], path: &[Step]) {
    let mut tiles = tiles.to_vec();
    let mut cells = vec![0; tiles.len()];
    for (cell, &tile) in tiles.iter().enumerate() {
        cells[tile as usize] = cell;
    }
    for step in path {
        let from = cells[step.tile() as usize];
        let to = puzzle.shape().neighbour(from, step.direction()).unwrap();
        assert_eq!(tiles[to], 0);
        tiles.swap(from, to);
        cells[step.tile() as usize] = to;
    }
    assert_eq!(tiles, puzzle.goal_numbers());
}

#[test]
fn every_rectangle_is_solved_for_any_goal() {
    let random = &mut RandomStream::new([1; 4]);
    let extremes = [[2, 128], [128, 3], [2, 2], [1, 9], [40, 31]];
    for case in 0..150 {
        let random_sides = [2 + random.below(15), 2 + random.below(15)];
        let [rows, cols] = extremes.get(case).copied().unwrap_or(random_sides);
        let puzzle = random_goal(Shape::rectangle(rows, cols).unwrap(), 1, random);
        let tiles = random_board(&puzzle, random);
        let path = solve(&puzzle, &tiles, 1 + case as u8 % 2);
        assert_solves(&puzzle, &tiles, &path);
        assert_eq!((path.len() - lower_bound(&puzzle, &tiles) as usize) % 2, 0);
    }
}

#[test]
fn lines_are_placed_even_by_a_beam_of_one() {
    let random = &mut RandomStream::new([2; 4]);
    for _ in 0..300 {
        let shape = Shape::rectangle(2 + random.below(8), 2 + random.below(8)).unwrap();
        let puzzle = random_goal(shape, 1, random);
        let mut grid = Grid::new(&puzzle, &random_board(&puzzle, random));
        let whole = grid.region.clone();
        while grid.region.area() > 6 && grid.region.sides().iter().any(|&side| side > 3) {
            metered(|meter| lines::place_line(&mut grid, 1, meter));
        }
        for cell in whole.cells() {
            assert!(grid.region.contains(cell) || grid.tile_on(cell) == cell);
        }
    }
}

#[test]
fn conjugation_alone_solves_any_drawing() {
    let random = &mut RandomStream::new([3; 4]);
    for case in 0..400 {
        let sizes = if case % 8 == 0 { 62 } else { 20 };
        let puzzle = random_drawing(3 + random.below(sizes), random);
        let tiles = random_board(&puzzle, random);
        let edges = metered(|meter| conjugation::solve(&puzzle, &narrow(&tiles), meter));
        let edges = edges.unwrap_or_else(|| panic!("{puzzle:?}, {tiles:?}"));
        assert_solves(&puzzle, &tiles, &steps_of(&puzzle, &tiles, &edges));
    }
}

#[test]
fn every_drawing_is_solved() {
    let random = &mut RandomStream::new([4; 4]);
    for _ in 0..40 {
        let puzzle = random_drawing(3 + random.below(40), random);
        let tiles = random_board(&puzzle, random);
        let path = solve(&puzzle, &tiles, 1);
        assert_solves(&puzzle, &tiles, &path);
        assert!(lower_bound(&puzzle, &tiles) as usize <= path.len());
    }
}

#[test]
fn the_bound_is_never_above_the_distance_and_has_its_parity() {
    let random = &mut RandomStream::new([5; 4]);
    let mut puzzles = Vec::new();
    for [rows, cols] in [[2, 4], [4, 2], [3, 3], [2, 3]] {
        puzzles.push(random_goal(
            Shape::rectangle(rows, cols).unwrap(),
            1,
            random,
        ));
    }
    for _ in 0..60 {
        puzzles.push(random_drawing(4 + random.below(5), random));
    }
    for puzzle in puzzles {
        for (board, distance) in distances(&puzzle, u32::MAX) {
            let tiles: Vec<u32> = board.iter().map(|&tile| tile.into()).collect();
            let bound = lower_bound(&puzzle, &tiles);
            assert!(bound <= distance, "{puzzle:?}, {board:?}");
            assert_eq!(bound % 2, distance % 2, "{puzzle:?}, {board:?}");
        }
    }
}

#[test]
fn the_score_of_a_board_does_not_depend_on_the_way_to_it() {
    let random = &mut RandomStream::new([6; 4]);
    let rectangle = Puzzle::new(Shape::rectangle(3, 2).unwrap(), &Goal::Last).unwrap();
    for puzzle in [rectangle, Puzzle::eleven()] {
        let score = Score::<32>::new(&puzzle, Family::of(&puzzle).weights());
        let mut tiles = puzzle.small_goal();
        let mut total = 0;
        let mut first_totals = HashMap::new();
        for _ in 0..5000 {
            assert_eq!(*first_totals.entry(tiles.clone()).or_insert(total), total);
            let blank = tiles.iter().position(|&tile| tile == 0).unwrap() as u16;
            let own = Candidate {
                score: total,
                from: blank,
                to: blank,
                ..Candidate::default()
            };
            let mut moves = Vec::new();
            let cells: Vec<u16> = tiles.iter().map(|&tile| tile.into()).collect();
            score.expand(&score.node(&cells), &own, 0, &mut moves);
            assert_eq!(moves.len(), neighbours(&puzzle, &tiles).len());
            let made = moves[random.below(moves.len())];
            tiles.swap(made.from.into(), made.to.into());
            total = made.score;
        }
    }
}

#[test]
fn a_higher_level_is_never_longer_on_any_board() {
    let random = &mut RandomStream::new([7; 4]);
    let mut puzzles = Vec::new();
    for [rows, cols] in [[5, 5], [2, 17], [9, 10], [3, 34]] {
        puzzles.push(random_goal(
            Shape::rectangle(rows, cols).unwrap(),
            1,
            random,
        ));
    }
    for _ in 0..4 {
        puzzles.push(random_drawing(14 + random.below(8), random));
    }
    let mut gain = 0;
    for puzzle in puzzles {
        let tiles = random_board(&puzzle, random);
        let lengths = [1, 2, 3, 4].map(|level| solve(&puzzle, &tiles, level).len());
        assert!(lengths.iter().rev().is_sorted(), "{puzzle:?}: {lengths:?}");
        gain += lengths[0] - lengths[3];
    }
    assert!(gain > 0);
}

#[test]
fn a_path_without_loops_passes_no_board_twice() {
    let random = &mut RandomStream::new([8; 4]);
    for _ in 0..100 {
        let puzzle = random_drawing(3 + random.below(8), random);
        let (tiles, path) = scrambled(&puzzle, 300, random);
        let kept = loops::without_loops(&puzzle, &tiles, &path);
        assert_solves(&puzzle, &tiles, &kept);
        let mut replay = Replay::default();
        replay.start(&puzzle, &tiles);
        let mut boards = HashSet::from([tiles]);
        for step in kept {
            replay.move_tile(&puzzle, step);
            assert!(boards.insert(replay.tiles().to_vec()));
        }
    }
}

#[test]
fn a_loop_is_dropped_whole_even_if_it_crosses_the_path_before_it() {
    let random = &mut RandomStream::new([10; 4]);
    let puzzle = Puzzle::new(Shape::rectangle(4, 4).unwrap(), &Goal::Last).unwrap();
    let mut replay = Replay::default();
    replay.start(&puzzle, puzzle.goal_numbers());
    let three_turns = [
        Direction::Up,
        Direction::Left,
        Direction::Down,
        Direction::Right,
    ]
    .repeat(3);
    let detour: Vec<Step> = three_turns
        .into_iter()
        .map(|direction| replay.move_blank(&puzzle, direction).unwrap())
        .collect();
    for _ in 0..50 {
        let (tiles, path) = scrambled(&puzzle, 40, random);
        let direct = loops::without_loops(&puzzle, &tiles, &path);
        let padded = [&direct[..], &detour].concat();
        assert!(loops::without_loops(&puzzle, &tiles, &padded).len() <= direct.len());
    }
}

#[test]
fn stretches_keep_a_solution_on_any_puzzle_and_make_it_no_longer() {
    let random = &mut RandomStream::new([9; 4]);
    let mut steps_before = 0;
    let mut steps_after = 0;
    for _ in 0..100 {
        let puzzle = random_drawing(3 + random.below(70), random);
        let (tiles, path) = scrambled(&puzzle, 600, random);
        let mut path = loops::without_loops(&puzzle, &tiles, &path);
        let given_steps = path.len();
        metered(|meter| stretches::shorten(&puzzle, &tiles, &mut path, 24, meter));
        assert_solves(&puzzle, &tiles, &path);
        assert!(path.len() <= given_steps);
        steps_before += given_steps;
        steps_after += path.len();
    }
    assert!(steps_after < steps_before);
}

#[test]
fn a_detour_that_is_no_loop_is_cut_on_a_board_too_large_to_solve_afresh() {
    let puzzle = Puzzle::new(Shape::rectangle(200, 150).unwrap(), &Goal::Last).unwrap();
    let mut replay = Replay::default();
    replay.start(&puzzle, puzzle.goal_numbers());
    // The blank goes twice round a square, which is the same as once the other way, and then off.
    let turn = [
        Direction::Up,
        Direction::Left,
        Direction::Down,
        Direction::Right,
    ];
    let directions = [&turn[..], &turn, &[Direction::Up; 150]].concat();
    let moves: Vec<Step> = directions
        .into_iter()
        .map(|direction| replay.move_blank(&puzzle, direction).unwrap())
        .collect();
    let tiles = replay.tiles();
    let given = Shortest::given(&puzzle, tiles, &retraced(&moves));
    assert_eq!(given.steps(), Some(158));
    let path = search_from(given, &puzzle, tiles, 1);
    assert_solves(&puzzle, tiles, &path);
    assert_eq!(path.len() as u32, lower_bound(&puzzle, tiles));
}
