//! Counts the work on one case, tells of its progress, and says when it must stop.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::base::sync::lock;
use crate::base::{Event, Observer};
use crate::engine::search::time_budget::Stopwatch;

/// How many nodes pass between looks at the clock.
const NODES_PER_CHECK: u64 = 1 << 13;
/// How many nodes pass between reports of progress.
const NODES_PER_REPORT: u64 = 1 << 21;
/// No machine takes longer than this for one node of a beam.
const MAX_TIME_PER_NODE: Duration = Duration::from_micros(2);

/// The time limit has passed, or the observer has asked to stop.
#[derive(Debug)]
pub(crate) struct Stopped;

/// The count of nodes and the stopwatch of one case. All threads that search it share them.
pub(crate) struct Meter<'a> {
    observer: &'a dyn Observer,
    stopwatch: Mutex<Stopwatch<'a>>,
    /// The case's number, as it is shown to people.
    case: u64,
    /// No solution of the case is shorter.
    pub(super) lower_bound: u32,
    nodes: AtomicU64,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(
        observer: &'a dyn Observer,
        stopwatch: Stopwatch<'a>,
        case: u64,
        lower_bound: u32,
    ) -> Self {
        Self {
            observer,
            stopwatch: Mutex::new(stopwatch),
            case,
            lower_bound,
            nodes: AtomicU64::new(0),
        }
    }

    /// Adds the `nodes` of a level that is `steps` deep. Now and then it reports progress, and
    /// fails if the search must stop.
    #[inline]
    pub(super) fn count(&self, nodes: usize, steps: usize) -> Result<(), Stopped> {
        let before = self.nodes.fetch_add(nodes as u64, Ordering::Relaxed);
        let after = before + nodes as u64;
        let has_passed_multiple_of = |period: u64| before / period != after / period;
        if has_passed_multiple_of(NODES_PER_REPORT) {
            self.observer.notice(Event::Approximating {
                case: self.case,
                steps: steps as u32,
                lower_bound: self.lower_bound,
            });
        }
        if has_passed_multiple_of(NODES_PER_CHECK) {
            // One level of a very wide beam takes longer than the stopwatch would believe.
            lock(&self.stopwatch).allow_gaps_of(MAX_TIME_PER_NODE * nodes as u32);
            self.check()?;
        }
        Ok(())
    }

    /// Fails if the search must stop.
    pub(super) fn check(&self) -> Result<(), Stopped> {
        if lock(&self.stopwatch).is_up() || self.observer.should_stop() {
            return Err(Stopped);
        }
        Ok(())
    }

    /// Charges the time so far, and returns the count of nodes.
    pub(crate) fn stop(self) -> u64 {
        let stopwatch = self.stopwatch.into_inner();
        stopwatch.unwrap_or_else(PoisonError::into_inner).stop();
        self.nodes.into_inner()
    }
}
