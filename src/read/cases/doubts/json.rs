//! Doubts about JSON that would be read as something else.
//!
//! Each doubt gets the start of an input (`head`) and the reading that was chosen for it
//! (`layout`). It returns a flaw, which refuses the input, in the case that its comment describes.

use std::ops::Range;

use crate::base::error::JsonError;
use crate::read::cases::Layout;
use crate::read::cases::head::{HEAD_LINES, Head};
use crate::read::chunk::Flaw;
use crate::read::scan::lines;
use crate::read::table::Dialect;
use crate::read::{Format, json_items};

/// Refuses JSON that follows other text, such as a title or a Markdown fence. Its first line could
/// pass for the header of CSV, and its cases would be lost. `layout` is the reading that was found
/// instead, if any was.
pub(crate) fn refuse_json_after_text(
    head: &Head,
    format: Format,
    layout: Option<&Layout>,
) -> Result<(), Flaw> {
    if head.hints.format.is_some() || !matches!(format, Format::Csv | Format::Lines | Format::Grid)
    {
        return Ok(());
    }
    let mut first_lines = lines(head.text).take(HEAD_LINES);
    let Some(json) = first_lines.find(|line| starts_json(head.text, line)) else {
        return Ok(());
    };
    let sample = head.sample();
    let is_table = sample.is_plain_table() || sample.has_known_columns();
    let follows_header = sample
        .header()
        .is_some_and(|header| header.span().start < json.start);
    let has_other_cases =
        format != Format::Csv && layout.is_some_and(|layout| head.trial(layout).valid > 0);
    // The JSON is then a field of a table, or one odd line among valid cases.
    if (is_table && follows_header) || has_other_cases {
        return Ok(());
    }
    Err(Flaw::at(json.start, JsonError::TextBefore))
}

/// Whether a JSON object, or an array of them, starts on this line of some text.
fn starts_json(text: &[u8], line: &Range<usize>) -> bool {
    matches!(text[line.clone()].trim_ascii_start(), [b'{' | b'[', ..])
        && Dialect::of_json(&text[line.start..]).is_some()
}

/// The input is a JSON array of lists with strings in them, and has no valid case. It would be read
/// as one bad case, or as the header of CSV.
pub(super) fn array_of_other_things(head: &Head, layout: &Layout) -> Option<Flaw> {
    if head.hints.format.is_some() || !matches!(layout.format, Format::Csv | Format::Lines) {
        return None;
    }
    let has_strings_in_lists = head.text.starts_with(b"[[") && head.first_line().contains(&b'"');
    if !has_strings_in_lists || head.trial(layout).valid > 0 || json_items(head.text).is_none() {
        return None;
    }
    Some(Flaw::at(0, JsonError::ItemsAreNoCases))
}
