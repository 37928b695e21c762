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

/// The factor of the index of its first branch in a state's code. No state has this many branches.
const CODE_BASE: usize = 8;

/// A move of the blank that a state allows.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    /// The state after it.
    pub(super) state: u32,
    /// The cell that the blank goes to.
    pub(super) cell: u8,
    /// The direction in which the tile on that cell goes.
    pub(super) direction: Direction,
}

/// A state is known by its *code*, which is the index of its first branch times `CODE_BASE`, plus
/// how many branches it has.
pub(crate) struct Automaton {
    /// Each state's branches, in reverse canonical order.
    branches: Vec<Branch>,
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
        let mut branches = Vec::new();
        let mut codes = Vec::new();
        for path in &states.paths {
            let first_branch = branches.len();
            for longer in path.extensions(puzzle).rev() {
                let is_rejected = longer
                    .suffixes(puzzle)
                    .any(|suffix| rejected.contains(&suffix));
                if !is_rejected {
                    branches.push(Branch {
                        state: states.number_after(puzzle, longer),
                        cell: longer.end,
                        direction: longer.last_direction().opposite(),
                    });
                }
            }
            let branch_count = branches.len() - first_branch;
            codes.push((CODE_BASE * first_branch + branch_count) as u32);
        }
        // Until now each branch has had its state's number, as the codes were not all known.
        for branch in &mut branches {
            branch.state = codes[branch.state as usize];
        }
        // The first states are those of the empty paths, one for each cell.
        let mut starts = codes;
        starts.truncate(puzzle.cells());
        Self { branches, starts }
    }

    pub(super) fn bytes(&self) -> usize {
        self.branches.capacity() * size_of::<Branch>()
    }

    /// The state before any move, with the blank on the cell `blank`.
    pub(super) fn start(&self, blank: usize) -> u32 {
        self.starts[blank]
    }

    /// Starts to load the branches of a state.
    #[inline(always)]
    pub(super) fn prefetch(&self, state: u32) {
        if let Some(first_branch) = self.branches.get(state as usize / CODE_BASE) {
            prefetch(first_branch);
        }
    }

    /// The moves that a state allows, in reverse canonical order.
    #[inline(always)]
    pub(super) fn branches(&self, state: u32) -> &[Branch] {
        let first_branch = state as usize / CODE_BASE;
        let count = state as usize % CODE_BASE;
        &self.branches[first_branch..][..count]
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
