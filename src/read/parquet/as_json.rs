//! The cells of Parquet as JSON values, which is how the rest of the table layer holds them.
//!
//! The type of each column is looked at once, and gives a function that writes any of its cells.
//!
//! A field's [`Meaning`] says what its values stand for where Arrow has no type for that, as with
//! Spark's INT96 timestamps. *Ticks* are a count of some unit of time.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Decimal32Type, Decimal64Type, Decimal128Type, Decimal256Type, DecimalType, Float16Type,
    Float32Type, Float64Type, Int8Type, Int16Type, Int32Type, Int64Type, UInt8Type, UInt16Type,
    UInt32Type, UInt64Type,
};
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, BooleanArray, FixedSizeBinaryArray, GenericBinaryArray,
    GenericStringArray, ListLikeArray, MapArray, OffsetSizeTrait, StructArray,
};
use arrow_schema::{ArrowError, DataType, Field, FieldRef};
use lexical_write_float::{FormattedSize, ToLexical};

use super::meaning::Meaning;
use super::period::Period;
use super::tensor::tensors_as_rows;
use super::times::{self, Instant, Interval, bytes_at, ticks_of};

/// Appends the JSON value of one row of a column.
type CellWriter<'a> = Box<dyn Fn(usize, &mut Vec<u8>) + 'a>;

/// Calls `visit` for each of these `rows`. It gets the row's fields as JSON values that follow each
/// other, and the place where each ends.
pub(super) fn visit_as_json(
    columns: &[(FieldRef, ArrayRef)],
    rows: &[usize],
    visit: &mut dyn FnMut(&[u8], &[usize]),
) -> Result<(), ArrowError> {
    let mut arrays = Vec::new();
    for (field, array) in columns {
        arrays.push(tensors_as_rows(field, array)?);
    }
    let mut writers = Vec::new();
    for ((field, _), array) in columns.iter().zip(&arrays) {
        writers.push(cell_writer(field, array)?);
    }
    let mut values = Vec::new();
    let mut ends = Vec::new();
    for &row in rows {
        for write_cell in &writers {
            write_cell(row, &mut values);
            ends.push(values.len());
        }
        visit(&values, &ends);
        values.clear();
        ends.clear();
    }
    Ok(())
}

/// The writer for every row of a column, whether it is null or not.
fn cell_writer<'a>(field: &Field, array: &'a dyn Array) -> Result<CellWriter<'a>, ArrowError> {
    let write_value = value_writer(field, array)?;
    let Some(nulls) = array.nulls() else {
        return Ok(write_value);
    };
    Ok(Box::new(move |row, out| {
        if nulls.is_null(row) {
            out.extend_from_slice(b"null");
        } else {
            write_value(row, out);
        }
    }))
}

/// The writer for the rows of a column that are not null. Columns are never decoded as Arrow's
/// dictionaries or views, so those types have no writer.
fn value_writer<'a>(field: &Field, array: &'a dyn Array) -> Result<CellWriter<'a>, ArrowError> {
    Ok(match array.data_type() {
        DataType::Null => Box::new(|_, out| out.extend_from_slice(b"null")),
        DataType::Boolean => booleans(array.as_boolean()),
        DataType::Int8 => integers::<Int8Type>(array),
        DataType::Int16 => integers::<Int16Type>(array),
        DataType::Int32 => integers::<Int32Type>(array),
        DataType::Int64 => match Period::of_field(field) {
            Some(period) => times(array, move |count| period.text(count)),
            None => integers::<Int64Type>(array),
        },
        DataType::UInt8 => integers::<UInt8Type>(array),
        DataType::UInt16 => integers::<UInt16Type>(array),
        DataType::UInt32 => integers::<UInt32Type>(array),
        DataType::UInt64 => integers::<UInt64Type>(array),
        DataType::Float16 => {
            let halves = array.as_primitive::<Float16Type>();
            Box::new(|row, out| write_float(halves.value(row).to_f32(), out))
        }
        DataType::Float32 => floats::<Float32Type>(array),
        DataType::Float64 => floats::<Float64Type>(array),
        DataType::Decimal32(..) => decimals::<Decimal32Type>(array),
        DataType::Decimal64(..) => decimals::<Decimal64Type>(array),
        DataType::Decimal128(..) => decimals::<Decimal128Type>(array),
        DataType::Decimal256(..) => decimals::<Decimal256Type>(array),
        DataType::Utf8 => strings(array.as_string::<i32>()),
        DataType::LargeUtf8 => strings(array.as_string::<i64>()),
        DataType::Binary => bytes(array.as_binary::<i32>()),
        DataType::LargeBinary => bytes(array.as_binary::<i64>()),
        DataType::FixedSizeBinary(_) => fixed_bytes(field, array.as_fixed_size_binary()),
        DataType::Date32 => times(array, times::date_of_days),
        DataType::Date64 => times(array, times::date_of_milliseconds),
        DataType::Timestamp(unit, zone) => times(array, times::timestamps(*unit, zone.as_deref())),
        DataType::Time32(unit) | DataType::Time64(unit) => {
            let is_utc = Meaning::of(field) == Some(Meaning::UtcTime);
            let zone = if is_utc { "Z" } else { "" };
            times(array, move |ticks| times::time_of_day(ticks, *unit) + zone)
        }
        DataType::Duration(unit) => times(array, |ticks| times::duration(ticks, *unit)),
        DataType::List(item) => lists(item, array.as_list::<i32>())?,
        DataType::LargeList(item) => lists(item, array.as_list::<i64>())?,
        DataType::FixedSizeList(item, _) => lists(item, array.as_fixed_size_list())?,
        DataType::Struct(_) => structs(array.as_struct())?,
        DataType::Map(..) => maps(array.as_map())?,
        other => {
            let cause = format!("values of the type {other} have no text");
            return Err(ArrowError::SchemaError(cause));
        }
    })
}

