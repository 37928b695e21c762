//! An automaton that rejects redundant paths of a lone blank (after Taylor and Korf).
//!
//! A path of the blank is redundant if another from the same cell leaves the same board and is
//! shorter, or as long and earlier in canonical order. No canonical solution contains one. They
//! are found by a short search from each cell, and then matched as Aho and Corasick match words.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::base::{Observer, Result};
use crate::engine::puzzle::{Direction, MAX_SEARCHED_CELLS, Puzzle};

/// A move of the blank that a state allows.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    /// The state after it.
    pub(super) state: u32,
    /// The cell that the blank goes to, and the direction in which the tile from there goes.
    pub(super) cell: u8,
    pub(super) direction: Direction,
}

/// A state is encoded as the index of its first branch, times eight, plus how many branches it has.
pub(crate) struct Automaton {
    /// Each state's branches, in reverse canonical order.
    branches: Vec<Branch>,
    /// The state of the empty path from each cell.
    starts: Vec<u32>,
}

/// A path of at most 15 moves, two bits each with the first lowest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Path {
    start: u8,
    end: u8,
    length: u8,
    directions: u32,
}

impl Path {
    fn empty(cell: usize) -> Self {
        Self {
            start: cell as u8,
            end: cell as u8,
            length: 0,
            directions: 0,
        }
    }

    /// Each path one move longer, in canonical order.
    fn extensions(self, puzzle: &Puzzle) -> impl DoubleEndedIterator<Item = (Direction, Self)> {
        let links = Direction::ALL
            .into_iter()
            .zip(puzzle.links()[usize::from(self.end)]);
        links
            .filter(move |(_, end)| *end != self.end)
            .map(move |(direction, end)| {
                (
                    direction,
                    Self {
                        end,
                        length: self.length + 1,
                        directions: self.directions | (direction as u32) << (2 * self.length),
                        ..self
                    },
                )
            })
    }

    /// The board that it leaves, with each tile called by the cell where it began.
    fn board(self, puzzle: &Puzzle) -> [u8; MAX_SEARCHED_CELLS] {
        let (mut board, mut blank) = (
            std::array::from_fn(|cell| cell as u8),
            usize::from(self.start),
        );
        for step in 0..self.length {
            let next =
                usize::from(puzzle.links()[blank][(self.directions >> (2 * step)) as usize & 3]);
            board.swap(std::mem::replace(&mut blank, next), next);
        }
        board
    }

    /// The path and each of its suffixes, longest first.
    fn suffixes(self, puzzle: &Puzzle) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |path| {
            let start = puzzle.links()[usize::from(path.start)][path.directions as usize & 3];
            Some(Self {
                start,
                length: path.length.checked_sub(1)?,
                directions: path.directions >> 2,
                ..*path
            })
        })
    }

    /// The paths that this one extends.
    fn prefixes(self, puzzle: &Puzzle) -> impl Iterator<Item = Self> {
        let mut end = self.start;
        (0..self.length).map(move |length| {
            let prefix = Self {
                end,
                length,
                directions: self.directions & ((1 << (2 * length)) - 1),
                ..self
            };
            end = puzzle.links()[usize::from(end)][(self.directions >> (2 * length)) as usize & 3];
            prefix
        })
    }
}

/// The redundant paths from one cell that are redundant only by their last move.
fn redundant_from(puzzle: &Puzzle, cell: usize, length: usize) -> Vec<Path> {
    let (cells, hasher) = (puzzle.cells(), FixedState::default());
    // The first path to each board, by the board's hash. Boards would take ten times the memory.
    let mut firsts = HashMap::default();
    firsts.insert(
        hasher.hash_one(&Path::empty(cell).board(puzzle)[..cells]),
        Path::empty(cell),
    );
    let (mut level, mut redundant) = (vec![Path::empty(cell)], Vec::new());
    for _ in 0..length {
        firsts.reserve(2 * level.len());
        for path in std::mem::take(&mut level) {
            let board = &mut path.board(puzzle)[..cells];
            for (_, longer) in path.extensions(puzzle) {
                // A step back is rejected as a path of two moves, so longer paths that end with one
                // need not be listed.
                if path.length > 1
                    && longer.directions >> (2 * path.length)
                        ^ path.directions >> (2 * path.length - 2)
                        == 1
                {
                    continue;
                }
                board.swap(path.end.into(), longer.end.into());
                let first = *firsts.entry(hasher.hash_one(&*board)).or_insert(longer);
                let is_redundant = first != longer && first.board(puzzle)[..cells] == *board;
                if is_redundant {
                    &mut redundant
                } else {
                    &mut level
                }
                .push(longer);
                board.swap(path.end.into(), longer.end.into());
            }
        }
    }
    redundant
}

