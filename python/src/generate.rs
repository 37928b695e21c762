//! `generate`.

use pyo3::prelude::*;
use slidemill::{Boards, cli};

use crate::cells::{Block, Cells};
use crate::engine::Engine;
use crate::options::{Puzzles, parse};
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
            let (mut excluded, observer) = (Boards::new(), watch.block());
            exclude.iter().for_each(|block| block.add_to(&mut excluded, &self.puzzles.get().catalog));
            let made = self.recipe.generate(solver, &excluded, &observer)?;
            observer.reach(made.steps.len() as u64);
            Ok((Cells::Tiles(made.tiles), Cells::integers(made.steps.into_iter())))
        })
    }
}
