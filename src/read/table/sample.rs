//! Finds the delimiter and the header of CSV from its first records.

use std::ops::Range;

use super::board_columns::{find_board, is_board_size};
use super::header::{is_result, plain_name};
use super::{Dialect, Header, Record, Records, SAMPLE_RECORDS, Table, csv};
use crate::base::text::number;
use crate::engine::puzzle::Catalog;
use crate::read::board::{WrittenBoard, are_most_cells, is_nearly_board};
use crate::read::scan::tile;

/// Of delimiters that fit equally well the first is taken, as a tab is least likely to split a board.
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
    /// The first record that holds a valid board.
    first_case: Option<usize>,
    header: Option<usize>,
    /// Whether the header has one of the names that were looked for.
    has_known_name: bool,
    /// Where the records after the header start.
    start: usize,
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
        let rank = |sample: &Self| {
            let width = sample
                .header
                .or(sample.first_case)
                .map_or(0, |at| sample.records.get(at).width());
            let is_aligned = sample.is_aligned();
            let holds_cases =
                sample.first_case.is_some() && (is_aligned || sample.header.is_none());
            (holds_cases, sample.has_known_name, is_aligned, width)
        };
        let delimiters = if choice.delimiter.is_some() {
            choice.delimiter.as_slice()
        } else {
            &DELIMITERS
        };
        let samples = delimiters
            .iter()
            .rev()
            .map(|&delimiter| Self::split(head, delimiter, known, catalog, choice.has_header));
        samples.max_by_key(rank).expect("there are delimiters")
    }

    fn split(
        head: &[u8],
        delimiter: u8,
        known: &[&str],
        catalog: Option<&Catalog>,
        has_header: Option<bool>,
    ) -> Self {
        let unnamed = Table::unnamed(Dialect::Csv { delimiter });
        let (spans, mut records) = (
            unnamed.cut(head, false).unwrap_or_default().spans,
            Records::default(),
        );
        csv::parse(
            head,
            spans.iter().take(SAMPLE_RECORDS),
            delimiter,
            None,
            &mut records,
        );

        let board_in = |at: usize| {
            let record = records.get(at);
            let board = find_board(record, catalog?)?;
            // A header that numbers the cells is a board too. It is only taken for one if nothing follows it.
            let is_header = (board.len() > 1 && has_label_name(record))
                || (is_counting(record) && at + 1 < records.len());
            let is_header = has_header.map_or(is_header, |has_header| has_header && at == 0);
            (!is_header).then_some((at, (record, board)))
        };
        let (first_case, example) = (0..records.len()).find_map(board_in).unzip();
        let is_known = |at: usize| {
            records
                .get(at)
                .fields()
                .any(|name| known.iter().any(|known| is_result(name, known)))
        };
        let is_mistyped = |at: usize| {
            catalog.is_some_and(|catalog| is_mistyped_case(records.get(at), &example, catalog))
        };
        let before_cases = 0..first_case.unwrap_or(records.len());
        let first_mistyped = before_cases
            .clone()
            .find(|&at| is_mistyped(at))
            .unwrap_or(usize::MAX);

        // A title has fewer names than the header, or else comes before it.
        let rank = |&at: &usize| {
            let record = records.get(at);
            let is_wide_enough =
                first_case.is_none_or(|case| record.width() >= records.get(case).width());
            let nearness = if record.width() == 1 && catalog.is_some() {
                at
            } else {
                SAMPLE_RECORDS - at
            };
            (is_wide_enough, is_known(at), count_names(record), nearness)
        };
        let could_be_header = |&at: &usize| {
            if is_known(at) {
                example.is_none() || !is_mistyped(at)
            } else {
                at < first_mistyped && count_names(records.get(at)) > 0
            }
        };
        let header = before_cases.filter(could_be_header).max_by_key(rank);
        let header = match has_header {
            Some(true) => header.or((records.len() > 0).then_some(0)),
            Some(false) => None,
            None => header,
        };
        let end_of = |at: usize| {
            spans[at].end
                + if head[spans[at].end..].starts_with(b"\r\n") {
                    2
                } else {
                    1
                }
        };
        let (has_known_name, start) = (header.is_some_and(is_known), header.map_or(0, end_of));
        Self {
            delimiter,
            records,
            first_case,
            header,
            has_known_name,
            start,
        }
    }

    /// The table. If it has no header, its columns are called `column_1` and so on.
    pub(crate) fn table(&self) -> Table {
        let names = match self.header() {
            Some(header) => header.fields().map(<[u8]>::to_vec).collect(),
            None => {
                let width = self
                    .records
                    .iter()
                    .next()
                    .map_or(1, |record| record.width());
                (1..=width)
                    .map(|column| format!("column_{column}").into_bytes())
                    .collect()
            }
        };
        Table::new(
            Dialect::Csv {
                delimiter: self.delimiter,
            },
            Header::new(names),
            self.start,
        )
    }

    pub(crate) fn header(&self) -> Option<Record<'_>> {
        self.header.map(|header| self.records.get(header))
    }

    /// The records after the header, with all the fields that they have.
    pub(crate) fn rows(&self) -> Vec<Record<'_>> {
        self.records
            .iter()
            .skip(self.header.map_or(0, |header| header + 1))
            .collect()
    }

    /// Whether the header has a name for each field of the first row.
    fn is_aligned(&self) -> bool {
        let Some(header) = self.header else {
            return false;
        };
        let mut first_row = self
            .records
            .iter()
            .skip(self.first_case.unwrap_or(header + 1))
            .take(1);
        let width = self.records.get(header).width();
        first_row.all(|row| {
            row.fields()
                .skip(width)
                .all(|field| field.trim_ascii().is_empty())
        })
    }

    /// Whether this is plainly a table with a header, as opposed to lines under a comment.
    pub(crate) fn is_plain_table(&self) -> bool {
        let is_comment = |header: Record| header.field(0).trim_ascii_start().starts_with(b"#");
        self.first_case.is_some() && self.is_aligned() && !self.header().is_some_and(is_comment)
    }

    /// Whether it has a header of several columns, one of which has a name that was looked for.
    pub(crate) fn has_known_columns(&self) -> bool {
        self.has_known_name
            && self.is_aligned()
            && self.header().is_some_and(|header| header.width() > 1)
    }

    /// Whether it is plainly a table of several columns, whose fields may hold lines of any text.
    pub(crate) fn has_several_columns(&self) -> bool {
        self.has_known_columns()
            || (self.is_plain_table() && self.header().is_some_and(|header| header.width() > 1))
    }

    /// Whether it may be a table that has no header, or no valid case.
    pub(crate) fn may_be_table(&self) -> bool {
        let is_wide = |at: usize| self.records.get(at).width() > 1;
        self.has_known_name
            || self
                .first_case
                .or(self.header.filter(|_| self.is_aligned()))
                .is_some_and(is_wide)
    }

    /// Whether a record has been seen that is surely a row of data, whatever follows it.
    pub(crate) fn has_rows(&self) -> bool {
        self.first_case
            .is_some_and(|at| self.has_known_name || !is_counting(self.records.get(at)))
            || (self.has_known_name && !self.rows().is_empty())
    }

    /// Whether the input had as many whole records as are ever looked at.
    pub(crate) fn is_full(&self) -> bool {
        self.records.len() == SAMPLE_RECORDS
    }
}

