//! The reader's half of a run: opens each input, finds its layout, and cuts it into chunks.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use super::Input;
use super::chunk::{Chunk, Item, Opened};
use super::deliver::{Piece, Plumbing};
use crate::format::{Extent, Flaw, Hints, Layout, Pick, count_lines, detect};
use crate::pipeline::{Progress, Shard, Source, StreamDigest};
use crate::{Catalog, Error, Event, Format, Job, Observer, Output, Result};

/// Detection looks no further.
pub(super) const HEAD_BYTES: usize = 1 << 20;
/// A chunk of long cases is read to hold this many, if the others take no more than so many bytes.
const CASES_PER_CHUNK: usize = 4;
const MAX_SPARE_BYTES: usize = 2 << 20;
/// No case is this long: 4096×4096 takes an eighth of it.
const MAX_CASE_BYTES: usize = 1 << 30;

/// Makes a job's `T` for an input from its name and layout, with the header that its output needs.
pub(super) type Prepare<'a, T> = &'a (dyn Fn(&str, &Layout) -> Result<(T, Vec<u8>)> + Sync);

pub(super) struct Chunks<'a, T> {
    input: &'a Input,
    catalog: &'a Catalog,
    job: Job,
    output: Output,
    prepare: Prepare<'a, T>,
    plumbing: &'a Plumbing,
    shard: Shard,
    /// The inputs not opened yet, with their sizes.
    waiting: VecDeque<(PathBuf, Option<u64>)>,
    current: Option<Reading<T>>,
    /// The first input with any content, and the header that it gave the output.
    first: Option<(Arc<Opened<T>>, Vec<u8>)>,
    /// The header of an empty input, in case there is no other.
    spare_header: Vec<u8>,
    ready: VecDeque<Item<T>>,
    /// The cases cut so far, and the ones that an earlier run has done.
    cases: u64,
    done: u64,
    piped: StreamDigest,
    /// The size of all inputs if they are files, and of those finished.
    total_bytes: Option<u64>,
    finished_bytes: u64,
}

struct Reading<T> {
    source: Source,
    input: Arc<Opened<T>>,
    /// Text that has been read and not cut, and its first line.
    text: Vec<u8>,
    line: u64,
    ended_in_return: bool,
    /// How much to read for a chunk. It follows the length of the cases, so that little is scanned twice.
    chunk_bytes: usize,
    /// The bytes and cases cut so far, and how many cases came before the end mark.
    bytes: u64,
    cases: u64,
    end_mark: Option<u64>,
}

/// Reads more, and ends the text with a line break once it is all there.
pub(super) fn fill(
    source: &mut Source,
    text: &mut Vec<u8>,
    length: usize,
    observer: &dyn Observer,
) -> Result<()> {
    if !source.is_finished {
        source.fill(text, length, observer)?;
        text.extend(source.is_finished.then_some(b'\n'));
    }
    Ok(())
}

pub(super) fn changed() -> Error {
    Error::Usage("cannot resume: the piped input has changed; --restart discards the unfinished run".into())
}

impl<'a, T> Chunks<'a, T> {
    /// It is an error if any input is missing.
    pub(super) fn new(
        input: &'a Input,
        catalog: &'a Catalog,
        job: Job,
        output: Output,
        prepare: Prepare<'a, T>,
        plumbing: &'a Plumbing,
    ) -> Result<Self> {
        let sized = input.paths().into_iter().map(|path| Source::size_of(&path).map(|size| (path, size)));
        let waiting: VecDeque<_> = sized.collect::<Result<_>>()?;
        Ok(Self {
            input,
            catalog,
            job,
            output,
            prepare,
            plumbing,
            shard: Shard::WHOLE,
            total_bytes: waiting.iter().map(|(_, size)| *size).sum(),
            waiting,
            current: None,
            first: None,
            spare_header: Vec::new(),
            ready: VecDeque::new(),
            cases: 0,
            done: 0,
            piped: StreamDigest::default(),
            finished_bytes: 0,
        })
    }

    /// Leaves out the cases that are done, and those of other shards.
    pub(super) fn start_at(&mut self, progress: &Progress, shard: Option<Shard>) {
        (self.done, self.shard) = (progress.cases, shard.unwrap_or(Shard::WHOLE));
        self.piped = StreamDigest::expecting(&progress.piped);
    }

    /// The format of the first input with any content.
    pub(super) fn format(&self) -> Option<Format> {
        self.first.as_ref().map(|(input, _)| input.layout.format)
    }

