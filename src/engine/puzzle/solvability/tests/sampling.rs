//! The random boards.

use std::collections::HashMap;

use super::*;
use crate::engine::puzzle::narrow;
use crate::engine::testing::{distances, permutations};

#[test]
fn draws_are_uniform_under_every_rule() {
    for drawing in [
        "1 2/3 4/5 0",
        "3 0 1 0 2",
        "1 2/3 0/0 4",
        "1 2 3/4 . 5/0 0 0",
        "7 2 ./5 0 9/. 3 4",
        "1 2 3 4/5 0 6 .",
        "1 2 3 4/0 5 0 .",
        "1 2 3 4 5/. 0 . 0 .",
        "1 2 . 4/3 0 . 0",
        "1 2 . 0/0 0 . 0",
        "1 1 2/2 3 0",
        "1 2 1 0 2",
        "1 2 1/2 . 2/0 1 1",
        "1 2 ./3 0 1/. 2 2",
    ] {
        for puzzle in as_small_and_large(&drawing.parse().unwrap()) {
            check_draws_are_uniform(&puzzle);
        }
    }
}

/// Draws about 20 of each solvable and each unsolvable board, and puts the counts to a chi-square
/// test.
fn check_draws_are_uniform(puzzle: &Puzzle) {
    let solvable = distances(puzzle, u32::MAX);
    for is_solvable in [true, false] {
        let mut counts: HashMap<Vec<u8>, f64> = permutations(&puzzle.small_goal())
            .into_iter()
            .filter(|board| solvable.contains_key(board) == is_solvable)
            .map(|board| (board, 0.0))
            .collect();
        let mut tiles = vec![0; puzzle.cells()];
        for case in 0..20 * counts.len() as u64 {
            let mut random = RandomStream::new([1, case, 0, 0]);
            puzzle.draw(is_solvable, &mut random, &mut tiles);
            let count = counts.get_mut(&narrow(&tiles));
            *count.expect("a board of the wrong kind") += 1.0;
        }
        let chi_square: f64 = counts
            .values()
            .map(|count| (count - 20.0).powi(2) / 20.0)
            .sum();
        let freedom = counts.len().saturating_sub(1) as f64;
        let deviation = (2.0 * freedom).sqrt();
        assert!(
            (chi_square - freedom).abs() <= 4.0 * deviation,
            "{puzzle}: {chi_square}"
        );
    }
}

#[test]
fn a_rare_unsolvable_board_is_found_at_once() {
    let mut cells = Cells::new();
    for row in 0..500 {
        cells.extend((0..500).map(|col| (row, col)));
    }
    cells.insert((500, 500));
    let puzzle = ordered(&cells, cells.len() - 1);
    let mut tiles = vec![0; puzzle.cells()];
    puzzle.draw(false, &mut RandomStream::new([5; 4]), &mut tiles);
    assert_eq!(tiles.last(), Some(&1));
}

/// Each board is the first that version 0.1.0 generates with seed 7. The last shapes have 40 cells,
/// 41 cells, and 17,550 placements of the blanks, so they are next to the limits for drawing by
/// rank.
#[test]
fn seeded_boards_never_change() {
    for (text, blanks, is_solvable, expected) in [
        ("###/#.#/###", 3, true, "3 5 0 0 0 2 1 4"),
        ("###/#.#/###", 3, false, "4 5 1 0 3 0 0 2"),
        ("##.###/######", 1, true, "6 0 5 4 3 2 1 7 8 10 9"),
        ("##.###/######", 1, false, "7 5 3 0 6 1 10 4 9 8 2"),
        ("##..##/######/##..#", 3, true, "5 6 9 3 0 0 7 0 8 4 1 2 10"),
        (
            "##..##/######/##..#",
            3,
            false,
            "4 7 0 6 9 2 8 1 0 5 0 10 3",
        ),
        ("##.##/##.##/##..#", 8, true, "0 2 0 0 1 0 0 0 0 0 3"),
        ("##.##/##.##/##..#", 8, false, "0 0 3 0 0 1 0 0 0 0 2"),
        ("#######.#", 7, false, "0 0 0 0 0 0 0 1"),
        (
            "##############/##############/############",
            1,
            true,
            "5 35 6 33 27 30 0 15 37 39 25 24 7 11 13 9 28 4 3 16 38 31 14 18 21 12 17 23 26 32 1 20 34 10 8 36 2 29 22 19",
        ),
        (
            "##############/##############/############",
            1,
            false,
            "15 23 20 4 38 25 34 9 36 13 11 6 3 24 0 8 19 32 22 16 21 31 39 27 5 14 29 37 33 26 12 28 10 2 1 17 18 35 30 7",
        ),
        (
            "##############/##############/#############",
            1,
            true,
            "37 2 9 33 4 39 5 24 20 26 40 29 22 35 25 7 0 12 19 23 16 21 32 15 30 6 14 10 38 34 27 13 28 11 3 1 17 18 36 31 8",
        ),
        (
            "##############/##############/#############",
            1,
            false,
            "2 37 9 33 4 39 5 24 20 26 40 29 22 35 25 7 0 12 19 23 16 21 32 15 30 6 14 10 38 34 27 13 28 11 3 1 17 18 36 31 8",
        ),
        (
            "#########################.#/#",
            23,
            true,
            "0 0 0 0 0 0 0 0 1 0 0 0 0 0 0 0 0 0 0 0 2 0 3 0 4 0 0",
        ),
        (
            "#########################.#/#",
            23,
            false,
            "0 0 0 0 0 4 0 0 0 0 0 3 0 0 0 0 0 0 0 0 2 1 0 0 0 0 0",
        ),
    ] {
        let puzzle = ordered(&outline(text), blanks);
        let mut tiles = vec![0; puzzle.cells()];
        let mut random = RandomStream::new([7, 0, 0, 0]);
        puzzle.draw(is_solvable, &mut random, &mut tiles);
        let words: Vec<String> = tiles.iter().map(u32::to_string).collect();
        assert_eq!(words.join(" "), expected, "{text}");
    }
}
