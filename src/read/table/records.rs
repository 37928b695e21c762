//! The parsed rows of a table.

use std::borrow::Cow;
use std::ops::Range;

use super::json::json_text;
use crate::columns::{TextKind, Texts, Values};
use crate::read::check_text;
use crate::read::chunk::Flaw;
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
    /// Why a row could not be parsed, and the JSON keys that the header lacks, each by its row.
    faults: Vec<(usize, String)>,
    new_keys: Vec<(usize, String)>,
    /// The same rows with their types, if they are from Parquet.
    pub(crate) typed: TypedRows,
}

#[derive(Clone)]
struct Field {
    column: usize,
    bytes: Range<usize>,
}

#[derive(Clone)]
struct Row {
    /// Where it was in the text of its chunk.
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

/// The entries of a list, sorted by row, that belong to one row.
fn of_row(entries: &[(usize, String)], row: usize) -> impl Iterator<Item = &str> + Clone {
    let from_row = &entries[entries.partition_point(|entry| entry.0 < row)..];
    from_row
        .iter()
        .take_while(move |entry| entry.0 == row)
        .map(|entry| entry.1.as_str())
}

impl Records {
    /// Adds a row that was at `span` in its chunk. Each field is a column and a range of `bytes`.
    #[inline]
    pub(super) fn push(
        &mut self,
        span: Range<usize>,
        bytes: &[u8],
        fields: impl Iterator<Item = (usize, Range<usize>)>,
    ) {
        let (start, first) = (self.bytes.len(), self.fields.len());
        self.bytes.extend_from_slice(bytes);
        self.fields.extend(fields.map(|(column, at)| Field {
            column,
            bytes: start + at.start..start + at.end,
        }));
        if self.is_json {
            self.fields[first..].sort_by_key(|field| field.column);
        }
        self.rows.push(Row {
            span,
            bytes: start..self.bytes.len(),
            fields: first..self.fields.len(),
        });
    }

    /// Gives each row from `first_row` on the same `values`, in the columns from `first_column` on.
    pub(super) fn add_shared(&mut self, first_row: usize, first_column: usize, values: &[Vec<u8>]) {
        let Some(first_field) = self.rows.get(first_row).map(|row| row.fields.start) else {
            return;
        };
        let mut shared = Vec::new();
        for (column, value) in (first_column..).zip(values) {
            shared.push(Field {
                column,
                bytes: self.bytes.len()..self.bytes.len() + value.len(),
            });
            self.bytes.extend_from_slice(value);
        }
        let own = self.fields.split_off(first_field);
        for row in &mut self.rows[first_row..] {
            let start = self.fields.len();
            self.fields.extend_from_slice(
                &own[row.fields.start - first_field..row.fields.end - first_field],
            );
            if !self.is_json {
                // The fields of CSV are found by their places, so a short row is filled up.
                self.fields.truncate(start + first_column);
                let missing = self.fields.len() - start..first_column;
                self.fields.extend(missing.map(|column| Field {
                    column,
                    bytes: 0..0,
                }));
            }
            self.fields.extend_from_slice(&shared);
            self.fields[start..].sort_by_key(|field| field.column);
            row.fields = start..self.fields.len();
        }
    }

    /// Records why the last row could not be parsed.
    pub(super) fn mark_fault(&mut self, cause: String) {
        self.faults.push((self.rows.len() - 1, cause));
    }

    /// Records that the next row has a key which the header lacks.
    pub(super) fn mark_new_key(&mut self, key: String) {
        self.new_keys.push((self.rows.len(), key));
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
        self.new_keys.first().map(|(_, key)| key.as_str())
    }

    /// Refuses rows that have a key for which the header has no column.
    pub(crate) fn check_keys(&self) -> Result<(), Flaw> {
        let Some((row, key)) = self.new_keys.first() else {
            return Ok(());
        };
        let cause = format!(
            "the key {key:?} is in none of the first records, so it has no column: use --to jsonl"
        );
        Err(Flaw::at(self.rows[*row].span.start, cause))
    }

    /// Refuses rows that have a field which is not UTF-8.
    pub(crate) fn check_text(&self) -> Result<(), Flaw> {
        if self.is_json || self.bytes.is_ascii() {
            return Ok(());
        }
        for record in self.iter() {
            record
                .fields()
                .try_for_each(check_text)
                .map_err(|cause| record.flaw(cause))?;
        }
        Ok(())
    }

    /// One column of all the rows, as text with no trace of JSON.
    pub(crate) fn decoded_column(&self, column: usize) -> Values {
        if !self.is_json {
            return self.column(column, 0..self.len());
        }
        Values::Texts(Texts::build(
            TextKind::Escaped,
            self.iter(),
            |record, out| {
                if record.field(column).is_empty() {
                    return None;
                }
                out.extend_from_slice(&record.text(column));
                Some(())
            },
        ))
    }

    /// One column of some rows.
    pub(crate) fn column(&self, column: usize, rows: impl IntoIterator<Item = usize>) -> Values {
        let kind = if self.is_json {
            TextKind::Json
        } else {
            TextKind::Verbatim
        };
        Values::Texts(Texts::build(kind, rows, |row, out| {
            let field = self.get(row).field(column);
            (!self.is_json || !field.is_empty()).then(|| out.extend_from_slice(field))
        }))
    }
}

impl<'a> Record<'a> {
    #[inline]
    fn row(&self) -> &'a Row {
        &self.records.rows[self.index]
    }

    /// Where it was in the text of its chunk.
    #[inline]
    pub(crate) fn span(&self) -> Range<usize> {
        self.row().span.clone()
    }

    /// One more than its last column that has a field.
    pub(crate) fn width(&self) -> usize {
        self.records.fields[self.row().fields.clone()]
            .last()
            .map_or(0, |field| field.column + 1)
    }

    /// A field as it is stored. It is empty if the row has none in this column.
    #[inline]
    pub(crate) fn field(&self, column: usize) -> &'a [u8] {
        let fields = &self.records.fields[self.row().fields.clone()];
        let found = match self.records.is_json {
            // Of a repeated key, the last value counts.
            true => fields[..fields.partition_point(|field| field.column <= column)].last(),
            false => fields.get(column),
        };
        found
            .filter(|field| field.column == column)
            .map_or(&[], |field| &self.records.bytes[field.bytes.clone()])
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

    /// Whether a field is JSON's `NaN`, as Python writes it.
    pub(super) fn is_nan(&self, column: usize) -> bool {
        self.records.is_json && self.field(column) == b"NaN"
    }

    /// The text of the columns that hold a board. Among its cells, `null` is a word.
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
        match columns {
            [only] => self.text(*only),
            _ => Vec::from_iter(self.cells(columns.iter().copied()))
                .join(&b' ')
                .into(),
        }
    }

    /// The field in each of its columns.
    pub(super) fn fields(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        (0..self.width()).map(move |column| self.field(column))
    }

    /// Why it could not be parsed.
    #[inline]
    pub(crate) fn fault(&self) -> Option<&'a str> {
        of_row(&self.records.faults, self.index).next()
    }

    /// The text of a JSON object, which is empty if the line was no object.
    pub(crate) fn object(&self) -> &'a [u8] {
        &self.records.bytes[self.row().bytes.clone()]
    }

    /// The keys of a JSON object that the header lacks.
    pub(crate) fn new_keys(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        of_row(&self.records.new_keys, self.index)
    }

    /// A flaw at the start of this record.
    pub(crate) fn flaw(&self, cause: impl Into<crate::base::Message>) -> Flaw {
        Flaw::at(self.span().start, cause)
    }
}
