//! The text of a Parquet file, which is a line for each row with nothing but that row's number.
//!
//! Every reader can then cut, count and shard Parquet as it does text, and the worker that parses some
//! lines decodes their rows. A line is padded to about the size of a row, so that a chunk's length says
//! how much memory it will take.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::sync::Arc;

use super::{Header, ParquetFile, RangeIndex, Records, json};
use crate::base::Result;

/// Parquet's mark, and the first byte of the page or footer that follows it.
pub(crate) const PARQUET_START: &[u8] = b"PAR1\x15";

pub(crate) struct RowLines {
    pub(crate) file: Arc<ParquetFile>,
    rows: Range<u64>,
    text: Cursor<Vec<u8>>,
}

impl RowLines {
    pub(crate) fn new(rows: Range<u64>, file: Arc<ParquetFile>) -> Self {
        Self {
            rows,
            file,
            text: Cursor::default(),
        }
    }
}

impl Read for RowLines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64 {
            self.text.set_position(0);
            let text = self.text.get_mut();
            let width = self.file.line_bytes();
            text.clear();
            for row in self.rows.by_ref().take((64_usize << 10).div_ceil(width)) {
                let start = text.len();
                text.extend_from_slice(itoa::Buffer::new().format(row).as_bytes());
                // A pipe is known by the hash of its text, so that must depend on the file's contents.
                text.extend_from_slice(self.file.fingerprint().as_bytes());
                text.resize(text.len().max(start + width), b' ');
                text.push(b'\n');
            }
        }
        self.text.read(buffer)
    }
}

/// Adds the rows that the lines at `spans` name, with each field as a JSON value.
pub(super) fn parse<'s>(
    file: &ParquetFile,
    index: Option<&RangeIndex>,
    text: &[u8],
    spans: impl Iterator<Item = &'s Range<usize>>,
    header: &Header,
    records: &mut Records,
) -> Result<()> {
    // Only answers that are missing at the end have no line.
    let (present, absent): (Vec<_>, Vec<_>) = spans.partition(|span| span.end > span.start);
    let row = |span: &&Range<usize>| {
        let digits = text[span.start..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit());
        digits.fold(0, |row, digit| 10 * row + u64::from(digit - b'0'))
    };
    let (mut spans, mut typed, mut fields) = (
        present.iter(),
        std::mem::take(&mut records.typed),
        Vec::new(),
    );
    let names = header.own().strings();
    file.read(
        &Vec::from_iter(present.iter().map(row)),
        &mut typed,
        &mut |values, ends| {
            fields.clear();
            for (column, &end) in ends.iter().enumerate() {
                let start = column.checked_sub(1).map_or(0, |before| ends[before]);
                fields.push((column, start..end));
                json::find_nested(
                    &names[column],
                    &values[start..end],
                    values,
                    header,
                    &mut fields,
                );
            }
            let span = spans.next().expect("there is a line for each row");
            let mut values = Cow::Borrowed(values);
            if let Some(index) = index {
                let start = values.len();
                values
                    .to_mut()
                    .extend(itoa::Buffer::new().format(index.label(row(span))).bytes());
                fields.push((ends.len(), start..values.len()));
            }
            records.push((*span).clone(), &values, fields.drain(..));
        },
    )?;
    absent
        .into_iter()
        .for_each(|span| records.push(span.clone(), b"", std::iter::empty()));
    records.typed = typed;
    Ok(())
}
