//! The writer's half of every job: chunks of output go to the destination in order, and are
//! counted.
//!
//! A *frame* is what surrounds the rows: a header, a footer, and the *gap* that stands before each
//! row, such as the comma in a JSON array. The *sink* is the open file or stream.

use std::io::Write;
use std::path::PathBuf;

use super::checkpoint::Progress;
use super::digest::Digest;
use super::identity::Identity;
use super::sink::Sink;
use super::{Destination, Resources, Summary};
use crate::base::pipeline::run_in_order;
use crate::base::{Event, Observer, OptionName, Result, message};
use crate::engine::solver::{SavedSearches, Status};
use crate::read::Compression;
use crate::write::{Frame, Framing};

/// Faults beyond this many in one run are only counted.
pub(super) const MAX_MESSAGES: usize = 20;

/// Some rows of the output, and what they add to the run.
#[derive(Default)]
pub(super) struct OutputChunk {
    /// The rows as their writer made them.
    pub(super) text: Vec<u8>,
    pub(super) rows: u64,
    /// What it adds to the run's named counts, such as those of each status.
    pub(super) counts: Vec<(&'static str, u64)>,
    /// Every case up to this one is now done.
    pub(super) last_case: u64,
    /// The digest of the piped text that those cases came from.
    pub(super) piped: Option<Digest>,
    /// About how many cases there are in all.
    pub(super) expected_cases: Option<u64>,
    /// Messages for its first few bad cases.
    pub(super) faults: Vec<String>,
    /// The message for an input whose count disagrees with its cases.
    pub(super) miscount: Option<String>,
}

/// What a job's reader hands on.
pub(super) enum Work<T> {
    /// How the output starts and ends. It comes once, before any rows.
    Start(Frame),
    /// Something for a worker to do.
    Task(T),
    /// Output that needs no work.
    Ready(OutputChunk),
}

/// What the workers hand on.
enum Made {
    Start(Frame),
    /// Rows whose text is compressed, if the output is.
    Rows(OutputChunk),
}

/// Takes each chunk of output that a worker makes.
pub(super) type Emit<'a> = &'a mut dyn FnMut(OutputChunk);

/// An open destination.
pub(super) struct JobOutput<'a> {
    sink: Sink<'a>,
    frame: Frame,
    compression: Compression,
    threads: usize,
    observer: &'a dyn Observer,
    summary: Summary,
    /// How many faults the observer has been told of.
    messages: usize,
    /// Long searches that record their positions here are kept in the checkpoint.
    pub(super) searches: SavedSearches,
}

impl<'a> JobOutput<'a> {
    /// Opens the destination, and takes up the earlier run if it is to be resumed.
    pub(super) fn open(
        destination: &Destination,
        stream: &'a mut dyn Write,
        identity: Identity,
        inputs: &[PathBuf],
        resources: &Resources,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let threads = resources.threads;
        let sink = Sink::open(
            destination,
            stream,
            identity,
            inputs,
            threads,
            &resources.disk,
            observer,
        )?;
        if let Some(count) = sink.progress.counts.get(Status::GaveUp.name()) {
            observer.warn(message!(
                "the {count} cases that were given up earlier are not tried again; ",
                OptionName::Restart,
                " tries them"
            ));
        }
        let searches = SavedSearches::default();
        searches.load(&sink.progress.unfinished);
        Ok(Self {
            summary: Summary {
                resumed_rows: sink.progress.rows,
                ..Summary::default()
            },
            sink,
            frame: Frame::default(),
            compression: destination.compression(),
            threads,
            observer,
            messages: 0,
            searches,
        })
    }

    /// How far the run has come, which is where a resumed one must start.
    pub(super) fn progress(&self) -> &Progress {
        &self.sink.progress
    }

    /// Calls `read` on one thread until it ends, and `work` on every worker, and writes what they
    /// make.
    pub(super) fn run<T: Send>(
        &mut self,
        read: impl FnMut(&dyn Observer) -> Result<Option<Work<T>>> + Send,
        work: impl Fn(T, &dyn Observer, Emit) -> Result<()> + Sync,
    ) -> Result<()> {
        let compression = self.compression;
        let compressed = |mut chunk: OutputChunk| {
            if !chunk.text.is_empty() {
                chunk.text = compression.compress(chunk.text);
            }
            Made::Rows(chunk)
        };
        let on_worker = |item, observer: &dyn Observer, send: &mut dyn FnMut(Made)| {
            match item {
                Work::Start(frame) => send(Made::Start(frame)),
                Work::Ready(chunk) => send(compressed(chunk)),
                Work::Task(task) => work(task, observer, &mut |chunk| send(compressed(chunk)))?,
            }
            Ok(())
        };
        run_in_order(self.threads, self.observer, read, on_worker, |made| {
            match made {
                Some(Made::Start(frame)) => self.start(frame)?,
                Some(Made::Rows(chunk)) => self.write(chunk)?,
                // The workers are still busy, but a long search may have come further.
                None => {}
            }
            self.record_unfinished_searches();
            self.sink.save_if_due()
        })
    }

