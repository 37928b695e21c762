//! Boards at an exact distance from the goal: picked from a list, found by rejection sampling of
//! uniform boards, or reached by hill climbing. Only the last is not uniform.
//!
//! A board's *depth* is that distance, and a *level* is what is known of the boards at one depth.
//! It decides the method: a listed level is picked from, one that is only counted is sampled, and
//! an unknown one is climbed to. A *climb* takes random walks from the goal, and keeps those that
//! lead no nearer to it. A *round* is one uniform board or one walk for a request, and has a random
//! stream of its own.

use std::ops::Range;
use std::sync::Arc;

use super::levels::Levels;
use super::{BoardSet, Recipe};
use crate::base::error::{RecipeError, TimeLimitError};
use crate::base::{Error, Observer, Result};
use crate::engine::puzzle::{Boards, Puzzle, RandomStream, narrow};
use crate::engine::solver::{Answers, Context, Level, Query, Solver, Status};

/// The most uniform boards that rejection sampling measures at once.
const MAX_SAMPLES: usize = 1 << 14;
/// Climbs go on one at a time after this many rounds, so that a hopeless depth fails soon.
const SHARED_ROUNDS: u64 = 24;
/// A climb that has not arrived after this many rounds is an error.
const MAX_ROUNDS: u64 = 5000;
/// About how many rounds a climb takes.
const USUAL_ROUNDS: f64 = 8.0;
/// A climb that has failed so often in a row is at a local maximum, and accepts a step down.
const MAX_MISSES: u32 = 6;

/// A board to be found.
pub(super) struct Request<'t> {
    /// The case, from 0, and how many of its boards have been refused before.
    pub(super) case: u64,
    pub(super) attempt: u64,
    pub(super) depth: u32,
    /// Where the board goes.
    pub(super) tiles: &'t mut [u32],
}

/// A board on its way from the goal to the depth of its request.
struct Climb<'t> {
    request: Request<'t>,
    /// The depth of the request's tiles so far.
    reached: u32,
    /// How many walks in a row have led nearer the goal.
    misses: u32,
    /// The time that its searches have taken.
    seconds: f64,
}

/// What a search has found out about a board.
struct Measured {
    /// Its depth, unless that is over the limit of the search.
    steps: Option<u32>,
    seconds: f64,
}

/// Finds boards at the depths of a recipe.
pub(super) struct DepthSampler<'a> {
    recipe: &'a Recipe,
    solver: &'a Solver,
    pub(super) levels: Arc<Levels>,
}

impl<'a> DepthSampler<'a> {
    /// The `levels` must be those of the recipe's depths.
    pub(super) fn new(recipe: &'a Recipe, solver: &'a Solver, levels: Arc<Levels>) -> Self {
        Self {
            recipe,
            solver,
            levels,
        }
    }

    /// Whether any depth has no list of its boards.
    pub(super) fn needs_search(&self) -> bool {
        !self.levels.are_all_listed()
    }

    /// How many boards are at a depth, if that is known.
    pub(super) fn size(&self, depth: u32) -> Option<u64> {
        match self.levels.at(depth) {
            Level::Listed(tiles) => Some((tiles.len() / self.recipe.puzzle.cells()) as u64),
            Level::Counted(size) => Some(*size),
            Level::Unknown => None,
        }
    }

    /// How many of a set's boards are at a depth. It is 0 for a depth whose size is not known.
    pub(super) fn count_among(
        &self,
        depth: u32,
        boards: &BoardSet,
        observer: &dyn Observer,
    ) -> Result<u64> {
        let cells = self.recipe.puzzle.cells();
        match self.levels.at(depth) {
            Level::Listed(tiles) => {
                let in_both = tiles.chunks(cells).filter(|board| boards.contains(board));
                Ok(in_both.count() as u64)
            }
            Level::Counted(_) => {
                let mut tiles = Vec::new();
                for board in boards.packed() {
                    tiles.extend(board.tiles().into_iter().take(cells).map(u32::from));
                }
                let measured = self.measure(&tiles, depth, Context::alone(observer))?;
                let at_depth = measured.iter().filter(|board| board.steps == Some(depth));
                Ok(at_depth.count() as u64)
            }
            Level::Unknown => Ok(0),
        }
    }

