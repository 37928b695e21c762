//! How many boards lie at each distance from the goal.

use std::ops::ControlFlow;

use foldhash::HashMap;

use super::{Solver, searchable};
use crate::base::{Error, Observer, Result};
use crate::engine::puzzle::{Boards, Packed, Puzzle};
use crate::engine::search::{
    Bfs, BfsBoard, BitmapBfs, FrontierBfs, Next, Pattern, StateSpace, Table, View,
};
use crate::engine::tables::announced;

/// A search may take this much memory under any cap.
const MIN_BYTES: u64 = 1 << 20;
/// The most boards of a last level that are listed.
const MAX_LISTED: usize = 1 << 16;
/// The levels to come are forecast once one has this many boards, as their growth has settled by then.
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
        let too_many = || {
            Error::Usage(format!(
                "the last level has more than {MAX_LISTED} boards, too many to list"
            ))
        };
        let mut boards = Boards::new();
        self.farthest
            .as_ref()
            .ok_or_else(too_many)?
            .iter()
            .for_each(|tiles| boards.push(puzzle, tiles));
        Ok(boards)
    }
}

/// Refuses work that needs more than `memory` bytes. A little is allowed under any cap.
pub(super) fn ensure_fits(work: impl FnOnce() -> String, needed: f64, memory: u64) -> Result<()> {
    if needed <= memory.max(MIN_BYTES) as f64 {
        return Ok(());
    }
    Err(Error::Memory {
        work: work().into(),
        needed,
        allowed: memory,
    })
}

/// What a search from a goal found.
pub(super) struct Levels {
    pub(super) counts: Vec<u64>,
    pub(super) last: Option<Vec<Vec<u8>>>,
    distances: Distances,
    /// About how much memory the distances take.
    pub(super) bytes: f64,
}

enum Distances {
    Listed(HashMap<Vec<u8>, u32>),
    Table(Box<Table>, View),
}

impl Levels {
    /// Whether a board is at `depth`, given that it is there or two steps farther. Always false
    /// unless the search kept its distances.
    pub(super) fn is_at(&self, tiles: &[u8], depth: u32) -> bool {
        match &self.distances {
            Distances::Listed(depths) => depths.get(tiles) == Some(&depth),
            Distances::Table(table, view) => {
                let viewed = table.through(view);
                viewed.depth_mod_4(&viewed.entry_of(|cell| tiles[cell])) == depth % 4
            }
        }
    }
}

/// The pattern of all of a puzzle's tiles and a view that leads to it, if a bitmap can hold this many.
pub(super) fn complete_pattern(puzzle: &Puzzle) -> Option<(Pattern, View)> {
    let (standard, mut views) =
        (puzzle.cells() <= Pattern::MAX_CELLS).then(|| View::all(puzzle))?;
    Some((Pattern::complete(&standard)?, views.swap_remove(0)))
}

/// A search of all boards within `limit` steps of a goal. It is a frontier search where they are
/// few, and a bitmap search where they are a fair share of all boards.
pub(super) struct CensusSearch<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) limit: u32,
    pub(super) keeps_distances: bool,
    pub(super) memory: u64,
    pub(super) observer: &'a dyn Observer,
}

