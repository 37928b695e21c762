//! The totals of a run's grades. They are kept among its named counts, so a resumed run has them.

use crate::engine::grade::{Grade, Verdict};
use crate::engine::puzzle::Notation;
use crate::run::Summary;

/// The names of three counts: the cases whose optimum was searched for, the solutions whose excess
/// over the optimum is known, and the sum of that excess.
const MEASURED: &str = "measured";
const SOLUTIONS: &str = "solutions";
const EXCESS: &str = "excess";

/// How all the answers of a run fared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Score {
    /// The rows. Its miscounts include answers beyond the last case.
    pub summary: Summary,
}

/// What some grades add to a run's counts. `are_measured` says that each case's optimum was searched for.
pub(super) fn tally(grades: &[Grade], are_measured: bool) -> Vec<(&'static str, u64)> {
    let mut counts = Vec::from_iter(Verdict::NAMES.iter().map(|&name| (name, 0)));
    grades
        .iter()
        .for_each(|grade| counts[grade.verdict as usize].1 += 1);
    counts.extend(
        grades
            .iter()
            .filter_map(|grade| Some((grade.fitting_notation?.name(), 1))),
    );
    if are_measured {
        let excesses = grades
            .iter()
            .filter_map(|grade| grade.excess)
            .map(u64::from);
        counts.extend([
            (MEASURED, grades.len() as u64),
            (SOLUTIONS, excesses.clone().count() as u64),
            (EXCESS, excesses.sum()),
        ]);
    }
    counts
}

impl Score {
    fn mean(&self, sum: u64, over: &str) -> Option<f64> {
        (self.summary.named(over) > 0).then(|| sum as f64 / self.summary.named(over) as f64)
    }

    /// How many cases got this verdict.
    pub fn count(&self, verdict: Verdict) -> u64 {
        self.summary.named(verdict.name())
    }

    /// Whether every case has a correct answer, and there is nothing else.
    pub fn is_perfect(&self) -> bool {
        self.count(Verdict::Correct) == self.summary.rows && self.summary.miscounts == 0
    }

    /// The share of the cases, from 0 to 1, with an optimal answer; `None` if none was searched.
    /// A true claim of no solution is optimal.
    pub fn optimal_share(&self) -> Option<f64> {
        self.mean(
            self.count(Verdict::Correct) + self.count(Verdict::NotCanonical),
            MEASURED,
        )
    }

    /// The mean of [`Grade::excess`] over the answers that have one.
    pub fn mean_excess(&self) -> Option<f64> {
        self.mean(self.summary.named(EXCESS), SOLUTIONS)
    }

    /// The advice if failed answers are solutions in another notation.
    pub(super) fn advice(&self) -> Option<String> {
        let (count, name) = Notation::NAMES
            .iter()
            .map(|name| (self.summary.named(name), name))
            .max()?;
        (count > 0).then(|| {
            format!("{count} of the failed answers would solve their boards with --notation {name}")
        })
    }
}