    pub(super) fn next(&mut self, observer: &dyn Observer) -> Result<Option<Item<T>>> {
        // Nothing is answered until a pipe has proved to be the one that the earlier run read.
        while self.ready.is_empty() || !self.piped.is_confirmed() {
            if let Some(reading) = self.current.take() {
                self.cut(reading, observer)?;
            } else if let Some((path, _)) = self.waiting.pop_front() {
                self.open(&path, observer)?;
            } else if !self.piped.is_confirmed() {
                return Err(changed());
            } else {
                let spare = Some(std::mem::take(&mut self.spare_header))
                    .filter(|header| !header.is_empty() && self.first.is_none());
                return Ok(spare.map(|header| Item::Ready(Piece::header(header))));
            }
        }
        Ok(self.ready.pop_front())
    }

    fn open(&mut self, path: &std::path::Path, observer: &dyn Observer) -> Result<()> {
        let (mut source, mut text) = (Source::open(path, &self.plumbing.disk)?, Vec::new());
        let earlier = self.first.as_ref().map(|(input, _)| &input.layout);
        let keys = earlier.filter(|layout| layout.format == Format::Jsonl && self.output == Output::Csv);
        let hints = Hints {
            from: self.input.format,
            job: self.job,
            wants_judge_text: self.output == Output::Judge,
            catalog: self.catalog,
            board_column: self.input.board_column.as_deref(),
            keys: keys.and_then(|layout| layout.header.as_deref()).unwrap_or_default(),
        };
        let layout = loop {
            fill(&mut source, &mut text, HEAD_BYTES, observer)?;
            let (head, extent) = match text.get(..HEAD_BYTES) {
                Some(head) => (head, Extent::Enough),
                None => (&text[..], if source.is_finished { Extent::Whole } else { Extent::SoFar }),
            };
            if let Some(layout) =
                detect(head, extent, &hints).map_err(|flaw| flaw.into_error(&source.name, &text, 1))?
            {
                break layout;
            }
        };
        let name = source.name.clone();
        layout.doubt.inspect(|doubt| observer.notice(Event::Warning(&format!("{name}: {doubt}"))));
        let (job, header) = (self.prepare)(&name, &layout)?;
        let input = Arc::new(Opened { name, layout, job });
        match &self.first {
            _ if source.is_finished && text.trim_ascii().is_empty() => self.spare_header = header,
            Some((first, first_header)) => {
                refuse_mismatch(first, &input, self.output, header != *first_header)?
            }
            None => {
                self.ready.push_back(Item::Ready(Piece::header(header.clone())));
                self.first = Some((input.clone(), header));
            }
        }
        let start = input.layout.start;
        let mut reading = Reading {
            source,
            input,
            text,
            line: 1,
            ended_in_return: false,
            chunk_bytes: self.plumbing.chunk_bytes,
            bytes: 0,
            cases: 0,
            end_mark: None,
        };
        self.take(&mut reading, start)?;
        self.current = Some(reading);
        Ok(())
    }

    /// Takes text off the front of what has been read, and returns it with its first line.
    fn take(&mut self, reading: &mut Reading<T>, length: usize) -> Result<(Vec<u8>, u64)> {
        let rest = reading.text[length..].to_vec();
        let mut text = std::mem::replace(&mut reading.text, rest);
        text.truncate(length);
        if reading.source.is_stream() && !self.piped.update(&text) {
            return Err(changed());
        }
        // A CRLF may have been cut in two.
        let first_line = reading.line - u64::from(reading.ended_in_return && text.starts_with(b"\n"));
        reading.line = first_line + count_lines(&text);
        reading.ended_in_return = text.last().map_or(reading.ended_in_return, |&last| last == b'\r');
        reading.bytes += length as u64;
        Ok((text, first_line))
    }

