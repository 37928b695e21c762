//! The list of what the survivors of a batch put back on the stack.
//!
//! A survivor that has terms left to read goes back as it is. Any other has an *output* for each
//! move that pruning allows.

use super::columns::with_margin;
use super::node::{Layout, PATH, PRUNING, UNREAD, board_of};
use super::{MAX_OUTPUTS, Survivors};
use crate::base::lanes::Lanes;
use crate::engine::puzzle::Puzzle;
use crate::engine::search::ida::automaton::{
    Automaton, BRANCH_COUNT_BITS, FIRST_BRANCH_SHIFT, STATE_SHIFT,
};
use crate::engine::search::ida::dfs::SearchState;
use crate::engine::search::ida::path_tree::{BLANK_BITS, DIRECTION_SHIFT, extended};
use crate::engine::search::ida::pruning::{MoveLister, Pruning};

/// Where the cell that a tile goes to is in an entry of [`Outputs::moves`].
pub(super) const TO_SHIFT: u32 = 16;
/// The most moves that a board with one blank has.
const DIRECTIONS: usize = 4;

type Column = [u32; with_margin(MAX_OUTPUTS)];

pub(super) struct Outputs<'a> {
    lister: MoveLister<'a>,
    /// For each cell, a byte for each direction. It is the cell from which a tile arrives that way.
    neighbours: [u32; 64],
    pub(super) len: usize,
    /// The survivor that each output comes from. These never decrease.
    sources: Column,
    /// With one blank, which branch of its survivor's state in the automaton each output takes.
    branch_numbers: Column,
    /// The move that makes each output, as in a path, and with the cell that the tile goes to. For
    /// a survivor that goes back as it is, this and the next mean nothing.
    pub(super) moves: Column,
    pub(super) pruning_states: Column,
}

/// Where the outputs of one vector come from.
pub(super) struct Sources<V> {
    /// The survivor of the first output.
    pub(super) first: usize,
    /// How far the survivor of each output is after that one.
    pub(super) lanes: V,
    /// How many of the outputs have their survivor in the vector that starts at `first`.
    pub(super) count: usize,
}

impl<'a> Outputs<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, pruning: &'a Pruning) -> Self {
        let mut neighbours = [0; 64];
        for (cell, &[up, down, left, right]) in puzzle.links().iter().enumerate() {
            neighbours[cell] = u32::from_le_bytes([down, up, right, left]);
        }
        Self {
            lister: MoveLister::new(puzzle, pruning),
            neighbours,
            len: 0,
            sources: [0; _],
            branch_numbers: [0; _],
            moves: [0; _],
            pruning_states: [0; _],
        }
    }

    /// Lists the outputs of the `survivors`.
    #[inline(always)]
    pub(super) fn list<V: Lanes, L: Layout>(&mut self, survivors: &Survivors, state: &SearchState) {
        self.len = 0;
        match self.lister.pruning {
            Pruning::Automaton(automaton) => {
                self.number_branches::<V>(survivors);
                self.follow_branches::<V, L>(survivors, automaton);
            }
            Pruning::Sleep => self.list_one_by_one::<L>(survivors, state),
        }
    }

    /// The sources of the outputs from `start` on.
    #[inline(always)]
    pub(super) fn sources<V: Lanes>(&self, start: usize) -> Sources<V> {
        let first = self.sources[start];
        let lanes = V::load(&self.sources[start..]) - first;
        // A survivor may have no outputs, and then a vector of them reaches further than one of
        // survivors.
        let in_reach = V::bits(lanes.is_less(V::splat(V::COUNT as u32)));
        Sources {
            first: first as usize,
            lanes,
            count: (in_reach.trailing_ones() as usize).min(self.len - start),
        }
    }

    /// Lists the source of each output, and the number of its branch.
    #[inline(always)]
    fn number_branches<V: Lanes>(&mut self, survivors: &Survivors) {
        let count = survivors.len;
        let mut len = 0;
        for start in (0..count).step_by(V::COUNT) {
            let is_read = V::load(&survivors.fields[UNREAD][start..]).is_zero();
            let branches = V::load(&survivors.fields[PRUNING][start..]) & BRANCH_COUNT_BITS;
            let is_survivor = V::numbers().is_less(V::splat((count - start) as u32));
            let outputs = V::select(is_read, branches, V::splat(1));
            let outputs = V::select(is_survivor, outputs, V::splat(0));
            // Each survivor has four candidates, of which the first few are its outputs.
            for part in 0..DIRECTIONS {
                let first_candidate = (part * V::COUNT) as u32;
                let candidates = V::numbers() + first_candidate;
                let are_outputs =
                    V::bits((candidates & 3).is_less(outputs.permute(candidates >> 2)));
                let listed = V::numbers_of(are_outputs) + first_candidate;
                ((listed >> 2) + start as u32).store(&mut self.sources[len..]);
                (listed & 3).store(&mut self.branch_numbers[len..]);
                len += are_outputs.count_ones() as usize;
            }
        }
        self.len = len;
    }

    /// Turns the number of each output's branch into its move and its state.
    #[inline(always)]
    fn follow_branches<V: Lanes, L: Layout>(
        &mut self,
        survivors: &Survivors,
        automaton: &Automaton,
    ) {
        let mut start = 0;
        while start < self.len {
            let sources = self.sources::<V>(start);
            let states = V::load(&survivors.fields[PRUNING][sources.first..]);
            let paths = V::load(&survivors.fields[PATH][sources.first..]);
            let first_branch = states.permute(sources.lanes) >> FIRST_BRANCH_SHIFT;
            let branch_index = first_branch + V::load(&self.branch_numbers[start..]);
            let branch = branch_index.gather(automaton.branches());
            let direction = branch & 3;
            let to = paths.permute(sources.lanes) & BLANK_BITS;
            let from = to.look_up(&self.neighbours, L::CELLS) >> (direction << 3) & BLANK_BITS;
            (to << TO_SHIFT | direction << DIRECTION_SHIFT | from).store(&mut self.moves[start..]);
            (branch >> STATE_SHIFT).store(&mut self.pruning_states[start..]);
            start += sources.count;
        }
    }

    /// With several blanks the order of the moves goes by their tiles, so each board is set up.
    #[inline(always)]
    fn list_one_by_one<L: Layout>(&mut self, survivors: &Survivors, state: &SearchState) {
        for source in 0..survivors.len {
            if survivors.fields[UNREAD][source] != 0 {
                self.sources[self.len] = source as u32;
                self.len += 1;
                continue;
            }
            let node = survivors.node::<L>(source);
            self.lister.for_each_move(
                &board_of::<L>(&node),
                node[PATH],
                node[PRUNING],
                state.own_numbers.as_deref(),
                |slide, pruning_state| {
                    self.sources[self.len] = source as u32;
                    self.moves[self.len] = u32::from(slide.to) << TO_SHIFT | extended(0, slide);
                    self.pruning_states[self.len] = pruning_state;
                    self.len += 1;
                },
            );
        }
    }
}
