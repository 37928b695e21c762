//! The perimeter: every board within some radius of the goal. It is the goal's half of a two-way
//! search, and a whole batch shares it.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
use memmap2::Mmap;
use rayon::prelude::*;

use super::{Bfs, DistanceTable, FrontierBfs, Next, Pages};
use crate::base::cpu::prefetch;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Packed, Puzzle, Slide, Symmetries};

const MAX_RADIUS: u32 = u16::MAX as u32 - 1;
const SLOTS: usize = 6;
/// The average number of boards in a bucket. With half of the slots taken, one bucket in 30 overflows.
const LOAD: usize = 3;
/// The number of buckets in a section. Overflow wraps within its section, so that sections can be
/// filled in parallel.
const SECTION: usize = 256;

/// One cache line of the table.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Bucket {
    boards: [u64; SLOTS],
    /// Each board's distance plus one, so that 0 is an empty slot. The last is always 0.
    distances: [u16; SLOTS + 1],
    used: u8,
    /// 1 if some board that belongs here is in a later bucket.
    overflowed: u8,
}

/// A read-only table of the distance of every board within `radius` steps of the goal. It holds
/// one board of each class of symmetric ones.
pub(crate) struct Perimeter {
    symmetries: Symmetries,
    buckets: Mmap,
    radius: u32,
    is_complete: bool,
}

/// Where to look for a board.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    key: u64,
    bucket: u32,
    symmetry: u32,
}

#[inline(always)]
fn first_bucket(key: u64, buckets: usize) -> usize {
    let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
    let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    ((u128::from(hash) * buckets as u128) >> 64) as usize
}

#[inline(always)]
fn next_bucket(bucket: usize) -> usize {
    bucket / SECTION * SECTION + (bucket + 1) % SECTION
}

impl Perimeter {
    pub(crate) fn radius(&self) -> u32 {
        self.radius
    }

    /// Whether every solvable board within `max_steps` is inside.
    pub(crate) fn settles_all(&self, max_steps: u32) -> bool {
        self.is_complete || self.radius >= max_steps
    }

    pub(crate) fn can_grow(&self) -> bool {
        !self.is_complete && self.radius < MAX_RADIUS
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        bytemuck::cast_slice(&self.buckets)
    }

    #[inline(always)]
    pub(crate) fn probe(&self, board: Packed) -> Probe {
        let (Packed(key), symmetry) = self.symmetries.least(board);
        let bucket = first_bucket(key, self.buckets().len());
        Probe {
            key,
            bucket: bucket as u32,
            symmetry: symmetry as u32,
        }
    }

    /// The bucket where the search for a board ends, and its slot there, which is [`SLOTS`] if it is
    /// absent.
    #[inline(always)]
    fn find(&self, probe: Probe) -> (usize, usize) {
        let mut bucket = probe.bucket as usize;
        loop {
            let found = &self.buckets()[bucket];
            let first_match =
                |later, slot| select_unpredictable(found.boards[slot] == probe.key, slot, later);
            let slot = (0..SLOTS).rev().fold(SLOTS, first_match);
            // This branch is predictable. One on whether the board was found would be mispredicted too
            // often.
            if slot + usize::from(found.overflowed) <= SLOTS {
                return (bucket, slot);
            }
            bucket = next_bucket(bucket);
        }
    }

    #[inline(always)]
    pub(crate) fn distance(&self, probe: Probe) -> Option<u32> {
        let (bucket, slot) = self.find(probe);
        u32::from(self.buckets()[bucket].distances[slot]).checked_sub(1)
    }

    /// How many places there are. A place is a slot together with a symmetry, so every board inside has
    /// its own.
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
            for (&board, &stored) in bucket
                .boards
                .iter()
                .zip(&bucket.distances)
                .filter(|(_, stored)| **stored != 0)
            {
                visit(Packed(board), u32::from(stored) - 1);
                self.symmetries.for_each_image(Packed(board), |image, _| {
                    visit(image, u32::from(stored) - 1)
                });
            }
        }
    }
}

impl DistanceTable for Perimeter {
    type Entry = Probe;

    #[inline(always)]
    fn entry_after(&self, _: &Probe, board: Packed, step: Slide) -> Probe {
        self.probe(board.after(step))
    }

    #[inline(always)]
    fn prefetch(&self, stored: &Probe) {
        prefetch(&self.buckets()[stored.bucket as usize]);
    }

    #[inline(always)]
    fn is_at(&self, stored: &Probe, depth: u32) -> bool {
        self.distance(*stored) == Some(depth)
    }
}

/// Grows a perimeter level by level, and makes a read-only table of it whenever asked.
pub(crate) struct PerimeterBuilder {
    puzzle: Puzzle,
    frontier: FrontierBfs<Packed>,
    /// The levels before the frontier's last.
    inner: Vec<Vec<Packed>>,
}

