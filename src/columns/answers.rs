//! The columns of `solve`, `farthest` and `solvable`.

use super::{CaseRows, Values};
use crate::base::Spelling;
use crate::base::error::OptionsError;
use crate::base::names::named_enum;
use crate::engine::puzzle::{Measure, MoveStyle, Puzzle};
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
        /// How many tiles are not on their goal cells.
        Misplaced = "misplaced",
        /// The sum of each tile's rows and columns from its goal cell.
        Manhattan = "manhattan",
        /// That sum, and two more for each tile that must leave its goal row or column to let others
        /// pass.
        LinearConflict = "linear_conflict",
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
            Self::Misplaced | Self::Manhattan | Self::LinearConflict => job != Job::Farthest,
        }
    }

    /// Refuses a puzzle whose boards have no value in this column.
    pub(super) fn check_for(self, puzzle: &Puzzle) -> Result<(), OptionsError> {
        let needs_one_goal_cell = matches!(self, Self::Manhattan | Self::LinearConflict);
        if needs_one_goal_cell && puzzle.has_repeated_tiles() {
            let what = format!("the column {}", self.name()).into();
            return Err(OptionsError::NotWithRepeatedTiles { what });
        }
        Ok(())
    }

    /// The column's cells for some rows. `style` must suit each puzzle of the batch. `spelling`
    /// is how the column `error` names options.
    #[inline(always)]
    pub(super) fn values(
        self,
        rows: CaseRows,
        answers: &Answers,
        style: MoveStyle,
        spelling: Spelling,
    ) -> Values {
        let puzzles = rows.boards.puzzles();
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
            Self::Moves => move_values(puzzles, answers, style),
            Self::BestMoves => best_move_values(puzzles, answers, style),
            Self::Farthest => farthest_values(puzzles, answers),
            Self::Misplaced => rows.measures(Measure::Misplaced),
            Self::Manhattan => rows.measures(Measure::Manhattan),
            Self::LinearConflict => rows.measures(Measure::LinearConflict),
        }
    }
}

/// The answer, unless its case is invalid.
#[inline(always)]
fn if_valid(answer: Answer) -> Option<Answer> {
    (answer.status() != Status::Invalid).then_some(answer)
}

/// The solution of each answer that has one, as text.
#[inline(always)]
fn move_values<'a>(
    puzzles: &[Puzzle],
    answers: impl ExactSizeIterator<Item = Answer<'a>>,
    style: MoveStyle,
) -> Values {
    Values::of_tiles(
        puzzles,
        answers,
        #[inline(always)]
        |answer, out| style.write(answer.board().ok()?.puzzle, answer.step_path()?, out),
    )
}

/// The optimal first moves of each answer that has them. They are alternatives and no path, so they
/// have spaces between them.
#[inline(always)]
fn best_move_values<'a>(
    puzzles: &[Puzzle],
    answers: impl ExactSizeIterator<Item = Answer<'a>>,
    style: MoveStyle,
) -> Values {
    Values::of_tiles(puzzles, answers, |answer, out| {
        let puzzle = answer.board().ok()?.puzzle;
        let notation = puzzle.notation(style.notation).ok()?;
        let is_spaced = true;
        puzzle.write_moves(answer.first_steps()?, notation, is_spaced, out);
        Some(())
    })
}

/// The board that the moves of each answer lead to.
#[inline(always)]
fn farthest_values<'a>(
    puzzles: &[Puzzle],
    answers: impl ExactSizeIterator<Item = Answer<'a>>,
) -> Values {
    let mut tiles = Vec::new();
    Values::of_tiles(
        puzzles,
        answers,
        #[inline(always)]
        |answer, out| {
            let puzzle = answer.end_numbers(&mut tiles)?;
            puzzle.write_board(&tiles, b'/', out);
            Some(())
        },
    )
}
