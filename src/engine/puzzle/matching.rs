//! Gives each of some alike tiles a goal cell of its own, so that none has far to go.
//!
//! A pair's *cost* is the square of its distance. Many short ways are better than one long one, as
//! the tiles in between have to make room in any case.

use super::Shape;

/// Up to this many tiles are matched by trying every exchange of their goal cells.
const MAX_EXCHANGED: usize = 256;

/// The cost of taking a tile from `cell` to `home`.
fn cost(shape: &Shape, cell: usize, home: usize) -> usize {
    let (row, col) = shape.position(cell);
    let (home_row, home_col) = shape.position(home);
    row.abs_diff(home_row).pow(2) + col.abs_diff(home_col).pow(2)
}

/// Reorders as many `cells` as `homes`, so that those at the same places are near each other.
pub(super) fn pair_up(shape: &Shape, cells: &mut [usize], homes: &mut [usize]) {
    sort_along_longer_side(shape, cells, homes);
    if cells.len() <= MAX_EXCHANGED {
        exchange_homes(shape, cells, homes);
        return;
    }
    let half = cells.len() / 2;
    pair_up(shape, &mut cells[..half], &mut homes[..half]);
    pair_up(shape, &mut cells[half..], &mut homes[half..]);
}

/// Sorts both lists by rows or by columns, whichever the cells span more of.
fn sort_along_longer_side(shape: &Shape, cells: &mut [usize], homes: &mut [usize]) {
    let span = |line_of: fn((usize, usize)) -> usize| {
        let lines = cells.iter().map(|&cell| line_of(shape.position(cell)));
        lines.clone().max().unwrap_or(0) - lines.min().unwrap_or(0)
    };
    let is_wide = span(|(_, col)| col) > span(|(row, _)| row);
    for list in [cells, homes] {
        list.sort_unstable();
        if is_wide {
            list.sort_by_key(|&cell| shape.position(cell).1);
        }
    }
}

/// Exchanges two `homes` for as long as that lowers the total cost.
fn exchange_homes(shape: &Shape, cells: &[usize], homes: &mut [usize]) {
    let mut has_gained = true;
    while has_gained {
        has_gained = false;
        for one in 0..cells.len() {
            for other in 0..one {
                if exchange_cost(
                    shape,
                    [cells[one], cells[other]],
                    [homes[one], homes[other]],
                ) < 0
                {
                    homes.swap(one, other);
                    has_gained = true;
                }
            }
        }
    }
}

/// How much the total cost rises if the tiles on two `cells` exchange their `homes`.
pub(super) fn exchange_cost(shape: &Shape, cells: [usize; 2], homes: [usize; 2]) -> isize {
    let before = cost(shape, cells[0], homes[0]) + cost(shape, cells[1], homes[1]);
    let after = cost(shape, cells[0], homes[1]) + cost(shape, cells[1], homes[0]);
    after as isize - before as isize
}
