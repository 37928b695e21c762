//! Finds a table's delimiter and header, or the keys of JSON Lines.

use std::ops::Range;

use super::board::Written;
use super::board_columns::{
    Record, board_columns, cell_runs, holds_board, is_board_name, is_quickly_plausible, plain_name,
};
use super::delimited::{Delimited, cut_records, for_each_record};
use super::jsonl::{Jsonl, Object, json_text};
use super::lines::cut_lines;
use super::scan::tile;
use super::{Flaw, Format, Hints, Layout};

/// How many records are looked at.
const SAMPLE: usize = 64;
pub(crate) const DELIMITERS: [u8; 4] = *b"\t,;|";

/// Whether a record's numbers just count its columns, from 0 or 1.
fn is_counting(record: &Record) -> bool {
    let numbers: Vec<u32> = record
        .iter()
        .filter(|field| field.iter().any(u8::is_ascii_digit))
        .filter_map(|field| tile(field.trim_ascii()))
        .collect();
    numbers.len() >= 4 && numbers[0] <= 1 && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1)
}

/// How many of a record's fields could be the names of columns.
fn count_names(record: &Record) -> usize {
    let is_counting = is_counting(record);
    let is_name = |field: &[u8]| {
        let is_data = field[0].is_ascii_digit()
            || b"[(-".contains(&field[0])
            || Written::default().read(field, None).is_ok();
        is_counting || !is_data
    };
    record.iter().map(|field| field.trim_ascii()).filter(|field| !field.is_empty() && is_name(field)).count()
}

/// The first records of a table, split by one delimiter.
pub(super) struct Sample {
    delimiter: u8,
    records: Vec<Record>,
    spans: Vec<Range<usize>>,
    /// The first record with a valid board, and the header.
    first_case: Option<usize>,
    header: Option<usize>,
}

impl Sample {
    /// The reading of `head` that looks most like a table.
    pub(super) fn of(head: &[u8], hints: &Hints) -> Self {
        let rank = |sample: &Self| {
            let width = sample.header.or(sample.first_case).map_or(0, |at| sample.records[at].len());
            (
                sample.first_case.is_some() && sample.is_aligned(),
                sample.names_a_board(),
                sample.is_aligned(),
                width,
            )
        };
        // Of equals the first is best: a tab is least likely to split a board.
        let samples = DELIMITERS.iter().rev().map(|&delimiter| Self::split(head, delimiter, hints));
        samples.max_by_key(rank).expect("there are delimiters")
    }

    fn split(head: &[u8], delimiter: u8, hints: &Hints) -> Self {
        let mut spans = cut_records(head, delimiter, false).map(|cut| cut.spans).unwrap_or_default();
        spans.truncate(SAMPLE);
        let mut records: Vec<Record> = Vec::new();
        for_each_record(head, spans.iter(), delimiter, |_, record| {
            records.push(record.iter().map(<[u8]>::to_vec).collect())
        });
        let has_board = |record: &Record| {
            let runs = cell_runs(record.len(), hints)
                .filter(|run| is_quickly_plausible(std::slice::from_ref(record), run));
            (0..record.len())
                .map(|column| column..column + 1)
                .chain(runs)
                .any(|columns| holds_board(record, &columns, hints))
        };
        // A row that counts columns is a board too, but only if it is the last.
        let is_case =
            |at: usize| has_board(&records[at]) && !(is_counting(&records[at]) && at + 1 < records.len());
        let first_case = (0..records.len()).find(|&at| is_case(at));
        let width = first_case.map(|at| records[at].len());
        // A title has fewer names than the header, or else comes before it.
        let rank = |&at: &usize| {
            let record = &records[at];
            let is_named = record.iter().any(|name| {
                is_board_name(name)
                    || Some(plain_name(name))
                        == hints.board_column.map(|choice| plain_name(choice.as_bytes()))
            });
            let nearness = if record.len() == 1 { at } else { SAMPLE - at };
            (width.is_none_or(|width| record.len() >= width), is_named, count_names(record), nearness)
        };
        let header = (0..first_case.unwrap_or(records.len()))
            .filter(|&at| count_names(&records[at]) > 0)
            .max_by_key(rank);
        Self { delimiter, records, spans, first_case, header }
    }

