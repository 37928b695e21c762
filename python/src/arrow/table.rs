//! A table of results, for any Arrow library to take.

use std::sync::Arc;

use arrow_array::{
    Array, ArrayRef, BooleanArray, Decimal128Array, FixedSizeListArray, Float64Array, Int64Array,
    LargeStringArray, RecordBatch,
};
use arrow_schema::{DataType, Field};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyCapsule;

use super::{capsules, refused};

/// A table that is built a column at a time.
///
/// Each column is given the `shape` of its NumPy array, and its cells in one dimension. Numbers and
/// truth values come as that array's bytes, with a byte for each that says whether it is `missing`.
#[pyclass(module = "slidemill._native")]
#[derive(Default)]
pub struct ArrowTable {
    columns: Vec<(String, ArrayRef)>,
}

#[pymethods]
impl ArrowTable {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn add_integers(
        &mut self,
        name: String,
        shape: Vec<usize>,
        cells: &[u8],
        missing: &[u8],
    ) -> PyResult<()> {
        let numbers: Int64Array = decoded(cells, missing, i64::from_ne_bytes).collect();
        self.add(name, &shape, Arc::new(numbers))
    }

    fn add_floats(
        &mut self,
        name: String,
        shape: Vec<usize>,
        cells: &[u8],
        missing: &[u8],
    ) -> PyResult<()> {
        let numbers: Float64Array = decoded(cells, missing, f64::from_ne_bytes).collect();
        self.add(name, &shape, Arc::new(numbers))
    }

    fn add_truths(
        &mut self,
        name: String,
        shape: Vec<usize>,
        cells: &[u8],
        missing: &[u8],
    ) -> PyResult<()> {
        let truths: BooleanArray = decoded(cells, missing, |[byte]| byte != 0).collect();
        self.add(name, &shape, Arc::new(truths))
    }

    /// Adds whole numbers of up to 38 digits.
    fn add_decimals(
        &mut self,
        name: String,
        shape: Vec<usize>,
        cells: Vec<Option<i128>>,
    ) -> PyResult<()> {
        let numbers = Decimal128Array::from(cells).with_data_type(DataType::Decimal128(38, 0));
        self.add(name, &shape, Arc::new(numbers))
    }

    fn add_texts(
        &mut self,
        name: String,
        shape: Vec<usize>,
        cells: Vec<Option<PyBackedStr>>,
    ) -> PyResult<()> {
        let texts: LargeStringArray = cells.into_iter().collect();
        self.add(name, &shape, Arc::new(texts))
    }

    /// A capsule with a stream of the table.
    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let is_nullable = true;
        let columns = self.columns.iter();
        let columns = columns.map(|(name, array)| (name, array.clone(), is_nullable));
        let batch = RecordBatch::try_from_iter_with_nullable(columns).map_err(refused)?;
        capsules::export(py, batch)
    }
}

impl ArrowTable {
    /// Adds a column with a level of lists for each axis of `shape` but the first.
    fn add(&mut self, name: String, shape: &[usize], cells: ArrayRef) -> PyResult<()> {
        let mut array = cells;
        // The innermost lists are made first.
        for axis in (1..shape.len()).rev() {
            let item = Arc::new(Field::new_list_field(array.data_type().clone(), true));
            let width = shape[axis] as i32;
            let count = shape[..axis].iter().product();
            let lists = FixedSizeListArray::try_new_with_length(item, width, array, None, count);
            array = Arc::new(lists.map_err(refused)?);
        }
        self.columns.push((name, array));
        Ok(())
    }
}

/// The value of each cell of `SIZE` bytes, or `None` where it is `missing`.
fn decoded<const SIZE: usize, T>(
    cells: &[u8],
    missing: &[u8],
    decode: fn([u8; SIZE]) -> T,
) -> impl Iterator<Item = Option<T>> {
    let (cells, _) = cells.as_chunks();
    cells.iter().zip(missing).map(move |(&cell, &is_missing)| {
        if is_missing == 0 {
            Some(decode(cell))
        } else {
            None
        }
    })
}
