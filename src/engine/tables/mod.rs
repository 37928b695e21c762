//! Which tables a batch is worth, and where they are kept.

mod cache;
mod memory;
mod partitions;
mod planner;
mod registry;
mod store;

pub use cache::{Cache, StoredTable};
pub(crate) use memory::MemoryCap;
pub(crate) use planner::{Demand, SearchCost};
pub(crate) use registry::TableRegistry;
pub(crate) use store::{TableSet, TableStore};
#[cfg(test)]
pub(crate) use {partitions::in_bands, planner::Upgrade};

use crate::base::{Event, Observer, Result};

/// Work is announced as long from this many seconds of one core.
const LONG_SECONDS: f64 = 2.0;

/// Runs `work` between the events that open and close a table's progress.
pub(crate) fn announced<T>(
    name: &str,
    bytes: f64,
    seconds: f64,
    path: Option<&std::path::Path>,
    observer: &dyn Observer,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    observer.notice(Event::TableStarted {
        name,
        bytes: bytes as u64,
        path,
        is_long: seconds >= LONG_SECONDS,
    });
    let result = work();
    observer.notice(Event::TableFinished);
    result
}
