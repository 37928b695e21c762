//! Seeded random boards.
//!
//! A seed gives the same boards in every release, so nothing here may change which words it takes
//! from the generator or what it makes of them.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::solvability::Rule;
use super::{Direction, Metric, Puzzle, Step, blank_cells};

/// How many random pairs of cells [`Puzzle::swap_neighbours`] tries.
const SWAP_TRIES: usize = 64;

/// A stream of random numbers. Each key gives an independent one.
pub(crate) struct RandomStream(ChaCha8Rng);

impl RandomStream {
    #[inline]
    pub(crate) fn new(key: [u64; 4]) -> Self {
        let seed = bytemuck::cast(key.map(u64::to_le_bytes));
        Self(ChaCha8Rng::from_seed(seed))
    }

    /// A number below `bound`, which is from 1 to 2³² − 1. Lemire's method makes it exactly
    /// uniform.
    #[inline]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u32;
        loop {
            let product = u64::from(self.0.next_u32()) * u64::from(bound);
            // The high half of the product is the result. It is rejected if the low half is below
            // 2³² mod `bound`. That is less than `bound`, so the first test mostly saves the
            // division.
            let low = product as u32;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 32) as usize;
            }
        }
    }

    /// The Fisher–Yates shuffle.
    #[inline]
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// A move of a random walk.
#[derive(Clone, Copy, PartialEq)]
struct BlankMove {
    /// The blank's place in the walk's list of blanks.
    blank: usize,
    /// Where the blank goes.
    direction: Direction,
    to: usize,
}

impl Puzzle {
    /// Fills `tiles` with a random board, uniform over the solvable ones if `is_solvable`, and
    /// otherwise over the unsolvable ones. There must be such a board.
    #[inline]
    pub(crate) fn draw(&self, is_solvable: bool, random: &mut RandomStream, tiles: &mut [u32]) {
        match self.rule() {
            Rule::Group { group, by_rank } if is_solvable => group.draw(*by_rank, random, tiles),
            // The tiles can take any order, so a board is unsolvable only if a tile is in another
            // connected part of the shape. Shuffling could take very long to find one.
            Rule::Group { group, by_rank } if !by_rank && group.is_symmetric() => {
                group.draw_outside_component(random, tiles);
            }
            Rule::Repeated(group) if is_solvable => group.draw(random, tiles),
            rule => self.draw_by_shuffling(rule, is_solvable, random, tiles),
        }
    }

    /// Shuffles the goal. A board of the wrong kind is repaired where the rule has a way to do
    /// that, and is otherwise drawn again.
    #[inline]
    fn draw_by_shuffling(
        &self,
        rule: &Rule,
        is_solvable: bool,
        random: &mut RandomStream,
        tiles: &mut [u32],
    ) {
        // The loop ends soon. It repeats only to find an unsolvable board, and at least half of all
        // boards are unsolvable unless the tiles can be put in any order. Such a puzzle gets here
        // only if it has few cells or repeated tiles, and with `n` cells at least one board in `n` is
        // unsolvable.
        loop {
            tiles.copy_from_slice(self.goal_numbers());
            random.shuffle(tiles);
            if self.can_reach_goal(tiles) == is_solvable {
                return;
            }
            if matches!(rule, Rule::Parity { .. }) {
                swap_first_two_tiles(tiles);
                return;
            }
            if matches!(rule, Rule::Order) && is_solvable {
                self.put_in_goal_order(tiles);
                return;
            }
        }
    }

    /// Gives the tiles the order that they have in the goal. The blanks stay where they are.
    fn put_in_goal_order(&self, tiles: &mut [u32]) {
        let places = tiles.iter_mut().filter(|tile| **tile != 0);
        let order = self.goal_numbers().iter().filter(|&&tile| tile != 0);
        for (place, &tile) in places.zip(order) {
            *place = tile;
        }
    }

    /// Takes so many random `steps` on `tiles`, or none if the board has no move. A step undoes the
    /// one before only if no other is possible.
    pub(crate) fn random_walk<T: Copy + Into<u32>>(
        &self,
        steps: u32,
        random: &mut RandomStream,
        tiles: &mut [T],
    ) {
        self.trace_random_walk(steps, random, tiles, |_| {});
    }

