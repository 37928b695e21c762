//! The capsules in which Python's libraries pass Arrow's C structs.
//!
//! The interface promises that a capsule with one of these names holds a valid struct of that kind.
//! Its reader takes an array or a stream by moving it out, and leaves a released one behind.

#![allow(unsafe_code)]

use std::ffi::CStr;
use std::sync::Arc;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::{ArrayStreamReader, FFI_ArrowArrayStream};
use arrow_array::{ArrayReader, ArrayRef, RecordBatch, RecordBatchIterator, make_array};
use arrow_schema::{ArrowError, Field, FieldRef};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::refused;

const SCHEMA: &CStr = c"arrow_schema";
const ARRAY: &CStr = c"arrow_array";
const STREAM: &CStr = c"arrow_array_stream";

/// The field and the chunks that an object exports. A stream is read to its end.
pub fn import(exporter: &Bound<PyAny>) -> PyResult<(FieldRef, Vec<ArrayRef>)> {
    if exporter.hasattr("__arrow_c_array__")? {
        let (schema, array) = exporter.call_method0("__arrow_c_array__")?.extract()?;
        import_array(&schema, &array)
    } else {
        import_stream(&exporter.call_method0("__arrow_c_stream__")?.cast_into()?)
    }
}

fn import_array(
    schema: &Bound<PyCapsule>,
    array: &Bound<PyCapsule>,
) -> PyResult<(FieldRef, Vec<ArrayRef>)> {
    let schema_pointer = schema.pointer_checked(Some(SCHEMA))?;
    let array_pointer = array.pointer_checked(Some(ARRAY))?;
    // SAFETY: The capsule's name says that it holds a schema, and it outlives this function.
    let schema: &FFI_ArrowSchema = unsafe { schema_pointer.cast().as_ref() };
    // SAFETY: The capsule's name says that it holds an array, which may be moved out.
    let array = unsafe { FFI_ArrowArray::from_raw(array_pointer.cast().as_ptr()) };
    if array.is_released() || schema.release().is_none() {
        return Err(PyValueError::new_err("it has been read already"));
    }
    let field = Field::try_from(schema).map_err(refused)?;
    // SAFETY: The exporter gave the schema as that of this array, and neither is released.
    let data = unsafe { from_ffi(array, schema) }.map_err(refused)?;
    Ok((Arc::new(field), vec![make_array(data)]))
}

fn import_stream(capsule: &Bound<PyCapsule>) -> PyResult<(FieldRef, Vec<ArrayRef>)> {
    let pointer = capsule.pointer_checked(Some(STREAM))?;
    // SAFETY: The capsule's name says that it holds a stream, which may be moved out.
    let stream = unsafe { FFI_ArrowArrayStream::from_raw(pointer.cast().as_ptr()) };
    // The threads that feed a stream may need the GIL.
    capsule.py().detach(|| drain(stream)).map_err(refused)
}

/// Reads a stream to its end, and returns its field and its chunks.
fn drain(stream: FFI_ArrowArrayStream) -> Result<(FieldRef, Vec<ArrayRef>), ArrowError> {
    let reader = ArrayStreamReader::try_new(stream)?;
    let field = reader.field().clone();
    let chunks = reader.collect::<Result<_, _>>()?;
    Ok((field, chunks))
}

/// A capsule with a stream of this one batch.
pub fn export(py: Python<'_>, batch: RecordBatch) -> PyResult<Bound<'_, PyCapsule>> {
    let schema = batch.schema();
    let batches = RecordBatchIterator::new([Ok(batch)], schema);
    PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(batches)), STREAM)
}
