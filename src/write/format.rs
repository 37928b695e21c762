//! The names of the formats of results.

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

impl Format {
    /// The same format for results, if this one is a table.
    pub(crate) fn as_output(self) -> Option<Output> {
        self.name().parse().ok()
    }
}

impl Output {
    /// The names of the formats that are tables.
    pub(crate) const TABLES: &[&str] = &["csv", "tsv", "jsonl", "json", "parquet"];

    /// The byte between its fields, if it is CSV of any kind.
    pub(crate) fn delimiter(self) -> Option<u8> {
        match self {
            Self::Csv => Some(b','),
            Self::Tsv => Some(b'\t'),
            _ => None,
        }
    }

    pub(crate) fn is_json(self) -> bool {
        matches!(self, Self::Jsonl | Self::Json)
    }
}
