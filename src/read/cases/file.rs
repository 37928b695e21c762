//! One input of cases, from the detection of its format to the check of its count.
//!
//! The *head* is the start of the input, from which its format is detected. The result is a
//! *layout*, or reading, which says how to cut and parse the cases. A judge's input may start with
//! a *count* of its cases, or close with an *end mark* such as `-1`.
//!
//! A judge is *guessed* if the input looks like its input and the user has not named it. Its
//! *rules*, which are its step limit and its way of grading, are then followed only if the count or
//! the end mark fits the cases.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use super::detect::detect;
use super::head::{Extent, Head};
use super::new_readings::new_reading;
use super::{Hints, Layout};
use crate::base::disk::Disk;
use crate::base::error::{ContentError, MiscountError};
use crate::base::{Error, Observer, Result, message};
use crate::contest::Judge;
use crate::engine::puzzle::Boards;
use crate::engine::solver::any_size;
use crate::read::buffer::{Buffer, HEAD_BYTES};
use crate::read::chunk::{Chunk, LineCounter, Selection};
use crate::read::source::Source;
use crate::read::table::open_document;
use crate::read::{DataFile, Format, Table, file_size};

/// How long a pipe is waited on for a whole head. One that is not slow is then read as a file is.
const HEAD_WAIT: Duration = Duration::from_millis(50);
/// A chunk of long cases holds up to this many, but at most `MAX_EXTRA_BYTES` beyond the first.
const CASES_PER_CHUNK: usize = 4;
const MAX_EXTRA_BYTES: usize = 2 << 20;
/// The most cases in a chunk of an input that is no table.
const MAX_CHUNK_CASES: usize = 1 << 18;
/// A file of up to this size is read once beforehand, to see whether a guessed judge's count fits.
const MAX_RECOUNTED_BYTES: u64 = 64 << 20;

/// An open input whose format is known, from which chunks of cases are cut.
pub(crate) struct CaseFile<R = Source> {
    buffer: Buffer<R>,
    layout: Layout,
    hints: Hints,
    /// The text around the cases: a count, a title and a header, or the rest of a JSON document.
    preamble: Vec<u8>,
    /// All the text taken so far, if the layout was chosen before a slow pipe had given a whole
    /// head. It is dropped once the layout has been confirmed.
    provisional: Option<Vec<u8>>,
    /// The mean length of the last chunk's cases.
    case_bytes: usize,
    /// How many cases have been cut.
    cases: u64,
    /// How many cases came before the end mark, once that has been cut.
    end_mark: Option<u64>,
}

impl CaseFile {
    /// Opens a file, or standard input, and reads as much as it takes to tell the format.
    pub(crate) fn at(
        data: &DataFile,
        hints: &Hints,
        disk: &Arc<dyn Disk>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let open = || {
            let buffer = Buffer::open_input(&data.path, hints.encoding, disk)?;
            Self::open(buffer, hints.for_file(data), observer)
        };
        let mut file = open()?;
        if file.needs_reading_ahead(data)? {
            let mut ahead = open()?;
            ahead.skip_to_end(observer)?;
            file.layout.is_judge_sure = ahead.has_fitting_count_or_mark();
        }
        Ok(file)
    }

    /// Whether to read the file once before any case is answered. Only its end shows whether a
    /// guessed judge's count or end mark fits, and the first answer depends on that.
    fn needs_reading_ahead(&self, data: &DataFile) -> Result<bool> {
        if !self.has_guessed_rules() || self.buffer.is_finished() {
            return Ok(false);
        }
        let Some(bytes) = file_size(&data.path)? else {
            return Ok(false);
        };
        // A large file with a count is not read twice, as its count is taken to fit. One with no
        // count is, as its end mark has to be seen.
        Ok(bytes <= MAX_RECOUNTED_BYTES || self.layout.count.is_none())
    }

    /// Cuts and counts all the cases, and parses none.
    fn skip_to_end(&mut self, observer: &dyn Observer) -> Result<()> {
        while self.next_chunk(HEAD_BYTES, usize::MAX, observer)?.is_some() {}
        Ok(())
    }
}

impl<R: Read> CaseFile<R> {
    /// Reads as much as it takes to tell the format.
    pub(super) fn open(
        mut buffer: Buffer<R>,
        mut hints: Hints,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut length = HEAD_BYTES;
        let mut preamble = Vec::new();
        // Each round looks at a longer head, until that settles the format.
        let (layout, extent) = loop {
            buffer.fill_within(length, HEAD_WAIT, observer)?;
            // Parquet, and a JSON object that holds the cases, are opened as tables first.
            // Detection finds them in the hints.
            if let Some(file) = buffer.parquet() {
                hints.parquet = Some(Table::of_parquet(file, hints.parquet_choice())?);
            } else if let Some(choice) = hints.document_choice()
                && let Some((table, around)) = open_document(&mut buffer, choice, observer)?
            {
                hints.document = Some(table);
                preamble = around;
            }
            let head = head_of(buffer.text(), length, buffer.is_finished(), &hints);
            if let Some(layout) = detect(&head).map_err(|flaw| buffer.error(flaw))? {
                break (layout, head.extent);
            }
            if head.extent == Extent::Part {
                length *= 2;
            }
        };
        if let Some(warning) = &layout.warning {
            observer.warn(message!(buffer.name(), ": ", warning));
        }
        preamble.extend(buffer.take(layout.start));
        let provisional = (extent == Extent::SoFar).then(|| preamble.clone());
        Ok(Self {
            buffer,
            layout,
            hints,
            preamble,
            provisional,
            case_bytes: 0,
            cases: 0,
            end_mark: None,
        })
    }

