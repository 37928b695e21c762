//! `verify`, a block at a time.
//!
//! A *block* is the cases that Python hands over in one call. The answer to a case may be a list of
//! *replies*, each of which is graded in a row of its own.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use slidemill::binding::{AnswerReading, TableGrades};
use slidemill::cli::from_keywords;
use slidemill::{Notation, Spelling, VerifyRun};

use crate::cases::{Block, CaseOptions, Reading};
use crate::engine::Engine;
use crate::errors::{raise, with_keywords};
use crate::results::{Cells, Columns};
use crate::watch::Watch;
use crate::{Keywords, arrays};

/// The options of `verify`. They never change, so many calls may share them.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Rubric(VerifyRun);

#[pymethods]
impl Rubric {
    #[new]
    fn new(keywords: Keywords) -> PyResult<Self> {
        from_keywords(&keywords).map(Self).map_err(raise)
    }

    /// How the cases are read. Each call of `verify` makes new ones, because they hold locks that a
    /// fork may find taken.
    fn case_options(&self) -> PyResult<CaseOptions> {
        let other_columns = self.0.id_column.iter().cloned().collect();
        CaseOptions::new(self.0.case_input(), other_columns)
    }

    #[getter]
    fn id_column(&self) -> Option<&str> {
        self.0.id_column.as_deref()
    }

    /// Whether the user has named any column of the answers.
    #[getter]
    fn names_answer_columns(&self) -> bool {
        let run = &self.0;
        run.moves_column.is_some() || run.steps_column.is_some() || run.id_column.is_some()
    }

    #[getter]
    fn notation(&self) -> Option<&'static str> {
        self.0.notation.map(Notation::name)
    }
}

/// Which columns of a table hold its answers, and how they are graded.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Answers {
    reading: AnswerReading,
    cases: Py<Reading>,
    case_options: Py<CaseOptions>,
}

#[pymethods]
impl Answers {
    /// `names` and `first_rows` are those of the table of answers, and the rows are JSON Lines.
    /// `is_with_cases` says whether that is the cases' own table.
    #[new]
    #[pyo3(signature = (rubric, case_options, cases, names, first_rows, *, is_with_cases))]
    fn new(
        rubric: &Rubric,
        case_options: Py<CaseOptions>,
        cases: Py<Reading>,
        names: Vec<String>,
        first_rows: &[u8],
        is_with_cases: bool,
    ) -> PyResult<Self> {
        let reading = AnswerReading::new(
            &rubric.0,
            Spelling::Keywords,
            is_with_cases,
            &names,
            first_rows,
            &cases.get().0,
        );
        Ok(Self {
            reading: reading.map_err(raise)?,
            cases,
            case_options,
        })
    }

    /// The places of the answers' columns that the grades depend on.
    #[getter]
    fn columns(&self) -> Vec<usize> {
        self.reading.columns()
    }

    /// The places of the cases' columns that say which case is which.
    #[getter]
    fn case_columns(&self) -> Vec<usize> {
        self.reading.case_columns(&self.cases.get().0)
    }

    /// The place of the column of moves, if there is one and it is not within another.
    #[getter]
    fn moves_column(&self) -> Option<usize> {
        self.reading.moves_column()
    }

    #[getter]
    fn warning(&self) -> Option<String> {
        self.reading.warning().map(with_keywords)
    }

    /// The names of the result columns, which depend on whether any answer is a list of replies.
    fn shown_columns(&self, has_lists: bool) -> Vec<&'static str> {
        self.reading.shown_columns(has_lists)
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
            let cases = block.read(self.case_options.get())?;
            let observer = watch.block();
            let graded = self
                .reading
                .grade(solver, &self.cases.get().0, &cases, &rows, start, &observer)
                .map_err(raise)?;
            observer.reach(cases.boards().len() as u64);
            Ok(Grades::new(&graded))
        })
    }
}

/// The grades of a block.
#[derive(IntoPyObject)]
pub struct Grades {
    /// The rows in pieces. Each piece has every column that may be shown.
    batches: Vec<Columns>,
    /// The place in the block of each row's case, or -1.
    cases: Cells,
    /// The place in the block of each row's answer, or -1.
    answers: Cells,
    /// Whether any answer is a list of replies.
    has_lists: bool,
    /// The tiles of all the final boards, if there are any.
    final_tiles: Cells,
}

impl Grades {
    fn new(graded: &TableGrades) -> Self {
        let mut final_tiles = Vec::new();
        for grade in &graded.grades {
            if let Some(credit) = &grade.credit {
                final_tiles.extend(credit.final_board.iter().copied().map(arrays::tile_number));
            }
        }
        Self {
            batches: graded.batches.iter().map(Columns::of_batch).collect(),
            cases: Cells::places(graded.cases.iter().copied()),
            answers: Cells::places(graded.answers.iter().copied()),
            has_lists: graded.has_lists,
            final_tiles: Cells::Integers(final_tiles),
        }
    }
}
