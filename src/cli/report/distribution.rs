//! How many boards have each number of steps.

use std::collections::BTreeMap;

use indicatif::HumanCount;

/// A histogram has at most about this many bars, so that each can be seen.
const MAX_BARS: u64 = 400;

#[derive(Default)]
pub(super) struct Distribution {
    /// The count for each number of steps. That of a census may be 0, or astronomical.
    pub(super) counts: BTreeMap<u64, u64>,
}

/// A distribution whose numbers of steps are put together in ranges of equal width.
pub(super) struct Bins {
    pub(super) width: u64,
    /// The count in each range, by its first number of steps.
    pub(super) by_start: Distribution,
}

impl Distribution {
    pub(super) fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }

    pub(super) fn total(&self) -> u64 {
        self.counts.values().copied().fold(0, u64::saturating_add)
    }

    /// The least steps that have a count, or 0 if none has.
    pub(super) fn least_steps(&self) -> u64 {
        self.counts.keys().next().copied().unwrap_or(0)
    }

    /// The most steps that have a count, or 0 if none has.
    pub(super) fn most_steps(&self) -> u64 {
        self.counts.keys().next_back().copied().unwrap_or(0)
    }

    /// The least steps at or below which half of the boards are, unless there are no boards.
    fn median(&self) -> Option<u64> {
        let total = self.total() as f64;
        let mut seen = 0.0;
        for (&steps, &count) in &self.counts {
            seen += count as f64;
            if count > 0 && 2.0 * seen >= total {
                return Some(steps);
            }
        }
        None
    }

    fn mean(&self) -> f64 {
        let mut all_steps = 0.0;
        for (&steps, &count) in &self.counts {
            all_steps += steps as f64 * count as f64;
        }
        all_steps / self.total() as f64
    }

    /// A sentence with the range, the mean and the median, unless nothing is counted.
    pub(super) fn describe(&self) -> Option<String> {
        let median = self.median()?;
        let mean = self.mean();
        let least = self.least_steps();
        let most = self.most_steps();
        Some(format!(
            "Steps run from {least} to {most}, with a mean of {mean:.2} and a median of {median}."
        ))
    }

    /// The bins of a histogram. Their width is the least power of ten that makes them few enough.
    pub(super) fn binned(&self) -> Bins {
        let steps_per_bar = (self.most_steps() - self.least_steps()) / MAX_BARS;
        let width = match steps_per_bar {
            0 => 1,
            _ => 10_u64.pow(steps_per_bar.ilog10() + 1),
        };
        let mut by_start = Self::default();
        for (steps, &count) in &self.counts {
            let bin = by_start.counts.entry(steps - steps % width).or_default();
            *bin = bin.saturating_add(count);
        }
        Bins { width, by_start }
    }

    /// A header, and a row for each bar of the histogram. `counted` names the things counted.
    pub(super) fn table(&self, counted: &str) -> Vec<Vec<String>> {
        let Bins { width, by_start } = self.binned();
        let mut table = vec![vec!["steps".into(), counted.into()]];
        for (start, count) in by_start.counts {
            let steps = if width == 1 {
                start.to_string()
            } else {
                format!("{start} to {}", start.saturating_add(width - 1))
            };
            table.push(vec![steps, HumanCount(count).to_string()]);
        }
        table
    }
}
