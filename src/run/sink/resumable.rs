//! An output file that appears whole, and can be resumed until it does.
//!
//! Text for `OUT` is appended to `OUT.partial`, which is locked. Now and then that is synced, and
//! only then does the checkpoint `OUT.resume` record its length and hash. So whatever stops the
//! run, the checkpoint describes a start of the partial file, and a resumed run cuts the file back
//! to it.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::Converter;
use super::partial::PartialFile;
use crate::base::disk::{Disk, draft_of};
use crate::base::error::ResumeError;
use crate::base::{Error, Event, Observer, OptionName, Result};
use crate::run::checkpoint::{Checkpoint, Progress, VERSION, read_side_file, to_json};
use crate::run::destination::beside;
use crate::run::digest::{Digest, StreamDigest};
use crate::run::identity::Identity;
use crate::run::shard::Manifest;
use crate::run::{Destination, Shard, UnfinishedRun};
use crate::write::Framing;

pub(super) struct ResumableFile<'a> {
    /// The output's final name.
    path: PathBuf,
    partial: PartialFile,
    /// What makes the output from the partial file, if that is a journal.
    converter: Option<Converter<'a>>,
    disk: Arc<dyn Disk>,
    identity: Identity,
    shard: Option<Shard>,
    /// Whether this run has taken up an earlier one.
    is_resumed: bool,
    /// The time between checkpoints.
    interval: Duration,
    /// When the last checkpoint was made, and how many bytes it covers.
    saved_at: Instant,
    saved_bytes: u64,
}

/// Where a run starts.
pub(super) enum Start {
    /// It goes on from this progress, which is none for a new run.
    From(Progress),
    /// An earlier run has finished the same shard, with this progress.
    AlreadyFinished(Progress),
}