    pub(crate) fn buffer(&self) -> &Buffer<R> {
        &self.buffer
    }

    pub(crate) fn name(&self) -> &str {
        self.buffer.name()
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// What version 0.1 read otherwise in an input that has just been opened, and how it is read
    /// now. The two texts are a key and a value in the run's identity, which checkpoints store, so
    /// they must not be reworded.
    pub(crate) fn new_reading(&self) -> Option<(&'static str, &'static str)> {
        if self.has_guessed_rules() && !self.layout.is_judge_sure {
            return Some(("the rule of the guessed judge", "set aside"));
        }
        if self.hints.document.is_some() {
            return Some(("the place of the cases", "within a JSON object"));
        }
        let is_finished = self.buffer.is_finished();
        let head = head_of(self.buffer.text(), HEAD_BYTES, is_finished, &self.hints);
        // The preamble has been taken, so the cases start where this head does.
        let mut layout = self.layout.clone();
        layout.start = 0;
        new_reading(&head, &layout)
    }

    pub(crate) fn preamble(&self) -> &[u8] {
        &self.preamble
    }

    /// Refuses a header whose names must become text, and are not UTF-8.
    pub(crate) fn check_header_text(&self) -> Result<()> {
        let Some(table) = self.layout.table() else {
            return Ok(());
        };
        let checked = table.header().check_text();
        checked.map_err(|cause| self.error_at_start(cause))
    }

    /// An error about the input as a whole, which is put on its first line.
    fn error_at_start(&self, cause: ContentError) -> Error {
        Error::Input {
            file: self.name().into(),
            line: 1,
            cause,
        }
    }

    /// How many cases have been cut so far.
    pub(crate) fn cases(&self) -> u64 {
        self.cases
    }

    /// About how many cases have not been cut, if the whole input is at hand.
    pub(crate) fn cases_at_hand(&self) -> Option<u64> {
        if !self.buffer.is_finished() {
            return None;
        }
        Some(self.buffer.records_left(self.cases))
    }

    /// How many cases have not been cut, going by the count that the input declares.
    pub(crate) fn cases_declared_to_come(&self) -> Option<u64> {
        let count: u64 = self.layout.count.as_ref()?.parse().ok()?;
        count.checked_sub(self.cases)
    }

    /// The mean length of the cases that were cut last.
    pub(super) fn case_bytes(&self) -> usize {
        self.case_bytes
    }

    /// Whether an input that has just been opened has nothing in it.
    pub(crate) fn is_empty(&self) -> bool {
        self.buffer.is_finished() && self.preamble.is_empty() && !self.buffer.has_content()
    }

    /// The next cases, which take about `bytes` bytes and are no more than `limit`. `None` at the
    /// end.
    pub(crate) fn next_chunk(
        &mut self,
        bytes: usize,
        limit: usize,
        observer: &dyn Observer,
    ) -> Result<Option<Chunk>> {
        // Long cases get a longer chunk than was asked for. The unfinished case at the end of a
        // chunk is searched again for the next, so it should be a small share of the text.
        let bytes = (CASES_PER_CHUNK * self.case_bytes)
            .min(self.case_bytes + MAX_EXTRA_BYTES)
            .max(bytes);
        let limit = match self.layout.table() {
            Some(table) => limit.min(table.most_records()),
            None => limit.min(MAX_CHUNK_CASES),
        };
        let cut = |text: &[u8], is_last| self.layout.cut_at_most(text, is_last, limit);
        let chunk = self.buffer.next_chunk(bytes, limit, cut, observer)?;
        let just_taken = chunk.as_ref().map(Chunk::text).unwrap_or_default();
        self.confirm_layout(just_taken)?;
        if let Some(chunk) = &chunk {
            self.count_cases_of(chunk);
        }
        Ok(chunk)
    }

    /// Counts the cases of a chunk that has just been cut, and notes their length and any end mark.
    fn count_cases_of(&mut self, chunk: &Chunk) {
        if self.end_mark.is_none()
            && let Chunk::Text(chunk) = chunk
            && let Some(before_mark) = chunk.cut.end_mark
        {
            self.end_mark = Some(self.cases + before_mark as u64);
        }
        self.case_bytes = chunk.bytes() / chunk.len().max(1);
        self.cases += chunk.len() as u64;
    }

    /// The text of the chunk that was cut last, as the input has it. That is without the line feed
    /// that the buffer adds at the end.
    #[cfg(feature = "cli")]
    pub(crate) fn text_as_written<'a>(&self, last_chunk: &'a Chunk) -> &'a [u8] {
        let text = last_chunk.text();
        if self.buffer.is_finished() && self.buffer.text().is_empty() {
            return text.strip_suffix(b"\n").unwrap_or(text);
        }
        text
    }

    /// A slow pipe is answered before its head is all there. This keeps the text that is
    /// `just_taken` until it is. Then it detects the format again, and refuses to go on if a file
    /// of the same bytes would have had other cases.
    fn confirm_layout(&mut self, just_taken: &[u8]) -> Result<()> {
        let Some(mut text) = self.provisional.take() else {
            return Ok(());
        };
        text.extend_from_slice(just_taken);
        let has_whole_head =
            self.buffer.is_finished() || text.len() + self.buffer.text().len() >= HEAD_BYTES;
        if !has_whole_head {
            self.provisional = Some(text);
            return Ok(());
        }
        text.extend_from_slice(self.buffer.text());
        let head = head_of(&text, HEAD_BYTES, true, &self.hints);
        let settled = detect(&head)
            .map_err(|flaw| flaw.into_error(self.name(), LineCounter::of_text(&text, 1)))?;
        let Some(settled) = settled else {
            return Ok(());
        };
        if give_same_cases(&head, &self.layout, &settled)? {
            return Ok(());
        }
        let format = self.layout.format.name();
        Err(self.error_at_start(ContentError::PipeMisread { format }))
    }

    /// How the input's count or end mark disagrees with its cases, if it does. Every case must have
    /// been cut. A missing end mark is only warned of, and only if the user has named the judge.
    pub(crate) fn miscount(&self, observer: &dyn Observer) -> Option<MiscountError> {
        let name = self.name();
        let cases = self.cases;
        let named_judge = self.hints.format.and_then(Format::judge);
        let needs_end_mark = named_judge.and_then(Judge::end_mark).is_some();
        if needs_end_mark && self.end_mark.is_none() {
            observer.warn(format!("{name} has no end mark, so it may be cut short"));
        }
        if let Some(count) = &self.layout.count
            && count.parse() != Ok(cases)
        {
            return Some(MiscountError::WrongCount {
                file: name.into(),
                count: count.clone(),
                cases,
            });
        }
        if let Some(before_mark) = self.end_mark
            && before_mark < cases
        {
            return Some(MiscountError::EarlyEndMark {
                file: name.into(),
                before_mark,
                cases,
            });
        }
        None
    }

    /// Whether the input is only guessed to be a judge's, and that judge has a rule which the run
    /// would follow.
    fn has_guessed_rules(&self) -> bool {
        let Some(judge) = self.layout.format.judge() else {
            return false;
        };
        let is_guess = !self.hints.names_judge() && !judge.has_single_case();
        is_guess && self.hints.wants_judge_rules.matter_for(judge)
    }

    /// Whether a count or an end mark is there, and agrees with the cases. Every case must have
    /// been cut.
    fn has_fitting_count_or_mark(&self) -> bool {
        match &self.layout.count {
            Some(count) => count.parse() == Ok(self.cases),
            None => self.end_mark == Some(self.cases),
        }
    }

    /// Refuses an input whose end shows that a guessed judge's rules were followed when they should
    /// not have been, or the reverse. Every case must have been cut.
    pub(crate) fn confirm_judge(&self) -> Result<()> {
        let was_guess_right = self.has_fitting_count_or_mark() == self.layout.is_judge_sure;
        if !self.has_guessed_rules() || was_guess_right {
            return Ok(());
        }
        let judge = self.layout.format.name();
        let cause = match &self.layout.count {
            Some(count) => ContentError::JudgeDisproved {
                judge,
                count: count.clone(),
                cases: self.cases,
            },
            None => ContentError::JudgeProvedLate { judge },
        };
        Err(self.error_at_start(cause))
    }

    /// Whether the format's end mark has been cut.
    #[cfg(feature = "cli")]
    pub(crate) fn has_ended(&self) -> bool {
        self.end_mark.is_some()
    }
}

/// The head that is the first `length` bytes of an input, or all the `text` that has been read of
/// it if that is less. `is_finished` says whether the input has ended.
fn head_of<'a>(text: &'a [u8], length: usize, is_finished: bool, hints: &'a Hints) -> Head<'a> {
    if text.len() >= length {
        Head::new(&text[..length], Extent::Part, hints)
    } else if is_finished {
        Head::new(text, Extent::Whole, hints)
    } else {
        Head::new(text, Extent::SoFar, hints)
    }
}

/// Whether two readings find the same cases in a head.
fn give_same_cases(head: &Head, one: &Layout, other: &Layout) -> Result<bool> {
    let boards_of = |layout: &Layout| -> Result<Boards> {
        let cases = layout.parse(&head.all_cases(layout), Selection::ALL, any_size)?;
        Ok(cases.boards)
    };
    let ones = boards_of(one)?;
    let others = boards_of(other)?;
    // Two readings may leave different last cases unfinished where a part of the input ends.
    if head.extent == Extent::Whole && ones.len() != others.len() {
        return Ok(false);
    }
    let compared = ones.len().min(others.len());
    Ok((0..compared).all(|case| ones.get(case) == others.get(case)))
}
