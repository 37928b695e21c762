//! Sorts the cases of a batch into groups that share their tables.
//!
//! A group has the cases of one *layout*, which is a puzzle without the names of its tiles. Its
//! tables are for one goal of that layout. If a case's *own goal* numbers the tiles otherwise, its
//! board is renamed as it joins the group, and its moves are renamed back.

use std::sync::Arc;

use foldhash::HashMap;

use super::Solver;
use super::lookup::{Lookup, Request};
use crate::engine::puzzle::{Board, Layout, Packed, Puzzle, Renaming, narrow};
use crate::engine::tables::{TableSet, TableStore};

/// The tables that the cases of one layout share.
#[derive(Clone)]
pub(super) struct Group {
    pub(super) store: Arc<TableStore>,
    /// The tables in which its cases were last looked up.
    pub(super) tables: Arc<TableSet>,
}

impl Group {
    /// The puzzle that its tables are for.
    pub(super) fn puzzle(&self) -> &Puzzle {
        &self.store.puzzle
    }

    /// Look-ups in its tables, of solutions of up to `max_steps`.
    pub(super) fn lookup(&self, max_steps: u32, with_moves: bool) -> Lookup<'_> {
        Lookup {
            store: &self.store,
            tables: &self.tables,
            max_steps,
            with_moves,
        }
    }

    /// The renaming from the group's tile numbers to those of a goal with the same layout.
    pub(super) fn renaming_to(&self, goal: &Puzzle) -> Renaming {
        Renaming::new(self.puzzle(), goal)
    }

    /// Takes the store's latest tables. Returns whether they are new.
    pub(super) fn refresh(&mut self) -> bool {
        let before = std::mem::replace(&mut self.tables, self.store.tables());
        !Arc::ptr_eq(&before, &self.tables)
    }
}

/// How the cases of one puzzle belong to a group.
#[derive(Clone, Copy)]
pub(super) struct Member<'b> {
    /// The group's index in [`Groups::list`].
    pub(super) group: usize,
    /// The puzzle, if it numbers its tiles otherwise than the group does.
    pub(super) own_goal: Option<&'b Puzzle>,
}

impl<'b> Member<'b> {
    /// A board's tiles as the group numbers them.
    pub(super) fn tiles(&self, group: &Group, board: Board) -> Vec<u8> {
        match self.own_goal {
            Some(own) => Renaming::new(own, group.puzzle()).board(board.tiles),
            None => narrow(board.tiles),
        }
    }

    /// The request to look a board up. The board in it means nothing unless the puzzle is packable,
    /// which is to have at most 16 cells.
    #[inline(always)]
    pub(super) fn request(&self, groups: &Groups, id: usize, board: Board) -> Request<'b> {
        let is_renamed = self.own_goal.is_some() && board.puzzle.is_packable();
        let board = if is_renamed {
            Packed::new(&self.tiles(&groups.list[self.group], board))
        } else {
            board.packed
        };
        Request {
            id,
            board,
            own_goal: self.own_goal,
        }
    }

    /// The renaming from the group's tile numbers to the puzzle's own, if they differ.
    pub(super) fn own_numbers(&self, group: &Group) -> Option<Renaming> {
        self.own_goal.map(|own| group.renaming_to(own))
    }
}

/// The groups of a block, in the order in which their first cases come.
#[derive(Default)]
pub(super) struct Groups {
    pub(super) list: Vec<Group>,
    /// The index in `list` of each layout's group.
    indices: HashMap<Layout, usize>,
}

impl Groups {
    /// Finds the group of a searchable puzzle, or adds it.
    pub(super) fn join<'b>(&mut self, solver: &Solver, puzzle: &'b Puzzle) -> Member<'b> {
        let layout = Layout::new(puzzle, puzzle.goal_numbers());
        let group = *self.indices.entry(layout).or_insert(self.list.len());
        let is_new = group == self.list.len();
        if is_new {
            let store = solver.registry.store_for(puzzle);
            let tables = store.tables();
            self.list.push(Group { store, tables });
        }
        let is_renamed = self.list[group].puzzle().goal_numbers() != puzzle.goal_numbers();
        Member {
            group,
            own_goal: is_renamed.then_some(puzzle),
        }
    }
}
