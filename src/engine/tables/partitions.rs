//! Ways to split a puzzle's tiles into patterns, from cheap and weak to costly and strong.
//!
//! A *pattern* is a set of tiles, given as a mask of their goal cells, and its *size* is how many
//! it has. A *partition* is a list of patterns that has each tile once. `standard` is always a
//! puzzle in standard form, which is mirrored to put its blanks' goal cells first.

use crate::engine::puzzle::{Puzzle, ones};
use crate::engine::search::{Pattern, PatternDatabases, View};

/// No single pattern's table is larger than this.
const MAX_TABLE_BYTES: f64 = 3e8;
/// Each partition costs at least this many times the one before, so that building them in turn
/// wastes little.
const COST_RATIO: f64 = 4.0;
/// The most patterns in a partition.
const MAX_PATTERNS: usize = 9;
/// No catalogue's tables are larger than this in all.
const MAX_CATALOGUE_BYTES: f64 = 1e9;

/// Partitions that are known to be good, drawn with a letter for each pattern and `.` for the
/// blank's goal cell.
const TUNED: [&str; 2] = [
    // Korf and Felner's for the 24-puzzle.
    ".aabb/aaabb/ccabb/ccddd/ccddd",
    ".aab/aabb/cabb/cccc",
];

/// Further partitions of the 24-puzzle. With Korf and Felner's, their patterns make the seven
/// partitions of Clausecker's "small compound" catalogue.
const TUNED_CATALOGUE: [&str; 4] = [
    ".aacd/aaacd/abbcd/bbccd/bbcdd",
    ".aaaa/aaccc/bbccc/bbddd/bbddd",
    ".aadd/aaadd/accdd/bcccc/bbbbb",
    ".aaaa/aaccd/bbccd/bbccd/bbddd",
];

/// The strips of a catalogue that has no tuned partitions. Tiles get in each other's way along rows
/// and along columns, so the strips run both ways.
const CATALOGUE_STRIPS: [Strips; 5] = [
    Strips::OfColumns(2),
    Strips::OfRows(1),
    Strips::OfRows(3),
    Strips::OfColumns(1),
    Strips::OfColumns(3),
];

/// A way to cut a goal into strips, each of so many rows or columns.
#[derive(Clone, Copy)]
enum Strips {
    OfRows(usize),
    OfColumns(usize),
}

/// The pattern of all the tiles, if a table can hold it. The puzzle must also have at most 16
/// cells, as only packed boards are looked up.
pub(super) fn packable_complete_pattern(standard: &Puzzle) -> Option<Pattern> {
    if standard.is_packable() {
        Pattern::complete(standard)
    } else {
        None
    }
}

/// The partitions worth building for `standard`, cheapest first.
pub(super) fn partitions(standard: &Puzzle) -> Vec<Vec<Pattern>> {
    // Patterns are pointless where they cost nearly as much as looking every board up.
    let mut max_seconds = match packable_complete_pattern(standard) {
        Some(complete) => complete.seconds() / 8.0,
        None => f64::INFINITY,
    };
    let mut partitions = Vec::new();
    // The sizes are tried from the largest down, and each partition that is kept lowers the limit.
    for size in (4..=10).rev() {
        let tuned = TUNED
            .iter()
            .find_map(|drawing| drawn(standard, size, drawing));
        let patterns = tuned.unwrap_or_else(|| in_bands(standard, size));
        let fits = (1..=MAX_PATTERNS).contains(&patterns.len())
            && patterns
                .iter()
                .all(|pattern| pattern.bitmap_bytes() <= MAX_TABLE_BYTES);
        let seconds: f64 = patterns.iter().map(Pattern::seconds).sum();
        if fits && seconds <= max_seconds {
            max_seconds = seconds / COST_RATIO;
            partitions.push(patterns);
        }
    }
    partitions.reverse();
    partitions
}

/// The patterns of `strongest` and of further partitions like it. It is empty if there are none.
pub(super) fn catalogue(strongest: &[Pattern]) -> Vec<Pattern> {
    let Some(largest) = strongest.iter().max_by_key(|pattern| pattern.size()) else {
        return Vec::new();
    };
    let standard = largest.standard();
    // On a board as small as 4x4, further sums cost as much time as they save.
    if standard.is_packable() {
        return Vec::new();
    }
    let (_, views) = View::all(standard);
    let mut catalogue = strongest.to_vec();
    for patterns in further_partitions(standard, largest.size()) {
        if patterns
            .iter()
            .all(|pattern| is_in_use(pattern, &catalogue, &views))
        {
            continue;
        }
        let mut larger = catalogue.clone();
        larger.extend(
            patterns
                .into_iter()
                .filter(|pattern| !catalogue.contains(pattern)),
        );
        let bytes: f64 = larger.iter().map(Pattern::bitmap_bytes).sum();
        if larger.len() <= PatternDatabases::MAX_LEN && bytes <= MAX_CATALOGUE_BYTES {
            catalogue = larger;
        }
    }
    if catalogue.len() == strongest.len() {
        return Vec::new();
    }
    catalogue
}

