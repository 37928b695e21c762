//! The line that sums up a run.

use std::time::Instant;

use indicatif::HumanCount;

use crate::base::text::counted;
use crate::run::Summary;

/// A line such as `3 cases (2 solved, 1 unsolvable) in 0.500 s, 6.00 cases/s`.
///
/// Each row is called a `noun`. `counts` has how many rows there are of each kind, and those that
/// are 0 are left out. The time since `start` and the rate are only for the rows that this run has
/// added to those of an earlier one.
pub(super) fn closing_line(
    summary: &Summary,
    noun: &str,
    counts: &[(&str, u64)],
    start: Instant,
) -> String {
    let seconds = start.elapsed().as_secs_f64();
    let mut line = counted(HumanCount(summary.rows), noun);
    let mut named_counts = Vec::new();
    for &(name, count) in counts {
        if count > 0 {
            named_counts.push(format!("{} {name}", HumanCount(count)));
        }
    }
    if !named_counts.is_empty() {
        line += &format!(" ({})", named_counts.join(", "));
    }

    let new_rows = summary.rows - summary.resumed_rows;
    if summary.resumed_rows > 0 {
        if new_rows == 0 {
            return line + ", all from an earlier run";
        }
        line += &format!(", the last {}", HumanCount(new_rows));
    }
    let rate = new_rows as f64 / seconds;
    let rate = if rate < 100.0 {
        format!("{rate:.2}")
    } else {
        HumanCount(rate as u64).to_string()
    };
    format!("{line} in {seconds:.3} s, {rate} {noun}s/s")
}
