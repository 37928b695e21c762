//! Fields that all the records of a table share: those that its folders name, and the other fields
//! of a JSON document that holds the records.
//!
//! For example, a file in the folder `size=4` has a column `size`, and each record of `{"goal":
//! "snail", "cases": […]}` has a field `goal`.

use std::borrow::Cow;

use super::{Dialect, Object, Records, Table};
use crate::read::parquet::ParquetFile;

/// The most cells in the records that are parsed at once.
const MAX_CELLS: usize = 1 << 18;
/// The most bytes that those records may take which are not in the text that they are cut from.
const MAX_UNSEEN_BYTES: usize = 4 << 20;

#[derive(Clone, Default)]
pub(super) struct SharedFields {
    names: Vec<String>,
    /// Each value as a field of the table has it: as text for CSV, and else as JSON.
    values: Vec<Vec<u8>>,
    /// The column of the first, unless the records are JSON objects.
    first_column: usize,
}

impl SharedFields {
    pub(super) fn len(&self) -> usize {
        self.names.len()
    }

    /// How many bytes they add to each record.
    fn bytes(&self) -> usize {
        let of_names: usize = self.names.iter().map(String::len).sum();
        let of_values: usize = self.values.iter().map(Vec::len).sum();
        of_names + of_values
    }

    pub(super) fn push(&mut self, name: &str, value: Vec<u8>) {
        self.names.push(name.into());
        self.values.push(value);
    }

    /// The JSON object in `text`, with the shared fields after its members. A field is left out if
    /// the object has that key already, in any letter case. Text that is no object is unchanged.
    pub(super) fn added_to_object<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        if self.names.is_empty() {
            return text.into();
        }
        let Ok(original) = Object::read(text) else {
            return text.into();
        };
        let mut object = text.trim_ascii_end().to_vec();
        // The closing brace is put back after the new fields.
        object.pop();
        let mut is_empty = original.members.is_empty();
        for (name, value) in self.names.iter().zip(&self.values) {
            let mut keys = original.members.iter().map(|(key, _)| key);
            if keys.any(|key| key.eq_ignore_ascii_case(name)) {
                continue;
            }
            if !is_empty {
                object.push(b',');
            }
            is_empty = false;
            object.extend(json_string(name));
            object.push(b':');
            object.extend_from_slice(value);
        }
        object.push(b'}');
        object.into()
    }

    /// Adds these fields to the rows of CSV or Parquet from `first_row` on.
    pub(super) fn add_to_rows(&self, records: &mut Records, first_row: usize) {
        if !self.names.is_empty() {
            records.add_shared(first_row, self.first_column, &self.values);
        }
    }
}

pub(super) fn json_string(text: &str) -> Vec<u8> {
    serde_json::Value::from(text).to_string().into()
}

impl Table {
    /// A table with no columns but those that the folders of a file name. It gives those columns to
    /// cases that are not read from a table.
    pub(crate) fn of_folders(columns: &[(String, Option<String>)]) -> Self {
        Self::unnamed(Dialect::Csv { delimiter: b',' }).with_folders(columns)
    }

    /// Adds the `columns` that the folders of its file name, each of which is a name and a value.
    /// polars keeps such a column in the file too, and it is then read from there.
    pub(crate) fn with_folders(mut self, columns: &[(String, Option<String>)]) -> Self {
        let so_far = self.header.own();
        let mut shared = SharedFields::clone(&self.shared);
        shared.first_column = so_far.len();
        let mut new_names = Vec::new();
        for (name, text) in columns {
            let is_new = so_far.find(name).is_none();
            if is_new {
                new_names.push(name.clone().into_bytes());
            }
            // A JSON object may lack a key that the header has, and then gets the folder's value.
            if is_new || self.has_objects() {
                shared.push(name, self.field_of(text.as_deref()));
            }
        }
        let header = self.header.with_own(new_names.into_iter());
        self.shared = shared.into();
        self.with_header(header)
    }

    /// The field that holds some text, or nothing.
    fn field_of(&self, text: Option<&str>) -> Vec<u8> {
        if !self.is_json() {
            return text.unwrap_or_default().into();
        }
        match text {
            Some(text) => json_string(text),
            None => b"null".into(),
        }
    }

    /// Adds so many rows that have only the shared fields.
    pub(crate) fn push_shared_rows(&self, records: &mut Records, count: usize) {
        let first_row = records.len();
        for _ in 0..count {
            records.push_empty();
        }
        self.shared.add_to_rows(records, first_row);
    }

    /// How many records may be parsed at once. The length of their text does not bound their
    /// memory: JSON may have many more columns than a record has text, each record has its own copy
    /// of the shared fields, and a row of Parquet has no text at all.
    pub(crate) fn most_records(&self) -> usize {
        let by_cells = MAX_CELLS.div_ceil(self.header.len().max(1));
        let unseen_bytes = self.shared.bytes() + self.parquet().map_or(0, ParquetFile::row_bytes);
        let by_bytes = MAX_UNSEEN_BYTES.div_ceil(unseen_bytes.max(1));
        by_cells.min(by_bytes)
    }
}
