//! What passes between Python and Rust in bulk: blocks of boards in, and columns of results out.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use slidemill::{Boards, RecordBatch, TableCases, Values, parse_board};

use crate::options::{Puzzles, Reading};

/// Some cases, as Python hands them over.
#[derive(FromPyObject)]
pub enum Block {
    /// Native 32-bit tiles, board after board, and the lengths of a board's rows as a `Catalog` takes them.
    Tiles(PyBackedBytes, Vec<usize>),
    /// Rows of a table as JSON Lines, and how that table is read.
    Rows(PyBackedBytes, Py<Reading>),
}

impl Block {
    pub fn read(&self, puzzles: &Puzzles) -> slidemill::Result<TableCases> {
        match self {
            Self::Tiles(bytes, rows) => Ok(of_tiles(bytes, rows, puzzles).into()),
            Self::Rows(rows, reading) => reading.get().0.read(rows),
        }
    }

    /// Adds its cases to others.
    pub fn add_to(&self, all: &mut Boards, puzzles: &Puzzles) -> slidemill::Result<()> {
        let cases = self.read(puzzles)?;
        let boards = cases.boards();
        for index in 0..boards.len() {
            match boards.get(index) {
                Some((puzzle, tiles)) => all.push(puzzle, &tiles),
                None => all.push_invalid(boards.error(index).unwrap_or_default()),
            }
        }
        Ok(())
    }
}

fn of_tiles(bytes: &[u8], rows: &[usize], puzzles: &Puzzles) -> Boards {
    let tiles: Vec<u32> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_ne_bytes(word))
        .collect();
    let puzzle = puzzles.catalog.puzzle_for(rows);
    let mut boards = Boards::new();
    for board in tiles.chunks_exact(rows.iter().sum::<usize>().max(1)) {
        match &puzzle {
            Ok(puzzle) if puzzles.is_plain(board) => boards.push(puzzle, board),
            // Only the reader of text knows the other ways to write a blank.
            Ok(_) => match parse_board(&spelled(board, rows), &puzzles.catalog) {
                Ok((puzzle, tiles)) => boards.push(&puzzle, &tiles),
                Err(error) => boards.push_invalid(error.to_string()),
            },
            Err(error) => boards.push_invalid(error.to_string()),
        }
    }
    boards
}

fn spelled(board: &[u32], rows: &[usize]) -> String {
    match rows {
        [_] => format!("{board:?}"),
        _ => format!("{:?}", Vec::from_iter(board.chunks(rows[0]))),
    }
}

/// One column of a block's results. It becomes a NumPy type's name with that type's bytes, or `"object"`
/// with a list, or `"category"` with some names and a byte for each row's place among them.
pub enum Cells {
    Categories(&'static [&'static str], Vec<u8>),
    Tiles(Vec<u32>),
    /// -1 stands for none.
    Integers(Vec<i64>),
    Floats(Vec<f64>),
    /// Counts of which some are too large for [`Self::Integers`].
    LargeIntegers(Vec<Option<u128>>),
    Texts(Vec<Option<String>>),
}

impl Cells {
    pub fn of_batch(batch: &RecordBatch) -> Vec<Self> {
        let cells = |(_, values): (&str, &Values)| match values {
            Values::Categories { names, codes, .. } => Self::Categories(names, codes.clone()),
            Values::Integers(values) => Self::integers(values.iter().copied()),
            Values::LargeIntegers(values) => Self::large_integers(values),
            Values::Floats(values) => {
                Self::Floats(values.iter().map(|value| value.unwrap_or(0.0)).collect())
            }
            Values::Texts(texts) => Self::Texts(texts.iter().collect()),
            _ => unreachable!("the binding is built with the engine, and knows each of its types"),
        };
        batch.iter().map(cells).collect()
    }

    pub fn integers(values: impl Iterator<Item = Option<impl Into<u64>>>) -> Self {
        Self::Integers(
            values
                .map(|value| value.map_or(-1, |value| value.into() as i64))
                .collect(),
        )
    }

    fn large_integers(values: &[Option<u128>]) -> Self {
        let narrow = values
            .iter()
            .map(|value| value.map_or(Ok(-1), i64::try_from));
        narrow
            .collect::<Result<_, _>>()
            .map_or_else(|_| Self::LargeIntegers(values.into()), Self::Integers)
    }
}

impl<'py> IntoPyObject<'py> for Cells {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let raw = |dtype: &str, bytes| (dtype, PyBytes::new(py, bytes)).into_bound_py_any(py);
        match &self {
            Self::Categories(names, codes) => {
                ("category", (*names, PyBytes::new(py, codes))).into_bound_py_any(py)
            }
            Self::Tiles(tiles) => raw("uint32", bytemuck::cast_slice(tiles)),
            Self::Integers(values) => raw("int64", bytemuck::cast_slice(values)),
            Self::Floats(values) => raw("float64", bytemuck::cast_slice(values)),
            Self::LargeIntegers(values) => ("object", values).into_bound_py_any(py),
            Self::Texts(texts) => ("object", texts).into_bound_py_any(py),
        }
    }
}
