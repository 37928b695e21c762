//! Tells the observer when the work on a table starts and ends.

use std::path::Path;

use crate::base::{Event, Observer, Result};

/// Work is announced as long if it takes at least this many seconds of one core.
const LONG_SECONDS: f64 = 1.2;

/// What is known beforehand of a table that is to be built or loaded.
pub(crate) struct Announcement<'a> {
    /// What it is, for people.
    pub(crate) name: &'a str,
    /// About how large it is, or 0 if that is unknown.
    pub(crate) bytes: f64,
    /// About how many seconds of one core it takes, or 0 if that is unknown.
    pub(crate) seconds: f64,
    /// Where it will be stored, if anywhere.
    pub(crate) path: Option<&'a Path>,
}

impl<'a> Announcement<'a> {
    /// A table of unknown size and cost, which is not stored.
    pub(crate) fn named(name: &'a str) -> Self {
        Self {
            name,
            bytes: 0.0,
            seconds: 0.0,
            path: None,
        }
    }

    /// Runs `work` between the events that open and close the table's progress.
    pub(crate) fn around<T>(
        self,
        observer: &dyn Observer,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        observer.notice(Event::TableStarted {
            name: self.name,
            bytes: self.bytes as u64,
            path: self.path,
            is_long: self.seconds >= LONG_SECONDS,
        });
        let result = work();
        observer.notice(Event::TableFinished);
        result
    }
}
