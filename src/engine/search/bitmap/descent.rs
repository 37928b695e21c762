//! Finds the whole distance of a pattern's state, by walking to the goal and counting the moves.
//!
//! A table has one bit for each state, which only tells a nearer neighbour from a farther one. Each
//! read waits for memory and decides the next, so several descents take turns, and each first tries
//! the moves that bring a tile nearer its goal cell.
//!
//! A set of moves has the bit `4 * slot + direction` for each, where a tile's *slot* is its number
//! in the pattern.

use super::placements::NodeIndex;
use super::{PatternState, PatternTable, Table};
use crate::base::cpu::{accelerated, prefetch};
use crate::engine::puzzle::{Direction, ones};

/// A walk from one state to the goal.
pub(crate) struct Descent<'a> {
    table: &'a PatternTable,
    nodes: NodeIndex<'a>,
    state: PatternState,
    blank: usize,
    /// The cell of each slot's tile, and its goal cell.
    cells: [u8; PatternTable::MAX_TILES],
    goal_cells: [u8; PatternTable::MAX_TILES],
    /// The moves that would bring a tile nearer its goal cell, whether or not they can be made.
    homeward: u64,
    /// The moves into a free cell that have not been tried from this state.
    untried: u64,
    /// The move whose bit is being loaded. It is `None` once the walk has ended.
    trial: Option<Trial>,
    /// The lowest two bits of the first state's distance.
    first_depth: u32,
    steps: u32,
}

/// A move that may lead nearer.
#[derive(Clone, Copy)]
struct Trial {
    slot: usize,
    to: u8,
    state: PatternState,
    index: usize,
}

impl<'a> Descent<'a> {
    /// A walk from the state with a tile on each of some `cells`, which come in the order of their
    /// slots. With no cells, it has ended already. `nodes` numbers the nodes of the `table`.
    pub(crate) fn new(
        table: &'a PatternTable,
        nodes: NodeIndex<'a>,
        cells: impl Iterator<Item = u8>,
        blank: u8,
    ) -> Self {
        let space = table.space();
        let mut descent = Self {
            table,
            nodes,
            state: PatternState::default(),
            blank: blank.into(),
            cells: [0; PatternTable::MAX_TILES],
            goal_cells: [0; PatternTable::MAX_TILES],
            homeward: 0,
            untried: 0,
            trial: None,
            first_depth: 0,
            steps: 0,
        };
        let mut slot_on = [None; 64];
        for (slot, (cell, goal_cell)) in cells.zip(ones(space.pattern.goal_cells())).enumerate() {
            slot_on[usize::from(cell)] = Some(slot as u8);
            descent.goal_cells[slot] = goal_cell as u8;
            descent.put(slot, cell);
        }
        if slot_on.iter().any(Option::is_some) {
            descent.state = space.state(|cell| slot_on[cell]);
            let index = descent.index(descent.state, descent.blank);
            descent.first_depth = space.depth_mod_4(descent.state, table.bit(index));
            descent.list_moves();
            descent.try_next_move();
        }
        descent
    }

    /// Walks all the `descents` to their ends, and returns the steps that each took. That is the
    /// distance of its state, if the state can reach the goal at all.
    pub(crate) fn finish_all(descents: &mut [Self]) -> Vec<u32> {
        accelerated(
            #[inline(always)]
            || {
                while descents.iter().any(|descent| descent.trial.is_some()) {
                    for descent in descents.iter_mut() {
                        descent.advance();
                    }
                }
            },
        );
        descents.iter().map(|descent| descent.steps).collect()
    }

    /// Makes the move that is on trial if it leads nearer, and puts another on trial.
    #[inline(always)]
    fn advance(&mut self) {
        let Some(trial) = self.trial else {
            return;
        };
        let nearer_depth = self.first_depth.wrapping_sub(self.steps + 1);
        if self.table.bit(trial.index) == Table::bit_for(nearer_depth) {
            self.blank = self.cells[trial.slot].into();
            self.put(trial.slot, trial.to);
            self.state = trial.state;
            self.steps += 1;
            self.list_moves();
        }
        self.try_next_move();
    }

    /// The index of a state's bit, with a blank on the cell `blank`.
    #[inline(always)]
    fn index(&self, state: PatternState, blank: usize) -> usize {
        let order = self.table.space().orders.number(&state.order);
        self.table
            .index(self.nodes.node(state.occupied, blank), order)
    }

    /// Puts a slot's tile on a cell.
    #[inline(always)]
    fn put(&mut self, slot: usize, cell: u8) {
        let shape = self.table.space().pattern.standard().shape();
        let (row, col) = shape.position(cell.into());
        let (goal_row, goal_col) = shape.position(self.goal_cells[slot].into());
        let directions = u64::from(goal_row < row) << Direction::Up as u32
            | u64::from(goal_row > row) << Direction::Down as u32
            | u64::from(goal_col < col) << Direction::Left as u32
            | u64::from(goal_col > col) << Direction::Right as u32;
        self.homeward = self.homeward & !(0xf << (4 * slot)) | directions << (4 * slot);
        self.cells[slot] = cell;
    }

    /// Lists the moves into a free cell as untried.
    #[inline(always)]
    fn list_moves(&mut self) {
        let pattern = &self.table.space().pattern;
        let links = pattern.standard().links();
        let free = !self.state.occupied;
        let mut moves = 0;
        for (slot, &cell) in self.cells[..pattern.size()].iter().enumerate() {
            let mut directions = 0;
            // A cell links to itself where it has no neighbour, and is not free.
            for (direction, to) in links[usize::from(cell)].into_iter().enumerate() {
                directions |= (free >> to & 1) << direction;
            }
            moves |= directions << (4 * slot);
        }
        self.untried = moves;
    }

    /// Puts the likeliest untried move on trial. Only at the goal does none lead nearer, so the
    /// walk ends when none is left.
    #[inline(always)]
    fn try_next_move(&mut self) {
        let space = self.table.space();
        let nodes = self.nodes;
        let occupied = self.state.occupied;
        self.trial = None;
        if self.homeward == 0 {
            let blank_goal_cell = space.pattern.blank_goal_cell();
            if nodes.are_connected(occupied, self.blank, blank_goal_cell) {
                return;
            }
        }
        while self.untried != 0 {
            let likely = self.untried & self.homeward;
            let choice = if likely == 0 { self.untried } else { likely };
            let bit = choice.trailing_zeros() as usize;
            self.untried ^= 1 << bit;
            let slot = bit / 4;
            let from = usize::from(self.cells[slot]);
            let to = space.pattern.standard().links()[from][bit % 4];
            if !nodes.are_connected(occupied, self.blank, to.into()) {
                continue;
            }
            let state = space.slide(self.state, from, to.into());
            let index = self.index(state, from);
            prefetch(&self.table.bytes()[index / 8]);
            self.trial = Some(Trial {
                slot,
                to,
                state,
                index,
            });
            return;
        }
    }
}
