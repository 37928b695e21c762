//! Boards at an exact distance from the goal: picked from a list, found by rejection sampling of
//! uniform boards, or reached by hill climbing. Only the last is not uniform.

use super::{BoardSet, Recipe};
use crate::base::{Error, Observer, Result};
use crate::engine::puzzle::{Boards, Puzzle, RandomStream, narrow};
use crate::engine::solver::{Context, Level, Query, Solver, Status};

/// The most uniform boards that rejection sampling measures at once.
const MAX_SAMPLES: usize = 1 << 14;
/// Climbs go on one at a time after this many rounds, so that a hopeless depth fails soon.
const SHARED_ROUNDS: u64 = 24;
const MAX_ROUNDS: u64 = 5000;
/// A climb that has failed so often in a row is at a local maximum, and accepts a step down.
const MAX_MISSES: u32 = 6;

/// A board to be found.
pub(super) struct Request<'t> {
    /// The seed, the case and the attempt. With a round's number, it is the key of that round's random stream.
    pub(super) key: [u64; 3],
    pub(super) depth: u32,
    pub(super) tiles: &'t mut [u32],
}

impl Request<'_> {
    fn random(&self, round: u64) -> RandomStream {
        let [seed, case, attempt] = self.key;
        RandomStream::new([seed, case, attempt, round])
    }

    fn set(&mut self, tiles: &[u8]) {
        self.tiles
            .iter_mut()
            .zip(tiles)
            .for_each(|(wide, &tile)| *wide = tile.into());
    }
}

struct Climb<'t> {
    request: Request<'t>,
    /// The depth of the request's tiles so far.
    reached: u32,
    misses: u32,
    seconds: f64,
}

pub(super) struct DepthSampler<'a> {
    recipe: &'a Recipe,
    solver: &'a Solver,
    first: u32,
    levels: Vec<Level>,
}

/// Brüngger, Marzetta, Fukuda and Nievergelt proved that the 15-puzzle needs at most 80 steps. A
/// goal whose blank is not in a corner is at most two steps from one whose blank is.
fn published_bound(puzzle: &Puzzle) -> Option<u32> {
    let shape = puzzle.shape();
    let (row, col) = shape.position(puzzle.goal_numbers().iter().position(|&tile| tile == 0)?);
    let is_fifteen = (shape.rows(), shape.cols(), puzzle.tiles()) == (4, 4, 15);
    is_fifteen.then(|| (80 + row.min(3 - row) + col.min(3 - col)) as u32)
}

/// The error for a depth beyond a puzzle's greatest.
fn too_deep(puzzle: &Puzzle, greatest: u32) -> Error {
    Error::Usage(format!(
        "no {} board is more than {greatest} steps from the goal: lower --depth",
        puzzle.shape()
    ))
}

impl<'a> DepthSampler<'a> {
    /// `depths` ascend, and there is at least one.
    pub(super) fn new(
        recipe: &'a Recipe,
        depths: &[u32],
        solver: &'a Solver,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (puzzle, first) = (&recipe.puzzle, depths[0]);
        let range = first..=depths[depths.len() - 1];
        if let Some(bound) = published_bound(puzzle).filter(|bound| range.end() > bound) {
            return Err(too_deep(puzzle, bound));
        }
        let (mut levels, greatest) = solver.levels(puzzle, range.clone(), observer)?;
        if let Some(greatest) = greatest.filter(|_| !recipe.at_most) {
            return Err(too_deep(puzzle, greatest));
        }
        levels.resize_with(range.count(), || {
            if greatest.is_some() {
                Level::Listed(Vec::new())
            } else {
                Level::Unknown
            }
        });
        if let Some(place) = levels
            .iter()
            .position(|level| matches!(level, Level::Unknown))
        {
            let (shape, depth) = (puzzle.shape(), first as usize + place);
            observer.warn(format!(
                "{shape} boards of depth {depth} and more are at their exact depth, but not uniform within it"
            ));
        }
        Ok(Self {
            recipe,
            solver,
            first,
            levels,
        })
    }

