//! A board on each line.

use std::sync::Arc;

use super::Hints;
use super::heading::{announces_goal, is_numbered_heading};
use super::parser::BoardParser;
use crate::read::board::{without_index, without_last_number};
use crate::read::chunk::{Cut, Flaw, Selection};
use crate::read::scan::{has_content, is_filler, uncommented};

/// Whether a number leads or follows each board is decided for a whole input, as one line alone could as
/// well be a board with a cell too many.
#[derive(Clone)]
pub(super) struct Lines {
    pub(super) is_indexed: bool,
    pub(super) has_last_number: bool,
    /// Whether `#` starts a comment, as it does unless it is the blank.
    has_comments: bool,
    /// The blank that the user has named.
    blank: Option<Arc<str>>,
    /// Whether a goal's heading is passed over like any other, as it is where every second board is a goal.
    has_pairs: bool,
}

impl Lines {
    /// Lines with nothing but boards, headings and comments.
    pub(super) fn plain(hints: &Hints) -> Self {
        Self {
            is_indexed: false,
            has_last_number: false,
            has_comments: hints.has_comments(),
            blank: hints.catalog.blank().cloned(),
            has_pairs: hints.has_pairs,
        }
    }

    /// Cuts a case from each line that is neither empty, a comment nor a heading.
    pub(super) fn cut(&self, text: &[u8]) -> Result<Cut, Flaw> {
        let is_case = |line: &[u8]| {
            let is_filled = has_content(line)
                || (!self.has_comments && !line.iter().all(|&byte| is_filler(byte)));
            is_filled && !self.is_passed_heading(line)
        };
        Cut::of_lines_where(text, is_case).within_limit(text)
    }

    /// A goal's heading is kept as a bad case, or else the goal under it would pass for a case in silence.
    #[inline]
    fn is_passed_heading(&self, line: &[u8]) -> bool {
        is_numbered_heading(line, self.blank.as_ref()) && (self.has_pairs || !announces_goal(line))
    }

    /// The part of a line that is its board.
    #[inline(always)]
    pub(super) fn board<'t>(&self, line: &'t [u8]) -> &'t [u8] {
        let line = if self.has_comments {
            uncommented(line)
        } else {
            line
        };
        let line = if self.is_indexed {
            without_index(line).unwrap_or(line)
        } else {
            line
        };
        if self.has_last_number {
            without_last_number(line).unwrap_or(line)
        } else {
            line
        }
    }

    pub(super) fn parse(&self, cut: &Cut, selection: Selection, parser: &mut BoardParser) {
        let has_comments = self.has_comments && memchr::memchr(b'#', parser.text).is_some();
        let lines = Self {
            has_comments,
            ..self.clone()
        };
        crate::base::cpu::accelerated(
            #[inline(always)]
            || {
                for span in selection.of(&cut.spans) {
                    parser.push_text(lines.board(&parser.text[span.clone()]), span.start);
                }
            },
        );
    }
}
