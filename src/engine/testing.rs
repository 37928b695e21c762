//! Random shapes, and plain, slow references for the unit tests. They use a shape's geometry and
//! nothing else.

use std::collections::{BTreeSet, HashMap, VecDeque};

use proptest::test_runner::{Config, RngSeed};

use crate::engine::puzzle::{Direction, Metric, Puzzle, RandomStream, Shape, Step};

/// The moves of each step from `board`, and the board after it. With one blank, they are in
/// canonical order.
pub(crate) fn steps_from(puzzle: &Puzzle, board: &[u8]) -> Vec<(Vec<Step>, Vec<u8>)> {
    let mut found = Vec::new();
    for start in (0..board.len()).filter(|&cell| board[cell] == 0) {
        for direction in Direction::ALL {
            let mut blank = start;
            let mut moves = Vec::new();
            let mut next = board.to_vec();
            while let Some(cell) = puzzle.shape().neighbour(blank, direction)
                && board[cell] != 0
            {
                moves.push(Step::new(board[cell].into(), direction.opposite()));
                next.swap(blank, cell);
                blank = cell;
                found.push((moves.clone(), next.clone()));
                if puzzle.metric() == Metric::Single {
                    break;
                }
            }
        }
    }
    found
}

/// The boards one step from `board`.
pub(crate) fn neighbours(puzzle: &Puzzle, board: &[u8]) -> Vec<Vec<u8>> {
    let steps = steps_from(puzzle, board).into_iter();
    steps.map(|(_, next)| next).collect()
}

/// A puzzle with one blank, whose tiles are drawn from so many `colours`, and so may repeat.
pub(crate) fn random_colours(shape: Shape, colours: usize, random: &mut RandomStream) -> Puzzle {
    let mut goal = vec![0];
    for _ in 1..shape.cells() {
        goal.push(1 + random.below(colours) as u32);
    }
    random.shuffle(&mut goal);
    Puzzle::from_labels(shape, &goal).unwrap()
}

/// The distance of every board within `limit` steps of the goal.
pub(crate) fn distances(puzzle: &Puzzle, limit: u32) -> HashMap<Vec<u8>, u32> {
    let mut depths = HashMap::from([(puzzle.small_goal(), 0)]);
    let mut queue = VecDeque::from([(puzzle.small_goal(), 0)]);
    while let Some((board, depth)) = queue.pop_front() {
        if depth >= limit {
            break;
        }
        for next in neighbours(puzzle, &board) {
            if !depths.contains_key(&next) {
                depths.insert(next.clone(), depth + 1);
                queue.push_back((next, depth + 1));
            }
        }
    }
    depths
}

/// Every distinct order of `items`.
pub(crate) fn permutations(items: &[u8]) -> Vec<Vec<u8>> {
    if items.is_empty() {
        return vec![Vec::new()];
    }
    let mut orders = Vec::new();
    for (at, &last) in items.iter().enumerate() {
        // An item that occurs twice would give the same orders again.
        if items[..at].contains(&last) {
            continue;
        }
        let mut others = items.to_vec();
        others.remove(at);
        for mut order in permutations(&others) {
            order.push(last);
            orders.push(order);
        }
    }
    orders
}

/// Property tests that draw the same cases every time.
pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The row and column of each cell.
pub(crate) type Cells = BTreeSet<(usize, usize)>;

/// Reads rows split by `/`, with `#` for a cell.
pub(crate) fn outline(text: &str) -> Cells {
    let mut cells = Cells::new();
    for (row, line) in text.split('/').enumerate() {
        for (col, _) in line.match_indices('#') {
            cells.insert((row, col));
        }
    }
    cells
}

/// A shape of `size` cells, made of lines, squares and rings. Most have a corner on an earlier
/// cell.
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
        // One part in ten is shifted to the right, so that some shapes are not connected.
        let gap = if random.below(10) == 0 { 2 } else { 0 };
        let is_up = random.below(2) == 0;
        let is_left = random.below(2) == 0;
        let part = parts[random.below(parts.len())];
        for (down, across) in outline(part) {
            if cells.len() == size {
                break;
            }
            let new_row = if is_up { row - down } else { row + down };
            let new_col = if is_left { col - across } else { col + across };
            cells.insert((new_row, new_col + gap));
        }
    }
    cells
}
