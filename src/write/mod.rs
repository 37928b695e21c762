//! Columns in, bytes out.

mod cases;
mod format;
pub(crate) mod parquet;
mod table;

pub(crate) use cases::CaseWriter;
pub use format::Output;
pub(crate) use table::{JoinedInput, TableWriter};
