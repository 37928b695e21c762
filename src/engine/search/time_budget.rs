//! The time spent on a case, leaving out the time for which the process was suspended.
//!
//! No portable clock stops during SIGSTOP or a laptop's sleep. But a running search reads the clock
//! many times in [`MAX_LAP`], so a longer gap between two readings means that it was not running.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The most that the gap between two readings of the clock can count for.
const MAX_LAP: Duration = Duration::from_millis(50);

/// The time limit of one case, which all searches for that case share. Both fields are nanoseconds.
pub(crate) struct TimeBudget {
    spent: AtomicU64,
    limit: u64,
}

impl TimeBudget {
    pub(crate) fn new(limit: Option<Duration>, spent_seconds: f64) -> Self {
        let limit = limit
            .and_then(|limit| limit.as_nanos().try_into().ok())
            .unwrap_or(u64::MAX);
        Self {
            spent: AtomicU64::new((spent_seconds * 1e9) as u64),
            limit,
        }
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.spent.load(Relaxed) as f64 / 1e9
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.spent.load(Relaxed) >= self.limit
    }

    /// Starts to time one thread's work. Time for which several threads work at once counts once.
    pub(crate) fn start(&self) -> Stopwatch<'_> {
        Stopwatch {
            budget: self,
            spent_before: self.spent.load(Relaxed),
            elapsed: 0,
            last: Instant::now(),
        }
    }
}

/// Charges one thread's time to a [`TimeBudget`], whenever it is read.
pub(crate) struct Stopwatch<'a> {
    budget: &'a TimeBudget,
    spent_before: u64,
    elapsed: u64,
    last: Instant,
}

impl Stopwatch<'_> {
    /// Whether the budget is spent. Long work must ask every few milliseconds.
    pub(crate) fn is_up(&mut self) -> bool {
        self.charge_until(Instant::now());
        self.budget.is_spent()
    }

    /// Returns the seconds that it has counted.
    pub(crate) fn stop(mut self) -> f64 {
        self.charge_until(Instant::now());
        self.elapsed as f64 / 1e9
    }

    fn charge_until(&mut self, now: Instant) {
        self.elapsed += (now - std::mem::replace(&mut self.last, now))
            .min(MAX_LAP)
            .as_nanos() as u64;
        self.budget
            .spent
            .fetch_max(self.spent_before + self.elapsed, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pass(stopwatch: &mut Stopwatch, milliseconds: u64) {
        stopwatch.charge_until(stopwatch.last + Duration::from_millis(milliseconds));
    }

    #[test]
    fn an_hour_of_suspension_counts_as_one_lap() {
        let budget = TimeBudget::new(Some(Duration::from_millis(100)), 0.0);
        let mut stopwatch = budget.start();
        for milliseconds in [20, 3_600_000, 20] {
            pass(&mut stopwatch, milliseconds);
        }
        assert_eq!((budget.seconds(), budget.is_spent()), (0.09, false));
        pass(&mut stopwatch, 10);
        assert!(budget.is_spent());
    }

    #[test]
    fn searches_add_up_in_turn_and_count_once_side_by_side() {
        let budget = TimeBudget::new(None, 1.0);
        let (mut first, mut second) = (budget.start(), budget.start());
        pass(&mut first, 30);
        pass(&mut second, 20);
        assert_eq!(budget.seconds(), 1.03);
        pass(&mut budget.start(), 40);
        assert_eq!((budget.seconds(), budget.is_spent()), (1.07, false));
    }
}
