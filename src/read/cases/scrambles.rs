//! A scramble on each line, which is the moves that lead from the goal to a board.
//!
//! A line may also be empty or a `#` comment, and is then no case.

use super::Hints;
use super::lines::is_filled;
use super::parser::BoardParser;
use crate::engine::puzzle::Notation;
use crate::read::chunk::{Cut, Flaw, Selection};
use crate::read::scan::uncommented;

/// How the scrambles of an input are written.
#[derive(Clone)]
pub(super) struct Scrambles {
    notation: Option<Notation>,
    /// Whether `#` starts a comment, as it does unless a tile is written with it.
    has_comments: bool,
}

impl Scrambles {
    pub(super) fn new(hints: &Hints) -> Self {
        Self {
            notation: hints.columns.notation,
            has_comments: hints.has_comments(),
        }
    }

    pub(super) fn cut(&self, text: &[u8]) -> Result<Cut, Flaw> {
        Cut::of_lines_where(text, |line| is_filled(line, self.has_comments)).within_limit(text)
    }

    /// Gives the parser the selected cases of a cut.
    pub(super) fn parse(&self, cut: &Cut, selection: Selection, parser: &mut BoardParser) {
        for span in selection.of(&cut.spans) {
            let mut moves = &parser.text[span.clone()];
            if self.has_comments {
                moves = uncommented(moves);
            }
            parser.push_scramble(moves, self.notation, span.start);
        }
    }
}
