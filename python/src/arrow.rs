//! Arrow data in and out through the PyCapsule interface, which needs no Arrow library in Python.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{
    Array, ArrayRef, BooleanArray, Decimal128Array, FixedSizeListArray, Float64Array, Int64Array,
    LargeStringArray, RecordBatch, new_empty_array,
};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_cast::{can_cast_types, cast};
use arrow_schema::{ArrowError, DataType, Field, FieldRef};
use arrow_select::concat::concat;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3_arrow::input::AnyArray;
use pyo3_arrow::{PyChunkedArray, PyTable};

use crate::tensor::tensors_as_rows;

fn refused(error: ArrowError) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// The simplest type for the same values, if they are of a kind that may spell a board or an answer.
fn plain_type(kind: &DataType) -> Option<DataType> {
    use DataType::*;

    match kind {
        Dictionary(_, values) => plain_type(values),
        RunEndEncoded(_, values) => plain_type(values.data_type()),
        List(item)
        | LargeList(item)
        | ListView(item)
        | LargeListView(item)
        | FixedSizeList(item, _) => Some(DataType::new_large_list(
            plain_type(item.data_type())?,
            true,
        )),
        Struct(fields) => {
            let plain = |field: &FieldRef| {
                Field::new(
                    field.name(),
                    plain_type(field.data_type()).unwrap_or(LargeUtf8),
                    true,
                )
            };
            Some(Struct(fields.iter().map(plain).collect()))
        }
        Null | Boolean | Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView => {
            Some(kind.clone())
        }
        FixedSizeBinary(_) => Some(LargeBinary),
        _ => kind.is_numeric().then(|| kind.clone()),
    }
}

/// Any other value, such as a time, becomes text, as not every one of them has a value in Python.
fn in_plain_type(array: &dyn Array) -> Result<ArrayRef, ArrowError> {
    if let Some(plain) =
        plain_type(array.data_type()).filter(|plain| can_cast_types(array.data_type(), plain))
    {
        return cast(array, &plain);
    }
    let formatter = ArrayFormatter::try_new(array, &FormatOptions::default())?;
    let text = |row| {
        array
            .is_valid(row)
            .then(|| formatter.value(row).to_string())
    };
    Ok(Arc::new(LargeStringArray::from_iter(
        (0..array.len()).map(text),
    )))
}

/// A column of any Arrow library. A table is a column of structs.
#[pyclass(frozen, module = "slidemill._native")]
pub struct ArrowColumn {
    chunks: Vec<ArrayRef>,
    field: FieldRef,
}

impl ArrowColumn {
    /// Some rows, in [their plain type](plain_type).
    fn rows(&self, start: usize, stop: usize) -> PyResult<ArrayRef> {
        let (mut pieces, mut before) = (vec![new_empty_array(self.field.data_type())], 0);
        for chunk in &self.chunks {
            let [from, to] = [start, stop].map(|row| row.saturating_sub(before).min(chunk.len()));
            pieces.extend((from < to).then(|| chunk.slice(from, to - from)));
            before += chunk.len();
        }
        let plain: Result<Vec<_>, _> = pieces
            .iter()
            .map(|piece| in_plain_type(&tensors_as_rows(&self.field, piece)?))
            .collect();
        plain
            .and_then(|pieces| concat(&Vec::from_iter(pieces.iter().map(Arc::as_ref))))
            .map_err(refused)
    }
}

#[pymethods]
impl ArrowColumn {
    #[new]
    fn new(data: &Bound<PyAny>) -> PyResult<Self> {
        // The threads that feed a stream may need the GIL.
        let drain = |exported: AnyArray| Ok(data.py().detach(|| exported.into_chunked_array())?);
        let imported = data.extract::<AnyArray>().and_then(drain);
        let unreadable =
            |error| PyValueError::new_err(format!("this Arrow data cannot be read: {error}"));
        let (chunks, field) = imported.map_err(unreadable)?.into_inner();
        Ok(Self { chunks, field })
    }

