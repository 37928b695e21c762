//! Where results go: a stream, or a file that appears whole and can be resumed until it does.
//!
//! Text for `OUT` is appended to `OUT.partial`, which is locked. Now and then that is synced, and
//! only then does `OUT.resume` record its length and hash. So whatever stops the run, the record
//! describes a start of the partial file, and a resumed run cuts the file back to it.
//!
//! The text may be a *journal*, from which the output is made once it is whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use same_file::Handle;

use super::Shard;
use super::UnfinishedRun;
use super::checkpoint::{Checkpoint, Progress, VERSION, read_side_file, to_json};
use super::digest::{Digest, StreamDigest};
use super::identity::Identity;
use super::shard::Manifest;
use crate::base::disk::{Disk, draft_of};
use crate::base::{Error, Event, Observer, Result};
use crate::run::Destination;
use crate::run::destination::{Place, beside};
use crate::write::Framing;

/// Writes the output that is called so to the second file, given its whole journal in the first.
pub(crate) type Converter<'a> = Box<dyn Fn(&File, &File, &str) -> Result<()> + 'a>;

pub(crate) struct Sink<'a> {
    writer: Writer<'a>,
    converter: Option<Converter<'a>>,
    /// What has been written. The caller keeps it up to date after each write.
    pub(crate) progress: Progress,
}

enum Writer<'a> {
    Stream {
        name: String,
        stream: Box<dyn Write + 'a>,
        journal: Option<File>,
    },
    File(Box<ResumableFile>),
    /// A shard that an earlier run has finished. The job passes over all its cases, and nothing is written.
    Finished,
}

struct ResumableFile {
    path: PathBuf,
    partial: File,
    disk: Arc<dyn Disk>,
    identity: Identity,
    shard: Option<Shard>,
    output: StreamDigest,
    is_resumed: bool,
    interval: Duration,
    /// When the last checkpoint was made, and how many bytes it covers.
    saved: (Instant, u64),
    /// After a failed sync the system may have dropped the data, and a second would not say so.
    has_failed_sync: bool,
}

impl<'a> Sink<'a> {
    /// Opens the destination, and finds where the run is to start.
    pub(crate) fn open(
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
            Place::Stream { .. } if destination.resumes() => {
                return Err(Error::Usage("--resume needs -o with a regular file".into()));
            }
            Place::Stream { name, stream } => {
                return Ok(Self {
                    writer: Writer::Stream {
                        name,
                        stream,
                        journal: None,
                    },
                    converter: None,
                    progress: Progress::default(),
                });
            }
        };
        let mut file = ResumableFile {
            partial: lock_partial(&path)?,
            path,
            disk: disk.clone(),
            identity,
            shard: destination.shard,
            output: StreamDigest::default(),
            is_resumed: false,
            interval: destination.interval,
            saved: (Instant::now(), 0),
            has_failed_sync: false,
        };
        let begun = file
            .identity
            .read_inputs(inputs, threads, observer)
            .and_then(|()| {
                match destination
                    .resumes()
                    .then(|| file.finished_shard(observer))
                    .transpose()?
                    .flatten()
                {
                    Some(progress) => Ok((progress, true)),
                    None => Ok((file.begin(destination, observer)?, false)),
                }
            });
        if !matches!(begun, Ok((_, false)))
            && file.partial.metadata().is_ok_and(|data| data.len() == 0)
        {
            let _ = fs::remove_file(file.side_file(".partial"));
        }
        let (progress, is_finished) = begun?;
        let writer = if is_finished {
            Writer::Finished
        } else {
            Writer::File(file.into())
        };
        Ok(Self {
            writer,
            converter: None,
            progress,
        })
    }

    /// Makes all that is written a journal.
    pub(crate) fn convert_with(&mut self, converter: Converter<'a>) -> Result<()> {
        if let Writer::Stream { journal, .. } = &mut self.writer {
            *journal = Some(temporary_file()?);
        }
        self.converter = Some(converter);
        Ok(())
    }

    /// Whether nothing has been written, by this run or one that it resumes.
    pub(crate) fn is_empty(&self) -> bool {
        match &self.writer {
            Writer::Stream { .. } => self.progress.rows == 0,
            Writer::File(file) => file.output.digest().bytes == 0,
            Writer::Finished => false,
        }
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.writer {
            Writer::Stream {
                journal: Some(journal),
                ..
            } => journal.write_all(bytes).map_err(Error::temporary_file),
            Writer::Stream { name, stream, .. } => stream
                .write_all(bytes)
                .and_then(|()| stream.flush())
                .map_err(Error::writing(name)),
            Writer::File(file) => {
                file.disk
                    .write(&file.partial, bytes)
                    .map_err(Error::writing(file.path.display()))?;
                file.output.update(bytes);
                Ok(())
            }
            Writer::Finished => Ok(()),
        }
    }

    /// Makes a checkpoint if one is due.
    pub(crate) fn save_if_due(&mut self) -> Result<()> {
        match &mut self.writer {
            Writer::File(file)
                if file.saved.0.elapsed() >= file.interval
                    && (file.saved.1 < file.output.digest().bytes
                        || !self.progress.unfinished.is_empty()) =>
            {
                file.save(&self.progress)
            }
            _ => Ok(()),
        }
    }

    /// Gives the file its name if the run succeeded, and else keeps what can be resumed.
    pub(crate) fn close(self, outcome: Result<Framing>) -> Result<Progress> {
        let mut file = match (self.writer, &self.converter) {
            (Writer::File(file), _) => file,
            (
                Writer::Stream {
                    name,
                    mut stream,
                    journal: Some(journal),
                },
                Some(convert),
            ) => {
                let mut converted = outcome.and_then(|_| temporary_file())?;
                convert(&journal, &converted, &name)?;
                let copied = converted
                    .rewind()
                    .and_then(|()| io::copy(&mut converted, &mut stream));
                return copied
                    .and_then(|_| stream.flush())
                    .map(|()| self.progress)
                    .map_err(Error::writing(name));
            }
            _ => return outcome.map(|_| self.progress),
        };
        match outcome
            .and_then(|framing| file.finish(&self.progress, framing, self.converter.as_ref()))
        {
            Ok(()) => Ok(self.progress),
            // These errors come again unless the input or the options change, and then nothing can be resumed.
            Err(error) if error.is_mistake() && !file.is_resumed => Err(file.discard(error)),
            Err(error)
                if self.progress.rows == 0
                    && self.progress.unfinished.is_empty()
                    && !matches!(error, Error::Interrupted) =>
            {
                Err(file.discard(error))
            }
            Err(error) => {
                // Cutting off a torn write may also make room for the record on a full disk.
                let _ = file
                    .partial
                    .set_len(file.output.digest().bytes)
                    .map(|()| file.save(&self.progress));
                Err(error)
            }
        }
    }
}

