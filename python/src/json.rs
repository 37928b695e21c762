//! Python's values as JSON, which is how the engine takes the rows of a table.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyRange, PyString, PyTuple};

/// A list may hold itself. Beyond this depth a value is written as null.
const MAX_DEPTH: usize = 100;
/// The types of the values that pandas has for a gap.
const GAP_TYPES: [&str; 2] = ["NAType", "NaTType"];

/// JSON Lines, with an object for each of `count` rows. Each column is a name and a list of values.
#[pyfunction]
pub fn json_rows(count: usize, columns: Vec<(String, Bound<PyList>)>) -> PyResult<Vec<u8>> {
    let mut out = Vec::new();
    for row in 0..count {
        out.push(b'{');
        for (name, values) in &columns {
            write_text(name, &mut out);
            out.push(b':');
            write_value(&values.get_item(row)?, 0, &mut out)?;
            out.push(b',');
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

/// Ends a list or an object, each of whose items is followed by a comma.
fn close(bracket: u8, out: &mut Vec<u8>) {
    out.pop_if(|last| *last == b',');
    out.push(bracket);
}

fn write_text(text: &str, out: &mut Vec<u8>) {
    serde_json::to_writer(out, text).expect("writing to memory cannot fail");
}

/// A value of any type that JSON lacks is written as its text.
fn write_value(value: &Bound<PyAny>, depth: usize, out: &mut Vec<u8>) -> PyResult<()> {
    if let Ok(text) = value.cast::<PyString>() {
        write_text(&text.to_string_lossy(), out);
    } else if value.is_none() || depth > MAX_DEPTH {
        out.extend_from_slice(b"null");
    } else if let Ok(truth) = value.cast::<PyBool>() {
        out.extend_from_slice(if truth.is_true() { b"true" } else { b"false" });
    } else if value.is_instance_of::<PyInt>() {
        match value.extract::<i64>() {
            Ok(number) => out.extend(number.to_string().bytes()),
            Err(_) => out.extend(value.str()?.to_string_lossy().bytes()),
        }
    } else if let Ok(number) = value.cast::<PyFloat>() {
        write_float(number.value(), depth, out);
    } else if let Ok(bytes) = value.cast::<PyBytes>() {
        write_text(&String::from_utf8_lossy(bytes.as_bytes()), out);
    } else if value.is_instance_of::<PyList>()
        || value.is_instance_of::<PyTuple>()
        || value.is_instance_of::<PyRange>()
    {
        out.push(b'[');
        for item in value.try_iter()? {
            write_value(&item?, depth + 1, out)?;
            out.push(b',');
        }
        close(b']', out);
    } else if let Ok(members) = value.cast::<PyDict>() {
        out.push(b'{');
        for (key, member) in members {
            write_text(&key.str()?.to_string_lossy(), out);
            out.push(b':');
            write_value(&member, depth + 1, out)?;
            out.push(b',');
        }
        close(b'}', out);
    } else if GAP_TYPES.contains(&&*value.get_type().name()?.to_string_lossy()) {
        out.extend_from_slice(b"null");
    } else if value.hasattr("tolist")? {
        write_value(&value.call_method0("tolist")?, depth + 1, out)?;
    } else {
        write_text(&value.str()?.to_string_lossy(), out);
    }
    Ok(())
}

/// A whole cell that is NaN is a gap, as pandas has it. Within a board, null would be taken for the blank.
fn write_float(number: f64, depth: usize, out: &mut Vec<u8>) {
    match number {
        _ if number.is_finite() => out.extend(format!("{number:?}").bytes()),
        _ if number.is_nan() && depth == 0 => out.extend_from_slice(b"null"),
        _ => write_text(&number.to_string(), out),
    }
}
