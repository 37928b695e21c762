//! Ways to split a puzzle's tiles into patterns, from cheap and weak to costly and strong.

use crate::engine::puzzle::{Puzzle, ones};
use crate::engine::search::{Pattern, PatternDatabases, View};

/// No single pattern's table is larger than this.
const MAX_TABLE_BYTES: f64 = 3e8;
/// Each partition costs at least this many times the one before, so that building them in turn wastes
/// little.
const COST_RATIO: f64 = 4.0;
/// The most patterns in a partition.
const MAX_PARTS: usize = 9;
/// No catalogue's tables are larger than this in all.
const MAX_CATALOGUE_BYTES: f64 = 1e9;

/// Partitions with the blank's goal at the top left, a letter for each pattern.
const TUNED: [&str; 2] = [
    // Korf and Felner's for the 24-puzzle.
    ".aabb/aaabb/ccabb/ccddd/ccddd",
    ".aab/aabb/cabb/cccc",
];

/// With Korf and Felner's, the patterns of these make the seven partitions of Clausecker's "small compound"
/// catalogue for the 24-puzzle.
const TUNED_CATALOGUE: [&str; 4] = [
    ".aacd/aaacd/abbcd/bbccd/bbcdd",
    ".aaaa/aaccc/bbccc/bbddd/bbddd",
    ".aadd/aaadd/accdd/bcccc/bbbbb",
    ".aaaa/aaccd/bbccd/bbccd/bbddd",
];

/// The partitions worth building for `standard`, cheapest first.
pub(super) fn partitions(standard: &Puzzle) -> Vec<Vec<Pattern>> {
    // Patterns are pointless where they cost nearly as much as looking every board up.
    let complete = Pattern::complete(standard).filter(|_| standard.is_packable());
    let mut ceiling = complete.map_or(f64::INFINITY, |all| all.seconds() / 8.0);
    let mut partitions = Vec::new();
    for size in (4..=10).rev() {
        let tuned = TUNED
            .iter()
            .find_map(|drawing| drawn(standard, size, drawing));
        let parts = tuned.unwrap_or_else(|| in_bands(standard, size));
        let fits = |part: &Pattern| part.bitmap_bytes() <= MAX_TABLE_BYTES;
        let seconds: f64 = parts.iter().map(Pattern::seconds).sum();
        if (1..=MAX_PARTS).contains(&parts.len()) && parts.iter().all(fits) && seconds <= ceiling {
            ceiling = seconds / COST_RATIO;
            partitions.insert(0, parts);
        }
    }
    partitions
}

/// The patterns of `strongest` and of further partitions like it. It is empty if there are none.
pub(super) fn catalogue(strongest: &[Pattern]) -> Vec<Pattern> {
    let Some(largest) = strongest.iter().max_by_key(|part| part.size()) else {
        return Vec::new();
    };
    let (standard, size) = (largest.standard(), largest.size());
    // On a board as small as 4x4, further sums cost as much time as they save.
    if standard.is_packable() {
        return Vec::new();
    }
    let mut others = Vec::from_iter(
        TUNED_CATALOGUE
            .iter()
            .filter_map(|drawing| drawn(standard, size, drawing)),
    );
    if others.is_empty() {
        // Tiles get in each other's way along rows and along columns, so the strips run both ways.
        let ways = [(true, 2), (false, 1), (false, 3), (true, 1), (true, 3)];
        others
            .extend(ways.map(|(is_upright, height)| in_strips(standard, size, is_upright, height)));
    }
    // A partition's mirror image is in use already, as its second view.
    let views = View::all(standard).1;
    let is_among = |part: &Pattern, all: &[Pattern]| {
        let image = |view: &View| {
            ones(part.goal_cells())
                .map(|cell| 1 << view.image[cell])
                .sum()
        };
        views
            .iter()
            .take(2)
            .any(|view| all.contains(&Pattern::new(standard, image(view))))
    };
    let mut all = strongest.to_vec();
    for parts in others {
        if parts.iter().all(|part| is_among(part, &all)) {
            continue;
        }
        let more = Vec::from_iter(
            all.iter()
                .cloned()
                .chain(parts.into_iter().filter(|part| !all.contains(part))),
        );
        let bytes: f64 = more.iter().map(Pattern::bitmap_bytes).sum();
        if more.len() <= PatternDatabases::MAX_LEN && bytes <= MAX_CATALOGUE_BYTES {
            all = more;
        }
    }
    if all.len() > strongest.len() {
        all
    } else {
        Vec::new()
    }
}

