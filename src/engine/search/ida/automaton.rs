//! An automaton that rejects redundant paths of a lone blank (after Taylor and Korf).
//!
//! A path of the blank is redundant if another from the same cell leaves the same board and is
//! shorter, or as long and earlier in canonical order. No canonical solution contains one. They
//! are found by a short search from each cell, and then matched as Aho and Corasick match words.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::mem;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::blank_path::BlankPath;

use crate::base::cpu::prefetch;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Direction, Puzzle};

/// A state is known by its *code*. That has the index of its first branch, and below that how many
/// branches it has.
pub(super) const FIRST_BRANCH_SHIFT: u32 = 3;
pub(super) const BRANCH_COUNT_BITS: u32 = 7;
/// A *branch* is a move that a state allows. It has the code of the state after it, and below that
/// the direction in which the tile goes.
pub(super) const STATE_SHIFT: u32 = 2;

/// An automaton of at most this size stays in the CPU cache during a search.
const MAX_CACHED_BYTES: usize = 1 << 19;

pub(crate) struct Automaton {
    /// Each state's branches, in reverse canonical order.
    branches: Vec<u32>,
    /// The state of the empty path from each cell.
    starts: Vec<u32>,
}

impl Automaton {
    /// Rejects every redundant path of up to `length` moves, at most 14.
    pub(super) fn new(puzzle: &Puzzle, length: usize, observer: &dyn Observer) -> Result<Self> {
        let search_from = |cell| -> Result<Vec<BlankPath>> {
            observer.check()?;
            Ok(redundant_from(puzzle, cell, length))
        };
        let by_start: Vec<Vec<BlankPath>> = (0..puzzle.cells())
            .into_par_iter()
            .map(search_from)
            .collect::<Result<_>>()?;
        Ok(Self::rejecting(puzzle, &minimal_paths(puzzle, &by_start)))
    }

    /// Rejects only a move that takes back the one before.
    pub(super) fn without_steps_back(puzzle: &Puzzle) -> Self {
        let mut steps_back = Vec::new();
        for cell in 0..puzzle.cells() {
            for one_move in BlankPath::empty(cell).extensions(puzzle) {
                let two_moves = one_move.extensions(puzzle);
                steps_back.extend(two_moves.filter(|path| path.start == path.end));
            }
        }
        Self::rejecting(puzzle, &steps_back)
    }

    /// Rejects every path that contains one of `minimal`.
    fn rejecting(puzzle: &Puzzle, minimal: &[BlankPath]) -> Self {
        let rejected: HashSet<BlankPath> = minimal.iter().copied().collect();
        let states = States::new(puzzle, minimal);
        let mut moves = Vec::new();
        let mut codes = Vec::new();
        for path in &states.paths {
            let first_branch = moves.len();
            for longer in path.extensions(puzzle).rev() {
                let is_rejected = longer
                    .suffixes(puzzle)
                    .any(|suffix| rejected.contains(&suffix));
                if !is_rejected {
                    let direction = longer.last_direction().opposite();
                    moves.push((states.number_after(puzzle, longer), direction));
                }
            }
            let branch_count = moves.len() - first_branch;
            codes.push((first_branch << FIRST_BRANCH_SHIFT | branch_count) as u32);
        }
        assert!(moves.len() < 1 << (u32::BITS - STATE_SHIFT - FIRST_BRANCH_SHIFT));
        // Until now each move has had its state's number, as the codes were not all known.
        let mut branches = Vec::with_capacity(moves.len() + 1);
        for (number, direction) in moves {
            branches.push(codes[number as usize] << STATE_SHIFT | direction as u32);
        }
        // A gather needs a table that is not empty, even if the blank has no move.
        branches.push(0);
        // The first states are those of the empty paths, one for each cell.
        let mut starts = codes;
        starts.truncate(puzzle.cells());
        Self { branches, starts }
    }

    pub(super) fn bytes(&self) -> usize {
        self.branches.capacity() * size_of::<u32>()
    }

    /// The state before any move, with the blank on the cell `blank`.
    pub(super) fn start(&self, blank: usize) -> u32 {
        self.starts[blank]
    }

    /// The branches of all the states.
    #[inline(always)]
    pub(super) fn branches(&self) -> &[u32] {
        &self.branches
    }

