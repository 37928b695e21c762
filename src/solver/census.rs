//! How many boards lie at each distance from the goal.

use foldhash::HashMap;

use super::{Solver, searchable};
use crate::puzzle::{Boards, Packed, Puzzle};
use crate::search::{Frontier, Pattern, Position, Space, Sweep, Table, View};
use crate::tables::announced;
use crate::{Error, Event, Observer, Result};

/// The most boards of a last level that are listed.
const MAX_LISTED: usize = 1 << 16;
/// Levels are forecast once one has this many boards, and growth has settled.
const FORECAST_FROM: usize = 2000;
const SECONDS_PER_FRONTIER_BOARD: f64 = 2e-7;

/// The result of [`Solver::census`].
#[non_exhaustive]
pub struct Census {
    /// How many boards are 0 steps from the goal, how many are 1, and so on.
    pub counts: Vec<u64>,
    /// The boards of the last level counted, each as its tiles in reading order, sorted. `None` if
    /// there are more than 65,536.
    pub farthest: Option<Vec<Vec<u32>>>,
}

impl Census {
    pub(crate) fn farthest_boards(&self, puzzle: &Puzzle) -> Result<Boards> {
        let too_many =
            || Error::Usage(format!("the last level has more than {MAX_LISTED} boards, too many to list"));
        let mut boards = Boards::new();
        self.farthest.as_ref().ok_or_else(too_many)?.iter().for_each(|tiles| boards.push(puzzle, tiles));
        Ok(boards)
    }
}

/// What a search from a goal found.
pub(super) struct Survey {
    pub(super) counts: Vec<u64>,
    pub(super) last: Option<Vec<Vec<u8>>>,
    distances: Distances,
}

enum Distances {
    Forgotten,
    Listed(HashMap<Vec<u8>, u32>),
    Table(Box<Table>, View),
}

impl Survey {
    /// Whether a board is at `depth`, given that it is there or two steps farther. Always false
    /// unless the survey kept its distances.
    pub(super) fn is_at(&self, tiles: &[u8], depth: u32) -> bool {
        match &self.distances {
            Distances::Forgotten => false,
            Distances::Listed(depths) => depths.get(tiles) == Some(&depth),
            Distances::Table(table, view) => {
                let viewed = table.seen_by(view);
                viewed.phase(&viewed.mark(|cell| tiles[cell])) == depth % 4
            }
        }
    }
}

/// A search of all boards within `limit` steps of a goal, by frontier where they are few and by
/// bitmap where they are a fair share of all.
pub(super) struct Surveyor<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) limit: u32,
    pub(super) keeps_distances: bool,
    pub(super) memory: u64,
    pub(super) observer: &'a dyn Observer,
}

