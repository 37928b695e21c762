//! Apache Parquet as output.

mod dictionary_chunk;
mod encode;
mod finish;
mod journal;
mod journal_writer;
mod own_types;
mod parts;
mod refusals;
mod row_groups;
mod shards;
mod survey;
mod writer;

pub(crate) use finish::finish;
pub(crate) use journal_writer::JournalWriter;
pub(crate) use own_types::OwnTypes;
pub use parts::CountType;
pub(crate) use parts::file_of_journal;
pub(crate) use refusals::check_has_text;
pub(crate) use shards::Shards;
pub(crate) use writer::ParquetWriter;
