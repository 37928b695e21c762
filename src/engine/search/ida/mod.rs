//! Iterative-deepening A*: depth-first searches in canonical move order, each cut off where a
//! heuristic shows that the goal is beyond its bound.
//!
//! The first path found is therefore the canonical one, whatever the heuristic. Every single move
//! flips the parity of the distance, and every heuristic has that parity, so bounds rise by two. In
//! the multi-tile metric they rise by one.

mod automaton;
mod blank_path;
mod case;
mod coloured;
mod conflicts;
mod databases;
mod deepening;
mod dfs;
mod path_tree;
mod plain;
mod pruning;
mod runs;
mod shared;
mod target;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use case::{Case, Outcome, Position};
use coloured::ColouredStack;
pub(super) use conflicts::LinearConflicts;
pub(crate) use databases::PatternDatabases;
use deepening::IdaStar;
use dfs::Stack;
use plain::PlainStack;
pub(crate) use pruning::Pruning;
use target::Target;
use vector::{Large, Layout, Medium, Small, VectorStack};

use super::colours::{self, ColourBound};
use super::{ColourTables, Perimeter};
use crate::base::lanes::InstructionSet;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Metric, Packed, Puzzle};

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

/// The tables that bound the distances of a search.
#[derive(Clone, Copy)]
pub(crate) enum Heuristic<'a> {
    NoTables,
    Patterns(&'a PatternDatabases),
    Colours(&'a ColourTables),
}

/// The fastest search that these tables allow.
pub(crate) fn searcher<'a>(
    puzzle: &'a Puzzle,
    heuristic: Heuristic<'a>,
    pruning: &'a Pruning,
    perimeter: Option<&'a Perimeter>,
    instructions: InstructionSet,
) -> Box<dyn Searcher + 'a> {
    let target = Target { puzzle, perimeter };
    // Nodes are copied, so each puzzle gets the smallest node that holds it.
    let databases = match heuristic {
        Heuristic::Patterns(databases) => databases,
        Heuristic::Colours(tables) => return on_coloured_stacks(target, tables.bounds(), pruning),
        Heuristic::NoTables if puzzle.metric() == Metric::Multi => {
            return on_coloured_stacks(target, &[], pruning);
        }
        Heuristic::NoTables => return on_plain_stacks(target, pruning),
    };
    if Small::holds(puzzle, databases) {
        on_vector_stacks::<Small>(target, databases, pruning, instructions)
    } else if Medium::holds(puzzle, databases) {
        on_vector_stacks::<Medium>(target, databases, pruning, instructions)
    } else {
        on_vector_stacks::<Large>(target, databases, pruning, instructions)
    }
}

fn on_plain_stacks<'a>(target: Target<'a>, pruning: &'a Pruning) -> Box<dyn Searcher + 'a> {
    match target.puzzle.cells() {
        ..=64 => on_stacks(target, move || PlainStack::<64>::new(target, pruning)),
        _ => on_stacks(target, move || PlainStack::<256>::new(target, pruning)),
    }
}

fn on_coloured_stacks<'a>(
    target: Target<'a>,
    bounds: &'a [ColourBound],
    pruning: &'a Pruning,
) -> Box<dyn Searcher + 'a> {
    if target.puzzle.is_packable() {
        on_stacks(target, move || {
            ColouredStack::<{ Packed::CELLS }>::new(target, bounds, pruning)
        })
    } else {
        on_stacks(target, move || {
            ColouredStack::<{ colours::MAX_CELLS }>::new(target, bounds, pruning)
        })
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
