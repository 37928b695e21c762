//! The one table reader and the one table writer, for CSV, JSON and Parquet.
//!
//! Cases, answers, results and stored bench runs are all read as a [`Table`].

mod board_columns;
mod csv;
mod header;
mod json;
mod json_document;
#[cfg_attr(not(feature = "parquet"), path = "parquet/absent.rs")]
pub(crate) mod parquet;
mod python_json;
mod records;
mod row_lines;
mod sample;
mod writer;

use std::io::Read;
use std::sync::Arc;

pub use board_columns::CaseColumns;
pub(crate) use board_columns::ColumnChoice;
pub(super) use board_columns::{BOARD_NAMES, holds_board};
pub(crate) use header::Header;
pub(crate) use json::{Object, json_items, json_text};
pub(crate) use parquet::{ParquetFile, TypedColumn};
pub(crate) use records::{Record, Records};
pub(super) use row_lines::{PARQUET_START, RowLines};
pub(crate) use sample::CsvChoice;
pub(super) use sample::{Sample, has_label_name};
pub(crate) use writer::TableWriter;
pub(super) use writer::write_cell;

use super::buffer::{Buffer, HEAD_BYTES};
use super::chunk::{Chunk, Cut, Flaw, MAX_RECORD, Selection};
use super::scan::{has_content, is_filler, lines};
use crate::{Catalog, Format, Observer, Result};

/// How many of a table's first records are looked at to find its header and its boards.
const SAMPLE_RECORDS: usize = 64;

/// How a table's records are written.
#[derive(Clone)]
pub(super) enum Dialect {
    Csv {
        delimiter: u8,
    },
    JsonLines,
    /// The items of one array.
    JsonArray,
    /// Values that follow each other, with line breaks anywhere.
    JsonValues,
    Parquet(Arc<ParquetFile>),
}

impl Dialect {
    /// The dialect of an input that starts with `head`, if that starts with a JSON object or an array of them.
    pub(super) fn of_json(head: &[u8]) -> Option<Self> {
        let start = lines(head).find(|line| has_content(&head[line.clone()])).map_or(0, |line| line.start);
        let text = head[start..].trim_ascii_start();
        let is_object = |text: &[u8]| {
            text.strip_prefix(b"{").is_some_and(|rest| matches!(rest.trim_ascii_start(), [b'"' | b'}', ..]))
        };
        if text.strip_prefix(b"[").is_some_and(|rest| is_object(rest.trim_ascii_start())) {
            return Some(Self::JsonArray);
        }
        // A first line that is a broken object is a bad case of JSON Lines.
        let first_line = &text[lines(text).next().unwrap_or(0..text.len())];
        let goes_on = json_document::value_length(text)
            .is_some_and(|length| length > first_line.len() && Object::read(&text[..length]).is_ok());
        let is_document = goes_on || first_line.trim_ascii_end() == b"{";
        is_object(text).then_some(if is_document { Self::JsonValues } else { Self::JsonLines })
    }

    pub(super) fn format(&self) -> Format {
        match self {
            Self::Csv { .. } => Format::Csv,
            Self::JsonLines => Format::Jsonl,
            Self::JsonArray | Self::JsonValues => Format::Json,
            Self::Parquet(_) => Format::Parquet,
        }
    }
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
    pub(super) fn new(dialect: Dialect, header: Header, start: usize) -> Self {
        Self { dialect, header: header.into(), start, keeps_empty_rows: false }
    }

