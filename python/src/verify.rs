//! `verify`, a block at a time.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use slidemill::{AnswerChoice, AnswerReading, GradeColumn, cli};

use crate::cells::{Block, Cells};
use crate::engine::Engine;
use crate::options::{Puzzles, Reading, optional, parse};
use crate::raise;
use crate::watch::Watch;

/// How to grade, with its options checked.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Rubric {
    rubric: slidemill::Rubric,
    puzzles: Py<Puzzles>,
}

#[pymethods]
impl Rubric {
    /// With no `columns`, they are `case`, `sample` and the usual ones.
    #[new]
    fn new(
        puzzles: Py<Puzzles>,
        require: &str,
        notation: Option<&str>,
        max_steps: &str,
        time_limit: &str,
        extract: Option<&str>,
        columns: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let mut rubric = slidemill::Rubric::default();
        rubric.require = parse("require", require, str::parse)?;
        rubric.notation = optional("notation", notation)?;
        rubric.max_steps = parse("max_steps", max_steps, cli::steps)?.0;
        rubric.time_limit = parse("time_limit", time_limit, cli::seconds)?.0;
        rubric.extract = optional("extract", extract)?;
        rubric.columns = match columns {
            Some(names) => names
                .iter()
                .map(|name| name.parse())
                .collect::<Result<_, _>>()
                .map_err(raise)?,
            None => [
                &[GradeColumn::Case, GradeColumn::Sample],
                &GradeColumn::USUAL[..],
            ]
            .concat(),
        };
        if rubric
            .columns
            .iter()
            .any(|column| matches!(column, GradeColumn::File | GradeColumn::AnswerFile))
        {
            return Err(PyValueError::new_err(
                "only the command line has the columns file and answer_file",
            ));
        }
        Ok(Self { rubric, puzzles })
    }

    #[getter]
    fn columns(&self) -> Vec<&'static str> {
        self.rubric
            .columns
            .iter()
            .map(|column| column.name())
            .collect()
    }
}

/// Which columns of a table hold its answers, and how they are graded.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Answers {
    reading: AnswerReading,
    cases: Py<Reading>,
    puzzles: Py<Puzzles>,
}

/// The grades of a block.
#[derive(IntoPyObject)]
pub struct Grades {
    /// The rubric's columns, for each of some runs of rows.
    batches: Vec<Vec<Cells>>,
    /// The place in the block of each row's case and answer, or -1.
    cases: Cells,
    answers: Cells,
    has_lists: bool,
    /// The tiles of all the final boards, if there are any.
    tiles: Cells,
}

#[pymethods]
impl Answers {
    /// `first_rows` are JSON Lines, and `named` are the columns of the moves, the steps and the ids.
    #[new]
    fn new(
        py: Python<'_>,
        rubric: &Rubric,
        cases: Py<Reading>,
        names: Vec<String>,
        first_rows: &[u8],
        named: (Option<String>, Option<String>, Option<String>),
        is_with_cases: bool,
    ) -> PyResult<Self> {
        let mut choice = AnswerChoice::default();
        (choice.moves_column, choice.steps_column, choice.id_column) = named;
        choice.is_with_cases = is_with_cases;
        let reading = AnswerReading::new(
            rubric.rubric.clone(),
            &choice,
            &names,
            first_rows,
            &cases.get().0,
        );
        Ok(Self {
            reading: reading.map_err(raise)?,
            cases,
            puzzles: rubric.puzzles.clone_ref(py),
        })
    }

    #[getter]
    fn columns(&self) -> Vec<usize> {
        self.reading.columns()
    }

    #[getter]
    fn case_columns(&self) -> Vec<usize> {
        self.reading.case_columns(&self.cases.get().0)
    }

    #[getter]
    fn moves_column(&self) -> Option<usize> {
        self.reading.moves_column()
    }

    #[getter]
    fn warning(&self) -> Option<String> {
        self.reading.warning()
    }

    /// Grades some `rows` of answers, for the block that follows `start` cases.
    fn grade(
        &self,
        py: Python<'_>,
        engine: &Engine,
        block: Block,
        rows: PyBackedBytes,
        start: u64,
        watch: &Watch,
    ) -> PyResult<Grades> {
        engine.run(py, |solver| {
            let cases = block.read(self.puzzles.get())?;
            let observer = watch.block();
            let graded =
                self.reading
                    .grade(solver, &self.cases.get().0, &cases, &rows, start, &observer)?;
            observer.reach(cases.boards().len() as u64);
            let places = |places: &[Option<usize>]| {
                Cells::integers(places.iter().map(|place| place.map(|place| place as u64)))
            };
            let credits = graded
                .grades
                .iter()
                .filter_map(|grade| grade.credit.as_ref());
            Ok(Grades {
                batches: graded.batches.iter().map(Cells::of_batch).collect(),
                cases: places(&graded.cases),
                answers: places(&graded.answers),
                has_lists: graded.has_lists,
                tiles: Cells::Tiles(
                    credits
                        .flat_map(|credit| credit.final_board.clone())
                        .collect(),
                ),
            })
        })
    }
}
