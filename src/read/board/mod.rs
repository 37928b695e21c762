//! The ways that people write one board.
//!
//! A *spelling* is one such way, such as `1 2/3 0` or `[[1, 2], [3, 0]]`. A *flat* board is written
//! with no rows, as `1 2 3 0` is. A *catalog* gives a board's puzzle from the lengths of its rows.

mod cell;
mod compact;
mod likeness;
mod words;
mod written;

pub(super) use cell::{may_be_cell, not_a_tile};
pub(super) use likeness::{are_most_cells, has_mostly_names, is_compact_board, is_nearly_board};
pub(super) use words::{HOLE, drawn_cells, drawn_rows, without_index, without_last_number, words};
pub(super) use written::{MAX_DEPTH, WrittenBoard, too_deep, with_plain_spaces};

use crate::base::{PuzzleError, PuzzleErrorKind};
use crate::engine::puzzle::{Catalog, Puzzle};

/// Reads a board in any spelling that `lines` input takes. Returns its puzzle and its tiles, which
/// [`Boards::push`](crate::Boards::push) checks against the goal's.
pub fn parse_board(text: &str, catalog: &Catalog) -> Result<(Puzzle, Vec<u32>), PuzzleError> {
    let mut written = WrittenBoard::new(catalog.vocabulary());
    if let Err(cause) = written.read_for(text.as_bytes(), catalog) {
        return Err(PuzzleError::new(PuzzleErrorKind::Board, cause));
    }
    let puzzle = catalog.puzzle_for(&written.rows)?;
    // If the user has named the blank, the tiles get back the numbers that the text has.
    let puzzle = written.restore_labels(&puzzle).unwrap_or(puzzle);
    Ok((puzzle, written.tiles))
}

/// The lengths of a board's rows, and its tiles, which are the same for every spelling of it. It is
/// `None` if the text is no board. A board that is written in rows need not have a shape that the
/// catalog knows.
pub(crate) fn rows_and_tiles(text: &[u8], catalog: &Catalog) -> Option<(Vec<usize>, Vec<u32>)> {
    let mut written = WrittenBoard::new(catalog.vocabulary());
    let expected_cells = catalog.fixed().map(Puzzle::cells);
    written.read(text, expected_cells).ok()?;
    if catalog.blank().is_some()
        && let Ok(puzzle) = catalog.puzzle_for(&written.rows)
    {
        // This gives the tiles back the numbers that the text has. Its puzzle is not needed.
        written.restore_labels(&puzzle);
    }
    if written.rows.len() > 1 {
        // A board of one row has an empty second row, to tell it from a flat one.
        written.rows.retain(|&width| width > 0);
        return Some((written.rows, written.tiles));
    }
    // A flat board has the rows of the shape that it is taken for.
    let puzzle = catalog.puzzle_for(&written.rows).ok()?;
    Some((puzzle.shape().row_lengths(), written.tiles))
}

/// Whether text is a board that is written with no rows.
pub(crate) fn is_flat(text: &[u8], catalog: &Catalog) -> bool {
    let mut written = WrittenBoard::new(catalog.vocabulary());
    written.read(text, None).is_ok() && written.rows.len() == 1
}

/// The lengths of the rows of a board whose size is stated, as [`Catalog::puzzle_for`] takes them.
pub(super) fn rows_of_size(height: usize, width: usize) -> Vec<usize> {
    if height == 1 {
        // The empty second row tells a board of one row from a flat list.
        vec![width, 0]
    } else {
        vec![width; height]
    }
}

/// Whether so many cells make a square.
pub(super) fn is_square(cells: usize) -> bool {
    cells.isqrt().pow(2) == cells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Spelling;

    #[test]
    fn advice_on_a_bad_board_names_its_option_in_either_spelling() {
        let error = parse_board("1 2 3 ?", &Catalog::default()).unwrap_err();
        let message = error.message();
        assert!(message.as_str().ends_with("name it with --blank"));
        assert!(
            message
                .spelled(Spelling::Keywords)
                .ends_with("name it with blank")
        );
    }
}
