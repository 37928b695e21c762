//! A parallel batch engine for sliding-tile puzzles. Every solution is optimal, unless an [`Effort`]
//! asks for a quicker one, and is the same one on every machine.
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
//! | read or grade the rows of a table in memory | [`TableReading`] and [`AnswerReading`] |
//! | get answers as named, typed columns | [`BatchJob`] and [`RecordBatch`] |
//! | make seeded boards, or grade answers, in memory | [`Recipe`] and [`Rubric`] |
//! | go from files to files, as the command does | [`Run`], [`GenerateRun`], [`VerifyRun`] and [`CensusRun`] |
//!
//! The library never prints or exits. Progress and warnings go to an [`Observer`], and failures are
//! an [`Error`]. The default feature `cli` adds the command; a program that only calls the library
//! can turn it off.

// A few helpers in `io` and `jobs` serve only the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
pub mod cli;
mod cpu;
mod error;
mod generate;
mod grade;
mod io;
mod jobs;
mod names;
mod observer;
mod pairing;
mod patterns;
mod pipeline;
mod puzzle;
#[cfg(feature = "cli")]
mod report;
mod results;
mod search;
mod solver;
mod sync;
mod tables;
#[cfg(test)]
mod testing;
mod text;

/// Runs the example in the manual as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;

pub use error::{Error, Result};
pub use generate::{Generated, Recipe};
pub use grade::{Claim, Extraction, Grade, PartialCredit, Requirement, Rubric, Verdict};
#[cfg(feature = "parquet")]
pub use io::parquet::CountType;
pub use io::{
    CaseBatch, CaseReader, DataFile, Destination, Encoding, Format, Input, Output, Span,
    SpanReader, TableCases, TableReading, Template, parse_board,
};
pub use jobs::{CensusRun, GenerateRun, Package, Ruling, Run, Score, Summary, VerifyRun, merge};
#[cfg(feature = "parquet")]
pub use jobs::{Part, PartedRun, Survey};
pub use observer::{Event, Observer};
pub use pairing::{AnswerChoice, AnswerReading, TableGrades};
pub use pipeline::Shard;
pub use puzzle::{
    Boards, Catalog, Direction, Goal, Move, Notation, Puzzle, PuzzleError, PuzzleErrorKind, Shape,
};
pub use results::{BatchJob, Column, GradeColumn, Job, RecordBatch, Texts, Values};
pub use search::approximate::Effort;
pub use solver::{Answer, Answers, Census, Query, Settings, Solver, Status};
pub use tables::{Cache, StoredTable};
