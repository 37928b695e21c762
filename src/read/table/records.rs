//! The parsed rows of a table.

use std::borrow::Cow;
use std::iter;
use std::ops::Range;

use super::json::json_text;
use crate::base::error::{ContentError, JsonError};
use crate::columns::{TextKind, Texts, Values};
use crate::read::chunk::Flaw;
use crate::read::encoding::check_text;
use crate::read::parquet::TypedRows;

/// Some rows of a table. Only the fields that are present are stored, so JSON objects with many
/// different keys take no more room than their text.
#[derive(Clone, Default)]
pub(crate) struct Records {
    /// Whether the fields are JSON values as they were written, and not the contents of CSV fields.
    pub(super) is_json: bool,
    bytes: Vec<u8>,
    /// The fields of each row, by ascending column.
    fields: Vec<Field>,
    rows: Vec<Row>,
    /// Why rows could not be parsed.
    faults: Vec<Note>,
    /// The keys of JSON objects for which the header has no column that is written to the output.
    new_keys: Vec<Note>,
    /// These rows with their types, if they are from Parquet.
    pub(crate) typed: TypedRows,
}

#[derive(Clone)]
struct Field {
    column: usize,
    bytes: Range<usize>,
}

#[derive(Clone)]
struct Row {
    /// Its offsets in its chunk.
    span: Range<usize>,
    bytes: Range<usize>,
    fields: Range<usize>,
}

/// One row of [`Records`].
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    records: &'a Records,
    index: usize,
}

/// Some text about one row. A list of notes is sorted by row.
#[derive(Clone)]
struct Note {
    row: usize,
    text: String,
}

/// The text of each of the `notes` on one row.
fn notes_on(notes: &[Note], row: usize) -> impl Iterator<Item = &str> + Clone {
    let first = notes.partition_point(|note| note.row < row);
    notes[first..]
        .iter()
        .take_while(move |note| note.row == row)
        .map(|note| note.text.as_str())
}

impl Records {
    /// Makes room for so many more `rows` of so many `columns`.
    pub(super) fn reserve(&mut self, rows: usize, columns: usize) {
        self.rows.reserve(rows);
        self.fields.reserve(rows * columns);
    }

    /// Adds a row that was at `span` in its chunk. Each field is a column and a range of `bytes`.
    #[inline]
    pub(super) fn push(
        &mut self,
        span: Range<usize>,
        bytes: &[u8],
        fields: impl Iterator<Item = (usize, Range<usize>)>,
    ) {
        let first_field = self.fields.len();
        self.push_in_order(span, bytes, fields);
        self.fields[first_field..].sort_by_key(|field| field.column);
    }

    /// Adds a row as [`Self::push`] does, if the columns of its `fields` ascend.
    #[inline]
    pub(super) fn push_in_order(
        &mut self,
        span: Range<usize>,
        bytes: &[u8],
        fields: impl Iterator<Item = (usize, Range<usize>)>,
    ) {
        let first_byte = self.bytes.len();
        let first_field = self.fields.len();
        self.bytes.extend_from_slice(bytes);
        self.fields.extend(fields.map(|(column, place)| Field {
            column,
            bytes: first_byte + place.start..first_byte + place.end,
        }));
        self.rows.push(Row {
            span,
            bytes: first_byte..self.bytes.len(),
            fields: first_field..self.fields.len(),
        });
    }

    /// Adds a row that has no fields, and was nowhere in its chunk.
    pub(super) fn push_empty(&mut self) {
        self.push_in_order(0..0, b"", iter::empty());
    }

    /// Gives each row from `first_row` on the same `values`, in the columns from `first_column` on.
    /// A row's fields must be neighbours, so those of these rows are taken out and put back, each
    /// row's with the new ones.
    pub(super) fn add_shared(&mut self, first_row: usize, first_column: usize, values: &[Vec<u8>]) {
        let Some(first_field) = self.rows.get(first_row).map(|row| row.fields.start) else {
            return;
        };
        let shared = self.store_values(first_column, values);
        let old_fields = self.fields.split_off(first_field);
        for row in &mut self.rows[first_row..] {
            let start = self.fields.len();
            let of_row = row.fields.start - first_field..row.fields.end - first_field;
            self.fields.extend_from_slice(&old_fields[of_row]);
            if !self.is_json {
                // The fields of CSV are found by their places, so each row must be equally wide.
                self.fields.truncate(start + first_column);
                for column in self.fields.len() - start..first_column {
                    self.fields.push(Field {
                        column,
                        bytes: 0..0,
                    });
                }
            }
            self.fields.extend_from_slice(&shared);
            self.fields[start..].sort_by_key(|field| field.column);
            row.fields = start..self.fields.len();
        }
    }

    /// Stores `values` once, and returns them as fields in the columns from `first_column` on.
    fn store_values(&mut self, first_column: usize, values: &[Vec<u8>]) -> Vec<Field> {
        let mut fields = Vec::new();
        for (column, value) in (first_column..).zip(values) {
            let start = self.bytes.len();
            self.bytes.extend_from_slice(value);
            let bytes = start..self.bytes.len();
            fields.push(Field { column, bytes });
        }
        fields
    }

    /// Records why the last row could not be parsed.
    pub(super) fn mark_fault(&mut self, cause: String) {
        let row = self.rows.len() - 1;
        self.faults.push(Note { row, text: cause });
    }