    fn level(&self, depth: u32) -> &Level {
        &self.levels[(depth - self.first) as usize]
    }

    pub(super) fn needs_search(&self) -> bool {
        !self
            .levels
            .iter()
            .all(|level| matches!(level, Level::Listed(_)))
    }

    /// How many boards are at a depth, if that is known.
    pub(super) fn size(&self, depth: u32) -> Option<u64> {
        match self.level(depth) {
            Level::Listed(tiles) => Some((tiles.len() / self.recipe.puzzle.cells()) as u64),
            Level::Counted(size) => Some(*size),
            Level::Unknown => None,
        }
    }

    /// How many of a set's boards are at a depth whose size is known.
    pub(super) fn count_among(
        &self,
        depth: u32,
        boards: &BoardSet,
        observer: &dyn Observer,
    ) -> Result<u64> {
        let cells = self.recipe.puzzle.cells();
        match self.level(depth) {
            Level::Listed(tiles) => Ok(tiles
                .chunks(cells)
                .filter(|board| boards.contains(board))
                .count() as u64),
            Level::Counted(_) => {
                let tiles: Vec<u32> = boards
                    .packed()
                    .flat_map(|board| board.tiles().into_iter().take(cells).map(u32::from))
                    .collect();
                let found = self.measure(&tiles, depth, Context::alone(observer))?;
                Ok(found
                    .iter()
                    .filter(|(steps, _)| *steps == Some(depth))
                    .count() as u64)
            }
            Level::Unknown => Ok(0),
        }
    }

    /// Finds each request's board, which depends on its key and depth alone.
    pub(super) fn fill(&self, requests: Vec<Request>, observer: &dyn Observer) -> Result<()> {
        let (puzzle, mut sampled, mut climbs) = (&self.recipe.puzzle, Vec::new(), Vec::new());
        for mut request in requests {
            match self.level(request.depth) {
                Level::Listed(tiles) => {
                    let rank = request.random(0).below(tiles.len() / puzzle.cells());
                    request.set(&tiles[rank * puzzle.cells()..]);
                }
                Level::Counted(_) => sampled.push(request),
                Level::Unknown => {
                    request.tiles.copy_from_slice(puzzle.goal_numbers());
                    climbs.push(Climb {
                        request,
                        reached: 0,
                        misses: 0,
                        seconds: 0.0,
                    });
                }
            }
        }
        self.sample_by_rejection(sampled, observer)?;
        for climb in self.climb(climbs, 0..SHARED_ROUNDS, observer)? {
            if let Some(failed) = self
                .climb(vec![climb], SHARED_ROUNDS..MAX_ROUNDS, observer)?
                .pop()
            {
                let (shape, depth) = (puzzle.shape(), failed.request.depth);
                return Err(Error::Usage(format!(
                    "no {shape} board of depth {depth} was found in {MAX_ROUNDS} walks: lower --depth"
                )));
            }
        }
        Ok(())
    }

    /// Gives each request the first of its uniform boards that is at its depth.
    fn sample_by_rejection(
        &self,
        mut requests: Vec<Request>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let (puzzle, mut round) = (&self.recipe.puzzle, 0);
        while let Some(deepest) = requests.iter().map(|request| request.depth).max() {
            let odds = |request: &Request| {
                puzzle.solvable_boards() / self.size(request.depth).unwrap_or(1) as f64
            };
            let odds = requests.iter().map(odds).sum::<f64>() / requests.len() as f64;
            let tries = ((odds / 2.0) as usize)
                .min(MAX_SAMPLES / requests.len())
                .max(1);
            let mut tiles = vec![0; requests.len() * tries * puzzle.cells()];
            for (at, board) in tiles.chunks_mut(puzzle.cells()).enumerate() {
                puzzle.draw(
                    true,
                    &mut requests[at / tries].random(round + (at % tries) as u64),
                    board,
                );
            }
            let context = self.context(
                &requests[0],
                odds / (requests.len() * tries) as f64,
                observer,
            );
            let found = self.measure(&tiles, deepest, context)?;
            let mut tried = found
                .chunks(tries)
                .zip(tiles.chunks(tries * puzzle.cells()));
            requests.retain_mut(|request| {
                let (found, boards) = tried.next().expect("each request has its tries");
                let hit = found
                    .iter()
                    .zip(boards.chunks(puzzle.cells()))
                    .find(|((steps, _), _)| *steps == Some(request.depth));
                hit.map(|(_, board)| request.tiles.copy_from_slice(board))
                    .is_none()
            });
            round += tries as u64;
        }
        Ok(())
    }

