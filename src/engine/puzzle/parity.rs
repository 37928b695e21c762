//! The parity that no step of a lone blank changes.

use super::{Packed, Puzzle, blank_cells};

/// Whether a permutation of `0..n` takes an odd number of swaps to sort.
pub(super) fn is_odd(tiles: &[u32]) -> bool {
    let length = tiles.len() as u32;
    if length <= 64 {
        // Each set bit of `seen >> tile` is an earlier, greater tile: an inversion. Exclusive or keeps
        // the parity of their total.
        let (_, inversions) = tiles.iter().fold((0_u64, 0), |(seen, odd), tile| {
            (seen | 1 << tile, odd ^ seen >> tile)
        });
        return inversions.count_ones() % 2 == 1;
    }
    // Each swap sends one tile home. A pass makes one for every cell that is not yet right, which is faster
    // than following the cycles, where each read from memory must wait for the one before.
    let (mut tiles, mut swaps) = (tiles.to_vec(), 0);
    let mut send_home = |cell: u32| {
        let tile = tiles[cell as usize];
        let next = std::mem::replace(&mut tiles[tile as usize], tile);
        tiles[cell as usize] = next;
        swaps += usize::from(tile != cell);
        next != cell
    };
    let (mut open, mut count) = (vec![0; length as usize], 0);
    for cell in 0..length {
        open[count] = cell;
        count += usize::from(send_home(cell));
    }
    while count > 0 {
        for at in 0..std::mem::take(&mut count) {
            open[count] = open[at];
            count += usize::from(send_home(open[count]));
        }
    }
    swaps % 2 == 1
}

impl Puzzle {
    /// The parity of a one-blank board's permutation, plus that of the blank's row and column.
    /// A step is one swap and moves the blank by one cell, so it flips both and keeps their sum.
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
