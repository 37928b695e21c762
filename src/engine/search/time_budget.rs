//! The time spent on a case, leaving out the time for which the process was suspended.
//!
//! No portable clock stops during SIGSTOP or a laptop's sleep. But a running search reads the clock
//! many times in [`MAX_LAP`], so a longer gap between two readings means that it was not running.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The most that the gap between two readings of the clock can count for.
const MAX_LAP: Duration = Duration::from_millis(50);

/// The time limit of one case, which all searches for that case share.
pub(crate) struct TimeBudget {
    spent_nanos: AtomicU64,
    limit_nanos: u64,
}

impl TimeBudget {
    /// A budget of which `spent_seconds` have been used already.
    pub(crate) fn new(limit: Option<Duration>, spent_seconds: f64) -> Self {
        let limit_nanos = match limit {
            Some(limit) => u64::try_from(limit.as_nanos()).unwrap_or(u64::MAX),
            None => u64::MAX,
        };
        Self {
            spent_nanos: AtomicU64::new((spent_seconds * 1e9) as u64),
            limit_nanos,
        }
    }

    /// The time that has been spent.
    pub(crate) fn seconds(&self) -> f64 {
        self.spent_nanos.load(Relaxed) as f64 / 1e9
    }

    /// The time that is left. With no limit it is centuries.
    pub(crate) fn seconds_left(&self) -> f64 {
        let spent_nanos = self.spent_nanos.load(Relaxed);
        self.limit_nanos.saturating_sub(spent_nanos) as f64 / 1e9
    }

    /// Charges time that no stopwatch has counted.
    pub(crate) fn charge(&self, time: Duration) {
        self.spent_nanos.fetch_add(time.as_nanos() as u64, Relaxed);
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.spent_nanos.load(Relaxed) >= self.limit_nanos
    }

    /// Starts to time one thread's work. Time for which several threads work at once counts once.
    pub(crate) fn start(&self) -> Stopwatch<'_> {
        Stopwatch {
            budget: self,
            spent_before_nanos: self.spent_nanos.load(Relaxed),
            elapsed_nanos: 0,
            last_reading: Instant::now(),
            max_lap: MAX_LAP,
        }
    }
}

/// Charges one thread's time to a [`TimeBudget`], whenever it is read.
pub(crate) struct Stopwatch<'a> {
    budget: &'a TimeBudget,
    /// What the budget had spent when this started.
    spent_before_nanos: u64,
    elapsed_nanos: u64,
    last_reading: Instant,
    /// The most that the gap between two readings counts for.
    max_lap: Duration,
}

impl Stopwatch<'_> {
    /// Whether the budget is spent. Long work must ask every few milliseconds.
    pub(crate) fn is_up(&mut self) -> bool {
        self.charge_until(Instant::now());
        self.budget.is_spent()
    }

    /// Lets a gap of this length count in full from now on, for work that cannot ask more often.
    pub(crate) fn allow_gaps_of(&mut self, gap: Duration) {
        self.max_lap = self.max_lap.max(gap);
    }

    /// Returns the seconds that it has counted.
    pub(crate) fn stop(mut self) -> f64 {
        self.charge_until(Instant::now());
        self.elapsed_nanos as f64 / 1e9
    }

    /// Counts the time from the last reading to `now`, but no more than a lap can be.
    fn charge_until(&mut self, now: Instant) {
        let lap = (now - self.last_reading).min(self.max_lap);
        self.last_reading = now;
        self.elapsed_nanos += lap.as_nanos() as u64;
        // Taking the maximum makes threads that work side by side count once.
        let spent = self.spent_before_nanos + self.elapsed_nanos;
        self.budget.spent_nanos.fetch_max(spent, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pass(stopwatch: &mut Stopwatch, milliseconds: u64) {
        stopwatch.charge_until(stopwatch.last_reading + Duration::from_millis(milliseconds));
    }

    #[test]
    fn an_hour_of_suspension_counts_as_one_lap() {
        let budget = TimeBudget::new(Some(Duration::from_millis(100)), 0.0);
        let mut stopwatch = budget.start();
        for milliseconds in [20, 3_600_000, 20] {
            pass(&mut stopwatch, milliseconds);
        }
        assert_eq!(budget.seconds(), 0.09);
        assert!(!budget.is_spent());
        pass(&mut stopwatch, 10);
        assert!(budget.is_spent());
    }

    #[test]
    fn searches_add_up_in_turn_and_count_once_side_by_side() {
        let budget = TimeBudget::new(None, 1.0);
        let mut first = budget.start();
        let mut second = budget.start();
        pass(&mut first, 30);
        pass(&mut second, 20);
        assert_eq!(budget.seconds(), 1.03);
        pass(&mut budget.start(), 40);
        assert_eq!(budget.seconds(), 1.07);
        assert!(!budget.is_spent());
    }
}
