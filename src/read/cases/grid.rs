//! Boards as rows of numbers, with or without a size line, and perhaps each with a goal under a
//! heading.
//!
//! The text is first split into [`Row`]s. A row is a line of cells, a *size line* such as `3` or `2
//! 3`, or a *gap*, which is a run of empty lines and headings. The *height* of a case or a board is
//! how many such rows it takes. A *flaw* ends the input, while a *fault* spoils only one case.

use std::borrow::Cow;

use super::grid_rows::{Row, RowSyntax};
use super::parser::BoardParser;
use super::tokens::bad_side;
use crate::base::error::ContentError;
use crate::base::{Message, message};
use crate::engine::puzzle::MAX_SIDE;
use crate::read::board::rows_of_size;
use crate::read::chunk::{Cut, Flaw, Selection};
use crate::read::scan::whole_lines;

/// The most lines that are looked at in one cut, and so the most that a case may take.
const MAX_ROWS: usize = 1 << 21;

/// How the cases of `grid` input are written.
#[derive(Clone)]
pub(super) struct Grid {
    pub(super) syntax: RowSyntax,
    pub(super) goals: GoalHeadings,
    /// Whether a board is only cut once it is known that no goal follows. A pipe that has shown no
    /// heading may be waiting for its answer instead.
    pub(super) awaits_goals: bool,
}

/// What becomes of a board under a heading such as `Goal:`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum GoalHeadings {
    /// It is the goal of the board before it.
    Read,
    /// It is passed over, because one goal was given for all.
    Overridden,
    /// It is a board like any other, because every second board is a goal.
    Ignored,
}

/// Why the rows of a case are no valid board.
struct RowFault {
    cause: Message,
    /// Where the row that is at fault starts, within the text of the case.
    offset: usize,
}

/// A fault of the whole case is put on its first row.
impl From<Message> for RowFault {
    fn from(cause: Message) -> Self {
        Self { cause, offset: 0 }
    }
}

