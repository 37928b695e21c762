//! The columns of `solve`, `farthest` and `solvable`.

use super::{CaseRows, Values};
use crate::base::Spelling;
use crate::base::names::named_enum;
use crate::engine::puzzle::{Notation, Step};
use crate::engine::search::approximate::Effort;
use crate::engine::solver::{Answer, Answers, Job, Status};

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
        /// The number of steps, which is optimal unless the status is approximate.
        Steps = "steps",
        /// The most distant board.
        Farthest = "farthest",
        /// The moves, which are the canonical ones unless there is an effort.
        Moves = "moves",
        /// Every optimal first move.
        BestMoves = "best_moves",
        /// How many optimal solutions there are.
        Solutions = "solutions",
        /// No solution is shorter than this. It is useful for an approximate answer, and when a limit stopped the search.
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
    /// The columns that hold its answer, unless others are asked for. With an `effort`, they end with the lower bound.
    pub(crate) fn usual_columns(self, effort: Option<Effort>) -> Vec<Column> {
        let mut columns = match self {
            Self::Solve => vec![Column::Status, Column::Steps, Column::Moves],
            Self::Farthest => vec![
                Column::Status,
                Column::Steps,
                Column::Farthest,
                Column::Moves,
            ],
            Self::Solvable => vec![Column::Puzzle, Column::Status],
        };
        if effort.is_some() {
            columns.push(Column::LowerBound);
        }
        columns
    }
}

impl Column {
    /// Whether `job` has anything to put in this column.
    pub(super) fn applies_to(self, job: Job) -> bool {
        match self {
            Self::File | Self::Case | Self::Board | Self::Puzzle | Self::Status | Self::Error => {
                true
            }
            Self::Steps | Self::Moves | Self::LowerBound | Self::Nodes | Self::Seconds => {
                job != Job::Solvable
            }
            Self::BestMoves | Self::Solutions => job == Job::Solve,
            Self::Farthest => job == Job::Farthest,
        }
    }

    /// The column's cells for some rows. `notation` must suit each puzzle of the batch.
    #[inline(always)]
    pub(super) fn values(
        self,
        rows: CaseRows,
        answers: &Answers,
        notation: Option<Notation>,
        spelling: Spelling,
    ) -> Values {
        let all = rows.indices.iter().map(|&index| answers.get(index));
        let valid = all
            .clone()
            .map(|answer| Some(answer).filter(|answer| answer.status() != Status::Invalid));
        match self {
            Self::File => rows.files(),
            Self::Case => rows.numbers(),
            Self::Board => rows.boards(),
            Self::Puzzle => rows.shapes(),
            Self::Error if rows.file.is_some() => rows.errors(spelling),
            // In memory, a board that is too large to search is invalid too.
            Self::Error => {
                Values::user_texts(all.map(|answer| Some(answer.fault()?.spelled(spelling))))
            }
            Self::Status => Values::Categories {
                names: Status::NAMES,
                codes: all.map(|answer| answer.status() as u8).collect(),
            },
            Self::Steps => Values::integers(all.map(|answer| answer.steps())),
            Self::LowerBound => Values::integers(all.map(|answer| answer.lower_bound())),
            Self::Solutions => {
                Values::LargeIntegers(all.map(|answer| answer.solutions()).collect())
            }
            Self::Nodes => Values::integers(valid.map(|answer| Some(answer?.nodes()))),
            Self::Seconds => Values::Floats(valid.map(|answer| Some(answer?.seconds())).collect()),
            Self::Moves => move_values(all, Answer::step_path, notation, false),
            Self::BestMoves => move_values(all, Answer::first_steps, notation, true),
            Self::Farthest => {
                let mut end = Vec::new();
                Values::spelled(
                    all,
                    #[inline(always)]
                    |answer, out| {
                        answer
                            .end_numbers(&mut end)
                            .map(|puzzle| puzzle.write_board(&end, b'/', out))
                    },
                )
            }
        }
    }
}

#[inline(always)]
fn move_values<'a>(
    answers: impl ExactSizeIterator<Item = Answer<'a>>,
    moves_of: impl Fn(&Answer<'a>) -> Option<&'a [Step]>,
    notation: Option<Notation>,
    is_spaced: bool,
) -> Values {
    Values::spelled(
        answers,
        #[inline(always)]
        |answer, out| {
            let (moves, board) = (moves_of(&answer)?, answer.board().ok()?);
            board
                .puzzle
                .write_moves(moves, board.puzzle.notation(notation).ok()?, is_spaced, out);
            Some(())
        },
    )
}
