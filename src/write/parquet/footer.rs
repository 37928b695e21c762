//! The description of some columns as the footer of a Parquet file.
//!
//! A footer has the *stored* type of each column, and *notes*, which are key-value pairs. One of
//! those may be an Arrow schema, whose fields are the *hints* of the columns.

use arrow_schema::Schema;
use bytes::Bytes;
use parquet::arrow::ARROW_SCHEMA_META_KEY;
use parquet::errors::Result;
use parquet::file::metadata::{KeyValue, ParquetMetaDataReader};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::TypePtr;

use crate::read::parquet::description::Description;
use crate::read::parquet::hints;
use crate::read::parquet::stored_type::root;

impl Description {
    /// A Parquet file with these columns and notes, and no rows.
    pub(super) fn to_empty_file(&self) -> Result<Vec<u8>> {
        let properties = WriterProperties::builder()
            .set_key_value_metadata(self.key_values()?)
            .build();
        let writer =
            SerializedFileWriter::new(Vec::new(), self.stored_schema()?, properties.into())?;
        writer.into_inner()
    }

    /// Reads what [`Self::to_empty_file`] has written.
    pub(super) fn of_empty_file(file: Vec<u8>) -> Result<Self> {
        let footer = ParquetMetaDataReader::new().parse_and_finish(&Bytes::from(file))?;
        Self::of_footer(footer.file_metadata())
    }

    pub(super) fn column_names(&self) -> Vec<String> {
        self.columns
            .iter()
            .map(|column| column.name().into())
            .collect()
    }

    pub(super) fn stored_schema(&self) -> Result<TypePtr> {
        let columns = self.columns.iter().map(|column| column.stored.clone());
        root(columns.collect())
    }

    /// The notes and the hints for a footer, if there are any. There are hints only if a column
    /// came with one, since readers treat a file with hints differently.
    pub(super) fn key_values(&self) -> Result<Option<Vec<KeyValue>>> {
        let mut notes = self.notes.clone();
        if self.columns.iter().any(|column| column.hint.is_some()) {
            let mut fields = Vec::new();
            for column in &self.columns {
                fields.push(column.hint_or_default()?);
            }
            let hinted = Schema::new_with_metadata(fields, self.notes.clone());
            notes.insert(ARROW_SCHEMA_META_KEY.into(), hints::encode(&hinted)?);
        }
        if notes.is_empty() {
            return Ok(None);
        }
        let pairs = notes
            .into_iter()
            .map(|(key, value)| KeyValue::new(key, value));
        Ok(Some(pairs.collect()))
    }
}
