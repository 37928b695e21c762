//! Hashes that tell whether an input or an output is still the one that a record describes.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::base::disk::Disk;
use crate::base::{Error, Observer, Result};

/// Files are hashed in blocks of this size, in parallel.
const BLOCK: u64 = 1 << 20;

/// The length and hash of some bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Digest {
    pub(super) bytes: u64,
    xxh3: String,
}

impl Digest {
    fn new(bytes: u64, hash: u64) -> Self {
        Self {
            bytes,
            xxh3: format!("{hash:016x}"),
        }
    }

    pub(super) fn of_file(path: &Path, bytes: u64, observer: &dyn Observer) -> Result<Self> {
        let hash = |(file, buffer): &mut (io::Result<File>, Vec<u8>), block: u64| {
            observer.check()?;
            buffer.resize(BLOCK.min(bytes - block * BLOCK) as usize, 0);
            let file = file
                .as_mut()
                .map_err(|error| io::Error::new(error.kind(), error.to_string()));
            let read = file.and_then(|file| {
                file.seek(SeekFrom::Start(block * BLOCK))
                    .and_then(|_| file.read_exact(buffer))
            });
            read.map(|()| xxh3_64(buffer).to_le_bytes())
                .map_err(Error::reading(path.display()))
        };
        let blocks = (0..bytes.div_ceil(BLOCK))
            .into_par_iter()
            .map_init(|| (File::open(path), Vec::new()), hash);
        Ok(Self::new(
            bytes,
            xxh3_64(blocks.collect::<Result<Vec<_>>>()?.as_flattened()),
        ))
    }
}

/// The digest of bytes as they pass. It can also check that they start with what an earlier run saw.
#[derive(Default)]
pub(crate) struct StreamDigest {
    hasher: Xxh3Default,
    bytes: u64,
    expected: Option<Digest>,
}

impl StreamDigest {
    pub(crate) fn expecting(digest: &Digest) -> Self {
        Self {
            expected: Some(digest.clone()).filter(|digest| digest.bytes > 0),
            ..Self::default()
        }
    }

    /// The digest of all that `file` has. `path` is for an error.
    pub(super) fn of(
        mut file: impl Read,
        path: &Path,
        disk: &dyn Disk,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (mut digest, mut buffer) = (Self::default(), vec![0; BLOCK as usize]);
        while let length @ 1.. = disk
            .read(&mut file, &mut buffer)
            .map_err(Error::reading(path.display()))?
        {
            digest.update(&buffer[..length]);
            observer.check()?;
        }
        Ok(digest)
    }

    /// Adds text from a pipe. It is an error if an earlier run read something else there.
    pub(crate) fn check(&mut self, bytes: &[u8]) -> Result<()> {
        if self.update(bytes) {
            Ok(())
        } else {
            Err(pipe_changed())
        }
    }

    /// Refuses a pipe that has given less than it gave an earlier run.
    pub(crate) fn confirm(&self) -> Result<()> {
        if self.is_confirmed() {
            Ok(())
        } else {
            Err(pipe_changed())
        }
    }

    /// Returns false if the bytes are not the expected ones.
    pub(super) fn update(&mut self, bytes: &[u8]) -> bool {
        let due = self
            .expected
            .as_ref()
            .map_or(u64::MAX, |expected| expected.bytes - self.bytes);
        let (before, after) = bytes.split_at(due.min(bytes.len() as u64) as usize);
        self.hasher.update(before);
        self.bytes += before.len() as u64;
        match self
            .expected
            .take_if(|expected| expected.bytes == self.bytes)
        {
            Some(expected) => expected == self.digest() && self.update(after),
            None => true,
        }
    }

    /// Whether all the expected bytes have passed.
    pub(crate) fn is_confirmed(&self) -> bool {
        self.expected.is_none()
    }

    pub(crate) fn digest(&self) -> Digest {
        Digest::new(self.bytes, self.hasher.digest())
    }
}

fn pipe_changed() -> Error {
    Error::Usage(
        "cannot resume: the piped input has changed; --restart discards the unfinished run".into(),
    )
}