    /// Finds the table at the start of an input, unless it has no column whose name is `known`.
    /// Nothing is taken from the buffer. With a `catalog`, a row that holds a board is no header.
    pub(crate) fn find(
        buffer: &mut Buffer,
        known: &[&str],
        catalog: Option<&Catalog>,
        csv: CsvChoice,
        observer: &dyn Observer,
    ) -> Result<Option<Self>> {
        buffer.fill(HEAD_BYTES, observer)?;
        let has_first_record = |head: &[u8]| match Dialect::of_json(head) {
            Some(dialect) => Self::new(dialect, Header::default(), 0).first_records(head).len() > 0,
            None => lines(head).nth(1).is_some(),
        };
        // The first record may be longer than the usual head.
        while !has_first_record(buffer.text()) && !buffer.is_finished() && buffer.text().len() <= MAX_RECORD {
            buffer.fill(2 * buffer.text().len(), observer)?;
        }
        let table = match (Self::of_parquet(buffer, None, observer)?, Dialect::of_json(buffer.text())) {
            (Some(table), _) => table,
            (None, Some(dialect)) => Self::of_json(dialect, buffer.text()),
            (None, None) => Sample::of(buffer.text(), known, catalog, csv).table(),
        };
        let table = table.with_paths(known, buffer.text());
        Ok(known.iter().any(|name| table.header.latest_result(name).is_some()).then_some(table))
    }

    /// JSON whose columns are the keys in `head`.
    pub(super) fn of_json(dialect: Dialect, head: &[u8]) -> Self {
        let table = Self::new(dialect, Header::default(), 0);
        let records = table.records_in(head, usize::MAX).unwrap_or_default();
        let header = Header::of_distinct(records.iter().flat_map(|record| record.new_keys()).map(Vec::from));
        Self::of_json_with_keys(table.dialect, header, head)
    }

    /// JSON that starts with `head`, and whose columns are these keys.
    pub(super) fn of_json_with_keys(dialect: Dialect, keys: Header, head: &[u8]) -> Self {
        let table = Self::new(dialect, keys, 0);
        table.with_nested_fields(&table.first_records(head))
    }

    /// The table of an input from which some text has been read and none taken, if it is Parquet.
    /// Its first columns are the `keys`, whether it has them or not.
    pub(super) fn of_parquet(
        buffer: &mut Buffer<impl Read>,
        keys: Option<&Header>,
        observer: &dyn Observer,
    ) -> Result<Option<Self>> {
        let Some(file) = buffer.parquet() else { return Ok(None) };
        let file = keys.map_or_else(|| file.clone(), |keys| file.starting_with(&keys.own().strings()).into());
        buffer.fill(HEAD_BYTES, observer)?;
        let table = Self::new(Dialect::Parquet(file.clone()), Header::new(file.names()), 0);
        Ok(Some(table.with_nested_fields(&table.records_in(buffer.text(), SAMPLE_RECORDS)?)))
    }

    /// The same table, with a column for each field that is nested in the objects of `records`.
    fn with_nested_fields(&self, records: &Records) -> Self {
        let mut names = Vec::new();
        for (column, name) in self.header.strings().iter().enumerate() {
            for record in records.iter() {
                json::visit_nested(name, record.field(column), &mut |name, _| names.push(name.into()));
            }
        }
        Self { header: self.header.with_nested(names).into(), ..self.clone() }
    }

    /// The same table, with a column for each of the `paths` at which one of the first records in `head` has a
    /// value. Only a path that is named can lead into a list, as `choices.0.text` does.
    pub(super) fn with_paths(self, paths: &[&str], head: &[u8]) -> Self {
        if !self.is_json() || !paths.iter().any(|path| path.contains('.')) {
            return self;
        }
        let records = self.first_records(head);
        let names = self.header.own().strings();
        let is_in = |record: Record, path: &str| {
            names.iter().enumerate().any(|(column, name)| json::has_path(name, record.field(column), path))
        };
        let found = paths.iter().filter(|path| records.iter().any(|record| is_in(record, path)));
        let header = self.header.with_nested(found.map(|&path| path.into()).collect());
        Self { header: header.into(), ..self }
    }

