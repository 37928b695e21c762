//! An earlier run, and whether this one is slower by more than the noise of both.

use std::path::Path;

use indicatif::HumanCount;

use super::table::duration;
use super::{Measurement, Spread, read_stored};
use crate::base::{Error, Observer, Result};
use crate::read::Buffer;

/// A difference of fewer seconds is the system's scheduling, whatever share of the time it is.
const JITTER: f64 = 0.005;

pub(crate) struct Baseline {
    name: String,
    rows: Vec<Measurement>,
    /// The share by which the fastest new run may be slower than the slowest old one.
    tolerance: f64,
}

impl Baseline {
    pub(crate) fn open(path: &Path, tolerance: f64, observer: &dyn Observer) -> Result<Self> {
        let mut buffer = Buffer::open_real(path)?;
        Ok(Self {
            rows: read_stored(&mut buffer, observer)?,
            name: buffer.name().into(),
            tolerance,
        })
    }

    /// The earlier row for the same work, on as many threads or by the same other solver.
    fn counterpart(&self, row: &Measurement) -> Option<&Measurement> {
        let is_same = |old: &&Measurement| {
            (
                old.threads,
                &old.command,
                &old.fingerprint,
                &old.cache,
                &old.answers,
                old.effort,
            ) == (
                row.threads,
                &row.command,
                &row.fingerprint,
                &row.cache,
                &row.answers,
                row.effort,
            )
        };
        self.rows.iter().find(is_same)
    }

    /// Refuses a plan that has nothing to be compared with, and warns of a doubtful comparison.
    pub(crate) fn check(&self, plan: &[Measurement], observer: &dyn Observer) -> Result<()> {
        let (name, warn) = (&self.name, |message: String| observer.warn(message));
        let pairs: Vec<_> = plan
            .iter()
            .filter_map(|row| Some((row, self.counterpart(row)?)))
            .collect();
        let advice = "give the same workloads, --cases, --threads, --seed, --cold, --steps-only, --effort and --against";
        let Some((new, old)) = pairs.first() else {
            return Err(Error::Usage(format!(
                "{name} has no row to compare this run with: {advice}"
            )));
        };
        if pairs.len() < plan.len() {
            warn(format!(
                "{name} has only {} of this run's {} rows: {advice}",
                pairs.len(),
                plan.len()
            ));
        }
        if (&old.cpu, old.cores) != (&new.cpu, new.cores) {
            warn(format!("{name} is from another machine: {}", old.origin()));
        }
        Ok(())
    }

    /// Gives a row its ratio, and describes its slowdown if that is beyond the noise.
    pub(crate) fn compare(&self, row: &mut Measurement) -> Option<String> {
        let old = self.counterpart(row)?;
        row.baseline_ratio = Some(old.seconds / row.seconds);
        // Tables may take so much of the whole that it hides a slowdown of the solving.
        let times = [
            ("the whole run", old.time(), row.time()),
            ("solving", old.solving(), row.solving()),
        ];
        let (what, old, new) = times
            .into_iter()
            .find(|&(_, old, new)| self.is_slowdown(old, new))?;
        let solver = row.threads.map_or("the other solver".into(), |threads| {
            format!("--threads {threads}")
        });
        Some(format!(
            "{}, {} cases, {solver}: slower than {}: {what} took {}, up from {}",
            row.workload,
            HumanCount(row.cases),
            self.name,
            duration(new.median),
            duration(old.median)
        ))
    }

    fn is_slowdown(&self, old: Spread, new: Spread) -> bool {
        new.min > old.max * (1.0 + self.tolerance) + JITTER
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(whole: [f64; 3], solving: [f64; 3]) -> Measurement {
        let spread = |times: [f64; 3]| Spread::of(times.into_iter()).unwrap();
        Measurement {
            threads: Some(1),
            ..Measurement::default()
        }
        .with_times(spread(whole), spread(solving), 0)
    }

    fn slowdown(old: Measurement, mut new: Measurement) -> Option<String> {
        Baseline {
            name: "old".into(),
            rows: vec![old],
            tolerance: 0.1,
        }
        .compare(&mut new)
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
