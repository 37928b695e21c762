//! Copies a table into the arrangement that suits IDA*.
//!
//! A table is a matrix of bits. As it is built and stored, it has a row for each *node*, or choice
//! of cells for the tiles, and a column for each order of the tiles. Every move leads to another
//! row, and so to another line of the processor's cache. But a sideways move keeps the order. So
//! with a row for each order, and with nodes side by side that such moves connect, a search often
//! finds its next bit in a line that it has just read.
//!
//! The copy also has huge pages, which a mapped file often lacks.

use memmap2::Mmap;
use rayon::prelude::*;

use crate::base::Result;
use crate::base::cpu::accelerated;
use crate::engine::search::Pages;

/// A line of the cache.
type Line = [u64; LINE_WORDS];
const LINE_WORDS: usize = 8;
const LINE_BITS: usize = 64 * LINE_WORDS;

/// How long a row of the copy is, for this many `nodes`.
pub(super) fn row_bytes(nodes: usize) -> usize {
    nodes.div_ceil(LINE_BITS) * size_of::<Line>()
}

/// The matrix whose columns are the rows of `bits`, in the order that `old_nodes` lists them.
pub(super) fn transpose(bits: &[u8], old_nodes: &[u32]) -> Result<Mmap> {
    let old_words: &[u64] = bytemuck::cast_slice(bits);
    let words_per_node = old_words.len() / old_nodes.len();
    let lines_per_row = old_nodes.len().div_ceil(LINE_BITS);
    // One word of every old row makes a *band* of 64 new rows.
    let lines_per_band = 64 * lines_per_row;
    let mut pages = Pages::zeroed(words_per_node * lines_per_band * size_of::<Line>())?;

    // A task makes the bands of one line of every old row, so no line is loaded twice.
    let tasks = pages
        .as_mut_slice()
        .par_chunks_mut(LINE_WORDS * lines_per_band);
    tasks.enumerate().for_each(|(task, bands)| {
        for (line, nodes) in old_nodes.chunks(LINE_BITS).enumerate() {
            for (band, rows) in bands.chunks_mut(lines_per_band).enumerate() {
                let column = &old_words[task * LINE_WORDS + band..];
                let mut squares = [Line::default(); 64];
                for (at, &node) in nodes.iter().enumerate() {
                    squares[at % 64][at / 64] = column[node as usize * words_per_node];
                }
                accelerated(
                    #[inline(always)]
                    || transpose_squares(&mut squares),
                );
                for (row, &bits) in rows.chunks_mut(lines_per_row).zip(&squares) {
                    row[line] = bits;
                }
            }
        }
    });
    pages.freeze()
}

/// Transposes eight squares of 64 by 64 bits, each of which has a word in every line.
///
/// That is to swap a square's upper right quarter with its lower left one, and then to do the same
/// within each quarter.
#[inline(always)]
fn transpose_squares(squares: &mut [Line; 64]) {
    for side in [32, 16, 8, 4, 2, 1] {
        // This has the lower `side` bits of every `2 * side`.
        let left_columns = u64::MAX / ((1 << side) + 1);
        for rows in squares.chunks_exact_mut(2 * side) {
            let (upper_rows, lower_rows) = rows.split_at_mut(side);
            for (upper, lower) in upper_rows.iter_mut().zip(lower_rows) {
                for square in 0..LINE_WORDS {
                    let differences = (upper[square] >> side ^ lower[square]) & left_columns;
                    upper[square] ^= differences << side;
                    lower[square] ^= differences;
                }
            }
        }
    }
}
