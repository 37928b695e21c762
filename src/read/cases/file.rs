//! One input of cases, from the detection of its format to the check of its count.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use super::detect::detect;
use super::head::{Extent, Head};
use super::new_readings::new_reading;
use super::{Hints, Layout};
use crate::base::disk::Disk;
use crate::base::{Error, Observer, Result};
use crate::engine::solver::any_size;
use crate::read::buffer::{Buffer, HEAD_BYTES};
use crate::read::chunk::{Chunk, Flaw, Selection};
use crate::read::source::Source;
use crate::read::table::{DocumentChoice, open_document};
use crate::read::{DataFile, Format, Table, file_size};

/// How long a pipe is waited on for a whole head. One that is not slow is then read as a file is.
const HEAD_WAIT: Duration = Duration::from_millis(50);
/// A chunk of long cases holds up to this many, but at most `MAX_EXTRA_BYTES` beyond the first.
const CASES_PER_CHUNK: usize = 4;
const MAX_EXTRA_BYTES: usize = 2 << 20;
const MAX_CHUNK_CASES: usize = 1 << 18;
/// A file of up to this size is read once beforehand, to see whether a guessed judge's count fits.
const MAX_RECOUNTED_BYTES: u64 = 64 << 20;

pub(crate) struct CaseFile<R = Source> {
    buffer: Buffer<R>,
    layout: Layout,
    hints: Hints,
    /// The text that is around the cases: a count, a title and a header, or the rest of a JSON document.
    preamble: Vec<u8>,
    /// The text taken so far, for as long as the layout rests on less than a whole head.
    provisional: Option<Vec<u8>>,
    /// The mean length of the last chunk's cases.
    case_bytes: usize,
    /// How many cases have been cut, and how many came before the end mark.
    cases: u64,
    end_mark: Option<u64>,
}

/// The first `length` bytes of an input, of which `text` has been read.
fn head_of<'a>(text: &'a [u8], length: usize, is_finished: bool, hints: &'a Hints) -> Head<'a> {
    match text.get(..length) {
        Some(part) => Head::new(part, Extent::Part, hints),
        None => Head::new(
            text,
            if is_finished {
                Extent::Whole
            } else {
                Extent::SoFar
            },
            hints,
        ),
    }
}

/// What is known about a JSON object that may hold the cases, unless the input is known to be something else.
fn document_choice(hints: &Hints) -> Option<DocumentChoice<'_>> {
    let may_be_json = matches!(hints.format, None | Some(Format::Json | Format::Jsonl));
    (may_be_json && !hints.has_pairs && hints.document.is_none()).then_some(DocumentChoice {
        format: hints.format,
        board_column: hints.columns.board.as_deref(),
        catalog: &hints.catalog,
    })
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
            Self::open(
                Buffer::open_input(&data.path, hints.encoding, disk)?,
                hints.for_file(data),
                observer,
            )
        };
        let mut file = open()?;
        // Only the end of a file shows whether a count or an end mark fits, and the first answer depends on that.
        let is_cheap_or_needed =
            |bytes| bytes <= MAX_RECOUNTED_BYTES || file.layout.count.is_none();
        if file.has_guessed_rules()
            && !file.buffer.is_finished()
            && file_size(&data.path)?.is_some_and(is_cheap_or_needed)
        {
            let mut whole = open()?;
            while whole
                .next_chunk(HEAD_BYTES, usize::MAX, observer)?
                .is_some()
            {}
            file.layout.is_judge_sure = whole.has_fitting_count_or_mark();
        }
        Ok(file)
    }
}

