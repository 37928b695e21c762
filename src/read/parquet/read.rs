//! Reads any rows of a Parquet file, from any thread.
//!
//! A row group can only be decoded from its start. So each has one decoder, which the worker that needs its
//! next batch of rows moves on. Workers ask in nearly the file's order, so a few recent batches are kept
//! for those that come late.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::{Arc, Mutex};

use arrow_array::{ArrayRef, NullArray, RecordBatch};
use arrow_schema::{DataType, Field, FieldRef};
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};
use parquet::errors::ParquetError;
use parquet::file::reader::Length;
use xxhash_rust::xxh3::Xxh3;

use super::as_json::visit_as_json;
use super::notes::PANDAS;
use super::source::Source;
use super::stored_file::{StoredColumn, StoredFile, damaged, decoding};
use super::typed::{Batch, RowGroup, TypedRows};
use crate::base::sync::lock;
use crate::base::{Error, Result};

/// About how many bytes of rows are decoded at once.
const BATCH_BYTES: usize = 128 << 10;

pub(crate) struct ParquetFile {
    pub(crate) stored: Arc<StoredFile>,
    /// The columns that rows are given with, and their names.
    pub(crate) source: Arc<Source>,
    names: Vec<String>,
    fingerprint: String,
    /// The first row of each row group, and then the count of rows.
    starts: Vec<u64>,
    row_bytes: usize,
    line_bytes: usize,
    decoders: Vec<Decoder>,
    /// The last batches, by their row group and their number within it, and how many are kept.
    recent: Mutex<VecDeque<((usize, usize), RecordBatch)>>,
    kept: usize,
}

/// A row group's decoder, with the number of the batch that it gives next.
type Decoder = Mutex<Option<(ParquetRecordBatchReader, usize)>>;

fn no_decoders(stored: &StoredFile) -> Vec<Decoder> {
    stored.groups().iter().map(|_| Mutex::default()).collect()
}

fn within_limits(row_bytes: u64) -> usize {
    row_bytes.clamp(16, BATCH_BYTES as u64) as usize
}

impl ParquetFile {
    /// `name` is for messages.
    pub(crate) fn open(file: File, name: &str) -> io::Result<Self> {
        let stored = Arc::new(StoredFile::open(file, name)?);
        let mut starts = vec![0];
        let mut rows_so_far = 0_u64;
        for group in stored.groups() {
            let rows = u64::try_from(group.num_rows()).map_err(damaged)?;
            rows_so_far = rows_so_far
                .checked_add(rows)
                .ok_or_else(|| damaged("it has too many rows"))?;
            starts.push(rows_so_far);
        }
        let columns = &stored.description.columns;
        let row_bytes =
            within_limits(stored.stated_row_bytes() + decoding(|| stored.unstated_row_bytes())?);
        Ok(Self {
            source: Source::of_file(&stored, (0..columns.len()).map(Some).collect()),
            names: columns.iter().map(|column| column.name().into()).collect(),
            fingerprint: String::new(),
            starts,
            row_bytes,
            line_bytes: row_bytes,
            decoders: no_decoders(&stored),
            recent: Mutex::default(),
            kept: 8 + 4 * std::thread::available_parallelism().map_or(1, usize::from),
            stored,
        })
    }

    /// Parquet is read from its end, so a stream is first copied to a temporary file.
    pub(crate) fn copy_of(mut stream: impl Read, name: &str) -> io::Result<Self> {
        let mut file = tempfile::tempfile()?;
        io::copy(&mut stream, &mut file)?;
        file.rewind()?;
        let mut hash = Xxh3::new();
        io::copy(&mut file, &mut hash)?;
        let copy = Self::open(file, name)?;
        let line_bytes = within_limits(copy.stored.stated_row_bytes());
        Ok(Self {
            fingerprint: format!(" {:x}", hash.digest()),
            line_bytes,
            ..copy
        })
    }

    /// The same file, whose first columns have these `names`. One that it lacks is null, and its others follow.
    pub(crate) fn starting_with(&self, names: &[String]) -> Self {
        let columns = &self.stored.description.columns;
        let place_of = |name: &String| columns.iter().position(|column| column.name() == name);
        let mut places = Vec::from_iter(names.iter().map(place_of));
        let mut names = names.to_vec();
        for (place, column) in columns.iter().enumerate() {
            if !places.contains(&Some(place)) {
                places.push(Some(place));
                names.push(column.name().into());
            }
        }
        Self {
            stored: self.stored.clone(),
            source: Source::of_file(&self.stored, places),
            names,
            fingerprint: self.fingerprint.clone(),
            starts: self.starts.clone(),
            decoders: no_decoders(&self.stored),
            recent: Mutex::default(),
            ..*self
        }
    }

    pub(crate) fn names(&self) -> Vec<Vec<u8>> {
        self.names.iter().map(|name| name.clone().into()).collect()
    }

    /// What pandas has noted in its footer.
    pub(crate) fn pandas_note(&self) -> Option<&str> {
        self.stored
            .description
            .notes
            .get(PANDAS)
            .map(String::as_str)
    }

    /// How many columns rows are given with.
    pub(crate) fn width(&self) -> usize {
        self.names.len()
    }

    /// One of the columns that rows are given with, unless the file lacks it.
    pub(crate) fn stored_column(&self, column: usize) -> Option<StoredColumn> {
        Some(StoredColumn {
            file: self.stored.clone(),
            place: self.source.place_of(column)?,
        })
    }

