//! How many rows each case has in a part, where that may be more than one.

use std::path::Path;

use super::parts::Part;
use crate::base::error::MergeError;
use crate::base::text::number;
use crate::base::{Observer, OptionName, Result};
use crate::read::{Buffer, CsvChoice, Records, Selection, Table};

/// For each part, a reader of how many rows each of its cases has. It is `None` if each has one.
pub(super) fn row_counts(
    parts: &[Part],
    observer: &dyn Observer,
) -> Result<Vec<Option<RowCounts>>> {
    let Some(rows_for) = RowsFor::of(parts) else {
        return Ok(parts.iter().map(|_| None).collect());
    };
    let mut all_counts = Vec::new();
    for part in parts {
        let counts = RowCounts::open(part.path, rows_for, observer)?;
        if counts.is_none() && rows_for == RowsFor::Samples && part.manifest.rows > 0 {
            return Err(MergeError::NoSampleColumn { part: part.name() }.into());
        }
        all_counts.push(counts);
    }
    Ok(all_counts)
}

/// Why a case has several rows.
#[derive(Clone, Copy, PartialEq)]
enum RowsFor {
    /// It has a row for each board of its solution. That is one row more than the `steps` in its
    /// first row.
    Steps,
    /// `verify` was given several answers to it. Each has a row, and the column `sample` numbers
    /// them from 1.
    Samples,
}

impl RowsFor {
    /// Why the run of these parts has several rows for a case. It is `None` if every case has one.
    fn of(parts: &[Part]) -> Option<Self> {
        let run = &parts[0].manifest;
        let rows: u64 = parts.iter().map(|part| part.manifest.rows).sum();
        if run.identity.has(OptionName::EachStep) {
            Some(Self::Steps)
        } else if run.identity.is_of_command("verify") && rows > run.cases {
            Some(Self::Samples)
        } else {
            None
        }
    }

    /// The name of the column that tells how many rows a case has.
    fn column_name(self) -> &'static str {
        match self {
            Self::Steps => "steps",
            Self::Samples => "sample",
        }
    }
}

/// Reads one column of a part, ahead of the rows that are copied.
pub(super) struct RowCounts {
    buffer: Buffer,
    table: Table,
    rows_for: RowsFor,
    column: usize,
    /// The chunk of rows that was read last.
    records: Records,
    /// The place of the next row, counted from the first of `records`. It may be past their end.
    next: usize,
}

impl RowCounts {
    /// Opens a part at its first row. It is `None` if the part lacks the column that `rows_for`
    /// needs.
    fn open(part: &Path, rows_for: RowsFor, observer: &dyn Observer) -> Result<Option<Self>> {
        let name = rows_for.column_name();
        let mut buffer = Buffer::open_real(part)?;
        let table = Table::find(&mut buffer, &[name], None, CsvChoice::default(), observer)?;
        let Some(table) = table else {
            return Ok(None);
        };
        let Some(column) = table.header().latest_result(name) else {
            return Ok(None);
        };
        Ok(Some(Self {
            buffer,
            table,
            rows_for,
            column,
            records: Records::default(),
            next: 0,
        }))
    }

    /// Moves past the next case, and returns how many rows it has.
    pub(super) fn next(&mut self, observer: &dyn Observer) -> Result<u64> {
        let Some(first) = self.peek(observer)? else {
            let part = self.buffer.name().into();
            return Err(MergeError::TooFewCases { part }.into());
        };
        if self.rows_for == RowsFor::Steps {
            self.next += 1 + first as usize;
            return Ok(1 + u64::from(first));
        }
        // The case goes on until a row has sample 1, or none.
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
        let cell = self.records.get(self.next).text(self.column);
        Ok(Some(number(&cell).unwrap_or(0)))
    }
}
