//! The one table reader, for CSV, JSON and Parquet.
//!
//! Cases, answers, results and stored bench runs are all read as a [`Table`].

mod board_columns;
mod csv;
mod header;
mod json;
mod json_cases;
mod json_document;

mod python_json;
mod range_index;
mod records;
mod row_lines;
mod sample;
mod shared;
mod stated;

use std::io::Read;
use std::sync::Arc;

pub(crate) use crate::read::parquet::ParquetFile;
pub(super) use board_columns::{BOARD_NAMES, GOAL_WORDS, holds_board, is_named_like_goals};
pub(crate) use board_columns::{CaseColumns, ColumnChoice};
pub(crate) use header::{Header, result_name};
pub(crate) use json::{Object, json_items, json_text};
pub(super) use json_cases::{DocumentChoice, open_document};
use range_index::RangeIndex;
pub(crate) use records::{Record, Records};
pub(super) use row_lines::{PARQUET_START, RowLines};
pub(crate) use sample::CsvChoice;
pub(super) use sample::{Sample, has_label_name, is_counting};
use shared::SharedFields;
use stated::stated_paths;
pub(super) use stated::{GOAL, PUZZLE, RowReader};

use super::buffer::{Buffer, HEAD_BYTES};
use super::chunk::{Chunk, Cut, Flaw, MAX_RECORD, Selection};
use super::encoding::not_utf8;
use super::scan::{first_content, has_content, is_filler, lines};
use crate::base::{Observer, Result};
use crate::engine::puzzle::Catalog;
use crate::read::Format;

/// How many of a table's first records are looked at to find its header and its boards.
const SAMPLE_RECORDS: usize = 64;

/// How a table's records are written.
#[derive(Clone)]
pub(crate) enum Dialect {
    Csv {
        delimiter: u8,
    },
    JsonLines,
    /// The items of one array.
    JsonArray,
    /// The members of one object that are records, each with its name in the column that is called so.
    JsonMembers {
        name_column: String,
    },
    /// Values that follow each other, with line breaks anywhere.
    JsonValues,
    Parquet(Arc<ParquetFile>),
}

impl Dialect {
    /// The dialect of an input that starts with `head`, if that starts with a JSON object or an array of them.
    pub(super) fn of_json(head: &[u8]) -> Option<Self> {
        let text = head[first_content(head)..].trim_ascii_start();
        let is_object = |text: &[u8]| {
            text.strip_prefix(b"{")
                .is_some_and(|rest| matches!(rest.trim_ascii_start(), [b'"' | b'}', ..]))
        };
        if text
            .strip_prefix(b"[")
            .is_some_and(|rest| is_object(rest.trim_ascii_start()))
        {
            return Some(Self::JsonArray);
        }
        // A first line that is a broken object is a bad case of JSON Lines.
        let first_line = &text[lines(text).next().unwrap_or(0..text.len())];
        let goes_on = json_document::value_length(text).is_some_and(|length| {
            length > first_line.len() && Object::read(&text[..length]).is_ok()
        });
        let is_document = goes_on || first_line.trim_ascii_end() == b"{";
        is_object(text).then_some(if is_document {
            Self::JsonValues
        } else {
            Self::JsonLines
        })
    }

    pub(super) fn format(&self) -> Format {
        match self {
            Self::Csv { .. } => Format::Csv,
            Self::JsonLines => Format::Jsonl,
            Self::JsonArray | Self::JsonMembers { .. } | Self::JsonValues => Format::Json,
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
            Some(dialect) => Self::unnamed(dialect).first_records(head).len() > 0,
            None => lines(head).nth(1).is_some(),
        };
        // The first record may be longer than the usual head.
        while !has_first_record(buffer.text())
            && !buffer.is_finished()
            && buffer.text().len() <= MAX_RECORD
        {
            buffer.fill(2 * buffer.text().len(), observer)?;
        }
        let table = match (
            Self::of_parquet(buffer, None, &[], false, observer)?,
            Dialect::of_json(buffer.text()),
        ) {
            (Some(table), _) => table,
            (None, Some(dialect)) => {
                let table = Self::of_json(dialect, buffer.text());
                table
                    .cut(buffer.text(), false)
                    .map_err(|flaw| buffer.error(flaw))?;
                table
            }
            (None, None) => Sample::of(buffer.text(), known, catalog, csv).table(),
        };
        let table = table.with_paths(known, buffer.text());
        Ok(known
            .iter()
            .any(|name| table.header.latest_result(name).is_some())
            .then_some(table))
    }

