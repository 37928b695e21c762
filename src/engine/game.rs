//! The puzzle as a game that is played a move at a time, on many boards at once.
//!
//! A game keeps no board. Its caller does, and so may copy a board or take a step again. A board's
//! *distance* is the fewest steps from it to the goal, and a *mask* has a truth for each of the
//! blank's directions, in the order U, D, L, R.

use crate::base::error::{OptionsError, RecipeError, TimeLimitError};
use crate::base::names::named_enum;
use crate::base::{Observer, Result};
use crate::engine::generate::{Dealer, Recipe};
use crate::engine::puzzle::{Boards, Direction, Measure, Measurer, Metric, Puzzle};
use crate::engine::solver::{Context, Query, Solver, emit_nothing, searchable};

/// The solver is told that so many more steps will follow, and chooses its tables for them.
const STEPS_TO_COME: f64 = 100.0;

named_enum! {
    /// What a step is rewarded for: the fall in each board's cost.
    Reward, "reward" {
        /// The cost is the distance.
        Optimal = "optimal",
        /// The cost is the sum of each tile's rows and columns from its goal cell.
        Manhattan = "manhattan",
        /// No board has a cost, and only reaching the goal counts.
        Sparse = "sparse",
    }
}

/// What is done to one board in a step.
#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// The blank goes this way, unless that is illegal.
    Move(Direction),
    /// The board stays as it is.
    Stay,
    /// A new board takes its place.
    Deal,
}

/// The rules of a game, and where its boards start.
pub struct Game {
    puzzle: Puzzle,
    dealer: Dealer,
    reward: Reward,
    query: Query,
}

/// Some boards after a step. Each list has an item for every board, unless it says otherwise.
#[derive(Default)]
#[non_exhaustive]
pub struct Positions {
    /// Board after board, each as its tiles in reading order.
    pub tiles: Vec<u32>,
    /// Whether it is at the goal.
    pub solved: Vec<bool>,
    /// The mask of its legal moves.
    pub legal_moves: Vec<[bool; 4]>,
    /// Its cost. This is empty if the reward has no costs.
    pub costs: Vec<u32>,
    /// The mask of the moves that lead nearer the goal. This is empty unless the cost is the
    /// distance.
    pub best_moves: Vec<[bool; 4]>,
}

impl Game {
    /// A game that starts from the boards of a `recipe`, whose count and seed are not used.
    pub fn new(
        recipe: Recipe,
        reward: Reward,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let puzzle = recipe.puzzle.clone();
        check_playable(&puzzle, reward)?;
        let query = Query {
            time_limit: recipe.time_limit,
            moves: false,
            best_moves: true,
            ..Query::default()
        };
        let dealer = Dealer::new(recipe, solver, observer)?;
        Ok(Self {
            puzzle,
            dealer,
            reward,
            query,
        })
    }

    /// Its puzzle.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Refuses a board that a game could not be won from.
    pub fn check_start(&self, tiles: &[u32]) -> Result<()> {
        if !self.puzzle.is_solvable(tiles)? {
            return Err(RecipeError::GameIsUnsolvable.into());
        }
        if tiles == self.puzzle.goal() {
            return Err(RecipeError::GameStartsAtGoal.into());
        }
        Ok(())
    }

