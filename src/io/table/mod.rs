//! The one table reader and the one table writer, for CSV and JSON Lines.
//!
//! Cases, answers, results and stored bench runs are all read as a [`Table`].

mod board_columns;
mod csv;
mod header;
mod json;
mod records;
mod sample;
mod writer;

use std::sync::Arc;

pub use board_columns::CaseColumns;
pub(crate) use board_columns::ColumnChoice;
pub(super) use board_columns::{BOARD_NAMES, holds_board};
pub(crate) use header::Header;
pub(crate) use json::Object;
pub(crate) use json::json_text;
pub(crate) use records::{Record, Records};
pub(super) use sample::{Sample, has_label_name};
pub(crate) use writer::TableWriter;

use super::buffer::{Buffer, HEAD_BYTES};
use super::chunk::{Chunk, Cut, Flaw, MAX_RECORD, Selection};
use super::scan::{has_content, is_filler, lines};
use crate::{Catalog, Observer, Result};

/// How many of a table's first records are looked at to find its header and its boards.
const SAMPLE_RECORDS: usize = 64;

/// How a table's records are written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Csv { delimiter: u8 },
    JsonLines,
}

/// How to read one table.
#[derive(Clone)]
pub(crate) struct Table {
    dialect: Dialect,
    header: Arc<Header>,
    /// Where the first record starts, after any title and the header.
    pub(crate) start: usize,
    /// Whether a row of empty fields is a record. An answer may be empty, but a case may not.
    keeps_empty_rows: bool,
}

impl Table {
    fn new(dialect: Dialect, header: Header, start: usize) -> Self {
        Self { dialect, header: header.into(), start, keeps_empty_rows: false }
    }

    /// Finds the table at the start of an input, unless it has no column whose name is `known`.
    /// Nothing is taken from the buffer. With a `catalog`, a row that holds a board is no header.
    pub(crate) fn find(
        buffer: &mut Buffer,
        known: &[&str],
        catalog: Option<&Catalog>,
        observer: &dyn Observer,
    ) -> Result<Option<Self>> {
        buffer.fill(HEAD_BYTES, observer)?;
        // The first record may be longer than the usual head.
        while lines(buffer.text()).nth(1).is_none()
            && !buffer.is_finished()
            && buffer.text().len() <= MAX_RECORD
        {
            buffer.fill(2 * buffer.text().len(), observer)?;
        }
        let head = buffer.text();
        let first_line = lines(head).map(|line| &head[line]).find(|line| has_content(line));
        let table = match first_line.is_some_and(|line| line.trim_ascii().starts_with(b"{")) {
            true => Self::of_json(head),
            false => Sample::of(head, known, catalog).table(),
        };
        Ok(known.iter().any(|name| table.header.latest_result(name).is_some()).then_some(table))
    }

    /// JSON Lines whose columns are the keys in `head`.
    pub(super) fn of_json(head: &[u8]) -> Self {
        let objects = lines(head).flat_map(|line| Object::read(&head[line]));
        let keys = objects.flat_map(|object| object.members).map(|(key, _)| key.into_owned().into_bytes());
        Self::json_with(Header::of_distinct(keys))
    }

    pub(super) fn json_with(header: Header) -> Self {
        Self::new(Dialect::JsonLines, header, 0)
    }

    /// The same table, in which a row of empty fields is a record if `is_answer` holds for every
    /// column. Unnamed columns at its right end are dropped.
    pub(super) fn keeping_empty_answers(self, is_answer: impl Fn(usize) -> bool) -> Self {
        let names = self.header.names();
        let width = names.iter().rposition(|name| !name.trim_ascii().is_empty()).map_or(0, |last| last + 1);
        let keeps_empty_rows = (0..width).all(is_answer);
        Self { header: Header::new(names[..width].to_vec()).into(), keeps_empty_rows, ..self }
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    pub(crate) fn is_json(&self) -> bool {
        self.dialect == Dialect::JsonLines
    }

    /// Whether numbers may have a decimal comma, as they do where spreadsheets use semicolons.
    pub(crate) fn has_decimal_commas(&self) -> bool {
        self.dialect == Dialect::Csv { delimiter: b';' }
    }

    /// Whether the text of a record has nothing in it.
    #[inline]
    pub(super) fn is_empty_row(&self, record: &[u8]) -> bool {
        match self.dialect {
            Dialect::Csv { delimiter } => record.iter().all(|&byte| is_filler(byte) || byte == delimiter),
            Dialect::JsonLines => !has_content(record),
        }
    }

    /// Finds the whole records of `text`, which starts between records.
    pub(crate) fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        let Dialect::Csv { delimiter } = self.dialect else {
            return Ok(Cut::of_lines(text).within_limit(text)?.retain(text, has_content));
        };
        let is_kept = |record: &[u8]| {
            !self.is_empty_row(record)
                || (self.keeps_empty_rows && (self.header.len() == 1 || record.contains(&delimiter)))
        };
        Ok(csv::cut(text, delimiter, is_last)?.retain(text, is_kept))
    }

    /// The selected records of a chunk.
    pub(crate) fn parse(&self, chunk: &Chunk, selection: Selection) -> Records {
        let mut records = Records::default();
        self.parse_into(&mut records, chunk, selection);
        records
    }

    /// Adds the selected records of a chunk to `records`.
    pub(crate) fn parse_into(&self, records: &mut Records, chunk: &Chunk, selection: Selection) {
        let spans = selection.of(&chunk.cut.spans);
        records.is_json = self.is_json();
        match self.dialect {
            Dialect::Csv { delimiter } => {
                csv::parse(&chunk.text, spans, delimiter, Some(self.header.len()), records)
            }
            Dialect::JsonLines => {
                spans.for_each(|span| json::parse(&chunk.text, span, &self.header, records))
            }
        }
    }

    /// Takes the next records from a buffer, and before them any title and header.
    pub(crate) fn next_chunk(&self, buffer: &mut Buffer, observer: &dyn Observer) -> Result<Option<Chunk>> {
        if buffer.bytes_taken() == 0 {
            buffer.take(self.start);
        }
        buffer.next_chunk(HEAD_BYTES, |text, is_last| self.cut(text, is_last), observer)
    }

    /// JSON Lines as CSV, with a column for each key.
    pub(crate) fn json_to_csv(text: &[u8]) -> Vec<u8> {
        let table = Self::of_json(text);
        let (records, writer) =
            (table.records_in(text, usize::MAX), TableWriter::new(crate::Output::Csv, Some(&table), &[]));
        [writer.header(), writer.write_beside(&records, 0..records.len(), Default::default())].concat()
    }

    /// The first few records of the input that starts with `head`.
    pub(crate) fn first_records(&self, head: &[u8]) -> Records {
        self.records_in(&head[self.start..], SAMPLE_RECORDS)
    }

    /// Up to `limit` whole records of `text`, which starts between records.
    fn records_in(&self, text: &[u8], limit: usize) -> Records {
        let mut cut = self.cut(text, false).unwrap_or_default();
        cut.spans.truncate(limit);
        let text = text[..cut.spans.last().map_or(0, |span| span.end)].to_vec();
        self.parse(&Chunk { text, cut, first_line: 1 }, Selection::ALL)
    }
}
