//! CSV, with any of the usual delimiters.

use std::io::Cursor;
use std::ops::Range;

use csv::ByteRecord;

use super::Records;
use crate::read::chunk::{Cut, Flaw, MAX_RECORD};

impl Cut {
    /// A record for each whole row of CSV, even an empty one, and whether a quote is open in the rest.
    pub(crate) fn of_csv(text: &[u8], delimiter: u8) -> (Self, bool) {
        Self::of_csv_where(text, delimiter, |_| true)
    }

    /// A record for each whole row of CSV that passes `keep`, and whether a quote is open in the rest.
    ///
    /// The csv crate cannot say where records end without reading all their fields, which would leave
    /// that work to the one thread that cuts. This follows its rules: a quote opens only at the start
    /// of a field, or right after one that closed.
    fn of_csv_where(text: &[u8], delimiter: u8, keep: impl Fn(&[u8]) -> bool) -> (Self, bool) {
        let (mut spans, mut start, mut is_open, mut reopens_at) = (Vec::new(), 0, false, 0);
        for at in memchr::memchr3_iter(b'\n', b'\r', b'"', text) {
            match (text[at], is_open) {
                (b'"', true) => (is_open, reopens_at) = (false, at + 1),
                (b'"', false) => {
                    is_open = at == start || at == reopens_at || text[at - 1] == delimiter
                }
                (_, true) => {}
                (b'\n', false) if text[..at].ends_with(b"\r") => start = at + 1,
                (_, false) => {
                    if keep(&text[start..at]) {
                        spans.push(start..at);
                    }
                    start = at + 1;
                }
            }
        }
        (Self::of_spans(spans, start), is_open)
    }
}

/// The whole records of `text` that pass `keep`. A quote that is never closed is a flaw, once those before it are cut.
pub(super) fn cut(
    text: &[u8],
    delimiter: u8,
    is_last: bool,
    keep: impl Fn(&[u8]) -> bool,
) -> Result<Cut, Flaw> {
    let (cut, is_open) = Cut::of_csv_where(text, delimiter, keep);
    if is_open && cut.length == 0 && (is_last || text.len() > MAX_RECORD) {
        let limit = if is_last {
            ""
        } else {
            " within the limit of 16 MiB"
        };
        return Err(Flaw::at(
            0,
            format!("a quote in this record is not closed{limit}"),
        ));
    }
    let checked = if cut.length > 0 {
        &text[..cut.length]
    } else {
        text
    };
    cut.within_limit(checked)
}

/// Adds the records at `spans` of `text`. One that has more than `width` fields is marked as a fault.
pub(super) fn parse<'s>(
    text: &[u8],
    spans: impl Iterator<Item = &'s Range<usize>>,
    delimiter: u8,
    width: Option<usize>,
    records: &mut Records,
) {
    let spans: Vec<_> = spans.collect();
    // A line break comes first, so that the csv crate does not take the start of a record for a BOM.
    let mut joined = Vec::with_capacity(text.len() + 1);
    for span in &spans {
        joined.push(b'\n');
        joined.extend_from_slice(&text[(*span).clone()]);
    }
    let mut builder = csv::ReaderBuilder::new();
    let mut reader = builder
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(Cursor::new(joined));
    let mut record = ByteRecord::new();
    for span in spans {
        // The csv crate skips empty lines.
        record.clear();
        let is_read = span.is_empty() || matches!(reader.read_byte_record(&mut record), Ok(true));
        assert!(is_read, "a record was cut that the csv crate does not see");
        let width = width.unwrap_or(record.len());
        if record
            .iter()
            .skip(width)
            .all(|surplus| surplus.trim_ascii().is_empty())
        {
            records.push_fields(span.clone(), &record);
            continue;
        }
        // The columns no longer line up. The last one keeps the surplus, so nothing is lost.
        let last = record
            .iter()
            .skip(width - 1)
            .collect::<Vec<_>>()
            .join(&delimiter);
        records.push_fields(
            span.clone(),
            &record.iter().take(width - 1).chain([&last[..]]).collect(),
        );
        records.mark_fault(format!(
            "{} fields, but the header has {width}",
            record.len()
        ));
    }
}

impl Records {
    #[inline]
    pub(crate) fn push_fields(&mut self, span: Range<usize>, record: &ByteRecord) {
        self.push(
            span,
            record.as_slice(),
            (0..record.len()).filter_map(|column| Some((column, record.range(column)?))),
        );
    }
}
