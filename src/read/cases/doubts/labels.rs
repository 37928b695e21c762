//! Doubts about headings and labels, which may be more than they are taken for.
//!
//! Each doubt gets the start of an input (`head`) and the reading that was chosen for it
//! (`layout`). It returns a flaw, which refuses the input, in the case that its comment describes.
//! A line's *label* is its text before any colon.

use crate::base::error::AmbiguityError;
use crate::base::patterns::patterns;
use crate::read::Format;
use crate::read::board::is_nearly_board;
use crate::read::cases::Layout;
use crate::read::cases::head::{Extent, HEAD_LINES, Head};
use crate::read::cases::heading::is_heading;
use crate::read::chunk::Flaw;
use crate::read::goal_label::GoalLabel;
use crate::read::scan::lines;
use crate::read::table::is_named_like_goals;

patterns! {
    /// A word with which people describe a goal.
    GOAL_NAME = r"\b(first|snail|spiral|blank)\b";
}

/// The whole input would be passed over, as each of its lines is like `Depth 4`.
pub(super) fn only_headings(head: &Head, layout: &Layout) -> Option<Flaw> {
    if !matches!(layout.format, Format::Lines | Format::Grid) || head.extent != Extent::Whole {
        return None;
    }
    if !head.lines.is_empty() || head.headings().next().is_none() {
        return None;
    }
    Some(Flaw::at(0, AmbiguityError::OnlyHeadings))
}

/// A line seems to state a goal in a way that is not read, so that the cases would be solved for
/// another goal.
pub(super) fn goal_that_is_not_read(head: &Head, layout: &Layout) -> Option<Flaw> {
    if head.hints.columns.has_one_goal || head.hints.columns.goal.is_some() {
        return None;
    }
    let header = match layout.format {
        Format::Csv => head.sample().header().map(|header| header.span()),
        Format::Lines | Format::Grid => None,
        _ => return None,
    };
    let has_one_column = layout
        .table()
        .is_some_and(|table| table.header().len() == 1);
    // The fields of a wider table may hold any text, so only its title is looked at.
    let text = if layout.format == Format::Csv && !has_one_column {
        &head.text[..header.as_ref()?.start]
    } else {
        head.text
    };
    for span in lines(text).take(HEAD_LINES) {
        let line = text[span.clone()].trim_ascii();
        let is_comment = line.starts_with(b"#") || line.starts_with(b"//");
        let is_column_name = header.as_ref() == Some(&span) && !line.contains(&b':');
        if !is_comment && !is_column_name && states_unread_goal(line, head, layout.format) {
            return Some(Flaw::at(span.start, AmbiguityError::UnreadGoal));
        }
    }
    None
}

/// Whether a line speaks of a goal, and the reader of this format would not take it for one.
fn states_unread_goal(line: &[u8], head: &Head, format: Format) -> bool {
    let (label, goal) = match memchr::memchr(b':', line) {
        Some(colon) => (&line[..colon], line[colon + 1..].trim_ascii()),
        None => (line, &b""[..]),
    };
    let is_grid_heading =
        format == Format::Grid && is_heading(line, &head.hints.catalog.vocabulary());
    match GoalLabel::of(label) {
        // A grid reads the goal under such a heading.
        GoalLabel::Goal if is_grid_heading => false,
        GoalLabel::Goal => {
            let may_be_goal = goal.is_empty() || is_nearly_board(goal) || GOAL_NAME.is_match(goal);
            is_named_like_goals(line) && may_be_goal
        }
        // A grid would take the board under such a heading for a case.
        GoalLabel::Unclear => is_grid_heading,
        GoalLabel::Case => false,
    }
}
