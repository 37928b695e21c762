//! Inputs that can be read in two ways with different answers. The user must say which is meant.

use std::ops::Range;

use super::head::{HEAD_LINES, Head};
use super::{JudgeText, Layout};
use crate::Format;
use crate::io::chunk::Flaw;
use crate::io::scan::{lines, tile};
use crate::io::table::{Dialect, has_label_name, holds_board, is_counting};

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

/// Refuses JSON that follows other text, such as a title or a Markdown fence. Its first line could pass for the
/// header of CSV, and its cases would be lost. `layout` is the reading that was found instead, if any was.
pub(super) fn refuse_json_after_text(
    head: &Head,
    format: Format,
    layout: Option<&Layout>,
) -> Result<(), Flaw> {
    let is_guess =
        head.hints.format.is_none() && matches!(format, Format::Csv | Format::Lines | Format::Grid);
    if !is_guess {
        return Ok(());
    }
    let starts_json = |line: &Range<usize>| {
        matches!(head.text[line.clone()].trim_ascii_start(), [b'{' | b'[', ..])
            && Dialect::of_json(&head.text[line.start..]).is_some()
    };
    let Some(json) = lines(head.text).take(HEAD_LINES).find(starts_json) else { return Ok(()) };
    let sample = head.sample();
    let is_within_table = (sample.is_plain_table() || sample.has_known_columns())
        && sample.header().is_some_and(|header| header.span().start < json.start);
    let has_other_cases = format != Format::Csv && layout.is_some_and(|layout| head.trial(layout).valid > 0);
    if is_within_table || has_other_cases {
        return Ok(());
    }
    Err(Flaw::at(json.start, "JSON starts here, after other text: delete the text that is around it"))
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
