//! The verdicts and the counts.

use std::collections::HashSet;

use super::*;
use crate::engine::testing::{distances, neighbours, permutations};

/// Rings with and without tails, blocks that share a cell or a corridor, trees, and separate parts.
const OUTLINES: [&str; 15] = [
    "###/#.#/###",
    "####/#..#/####",
    "###../#.###/###..",
    ".###./##.##/.###.",
    "###./#.#./####/..##",
    "##./###/.##",
    "##../###./.###/..##",
    "###./####/..##",
    "##.##/#####",
    "##...##/#######",
    "##.....##/#########",
    "##..#./######/....#.",
    "#..#...#/########/#......#",
    ".#.#./#####/.#.#.",
    "##.###/##..#./...#.#",
];

/// Checks the count, and every board if they are few. Otherwise it checks each solvable board, both
/// as it is and with two random cells swapped.
fn check_against_complete_search(puzzle: &Puzzle, random: &mut RandomStream) {
    let reached = distances(puzzle, u32::MAX);
    let mut boards = Vec::new();
    if puzzle.all_boards() <= 10_000.0 {
        boards = permutations(&puzzle.small_goal());
    } else {
        let in_order: BTreeSet<Vec<u8>> = reached.keys().cloned().collect();
        for mut board in in_order {
            boards.push(board.clone());
            board.swap(random.below(puzzle.cells()), random.below(puzzle.cells()));
            boards.push(board);
        }
    }
    for puzzle in as_small_and_large(puzzle) {
        assert_eq!(puzzle.solvable_boards(), reached.len() as f64, "{puzzle}");
        assert_eq!(
            puzzle.is_always_solvable(),
            puzzle.all_boards() == reached.len() as f64,
            "{puzzle}"
        );
        for board in &boards {
            assert_eq!(
                puzzle.can_reach_goal(&widen(board)),
                reached.contains_key(board),
                "{puzzle}: {board:?}"
            );
        }
    }
}

/// Checks each number of blanks for which a complete search is short.
fn check_short_searches(cells: &Cells, limit: f64, random: &mut RandomStream) {
    for blanks in 1..=cells.len() {
        let puzzle = shuffled(cells, blanks, random);
        if puzzle.solvable_boards() <= limit {
            check_against_complete_search(&puzzle, random);
        }
    }
}

#[test]
fn every_connected_shape_of_up_to_seven_cells_with_any_number_of_blanks() {
    let mut random = RandomStream::new([1; 4]);
    for (size, published_count) in (1..=7).zip([1, 1, 2, 5, 12, 35, 108]) {
        let shapes = polyominoes(size);
        assert_eq!(shapes.len(), published_count);
        for cells in &shapes {
            check_short_searches(cells, f64::INFINITY, &mut random);
        }
    }
}

#[test]
fn larger_shapes_agree_with_complete_searches() {
    let mut random = RandomStream::new([2; 4]);
    for text in OUTLINES {
        check_short_searches(&outline(text), 20_000.0, &mut random);
    }
    for case in 0..60 {
        let cells = random_cells(6 + case % 11, &mut random);
        check_short_searches(&cells, 3_000.0, &mut random);
    }
}

#[test]
fn repeated_tiles_agree_with_complete_searches_on_every_kind_of_shape() {
    let mut random = RandomStream::new([6; 4]);
    let mut shapes: Vec<Cells> = (2..=7).flat_map(polyominoes).collect();
    shapes.extend(OUTLINES.map(outline));
    shapes.extend((0..80).map(|case| random_cells(6 + case % 11, &mut random)));
    for cells in &shapes {
        for colours in [1, 2, 3, 5, cells.len()] {
            let puzzle = coloured(cells, colours, &mut random);
            if puzzle.solvable_boards() <= 5_000.0 {
                check_against_complete_search(&puzzle, &mut random);
                check_telling_apart(&puzzle);
            }
        }
    }
}

/// Checks that each solvable board is still so when its tiles are told apart, and that each of them
/// then has a home of its own colour.
fn check_telling_apart(puzzle: &Puzzle) {
    for board in distances(puzzle, u32::MAX).into_keys() {
        let (distinct, tiles) = puzzle.tell_apart(&widen(&board));
        assert!(distinct.can_reach_goal(&tiles), "{puzzle}: {board:?}");
        for (tile, &colour) in tiles.iter().zip(&board) {
            let home = distinct.goal_numbers().iter().position(|own| own == tile);
            assert_eq!(
                puzzle.small_goal()[home.unwrap()],
                colour,
                "{puzzle}: {board:?}"
            );
        }
    }
}

