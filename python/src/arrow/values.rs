//! Arrow's values as Python's.

use arrow_array::cast::AsArray;
use arrow_array::types::{
    ArrowTemporalType, Date32Type, Date64Type, Decimal32Type, Decimal64Type, Decimal128Type,
    Decimal256Type, Float16Type, Float32Type, Float64Type,
};
use arrow_array::{
    Array, ArrayRef, MapArray, PrimitiveArray, StructArray, downcast_dictionary_array,
    downcast_integer_array, downcast_primitive_array, downcast_run_array, downcast_temporal_array,
};
use arrow_schema::DataType;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

type Value<'py> = PyResult<Bound<'py, PyAny>>;

/// The value in one row of an array.
pub fn value<'py>(py: Python<'py>, array: &dyn Array, row: usize) -> Value<'py> {
    if array.is_null(row) || array.data_type().is_null() {
        return Ok(py.None().into_bound(py));
    }
    if let Some(items) = list_items(array, row) {
        return list(py, &items);
    }
    match array.data_type() {
        DataType::Struct(_) => dict_of_struct(py, array.as_struct(), row),
        DataType::Map(..) => dict_of_map(py, array.as_map(), row),
        DataType::Union(..) => value(py, &array.as_union().value(row), 0),
        DataType::Dictionary(..) => downcast_dictionary_array!(
            array => value(py, array.values(), array.key(row).expect("the row is not null")),
            _ => unreachable!("the array is a dictionary"),
        ),
        DataType::RunEndEncoded(..) => downcast_run_array!(
            array => value(py, array.values(), array.get_physical_index(row)),
            _ => unreachable!("the array has runs"),
        ),
        _ => scalar(py, array, row),
    }
}

/// The items of the list in one row, if the array has lists.
pub fn list_items(array: &dyn Array, row: usize) -> Option<ArrayRef> {
    match array.data_type() {
        DataType::List(_) => Some(array.as_list::<i32>().value(row)),
        DataType::LargeList(_) => Some(array.as_list::<i64>().value(row)),
        DataType::ListView(_) => Some(array.as_list_view::<i32>().value(row)),
        DataType::LargeListView(_) => Some(array.as_list_view::<i64>().value(row)),
        DataType::FixedSizeList(..) => Some(array.as_fixed_size_list().value(row)),
        _ => None,
    }
}

fn list<'py>(py: Python<'py>, items: &dyn Array) -> Value<'py> {
    let list = PyList::empty(py);
    for place in 0..items.len() {
        list.append(value(py, items, place)?)?;
    }
    Ok(list.into_any())
}

fn dict_of_struct<'py>(py: Python<'py>, structs: &StructArray, row: usize) -> Value<'py> {
    let dict = PyDict::new(py);
    for (field, column) in structs.fields().iter().zip(structs.columns()) {
        dict.set_item(field.name(), value(py, column, row)?)?;
    }
    Ok(dict.into_any())
}

/// A map has its keys as text, as an object of JSON has.
fn dict_of_map<'py>(py: Python<'py>, maps: &MapArray, row: usize) -> Value<'py> {
    let entries = maps.value(row);
    let dict = PyDict::new(py);
    for entry in 0..entries.len() {
        let key = value(py, entries.column(0), entry)?.str()?;
        dict.set_item(key, value(py, entries.column(1), entry)?)?;
    }
    Ok(dict.into_any())
}

/// A value that holds no others, and is not null.
fn scalar<'py>(py: Python<'py>, array: &dyn Array, row: usize) -> Value<'py> {
    if let Some(digits) = decimal_digits(array, row) {
        return py.import("decimal")?.call_method1("Decimal", (digits,));
    }
    if let Some(number) = float(array, row) {
        return number.into_bound_py_any(py);
    }
    downcast_integer_array!(
        array => array.value(row).into_bound_py_any(py),
        DataType::Boolean => array.as_boolean().value(row).into_bound_py_any(py),
        DataType::Utf8 => array.as_string::<i32>().value(row).into_bound_py_any(py),
        DataType::LargeUtf8 => array.as_string::<i64>().value(row).into_bound_py_any(py),
        DataType::Utf8View => array.as_string_view().value(row).into_bound_py_any(py),
        DataType::Binary => array.as_binary::<i32>().value(row).into_bound_py_any(py),
        DataType::LargeBinary => array.as_binary::<i64>().value(row).into_bound_py_any(py),
        DataType::BinaryView => array.as_binary_view().value(row).into_bound_py_any(py),
        DataType::FixedSizeBinary(_) => {
            array.as_fixed_size_binary().value(row).into_bound_py_any(py)
        }
        _ => time_as_text(array, row).into_bound_py_any(py),
    )
}

fn float(array: &dyn Array, row: usize) -> Option<f64> {
    match array.data_type() {
        DataType::Float16 => Some(array.as_primitive::<Float16Type>().value(row).into()),
        DataType::Float32 => Some(array.as_primitive::<Float32Type>().value(row).into()),
        DataType::Float64 => Some(array.as_primitive::<Float64Type>().value(row)),
        _ => None,
    }
}

fn decimal_digits(array: &dyn Array, row: usize) -> Option<String> {
    let digits = match array.data_type() {
        DataType::Decimal32(..) => array.as_primitive::<Decimal32Type>().value_as_string(row),
        DataType::Decimal64(..) => array.as_primitive::<Decimal64Type>().value_as_string(row),
        DataType::Decimal128(..) => array.as_primitive::<Decimal128Type>().value_as_string(row),
        DataType::Decimal256(..) => array.as_primitive::<Decimal256Type>().value_as_string(row),
        _ => return None,
    };
    Some(digits)
}

/// A date, a time or a span of time. It becomes text, because Python has no value for some of them.
/// One that no calendar or clock can show is the number that Arrow stores.
fn time_as_text(array: &dyn Array, row: usize) -> Option<String> {
    let readable = match array.data_type() {
        DataType::Date32 => date(array.as_primitive::<Date32Type>(), row),
        DataType::Date64 => date(array.as_primitive::<Date64Type>(), row),
        _ => downcast_temporal_array!(array => time(array, row), _ => None),
    };
    if readable.is_some() {
        return readable;
    }
    // This is a duration, an interval, or a date or time that is out of range.
    downcast_primitive_array!(array => Some(format!("{:?}", array.value(row))), _ => None)
}

fn date<T: ArrowTemporalType>(dates: &PrimitiveArray<T>, row: usize) -> Option<String>
where
    i64: From<T::Native>,
{
    Some(dates.value_as_date(row)?.to_string())
}

/// A timestamp or a time of day in the form of ISO 8601. A timestamp with a zone is given in UTC.
fn time<T: ArrowTemporalType>(times: &PrimitiveArray<T>, row: usize) -> Option<String>
where
    i64: From<T::Native>,
{
    match times.data_type() {
        DataType::Timestamp(_, Some(_)) => Some(format!("{:?}Z", times.value_as_datetime(row)?)),
        DataType::Timestamp(_, None) => Some(format!("{:?}", times.value_as_datetime(row)?)),
        _ => Some(times.value_as_time(row)?.to_string()),
    }
}
