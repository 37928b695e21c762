//! What the Parquet parts of a folder need, so that other programs can read them as one table.
//!
//! A *part* is one file of that table, and all the parts must give a column the same type. That is
//! in doubt for a column of *counts*, whose type depends on how large its numbers are.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use arrow_schema::DataType;

use super::finish;
use super::journal_writer::JournalWriter;
use super::values::LARGE_COUNTS;
use crate::base::{Error, Result};
use crate::read::parquet::convert::strict_cast;
use crate::read::parquet::source::Source;
use crate::read::parquet::{ParquetFile, TypedColumn, TypedRows};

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

    /// The contents of a copy of the file in which the counts in some `count_columns` are of
    /// another `kind`. There is none if a count does not fit that.
    pub(crate) fn with_count_type(
        &self,
        count_columns: &[usize],
        kind: CountType,
    ) -> Result<Option<Vec<u8>>> {
        // The journal gives a column the type that it has in its source. So the columns of counts
        // are left out of the copy's source, or they would get this file's type again.
        let mut places: Vec<Option<usize>> = (0..self.width()).map(Some).collect();
        for &number in count_columns {
            places[number] = None;
        }
        let source = Source::of_file(&self.stored, places);
        let mut columns = self.whole_columns()?;
        for (number, column) in columns.iter_mut().enumerate() {
            if count_columns.contains(&number) {
                let Some(counts) = strict_cast(&column.array, &kind.in_arrow()) else {
                    return Ok(None);
                };
                *column = TypedColumn::plain(counts);
            } else if let Some(origin) = &mut column.origin {
                origin.source = source.clone();
            }
        }
        let names = self.stored.description.column_names();
        let journal = JournalWriter::new(names, Some(source)).entries(columns);
        Ok(Some(file_of_journal(&journal, &self.stored.name)?))
    }

    /// Reads all the rows of every column.
    fn whole_columns(&self) -> Result<Vec<TypedColumn>> {
        let file_rows: Vec<u64> = (0..self.rows()).collect();
        let mut typed = TypedRows::default();
        self.for_each_batch(&file_rows, |batch, rows_in_batch| {
            typed.extend(batch, rows_in_batch);
            Ok(())
        })?;
        let typed_rows: Vec<usize> = (0..file_rows.len()).collect();
        let mut columns = Vec::new();
        for number in 0..self.width() {
            let column = if typed_rows.is_empty() {
                TypedColumn::empty(&self.source, number)
            } else {
                typed.column(number, &typed_rows)
            };
            columns.push(column.expect("a file that was opened alone has all its columns"));
        }
        Ok(columns)
    }
}