    /// Writes an output whose chunks need no work.
    pub(super) fn copy(
        &mut self,
        frame: Frame,
        mut read: impl FnMut(&dyn Observer) -> Result<Option<OutputChunk>> + Send,
    ) -> Result<()> {
        self.start(frame)?;
        self.run(
            |observer| Ok(read(observer)?.map(Work::Ready)),
            // There are no tasks, so this is never called.
            |(), _, _| Ok(()),
        )
    }

    /// Takes the output's frame, and writes its header unless an earlier run has. For a journal, it
    /// also tells the sink how to make Parquet from that at the end.
    pub(super) fn start(&mut self, frame: Frame) -> Result<()> {
        let is_journal = frame.framing == Framing::Journal;
        #[cfg(feature = "parquet")]
        if is_journal {
            let threads = self.threads;
            let observer = self.observer;
            self.sink.convert_with(Box::new(move |journal, out, name| {
                crate::write::parquet::finish(journal, out, name, threads, observer)
            }))?;
        }
        // A journal gets its header even when it is resumed. Repeating it does no harm, and the
        // header that an earlier release wrote says less.
        if !frame.header.is_empty() && (self.sink.is_empty() || is_journal) {
            self.sink
                .write(&self.compression.compress(frame.header.clone()))?;
        }
        self.frame = frame;
        Ok(())
    }

    /// Writes a chunk after the gap that its first row needs, and then counts and reports it.
    fn write(&mut self, chunk: OutputChunk) -> Result<()> {
        let is_first_row = self.sink.progress.rows == 0;
        let gap = self.frame.framing.gap(is_first_row);
        if chunk.text.is_empty() || gap.is_empty() {
            self.sink.write(&chunk.text)?;
        } else {
            // They are one write, so that no checkpoint has the gap without the rows.
            let gap = self.compression.compress(gap.into());
            self.sink.write(&[&gap[..], &chunk.text].concat())?;
        }
        self.count(&chunk);
        self.report(&chunk);
        Ok(())
    }

    /// Adds a chunk that has been written to the run's progress.
    fn count(&mut self, chunk: &OutputChunk) {
        let progress = &mut self.sink.progress;
        progress.rows += chunk.rows;
        if chunk.last_case >= progress.cases {
            progress.cases = chunk.last_case;
            if let Some(piped) = &chunk.piped {
                progress.piped = piped.clone();
            }
        }
        for &(name, count) in &chunk.counts {
            if count > 0 {
                *progress.counts.entry(name.into()).or_default() += count;
            }
        }
    }

    /// Tells the observer of a chunk that has been counted.
    fn report(&mut self, chunk: &OutputChunk) {
        for fault in chunk.faults.iter().take(MAX_MESSAGES - self.messages) {
            self.observer.notice(Event::Fault(fault));
            self.messages += 1;
        }
        if let Some(miscount) = &chunk.miscount {
            self.observer.notice(Event::Fault(miscount));
            self.summary.miscounts += 1;
        }
        if chunk.last_case > 0 {
            let cases = self.sink.progress.cases;
            self.observer.notice(Event::Progress {
                cases,
                expected: chunk.expected_cases,
            });
        }
    }

    /// Copies into the progress how far the searches of unwritten cases have come, so that the next
    /// checkpoint has that.
    fn record_unfinished_searches(&mut self) {
        self.sink.progress.unfinished = self.searches.after(self.sink.progress.cases);
    }

    /// Writes the footer, unless an earlier run has.
    fn finish(&mut self) -> Result<()> {
        self.observer.notice(Event::Finishing);
        let progress = &self.sink.progress;
        let footer = if progress.rows == 0 {
            &self.frame.footer_without_rows
        } else {
            &self.frame.footer
        };
        // An empty file is not valid gzip or zstd, so it gets even an empty footer.
        if progress.has_footer || (footer.is_empty() && !self.sink.is_empty()) {
            return Ok(());
        }
        self.sink
            .write(&self.compression.compress(footer.clone()))?;
        self.sink.progress.has_footer = !footer.is_empty();
        Ok(())
    }

    /// Ends a run that has had this `outcome`. After an error, it keeps what can be resumed.
    pub(super) fn close(mut self, outcome: Result<()>) -> Result<Summary> {
        let outcome = outcome.and_then(|()| self.finish());
        self.record_unfinished_searches();
        let Progress { rows, counts, .. } =
            self.sink.close(outcome.map(|()| self.frame.framing))?;
        let summary = Summary {
            rows,
            counts,
            ..self.summary
        };
        let unreported = summary
            .count(Status::Invalid)
            .saturating_sub(self.messages as u64);
        if unreported > 0 && self.messages == MAX_MESSAGES {
            let message = message!(
                "and {unreported} more invalid cases; add error to ",
                OptionName::Columns,
                " to see every cause"
            );
            self.observer.notice(Event::Fault(message.as_str()));
        }
        Ok(summary)
    }
}
