//! A board on each line.

use super::parser::BoardParser;
use crate::io::board::without_index;
use crate::io::chunk::{Cut, Flaw, Selection};
use crate::io::scan::{has_content, uncommented};

#[derive(Clone)]
pub(super) struct Lines {
    /// Whether each line starts with a running index. It is decided for a whole input, as one line
    /// alone could as well be a board with a cell too many.
    pub(super) is_indexed: bool,
}

impl Lines {
    /// Cuts a case from each line that is neither empty nor a comment.
    pub(super) fn cut(text: &[u8]) -> Result<Cut, Flaw> {
        Ok(Cut::of_lines(text).within_limit(text)?.retain(text, has_content))
    }

    /// The part of a line that is its board.
    #[inline(always)]
    pub(super) fn board<'t>(&self, line: &'t [u8], may_have_comment: bool) -> &'t [u8] {
        let line = if may_have_comment { uncommented(line) } else { line };
        if self.is_indexed { without_index(line).unwrap_or(line) } else { line }
    }

    pub(super) fn parse(&self, cut: &Cut, selection: Selection, parser: &mut BoardParser) {
        let has_comments = memchr::memchr(b'#', parser.text).is_some();
        crate::cpu::accelerated(
            #[inline(always)]
            || {
                for span in selection.of(&cut.spans) {
                    parser.push_text(self.board(&parser.text[span.clone()], has_comments), span.start);
                }
            },
        );
    }
}
