//! Counts the work on one case, tells of its progress, and says when it must stop.

use crate::base::{Event, Observer};
use crate::engine::search::time_budget::Stopwatch;

/// How many nodes pass between looks at the clock.
const NODES_PER_CHECK: u64 = 1 << 13;
/// How many nodes pass between reports of progress.
const NODES_PER_REPORT: u64 = 1 << 21;

/// The time limit has passed, or the observer has asked to stop.
#[derive(Debug)]
pub(crate) struct Stopped;

/// The count of nodes and the stopwatch of one case.
pub(crate) struct Meter<'a> {
    observer: &'a dyn Observer,
    stopwatch: Stopwatch<'a>,
    /// The case's number, as it is shown to people.
    case: u64,
    /// No solution of the case is shorter.
    pub(super) lower_bound: u32,
    nodes: u64,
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
            stopwatch,
            case,
            lower_bound,
            nodes: 0,
        }
    }

    /// Adds the `nodes` of a level that is `steps` deep. Now and then it reports progress, and
    /// fails if the search must stop.
    #[inline]
    pub(super) fn count(&mut self, nodes: usize, steps: usize) -> Result<(), Stopped> {
        let before = self.nodes;
        self.nodes += nodes as u64;
        let has_passed_multiple_of = |period: u64| before / period != self.nodes / period;
        let is_report_due = has_passed_multiple_of(NODES_PER_REPORT);
        let is_check_due = has_passed_multiple_of(NODES_PER_CHECK);
        if is_report_due {
            self.observer.notice(Event::Approximating {
                case: self.case,
                steps: steps as u32,
                lower_bound: self.lower_bound,
            });
        }
        if is_check_due && (self.stopwatch.is_up() || self.observer.should_stop()) {
            return Err(Stopped);
        }
        Ok(())
    }

    /// Charges the time so far, and returns the count of nodes.
    pub(crate) fn stop(self) -> u64 {
        self.stopwatch.stop();
        self.nodes
    }
}
