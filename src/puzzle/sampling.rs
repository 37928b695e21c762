//! Seeded random boards.
//!
//! A seed gives the same boards in every release, so nothing here may change which words it takes
//! from the generator or what it makes of them.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::solvability::Rule;
use super::{Puzzle, PuzzleError, PuzzleErrorKind, Slide};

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
    /// Refuses a puzzle that [`Self::draw`] cannot serve.
    pub(crate) fn check_drawable(&self) -> Result<(), PuzzleError> {
        match self.rule() {
            Rule::Parity { exact: false, .. } | Rule::Unknown => Err(PuzzleError::new(
                PuzzleErrorKind::TooLarge,
                format!("it is not known which boards of {} are solvable: use --depth alone", self.shape()),
            )),
            _ => Ok(()),
        }
    }

    /// Fills `tiles` with a board that is uniform over the solvable ones, or over the others.
    /// There must be such a board.
    #[inline]
    pub(crate) fn draw(&self, is_solvable: bool, dice: &mut RandomStream, tiles: &mut [u32]) {
        let is_tile = |tile: &u32| *tile != 0;
        if let (Rule::Loops(loops), true) = (self.rule(), is_solvable) {
            return loops.choose(|options| dice.below(options), tiles);
        }
        loop {
            tiles.copy_from_slice(self.goal_numbers());
            dice.shuffle(tiles);
            match self.rule() {
                _ if self.can_reach_goal(tiles) == Some(is_solvable) => return,
                // Swapping the first two tiles pairs each solvable board with an unsolvable one.
                Rule::Parity { .. } => {
                    return tiles.swap(usize::from(tiles[0] == 0), 1 + usize::from(tiles[..2].contains(&0)));
                }
                Rule::Order if is_solvable => {
                    let places = tiles.iter_mut().filter(|tile| is_tile(tile));
                    let order = self.goal_numbers().iter().copied().filter(is_tile);
                    return places.zip(order).for_each(|(place, tile)| *place = tile);
                }
                // At least half of all boards are unsolvable, if any is.
                _ => {}
            }
        }
    }

    /// Takes random steps, undoing the one before only in a dead end.
    pub(crate) fn wander(&self, steps: u32, dice: &mut RandomStream, tiles: &mut [u8]) {
        let (mut moves, mut back) = (Vec::new(), None::<Slide>);
        for _ in 0..steps {
            self.legal_slides(tiles, &mut moves);
            moves.retain(|&step| Some(step) != back);
            let step = if moves.is_empty() { back } else { Some(moves[dice.below(moves.len())]) };
            step.inspect(|step| step.apply(tiles));
            back = step.map(Slide::reversed);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::puzzle::narrow;
    use crate::testing::{distances, permutations};

    #[test]
    fn draws_are_uniform_under_every_rule() {
        for drawing in [
            "1 2/3 4/5 0",
            "3 0 1 0 2",
            "1 2/3 0/0 4",
            "1 2 3/4 . 5/0 0 0",
            "7 2 ./5 0 9/. 3 4",
            "1 2 . 4/3 0 . 0",
        ] {
            let puzzle: Puzzle = drawing.parse().unwrap();
            let solvable = distances(&puzzle, u32::MAX);
            for is_solvable in [true, false] {
                let all = permutations(&puzzle.small_goal()).into_iter();
                let mut counts: HashMap<Vec<u8>, f64> = all
                    .filter(|board| solvable.contains_key(board) == is_solvable)
                    .map(|board| (board, 0.0))
                    .collect();
                let mut tiles = vec![0; puzzle.cells()];
                for case in 0..20 * counts.len() as u64 {
                    puzzle.draw(is_solvable, &mut RandomStream::new([1, case, 0, 0]), &mut tiles);
                    *counts.get_mut(&narrow(&tiles)).expect("a board of the wrong kind") += 1.0;
                }
                let chi_square: f64 = counts.values().map(|count| (count - 20.0).powi(2) / 20.0).sum();
                let freedom = counts.len().saturating_sub(1) as f64;
                assert!(
                    (chi_square - freedom).abs() <= 4.0 * (2.0 * freedom).sqrt(),
                    "{drawing}: {chi_square}"
                );
            }
        }
    }
}
