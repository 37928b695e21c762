//! The one table reader, for CSV, JSON and Parquet.
//!
//! Cases, answers, results and stored bench runs are all read as a [`Table`]. This file cuts and
//! parses its records. `find.rs` finds its columns.

mod board_columns;
mod csv;
mod dialect;
mod find;
mod header;
mod json;
mod json_cases;
mod json_document;
mod named_columns;
mod parquet_rows;
mod python_json;
mod range_index;
mod records;
mod sample;
mod shared;
mod stated;

use std::io::Read;
use std::sync::Arc;

pub(super) use board_columns::{BOARD_NAMES, GOAL_WORDS, holds_board, is_named_like_goals};
pub(crate) use board_columns::{CaseColumns, ColumnChoice};
pub(crate) use dialect::Dialect;
pub(crate) use header::{Header, result_name};
pub(crate) use json::{Object, json_items, json_text};
pub(super) use json_cases::{DocumentChoice, open_document};
pub use named_columns::NamedColumns;
pub(super) use parquet_rows::ParquetChoice;
use range_index::RangeIndex;
pub(crate) use records::{Record, Records};
pub(crate) use sample::CsvChoice;
pub(super) use sample::{Sample, has_label_name, is_counting};
use shared::SharedFields;
pub(super) use stated::{GOAL, PUZZLE, RowReader};

use super::Format;
use super::buffer::{Buffer, HEAD_BYTES};
use super::chunk::{Chunk, Cut, Flaw, Selection, TextChunk};
use super::encoding::not_utf8;
use super::parquet::ParquetFile;
use super::scan::{has_content, is_filler};
use crate::base::{Observer, Result};

/// How many of a table's first records are looked at to find its header and its boards.
const SAMPLE_RECORDS: usize = 64;

/// How to read one table.
#[derive(Clone)]
pub(crate) struct Table {
    dialect: Dialect,
    header: Arc<Header>,
    /// Where the first record starts, after any title and the header.
    pub(crate) start: usize,
    /// Whether a row of empty fields is a record. An answer may be empty, but a case may not.
    keeps_empty_rows: bool,
    /// The fields that all its records have in common, and that are stored in none of them.
    shared: Arc<SharedFields>,
    /// What fills the column that follows those of a Parquet file, if anything does.
    range_index: Option<Arc<RangeIndex>>,
}

impl Table {
    pub(super) fn new(dialect: Dialect, header: Header, start: usize) -> Self {
        Self {
            dialect,
            header: header.into(),
            start,
            keeps_empty_rows: false,
            shared: Arc::default(),
            range_index: None,
        }
    }

    /// A table that has no columns yet.
    pub(super) fn unnamed(dialect: Dialect) -> Self {
        Self::new(dialect, Header::default(), 0)
    }

    fn with_header(self, header: Header) -> Self {
        Self {
            header: header.into(),
            ..self
        }
    }

    pub(crate) fn parquet(&self) -> Option<&ParquetFile> {
        match &self.dialect {
            Dialect::Parquet(file) => Some(file),
            _ => None,
        }
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    pub(crate) fn format(&self) -> Format {
        self.dialect.format()
    }

    /// Whether it has a column for an index that pandas has stored in none.
    pub(super) fn has_range_index(&self) -> bool {
        self.range_index.is_some()
    }

    /// Whether its fields are JSON values, as those of Parquet are too.
    pub(crate) fn is_json(&self) -> bool {
        match self.dialect {
            Dialect::Csv { .. } => false,
            Dialect::JsonLines
            | Dialect::JsonArray
            | Dialect::JsonMembers { .. }
            | Dialect::JsonValues
            | Dialect::Parquet(_) => true,
        }
    }

    /// Whether each record is a JSON object, which may have keys that the header lacks.
    pub(crate) fn has_objects(&self) -> bool {
        matches!(self.format(), Format::Jsonl | Format::Json)
    }

    /// Whether numbers may have a decimal comma, as they do where spreadsheets use semicolons.
    pub(crate) fn has_decimal_commas(&self) -> bool {
        matches!(self.dialect, Dialect::Csv { delimiter: b';' })
    }

    /// Whether the text of a record has nothing in it.
    #[inline]
    pub(super) fn is_empty_row(&self, record: &[u8]) -> bool {
        match self.dialect {
            Dialect::Csv { delimiter } => record
                .iter()
                .all(|&byte| is_filler(byte) || byte == delimiter),
            _ => !has_content(record),
        }
    }

    /// Whether a row of CSV is a record. An empty line is a row of empty fields only if the table
    /// has one column.
    #[inline]
    fn is_csv_record(&self, row: &[u8], delimiter: u8) -> bool {
        if !self.is_empty_row(row) {
            return true;
        }
        self.keeps_empty_rows && (self.header.len() == 1 || row.contains(&delimiter))
    }

    /// Finds the whole records of `text`, which starts between records.
    pub(crate) fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        let cut = match self.dialect {
            Dialect::Csv { delimiter } => {
                let is_record = |row: &[u8]| self.is_csv_record(row, delimiter);
                return csv::cut(text, delimiter, is_last, is_record);
            }
            Dialect::JsonLines => Cut::of_lines_where(text, has_content).within_limit(text)?,
            Dialect::JsonArray => json_document::cut_items(text, is_last)?,
            Dialect::JsonMembers { .. } => json_document::cut_records(text, is_last)?,
            Dialect::JsonValues => json_document::cut_values(text, is_last)?,
            // The records of Parquet are in no text.
            Dialect::Parquet(_) => Cut::default(),
        };
        if let Err(error) = str::from_utf8(&text[..cut.length]) {
            let offset = error.valid_up_to();
            return Err(Flaw::at(offset, not_utf8(&text[offset..])));
        }
        Ok(cut)
    }

