//! Makes a Parquet file from a whole [journal](super::journal), a row group on each thread.
//!
//! Where a row group ends depends on its rows alone, and not on the journal's entries. So the same rows give
//! the same bytes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};

use arrow_array::RecordBatch;
use arrow_ipc::reader::StreamReader;
use arrow_schema::{ArrowError, DataType, SchemaRef};
use arrow_select::concat::concat_batches;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::properties::{EnabledStatistics, WriterProperties};

use super::as_json::visit_as_json;
use super::journal::{conformed, with_types_of};
use crate::pipeline::run_in_order;
use crate::{Error, Observer, Result};

/// A row group has about this many bytes, going by its first row, but no more than this many rows.
const GROUP_BYTES: usize = 4 << 20;
const MAX_GROUP_ROWS: usize = 1 << 17;

/// Writes the rows of `journal` to `out`, which is called `name`.
pub(crate) fn finish(
    journal: &File,
    out: &File,
    name: &str,
    threads: usize,
    observer: &dyn Observer,
) -> Result<()> {
    let failed = |error: ParquetError| match error {
        ParquetError::External(source) => Error::writing(name)(io::Error::other(source)),
        other => Error::writing(name)(io::Error::other(other)),
    };
    let schema = schema_of(journal).map_err(|error| failed(error.into()))?;
    let (mut writer, factory) = ArrowWriter::try_new(out, schema.clone(), Some(properties(&schema)))
        .and_then(ArrowWriter::into_serialized_writer)
        .map_err(failed)?;
    let (mut batches, mut rest) = (batches_of(journal).map_err(|error| failed(error.into()))?, None);
    let read = |_: &dyn Observer| next_group(&mut batches, &mut rest).map_err(|error| failed(error.into()));
    let work = |batches: Vec<RecordBatch>, _: &dyn Observer, send: &mut dyn FnMut(Vec<ArrowColumnChunk>)| {
        let batches: Vec<_> = batches.iter().map(|batch| conformed(batch, &schema)).collect::<Result<_>>()?;
        encode_group(&schema, &batches, &factory).map(send).map_err(failed)
    };
    let mut append = |columns: Vec<ArrowColumnChunk>| {
        let mut group = writer.next_row_group()?;
        columns.into_iter().try_for_each(|column| column.append_to_row_group(&mut group))?;
        group.close().map(drop)
    };
    run_in_order(threads, observer, read, work, |columns| {
        columns.map_or(Ok(()), &mut append).map_err(failed)
    })?;
    writer.close().map(drop).map_err(failed)
}

/// Boards and moves seldom repeat, so only a status and a column that came with a dictionary get one.
fn properties(schema: &SchemaRef) -> WriterProperties {
    let builder = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::Chunk);
    let repeating = schema.fields().iter().filter(|field| {
        matches!(field.data_type(), DataType::Dictionary(..))
            || ["status", "verdict", "steps"].contains(&field.name().as_str())
    });
    repeating
        .fold(builder, |builder, field| {
            builder.set_column_dictionary_enabled(field.name().as_str().into(), true)
        })
        .build()
}

/// The batch of each entry, from the start of the journal.
fn batches_of(
    mut journal: &File,
) -> Result<impl Iterator<Item = Result<RecordBatch, ArrowError>> + Send, ArrowError> {
    journal.rewind()?;
    let mut reader = BufReader::new(journal);
    let mut next = move || {
        if reader.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let batches: Vec<_> = StreamReader::try_new(&mut reader, None)?.collect::<Result<_, _>>()?;
        Ok(batches.into_iter().next())
    };
    Ok(std::iter::from_fn(move || next().transpose()))
}

/// Each column has the first type that an entry gives it.
fn schema_of(journal: &File) -> Result<SchemaRef, ArrowError> {
    let mut batches = batches_of(journal)?;
    let mut schema =
        batches.next().ok_or_else(|| ArrowError::IpcError("the journal is empty".into()))??.schema();
    while schema.fields().iter().any(|field| field.data_type().is_null())
        && let Some(batch) = batches.next()
    {
        schema = with_types_of(&schema, batch?.schema_ref());
    }
    Ok(schema)
}

/// The batches of the next row group. `rest` is what the one before has left of its last batch.
fn next_group(
    batches: &mut impl Iterator<Item = Result<RecordBatch, ArrowError>>,
    rest: &mut Option<RecordBatch>,
) -> Result<Option<Vec<RecordBatch>>, ArrowError> {
    let (mut group, mut room) = (Vec::new(), MAX_GROUP_ROWS);
    while room > 0
        && let Some(batch) = rest.take().map(Ok).or_else(|| batches.next()).transpose()?
    {
        let rows = batch.num_rows();
        if group.is_empty() && rows > 0 {
            visit_as_json(&batch, &[0], &mut |row, _| {
                room = room.min(GROUP_BYTES.div_ceil(row.len().max(1)))
            })?;
        }
        let taken = rows.min(room);
        group.extend((taken > 0).then(|| batch.slice(0, taken)));
        (room, *rest) = (room - taken, (taken < rows).then(|| batch.slice(taken, rows - taken)));
    }
    Ok((!group.is_empty()).then_some(group))
}

fn encode_group(
    schema: &SchemaRef,
    batches: &[RecordBatch],
    factory: &ArrowRowGroupWriterFactory,
) -> Result<Vec<ArrowColumnChunk>, ParquetError> {
    // The number of the row group matters only to encryption.
    let (batch, mut writers, mut chunks) =
        (concat_batches(schema, batches)?, factory.create_column_writers(0)?.into_iter(), Vec::new());
    for (field, column) in schema.fields().iter().zip(batch.columns()) {
        for (leaf, mut writer) in compute_leaves(field, column)?.iter().zip(&mut writers) {
            writer.write(leaf)?;
            chunks.push(writer.close()?);
        }
    }
    Ok(chunks)
}
