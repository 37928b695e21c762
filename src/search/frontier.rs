//! Level-synchronous breadth-first search, for any shape and any number of blanks.

use std::hash::Hash;

use dashmap::DashSet;
use foldhash::fast::FixedState;
use rayon::prelude::*;

use crate::puzzle::{Packed, Puzzle};
use crate::{Observer, Result};

/// Boards expanded in one rayon task.
const TASK: usize = 2048;

/// A way to hold a board in a [`Frontier`].
pub(crate) trait Position: Clone + Eq + Hash + Send + Sync {
    fn from_tiles(tiles: &[u8]) -> Self;
    fn to_tiles(&self, puzzle: &Puzzle) -> Vec<u8>;
    fn for_each_neighbour(&self, puzzle: &Puzzle, visit: impl FnMut(Self));
    /// The memory that one copy takes.
    fn bytes(puzzle: &Puzzle) -> usize;
}

impl Position for Packed {
    fn from_tiles(tiles: &[u8]) -> Self {
        Self::new(tiles)
    }

    fn to_tiles(&self, puzzle: &Puzzle) -> Vec<u8> {
        self.tiles()[..puzzle.cells()].to_vec()
    }

    #[inline(always)]
    fn for_each_neighbour(&self, puzzle: &Puzzle, visit: impl FnMut(Self)) {
        puzzle.packed_moves(*self).map(|step| self.after(step)).for_each(visit);
    }

    fn bytes(_: &Puzzle) -> usize {
        size_of::<Self>()
    }
}

impl Position for Box<[u8]> {
    fn from_tiles(tiles: &[u8]) -> Self {
        tiles.into()
    }

    fn to_tiles(&self, _: &Puzzle) -> Vec<u8> {
        self.to_vec()
    }

    fn for_each_neighbour(&self, puzzle: &Puzzle, mut visit: impl FnMut(Self)) {
        let mut moves = Vec::new();
        puzzle.legal_moves(self, &mut moves);
        for step in moves {
            let mut next = self.clone();
            step.apply(&mut next);
            visit(next);
        }
    }

    fn bytes(puzzle: &Puzzle) -> usize {
        2 * size_of::<Self>() + puzzle.cells()
    }
}

/// The outermost two levels of a search from the goal.
///
/// Two are enough. Every step changes the colour of one blank's cell, so a neighbour of a board
/// is one level nearer or one farther, never level with it.
pub(crate) struct Frontier<B> {
    puzzle: Puzzle,
    previous: Vec<B>,
    level: Vec<B>,
    /// How many boards each level so far has.
    counts: Vec<u64>,
}

impl<B: Position> Frontier<B> {
    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        let level = vec![B::from_tiles(&puzzle.small_goal())];
        Self { puzzle: puzzle.clone(), previous: Vec::new(), level, counts: vec![1] }
    }

    pub(crate) fn level(&self) -> &[B] {
        &self.level
    }

    pub(crate) fn depth(&self) -> u32 {
        self.counts.len() as u32 - 1
    }

    pub(crate) fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// Estimates of the sizes of the levels to come, until they dwindle.
    pub(crate) fn forecast(&self) -> impl Iterator<Item = f64> + use<B> {
        let mut size = self.level.len() as f64;
        let mut growth = match self.counts[..] {
            [.., earlier, _, _] => (size / earlier as f64).sqrt(),
            _ => 2.0,
        };
        std::iter::from_fn(move || {
            // Growth falls by about a hundredth a level as paths start to meet.
            growth *= 0.99;
            size *= growth;
            (size >= 0.5).then_some(size)
        })
    }

    /// Moves on to the next level, storing `represent(board)` for each board. Returns false, and
    /// stays, if there is none.
    pub(crate) fn advance(
        &mut self,
        represent: impl Fn(B) -> B + Sync,
        observer: &dyn Observer,
    ) -> Result<bool> {
        let expected = self.previous.len() + self.forecast().next().unwrap_or(0.0) as usize;
        let visited = DashSet::with_capacity_and_hasher(expected, FixedState::default());
        self.previous.par_chunks(TASK).try_for_each(|boards| {
            boards.iter().for_each(|board| _ = visited.insert(board.clone()));
            observer.check()
        })?;
        let expand = |boards: &[B]| {
            let mut found = Vec::with_capacity(4 * boards.len());
            for board in boards {
                board.for_each_neighbour(&self.puzzle, |next| found.push(represent(next)));
            }
            found.retain(|board| visited.insert(board.clone()));
            found.shrink_to_fit();
            observer.check().map(|()| found)
        };
        let parts: Vec<Vec<B>> = self.level.par_chunks(TASK).map(expand).collect::<Result<_>>()?;
        drop(visited);
        let mut next = Vec::with_capacity(parts.iter().map(Vec::len).sum());
        parts.into_iter().for_each(|part| next.extend(part));
        if next.is_empty() {
            return Ok(false);
        }
        self.counts.push(next.len() as u64);
        self.previous = std::mem::replace(&mut self.level, next);
        Ok(true)
    }
}