    /// In each round a board takes a walk too short to pass its depth, and stays there unless that
    /// is nearer the goal. Returns the climbs that have not arrived.
    fn climb<'t>(
        &self,
        mut climbs: Vec<Climb<'t>>,
        rounds: std::ops::Range<u64>,
        observer: &dyn Observer,
    ) -> Result<Vec<Climb<'t>>> {
        let puzzle = &self.recipe.puzzle;
        for round in rounds {
            let Some(first) = climbs.first() else { break };
            let context = self.context(&first.request, 8.0 / climbs.len() as f64, observer);
            let walk = |Climb {
                            request,
                            reached,
                            misses,
                            ..
                        }: &Climb| {
                let (mut tiles, gap) = (narrow(request.tiles), request.depth - reached);
                puzzle.random_walk(
                    (gap >> misses).max(2).min(gap),
                    &mut request.random(round),
                    &mut tiles,
                );
                tiles.into_iter().map(u32::from)
            };
            let tiles: Vec<u32> = climbs.iter().flat_map(walk).collect();
            let found = self.measure(&tiles, u32::MAX, context)?;
            for ((climb, board), (steps, seconds)) in climbs
                .iter_mut()
                .zip(tiles.chunks(puzzle.cells()))
                .zip(found)
            {
                (climb.misses, climb.seconds) = (climb.misses + 1, climb.seconds + seconds);
                if let Some(steps) =
                    steps.filter(|&steps| steps >= climb.reached || climb.misses > MAX_MISSES)
                {
                    climb.request.tiles.copy_from_slice(board);
                    (climb.reached, climb.misses) = (steps, 0);
                }
            }
            climbs.retain(|climb| climb.reached < climb.request.depth);
            let is_late = |climb: &&Climb| {
                self.recipe
                    .time_limit
                    .is_some_and(|limit| climb.seconds > limit.as_secs_f64())
            };
            if let Some(late) = climbs.iter().find(is_late) {
                return Err(self.out_of_time(late.request.depth));
            }
        }
        Ok(climbs)
    }

    /// Tells the solver what is to come: `batches` like this one for each case from `request` on.
    fn context<'o>(
        &self,
        request: &Request,
        batches: f64,
        observer: &'o dyn Observer,
    ) -> Context<'o> {
        let case = request.key[1];
        Context {
            first_case: case + 1,
            batches_to_come: (self.recipe.count - case) as f64 * batches,
            ..Context::alone(observer)
        }
    }

    /// The steps of each board unless they are over `limit`, and the seconds that finding out took.
    fn measure(
        &self,
        tiles: &[u32],
        limit: u32,
        context: Context,
    ) -> Result<Vec<(Option<u32>, f64)>> {
        let (puzzle, mut boards, mut labels) = (&self.recipe.puzzle, Boards::new(), Vec::new());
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
        let deepest = self.first + self.levels.len() as u32 - 1;
        // Passing over a board that took too long would make the cases depend on the machine.
        let answers =
            self.solver
                .solve_in(&boards, &query, context, &mut |answers, mut range| {
                    let is_late = range.any(|index| answers.get(index).status() == Status::GaveUp);
                    if is_late {
                        Err(self.out_of_time(deepest))
                    } else {
                        Ok(())
                    }
                })?;
        Ok(answers
            .iter()
            .map(|answer| (answer.steps(), answer.seconds()))
            .collect())
    }

    fn out_of_time(&self, depth: u32) -> Error {
        let shape = self.recipe.puzzle.shape();
        Error::TimeLimit(crate::base::error::TimeLimitError::AtDepth {
            shape: shape.to_string(),
            depth,
        })
    }
}
