//! A parallel batch engine for sliding-tile puzzles. Every solution is optimal and canonical.
//!
//! A [`Solver`] answers [`Boards`] in memory:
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
//! A [`Run`] streams files through it, as the `slidemill` command does. The library never prints
//! or exits: progress and warnings go to an [`Observer`].

mod bench;
#[doc(hidden)]
pub mod cli;
mod cpu;
#[doc(hidden)]
pub mod embed;
mod error;
mod format;
mod jobs;
mod observer;
mod picture;
mod pipeline;
mod puzzle;
mod search;
mod solver;
mod sync;
mod tables;
#[cfg(test)]
mod testing;

pub use error::{Error, Result};
pub use format::{Column, Format, Job, Output, parse_board};
pub use jobs::{
    CensusRun, Claim, GenerateRun, Generated, Grade, GradeColumn, Input, Package, Recipe, Requirement,
    Rubric, Ruling, Run, Score, Summary, Verdict, VerifyRun, merge,
};
pub use observer::{Event, Observer};
pub use pipeline::{Destination, Shard};
pub use puzzle::{
    Boards, Catalog, Direction, Goal, Move, Notation, Puzzle, PuzzleError, PuzzleErrorKind, Shape,
};
pub use solver::{Answer, Answers, Census, Query, Settings, Solver, Status};
pub use tables::{Cache, StoredTable};
