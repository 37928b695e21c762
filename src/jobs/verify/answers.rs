//! A file of answers, cut into a record for each case. Unlike cases, answers may be empty, so an
//! empty line or row keeps its place wherever it could be one.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::Path;

use super::style::{Names, Records, Style};
use crate::format::{MAX_RECORD, count_lines, quoted};
use crate::jobs::chunks::{HEAD_BYTES, changed, fill};
use crate::jobs::deliver::Plumbing;
use crate::pipeline::{Source, StreamDigest};
use crate::{Error, Format, Job, Observer, Result};

const TOO_LONG: &str = "an answer is over the limit of 16 MiB";

pub(super) struct AnswerFile {
    source: Source,
    pub(super) style: Style,
    /// Why it is no table, if it is not one and has any content.
    pub(super) doubt: Option<Error>,
    /// Text that has been read, its first line, the records in it that wait, and where they end.
    text: Vec<u8>,
    line: u64,
    waiting: VecDeque<Range<usize>>,
    cut: usize,
    /// How many cases have had their answers taken.
    cases: u64,
    /// Of the answers taken, if they come from a pipe and the run's record is to tell them by it.
    pub(super) piped: Option<StreamDigest>,
}

impl AnswerFile {
    /// It is a table if it has a header of answers, unless it `is_judge_text` for certain.
    pub(super) fn open(
        path: &Path,
        names: Names,
        is_judge_text: bool,
        plumbing: &Plumbing,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (mut source, mut text) = (Source::open(path, &plumbing.disk)?, Vec::new());
        while !source.is_finished && text.len() < HEAD_BYTES {
            fill(&mut source, &mut text, HEAD_BYTES, observer)?;
        }
        let table = (!is_judge_text && !text.trim_ascii().is_empty()).then(|| Style::of_table(&text, names));
        let no_table = |cause| Error::Input { file: source.name.clone(), line: 1, cause };
        let ((style, cut), doubt) = match table.transpose().map_err(no_table) {
            Ok(table) => (table.unwrap_or((Style::Judge, 0)), None),
            Err(error) if names != [None; 2] => return Err(error),
            Err(error) => ((Style::Judge, 0), Some(error)),
        };
        Ok(Self { source, style, doubt, text, line: 1, waiting: VecDeque::new(), cut, cases: 0, piped: None })
    }

    pub(super) fn is_stream(&self) -> bool {
        self.source.is_stream()
    }

    /// The question that judge text seems to answer. It tells apart formats whose cases look alike.
    pub(super) fn job(&self) -> Job {
        match (&self.style, self.text.trim_ascii_start()) {
            (Style::Judge, [b'P', b'u', b'z', ..]) => Job::Farthest,
            (Style::Judge, [b'Y', b'E', b'S', ..] | [b'N', b'O', ..]) => Job::Solvable,
            _ => Job::Solve,
        }
    }

    /// Passes the answers through case `last`, and returns those of the cases that are `picked`.
    pub(super) fn take(
        &mut self,
        format: Format,
        last: u64,
        picked: impl Fn(u64) -> bool,
        observer: &dyn Observer,
    ) -> Result<Records> {
        let mut records = Records::default();
        for case in self.cases + 1..=last {
            let start = records.text.len();
            self.append(format, &mut records.text, observer)?;
            if let Some(piped) = &mut self.piped {
                let is_same = piped.update(&records.text[start..]) && piped.update(b"\n");
                is_same.then_some(()).ok_or_else(changed)?;
            }
            if picked(case) {
                records.spans.push(start..records.text.len())
            } else {
                records.text.truncate(start)
            }
            self.cases = case;
        }
        Ok(records)
    }

    /// The message for anything that follows the answers taken.
    pub(super) fn surplus(&mut self, observer: &dyn Observer) -> Result<Option<String>> {
        while let Some(span) = self.peek(observer)? {
            if !self.style.is_blank(&self.text[span.clone()]) {
                let (name, line, text) =
                    (&self.source.name, self.line_at(span.start), quoted(&self.text[span]));
                return Ok(Some(format!("{name}:{line}: {text} comes after the answer to the last case")));
            }
            self.waiting.pop_front();
        }
        Ok(None)
    }

    /// Appends the next case's answer to `out`.
    fn append(&mut self, format: Format, out: &mut Vec<u8>, observer: &dyn Observer) -> Result<()> {
        let (start, is_judge) = (out.len(), matches!(self.style, Style::Judge));
        let mut awaits_separator = is_judge && format.separates_answers() && self.cases > 0;
        while let Some(span) = self.peek(observer)? {
            let record = &self.text[span.clone()];
            if out.len() > start && record.trim_ascii_start().starts_with(b"Puzzle") {
                break;
            }
            self.waiting.pop_front();
            if self.style.skips(record, format)
                || (std::mem::take(&mut awaits_separator) && self.style.is_blank(record))
            {
                continue;
            }
            out.extend_from_slice(record);
            if out.len() - start > MAX_RECORD {
                return Err(self.flaw(span.start, TOO_LONG));
            }
            // An answer of several lines goes on until the heading of the next.
            if !is_judge || format.lines_per_answer() == 1 {
                break;
            }
            out.push(b'\n');
        }
        Ok(())
    }

    /// Where the next record is in the text.
    fn peek(&mut self, observer: &dyn Observer) -> Result<Option<Range<usize>>> {
        while self.waiting.is_empty() {
            self.line = self.line_at(self.cut);
            self.text.drain(..self.cut);
            // A CRLF may have been cut in two. The end of the file is always a line feed.
            let whole = self.text.strip_suffix(b"\r").unwrap_or(&self.text);
            self.cut = self.style.cut(whole, |record| self.waiting.push_back(record));
            match (self.cut, self.source.is_finished) {
                (1.., _) => {}
                (_, true) if self.text.is_empty() => break,
                (_, true) => return Err(self.flaw(0, "a quote in this record is not closed")),
                _ if self.text.len() > MAX_RECORD => return Err(self.flaw(0, TOO_LONG)),
                _ => {
                    let length = HEAD_BYTES.max(2 * self.text.len());
                    fill(&mut self.source, &mut self.text, length, observer)?;
                }
            }
        }
        Ok(self.waiting.front().cloned())
    }

    fn line_at(&self, offset: usize) -> u64 {
        self.line + count_lines(&self.text[..offset])
    }

    fn flaw(&self, offset: usize, cause: &str) -> Error {
        Error::Input { file: self.source.name.clone(), line: self.line_at(offset), cause: cause.into() }
    }
}
