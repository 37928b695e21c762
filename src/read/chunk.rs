//! Whole records, cut off the front of an input.
//!
//! An *offset* tells where something is in a chunk. In text it counts bytes from the chunk's start.
//! In Parquet it is the number of a row in the file.
//!
//! A *record* is the text or the row of one case or answer, and its *place* is its position in its
//! chunk, from 0. The *digest* of a pipe is a hash of what it has given, by which a later run can
//! tell that it has the same input.

use std::borrow::Cow;
use std::ops::Range;

use super::row_chunk::RowChunk;
use super::scan::{count_lines, lines, whole_lines};
use crate::base::Error;
use crate::base::error::ContentError;

/// The longest line or record, outside the judge formats and `grid`.
pub(super) const MAX_RECORD: usize = 16 << 20;

/// Some whole records, which have not been parsed yet.
pub(crate) enum Chunk {
    Text(TextChunk),
    Rows(RowChunk),
}

impl Default for Chunk {
    fn default() -> Self {
        Self::Text(TextChunk::default())
    }
}

impl Chunk {
    /// A record for each line of `text` that is not empty.
    pub(crate) fn of_lines(text: &[u8]) -> Self {
        let text = [text, b"\n"].concat();
        Self::Text(TextChunk {
            cut: Cut::of_lines_where(&text, |line| !line.is_empty()),
            text,
            first_line: 1,
        })
    }

    /// How many records it has.
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Text(chunk) => chunk.cut.records,
            Self::Rows(rows) => rows.len(),
        }
    }

    /// The length of its text, or about how much memory its rows will take.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Text(chunk) => chunk.text.len(),
            Self::Rows(rows) => rows.bytes(),
        }
    }

    /// Its text. Rows of Parquet have none.
    pub(super) fn text(&self) -> &[u8] {
        match self {
            Self::Text(chunk) => &chunk.text,
            Self::Rows(_) => b"",
        }
    }

    /// The text of each record. Rows of Parquet give nothing.
    pub(crate) fn records(&self) -> impl Iterator<Item = &[u8]> {
        let spans = match self {
            Self::Text(chunk) => &chunk.cut.spans[..],
            Self::Rows(_) => &[],
        };
        spans.iter().map(|span| &self.text()[span.clone()])
    }

    /// Whether all its fields are sure to be UTF-8 once they are parsed. That is always so for
    /// Parquet.
    pub(crate) fn is_utf8(&self) -> bool {
        str::from_utf8(self.text()).is_ok()
    }

    /// The bytes that stand for this chunk in the digest of a pipe.
    pub(crate) fn for_digest(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Text(chunk) => Cow::Borrowed(&chunk.text),
            Self::Rows(rows) => Cow::Owned(rows.for_digest()),
        }
    }

    /// The bytes that stand for the record at `place` in the digest of a pipe.
    pub(crate) fn record_for_digest(&self, place: usize) -> Cow<'_, [u8]> {
        match self {
            Self::Text(chunk) => Cow::Borrowed(chunk.record(place)),
            Self::Rows(rows) => Cow::Owned(rows.row_for_digest(place)),
        }
    }

    pub(super) fn line_counter(&self) -> LineCounter<'_> {
        match self {
            Self::Text(chunk) => LineCounter::of_text(&chunk.text, chunk.first_line),
            Self::Rows(_) => LineCounter::Rows,
        }
    }

    /// The error for a flaw in this chunk of `file`.
    pub(crate) fn error(&self, file: &str, flaw: Flaw) -> Error {
        flaw.into_error(file, self.line_counter())
    }
}

/// Some whole records of text.
#[derive(Default)]
pub(crate) struct TextChunk {
    pub(super) text: Vec<u8>,
    pub(super) cut: Cut,
    pub(super) first_line: u64,
}

impl TextChunk {
    /// The text of the record at `place`.
    pub(super) fn record(&self, place: usize) -> &[u8] {
        &self.text[self.cut.spans[place].clone()]
    }

    /// Makes one more record of the text from `start` to its end, which the caller has just
    /// appended.
    pub(super) fn end_record(&mut self, start: usize) {
        self.cut.spans.push(start..self.text.len());
        self.cut.length = self.text.len();
        self.cut.records = self.cut.spans.len();
    }
}

/// Finds the line that a message gives for an offset.
pub(super) enum LineCounter<'a> {
    /// The byte at `offset` in `text` is on this `line`. Later lines are counted from there.
    Text {
        text: &'a [u8],
        offset: usize,
        line: u64,
    },
    /// Each row of Parquet counts as a line.
    Rows,
}