impl Surveyor<'_> {
    pub(super) fn run(&self) -> Result<Survey> {
        if self.puzzle.is_packable() { self.run_with::<Packed>() } else { self.run_with::<Box<[u8]>>() }
    }

    fn name(&self) -> String {
        match self.limit {
            u32::MAX => format!("a search of all {} boards", self.puzzle.shape()),
            limit => format!("a search of the {} boards within --max-steps {limit}", self.puzzle.shape()),
        }
    }

    fn run_with<B: Position>(&self) -> Result<Survey> {
        let framed = (self.puzzle.cells() <= Pattern::MAX_CELLS).then(|| View::all(self.puzzle));
        let bitmap =
            framed.and_then(|(frame, mut views)| Some((Pattern::complete(&frame)?, views.swap_remove(0))));
        let bitmap_bytes = bitmap.as_ref().map_or(f64::INFINITY, |(all, _)| {
            all.bitmap_bytes() * if self.keeps_distances { 2.0 } else { 1.0 } + all.index_bytes()
        });
        let bitmap = bitmap.filter(|_| bitmap_bytes <= self.memory as f64);
        let bitmap_seconds = bitmap.as_ref().map_or(f64::INFINITY, |(all, _)| all.seconds());

        let (mut frontier, mut depths) = (Frontier::<B>::new(self.puzzle), HashMap::default());
        let total = self.puzzle.solvable_boards();
        let mut frontier_bytes = 0.0;
        let is_done = announced(&self.name(), 0.0, 0.0, None, self.observer, || {
            loop {
                if self.keeps_distances {
                    depths.extend(
                        frontier.level().iter().map(|board| (board.to_tiles(self.puzzle), frontier.depth())),
                    );
                }
                let seen = frontier.counts().iter().sum::<u64>() as f64;
                let mut expected = f64::INFINITY;
                if frontier.level().len() >= FORECAST_FROM {
                    let (boards, widest) = self.forecast(&frontier, total - seen);
                    expected = seen + boards;
                    let kept =
                        if self.keeps_distances { expected * (self.puzzle.cells() + 96) as f64 } else { 0.0 };
                    frontier_bytes = kept + widest * 6.0 * B::bytes(self.puzzle) as f64;
                    if frontier_bytes > self.memory as f64
                        || boards * SECONDS_PER_FRONTIER_BOARD > bitmap_seconds
                    {
                        return Ok(false);
                    }
                }
                if frontier.depth() == self.limit || !frontier.advance(|board| board, self.observer)? {
                    return Ok(true);
                }
                self.observer
                    .notice(Event::Level { depth: frontier.depth(), share: seen / expected.min(total) });
            }
        })?;
        if is_done {
            let last = Some(frontier.level()).filter(|level| level.len() <= MAX_LISTED);
            let last = last.map(|level| level.iter().map(|board| board.to_tiles(self.puzzle)).collect());
            return Ok(Survey {
                counts: frontier.counts().to_vec(),
                last,
                distances: Distances::Listed(depths),
            });
        }
        drop((frontier, depths));
        match bitmap {
            Some((all, view)) => {
                announced(&self.name(), bitmap_bytes, bitmap_seconds, None, self.observer, || {
                    self.sweep(&all, view)
                })
            }
            None => {
                // No way of counting them all needs less than a bit a board.
                let least = if self.limit == u32::MAX { total / 8.0 } else { f64::INFINITY };
                let needed = frontier_bytes.min(bitmap_bytes);
                let needed = if least > self.memory as f64 && bitmap_bytes.is_infinite() {
                    needed.min(least)
                } else {
                    needed
                };
                Err(Error::Memory { work: self.name(), needed, allowed: self.memory })
            }
        }
    }

    /// About how many of the `left` boards the levels to come hold, and the widest of them.
    fn forecast<B: Position>(&self, frontier: &Frontier<B>, left: f64) -> (f64, f64) {
        let levels = frontier.forecast().take((self.limit - frontier.depth()) as usize);
        let (boards, widest) =
            levels.fold((0.0, 0.0_f64), |(sum, widest), size| (sum + size, widest.max(size)));
        // On an open board the widest level holds about a tenth of all.
        let is_open = self.limit == u32::MAX && self.puzzle.shape().is_rectangle();
        if is_open || boards > left { (left, left / 10.0) } else { (boards, widest) }
    }

    fn sweep(&self, all: &Pattern, view: View) -> Result<Survey> {
        let mut sweep = Sweep::new(Space::new(all, None), self.keeps_distances, MAX_LISTED)?;
        sweep.run(self.limit, self.observer)?;
        let mut tile_of = [0; 64];
        for (cell, &tile) in self.puzzle.goal_numbers().iter().enumerate() {
            tile_of[all.frame().goal_numbers()[usize::from(view.image[cell])] as usize] = tile as u8;
        }
        let unframe = |framed: &Vec<u8>| {
            (0..framed.len())
                .map(|cell| tile_of[usize::from(framed[usize::from(view.image[cell])])])
                .collect()
        };
        let (counts, last) =
            (sweep.counts().to_vec(), sweep.last_boards().map(|boards| boards.iter().map(unframe).collect()));
        let distances =
            sweep.into_table()?.map_or(Distances::Forgotten, |table| Distances::Table(table.into(), view));
        Ok(Survey { counts, last, distances })
    }
}

impl Solver {
    /// Counts the boards at each distance from the goal, up to `max_steps`.
    ///
    /// A census that cannot fit in memory is refused at once, with [`Error::Memory`].
    pub fn census(&self, puzzle: &Puzzle, max_steps: Option<u32>, observer: &dyn Observer) -> Result<Census> {
        searchable(puzzle)?;
        let limit = max_steps.unwrap_or(u32::MAX);
        let surveyor =
            Surveyor { puzzle, limit, keeps_distances: false, memory: self.free_memory(), observer };
        let Survey { counts, last, .. } = self.crew.run(0, observer, || surveyor.run())?;
        let labelled = |tiles: &Vec<u8>| tiles.iter().map(|&tile| puzzle.label(tile.into())).collect();
        let mut farthest: Option<Vec<Vec<u32>>> = last.map(|boards| boards.iter().map(labelled).collect());
        farthest.iter_mut().for_each(|boards| boards.sort_unstable());
        Ok(Census { counts, farthest })
    }
}
