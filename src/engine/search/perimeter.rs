//! The perimeter: every board within some radius of the goal. It is the goal's half of a two-way
//! search, and a whole batch shares it.
//!
//! It is a hash table of *buckets*, each of which has a few *slots* for boards. A board is stored
//! as its *key*, which is the least of its symmetric images. If its bucket is full it *overflows*
//! into the next.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
use memmap2::Mmap;
use rayon::prelude::*;

use super::{Bfs, DistanceTable, FrontierBfs, Next, Pages};
use crate::base::cpu::prefetch;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Packed, Puzzle, Slide, Symmetries};

/// The greatest distance that fits a `u16` once one is added to it.
const MAX_RADIUS: u32 = u16::MAX as u32 - 1;
/// How many boards a bucket can hold.
const SLOTS: usize = 6;
/// The average number of boards in a bucket. At this load, one bucket in 30 overflows.
const LOAD: usize = 3;
/// The number of buckets in a section. Overflow wraps within its section, so that sections can be
/// filled in parallel.
const SECTION: usize = 256;

/// One cache line of the table.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Bucket {
    boards: [u64; SLOTS],
    /// Each board's distance plus one, so that 0 is an empty slot. The extra last entry is always
    /// 0, and is read for a board that is absent.
    distances: [u16; SLOTS + 1],
    /// How many slots are taken.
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
    /// Whether every solvable board is inside.
    is_complete: bool,
}

/// Where to look for a board.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    /// The least of the board's symmetric images.
    key: u64,
    /// The first bucket that may hold the key.
    bucket: u32,
    /// The symmetry that takes the board to the key.
    symmetry: u32,
}

/// Hashes a key to one of this many `buckets`.
#[inline(always)]
fn first_bucket(key: u64, buckets: usize) -> usize {
    let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
    // Folding the halves of the product together lets every bit of the key reach the low bits.
    let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    // This scales the hash to `0..buckets` without a division.
    ((u128::from(hash) * buckets as u128) >> 64) as usize
}

/// The bucket that takes the overflow of this one: the next, or after the last of a section the
/// first of that section.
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

    /// Works out where to look for a board. It does not read the table yet.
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

    /// The bucket where the search for a board ends, and its slot there. The slot is [`SLOTS`] if
    /// the board is absent.
    #[inline(always)]
    fn find(&self, probe: Probe) -> (usize, usize) {
        let mut index = probe.bucket as usize;
        loop {
            let bucket = &self.buckets()[index];
            let mut first_match = SLOTS;
            // Going backwards leaves the first match, with no branch to leave the loop.
            for slot in (0..SLOTS).rev() {
                let is_match = bucket.boards[slot] == probe.key;
                first_match = select_unpredictable(is_match, slot, first_match);
            }
            // The search ends if there is a match, or if the bucket has not overflowed. The sum is
            // over `SLOTS` only if neither holds. One branch on both is predictable, while a branch
            // on the match alone is not.
            if first_match + usize::from(bucket.overflowed) <= SLOTS {
                return (index, first_match);
            }
            index = next_bucket(index);
        }
    }

    /// A board's distance from the goal, if it is inside.
    #[inline(always)]
    pub(crate) fn distance(&self, probe: Probe) -> Option<u32> {
        let (bucket, slot) = self.find(probe);
        // A stored distance is one too high, and an absent board reads a 0, which gives `None`.
        u32::from(self.buckets()[bucket].distances[slot]).checked_sub(1)
    }

    /// How many places there are. A place is a slot together with a symmetry, so every board inside
    /// has its own.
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
            for (&board, &stored) in bucket.boards.iter().zip(&bucket.distances) {
                if stored == 0 {
                    continue;
                }
                let distance = u32::from(stored) - 1;
                visit(Packed(board), distance);
                self.symmetries
                    .for_each_image(Packed(board), |image, _| visit(image, distance));
            }
        }
    }
}

impl DistanceTable for Perimeter {
    type Entry = Probe;

    #[inline(always)]
    fn entry_after(&self, _: &Probe, board: Packed, slide: Slide) -> Probe {
        self.probe(board.after(slide))
    }

    #[inline(always)]
    fn prefetch(&self, probe: &Probe) {
        prefetch(&self.buckets()[probe.bucket as usize]);
    }