impl Automaton {
    /// Rejects every redundant path of up to `length` moves, at most 14.
    pub(super) fn new(puzzle: &Puzzle, length: usize, observer: &dyn Observer) -> Result<Self> {
        let search = |cell| {
            observer
                .check()
                .map(|()| redundant_from(puzzle, cell, length))
        };
        let by_cell: Vec<Vec<Path>> = (0..puzzle.cells())
            .into_par_iter()
            .map(search)
            .collect::<Result<_>>()?;
        let by_start: Vec<HashSet<Path>> = by_cell
            .par_iter()
            .map(|paths| paths.iter().copied().collect())
            .collect();
        let is_minimal = |path: &&Path| {
            !path
                .suffixes(puzzle)
                .skip(1)
                .any(|end| by_start[usize::from(end.start)].contains(&end))
        };
        let minimal: Vec<Path> = by_cell
            .par_iter()
            .flatten()
            .filter(is_minimal)
            .copied()
            .collect();
        Ok(Self::rejecting(puzzle, &minimal))
    }

    /// Rejects only a move that takes back the one before.
    pub(super) fn without_steps_back(puzzle: &Puzzle) -> Self {
        let extend = |path: Path| path.extensions(puzzle).map(|(_, longer)| longer);
        let pairs = (0..puzzle.cells())
            .map(Path::empty)
            .flat_map(extend)
            .flat_map(extend);
        Self::rejecting(
            puzzle,
            &Vec::from_iter(pairs.filter(|path| path.start == path.end)),
        )
    }

    /// Rejects every path that contains one of `minimal`.
    fn rejecting(puzzle: &Puzzle, minimal: &[Path]) -> Self {
        let cells = 0..puzzle.cells();
        let rejected: HashSet<Path> = minimal.iter().copied().collect();

        // A state is the longest suffix of the path so far that may yet grow into a rejected path.
        let (mut states, mut numbers) = (Vec::new(), HashMap::default());
        for path in cells
            .map(Path::empty)
            .chain(minimal.iter().flat_map(|path| path.prefixes(puzzle)))
        {
            numbers.entry(path).or_insert_with(|| {
                states.push(path);
                states.len() as u32 - 1
            });
        }
        let (mut branches, mut encoded) = (Vec::new(), Vec::new());
        for path in states {
            let first = branches.len();
            for (direction, longer) in path.extensions(puzzle).rev() {
                if !longer.suffixes(puzzle).any(|end| rejected.contains(&end)) {
                    let state = longer
                        .suffixes(puzzle)
                        .find_map(|end| numbers.get(&end).copied());
                    branches.extend(state.map(|state| Branch {
                        state,
                        cell: longer.end,
                        direction: direction.opposite(),
                    }));
                }
            }
            encoded.push((8 * first + branches.len() - first) as u32);
        }
        branches
            .iter_mut()
            .for_each(|branch| branch.state = encoded[branch.state as usize]);
        encoded.truncate(puzzle.cells());
        Self {
            branches,
            starts: encoded,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.branches.capacity() * size_of::<Branch>()
    }

    pub(super) fn start(&self, blank: usize) -> u32 {
        self.starts[blank]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, state: u32) {
        self.branches
            .get(state as usize / 8)
            .inspect(|branch| crate::base::cpu::prefetch(*branch));
    }

    #[inline(always)]
    pub(super) fn branches(&self, state: u32) -> &[Branch] {
        &self.branches[state as usize / 8..][..state as usize % 8]
    }
}