/// The partitions that a catalogue may add, with up to `size` tiles in a pattern.
fn further_partitions(standard: &Puzzle, size: usize) -> Vec<Vec<Pattern>> {
    let tuned: Vec<Vec<Pattern>> = TUNED_CATALOGUE
        .iter()
        .filter_map(|drawing| drawn(standard, size, drawing))
        .collect();
    if !tuned.is_empty() {
        return tuned;
    }
    CATALOGUE_STRIPS
        .iter()
        .map(|&strips| in_strips(standard, size, strips))
        .collect()
}

/// Whether a search with `catalogue` already gets the bound that `pattern` gives. It looks each
/// table up through the first two `views`, of which the second is a mirror. So it is enough if the
/// catalogue has the pattern's mirror image.
fn is_in_use(pattern: &Pattern, catalogue: &[Pattern], views: &[View]) -> bool {
    views.iter().take(2).any(|view| {
        let image = ones(pattern.goal_cells())
            .map(|cell| 1 << view.image[cell])
            .sum();
        catalogue.contains(&Pattern::new(pattern.standard(), image))
    })
}

/// The partition in a drawing, if that is of this puzzle and its largest pattern has `size` tiles.
fn drawn(standard: &Puzzle, size: usize, drawing: &str) -> Option<Vec<Pattern>> {
    let shape = standard.shape();
    let widths: Vec<usize> = drawing.split('/').map(str::len).collect();
    let has_shape = shape.is_rectangle() && shape.widths() == widths;
    let has_blank_first = standard.blanks() == 1 && standard.goal_numbers()[0] == 0;
    if !has_shape || !has_blank_first {
        return None;
    }

    let letters = drawing.replace('/', "");
    let mut patterns = Vec::new();
    for letter in 'a'..='z' {
        let goal_cells: u64 = letters
            .match_indices(letter)
            .map(|(cell, _)| 1 << cell)
            .sum();
        if goal_cells == 0 {
            break;
        }
        patterns.push(Pattern::new(standard, goal_cells));
    }
    let largest = patterns.iter().map(Pattern::size).max()?;
    (largest == size).then_some(patterns)
}

/// The partition into patterns of `size` tiles, cut from bands of two rows. Tiles that belong near
/// each other get in each other's way most, so patterns should be compact.
pub(crate) fn in_bands(standard: &Puzzle, size: usize) -> Vec<Pattern> {
    in_strips(standard, size, Strips::OfRows(2))
}

/// The partition that goes to and fro through the goal in strips, and cuts after every `size`
/// tiles. It counts them from the far end, so a pattern of fewer tiles is the one at the top left,
/// by the blank.
fn in_strips(standard: &Puzzle, size: usize, strips: Strips) -> Vec<Pattern> {
    let shape = standard.shape();
    // Strips of columns are the strips of rows of the transposed goal.
    let (Strips::OfRows(height) | Strips::OfColumns(height)) = strips;
    let oriented = |(row, col)| match strips {
        Strips::OfRows(_) => (row, col),
        Strips::OfColumns(_) => (col, row),
    };
    let (rows, cols) = oriented((shape.rows(), shape.cols()));
    // This is `rows / height` rounded up, except that a single row left over joins the strip above.
    let strip_count = ((rows + height.saturating_sub(2)) / height).max(1);

    let mut cells: Vec<usize> = (0..standard.cells())
        .filter(|&cell| standard.goal_numbers()[cell] != 0)
        .collect();
    cells.sort_by_key(|&cell| {
        let (row, col) = oriented(shape.position(cell));
        let strip = (row / height).min(strip_count - 1);
        let along_strip = if strip.is_multiple_of(2) {
            col
        } else {
            cols - col
        };
        (strip, along_strip, row)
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
        for (shape, strongest_sizes) in [
            ("4x4", &[8, 7][..]),
            ("5x5", &[6; 4]),
            ("6x6", &[6, 6, 6, 6, 6, 5]),
            ("3x5", &[8, 6]),
        ] {
            let standard = Puzzle::new(shape.parse::<Shape>().unwrap(), &Goal::First).unwrap();
            let partitions = partitions(&standard);
            let strongest = partitions.last().unwrap();
            let sizes: Vec<usize> = strongest.iter().map(Pattern::size).collect();
            assert_eq!(sizes, strongest_sizes);

            let blanks = blank_cells(standard.goal_numbers());
            for patterns in partitions {
                let tiles: usize = patterns.iter().map(Pattern::size).sum();
                assert_eq!(tiles, standard.tiles());
                let cells: u64 = patterns.iter().map(Pattern::goal_cells).sum();
                assert_eq!(cells + blanks, (1 << standard.cells()) - 1);
            }
        }
    }
}
