//! Hashes that tell whether an input or an output is still the one that a record describes.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::base::disk::Disk;
use crate::base::error::ResumeError;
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

    /// The digest of an input file that has so many `bytes`. Its hash is that of the hashes of its
    /// blocks, so it differs from the [`StreamDigest`] of the same bytes.
    pub(super) fn of_file(path: &Path, bytes: u64, observer: &dyn Observer) -> Result<Self> {
        let hash_block = |reader: &mut BlockReader, number: u64| -> Result<[u8; 8]> {
            observer.check()?;
            let start = number * BLOCK;
            let length = BLOCK.min(bytes - start) as usize;
            let block = reader
                .read(path, start, length)
                .map_err(Error::reading(path.display()))?;
            Ok(xxh3_64(block).to_le_bytes())
        };
        let hashes: Vec<[u8; 8]> = (0..bytes.div_ceil(BLOCK))
            .into_par_iter()
            .map_init(BlockReader::default, hash_block)
            .collect::<Result<_>>()?;
        Ok(Self::new(bytes, xxh3_64(hashes.as_flattened())))
    }
}

/// One thread's own handle on a file, and its own buffer.
#[derive(Default)]
struct BlockReader {
    file: Option<File>,
    buffer: Vec<u8>,
}

impl BlockReader {
    /// Reads a block of the file at `path`, which the first call opens.
    fn read(&mut self, path: &Path, start: u64, length: usize) -> io::Result<&[u8]> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(File::open(path)?),
        };
        self.buffer.resize(length, 0);
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut self.buffer)?;
        Ok(&self.buffer)
    }
}

/// The digest of bytes as they pass. It can also check that they start with what an earlier run
/// saw.
#[derive(Default)]
pub(crate) struct StreamDigest {
    hasher: Xxh3Default,
    bytes: u64,
    /// The digest of what the earlier run saw, until so many bytes have passed.
    expected: Option<Digest>,
}

impl StreamDigest {
    /// For a pipe that has given an earlier run the bytes with this `digest`.
    pub(crate) fn expecting(digest: &Digest) -> Self {
        let mut stream = Self::default();
        if digest.bytes > 0 {
            stream.expected = Some(digest.clone());
        }
        stream
    }

    /// The digest of all that `file` has. `path` is for an error.
    pub(super) fn of(
        mut file: impl Read,
        path: &Path,
        disk: &dyn Disk,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut digest = Self::default();
        let mut buffer = vec![0; BLOCK as usize];
        loop {
            let length = disk
                .read(&mut file, &mut buffer)
                .map_err(Error::reading(path.display()))?;
            if length == 0 {
                return Ok(digest);
            }
            digest.update(&buffer[..length]);
            observer.check()?;
        }
    }

    /// Adds bytes, without comparing them with any that are expected.
    pub(super) fn update(&mut self, bytes: &[u8]) {
        self.hasher.update(bytes);
        self.bytes += bytes.len() as u64;
    }

    /// Adds text from a pipe. It is an error if an earlier run read something else there.
    pub(crate) fn check(&mut self, mut bytes: &[u8]) -> Result<()> {
        // If these bytes reach the end of the expected ones, the digests are compared at that
        // point.
        if let Some(expected) = &self.expected
            && expected.bytes <= self.bytes + bytes.len() as u64
        {
            let (last_expected, later) = bytes.split_at((expected.bytes - self.bytes) as usize);
            self.update(last_expected);
            if self.expected.take() != Some(self.digest()) {
                return Err(ResumeError::PipeChanged.into());
            }
            bytes = later;
        }
        self.update(bytes);
        Ok(())
    }

    /// Refuses a pipe that has given less than it gave an earlier run.
    pub(crate) fn confirm(&self) -> Result<()> {
        if !self.is_confirmed() {
            return Err(ResumeError::PipeChanged.into());
        }
        Ok(())
    }

    /// Whether all the expected bytes have passed, or none were expected.
    pub(crate) fn is_confirmed(&self) -> bool {
        self.expected.is_none()
    }

    /// How many bytes have passed.
    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(crate) fn digest(&self) -> Digest {
        Digest::new(self.bytes, self.hasher.digest())
    }
}
