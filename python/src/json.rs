//! Python's values as JSON, which is how the engine takes the rows of a table.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyRange, PyString, PyTuple};

/// A list may hold itself. Beyond this depth a value is written as null.
const MAX_DEPTH: usize = 100;
/// The types of `pandas.NA` and `pandas.NaT`, which stand for a *gap*, or missing value.
const GAP_TYPES: [&str; 2] = ["NAType", "NaTType"];

/// JSON Lines, with an object for each of `count` rows. Each column is a name and a list of values.
#[pyfunction]
pub fn json_rows(count: usize, columns: Vec<(String, Bound<PyList>)>) -> PyResult<Vec<u8>> {
    let mut out = Vec::new();
    for row in 0..count {
        out.push(b'{');
        for (name, values) in &columns {
            write_member(name, &values.get_item(row)?, 0, &mut out)?;
        }
        close(b'}', &mut out);
        out.push(b'\n');
    }
    Ok(out)
}

/// One value as JSON.
#[pyfunction]
pub fn json_value(value: &Bound<PyAny>) -> PyResult<String> {
    let mut out = Vec::new();
    write_value(value, 0, &mut out)?;
    Ok(String::from_utf8_lossy(&out).into())
}

/// Writes a value that is within `depth` others. One of a type that JSON lacks is written as its
/// text.
fn write_value(value: &Bound<PyAny>, depth: usize, out: &mut Vec<u8>) -> PyResult<()> {
    if let Ok(text) = value.cast::<PyString>() {
        write_text(&text.to_string_lossy(), out);
    } else if value.is_none() || depth > MAX_DEPTH {
        out.extend_from_slice(b"null");
    } else if let Ok(truth) = value.cast::<PyBool>() {
        out.extend_from_slice(if truth.is_true() { b"true" } else { b"false" });
    } else if let Ok(number) = value.cast::<PyInt>() {
        write_integer(number, out)?;
    } else if let Ok(number) = value.cast::<PyFloat>() {
        write_float(number.value(), depth, out);
    } else if let Ok(bytes) = value.cast::<PyBytes>() {
        write_text(&String::from_utf8_lossy(bytes.as_bytes()), out);
    } else if is_sequence(value) {
        write_list(value, depth, out)?;
    } else if let Ok(members) = value.cast::<PyDict>() {
        write_object(members, depth, out)?;
    } else if is_gap_of_pandas(value)? {
        out.extend_from_slice(b"null");
    } else if value.hasattr("tolist")? {
        // This is an array or a scalar, such as NumPy's.
        write_value(&value.call_method0("tolist")?, depth + 1, out)?;
    } else {
        write_text(&value.str()?.to_string_lossy(), out);
    }
    Ok(())
}

fn is_sequence(value: &Bound<PyAny>) -> bool {
    value.is_instance_of::<PyList>()
        || value.is_instance_of::<PyTuple>()
        || value.is_instance_of::<PyRange>()
}

fn is_gap_of_pandas(value: &Bound<PyAny>) -> PyResult<bool> {
    let type_name = value.get_type().name()?;
    Ok(GAP_TYPES.contains(&type_name.to_string_lossy().as_ref()))
}

fn write_text(text: &str, out: &mut Vec<u8>) {
    serde_json::to_writer(out, text).expect("writing to memory cannot fail");
}

fn write_integer(number: &Bound<PyInt>, out: &mut Vec<u8>) -> PyResult<()> {
    match number.extract::<i64>() {
        Ok(small) => out.extend(small.to_string().bytes()),
        Err(_) => out.extend(number.str()?.to_string_lossy().bytes()),
    }
    Ok(())
}

/// Writes a float. JSON has no NaN or infinity, so those become null or text.
fn write_float(number: f64, depth: usize, out: &mut Vec<u8>) {
    if number.is_finite() {
        out.extend(format!("{number:?}").bytes());
    } else if number.is_nan() && depth == 0 {
        // A whole cell that is NaN is a gap, as pandas has it.
        out.extend_from_slice(b"null");
    } else {
        // Within a board, null would be taken for the blank.
        write_text(&number.to_string(), out);
    }
}

fn write_list(items: &Bound<PyAny>, depth: usize, out: &mut Vec<u8>) -> PyResult<()> {
    out.push(b'[');
    for item in items.try_iter()? {
        write_value(&item?, depth + 1, out)?;
        out.push(b',');
    }
    close(b']', out);
    Ok(())
}

fn write_object(members: &Bound<PyDict>, depth: usize, out: &mut Vec<u8>) -> PyResult<()> {
    out.push(b'{');
    for (key, value) in members {
        write_member(&key.str()?.to_string_lossy(), &value, depth + 1, out)?;
    }
    close(b'}', out);
    Ok(())
}

/// Writes a key and its value, and a comma after them.
fn write_member(key: &str, value: &Bound<PyAny>, depth: usize, out: &mut Vec<u8>) -> PyResult<()> {
    write_text(key, out);
    out.push(b':');
    write_value(value, depth, out)?;
    out.push(b',');
    Ok(())
}

/// Ends a list or an object with its `bracket`, in place of the comma after any last item.
fn close(bracket: u8, out: &mut Vec<u8>) {
    if out.last() == Some(&b',') {
        out.pop();
    }
    out.push(bracket);
}
