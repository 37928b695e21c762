//! The workers' half of a run: from a chunk and its answers to rows of grades.

use std::sync::atomic::{AtomicU64, Ordering};

use super::grader::Grader;
use super::score::tally;
use super::style::{Fields, Records, Style};
use super::{Claim, Grade, Verdict};
use crate::format::{Cases, Columns, Layout, Row, json_text, named_enum};
use crate::jobs::GoalHint;
use crate::jobs::chunk::Chunk;
use crate::jobs::deliver::{MAX_MESSAGES, Piece};
use crate::puzzle::{Board, Fault};
use crate::{Catalog, Format, Job, Observer, Result, Solver, Status};

named_enum! {
    /// A column of grades.
    GradeColumn, "column" {
        /// The case's number, from 1.
        Case = "case",
        /// The board, or the text of an invalid one.
        Board = "board",
        /// The [`Verdict`].
        Verdict = "verdict",
        /// See [`Grade::steps`].
        Steps = "steps",
        /// See [`Grade::optimal_steps`].
        OptimalSteps = "optimal_steps",
        /// See [`Grade::excess`].
        Excess = "excess",
        /// See [`Grade::detail`].
        Detail = "detail",
        /// The name of the file of cases.
        File = "file",
        /// Where and why a case is invalid.
        Error = "error",
    }
}

/// How the input is graded and written.
pub(super) struct Task {
    pub(super) grader: Grader,
    /// Where the answers are, if they are among the input's own columns.
    pub(super) own: Option<Fields>,
    pub(super) columns: Vec<GradeColumn>,
    pub(super) table: Columns,
}

/// What the workers share.
pub(super) struct Desk<'a> {
    pub(super) solver: &'a Solver,
    pub(super) catalog: &'a Catalog,
    pub(super) style: Option<&'a Style>,
    pub(super) hint: GoalHint,
    pub(super) unsolvable: AtomicU64,
    pub(super) inspect: Inspect<'a>,
}

/// Sees each failed case's number and grade, in any order.
pub(super) type Inspect<'a> = &'a (dyn Fn(u64, &Grade) + Sync);

/// The claims in the cases' own columns.
fn own_claims<'a>(cases: &'a Cases, layout: &Layout, fields: Fields) -> Vec<Claim<'a>> {
    let (width, is_json) = (layout.header.as_ref().map_or(0, Vec::len), layout.format == Format::Jsonl);
    let cell = |at: usize| if is_json { json_text(&cases.fields[at]) } else { cases.fields[at].into() };
    (0..cases.boards.len()).map(|index| fields.claim(|column| cell(index * width + column))).collect()
}

impl Desk<'_> {
    pub(super) fn grade(
        &self,
        chunk: &Chunk<Task>,
        records: &Records,
        observer: &dyn Observer,
        send: &mut dyn FnMut(Piece),
    ) -> Result<()> {
        let (Task { grader, own, columns, table }, name) = (&chunk.input.job, &chunk.input.name);
        let (cases, context, layout) =
            (chunk.parse(self.catalog, false), chunk.context(observer), &chunk.input.layout);
        let claims = match (own, self.style) {
            (Some(fields), _) => own_claims(&cases, layout, *fields),
            (None, style) => style
                .map(|style| style.claims(records, layout.format, |index| context.case(index)))
                .unwrap_or_default(),
        };
        grader.grade(self.solver, &cases.boards, &claims, context, &mut |first, grades| {
            let mut piece = Piece {
                rows: grades.len() as u64,
                counts: tally(&grades, grader.measures()),
                ..chunk.piece_through(first + grades.len())
            };
            for (grade, index) in grades.iter().zip(first..) {
                let (case, board) = (context.case(index), cases.boards.case(index));
                let mut row = table.row_of(&cases, index, name, &mut piece.text)?;
                columns.iter().for_each(|&column| write_cell(&mut row, column, name, case, board, grade));
                row.end();
                if grade.verdict != Verdict::Correct {
                    (self.inspect)(case, grade);
                    piece.faults.extend(
                        board
                            .err()
                            .filter(|_| piece.faults.len() < MAX_MESSAGES)
                            .map(|fault| fault.message(name)),
                    );
                }
            }
            send(piece);
            Ok(())
        })?;
        if grader.job == Job::Solve {
            let answers = self.solver.solvable(&cases.boards);
            let unsolvable = answers.iter().filter(|answer| answer.status() == Status::Unsolvable).count();
            self.unsolvable.fetch_add(unsolvable as u64, Ordering::Relaxed);
            self.hint.see(&answers);
        }
        Ok(())
    }
}

#[inline]
fn write_cell(
    row: &mut Row,
    column: GradeColumn,
    file: &str,
    case: u64,
    board: Result<Board, &Fault>,
    grade: &Grade,
) {
    match (column, board) {
        (GradeColumn::Case, _) => row.number(Some(case)),
        (GradeColumn::Board, Ok(board)) => row.word(|out| board.puzzle.write_board(board.tiles, b'/', out)),
        (GradeColumn::Board, Err(fault)) => row.text(&fault.text),
        (GradeColumn::Verdict, _) => row.word(|out| out.extend_from_slice(grade.verdict.name().as_bytes())),
        (GradeColumn::Steps, _) => row.number(grade.steps),
        (GradeColumn::OptimalSteps, _) => row.number(grade.optimal_steps),
        (GradeColumn::Excess, _) => row.number(grade.excess),
        (GradeColumn::Detail, _) if !grade.detail.is_empty() => row.text(&grade.detail),
        (GradeColumn::File, _) => row.text(file),
        (GradeColumn::Error, Err(fault)) => row.text(&fault.message(file)),
        (GradeColumn::Detail | GradeColumn::Error, _) => row.empty(),
    }
}