    /// The same table, in which a row of empty fields is a record if `is_answer` holds for every
    /// column. Unnamed columns at its right end are dropped.
    pub(super) fn keeping_empty_answers(self, is_answer: impl Fn(usize) -> bool) -> Self {
        let Dialect::Csv { .. } = self.dialect else { return self };
        let names = self.header.names();
        let width = names.iter().rposition(|name| !name.trim_ascii().is_empty()).map_or(0, |last| last + 1);
        let keeps_empty_rows = (0..width).all(is_answer);
        Self { header: Header::new(names[..width].to_vec()).into(), keeps_empty_rows, ..self }
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    pub(crate) fn format(&self) -> Format {
        self.dialect.format()
    }

    /// Whether its fields are JSON values, as those of Parquet are too.
    pub(crate) fn is_json(&self) -> bool {
        self.format() != Format::Csv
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
            Dialect::Csv { delimiter } => record.iter().all(|&byte| is_filler(byte) || byte == delimiter),
            _ => !has_content(record),
        }
    }

    /// Finds the whole records of `text`, which starts between records.
    pub(crate) fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        let delimiter = match self.dialect {
            Dialect::Csv { delimiter } => delimiter,
            Dialect::JsonLines => {
                return Ok(Cut::of_lines(text).within_limit(text)?.retain(text, has_content));
            }
            Dialect::JsonArray => return json_document::cut_items(text, is_last),
            Dialect::JsonValues => return json_document::cut_values(text, is_last),
            Dialect::Parquet(_) => return Ok(Cut::of_lines(text).retain(text, has_content)),
        };
        let is_kept = |record: &[u8]| {
            !self.is_empty_row(record)
                || (self.keeps_empty_rows && (self.header.len() == 1 || record.contains(&delimiter)))
        };
        Ok(csv::cut(text, delimiter, is_last)?.retain(text, is_kept))
    }

    /// The selected records of a chunk. Only damaged Parquet is an error.
    pub(crate) fn parse(&self, chunk: &Chunk, selection: Selection) -> Result<Records> {
        let mut records = Records::default();
        self.parse_into(&mut records, chunk, selection).map(|()| records)
    }

    /// Adds the selected records of a chunk to `records`.
    pub(crate) fn parse_into(
        &self,
        records: &mut Records,
        chunk: &Chunk,
        selection: Selection,
    ) -> Result<()> {
        let (spans, text, mut object) = (selection.of(&chunk.cut.spans), &chunk.text, Vec::new());
        records.is_json = self.is_json();
        match &self.dialect {
            Dialect::Csv { delimiter } => {
                csv::parse(text, spans, *delimiter, Some(self.header.len()), records)
            }
            Dialect::JsonLines => {
                spans.for_each(|span| json::parse(&text[span.clone()], span, &self.header, records))
            }
            Dialect::JsonArray | Dialect::JsonValues => spans.for_each(|span| {
                json::parse(
                    json_document::as_object(&text[span.clone()], &mut object),
                    span,
                    &self.header,
                    records,
                )
            }),
            Dialect::Parquet(file) => return row_lines::parse(file, text, spans, &self.header, records),
        }
        Ok(())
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
        let table = Self::of_json(Dialect::JsonLines, text);
        let records = table.records_in(text, usize::MAX).unwrap_or_default();
        let writer = TableWriter::new(crate::Output::Csv, Some(&table), &[]);
        [
            writer.header(),
            writer.write_beside(&records, &Vec::from_iter(0..records.len()), Default::default()),
        ]
        .concat()
    }

    /// The first few records of the input that starts with `head`.
    pub(crate) fn first_records(&self, head: &[u8]) -> Records {
        self.records_in(&head[self.start..], SAMPLE_RECORDS).unwrap_or_default()
    }

    /// Up to `limit` whole records of `text`, which starts between records.
    fn records_in(&self, text: &[u8], limit: usize) -> Result<Records> {
        let mut cut = self.cut(text, false).unwrap_or_default();
        cut.spans.truncate(limit);
        let text = text[..cut.spans.last().map_or(0, |span| span.end)].to_vec();
        self.parse(&Chunk { text, cut, first_line: 1 }, Selection::ALL)
    }
}
