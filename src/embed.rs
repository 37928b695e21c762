//! What the Python binding needs to answer as the command line does. It is built with this crate,
//! so nothing here is a stable interface.

use std::ops::Range;

use crate::format::{Hints, board_columns};
use crate::jobs::GoalHint;
use crate::puzzle::Puzzle;
use crate::solver::{Context, searchable};
use crate::{Answer, Answers, Boards, Catalog, Census, Claim, Column, Error, Event, Job, Notation, Observer};
use crate::{Query, Result, Solver, Status};

/// Every status, each at the place of its number.
pub const STATUSES: [Status; 6] = Status::ALL;

/// A job over boards in memory, which come a block at a time and from any thread.
pub struct Batch {
    job: Job,
    query: Query,
    cases: u64,
    hint: GoalHint,
}

impl Batch {
    /// A batch of so many cases in all.
    pub fn new(job: Job, query: Query, cases: u64) -> Self {
        Self { job, query, cases, hint: GoalHint::new() }
    }

    /// Answers the block that follows `start` cases. Each [`Event::Progress`] counts within it.
    pub fn answer<'b>(
        &self,
        solver: &Solver,
        boards: &'b Boards,
        start: u64,
        observer: &dyn Observer,
    ) -> Result<Answers<'b>> {
        let to_come = self.cases.saturating_sub(start + boards.len() as u64);
        let more = to_come as f64 / boards.len().max(1) as f64;
        let context = Context { observer, first_case: start + 1, stride: 1, batches_to_come: more };
        let mut emit = |_: &Answers, range: Range<usize>| {
            observer.notice(Event::Progress { cases: range.end as u64, expected: None });
            Ok(())
        };
        let answers = match self.job {
            Job::Solve => solver.solve_in(boards, &self.query, context, &mut emit)?,
            Job::Farthest => solver.farthest_in(boards, &self.query, context, &mut emit)?,
            Job::Solvable => solver.solvable(boards),
        };
        self.hint.see(&answers);
        Ok(answers)
    }

    /// The advice if all boards seem written for another goal.
    pub fn advice(&self, unsolvable: u64) -> Option<String> {
        self.hint.advice(unsolvable)
    }
}

/// The `chosen` columns if the job can fill them, or its usual ones beside an input's own.
pub fn columns(job: Job, chosen: Option<Vec<Column>>) -> Result<Vec<Column>> {
    let columns = chosen.unwrap_or_else(|| job.default_columns(true, false));
    match columns.iter().find(|&&column| column == Column::File || !job.fills(column)) {
        Some(column) => Err(Error::Usage(format!("{} has no column {}", job.name(), column.name()))),
        None => Ok(columns),
    }
}

/// Refuses a puzzle that is too large to search, or whose moves `notation` cannot write.
pub fn check_searchable(puzzle: &Puzzle, notation: Option<Notation>) -> Result<()> {
    searchable(puzzle)?;
    Ok(puzzle.notation(notation).map(drop)?)
}

/// The columns of a table that hold its boards, found from its first `rows` as in a CSV file.
pub fn find_board_columns(
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    catalog: &Catalog,
    board_column: Option<&str>,
) -> Result<Vec<usize>> {
    let record = |fields: Vec<String>| fields.into_iter().map(String::into_bytes).collect();
    let hints = Hints::alone(None, catalog, board_column);
    let rows: Vec<_> = rows.into_iter().map(record).collect();
    board_columns(&record(header), &rows, &hints).map_err(Error::Usage)
}

/// The answer in a row of a table, which may have no column of `moves`.
pub fn claim<'a>(moves: Option<&'a str>, steps: &str, status: &str) -> Claim<'a> {
    Claim::of_cells(moves.map(|moves| moves.as_bytes().into()), steps.as_bytes(), status.as_bytes())
}

/// The puzzle of a valid case.
pub fn puzzle<'a>(answer: &Answer<'a>) -> Option<&'a Puzzle> {
    answer.board().ok().map(|board| board.puzzle)
}

/// The board of a valid case, as results write it.
pub fn board_text(answer: &Answer) -> Option<String> {
    answer.board().ok().map(|board| spell(board.puzzle, board.tiles))
}

/// The board that an answer's moves lead to, as results write it.
pub fn end_text(answer: &Answer) -> Option<String> {
    let mut tiles = Vec::new();
    answer.end_numbers(&mut tiles).map(|puzzle| spell(puzzle, &tiles))
}

/// The boards of a census's last level, as results write them.
pub fn farthest_texts(census: &Census, puzzle: &Puzzle) -> Result<Vec<String>> {
    Ok(census.farthest_boards(puzzle)?.iter().flatten().map(|board| spell(puzzle, board.tiles)).collect())
}

fn spell(puzzle: &Puzzle, tiles: &[u32]) -> String {
    let mut text = Vec::new();
    puzzle.write_board(tiles, b'/', &mut text);
    String::from_utf8_lossy(&text).into()
}
