//! Ways to split a puzzle's tiles into patterns, from cheap and weak to costly and strong.

use crate::puzzle::Puzzle;
use crate::search::{Pattern, Patterns};

/// No single pattern's table is larger than this.
const MAX_TABLE_BYTES: f64 = 3e8;
/// Each partition costs at least this many times the one before, so that climbing wastes little.
const STEP: f64 = 4.0;

/// Partitions with the blank's goal at the top left, a letter for each pattern.
const TUNED: [&str; 2] = [
    // Korf and Felner's for the 24-puzzle.
    ".aabb/aaabb/ccabb/ccddd/ccddd",
    ".aab/aabb/cabb/cccc",
];

/// The partitions worth building for `frame`, cheapest first.
pub(super) fn ladder(frame: &Puzzle) -> Vec<Vec<Pattern>> {
    // Patterns are pointless where they cost nearly as much as looking every board up.
    let complete = Pattern::complete(frame).filter(|_| frame.is_packable());
    let mut ceiling = complete.map_or(f64::INFINITY, |all| all.seconds() / 8.0);
    let mut ladder = Vec::new();
    for size in (4..=10).rev() {
        let parts = tuned(frame, size).unwrap_or_else(|| in_bands(frame, size));
        let fits = |part: &Pattern| part.bitmap_bytes() <= MAX_TABLE_BYTES;
        let seconds: f64 = parts.iter().map(Pattern::seconds).sum();
        if (1..=Patterns::MAX_LEN).contains(&parts.len()) && parts.iter().all(fits) && seconds <= ceiling {
            ceiling = seconds / STEP;
            ladder.insert(0, parts);
        }
    }
    ladder
}

fn tuned(frame: &Puzzle, size: usize) -> Option<Vec<Pattern>> {
    let shape = frame.shape();
    TUNED.iter().find_map(|drawing| {
        let letters = drawing.replace('/', "");
        let homes = |letter| letters.match_indices(letter).map(|(cell, _)| 1_u64 << cell).sum();
        let parts: Vec<u64> = ('a'..='z').map(homes).take_while(|&homes| homes != 0).collect();
        let is_ours = drawing.split('/').map(str::len).eq(shape.widths().iter().copied())
            && shape.is_rectangle()
            && (frame.blanks(), frame.goal_numbers()[0]) == (1, 0)
            && parts.iter().map(|homes| homes.count_ones() as usize).max() == Some(size);
        is_ours.then(|| parts.iter().map(|&homes| Pattern::new(frame, homes)).collect())
    })
}

/// Tiles that belong near each other get in each other's way most, so patterns should be compact:
/// snake through the goal in bands two rows high, and cut every `size` tiles. The short pattern
/// is the one at the top left, by the blank.
fn in_bands(frame: &Puzzle, size: usize) -> Vec<Pattern> {
    let shape = frame.shape();
    let mut cells: Vec<usize> = (0..frame.cells()).filter(|&cell| frame.goal_numbers()[cell] != 0).collect();
    cells.sort_by_key(|&cell| {
        let (row, col) = shape.position(cell);
        // An odd row at the end joins the band above it.
        let band = (row / 2).min((shape.rows() / 2).max(1) - 1);
        (band, if band % 2 == 0 { col } else { shape.cols() - col }, row)
    });
    cells.rchunks(size).map(|cells| Pattern::new(frame, cells.iter().map(|cell| 1 << cell).sum())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::blank_cells;
    use crate::{Goal, Shape};

    #[test]
    fn every_partition_holds_each_tile_once() {
        for (shape, top) in
            [("4x4", &[8, 7][..]), ("5x5", &[6; 4]), ("6x6", &[6, 6, 6, 6, 6, 5]), ("3x5", &[8, 6])]
        {
            let frame = Puzzle::new(shape.parse::<Shape>().unwrap(), &Goal::First).unwrap();
            let ladder = ladder(&frame);
            assert_eq!(ladder.last().unwrap().iter().map(Pattern::size).collect::<Vec<_>>(), top);
            for parts in ladder {
                let cells: u64 = parts.iter().map(Pattern::homes).sum();
                assert_eq!(parts.iter().map(Pattern::size).sum::<usize>(), frame.tiles());
                assert_eq!(cells + blank_cells(frame.goal_numbers()), (1 << frame.cells()) - 1);
            }
        }
    }
}