/// A search that tells only one tile from the others stays small where a complete one would not.
/// With several blanks and no plain cycle, two tiles can be swapped exactly when one of them can
/// take the other's cell with the blanks in the same places.
#[test]
fn swaps_agree_with_searches_that_follow_one_tile() {
    let mut random = RandomStream::new([3; 4]);
    for cells in OUTLINES[2..].iter().map(|text| outline(text)) {
        for blanks in 2..cells.len() {
            let puzzle = shuffled(&cells, blanks, &mut random);
            let tile = 1 + random.below(puzzle.tiles()) as u8;
            check_swaps_of_tile(&puzzle, tile, &mut random);
        }
    }
}

/// Searches the boards that differ in where `tile` or the blanks are. On each, it checks the
/// verdict on swapping `tile` with a random one.
fn check_swaps_of_tile(puzzle: &Puzzle, tile: u8, random: &mut RandomStream) {
    let key = |board: &[u8]| -> Vec<(bool, bool)> {
        board
            .iter()
            .map(|&other| (other == 0, other == tile))
            .collect()
    };
    let mut reached = HashSet::from([key(&puzzle.small_goal())]);
    let mut pending = vec![puzzle.small_goal()];
    let mut boards = Vec::new();
    while let Some(board) = pending.pop() {
        for next in neighbours(puzzle, &board) {
            if reached.insert(key(&next)) {
                pending.push(next);
            }
        }
        boards.push(board);
    }
    for mut board in boards {
        assert!(puzzle.can_reach_goal(&widen(&board)), "{puzzle}: {board:?}");
        let from = board.iter().position(|&other| other == tile).unwrap();
        let to = random.below(puzzle.cells());
        if board[to] != 0 {
            board.swap(from, to);
            let is_reached = reached.contains(&key(&board));
            assert_eq!(
                puzzle.can_reach_goal(&widen(&board)),
                is_reached,
                "{puzzle}: {board:?}"
            );
        }
    }
}

/// Whether the goal is still solvable with the tiles on two cells swapped.
fn can_swap(puzzle: &Puzzle, one: usize, other: usize) -> bool {
    let mut tiles = puzzle.goal_numbers().to_vec();
    tiles.swap(one, other);
    puzzle.can_reach_goal(&tiles)
}

#[test]
fn many_blanks_do_not_let_tiles_pass_in_a_row_or_a_ring() {
    for (drawing, solvable) in [
        ("1 2 3 4 5 6 7 8 0 0 0 0 0 0 0 0 . 0", 12_870.0),
        (
            "1 2 3 4 5 6 7/0 . . . . . 8/0 . . . . . 9/0 . . . . . 10/0 0 0 0 13 12 11",
            77_520.0 * 13.0,
        ),
    ] {
        let puzzle: Puzzle = drawing.parse().unwrap();
        assert!(puzzle.can_reach_goal(puzzle.goal_numbers()), "{drawing}");
        assert!(!can_swap(&puzzle, 0, 1), "{drawing}");
        assert_eq!(puzzle.solvable_boards(), solvable, "{drawing}");
    }
}

/// Two squares at the ends of a winding corridor. Its depth would overflow the stack of a recursive
/// search, and moving each blank along it in turn would take hours.
#[test]
fn a_corridor_of_half_a_million_cells() {
    let mut cells = Cells::new();
    for row in 1..=253 {
        // Whole rows are joined by single cells, on the right and on the left in turn.
        let cols = match row % 4 {
            2 => 4095..4096,
            0 => 0..1,
            _ => 0..4096,
        };
        cells.extend(cols.map(|col| (row, col)));
    }
    cells.extend([(0, 0), (0, 1), (254, 4094), (254, 4095)]);
    let steps = cells.len() - 7;

    // A tile needs two spare blanks to go from one square to the other.
    assert!(ordered(&cells, steps + 2).is_always_solvable());
    assert!(!ordered(&cells, steps + 1).is_always_solvable());

    // With fewer blanks, only the first three tiles can be in the first square together with a
    // blank.
    let puzzle = ordered(&cells, 100_000);
    assert!(can_swap(&puzzle, 0, 2));
    assert!(!can_swap(&puzzle, 0, 3));
    assert!(!can_swap(&puzzle, 200_000, 200_001));
    let mut tiles = vec![0; puzzle.cells()];
    for is_solvable in [true, false] {
        puzzle.draw(is_solvable, &mut RandomStream::new([4; 4]), &mut tiles);
        assert_eq!(puzzle.can_reach_goal(&tiles), is_solvable);
    }
}
