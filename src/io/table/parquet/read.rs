//! Reads any rows of a Parquet file, from any thread.
//!
//! A row group can only be decoded from its start. So each has one decoder, which the worker that needs its
//! next batch of rows moves on. Workers ask in nearly the file's order, so a few recent batches are kept
//! for those that come late.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use arrow_array::{RecordBatch, RecordBatchOptions, new_null_array};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, Schema, SchemaRef};
use bytes::Bytes;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};
use xxhash_rust::xxh3::Xxh3;

use super::TypedRows;
use super::as_json::visit_as_json;
use crate::sync::{catching, lock};
use crate::{Error, Result};

/// About how many bytes of rows are decoded at once.
const BATCH_BYTES: usize = 128 << 10;

pub(crate) struct ParquetFile {
    name: String,
    file: SharedFile,
    metadata: ArrowReaderMetadata,
    /// The columns that rows are given with, and the place of each among the stored ones, if it is stored.
    schema: SchemaRef,
    stored_places: Vec<Option<usize>>,
    fingerprint: String,
    /// The first row of each row group, and then the count of rows.
    starts: Vec<u64>,
    row_bytes: usize,
    /// For each row group, a decoder and the number of the batch that it gives next.
    decoders: Vec<Mutex<Option<(ParquetRecordBatchReader, usize)>>>,
    /// The last batches, by their row group and their number within it, and how many are kept.
    recent: Mutex<VecDeque<((usize, usize), RecordBatch)>>,
    kept: usize,
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("this Parquet file is damaged or cut short ({cause})"))
}

/// The parquet crate cannot decode a dictionary of booleans or decimals, so such a column gets its values' type.
fn metadata_of(file: &SharedFile) -> parquet::errors::Result<ArrowReaderMetadata> {
    let metadata = ArrowReaderMetadata::load(file, Default::default())?;
    let decodable = |field: &FieldRef| match field.data_type() {
        DataType::Dictionary(_, values) if **values == DataType::Boolean || values.is_decimal() => {
            Field::clone(field).with_data_type(DataType::clone(values))
        }
        _ => Field::clone(field),
    };
    let stored = metadata.schema();
    let schema = Schema::new_with_metadata(
        Vec::from_iter(stored.fields().iter().map(decodable)),
        stored.metadata().clone(),
    );
    if schema == **stored {
        return Ok(metadata);
    }
    ArrowReaderMetadata::try_new(
        metadata.metadata().clone(),
        ArrowReaderOptions::new().with_schema(schema.into()),
    )
}

impl ParquetFile {
    /// `name` is for messages.
    pub(crate) fn open(file: File, name: &str) -> io::Result<Self> {
        let file = SharedFile { length: file.metadata()?.len(), file: Mutex::new(file).into(), position: 0 };
        let metadata = catching(|| Ok(metadata_of(&file))).map_err(damaged)?.map_err(damaged)?;
        let (groups, mut starts, mut row_bytes) = (metadata.metadata().row_groups(), vec![0_u64], 16);
        for group in groups {
            let rows = u64::try_from(group.num_rows()).map_err(damaged)?;
            starts.push(
                rows.checked_add(starts[starts.len() - 1]).ok_or_else(|| damaged("it has too many rows"))?,
            );
            // A dictionary or a run can make a column far smaller in the file than it is in memory.
            let bytes = |column: &ColumnChunkMetaData| {
                let unencoded = column.unencoded_byte_array_data_bytes().unwrap_or(0);
                column.uncompressed_size().max(unencoded).max(column.num_values().saturating_mul(4)) as u64
            };
            row_bytes = row_bytes.max(
                group
                    .columns()
                    .iter()
                    .map(|column| bytes(column).checked_div(rows).unwrap_or(0).min(1 << 20))
                    .sum(),
            );
        }
        Ok(Self {
            name: name.into(),
            decoders: groups.iter().map(|_| Mutex::default()).collect(),
            file,
            schema: metadata.schema().clone(),
            stored_places: (0..metadata.schema().fields().len()).map(Some).collect(),
            metadata,
            fingerprint: String::new(),
            starts,
            row_bytes: (row_bytes as usize).min(BATCH_BYTES),
            recent: Mutex::default(),
            kept: 8 + 4 * std::thread::available_parallelism().map_or(1, usize::from),
        })
    }

    /// Parquet is read from its end, so a stream is first copied to a temporary file.
    pub(crate) fn copy_of(mut stream: impl Read, name: &str) -> io::Result<Self> {
        let (mut file, mut hash) = (tempfile::tempfile()?, Xxh3::new());
        io::copy(&mut stream, &mut file)?;
        file.rewind()?;
        io::copy(&mut file, &mut hash)?;
        Ok(Self { fingerprint: format!(" {:x}", hash.digest()), ..Self::open(file, name)? })
    }

    /// The same file, whose first columns have these `names`. One that it lacks is null, and its others follow.
    pub(crate) fn starting_with(&self, names: &[String]) -> Self {
        let stored = self.metadata.schema();
        let mut stored_places = Vec::from_iter(names.iter().map(|name| stored.index_of(name).ok()));
        let others = (0..stored.fields().len()).map(Some).filter(|place| !stored_places.contains(place));
        stored_places.extend(Vec::from_iter(others));
        let fields = stored_places.iter().enumerate().map(|(column, place)| match *place {
            Some(place) => stored.field(place).clone(),
            None => Field::new(&names[column], DataType::Null, true),
        });
        Self {
            name: self.name.clone(),
            file: self.file.clone(),
            metadata: self.metadata.clone(),
            schema: Schema::new_with_metadata(Vec::from_iter(fields), stored.metadata().clone()).into(),
            stored_places,
            fingerprint: self.fingerprint.clone(),
            starts: self.starts.clone(),
            decoders: self.decoders.iter().map(|_| Mutex::default()).collect(),
            recent: Mutex::default(),
            ..*self
        }
    }