fn booleans(array: &BooleanArray) -> CellWriter<'_> {
    Box::new(|row, out| {
        let text = if array.value(row) { "true" } else { "false" };
        out.extend_from_slice(text.as_bytes());
    })
}

fn integers<T: ArrowPrimitiveType<Native: itoa::Integer>>(array: &dyn Array) -> CellWriter<'_> {
    let values: &[T::Native] = array.as_primitive::<T>().values();
    Box::new(|row, out| write_integer(values[row], out))
}

fn floats<T: ArrowPrimitiveType<Native: ToLexical + Into<f64>>>(
    array: &dyn Array,
) -> CellWriter<'_> {
    let values: &[T::Native] = array.as_primitive::<T>().values();
    Box::new(|row, out| write_float(values[row], out))
}

fn decimals<T: DecimalType>(array: &dyn Array) -> CellWriter<'_> {
    let decimals = array.as_primitive::<T>();
    Box::new(|row, out| out.extend_from_slice(decimals.value_as_string(row).as_bytes()))
}

fn strings<O: OffsetSizeTrait>(array: &GenericStringArray<O>) -> CellWriter<'_> {
    // One look at all the bytes is far quicker than a look at each cell's.
    if needs_escapes(array.value_data()) {
        Box::new(|row, out| write_string(array.value(row), out))
    } else {
        Box::new(|row, out| write_in_quotes(array.value(row), out))
    }
}

fn needs_escapes(text: &[u8]) -> bool {
    // With no branch and no early exit, the compiler tests a vector of bytes at a time.
    let mut found = false;
    for &byte in text {
        found |= (byte < b' ') | (byte == b'"') | (byte == b'\\');
    }
    found
}

/// Writes bytes as text if they are UTF-8, since some programs do not mark their strings as text.
/// Any others are written in hexadecimal.
fn bytes<O: OffsetSizeTrait>(array: &GenericBinaryArray<O>) -> CellWriter<'_> {
    Box::new(|row, out| match std::str::from_utf8(array.value(row)) {
        Ok(text) => write_string(text, out),
        Err(_) => write_in_quotes(&hexadecimal(array.value(row)), out),
    })
}

/// Writes bytes of a fixed size as the time, the integer or the UUID that they stand for, or else
/// in hexadecimal. A value is taken for one of those only if it has that type's number of bytes.
fn fixed_bytes<'a>(field: &Field, array: &'a FixedSizeBinaryArray) -> CellWriter<'a> {
    let is_uuid = field.extension_type_name() == Some("arrow.uuid");
    let quoted = |text_of: fn(&[u8]) -> String| -> CellWriter<'a> {
        Box::new(move |row, out| write_in_quotes(&text_of(array.value(row)), out))
    };
    match (Meaning::of(field), array.value_length()) {
        (Some(Meaning::Int96), 12) => quoted(|value| Instant::of_int96(value).date_and_time()),
        (Some(Meaning::UtcInt96), 12) => quoted(|value| Instant::of_int96(value).in_utc()),
        (Some(Meaning::Interval), 12) => quoted(|value| Interval::of_bytes(value).text()),
        (Some(Meaning::Int128), 16) => Box::new(|row, out| {
            write_integer(i128::from_le_bytes(bytes_at(array.value(row), 0)), out);
        }),
        (Some(Meaning::UInt128), 16) => Box::new(|row, out| {
            write_integer(u128::from_le_bytes(bytes_at(array.value(row), 0)), out);
        }),
        (_, 16) if is_uuid => quoted(uuid),
        _ => quoted(hexadecimal),
    }
}

/// Writes any type that is a count of some unit of time, as the string that `text_of` gives.
fn times<'a>(array: &dyn Array, text_of: impl Fn(i64) -> String + 'a) -> CellWriter<'a> {
    let ticks = ticks_of(array);
    Box::new(move |row, out| write_in_quotes(&text_of(ticks[row]), out))
}

