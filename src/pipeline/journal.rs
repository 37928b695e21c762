//! The checkpoint of a run: what it is a run of, and how far it has safely come.
//! The file format is in `docs/long-runs.md`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::{Disk, Source};
use crate::{Error, Observer, Result};

/// The version of the checkpoint and of the shard manifest.
pub(super) const VERSION: u32 = 1;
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
        Self { bytes, xxh3: format!("{hash:016x}") }
    }

    fn of_file(path: &Path, bytes: u64, observer: &dyn Observer) -> Result<Self> {
        let hash = |(file, buffer): &mut (io::Result<File>, Vec<u8>), block: u64| {
            observer.check()?;
            buffer.resize(BLOCK.min(bytes - block * BLOCK) as usize, 0);
            let file = file.as_mut().map_err(|error| io::Error::new(error.kind(), error.to_string()));
            let read = file.and_then(|file| {
                file.seek(SeekFrom::Start(block * BLOCK)).and_then(|_| file.read_exact(buffer))
            });
            read.map(|()| xxh3_64(buffer).to_le_bytes()).map_err(Error::reading(path.display()))
        };
        let blocks =
            (0..bytes.div_ceil(BLOCK)).into_par_iter().map_init(|| (File::open(path), Vec::new()), hash);
        Ok(Self::new(bytes, xxh3_64(blocks.collect::<Result<Vec<_>>>()?.as_flattened())))
    }
}

/// The digest of bytes as they pass, which can check an earlier digest of their start.
#[derive(Default)]
pub(crate) struct StreamDigest {
    hasher: Xxh3Default,
    bytes: u64,
    expected: Option<Digest>,
}

impl StreamDigest {
    pub(crate) fn expecting(digest: &Digest) -> Self {
        Self { expected: Some(digest.clone()).filter(|digest| digest.bytes > 0), ..Self::default() }
    }

    /// Reads `file` through. `path` is for an error.
    pub(super) fn of(
        mut file: impl Read,
        path: &Path,
        disk: &dyn Disk,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (mut digest, mut buffer) = (Self::default(), vec![0; BLOCK as usize]);
        while let length @ 1.. = disk.read(&mut file, &mut buffer).map_err(Error::reading(path.display()))? {
            digest.update(&buffer[..length]);
            observer.check()?;
        }
        Ok(digest)
    }

    /// Returns false if the bytes are not the expected ones.
    pub(crate) fn update(&mut self, bytes: &[u8]) -> bool {
        let due = self.expected.as_ref().map_or(u64::MAX, |expected| expected.bytes - self.bytes);
        let (before, after) = bytes.split_at(due.min(bytes.len() as u64) as usize);
        self.hasher.update(before);
        self.bytes += before.len() as u64;
        match self.expected.take_if(|expected| expected.bytes == self.bytes) {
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

/// All that the results of a run depend on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    /// The command and each option that was given. One that is added later must be left out
    /// when it has its default, so that older checkpoints still match.
    pub(crate) options: BTreeMap<String, String>,
    /// Each input's digest, or `None` for a pipe.
    inputs: Vec<Option<Digest>>,
}

impl Identity {
    pub(crate) fn set(&mut self, option: &str, value: Option<impl ToString>) {
        self.options.extend(value.map(|value| (option.into(), value.to_string())));
    }

    /// Reads each regular file through, on `threads` threads.
    pub(super) fn read_inputs(
        &mut self,
        paths: &[PathBuf],
        threads: usize,
        observer: &dyn Observer,
    ) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::no_thread)?;
        let digest = |path: &PathBuf| {
            Source::size_of(path)?.map(|bytes| Digest::of_file(path, bytes, observer)).transpose()
        };
        self.inputs = pool.install(|| paths.iter().map(digest).collect::<Result<_>>())?;
        Ok(())
    }

    /// How this differs from an `earlier` run, if it does.
    pub(super) fn difference(&self, earlier: &Self) -> Option<String> {
        let mut options = self.options.keys().chain(earlier.options.keys());
        if let Some(option) = options.find(|option| self.options.get(*option) != earlier.options.get(*option))
        {
            let value = |run: &Self| run.options.get(option).cloned().unwrap_or("not given".into());
            return Some(format!("{option} was {} and is now {}", value(earlier), value(self)));
        }
        if self.inputs.len() != earlier.inputs.len() {
            return Some(format!(
                "there were {} inputs and are now {}",
                earlier.inputs.len(),
                self.inputs.len()
            ));
        }
        let changed = self.inputs.iter().zip(&earlier.inputs).position(|(ours, theirs)| ours != theirs)?;
        Some(format!("input {} has changed", changed + 1))
    }
}

/// How far a run has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// Every case up to this one is done, or is another shard's.
    pub(crate) cases: u64,
    /// How many rows have been written, and the job's own counts of them, such as by status.
    pub(crate) rows: u64,
    pub(crate) counts: BTreeMap<String, u64>,
    /// The text that had come from pipes by then, which holds at least those cases.
    pub(crate) piped: Digest,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub(super) version: u32,
    pub(super) identity: Identity,
    pub(super) progress: Progress,
    /// The output so far.
    pub(super) output: Digest,
}

/// Reads one of our JSON side files. `None` if there is none.
pub(super) fn read_side_file<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let text = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        text => text.map_err(Error::reading(path.display()))?,
    };
    let damaged = |error| Error::Usage(format!("{} is damaged: {error}", path.display()));
    match serde_json::from_slice::<Versioned>(&text).map_err(damaged)?.version {
        VERSION => serde_json::from_slice(&text).map(Some).map_err(damaged),
        version => Err(Error::Usage(format!(
            "{} has format version {version}, from a later slidemill",
            path.display()
        ))),
    }
}

pub(super) fn to_json(value: &impl Serialize) -> Vec<u8> {
    let mut text = serde_json::to_vec_pretty(value).expect("the side files have only strings for keys");
    text.push(b'\n');
    text
}