    pub(crate) fn rows(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    /// About how much memory a row takes.
    pub(crate) fn row_bytes(&self) -> usize {
        self.row_bytes
    }

    /// How long the line for a row is. The checkpoint of a run that reads a pipe has the hash of those lines, so their
    /// length for a copy of a stream must never change.
    pub(crate) fn line_bytes(&self) -> usize {
        self.line_bytes
    }

    /// A space and a hash of its contents if it is a copy of a stream, and else nothing.
    pub(crate) fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// About how many bytes of the file come before a row.
    pub(crate) fn position_of_row(&self, row: u64) -> f64 {
        self.stored.file.len() as f64 * (row as f64 / self.rows().max(1) as f64).min(1.0)
    }

    /// Adds some `rows`, which ascend, to `typed`. `visit` gets each one's fields as JSON values that follow
    /// each other, with the place where each ends.
    pub(crate) fn read(
        &self,
        rows: &[u64],
        typed: &mut TypedRows,
        visit: &mut dyn FnMut(&[u8], &[usize]),
    ) -> Result<()> {
        self.for_each_batch(rows, |batch, places| {
            visit_as_json(&self.arranged(&batch.rows), places, visit)
                .map_err(|error| Error::reading(&self.stored.name)(io::Error::other(error)))?;
            typed.extend(batch, places);
            Ok(())
        })
    }

    /// The columns that rows are given with, from a batch of the stored ones.
    fn arranged(&self, stored: &RecordBatch) -> Vec<(FieldRef, ArrayRef)> {
        let mut columns: Vec<(FieldRef, ArrayRef)> = Vec::new();
        for (name, place) in self.names.iter().zip(&self.source.places) {
            columns.push(match *place {
                Some(place) => (
                    self.stored.description.columns[place].held.clone(),
                    stored.column(place).clone(),
                ),
                None => (
                    Field::new(name, DataType::Null, true).into(),
                    Arc::new(NullArray::new(stored.num_rows())),
                ),
            });
        }
        columns
    }

    /// Visits each batch of the stored columns that has any of some `rows`, which ascend, with their places in it.
    pub(crate) fn for_each_batch(
        &self,
        mut rows: &[u64],
        mut visit: impl FnMut(Batch, &[usize]) -> Result<()>,
    ) -> Result<()> {
        let batch_rows = self.batch_rows() as u64;
        let failed = |error| Error::reading(&self.stored.name)(error);
        while let Some(&row) = rows.first() {
            if row >= self.rows() {
                return Err(failed(damaged("it has too few rows")));
            }
            let group = self.starts.partition_point(|&start| start <= row) - 1;
            let number = (row - self.starts[group]) / batch_rows;
            let start = self.starts[group] + number * batch_rows;
            let end = self.starts[group + 1].min(start + batch_rows);
            let batch = decoding(|| self.batch(group, number as usize)).map_err(failed)?;
            if batch.num_rows() as u64 != end - start {
                return Err(failed(damaged(
                    "a row group has another count of rows than it says",
                )));
            }
            let (within, later) = rows.split_at(rows.partition_point(|&row| row < end));
            let group = Some(RowGroup {
                file: self.stored.clone(),
                number: group,
            });
            let batch = Batch {
                source: self.source.clone(),
                rows: batch,
                group,
            };
            visit(
                batch,
                &Vec::from_iter(within.iter().map(|row| (row - start) as usize)),
            )?;
            rows = later;
        }
        Ok(())
    }

    fn batch_rows(&self) -> usize {
        BATCH_BYTES / self.row_bytes
    }

    fn recent_batch(&self, group: usize, number: usize) -> Option<RecordBatch> {
        lock(&self.recent)
            .iter()
            .find(|(key, _)| *key == (group, number))
            .map(|(_, batch)| batch.clone())
    }

    /// The batch of this `number` within a row group.
    fn batch(&self, group: usize, number: usize) -> Result<RecordBatch, ParquetError> {
        if let Some(batch) = self.recent_batch(group, number) {
            return Ok(batch);
        }
        let mut decoder = lock(&self.decoders[group]);
        // Another worker may have decoded it while this one waited.
        if let Some(batch) = self.recent_batch(group, number) {
            return Ok(batch);
        }
        let near = number.saturating_sub(self.kept / 2);
        let (mut reader, mut next) =
            match decoder.take_if(|(_, next)| (near..=number).contains(next)) {
                Some(usable) => usable,
                None => (self.decoder_from(group, near)?, near),
            };
        loop {
            let batch = match reader.next() {
                Some(batch) => batch?,
                None => RecordBatch::new_empty(self.stored.metadata.schema().clone()),
            };
            let mut recent = lock(&self.recent);
            recent.push_front(((group, next), batch.clone()));
            recent.truncate(self.kept);
            next += 1;
            if next > number {
                let is_finished = (next * self.batch_rows()) as u64
                    >= self.starts[group + 1] - self.starts[group];
                // A worker that came too late has had a decoder of its own, which the others have passed.
                if decoder.as_ref().is_none_or(|(_, other)| *other < next) {
                    *decoder = if is_finished {
                        None
                    } else {
                        Some((reader, next))
                    };
                }
                return Ok(batch);
            }
        }
    }

    /// A decoder that starts at the batch of this `number` within a row group.
    fn decoder_from(
        &self,
        group: usize,
        number: usize,
    ) -> Result<ParquetRecordBatchReader, ParquetError> {
        ParquetRecordBatchReaderBuilder::new_with_metadata(
            self.stored.file.clone(),
            self.stored.metadata.clone(),
        )
        .with_row_groups(vec![group])
        .with_batch_size(self.batch_rows())
        .with_offset(number * self.batch_rows())
        .build()
    }
}