    /// Whether the header has a name for each field of the first row.
    fn is_aligned(&self) -> bool {
        let Some(header) = self.header else { return false };
        let row = self.records.get(self.first_case.unwrap_or(header + 1));
        row.is_none_or(|row| {
            row.iter().skip(self.records[header].len()).all(|field| field.trim_ascii().is_empty())
        })
    }

    fn names_a_board(&self) -> bool {
        self.header.is_some_and(|header| self.records[header].iter().any(|name| is_board_name(name)))
    }

    /// Whether this is plainly a table with a header, as opposed to lines under a comment.
    pub(super) fn is_plain_table(&self) -> bool {
        let is_comment = |header: usize| self.records[header][0].trim_ascii_start().starts_with(b"#");
        self.first_case.is_some() && self.is_aligned() && !self.header.is_some_and(is_comment)
    }

    /// Whether it may be a table, with no header or with no valid case.
    pub(super) fn may_be_table(&self) -> bool {
        let is_wide = |at: usize| self.records[at].len() > 1;
        self.names_a_board()
            || self.first_case.or(self.header.filter(|_| self.is_aligned())).is_some_and(is_wide)
    }

    /// Whether a row of data has been seen.
    pub(super) fn has_rows(&self) -> bool {
        self.first_case.is_some()
            || (self.names_a_board() && self.header.is_some_and(|header| header + 1 < self.records.len()))
    }

    pub(super) fn into_layout(mut self, hints: &Hints) -> Result<Layout, Flaw> {
        let first_row = self.header.map_or(0, |header| header + 1);
        let rows = self.records.split_off(first_row);
        let numbered = || {
            (1..=rows.first().map_or(1, Vec::len))
                .map(|column| format!("column_{column}").into_bytes())
                .collect()
        };
        let header: Record = self.records.pop().unwrap_or_else(numbered);
        let span = self.header.map_or(0..0, |header| self.spans[header].clone());
        let board = match board_columns(&header, &rows, hints) {
            Err(_) if rows.is_empty() && hints.board_column.is_none() => vec![0],
            board => board.map_err(|cause| Flaw::at(span.start, cause))?,
        };
        let is_also_board = holds_board(&header, &(0..header.len()), hints) && hints.from.is_none();
        let mut layout =
            Layout::new(Format::Csv, Delimited { delimiter: self.delimiter, width: header.len(), board });
        layout.doubt = is_also_board
            .then_some("its first line is taken for a header; if it is a board, use --from lines");
        (layout.start, layout.header) = (span.end, Some(header));
        Ok(layout)
    }
}

/// The layout of JSON Lines, whose columns are the keys in `head` unless an earlier input set them.
pub(super) fn json_layout(head: &[u8], hints: &Hints) -> Result<Layout, Flaw> {
    let spans = cut_lines(head)?.spans;
    let objects: Vec<Object> =
        spans.iter().filter_map(|span| Object::read(&head[span.clone()]).ok()).collect();
    let mut keys: Vec<String> = hints.keys.iter().map(|key| String::from_utf8_lossy(key).into()).collect();
    if keys.is_empty() {
        keys = Object::keys(&objects);
    }
    if keys.is_empty() {
        keys.push(hints.board_column.unwrap_or("board").into());
    }
    let header: Record = keys.iter().map(|key| key.clone().into_bytes()).collect();
    let row = |object: &Object| keys.iter().map(|key| json_text(object.get(key)).into_owned()).collect();
    let rows: Vec<Record> = objects.iter().take(SAMPLE).map(row).collect();
    let board = board_columns(&header, &rows, hints)
        .map_err(|cause| Flaw::at(spans.first().map_or(0, |span| span.start), cause))?;
    Ok(Layout { header: Some(header), ..Layout::new(Format::Jsonl, Jsonl { keys, board }) })
}