    /// Finds each request's board, which depends on the seed and on that request alone.
    pub(super) fn fill(&self, requests: Vec<Request>, observer: &dyn Observer) -> Result<()> {
        let mut to_sample = Vec::new();
        let mut to_climb = Vec::new();
        for request in requests {
            match self.levels.at(request.depth) {
                Level::Listed(list) => self.pick_from_list(request, list),
                Level::Counted(_) => to_sample.push(request),
                Level::Unknown => to_climb.push(Climb::from_goal(request, &self.recipe.puzzle)),
            }
        }
        self.sample_by_rejection(to_sample, observer)?;
        self.climb_to_depths(to_climb, observer)
    }

    /// The random stream for one round of the search for a request's board.
    fn random(&self, request: &Request, round: u64) -> RandomStream {
        RandomStream::new([self.recipe.seed, request.case, request.attempt, round])
    }

    /// Gives a request any of the boards in a `list` of their tiles.
    fn pick_from_list(&self, request: Request, list: &[u8]) {
        let cells = self.recipe.puzzle.cells();
        let rank = self.random(&request, 0).below(list.len() / cells);
        // The zip ends with the request's tiles, after one board.
        for (wide, &tile) in request.tiles.iter_mut().zip(&list[rank * cells..]) {
            *wide = tile.into();
        }
    }

    /// Gives each request the first of its uniform boards that is at its depth.
    fn sample_by_rejection(
        &self,
        mut requests: Vec<Request>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let cells = self.recipe.puzzle.cells();
        let mut round = 0;
        while let Some(deepest) = requests.iter().map(|request| request.depth).max() {
            // Each request gets half the tries that it is expected to need, as far as a batch has
            // room.
            let expected_tries = self.mean_tries_needed(&requests);
            let most_tries = MAX_SAMPLES / requests.len();
            let tries = ((expected_tries / 2.0) as usize).min(most_tries).max(1);
            let tiles = self.uniform_boards(&requests, round, tries);
            let batches_per_case = expected_tries / (requests.len() * tries) as f64;
            let context = self.context(&requests[0], batches_per_case, observer);
            let measured = self.measure(&tiles, deepest, context)?;

            let mut unfilled = Vec::new();
            for (place, request) in requests.into_iter().enumerate() {
                let mut its_samples = place * tries..(place + 1) * tries;
                match its_samples.find(|&sample| measured[sample].steps == Some(request.depth)) {
                    Some(hit) => request
                        .tiles
                        .copy_from_slice(&tiles[hit * cells..][..cells]),
                    None => unfilled.push(request),
                }
            }
            requests = unfilled;
            round += tries as u64;
        }
        Ok(())
    }

    /// How many uniform boards it takes, on average, to find one at the depth of a request.
    fn mean_tries_needed(&self, requests: &[Request]) -> f64 {
        let solvable_boards = self.recipe.puzzle.solvable_boards();
        let mut sum = 0.0;
        for request in requests {
            sum += solvable_boards / self.size(request.depth).unwrap_or(1) as f64;
        }
        sum / requests.len() as f64
    }

    /// For each request, the solvable boards of `tries` rounds, from `first_round` on.
    fn uniform_boards(&self, requests: &[Request], first_round: u64, tries: usize) -> Vec<u32> {
        let puzzle = &self.recipe.puzzle;
        let cells = puzzle.cells();
        let mut tiles = vec![0; requests.len() * tries * cells];
        for (request, boards) in requests.iter().zip(tiles.chunks_mut(tries * cells)) {
            for (board, round) in boards.chunks_mut(cells).zip(first_round..) {
                puzzle.draw(true, &mut self.random(request, round), board);
            }
        }
        tiles
    }

    /// Takes each climb to its depth. It is an error if one does not get there.
    fn climb_to_depths(&self, climbs: Vec<Climb>, observer: &dyn Observer) -> Result<()> {
        let slow_climbs = self.climb(climbs, 0..SHARED_ROUNDS, observer)?;
        for climb in slow_climbs {
            let depth = climb.request.depth;
            let unfinished = self.climb(vec![climb], SHARED_ROUNDS..MAX_ROUNDS, observer)?;
            if !unfinished.is_empty() {
                let error = RecipeError::DepthNotReached {
                    shape: self.recipe.puzzle.shape().to_string(),
                    depth,
                    walks: MAX_ROUNDS,
                };
                return Err(error.into());
            }
        }
        Ok(())
    }