    pub(super) fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    pub(crate) fn names(&self) -> Vec<Vec<u8>> {
        self.schema().fields().iter().map(|field| field.name().clone().into()).collect()
    }

    pub(crate) fn rows(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    /// About how much memory a row takes.
    pub(crate) fn row_bytes(&self) -> usize {
        self.row_bytes
    }

    /// A space and a hash of its contents if it is a copy of a stream, and else nothing.
    pub(crate) fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// About how many bytes of the file come before a row.
    pub(crate) fn position_of_row(&self, row: u64) -> f64 {
        self.file.length as f64 * (row as f64 / self.rows().max(1) as f64).min(1.0)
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
            typed.extend(batch, places);
            visit_as_json(batch, places, visit)
                .map_err(|error| Error::reading(&self.name)(io::Error::other(error)))
        })
    }

    /// Visits each batch that has any of some `rows`, which ascend, with their places in it.
    pub(super) fn for_each_batch(
        &self,
        mut rows: &[u64],
        mut visit: impl FnMut(&RecordBatch, &[usize]) -> Result<()>,
    ) -> Result<()> {
        let batch_rows = (BATCH_BYTES / self.row_bytes) as u64;
        let failed = |cause: String| Error::reading(&self.name)(damaged(cause));
        while let Some(&row) = rows.first() {
            if row >= self.rows() {
                return Err(failed("it has too few rows".into()));
            }
            let group = self.starts.partition_point(|&start| start <= row) - 1;
            let number = (row - self.starts[group]) / batch_rows;
            let start = self.starts[group] + number * batch_rows;
            let end = self.starts[group + 1].min(start + batch_rows);
            // The parquet crate panics on some damaged pages.
            let batch = catching(|| Ok(self.batch(group, number as usize)))
                .map_err(|error| failed(error.to_string()))?;
            let batch = batch.map_err(|error| failed(error.to_string()))?;
            if batch.num_rows() as u64 != end - start {
                return Err(failed("a row group has another count of rows than it says".into()));
            }
            let within = rows.split_off(..rows.partition_point(|&row| row < end)).unwrap_or_default();
            visit(&batch, &Vec::from_iter(within.iter().map(|row| (row - start) as usize)))?;
        }
        Ok(())
    }

    /// The batch of this `number` within a row group.
    fn batch(&self, group: usize, number: usize) -> Result<RecordBatch, ArrowError> {
        let kept = || {
            lock(&self.recent).iter().find(|(key, _)| *key == (group, number)).map(|(_, batch)| batch.clone())
        };
        if let Some(batch) = kept() {
            return Ok(batch);
        }
        let mut decoder = lock(&self.decoders[group]);
        if let Some(batch) = kept() {
            return Ok(batch);
        }
        let (batch_rows, near) = (BATCH_BYTES / self.row_bytes, number.saturating_sub(self.kept / 2));
        let (mut reader, mut next) = match decoder.take_if(|(_, next)| (near..=number).contains(next)) {
            Some(usable) => usable,
            None => {
                let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(
                    self.file.clone(),
                    self.metadata.clone(),
                );
                (
                    builder
                        .with_row_groups(vec![group])
                        .with_batch_size(batch_rows)
                        .with_offset(near * batch_rows)
                        .build()?,
                    near,
                )
            }
        };
        loop {
            let batch = match reader.next() {
                Some(stored) => self.arranged(&stored?)?,
                None => RecordBatch::new_empty(self.schema.clone()),
            };
            let mut recent = lock(&self.recent);
            recent.push_front(((group, next), batch.clone()));
            recent.truncate(self.kept);
            next += 1;
            if next > number {
                let is_finished = (next * batch_rows) as u64 >= self.starts[group + 1] - self.starts[group];
                // A worker that came too late has had a decoder of its own, which the others have passed.
                if decoder.as_ref().is_none_or(|(_, other)| *other < next) {
                    *decoder = (!is_finished).then_some((reader, next));
                }
                return Ok(batch);
            }
        }
    }

    /// A batch of the stored columns, as one of the schema's.
    fn arranged(&self, stored: &RecordBatch) -> Result<RecordBatch, ArrowError> {
        let columns = self.stored_places.iter().map(|place| match *place {
            Some(place) => stored.column(place).clone(),
            None => new_null_array(&DataType::Null, stored.num_rows()),
        });
        let options = RecordBatchOptions::new().with_row_count(Some(stored.num_rows()));
        RecordBatch::try_new_with_options(self.schema.clone(), columns.collect(), &options)
    }
}

/// A file that each reader has its own position in. Clones of a `File` would share one.
#[derive(Clone)]
struct SharedFile {
    file: Arc<Mutex<File>>,
    length: u64,
    position: u64,
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(self.position))?;
        file.read(buffer).inspect(|&length| self.position += length as u64)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<Self>;

    fn get_read(&self, position: u64) -> parquet::errors::Result<Self::T> {
        Ok(BufReader::new(Self { position, ..self.clone() }))
    }

    fn get_bytes(&self, position: u64, length: usize) -> parquet::errors::Result<Bytes> {
        if length as u64 > self.length {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        let mut bytes = vec![0; length];
        Self { position, ..self.clone() }.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
