//! All that a Parquet file says about its columns, without its rows.

use std::collections::BTreeMap;

use arrow_schema::Schema;
use bytes::Bytes;
use parquet::arrow::ARROW_SCHEMA_META_KEY;
use parquet::errors::Result;
use parquet::file::metadata::{FileMetaData, KeyValue, ParquetMetaDataReader};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::TypePtr;

use super::column_type::ColumnType;
use super::hints;
use super::nesting::root;

/// What other programs have noted in a file's footer, by key. The hints are not among them.
pub(crate) type Notes = BTreeMap<String, String>;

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
        for (key, value) in hinted.metadata() {
            notes.entry(key.clone()).or_insert_with(|| value.clone());
        }
        let mut columns = Vec::new();
        for (place, stored) in footer.schema().get_fields().iter().enumerate() {
            let hint = hinted
                .fields()
                .get(place)
                .filter(|hint| hint.name() == stored.name());
            columns.push(ColumnType::new(
                stored.clone(),
                hint.map(|hint| hint.as_ref().clone()),
            )?);
        }
        Ok(Self { columns, notes })
    }

    /// Reads what [`Self::to_bytes`] has written.
    pub(crate) fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::of_footer(
            ParquetMetaDataReader::new()
                .parse_and_finish(&Bytes::from(bytes))?
                .file_metadata(),
        )
    }

    /// A Parquet file with no rows.
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        let properties = WriterProperties::builder()
            .set_key_value_metadata(self.key_values()?)
            .build();
        SerializedFileWriter::new(Vec::new(), self.stored_schema()?, properties.into())?
            .into_inner()
    }

    pub(crate) fn stored_schema(&self) -> Result<TypePtr> {
        root(
            self.columns
                .iter()
                .map(|column| column.stored.clone())
                .collect(),
        )
    }

    /// The schema of its rows in memory.
    pub(crate) fn held_schema(&self) -> Schema {
        Schema::new(Vec::from_iter(
            self.columns.iter().map(|column| column.held.clone()),
        ))
    }

    /// The notes for a footer. There are hints only if a column came with one, since readers treat a file with
    /// hints differently.
    pub(crate) fn key_values(&self) -> Result<Option<Vec<KeyValue>>> {
        let mut notes = self.notes.clone();
        if self.columns.iter().any(|column| column.hint.is_some()) {
            let fields = self
                .columns
                .iter()
                .map(ColumnType::hint_or_default)
                .collect::<Result<Vec<_>>>()?;
            let encoded = hints::encode(&Schema::new_with_metadata(fields, self.notes.clone()))?;
            notes.insert(ARROW_SCHEMA_META_KEY.into(), encoded);
        }
        let pairs = Vec::from_iter(
            notes
                .into_iter()
                .map(|(key, value)| KeyValue::new(key, value)),
        );
        Ok(if pairs.is_empty() { None } else { Some(pairs) })
    }
}
