//! The formats of results, and the writer of each that is a table.

use super::csv::CsvWriter;
use super::json::{JsonForm, JsonWriter};
use super::{OwnColumns, Writer};
use crate::base::Result;
#[cfg(not(feature = "parquet"))]
use crate::base::error::OutputError;

use crate::base::names::named_enum;
use crate::read::Format;

named_enum! {
    /// A format of results.
    Output, "output format" {
        /// A header, then a row for each case.
        Csv = "csv",
        /// A JSON object for each case.
        Jsonl = "jsonl",
        /// The exact text that the input's judge expects.
        Judge = "judge",
        /// The same as [`Self::Csv`], with tabs between its fields.
        Tsv = "tsv",
        /// One JSON array, with an object for each case.
        Json = "json",
        /// A table in Apache Parquet. It needs the feature `parquet`.
        Parquet = "parquet",
    }
}

impl Output {
    /// The names of the formats that are tables.
    pub(crate) const TABLES: &[&str] = &["csv", "tsv", "jsonl", "json", "parquet"];

    /// The writer of a table in this format, with the user's `own` columns and then these
    /// `results`. A result whose name is taken gets a prefix. It is an error if the format could
    /// not keep an own column.
    ///
    /// # Panics
    /// If the format is no table.
    pub(crate) fn table_writer(self, own: OwnColumns, results: &[&str]) -> Result<Box<dyn Writer>> {
        Ok(match self {
            Self::Csv => Box::new(CsvWriter::new(b',', own, results)?),
            Self::Tsv => Box::new(CsvWriter::new(b'\t', own, results)?),
            Self::Jsonl => Box::new(JsonWriter::new(JsonForm::Lines, own, results)?),
            Self::Json => Box::new(JsonWriter::new(JsonForm::Array, own, results)?),
            #[cfg(feature = "parquet")]
            Self::Parquet => Box::new(super::parquet::ParquetWriter::new(own, results)?),
            #[cfg(not(feature = "parquet"))]
            Self::Parquet => return Err(OutputError::NoParquet.into()),
            Self::Judge => unreachable!("a plan refuses judge text where it needs a table"),
        })
    }

    /// Whether it writes the JSON objects of an input as they came, with all their keys.
    pub(crate) fn is_json(self) -> bool {
        matches!(self, Self::Jsonl | Self::Json)
    }

    /// Whether the user's own columns must be UTF-8. CSV passes on any bytes, and judge text has no
    /// such columns.
    pub(crate) fn needs_text(self) -> bool {
        match self {
            Self::Jsonl | Self::Json | Self::Parquet => true,
            Self::Csv | Self::Tsv | Self::Judge => false,
        }
    }

    /// The format of cases that is written in the same way, if there is one.
    pub(crate) fn as_cases(self) -> Option<Format> {
        match self {
            Self::Csv => Some(Format::Csv),
            Self::Tsv => Some(Format::Tsv),
            Self::Jsonl => Some(Format::Jsonl),
            Self::Json => Some(Format::Json),
            Self::Parquet => Some(Format::Parquet),
            Self::Judge => None,
        }
    }

    /// The format of results that is written as this one of cases is, if that is a table.
    pub(crate) fn of_cases(format: Format) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|output| output.as_cases() == Some(format))
    }
}
