//! A board on each line.

use super::parser::BoardParser;
use crate::io::board::{without_index, without_last_number};
use crate::io::chunk::{Cut, Flaw, Selection};
use crate::io::scan::{has_content, is_filler, uncommented};

/// Whether a number leads or follows each board is decided for a whole input, as one line alone could as
/// well be a board with a cell too many.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    pub(super) is_indexed: bool,
    pub(super) has_last_number: bool,
    /// Whether `#` starts a comment, as it does unless it is the blank.
    pub(super) has_comments: bool,
}

impl Lines {
    /// Lines with nothing but boards and comments.
    pub(super) fn plain(has_comments: bool) -> Self {
        Self { is_indexed: false, has_last_number: false, has_comments }
    }

    /// Cuts a case from each line that is neither empty nor a comment.
    pub(super) fn cut(&self, text: &[u8]) -> Result<Cut, Flaw> {
        let is_case = |line: &[u8]| {
            has_content(line) || (!self.has_comments && !line.iter().all(|&byte| is_filler(byte)))
        };
        Ok(Cut::of_lines(text).within_limit(text)?.retain(text, is_case))
    }

    /// The part of a line that is its board.
    #[inline(always)]
    pub(super) fn board<'t>(&self, line: &'t [u8]) -> &'t [u8] {
        let line = if self.has_comments { uncommented(line) } else { line };
        let line = if self.is_indexed { without_index(line).unwrap_or(line) } else { line };
        if self.has_last_number { without_last_number(line).unwrap_or(line) } else { line }
    }

    pub(super) fn parse(&self, cut: &Cut, selection: Selection, parser: &mut BoardParser) {
        let has_comments = self.has_comments && memchr::memchr(b'#', parser.text).is_some();
        let lines = Self { has_comments, ..*self };
        crate::cpu::accelerated(
            #[inline(always)]
            || {
                for span in selection.of(&cut.spans) {
                    parser.push_text(lines.board(&parser.text[span.clone()]), span.start);
                }
            },
        );
    }
}
