//! Decodes the batches of a Parquet file for several workers.
//!
//! A row group can only be decoded from its start. So each has one decoder, which the worker that
//! needs its next batch of rows moves on. Workers ask in nearly the file's order, so a few recent
//! batches are kept for those that come late.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::thread::available_parallelism;

use arrow_array::RecordBatch;
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};
use parquet::errors::Result;

use super::stored_file::StoredFile;
use crate::base::sync::lock;

/// A batch, by its row group and its number within that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct BatchId {
    pub(super) group: usize,
    pub(super) number: usize,
}

pub(super) struct Decoders {
    stored: Arc<StoredFile>,
    batch_rows: usize,
    /// The decoder of each row group that has been started and not finished.
    of_groups: Vec<Mutex<Option<Decoder>>>,
    /// The last batches, the newest first.
    recent: Mutex<VecDeque<(BatchId, RecordBatch)>>,
    /// How many of those are kept. It is a few for each core, as each may have a worker.
    kept: usize,
}

struct Decoder {
    reader: ParquetRecordBatchReader,
    /// The number of the batch that it gives next.
    next: usize,
}

impl Decoders {
    pub(super) fn new(stored: &Arc<StoredFile>, batch_rows: usize) -> Self {
        Self {
            stored: stored.clone(),
            batch_rows,
            of_groups: stored.groups().iter().map(|_| Mutex::default()).collect(),
            recent: Mutex::default(),
            kept: 8 + 4 * available_parallelism().map_or(1, usize::from),
        }
    }

    /// How many rows a batch has, unless it is the last of its row group.
    pub(super) fn batch_rows(&self) -> usize {
        self.batch_rows
    }

    /// A batch, which is decoded unless it is among the recent ones. The row group's shared decoder
    /// is used if it is at the batch or a little before it. Otherwise a new one is started.
    pub(super) fn batch(&self, id: BatchId) -> Result<RecordBatch> {
        if let Some(batch) = self.recent_batch(id) {
            return Ok(batch);
        }
        let mut shared = lock(&self.of_groups[id.group]);
        // Another worker may have decoded it while this one waited.
        if let Some(batch) = self.recent_batch(id) {
            return Ok(batch);
        }
        // Other workers will soon ask for the batches just before this one, so decoding starts far
        // enough back to leave those among the recent ones.
        let earliest = id.number.saturating_sub(self.kept / 2);
        let is_usable = |decoder: &mut Decoder| (earliest..=id.number).contains(&decoder.next);
        let mut decoder = match shared.take_if(is_usable) {
            Some(usable) => usable,
            None => self.decoder_from(id.group, earliest)?,
        };
        let mut batch = self.decode_next(&mut decoder, id.group)?;
        while decoder.next <= id.number {
            batch = self.decode_next(&mut decoder, id.group)?;
        }
        // This decoder becomes the shared one, unless the group has one that is as far on. One that
        // has reached the end of its group is dropped.
        let is_foremost = shared
            .as_ref()
            .is_none_or(|other| other.next < decoder.next);
        if is_foremost {
            let group_rows = self.stored.groups()[id.group].num_rows() as u64;
            let has_more = ((decoder.next * self.batch_rows) as u64) < group_rows;
            *shared = has_more.then_some(decoder);
        }
        Ok(batch)
    }

    fn recent_batch(&self, id: BatchId) -> Option<RecordBatch> {
        let recent = lock(&self.recent);
        let (_, batch) = recent.iter().find(|(other, _)| *other == id)?;
        Some(batch.clone())
    }

    /// Decodes the next batch of a row `group`, and keeps it among the recent ones. It is empty if
    /// the group has ended.
    fn decode_next(&self, decoder: &mut Decoder, group: usize) -> Result<RecordBatch> {
        let batch = match decoder.reader.next() {
            Some(batch) => batch?,
            None => RecordBatch::new_empty(self.stored.metadata.schema().clone()),
        };
        let number = decoder.next;
        decoder.next += 1;
        let mut recent = lock(&self.recent);
        recent.push_front((BatchId { group, number }, batch.clone()));
        recent.truncate(self.kept);
        Ok(batch)
    }

    /// A decoder that starts at the batch of this `number` within a row group.
    fn decoder_from(&self, group: usize, number: usize) -> Result<Decoder> {
        let file = self.stored.file.clone();
        let metadata = self.stored.metadata.clone();
        let reader = ParquetRecordBatchReaderBuilder::new_with_metadata(file, metadata)
            .with_row_groups(vec![group])
            .with_batch_size(self.batch_rows)
            .with_offset(number * self.batch_rows)
            .build()?;
        Ok(Decoder {
            reader,
            next: number,
        })
    }
}
