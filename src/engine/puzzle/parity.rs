//! The parity that no step of a lone blank changes.

use super::{Packed, Puzzle, blank_cells};

/// Whether a permutation of `0..n` takes an odd number of swaps to sort.
pub(super) fn is_odd(tiles: &[u32]) -> bool {
    if tiles.len() <= 64 {
        has_odd_inversions(tiles)
    } else {
        swaps_to_sort(tiles) % 2 == 1
    }
}

/// Whether a permutation of at most 64 numbers has an odd count of pairs that are out of order.
#[inline]
fn has_odd_inversions(tiles: &[u32]) -> bool {
    let mut seen = 0_u64;
    let mut inversions = 0_u64;
    for tile in tiles {
        // Each set bit of `seen >> tile` is an earlier, greater tile: an inversion. Exclusive or
        // keeps the parity of their total.
        inversions ^= seen >> tile;
        seen |= 1 << tile;
    }
    inversions.count_ones() % 2 == 1
}

/// Sorts a copy of a permutation by swaps that each send one tile home, and counts them.
///
/// A pass makes one swap for every cell that is not yet right. That is faster than following the
/// cycles, where each read from memory must wait for the one before.
fn swaps_to_sort(tiles: &[u32]) -> usize {
    let length = tiles.len();
    let mut tiles = tiles.to_vec();
    let mut swaps = 0;
    // Swaps the tile on `cell` to its home, which is the cell with its number. Returns whether
    // `cell` is still wrong afterwards.
    let mut send_home = |cell: u32| {
        let tile = tiles[cell as usize];
        let displaced = std::mem::replace(&mut tiles[tile as usize], tile);
        tiles[cell as usize] = displaced;
        swaps += usize::from(tile != cell);
        displaced != cell
    };
    // The first `count` of these cells are still wrong. Each cell is written to the list, and is
    // kept only if the count then grows, which needs no branch.
    let mut wrong = vec![0; length];
    let mut count = 0;
    for cell in 0..length as u32 {
        wrong[count] = cell;
        count += usize::from(send_home(cell));
    }
    while count > 0 {
        let count_before = count;
        count = 0;
        for at in 0..count_before {
            wrong[count] = wrong[at];
            count += usize::from(send_home(wrong[count]));
        }
    }
    swaps
}

impl Puzzle {
    /// Whether the sum of two parities is odd, on a board with one blank: that of its permutation,
    /// in which the blank counts as 0, and that of the blank's row plus its column. A step is one
    /// swap and moves the blank by one cell, so it flips both and keeps their sum.
    #[inline]
    pub(super) fn parity(&self, tiles: &[u32]) -> bool {
        let blank = if tiles.len() <= Packed::CELLS {
            blank_cells(tiles).trailing_zeros() as usize
        } else {
            tiles.iter().position(|&tile| tile == 0).unwrap_or(0)
        };
        is_odd(tiles) ^ self.shape().is_dark(blank)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parity_of_long_permutations_follows_their_swaps() {
        for length in [64, 65, 1000] {
            let mut tiles: Vec<u32> = (0..length as u32).collect();
            for swaps in 1..200 {
                let first = swaps * 7919 % length;
                tiles.swap(first, (first + 1 + swaps % 50) % length);
                assert_eq!(is_odd(&tiles), swaps % 2 == 1);
            }
        }
    }
}
