//! Hints for a game, which always make progress.

use super::{Query, Solver};
use crate::base::error::OptionsError;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Metric, Move, Puzzle, Replay, Step};

/// Gives a player the next move, on a board of up to 128 cells a side.
///
/// The first move of a fresh solution is a poor hint unless that is optimal, as the next solution
/// may begin by taking it back. A guide keeps the rest of its last solution as the one to beat. So
/// each hint that is followed leaves fewer steps than before, and any other move adds at most one.
/// After several moves that were no hints, or on a new board, it starts afresh.
///
/// ```
/// use slidemill::{Effort, Goal, Guide, Puzzle, Query, Shape, Solver};
///
/// let puzzle = Puzzle::new(Shape::rectangle(5, 5)?, &Goal::Last)?;
/// let mut tiles: Vec<u32> = (0..25).rev().collect();
/// let solver = Solver::default();
/// let mut guide = Guide::new(Query::approximate(Effort::new(1).unwrap()));
/// while let Some(hint) = guide.hint(&solver, &puzzle, &tiles, &())? {
///     puzzle.apply(&mut tiles, hint)?;
/// }
/// assert_eq!(puzzle.goal(), tiles);
/// # Ok::<(), slidemill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Guide {
    query: Query,
    last: Option<LastSolution>,
}

/// The board of the last hint, and the solution that the hint began.
#[derive(Clone, Debug)]
struct LastSolution {
    puzzle: Puzzle,
    /// The number of the tile on each cell.
    tiles: Vec<u32>,
    path: Vec<Step>,
}

impl Guide {
    /// A guide that looks for a solution with this `query` before each hint.
    pub fn new(query: Query) -> Self {
        let query = Query {
            moves: true,
            ..query
        };
        Self { query, last: None }
    }

    /// The move to make on a board. It is `None` if the board is at its goal, is unsolvable, or is
    /// beyond the query's limit on steps.
    ///
    /// It is an error if the board's tiles are not the goal's, it is too large for the query, its
    /// metric is the multi-tile one, or no solution is found.
    pub fn hint(
        &mut self,
        solver: &Solver,
        puzzle: &Puzzle,
        tiles: &[u32],
        observer: &dyn Observer,
    ) -> Result<Option<Move>> {
        if puzzle.metric() == Metric::Multi {
            let what = "a guide".into();
            return Err(OptionsError::NotInMultiTileMetric { what }.into());
        }
        let numbers = puzzle.numbers_of(tiles)?;
        let known = match &self.last {
            Some(last) if last.puzzle == *puzzle => last.solution_from(&numbers),
            _ => None,
        };
        let Some(path) = solver.solve_one(puzzle, tiles, known, &self.query, observer)? else {
            self.last = None;
            return Ok(None);
        };
        let hint = puzzle.moves_of(&path[..path.len().min(1)]).pop();
        self.last = Some(LastSolution {
            puzzle: puzzle.clone(),
            tiles: numbers,
            path,
        });
        Ok(hint)
    }

    /// How many steps the solution of the last hint has, with that hint. It is `None` if there was
    /// no solution.
    pub fn steps(&self) -> Option<u32> {
        self.last.as_ref().map(|last| last.path.len() as u32)
    }
}

impl LastSolution {
    /// What it makes a solution of the board `tiles`, if that is one move from its board, or is on
    /// its way.
    fn solution_from(&self, tiles: &[u32]) -> Option<Vec<Step>> {
        if let Some(step) = self.step_from(tiles) {
            // If the player has made the hinted move, this begins with a loop, which is dropped.
            return Some([&[step], &self.path[..]].concat());
        }
        let mut replay = Replay::default();
        replay.start(&self.puzzle, &self.tiles);
        let mut rest = &self.path[..];
        while replay.tiles() != tiles {
            let (&step, later) = rest.split_first()?;
            replay.move_tile(&self.puzzle, step);
            rest = later;
        }
        Some(rest.to_vec())
    }

    /// The one move that leads from the board `tiles` to its own, if there is one.
    fn step_from(&self, tiles: &[u32]) -> Option<Step> {
        let changed: Vec<usize> = (0..tiles.len())
            .filter(|&cell| tiles[cell] != self.tiles[cell])
            .collect();
        let [from, to] = match changed[..] {
            [one, other] if tiles[other] == 0 => [one, other],
            [one, other] if tiles[one] == 0 => [other, one],
            _ => return None,
        };
        let direction = self.puzzle.direction_between(from, to)?;
        Some(Step::new(tiles[from], direction))
    }
}
