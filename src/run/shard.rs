//! A run's share of the cases, and the manifest that lets the shares be merged.
//!
//! A *part* is the output file of one shard. Its *manifest* is a small file beside it, which says
//! what run it is from and what it holds.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::checkpoint::{Progress, VERSION, read_side_file};
use super::destination::{beside, resolved};
use super::digest::{Digest, StreamDigest};
use super::identity::Identity;
use crate::base::disk::RealDisk;
use crate::base::error::{ResumeError, ValueError};
use crate::base::{Error, Observer, Result};
use crate::engine::solver::Status;
use crate::read::Selection;
use crate::write::Framing;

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

    /// Which records belong to this shard, in a chunk that starts after case `before`. Those up to
    /// case `done` are left out.
    pub(crate) fn selection(self, before: u64, done: u64) -> Selection {
        let first = self.first_after(before.max(done));
        Selection {
            skip: (first - before - 1) as usize,
            stride: self.count as usize,
        }
    }

    /// Its first case after case `done`. For shard 2/3, that is 5 if `done` is 2, 3 or 4.
    pub(crate) fn first_after(self, done: u64) -> u64 {
        // The shards take turns, which are numbered from 0.
        let own_turn = self.index - 1;
        let next_turn = done % self.count;
        let wait = (own_turn + self.count - next_turn) % self.count;
        done + 1 + wait
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((index, count)) = text.split_once('/')
            && let Ok(index) = index.trim().parse()
            && let Ok(count) = count.trim().parse()
        {
            return Self::new(index, count);
        }
        Err(ValueError::NotShard { text: text.into() }.into())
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
            // These have no stored form. A merge knows them by the format in the run's identity.
            Framing::JsonArray | Framing::Journal => Self::Lines {
                lines: 1,
                separated: false,
            },
        }
    }
}

/// The file `PART.shard`, which describes the finished output `PART` of one shard.
#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(super) version: u32,
    pub(crate) shard: Shard,
    pub(crate) rows: u64,
    /// The job's counts of those rows, which decide its exit code. The first release did not
    /// record them.
    pub(super) counts: Option<BTreeMap<String, u64>>,
    pub(crate) framing: StoredFraming,
    /// The options and files of the run, which are the same for all its shards.
    pub(crate) identity: Identity,
    /// All that came from pipes.
    pub(super) piped: Digest,
    /// How many cases the whole run has, in all its shards.
    pub(crate) cases: u64,
    /// The part as it is on disk.
    pub(super) file: Digest,
}

impl Manifest {
    /// The manifest of a shard that has finished with this `progress`, and written this `file`.
    pub(super) fn new(
        shard: Shard,
        identity: &Identity,
        progress: &Progress,
        framing: Framing,
        file: Digest,
    ) -> Self {
        Self {
            version: VERSION,
            shard,
            rows: progress.rows,
            counts: Some(progress.counts.clone()),
            framing: framing.into(),
            identity: identity.clone(),
            piped: progress.piped.clone(),
            cases: progress.cases,
            file,
        }
    }

    /// Where the manifest of a `part` is.
    pub(crate) fn path(part: &Path) -> PathBuf {
        beside(part, ".shard")
    }

    /// Reads the manifest of a `part`. It is an error if there is none.
    pub(crate) fn of(part: &Path) -> Result<Self> {
        // A part that was written through a link has its manifest beside the link's target.
        let mut path = Self::path(&resolved(part));
        if !path.exists() {
            path = Self::path(part);
        }
        let Some(manifest) = read_side_file::<Self>(&path)? else {
            let part = part.display().to_string();
            let manifest = path.display().to_string();
            return Err(ResumeError::NoManifest { part, manifest }.into());
        };
        if !manifest.is_possible() {
            let file = path.display().to_string();
            return Err(ResumeError::ImpossibleManifest { file }.into());
        }
        Ok(manifest)
    }

    /// Whether a run could have written it: its shard exists, and a row has at least one line.
    fn is_possible(&self) -> bool {
        let has_empty_rows = matches!(self.framing, StoredFraming::Lines { lines: 0, .. });
        (1..=self.shard.count).contains(&self.shard.index) && !has_empty_rows
    }

    /// Whether `part` is still the file that this describes.
    pub(crate) fn describes(&self, part: &Path, observer: &dyn Observer) -> Result<bool> {
        let file = File::open(part).map_err(Error::reading(part.display()))?;
        Ok(StreamDigest::of(file, part, &RealDisk, observer)?.digest() == self.file)
    }

    /// The progress of its finished run, if a run of `shard` with this `identity` would write the
    /// same part again, and so can be skipped.
    pub(super) fn progress_for(&self, shard: Shard, identity: &Identity) -> Option<Progress> {
        let counts = self.counts.clone()?;
        // A pipe cannot be compared with an earlier one without being used up.
        if shard != self.shard || identity.has_pipe() {
            return None;
        }
        // The time limit has had no effect unless it has cut a case short.
        let has_best_so_far =
            identity.keeps_best_so_far() && counts.contains_key(Status::Approximate.name());
        let is_same_run = if has_best_so_far || counts.contains_key(Status::GaveUp.name()) {
            *identity == self.identity
        } else {
            identity.without_time_limit() == self.identity.without_time_limit()
        };
        if !is_same_run {
            return None;
        }
        Some(Progress {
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
        // One shard may have been resumed with a longer time limit than the others needed.
        let ours = self.identity.without_time_limit();
        let theirs = other.identity.without_time_limit();
        if let Some(difference) = ours.difference(&theirs) {
            return Some(difference);
        }
        if self.piped != other.piped || self.cases != other.cases || self.framing != other.framing {
            return Some("the input has changed".into());
        }
        None
    }
}