    /// In each round a board takes a walk too short to pass its depth, and stays there unless that
    /// is nearer the goal. Returns the climbs that have not arrived.
    fn climb<'t>(
        &self,
        mut climbs: Vec<Climb<'t>>,
        rounds: Range<u64>,
        observer: &dyn Observer,
    ) -> Result<Vec<Climb<'t>>> {
        let cells = self.recipe.puzzle.cells();
        for round in rounds {
            if climbs.is_empty() {
                break;
            }
            let mut tiles = Vec::new();
            for climb in &climbs {
                tiles.extend(self.walk_on(climb, round).into_iter().map(u32::from));
            }
            let batches_per_case = USUAL_ROUNDS / climbs.len() as f64;
            let context = self.context(&climbs[0].request, batches_per_case, observer);
            let measured = self.measure(&tiles, u32::MAX, context)?;
            for (place, climb) in climbs.iter_mut().enumerate() {
                climb.consider(&tiles[place * cells..][..cells], &measured[place]);
            }
            climbs.retain(|climb| climb.reached < climb.request.depth);
            if let Some(limit) = self.recipe.time_limit
                && let Some(late) = climbs.iter().find(|it| it.seconds > limit.as_secs_f64())
            {
                return Err(self.out_of_time(late.request.depth));
            }
        }
        Ok(climbs)
    }

    /// The board that a climb's walk in this round leads to. The walk is as long as the gap to the
    /// wanted depth, and is halved for each miss, but not to fewer than two steps.
    fn walk_on(&self, climb: &Climb, round: u64) -> Vec<u8> {
        let gap = climb.request.depth - climb.reached;
        let steps = (gap >> climb.misses).max(2).min(gap);
        let mut random = self.random(&climb.request, round);
        let mut tiles = narrow(climb.request.tiles);
        self.recipe
            .puzzle
            .random_walk(steps, &mut random, &mut tiles);
        tiles
    }

    /// The context for one batch of searches, which tells the solver how much work is to come, so
    /// that it can choose its tables. That is `batches_per_case` such batches for each case from
    /// that of `request` on.
    fn context<'o>(
        &self,
        request: &Request,
        batches_per_case: f64,
        observer: &'o dyn Observer,
    ) -> Context<'o> {
        let cases_to_come = self.recipe.count - request.case;
        Context {
            first_case: request.case + 1,
            batches_to_come: cases_to_come as f64 * batches_per_case,
            ..Context::alone(observer)
        }
    }

    /// Searches for the depth of each board in `tiles`, up to `limit`.
    fn measure(&self, tiles: &[u32], limit: u32, context: Context) -> Result<Vec<Measured>> {
        let puzzle = &self.recipe.puzzle;
        let mut boards = Boards::new();
        let mut labels = Vec::new();
        for board in tiles.chunks(puzzle.cells()) {
            labels.clear();
            labels.extend(board.iter().map(|&tile| puzzle.label(tile)));
            boards.push(puzzle, &labels);
        }
        let query = Query {
            max_steps: Some(limit),
            time_limit: self.recipe.time_limit,
            moves: false,
            ..Query::default()
        };
        let answers =
            self.solver
                .solve_in(&boards, &query, context, &mut |answers, finished| {
                    self.check_in_time(answers, finished)
                })?;
        let measured = answers.iter().map(|answer| Measured {
            steps: answer.steps(),
            seconds: answer.seconds(),
        });
        Ok(measured.collect())
    }

    /// It is an error if the search for one of the `finished` answers was given up. Passing over
    /// its board would make the cases depend on the machine.
    fn check_in_time(&self, answers: &Answers, finished: Range<usize>) -> Result<()> {
        for place in finished {
            if answers.get(place).status() == Status::GaveUp {
                return Err(self.out_of_time(self.levels.deepest()));
            }
        }
        Ok(())
    }

    fn out_of_time(&self, depth: u32) -> Error {
        let shape = self.recipe.puzzle.shape().to_string();
        TimeLimitError::AtDepth { shape, depth }.into()
    }
}

impl<'t> Climb<'t> {
    fn from_goal(request: Request<'t>, puzzle: &Puzzle) -> Self {
        request.tiles.copy_from_slice(puzzle.goal_numbers());
        Self {
            request,
            reached: 0,
            misses: 0,
            seconds: 0.0,
        }
    }

    /// Moves to the `board` that a walk has led to, if that is no nearer the goal or the climb is
    /// stuck.
    fn consider(&mut self, board: &[u32], measured: &Measured) {
        self.seconds += measured.seconds;
        let is_stuck = self.misses >= MAX_MISSES;
        if let Some(steps) = measured.steps
            && (steps >= self.reached || is_stuck)
        {
            self.request.tiles.copy_from_slice(board);
            self.reached = steps;
            self.misses = 0;
        } else {
            self.misses += 1;
        }
    }
}
