//! CSV, with any of the usual delimiters.

use std::io::Cursor;
use std::ops::Range;

use csv::{ByteRecord, Reader, ReaderBuilder};

use super::Records;
use crate::base::error::ContentError;
use crate::read::chunk::{Cut, Flaw, MAX_RECORD};

impl Cut {
    /// A record for each whole row of CSV, even an empty one, and whether a quote is open in the
    /// rest.
    pub(crate) fn of_csv(text: &[u8], delimiter: u8) -> (Self, bool) {
        Self::of_csv_where(text, delimiter, |_| true)
    }

    /// A record for each whole row of CSV that passes `keep`, and whether a quote is open in the
    /// rest.
    ///
    /// The csv crate cannot say where records end without reading all their fields, which would
    /// leave that work to the one thread that cuts. This follows its rules: a quote opens only at
    /// the start of a field, or right after one that closed.
    fn of_csv_where(text: &[u8], delimiter: u8, keep: impl Fn(&[u8]) -> bool) -> (Self, bool) {
        let mut spans = Vec::new();
        let mut row_start = 0;
        let mut is_quoted = false;
        let mut after_closing_quote = 0;
        for at in memchr::memchr3_iter(b'\n', b'\r', b'"', text) {
            match (text[at], is_quoted) {
                (b'"', true) => {
                    is_quoted = false;
                    after_closing_quote = at + 1;
                }
                (b'"', false) => {
                    is_quoted =
                        at == row_start || at == after_closing_quote || text[at - 1] == delimiter;
                }
                // A line break within quotes is a part of its field.
                (_, true) => {}
                // The CR of this CRLF has ended the row.
                (b'\n', false) if text[..at].ends_with(b"\r") => row_start = at + 1,
                (_, false) => {
                    if keep(&text[row_start..at]) {
                        spans.push(row_start..at);
                    }
                    row_start = at + 1;
                }
            }
        }
        (Self::of_spans(spans, row_start), is_quoted)
    }
}

/// The whole records of `text` that pass `keep`. A quote that is never closed is a flaw, once the
/// records before it have been cut.
pub(super) fn cut(
    text: &[u8],
    delimiter: u8,
    is_last: bool,
    keep: impl Fn(&[u8]) -> bool,
) -> Result<Cut, Flaw> {
    let (cut, is_quote_open) = Cut::of_csv_where(text, delimiter, keep);
    if cut.length > 0 {
        let whole_records = &text[..cut.length];
        return cut.within_limit(whole_records);
    }
    if is_quote_open && is_last {
        return Err(Flaw::at(0, ContentError::UnclosedQuote));
    }
    if is_quote_open && text.len() > MAX_RECORD {
        return Err(Flaw::at(0, ContentError::QuoteTooLong));
    }
    cut.within_limit(text)
}

/// Adds the records at `spans` of `text`. One that fills more than `width` fields is marked as a
/// fault. With no `width`, a record may have any number.
pub(super) fn parse<'s>(
    text: &[u8],
    spans: impl Iterator<Item = &'s Range<usize>>,
    delimiter: u8,
    width: Option<usize>,
    records: &mut Records,
) {
    let spans: Vec<&Range<usize>> = spans.collect();
    let mut reader = reader_of(text, &spans, delimiter);
    let mut record = ByteRecord::new();
    for span in spans {
        record.clear();
        // The csv crate skips empty lines.
        if !span.is_empty() {
            let is_read = matches!(reader.read_byte_record(&mut record), Ok(true));
            assert!(is_read, "a record was cut that the csv crate does not see");
        }
        let width = width.unwrap_or(record.len());
        let mut surplus = record.iter().skip(width);
        if surplus.all(|field| field.trim_ascii().is_empty()) {
            push_fields(records, span, &record);
        } else {
            push_fields(records, span, &narrowed(&record, width, delimiter));
            let fields = record.len();
            records.mark_fault(format!("{fields} fields, but the header has {width}"));
        }
    }
}

/// A reader of only the records at `spans` of `text`.
fn reader_of(text: &[u8], spans: &[&Range<usize>], delimiter: u8) -> Reader<Cursor<Vec<u8>>> {
    let mut joined = Vec::with_capacity(text.len() + 1);
    for &span in spans {
        // The line break comes first, so that the start of a record is never taken for a BOM.
        joined.push(b'\n');
        joined.extend_from_slice(&text[span.clone()]);
    }
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(Cursor::new(joined))
}

/// A record of too many fields as one of `width`. The last keeps the surplus, so nothing is lost.
fn narrowed(record: &ByteRecord, width: usize, delimiter: u8) -> ByteRecord {
    let mut narrowed: ByteRecord = record.iter().take(width - 1).collect();
    let rest: Vec<&[u8]> = record.iter().skip(width - 1).collect();
    narrowed.push_field(&rest.join(&delimiter));
    narrowed
}

#[inline]
fn push_fields(records: &mut Records, span: &Range<usize>, record: &ByteRecord) {
    let fields = (0..record.len()).filter_map(|column| Some((column, record.range(column)?)));
    records.push_in_order(span.clone(), record.as_slice(), fields);
}
