//! Results together with the boards and moves that they spell, for a front end that wants numbers.

use std::ops::Range;

use super::{BatchJob, RowsFor, TEMPLATE_COLUMN};
use crate::base::{Event, Observer, Result};
use crate::columns::{CaseRows, Column, RecordBatch, Values};
use crate::engine::puzzle::{Boards, Direction, Notation, Puzzle, Step};
use crate::engine::solver::{Answers, Context, Job, Solver, StepWalk};

/// Rows of results that follow each other.
pub struct AnsweredRows<'a> {
    /// Their columns.
    pub batch: RecordBatch,
    /// The place of each row's case among the boards that the job was given.
    pub cases: &'a [usize],
    /// The board of each row.
    pub boards: &'a Boards,
    pub(crate) answers: &'a Answers<'a>,
    case_rows: CaseRows<'a>,
    notation: Option<Notation>,
}

impl AnsweredRows<'_> {
    /// What a board has for a blank that is written with no number.
    pub const UNNUMBERED_BLANK: u32 = Puzzle::BLANK_AS_X;

    /// A row's moves, or `None` if its notation names tiles. A row with no solution has no moves.
    pub fn moves(&self, row: usize) -> Option<Vec<Direction>> {
        self.directions(row, self.answers.get(row).step_path())
    }

    /// A row's optimal first moves, or `None` if its notation names tiles.
    pub fn best_moves(&self, row: usize) -> Option<Vec<Direction>> {
        self.directions(row, self.answers.get(row).first_steps())
    }

    /// Some `steps` of a row as the directions that its notation writes, or `None` if that names
    /// tiles. With no steps the list is empty, in any notation.
    fn directions(&self, row: usize, steps: Option<&[Step]>) -> Option<Vec<Direction>> {
        let steps = steps.unwrap_or_default();
        if steps.is_empty() {
            return Some(Vec::new());
        }
        let puzzle = self.boards.case(row).ok()?.puzzle;
        let of_tiles = steps.iter().map(|step| step.direction());
        match puzzle.notation(self.notation).ok()? {
            Notation::Tile => Some(of_tiles.collect()),
            Notation::Blank => Some(of_tiles.map(Direction::opposite).collect()),
            Notation::Numbered | Notation::Number => None,
        }
    }
}

impl BatchJob {
    /// Whether it gives exactly one row for each case.
    pub fn has_row_for_each_case(&self) -> bool {
        self.rows_for == RowsFor::Cases
    }

    /// Whether it has a template that writes this column.
    pub fn template_has(&self, column: Column) -> bool {
        let template = self.template.as_ref();
        template.is_some_and(|template| template.has(column))
    }

    /// The names of the input's own columns that its template has.
    pub fn own_names(&self) -> Vec<&str> {
        match &self.template {
            Some(template) => template.own_names(),
            None => Vec::new(),
        }
    }

    /// Adds the column `text` to some `rows`, if it has a template. `own` has their cells for each
    /// of the [`Self::own_names`].
    pub fn add_text(&self, rows: &mut AnsweredRows, own: &RecordBatch) {
        if let Some(template) = &self.template {
            let results = self.batch_of(&template.batch_columns(), rows.case_rows, rows.answers);
            let texts = template.texts(&results, own);
            rows.batch.push(TEMPLATE_COLUMN, Values::Texts(texts));
        }
    }

    /// Answers a batch as [`Self::answer`] does, but gives the rows to `take`, in order and without
    /// the text of any template. It is called at least once.
    pub fn answer_rows(
        &self,
        solver: &Solver,
        boards: &Boards,
        start: u64,
        total: u64,
        observer: &dyn Observer,
        take: &mut dyn FnMut(AnsweredRows),
    ) -> Result<()> {
        let cases_to_come = total.saturating_sub(start + boards.len() as u64);
        let context = Context {
            first_case: start + 1,
            batches_to_come: cases_to_come as f64 / boards.len().max(1) as f64,
            ..Context::alone(observer)
        };
        let answers = self.solve(solver, boards, context, &mut |_, done: Range<usize>| {
            observer.notice(Event::Progress {
                cases: done.end as u64,
                expected: None,
            });
            Ok(())
        })?;
        // `farthest` has no goal.
        if self.job != Job::Farthest {
            self.goal_hint.see(boards);
        }
        let places = all_places(boards);
        let cases = CaseRows {
            first_case: context.first_case,
            ..CaseRows::in_memory(boards, &places)
        };
        match self.rows_for {
            RowsFor::Cases => take(self.answered(cases, &places, &answers)),
            RowsFor::SolutionBoards => {
                self.walk_solutions(solver, cases, &answers, 0..boards.len(), context, take)?
            }
        }
        Ok(())
    }

    /// Gives `take` a row for each board of the `solutions` in `range`. `cases` says where their
    /// cases came from. `take` is called at least once, so that it sees the columns even if there
    /// are no rows.
    pub(crate) fn walk_solutions(
        &self,
        solver: &Solver,
        cases: CaseRows,
        solutions: &Answers,
        range: Range<usize>,
        context: Context,
        take: &mut dyn FnMut(AnsweredRows),
    ) -> Result<()> {
        let shows_board = |column: &Column| matches!(column, Column::Board | Column::Grid);
        let has_boards = self.columns.iter().any(shows_board) || self.template.is_some();
        solver.check_room_for_steps(solutions, range.clone(), has_boards, &self.query)?;
        // A column such as `best_moves` may need a search for each board. A stride of 0 reports all
        // of those under the first of these cases. They are not saved in a checkpoint.
        let context = Context {
            first_case: context.case(range.start),
            stride: 0,
            saved: None,
            ..context
        };
        let mut walk = StepWalk::new(solutions, range);
        loop {
            context.observer.check()?;
            let steps = walk.next_boards();
            let answers = solver.answer_steps(&steps, solutions, &self.query, context)?;
            let places = all_places(&steps.boards);
            let rows = CaseRows {
                boards: &steps.boards,
                indices: &places,
                cases: Some(&steps.cases),
                ..cases
            };
            take(self.answered(rows, &steps.cases, &answers));
            if walk.is_finished() {
                return Ok(());
            }
        }
    }

    /// The `rows` with their `answers`. `cases` has the place of each row's case.
    fn answered<'a>(
        &self,
        rows: CaseRows<'a>,
        cases: &'a [usize],
        answers: &'a Answers<'a>,
    ) -> AnsweredRows<'a> {
        AnsweredRows {
            batch: self.to_batch(rows, answers),
            cases,
            boards: rows.boards,
            answers,
            case_rows: rows,
            notation: self.style.notation,
        }
    }
}

fn all_places(boards: &Boards) -> Vec<usize> {
    (0..boards.len()).collect()
}
