//! Whether more of an input must be seen before its format is settled.
//!
//! The *head* is what has been seen. Its `widths` are how many words each of its first lines has,
//! and its `sample` is its first records as CSV. A *trial* counts the cases that a reading finds at
//! its start, and the valid ones. A format is *named* if the user has given it.

use crate::read::Format;
use crate::read::board::words;
use crate::read::cases::Layout;
use crate::read::cases::head::{Extent, HEAD_LINES, Head};
use crate::read::chunk::MAX_RECORD;
use crate::read::scan::{next_token, tile};
use crate::read::table::Dialect;

/// Whether more text may change the `format` that the head has been taken for. `layout` is how the
/// head reads in that format, if it can be read so.
pub(super) fn needs_more_text(head: &Head, format: Format, layout: Option<&Layout>) -> bool {
    if head.hints.parquet.is_some() {
        return false;
    }
    match head.extent {
        Extent::Whole => false,
        Extent::Part => may_end_in_first_record(head, layout),
        Extent::SoFar => !is_format_certain(head, format, layout),
    }
}

/// Whether the head has shown no valid board because it ends within a long record.
fn may_end_in_first_record(head: &Head, layout: Option<&Layout>) -> bool {
    if head.text.len() > MAX_RECORD {
        return false;
    }
    let trial = layout.map(|layout| head.trial(layout)).unwrap_or_default();
    if trial.valid > 0 {
        return false;
    }
    let is_named_judge = head.hints.format.and_then(Format::judge).is_some();
    let has_few_records = !is_named_judge && !head.sample().is_full();
    let is_within_json = trial.cases == 0 && Dialect::of_json(head.text).is_some();
    has_few_records || may_have_two_sides(head) || is_within_json
}

/// Whether the first line has two words, which may be the height and the width of a board of HDU
/// 3600. Only a whole board can tell those from one side and a first tile.
fn may_have_two_sides(head: &Head) -> bool {
    head.widths.first() == Some(&2) && matches!(head.hints.format, None | Some(Format::Hdu3600))
}

/// Whether a slow pipe has given enough for its first cases to be answered.
fn is_format_certain(head: &Head, format: Format, layout: Option<&Layout>) -> bool {
    // A file would be judged by no more lines than these, unless it is one JSON document.
    let is_document = format == Format::Json || head.first_line() == b"[";
    if head.lines.len() == HEAD_LINES && !is_document {
        return true;
    }
    let is_named_judge = head.hints.format.is_some() && format.judge().is_some();
    if is_named_judge && next_token(head.text, 0).is_some() && !may_have_two_sides(head) {
        return true;
    }
    if matches!(format, Format::Csv | Format::Tsv) {
        return head.sample().has_rows();
    }
    match layout {
        Some(layout) => has_enough_cases(head, format, layout),
        // A later record may yet have the boards, unless their column is named.
        None => head.hints.columns.of_cases().is_some() && !head.lines.is_empty(),
    }
}

/// Whether the cases that a slow pipe has given rule out any other reading.
fn has_enough_cases(head: &Head, format: Format, layout: &Layout) -> bool {
    let trial = head.trial(layout);
    let is_named = head.hints.format.is_some();
    match format {
        // The first item of an array of lists may be a row of one board.
        Format::Json if Dialect::of_json(head.text).is_none() => trial.valid >= 2,
        Format::Json => trial.valid >= 1,
        Format::Hdu3600 if is_named => trial.valid >= 1,
        Format::Jsonl => trial.cases >= 1,
        _ if is_named => trial.cases >= 1,
        _ => {
            let needed = if has_ambiguous_start(head) { 2 } else { 1 };
            trial.valid >= needed && trial.ends_line && !may_start_diamond(head)
        }
    }
}

/// Whether the lines so far may be the first rows of the eleven puzzle's diamond, which have 1, 3,
/// 5, 3 and 1 cells, with or without a count before them. Those can pass for a smaller board.
fn may_start_diamond(head: &Head) -> bool {
    // A word of eight digits is a whole board, and no row of one cell.
    head.first_line().len() < 8
        && ([1, 1, 3, 5, 3].starts_with(&head.widths) || [1, 3, 5, 3].starts_with(&head.widths))
}

/// Whether only a second case can tell what the first line is.
fn has_ambiguous_start(head: &Head) -> bool {
    let line = head.first_line();
    // These may be a count or a size.
    if matches!(line, b"3" | b"4") {
        return true;
    }
    if line.contains(&b'/') {
        return false;
    }
    // Four numbers may be a 2x2 board or a row, and `0,1,2,…` may be a board, a row or a header.
    let may_be_row = head.widths.first() == Some(&4) && head.hints.catalog.fixed().is_none();
    may_be_row || counts_from(0, line) || counts_from(1, line)
}

/// Whether the words of a line are the numbers from `first` on.
fn counts_from(first: u32, line: &[u8]) -> bool {
    words(line)
        .zip(first..)
        .all(|(word, number)| tile(word) == Some(number))
}