    /// Takes one of the `actions` on each of the boards in `tiles`, which must be solvable. Any new
    /// boards follow from the `seed`.
    pub fn step(
        &self,
        mut tiles: Vec<u32>,
        actions: &[Action],
        seed: u64,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<Positions> {
        let puzzle = &self.puzzle;
        let dealt = self.deal_for(actions, seed, solver, observer)?;
        let mut new_boards = dealt.chunks(puzzle.cells());
        let mut positions = Positions::default();
        let mut boards = Boards::with_capacity(actions.len(), tiles.len());
        for (board, &action) in tiles.chunks_mut(puzzle.cells()).zip(actions) {
            match action {
                Action::Move(direction) => self.move_blank(board, direction),
                Action::Stay => {}
                Action::Deal => {
                    board.copy_from_slice(new_boards.next().expect("each was dealt one"))
                }
            }
            boards.try_push(puzzle, board)?;
        }
        for board in boards.iter().flatten() {
            let blank = blank_cell(board.tiles);
            let is_legal = |direction| puzzle.neighbour(blank, direction).is_some();
            positions.legal_moves.push(Direction::ALL.map(is_legal));
            positions.solved.push(board.tiles == puzzle.goal_numbers());
        }
        if self.reward == Reward::Manhattan {
            let mut measurer = Measurer::new(puzzle);
            for board in boards.iter().flatten() {
                let cost = measurer.measure(Measure::Manhattan, board.tiles);
                positions
                    .costs
                    .push(u32::try_from(cost).unwrap_or(u32::MAX));
            }
        }
        if self.reward == Reward::Optimal {
            self.add_distances(&boards, &mut positions, solver, observer)?;
        }
        positions.tiles = tiles;
        Ok(positions)
    }

    /// The tiles of a new board for each of the `actions` that deals one.
    fn deal_for(
        &self,
        actions: &[Action],
        seed: u64,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<Vec<u32>> {
        let deals = actions.iter().filter(|&&action| action == Action::Deal);
        let count = deals.count();
        if count == 0 {
            return Ok(Vec::new());
        }
        let numbers = self.dealer.deal(seed, count, solver, observer)?;
        Ok(self.puzzle.labels_of(&numbers))
    }

    fn move_blank(&self, tiles: &mut [u32], direction: Direction) {
        let blank = blank_cell(tiles);
        if let Some(next) = self.puzzle.neighbour(blank, direction) {
            tiles.swap(blank, next);
        }
    }

    /// Gives `positions` the distance and the best moves of each of the `boards`.
    fn add_distances(
        &self,
        boards: &Boards,
        positions: &mut Positions,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<()> {
        let context = Context {
            batches_to_come: STEPS_TO_COME,
            ..Context::alone(observer)
        };
        let answers = solver.solve_in(boards, &self.query, context, &mut emit_nothing)?;
        for answer in answers.iter() {
            let (Some(distance), Some(best)) = (answer.steps(), answer.first_steps()) else {
                let shape = self.puzzle.shape().to_string();
                return Err(TimeLimitError::InGame { shape }.into());
            };
            let mut mask = [false; 4];
            for step in best {
                // A step has its tile's direction, and the blank goes the other way.
                mask[step.direction().opposite() as usize] = true;
            }
            positions.costs.push(distance);
            positions.best_moves.push(mask);
        }
        Ok(())
    }
}

/// Refuses a puzzle whose actions, boards or rewards a game could not give as numbers.
fn check_playable(puzzle: &Puzzle, reward: Reward) -> Result<()> {
    let blanks = puzzle.blanks();
    if blanks != 1 {
        return Err(RecipeError::GameNeedsOneBlank { blanks }.into());
    }
    if puzzle.metric() == Metric::Multi {
        let what = "a game".into();
        return Err(OptionsError::NotInMultiTileMetric { what }.into());
    }
    if puzzle.names().is_some() {
        let what = "a game".into();
        return Err(OptionsError::NotWithNamedTiles { what }.into());
    }
    if reward == Reward::Manhattan && puzzle.has_repeated_tiles() {
        let what = "the reward manhattan".into();
        return Err(OptionsError::NotWithRepeatedTiles { what }.into());
    }
    if reward == Reward::Optimal {
        searchable(puzzle)?;
    }
    Ok(())
}

/// The cell of a board's one blank. A sum has no branch to be mispredicted, as a search has.
fn blank_cell(tiles: &[u32]) -> usize {
    let cells = tiles.iter().enumerate();
    cells
        .map(|(cell, &tile)| cell * usize::from(tile == 0))
        .sum()
}
