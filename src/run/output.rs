//! The writer's half of every job: chunks of output go to the destination in order, and are counted.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use super::Resources;
use crate::base::pipeline::run_in_order;
use crate::base::{Event, Observer, Result};
use crate::engine::solver::{SavedSearches, Status};
use crate::read::Compression;
use crate::run::Destination;
use crate::run::checkpoint::{Identity, Progress};
use crate::run::digest::Digest;
use crate::run::shard::Framing;
use crate::run::sink::Sink;
use crate::write::Output;

/// Faults beyond this many in one run are only counted.
pub(super) const MAX_MESSAGES: usize = 20;

/// What a finished run did, including any earlier run that it resumed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// How many rows were written.
    pub rows: u64,
    /// How many of them an earlier run wrote.
    pub resumed_rows: u64,
    /// How many inputs had a count or end mark that disagrees with their cases.
    pub miscounts: u64,
    pub(crate) counts: BTreeMap<String, u64>,
}

impl Summary {
    /// How many cases ended with this status.
    pub fn count(&self, status: Status) -> u64 {
        self.named(status.name())
    }

    /// One of the counts that a job keeps by name.
    pub(crate) fn named(&self, name: &str) -> u64 {
        self.counts.get(name).copied().unwrap_or(0)
    }

    /// Whether every case was answered, and the input was sound.
    pub fn is_clean(&self) -> bool {
        self.miscounts + self.count(Status::Invalid) + self.count(Status::GaveUp) == 0
    }
}

/// Some text for the output, and what it adds to the run.
#[derive(Default)]
pub(super) struct OutputChunk {
    pub(super) text: Vec<u8>,
    /// Whether the text is the header, which a resumed run may have already.
    pub(super) is_header: bool,
    pub(super) rows: u64,
    /// What it adds to the run's named counts, such as those of each status.
    pub(super) counts: Vec<(&'static str, u64)>,
    /// Every case up to this one is now done.
    pub(super) last_case: u64,
    /// The digest of the piped text that those cases came from.
    pub(super) piped: Option<Digest>,
    /// About how many cases there are in all.
    pub(super) expected_cases: Option<u64>,
    /// Messages for its first few bad cases, and for a wrong count.
    pub(super) faults: Vec<String>,
    pub(super) miscount: Option<String>,
}

impl OutputChunk {
    pub(super) fn header(text: Vec<u8>) -> Self {
        Self {
            text,
            is_header: true,
            ..Self::default()
        }
    }
}

/// What a job's reader hands on.
pub(super) enum Work<T> {
    /// Something for a worker to do.
    Task(T),
    /// Output that needs no work.
    Ready(OutputChunk),
}

/// Takes each chunk of output that a worker makes.
pub(super) type Emit<'a> = &'a mut dyn FnMut(OutputChunk);

/// How the rows of a table are told apart, if it is text.
pub(super) fn table_framing(output: Output) -> Framing {
    if output.delimiter().is_some() {
        Framing::Csv
    } else {
        Framing::ONE_LINE
    }
}

/// An open destination.
pub(super) struct JobOutput<'a> {
    sink: Sink<'a>,
    /// Whether the rows, which come as JSON Lines, are written as one array.
    is_json_array: bool,
    /// Whether a resumed run writes its header again. A journal that an earlier release began lacks what that says.
    repeats_header: bool,
    compression: Compression,
    threads: usize,
    observer: &'a dyn Observer,
    summary: Summary,
    messages: usize,
    /// Long searches that record their positions here are kept in the checkpoint.
    pub(super) searches: SavedSearches,
}

impl<'a> JobOutput<'a> {
    /// `identity` must have every option that affects the results, `--to` among them.
    pub(super) fn open(
        destination: &Destination,
        stream: &'a mut dyn Write,
        identity: Identity,
        inputs: &[PathBuf],
        Resources { threads, disk, .. }: &Resources,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let (format, threads) = (identity.output(), *threads);
        let mut sink = Sink::open(
            destination,
            stream,
            identity,
            inputs,
            threads,
            disk,
            observer,
        )?;
        if format == Some(Output::Parquet) {
            sink.convert_with(Box::new(move |journal, out, name| {
                crate::write::parquet::finish(journal, out, name, threads, observer)
            }))?;
        }
        if let Some(count) = sink.progress.counts.get(Status::GaveUp.name()) {
            let message = format!(
                "the {count} cases that were given up earlier are not tried again; --restart tries them"
            );
            observer.notice(Event::Warning(&message));
        }
        let summary = Summary {
            resumed_rows: sink.progress.rows,
            ..Summary::default()
        };
        let searches = SavedSearches::default();
        searches.load(&sink.progress.unfinished);
        Ok(Self {
            searches,
            sink,
            compression: destination.compression(),
            is_json_array: format == Some(Output::Json),
            repeats_header: format == Some(Output::Parquet),
            threads,
            observer,
            summary,
            messages: 0,
        })
    }

