//! Boards as rows of numbers, with or without a size line, and perhaps each with a goal under a heading.

use std::borrow::Cow;

use super::grid_rows::{Row, RowSyntax};
use super::parser::BoardParser;
use super::tokens::bad_side;
use crate::engine::puzzle::MAX_SIDE;
use crate::read::board::rows_of_size;
use crate::read::chunk::{Cut, Flaw, Selection};
use crate::read::scan::whole_lines;

/// The most lines that are looked at in one cut, and so the most that a case may take.
const MAX_ROWS: usize = 1 << 21;

#[derive(Clone)]
pub(super) struct Grid {
    pub(super) syntax: RowSyntax,
    pub(super) goals: GoalHeadings,
    /// Whether a board is only cut once it is known that no goal follows. A pipe that has shown no heading may be
    /// waiting for its answer instead.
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

impl Grid {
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
                // The cases before a flaw are answered first.
                Err(flaw) if spans.is_empty() => return Err(flaw),
                Ok(None) if has_more && rest.len() == MAX_ROWS => {
                    return Err(Flaw::at(
                        first.span.start,
                        format!("a board is over the limit of {MAX_ROWS} lines"),
                    ));
                }
                _ => break,
            };
            if !first.is_gap() {
                spans.push(first.span.start..rest[height - 1].span.end + 1);
            }
            rest = &rest[height..];
        }
        let length = match (rest.first(), rows.last()) {
            (Some(row), _) => row.span.start,
            (None, Some(row)) if has_more => row.span.end + 1,
            _ => whole_lines(text).len(),
        };
        Ok(Cut::of_spans(spans, length))
    }

    /// Whether a row is a gap, or the size of 0 that ends a list of sized boards.
    fn is_between_cases(&self, row: &Row) -> bool {
        let is_end_mark =
            self.syntax.shape.is_none() && matches!(row.text.trim_ascii(), b"0" | b"0 0");
        is_end_mark || (row.is_gap() && !self.is_goal_heading(row))
    }

    fn is_goal_heading(&self, row: &Row) -> bool {
        row.announces_goal && self.goals != GoalHeadings::Ignored
    }

    /// How many rows the first case takes, with any goal. `None` if it may go on past them.
    fn case_height(
        &self,
        rows: &[Row],
        text: &[u8],
        are_last: bool,
    ) -> Result<Option<usize>, Flaw> {
        let height = match self.goals {
            GoalHeadings::Read if rows[0].is_gap() => {
                let cause = "this goal follows no board: put it after its board, or give all cases one with --goal";
                return Err(Flaw::at(rows[0].span.start, cause));
            }
            _ if rows[0].is_gap() => Some(0),
            _ => self.board_height(rows, text, are_last)?,
        };
        let Some(height) = height else {
            return Ok(None);
        };
        match &rows[height..] {
            [heading] if self.is_goal_heading(heading) => Ok(are_last.then_some(rows.len())),
            [heading, goal @ ..] if self.is_goal_heading(heading) => Ok(self
                .board_height(goal, text, are_last)?
                .map(|goal_height| height + 1 + goal_height)),
            [] | [Row { width: 0, .. }] if self.awaits_goals && !are_last => Ok(None),
            _ => Ok(Some(height)),
        }
    }

    /// How many rows the first board takes. It is a flaw if it is larger than any puzzle.
    fn board_height(
        &self,
        rows: &[Row],
        text: &[u8],
        are_last: bool,
    ) -> Result<Option<usize>, Flaw> {
        let start = rows[0].span.start;
        if self
            .syntax
            .declared_size(rows)
            .is_some_and(|(height, width)| height.max(width) > MAX_SIDE)
        {
            return Err(bad_side(
                text,
                start..start + rows[0].text.trim_ascii_end().len(),
            ));
        }
        let Some(height) = self.syntax.height(rows, are_last) else {
            return Ok(None);
        };
        // A size line has up to two numbers.
        if rows[..height].iter().map(|row| row.width).sum::<usize>() > MAX_SIDE * MAX_SIDE + 2 {
            return Err(Flaw::at(
                start,
                format!("this board is over the limit of {MAX_SIDE} cells a side"),
            ));
        }
        Ok(Some(height))
    }

    /// The text of one board as a line, with `/` between its rows and without its size.
    pub(super) fn as_line<'t>(&self, text: &'t [u8]) -> Result<Cow<'t, [u8]>, String> {
        let mut rows = self.syntax.rows(text, usize::MAX);
        rows.retain(|row| !row.is_gap());
        self.rows_as_line(&rows).map(Cow::Owned)
    }

    fn rows_as_line(&self, rows: &[Row]) -> Result<Vec<u8>, String> {
        let Some((height, width)) = self.syntax.declared_size(rows) else {
            return Ok(Vec::from_iter(rows.iter().map(|row| row.text.trim_ascii())).join(&b'/'));
        };
        let cells = Vec::from_iter(rows[1..].iter().flat_map(|row| self.syntax.cells(row.text)));
        if cells.len() != height * width {
            return Err(wrong_size(cells.len(), height, width));
        }
        let gap: &[u8] = if self.syntax.is_unspaced { b"" } else { b" " };
        let mut line = Vec::from_iter(cells.chunks(width).map(|row| row.join(gap))).join(&b'/');
        if height == 1 && !self.syntax.is_unspaced {
            line.push(b'/');
        }
        Ok(line)
    }

    pub(super) fn parse(&self, cut: &Cut, selection: Selection, parser: &mut BoardParser) {
        for span in selection.of(&cut.spans) {
            let text = &parser.text[span.clone()];
            let mut rows = self.syntax.rows(text, usize::MAX);
            let heading = rows.iter().position(|row| self.is_goal_heading(row));
            let goal = heading.map(|heading| rows.split_off(heading));
            rows.retain(|row| !row.is_gap());
            let pushed = match goal {
                Some(goal) if self.goals == GoalHeadings::Read => self
                    .push_with_goal(&rows, goal, span.start, parser)
                    .map_err(|cause| (cause, 0)),
                _ => self.push_board(&rows, span.start, parser),
            };
            if let Err((cause, offset)) = pushed {
                parser.push_fault(cause, text, span.start + offset);
            }
        }
    }

    fn push_with_goal(
        &self,
        board: &[Row],
        mut goal: Vec<Row>,
        offset: usize,
        parser: &mut BoardParser,
    ) -> Result<(), String> {
        goal.retain(|row| !row.is_gap());
        parser.push_with_goal(
            &self.rows_as_line(board)?,
            &self.rows_as_line(&goal)?,
            offset,
        );
        Ok(())
    }

    /// Adds the board in some rows. The error has the offset of the row that is at fault.
    fn push_board(
        &self,
        rows: &[Row],
        offset: usize,
        parser: &mut BoardParser,
    ) -> Result<(), (String, usize)> {
        let size = self.syntax.declared_size(rows);
        // A board on one line may mark its own rows.
        if self.syntax.is_unspaced || self.syntax.counts_holes || (rows.len(), size) == (1, None) {
            parser.push_text(
                &self.rows_as_line(rows).map_err(|cause| (cause, 0))?,
                offset,
            );
            return Ok(());
        }
        let written = &mut parser.written;
        written.clear();
        for row in &rows[usize::from(size.is_some())..] {
            written
                .push_words(row.text)
                .map_err(|cause| (cause, row.span.start))?;
            written.rows.push(row.width);
        }
        if let Some((height, width)) = size {
            if height * width != written.tiles.len() {
                return Err((wrong_size(written.tiles.len(), height, width), 0));
            }
            written.rows = rows_of_size(height, width);
        }
        let read = written.find_blanks();
        parser.push_written(read).map_err(|cause| (cause, 0))
    }
}

fn wrong_size(cells: usize, height: usize, width: usize) -> String {
    format!("{cells} cells follow the size {height}x{width}")
}
