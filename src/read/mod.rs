//! Bytes in, cases and answers out. Nothing here searches or writes.
//!
//! Reading has two halves. One thread *cuts* a [`Chunk`] off the front of a [`Buffer`], which is
//! quick: it finds where the last whole record of text ends, or counts off some rows of Parquet.
//! Whichever worker is free then *parses* that chunk.

mod answers;
mod board;
mod buffer;
mod cases;
mod chunk;
mod compression;
mod contents;
mod encoding;
mod folder;
mod format;
mod goal;
mod goal_label;
mod own_goal;
#[cfg_attr(not(feature = "parquet"), path = "parquet/absent.rs")]
pub(crate) mod parquet;
mod puzzle_options;
mod record_reader;
mod row_chunk;
mod scan;
mod source;
mod table;
mod text;
mod unread_text;

pub(crate) use answers::{
    AnswerColumns, AnswerFile, AnswerOptions, CaseSide, Expected, Strictness, TemplateReader,
    head_records,
};
pub use board::parse_board;
pub(crate) use board::{is_flat, rows_and_tiles};
pub(crate) use buffer::Buffer;
pub use cases::{CaseBatch, CaseReader, Input, Span, SpanReader, TableCases, TableReading};
pub(crate) use cases::{CaseFile, Cases, Hints, JudgeRules, JudgeText, Layout};
pub(crate) use chunk::{Chunk, Cut, Flaw, Selection};
pub(crate) use compression::Compression;
pub use encoding::Encoding;
pub(crate) use encoding::{check_text, field_string};
pub use folder::DataFile;
pub(crate) use folder::data_files;
pub use format::Format;
pub use puzzle_options::{GoalOption, PuzzleOptions};
pub(crate) use record_reader::RecordReader;
pub(crate) use source::{STANDARD_INPUT, file_size};
pub(crate) use table::CaseColumns;
pub use table::NamedColumns;
pub(crate) use table::{
    ColumnChoice, CsvChoice, Header, Object, Record, Records, Table, json_items, json_text,
    result_name,
};
pub(crate) use text::read_text;
