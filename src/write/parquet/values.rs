//! Values that are not from Parquet, such as results, as columns of Arrow.

use std::borrow::Cow;
use std::sync::Arc;

use arrow_array::builder::BinaryBuilder;
use arrow_array::{
    ArrayRef, BooleanArray, Decimal128Array, Float64Array, Int64Array, NullArray, StringArray,
    new_null_array,
};
use arrow_cast::cast;
use arrow_schema::{ArrowError, DataType};
use arrow_select::nullif::nullif;

use crate::columns::{TextKind, Texts, Values};
use crate::read::parquet::TypedColumn;
use crate::read::{field_string, json_text};

/// The most digits of a decimal number that other programs read from Parquet.
const DECIMAL_DIGITS: u8 = 38;
/// The type of counts that may not fit 64 bits. Where one does not fit this either, they are text.
pub(super) const LARGE_COUNTS: DataType = DataType::Decimal128(DECIMAL_DIGITS, 0);

pub(super) fn column_of(values: &Values) -> TypedColumn {
    let array: ArrayRef = match values {
        Values::Integers(cells) => {
            let signed = cells.iter().map(|cell| cell.map(|number| number as i64));
            Arc::new(signed.collect::<Int64Array>())
        }
        Values::Floats(cells) => Arc::new(cells.iter().collect::<Float64Array>()),
        Values::LargeIntegers(cells) => large_counts(cells),
        Values::Categories { names, codes } => {
            let labels = codes.iter().map(|&code| names[usize::from(code)]);
            Arc::new(StringArray::from_iter_values(labels))
        }
        Values::Texts(texts) => Arc::new(strings(texts)),
        Values::Empty(rows) => Arc::new(NullArray::new(*rows)),
    };
    TypedColumn::plain(array)
}

/// Counts as decimals if they all fit, and else as text.
fn large_counts(cells: &[Option<u128>]) -> ArrayRef {
    let too_large = 10_u128.pow(DECIMAL_DIGITS.into());
    if cells.iter().flatten().all(|&count| count < too_large) {
        let signed = cells.iter().map(|cell| cell.map(|count| count as i128));
        let decimals: Decimal128Array = signed.collect();
        return Arc::new(decimals.with_data_type(LARGE_COUNTS));
    }
    let texts = cells.iter().map(|cell| cell.map(|count| count.to_string()));
    Arc::new(texts.collect::<StringArray>())
}

fn strings(texts: &Texts) -> StringArray {
    // Checking all the bytes at once is several times quicker than converting each cell.
    if texts.kind() != TextKind::Json {
        let mut cells = BinaryBuilder::with_capacity(texts.len(), texts.text_bytes());
        for row in 0..texts.len() {
            cells.append_option(texts.bytes(row));
        }
        if let Ok(strings) = StringArray::try_from_binary(cells.finish()) {
            return strings;
        }
    }
    (0..texts.len()).map(|row| string(texts, row)).collect()
}

/// One cell as a string. JSON's `null` is no cell.
fn string(texts: &Texts, row: usize) -> Option<Cow<'_, str>> {
    let cell = texts.bytes(row)?;
    if texts.kind() != TextKind::Json {
        return Some(field_string(cell));
    }
    if cell == b"null" {
        return None;
    }
    Some(match json_text(cell) {
        Cow::Borrowed(text) => field_string(text),
        Cow::Owned(text) => Cow::Owned(field_string(&text).into_owned()),
    })
}

/// The values in another type. Each one that the type cannot hold unchanged is null.
pub(super) fn with_nulls_for_misfits(array: &ArrayRef, data_type: &DataType) -> ArrayRef {
    match cast_where_exact(array, data_type) {
        Ok(fitted) => fitted,
        // There is no cast between the two types, so no value fits.
        Err(_) => new_null_array(data_type, array.len()),
    }
}

/// The values in another type, with a null for each one that casting back does not restore.
fn cast_where_exact(array: &ArrayRef, data_type: &DataType) -> Result<ArrayRef, ArrowError> {
    let converted = cast(array, data_type)?;
    let back = cast(&converted, array.data_type())?;
    let has_changed: Vec<bool> = (0..array.len())
        .map(|row| *back.slice(row, 1) != *array.slice(row, 1))
        .collect();
    nullif(&converted, &BooleanArray::from(has_changed))
}
