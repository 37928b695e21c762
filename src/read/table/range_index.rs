//! An index of pandas that counts in even steps. pandas stores it in no column, but in its *note*,
//! which is some JSON in the footer of a Parquet file. A row's *label* is its value in the index.

use serde::Deserialize;
use serde_json::Value;

/// The labels `start`, `start + step` and so on, up to but not including `stop`.
///
/// Only an index that has a name is read, since only that is the user's data. For example,
/// `set_index("id")` turns a column with the ids 101, 102 and 103 into such an index.
#[derive(Clone, Deserialize)]
pub(crate) struct RangeIndex {
    pub(super) name: String,
    start: i64,
    stop: i64,
    step: i64,
}

impl RangeIndex {
    /// The index in pandas' `note` on a file, unless another program has since changed the file's
    /// count of `rows`.
    pub(super) fn in_note(note: &str, rows: u64) -> Option<Self> {
        let mut note: Value = serde_json::from_str(note).ok()?;
        let indices = note.get_mut("index_columns")?.take();
        // This fails unless the frame has just one index, and that is a range with a name.
        let [index]: [Self; 1] = serde_json::from_value(indices).ok()?;
        let is_long_enough = rows == 0 || index.has_row(rows - 1);
        let is_too_long = index.has_row(rows);
        (is_long_enough && !is_too_long).then_some(index)
    }

    /// Whether the label of a row comes before `stop`.
    fn has_row(&self, row: u64) -> bool {
        let stop = i128::from(self.stop);
        let label = self.label(row);
        (self.step > 0 && label < stop) || (self.step < 0 && label > stop)
    }

    pub(super) fn label(&self, row: u64) -> i128 {
        i128::from(self.start) + i128::from(self.step) * i128::from(row)
    }
}
