//! The cells of Parquet as JSON values, which is how the rest of the table layer holds them.

use std::io::Write;
use std::sync::{Arc, LazyLock};

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, ListLikeArray, MapArray};
use arrow_cast::cast;
use arrow_json::writer::{Encoder, EncoderFactory, EncoderOptions, NullableEncoder, make_encoder};
use arrow_schema::{ArrowError, DataType, Field, FieldRef, TimeUnit};

use super::meaning::Meaning;
use super::tensor::tensors_as_rows;
use super::times::{Instant, Interval, Period, bytes_at, duration, time_of_day};

/// `visit` gets the fields of each of these `rows` as values that follow each other, with the place where each ends.
pub(crate) fn visit_as_json(
    columns: &[(FieldRef, ArrayRef)],
    rows: &[usize],
    visit: &mut dyn FnMut(&[u8], &[usize]),
) -> Result<(), ArrowError> {
    let options = EncoderOptions::default()
        .with_explicit_nulls(true)
        .with_encoder_factory(Arc::new(TrueValues));
    let mut arrays = Vec::new();
    for (field, array) in columns {
        arrays.push(tensors_as_rows(field, array)?);
    }
    let mut encoders = Vec::new();
    for ((field, _), array) in columns.iter().zip(&arrays) {
        encoders.push(make_encoder(field, array, &options)?);
    }
    let mut values = Vec::new();
    let mut ends = Vec::new();
    for &row in rows {
        for encoder in &mut encoders {
            encode_or_null(encoder, row, &mut values);
            ends.push(values.len());
        }
        visit(&values, &ends);
        values.clear();
        ends.clear();
    }
    Ok(())
}

/// The unit of a field of pandas' Periods. The outer `None` is for any other field.
pub(crate) fn period_of(field: &Field) -> Option<Option<Period>> {
    if field.extension_type_name() != Some("pandas.period") {
        return None;
    }
    let note: serde_json::Value = serde_json::from_str(field.extension_type_metadata()?).ok()?;
    Some(Period::of_frequency(note["freq"].as_str()?))
}

fn encode_or_null(encoder: &mut NullableEncoder, row: usize, out: &mut Vec<u8>) {
    if encoder.is_null(row) {
        out.extend_from_slice(b"null");
    } else {
        encoder.encode(row, out);
    }
}

/// Encodes the values that Arrow would change, or would write as no other program does, at any depth of nesting.
#[derive(Debug)]
struct TrueValues;

impl EncoderFactory for TrueValues {
    fn make_default_encoder<'a>(
        &self,
        field: &'a FieldRef,
        array: &'a dyn Array,
        options: &'a EncoderOptions,
    ) -> Result<Option<NullableEncoder<'a>>, ArrowError> {
        let encoder = match array.data_type() {
            DataType::FixedSizeBinary(size) => fixed_bytes(field, array, *size),
            DataType::Binary | DataType::LargeBinary => Some(bytes(array)?),
            DataType::List(item) => Some(list(item, array.as_list::<i32>(), options)?),
            DataType::LargeList(item) => Some(list(item, array.as_list::<i64>(), options)?),
            DataType::FixedSizeList(item, _) => {
                Some(list(item, array.as_fixed_size_list(), options)?)
            }
            DataType::Map(..) => Some(map(array.as_map(), options)?),
            DataType::Int64 => period_of(field).flatten().map(|period| {
                let counts = array.as_primitive::<Int64Type>();
                strings(move |row| period.text(counts.value(row)))
            }),
            kind if kind.is_floating() => floats(field, array)?,
            kind if kind.is_temporal() => times(field, array)?,
            _ => None,
        };
        Ok(encoder.map(|encoder| NullableEncoder::new(encoder, array.nulls().cloned())))
    }
}

type AnyEncoder<'a> = Box<dyn Encoder + 'a>;

/// An encoder that is a function of the row.
struct EncodeWith<F>(F);

impl<F: FnMut(usize, &mut Vec<u8>)> Encoder for EncodeWith<F> {
    fn encode(&mut self, row: usize, out: &mut Vec<u8>) {
        (self.0)(row, out);
    }
}

fn encoder<'a>(encode: impl FnMut(usize, &mut Vec<u8>) + 'a) -> AnyEncoder<'a> {
    Box::new(EncodeWith(encode))
}

fn write_string(text: &str, out: &mut Vec<u8>) {
    serde_json::to_writer(out, text).expect("writing to memory cannot fail");
}

/// An encoder of strings in which nothing needs escaping.
fn strings<'a>(text: impl Fn(usize) -> String + 'a) -> AnyEncoder<'a> {
    encoder(move |row, out| {
        out.push(b'"');
        out.extend_from_slice(text(row).as_bytes());
        out.push(b'"');
    })
}

fn numbers<'a, N: std::fmt::Display>(number: impl Fn(usize) -> N + 'a) -> AnyEncoder<'a> {
    encoder(move |row, out| write!(out, "{}", number(row)).expect("writing to memory cannot fail"))
}

fn hexadecimal(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits
        .map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)]))
        .collect()
}