    #[inline(always)]
    fn is_at(&self, probe: &Probe, depth: u32) -> bool {
        self.distance(*probe) == Some(depth)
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
    /// About how long it takes to find and store one board.
    pub(crate) const SECONDS_PER_BOARD: f64 = 2e-7;

    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        let frontier = FrontierBfs::new(puzzle, Some(Symmetries::of(puzzle)));
        Self {
            puzzle: puzzle.clone(),
            frontier,
            inner: Vec::new(),
        }
    }

    /// How many boards it holds.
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

    /// Adds levels up to `radius`, but none that is expected to take the total past `max_boards`.
    /// Returns a table of all the levels so far.
    pub(crate) fn grow(
        &mut self,
        radius: u32,
        max_boards: f64,
        observer: &dyn Observer,
    ) -> Result<Perimeter> {
        let expected = self.boards_within(radius).min(max_boards);
        let solvable = self.puzzle.solvable_boards();
        let inner = &mut self.inner;
        let is_complete = self.frontier.run(observer, |frontier| {
            let with_next_level = (frontier.reached() + frontier.next_level_size()).min(solvable);
            if frontier.depth() >= radius.min(MAX_RADIUS) || with_next_level > max_boards {
                return Ok(Next::Stop);
            }
            // An earlier call may have kept this level, and then been interrupted.
            inner.truncate(frontier.depth() as usize);
            inner.push(frontier.level().to_vec());
            Ok(Next::Advance { expected })
        })?;
        // If the levels ran out, the last one was kept although the frontier still holds it.
        self.inner.truncate(self.frontier.depth() as usize);
        Ok(Perimeter {
            symmetries: Symmetries::of(&self.puzzle),
            buckets: self.make_buckets(observer)?,
            radius: self.frontier.depth(),
            is_complete,
        })
    }

    /// Every level so far, from the goal outwards.
    fn levels(&self) -> impl Iterator<Item = &[Packed]> {
        let inner = self.inner.iter().map(Vec::as_slice);
        inner.chain([self.frontier.level()])
    }

    /// A read-only hash table of every level.
    fn make_buckets(&self, observer: &dyn Observer) -> Result<Mmap> {
        let count = (self.boards() as usize)
            .div_ceil(LOAD)
            .next_multiple_of(SECTION);
        let mut pages = Pages::zeroed(count * size_of::<Bucket>())?;
        let per_thread = count
            .div_ceil(rayon::current_num_threads())
            .next_multiple_of(SECTION);
        pages
            .as_mut_slice::<Bucket>()
            .par_chunks_mut(per_thread)
            .enumerate()
            .try_for_each(|(number, part)| self.fill(part, number * per_thread, count, observer))?;
        pages.freeze()
    }

    /// Reads all the boards, and stores those that belong in one `part` of a table. The table has
    /// `count` buckets, and the part starts at the bucket `start`.
    fn fill(
        &self,
        part: &mut [Bucket],
        start: usize,
        count: usize,
        observer: &dyn Observer,
    ) -> Result<()> {
        // The index is out of bounds for a board that belongs in another part.
        let index_in_part = |board: Packed| first_bucket(board.0, count).wrapping_sub(start);
        for (distance, level) in self.levels().enumerate() {
            for group in level.chunks(64) {
                for &board in group {
                    if let Some(bucket) = part.get(index_in_part(board)) {
                        prefetch(bucket);
                    }
                }
                for &board in group {
                    store(part, index_in_part(board), board, distance as u16);
                }
            }
            observer.check()?;
        }
        Ok(())
    }
}

/// Stores a board in or after the bucket `first`. It does nothing if that is out of bounds.
fn store(buckets: &mut [Bucket], first: usize, board: Packed, distance: u16) {
    let mut index = first;
    while let Some(bucket) = buckets.get_mut(index) {
        let slot = usize::from(bucket.used);
        if slot < SLOTS {
            bucket.boards[slot] = board.0;
            bucket.distances[slot] = distance + 1;
            bucket.used += 1;
            return;
        }
        bucket.overflowed = 1;
        index = next_bucket(index);
        assert_ne!(index, first, "a section of the table is full");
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
            let probe = perimeter.probe(Packed::new(&board));
            let expected = if depth <= 12 { Some(depth) } else { None };
            assert_eq!(perimeter.distance(probe), expected);
        }
    }
}
