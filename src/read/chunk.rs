//! Whole records, cut off the front of an input.

use std::ops::Range;

use super::scan::{count_lines, lines, whole_lines};
use crate::base::{Error, Message};

/// The longest line or record, outside the judge formats and `grid`.
pub(super) const MAX_RECORD: usize = 16 << 20;

/// The whole records at the start of some text.
#[derive(Default)]
pub(crate) struct Cut {
    /// How many bytes they take.
    pub(crate) length: usize,
    /// How many they are.
    pub(crate) records: usize,
    /// Where each one is. It is empty for the judge formats, whose cases are found by counting tokens.
    pub(super) spans: Vec<Range<usize>>,
    /// How many of them come before the format's end mark, if the end mark is in this text.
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

    /// Refuses a record of `text` that is over the limit, even one that is still unfinished.
    pub(super) fn within_limit(self, text: &[u8]) -> Result<Self, Flaw> {
        let unfinished = self.length..text.len();
        let spans = self
            .spans
            .iter()
            .chain([&unfinished])
            .take_while(|_| text.len() > MAX_RECORD);
        let too_long = spans
            .filter(|span| span.len() > MAX_RECORD)
            .map(|span| span.start)
            .min();
        match too_long {
            Some(start) => Err(Flaw::at(
                start,
                "a line or record is over the limit of 16 MiB",
            )),
            None => Ok(self),
        }
    }

    /// Makes each two spans one record. A last one that is left over waits for its partner, unless the
    /// text `is_last`.
    pub(super) fn in_pairs(mut self, is_last: bool) -> Self {
        let is_odd = self.spans.len() % 2 == 1;
        self.length = self
            .spans
            .pop_if(|_| is_odd && !is_last)
            .map_or(self.length, |span| span.start);
        Self {
            records: self.spans.len().div_ceil(2),
            ..self
        }
    }

    /// Keeps only the records whose text passes `keep`.
    pub(super) fn retain(mut self, text: &[u8], keep: impl Fn(&[u8]) -> bool) -> Self {
        self.spans.retain(|span| keep(&text[span.clone()]));
        Self::of_spans(self.spans, self.length)
    }
}

/// A fault that spoils all the text from `offset` on.
#[derive(Debug)]
pub(crate) struct Flaw {
    offset: usize,
    cause: Message,
}

impl Flaw {
    pub(crate) fn at(offset: usize, cause: impl Into<Message>) -> Self {
        Self {
            offset,
            cause: cause.into(),
        }
    }

    /// Its cause, for text that is no file and so has no lines to name.
    pub(super) fn into_cause(self) -> String {
        self.cause.to_string()
    }

    /// The error, given the `text` that the flaw is in and the line on which that text starts.
    pub(super) fn into_error(self, file: &str, text: &[u8], first_line: u64) -> Error {
        Error::Input {
            file: file.into(),
            line: first_line + count_lines(&text[..self.offset]),
            cause: self.cause,
        }
    }
}

/// Some whole records, as text.
#[derive(Default)]
pub(crate) struct Chunk {
    pub(crate) text: Vec<u8>,
    pub(crate) cut: Cut,
    pub(super) first_line: u64,
}

impl Chunk {
    /// A record for each line of some text that is not empty.
    pub(crate) fn of_lines(text: &[u8]) -> Self {
        let text = [text, b"\n"].concat();
        Self {
            cut: Cut::of_lines_where(&text, |line| !line.is_empty()),
            text,
            first_line: 1,
        }
    }

    /// The text of each record.
    pub(crate) fn records(&self) -> impl Iterator<Item = &[u8]> {
        self.cut.spans.iter().map(|span| &self.text[span.clone()])
    }

    /// Makes the text from `start` on a record.
    pub(super) fn end_record(&mut self, start: usize) {
        self.cut.spans.push(start..self.text.len());
        (self.cut.length, self.cut.records) = (self.text.len(), self.cut.spans.len());
    }

    /// The error for a flaw in this chunk of `file`.
    pub(crate) fn error(&self, file: &str, flaw: Flaw) -> Error {
        flaw.into_error(file, &self.text, self.first_line)
    }
}

/// Which records of a chunk are wanted: a resumed run skips some, and a shard takes every `stride`th.
#[derive(Clone, Copy)]
pub(crate) struct Selection {
    pub(crate) skip: usize,
    pub(crate) stride: usize,
}

impl Selection {
    pub(crate) const ALL: Self = Self { skip: 0, stride: 1 };
    pub(super) const FIRST: Self = Self {
        skip: 0,
        stride: usize::MAX,
    };

    pub(crate) fn of<T>(self, records: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        records.into_iter().skip(self.skip).step_by(self.stride)
    }
}
