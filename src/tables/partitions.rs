//! Ways to split a puzzle's tiles into patterns, from cheap and weak to costly and strong.

use crate::puzzle::Puzzle;
use crate::search::{Pattern, PatternDatabases};

/// No single pattern's table is larger than this.
const MAX_TABLE_BYTES: f64 = 3e8;
/// Each partition costs at least this many times the one before, so that building them in turn wastes
/// little.
const COST_RATIO: f64 = 4.0;

/// Partitions with the blank's goal at the top left, a letter for each pattern.
const TUNED: [&str; 2] = [
    // Korf and Felner's for the 24-puzzle.
    ".aabb/aaabb/ccabb/ccddd/ccddd",
    ".aab/aabb/cabb/cccc",
];

/// The partitions worth building for `standard`, cheapest first.
pub(super) fn partitions(standard: &Puzzle) -> Vec<Vec<Pattern>> {
    // Patterns are pointless where they cost nearly as much as looking every board up.
    let complete = Pattern::complete(standard).filter(|_| standard.is_packable());
    let mut ceiling = complete.map_or(f64::INFINITY, |all| all.seconds() / 8.0);
    let mut partitions = Vec::new();
    for size in (4..=10).rev() {
        let parts = tuned(standard, size).unwrap_or_else(|| in_bands(standard, size));
        let fits = |part: &Pattern| part.bitmap_bytes() <= MAX_TABLE_BYTES;
        let seconds: f64 = parts.iter().map(Pattern::seconds).sum();
        if (1..=PatternDatabases::MAX_LEN).contains(&parts.len())
            && parts.iter().all(fits)
            && seconds <= ceiling
        {
            ceiling = seconds / COST_RATIO;
            partitions.insert(0, parts);
        }
    }
    partitions
}

fn tuned(standard: &Puzzle, size: usize) -> Option<Vec<Pattern>> {
    let shape = standard.shape();
    TUNED.iter().find_map(|drawing| {
        let letters = drawing.replace('/', "");
        let goal_cells = |letter| letters.match_indices(letter).map(|(cell, _)| 1_u64 << cell).sum();
        let parts: Vec<u64> = ('a'..='z').map(goal_cells).take_while(|&goal_cells| goal_cells != 0).collect();
        let is_ours = drawing.split('/').map(str::len).eq(shape.widths().iter().copied())
            && shape.is_rectangle()
            && (standard.blanks(), standard.goal_numbers()[0]) == (1, 0)
            && parts.iter().map(|goal_cells| goal_cells.count_ones() as usize).max() == Some(size);
        is_ours.then(|| parts.iter().map(|&goal_cells| Pattern::new(standard, goal_cells)).collect())
    })
}

/// Tiles that belong near each other get in each other's way most, so patterns should be compact. This
/// goes to and fro through the goal in bands two rows high, and cuts after every `size` tiles. The
/// short pattern is the one at the top left, by the blank.
pub(crate) fn in_bands(standard: &Puzzle, size: usize) -> Vec<Pattern> {
    let shape = standard.shape();
    let mut cells: Vec<usize> =
        (0..standard.cells()).filter(|&cell| standard.goal_numbers()[cell] != 0).collect();
    cells.sort_by_key(|&cell| {
        let (row, col) = shape.position(cell);
        // An odd row at the end joins the band above it.
        let band = (row / 2).min((shape.rows() / 2).max(1) - 1);
        (band, if band % 2 == 0 { col } else { shape.cols() - col }, row)
    });
    cells
        .rchunks(size)
        .map(|cells| Pattern::new(standard, cells.iter().map(|cell| 1 << cell).sum()))
        .collect()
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
            let standard = Puzzle::new(shape.parse::<Shape>().unwrap(), &Goal::First).unwrap();
            let partitions = partitions(&standard);
            assert_eq!(partitions.last().unwrap().iter().map(Pattern::size).collect::<Vec<_>>(), top);
            for parts in partitions {
                let cells: u64 = parts.iter().map(Pattern::goal_cells).sum();
                assert_eq!(parts.iter().map(Pattern::size).sum::<usize>(), standard.tiles());
                assert_eq!(cells + blank_cells(standard.goal_numbers()), (1 << standard.cells()) - 1);
            }
        }
    }
}
