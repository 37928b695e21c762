//! CSV, with any delimiter.

use std::borrow::Cow;

use super::{Framing, OwnColumns, OwnRows, Writer, write_rows};
use crate::base::Result;
use crate::base::text::starts_formula;
use crate::columns::{RecordBatch, TextKind, Values};
use crate::read::{Flaw, Header, Records, json_text};

pub(super) struct CsvWriter {
    delimiter: u8,
    /// The names of all the columns, and how many of them are the user's own.
    header: Header,
    own_columns: usize,
    /// Whether the own columns come from JSON. If not, they are from CSV and pass through
    /// unchanged.
    is_from_json: bool,
}

impl CsvWriter {
    pub(super) fn new(delimiter: u8, own: OwnColumns, results: &[&str]) -> Result<Self> {
        own.check_have_text()?;
        let own_header = own.header();
        Ok(Self {
            delimiter,
            header: own_header.with_results(results),
            own_columns: own_header.len(),
            is_from_json: own.have_json(),
        })
    }

    /// Rows whose own fields are from CSV. Those need no conversion, so they are not copied into
    /// columns first.
    fn rows_beside_csv(&self, records: &Records, places: &[usize], results: &[Values]) -> Vec<u8> {
        let mut own_bytes = 0;
        if self.own_columns > 0 {
            own_bytes = places
                .iter()
                .map(|&place| records.get(place).span().len() + 1)
                .sum();
        }
        let delimiter = self.delimiter;
        write_rows(
            places.len(),
            results,
            own_bytes,
            #[inline(always)]
            |row, out| {
                let start = out.len();
                for column in 0..self.own_columns {
                    write_field(records.get(places[row]).field(column), delimiter, out);
                    out.push(delimiter);
                }
                write_cells(results, row, delimiter, out);
                end_line(start, out);
            },
        )
    }
}

impl Writer for CsvWriter {
    fn header(&self) -> Vec<u8> {
        let kind = if self.is_from_json {
            TextKind::Escaped
        } else {
            TextKind::Verbatim
        };
        let mut out = Vec::new();
        for name in self.header.names() {
            write_field(&for_spreadsheet(name, kind), self.delimiter, &mut out);
            out.push(self.delimiter);
        }
        if !out.is_empty() {
            end_line(0, &mut out);
        }
        out
    }

    fn rows(&self, own: OwnRows, results: &RecordBatch) -> Vec<u8> {
        if let OwnRows::Of { records, places } = own
            && !self.is_from_json
        {
            return self.rows_beside_csv(records, places, results.values());
        }
        let rows = own.count(results);
        let own = own.as_text(self.own_columns, rows);
        let own_bytes = own.iter().map(|column| column.text_bytes() + rows).sum();
        let delimiter = self.delimiter;
        write_rows(
            rows,
            results.values(),
            own_bytes,
            #[inline(always)]
            |row, out| {
                let start = out.len();
                write_cells(&own, row, delimiter, out);
                write_cells(results.values(), row, delimiter, out);
                end_line(start, out);
            },
        )
    }

    fn framing(&self) -> Framing {
        Framing::Csv {
            delimiter: self.delimiter,
        }
    }

    fn check(&self, own: &Records) -> Result<(), Flaw> {
        own.check_keys()
    }
}

/// Appends one row's cell of each column, with a delimiter after it.
#[inline(always)]
fn write_cells(columns: &[Values], row: usize, delimiter: u8, out: &mut Vec<u8>) {
    for column in columns {
        match column {
            Values::Texts(texts) => match (texts.kind(), texts.bytes(row)) {
                (_, None) => {}
                (TextKind::Plain, Some(text)) => out.extend_from_slice(text),
                (kind, Some(text)) => write_field(&for_spreadsheet(text, kind), delimiter, out),
            },
            Values::Categories { names, codes } => {
                out.extend_from_slice(names[usize::from(codes[row])].as_bytes());
            }
            numbers => {
                numbers.write_number(row, out);
            }
        }
        out.push(delimiter);
    }
}

/// Replaces the last delimiter of the line that began at `start` with a line break.
#[inline(always)]
fn end_line(start: usize, out: &mut Vec<u8>) {
    out.pop();
    if out.len() == start {
        // Readers skip an empty line, so a lone empty cell is quoted.
        out.extend_from_slice(b"\"\"");
    }
    out.push(b'\n');
}

/// The csv crate's writer costs more than the rest of a row, so it gets only the fields that need
/// quotes.
fn write_field(field: &[u8], delimiter: u8, out: &mut Vec<u8>) {
    let needs_quotes = field
        .iter()
        .any(|&byte| byte == delimiter || matches!(byte, b'"' | b'\n' | b'\r'));
    if !needs_quotes {
        out.extend_from_slice(field);
        return;
    }
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .buffer_capacity(2 * field.len() + 4)
        .from_writer(out);
    writer
        .write_record([field])
        .expect("writing to memory cannot fail");
    let out = writer.into_inner().expect("writing to memory cannot fail");
    // The field was written as a whole record, with a line break.
    out.pop();
}

/// The contents of a field. Text that slidemill brings into CSV gets a leading `'` if a spreadsheet
/// would run it as a formula.
#[inline]
fn for_spreadsheet(cell: &[u8], kind: TextKind) -> Cow<'_, [u8]> {
    let (text, is_new_text) = match kind {
        TextKind::Json => (json_text(cell), cell.starts_with(b"\"")),
        TextKind::Escaped => (Cow::Borrowed(cell), true),
        TextKind::Plain | TextKind::Verbatim => (Cow::Borrowed(cell), false),
    };
    if is_new_text && starts_formula(&text) {
        return Cow::Owned([b"'", &*text].concat());
    }
    text
}
