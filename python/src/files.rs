//! A run over files that is done in parts, for `slidemill-dask`. The engine reads, answers and writes.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use slidemill::{
    CountType, DataFile, Error, Event, Observer, Part, PartedRun, Span, SpanReader, cli,
};

use crate::engine::Engine;
use crate::raise;

/// A span's cases, line, first byte, end and text.
type SpanTuple<Text> = (usize, u64, u64, u64, Text);
/// The name and the text of each column that a file's folders give it.
type FolderColumns = Vec<(String, Option<String>)>;
/// A part's file, its rows by status, and the messages for its first few bad cases.
type FinishedPart = (Vec<u8>, BTreeMap<&'static str, u64>, Vec<String>);

/// Python knows a type of counts by its place here, which is its width.
const COUNT_TYPES: [CountType; 3] = [CountType::Integer, CountType::Decimal, CountType::Text];

#[derive(Default)]
struct Warnings(Mutex<Vec<String>>);

impl Observer for Warnings {
    fn notice(&self, event: Event<'_>) {
        if let Event::Warning(text) = event {
            self.0
                .lock()
                .expect("nothing panics with the lock")
                .push(text.into());
        }
    }
}

/// The run that `slidemill` would do with some arguments.
#[pyclass(frozen, module = "slidemill._native")]
pub struct FileRun {
    run: PartedRun,
    warnings: Warnings,
}

#[pymethods]
impl FileRun {
    #[new]
    fn new(arguments: Vec<OsString>) -> PyResult<Self> {
        let run = cli::run_of(arguments)
            .and_then(PartedRun::new)
            .map_err(raise)?;
        Ok(Self {
            run,
            warnings: Warnings::default(),
        })
    }

    fn data_files(&self, py: Python<'_>) -> PyResult<Vec<(OsString, FolderColumns)>> {
        let files = py.detach(|| self.run.data_files()).map_err(raise)?;
        Ok(files
            .into_iter()
            .map(|file| (file.path.into(), file.columns))
            .collect())
    }

    fn survey(&self, py: Python<'_>) -> PyResult<Survey> {
        let survey = py
            .detach(|| self.run.survey(&self.warnings))
            .map_err(raise)?;
        Ok(Survey {
            columns: survey.columns.iter().map(|column| column.name()).collect(),
            keys: survey.keys,
            header: survey.header,
            has_own_columns: survey.has_own_columns,
            other_names: survey.other_names,
            has_own_goals: survey.has_own_goals,
            first_cells: survey.first_cells,
        })
    }

    fn open(
        &self,
        py: Python<'_>,
        path: PathBuf,
        name: OsString,
        folder_columns: FolderColumns,
        keys: Vec<String>,
    ) -> PyResult<CaseFile> {
        let mut file = DataFile::new(path);
        file.columns = folder_columns;
        let spans = py
            .detach(|| self.run.open(&file, &name.to_string_lossy(), &keys))
            .map_err(raise)?;
        Ok(CaseFile {
            spans,
            miscount: None,
        })
    }

    fn start_part(
        run: Py<Self>,
        header: &[u8],
        cases_before: u64,
        expected_cases: u64,
    ) -> PartWriter {
        let part = run
            .get()
            .run
            .start_part(header.into(), cases_before, expected_cases);
        PartWriter { owner: run, part }
    }

    /// The warnings so far, with any advice about the goal.
    fn warnings(&self) -> Vec<String> {
        let mut warnings = self
            .warnings
            .0
            .lock()
            .expect("nothing panics with the lock")
            .clone();
        warnings.extend(self.run.advice());
        warnings
    }

    /// How wide the type is that a part gives its counts of solutions.
    fn count_width(&self, py: Python<'_>, part: PathBuf) -> PyResult<usize> {
        let kind = py.detach(|| self.run.count_type(&part)).map_err(raise)?;
        Ok(COUNT_TYPES.partition_point(|&other| other < kind))
    }

    /// The contents of a part, with counts of solutions of this width.
    fn widened(&self, py: Python<'_>, part: PathBuf, width: usize) -> PyResult<Vec<u8>> {
        let kind = *COUNT_TYPES
            .get(width)
            .ok_or_else(|| PyValueError::new_err("no count is that wide"))?;
        py.detach(|| self.run.widened(&part, kind)).map_err(raise)
    }
}

/// What the inputs of a run have in common, as [`slidemill::Survey`] describes it.
#[pyclass(frozen, get_all, module = "slidemill._native")]
pub struct Survey {
    columns: Vec<&'static str>,
    keys: Vec<String>,
    header: Vec<u8>,
    has_own_columns: bool,
    other_names: Vec<String>,
    has_own_goals: bool,
    first_cells: usize,
}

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
    fn next_span(&mut self, py: Python<'_>, cases: usize) -> PyResult<Option<SpanTuple<Vec<u8>>>> {
        let span = match py.detach(|| self.spans.next_span(cases)) {
            Err(Error::Miscount(message)) => {
                self.miscount = Some(message);
                None
            }
            span => span.map_err(raise)?,
        };
        Ok(span.map(|span| {
            (
                span.cases,
                span.line,
                span.bytes.start,
                span.bytes.end,
                span.text,
            )
        }))
    }
}

/// A part that is being made.
#[pyclass(module = "slidemill._native")]
pub struct PartWriter {
    owner: Py<FileRun>,
    part: Part,
}

#[pymethods]
impl PartWriter {
    /// Answers the part's next cases.
    fn add(
        &mut self,
        py: Python<'_>,
        engine: &Engine,
        file: &CaseFile,
        span: SpanTuple<PyBackedBytes>,
    ) -> PyResult<()> {
        let (cases, line, start, end, text) = span;
        let span = Span {
            cases,
            line,
            bytes: start..end,
            text: text.to_vec(),
        };
        let FileRun { run, warnings } = self.owner.get();
        let part = &mut self.part;
        engine.run(py, |solver| {
            run.add(part, &file.spans, &span, solver, warnings)
        })
    }

    fn finish(&self, py: Python<'_>) -> PyResult<FinishedPart> {
        let contents = py
            .detach(|| self.owner.get().run.contents(&self.part))
            .map_err(raise)?;
        let counts = self
            .part
            .counts()
            .map(|(status, rows)| (status.name(), rows))
            .collect();
        Ok((contents, counts, self.part.faults().into()))
    }
}
