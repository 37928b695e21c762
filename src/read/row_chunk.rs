//! Rows of Parquet before they are decoded. A chunk has only their numbers, so the worker that
//! parses it does the decoding.
//!
//! The *digest* of a pipe is a hash of what it has given, by which a later run can tell that it has
//! the same input. Rows have no text, so they give it other bytes in place of that.

use std::ops::Range;
use std::sync::Arc;

use super::parquet::ParquetFile;

/// Some rows of a Parquet file.
pub(crate) struct RowChunk {
    file: Arc<ParquetFile>,
    /// The number of each row, from 0. They ascend.
    numbers: Vec<u64>,
    /// How many empty records follow the rows. They stand for answers that the file lacks.
    missing: usize,
    /// Whether it is the last chunk that is cut from its file.
    is_last: bool,
}

impl RowChunk {
    pub(super) fn new(file: &Arc<ParquetFile>, numbers: Range<u64>) -> Self {
        Self {
            file: file.clone(),
            numbers: numbers.collect(),
            missing: 0,
            is_last: false,
        }
    }

    pub(super) fn numbers(&self) -> &[u64] {
        &self.numbers
    }

    /// How many records it has, the empty ones included.
    pub(super) fn len(&self) -> usize {
        self.numbers.len() + self.missing
    }

    /// About how much memory its rows will take.
    pub(super) fn bytes(&self) -> usize {
        self.numbers.len() * bytes_per_row(&self.file)
    }

    /// Adds the row of this `number`, or an empty record if the file has ended.
    pub(super) fn push(&mut self, number: Option<u64>) {
        match number {
            Some(number) => self.numbers.push(number),
            None => self.missing += 1,
        }
    }

    /// The bytes that stand for these rows in the digest of a pipe: a line for each, and an empty
    /// line after the last of the file. Checkpoints and manifests hold that digest, so these bytes
    /// must never change.
    pub(super) fn for_digest(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for &number in &self.numbers {
            self.file.write_row_for_digest(number, &mut bytes);
            bytes.push(b'\n');
        }
        if self.is_last {
            bytes.push(b'\n');
        }
        bytes
    }

    /// The bytes that stand for the record at `place` in the digest of a pipe. An empty record has
    /// none.
    pub(super) fn row_for_digest(&self, place: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        if let Some(&number) = self.numbers.get(place) {
            self.file.write_row_for_digest(number, &mut bytes);
        }
        bytes
    }
}

/// How many bytes a row of `file` counts for where a length of text is asked for.
///
/// This must not change. It decides how many first rows are looked at to choose the columns, and a
/// resumed run must choose the same ones.
fn bytes_per_row(file: &ParquetFile) -> usize {
    file.row_bytes() + 1
}

/// How many rows of `file` count for no more than so many `bytes`. It is at least one.
pub(super) fn rows_within(file: &ParquetFile, bytes: usize) -> usize {
    (bytes / bytes_per_row(file)).max(1)
}

/// The rows of a Parquet file that have not been taken.
pub(super) struct UnreadRows {
    file: Arc<ParquetFile>,
    /// The number of the first of them.
    next: u64,
    has_cut_last_chunk: bool,
}

impl UnreadRows {
    pub(super) fn new(file: Arc<ParquetFile>) -> Self {
        Self {
            file,
            next: 0,
            has_cut_last_chunk: false,
        }
    }

    pub(super) fn file(&self) -> &Arc<ParquetFile> {
        &self.file
    }

    pub(super) fn count(&self) -> u64 {
        self.file.rows() - self.next
    }

    /// About how far into the file, in bytes, the first of them is.
    pub(super) fn file_position(&self) -> f64 {
        self.file.position_of_row(self.next)
    }

    /// Takes the next row, and returns its number.
    pub(super) fn take_row(&mut self) -> Option<u64> {
        if self.count() == 0 {
            return None;
        }
        self.next += 1;
        Some(self.next - 1)
    }

    /// Takes the rows of about so many `bytes`, but no more than `limit` rows. A file with no rows
    /// gives one empty chunk. After the last chunk comes `None`.
    pub(super) fn take_chunk(&mut self, bytes: usize, limit: usize) -> Option<RowChunk> {
        if self.has_cut_last_chunk {
            return None;
        }
        let wanted = rows_within(&self.file, bytes).min(limit);
        let first = self.next;
        self.next += self.count().min(wanted as u64);
        self.has_cut_last_chunk = self.count() == 0;
        Some(RowChunk {
            is_last: self.has_cut_last_chunk,
            ..RowChunk::new(&self.file, first..self.next)
        })
    }
}