    /// Cuts one chunk, or finishes the input.
    fn cut(&mut self, mut reading: Reading<T>, observer: &dyn Observer) -> Result<()> {
        let mut length = reading.chunk_bytes;
        // A pipe may be waiting for the answers to what it has given, so that is cut first.
        let mut should_read = !reading.source.is_stream();
        let cut = loop {
            if should_read {
                fill(&mut reading.source, &mut reading.text, length, observer)?;
            }
            let (text, name) = (&reading.text[..length.min(reading.text.len())], &reading.source.name);
            let is_last = reading.source.is_finished && text.len() == reading.text.len();
            let line = reading.line - u64::from(reading.ended_in_return && text.starts_with(b"\n"));
            let cut = reading
                .input
                .layout
                .reader
                .cut(text, is_last)
                .map_err(|flaw| flaw.into_error(name, text, line))?;
            if cut.length > 0 {
                break cut;
            }
            if is_last {
                self.finish(reading, observer);
                return Ok(());
            }
            if text.len() >= MAX_CASE_BYTES {
                return Err(
                    Flaw::at(0, "no case ends within the limit of 1 GiB").into_error(name, text, line)
                );
            }
            length *= 1 + usize::from(text.len() == length);
            should_read = true;
        };
        let case_bytes = cut.length / cut.cases.max(1);
        reading.chunk_bytes =
            (CASES_PER_CHUNK * case_bytes).min(case_bytes + MAX_SPARE_BYTES).max(self.plumbing.chunk_bytes);
        let (text, first_line) = self.take(&mut reading, cut.length)?;
        reading.end_mark = reading.end_mark.or(cut.end_mark.map(|before| reading.cases + before as u64));
        reading.cases += cut.cases as u64;
        let (before, last_case) = (self.cases, self.cases + cut.cases as u64);
        self.cases = last_case;
        if last_case > self.done && cut.cases > 0 {
            let first_case = self.shard.first_after(before.max(self.done));
            let pick = Pick { skip: (first_case - before - 1) as usize, stride: self.shard.count as usize };
            let (input, piped, expected) =
                (reading.input.clone(), self.piped.digest(), self.expected(&reading));
            self.ready.push_back(Item::Chunk(Chunk {
                input,
                text,
                cut,
                first_line,
                pick,
                first_case,
                last_case,
                piped,
                expected,
            }));
        }
        self.current = Some(reading);
        Ok(())
    }

    /// About how many cases there are in all, by the share of the files that has been cut.
    fn expected(&self, reading: &Reading<T>) -> Option<u64> {
        let Some(total) = self.total_bytes else {
            let declared = reading.input.layout.count.as_ref().and_then(|count| count.parse::<u64>().ok());
            let is_all_read = reading.source.is_finished && self.waiting.is_empty();
            let rest = (reading.cases as f64 * reading.text.len() as f64 / reading.bytes as f64) as u64;
            // A count may be wrong, and must not talk the solver into its largest tables.
            let rest = if is_all_read {
                rest
            } else {
                declared?.checked_sub(reading.cases).filter(|&rest| rest < 1 << 32)?
            };
            return Some(self.cases + rest);
        };
        let cut_share = reading.bytes as f64 / (reading.bytes + reading.text.len() as u64) as f64;
        let covered = self.finished_bytes as f64 + reading.source.consumed() as f64 * cut_share;
        Some(((self.cases as f64 * total as f64 / covered).round() as u64).max(self.cases))
    }

    fn finish(&mut self, reading: Reading<T>, observer: &dyn Observer) {
        let (Opened { name, layout, .. }, cases) = (&*reading.input, reading.cases);
        let miscount = match (&layout.count, reading.end_mark) {
            (Some(count), _) if count.parse() != Ok(cases) => {
                Some(format!("{name}:1: the count is {count}, but the cases are {cases}"))
            }
            (_, Some(before)) if before < cases => {
                Some(format!("{name}: the end mark comes after case {before} of {cases}"))
            }
            _ => None,
        };
        let is_named = self.input.format == Some(layout.format);
        if is_named
            && matches!(layout.format, Format::Aoj0190 | Format::Hdu3600)
            && reading.end_mark.is_none()
        {
            observer.notice(Event::Warning(&format!("{name} has no end mark, so it may be cut short")));
        }
        self.finished_bytes += reading.source.consumed();
        if self.cases >= self.done || miscount.is_some() {
            let piece =
                Piece { through: self.cases, piped: Some(self.piped.digest()), miscount, ..Piece::default() };
            self.ready.push_back(Item::Ready(Piece { expected: self.expected(&reading), ..piece }));
        }
    }
}

/// Refuses an input whose answers cannot follow those of the first.
fn refuse_mismatch<T>(
    first: &Opened<T>,
    input: &Opened<T>,
    output: Output,
    headers_differ: bool,
) -> Result<()> {
    let [ours, theirs] = [&input.layout, &first.layout];
    let are_tables = (ours.format, theirs.format) == (Format::Csv, Format::Csv);
    let what = match output {
        Output::Judge if ours.format != theirs.format => "are of different judges",
        _ if (headers_differ || are_tables) && ours.plain_names() != theirs.plain_names() => {
            "have different headers"
        }
        _ => return Ok(()),
    };
    Err(Error::Usage(format!("{} and {} {what}: run them one at a time", first.name, input.name)))
}