/// The partition in a drawing, if that is of this puzzle and its largest pattern has `size` tiles.
fn drawn(standard: &Puzzle, size: usize, drawing: &str) -> Option<Vec<Pattern>> {
    let (shape, letters) = (standard.shape(), drawing.replace('/', ""));
    let goal_cells = |letter| {
        letters
            .match_indices(letter)
            .map(|(cell, _)| 1_u64 << cell)
            .sum()
    };
    let parts: Vec<u64> = ('a'..='z')
        .map(goal_cells)
        .take_while(|&goal_cells| goal_cells != 0)
        .collect();
    let is_ours = drawing
        .split('/')
        .map(str::len)
        .eq(shape.widths().iter().copied())
        && shape.is_rectangle()
        && (standard.blanks(), standard.goal_numbers()[0]) == (1, 0)
        && parts
            .iter()
            .map(|goal_cells| goal_cells.count_ones() as usize)
            .max()
            == Some(size);
    is_ours.then(|| {
        parts
            .iter()
            .map(|&goal_cells| Pattern::new(standard, goal_cells))
            .collect()
    })
}

/// Tiles that belong near each other get in each other's way most, so patterns should be compact.
pub(crate) fn in_bands(standard: &Puzzle, size: usize) -> Vec<Pattern> {
    in_strips(standard, size, false, 2)
}

/// Goes to and fro through the goal in strips of `height` rows, or columns if they are upright, and cuts
/// after every `size` tiles. The short pattern is the one at the top left, by the blank.
fn in_strips(standard: &Puzzle, size: usize, is_upright: bool, height: usize) -> Vec<Pattern> {
    let turned = |(row, col)| if is_upright { (col, row) } else { (row, col) };
    let (rows, cols) = turned((standard.shape().rows(), standard.shape().cols()));
    let mut cells: Vec<usize> = (0..standard.cells())
        .filter(|&cell| standard.goal_numbers()[cell] != 0)
        .collect();
    cells.sort_by_key(|&cell| {
        let (row, col) = turned(standard.shape().position(cell));
        // A last row that would be alone joins the strip above it.
        let strip = (row / height).min(((rows + height.saturating_sub(2)) / height).max(1) - 1);
        (
            strip,
            if strip.is_multiple_of(2) {
                col
            } else {
                cols - col
            },
            row,
        )
    });
    cells
        .rchunks(size)
        .map(|cells| Pattern::new(standard, cells.iter().map(|cell| 1 << cell).sum()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::puzzle::{Goal, Shape, blank_cells};

    #[test]
    fn every_partition_holds_each_tile_once() {
        for (shape, top) in [
            ("4x4", &[8, 7][..]),
            ("5x5", &[6; 4]),
            ("6x6", &[6, 6, 6, 6, 6, 5]),
            ("3x5", &[8, 6]),
        ] {
            let standard = Puzzle::new(shape.parse::<Shape>().unwrap(), &Goal::First).unwrap();
            let partitions = partitions(&standard);
            assert_eq!(
                partitions
                    .last()
                    .unwrap()
                    .iter()
                    .map(Pattern::size)
                    .collect::<Vec<_>>(),
                top
            );
            for parts in partitions {
                let cells: u64 = parts.iter().map(Pattern::goal_cells).sum();
                assert_eq!(
                    parts.iter().map(Pattern::size).sum::<usize>(),
                    standard.tiles()
                );
                assert_eq!(
                    cells + blank_cells(standard.goal_numbers()),
                    (1 << standard.cells()) - 1
                );
            }
        }
    }
}
