//! Which tables a batch deserves, and where they are kept.

mod cache;
mod memory;
mod partitions;
mod plan;
mod shelf;

pub use cache::{Cache, StoredTable};
pub(crate) use memory::default_memory;
pub(crate) use plan::Demand;
pub(crate) use shelf::{Kit, Shelf};

use crate::{Event, Observer, Result};

/// Work is called long, and announced, from this many seconds of one core.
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
