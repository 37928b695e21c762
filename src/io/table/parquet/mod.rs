//! Apache Parquet. `absent.rs` stands in for this module in a build without the feature `parquet`.
//!
//! A user's own columns are written as they were stored: with the same Parquet type, the same hint for Arrow's
//! readers and the same categories. In between, their values are held in Arrow types that lose nothing.

mod as_json;
mod categories;
mod column_type;
mod common_type;
mod convert;
mod description;
mod dictionary_chunk;
mod encode;
mod finish;
mod hints;
mod journal;
mod journal_writer;
mod meaning;
mod nesting;
mod notes;
mod own_types;
mod parts;
mod read;
mod refusals;
mod row_groups;
mod shards;
mod shared_file;
mod source;
mod stored_file;
mod survey;
mod tensor;
mod times;
mod typed;

use std::io;

pub(crate) use finish::finish;
pub(crate) use journal_writer::JournalWriter;
pub(crate) use own_types::OwnTypes;
pub use parts::CountType;
pub(crate) use parts::file_of_journal;
pub(crate) use read::ParquetFile;
pub(crate) use refusals::check_has_text;
pub(crate) use shards::Shards;
pub(crate) use typed::{TypedColumn, TypedRows};

/// Whether this build can read and write Parquet.
pub(crate) fn check_support() -> io::Result<()> {
    Ok(())
}
