//! The results of `solve`, `farthest` and `solvable`, in any output format.

use std::io::Write;
use std::ops::Range;

use super::cells::{Columns, Row};
use super::snippet::Snippet;
use super::{Cases, Format, Job, Layout, Output, named_enum};
use crate::cpu::accelerated;
use crate::puzzle::{Board, Notation, Step};
use crate::solver::Context;
use crate::{Answer, Answers, Error, Result, Status};

named_enum! {
    /// A column of results.
    Column, "column" {
        /// The input's name.
        File = "file",
        /// The case's number, from 1 across all inputs.
        Case = "case",
        /// The board, or the text of an invalid one.
        Board = "board",
        /// The shape, such as `4x4`.
        Puzzle = "puzzle",
        /// The [`Status`].
        Status = "status",
        /// The optimal number of steps.
        Steps = "steps",
        /// The most distant board.
        Farthest = "farthest",
        /// The canonical moves.
        Moves = "moves",
        /// Every optimal first move.
        BestMoves = "best_moves",
        /// How many optimal solutions there are.
        Solutions = "solutions",
        /// No solution is shorter than this.
        LowerBound = "lower_bound",
        /// How many nodes were searched.
        Nodes = "nodes",
        /// How long the search took.
        Seconds = "seconds",
        /// Where and why a case is invalid.
        Error = "error",
    }
}

impl Job {
    /// The columns to write, unless others are asked for.
    pub(crate) fn default_columns(self, has_own_columns: bool, has_several_inputs: bool) -> Vec<Column> {
        use Column::*;
        let results: &[Column] = match self {
            Self::Solve => &[File, Case, Board, Status, Steps, Moves],
            Self::Farthest => &[File, Case, Board, Status, Steps, Farthest, Moves],
            Self::Solvable => &[File, Case, Puzzle, Status],
        };
        let is_shown = |column: &Column| match column {
            File => has_several_inputs,
            Case | Board => !has_own_columns,
            _ => true,
        };
        results.iter().copied().filter(is_shown).collect()
    }

    /// Whether this job has anything to put in a column.
    pub(crate) fn fills(self, column: Column) -> bool {
        use Column::*;
        match column {
            File | Case | Board | Puzzle | Status | Error => true,
            Steps | Moves | LowerBound | Nodes | Seconds => self != Self::Solvable,
            BestMoves | Solutions => self == Self::Solve,
            Farthest => self == Self::Farthest,
        }
    }
}

/// Writes the answers to one input.
pub(crate) struct Sheet {
    pub(crate) file: String,
    /// The judge whose text to write, or else the columns to.
    judge: Option<Format>,
    columns: Vec<Column>,
    table: Columns,
    notation: Option<Notation>,
    statuses: [Snippet; Status::ALL.len()],
}

impl Sheet {
    pub(crate) fn new(
        file: &str,
        layout: &Layout,
        output: Output,
        columns: Vec<Column>,
        notation: Option<Notation>,
    ) -> Self {
        let names: Vec<&str> = columns.iter().map(|column| column.name()).collect();
        let judge = (output == Output::Judge).then_some(layout.format);
        Self {
            file: file.into(),
            judge,
            table: Columns::new(output, Some(layout), &names),
            columns,
            notation,
            statuses: Status::ALL.map(|status| Snippet::new(status.name().as_bytes())),
        }
    }

    pub(crate) fn header(&self) -> Vec<u8> {
        if self.judge.is_some() { Vec::new() } else { self.table.header() }
    }

    /// Whether it shows what is in this column.
    pub(crate) fn needs(&self, column: Column) -> bool {
        match self.judge {
            Some(judge) => column == Column::Moves && judge.judged_max_steps().is_none(),
            None => self.columns.contains(&column),
        }
    }

    /// The answers to the cases in `range`.
    pub(crate) fn write(
        &self,
        cases: &Cases,
        answers: &Answers,
        range: Range<usize>,
        context: &Context,
    ) -> Result<Vec<u8>> {
        accelerated(
            #[inline(always)]
            || self.write_rows(cases, answers, range, context),
        )
    }

