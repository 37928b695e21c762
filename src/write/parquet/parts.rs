//! What the Parquet parts of a folder need, so that other programs can read them as one table.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::DataType;

use super::{JournalWriter, finish};
use crate::base::{Error, Result};
use crate::read::parquet::source::Source;
use crate::read::parquet::typed::{LARGE_COUNTS, TypedColumn};
use crate::read::parquet::{ParquetFile, TypedRows};

/// The type of a column of counts, from the narrowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CountType {
    /// Integers of 64 bits.
    Integer,
    /// Decimals of 38 digits.
    Decimal,
    /// Text, which holds any count.
    Text,
}

impl CountType {
    fn in_arrow(self) -> DataType {
        match self {
            Self::Integer => DataType::Int64,
            Self::Decimal => LARGE_COUNTS,
            Self::Text => DataType::Utf8,
        }
    }
}

/// The Parquet file that a whole journal gives. `name` is for messages.
pub(crate) fn file_of_journal(journal: &[u8], name: &str) -> Result<Vec<u8>> {
    let mut journal_file = tempfile::tempfile().map_err(Error::temporary_file)?;
    journal_file
        .write_all(journal)
        .map_err(Error::temporary_file)?;
    let out = tempfile::tempfile().map_err(Error::temporary_file)?;
    finish(&journal_file, &out, name, 1, &())?;
    contents_of(out).map_err(Error::temporary_file)
}

fn contents_of(mut file: File) -> io::Result<Vec<u8>> {
    let mut contents = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut contents)?;
    Ok(contents)
}

impl ParquetFile {
    /// Some text that is the same for files whose columns have the same names and types.
    pub(crate) fn signature(&self) -> String {
        format!("{:?}", self.stored.description.columns)
    }

    /// The type of a `column` that holds counts.
    pub(crate) fn count_type(&self, column: usize) -> CountType {
        match self.stored.description.columns[column].held.data_type() {
            DataType::Utf8 => CountType::Text,
            DataType::Decimal128(..) => CountType::Decimal,
            _ => CountType::Integer,
        }
    }

    /// The same file with another type for the counts in some `columns`, unless a count does not fit that.
    pub(crate) fn with_count_type(
        &self,
        columns: &[usize],
        kind: CountType,
    ) -> Result<Option<Vec<u8>>> {
        let mut typed = TypedRows::default();
        self.for_each_batch(&Vec::from_iter(0..self.rows()), |batch, places| {
            typed.extend(batch, places);
            Ok(())
        })?;
        let rows = Vec::from_iter(0..self.rows() as usize);
        let strict = CastOptions {
            safe: false,
            ..CastOptions::default()
        };
        // The counts are no longer this file's, or they would be given its type again.
        let places = (0..self.width())
            .map(|column| (!columns.contains(&column)).then_some(column))
            .collect();
        let source = Source::of_file(&self.stored, places);
        let mut all = Vec::new();
        for column in 0..self.width() {
            let values = typed
                .column(column, &rows)
                .or_else(|| self.source.empty_column(column));
            let mut values = values.expect("a file that was opened alone has all its columns");
            if columns.contains(&column) {
                let Ok(array) = cast_with_options(&values.array, &kind.in_arrow(), &strict) else {
                    return Ok(None);
                };
                values = TypedColumn {
                    array,
                    origin: None,
                };
            } else if let Some(origin) = &mut values.origin {
                origin.source = source.clone();
            }
            all.push(values);
        }
        let names = self
            .stored
            .description
            .columns
            .iter()
            .map(|column| column.name().into())
            .collect();
        let journal = JournalWriter::of_source(names, Some(source)).typed_rows(all);
        file_of_journal(&journal, &self.stored.name).map(Some)
    }
}