impl PerimeterBuilder {
    /// Peak memory for each board held: the levels, the visited set and two tables.
    pub(crate) const BYTES_PER_BOARD: f64 = 64.0;
    pub(crate) const SECONDS_PER_BOARD: f64 = 2e-7;

    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        let frontier = FrontierBfs::new(puzzle, Some(Symmetries::of(puzzle)));
        Self {
            puzzle: puzzle.clone(),
            frontier,
            inner: Vec::new(),
        }
    }

    pub(crate) fn boards(&self) -> f64 {
        self.frontier.reached()
    }

    /// About how many boards a perimeter of `radius` would hold.
    pub(crate) fn boards_within(&self, radius: u32) -> f64 {
        let levels = radius.saturating_sub(self.frontier.depth()) as usize;
        // A forecast far beyond the levels that it rests on is worthless.
        if levels > 2 * self.frontier.depth() as usize + 16 {
            return self.puzzle.solvable_boards();
        }
        let forecast = self.boards() + self.frontier.forecast().take(levels).sum::<f64>();
        forecast.min(self.puzzle.solvable_boards())
    }

    /// Adds levels up to `radius`, but none that is expected to take the total past `boards`.
    pub(crate) fn grow(
        &mut self,
        radius: u32,
        boards: f64,
        observer: &dyn Observer,
    ) -> Result<Perimeter> {
        let (expected, solvable) = (
            self.boards_within(radius).min(boards),
            self.puzzle.solvable_boards(),
        );
        let inner = &mut self.inner;
        let is_complete = self.frontier.run(observer, |frontier| {
            let with_next = frontier.reached() + frontier.forecast().next().unwrap_or(0.0);
            if frontier.depth() >= radius.min(MAX_RADIUS) || with_next.min(solvable) > boards {
                return Ok(Next::Stop);
            }
            // An earlier call may have kept this level, and then been interrupted.
            inner.truncate(frontier.depth() as usize);
            inner.push(frontier.level().to_vec());
            Ok(Next::Advance { expected })
        })?;
        self.inner.truncate(self.frontier.depth() as usize);
        let symmetries = Symmetries::of(&self.puzzle);
        let buckets = self.freeze(observer)?;
        Ok(Perimeter {
            symmetries,
            buckets,
            radius: self.frontier.depth(),
            is_complete,
        })
    }

    fn freeze(&self, observer: &dyn Observer) -> Result<Mmap> {
        let count = (self.boards() as usize)
            .div_ceil(LOAD)
            .next_multiple_of(SECTION);
        let mut pages = Pages::zeroed(count * size_of::<Bucket>())?;
        // Each thread reads all the boards and stores those of its own sections.
        let share = count
            .div_ceil(rayon::current_num_threads())
            .next_multiple_of(SECTION);
        pages
            .as_mut_slice::<Bucket>()
            .par_chunks_mut(share)
            .enumerate()
            .try_for_each(|(part, buckets)| {
                let levels = self
                    .inner
                    .iter()
                    .map(Vec::as_slice)
                    .chain([self.frontier.level()]);
                for (level, stored) in levels.zip(1..) {
                    for boards in level.chunks(64) {
                        let bucket = |board: &Packed| {
                            first_bucket(board.0, count).wrapping_sub(part * share)
                        };
                        boards
                            .iter()
                            .filter_map(|board| buckets.get(bucket(board)))
                            .for_each(prefetch);
                        boards
                            .iter()
                            .for_each(|board| store(buckets, bucket(board), *board, stored));
                    }
                    observer.check()?;
                }
                Ok::<_, crate::base::Error>(())
            })?;
        pages.freeze()
    }
}

/// Stores a board in or after the bucket `first`, if that is one of `buckets`.
fn store(buckets: &mut [Bucket], first: usize, board: Packed, stored: u16) {
    let mut bucket = first;
    while let Some(found) = buckets.get_mut(bucket) {
        let slot = usize::from(found.used);
        if slot < SLOTS {
            (found.boards[slot], found.distances[slot]) = (board.0, stored);
            found.used += 1;
            return;
        }
        found.overflowed = 1;
        bucket = next_bucket(bucket);
        assert_ne!(bucket, first, "a section of the table is full");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::distances;

    #[test]
    fn holds_every_eleven_board_to_its_radius_and_no_other() {
        let puzzle = Puzzle::eleven();
        let mut builder = PerimeterBuilder::new(&puzzle);
        builder.grow(5, f64::INFINITY, &()).unwrap();
        let perimeter = builder.grow(12, f64::INFINITY, &()).unwrap();
        for (board, depth) in distances(&puzzle, 13) {
            assert_eq!(
                perimeter.distance(perimeter.probe(Packed::new(&board))),
                (depth <= 12).then_some(depth)
            );
        }
    }
}
