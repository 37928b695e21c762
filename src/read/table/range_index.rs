//! An index of pandas that counts in even steps. Parquet has it in a note, and in no column.

use serde::Deserialize;
use serde_json::Value;

/// Only one that has a name is the user's data: `set_index("id")` makes one of the ids 101, 102 and
/// 103.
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