/// Starting a run.
impl ResumableFile<'_> {
    /// Claims the output at `path` for this run.
    pub(super) fn lock(
        path: PathBuf,
        destination: &Destination,
        identity: Identity,
        disk: Arc<dyn Disk>,
    ) -> Result<Self> {
        Ok(Self {
            partial: PartialFile::lock(&path, disk.clone())?,
            path,
            converter: None,
            disk,
            identity,
            shard: destination.shard,
            is_resumed: false,
            interval: destination.interval,
            saved_at: Instant::now(),
            saved_bytes: 0,
        })
    }

    /// Deals with any earlier run as `unfinished` says, and makes the file ready to be written.
    pub(super) fn start(
        &mut self,
        unfinished: UnfinishedRun,
        inputs: &[PathBuf],
        threads: usize,
        observer: &dyn Observer,
    ) -> Result<Start> {
        self.identity.read_inputs(inputs, threads, observer)?;
        let progress = match unfinished {
            UnfinishedRun::Restart => Progress::default(),
            UnfinishedRun::Refuse => {
                self.refuse_unfinished_run()?;
                Progress::default()
            }
            UnfinishedRun::Resume => {
                if let Some(progress) = self.finished_shard(observer)? {
                    return Ok(Start::AlreadyFinished(progress));
                }
                self.resume(observer)?
            }
        };
        // The checkpoint must stop describing old text before that is cut off.
        self.save(&progress)?;
        self.disk.sync_folder(&self.path);
        self.partial
            .cut_back()
            .map_err(Error::writing(self.path.display()))?;
        Ok(Start::From(progress))
    }

    /// Removes the partial file of a run that does not start, unless an earlier run has text there.
    pub(super) fn remove_if_empty(&self) {
        if self.partial.is_empty_on_disk() {
            fs::remove_file(&self.partial.path).ok();
        }
    }

    /// It is an error if an earlier run has left any rows.
    fn refuse_unfinished_run(&self) -> Result<()> {
        if let Some(earlier) = self.earlier_checkpoint()?
            && earlier.progress.rows > 0
        {
            let output = self.name();
            let rows = earlier.progress.rows;
            return Err(ResumeError::Unfinished { output, rows }.into());
        }
        Ok(())
    }

    /// The progress of an earlier run that finished this same shard, if its output is unchanged.
    fn finished_shard(&self, observer: &dyn Observer) -> Result<Option<Progress>> {
        let Some(shard) = self.shard else {
            return Ok(None);
        };
        if !self.path.is_file() || self.checkpoint_path().exists() {
            return Ok(None);
        }
        let Ok(manifest) = Manifest::of(&self.path) else {
            return Ok(None);
        };
        let Some(progress) = manifest.progress_for(shard, &self.identity) else {
            return Ok(None);
        };
        if !manifest.describes(&self.path, observer)? {
            return Ok(None);
        }
        observer.notice(Event::AlreadyFinished { path: &self.path });
        Ok(Some(progress))
    }

    /// Takes up the earlier run, if there is one, and returns how far it came.
    fn resume(&mut self, observer: &dyn Observer) -> Result<Progress> {
        let Some(earlier) = self.earlier_checkpoint()? else {
            return Ok(Progress::default());
        };
        let output = self.name();
        if let Some(difference) = self
            .sharded_identity()
            .obstacle_to_resuming(&earlier.identity)
        {
            return Err(ResumeError::AnotherRun { output, difference }.into());
        }
        self.recover_text(earlier.output.bytes, observer)?;
        if self.partial.digest() != earlier.output {
            let partial = self.partial.path.display().to_string();
            return Err(ResumeError::PartialChanged { output, partial }.into());
        }
        let case = earlier.progress.cases + 1;
        observer.notice(Event::Resuming { case });
        self.is_resumed = true;
        Ok(earlier.progress)
    }

    /// The checkpoint that an earlier run has left, if there is one.
    fn earlier_checkpoint(&self) -> Result<Option<Checkpoint>, ResumeError> {
        read_side_file(&self.checkpoint_path()).map_err(|error| ResumeError::UnreadableCheckpoint {
            output: self.name(),
            cause: error.message(),
        })
    }

    /// Takes up the first `length` bytes that the earlier run wrote.
    fn recover_text(&mut self, length: u64, observer: &dyn Observer) -> Result<()> {
        // A run may have been stopped between renaming its text and removing its checkpoint.
        let is_renamed = self.partial.is_empty_on_disk()
            && self.path.metadata().is_ok_and(|data| data.len() == length);
        if is_renamed {
            self.partial
                .copy_from(&self.path)
                .map_err(Error::writing(self.path.display()))?;
        }
        self.partial.adopt_start(length, observer)
    }
}

/// Writing, and making checkpoints.
impl<'a> ResumableFile<'a> {
    pub(super) fn convert_with(&mut self, converter: Converter<'a>) {
        self.converter = Some(converter);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.partial.text_bytes() == 0
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.partial
            .append(bytes)
            .map_err(Error::writing(self.path.display()))
    }

    /// Makes a checkpoint if the interval has passed, and there is new text or an unfinished
    /// search.
    pub(super) fn save_if_due(&mut self, progress: &Progress) -> Result<()> {
        let has_news =
            self.saved_bytes < self.partial.text_bytes() || !progress.unfinished.is_empty();
        if has_news && self.saved_at.elapsed() >= self.interval {
            self.save(progress)?;
        }
        Ok(())
    }

    /// Syncs the text, and then records it in a checkpoint.
    fn save(&mut self, progress: &Progress) -> Result<()> {
        let checkpoint = Checkpoint {
            version: VERSION,
            identity: self.sharded_identity(),
            progress: progress.clone(),
            output: self.partial.digest(),
        };
        self.partial
            .sync()
            .map_err(Error::writing(self.path.display()))?;
        self.disk
            .replace(&self.checkpoint_path(), &to_json(&checkpoint))
            .map_err(Error::writing(self.path.display()))?;
        self.saved_at = Instant::now();
        self.saved_bytes = checkpoint.output.bytes;
        Ok(())
    }

