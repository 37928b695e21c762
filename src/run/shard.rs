//! A run's share of the cases, and the manifest that lets the shares be merged.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::base::error::ValueError;
use crate::read::Selection;
use crate::write::Framing;
use serde::{Deserialize, Serialize};

use super::checkpoint::{Progress, read_side_file};
use super::digest::{Digest, StreamDigest};
use super::identity::Identity;
use crate::base::disk::RealDisk;
use crate::base::{Error, Observer, Result};
use crate::engine::solver::Status;
use crate::run::destination::{beside, resolved};

/// Shard `I` of `N` takes cases `I`, `I + N`, `I + 2N` and so on, so shares are even however hard
/// the cases are, and need no count in advance. It parses from `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    /// Shard `index`, from 1, of `count`.
    pub fn new(index: u32, count: u32) -> Result<Self> {
        if !(1..=count).contains(&index) {
            return Err(ValueError::NoSuchShard { index, count }.into());
        }
        Ok(Self {
            index: index.into(),
            count: count.into(),
        })
    }

    /// Its records among those that follow case `before`, but for those up to case `done`.
    pub(crate) fn selection(self, before: u64, done: u64) -> Selection {
        let first = self.first_after(before.max(done));
        Selection {
            skip: (first - before - 1) as usize,
            stride: self.count as usize,
        }
    }

    /// Its first case after case `done`.
    pub(crate) fn first_after(self, done: u64) -> u64 {
        done + 1 + (self.index - 1 + self.count - done % self.count) % self.count
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text
            .split_once('/')
            .map(|(index, count)| (index.trim().parse(), count.trim().parse()))
        {
            Some((Ok(index), Ok(count))) => Self::new(index, count),
            _ => Err(ValueError::NotShard { text: text.into() }.into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

/// A [`Framing`] as a manifest has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StoredFraming {
    /// A header and then records, which may have quoted line breaks.
    Csv,
    /// So many lines a row, and perhaps an empty line between rows.
    Lines { lines: usize, separated: bool },
}

impl From<Framing> for StoredFraming {
    fn from(framing: Framing) -> Self {
        match framing {
            Framing::Csv { .. } => Self::Csv,
            Framing::Lines { lines, separated } => Self::Lines { lines, separated },
            // The stored name of the format tells these apart.
            Framing::JsonArray | Framing::Journal => Self::Lines {
                lines: 1,
                separated: false,
            },
        }
    }
}

/// The file `PART.shard`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(super) version: u32,
    pub(crate) shard: Shard,
    pub(crate) rows: u64,
    /// The job's counts of those rows, which decide its exit code. The first release did not record them.
    pub(super) counts: Option<BTreeMap<String, u64>>,
    pub(crate) framing: StoredFraming,
    /// What is the same in all shards of a run: its options and files, what came from pipes, and
    /// how many cases there were.
    pub(crate) identity: Identity,
    pub(super) piped: Digest,
    pub(crate) cases: u64,
    /// The part as it is on disk.
    pub(super) file: Digest,
}

impl Manifest {
    pub(crate) fn path(part: &Path) -> PathBuf {
        beside(part, ".shard")
    }

    pub(crate) fn of(part: &Path) -> Result<Self> {
        // A part that was written through a link has its manifest beside the link's target.
        let mut path = Self::path(&resolved(part));
        if !path.exists() {
            path = Self::path(part);
        }
        let missing = || {
            Error::Usage(format!(
                "{} is not a finished shard: there is no {}",
                part.display(),
                path.display()
            ))
        };
        let manifest: Self = read_side_file(&path)?.ok_or_else(missing)?;
        let is_sound = (1..=manifest.shard.count).contains(&manifest.shard.index)
            && !matches!(manifest.framing, StoredFraming::Lines { lines: 0, .. });
        if is_sound {
            Ok(manifest)
        } else {
            Err(Error::Usage(format!("{} is damaged", path.display())))
        }
    }

    /// Whether `part` is still the file that this describes.
    pub(crate) fn describes(&self, part: &Path, observer: &dyn Observer) -> Result<bool> {
        let file = File::open(part).map_err(Error::reading(part.display()))?;
        Ok(StreamDigest::of(file, part, &RealDisk, observer)?.digest() == self.file)
    }

    /// The progress of its finished run, if a run of `shard` with this `identity` would only repeat that.
    pub(super) fn progress_for(&self, shard: Shard, identity: &Identity) -> Option<Progress> {
        let counts = self.counts.clone()?;
        let is_same = match counts.contains_key(Status::GaveUp.name()) {
            true => *identity == self.identity,
            false => identity.without_time_limit() == self.identity.without_time_limit(),
        };
        // A pipe cannot be compared with an earlier one without being used up.
        (is_same && shard == self.shard && !identity.has_pipe()).then(|| Progress {
            cases: self.cases,
            rows: self.rows,
            counts,
            ..Progress::default()
        })
    }

    /// How its run differs from that of `other`, if it does.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        if self.shard.count != other.shard.count {
            return Some(format!(
                "it is shard {}, and that one {}",
                self.shard, other.shard
            ));
        }
        let is_same =
            (&self.piped, self.cases, self.framing) == (&other.piped, other.cases, other.framing);
        // One shard may have been resumed with a longer time limit than the others needed.
        let difference = self
            .identity
            .without_time_limit()
            .difference(&other.identity.without_time_limit());
        difference.or((!is_same).then(|| "the input has changed".into()))
    }
}
