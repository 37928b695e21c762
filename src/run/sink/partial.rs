//! The file `OUT.partial`, which holds the text of the output `OUT` until that is whole.
//!
//! Its *good text* is the bytes at its start that are known to be right. More may follow, which an
//! earlier run or a failed write has left.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use same_file::Handle;

use crate::base::disk::Disk;
use crate::base::error::ResumeError;
use crate::base::{Error, Observer, Result};
use crate::run::destination::beside;
use crate::run::digest::{Digest, StreamDigest};

/// A partial file, which is locked for as long as this lives.
pub(super) struct PartialFile {
    pub(super) path: PathBuf,
    pub(super) file: File,
    disk: Arc<dyn Disk>,
    /// The digest of the good text.
    text: StreamDigest,
    /// Whether a sync has failed. The system may then have dropped the data, and a second sync
    /// would not say so.
    has_failed_sync: bool,
}

impl PartialFile {
    /// Opens or creates the partial file of `output`. It is an error if another run has locked it.
    pub(super) fn lock(output: &Path, disk: Arc<dyn Disk>) -> Result<Self> {
        let path = beside(output, ".partial");
        let failed = |error| Error::writing(output.display())(error);
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        loop {
            let file = options.open(&path).map_err(failed)?;
            // Some network file systems have no locks, which is no reason not to run.
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                let output = output.display().to_string();
                return Err(ResumeError::StillRunning { output }.into());
            }
            // The run that held the lock may have just renamed this file to the output. Then a new
            // one is opened.
            if is_named(&file, &path).map_err(failed)? {
                return Ok(Self {
                    path,
                    file,
                    disk,
                    text: StreamDigest::default(),
                    has_failed_sync: false,
                });
            }
        }
    }

    /// The digest of its good text.
    pub(super) fn digest(&self) -> Digest {
        self.text.digest()
    }

    /// The length of its good text.
    pub(super) fn text_bytes(&self) -> u64 {
        self.text.bytes()
    }

    /// Whether the file has no bytes at all, good or not.
    pub(super) fn is_empty_on_disk(&self) -> bool {
        self.file.metadata().is_ok_and(|data| data.len() == 0)
    }

    pub(super) fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.disk.write(&self.file, bytes)?;
        self.text.update(bytes);
        Ok(())
    }

    pub(super) fn sync(&mut self) -> io::Result<()> {
        if self.has_failed_sync {
            return Err(io::Error::other("a sync has failed"));
        }
        let synced = self.disk.sync(&self.file);
        self.has_failed_sync = synced.is_err();
        synced
    }

    /// Fills the file, which must be empty, with the contents of another.
    pub(super) fn copy_from(&mut self, other: &Path) -> io::Result<()> {
        io::copy(&mut File::open(other)?, &mut self.file)?;
        self.file.rewind()
    }

    /// Takes the first `length` bytes of the file, or all of a shorter one, for its good text.
    pub(super) fn adopt_start(&mut self, length: u64, observer: &dyn Observer) -> Result<()> {
        let start = (&self.file).take(length);
        self.text = StreamDigest::of(start, &self.path, &*self.disk, observer)?;
        Ok(())
    }

    /// Cuts off whatever follows the good text, so that the next write goes on from there.
    pub(super) fn cut_back(&mut self) -> io::Result<()> {
        let length = self.text_bytes();
        self.file.set_len(length)?;
        self.file.seek(SeekFrom::Start(length))?;
        Ok(())
    }
}

/// Whether `path` leads to this open `file`.
fn is_named(file: &File, path: &Path) -> io::Result<bool> {
    let open = Handle::from_file(file.try_clone()?)?;
    Ok(Handle::from_path(path).is_ok_and(|named| named == open))
}
