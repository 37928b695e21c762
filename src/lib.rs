//! A parallel batch engine for sliding-tile puzzles. Every solution is optimal, unless an
//! [`Effort`] asks for a quicker one, and is the same one on every machine.
//!
//! A [`Puzzle`] is a shape and a goal. A board is its tiles in reading order, with 0 for a blank.
//! [`Solver::solve_board`] solves one:
//!
//! ```
//! use slidemill::{Direction, Move, Puzzle, Solver};
//!
//! let puzzle: Puzzle = "1 2 3/4 5 6/7 8 0".parse()?;
//! let moves = Solver::default().solve_board(&puzzle, &[1, 2, 3, 4, 5, 6, 7, 0, 8])?;
//! assert_eq!(moves, Some(vec![Move::new(8, Direction::Left)]));
//! # Ok::<(), slidemill::Error>(())
//! ```
//!
//! [`Solver::solve`] answers a whole batch of [`Boards`], on every thread:
//!
//! ```
//! use slidemill::{Boards, Puzzle, Query, Solver, Status};
//!
//! let eleven = Puzzle::eleven();
//! let mut boards = Boards::new();
//! boards.push(&eleven, &[2, 1, 0, 3, 4, 5, 6, 7, 8, 9, 0, 11, 10]);
//! boards.push(&eleven, &[0, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
//!
//! let mut query = Query::default();
//! query.max_steps = Some(20);
//! let answers = Solver::default().solve(&boards, &query, &())?;
//!
//! assert_eq!(answers.get(0).steps(), Some(2));
//! assert_eq!(answers.get(0).moves(None)?.as_deref(), Some("2D 10U"));
//! assert_eq!(answers.get(1).status(), Status::OverLimit);
//! # Ok::<(), slidemill::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | read cases from any stream | [`CaseReader`] |
//! | share one file's cases among processes | [`SpanReader`] |
//! | get answers as named, typed columns | [`BatchJob`] and [`RecordBatch`] |
//! | make seeded boards, or grade answers, in memory | [`Recipe`] and [`Rubric`] |
//! | go from files to files, as the command does | [`Run`], [`GenerateRun`], [`VerifyRun`] and [`CensusRun`] |
//!
//! The library never prints or exits. Progress and warnings go to an [`Observer`], and failures are
//! an [`Error`]. The default feature `cli` adds the command; a program that only calls the library
//! can turn it off.

// Some of the library, such as packages and checkers, is reached only through the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod base;
#[cfg(feature = "cli")]
pub mod cli;
mod columns;
mod contest;
mod engine;
mod read;
mod run;
mod write;

/// Runs the example in the manual as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;

pub use base::error::{
    AmbiguityError, AnswersError, BenchError, CaseColumnsError, ContentError, Error, InputsError,
    JsonError, MergeError, MiscountError, OptionsError, OutputError, PackageError, ParquetError,
    PuzzleError, PuzzleErrorKind, RecipeError, ReportError, Result, ResumeError, SearchError,
    TablesError, TimeLimitError, ValueError,
};
pub use base::lanes::InstructionSet;
pub use base::observer::{Event, Observer};
pub use base::{Message, OptionName, Spelling};
pub use columns::{
    BatchJob, Column, GeneratedColumn, GradeColumn, RecordBatch, Template, Texts, Values,
};
pub use engine::generate::{Generated, Recipe};
pub use engine::grade::{
    Claim, CreditWanted, Extraction, Grade, PartialCredit, Requirement, Rubric, Verdict,
};
pub use engine::puzzle::{Boards, Catalog, Direction, Goal, Metric, Move, Notation, Puzzle, Shape};
pub use engine::search::approximate::Effort;
pub use engine::solver::{Answer, Answers, Census, Guide, Job, Query, Settings, Solver, Status};
pub use engine::tables::Cache;
pub use read::{
    CaseBatch, CaseReader, Encoding, Format, GoalOption, Input, PuzzleOptions, Span, SpanReader,
};
pub use run::{
    CensusRun, Destination, EffortOption, GenerateRun, Lengths, Limit, Run, Score, Shard, Summary,
    UnfinishedRun, VerifyRun, merge,
};
pub use write::Output;

/// What only the Python binding uses. Any release may change it.
#[doc(hidden)]
pub mod binding {
    pub use crate::columns::{AnsweredRows, GeneratedColumns};
    pub use crate::engine::game::{Action, Game, Positions, Reward};
    #[cfg(feature = "parquet")]
    pub use crate::read::parquet::tensor::*;
    pub use crate::read::{DataFile, NamedColumns, TableCases, TableReading, parse_board};
    pub use crate::run::pairing::{AnswerReading, TableGrades};
    #[cfg(feature = "parquet")]
    pub use crate::run::{Part, PartedRun, Survey};
    #[cfg(feature = "parquet")]
    pub use crate::write::parquet::CountType;
}