    #[inline(always)]
    fn write_rows(
        &self,
        cases: &Cases,
        answers: &Answers,
        range: Range<usize>,
        context: &Context,
    ) -> Result<Vec<u8>> {
        let mut out = Vec::with_capacity(range.len() * if self.needs(Column::Moves) { 96 } else { 16 });
        let mut scratch = Vec::new();
        if let Some(judge) = self.judge {
            for index in judge.write_counts(answers, range.clone(), &mut out)..range.end {
                let (number, answer) = (context.case(index), answers.get(index));
                if judge.separates_answers() && number > context.stride {
                    out.push(b'\n');
                }
                if !judge.write_answer(number, &answer, &mut scratch, &mut out) {
                    return Err(self.unspeakable(number, &answer));
                }
            }
            return Ok(out);
        }
        let puzzles = cases.boards.puzzles().iter();
        let notations: Vec<Notation> =
            puzzles.map(|puzzle| puzzle.notation(self.notation)).collect::<Result<_, _>>()?;
        for index in range {
            let mut row = self.table.row_of(cases, index, &self.file, &mut out)?;
            self.fill(&mut row, context.case(index), &answers.get(index), &notations, &mut scratch);
            row.end();
        }
        Ok(out)
    }

    #[inline(always)]
    fn fill(
        &self,
        row: &mut Row,
        number: u64,
        answer: &Answer,
        notations: &[Notation],
        scratch: &mut Vec<u32>,
    ) {
        let board = answer.board();
        for column in &self.columns {
            match (column, board) {
                (Column::File, _) => row.text(&self.file),
                (Column::Case, _) => row.number(Some(number)),
                (Column::Status, _) => row.word(
                    #[inline(always)]
                    |out| self.statuses[answer.status() as usize].write(out),
                ),
                (Column::Board, Err(fault)) => row.text(&fault.text),
                (Column::Error, Err(fault)) => row.text(&fault.message(&self.file)),
                (Column::Error, Ok(_)) | (_, Err(_)) => row.empty(),
                (Column::Board, Ok(board)) => row.word(
                    #[inline(always)]
                    |out| board.puzzle.write_board(board.tiles, b'/', out),
                ),
                (Column::Puzzle, Ok(board)) => row.word(|out| _ = write!(out, "{}", board.puzzle.shape())),
                (Column::Steps, _) => row.number(answer.steps()),
                (Column::Farthest, _) => match answer.end_numbers(scratch) {
                    Some(puzzle) => row.word(|out| puzzle.write_board(scratch, b'/', out)),
                    None => row.empty(),
                },
                (Column::Moves, Ok(board)) => write_moves(row, board, answer.step_path(), notations, false),
                (Column::BestMoves, Ok(board)) => {
                    write_moves(row, board, answer.first_steps(), notations, true)
                }
                (Column::Solutions, _) => row.digits(answer.solutions().map(|count| count.to_string())),
                (Column::LowerBound, _) => row.number(answer.lower_bound()),
                (Column::Nodes, _) => row.number(Some(answer.nodes())),
                (Column::Seconds, _) => row.digits(Some(format!("{:.6}", answer.seconds()))),
            }
        }
    }

    /// The error for an answer that judge text has no words for.
    fn unspeakable(&self, number: u64, answer: &Answer) -> Error {
        let option = match (answer.board(), answer.status()) {
            (Err(fault), _) => {
                let cause =
                    format!("{}; judge text has no row for a bad case, but --to csv has", fault.cause);
                return Error::Input { file: self.file.clone(), line: fault.line, cause };
            }
            (_, Status::OverLimit) => "--max-steps",
            _ => "--time-limit",
        };
        let (file, status) = (&self.file, answer.status());
        Error::Usage(format!(
            "{file}: case {number} is {status}, which judge text cannot say: raise {option} or use --to csv"
        ))
    }
}

#[inline(always)]
fn write_moves(row: &mut Row, board: Board, moves: Option<&[Step]>, notations: &[Notation], spaced: bool) {
    match moves {
        Some(moves) => row.word(
            #[inline(always)]
            |out| board.puzzle.write_moves(moves, notations[board.puzzle_index], spaced, out),
        ),
        None => row.empty(),
    }
}
