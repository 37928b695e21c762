//! Inputs that can be read in two ways with different answers. The user must say which is meant.

use super::head::Head;
use super::{JudgeText, Layout};
use crate::Format;
use crate::io::chunk::Flaw;
use crate::io::scan::tile;
use crate::io::table::{has_label_name, holds_board, is_counting};

/// Refuses a reading if the head allows another.
pub(super) fn refuse_doubts(head: &Head, layout: &Layout) -> Result<(), Flaw> {
    if let Some(start) = header_that_may_be_a_case(head, layout) {
        return Err(Flaw::at(
            start,
            "this line may be a header or a board: say which with --header yes or --header no",
        ));
    }
    if let Some((rows, cols)) = rows_of_another_shape(head, layout) {
        let judge = layout.format.name();
        let cause = format!(
            "these boards are written as {rows}x{cols}, but have the count and the cells of the judge {judge}: \
             use --puzzle {rows}x{cols}, or --from {judge}"
        );
        return Err(Flaw::at(0, cause));
    }
    Ok(())
}

/// Where the header of CSV starts, if it numbers the cells in a way that is a board too.
fn header_that_may_be_a_case(head: &Head, layout: &Layout) -> Option<usize> {
    if layout.format != Format::Csv || head.hints.csv.has_header.is_some() {
        return None;
    }
    let header = head.sample().header()?;
    let rows = head.sample().rows();
    let boards = &layout.case_columns()?.boards;
    let first = *boards.iter().min()?;
    let cells = first..first + boards.len();
    let is_number =
        |field: &[u8]| str::from_utf8(field.trim_ascii()).is_ok_and(|text| text.parse::<f64>().is_ok());
    let has_only_numbers =
        (0..header.width()).all(|column| tile(header.field(column).trim_ascii()).is_some());
    let may_be_case = holds_board(header, &cells, layout.catalog())
        || (has_only_numbers && is_counting(header) && header.width() == cells.len());
    // A word above a column of numbers is its name, and pandas leaves the name of its index empty.
    let is_name =
        |column| !is_number(header.field(column)) && rows.iter().any(|row| is_number(row.field(column)));
    let has_name = (0..header.width()).filter(|column| !cells.contains(column)).any(is_name);
    let is_settled = has_name || has_label_name(header) || header.field(0).is_empty();
    (may_be_case && !is_settled && !rows.is_empty()).then_some(header.span().start)
}

/// The size that the lines of a guessed judge's boards give them, if it is not the judge's own.
fn rows_of_another_shape(head: &Head, layout: &Layout) -> Option<(usize, usize)> {
    let hints = head.hints;
    if hints.format.is_some() || hints.judge_text == JudgeText::Written || hints.catalog.fixed().is_some() {
        return None;
    }
    let shape = layout.format.judge()?.shape().filter(|shape| shape.is_rectangle())?;
    let [1, cols, ref others @ ..] = head.widths[..] else { return None };
    let is_even = others.iter().all(|&width| width == cols) && shape.cells().is_multiple_of(cols);
    (is_even && ![1, shape.cols(), shape.cells()].contains(&cols)).then(|| (shape.cells() / cols, cols))
}
