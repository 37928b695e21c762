//! Results on their way from the engine to Python. Every column crosses as a NumPy array.

use bytemuck::NoUninit;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use slidemill::{GradeColumn, RecordBatch, Values};

/// What an array of integers has where no number applies.
pub const NO_NUMBER: i64 = -1;

/// The cells of an array, row after row. They are made without the GIL.
pub enum Cells {
    Integers(Vec<i64>),
    SmallIntegers(Vec<i8>),
    /// Counts, some of which need more than 63 bits. They become Python's integers.
    LargeIntegers(Vec<Option<u128>>),
    /// Where no number applies, these have 0.
    Floats(Vec<f64>),
    Truths(Vec<bool>),
    Texts(Vec<Option<String>>),
    /// Each row's place among a few words, so that all rows can share those strings.
    Categories {
        names: &'static [&'static str],
        codes: Vec<u8>,
    },
}

impl Cells {
    /// The cells of the result column with this `name`.
    fn of_values(name: &str, values: &Values) -> Self {
        match values {
            Values::Integers(numbers) => Self::integers(numbers.iter().copied()),
            Values::LargeIntegers(counts) => Self::counts(counts),
            Values::Floats(numbers) => {
                Self::Floats(numbers.iter().map(|number| number.unwrap_or(0.0)).collect())
            }
            Values::Categories { names, codes, .. } => Self::Categories {
                names,
                codes: codes.clone(),
            },
            Values::Texts(texts) => Self::Texts(texts.iter().collect()),
            // An answer with an unknown id has no case, so the columns of its case have no type. Of
            // those, `case` holds numbers, and the others hold text.
            Values::Empty(rows) if name == GradeColumn::Case.name() => {
                Self::Integers(vec![NO_NUMBER; *rows])
            }
            Values::Empty(rows) => Self::Texts(vec![None; *rows]),
            _ => unreachable!("the binding is built with the engine, and knows each of its types"),
        }
    }

    /// Integers, with -1 for each that is missing.
    fn integers(numbers: impl Iterator<Item = Option<u64>>) -> Self {
        let signed = numbers.map(|number| number.map_or(NO_NUMBER, |number| number as i64));
        Self::Integers(signed.collect())
    }

    /// Counts as 64-bit integers, if they all fit.
    fn counts(counts: &[Option<u128>]) -> Self {
        if counts
            .iter()
            .flatten()
            .any(|&count| count > i64::MAX as u128)
        {
            return Self::LargeIntegers(counts.to_vec());
        }
        Self::integers(counts.iter().map(|count| count.map(|count| count as u64)))
    }

    /// Places in a list, as integers with -1 for each that is missing.
    pub fn places(places: impl Iterator<Item = Option<usize>>) -> Self {
        Self::integers(places.map(|place| place.map(|place| place as u64)))
    }
}

/// The cells become an array of one dimension.
impl<'py> IntoPyObject<'py> for Cells {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let numpy = py.import("numpy")?;
        match self {
            Self::Integers(numbers) => numeric_array(&numpy, &numbers, "int64"),
            Self::SmallIntegers(numbers) => numeric_array(&numpy, &numbers, "int8"),
            Self::Floats(numbers) => numeric_array(&numpy, &numbers, "float64"),
            Self::Truths(truths) => numeric_array(&numpy, &truths, "bool"),
            Self::LargeIntegers(counts) => numpy.call_method1("array", (counts, "object")),
            Self::Texts(texts) => numpy.call_method1("array", (texts, "object")),
            Self::Categories { names, codes } => {
                let words = numpy.call_method1("array", (names, "object"))?;
                // This is `words[codes]`, which gives each row its word.
                words.get_item(numeric_array(&numpy, &codes, "uint8")?)
            }
        }
    }
}

/// A read-only NumPy array of this `dtype`, which must be that of `T`.
fn numeric_array<'py, T: NoUninit>(
    numpy: &Bound<'py, PyModule>,
    numbers: &[T],
    dtype: &str,
) -> PyResult<Bound<'py, PyAny>> {
    let bytes = PyBytes::new(numpy.py(), bytemuck::cast_slice(numbers));
    numpy.call_method1("frombuffer", (bytes, dtype))
}

/// One column of results.
pub struct Column {
    pub cells: Cells,
    /// The shape of the array, if a row has several cells.
    pub shape: Option<Vec<usize>>,
}

impl<'py> IntoPyObject<'py> for Column {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let flat = self.cells.into_pyobject(py)?;
        match self.shape {
            Some(shape) => flat.call_method1("reshape", (shape,)),
            None => Ok(flat),
        }
    }
}

/// Some rows of results, which become a dict of NumPy arrays.
pub struct Columns(Vec<(String, Column)>);

impl Columns {
    pub fn of_batch(batch: &RecordBatch) -> Self {
        Self::of_batch_with(batch, Vec::new())
    }

    /// The columns of a batch. Each of the `replacements` stands in for the column of its name.
    pub fn of_batch_with(batch: &RecordBatch, mut replacements: Vec<(&str, Column)>) -> Self {
        let mut columns: Vec<(String, Column)> = Vec::new();
        for (name, values) in batch.iter() {
            // A dict has each name once.
            if columns.iter().any(|(earlier, _)| earlier == name) {
                continue;
            }
            let column = match replacements.iter().position(|(other, _)| *other == name) {
                Some(place) => replacements.swap_remove(place).1,
                None => Column {
                    cells: Cells::of_values(name, values),
                    shape: None,
                },
            };
            columns.push((name.to_owned(), column));
        }
        Self(columns)
    }
}

impl<'py> IntoPyObject<'py> for Columns {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let arrays = PyDict::new(py);
        for (name, column) in self.0 {
            arrays.set_item(name, column)?;
        }
        Ok(arrays)
    }
}
