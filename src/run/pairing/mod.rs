//! From cases and answers to graded rows. It works on records, and knows no files.
//!
//! Files in order, files that are joined and tables in memory all take the same steps:
//!
//! 1. `AnswerColumns` chooses the columns that hold the answers.
//! 2. `order` or `join` makes a [`Pair`] of each answer and its case.
//! 3. A [`Gradesheet`] reads the claims of the pairs, and has the engine grade them.
//! 4. `grade_batch` makes columns of the [`GradedRows`].

mod gradesheet;
mod join;
mod key;
mod memory;
mod order;

pub(crate) use gradesheet::{AlikeRows, AnswerRows, GradedRows, Gradesheet, Pair};
pub(crate) use join::IdJoin;
pub(crate) use key::{CaseKey, KeyColumn};
pub use memory::{AnswerReading, TableGrades};
pub(crate) use order::OrderCheck;