fn lists<'a>(item: &Field, array: &'a impl ListLikeArray) -> Result<CellWriter<'a>, ArrowError> {
    let write_item = cell_writer(item, array.values())?;
    Ok(Box::new(move |row, out| {
        out.push(b'[');
        write_with_commas(array.element_range(row), out, &write_item);
        out.push(b']');
    }))
}

fn structs(array: &StructArray) -> Result<CellWriter<'_>, ArrowError> {
    let mut writers = Vec::new();
    for (field, values) in array.fields().iter().zip(array.columns()) {
        writers.push(cell_writer(field, values)?);
    }
    Ok(Box::new(move |row, out| {
        out.push(b'{');
        write_with_commas(0..writers.len(), out, |place, out| {
            write_string(array.fields()[place].name(), out);
            out.push(b':');
            writers[place](row, out);
        });
        out.push(b'}');
    }))
}

/// A map is written as an object.
fn maps(array: &MapArray) -> Result<CellWriter<'_>, ArrowError> {
    let fields = array.entries().fields();
    let write_key = cell_writer(&fields[0], array.keys())?;
    let write_value = cell_writer(&fields[1], array.values())?;
    let offsets = array.value_offsets();
    Ok(Box::new(move |row, out| {
        let entries = offsets[row] as usize..offsets[row + 1] as usize;
        out.push(b'{');
        write_with_commas(entries, out, |entry, out| {
            let start = out.len();
            write_key(entry, out);
            // An object's keys are strings, so any other key becomes the string of its JSON.
            if out[start] != b'"' {
                let key = out.split_off(start);
                write_string(&String::from_utf8_lossy(&key), out);
            }
            out.push(b':');
            write_value(entry, out);
        });
        out.push(b'}');
    }))
}

/// Calls `write` for each of the `places`, with a comma between each two.
fn write_with_commas(places: Range<usize>, out: &mut Vec<u8>, write: impl Fn(usize, &mut Vec<u8>)) {
    let first = places.start;
    for place in places {
        if place > first {
            out.push(b',');
        }
        write(place, out);
    }
}

fn write_integer(value: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// JSON has no number for infinity or NaN, so those are strings.
fn write_float(value: impl ToLexical + Into<f64>, out: &mut Vec<u8>) {
    let wide: f64 = value.into();
    if wide.is_finite() {
        let mut buffer = [0; f64::FORMATTED_SIZE];
        out.extend_from_slice(value.to_lexical(&mut buffer));
    } else {
        write_in_quotes(&wide.to_string(), out);
    }
}

fn write_string(text: &str, out: &mut Vec<u8>) {
    serde_json::to_writer(out, text).expect("writing to memory cannot fail");
}

/// Appends a string in which nothing needs escaping.
fn write_in_quotes(text: &str, out: &mut Vec<u8>) {
    out.push(b'"');
    out.extend_from_slice(text.as_bytes());
    out.push(b'"');
}

fn hexadecimal(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut text = String::with_capacity(2 * bytes.len());
    for &byte in bytes {
        text.push(DIGITS[usize::from(byte / 16)].into());
        text.push(DIGITS[usize::from(byte % 16)].into());
    }
    text
}

fn uuid(bytes: &[u8]) -> String {
    let groups = [0..4, 4..6, 6..8, 8..10, 10..16];
    groups.map(|group| hexadecimal(&bytes[group])).join("-")
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow_array::{Date32Array, Float32Array, Float64Array, StringArray};

    use super::*;

    fn cells_of(array: impl Array + 'static) -> Vec<String> {
        let field = Arc::new(Field::new("own", array.data_type().clone(), true));
        let rows: Vec<usize> = (0..array.len()).collect();
        let mut cells = Vec::new();
        visit_as_json(&[(field, Arc::new(array))], &rows, &mut |value, _| {
            cells.push(String::from_utf8_lossy(value).into_owned());
        })
        .unwrap();
        cells
    }

    #[test]
    fn floats_have_the_fewest_digits_of_their_own_width() {
        let wide = Float64Array::from(vec![1.0, 1e9, 1e10, 1e-6, f64::NEG_INFINITY]);
        assert_eq!(
            cells_of(wide),
            ["1.0", "1000000000.0", "1.0e10", "1.0e-6", r#""-inf""#]
        );
        assert_eq!(cells_of(Float32Array::from(vec![0.1])), ["0.1"]);
    }

    #[test]
    fn every_character_of_a_string_is_escaped_if_json_needs_that() {
        for character in '\0'..='é' {
            let text = format!("a{character}");
            let expected = serde_json::to_string(&text).unwrap();
            let strings = StringArray::from(vec![Some("plain"), None, Some(&text)]);
            assert_eq!(cells_of(strings), [r#""plain""#, "null", &expected]);
        }
    }

    #[test]
    fn a_slice_of_dates_has_its_own_rows() {
        let dates = Date32Array::from(vec![Some(0), Some(1), None, Some(3)]);
        assert_eq!(cells_of(dates.slice(1, 2)), [r#""1970-01-02""#, "null"]);
    }
}
