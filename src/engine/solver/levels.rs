//! The boards at each distance from the goal, from which `generate` draws its cases.
//!
//! Seeded cases depend on which levels are listed and in what order. So both follow from the puzzle
//! alone, never from the memory or the threads available, and neither may change.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::census::{complete_pattern, ensure_fits};
use super::{Solver, searchable};
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Packed, Puzzle};
use crate::engine::search::{Bfs, BfsBoard, BitmapBfs, FrontierBfs, Next, StateSpace};
use crate::engine::tables::announced;

/// A puzzle of up to 16 cells and this many boards is *small*, and all its levels are counted.
const MAX_SMALL_BOARDS: f64 = (1_u64 << 33) as f64;
/// A small puzzle's levels are listed if they have at most this many boards.
const MAX_SMALL_WIDTH: usize = 1 << 21;

/// What is known of the boards at one distance.
pub(crate) enum Level {
    /// The tiles of each, with the boards in lexicographic order.
    Listed(Vec<u8>),
    /// How many there are, which is a fair share of all.
    Counted(u64),
    /// It lies beyond the listed levels of a large puzzle.
    Unknown,
}

struct Lister<'a> {
    puzzle: &'a Puzzle,
    depths: RangeInclusive<u32>,
    memory: u64,
    observer: &'a dyn Observer,
    /// The levels found so far, from the start of `depths`.
    levels: Vec<Level>,
    greatest: Option<u32>,
}

impl Solver {
    /// The levels at `depths`, as far as they are known, and the puzzle's greatest depth if they go past that.
    pub(crate) fn levels(
        &self,
        puzzle: &Puzzle,
        depths: RangeInclusive<u32>,
        observer: &dyn Observer,
    ) -> Result<(Vec<Level>, Option<u32>)> {
        searchable(puzzle)?;
        let lister = Lister {
            puzzle,
            depths,
            memory: self.free_memory(),
            observer,
            levels: Vec::new(),
            greatest: None,
        };
        self.pool.run(0, observer, || lister.run())
    }
}

/// A number that orders packed boards as their lists of tiles are ordered.
fn lexicographic(board: &Packed) -> u64 {
    const LOW: u64 = 0x0F0F_0F0F_0F0F_0F0F;
    ((board.0 & LOW) << 4 | (board.0 >> 4 & LOW)).swap_bytes()
}

impl Lister<'_> {
    fn run(mut self) -> Result<(Vec<Level>, Option<u32>)> {
        let (puzzle, name, observer) = (self.puzzle, self.name(), self.observer);
        let is_small = puzzle.is_packable() && puzzle.all_boards() <= MAX_SMALL_BOARDS;
        announced(&name, 0.0, 0.0, None, observer, || {
            if puzzle.is_packable() {
                let width = if is_small { MAX_SMALL_WIDTH } else { 1 << 20 };
                self.by_frontier::<Packed>(width, |boards| {
                    boards.par_sort_unstable_by_key(lexicographic)
                })
            } else {
                self.by_frontier::<Box<[u8]>>((1 << 22) / puzzle.cells(), |boards| {
                    boards.par_sort_unstable()
                })
            }
        })?;
        if is_small && self.greatest.is_none() && self.depths.contains(&self.next_depth()) {
            self.by_bitmap()?;
        }
        Ok((self.levels, self.greatest))
    }

    fn name(&self) -> String {
        format!("a list of the {} boards by depth", self.puzzle.shape())
    }

    fn next_depth(&self) -> u32 {
        self.depths.start() + self.levels.len() as u32
    }

    /// Refuses to go on unless `bytes` fit in memory beside the levels listed so far.
    fn reserve(&self, bytes: f64) -> Result<()> {
        let listed = self.levels.iter().map(|level| {
            if let Level::Listed(tiles) = level {
                tiles.len()
            } else {
                0
            }
        });
        ensure_fits(
            || self.name(),
            bytes + listed.sum::<usize>() as f64,
            self.memory,
        )
    }

    /// Lists the levels up to and including the first of more than `width` boards.
    fn by_frontier<B: BfsBoard>(&mut self, width: usize, sort: impl Fn(&mut [B])) -> Result<()> {
        let (puzzle, mut frontier) = (self.puzzle, FrontierBfs::<B>::new(self.puzzle, None));
        let ran_out = frontier.run(self.observer, |frontier| {
            let (depth, boards) = (frontier.depth(), frontier.level().len());
            if self.depths.contains(&depth) {
                let (mut level, mut tiles) = (
                    frontier.level().to_vec(),
                    Vec::with_capacity(boards * puzzle.cells()),
                );
                sort(&mut level);
                level
                    .iter()
                    .for_each(|board| tiles.extend(board.to_tiles(puzzle)));
                self.levels.push(Level::Listed(tiles));
            }
            if depth == *self.depths.end() || boards > width {
                return Ok(Next::Stop);
            }
            self.reserve(frontier.bytes_to_advance())?;
            Ok(Next::Advance {
                expected: 4.0 * width as f64,
            })
        })?;
        self.greatest = ran_out.then(|| frontier.depth());
        Ok(())
    }

    /// Counts the remaining levels of a small puzzle, and lists the narrow ones.
    fn by_bitmap(&mut self) -> Result<()> {
        let (puzzle, observer) = (self.puzzle, self.observer);
        let (all, view) = complete_pattern(puzzle).expect("a small puzzle has at most 12 tiles");
        let bytes = all.bitmap_bytes() + all.index_bytes() + 96.0 * MAX_SMALL_WIDTH as f64;
        self.reserve(bytes)?;
        announced(&self.name(), bytes, all.seconds(), None, observer, || {
            let mut bfs = BitmapBfs::new(StateSpace::new(&all, None), false, MAX_SMALL_WIDTH)?;
            for depth in self.next_depth()..=*self.depths.end() {
                bfs.run_to(depth, observer)?;
                let Some(&count) = bfs.counts().get(depth as usize) else {
                    self.greatest = Some(bfs.depth());
                    break;
                };
                self.levels.push(bfs.last_boards(puzzle, &view).map_or(
                    Level::Counted(count),
                    |mut boards| {
                        boards.par_sort_unstable();
                        Level::Listed(boards.concat())
                    },
                ));
                self.reserve(bytes)?;
            }
            Ok(())
        })
    }
}
