//! The goal's side of the search, shared by a whole batch: every board within some radius.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
use memmap2::Mmap;
use rayon::prelude::*;

use super::{Frontier, Guide, Pages};
use crate::cpu::prefetch;
use crate::puzzle::{Packed, Puzzle, Slide, Symmetries};
use crate::{Event, Observer, Result};

const MAX_RADIUS: u32 = u16::MAX as u32 - 1;
const SLOTS: usize = 6;
/// Boards a bucket on average. With half of the slots taken, one bucket in 30 overflows.
const LOAD: usize = 3;
/// Buckets in a section. Overflow wraps within its section, so that sections fill in parallel.
const SECTION: usize = 256;

/// One cache line of the table.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Bucket {
    boards: [u64; SLOTS],
    /// Each board's distance plus one, so that 0 is an empty slot. The last is always 0.
    marks: [u16; SLOTS + 1],
    used: u8,
    /// 1 if some board that belongs here is in a later bucket.
    overflowed: u8,
}

/// A read-only table of the distance of every board within `radius` steps of the goal. It holds
/// one board of each class of symmetric ones.
pub(crate) struct Ball {
    symmetries: Symmetries,
    buckets: Mmap,
    radius: u32,
    is_whole: bool,
}

/// Where to look for a board.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    key: u64,
    bucket: u32,
    symmetry: u32,
}

#[inline(always)]
fn home_bucket(key: u64, buckets: usize) -> usize {
    let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
    let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    ((u128::from(hash) * buckets as u128) >> 64) as usize
}

#[inline(always)]
fn next_bucket(bucket: usize) -> usize {
    bucket / SECTION * SECTION + (bucket + 1) % SECTION
}

impl Ball {
    pub(crate) fn radius(&self) -> u32 {
        self.radius
    }

    /// Whether every solvable board within `max_steps` is inside.
    pub(crate) fn settles_all(&self, max_steps: u32) -> bool {
        self.is_whole || self.radius >= max_steps
    }

    pub(crate) fn can_grow(&self) -> bool {
        !self.is_whole && self.radius < MAX_RADIUS
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        bytemuck::cast_slice(&self.buckets)
    }

    #[inline(always)]
    pub(crate) fn probe(&self, board: Packed) -> Probe {
        let (Packed(key), symmetry) = self.symmetries.least(board);
        let bucket = home_bucket(key, self.buckets().len());
        Probe { key, bucket: bucket as u32, symmetry: symmetry as u32 }
    }

    /// The bucket that settles a probe, and the board's slot there, which is [`SLOTS`] if it has none.
    #[inline(always)]
    fn find(&self, probe: Probe) -> (usize, usize) {
        let mut bucket = probe.bucket as usize;
        loop {
            let found = &self.buckets()[bucket];
            let first_match =
                |later, slot| select_unpredictable(found.boards[slot] == probe.key, slot, later);
            let slot = (0..SLOTS).rev().fold(SLOTS, first_match);
            // One rarely taken branch: whether the board was found is too even a bet for its own.
            if slot + usize::from(found.overflowed) <= SLOTS {
                return (bucket, slot);
            }
            bucket = next_bucket(bucket);
        }
    }

    #[inline(always)]
    pub(crate) fn distance(&self, probe: Probe) -> Option<u32> {
        let (bucket, slot) = self.find(probe);
        u32::from(self.buckets()[bucket].marks[slot]).checked_sub(1)
    }

    /// How many places there are. Every board inside has one of its own, symmetric or not.
    pub(crate) fn places(&self) -> usize {
        self.buckets().len() * SLOTS * self.symmetries.count()
    }

    /// The place of a board that is inside.
    #[inline(always)]
    pub(crate) fn place(&self, probe: Probe) -> usize {
        let (bucket, slot) = self.find(probe);
        (bucket * SLOTS + slot) * self.symmetries.count() + probe.symmetry as usize
    }

    /// How many places a section has.
    pub(super) fn section_places(&self) -> usize {
        SECTION * SLOTS * self.symmetries.count()
    }

    /// Visits each board whose place is in a section, some more than once, with its distance.
    #[inline(always)]
    pub(super) fn for_each_board(&self, section: usize, mut visit: impl FnMut(Packed, u32)) {
        for bucket in &self.buckets()[section * SECTION..][..SECTION] {
            for (&board, &mark) in bucket.boards.iter().zip(&bucket.marks).filter(|(_, mark)| **mark != 0) {
                visit(Packed(board), u32::from(mark) - 1);
                self.symmetries.for_each_image(Packed(board), |image, _| visit(image, u32::from(mark) - 1));
            }
        }
    }
}

impl Guide for Ball {
    type Mark = Probe;

    #[inline(always)]
    fn mark_after(&self, _: &Probe, board: Packed, step: Slide) -> Probe {
        self.probe(board.after(step))
    }

