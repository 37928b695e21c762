//! The cells of Parquet as JSON values, which is how the rest of the table layer holds them.

use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch};
use arrow_cast::cast;
use arrow_cast::display::array_value_to_string;
use arrow_json::writer::{EncoderOptions, make_encoder};
use arrow_schema::{ArrowError, DataType, Field};

use super::tensor::tensors_as_rows;

/// `visit` gets the fields of each of these `rows` as values that follow each other, with the place where each ends.
pub(super) fn visit_as_json(
    batch: &RecordBatch,
    rows: &[usize],
    visit: &mut dyn FnMut(&[u8], &[usize]),
) -> Result<(), ArrowError> {
    let options = EncoderOptions::default().with_explicit_nulls(true);
    let (mut values, mut ends) = (Vec::new(), Vec::new());
    let fields = batch.schema_ref().fields();
    let arrays = fields.iter().zip(batch.columns()).map(|(field, column)| tensors_as_rows(field, column));
    let arrays = arrays.collect::<Result<Vec<_>, _>>()?;
    let columns = || fields.iter().zip(&arrays);
    let mut encoders = Vec::from_iter(columns().map(|(field, column)| make_encoder(field, column, &options)));
    for &row in rows {
        for (encoder, (field, column)) in encoders.iter_mut().zip(columns()) {
            let start = values.len();
            let text = match encoder {
                Ok(encoder) if encoder.is_null(row) => {
                    values.extend_from_slice(b"null");
                    None
                }
                Ok(encoder) => {
                    encoder.encode(row, &mut values);
                    better_text(field, column, row, &values[start..])?
                }
                // JSON has no map whose keys are numbers, so that is a string.
                Err(_) => Some(array_value_to_string(column, row)?),
            };
            if let Some(text) = text {
                values.truncate(start);
                values.extend(serde_json::Value::from(text).to_string().bytes());
            }
            ends.push(values.len());
        }
        visit(&values, &ends);
        values.clear();
        ends.clear();
    }
    Ok(())
}

/// A cell's text, if Arrow has `encoded` it in a way that loses it, or that no other program writes.
#[inline]
fn better_text(
    field: &Field,
    column: &dyn Array,
    row: usize,
    encoded: &[u8],
) -> Result<Option<String>, ArrowError> {
    let cast_to = |kind| cast(&column.slice(row, 1), &kind);
    Ok(match field.data_type() {
        DataType::FixedSizeBinary(16) if field.extension_type_name() == Some("arrow.uuid") => {
            let digits = String::from_utf8_lossy(encoded);
            Some([1..9, 9..13, 13..17, 17..21, 21..33].map(|part| &digits[part]).join("-"))
        }
        // Some writers do not mark their strings as text.
        DataType::Binary | DataType::LargeBinary | DataType::BinaryView => {
            cast_to(DataType::Utf8)?.as_string::<i32>().iter().flatten().next().map(String::from)
        }
        // JSON has no infinity.
        kind if kind.is_floating() && encoded == b"null" => Some(array_value_to_string(column, row)?),
        // A time beyond the calendar, such as DuckDB's infinity, is its number.
        kind if kind.is_temporal() && encoded.starts_with(b"\"ERROR") => {
            Some(array_value_to_string(&cast_to(DataType::Int64)?, 0)?)
        }
        _ => None,
    })
}