fn fixed_bytes<'a>(field: &Field, array: &'a dyn Array, size: i32) -> Option<AnyEncoder<'a>> {
    let values = array.as_fixed_size_binary();
    Some(match (Meaning::of(field), size) {
        (Some(Meaning::Int96), 12) => {
            strings(|row| Instant::of_int96(values.value(row)).date_and_time())
        }
        (Some(Meaning::UtcInt96), 12) => {
            strings(|row| Instant::of_int96(values.value(row)).in_zone(None))
        }
        (Some(Meaning::Interval), 12) => {
            strings(|row| Interval::of_bytes(values.value(row)).text())
        }
        (Some(Meaning::Int128), 16) => {
            numbers(|row| i128::from_le_bytes(bytes_at(values.value(row), 0)))
        }
        (Some(Meaning::UInt128), 16) => {
            numbers(|row| u128::from_le_bytes(bytes_at(values.value(row), 0)))
        }
        (_, 16) if field.extension_type_name() == Some("arrow.uuid") => strings(|row| {
            [0..4, 4..6, 6..8, 8..10, 10..16]
                .map(|part| hexadecimal(&values.value(row)[part]))
                .join("-")
        }),
        _ => return None,
    })
}

/// Some writers do not mark their strings as text.
fn bytes(array: &dyn Array) -> Result<AnyEncoder<'static>, ArrowError> {
    let values = cast(array, &DataType::LargeBinary)?
        .as_binary::<i64>()
        .clone();
    Ok(encoder(move |row, out| {
        match std::str::from_utf8(values.value(row)) {
            Ok(text) => write_string(text, out),
            Err(_) => write_string(&hexadecimal(values.value(row)), out),
        }
    }))
}

/// JSON has no number for infinity or NaN, so those are strings.
fn floats<'a>(
    field: &'a FieldRef,
    array: &'a dyn Array,
) -> Result<Option<AnyEncoder<'a>>, ArrowError> {
    static PLAIN: LazyLock<EncoderOptions> = LazyLock::new(EncoderOptions::default);
    let values = cast(array, &DataType::Float64)?
        .as_primitive::<Float64Type>()
        .clone();
    let mut finite = make_encoder(field, array, &PLAIN)?;
    Ok(Some(encoder(move |row, out| {
        if values.value(row).is_finite() {
            finite.encode(row, out);
        } else {
            write_string(&values.value(row).to_string(), out);
        }
    })))
}

fn times(field: &Field, array: &dyn Array) -> Result<Option<AnyEncoder<'static>>, ArrowError> {
    let text: Box<dyn Fn(i64) -> String> = match array.data_type().clone() {
        DataType::Date32 => Box::new(|days| {
            infinity(days, i32::MAX.into()).unwrap_or_else(|| Instant::of_days(days).date())
        }),
        DataType::Date64 => Box::new(|ticks| {
            let instant = Instant::of_ticks(ticks, TimeUnit::Millisecond);
            if instant.is_midnight() {
                instant.date()
            } else {
                instant.date_and_time()
            }
        }),
        DataType::Timestamp(unit, zone) => {
            let zone = zone.map(|name| name.parse().ok());
            Box::new(move |ticks| {
                // The greatest count of nanoseconds is a time in 2262, which pandas uses.
                if unit != TimeUnit::Nanosecond
                    && let Some(infinity) = infinity(ticks, i64::MAX)
                {
                    return infinity;
                }
                match zone {
                    Some(zone) => Instant::of_ticks(ticks, unit).in_zone(zone),
                    None => Instant::of_ticks(ticks, unit).date_and_time(),
                }
            })
        }
        DataType::Time32(unit) | DataType::Time64(unit) => {
            let zone = if Meaning::of(field) == Some(Meaning::UtcTime) {
                "Z"
            } else {
                ""
            };
            Box::new(move |ticks| time_of_day(ticks, unit) + zone)
        }
        DataType::Duration(unit) => Box::new(move |ticks| duration(ticks, unit)),
        _ => return Ok(None),
    };
    let ticks = cast(array, &DataType::Int64)?
        .as_primitive::<Int64Type>()
        .clone();
    Ok(Some(strings(move |row| text(ticks.value(row)))))
}

/// DuckDB stores the infinite dates and times as the `greatest` count and its negative.
fn infinity(ticks: i64, greatest: i64) -> Option<String> {
    if ticks == greatest {
        Some("infinity".into())
    } else if ticks == -greatest {
        Some("-infinity".into())
    } else {
        None
    }
}

/// Arrow's own encoder gives the items the field of their list, and so hides what their own field says.
fn list<'a>(
    item: &'a FieldRef,
    array: &'a impl ListLikeArray,
    options: &'a EncoderOptions,
) -> Result<AnyEncoder<'a>, ArrowError> {
    let mut items = make_encoder(item, array.values(), options)?;
    Ok(encoder(move |row, out| {
        let places = array.element_range(row);
        out.push(b'[');
        for place in places.clone() {
            if place > places.start {
                out.push(b',');
            }
            encode_or_null(&mut items, place, out);
        }
        out.push(b']');
    }))
}

/// A map is an object. A key that is no string has its JSON for its text.
fn map<'a>(array: &'a MapArray, options: &'a EncoderOptions) -> Result<AnyEncoder<'a>, ArrowError> {
    let fields = array.entries().fields();
    let mut keys = make_encoder(&fields[0], array.keys(), options)?;
    let mut values = make_encoder(&fields[1], array.values(), options)?;
    Ok(encoder(move |row, out| {
        let entries = array.value_offsets()[row] as usize..array.value_offsets()[row + 1] as usize;
        out.push(b'{');
        for entry in entries.clone() {
            if entry > entries.start {
                out.push(b',');
            }
            let start = out.len();
            encode_or_null(&mut keys, entry, out);
            if out[start] != b'"' {
                let key = out.split_off(start);
                write_string(&String::from_utf8_lossy(&key), out);
            }
            out.push(b':');
            encode_or_null(&mut values, entry, out);
        }
        out.push(b'}');
    }))
}
