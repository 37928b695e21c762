//! The command line's reader of cases and writer of CSV, for `slidemill-dask`. Columns go to Python in
//! Arrow's IPC format.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use slidemill::{CaseBatch, Error, RecordBatch, Span, SpanReader, Values};

use crate::arrow::ArrowColumn;
use crate::options::file_input;
use crate::raise;

/// A span's cases, line, first byte, end and text.
type SpanTuple<Text> = (usize, u64, u64, u64, Text);

/// A file of cases in any format, which the client splits and the workers read.
#[pyclass(module = "slidemill._native")]
pub struct CaseFile {
    spans: SpanReader,
    /// Once all is split: how the file's count disagrees with its cases, if it does.
    #[pyo3(get)]
    miscount: Option<String>,
}

#[pymethods]
impl CaseFile {
    #[new]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        name: &str,
        options: HashMap<String, String>,
        keys: Vec<String>,
    ) -> PyResult<Self> {
        let input = file_input(&options)?;
        Ok(Self {
            spans: py.detach(|| SpanReader::open(&path, name, &input, &keys)).map_err(raise)?,
            miscount: None,
        })
    }

    #[getter]
    fn format(&self) -> &'static str {
        self.spans.reader().format().name()
    }

    #[getter]
    fn names(&self) -> Vec<String> {
        self.spans.reader().column_names()
    }

    #[getter]
    fn chosen_columns(&self) -> [Vec<String>; 2] {
        self.spans.reader().chosen_columns()
    }

    #[getter]
    fn has_own_goals(&self) -> bool {
        self.spans.reader().has_own_goals()
    }

    #[getter]
    fn warning(&self) -> Option<&str> {
        self.spans.reader().warning()
    }

    fn next_span(&mut self, py: Python<'_>, cases: usize) -> PyResult<Option<SpanTuple<Vec<u8>>>> {
        let span = match py.detach(|| self.spans.next_span(cases)) {
            Err(Error::Miscount(message)) => {
                self.miscount = Some(message);
                None
            }
            span => span.map_err(raise)?,
        };
        Ok(span.map(|span| (span.cases, span.line, span.bytes.start, span.bytes.end, span.text)))
    }

    fn read(&self, py: Python<'_>, span: SpanTuple<PyBackedBytes>) -> PyResult<Cases> {
        let (cases, line, start, end, text) = span;
        let span = Span { cases, line, bytes: start..end, text: text.to_vec() };
        py.detach(|| self.spans.read(&span)).map(Cases).map_err(raise)
    }
}

/// The cases of a span.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Cases(pub CaseBatch);

#[pymethods]
impl Cases {
    /// The file's own columns, unless it has none. With `as_csv`, they are the fields that CSV would have.
    fn own_columns(&self, py: Python<'_>, as_csv: bool) -> Option<Vec<u8>> {
        let own = &self.0.own_columns;
        let fields = |(name, values): (&str, &Values)| match values {
            Values::Texts(texts) => (name.to_owned(), Values::csv_fields(texts.iter_as_in_csv())),
            other => (name.to_owned(), other.clone()),
        };
        let encode = || match as_csv {
            true => RecordBatch::from_iter(own.iter().map(fields)).to_arrow_ipc(),
            false => own.to_arrow_ipc(),
        };
        (own.iter().len() > 0).then(|| py.detach(encode))
    }

    /// The columns `file`, `board` and `error`, with the text and the line of each invalid case.
    fn case_columns(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.0.case_columns().to_arrow_ipc())
    }
}

/// A table as CSV. Each column says whether it is a user's text, which must not start a formula.
#[pyfunction]
pub fn to_csv(
    py: Python<'_>,
    mut names: Vec<String>,
    are_names_user_text: bool,
    columns: Vec<(bool, Py<ArrowColumn>)>,
) -> PyResult<Vec<u8>> {
    if let (true, Values::Texts(texts)) = (are_names_user_text, Values::user_texts(names.iter().map(Some))) {
        names = texts.iter_as_in_csv().flatten().collect();
    }
    let values = |(is_user_text, column): &(bool, Py<ArrowColumn>)| {
        let cells = column.get().texts()?;
        Ok(if *is_user_text { Values::user_texts(&cells) } else { Values::csv_fields(&cells) })
    };
    py.detach(|| {
        let columns: Vec<Values> = columns.iter().map(values).collect::<PyResult<_>>()?;
        Ok(RecordBatch::from_iter(names.into_iter().zip(columns)).to_csv())
    })
}