fn temporary_file() -> Result<File> {
    tempfile::tempfile().map_err(Error::temporary_file)
}

/// Opens and locks the partial file of `output`.
fn lock_partial(output: &Path) -> Result<File> {
    let path = beside(output, ".partial");
    loop {
        let opened = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path);
        let file = opened.map_err(Error::writing(output.display()))?;
        // Some network file systems have no locks, which is no reason not to run.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::Usage(format!(
                "another run is writing {}",
                output.display()
            )));
        }
        // The run that held the lock may have just given this file its final name.
        let ours = file
            .try_clone()
            .and_then(Handle::from_file)
            .map_err(Error::writing(output.display()))?;
        if Handle::from_path(&path).is_ok_and(|named| named == ours) {
            return Ok(file);
        }
    }
}

impl ResumableFile {
    fn side_file(&self, suffix: &str) -> PathBuf {
        beside(&self.path, suffix)
    }

    /// The identity in the checkpoint, where the shard is one more option.
    fn sharded_identity(&self) -> Identity {
        let mut identity = self.identity.clone();
        identity.set("--shard", self.shard);
        identity
    }

    /// The progress of an earlier run that finished this same shard, if its part is unchanged.
    fn finished_shard(&self, observer: &dyn Observer) -> Result<Option<Progress>> {
        let is_finished = self.path.is_file() && !self.side_file(".resume").exists();
        let (Some(shard), true, Ok(manifest)) = (self.shard, is_finished, Manifest::of(&self.path))
        else {
            return Ok(None);
        };
        match manifest.progress_for(shard, &self.identity) {
            Some(progress) if manifest.describes(&self.path, observer)? => {
                observer.notice(Event::AlreadyFinished { path: &self.path });
                Ok(Some(progress))
            }
            _ => Ok(None),
        }
    }

    fn begin(&mut self, destination: &Destination, observer: &dyn Observer) -> Result<Progress> {
        let name = self.path.display().to_string();
        let refuse = |reason: String| {
            Error::Usage(format!(
                "cannot resume {name}: {reason}; --restart discards the unfinished run"
            ))
        };
        let earlier = if destination.unfinished == UnfinishedRun::Restart {
            Ok(None)
        } else {
            read_side_file::<Checkpoint>(&self.side_file(".resume"))
        };
        let progress = match earlier.map_err(|error| refuse(error.to_string()))? {
            Some(earlier) if destination.resumes() => {
                let (ours, theirs) = (self.sharded_identity(), &earlier.identity);
                let difference = match ours.allows_as_long(theirs) {
                    true => ours
                        .without_time_limit()
                        .difference(&theirs.without_time_limit()),
                    false => ours.difference(theirs),
                };
                difference.map_or(Ok(()), |difference| Err(refuse(difference)))?;
                if !self.recover(&earlier, observer)? {
                    return Err(refuse(format!(
                        "{} is missing or has changed",
                        self.side_file(".partial").display()
                    )));
                }
                observer.notice(Event::Resuming {
                    case: earlier.progress.cases + 1,
                });
                self.is_resumed = true;
                earlier.progress
            }
            Some(Checkpoint {
                progress: Progress {
                    rows: rows @ 1.., ..
                },
                ..
            }) => {
                let advice = "--resume goes on with it, and --restart discards it";
                return Err(Error::Usage(format!(
                    "{name} has an unfinished run with {rows} cases done: {advice}"
                )));
            }
            _ => Progress::default(),
        };
        // The record must stop describing old text before that is cut off.
        self.save(&progress)?;
        self.disk.sync_folder(&self.path);
        let length = self.output.digest().bytes;
        let cut = self
            .partial
            .set_len(length)
            .and_then(|()| self.partial.seek(SeekFrom::Start(length)));
        cut.map(|_| progress).map_err(Error::writing(name))
    }