    /// Starts to load the branches of some `states`, unless the CPU cache can hold all there are.
    #[inline(always)]
    pub(super) fn prefetch(&self, states: &[u32]) {
        if self.bytes() <= MAX_CACHED_BYTES {
            return;
        }
        for state in states {
            prefetch(&self.branches[(state >> FIRST_BRANCH_SHIFT) as usize]);
        }
    }

    /// The moves that a state allows, in reverse canonical order. Each is the direction in which
    /// the tile goes, and the state after it.
    #[inline(always)]
    pub(super) fn moves(&self, state: u32) -> impl Iterator<Item = (Direction, u32)> {
        let first_branch = (state >> FIRST_BRANCH_SHIFT) as usize;
        let count = (state & BRANCH_COUNT_BITS) as usize;
        let branches = self.branches[first_branch..][..count].iter();
        branches.map(|&branch| (Direction::from_bits(branch as usize), branch >> STATE_SHIFT))
    }
}

/// The states of an automaton, numbered. A state is the longest suffix of the path so far that may
/// yet grow into a rejected path.
struct States {
    /// The path of each state. The first are the empty paths, in the order of their cells.
    paths: Vec<BlankPath>,
    numbers: HashMap<BlankPath, u32>,
}

impl States {
    fn new(puzzle: &Puzzle, rejected: &[BlankPath]) -> Self {
        let empty_paths = (0..puzzle.cells()).map(BlankPath::empty);
        let prefixes = rejected.iter().flat_map(|path| path.prefixes(puzzle));
        let mut paths = Vec::new();
        let mut numbers = HashMap::default();
        for path in empty_paths.chain(prefixes) {
            if let Entry::Vacant(entry) = numbers.entry(path) {
                entry.insert(paths.len() as u32);
                paths.push(path);
            }
        }
        Self { paths, numbers }
    }

    /// The number of the state that `path` leads to.
    fn number_after(&self, puzzle: &Puzzle, path: BlankPath) -> u32 {
        path.suffixes(puzzle)
            .find_map(|suffix| self.numbers.get(&suffix).copied())
            .expect("every empty path is a state")
    }
}

/// The redundant paths of up to `length` moves from one cell that would not be redundant without
/// their last move.
///
/// A breadth-first search in canonical order meets each board first by the path that is not
/// redundant.
fn redundant_from(puzzle: &Puzzle, cell: usize, length: usize) -> Vec<BlankPath> {
    let cells = puzzle.cells();
    let hasher = FixedState::default();
    let empty = BlankPath::empty(cell);
    // The first path to each board, by the board's hash. Boards would take ten times the memory.
    let mut first_paths = HashMap::default();
    first_paths.insert(hasher.hash_one(&empty.board(puzzle)[..cells]), empty);
    let mut level = vec![empty];
    let mut redundant = Vec::new();
    for _ in 0..length {
        first_paths.reserve(2 * level.len());
        for path in mem::take(&mut level) {
            let board = &mut path.board(puzzle)[..cells];
            for longer in path.extensions(puzzle) {
                // A step back is rejected as a path of two moves, so longer paths that end with one
                // need not be listed.
                if longer.length > 2 && longer.ends_with_step_back() {
                    continue;
                }
                // The last move is made on the board, and is taken back below.
                board.swap(path.end.into(), longer.end.into());
                let first = *first_paths
                    .entry(hasher.hash_one(&*board))
                    .or_insert(longer);
                // The boards themselves are compared, as two may have one hash.
                if first != longer && first.board(puzzle)[..cells] == *board {
                    redundant.push(longer);
                } else {
                    level.push(longer);
                }
                board.swap(path.end.into(), longer.end.into());
            }
        }
    }
    redundant
}

/// Those of the redundant paths from each cell that do not end with a shorter one.
fn minimal_paths(puzzle: &Puzzle, by_start: &[Vec<BlankPath>]) -> Vec<BlankPath> {
    let sets: Vec<HashSet<BlankPath>> = by_start
        .par_iter()
        .map(|paths| paths.iter().copied().collect())
        .collect();
    let is_redundant = |path: BlankPath| sets[usize::from(path.start)].contains(&path);
    let is_minimal = |path: &BlankPath| !path.suffixes(puzzle).skip(1).any(is_redundant);
    by_start
        .par_iter()
        .flatten()
        .copied()
        .filter(is_minimal)
        .collect()
}
