//! The boards at each distance from the goal, from which `generate` draws its cases.
//!
//! Seeded cases depend on which levels are listed and in what order. So both follow from the puzzle
//! alone, never from the memory or the threads available, and neither may change.
//!
//! A *level* is the boards at one distance, its *depth*. Its *width* is how many boards it has. A
//! puzzle is *packable* if it has at most 16 cells.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::census::ensure_fits;
use super::{Solver, check_search};
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Packed, Puzzle};
use crate::engine::search::{Bfs, BfsBoard, FrontierBfs, Next, WholeSearch};
use crate::engine::tables::Announcement;

/// A packable puzzle with at most this many boards is *small*, and all its levels are counted.
const MAX_SMALL_BOARDS: f64 = (1_u64 << 33) as f64;
/// The same limit for a puzzle that is not classic, whose search is slower.
const MAX_SMALL_COLOURED_BOARDS: f64 = (1_u64 << 29) as f64;
/// A small puzzle's levels are listed if they have at most this many boards.
const MAX_SMALL_WIDTH: usize = 1 << 21;
/// Another packable puzzle's levels are listed up to the first with more boards than this.
const MAX_PACKED_WIDTH: usize = 1 << 20;
/// A larger puzzle's levels are listed up to the first whose boards have more cells than this in
/// all.
const MAX_LEVEL_CELLS: usize = 1 << 22;
/// About how much memory each board takes while a level of a bitmap search is listed.
const BYTES_PER_LISTED_BOARD: f64 = 96.0;

/// What is known of the boards at one distance.
pub(crate) enum Level {
    /// The tiles of each, with the boards in lexicographic order.
    Listed(Vec<u8>),
    /// How many there are. They are too many to list, and so a fair share of all boards.
    Counted(u64),
    /// It lies beyond the listed levels of a large puzzle.
    Unknown,
}

/// Finds a puzzle's levels at some depths.
struct Lister<'a> {
    puzzle: &'a Puzzle,
    depths: RangeInclusive<u32>,
    memory: u64,
    observer: &'a dyn Observer,
    /// The levels found so far, from the start of `depths`.
    levels: Vec<Level>,
    /// The puzzle's greatest depth, once the search has gone past it.
    greatest: Option<u32>,
}

impl Solver {
    /// The levels at `depths`, as far as they are known, and the puzzle's greatest depth if they go
    /// past that.
    pub(crate) fn levels(
        &self,
        puzzle: &Puzzle,
        depths: RangeInclusive<u32>,
        observer: &dyn Observer,
    ) -> Result<(Vec<Level>, Option<u32>)> {
        check_search(puzzle)?;
        let lister = Lister {
            puzzle,
            depths,
            memory: self.free_memory(),
            observer,
            levels: Vec::new(),
            greatest: None,
        };
        self.pool.run_first(observer, || lister.run())
    }
}

/// A number that orders packed boards as their lists of tiles are ordered.
fn lexicographic(board: &Packed) -> u64 {
    const LOW: u64 = 0x0F0F_0F0F_0F0F_0F0F;
    // Reversing the cells within each byte, and then the bytes, puts the first cell highest.
    let swapped_pairs = (board.0 & LOW) << 4 | (board.0 >> 4 & LOW);
    swapped_pairs.swap_bytes()
}

