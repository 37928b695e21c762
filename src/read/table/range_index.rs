//! An index of pandas that counts in even steps. Parquet has it in a note, and in no column.

use serde::Deserialize;

/// Only one that has a name is the user's data: `set_index("id")` makes one of the ids 101, 102 and 103.
#[derive(Clone, Deserialize)]
pub(crate) struct RangeIndex {
    pub(super) name: String,
    start: i64,
    stop: i64,
    step: i64,
}

impl RangeIndex {
    /// The index in pandas' `note` on a file, unless another program has since changed its count of `rows`.
    pub(super) fn in_note(note: &str, rows: u64) -> Option<Self> {
        let mut note: serde_json::Value = serde_json::from_str(note).ok()?;
        let [index]: [Self; 1] =
            serde_json::from_value(note.get_mut("index_columns")?.take()).ok()?;
        let is_within =
            |row| (index.label(row) - i128::from(index.stop)) * i128::from(index.step.signum()) < 0;
        let has_all_rows = !is_within(rows) && (rows == 0 || is_within(rows - 1));
        has_all_rows.then_some(index)
    }

    pub(super) fn label(&self, row: u64) -> i128 {
        i128::from(self.start) + i128::from(self.step) * i128::from(row)
    }
}