    #[inline(always)]
    fn prefetch(&self, mark: &Probe) {
        prefetch(&self.buckets()[mark.bucket as usize]);
    }

    #[inline(always)]
    fn is_at(&self, mark: &Probe, depth: u32) -> bool {
        self.distance(*mark) == Some(depth)
    }
}

/// Grows a ball level by level, and freezes it into a table whenever asked.
pub(crate) struct BallBuilder {
    puzzle: Puzzle,
    frontier: Frontier<Packed>,
    /// The levels before the frontier's last.
    inner: Vec<Vec<Packed>>,
    is_whole: bool,
}

impl BallBuilder {
    /// Peak memory for each board held: the levels, the visited set and two tables.
    pub(crate) const BYTES_PER_BOARD: f64 = 64.0;
    pub(crate) const SECONDS_PER_BOARD: f64 = 2e-7;

    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        Self { puzzle: puzzle.clone(), frontier: Frontier::new(puzzle), inner: Vec::new(), is_whole: false }
    }

    pub(crate) fn boards(&self) -> u64 {
        self.frontier.counts().iter().sum()
    }

    /// About how many boards a ball of `radius` would hold.
    pub(crate) fn boards_within(&self, radius: u32) -> f64 {
        let levels = radius.saturating_sub(self.frontier.depth()) as usize;
        // A forecast far beyond the levels that it rests on is worthless.
        if levels > 2 * self.frontier.depth() as usize + 16 {
            return self.puzzle.solvable_boards();
        }
        let forecast = self.boards() as f64 + self.frontier.forecast().take(levels).sum::<f64>();
        forecast.min(self.puzzle.solvable_boards())
    }

    /// Adds levels up to `radius`, but none that is expected to take the total past `boards`.
    pub(crate) fn grow(&mut self, radius: u32, boards: f64, observer: &dyn Observer) -> Result<Ball> {
        let symmetries = Symmetries::of(&self.puzzle);
        let target = self.boards_within(radius).min(boards);
        while !self.is_whole
            && self.frontier.depth() < radius.min(MAX_RADIUS)
            && self.boards_within(self.frontier.depth() + 1) <= boards
        {
            let level = self.frontier.level().to_vec();
            self.is_whole = !self.frontier.advance(
                #[inline(always)]
                |board| symmetries.least(board).0,
                observer,
            )?;
            self.inner.extend((!self.is_whole).then_some(level));
            let share = (self.boards() as f64 / target).min(1.0);
            observer.notice(Event::Level { depth: self.frontier.depth(), share });
        }
        let buckets = self.freeze(observer)?;
        Ok(Ball { symmetries, buckets, radius: self.frontier.depth(), is_whole: self.is_whole })
    }

    fn freeze(&self, observer: &dyn Observer) -> Result<Mmap> {
        let count = (self.boards() as usize).div_ceil(LOAD).next_multiple_of(SECTION);
        let mut pages = Pages::zeroed(count * size_of::<Bucket>())?;
        // Each thread reads all the boards and stores those of its own sections.
        let share = count.div_ceil(rayon::current_num_threads()).next_multiple_of(SECTION);
        pages.as_mut_slice::<Bucket>().par_chunks_mut(share).enumerate().try_for_each(
            |(part, buckets)| {
                let levels = self.inner.iter().map(Vec::as_slice).chain([self.frontier.level()]);
                for (level, mark) in levels.zip(1..) {
                    for boards in level.chunks(64) {
                        let home = |board: &Packed| home_bucket(board.0, count).wrapping_sub(part * share);
                        boards.iter().filter_map(|board| buckets.get(home(board))).for_each(prefetch);
                        boards.iter().for_each(|board| store(buckets, home(board), *board, mark));
                    }
                    observer.check()?;
                }
                Ok::<_, crate::Error>(())
            },
        )?;
        pages.freeze()
    }
}

/// Stores a board in or after `bucket`, if that is one of `buckets`.
fn store(buckets: &mut [Bucket], home: usize, board: Packed, mark: u16) {
    let mut bucket = home;
    while let Some(found) = buckets.get_mut(bucket) {
        let slot = usize::from(found.used);
        if slot < SLOTS {
            (found.boards[slot], found.marks[slot]) = (board.0, mark);
            found.used += 1;
            return;
        }
        found.overflowed = 1;
        bucket = next_bucket(bucket);
        assert_ne!(bucket, home, "a section of the table is full");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::distances;

    #[test]
    fn holds_every_eleven_board_to_its_radius_and_no_other() {
        let puzzle = Puzzle::eleven();
        let mut builder = BallBuilder::new(&puzzle);
        builder.grow(5, f64::INFINITY, &()).unwrap();
        let ball = builder.grow(12, f64::INFINITY, &()).unwrap();
        for (board, depth) in distances(&puzzle, 13) {
            assert_eq!(ball.distance(ball.probe(Packed::new(&board))), (depth <= 12).then_some(depth));
        }
    }
}
