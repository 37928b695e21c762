//! Seeded random boards.
//!
//! A seed gives the same boards in every release, so nothing here may change which words it takes
//! from the generator or what it makes of them.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::solvability::Rule;
use super::{Direction, Puzzle};

/// A stream of random numbers. Each key gives an independent one.
pub(crate) struct RandomStream(ChaCha8Rng);

impl RandomStream {
    #[inline]
    pub(crate) fn new(key: [u64; 4]) -> Self {
        Self(ChaCha8Rng::from_seed(bytemuck::cast(
            key.map(u64::to_le_bytes),
        )))
    }

    /// A number below `bound`, which is from 1 to 2³² − 1. Lemire's method makes it exactly uniform.
    #[inline]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u32;
        loop {
            let product = u64::from(self.0.next_u32()) * u64::from(bound);
            if product as u32 >= bound || product as u32 >= bound.wrapping_neg() % bound {
                return (product >> 32) as usize;
            }
        }
    }

    #[inline]
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

impl Puzzle {
    /// Fills `tiles` with a board that is uniform over the solvable ones, or over the others.
    /// There must be such a board.
    #[inline]
    pub(crate) fn draw(&self, is_solvable: bool, random: &mut RandomStream, tiles: &mut [u32]) {
        let is_tile = |tile: &u32| *tile != 0;
        let rule = self.rule();
        match rule {
            Rule::Group { group, by_rank } if is_solvable => {
                return group.draw(*by_rank, random, tiles);
            }
            Rule::Group {
                group,
                by_rank: false,
            } if group.is_symmetric() => {
                return group.draw_outside_component(random, tiles);
            }
            _ => {}
        }
        loop {
            tiles.copy_from_slice(self.goal_numbers());
            random.shuffle(tiles);
            match rule {
                _ if self.can_reach_goal(tiles) == is_solvable => return,
                // Swapping the first two tiles pairs each solvable board with an unsolvable one.
                Rule::Parity { .. } => {
                    return tiles.swap(
                        usize::from(tiles[0] == 0),
                        1 + usize::from(tiles[..2].contains(&0)),
                    );
                }
                Rule::Order if is_solvable => {
                    let places = tiles.iter_mut().filter(|tile| is_tile(tile));
                    let order = self.goal_numbers().iter().copied().filter(is_tile);
                    return places.zip(order).for_each(|(place, tile)| *place = tile);
                }
                // Try again. At least half of all boards are unsolvable, unless the tiles can be put
                // in any order. Then the drawing is small, and at least one board in `cells` is.
                _ => {}
            }
        }
    }

    /// Takes random steps. A step undoes the one before only if no other is possible.
    pub(crate) fn random_walk<T: Copy + Into<u32>>(
        &self,
        steps: u32,
        random: &mut RandomStream,
        tiles: &mut [T],
    ) {
        let mut blanks = Vec::from_iter((0..tiles.len()).filter(|&cell| tiles[cell].into() == 0));
        // A move is the place of a blank in `blanks`, the way that it goes, and the cell that it goes to.
        let (mut moves, mut back) = (Vec::new(), None);
        for _ in 0..steps {
            moves.clear();
            for (blank, &cell) in blanks.iter().enumerate() {
                let to = |way| Some((blank, way, self.neighbour(cell, way)?));
                let all = Direction::ALL.into_iter().filter_map(to);
                moves.extend(all.filter(|&step| tiles[step.2].into() != 0 && Some(step) != back));
            }
            // They are drawn from in canonical order.
            if blanks.len() > 1 {
                moves.sort_unstable_by_key(|&(_, way, to)| (tiles[to].into(), way.opposite()));
            }
            let step = if moves.is_empty() {
                back
            } else {
                Some(moves[random.below(moves.len())])
            };
            let Some((blank, way, to)) = step else { return };
            tiles.swap(blanks[blank], to);
            back = Some((
                blank,
                way.opposite(),
                std::mem::replace(&mut blanks[blank], to),
            ));
        }
    }

    /// Makes a solvable board unsolvable by swapping two neighbouring tiles. It is left as it was if a few
    /// random tries find no such pair.
    pub(crate) fn swap_neighbours(&self, random: &mut RandomStream, tiles: &mut [u32]) {
        for _ in 0..64 {
            let (one, way) = (random.below(tiles.len()), Direction::ALL[random.below(4)]);
            if let Some(other) = self
                .neighbour(one, way)
                .filter(|&other| tiles[one] != 0 && tiles[other] != 0)
            {
                tiles.swap(one, other);
                if !self.can_reach_goal(tiles) {
                    return;
                }
                tiles.swap(one, other);
            }
        }
    }
}
