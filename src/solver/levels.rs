//! The boards at each distance from the goal, for drawing from.
//!
//! Seeded cases depend on which levels are listed and in what order. So both follow from the puzzle
//! alone, never from the memory or threads at hand, and neither may change.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::{Solver, searchable};
use crate::puzzle::{Packed, Puzzle};
use crate::search::{Frontier, Pattern, Position, Space, Sweep};
use crate::tables::announced;
use crate::{Error, Event, Observer, Result};

/// A puzzle of up to 16 cells and so many arrangements is *small*: all its levels are counted.
const MAX_SMALL_BOARDS: f64 = (1_u64 << 33) as f64;
/// A small puzzle's levels are listed up to this width.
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
    /// The first few of `depths`.
    levels: Vec<Level>,
}

impl Solver {
    /// The level at each of `depths`. It is an error if one is known to be empty.
    pub(crate) fn levels(
        &self,
        puzzle: &Puzzle,
        depths: RangeInclusive<u32>,
        observer: &dyn Observer,
    ) -> Result<Vec<Level>> {
        searchable(puzzle)?;
        let lister = Lister { puzzle, depths, memory: self.free_memory(), observer, levels: Vec::new() };
        self.crew.run(0, observer, || lister.run())
    }
}

/// The error for a depth beyond a puzzle's greatest.
pub(crate) fn too_deep(puzzle: &Puzzle, greatest: u32) -> Error {
    Error::Usage(format!(
        "no {} board is more than {greatest} steps from the goal: lower --depth",
        puzzle.shape()
    ))
}

/// A number that orders packed boards as their lists of tiles are ordered.
fn lexicographic(board: &Packed) -> u64 {
    const LOW: u64 = 0x0F0F_0F0F_0F0F_0F0F;
    ((board.0 & LOW) << 4 | (board.0 >> 4 & LOW)).swap_bytes()
}

impl Lister<'_> {
    fn run(mut self) -> Result<Vec<Level>> {
        let (puzzle, name, observer) = (self.puzzle, self.name(), self.observer);
        let is_small = puzzle.is_packable() && puzzle.all_boards() <= MAX_SMALL_BOARDS;
        announced(&name, 0.0, 0.0, None, observer, || {
            if puzzle.is_packable() {
                let width = if is_small { MAX_SMALL_WIDTH } else { 1 << 20 };
                self.spread::<Packed>(width, |boards| boards.par_sort_unstable_by_key(lexicographic))
            } else {
                self.spread::<Box<[u8]>>((1 << 22) / puzzle.cells(), |boards| boards.par_sort_unstable())
            }
        })?;
        if is_small && self.depths.contains(&self.next_depth()) {
            self.sweep()?;
        }
        self.levels.resize_with(self.depths.count(), || Level::Unknown);
        Ok(self.levels)
    }

    fn name(&self) -> String {
        format!("a list of the {} boards by depth", self.puzzle.shape())
    }

    fn next_depth(&self) -> u32 {
        self.depths.start() + self.levels.len() as u32
    }

    /// Refuses to take so many bytes beside the lists.
    fn reserve(&self, bytes: f64) -> Result<()> {
        let listed =
            self.levels.iter().map(|level| if let Level::Listed(tiles) = level { tiles.len() } else { 0 });
        let needed = bytes + listed.sum::<usize>() as f64;
        if needed > self.memory as f64 {
            return Err(Error::Memory { work: self.name(), needed, allowed: self.memory });
        }
        Ok(())
    }

    /// Lists the levels up to and including the first of more than `width` boards.
    fn spread<B: Position>(&mut self, width: usize, sort: impl Fn(&mut [B])) -> Result<()> {
        let mut frontier = Frontier::<B>::new(self.puzzle);
        loop {
            let (depth, boards) = (frontier.depth(), frontier.level().len());
            if self.depths.contains(&depth) {
                let (mut level, mut tiles) =
                    (frontier.level().to_vec(), Vec::with_capacity(boards * self.puzzle.cells()));
                sort(&mut level);
                level.iter().for_each(|board| tiles.extend(board.to_tiles(self.puzzle)));
                self.levels.push(Level::Listed(tiles));
            }
            if depth == *self.depths.end() || boards > width {
                return Ok(());
            }
            self.reserve(frontier.forecast().next().unwrap_or(0.0) * 6.0 * B::bytes(self.puzzle) as f64)?;
            if !frontier.advance(|board| board, self.observer)? {
                return Err(too_deep(self.puzzle, depth));
            }
            self.observer.notice(Event::Level { depth: depth + 1, share: boards as f64 / width as f64 });
        }
    }

    /// Counts the remaining levels of a small puzzle, and lists the narrow ones.
    fn sweep(&mut self) -> Result<()> {
        let (puzzle, observer) = (self.puzzle, self.observer);
        let blanks: Vec<usize> =
            (0..puzzle.cells()).filter(|&cell| puzzle.goal_numbers()[cell] == 0).collect();
        let all =
            Pattern::complete(&puzzle.with_blanks_at(&blanks)).expect("a small puzzle has at most 12 tiles");
        // The pattern numbers the goal's tiles in reading order.
        let tile_of: Vec<u8> =
            [0].into_iter().chain(puzzle.small_goal().into_iter().filter(|&tile| tile != 0)).collect();
        let bytes = all.bitmap_bytes() + all.index_bytes() + 96.0 * MAX_SMALL_WIDTH as f64;
        self.reserve(bytes)?;
        announced(&self.name(), bytes, all.seconds(), None, observer, || {
            let mut sweep = Sweep::new(Space::new(&all, None), false, MAX_SMALL_WIDTH)?;
            for depth in self.next_depth()..=*self.depths.end() {
                sweep.run(depth, observer)?;
                let counts = sweep.counts();
                let &count =
                    counts.get(depth as usize).ok_or_else(|| too_deep(puzzle, counts.len() as u32 - 1))?;
                self.levels.push(sweep.last_boards().map_or(Level::Counted(count), |mut boards| {
                    boards.iter_mut().flatten().for_each(|tile| *tile = tile_of[usize::from(*tile)]);
                    boards.par_sort_unstable();
                    Level::Listed(boards.concat())
                }));
                self.reserve(bytes)?;
            }
            Ok(())
        })
    }
}