    /// JSON whose columns are the keys in `head`.
    pub(crate) fn of_json(dialect: Dialect, head: &[u8]) -> Self {
        Self::unnamed(dialect).with_keys(None, head)
    }

    /// JSON Lines in memory whose columns have these `names`, with the fields at any of the `paths` besides.
    pub(crate) fn of_rows(names: &[String], first_rows: &[u8], paths: &[&str]) -> Self {
        let head = [first_rows, b"\n"].concat();
        let table =
            Self::unnamed(Dialect::JsonLines).with_keys(Some(Header::of_strings(names)), &head);
        table.with_paths(paths, &head)
    }

    /// This table of JSON, which has no columns yet, with these `keys` or else with those in `head`.
    pub(super) fn with_keys(self, keys: Option<Header>, head: &[u8]) -> Self {
        let keys = keys.unwrap_or_else(|| {
            let records = self.records_in(head, usize::MAX).unwrap_or_default();
            Header::of_distinct(
                records
                    .iter()
                    .flat_map(|record| record.new_keys())
                    .map(Vec::from),
            )
        });
        let table = Self {
            header: keys.into(),
            ..self
        };
        table.with_nested_fields(&table.first_records(head))
    }

    /// The same table and its case `columns`, ready for a JSON object that is the first to have a key such as `goal`.
    pub(super) fn awaiting_stated(
        self,
        columns: CaseColumns,
        choice: &ColumnChoice,
    ) -> (Self, CaseColumns) {
        if !self.has_objects() {
            return (self, columns);
        }
        let header = self
            .header
            .with_awaited(stated_paths(&self.header, &columns.boards));
        let columns = choice.with_stated(&header, columns.boards, columns.goals);
        (
            Self {
                header: header.into(),
                ..self
            },
            columns,
        )
    }

    /// The table of an input from which some text has been read and none taken, if it is Parquet.
    /// Its first columns are the `keys`, whether it has them or not, unless only its `folders` name them.
    /// A named index of pandas is a last column, unless the output `keeps_notes` and so has it already.
    pub(super) fn of_parquet(
        buffer: &mut Buffer<impl Read>,
        keys: Option<&Header>,
        folders: &[String],
        keeps_notes: bool,
        observer: &dyn Observer,
    ) -> Result<Option<Self>> {
        let Some(file) = buffer.parquet() else {
            return Ok(None);
        };
        let mut file = file.clone();
        let stored = Header::new(file.names());
        let note = file.pandas_note().filter(|_| !keeps_notes);
        let range_index = note.and_then(|note| RangeIndex::in_note(note, file.rows()));
        let range_index = range_index
            .filter(|index| stored.find(&index.name).is_none())
            .map(Arc::new);
        let index_name = range_index.as_ref().map(|index| &index.name);
        if let Some(keys) = keys {
            let mut keys = keys.own().strings();
            keys.retain(|key| {
                stored.find(key).is_some() || !(folders.contains(key) || index_name == Some(key))
            });
            file = file.starting_with(&keys).into();
        }
        buffer.fill(HEAD_BYTES, observer)?;
        let mut names = file.names();
        names.extend(index_name.map(|name| name.clone().into_bytes()));
        let table = Self {
            range_index,
            ..Self::new(Dialect::Parquet(file), Header::new(names), 0)
        };
        Ok(Some(table.with_nested_fields(
            &table.records_in(buffer.text(), SAMPLE_RECORDS)?,
        )))
    }

