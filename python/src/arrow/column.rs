//! A column that the caller has given.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::{DataType, FieldRef};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use slidemill::binding::tensors_as_rows;

use super::{capsules, integers, refused, values};
use crate::results::Column;

/// A column of any Arrow library. A table is a column of structs.
#[pyclass(frozen, module = "slidemill._native")]
pub struct ArrowColumn {
    field: FieldRef,
    chunks: Vec<ArrayRef>,
}

impl ArrowColumn {
    /// The slices of its chunks that hold the rows `start..stop`. A tensor in them becomes a list
    /// of lists, so that it keeps its shape.
    fn pieces(&self, start: usize, stop: usize) -> PyResult<Vec<ArrayRef>> {
        let mut pieces = Vec::new();
        let mut rows_before = 0;
        for chunk in &self.chunks {
            let from = start.saturating_sub(rows_before).min(chunk.len());
            let to = stop.saturating_sub(rows_before).min(chunk.len());
            if from < to {
                let piece = chunk.slice(from, to - from);
                pieces.push(tensors_as_rows(&self.field, &piece).map_err(refused)?);
            }
            rows_before += chunk.len();
        }
        Ok(pieces)
    }
}

#[pymethods]
impl ArrowColumn {
    #[new]
    fn new(exporter: &Bound<PyAny>) -> PyResult<Self> {
        match capsules::import(exporter) {
            Ok((field, chunks)) => Ok(Self { field, chunks }),
            Err(error) => Err(PyValueError::new_err(format!(
                "this Arrow data cannot be read: {error}"
            ))),
        }
    }

    fn __len__(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.len()).sum()
    }

    /// Its named columns, if it is a table.
    fn fields(&self) -> Option<Vec<(String, Self)>> {
        let DataType::Struct(fields) = self.field.data_type() else {
            return None;
        };
        let mut columns = Vec::new();
        for field in fields {
            let column = Self {
                field: field.clone(),
                chunks: Vec::new(),
            };
            columns.push((field.name().clone(), column));
        }
        for chunk in &self.chunks {
            // Flattening makes each field of a null row null.
            let (_, arrays) = chunk.as_struct().flatten();
            for ((_, column), array) in columns.iter_mut().zip(arrays) {
                column.chunks.push(array);
            }
        }
        Some(columns)
    }

    /// Some rows as a NumPy array of integers, if they make one.
    fn integers(&self, start: usize, stop: usize) -> PyResult<Option<Column>> {
        Ok(integers::of_pieces(&self.pieces(start, stop)?))
    }

    /// Some rows as a list of Python's values.
    fn values<'py>(
        &self,
        py: Python<'py>,
        start: usize,
        stop: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(py);
        for piece in self.pieces(start, stop)? {
            for row in 0..piece.len() {
                list.append(values::value(py, &piece, row)?)?;
            }
        }
        Ok(list)
    }
}
