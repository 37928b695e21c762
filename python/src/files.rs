//! The command line's reader of cases and writer of CSV, for `slidemill-dask`.

use std::fs::File;
use std::path::PathBuf;

use pyo3::prelude::*;
use slidemill::{CaseReader, Error, Format, Goal, RecordBatch, Values};

use crate::options::{Puzzles, optional};
use crate::raise;

type TextColumn = Vec<Option<String>>;

/// A column of text as CSV would hold it.
fn as_in_csv(values: &Values) -> TextColumn {
    if let Values::Texts(texts) = values { texts.iter_as_in_csv().collect() } else { Vec::new() }
}

/// Column names that come from a user, but not from CSV.
fn escaped_names(names: Vec<String>) -> Vec<String> {
    as_in_csv(&Values::user_texts(names.iter().map(Some))).into_iter().flatten().collect()
}

/// A file of cases in any text format. It iterates over batches, each of which is a list of columns:
/// the file's own, then `file`, `board` and `error`, and last each case's own goal if it has one.
#[pyclass(module = "slidemill._native")]
pub struct CaseFile {
    reader: CaseReader<File>,
    /// Once all is read: how the file's count disagrees with its cases, if it does.
    #[pyo3(get)]
    miscount: Option<String>,
}

#[pymethods]
impl CaseFile {
    #[new]
    fn new(
        path: PathBuf,
        puzzles: &Puzzles,
        format: Option<&str>,
        board_column: Option<String>,
        goal_column: Option<String>,
        has_pairs: bool,
    ) -> PyResult<Self> {
        let mut input = puzzles.input(board_column, goal_column);
        if has_pairs {
            input.goal = Goal::Next;
        }
        input.format = optional("from", format)?;
        let reader = CaseReader::new(File::open(&path)?, &path.to_string_lossy(), &input).map_err(raise)?;
        Ok(Self { reader, miscount: None })
    }

    #[getter]
    fn is_json(&self) -> bool {
        matches!(self.reader.format(), Format::Jsonl | Format::Json | Format::Parquet)
    }

    #[getter]
    fn names(&self) -> Vec<String> {
        if self.is_json() { escaped_names(self.reader.column_names()) } else { self.reader.column_names() }
    }

    #[getter]
    fn has_own_goals(&self) -> bool {
        self.reader.has_own_goals()
    }

    #[getter]
    fn warning(&self) -> Option<&str> {
        self.reader.warning()
    }

    fn __iter__(file: PyRef<'_, Self>) -> PyRef<'_, Self> {
        file
    }

    fn __next__(&mut self) -> PyResult<Option<Vec<TextColumn>>> {
        let batch = match self.reader.next().transpose() {
            Err(Error::Miscount(message)) => {
                self.miscount = Some(message);
                None
            }
            batch => batch.map_err(raise)?,
        };
        let Some(batch) = batch else { return Ok(None) };
        let described = batch.case_columns();
        let mut columns = Vec::from_iter(
            batch.own_columns.iter().chain(described.iter()).map(|(_, values)| as_in_csv(values)),
        );
        let goal = |index| {
            self.has_own_goals().then(|| batch.boards.get(index))?.map(|(puzzle, _)| puzzle.to_string())
        };
        columns.push((0..batch.boards.len()).map(goal).collect());
        Ok(Some(columns))
    }
}

/// A table as CSV. Each column says whether it is a user's text, which must not start a formula.
#[pyfunction]
pub fn to_csv(names: Vec<String>, are_names_user_text: bool, columns: Vec<(bool, TextColumn)>) -> Vec<u8> {
    let names = if are_names_user_text { escaped_names(names) } else { names };
    let values = |(is_user_text, cells)| {
        if is_user_text { Values::user_texts(cells) } else { Values::csv_fields(cells) }
    };
    RecordBatch::from_iter(names.into_iter().zip(columns.into_iter().map(values))).to_csv()
}