    /// The same table, with a column for each field that is nested in the objects of `records`.
    fn with_nested_fields(&self, records: &Records) -> Self {
        let mut names = Vec::new();
        for (column, name) in self.header.strings().iter().enumerate() {
            for record in records.iter() {
                json::visit_nested(name, record.field(column), &mut |name, _| {
                    names.push(name.into())
                });
            }
        }
        Self {
            header: self.header.with_nested(names).into(),
            ..self.clone()
        }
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
            names
                .iter()
                .enumerate()
                .any(|(column, name)| json::has_path(name, record.field(column), path))
        };
        let found = paths
            .iter()
            .filter(|path| records.iter().any(|record| is_in(record, path)));
        let header = self
            .header
            .with_nested(found.map(|&path| path.into()).collect());
        Self {
            header: header.into(),
            ..self
        }
    }

    /// The same table, in which a row of empty fields is a record if `is_answer` holds for every
    /// column. Unnamed columns at its right end are dropped.
    pub(super) fn keeping_empty_answers(self, is_answer: impl Fn(usize) -> bool) -> Self {
        let Dialect::Csv { .. } = self.dialect else {
            return self;
        };
        let names = self.header.names();
        let width = names
            .iter()
            .rposition(|name| !name.trim_ascii().is_empty())
            .map_or(0, |last| last + 1);
        let keeps_empty_rows = (0..width).all(is_answer);
        Self {
            header: Header::new(names[..width].to_vec()).into(),
            keeps_empty_rows,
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
            Dialect::Csv { delimiter } => record
                .iter()
                .all(|&byte| is_filler(byte) || byte == delimiter),
            _ => !has_content(record),
        }
    }

    /// Finds the whole records of `text`, which starts between records.
    pub(crate) fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        let cut = match self.dialect {
            Dialect::Csv { delimiter } => {
                let is_kept = |record: &[u8]| {
                    !self.is_empty_row(record)
                        || (self.keeps_empty_rows
                            && (self.header.len() == 1 || record.contains(&delimiter)))
                };
                return csv::cut(text, delimiter, is_last, is_kept);
            }
            Dialect::Parquet(_) => return Ok(Cut::of_lines_where(text, has_content)),
            Dialect::JsonLines => Cut::of_lines_where(text, has_content).within_limit(text)?,
            Dialect::JsonArray => json_document::cut_items(text, is_last)?,
            Dialect::JsonMembers { .. } => json_document::cut_records(text, is_last)?,
            Dialect::JsonValues => json_document::cut_values(text, is_last)?,
        };
        match str::from_utf8(&text[..cut.length]) {
            Ok(_) => Ok(cut),
            Err(error) => Err(Flaw::at(
                error.valid_up_to(),
                not_utf8(&text[error.valid_up_to()..]),
            )),
        }
    }

    /// The selected records of a chunk. Only damaged Parquet is an error.
    pub(crate) fn parse(&self, chunk: &Chunk, selection: Selection) -> Result<Records> {
        let mut records = Records::default();
        self.parse_into(&mut records, chunk, selection)
            .map(|()| records)
    }

    /// Adds the selected records of a chunk to `records`.
    pub(crate) fn parse_into(
        &self,
        records: &mut Records,
        chunk: &Chunk,
        selection: Selection,
    ) -> Result<()> {
        let spans = selection.of(&chunk.cut.spans);
        let text = &chunk.text;
        let first_row = records.len();
        records.is_json = self.is_json();
        match &self.dialect {
            Dialect::Csv { delimiter } => {
                csv::parse(
                    text,
                    spans,
                    *delimiter,
                    Some(self.header.len() - self.shared.len()),
                    records,
                );
            }
            Dialect::Parquet(file) => {
                row_lines::parse(
                    file,
                    self.range_index.as_deref(),
                    text,
                    spans,
                    &self.header,
                    records,
                )?;
            }
            _ => {
                let mut scratch = Vec::new();
                for span in spans {
                    let object = self.object_of(&text[span.clone()], &mut scratch);
                    json::parse(
                        &self.shared.added_to_object(object),
                        span,
                        &self.header,
                        records,
                    );
                }
                return Ok(());
            }
        }
        self.shared.add_to_rows(records, first_row);
        Ok(())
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

    /// Takes the next records from a buffer, and before them any title and header.
    pub(crate) fn next_chunk(
        &self,
        buffer: &mut Buffer,
        observer: &dyn Observer,
    ) -> Result<Option<Chunk>> {
        if buffer.bytes_taken() == 0 {
            buffer.take(self.start);
        }
        buffer.next_chunk(
            HEAD_BYTES,
            |text, is_last| self.cut(text, is_last),
            observer,
        )
    }

    /// The first few records of the input that starts with `head`.
    pub(crate) fn first_records(&self, head: &[u8]) -> Records {
        self.records_in(&head[self.start..], SAMPLE_RECORDS)
            .unwrap_or_default()
    }

    /// Up to `limit` whole records of `text`, which starts between records.
    pub(crate) fn records_in(&self, text: &[u8], limit: usize) -> Result<Records> {
        let mut cut = self.cut(text, false).unwrap_or_default();
        cut.spans.truncate(limit.min(self.most_records()));
        let text = text[..cut.spans.last().map_or(0, |span| span.end)].to_vec();
        self.parse(
            &Chunk {
                text,
                cut,
                first_line: 1,
            },
            Selection::ALL,
        )
    }
}
