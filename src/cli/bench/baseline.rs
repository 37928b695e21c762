//! An earlier run, and whether this one is slower by more than the noise of both.

use std::path::Path;

use indicatif::HumanCount;

use super::table::duration;
use super::{Measurement, Spread, read_stored};
use crate::base::error::BenchError;
use crate::base::{Observer, Result, message};
use crate::read::Buffer;

/// A difference of fewer seconds is the system's scheduling, whatever share of the time it is.
const JITTER: f64 = 0.005;

pub(super) struct Baseline {
    /// The name of its file.
    name: String,
    rows: Vec<Measurement>,
    /// The share by which the fastest new run may be slower than the slowest old one.
    tolerance: f64,
}

impl Baseline {
    pub(super) fn open(path: &Path, tolerance: f64, observer: &dyn Observer) -> Result<Self> {
        let mut buffer = Buffer::open_real(path)?;
        Ok(Self {
            rows: read_stored(&mut buffer, observer)?,
            name: buffer.name().into(),
            tolerance,
        })
    }

    /// The earlier times for the same work, on as many threads or by the same other solver.
    fn counterpart(&self, row: &Measurement) -> Option<&Measurement> {
        self.rows.iter().find(|old| {
            old.threads == row.threads
                && old.command == row.command
                && old.fingerprint == row.fingerprint
                && old.cache == row.cache
                && old.answers == row.answers
                && old.template == row.template
                && old.effort == row.effort
                && old.failure.is_none()
        })
    }

    /// Refuses a `plan`, which is the rows that are about to be measured, if none of them has a
    /// counterpart here. It warns if only some have one, or if they were measured on another
    /// machine.
    pub(super) fn check(&self, plan: &[Measurement], observer: &dyn Observer) -> Result<()> {
        let name = &self.name;
        let pairs: Vec<(&Measurement, &Measurement)> = plan
            .iter()
            .filter_map(|new| Some((new, self.counterpart(new)?)))
            .collect();
        let Some((new, old)) = pairs.first() else {
            return Err(BenchError::NothingToCompare { file: name.clone() }.into());
        };
        let paired = pairs.len();
        let planned = plan.len();
        if paired < planned {
            observer.warn(message!(
                "{name} has only {paired} of this run's {planned} rows: ",
                BenchError::how_to_match_baseline()
            ));
        }
        if old.cpu != new.cpu || old.cores != new.cores {
            observer.warn(format!("{name} is from another machine: {}", old.origin()));
        }
        Ok(())
    }

    /// Sets a row's `baseline_ratio`, if it has a counterpart. Returns a message if the row is
    /// slower than that by more than the noise.
    pub(super) fn compare(&self, row: &mut Measurement) -> Option<String> {
        let old = self.counterpart(row)?;
        row.baseline_ratio = Some(old.seconds? / row.seconds?);
        // Tables may take so much of the whole that it hides a slowdown of the solving.
        let slowdown = self
            .slowdown("the whole run", old.time()?, row.time()?)
            .or_else(|| self.slowdown("solving", old.solving()?, row.solving()?))?;
        let solver = match row.threads {
            Some(threads) => format!("--threads {threads}"),
            None => row.program(),
        };
        Some(format!(
            "{}, {} cases, {solver}: slower than {}: {slowdown}",
            row.workload,
            HumanCount(row.cases),
            self.name
        ))
    }

    /// Says how much longer a `part` of a run has taken, unless that is within the noise.
    fn slowdown(&self, part: &str, old: Spread, new: Spread) -> Option<String> {
        let longest_allowed = old.max * (1.0 + self.tolerance) + JITTER;
        if new.min <= longest_allowed {
            return None;
        }
        let now = duration(new.median);
        let before = duration(old.median);
        Some(format!("{part} took {now}, up from {before}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(whole: [f64; 3], solving: [f64; 3]) -> Measurement {
        let mut row = Measurement {
            threads: Some(1),
            ..Measurement::default()
        };
        row.set_times(Spread::of(whole).unwrap(), Spread::of(solving).unwrap(), 0);
        row
    }

    fn slowdown(old: Measurement, mut new: Measurement) -> Option<String> {
        let baseline = Baseline {
            name: "old".into(),
            rows: vec![old],
            tolerance: 0.1,
        };
        baseline.compare(&mut new)
    }

    #[test]
    fn a_slowdown_is_beyond_both_spreads_the_tolerance_and_the_jitter() {
        let is_slower = |old, new| slowdown(row(old, old), row(new, new)).is_some();
        assert!(is_slower([0.9, 1.0, 1.1], [1.3, 1.3, 1.3]));
        assert!(!is_slower([0.9, 1.0, 1.1], [1.2, 5.0, 5.0]));
        assert!(!is_slower([0.9, 1.0, 2.0], [1.3, 1.3, 1.3]));
        assert!(!is_slower([0.001; 3], [0.004; 3]));
        assert!(!is_slower([1.0; 3], [0.1; 3]));
    }

    #[test]
    fn tables_do_not_hide_slower_solving() {
        let message = slowdown(row([9.0; 3], [0.1; 3]), row([9.1; 3], [0.2; 3])).unwrap();
        assert!(
            message.ends_with("solving took 200.0 ms, up from 100.0 ms"),
            "{message}"
        );
    }
}
