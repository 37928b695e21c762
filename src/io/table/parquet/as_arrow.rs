//! Columns as a stream in Arrow's IPC format, for other programs.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Decimal256Type;
use arrow_array::{
    ArrayRef, ArrowPrimitiveType, Decimal256Array, FixedSizeBinaryArray, RecordBatch, StringArray,
    TimestampMicrosecondArray, TimestampNanosecondArray,
};
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, DataType, Schema};

use super::meaning::Meaning;
use super::nesting::{leaves, map_arrays};
use super::times::{Instant, bytes_at};
use super::typed::TypedColumn;
use crate::Values;

/// A stream of one batch. What slidemill holds as bytes has a type of Arrow that keeps its value, except that an
/// interval stays 12 bytes, as pyarrow reads it.
pub(crate) fn arrow_stream<'a>(columns: impl Iterator<Item = (&'a str, &'a Values)>) -> Vec<u8> {
    let write = || {
        let mut fields = Vec::new();
        let mut arrays = Vec::new();
        for (name, values) in columns {
            let column = TypedColumn::of_values(values);
            let held = column.field(name);
            let held_leaves = leaves(&held);
            let (field, array) = map_arrays(&held, &column.array, |number, leaf| {
                Ok(in_arrow(leaf, Meaning::of(held_leaves[number])))
            })?;
            fields.push(Meaning::unmark(field));
            arrays.push(array);
        }
        let mut out = Vec::new();
        write_stream(&RecordBatch::try_new(Schema::new(fields).into(), arrays)?, &mut out)?;
        Ok::<_, ArrowError>(out)
    };
    write().expect("the columns fit their schema, and writing to memory cannot fail")
}

pub(super) fn write_stream(batch: &RecordBatch, out: &mut Vec<u8>) -> Result<(), ArrowError> {
    let mut writer = StreamWriter::try_new(out, batch.schema_ref())?;
    writer.write(batch)?;
    writer.finish()
}

fn in_arrow(leaf: &ArrayRef, meaning: Option<Meaning>) -> ArrayRef {
    match (meaning, leaf.as_fixed_size_binary_opt()) {
        (Some(Meaning::Int96), Some(bytes)) => timestamps(bytes, None),
        (Some(Meaning::UtcInt96), Some(bytes)) => timestamps(bytes, Some("UTC")),
        (Some(Meaning::Int128), Some(bytes)) => wide_integers(bytes, true),
        (Some(Meaning::UInt128), Some(bytes)) => wide_integers(bytes, false),
        _ => leaf.clone(),
    }
}

/// Nanoseconds if they reach all these times, or else microseconds if those are exact, or else text.
fn timestamps(int96: &FixedSizeBinaryArray, zone: Option<&str>) -> ArrayRef {
    let instants = || int96.iter().map(|bytes| bytes.map(Instant::of_int96));
    let fit = |unit: i128| {
        instants().flatten().all(|time| {
            time.in_nanoseconds() % unit == 0 && i64::try_from(time.in_nanoseconds() / unit).is_ok()
        })
    };
    let ticks = |unit: i128| instants().map(move |time| Some((time?.in_nanoseconds() / unit) as i64));
    if fit(1) {
        Arc::new(TimestampNanosecondArray::from_iter(ticks(1)).with_timezone_opt(zone))
    } else if fit(1000) {
        Arc::new(TimestampMicrosecondArray::from_iter(ticks(1000)).with_timezone_opt(zone))
    } else {
        Arc::new(StringArray::from_iter(instants().map(|time| Some(time?.date_and_time()))))
    }
}

fn wide_integers(integers: &FixedSizeBinaryArray, are_signed: bool) -> ArrayRef {
    let widened = |bytes: &[u8]| {
        let bits = u128::from_le_bytes(bytes_at(bytes, 0));
        let is_negative = are_signed && bits.leading_zeros() == 0;
        <Decimal256Type as ArrowPrimitiveType>::Native::from_parts(bits, -i128::from(is_negative))
    };
    let decimals = Decimal256Array::from_iter(integers.iter().map(|bytes| bytes.map(widened)));
    Arc::new(decimals.with_data_type(DataType::Decimal256(39, 0)))
}