/// Whether a record's numbers just count its columns, from 0 or 1.
pub(crate) fn is_counting(record: Record) -> bool {
    let with_digits = record
        .fields()
        .filter(|field| field.iter().any(u8::is_ascii_digit));
    let numbers: Vec<u32> = with_digits
        .filter_map(|field| tile(field.trim_ascii()))
        .collect();
    numbers.len() >= 4 && numbers[0] <= 1 && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1)
}

/// Whether a field is a usual name for a column that labels the cases.
pub(crate) fn has_label_name(record: Record) -> bool {
    record
        .fields()
        .any(|name| ["id", "name", "index", "case", "label"].contains(&plain_name(name).as_str()))
}

/// How many of a record's fields could be the names of columns.
fn count_names(record: Record) -> usize {
    let is_data = |field: &[u8]| {
        field[0].is_ascii_digit()
            || b"[(-".contains(&field[0])
            || WrittenBoard::default().read(field, None).is_ok()
    };
    let (is_counting, fields) = (is_counting(record), record.fields().map(<[u8]>::trim_ascii));
    fields
        .filter(|field| !field.is_empty() && (is_counting || !is_data(field)))
        .count()
}

/// Whether a record is a case, though perhaps a bad one, that would vanish if it were taken for a header.
/// The `example` is a later record with a valid board, and the columns of that board.
fn is_mistyped_case(
    record: Record,
    example: &Option<(Record, Range<usize>)>,
    catalog: &Catalog,
) -> bool {
    match example {
        Some((_, column)) if column.len() == 1 => is_nearly_board(record.field(column.start)),
        _ if has_label_name(record) => false,
        Some((example, columns)) => {
            let cells = |record: Record| {
                Vec::from_iter(
                    columns
                        .clone()
                        .map(|column| record.field(column).trim_ascii().to_vec()),
                )
            };
            let (ours, highest) = (
                cells(record),
                cells(*example).iter().filter_map(|cell| tile(cell)).max(),
            );
            let is_numbering = ours.windows(2).all(|pair| {
                number(&pair[0]).is_some_and(|first| number(&pair[1]) == first.checked_add(1))
            });
            let tiles = ours
                .iter()
                .filter(|cell| tile(cell).is_some_and(|tile| Some(tile) <= highest))
                .count();
            !is_numbering && are_most_cells(tiles, ours.len())
        }
        // `n,0,1,2,3` numbers the cells of a board, but `1,2,3,O` is one.
        None if is_counting(record) => {
            let is_typo =
                |field: &[u8]| field.trim_ascii().len() == 1 && tile(field.trim_ascii()).is_none();
            is_board_size(record.width(), catalog) && record.fields().any(is_typo)
        }
        None => {
            record.fields().any(is_nearly_board)
                || is_nearly_board(&Vec::from_iter(record.fields()).join(&b' '))
        }
    }
}
