//! How many rows each case has in a part that was written with `--each-step`.

use std::path::Path;

use crate::io::{Buffer, CsvChoice, Records, Selection, Table};
use crate::text::number;
use crate::{Error, Observer, Result};

/// A case has a row for each of the steps in its first row, and one more.
pub(super) struct StepCounts {
    buffer: Buffer,
    table: Table,
    column: usize,
    records: Records,
    /// The place of the next case's first row, counted from the first of `records`.
    next: usize,
}

impl StepCounts {
    pub(super) fn open(part: &Path, observer: &dyn Observer) -> Result<Option<Self>> {
        let mut buffer = Buffer::open_real(part)?;
        let table = Table::find(&mut buffer, &["steps"], None, CsvChoice::default(), observer)?;
        Ok(table.and_then(|table| {
            let column = table.header().latest_result("steps")?;
            Some(Self { buffer, table, column, records: Records::default(), next: 0 })
        }))
    }

    /// The rows of the next case.
    pub(super) fn next(&mut self, observer: &dyn Observer) -> Result<u64> {
        while self.next >= self.records.len() {
            let Some(chunk) = self.table.next_chunk(&mut self.buffer, observer)? else {
                return Err(Error::Usage(format!(
                    "{} has fewer cases than its manifest says",
                    self.buffer.name()
                )));
            };
            self.next -= self.records.len();
            self.records = self.table.parse(&chunk, Selection::ALL)?;
        }
        let rows = 1 + number(&self.records.get(self.next).text(self.column)).unwrap_or(0);
        self.next += rows as usize;
        Ok(rows.into())
    }
}
