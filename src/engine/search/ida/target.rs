//! Where the paths of a search end: at the goal, or at the edge of the perimeter around it.

use crate::engine::puzzle::{Packed, Puzzle};
use crate::engine::search::Perimeter;

#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) perimeter: Option<&'a Perimeter>,
}

impl Target<'_> {
    /// A node that has only this many steps left is not searched further, as [`Self::is_within`]
    /// decides it.
    pub(super) fn radius(&self) -> u32 {
        self.perimeter.map_or(0, Perimeter::radius)
    }

    /// How far apart the bounds of a search are.
    pub(super) fn stride(&self) -> u32 {
        self.puzzle.metric().stride()
    }

    /// Whether a board is at most this many `steps` from the goal, which must be at most the
    /// radius.
    #[inline]
    pub(super) fn is_within(&self, tiles: &[u8], steps: u32) -> bool {
        let tiles = &tiles[..self.puzzle.cells()];
        let Some(perimeter) = self.perimeter else {
            let goal = self.puzzle.goal_numbers().iter().copied();
            return tiles.iter().map(|&tile| u32::from(tile)).eq(goal);
        };
        let distance = perimeter.distance(perimeter.probe(Packed::new(tiles)));
        distance.is_some_and(|distance| distance <= steps)
    }
}