impl CensusSearch<'_> {
    pub(super) fn run(&self) -> Result<Levels> {
        let bitmap = complete_pattern(self.puzzle);
        let bitmap_bytes = bitmap.as_ref().map_or(f64::INFINITY, |(all, _)| {
            all.bitmap_bytes() * if self.keeps_distances { 2.0 } else { 1.0 } + all.index_bytes()
        });
        let bitmap = bitmap.filter(|_| bitmap_bytes <= self.memory as f64);
        let bitmap_seconds = bitmap
            .as_ref()
            .map_or(f64::INFINITY, |(all, _)| all.seconds());
        let by_frontier = if self.puzzle.is_packable() {
            Self::by_frontier::<Packed>
        } else {
            Self::by_frontier::<Box<[u8]>>
        };
        let frontier_bytes = match announced(&self.name(), 0.0, 0.0, None, self.observer, || {
            by_frontier(self, bitmap_seconds)
        })? {
            ControlFlow::Break(levels) => return Ok(levels),
            ControlFlow::Continue(bytes) => bytes,
        };
        if let Some((all, view)) = bitmap {
            return announced(
                &self.name(),
                bitmap_bytes,
                bitmap_seconds,
                None,
                self.observer,
                || self.by_bitmap(&all, view),
            );
        }
        // No way of counting all boards needs less than a bit for each.
        let least = if self.limit == u32::MAX {
            self.puzzle.solvable_boards() / 8.0
        } else {
            f64::INFINITY
        };
        let otherwise = if least > self.memory as f64 && bitmap_bytes.is_infinite() {
            least
        } else {
            bitmap_bytes
        };
        Err(Error::Memory {
            work: self.name().into(),
            needed: frontier_bytes.min(otherwise),
            allowed: self.memory,
        })
    }

    fn name(&self) -> String {
        match self.limit {
            u32::MAX => format!("a search of all {} boards", self.puzzle.shape()),
            limit => format!(
                "a search of the {} boards within --max-steps {limit}",
                self.puzzle.shape()
            ),
        }
    }

    /// Breaks with the levels, unless this search would not fit in memory, or would take longer
    /// than `max_seconds`. Then it gives the bytes that it would need.
    fn by_frontier<B: BfsBoard>(&self, max_seconds: f64) -> Result<ControlFlow<Levels, f64>> {
        let (puzzle, mut depths, mut too_costly) = (self.puzzle, HashMap::default(), None);
        let bytes_per_distance = if self.keeps_distances {
            (puzzle.cells() + 96) as f64
        } else {
            0.0
        };
        let (mut frontier, solvable) = (
            FrontierBfs::<B>::new(puzzle, None),
            puzzle.solvable_boards(),
        );
        frontier.run(self.observer, |frontier| {
            if self.keeps_distances {
                depths.extend(
                    frontier
                        .level()
                        .iter()
                        .map(|board| (board.to_tiles(puzzle), frontier.depth())),
                );
            }
            if frontier.depth() == self.limit {
                return Ok(Next::Stop);
            }
            let is_forecast = frontier.level().len() >= FORECAST_FROM;
            let (to_come, widest) = if is_forecast {
                self.forecast(frontier, solvable - frontier.reached())
            } else {
                (0.0, 0.0)
            };
            let expected = frontier.reached() + to_come;
            let bytes = expected * bytes_per_distance
                + frontier
                    .bytes_for_level(widest)
                    .max(frontier.bytes_to_advance());
            if bytes > self.memory.max(MIN_BYTES) as f64
                || to_come * SECONDS_PER_FRONTIER_BOARD > max_seconds
            {
                too_costly = Some(bytes);
                return Ok(Next::Stop);
            }
            Ok(Next::Advance {
                expected: if is_forecast { expected } else { solvable },
            })
        })?;
        if let Some(bytes) = too_costly {
            return Ok(ControlFlow::Continue(bytes));
        }
        let last = Some(frontier.level()).filter(|level| level.len() <= MAX_LISTED);
        Ok(ControlFlow::Break(Levels {
            counts: frontier.counts().to_vec(),
            last: last.map(|level| level.iter().map(|board| board.to_tiles(puzzle)).collect()),
            distances: Distances::Listed(depths),
            bytes: frontier.reached() * bytes_per_distance,
        }))
    }

    /// About how many of the `left` boards the levels to come hold, and the widest of them.
    fn forecast<B: BfsBoard>(&self, frontier: &FrontierBfs<B>, left: f64) -> (f64, f64) {
        let levels = frontier
            .forecast()
            .take((self.limit - frontier.depth()) as usize);
        let (boards, widest) = levels.fold((0.0, 0.0_f64), |(sum, widest), size| {
            (sum + size, widest.max(size))
        });
        // On a rectangle the widest level holds about a tenth of all boards.
        let is_whole_rectangle = self.limit == u32::MAX && self.puzzle.shape().is_rectangle();
        if is_whole_rectangle || boards > left {
            (left, left / 10.0)
        } else {
            (boards, widest)
        }
    }

    fn by_bitmap(&self, all: &Pattern, view: View) -> Result<Levels> {
        let mut bfs = BitmapBfs::new(StateSpace::new(all, None), self.keeps_distances, MAX_LISTED)?;
        bfs.run_to(self.limit, self.observer)?;
        let (counts, last) = (bfs.counts().to_vec(), bfs.last_boards(self.puzzle, &view));
        let distances = bfs
            .into_table()?
            .map_or(Distances::Listed(HashMap::default()), |table| {
                Distances::Table(table.into(), view)
            });
        Ok(Levels {
            counts,
            last,
            distances,
            bytes: all.bitmap_bytes(),
        })
    }
}

impl Solver {
    /// Counts the boards at each distance from the goal, up to `max_steps`.
    ///
    /// A census that cannot fit in memory is refused at once, with [`Error::Memory`].
    pub fn census(
        &self,
        puzzle: &Puzzle,
        max_steps: Option<u32>,
        observer: &dyn Observer,
    ) -> Result<Census> {
        searchable(puzzle)?;
        let limit = max_steps.unwrap_or(u32::MAX);
        let search = CensusSearch {
            puzzle,
            limit,
            keeps_distances: false,
            memory: self.free_memory(),
            observer,
        };
        let Levels { counts, last, .. } = self.pool.run(0, observer, || search.run())?;
        let labelled = |tiles: &Vec<u8>| {
            tiles
                .iter()
                .map(|&tile| puzzle.label(tile.into()))
                .collect()
        };
        let mut farthest: Option<Vec<Vec<u32>>> =
            last.map(|boards| boards.iter().map(labelled).collect());
        farthest
            .iter_mut()
            .for_each(|boards| boards.sort_unstable());
        Ok(Census { counts, farthest })
    }
}
