//! The line that sums up a run.

use std::time::Instant;

use indicatif::HumanCount;

use crate::base::text::counted;
use crate::run::Summary;

/// The rows of a run by their `counts`, its time since `start`, and its rate. Each row is called a `noun`.
pub(super) fn closing_line(
    summary: &Summary,
    noun: &str,
    counts: &[(&str, u64)],
    start: Instant,
) -> String {
    let seconds = start.elapsed().as_secs_f64();
    let mut line = counted(HumanCount(summary.rows), noun);
    let mut shares = Vec::new();
    for &(name, count) in counts {
        if count > 0 {
            shares.push(format!("{} {name}", HumanCount(count)));
        }
    }
    if !shares.is_empty() {
        line += &format!(" ({})", shares.join(", "));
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
