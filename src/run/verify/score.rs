//! The totals of a run's grades. They are kept among its named counts, so a resumed run has them.
//!
//! A run's summary has a count under each of some names. Checkpoints store those names, so they
//! must not change.

use crate::base::{Message, OptionName, message};
use crate::engine::grade::{Grade, Grader, Verdict};
use crate::engine::puzzle::Notation;
use crate::run::Summary;

/// The name of the count of rows whose case's optimum was searched for.
const MEASURED: &str = "measured";
/// The name of the count of solutions whose excess over the optimum is known.
const SOLUTIONS: &str = "solutions";
/// The name of the sum of that excess.
const EXCESS: &str = "excess";

/// How all the answers of a run fared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Score {
    /// The rows. Its miscounts include answers beyond the last case.
    pub summary: Summary,
}

/// What some of a grader's `grades` add to a run's counts. Each verdict has a count, and so has
/// each notation in which failed moves would be solutions.
pub(super) fn tally(grades: &[Grade], grader: &Grader) -> Vec<(&'static str, u64)> {
    let mut counts: Vec<_> = Verdict::NAMES.iter().map(|&name| (name, 0)).collect();
    let mut solutions = 0;
    let mut total_excess = 0;
    for grade in grades {
        // `Verdict::NAMES` is in the order of the variants.
        let (_, count) = &mut counts[grade.verdict as usize];
        *count += 1;
        if let Some(notation) = grade.fitting_notation {
            // The run adds up entries that have the same name.
            counts.push((notation.name(), 1));
        }
        if let Some(excess) = grade.excess {
            solutions += 1;
            total_excess += u64::from(excess);
        }
    }

    if grader.finds_every_optimum() {
        counts.push((MEASURED, grades.len() as u64));
        counts.push((SOLUTIONS, solutions));
        counts.push((EXCESS, total_excess));
    }
    counts
}

impl Score {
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
        let optimal = self.count(Verdict::Correct) + self.count(Verdict::NotCanonical);
        ratio(optimal, self.summary.named(MEASURED))
    }

    /// The mean of [`Grade::excess`] over the answers that have one.
    pub fn mean_excess(&self) -> Option<f64> {
        ratio(self.summary.named(EXCESS), self.summary.named(SOLUTIONS))
    }

    /// Advice to use the notation in which most failed answers would be solutions, if any would.
    pub(super) fn notation_advice(&self) -> Option<Message> {
        let (count, name) = Notation::NAMES
            .iter()
            .map(|name| (self.summary.named(name), name))
            .max()?;
        if count == 0 {
            return None;
        }
        Some(message!(
            "{count} of the failed answers would solve their boards with ",
            OptionName::Notation.set_to(name)
        ))
    }
}

/// `sum` divided by `count`, unless that is 0.
pub(super) fn ratio(sum: u64, count: u64) -> Option<f64> {
    if count == 0 {
        return None;
    }
    Some(sum as f64 / count as f64)
}