impl<'a> LineCounter<'a> {
    pub(super) fn of_text(text: &'a [u8], first_line: u64) -> Self {
        Self::Text {
            text,
            offset: 0,
            line: first_line,
        }
    }

    /// The line at the offset `wanted`, which must not be before the last one that was asked for.
    pub(super) fn line_at(&mut self, wanted: usize) -> u64 {
        match self {
            Self::Text { text, offset, line } => {
                *line += count_lines(&text[*offset..wanted]);
                *offset = wanted;
                *line
            }
            Self::Rows => wanted as u64 + 1,
        }
    }
}

/// The whole records at the start of some text.
#[derive(Default)]
pub(crate) struct Cut {
    /// How many bytes they take.
    pub(crate) length: usize,
    /// How many they are.
    pub(crate) records: usize,
    /// Where each one is, or each half of one after [`Self::in_pairs`]. It is empty for the judge
    /// formats, whose cases are found by counting tokens.
    pub(super) spans: Vec<Range<usize>>,
    /// How many of them come before the end mark, if that is in this text. The end mark is the
    /// token that follows a judge's last case, such as `-1`.
    pub(super) end_mark: Option<usize>,
}

impl Cut {
    pub(super) fn of_spans(spans: Vec<Range<usize>>, length: usize) -> Self {
        Self {
            length,
            records: spans.len(),
            spans,
            end_mark: None,
        }
    }

    /// A record for each whole line, even an empty one.
    pub(crate) fn of_lines(text: &[u8]) -> Self {
        Self::of_lines_where(text, |_| true)
    }

    /// A record for each whole line that passes `keep`.
    pub(super) fn of_lines_where(text: &[u8], keep: impl Fn(&[u8]) -> bool) -> Self {
        let spans = lines(text).filter(|line| keep(&text[line.clone()]));
        Self::of_spans(spans.collect(), whole_lines(text).len())
    }

    /// Refuses a record of `text` that is longer than [`MAX_RECORD`], even one that is still
    /// unfinished.
    pub(super) fn within_limit(self, text: &[u8]) -> Result<Self, Flaw> {
        if text.len() <= MAX_RECORD {
            return Ok(self);
        }
        let unfinished = self.length..text.len();
        for span in self.spans.iter().chain([&unfinished]) {
            if span.len() > MAX_RECORD {
                return Err(Flaw::at(span.start, ContentError::RecordTooLong));
            }
        }
        Ok(self)
    }

    /// Makes each two spans one record. A last one that is left over waits for its partner, unless
    /// the text `is_last`.
    pub(super) fn in_pairs(mut self, is_last: bool) -> Self {
        let is_odd = self.spans.len() % 2 == 1;
        if is_odd
            && !is_last
            && let Some(left_over) = self.spans.pop()
        {
            self.length = left_over.start;
        }
        self.records = self.spans.len().div_ceil(2);
        self
    }

    /// Keeps only the records whose text passes `keep`.
    pub(super) fn retain(mut self, text: &[u8], keep: impl Fn(&[u8]) -> bool) -> Self {
        self.spans.retain(|span| keep(&text[span.clone()]));
        Self::of_spans(self.spans, self.length)
    }
}

/// A fault that spoils all of an input from `offset` on.
#[derive(Debug)]
pub(crate) struct Flaw {
    offset: usize,
    /// It is boxed to keep the results of the loops that cut records small.
    cause: Box<ContentError>,
}

impl Flaw {
    pub(crate) fn at(offset: usize, cause: impl Into<ContentError>) -> Self {
        Self {
            offset,
            cause: Box::new(cause.into()),
        }
    }

    /// Its cause, for text that is no file and so has no lines to name.
    pub(super) fn into_cause(self) -> ContentError {
        *self.cause
    }

    /// The error that names the `file` and the line. `lines` must count the lines of the text that
    /// the offset is in.
    pub(super) fn into_error(self, file: &str, mut lines: LineCounter) -> Error {
        Error::Input {
            file: file.into(),
            line: lines.line_at(self.offset),
            cause: *self.cause,
        }
    }
}

/// Which records of a chunk are wanted: a resumed run skips some, and a shard takes every
/// `stride`th.
#[derive(Clone, Copy)]
pub(crate) struct Selection {
    pub(crate) skip: usize,
    pub(crate) stride: usize,
}

impl Selection {
    pub(crate) const ALL: Self = Self { skip: 0, stride: 1 };
    /// Only the first record, as no chunk is as long as this stride.
    pub(super) const FIRST: Self = Self {
        skip: 0,
        stride: usize::MAX,
    };

    /// The wanted ones among some `records`.
    pub(crate) fn of<T>(self, records: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        records.into_iter().skip(self.skip).step_by(self.stride)
    }
}
