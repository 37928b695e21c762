//! Takes a case from each shard in turn, and copies its rows.

use std::ops::Range;

use super::row_counts::RowCounts;
use crate::base::error::MergeError;
use crate::base::{Observer, Result};
use crate::read::RecordReader;
use crate::run::output::OutputChunk;
use crate::write::Framing;
#[cfg(feature = "parquet")]
use crate::write::parquet::Shards;

/// Whose turn it is, and which of its rows are next.
pub(super) struct Turns {
    /// For each shard, a reader of how many rows each case has. It is `None` if each has one.
    row_counts: Vec<Option<RowCounts>>,
    /// For each shard, how many of its rows have been taken.
    rows_taken: Vec<u64>,
    /// How many cases have been taken.
    taken: u64,
    /// How many cases an earlier merge wrote.
    done: u64,
    /// How many cases there are in all.
    cases: u64,
}

impl Turns {
    pub(super) fn new(row_counts: Vec<Option<RowCounts>>, done: u64, cases: u64) -> Self {
        Self {
            rows_taken: vec![0; row_counts.len()],
            row_counts,
            taken: 0,
            done,
            cases,
        }
    }

    /// Moves on to the next case, and returns its shard and its rows there.
    fn take_case(&mut self, observer: &dyn Observer) -> Result<(usize, Range<u64>)> {
        let shard = (self.taken % self.rows_taken.len() as u64) as usize;
        let first = self.rows_taken[shard];
        let rows = match &mut self.row_counts[shard] {
            Some(counts) => counts.next(observer)?,
            None => 1,
        };
        self.rows_taken[shard] += rows;
        self.taken += 1;
        Ok((shard, first..first + rows))
    }

    /// The output for the `text` of so many `rows`, which end with those of the last case taken.
    fn output(&self, text: Vec<u8>, rows: u64) -> OutputChunk {
        OutputChunk {
            text,
            rows,
            last_case: self.taken,
            expected_cases: Some(self.cases),
            ..OutputChunk::default()
        }
    }

    /// About `chunk_bytes` more of the rows of text, unless all are taken.
    pub(super) fn next_text(
        &mut self,
        shards: &mut TextShards,
        chunk_bytes: usize,
        observer: &dyn Observer,
    ) -> Result<Option<OutputChunk>> {
        let mut text = Vec::new();
        let mut rows = 0;
        while self.taken < self.cases && text.len() < chunk_bytes {
            let (shard, case_rows) = self.take_case(observer)?;
            for row in case_rows {
                if rows > 0 {
                    let is_first_row = false;
                    text.extend(shards.framing.gap(is_first_row).bytes());
                }
                shards.copy_row(shard, row, &mut text, observer)?;
                rows += 1;
            }
            // An earlier merge wrote this case. Text cannot be skipped without being read, so it is
            // dropped now.
            if self.taken <= self.done {
                text.clear();
                rows = 0;
            }
        }
        if rows == 0 {
            return Ok(None);
        }
        Ok(Some(self.output(text, rows)))
    }

    /// More rows of Parquet as entries of a journal, unless all are taken. In memory they take
    /// about eight times `chunk_bytes`.
    #[cfg(feature = "parquet")]
    pub(super) fn next_parquet(
        &mut self,
        shards: &Shards,
        chunk_bytes: usize,
        observer: &dyn Observer,
    ) -> Result<Option<OutputChunk>> {
        let most_rows = (8 * chunk_bytes).div_ceil(shards.row_bytes());
        let mut rows = Vec::new();
        while self.taken < self.cases && rows.len() < most_rows {
            let (shard, case_rows) = self.take_case(observer)?;
            if self.taken > self.done {
                rows.extend(case_rows.map(|row| (shard, row)));
            }
        }
        if rows.is_empty() {
            return Ok(None);
        }
        let entries = shards.entries(&rows)?;
        Ok(Some(self.output(entries, rows.len() as u64)))
    }
}

/// Shards in a format of text, each at the start of its next row. They are read in *records*, which
/// are lines, or in CSV may span lines. A row is one record or several.
pub(super) struct TextShards {
    pub(super) readers: Vec<RecordReader>,
    pub(super) framing: Framing,
}

impl TextShards {
    /// The first record of the first shard, which is left to be read.
    pub(super) fn first_record(&mut self, observer: &dyn Observer) -> Result<Vec<u8>> {
        let mut record = Vec::new();
        self.copy_record(0, &mut record, observer)?;
        Ok(record)
    }

    /// Appends the next row of a `shard`. `row` is its place in that shard, from 0.
    fn copy_row(
        &mut self,
        shard: usize,
        row: u64,
        out: &mut Vec<u8>,
        observer: &dyn Observer,
    ) -> Result<()> {
        // The header, and whatever separates rows, are passed over.
        for _ in 0..self.framing.records_before(row == 0) {
            self.copy_record(shard, &mut Vec::new(), observer)?;
            self.readers[shard].advance();
        }
        for _ in 0..self.framing.records_per_row() {
            self.copy_record(shard, out, observer)?;
            self.readers[shard].advance();
        }
        Ok(())
    }

    /// Appends the next record of a `shard`, and stays at it.
    fn copy_record(
        &mut self,
        shard: usize,
        out: &mut Vec<u8>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let framing = self.framing;
        let reader = &mut self.readers[shard];
        let Some(record) = reader.peek(|text, _| Ok(framing.cut(text)), observer)? else {
            let part = reader.buffer().name().into();
            return Err(MergeError::TooFewRows { part }.into());
        };
        framing.copy_record(record, out);
        Ok(())
    }
}