impl<R: Read> CaseFile<R> {
    /// Reads as much as it takes to tell the format.
    pub(crate) fn open(
        mut buffer: Buffer<R>,
        mut hints: Hints,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut length = HEAD_BYTES;
        let mut preamble = Vec::new();
        let (layout, extent) = loop {
            buffer.fill_within(length, HEAD_WAIT, observer)?;
            if let Some(choice) = document_choice(&hints)
                && let Some((table, around)) = open_document(&mut buffer, choice, observer)?
            {
                hints.document = Some(table);
                preamble = around;
            }
            hints.parquet = Table::of_parquet(
                &mut buffer,
                hints.keys.as_ref(),
                &hints.columns.of_folders,
                hints.keeps_notes,
                observer,
            )?;
            let head = head_of(buffer.text(), length, buffer.is_finished(), &hints);
            match detect(&head).map_err(|flaw| buffer.error(flaw))? {
                Some(layout) => break (layout, head.extent),
                None if head.extent == Extent::Part => length *= 2,
                None => {}
            }
        };
        if let Some(warning) = &layout.warning {
            observer.warn(format!("{}: {warning}", buffer.name()));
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

    /// For an input that has just been opened: what version 0.1 read otherwise, and how it is read now.
    pub(crate) fn new_reading(&self) -> Option<(&'static str, &'static str)> {
        if self.has_guessed_rules() && !self.layout.is_judge_sure {
            return Some(("the rule of the guessed judge", "set aside"));
        }
        if self.hints.document.is_some() {
            return Some(("the place of the cases", "within a JSON object"));
        }
        let head = head_of(
            self.buffer.text(),
            HEAD_BYTES,
            self.buffer.is_finished(),
            &self.hints,
        );
        new_reading(
            &head,
            &Layout {
                start: 0,
                ..self.layout.clone()
            },
        )
    }

    pub(crate) fn preamble(&self) -> &[u8] {
        &self.preamble
    }

    /// Refuses a header whose names must become text, and are not UTF-8.
    pub(crate) fn check_header_text(&self) -> Result<()> {
        let Some(table) = self.layout.table() else {
            return Ok(());
        };
        table.header().check_text().map_err(|cause| Error::Input {
            file: self.name().into(),
            line: 1,
            cause,
        })
    }

    /// How many cases have been cut so far.
    pub(crate) fn cases(&self) -> u64 {
        self.cases
    }

    /// The mean length of the cases that were cut last.
    pub(super) fn case_bytes(&self) -> usize {
        self.case_bytes
    }

    /// Whether an input that has just been opened has nothing in it.
    pub(crate) fn is_empty(&self) -> bool {
        self.buffer.is_finished()
            && self.preamble.is_empty()
            && self.buffer.text().trim_ascii().is_empty()
    }

    /// The next cases, which take about `bytes` bytes and are no more than `limit`. `None` at the end.
    pub(crate) fn next_chunk(
        &mut self,
        bytes: usize,
        limit: usize,
        observer: &dyn Observer,
    ) -> Result<Option<Chunk>> {
        // Reading several long cases at once keeps the text that is searched twice small.
        let bytes = (CASES_PER_CHUNK * self.case_bytes)
            .min(self.case_bytes + MAX_EXTRA_BYTES)
            .max(bytes);
        let limit = limit.min(
            self.layout
                .table()
                .map_or(MAX_CHUNK_CASES, Table::most_records),
        );
        let chunk = self.buffer.next_chunk(
            bytes,
            |text, is_last| self.layout.cut_at_most(text, is_last, limit),
            observer,
        )?;
        self.confirm_layout(chunk.as_ref().map_or(&[], |chunk| &chunk.text))?;
        if let Some(Chunk { cut, .. }) = &chunk {
            self.case_bytes = cut.length / cut.records.max(1);
            self.end_mark = self
                .end_mark
                .or(cut.end_mark.map(|before| self.cases + before as u64));
            self.cases += cut.records as u64;
        }
        Ok(chunk)
    }

    /// A slow pipe is answered before its head is all there. Once it is, this refuses to go on if a
    /// file of the same bytes would have had other cases.
    fn confirm_layout(&mut self, just_taken: &[u8]) -> Result<()> {
        let Some(taken) = &mut self.provisional else {
            return Ok(());
        };
        taken.extend_from_slice(just_taken);
        if !self.buffer.is_finished() && taken.len() + self.buffer.text().len() < HEAD_BYTES {
            return Ok(());
        }
        let text = [&std::mem::take(taken)[..], self.buffer.text()].concat();
        self.provisional = None;
        let head = head_of(&text, HEAD_BYTES, true, &self.hints);
        let Some(settled) = detect(&head).map_err(|flaw| flaw.into_error(self.name(), &text, 1))?
        else {
            return Ok(());
        };
        let parse = |layout: &Layout| {
            layout.parse(&head.chunk(layout, usize::MAX), Selection::ALL, any_size)
        };
        let (early, late) = (parse(&self.layout)?.boards, parse(&settled)?.boards);
        // Two readings may leave different last cases unfinished where the head ends.
        let compared = if head.extent == Extent::Whole {
            early.len().max(late.len())
        } else {
            early.len().min(late.len())
        };
        if (0..compared)
            .all(|case| case < early.len().min(late.len()) && early.get(case) == late.get(case))
        {
            return Ok(());
        }
        let cause = format!(
            "the first lines of this pipe were read as {}, but what followed does not fit that reading: \
             say how to read it with --from, --header or --board-column",
            self.layout.format.name()
        );
        Err(Flaw::at(0, cause).into_error(self.name(), &text, 1))
    }

    /// Once every case has been cut: how the input's count or end mark disagrees with them, if it does.
    pub(crate) fn miscount(&self, observer: &dyn Observer) -> Option<String> {
        let (name, cases) = (self.name(), self.cases);
        let needs_end_mark = self
            .hints
            .format
            .and_then(|format| format.judge()?.end_mark())
            .is_some();
        if needs_end_mark && self.end_mark.is_none() {
            observer.warn(format!("{name} has no end mark, so it may be cut short"));
        }
        match (&self.layout.count, self.end_mark) {
            (Some(count), _) if count.parse() != Ok(cases) => Some(format!(
                "{name}:1: the count is {count}, but the cases are {cases}"
            )),
            (_, Some(before)) if before < cases => Some(format!(
                "{name}: the end mark comes after case {before} of {cases}"
            )),
            _ => None,
        }
    }

    /// Whether the input is only guessed to be a judge's, and that judge has a rule which the run would follow.
    fn has_guessed_rules(&self) -> bool {
        let Some(judge) = self.layout.format.judge() else {
            return false;
        };
        let is_guess = !self.hints.names_judge() && !judge.has_single_case();
        is_guess && self.hints.wants_judge_rules.matter_for(judge)
    }

    /// Once every case has been cut: whether a count or an end mark is there, and agrees with them.
    fn has_fitting_count_or_mark(&self) -> bool {
        match &self.layout.count {
            Some(count) => count.parse() == Ok(self.cases),
            None => self.end_mark == Some(self.cases),
        }
    }

    /// Once every case has been cut, refuses an input whose end shows that its judge was guessed wrongly.
    pub(crate) fn confirm_judge(&self) -> Result<()> {
        let fits = self.has_fitting_count_or_mark();
        if !self.has_guessed_rules() || fits == self.layout.is_judge_sure {
            return Ok(());
        }
        let judge = self.layout.format.name();
        let finding = match &self.layout.count {
            Some(count) => {
                format!(
                    "the count is {count} but the cases are {}, so they may not be for",
                    self.cases
                )
            }
            None => "the end mark shows only now that these cases are for".into(),
        };
        let advice = format!(
            "give --from {judge} for its rules, or set them with --max-steps and, for verify, --require"
        );
        Err(Error::Input {
            file: self.name().into(),
            line: 1,
            cause: format!("{finding} the judge {judge}: {advice}").into(),
        })
    }

    /// Whether the format's end mark has been cut.
    pub(crate) fn has_ended(&self) -> bool {
        self.end_mark.is_some()
    }
}
