//! A board on each line.
//!
//! A line may also be empty, a `#` comment, or a numbered *heading* such as `Depth 4`.

use super::Hints;
use super::heading::{announces_goal, is_numbered_heading};
use super::parser::BoardParser;
use crate::base::cpu;
use crate::engine::puzzle::Vocabulary;
use crate::read::board::{without_index, without_last_number};
use crate::read::chunk::{Cut, Flaw, Selection};
use crate::read::scan::{has_content, is_filler, uncommented};

/// How the lines of an input are written.
///
/// Whether a number leads or follows each board is decided for a whole input, as one line alone
/// could as well be a board with a cell too many.
#[derive(Clone)]
pub(super) struct Lines {
    /// Whether a running number leads each board.
    pub(super) is_indexed: bool,
    /// Whether a number, such as its steps, follows each board.
    pub(super) has_last_number: bool,
    /// Whether `#` starts a comment, as it does unless a cell is written with it.
    has_comments: bool,
    vocabulary: Vocabulary,
    /// Whether every second board is a goal. A goal's heading is then passed over like any other.
    has_pairs: bool,
}

impl Lines {
    /// Lines with nothing but boards, headings and comments.
    pub(super) fn plain(hints: &Hints) -> Self {
        Self {
            is_indexed: false,
            has_last_number: false,
            has_comments: hints.has_comments(),
            vocabulary: hints.catalog.vocabulary(),
            has_pairs: hints.has_pairs,
        }
    }

    /// Cuts a case from each line that is neither empty, a comment nor a heading.
    pub(super) fn cut(&self, text: &[u8]) -> Result<Cut, Flaw> {
        Cut::of_lines_where(text, |line| self.is_case(line)).within_limit(text)
    }

    /// Whether a line is a case, though perhaps a bad one.
    #[inline]
    fn is_case(&self, line: &[u8]) -> bool {
        is_filled(line, self.has_comments) && !self.is_passed_heading(line)
    }

    /// Whether a line is a heading that is passed over. A goal's heading is kept as a bad case, or
    /// else the goal under it would pass for a case in silence.
    #[inline]
    fn is_passed_heading(&self, line: &[u8]) -> bool {
        is_numbered_heading(line, &self.vocabulary) && (self.has_pairs || !announces_goal(line))
    }

    /// The part of a line that is its board.
    #[inline(always)]
    pub(super) fn board<'t>(&self, line: &'t [u8]) -> &'t [u8] {
        let mut board = line;
        if self.has_comments {
            board = uncommented(board);
        }
        if self.is_indexed {
            board = without_index(board).unwrap_or(board);
        }
        if self.has_last_number {
            board = without_last_number(board).unwrap_or(board);
        }
        board
    }

    /// Gives the parser the selected cases of a cut.
    pub(super) fn parse(&self, cut: &Cut, selection: Selection, parser: &mut BoardParser) {
        // One search of the whole chunk nearly always saves a search of each line.
        let has_comments = self.has_comments && memchr::memchr(b'#', parser.text).is_some();
        let lines = Self {
            has_comments,
            ..self.clone()
        };
        cpu::accelerated(
            #[inline(always)]
            || {
                for span in selection.of(&cut.spans) {
                    parser.push_text(lines.board(&parser.text[span.clone()]), span.start);
                }
            },
        );
    }
}

/// Whether a line has more than white space, and than a comment if its input `has_comments`.
#[inline]
pub(super) fn is_filled(line: &[u8], has_comments: bool) -> bool {
    if has_comments {
        has_content(line)
    } else {
        !line.iter().all(|&byte| is_filler(byte))
    }
}
