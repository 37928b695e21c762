//! Seeded random boards.
//!
//! A seed gives the same boards in every release, so nothing here may change which words it takes
//! from the generator or what it makes of them.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::solvability::Rule;
use super::{Puzzle, Slide};

/// A stream of random numbers. Each key gives an independent one.
pub(crate) struct RandomStream(ChaCha8Rng);

impl RandomStream {
    #[inline]
    pub(crate) fn new(key: [u64; 4]) -> Self {
        Self(ChaCha8Rng::from_seed(bytemuck::cast(key.map(u64::to_le_bytes))))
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
            Rule::Group { group, by_rank } if is_solvable => return group.draw(*by_rank, random, tiles),
            Rule::Group { group, by_rank: false } if group.is_symmetric() => {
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
                    return tiles.swap(usize::from(tiles[0] == 0), 1 + usize::from(tiles[..2].contains(&0)));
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
    pub(crate) fn random_walk(&self, steps: u32, random: &mut RandomStream, tiles: &mut [u8]) {
        let (mut moves, mut back) = (Vec::new(), None::<Slide>);
        for _ in 0..steps {
            self.legal_slides(tiles, &mut moves);
            moves.retain(|&step| Some(step) != back);
            let step = if moves.is_empty() { back } else { Some(moves[random.below(moves.len())]) };
            step.inspect(|step| step.apply(tiles));
            back = step.map(Slide::reversed);
        }
    }
}
