//! A run over files that is done in parts, for `slidemill-dask`. The engine reads, answers and
//! writes. Messages name options as flags.
//!
//! A *part* is one file of the output. A *span* is some consecutive cases of one input. The
//! *survey* is what the client learns from opening each input once, and sends to every worker.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use slidemill::binding::{CountType, DataFile, Part, PartedRun};
use slidemill::{Destination, Error, Event, Job, Observer, Run, Span, SpanReader, cli};

use crate::engine::Engine;
use crate::errors::raise_with_flags;

/// The name and the text of each column that a file's folders give it.
type FolderColumns = Vec<(String, Option<String>)>;

/// The types that Parquet may give counts of solutions, from the narrowest. Python knows each by
/// its place here, which it calls the type's *width*.
const COUNT_TYPES: [CountType; 3] = [CountType::Integer, CountType::Decimal, CountType::Text];

/// An option of `slidemill solve`, as [`cli::OptionHelp`] describes it.
#[derive(IntoPyObject)]
pub struct SharedOption {
    flag: String,
    short_flag: Option<String>,
    value_name: Option<String>,
    help: String,
}

/// The options of `slidemill solve`, but for those that say where its one file goes.
#[pyfunction]
pub fn shared_options() -> Vec<SharedOption> {
    let of_destination = cli::options_of::<Destination>();
    let mut shared = Vec::new();
    for option in cli::options_of::<Run>() {
        if !of_destination.contains(&option) {
            shared.push(SharedOption {
                flag: option.flag,
                short_flag: option.short_flag,
                value_name: option.value_name,
                help: option.help,
            });
        }
    }
    shared
}

/// An observer that keeps the warnings.
#[derive(Default)]
struct Warnings(Mutex<Vec<String>>);

impl Warnings {
    fn lock(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().expect("nothing panics with the lock")
    }
}

impl Observer for Warnings {
    fn notice(&self, event: Event<'_>) {
        if let Event::Warning(message) = event {
            self.lock().push(message.to_string());
        }
    }
}

/// The run that `slidemill` would do with some arguments.
#[pyclass(frozen, module = "slidemill._native")]
pub struct FileRun {
    run: PartedRun,
    warnings: Warnings,
    /// What a row of its results is called: a case, or just a row.
    #[pyo3(get)]
    row_noun: &'static str,
}

#[pymethods]
impl FileRun {
    /// The `arguments` are those that would follow the name of the `job`.
    #[new]
    fn new(job: &str, arguments: Vec<OsString>) -> PyResult<Self> {
        let job: Job = job.parse().map_err(raise_with_flags)?;
        let run = cli::run_of(job, arguments).map_err(raise_with_flags)?;
        Ok(Self {
            row_noun: cli::row_noun(&run),
            run: PartedRun::new(run).map_err(raise_with_flags)?,
            warnings: Warnings::default(),
        })
    }

    /// The path of each file that the inputs stand for, with the columns that its folders give it.
    fn data_files(&self, py: Python<'_>) -> PyResult<Vec<(OsString, FolderColumns)>> {
        let files = py.detach(|| self.run.data_files());
        let mut described = Vec::new();
        for file in files.map_err(raise_with_flags)? {
            described.push((file.path.into(), file.columns));
        }
        Ok(described)
    }

    /// Opens each input, and refuses any that a plain run would refuse.
    fn survey(&self, py: Python<'_>) -> PyResult<Survey> {
        let survey = py
            .detach(|| self.run.survey(&self.warnings))
            .map_err(raise_with_flags)?;
        Ok(Survey {
            columns: survey.columns.iter().map(|column| column.name()).collect(),
            keys: survey.keys,
            header: survey.header,
            has_own_columns: survey.has_own_columns,
            other_names: survey.other_names,
            has_own_goals: survey.has_own_goals,
            names_files: survey.names_files,
            first_cells: survey.first_cells,
        })
    }