    /// The identity in the checkpoint, where the shard is one more option.
    fn sharded_identity(&self) -> Identity {
        let mut identity = self.identity.clone();
        identity.set(OptionName::Shard, self.shard);
        identity
    }

    fn checkpoint_path(&self) -> PathBuf {
        beside(&self.path, ".resume")
    }

    /// The output's name, for messages.
    fn name(&self) -> String {
        self.path.display().to_string()
    }
}

/// Ending a run.
impl ResumableFile<'_> {
    /// Gives the output its name if the run succeeded, and else keeps what can be resumed.
    pub(super) fn close(mut self, outcome: Result<Framing>, progress: &Progress) -> Result<()> {
        let finished = outcome.and_then(|framing| self.finish(progress, framing));
        let Err(error) = finished else {
            return Ok(());
        };
        // The user is told of the run's own error, and not of any in tidying up after it.
        if self.is_worth_resuming(&error, progress) {
            // Cutting off a torn write may also make room for the checkpoint on a full disk.
            if self.partial.cut_back().is_ok() {
                self.save(progress).ok();
            }
        } else if fs::remove_file(self.checkpoint_path()).is_ok() {
            fs::remove_file(&self.partial.path).ok();
        }
        Err(error)
    }

    /// Whether to keep the partial file and the checkpoint after this `error`.
    fn is_worth_resuming(&self, error: &Error, progress: &Progress) -> bool {
        // A mistake comes again unless the input or the options change, and a changed run cannot
        // resume this one. The work of an earlier run is kept all the same.
        if error.is_mistake() && !self.is_resumed {
            return false;
        }
        let has_done_work = progress.rows > 0 || !progress.unfinished.is_empty();
        has_done_work || matches!(error, Error::Interrupted)
    }

    /// Puts the whole output in place. A run that is stopped at any step can still be resumed.
    fn finish(&mut self, progress: &Progress, framing: Framing) -> Result<()> {
        self.save(progress)?;
        let converted = self.convert_journal()?;
        // The output keeps the permissions of the file that it replaces. A draft has them already.
        if let Ok(older) = self.path.metadata() {
            self.partial.file.set_permissions(older.permissions()).ok();
        }
        if let Some(shard) = self.shard {
            let digest = match &converted {
                Some(draft) => self.digest_of(draft)?,
                None => self.partial.digest(),
            };
            let manifest = Manifest::new(shard, &self.identity, progress, framing, digest);
            self.disk
                .replace(&Manifest::path(&self.path), &to_json(&manifest))
                .map_err(Error::writing(self.path.display()))?;
        }
        let whole = match &converted {
            Some(draft) => draft.path(),
            None => &self.partial.path,
        };
        self.disk
            .rename(whole, &self.path)
            .map_err(Error::writing(self.path.display()))?;
        self.disk.sync_folder(&self.path);
        // The output is in place, so it is no failure if these files cannot be removed.
        fs::remove_file(self.checkpoint_path()).ok();
        if converted.is_some() {
            fs::remove_file(&self.partial.path).ok();
        }
        Ok(())
    }

    /// If the partial file is a journal, makes the output from it as a *draft*: a synced temporary
    /// file that is yet to be renamed.
    fn convert_journal(&self) -> Result<Option<NamedTempFile>> {
        let Some(convert) = &self.converter else {
            return Ok(None);
        };
        let name = self.name();
        let mut draft = draft_of(&self.path).map_err(Error::writing(&name))?;
        convert(&self.partial.file, draft.as_file(), &name)?;
        self.disk
            .sync(draft.as_file())
            .map_err(Error::writing(&name))?;
        draft.flush().map_err(Error::writing(&name))?;
        Ok(Some(draft))
    }

    fn digest_of(&self, draft: &NamedTempFile) -> Result<Digest> {
        let file = File::open(draft).map_err(Error::reading(self.path.display()))?;
        Ok(StreamDigest::of(file, &self.path, &*self.disk, &())?.digest())
    }
}
