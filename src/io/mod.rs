//! Files and text: bytes become boards and claims, and record batches become bytes. Nothing here
//! searches.
//!
//! Reading has two halves. One thread *cuts* a [`Buffer`] after its last whole record, which is
//! quick, and so makes a [`Chunk`]. Whichever worker is free then *parses* that chunk.

mod answers;
mod board;
mod buffer;
mod cases;
mod chunk;
mod compression;
mod contents;
mod destination;
mod digits;
mod disk;
mod encoding;
mod folder;
mod format;
mod goal;
mod goal_label;
mod judges;
mod own_goal;
mod scan;
mod source;
mod table;
mod template;

pub(crate) use answers::{
    AnswerColumns, AnswerFile, AnswerOptions, CaseSide, ColumnError, Expected, Strictness,
    head_records,
};
pub use board::parse_board;
pub(crate) use board::{is_flat, rows_and_tiles};
pub(crate) use buffer::{Buffer, RecordReader};
pub use cases::{CaseBatch, CaseReader, Input, Span, SpanReader, TableCases, TableReading};
pub(crate) use cases::{
    CaseFile, CaseWriter, Cases, Hints, JudgeRules, JudgeText, Layout, SizeCheck, any_size,
};
pub(crate) use chunk::{Chunk, Cut, Selection};
pub(crate) use compression::Compression;
pub use destination::Destination;
pub(crate) use destination::{Place, WholeOutput, beside, resolved};
pub(crate) use disk::{Disk, RealDisk, draft_of};
pub use encoding::Encoding;
pub(crate) use encoding::{check_text, field_string};
pub use folder::DataFile;
pub(crate) use folder::data_files;
pub use format::{Format, Output};
pub(crate) use judges::{AnswerForm, Judge};
pub(crate) use source::{STANDARD_INPUT, file_size};
pub(crate) use table::CaseColumns;
pub(crate) use table::{
    ColumnChoice, CsvChoice, Header, JoinedInput, Object, Record, Records, Table, TableWriter,
    TypedColumn, json_items, json_text, parquet,
};
pub use template::Template;
pub(crate) use template::{Piece, TemplateReader};