    fn __len__(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.len()).sum()
    }

    /// Its named columns, if it is a table.
    fn fields(&self) -> Option<Vec<(String, Self)>> {
        let DataType::Struct(fields) = self.field.data_type() else {
            return None;
        };
        // Flattening makes each field of a null row null.
        let flat = Vec::from_iter(
            self.chunks
                .iter()
                .map(|chunk| chunk.as_struct().flatten().1),
        );
        let column = |(place, field): (usize, &FieldRef)| {
            let chunks = flat.iter().map(|columns| columns[place].clone()).collect();
            (
                field.name().clone(),
                Self {
                    chunks,
                    field: field.clone(),
                },
            )
        };
        Some(fields.iter().enumerate().map(column).collect())
    }

    /// Some rows as native 64-bit integers with their shape, if they make such an array.
    fn integers(&self, start: usize, stop: usize) -> PyResult<Option<(Vec<u8>, Vec<usize>)>> {
        let rows = self.rows(start, stop)?;
        Ok(integers(&rows, vec![rows.len()]))
    }

    /// Some rows as a list of Python's values.
    fn values<'py>(
        &self,
        py: Python<'py>,
        start: usize,
        stop: usize,
    ) -> PyResult<Bound<'py, PyAny>> {
        Bound::new(
            py,
            PyChunkedArray::from_array_refs(vec![self.rows(start, stop)?])?,
        )?
        .call_method0("to_pylist")
    }
}

/// The integers in an array of the given `shape`, or in its lists if all have one length. None may be null.
fn integers(array: &dyn Array, mut shape: Vec<usize>) -> Option<(Vec<u8>, Vec<usize>)> {
    match array.data_type() {
        DataType::LargeList(_) => {
            let lists = array.as_list::<i64>();
            let width = lists.offsets().lengths().next()?;
            let is_even =
                lists.null_count() == 0 && lists.offsets().lengths().all(|length| length == width);
            shape.push(width);
            let items = is_even.then(|| {
                lists
                    .values()
                    .slice(lists.offsets()[0] as usize, lists.len() * width)
            })?;
            integers(&items, shape)
        }
        kind if kind.is_integer() => {
            let wide = cast(array, &DataType::Int64)
                .ok()
                .filter(|wide| wide.null_count() == 0)?;
            Some((
                bytemuck::cast_slice(wide.as_primitive::<Int64Type>().values()).into(),
                shape,
            ))
        }
        _ => None,
    }
}

/// A table of `rows` rows, for any Arrow library to take. Each column has a name, a kind and a list of
/// values, and the shape that the values of one row have.
#[pyfunction]
pub fn arrow_table(
    rows: usize,
    columns: Vec<(String, String, Bound<PyAny>, Vec<usize>)>,
) -> PyResult<PyTable> {
    let mut arrays = Vec::new();
    for (name, kind, values, shape) in columns {
        let mut array: ArrayRef = match kind.as_str() {
            "bool" => Arc::new(BooleanArray::from(values.extract::<Vec<Option<bool>>>()?)),
            "integer" => Arc::new(Int64Array::from(values.extract::<Vec<Option<i64>>>()?)),
            "float" => Arc::new(Float64Array::from(values.extract::<Vec<Option<f64>>>()?)),
            "decimal" => Arc::new(
                Decimal128Array::from(values.extract::<Vec<Option<i128>>>()?)
                    .with_data_type(DataType::Decimal128(38, 0)),
            ),
            _ => Arc::new(LargeStringArray::from_iter(
                values.extract::<Vec<Option<PyBackedStr>>>()?,
            )),
        };
        for (depth, &width) in shape.iter().enumerate().rev() {
            let item = Field::new_list_field(array.data_type().clone(), true).into();
            let count = rows * shape[..depth].iter().product::<usize>();
            let lists =
                FixedSizeListArray::try_new_with_length(item, width as i32, array, None, count);
            array = Arc::new(lists.map_err(refused)?);
        }
        arrays.push((name, array, true));
    }
    let batch = RecordBatch::try_from_iter_with_nullable(arrays).map_err(refused)?;
    PyTable::try_new(vec![batch.clone()], batch.schema())
}