    /// Takes the next records from a buffer, and before them any title and header.
    pub(crate) fn next_chunk(
        &self,
        buffer: &mut Buffer,
        observer: &dyn Observer,
    ) -> Result<Option<Chunk>> {
        if buffer.bytes_taken() == 0 {
            buffer.take(self.start);
        }
        let cut = |text: &[u8], is_last| self.cut(text, is_last);
        buffer.next_chunk(HEAD_BYTES, usize::MAX, cut, observer)
    }

    /// The selected records of a chunk. Only damaged Parquet is an error.
    pub(crate) fn parse(&self, chunk: &Chunk, selection: Selection) -> Result<Records> {
        let mut records = Records::default();
        self.parse_into(&mut records, chunk, selection)?;
        Ok(records)
    }

    /// Adds the selected records of a chunk to `records`.
    pub(super) fn parse_into(
        &self,
        records: &mut Records,
        chunk: &Chunk,
        selection: Selection,
    ) -> Result<()> {
        records.is_json = self.is_json();
        match (chunk, &self.dialect) {
            (Chunk::Rows(rows), _) => self.parse_rows(records, rows, selection)?,
            (Chunk::Text(chunk), Dialect::Csv { delimiter }) => {
                self.parse_csv(records, chunk, selection, *delimiter);
            }
            (
                Chunk::Text(chunk),
                Dialect::JsonLines
                | Dialect::JsonArray
                | Dialect::JsonMembers { .. }
                | Dialect::JsonValues
                | Dialect::Parquet(_),
            ) => self.parse_objects(records, chunk, selection),
        }
        Ok(())
    }

    fn parse_csv(
        &self,
        records: &mut Records,
        chunk: &TextChunk,
        selection: Selection,
        delimiter: u8,
    ) {
        let first_row = records.len();
        let spans = selection.of(&chunk.cut.spans);
        let width = self.header.len() - self.shared.len();
        csv::parse(&chunk.text, spans, delimiter, Some(width), records);
        self.shared.add_to_rows(records, first_row);
    }

    fn parse_objects(&self, records: &mut Records, chunk: &TextChunk, selection: Selection) {
        let mut scratch = Vec::new();
        for span in selection.of(&chunk.cut.spans) {
            let object = self.object_of(&chunk.text[span.clone()], &mut scratch);
            let object = self.shared.added_to_object(object);
            json::parse(&object, span, &self.header, records);
        }
    }

    /// A record of JSON as an object on one line, which may be made in `scratch`.
    fn object_of<'a>(&self, record: &'a [u8], scratch: &'a mut Vec<u8>) -> &'a [u8] {
        match &self.dialect {
            Dialect::JsonLines => record,
            Dialect::JsonMembers { name_column } => {
                json_document::as_named_object(record, name_column, scratch)
            }
            _ => json_document::as_object(record, scratch),
        }
    }

    /// The first few records of an input from which nothing has been taken.
    pub(crate) fn sample_records(&self, buffer: &Buffer<impl Read>) -> Records {
        self.first_records(buffer.text())
    }

    /// The first few records of the input whose text starts with `head`.
    pub(crate) fn first_records(&self, head: &[u8]) -> Records {
        self.records_in(&head[self.start..], SAMPLE_RECORDS)
            .unwrap_or_default()
    }

    /// Up to `limit` of the table's first records. They are those that are whole in `text`, which
    /// starts with the first. Parquet has no text, and they are read from its file.
    pub(crate) fn records_in(&self, text: &[u8], limit: usize) -> Result<Records> {
        self.parse(&self.first_chunk(text, limit), Selection::ALL)
    }

    /// The chunk that [`Self::records_in`] parses.
    pub(super) fn first_chunk(&self, text: &[u8], limit: usize) -> Chunk {
        let limit = limit.min(self.most_records());
        if let Dialect::Parquet(file) = &self.dialect {
            return Chunk::Rows(parquet_rows::first_rows(file, limit));
        }
        let mut spans = self.cut(text, false).unwrap_or_default().spans;
        spans.truncate(limit);
        let length = spans.last().map_or(0, |span| span.end);
        Chunk::Text(TextChunk {
            text: text[..length].to_vec(),
            cut: Cut::of_spans(spans, length),
            first_line: 1,
        })
    }
}
