//! Apache Parquet as output.
//!
//! A run's rows first go to a [journal], whose entries the workers make. Once that is
//! whole, [`finish()`] surveys it for the types of the columns, cuts its rows into row groups, and
//! encodes those.

mod categories;
mod common_type;
mod definitions;
mod dictionary_chunk;
mod encode;
mod finish;
mod first_release;
mod footer;
mod journal;
mod journal_writer;
mod notes;
mod output_type;
mod own_types;
mod pandas_note;
mod parts;
mod refusals;
mod row_groups;
mod shards;
mod survey;
mod values;
mod writer;

pub(crate) use finish::finish;
pub(crate) use own_types::OwnTypes;
pub use parts::CountType;
pub(crate) use parts::file_of_journal;
pub(super) use refusals::check_has_text;
pub(crate) use shards::Shards;
pub(super) use writer::ParquetWriter;
