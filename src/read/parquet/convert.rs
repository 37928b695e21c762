//! Changes the Arrow type of some values, without changing any of them.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int64Type, IntervalDayTimeType, IntervalYearMonthType};
use arrow_array::{Array, ArrayRef, BooleanArray, FixedSizeBinaryArray, new_null_array};
use arrow_cast::{CastOptions, cast, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field, IntervalUnit};
use arrow_select::nullif::nullif;

use super::meaning::Meaning;
use super::nesting::{leaves, map_arrays};
use super::times::{Instant, Interval};
use crate::base::{Error, Result};

/// The values of a column in its `held` type. It is an error if that would change one.
pub(crate) fn conformed(array: &ArrayRef, held: &Field) -> Result<ArrayRef> {
    if array.data_type() == held.data_type() {
        return Ok(array.clone());
    }
    if array.data_type().is_null() {
        return Ok(new_null_array(held.data_type(), array.len()));
    }
    let exact = || {
        let strict = CastOptions {
            safe: false,
            ..CastOptions::default()
        };
        let array = with_held_leaves(array, held).ok()?;
        let converted = cast_with_options(&array, held.data_type(), &strict).ok()?;
        // Nothing casts back to the null type, and no null is changed by a cast.
        let field = Field::new("", array.data_type().clone(), true);
        if leaves(&field).iter().any(|leaf| leaf.data_type().is_null()) {
            return Some(converted);
        }
        let back = cast_with_options(&converted, array.data_type(), &strict).ok()?;
        (back == array).then_some(converted)
    };
    exact().ok_or_else(|| {
        Error::Usage(format!(
            "the column {:?} has both {} and {} values, but Parquet gives it one type: use --to csv or jsonl",
            held.name(),
            Meaning::type_name(held),
            array.data_type()
        ))
    })
}

/// The values in another type. One that would change is null.
pub(crate) fn with_nulls_for_misfits(array: &ArrayRef, data_type: &DataType) -> ArrayRef {
    let convert = || {
        let converted = cast(array, data_type)?;
        let back = cast(&converted, array.data_type())?;
        let has_changed =
            (0..array.len()).map(|row| Some(*back.slice(row, 1) != *array.slice(row, 1)));
        nullif(&converted, &BooleanArray::from_iter(has_changed))
    };
    convert().unwrap_or_else(|_| new_null_array(data_type, array.len()))
}

/// A warning about rows of this column that slidemill 0.1 has written, if it could not hold every value.
pub(crate) fn warning_of_first_release(held: &Field) -> Option<String> {
    let loss = leaves(held)
        .into_iter()
        .find_map(|leaf| match Meaning::of(leaf)? {
            Meaning::Int96 | Meaning::UtcInt96 => {
                Some("any time before 1677 or after 2262 is wrong")
            }
            Meaning::Interval => Some("intervals have lost their months"),
            _ => None,
        })?;
    Some(format!(
        "slidemill 0.1 wrote some rows of the column {:?}, in which {loss}: run those cases again to mend that",
        held.name()
    ))
}

/// slidemill 0.1 held labels in dictionaries, and INT96 and intervals in Arrow's own types.
fn with_held_leaves(array: &ArrayRef, held: &Field) -> Result<ArrayRef, ArrowError> {
    let held_leaves = leaves(held);
    let field = Field::new("", array.data_type().clone(), true);
    let (_, array) = map_arrays(&field, array, |number, values| {
        let meaning = held_leaves.get(number).and_then(|leaf| Meaning::of(leaf));
        match (values.data_type(), meaning) {
            (DataType::Dictionary(_, labels), _) => cast(values, labels),
            (DataType::Timestamp(unit, _), Some(Meaning::Int96 | Meaning::UtcInt96)) => {
                let ticks = cast(values, &DataType::Int64)?;
                let ticks = ticks.as_primitive::<Int64Type>();
                twelve_bytes(
                    ticks
                        .iter()
                        .map(|ticks| Some(Instant::of_ticks(ticks?, *unit).to_int96())),
                )
            }
            (DataType::Interval(IntervalUnit::DayTime), Some(Meaning::Interval)) => twelve_bytes(
                values
                    .as_primitive::<IntervalDayTimeType>()
                    .iter()
                    .map(|interval| {
                        let interval = interval?;
                        let milliseconds = interval.milliseconds as u32;
                        Some(
                            Interval {
                                months: 0,
                                days: interval.days,
                                milliseconds,
                            }
                            .to_bytes(),
                        )
                    }),
            ),
            (DataType::Interval(IntervalUnit::YearMonth), Some(Meaning::Interval)) => {
                let months = values.as_primitive::<IntervalYearMonthType>().iter();
                twelve_bytes(months.map(|months| {
                    Some(
                        Interval {
                            months: months?,
                            days: 0,
                            milliseconds: 0,
                        }
                        .to_bytes(),
                    )
                }))
            }
            _ => Ok(values.clone()),
        }
    })?;
    Ok(array)
}

fn twelve_bytes(cells: impl Iterator<Item = Option<[u8; 12]>>) -> Result<ArrayRef, ArrowError> {
    Ok(Arc::new(
        FixedSizeBinaryArray::try_from_sparse_iter_with_size(cells, 12)?,
    ))
}