    /// [`Self::random_walk`], which gives each of its moves to `record`.
    pub(crate) fn trace_random_walk<T: Copy + Into<u32>>(
        &self,
        steps: u32,
        random: &mut RandomStream,
        tiles: &mut [T],
        mut record: impl FnMut(Step),
    ) {
        if self.metric() == Metric::Multi {
            return self.walk_by_runs(steps, random, tiles, record);
        }
        let mut blanks: Vec<usize> = (0..tiles.len())
            .filter(|&cell| tiles[cell].into() == 0)
            .collect();
        let mut moves = Vec::new();
        let mut undo = None;
        for _ in 0..steps {
            self.list_blank_moves(tiles, &blanks, undo, &mut moves);
            let step = if !moves.is_empty() {
                moves[random.below(moves.len())]
            } else if let Some(undo) = undo {
                undo
            } else {
                return;
            };
            let from = blanks[step.blank];
            record(Step::new(tiles[step.to].into(), step.direction.opposite()));
            tiles.swap(from, step.to);
            blanks[step.blank] = step.to;
            undo = Some(BlankMove {
                blank: step.blank,
                direction: step.direction.opposite(),
                to: from,
            });
        }
    }

    /// A random walk in the multi-tile metric. Its steps take rows and columns in turn, as two along
    /// one line would be no more than one. On a board of one line they go back and forth.
    fn walk_by_runs<T: Copy + Into<u32>>(
        &self,
        steps: u32,
        random: &mut RandomStream,
        tiles: &mut [T],
        mut record: impl FnMut(Step),
    ) {
        let mut blank = blank_cells(tiles).trailing_zeros() as usize;
        let mut last: Option<Direction> = None;
        for _ in 0..steps {
            let mut runs = Vec::new();
            for direction in Direction::ALL {
                let may_follow = match last {
                    None => true,
                    Some(last) if self.is_plain_rectangle() => direction.axis() != last.axis(),
                    Some(last) => direction != last,
                };
                if may_follow {
                    let lengths = 1..=self.reach(blank, direction).count();
                    runs.extend(lengths.map(|length| (direction, length)));
                }
            }
            if runs.is_empty() {
                return;
            }
            let (direction, length) = runs[random.below(runs.len())];
            for to in self.reach(blank, direction).take(length) {
                record(Step::new(tiles[to].into(), direction.opposite()));
                tiles.swap(blank, to);
                blank = to;
            }
            last = Some(direction);
        }
    }

    /// Replaces `moves` with the legal moves other than `undo`, in canonical order. `blanks` has
    /// the cell of each blank.
    #[inline]
    fn list_blank_moves<T: Copy + Into<u32>>(
        &self,
        tiles: &[T],
        blanks: &[usize],
        undo: Option<BlankMove>,
        moves: &mut Vec<BlankMove>,
    ) {
        moves.clear();
        for (blank, &cell) in blanks.iter().enumerate() {
            for direction in Direction::ALL {
                let Some(to) = self.neighbour(cell, direction) else {
                    continue;
                };
                let step = BlankMove {
                    blank,
                    direction,
                    to,
                };
                if tiles[to].into() != 0 && Some(step) != undo {
                    moves.push(step);
                }
            }
        }
        if blanks.len() > 1 {
            moves.sort_unstable_by_key(|step| (tiles[step.to].into(), step.direction.opposite()));
        }
    }

    /// Makes a solvable board unsolvable by swapping two neighbouring tiles. It is left as it was
    /// if a few random tries find no such pair.
    pub(crate) fn swap_neighbours(&self, random: &mut RandomStream, tiles: &mut [u32]) {
        for _ in 0..SWAP_TRIES {
            let one = random.below(tiles.len());
            let direction = Direction::ALL[random.below(4)];
            let Some(other) = self.neighbour(one, direction) else {
                continue;
            };
            if tiles[one] == 0 || tiles[other] == 0 {
                continue;
            }
            tiles.swap(one, other);
            if !self.can_reach_goal(tiles) {
                return;
            }
            tiles.swap(one, other);
        }
    }
}

/// Swaps the first two tiles of a board with one blank, passing over the blank. That flips its
/// parity, and pairs each solvable board with an unsolvable one, so a uniform draw stays uniform.
#[inline]
fn swap_first_two_tiles(tiles: &mut [u32]) {
    let first = if tiles[0] == 0 { 1 } else { 0 };
    let second = if tiles[..2].contains(&0) { 2 } else { 1 };
    tiles.swap(first, second);
}
