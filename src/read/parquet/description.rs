//! All that a Parquet file says about its columns, without its rows.
//!
//! A file's *notes* are the key-value pairs that programs put in its footer. One of those may be an
//! Arrow schema, whose fields are the *hints* of the columns.

use arrow_schema::{Field, Fields, Schema};
use parquet::arrow::ARROW_SCHEMA_META_KEY;
use parquet::errors::Result;
use parquet::file::metadata::FileMetaData;

use super::column_type::ColumnType;
use super::hints;
use super::notes::Notes;

#[derive(Clone, Debug)]
pub(crate) struct Description {
    pub(crate) columns: Vec<ColumnType>,
    pub(crate) notes: Notes,
}

impl Description {
    pub(crate) fn of_footer(footer: &FileMetaData) -> Result<Self> {
        let mut notes = Notes::new();
        for pair in footer.key_value_metadata().into_iter().flatten() {
            if let Some(value) = &pair.value {
                notes.insert(pair.key.clone(), value.clone());
            }
        }
        let hinted = match notes.remove(ARROW_SCHEMA_META_KEY) {
            Some(text) => hints::decode(&text)?,
            None => Schema::empty(),
        };
        // Some writers put their notes only among the hints.
        for (key, value) in hinted.metadata() {
            notes.entry(key.clone()).or_insert_with(|| value.clone());
        }
        let mut columns = Vec::new();
        for (place, stored) in footer.schema().get_fields().iter().enumerate() {
            let hint = match hinted.fields().get(place) {
                Some(hint) if hint.name() == stored.name() => Some(Field::clone(hint)),
                _ => None,
            };
            columns.push(ColumnType::new(stored.clone(), hint)?);
        }
        Ok(Self { columns, notes })
    }

    /// The schema of its rows in memory.
    pub(super) fn held_schema(&self) -> Schema {
        let fields: Fields = self
            .columns
            .iter()
            .map(|column| column.held.clone())
            .collect();
        Schema::new(fields)
    }
}