    /// Opens the file at `path`, which messages call `name`. `keys` are those of the survey.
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
            .map_err(raise_with_flags)?;
        Ok(CaseFile {
            spans,
            miscount: None,
        })
    }

    /// Starts a part that follows so many cases. `header` is that of the survey. The solver builds
    /// tables that would pay for `expected_cases` in all.
    fn start_part(
        owner: Py<Self>,
        header: &[u8],
        cases_before: u64,
        expected_cases: u64,
    ) -> PartWriter {
        let run = &owner.get().run;
        let part = run.start_part(header.into(), cases_before, expected_cases);
        PartWriter { owner, part }
    }

    /// The warnings so far, with any advice about the goal.
    fn warnings(&self) -> Vec<String> {
        let mut warnings = self.warnings.lock().clone();
        if let Some(advice) = self.run.advice() {
            warnings.push(advice.to_string());
        }
        warnings
    }

    /// How wide the type is that a part gives its counts of solutions.
    fn count_width(&self, py: Python<'_>, part: PathBuf) -> PyResult<usize> {
        let kind = py
            .detach(|| self.run.count_type(&part))
            .map_err(raise_with_flags)?;
        let width = COUNT_TYPES.iter().position(|&other| other == kind);
        Ok(width.expect("every type of counts is listed"))
    }

    /// The contents of a part, with counts of solutions of this width.
    fn widened(&self, py: Python<'_>, part: PathBuf, width: usize) -> PyResult<Vec<u8>> {
        let Some(&kind) = COUNT_TYPES.get(width) else {
            return Err(PyValueError::new_err("no count is that wide"));
        };
        py.detach(|| self.run.widened(&part, kind))
            .map_err(raise_with_flags)
    }
}

/// What the inputs of a run have in common, as [`slidemill::binding::Survey`] describes it.
#[pyclass(frozen, get_all, module = "slidemill._native")]
pub struct Survey {
    columns: Vec<&'static str>,
    keys: Vec<String>,
    header: Vec<u8>,
    has_own_columns: bool,
    other_names: Vec<String>,
    has_own_goals: bool,
    names_files: bool,
    first_cells: usize,
}

/// A [`Span`] that has been found, which becomes a dict.
#[derive(IntoPyObject)]
struct FoundSpan {
    cases: usize,
    line: u64,
    start: u64,
    end: u64,
    text: Vec<u8>,
}

/// A [`Span`] that is to be answered, from the attributes of an object.
#[derive(FromPyObject)]
struct GivenSpan {
    cases: usize,
    line: u64,
    start: u64,
    end: u64,
    text: PyBackedBytes,
}

/// A file of cases in any format, which the client splits and the workers read.
#[pyclass(module = "slidemill._native")]
pub struct CaseFile {
    spans: SpanReader,
    /// How the file's count disagrees with its cases, if it does. That is known once all is split.
    #[pyo3(get)]
    miscount: Option<String>,
}

#[pymethods]
impl CaseFile {
    /// Where the next cases are, up to so many, unless the file has no more.
    fn next_span(&mut self, py: Python<'_>, cases: usize) -> PyResult<Option<FoundSpan>> {
        match py.detach(|| self.spans.next_span(cases)) {
            Ok(Some(span)) => Ok(Some(FoundSpan {
                cases: span.cases,
                line: span.line,
                start: span.bytes.start,
                end: span.bytes.end,
                text: span.text,
            })),
            Ok(None) => Ok(None),
            Err(miscount @ Error::Miscount { .. }) => {
                self.miscount = Some(miscount.to_string());
                Ok(None)
            }
            Err(error) => Err(raise_with_flags(error)),
        }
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
        span: GivenSpan,
    ) -> PyResult<()> {
        let span = Span {
            cases: span.cases,
            line: span.line,
            bytes: span.start..span.end,
            text: span.text.to_vec(),
        };
        let FileRun { run, warnings, .. } = self.owner.get();
        let part = &mut self.part;
        engine
            .run(py, |solver| {
                run.add(part, &file.spans, &span, solver, warnings)
            })
            .map_err(raise_with_flags)
    }

    /// The bytes of the part's file.
    fn contents(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let run = &self.owner.get().run;
        py.detach(|| run.contents(&self.part))
            .map_err(raise_with_flags)
    }

    /// How many rows have each status.
    fn counts(&self) -> BTreeMap<&'static str, u64> {
        let counts = self.part.counts();
        counts.map(|(status, rows)| (status.name(), rows)).collect()
    }

    /// The messages for the first few bad cases.
    fn faults(&self) -> Vec<String> {
        self.part.faults().iter().map(ToString::to_string).collect()
    }
}
