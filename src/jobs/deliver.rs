//! What all jobs share: their pieces of output go to the destination in order, and are counted.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::pipeline::{
    Compression, Destination, Digest, Disk, Framing, Identity, Progress, RealDisk, Target, flow,
};
use crate::{Event, Observer, Output, Result, Status};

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

/// Some output, and what it adds to the run.
#[derive(Default)]
pub(super) struct Piece {
    pub(super) text: Vec<u8>,
    /// Whether the text is the header, which a resumed run may have already.
    pub(super) is_header: bool,
    pub(super) rows: u64,
    pub(super) counts: Vec<(&'static str, u64)>,
    /// Every case up to this one is now done, and came from this much piped text.
    pub(super) through: u64,
    pub(super) piped: Option<Digest>,
    /// About how many cases there are in all.
    pub(super) expected: Option<u64>,
    /// Messages for its first few bad cases, and for a wrong count.
    pub(super) faults: Vec<String>,
    pub(super) miscount: Option<String>,
}

impl Piece {
    pub(super) fn header(text: Vec<u8>) -> Self {
        Self { text, is_header: true, ..Self::default() }
    }
}

impl Destination {
    /// The format asked for, or else the one that the file's name says, or else CSV.
    pub(super) fn output(&self, asked: Option<Output>) -> Output {
        let is_json = matches!(self.extension().as_deref(), Some("jsonl" | "ndjson"));
        asked.unwrap_or(if is_json { Output::Jsonl } else { Output::Csv })
    }
}

impl Identity {
    /// Sets the limits of a run that searches. A step limit of `None` is the input format's own.
    pub(super) fn set_limits(&mut self, max_steps: Option<Option<u32>>, time_limit: Option<Duration>) {
        let or_none = |value: Option<String>| value.unwrap_or("none".into());
        self.set("--max-steps", max_steps.map(|limit| or_none(limit.map(|steps| steps.to_string()))));
        self.set("--time-limit", Some(or_none(time_limit.map(|limit| limit.as_secs_f64().to_string()))));
    }
}

/// What a run may use. Tests shrink its chunks and break its disk.
#[derive(Clone)]
pub(super) struct Plumbing {
    pub(super) threads: usize,
    pub(super) chunk_bytes: usize,
    pub(super) disk: Arc<dyn Disk>,
}

impl Plumbing {
    pub(super) fn new(threads: usize) -> Self {
        // A chunk, its tiles and its answers should fit a core's own cache together.
        Self { threads, chunk_bytes: 128 << 10, disk: Arc::new(RealDisk) }
    }
}

/// An open destination.
pub(super) struct Delivery<'a> {
    target: Target<'a>,
    compression: Compression,
    threads: usize,
    observer: &'a dyn Observer,
    summary: Summary,
    messages: usize,
}

impl<'a> Delivery<'a> {
    /// `identity` must have every option that affects the results.
    pub(super) fn open(
        destination: &Destination,
        stream: &'a mut dyn Write,
        identity: Identity,
        inputs: &[PathBuf],
        plumbing: &Plumbing,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let target =
            Target::open(destination, stream, identity, inputs, plumbing.threads, &plumbing.disk, observer)?;
        let summary = Summary { resumed_rows: target.progress.rows, ..Summary::default() };
        Ok(Self {
            target,
            compression: destination.compression(),
            threads: plumbing.threads,
            observer,
            summary,
            messages: 0,
        })
    }

    /// How far the run has come, which is where a resumed one must start.
    pub(super) fn progress(&self) -> &Progress {
        &self.target.progress
    }

    /// Runs a [`flow`] into the destination.
    pub(super) fn run<C: Send>(
        &mut self,
        read: impl FnMut(&dyn Observer) -> Result<Option<C>> + Send,
        work: impl Fn(C, &dyn Observer, &mut dyn FnMut(Piece)) -> Result<()> + Sync,
    ) -> Result<()> {
        let compression = self.compression;
        let compressed = |piece: Piece| {
            if piece.text.is_empty() {
                piece
            } else {
                Piece { text: compression.compress(piece.text), ..piece }
            }
        };
        let work = |chunk, observer: &dyn Observer, send: &mut dyn FnMut(Piece)| {
            work(chunk, observer, &mut |piece| send(compressed(piece)))
        };
        flow(self.threads, self.observer, read, work, |piece| {
            piece.map(|piece| self.write(piece)).transpose()?;
            self.target.tick()
        })
    }

    fn write(&mut self, piece: Piece) -> Result<()> {
        if !piece.is_header || self.target.is_empty() {
            self.target.write(&piece.text)?;
        }
        let progress = &mut self.target.progress;
        progress.rows += piece.rows;
        if piece.through >= progress.cases {
            progress.cases = piece.through;
            progress.piped = piece.piped.unwrap_or_else(|| progress.piped.clone());
        }
        for (name, count) in piece.counts.into_iter().filter(|(_, count)| *count > 0) {
            *progress.counts.entry(name.into()).or_default() += count;
        }
        for fault in piece.faults.iter().take(MAX_MESSAGES - self.messages) {
            self.observer.notice(Event::Fault(fault));
            self.messages += 1;
        }
        if let Some(miscount) = &piece.miscount {
            self.observer.notice(Event::Fault(miscount));
            self.summary.miscounts += 1;
        }
        if piece.through > 0 {
            self.observer.notice(Event::Progress { cases: progress.cases, expected: piece.expected });
        }
        Ok(())
    }

    /// Ends the run. On success, `outcome` says how its rows are framed.
    pub(super) fn close(mut self, outcome: Result<Framing>) -> Result<Summary> {
        // An empty file is not valid gzip or zstd.
        let needs_frame = outcome.is_ok() && self.target.is_empty() && self.compression != Compression::None;
        let framed =
            if needs_frame { self.target.write(&self.compression.compress(Vec::new())) } else { Ok(()) };
        let Progress { rows, counts, .. } = self.target.close(framed.and(outcome))?;
        let summary = Summary { rows, counts, ..self.summary };
        let untold = summary.count(Status::Invalid).saturating_sub(self.messages as u64);
        if untold > 0 && self.messages == MAX_MESSAGES {
            self.observer.notice(Event::Fault(&format!(
                "and {untold} more invalid cases; --columns with error gives every cause"
            )));
        }
        Ok(summary)
    }
}
