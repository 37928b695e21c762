//! Random shapes, and plain, slow references for the unit tests. They use a shape's geometry and nothing else.

use std::collections::{BTreeSet, HashMap, VecDeque};

use crate::engine::puzzle::{Direction, Puzzle, RandomStream};

/// The boards one step from `board`.
pub(crate) fn neighbours(puzzle: &Puzzle, board: &[u8]) -> Vec<Vec<u8>> {
    let mut found = Vec::new();
    for blank in (0..board.len()).filter(|&cell| board[cell] == 0) {
        let around = Direction::ALL
            .into_iter()
            .filter_map(|direction| puzzle.shape().neighbour(blank, direction));
        for cell in around.filter(|&cell| board[cell] != 0) {
            let mut next = board.to_vec();
            next.swap(blank, cell);
            found.push(next);
        }
    }
    found
}

/// The distance of every board within `limit` steps of the goal.
pub(crate) fn distances(puzzle: &Puzzle, limit: u32) -> HashMap<Vec<u8>, u32> {
    let mut depths = HashMap::from([(puzzle.small_goal(), 0)]);
    let mut queue = VecDeque::from([(puzzle.small_goal(), 0)]);
    while let Some((board, depth)) = queue.pop_front().filter(|(_, depth)| *depth < limit) {
        for next in neighbours(puzzle, &board) {
            depths.entry(next.clone()).or_insert_with(|| {
                queue.push_back((next, depth + 1));
                depth + 1
            });
        }
    }
    depths
}

/// Every distinct order of `items`.
pub(crate) fn permutations(items: &[u8]) -> Vec<Vec<u8>> {
    if items.is_empty() {
        return vec![Vec::new()];
    }
    let lasts = (0..items.len()).filter(|&at| !items[..at].contains(&items[at]));
    let ending_on = |at: usize| {
        let rest = permutations(&[&items[..at], &items[at + 1..]].concat());
        rest.into_iter()
            .map(move |order| [order, vec![items[at]]].concat())
    };
    lasts.flat_map(ending_on).collect()
}

/// Property tests that draw the same cases every time.
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(11);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

/// The row and column of each cell.
pub(crate) type Cells = BTreeSet<(usize, usize)>;

/// Reads rows split by `/`, with `#` for a cell.
pub(crate) fn outline(text: &str) -> Cells {
    let rows = text.split('/').enumerate();
    rows.flat_map(|(row, line)| line.match_indices('#').map(move |(col, _)| (row, col)))
        .collect()
}

/// A shape of `size` cells, made of lines, squares and rings. Most have a corner on an earlier cell.
pub(crate) fn random_cells(size: usize, random: &mut RandomStream) -> Cells {
    let parts = [
        "###",
        "#/#/#",
        "#####",
        "#/#/#/#",
        "##/##",
        "##/##",
        "###/###",
        "###/#.#/###",
    ];
    let mut cells = Cells::from([(100, 100)]);
    while cells.len() < size {
        let &(row, col) = cells.iter().nth(random.below(cells.len())).unwrap();
        let gap = if random.below(10) == 0 { 2 } else { 0 };
        let (is_up, is_left) = (random.below(2) == 0, random.below(2) == 0);
        for (r, c) in outline(parts[random.below(parts.len())]) {
            if cells.len() < size {
                cells.insert((
                    if is_up { row - r } else { row + r },
                    gap + if is_left { col - c } else { col + c },
                ));
            }
        }
    }
    cells
}
