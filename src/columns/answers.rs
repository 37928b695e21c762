//! The columns of `solve`, `farthest` and `solvable`.

use super::{CaseRows, Values};
use crate::base::Spelling;
use crate::base::names::named_enum;
use crate::engine::puzzle::Notation;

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
        /// The board with a line for each row.
        Grid = "grid",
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
        /// No solution is shorter than this. It is useful for an approximate answer, and when a
        /// limit stopped the search.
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
    /// The columns that hold its answer, unless others are asked for. If it `may_approximate`, they
    /// end with the lower bound.
    pub(crate) fn usual_columns(self, may_approximate: bool) -> Vec<Column> {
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
        if may_approximate {
            columns.push(Column::LowerBound);
        }
        columns
    }
}

impl Column {
    /// Whether `job` has anything to put in this column.
    pub(super) fn applies_to(self, job: Job) -> bool {
        match self {
            Self::File
            | Self::Case
            | Self::Board
            | Self::Grid
            | Self::Puzzle
            | Self::Status
            | Self::Error => true,
            Self::Steps | Self::Moves | Self::LowerBound | Self::Nodes | Self::Seconds => {
                job != Job::Solvable
            }
            Self::BestMoves | Self::Solutions => job == Job::Solve,
            Self::Farthest => job == Job::Farthest,
        }
    }

    /// The column's cells for some rows. `notation` must suit each puzzle of the batch. `spelling`
    /// is how the column `error` names options.
    #[inline(always)]
    pub(super) fn values(
        self,
        rows: CaseRows,
        answers: &Answers,
        notation: Option<Notation>,
        spelling: Spelling,
    ) -> Values {
        let answers = rows.indices.iter().map(|&index| answers.get(index));
        match self {
            Self::File => rows.files(),
            Self::Case => rows.numbers(),
            Self::Board => rows.boards(),
            Self::Grid => rows.grids(),
            Self::Puzzle => rows.shapes(),
            Self::Error if rows.file.is_some() => rows.errors(spelling),
            // In memory, a board that is too large to search is invalid too, so the cause is taken
            // from the answer.
            Self::Error => {
                Values::user_texts(answers.map(|answer| Some(answer.fault()?.spelled(spelling))))
            }
            Self::Status => Values::Categories {
                names: Status::NAMES,
                codes: answers.map(|answer| answer.status() as u8).collect(),
            },
            Self::Steps => Values::integers(answers.map(|answer| answer.steps())),
            Self::LowerBound => Values::integers(answers.map(|answer| answer.lower_bound())),
            Self::Solutions => {
                Values::LargeIntegers(answers.map(|answer| answer.solutions()).collect())
            }
            Self::Nodes => Values::integers(answers.map(|answer| Some(if_valid(answer)?.nodes()))),
            Self::Seconds => {
                let seconds = answers.map(|answer| Some(if_valid(answer)?.seconds()));
                Values::Floats(seconds.collect())
            }
            Self::Moves => move_values(answers, MoveList::Solution, notation),
            Self::BestMoves => move_values(answers, MoveList::BestFirstMoves, notation),
            Self::Farthest => farthest_values(answers),
        }
    }
}

/// The answer, unless its case is invalid.
#[inline(always)]
fn if_valid(answer: Answer) -> Option<Answer> {
    (answer.status() != Status::Invalid).then_some(answer)
}

/// Which moves of an answer a column has.
#[derive(Clone, Copy, PartialEq)]
enum MoveList {
    Solution,
    /// These are alternatives and no path, so they are written with spaces between them.
    BestFirstMoves,
}

/// The moves of each answer as text. The cell is empty if the answer has no such `list`.
#[inline(always)]
fn move_values<'a>(
    answers: impl ExactSizeIterator<Item = Answer<'a>>,
    list: MoveList,
    notation: Option<Notation>,
) -> Values {
    let is_spaced = list == MoveList::BestFirstMoves;
    Values::spelled(
        answers,
        #[inline(always)]
        |answer, out| {
            let moves = match list {
                MoveList::Solution => answer.step_path()?,
                MoveList::BestFirstMoves => answer.first_steps()?,
            };
            let puzzle = answer.board().ok()?.puzzle;
            let notation = puzzle.notation(notation).ok()?;
            puzzle.write_moves(moves, notation, is_spaced, out);
            Some(())
        },
    )
}

/// The board that the moves of each answer lead to.
#[inline(always)]
fn farthest_values<'a>(answers: impl ExactSizeIterator<Item = Answer<'a>>) -> Values {
    let mut tiles = Vec::new();
    Values::spelled(
        answers,
        #[inline(always)]
        |answer, out| {
            let puzzle = answer.end_numbers(&mut tiles)?;
            puzzle.write_board(&tiles, b'/', out);
            Some(())
        },
    )
}