    /// Hashes the text that a checkpoint describes. Returns whether it is all there.
    fn recover(&mut self, earlier: &Checkpoint, observer: &dyn Observer) -> Result<bool> {
        // A run may have been stopped between renaming its text and removing its record.
        let is_renamed = self.partial.metadata().is_ok_and(|data| data.len() == 0)
            && self
                .path
                .metadata()
                .is_ok_and(|data| data.len() == earlier.output.bytes);
        let copy = |partial: &mut File| {
            io::copy(&mut File::open(&self.path)?, partial).and_then(|_| partial.rewind())
        };
        is_renamed
            .then(|| copy(&mut self.partial))
            .transpose()
            .map_err(Error::writing(self.path.display()))?;
        let text = (&self.partial).take(earlier.output.bytes);
        self.output = StreamDigest::of(text, &self.side_file(".partial"), &*self.disk, observer)?;
        Ok(self.output.digest() == earlier.output)
    }

    fn sync(&mut self) -> io::Result<()> {
        let synced = if self.has_failed_sync {
            Err(io::Error::other("a sync has failed"))
        } else {
            self.disk.sync(&self.partial)
        };
        self.has_failed_sync = synced.is_err();
        synced
    }

    fn save(&mut self, progress: &Progress) -> Result<()> {
        let checkpoint = Checkpoint {
            version: VERSION,
            identity: self.sharded_identity(),
            progress: progress.clone(),
            output: self.output.digest(),
        };
        let saved = self.sync().and_then(|()| {
            self.disk
                .replace(&self.side_file(".resume"), &to_json(&checkpoint))
        });
        self.saved = (Instant::now(), checkpoint.output.bytes);
        saved.map_err(Error::writing(self.path.display()))
    }

    fn finish(
        &mut self,
        progress: &Progress,
        framing: Framing,
        converter: Option<&Converter>,
    ) -> Result<()> {
        self.save(progress)?;
        let converted = converter.map(|convert| self.convert(convert)).transpose()?;
        let (failed, manifest_path) = (
            Error::writing(self.path.display()),
            Manifest::path(&self.path),
        );
        let manifest = self.shard.map(|shard| Manifest {
            version: VERSION,
            shard,
            rows: progress.rows,
            counts: Some(progress.counts.clone()),
            framing: framing.into(),
            identity: self.identity.clone(),
            piped: progress.piped.clone(),
            cases: progress.cases,
            file: converted
                .as_ref()
                .map_or_else(|| self.output.digest(), |(_, digest)| digest.clone()),
        });
        if let Ok(older) = self.path.metadata() {
            let _ = self.partial.set_permissions(older.permissions());
        }
        let described = manifest.map_or(Ok(()), |manifest| {
            self.disk.replace(&manifest_path, &to_json(&manifest))
        });
        let partial = self.side_file(".partial");
        let whole = converted
            .as_ref()
            .map_or(&*partial, |(draft, _)| draft.path());
        described
            .and_then(|()| self.disk.rename(whole, &self.path))
            .map_err(failed)?;
        self.disk.sync_folder(&self.path);
        let _ = fs::remove_file(self.side_file(".resume"));
        let _ = converted.map(|_| fs::remove_file(partial));
        Ok(())
    }

    /// The output that the journal gives, safely on disk, and its digest if a manifest needs that.
    fn convert(&self, convert: &Converter) -> Result<(tempfile::NamedTempFile, Digest)> {
        let name = self.path.display().to_string();
        let mut draft = draft_of(&self.path).map_err(Error::writing(&name))?;
        convert(&self.partial, draft.as_file(), &name)?;
        self.disk
            .sync(draft.as_file())
            .and_then(|()| draft.flush())
            .map_err(Error::writing(&name))?;
        let digest = |_| {
            StreamDigest::of(
                File::open(&draft).map_err(Error::reading(&name))?,
                &self.path,
                &*self.disk,
                &(),
            )
        };
        let digest = self
            .shard
            .map(digest)
            .transpose()?
            .unwrap_or_default()
            .digest();
        Ok((draft, digest))
    }

    fn discard(&self, error: Error) -> Error {
        let _ = fs::remove_file(self.side_file(".resume"))
            .and_then(|()| fs::remove_file(self.side_file(".partial")));
        error
    }
}
