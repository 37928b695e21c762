//! `generate` and `verify`.

use pyo3::prelude::*;
use slidemill::{Boards, cli, embed};

use crate::cells::{Block, Cells};
use crate::engine::Engine;
use crate::options::{Puzzles, optional, parse};
use crate::watch::Watch;

/// What to generate, with its options checked.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Recipe {
    recipe: slidemill::Recipe,
    puzzles: Py<Puzzles>,
}

#[pymethods]
impl Recipe {
    #[new]
    fn new(
        puzzles: Py<Puzzles>,
        count: &str,
        seed: &str,
        depth: Option<&str>,
        unique: bool,
        unsolvable: &str,
        time_limit: &str,
    ) -> PyResult<Self> {
        let whole = |text: &str| text.parse().map_err(|_| "write a whole number from 0");
        let mut recipe = slidemill::Recipe::new(puzzles.get().only()?.clone(), parse("count", count, whole)?);
        recipe.seed = parse("seed", seed, whole)?;
        recipe.depth =
            depth.map(|depth| parse("depth", depth, slidemill::Recipe::parse_depth)).transpose()?;
        recipe.unique = unique;
        recipe.unsolvable = parse("unsolvable", unsolvable, str::parse)?;
        recipe.time_limit = parse("time_limit", time_limit, cli::seconds)?.0;
        Ok(Self { recipe, puzzles })
    }

    /// The tiles, board after board, and the steps of each board.
    fn generate(
        &self,
        py: Python<'_>,
        engine: &Engine,
        exclude: Vec<Block>,
        watch: &Watch,
    ) -> PyResult<(Cells, Cells)> {
        engine.run(py, |solver| {
            let (mut excluded, piece) = (Boards::new(), watch.piece());
            exclude.iter().for_each(|block| block.add_to(&mut excluded, &self.puzzles.get().0));
            let made = self.recipe.generate(solver, &excluded, &piece)?;
            piece.reach(made.steps.len() as u64);
            Ok((Cells::Tiles(made.tiles), Cells::integers(made.steps.into_iter())))
        })
    }
}

/// How to grade, with its options checked.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Rubric {
    rubric: slidemill::Rubric,
    puzzles: Py<Puzzles>,
}

#[pymethods]
impl Rubric {
    #[new]
    fn new(
        puzzles: Py<Puzzles>,
        require: &str,
        notation: Option<&str>,
        max_steps: &str,
        time_limit: &str,
    ) -> PyResult<Self> {
        let mut rubric = slidemill::Rubric::default();
        rubric.require = parse("require", require, str::parse)?;
        rubric.notation = optional("notation", notation)?;
        rubric.max_steps = parse("max_steps", max_steps, cli::steps)?.0;
        rubric.time_limit = parse("time_limit", time_limit, cli::seconds)?.0;
        Ok(Self { rubric, puzzles })
    }

    /// The columns `verdict`, `steps`, `optimal_steps` and `detail`, from each case's moves, steps and status.
    fn grade(
        &self,
        py: Python<'_>,
        engine: &Engine,
        block: Block,
        claims: Vec<(Option<String>, String, String)>,
        watch: &Watch,
    ) -> PyResult<Vec<Cells>> {
        engine.run(py, |solver| {
            let (boards, piece) = (block.read(&self.puzzles.get().0), watch.piece());
            let claims: Vec<_> = claims
                .iter()
                .map(|(moves, steps, status)| embed::claim(moves.as_deref(), steps, status))
                .collect();
            let grades = self.rubric.grade(solver, &boards, &claims, &piece)?;
            piece.reach(grades.len() as u64);
            Ok(vec![
                Cells::Texts(grades.iter().map(|grade| Some(grade.verdict.name().into())).collect()),
                Cells::integers(grades.iter().map(|grade| grade.steps)),
                Cells::integers(grades.iter().map(|grade| grade.optimal_steps)),
                Cells::Texts(
                    grades
                        .into_iter()
                        .map(|grade| Some(grade.detail).filter(|text| !text.is_empty()))
                        .collect(),
                ),
            ])
        })
    }
}
