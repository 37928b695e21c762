//! The rows of several bench files, for one report.

use super::rows::open_file;
use crate::base::{Observer, Result};
use crate::cli::bench::{Measurement, read_stored};
use crate::read::{Buffer, Input};

/// The rows of all the files of an `input`. `first` is the first of those, which is open.
///
/// A file that has timed the same work under the same label as an earlier one could not be told
/// from that in a chart, so its label gets its number among the files.
pub(super) fn read_runs(
    mut first: Buffer,
    input: &Input,
    observer: &dyn Observer,
) -> Result<Vec<Measurement>> {
    let mut all = read_stored(&mut first, observer)?;
    for (file, number) in input.data_files()?.iter().zip(1..).skip(1) {
        let mut rows = read_stored(&mut open_file(file, input)?, observer)?;
        let is_repeat = |row: &Measurement| all.iter().any(|earlier| is_same_point(earlier, row));
        if rows.iter().any(is_repeat) {
            for row in &mut rows {
                row.label = Some(format!("{} (file {number})", row.label()));
            }
        }
        all.extend(rows);
    }
    Ok(all)
}

/// Whether two rows would be on the same line of a chart, at the same number of threads.
fn is_same_point(one: &Measurement, other: &Measurement) -> bool {
    one.label() == other.label()
        && one.workload == other.workload
        && one.cases == other.cases
        && one.threads == other.threads
        && one.command == other.command
        && one.effort == other.effort
}
