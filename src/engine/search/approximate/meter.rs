//! Counts the work on one case, tells of its progress, and says when it must stop.

use crate::base::{Event, Observer};
use crate::engine::search::time_budget::Stopwatch;

/// How many nodes pass between looks at the clock, and between reports of progress.
const NODES_PER_CHECK: u64 = 1 << 13;
const NODES_PER_REPORT: u64 = 1 << 21;

/// The time limit has passed, or the observer has asked to stop.
#[derive(Debug)]
pub(crate) struct Stopped;

pub(crate) struct Meter<'a> {
    observer: &'a dyn Observer,
    stopwatch: Stopwatch<'a>,
    /// The case's number for people, and its lower bound.
    case: u64,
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

    /// Adds the `nodes` of a level that is `steps` deep.
    #[inline]
    pub(super) fn count(&mut self, nodes: usize, steps: usize) -> Result<(), Stopped> {
        let before = self.nodes;
        self.nodes += nodes as u64;
        if before / NODES_PER_REPORT != self.nodes / NODES_PER_REPORT {
            let Self {
                case, lower_bound, ..
            } = *self;
            self.observer.notice(Event::Approximating {
                case,
                steps: steps as u32,
                lower_bound,
            });
        }
        let is_due = before / NODES_PER_CHECK != self.nodes / NODES_PER_CHECK;
        if is_due && (self.stopwatch.is_up() || self.observer.should_stop()) {
            Err(Stopped)
        } else {
            Ok(())
        }
    }

    /// Charges the time so far, and returns the count of nodes.
    pub(crate) fn stop(self) -> u64 {
        self.stopwatch.stop();
        self.nodes
    }
}
