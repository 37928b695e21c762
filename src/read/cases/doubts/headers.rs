//! Doubts about a first line that may be a header or a board.
//!
//! Each doubt gets the start of an input (`head`) and the reading that was chosen for it
//! (`layout`). It returns a flaw, which refuses the input, in the case that its comment describes.

use std::ops::Range;

use crate::base::error::AmbiguityError;
use crate::base::text::number;
use crate::engine::puzzle::Catalog;
use crate::read::board::words;
use crate::read::cases::Layout;
use crate::read::cases::head::Head;
use crate::read::chunk::Flaw;
use crate::read::scan::tile;
use crate::read::table::{has_label_name, holds_board, is_counting};
use crate::read::{Format, Record};

/// The header of CSV is a board too, as `0,1,2,3` is, and nothing else shows which it is.
pub(super) fn header_that_may_be_a_case(head: &Head, layout: &Layout) -> Option<Flaw> {
    if layout.format != Format::Csv || head.hints.csv.has_header.is_some() {
        return None;
    }
    let header = head.sample().header()?;
    let rows = head.sample().rows();
    let boards = &layout.case_columns()?.boards;
    let first = *boards.iter().min()?;
    let cells = first..first + boards.len();
    if rows.is_empty()
        || !may_be_case(header, &cells, layout.catalog())
        || is_surely_header(header, &rows, &cells)
    {
        return None;
    }
    Some(Flaw::at(header.span().start, AmbiguityError::HeaderOrBoard))
}

/// Whether a header has a board in the columns of the `cells`, or is nothing but their numbers.
fn may_be_case(header: Record, cells: &Range<usize>, catalog: &Catalog) -> bool {
    let has_only_numbers =
        (0..header.width()).all(|column| tile(header.field(column).trim_ascii()).is_some());
    let numbers_the_cells =
        has_only_numbers && is_counting(header) && header.width() == cells.len();
    numbers_the_cells || holds_board(header, cells, catalog)
}

/// Whether the other columns than those of the `cells` show that a record is the header.
fn is_surely_header(header: Record, rows: &[Record], cells: &Range<usize>) -> bool {
    // A word above a column of numbers is its name.
    let is_name = |column| {
        !is_number(header.field(column)) && rows.iter().any(|row| is_number(row.field(column)))
    };
    let mut other_columns = (0..header.width()).filter(|column| !cells.contains(column));
    // pandas leaves the name of its index empty.
    other_columns.any(is_name) || has_label_name(header) || header.field(0).is_empty()
}

fn is_number(field: &[u8]) -> bool {
    str::from_utf8(field.trim_ascii()).is_ok_and(|text| text.parse::<f64>().is_ok())
}

/// The first line counts from 0 and is read as a 1x1 board, though larger boards follow. It may be
/// a header, as pandas calls a lone column `0`.
pub(super) fn header_that_numbers_a_few_columns(head: &Head, layout: &Layout) -> Option<Flaw> {
    if !matches!(layout.format, Format::Csv | Format::Lines) || head.hints.csv.has_header.is_some()
    {
        return None;
    }
    let line = head.first_line();
    let counts_from_zero = words(line)
        .zip(0..)
        .all(|(word, column)| number(word) == Some(column));
    if !counts_from_zero || line.contains(&b'/') {
        return None;
    }
    let boards = head.trial_boards(layout);
    let (first_puzzle, _) = boards.get(0)?;
    let has_larger_boards = boards.iter().flatten().any(|board| board.tiles.len() > 1);
    if first_puzzle.cells() > 1 || !has_larger_boards {
        return None;
    }
    Some(Flaw::at(0, AmbiguityError::HeaderOrBoard))
}
