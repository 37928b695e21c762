//! The steps of a game, for the environments of `slidemill.gym`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use slidemill::binding::{Action, Positions};
use slidemill::cli::from_keywords;
use slidemill::{GenerateRun, Input};

use crate::Keywords;
use crate::arrays::{DIRECTIONS, sides};
use crate::cases::{Block, CaseOptions, tiles_in};
use crate::engine::Engine;
use crate::errors::raise;
use crate::results::Cells;
use crate::watch::Watch;

/// The action that deals a new board. Those below it are moves, and any other leaves a board alone.
const DEAL: usize = DIRECTIONS.len();

#[pyclass(frozen, module = "slidemill._native")]
pub struct Game {
    game: slidemill::binding::Game,
    /// How a board to start from is read.
    #[pyo3(get)]
    case_options: Py<CaseOptions>,
}

/// The boards after a step. Each array is flat, and those that do not apply are empty.
#[derive(IntoPyObject)]
pub struct Arrays {
    tiles: Cells,
    solved: Cells,
    legal_moves: Cells,
    costs: Cells,
    best_moves: Cells,
}

impl From<Positions> for Arrays {
    fn from(positions: Positions) -> Self {
        let integers = |numbers: &[u32]| {
            Cells::Integers(numbers.iter().map(|&number| number.into()).collect())
        };
        Self {
            tiles: integers(&positions.tiles),
            solved: Cells::Truths(positions.solved),
            legal_moves: Cells::Truths(positions.legal_moves.into_flattened()),
            costs: integers(&positions.costs),
            best_moves: Cells::Truths(positions.best_moves.into_flattened()),
        }
    }
}

#[pymethods]
impl Game {
    /// The `keywords` are options of `generate`.
    #[new]
    fn new(
        py: Python<'_>,
        keywords: Keywords,
        reward: &str,
        engine: &Engine,
        watch: &Watch,
    ) -> PyResult<Self> {
        let run: GenerateRun = from_keywords(&keywords).map_err(raise)?;
        let recipe = run.recipe().map_err(raise)?;
        let reward = reward.parse().map_err(raise)?;
        let game = engine.run(py, |solver| {
            slidemill::binding::Game::new(recipe, reward, solver, &watch.block())
        });
        let mut input = Input::default();
        input.puzzle = run.puzzle;
        Ok(Self {
            game: game.map_err(raise)?,
            case_options: Py::new(py, CaseOptions::new(input, Vec::new())?)?,
        })
    }

    #[getter]
    fn goal(&self) -> Vec<u32> {
        self.game.puzzle().goal()
    }

    /// The axes of one board in an array.
    #[getter]
    fn sides(&self) -> Vec<usize> {
        sides(self.game.puzzle().shape())
    }

    /// The row and the column of each cell.
    #[getter]
    fn places(&self) -> Vec<(usize, usize)> {
        let shape = self.game.puzzle().shape();
        (0..shape.cells())
            .map(|cell| shape.position(cell))
            .collect()
    }

    /// The tiles of the boards in a block, one board after another. It is an error if a game cannot
    /// start from one of them.
    fn starts(&self, block: Block) -> PyResult<Vec<u32>> {
        let cases = block.read(self.case_options.get())?;
        let boards = cases.boards();
        let mut all = Vec::new();
        for index in 0..boards.len() {
            let Some((_, tiles)) = boards.get(index) else {
                let cause = boards.error(index).unwrap_or_default();
                return Err(PyValueError::new_err(cause.to_owned()));
            };
            self.game.check_start(&tiles).map_err(raise)?;
            all.extend(tiles);
        }
        Ok(all)
    }

    /// Takes a step on each board. `tiles` are native 32-bit integers, and each of the `actions` is
    /// a byte.
    fn step(
        &self,
        py: Python<'_>,
        engine: &Engine,
        tiles: &[u8],
        actions: &[u8],
        seed: u64,
        watch: &Watch,
    ) -> PyResult<Arrays> {
        let actions: Vec<Action> = actions.iter().map(|&code| action_of(code.into())).collect();
        engine.run(py, |solver| {
            let stepped = self
                .game
                .step(tiles_in(tiles), &actions, seed, solver, &watch.block());
            stepped
                .map(Arrays::from)
                .map_err(|error| watch.exception(error))
        })
    }
}

fn action_of(code: usize) -> Action {
    match code {
        ..DEAL => Action::Move(DIRECTIONS[code]),
        DEAL => Action::Deal,
        _ => Action::Stay,
    }
}
