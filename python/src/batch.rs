//! `solve`, `farthest` and `solvable`, a block at a time.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pyo3::prelude::*;
use slidemill::{Answer, Answers, Column, Error, Job, Notation, Query, Result, Status, cli, embed};

use crate::cells::{Block, Cells};
use crate::engine::Engine;
use crate::options::{Puzzles, optional, parse};
use crate::raise;
use crate::watch::Watch;

/// A job with its options checked.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Batch {
    batch: embed::Batch,
    puzzles: Py<Puzzles>,
    columns: Vec<Column>,
    notation: Option<Notation>,
    unsolvable: AtomicU64,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        job: &str,
        cases: u64,
        puzzles: Py<Puzzles>,
        columns: Option<Vec<String>>,
        notation: Option<&str>,
        max_steps: &str,
        time_limit: &str,
    ) -> PyResult<Self> {
        let (job, notation): (Job, _) = (job.parse().map_err(raise)?, optional("notation", notation)?);
        let chosen = columns.map(|names| names.iter().map(|name| name.parse()).collect()).transpose();
        let columns = chosen.and_then(|chosen| embed::columns(job, chosen)).map_err(raise)?;
        if let Some(puzzle) = puzzles.get().0.fixed().filter(|_| job != Job::Solvable) {
            embed::check_searchable(puzzle, notation).map_err(raise)?;
        }
        let mut query = Query::default();
        query.max_steps = parse("max_steps", max_steps, cli::steps)?.0;
        query.time_limit = parse("time_limit", time_limit, cli::seconds)?.0;
        query.moves = columns.contains(&Column::Moves);
        query.best_moves = columns.contains(&Column::BestMoves);
        query.solutions = columns.contains(&Column::Solutions);
        let batch = embed::Batch::new(job, query, cases);
        Ok(Self { batch, puzzles, columns, notation, unsolvable: 0.into() })
    }

    #[getter]
    fn columns(&self) -> Vec<&'static str> {
        self.columns.iter().map(|column| column.name()).collect()
    }

    /// The advice, once all is answered, if the boards seem written for another goal.
    fn advice(&self) -> Option<String> {
        self.batch.advice(self.unsolvable.load(Relaxed))
    }

    /// The columns for the block that follows `start` cases.
    fn answer(
        &self,
        py: Python<'_>,
        engine: &Engine,
        block: Block,
        start: u64,
        watch: &Watch,
    ) -> PyResult<Vec<Cells>> {
        engine.run(py, |solver| {
            let (boards, piece) = (block.read(&self.puzzles.get().0), watch.piece());
            let answers = self.batch.answer(solver, &boards, start, &piece)?;
            piece.reach(boards.len() as u64);
            let unsolvable = answers.iter().filter(|answer| answer.status() == Status::Unsolvable).count();
            self.unsolvable.fetch_add(unsolvable as u64, Relaxed);
            self.columns.iter().map(|&column| self.fill(column, &answers, start)).collect()
        })
    }
}

impl Batch {
    fn fill(&self, column: Column, answers: &Answers, start: u64) -> Result<Cells> {
        let all = answers.iter();
        let texts = |text: fn(&Answer) -> Option<String>| {
            Cells::Texts(answers.iter().map(|answer| text(&answer)).collect())
        };
        Ok(match column {
            Column::Case => Cells::Integers((start as i64 + 1..).take(all.len()).collect()),
            Column::Status => Cells::Codes(all.map(|answer| answer.status() as u8).collect()),
            Column::Steps => Cells::integers(all.map(|answer| answer.steps())),
            Column::LowerBound => Cells::integers(all.map(|answer| answer.lower_bound())),
            Column::Solutions => Cells::counts(all.map(|answer| answer.solutions())),
            Column::Nodes => Cells::Integers(all.map(|answer| answer.nodes() as i64).collect()),
            Column::Seconds => Cells::Floats(all.map(|answer| answer.seconds()).collect()),
            Column::Moves => {
                Cells::Texts(all.map(|answer| answer.moves(self.notation)).collect::<Result<_, _>>()?)
            }
            Column::BestMoves => {
                Cells::Texts(all.map(|answer| answer.best_moves(self.notation)).collect::<Result<_, _>>()?)
            }
            Column::Board => texts(embed::board_text),
            Column::Farthest => texts(embed::end_text),
            Column::Puzzle => texts(|answer| embed::puzzle(answer).map(|puzzle| puzzle.shape().to_string())),
            Column::Error => texts(|answer| answer.error()),
            _ => return Err(Error::Usage(format!("only the command line has the column {}", column.name()))),
        })
    }
}
