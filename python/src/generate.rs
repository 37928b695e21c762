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
    /// `lengths` are the depths and the walks, and `switches` are `unique`, `at_most`, `id` and `disguise`,
    /// which is `None` for the recipe's own choice.
    #[new]
    fn new(
        puzzles: Py<Puzzles>,
        count: &str,
        seed: &str,
        lengths: (Option<String>, Option<String>),
        switches: (bool, bool, bool, Option<bool>),
        unsolvable: &str,
        time_limit: &str,
    ) -> PyResult<Self> {
        let whole = |text: &str| text.parse().map_err(|_| "write a whole number from 0");
        let mut recipe =
            slidemill::Recipe::new(puzzles.get().only()?.clone(), parse("count", count, whole)?);
        recipe.seed = parse("seed", seed, whole)?;
        let list = |name, text: Option<String>| {
            text.map(|text| parse(name, &text, slidemill::Recipe::parse_list))
                .transpose()
        };
        (recipe.depths, recipe.walks) = (
            list("depth", lengths.0)?.unwrap_or_default(),
            list("walk", lengths.1)?.unwrap_or_default(),
        );
        (recipe.unique, recipe.at_most, recipe.id, recipe.disguise) = switches;
        recipe.unsolvable = parse("unsolvable", unsolvable, str::parse)?;
        recipe.time_limit = parse("time_limit", time_limit, cli::seconds)?.0;
        Ok(Self { recipe, puzzles })
    }

    /// The goal that must go with the boards, unless they would be given it.
    #[getter]
    fn stated_goal(&self) -> Option<String> {
        self.recipe.stated_goal()
    }

    /// The tiles, board after board, each board's depth or else the length of its walk, and any ids.
    fn generate(
        &self,
        py: Python<'_>,
        engine: &Engine,
        exclude: Vec<Block>,
        watch: &Watch,
    ) -> PyResult<(Cells, Cells, Cells)> {
        engine.run(py, |solver| {
            let (mut excluded, observer) = (Boards::new(), watch.block());
            for block in &exclude {
                block.add_to(&mut excluded, self.puzzles.get())?;
            }
            let made = self.recipe.generate(solver, &excluded, &observer)?;
            observer.reach(made.steps.len() as u64);
            let lengths = if self.recipe.walks.is_empty() {
                made.steps
            } else {
                made.walks
            };
            let ids = Cells::Texts(made.ids.into_iter().map(Some).collect());
            Ok((
                Cells::Tiles(made.tiles),
                Cells::integers(lengths.into_iter()),
                ids,
            ))
        })
    }
}
