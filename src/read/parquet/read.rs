//! Reads any rows of a Parquet file, from any thread.
//!
//! A file's *stored* columns are those in its footer. Its rows may be *given* with other columns,
//! so that they match those of an earlier input: in another order, and with nulls for any that the
//! file lacks. A *batch* is some rows of one row group that are decoded together.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::Arc;

use arrow_array::{ArrayRef, NullArray, RecordBatch};
use arrow_schema::{DataType, Field, FieldRef};
use parquet::file::reader::Length;
use xxhash_rust::xxh3::Xxh3;

use super::as_json::visit_as_json;
use super::decoders::{BatchId, Decoders};
use super::notes::PANDAS;
use super::source::Source;
use super::stored_file::{StoredColumn, StoredFile, damaged, decoding};
use super::typed::{Batch, RowGroup, TypedRows};
use crate::base::{Error, Result};

/// About how many bytes of rows are decoded at once.
const BATCH_BYTES: usize = 128 << 10;

pub(crate) struct ParquetFile {
    pub(crate) stored: Arc<StoredFile>,
    /// The columns that rows are given with, and their names.
    pub(crate) source: Arc<Source>,
    names: Vec<String>,
    /// The first row of each row group, and then the count of rows.
    starts: Vec<u64>,
    row_bytes: usize,
    decoders: Decoders,
    digest_suffix: DigestSuffix,
}

/// What follows a row's number in the digest of a pipe. Checkpoints and manifests hold that digest,
/// so this must never change.
#[derive(Clone, Default)]
struct DigestSuffix {
    /// A space and a hash of the whole file.
    fingerprint: String,
    /// Spaces fill the number and the fingerprint up to this length.
    padded_length: usize,
}

/// An estimate of a row's size, raised to 16 bytes or lowered to the size of a batch if it is
/// beyond those. So a batch has at least one row, and never very many.
fn within_limits(row_bytes: u64) -> usize {
    row_bytes.clamp(16, BATCH_BYTES as u64) as usize
}

/// The first row of each row group, and then the count of rows.
fn group_starts(stored: &StoredFile) -> io::Result<Vec<u64>> {
    let mut starts = vec![0];
    let mut rows_so_far = 0_u64;
    for group in stored.groups() {
        let rows = u64::try_from(group.num_rows()).map_err(damaged)?;
        rows_so_far = rows_so_far
            .checked_add(rows)
            .ok_or_else(|| damaged("it has too many rows"))?;
        starts.push(rows_so_far);
    }
    Ok(starts)
}

impl ParquetFile {
    /// Opens a file, whose rows are given with its stored columns. `name` is for messages.
    pub(crate) fn open(file: File, name: &str) -> io::Result<Self> {
        let stored = Arc::new(StoredFile::open(file, name)?);
        let starts = group_starts(&stored)?;
        let unstated_row_bytes = decoding(|| stored.unstated_row_bytes())?;
        let row_bytes = within_limits(stored.stated_row_bytes() + unstated_row_bytes);
        let columns = &stored.description.columns;
        Ok(Self {
            source: Source::of_file(&stored, (0..columns.len()).map(Some).collect()),
            names: columns.iter().map(|column| column.name().into()).collect(),
            starts,
            row_bytes,
            decoders: Decoders::new(&stored, BATCH_BYTES / row_bytes),
            digest_suffix: DigestSuffix::default(),
            stored,
        })
    }

    /// Opens a copy of a stream in a temporary file, since Parquet is read from its end.
    pub(crate) fn copy_of(mut stream: impl Read, name: &str) -> io::Result<Self> {
        let mut file = tempfile::tempfile()?;
        io::copy(&mut stream, &mut file)?;
        file.rewind()?;
        let mut hash = Xxh3::new();
        io::copy(&mut file, &mut hash)?;
        let mut copy = Self::open(file, name)?;
        copy.digest_suffix = DigestSuffix {
            fingerprint: format!(" {:x}", hash.digest()),
            padded_length: within_limits(copy.stored.stated_row_bytes()),
        };
        Ok(copy)
    }

