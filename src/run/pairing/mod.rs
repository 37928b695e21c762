//! Which answer goes with which case: by their order, or by an id. It works on records, and knows no files.

mod join;
mod key;
mod memory;
mod order;

pub(crate) use join::{AnswerBatch, IdJoin, JoinedGrades, Pair};
pub(crate) use key::{CaseKey, KeyColumn};
pub use memory::{AnswerReading, TableGrades};
pub(crate) use order::{Misplaced, OrderCheck};
