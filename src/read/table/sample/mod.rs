//! Finds the delimiter and the header of CSV from its first records.
//!
//! A record's *place* is its number among those records. A *known* name is one that the caller
//! expects the header to have.

mod header_search;

pub(crate) use header_search::{has_label_name, is_counting};

use std::cmp::Reverse;

use super::{Dialect, Header, Record, Records, SAMPLE_RECORDS, Table, csv};
use crate::engine::puzzle::Catalog;
use header_search::{FirstCase, HeaderSearch};

/// Of delimiters that fit equally well the first is taken, as a tab is least likely to split a
/// board.
const DELIMITERS: [u8; 4] = *b"\t,;|";

/// What the user has said about CSV.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct CsvChoice {
    pub(crate) has_header: Option<bool>,
    pub(crate) delimiter: Option<u8>,
}

/// The first records of an input, split by one delimiter.
pub(crate) struct Sample {
    delimiter: u8,
    records: Records,
    /// The place of the first record that holds a valid board.
    first_case: Option<usize>,
    /// The place of the header among the records.
    header: Option<usize>,
    /// Whether the header has one of the names that were looked for.
    has_known_name: bool,
    /// Where the records after the header start.
    start: usize,
}

/// How much a sample looks like a table. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SampleRank {
    holds_cases: bool,
    has_known_name: bool,
    is_aligned: bool,
    width: usize,
}

impl Sample {
    /// The reading of `head` that looks most like a table. A header is likely to have one of the
    /// `known` names. With a `catalog`, it must come before the first board.
    pub(crate) fn of(
        head: &[u8],
        known: &[&str],
        catalog: Option<&Catalog>,
        choice: CsvChoice,
    ) -> Self {
        let split_by = |delimiter| Self::split(head, delimiter, known, catalog, choice.has_header);
        if let Some(delimiter) = choice.delimiter {
            return split_by(delimiter);
        }
        // This is the first sample of the highest rank.
        let samples = DELIMITERS.into_iter().map(split_by);
        samples
            .min_by_key(|sample| Reverse(sample.rank()))
            .expect("there are delimiters")
    }

    fn rank(&self) -> SampleRank {
        let is_aligned = self.is_aligned();
        let first_record = self.header.or(self.first_case);
        SampleRank {
            holds_cases: self.first_case.is_some() && (is_aligned || self.header.is_none()),
            has_known_name: self.has_known_name,
            is_aligned,
            width: first_record.map_or(0, |place| self.records.get(place).width()),
        }
    }

    /// The reading of `head` with one delimiter. `has_header` is what the user has said, if
    /// anything.
    fn split(
        head: &[u8],
        delimiter: u8,
        known: &[&str],
        catalog: Option<&Catalog>,
        has_header: Option<bool>,
    ) -> Self {
        let unnamed = Table::unnamed(Dialect::Csv { delimiter });
        let spans = unnamed.cut(head, false).unwrap_or_default().spans;
        let mut records = Records::default();
        let first_spans = spans.iter().take(SAMPLE_RECORDS);
        csv::parse(head, first_spans, delimiter, None, &mut records);

        let first_case =
            catalog.and_then(|catalog| FirstCase::among(&records, catalog, has_header));
        let search = HeaderSearch {
            records: &records,
            known,
            catalog,
            first_case: first_case.as_ref(),
        };
        let header = match has_header {
            Some(false) => None,
            Some(true) if records.len() > 0 => Some(search.likeliest().unwrap_or(0)),
            _ => search.likeliest(),
        };
        Self {
            delimiter,
            first_case: first_case.as_ref().map(|case| case.place),
            header,
            has_known_name: header.is_some_and(|place| search.has_known_name(place)),
            start: header.map_or(0, |place| after_line_break(head, spans[place].end)),
            records,
        }
    }

    /// The table. If it has no header, its columns are called `column_1` and so on.
    pub(crate) fn table(&self) -> Table {
        let names = match self.header() {
            Some(header) => header.fields().map(<[u8]>::to_vec).collect(),
            None => {
                let first_record = self.records.iter().next();
                let width = first_record.map_or(1, |record| record.width());
                (1..=width)
                    .map(|column| format!("column_{column}").into_bytes())
                    .collect()
            }
        };
        let delimiter = self.delimiter;
        Table::new(Dialect::Csv { delimiter }, Header::new(names), self.start)
    }

    pub(crate) fn header(&self) -> Option<Record<'_>> {
        self.header.map(|header| self.records.get(header))
    }

    /// The records after the header, with all the fields that they have.
    pub(crate) fn rows(&self) -> Vec<Record<'_>> {
        let first_row = self.header.map_or(0, |header| header + 1);
        self.records.iter().skip(first_row).collect()
    }

    /// Whether there is a header, with a name for each field that the first row fills.
    fn is_aligned(&self) -> bool {
        let Some(header) = self.header else {
            return false;
        };
        let first_row = self.first_case.unwrap_or(header + 1);
        if first_row >= self.records.len() {
            return true;
        }
        let names = self.records.get(header).width();
        let mut unnamed = self.records.get(first_row).fields().skip(names);
        unnamed.all(|field| field.trim_ascii().is_empty())
    }

    fn has_wide_header(&self) -> bool {
        self.header().is_some_and(|header| header.width() > 1)
    }

    /// Whether it has a valid case, and a header that names all its fields and is no `#` comment.
    pub(crate) fn is_plain_table(&self) -> bool {
        let is_comment = |header: Record| header.field(0).trim_ascii_start().starts_with(b"#");
        self.first_case.is_some() && self.is_aligned() && !self.header().is_some_and(is_comment)
    }

    /// Whether it has a header of several columns, one of which has a name that was looked for.
    pub(crate) fn has_known_columns(&self) -> bool {
        self.has_known_name && self.is_aligned() && self.has_wide_header()
    }

    /// Whether it is plainly a table of several columns, whose fields may hold lines of any text.
    pub(crate) fn has_several_columns(&self) -> bool {
        self.has_known_columns() || (self.is_plain_table() && self.has_wide_header())
    }

    /// Whether it may be a table that has no header, or no valid case.
    pub(crate) fn may_be_table(&self) -> bool {
        if self.has_known_name {
            return true;
        }
        match self.first_case {
            Some(place) => self.records.get(place).width() > 1,
            None => self.is_aligned() && self.has_wide_header(),
        }
    }

    /// Whether a record has been seen that is surely a row of data, whatever follows it.
    pub(crate) fn has_rows(&self) -> bool {
        match self.first_case {
            // A board that counts its columns may yet turn out to be a header.
            Some(place) => self.has_known_name || !is_counting(self.records.get(place)),
            None => self.has_known_name && !self.rows().is_empty(),
        }
    }

    /// Whether the input had as many whole records as are ever looked at.
    pub(crate) fn is_full(&self) -> bool {
        self.records.len() == SAMPLE_RECORDS
    }
}

/// Where the text goes on after the line break at `at`.
fn after_line_break(text: &[u8], at: usize) -> usize {
    if text[at..].starts_with(b"\r\n") {
        at + 2
    } else {
        at + 1
    }
}