    /// This file with other columns. The first have these `names`, and are null if the file lacks
    /// them. Its other columns follow.
    pub(crate) fn starting_with(&self, names: &[String]) -> Self {
        let columns = &self.stored.description.columns;
        let place_of = |name: &String| columns.iter().position(|column| column.name() == name);
        let mut places: Vec<Option<usize>> = names.iter().map(place_of).collect();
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
            starts: self.starts.clone(),
            row_bytes: self.row_bytes,
            decoders: Decoders::new(&self.stored, self.decoders.batch_rows()),
            digest_suffix: self.digest_suffix.clone(),
        }
    }

    pub(crate) fn names(&self) -> Vec<Vec<u8>> {
        self.names.iter().map(|name| name.clone().into()).collect()
    }

    /// What pandas has noted in its footer.
    pub(crate) fn pandas_note(&self) -> Option<&str> {
        let notes = &self.stored.description.notes;
        notes.get(PANDAS).map(String::as_str)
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

    /// About how many bytes of the file come before a row. For a row past the last, it is all of
    /// them.
    pub(crate) fn position_of_row(&self, row: u64) -> f64 {
        let file_bytes = self.stored.file.len() as f64;
        if row >= self.rows() {
            return file_bytes;
        }
        file_bytes * (row as f64 / self.rows() as f64)
    }

    /// Appends the bytes that stand for a `row` in the digest of the pipe that this file is a copy
    /// of. They depend on all of the file's contents.
    pub(crate) fn write_row_for_digest(&self, row: u64, out: &mut Vec<u8>) {
        let padded_end = out.len() + self.digest_suffix.padded_length;
        out.extend_from_slice(itoa::Buffer::new().format(row).as_bytes());
        out.extend_from_slice(self.digest_suffix.fingerprint.as_bytes());
        if out.len() < padded_end {
            out.resize(padded_end, b' ');
        }
    }

    /// Adds some `rows`, which ascend, to `typed`. `visit` gets each one's fields as JSON values
    /// that follow each other, with the place where each ends.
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
            if let Some(place) = *place {
                let field = self.stored.description.columns[place].held.clone();
                columns.push((field, stored.column(place).clone()));
            } else {
                let field = Field::new(name, DataType::Null, true).into();
                columns.push((field, Arc::new(NullArray::new(stored.num_rows()))));
            }
        }
        columns
    }

    /// Calls `visit` with each batch that has any of some `rows`, and with the places of those rows
    /// in it. The `rows` must ascend. A batch has the stored columns.
    pub(crate) fn for_each_batch(
        &self,
        mut rows: &[u64],
        mut visit: impl FnMut(Batch, &[usize]) -> Result<()>,
    ) -> Result<()> {
        while let Some(&row) = rows.first() {
            let (batch, start) = self
                .batch_with(row)
                .map_err(Error::reading(&self.stored.name))?;
            let end = start + batch.rows.num_rows() as u64;
            let (within, later) = rows.split_at(rows.partition_point(|&row| row < end));
            let places: Vec<usize> = within.iter().map(|row| (row - start) as usize).collect();
            visit(batch, &places)?;
            rows = later;
        }
        Ok(())
    }

    /// The batch that has a `row`, and the number of that batch's first row.
    fn batch_with(&self, row: u64) -> io::Result<(Batch, u64)> {
        if row >= self.rows() {
            return Err(damaged("it has too few rows"));
        }
        let batch_rows = self.decoders.batch_rows() as u64;
        // The row is in the last group that starts at or before it.
        let group = self.starts.partition_point(|&start| start <= row) - 1;
        let number = (row - self.starts[group]) / batch_rows;
        let start = self.starts[group] + number * batch_rows;
        let end = self.starts[group + 1].min(start + batch_rows);
        let id = BatchId {
            group,
            number: number as usize,
        };
        let rows = decoding(|| self.decoders.batch(id))?;
        if rows.num_rows() as u64 != end - start {
            return Err(damaged(
                "a row group has another count of rows than it says",
            ));
        }
        let batch = Batch {
            source: self.source.clone(),
            rows,
            group: Some(RowGroup {
                file: self.stored.clone(),
                number: group,
            }),
        };
        Ok((batch, start))
    }
}
