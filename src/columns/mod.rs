//! Results as batches of named, typed columns.
//!
//! CSV, JSON Lines, judge text and Python all consume a [`RecordBatch`], so each column's value is
//! written once, in this folder.

mod answers;
mod batch;
mod cases;
mod census;
mod generated;
mod generated_in_memory;
mod goal_hint;
mod grades;
mod job;
mod pieces;
mod prompt;
mod template;

pub use answers::Column;
pub(crate) use batch::TextKind;
pub use batch::{RecordBatch, Texts, Values};
pub(crate) use cases::{CaseRows, board_values};
pub use generated::{GeneratedColumn, GeneratedColumns};
pub(crate) use goal_hint::GoalHint;
pub use grades::GradeColumn;
pub(crate) use grades::grade_batch;
pub use job::BatchJob;
pub(crate) use job::RowsFor;
pub use job::answered_rows::AnsweredRows;
pub(crate) use pieces::{Piece, Pieces};
pub(crate) use prompt::Prompt;
pub use template::Template;
