//! The totals of a run.

use std::collections::BTreeMap;

use crate::engine::solver::Status;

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
    /// The job's counts by their names, such as those of each status.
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
