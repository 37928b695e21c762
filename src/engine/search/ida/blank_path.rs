//! A short path of a lone blank, packed so that the [automaton](super::automaton) can hold
//! millions.

use std::{array, iter};

use crate::engine::puzzle::{Direction, MAX_SEARCHED_CELLS, Puzzle};

/// A path of at most 15 moves, from the cell `start` to the cell `end`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BlankPath {
    pub(super) start: u8,
    pub(super) end: u8,
    pub(super) length: u8,
    /// The blank's direction in each move, two bits each with the first move lowest.
    directions: u32,
}

impl BlankPath {
    pub(super) fn empty(cell: usize) -> Self {
        Self {
            start: cell as u8,
            end: cell as u8,
            length: 0,
            directions: 0,
        }
    }

    /// The direction of the move at `index`, as its number in [`Direction::ALL`].
    fn direction(self, index: u8) -> usize {
        (self.directions >> (2 * index)) as usize & 3
    }

    /// The blank's direction in the last move. The path must not be empty.
    pub(super) fn last_direction(self) -> Direction {
        Direction::from_bits(self.direction(self.length - 1))
    }

    /// Whether the last move takes back the one before. The path must have two moves.
    pub(super) fn ends_with_step_back(self) -> bool {
        let second_last = Direction::from_bits(self.direction(self.length - 2));
        self.last_direction() == second_last.opposite()
    }

    /// Each path that is one move longer, in canonical order.
    pub(super) fn extensions(self, puzzle: &Puzzle) -> impl DoubleEndedIterator<Item = Self> {
        let links = puzzle.links()[usize::from(self.end)];
        // A cell links to itself where it has no neighbour.
        let ways = Direction::ALL
            .into_iter()
            .zip(links)
            .filter(move |&(_, end)| end != self.end);
        ways.map(move |(direction, end)| Self {
            start: self.start,
            end,
            length: self.length + 1,
            directions: self.directions | (direction as u32) << (2 * self.length),
        })
    }

    /// The board that it leaves, with each tile called by the cell where it began.
    pub(super) fn board(self, puzzle: &Puzzle) -> [u8; MAX_SEARCHED_CELLS] {
        let mut board = array::from_fn(|cell| cell as u8);
        let mut blank = usize::from(self.start);
        for index in 0..self.length {
            let next = usize::from(puzzle.links()[blank][self.direction(index)]);
            board.swap(blank, next);
            blank = next;
        }
        board
    }

    /// The path and each of its suffixes, longest first. The last is empty.
    pub(super) fn suffixes(self, puzzle: &Puzzle) -> impl Iterator<Item = Self> {
        iter::successors(Some(self), |path| path.without_first_move(puzzle))
    }

    fn without_first_move(self, puzzle: &Puzzle) -> Option<Self> {
        if self.length == 0 {
            return None;
        }
        Some(Self {
            start: puzzle.links()[usize::from(self.start)][self.direction(0)],
            end: self.end,
            length: self.length - 1,
            directions: self.directions >> 2,
        })
    }

    /// The shorter paths that this one starts with, shortest first. The first is empty.
    pub(super) fn prefixes(self, puzzle: &Puzzle) -> impl Iterator<Item = Self> {
        let mut end = self.start;
        (0..self.length).map(move |length| {
            let prefix = Self {
                start: self.start,
                end,
                length,
                directions: self.directions & ((1 << (2 * length)) - 1),
            };
            end = puzzle.links()[usize::from(end)][self.direction(length)];
            prefix
        })
    }
}