impl Grid {
    /// Finds the whole cases of `text`, each with any size line and goal.
    pub(super) fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        let rows = self.syntax.rows(text, MAX_ROWS);
        let has_more = rows.len() == MAX_ROWS;
        let mut rest = &rows[..];
        let mut spans = Vec::new();
        while let Some(first) = rest.first() {
            if self.is_between_cases(first) {
                rest = &rest[1..];
                continue;
            }
            let height = match self.case_height(rest, text, is_last && !has_more) {
                Ok(Some(height)) => height,
                Ok(None) if rest.len() == MAX_ROWS => {
                    let cause = ContentError::TooManyLines { limit: MAX_ROWS };
                    return Err(Flaw::at(first.span.start, cause));
                }
                Ok(None) => break,
                // The cases before a flaw are answered first.
                Err(_) if !spans.is_empty() => break,
                Err(flaw) => return Err(flaw),
            };
            // A case starts with a gap only if it is an overridden goal with no board before it.
            // That is passed over. A span takes in the byte that ends its last line.
            if !first.is_gap() {
                spans.push(first.span.start..rest[height - 1].span.end + 1);
            }
            rest = &rest[height..];
        }
        // The cut ends before the first unfinished case, or else after all that was looked at.
        let length = if let Some(first_uncut) = rest.first() {
            first_uncut.span.start
        } else if has_more {
            rows[MAX_ROWS - 1].span.end + 1
        } else {
            whole_lines(text).len()
        };
        Ok(Cut::of_spans(spans, length))
    }

    /// Whether a row is a gap, or the size of 0 that ends a list of sized boards.
    fn is_between_cases(&self, row: &Row) -> bool {
        let is_end_mark =
            self.syntax.shape.is_none() && matches!(row.text.trim_ascii(), b"0" | b"0 0");
        is_end_mark || (row.is_gap() && !self.is_goal_heading(row))
    }

    /// Whether a row is a gap with a heading such as `Goal:`, and such headings count.
    fn is_goal_heading(&self, row: &Row) -> bool {
        row.announces_goal && self.goals != GoalHeadings::Ignored
    }

    /// How many rows the first case takes, with any goal. `None` if it may go on past them, which
    /// it cannot if they `are_last`. `text` is what the rows were found in.
    fn case_height(
        &self,
        rows: &[Row],
        text: &[u8],
        are_last: bool,
    ) -> Result<Option<usize>, Flaw> {
        // A gap that is not between cases is the heading of a goal.
        let starts_with_goal = rows[0].is_gap();
        if starts_with_goal && self.goals == GoalHeadings::Read {
            return Err(Flaw::at(rows[0].span.start, ContentError::GoalWithoutBoard));
        }
        let board_height = if starts_with_goal {
            Some(0)
        } else {
            self.board_height(rows, text, are_last)?
        };
        let Some(board_height) = board_height else {
            return Ok(None);
        };
        match &rows[board_height..] {
            // The goal under this heading has not come yet, or never will.
            [heading] if self.is_goal_heading(heading) => Ok(are_last.then_some(rows.len())),
            [heading, goal @ ..] if self.is_goal_heading(heading) => {
                let goal_height = self.board_height(goal, text, are_last)?;
                Ok(goal_height.map(|goal_height| board_height + 1 + goal_height))
            }
            // With no more than a gap after the board, the heading of a goal may yet come.
            [] | [Row { width: 0, .. }] if self.awaits_goals && !are_last => Ok(None),
            _ => Ok(Some(board_height)),
        }
    }

    /// How many rows the first board takes. `None` if it may go on past them. It is a flaw if it is
    /// larger than any puzzle.
    fn board_height(
        &self,
        rows: &[Row],
        text: &[u8],
        are_last: bool,
    ) -> Result<Option<usize>, Flaw> {
        let start = rows[0].span.start;
        if let Some((height, width)) = self.syntax.declared_size(rows)
            && height.max(width) > MAX_SIDE
        {
            let end = start + rows[0].text.trim_ascii_end().len();
            return Err(bad_side(text, start..end));
        }
        let Some(height) = self.syntax.height(rows, are_last) else {
            return Ok(None);
        };
        let words: usize = rows[..height].iter().map(|row| row.width).sum();
        // A size line has up to two numbers.
        if words > MAX_SIDE * MAX_SIDE + 2 {
            let cause = ContentError::TooManyCells { limit: MAX_SIDE };
            return Err(Flaw::at(start, cause));
        }
        Ok(Some(height))
    }

    /// The text of one board as a line, with `/` between its rows and without its size.
    pub(super) fn as_line<'t>(&self, text: &'t [u8]) -> Result<Cow<'t, [u8]>, Message> {
        let rows = without_gaps(self.syntax.rows(text, usize::MAX));
        self.rows_as_line(&rows).map(Cow::Owned)
    }

    /// As [`Self::as_line`], for the rows of one board with no gaps among them.
    fn rows_as_line(&self, rows: &[Row]) -> Result<Vec<u8>, Message> {
        let Some((height, width)) = self.syntax.declared_size(rows) else {
            let texts: Vec<&[u8]> = rows.iter().map(|row| row.text.trim_ascii()).collect();
            return Ok(texts.join(&b'/'));
        };
        // After a size, line breaks mean nothing, so the cells are put in rows anew.
        let cells: Vec<&[u8]> = rows[1..]
            .iter()
            .flat_map(|row| self.syntax.cells(row.text))
            .collect();
        check_size(cells.len(), height, width)?;
        let gap: &[u8] = if self.syntax.is_unspaced { b"" } else { b" " };
        let texts: Vec<Vec<u8>> = cells.chunks(width).map(|row| row.join(gap)).collect();
        let mut line = texts.join(&b'/');
        // A last `/` tells a board of one row from a flat list.
        if height == 1 && !self.syntax.is_unspaced {
            line.push(b'/');
        }
        Ok(line)
    }

    /// Gives the parser the selected cases of a cut.
    pub(super) fn parse(&self, cut: &Cut, selection: Selection, parser: &mut BoardParser) {
        for span in selection.of(&cut.spans) {
            let text = &parser.text[span.clone()];
            if let Err(fault) = self.push_case(text, span.start, parser) {
                parser.push_fault(fault.cause, text, span.start + fault.offset);
            }
        }
    }

    /// Adds the case in `text`, which starts at `offset` in its chunk.
    fn push_case(
        &self,
        text: &[u8],
        offset: usize,
        parser: &mut BoardParser,
    ) -> Result<(), RowFault> {
        let mut rows = self.syntax.rows(text, usize::MAX);
        if let Some(heading) = rows.iter().position(|row| self.is_goal_heading(row)) {
            let goal_rows = rows.split_off(heading);
            if self.goals == GoalHeadings::Read {
                let board = self.rows_as_line(&without_gaps(rows))?;
                let goal = self.rows_as_line(&without_gaps(goal_rows))?;
                parser.push_with_goal(&board, &goal, offset);
                return Ok(());
            }
        }
        self.push_board(&without_gaps(rows), offset, parser)
    }

    /// Adds the board in some rows, for a case that starts at `offset` in its chunk.
    fn push_board(
        &self,
        rows: &[Row],
        offset: usize,
        parser: &mut BoardParser,
    ) -> Result<(), RowFault> {
        let size = self.syntax.declared_size(rows);
        // Some boards are left to the reader of lines: those with a character for each cell, those
        // that may have holes, and those on one line, which may mark their own rows.
        let is_one_line = rows.len() == 1 && size.is_none();
        if self.syntax.is_unspaced || self.syntax.counts_holes || is_one_line {
            parser.push_text(&self.rows_as_line(rows)?, offset);
            return Ok(());
        }
        let rows_of_cells = if size.is_some() { &rows[1..] } else { rows };
        let written = &mut parser.written;
        written.clear();
        for row in rows_of_cells {
            if let Err(cause) = written.push_words(row.text) {
                let offset = row.span.start;
                return Err(RowFault { cause, offset });
            }
            written.rows.push(row.width);
        }
        if let Some((height, width)) = size {
            check_size(written.tiles.len(), height, width)?;
            written.rows = rows_of_size(height, width);
        }
        written.find_blanks()?;
        Ok(parser.push_written()?)
    }
}

fn without_gaps(mut rows: Vec<Row>) -> Vec<Row> {
    rows.retain(|row| !row.is_gap());
    rows
}

/// Refuses a board whose cells are not as many as its size line says.
fn check_size(cells: usize, height: usize, width: usize) -> Result<(), Message> {
    if cells != height * width {
        return Err(message!("{cells} cells follow the size {height}x{width}"));
    }
    Ok(())
}
