//! Where results go: a stream, or a file that appears whole and can be resumed until it does.
//!
//! What is written may be a *journal*, from which the output is made once it is whole.

mod partial;
mod resumable;
mod stream;

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use resumable::{ResumableFile, Start};
use stream::Stream;

use super::Destination;
use super::checkpoint::Progress;
use super::destination::Place;
use super::identity::Identity;
use crate::base::disk::Disk;
use crate::base::error::ResumeError;
use crate::base::{Observer, Result};
use crate::write::Framing;

/// Makes an output from its whole journal. It is given the journal, the file to write, and the
/// output's name for messages.
pub(super) type Converter<'a> = Box<dyn Fn(&File, &File, &str) -> Result<()> + 'a>;

/// The open destination of a run.
pub(super) struct Sink<'a> {
    target: Target<'a>,
    /// What has been written. The caller keeps it up to date after each write.
    pub(super) progress: Progress,
}

enum Target<'a> {
    Stream(Stream<'a>),
    File(Box<ResumableFile<'a>>),
    /// A shard that an earlier run has finished. The job passes over all its cases, and nothing is
    /// written.
    FinishedShard,
}

impl<'a> Sink<'a> {
    /// Opens the destination, and finds where the run is to start.
    pub(super) fn open(
        destination: &Destination,
        stream: &'a mut dyn Write,
        identity: Identity,
        inputs: &[PathBuf],
        threads: usize,
        disk: &Arc<dyn Disk>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let path = match destination.open(stream, inputs)? {
            Place::File(path) => path,
            Place::Stream { name, stream } => {
                if destination.resumes() {
                    return Err(ResumeError::NotAFile.into());
                }
                return Ok(Self {
                    target: Target::Stream(Stream::new(name, stream)),
                    progress: Progress::default(),
                });
            }
        };
        let mut file = ResumableFile::lock(path, destination, identity, disk.clone())?;
        match file.start(destination.unfinished, inputs, threads, observer) {
            Ok(Start::From(progress)) => Ok(Self {
                target: Target::File(file.into()),
                progress,
            }),
            Ok(Start::AlreadyFinished(progress)) => {
                file.remove_if_empty();
                Ok(Self {
                    target: Target::FinishedShard,
                    progress,
                })
            }
            Err(error) => {
                file.remove_if_empty();
                Err(error)
            }
        }
    }

    /// Makes all that is written a journal, from which `converter` makes the output at the end.
    pub(super) fn convert_with(&mut self, converter: Converter<'a>) -> Result<()> {
        match &mut self.target {
            Target::Stream(stream) => stream.convert_with(converter)?,
            Target::File(file) => file.convert_with(converter),
            Target::FinishedShard => {}
        }
        Ok(())
    }

    /// Whether nothing has been written, by this run or one that it resumes. For a stream, only
    /// rows count.
    pub(super) fn is_empty(&self) -> bool {
        match &self.target {
            Target::Stream(_) => self.progress.rows == 0,
            Target::File(file) => file.is_empty(),
            Target::FinishedShard => false,
        }
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.target {
            Target::Stream(stream) => stream.write(bytes),
            Target::File(file) => file.write(bytes),
            Target::FinishedShard => Ok(()),
        }
    }

    /// Makes a checkpoint if one is due.
    pub(super) fn save_if_due(&mut self) -> Result<()> {
        if let Target::File(file) = &mut self.target {
            file.save_if_due(&self.progress)?;
        }
        Ok(())
    }

    /// Completes the output if the run succeeded, and else keeps what can be resumed. The `outcome`
    /// of a run that succeeded is the framing of its rows.
    pub(super) fn close(self, outcome: Result<Framing>) -> Result<Progress> {
        match self.target {
            Target::Stream(stream) => {
                outcome?;
                stream.finish()?;
            }
            Target::File(file) => file.close(outcome, &self.progress)?,
            Target::FinishedShard => {
                outcome?;
            }
        }
        Ok(self.progress)
    }
}
