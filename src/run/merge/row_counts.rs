//! How many rows each case has in a part, where that may be more than one.

use std::path::Path;

use crate::base::text::number;
use crate::base::{Error, Observer, Result};
use crate::read::{Buffer, CsvChoice, Records, Selection, Table};

/// Why a case has several rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowsFor {
    /// It has a row for each board of its solution, which is one more than the `steps` in its first row.
    Steps,
    /// `verify`: it has a row for each reply in a list, and their `sample` counts from 1.
    Samples,
}

pub(super) struct RowCounts {
    buffer: Buffer,
    table: Table,
    rows_for: RowsFor,
    column: usize,
    records: Records,
    /// The place of the next row, counted from the first of `records`.
    next: usize,
}

impl RowCounts {
    /// `None` if the part lacks the column that tells.
    pub(super) fn open(
        part: &Path,
        rows_for: RowsFor,
        observer: &dyn Observer,
    ) -> Result<Option<Self>> {
        let name = if rows_for == RowsFor::Steps {
            "steps"
        } else {
            "sample"
        };
        let mut buffer = Buffer::open_real(part)?;
        let table = Table::find(&mut buffer, &[name], None, CsvChoice::default(), observer)?;
        Ok(table.and_then(|table| {
            let column = table.header().latest_result(name)?;
            Some(Self {
                buffer,
                table,
                rows_for,
                column,
                records: Records::default(),
                next: 0,
            })
        }))
    }

    /// The rows of the next case.
    pub(super) fn next(&mut self, observer: &dyn Observer) -> Result<u64> {
        let Some(first) = self.peek(observer)? else {
            return Err(Error::Usage(format!(
                "{} has fewer cases than its manifest says",
                self.buffer.name()
            )));
        };
        if self.rows_for == RowsFor::Steps {
            self.next += 1 + first as usize;
            return Ok(1 + u64::from(first));
        }
        let mut rows = 1;
        self.next += 1;
        while self.peek(observer)?.is_some_and(|sample| sample > 1) {
            rows += 1;
            self.next += 1;
        }
        Ok(rows)
    }

    /// The number in the next row, which is 0 if its cell is empty. `None` after the last row.
    fn peek(&mut self, observer: &dyn Observer) -> Result<Option<u32>> {
        while self.next >= self.records.len() {
            let Some(chunk) = self.table.next_chunk(&mut self.buffer, observer)? else {
                return Ok(None);
            };
            self.next -= self.records.len();
            self.records = self.table.parse(&chunk, Selection::ALL)?;
        }
        Ok(Some(
            number(&self.records.get(self.next).text(self.column)).unwrap_or(0),
        ))
    }
}