impl Lister<'_> {
    /// Finds the first levels by a frontier search, and for a small puzzle the rest by a bitmap
    /// search. Returns what [`Solver::levels`] does.
    fn run(mut self) -> Result<(Vec<Level>, Option<u32>)> {
        let name = self.name();
        Announcement::named(&name).around(self.observer, || self.list_first_levels())?;
        let has_levels_left = self.greatest.is_none() && self.depths.contains(&self.next_depth());
        if self.is_small() && has_levels_left {
            self.by_bitmap()?;
        }
        Ok((self.levels, self.greatest))
    }

    fn is_small(&self) -> bool {
        let max_boards = if self.puzzle.is_classic() {
            MAX_SMALL_BOARDS
        } else {
            MAX_SMALL_COLOURED_BOARDS
        };
        self.puzzle.is_packable() && self.puzzle.all_boards() <= max_boards
    }

    /// What the work is called in messages.
    fn name(&self) -> String {
        format!("a list of the {} boards by depth", self.puzzle.shape())
    }

    /// The depth of the first level that is wanted and not yet found.
    fn next_depth(&self) -> u32 {
        self.depths.start() + self.levels.len() as u32
    }

    /// Refuses to go on unless `bytes` fit in memory beside the levels listed so far.
    fn check_room_for(&self, bytes: f64) -> Result<()> {
        let mut listed = 0;
        for level in &self.levels {
            if let Level::Listed(tiles) = level {
                listed += tiles.len();
            }
        }
        ensure_fits(&self.name(), bytes + listed as f64, self.memory)
    }

    /// Lists the levels that are narrow enough for a frontier search.
    fn list_first_levels(&mut self) -> Result<()> {
        if !self.puzzle.is_packable() {
            let width = MAX_LEVEL_CELLS / self.puzzle.cells();
            return self.by_frontier::<Box<[u8]>>(width, |boards| boards.par_sort_unstable());
        }
        let width = if self.is_small() {
            MAX_SMALL_WIDTH
        } else {
            MAX_PACKED_WIDTH
        };
        self.by_frontier::<Packed>(width, |boards| {
            boards.par_sort_unstable_by_key(lexicographic)
        })
    }

    /// Lists the levels up to and including the first of more than `width` boards. `sort` puts
    /// boards in lexicographic order.
    fn by_frontier<B: BfsBoard>(&mut self, width: usize, sort: impl Fn(&mut [B])) -> Result<()> {
        let mut frontier = FrontierBfs::<B>::new(self.puzzle, None);
        let ran_out = frontier.run(self.observer, |frontier| {
            let depth = frontier.depth();
            if self.depths.contains(&depth) {
                let mut boards = frontier.level().to_vec();
                sort(&mut boards);
                self.push_listed(&boards);
            }
            if depth == *self.depths.end() || frontier.level().len() > width {
                return Ok(Next::Stop);
            }
            self.check_room_for(frontier.bytes_to_advance())?;
            // This guess at how many boards will be reached is only for showing progress.
            Ok(Next::Advance {
                expected: 4.0 * width as f64,
            })
        })?;
        if ran_out {
            self.greatest = Some(frontier.depth());
        }
        Ok(())
    }

    /// Adds a level whose boards are sorted.
    fn push_listed<B: BfsBoard>(&mut self, boards: &[B]) {
        let mut tiles = Vec::with_capacity(boards.len() * self.puzzle.cells());
        for board in boards {
            tiles.extend(board.to_tiles(self.puzzle));
        }
        self.levels.push(Level::Listed(tiles));
    }

    /// Counts the remaining levels of a small puzzle, and lists the narrow ones.
    fn by_bitmap(&mut self) -> Result<()> {
        let puzzle = self.puzzle;
        let observer = self.observer;
        let search = WholeSearch::of(puzzle).expect("a small puzzle has few enough tiles");
        let bytes = search.bytes() + BYTES_PER_LISTED_BOARD * MAX_SMALL_WIDTH as f64;
        self.check_room_for(bytes)?;
        let announcement = Announcement {
            name: &self.name(),
            bytes,
            seconds: search.seconds(),
            path: None,
        };
        announcement.around(observer, || {
            let with_table = false;
            let mut bfs = search.begin(with_table, MAX_SMALL_WIDTH)?;
            for depth in self.next_depth()..=*self.depths.end() {
                bfs.run_to(depth, observer)?;
                let Some(&count) = bfs.counts().get(depth as usize) else {
                    self.greatest = Some(bfs.counts().len() as u32 - 1);
                    break;
                };
                if let Some(mut boards) = bfs.last_boards(puzzle) {
                    boards.par_sort_unstable();
                    self.levels.push(Level::Listed(boards.concat()));
                } else {
                    self.levels.push(Level::Counted(count));
                }
                self.check_room_for(bytes)?;
            }
            Ok(())
        })
    }
}