    /// How far the run has come, which is where a resumed one must start.
    pub(super) fn progress(&self) -> &Progress {
        &self.sink.progress
    }

    /// Calls `read` on one thread until it ends, and `work` on every worker, and writes what they make.
    pub(super) fn run<T: Send>(
        &mut self,
        read: impl FnMut(&dyn Observer) -> Result<Option<Work<T>>> + Send,
        work: impl Fn(T, &dyn Observer, Emit) -> Result<()> + Sync,
    ) -> Result<()> {
        let (compression, is_json_array) = (self.compression, self.is_json_array);
        let work = |item, observer: &dyn Observer, send: Emit| {
            let mut emit = |chunk: OutputChunk| match chunk.text.is_empty() {
                true => send(chunk),
                false if is_json_array => {
                    let rows =
                        Vec::from_iter(chunk.text.trim_ascii_end().split(|&byte| byte == b'\n'));
                    send(OutputChunk {
                        text: compression.compress(rows.join(&b",\n"[..])),
                        ..chunk
                    })
                }
                false => send(OutputChunk {
                    text: compression.compress(chunk.text),
                    ..chunk
                }),
            };
            match item {
                Work::Task(task) => return work(task, observer, &mut emit),
                Work::Ready(chunk) => emit(chunk),
            }
            Ok(())
        };
        run_in_order(self.threads, self.observer, read, work, |chunk| {
            chunk.map(|chunk| self.write(chunk)).transpose()?;
            self.sink.progress.unfinished = self.searches.after(self.sink.progress.cases);
            self.sink.save_if_due()
        })
    }

    /// Writes chunks that need no work.
    pub(super) fn copy(
        &mut self,
        mut read: impl FnMut(&dyn Observer) -> Result<Option<OutputChunk>> + Send,
    ) -> Result<()> {
        self.run(
            |observer| Ok(read(observer)?.map(Work::Ready)),
            |(), _, _| Ok(()),
        )
    }

    fn write(&mut self, chunk: OutputChunk) -> Result<()> {
        if self.is_json_array && !chunk.text.is_empty() {
            let before = if self.sink.is_empty() { "[\n" } else { ",\n" };
            self.sink
                .write(&[self.compression.compress(before.into()), chunk.text].concat())?;
        } else if !chunk.is_header || self.repeats_header || self.sink.is_empty() {
            self.sink.write(&chunk.text)?;
        }
        let progress = &mut self.sink.progress;
        progress.rows += chunk.rows;
        if chunk.last_case >= progress.cases {
            progress.cases = chunk.last_case;
            progress.piped = chunk.piped.unwrap_or_else(|| progress.piped.clone());
        }
        for (name, count) in chunk.counts.into_iter().filter(|(_, count)| *count > 0) {
            *progress.counts.entry(name.into()).or_default() += count;
        }
        for fault in chunk.faults.iter().take(MAX_MESSAGES - self.messages) {
            self.observer.notice(Event::Fault(fault));
            self.messages += 1;
        }
        if let Some(miscount) = &chunk.miscount {
            self.observer.notice(Event::Fault(miscount));
            self.summary.miscounts += 1;
        }
        if chunk.last_case > 0 {
            self.observer.notice(Event::Progress {
                cases: progress.cases,
                expected: chunk.expected_cases,
            });
        }
        Ok(())
    }

    fn write_footer(&mut self) -> Result<()> {
        let footer = match (self.is_json_array, self.sink.is_empty()) {
            _ if self.sink.progress.has_footer => return Ok(()),
            (true, true) => "[]\n",
            (true, false) => "\n]\n",
            // An empty file is not valid gzip or zstd.
            (false, true) => "",
            (false, false) => return Ok(()),
        };
        self.sink.write(&self.compression.compress(footer.into()))?;
        self.sink.progress.has_footer = self.is_json_array;
        Ok(())
    }

    /// Ends the run. On success, `outcome` says how its rows are framed.
    pub(super) fn close(mut self, outcome: Result<Framing>) -> Result<Summary> {
        if outcome.is_ok() {
            self.observer.notice(Event::Finishing);
        }
        let outcome = outcome.and_then(|framing| self.write_footer().map(|()| framing));
        self.sink.progress.unfinished = self.searches.after(self.sink.progress.cases);
        let Progress { rows, counts, .. } = self.sink.close(outcome)?;
        let summary = Summary {
            rows,
            counts,
            ..self.summary
        };
        let unreported = summary
            .count(Status::Invalid)
            .saturating_sub(self.messages as u64);
        if unreported > 0 && self.messages == MAX_MESSAGES {
            let message = format!(
                "and {unreported} more invalid cases; add error to --columns to see every cause"
            );
            self.observer.notice(Event::Fault(&message));
        }
        Ok(summary)
    }
}
