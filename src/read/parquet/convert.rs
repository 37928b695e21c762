//! Changes the Arrow type of some values, without changing any of them.
//!
//! A column's *held* type is the Arrow type that its values have in memory during a run. A *leaf*
//! is a field with no fields inside it.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{IntervalDayTimeType, IntervalYearMonthType};
use arrow_array::{Array, ArrayRef, FixedSizeBinaryArray, new_null_array};
use arrow_cast::{CastOptions, cast, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field, IntervalUnit};

use super::meaning::Meaning;
use super::nesting::{leaves, map_arrays};
use super::times::{Instant, Interval, ticks_of};
use crate::base::Result;
use crate::base::error::ParquetError;

/// The values of a column in its `held` type. It is an error if that would change one.
pub(crate) fn conformed(array: &ArrayRef, held: &Field) -> Result<ArrayRef> {
    if array.data_type() == held.data_type() {
        return Ok(array.clone());
    }
    if array.data_type().is_null() {
        return Ok(new_null_array(held.data_type(), array.len()));
    }
    if let Ok(array) = with_held_leaves(array, held)
        && let Some(converted) = exact_cast(&array, held.data_type())
    {
        return Ok(converted);
    }
    let mistake = ParquetError::MixedValues {
        column: held.name().clone(),
        first_type: Meaning::type_name(held),
        other_type: array.data_type().to_string(),
    };
    Err(mistake.into())
}

/// The values in another type, if casting them back gives the same values again.
fn exact_cast(array: &ArrayRef, data_type: &DataType) -> Option<ArrayRef> {
    let converted = strict_cast(array, data_type)?;
    // Nothing casts back to the null type, and no null is changed by a cast.
    let field = unnamed_field(array);
    if leaves(&field).iter().any(|leaf| leaf.data_type().is_null()) {
        return Some(converted);
    }
    let back = strict_cast(&converted, array.data_type())?;
    if &back != array {
        return None;
    }
    Some(converted)
}

/// The values in another type, unless one of them is out of its range or cannot be parsed.
pub(crate) fn strict_cast(array: &ArrayRef, data_type: &DataType) -> Option<ArrayRef> {
    // A cast that Arrow calls safe makes such a value null.
    let options = CastOptions {
        safe: false,
        ..CastOptions::default()
    };
    cast_with_options(array, data_type, &options).ok()
}

fn unnamed_field(array: &ArrayRef) -> Field {
    Field::new("", array.data_type().clone(), true)
}

/// Converts each leaf of an array from the form that slidemill 0.1 wrote to the form that the field
/// `held` has. That release held labels in dictionaries, and INT96 and intervals in Arrow's own
/// types.
fn with_held_leaves(array: &ArrayRef, held: &Field) -> Result<ArrayRef, ArrowError> {
    let held_leaves = leaves(held);
    let (_, converted) = map_arrays(&unnamed_field(array), array, |number, values| {
        let meaning = held_leaves.get(number).and_then(|leaf| Meaning::of(leaf));
        held_leaf(values, meaning)
    })?;
    Ok(converted)
}

/// One leaf as plain labels if it is a dictionary, or as 12 bytes if its `meaning` is INT96 or an
/// interval. Any other is unchanged.
fn held_leaf(values: &ArrayRef, meaning: Option<Meaning>) -> Result<ArrayRef, ArrowError> {
    match (values.data_type(), meaning) {
        (DataType::Dictionary(_, labels), _) => cast(values, labels),
        (DataType::Timestamp(unit, _), Some(Meaning::Int96 | Meaning::UtcInt96)) => {
            let ticks = ticks_of(values);
            twelve_bytes(values, |row| {
                Instant::of_ticks(ticks[row], *unit).to_int96()
            })
        }
        (DataType::Interval(IntervalUnit::DayTime), Some(Meaning::Interval)) => {
            let intervals = values.as_primitive::<IntervalDayTimeType>();
            twelve_bytes(values, |row| {
                let interval = Interval {
                    months: 0,
                    days: intervals.value(row).days,
                    milliseconds: intervals.value(row).milliseconds as u32,
                };
                interval.to_bytes()
            })
        }
        (DataType::Interval(IntervalUnit::YearMonth), Some(Meaning::Interval)) => {
            let months = values.as_primitive::<IntervalYearMonthType>();
            twelve_bytes(values, |row| {
                let interval = Interval {
                    months: months.value(row),
                    days: 0,
                    milliseconds: 0,
                };
                interval.to_bytes()
            })
        }
        _ => Ok(values.clone()),
    }
}

/// A column that is null where `values` is, and has what `bytes_of` gives for each other row.
fn twelve_bytes(
    values: &ArrayRef,
    bytes_of: impl Fn(usize) -> [u8; 12],
) -> Result<ArrayRef, ArrowError> {
    let cells = (0..values.len()).map(|row| values.is_valid(row).then(|| bytes_of(row)));
    let array = FixedSizeBinaryArray::try_from_sparse_iter_with_size(cells, 12)?;
    Ok(Arc::new(array))
}
