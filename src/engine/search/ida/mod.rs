//! Iterative-deepening A*: depth-first searches in canonical move order, each cut off where a
//! heuristic shows that the goal is beyond its bound.
//!
//! The first path found is therefore the canonical one, whatever the heuristic. Every step flips
//! the parity of the distance, and every heuristic has that parity, so bounds rise by two.

mod automaton;
mod blank_path;
mod case;
mod conflicts;
mod databases;
mod deepening;
mod dfs;
mod path_tree;
mod plain;
mod pruning;
mod shared;
mod target;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use case::{Case, Outcome, Position};
pub(super) use conflicts::LinearConflicts;
pub(crate) use databases::PatternDatabases;
use deepening::IdaStar;
use dfs::Stack;
use plain::PlainStack;
pub(crate) use pruning::Pruning;
use target::Target;
use vector::{Large, Layout, Medium, Small, VectorStack};

use super::Perimeter;
use crate::base::lanes::InstructionSet;
use crate::base::{Observer, Result};
use crate::engine::puzzle::Puzzle;

/// Searches a case until it ends, proves long enough for all threads to share, or the second
/// argument returns true to stop it. Returns the seconds it took.
pub(crate) type CaseSearch<'a> = Box<dyn FnMut(&mut Case, &dyn Fn() -> bool) -> f64 + 'a>;

/// IDA* with one heuristic.
pub(crate) trait Searcher: Sync {
    /// A search for the calling thread, which keeps its memory from one case to the next.
    fn on_one_thread(&self) -> CaseSearch<'_>;

    /// Searches one case at its bound on all threads of the current rayon pool. After about
    /// `seconds`, or when the case's time runs out, it stops at a position from which any searcher
    /// can go on.
    fn on_all_threads(&self, case: &mut Case, seconds: f64, observer: &dyn Observer) -> Result<()>;
}

/// The fastest search that these tables allow.
pub(crate) fn searcher<'a>(
    puzzle: &'a Puzzle,
    patterns: Option<&'a PatternDatabases>,
    pruning: &'a Pruning,
    perimeter: Option<&'a Perimeter>,
    instructions: InstructionSet,
) -> Box<dyn Searcher + 'a> {
    let target = Target { puzzle, perimeter };
    // Nodes are copied, so each puzzle gets the smallest node that holds it.
    let Some(databases) = patterns else {
        return match puzzle.cells() {
            ..=64 => on_stacks(target, move || PlainStack::<64>::new(target, pruning)),
            _ => on_stacks(target, move || PlainStack::<256>::new(target, pruning)),
        };
    };
    if Small::holds(puzzle, databases) {
        on_vector_stacks::<Small>(target, databases, pruning, instructions)
    } else if Medium::holds(puzzle, databases) {
        on_vector_stacks::<Medium>(target, databases, pruning, instructions)
    } else {
        on_vector_stacks::<Large>(target, databases, pruning, instructions)
    }
}

fn on_vector_stacks<'a, L: Layout>(
    target: Target<'a>,
    databases: &'a PatternDatabases,
    pruning: &'a Pruning,
    instructions: InstructionSet,
) -> Box<dyn Searcher + 'a> {
    on_stacks(target, move || {
        VectorStack::<L>::new(target, databases, pruning, instructions)
    })
}

fn on_stacks<'a, S: Stack + 'a>(
    target: Target<'a>,
    new_stack: impl Fn() -> S + Sync + 'a,
) -> Box<dyn Searcher + 'a> {
    Box::new(IdaStar {
        target,
        new_stack: Box::new(new_stack),
    })
}
