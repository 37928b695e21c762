//! CSV, with any of the usual delimiters.

use std::io::Cursor;
use std::ops::Range;

use csv::ByteRecord;

use super::board::not_a_tile;
use super::lines::is_filler;
use super::scan::tile;
use super::{Cases, Cut, Flaw, Pick, Reader};

pub(super) struct Delimited {
    pub(super) delimiter: u8,
    /// How many columns the header has.
    pub(super) width: usize,
    /// The column of the board, or the columns of its cells.
    pub(super) board: Vec<usize>,
}

/// Where each record that ends in `text` is, without its line break, and then where the unfinished
/// rest starts and whether a quote is open in it.
///
/// The csv crate cannot say where records end without reading all their fields, which would leave
/// that work to the one thread that cuts. This follows its rules: a quote opens only at the start
/// of a field, or right after one that closed.
pub(crate) fn csv_records(text: &[u8], delimiter: u8, mut record: impl FnMut(Range<usize>)) -> (usize, bool) {
    let (mut start, mut is_open, mut reopens_at) = (0, false, 0);
    for at in memchr::memchr3_iter(b'\n', b'\r', b'"', text) {
        match (text[at], is_open) {
            (b'"', true) => (is_open, reopens_at) = (false, at + 1),
            (b'"', false) => is_open = at == start || at == reopens_at || text[at - 1] == delimiter,
            (_, true) => {}
            (_, false) => record(std::mem::replace(&mut start, at + 1)..at),
        }
    }
    (start, is_open)
}

pub(super) fn cut_records(text: &[u8], delimiter: u8, is_last: bool) -> Result<Cut, Flaw> {
    let mut spans = Vec::new();
    let (length, is_open) = csv_records(text, delimiter, |record| {
        if !text[record.clone()].iter().all(|&byte| is_filler(byte) || byte == delimiter) {
            spans.push(record);
        }
    });
    spans.iter().try_for_each(Flaw::check_length)?;
    let is_too_long = Flaw::check_length(&(length..text.len()));
    if is_open && spans.is_empty() && (is_last || is_too_long.is_err()) {
        let limit = if is_last { "" } else { " within the limit of 16 MiB" };
        return Err(Flaw::at(length, format!("a quote in this record is not closed{limit}")));
    }
    is_too_long.or_else(|flaw| if spans.is_empty() { Err(flaw) } else { Ok(()) })?;
    Ok(Cut::of_spans(spans, length))
}

/// Gives `visit` the fields of each record at `spans`.
pub(crate) fn for_each_record<'s>(
    text: &[u8],
    spans: impl Iterator<Item = &'s Range<usize>>,
    delimiter: u8,
    mut visit: impl FnMut(&Range<usize>, &ByteRecord),
) {
    let spans: Vec<_> = spans.collect();
    // A line break comes first, lest the csv crate take the start of a record for a BOM.
    let mut joined = Vec::with_capacity(text.len() + 1);
    for span in &spans {
        joined.push(b'\n');
        joined.extend_from_slice(&text[(*span).clone()]);
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(Cursor::new(joined));
    let mut record = ByteRecord::new();
    for span in spans {
        assert!(
            matches!(reader.read_byte_record(&mut record), Ok(true)),
            "a record was cut that csv does not see"
        );
        visit(span, &record);
    }
}

/// Refuses a record that has anything beyond the `width` columns of its header.
#[inline]
pub(crate) fn check_width(record: &ByteRecord, width: usize) -> Result<(), String> {
    if record.iter().skip(width).all(|surplus| surplus.trim_ascii().is_empty()) {
        return Ok(());
    }
    Err(format!("{} fields, but the header has {width}", record.len()))
}

/// Adds the board that is in one field, or has a cell in each of several.
pub(super) fn push_fields<'f>(
    mut fields: impl ExactSizeIterator<Item = &'f [u8]> + Clone,
    offset: usize,
    cases: &mut Cases,
) {
    if fields.len() == 1 {
        return cases.push_text(fields.next().unwrap_or_default(), offset);
    }
    cases.written.tiles.clear();
    cases.written.rows.clear();
    cases.written.rows.push(fields.len());
    let read = fields.clone().map(<[u8]>::trim_ascii).try_for_each(|cell| {
        cases.written.tiles.push(tile(cell).ok_or_else(|| not_a_tile(cell))?);
        Ok(())
    });
    if let Err(cause) = read.and_then(|()| cases.push_written()) {
        cases.push_fault(cause, &fields.collect::<Vec<_>>().join(&b' '), offset);
    }
}

impl Reader for Delimited {
    fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        cut_records(text, self.delimiter, is_last)
    }

    fn parse(&self, cut: &Cut, pick: Pick, cases: &mut Cases) {
        for_each_record(cases.text, pick.of(&cut.spans), self.delimiter, |span, record| {
            let field = |column| record.get(column).unwrap_or_default();
            let Err(cause) = check_width(record, self.width) else {
                (0..self.width).for_each(|column| cases.fields.push_field(field(column)));
                return push_fields(self.board.iter().copied().map(field), span.start, cases);
            };
            // The columns no longer line up. The last one keeps the surplus, so nothing is lost.
            (0..self.width - 1).for_each(|column| cases.fields.push_field(field(column)));
            cases
                .fields
                .push_field(&record.iter().skip(self.width - 1).collect::<Vec<_>>().join(&self.delimiter));

            cases.push_fault(cause, &cases.text[span.clone()], span.start);
        });
    }
}