    /// Records that the row which will be added next has a key that the header lacks.
    pub(super) fn mark_new_key(&mut self, key: String) {
        let row = self.rows.len();
        self.new_keys.push(Note { row, text: key });
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Record<'_> {
        Record {
            records: self,
            index,
        }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = Record<'_>> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The first key of a JSON object for which the header has no column.
    pub(crate) fn first_new_key(&self) -> Option<&str> {
        self.new_keys.first().map(|note| note.text.as_str())
    }

    /// Refuses rows that have a key for which the header has no column.
    pub(crate) fn check_keys(&self) -> Result<(), Flaw> {
        let Some(Note { row, text: key }) = self.new_keys.first() else {
            return Ok(());
        };
        let cause = JsonError::LateKey { key: key.clone() };
        Err(self.get(*row).flaw(cause))
    }

    /// Refuses rows that have a field which is not UTF-8.
    pub(crate) fn check_text(&self) -> Result<(), Flaw> {
        if self.is_json || self.bytes.is_ascii() {
            return Ok(());
        }
        for record in self.iter() {
            for field in record.fields() {
                check_text(field).map_err(|cause| record.flaw(cause))?;
            }
        }
        Ok(())
    }

    /// One column of some rows, as text with no trace of JSON.
    pub(crate) fn decoded_column(
        &self,
        column: usize,
        rows: impl IntoIterator<Item = usize>,
    ) -> Values {
        if !self.is_json {
            return self.column(column, rows);
        }
        let texts = Texts::build(TextKind::Escaped, rows, |row, out| {
            let record = self.get(row);
            if record.field(column).is_empty() {
                return None;
            }
            out.extend_from_slice(&record.text(column));
            Some(())
        });
        Values::Texts(texts)
    }

    /// One column of some rows. A cell is null where a row of JSON has no such field.
    pub(crate) fn column(&self, column: usize, rows: impl IntoIterator<Item = usize>) -> Values {
        let kind = if self.is_json {
            TextKind::Json
        } else {
            TextKind::Verbatim
        };
        Values::Texts(Texts::build(kind, rows, |row, out| {
            let field = self.get(row).field(column);
            if self.is_json && field.is_empty() {
                return None;
            }
            out.extend_from_slice(field);
            Some(())
        }))
    }
}

impl<'a> Record<'a> {
    #[inline]
    fn row(&self) -> &'a Row {
        &self.records.rows[self.index]
    }

    /// Its offsets in its chunk: the place of its text, or the number of its row of Parquet. The
    /// range is empty for an answer that is missing.
    #[inline]
    pub(crate) fn span(&self) -> Range<usize> {
        self.row().span.clone()
    }

    /// One more than its last column that has a field.
    pub(crate) fn width(&self) -> usize {
        self.stored_fields()
            .last()
            .map_or(0, |field| field.column + 1)
    }

    #[inline]
    fn stored_fields(&self) -> &'a [Field] {
        &self.records.fields[self.row().fields.clone()]
    }

    /// A field as it is stored. It is empty if the row has none in this column.
    #[inline]
    pub(crate) fn field(&self, column: usize) -> &'a [u8] {
        let fields = self.stored_fields();
        let found = if self.records.is_json {
            // Of a repeated key, the last value counts.
            let up_to_column = fields.partition_point(|field| field.column <= column);
            fields[..up_to_column].last()
        } else {
            fields.get(column)
        };
        match found {
            Some(field) if field.column == column => &self.records.bytes[field.bytes.clone()],
            _ => b"",
        }
    }

    /// A field as text: a JSON string is unescaped, and `null` is empty.
    #[inline]
    pub(crate) fn text(&self, column: usize) -> Cow<'a, [u8]> {
        if self.records.is_json {
            json_text(self.field(column))
        } else {
            self.field(column).into()
        }
    }

    /// Whether it has no value in a column, not even an empty text.
    pub(crate) fn lacks(&self, column: usize) -> bool {
        if self.records.is_json {
            matches!(self.field(column), b"" | b"null") || self.is_nan(column)
        } else {
            column >= self.width()
        }
    }

    /// Whether a field is JSON's `NaN`, as Python writes it.
    pub(super) fn is_nan(&self, column: usize) -> bool {
        self.records.is_json && self.field(column) == b"NaN"
    }

    /// The text of each of the columns that hold a board. If there are several, each is one cell,
    /// and JSON's `null` there is kept as that word and not made empty.
    #[inline]
    pub(crate) fn cells(
        self,
        columns: impl ExactSizeIterator<Item = usize>,
    ) -> impl ExactSizeIterator<Item = Cow<'a, [u8]>> {
        let are_many = columns.len() > 1;
        columns.map(move |column| {
            if are_many && self.field(column) == b"null" {
                b"null".into()
            } else {
                self.text(column)
            }
        })
    }

    /// The text of some columns, with spaces between them.
    #[inline]
    pub(crate) fn joined(&self, columns: &[usize]) -> Cow<'a, [u8]> {
        if let [only] = columns {
            return self.text(*only);
        }
        let cells: Vec<Cow<[u8]>> = self.cells(columns.iter().copied()).collect();
        cells.join(&b' ').into()
    }

    /// The field in each of its columns.
    pub(super) fn fields(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        (0..self.width()).map(move |column| self.field(column))
    }

    /// Why it could not be parsed.
    #[inline]
    pub(crate) fn fault(&self) -> Option<&'a str> {
        notes_on(&self.records.faults, self.index).next()
    }

    /// The text of a JSON object, which is empty if the line was no object.
    pub(crate) fn object(&self) -> &'a [u8] {
        &self.records.bytes[self.row().bytes.clone()]
    }

    /// The keys of a JSON object that the header lacks.
    pub(crate) fn new_keys(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        notes_on(&self.records.new_keys, self.index)
    }

    /// A flaw at the start of this record.
    pub(crate) fn flaw(&self, cause: impl Into<ContentError>) -> Flaw {
        Flaw::at(self.span().start, cause)
    }
}
