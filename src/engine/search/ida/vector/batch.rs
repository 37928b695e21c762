//! The kernel, which takes a batch of nodes off the stack and puts its outputs back.
//!
//! A vector's lanes cannot each take their own branch. So wherever nodes differ, both results are
//! worked out, and a mask selects one for each lane. Only what is rare is done a node at a time.

use super::VectorStack;
use super::columns::permute;
use super::heuristic::{EACH_BYTE, Heuristic};
use super::node::{Fields, Layout, PATH, PRUNING, STEPS, STEPS_LEFT_BITS, UNREAD, board_of};
use super::outputs::{Outputs, TO_SHIFT};
use super::standings::drop_stragglers;
use crate::base::lanes::{Kernel, Lanes};
use crate::engine::puzzle::ones;
use crate::engine::search::Pruning;
use crate::engine::search::ida::dfs::{Node, SearchState};
use crate::engine::search::ida::path_tree::{BEFORE_SHIFT, BLANK_BITS};

/// The search of the top `size` nodes of a stack.
pub(super) struct Batch<'s, 'a, L> {
    pub(super) stack: &'s mut VectorStack<'a, L>,
    pub(super) state: &'s mut SearchState,
    pub(super) size: usize,
}

impl<L: Layout> Kernel for Batch<'_, '_, L> {
    #[inline(always)]
    fn run<V: Lanes>(mut self) {
        self.sift::<V>();
        self.push_outputs::<V>();
    }
}

/// A bit for each lane of a vector, of which only the first `count` lanes are in use.
#[inline(always)]
fn lanes_in_use<V: Lanes>(count: usize) -> u32 {
    (1 << count.min(V::COUNT)) - 1
}

impl<L: Layout> Batch<'_, '_, L> {
    /// Takes the batch off the stack, reads its entries, and keeps the nodes that survive.
    #[inline(always)]
    fn sift<V: Lanes>(&mut self) {
        let stack = &mut *self.stack;
        let size = self.size;
        let heuristic = &*stack.heuristic;
        let base = stack.top.len - size;
        let batch = &mut stack.top;
        let survivors = &mut stack.survivors;
        let mut kept = survivors.len;
        batch.len = base;
        stack.reads.finish(base..base + size);

        let radius = V::splat(stack.target.radius());
        for start in (0..size).step_by(V::COUNT) {
            let mut nodes = batch.load::<V, L>(base + start);
            let (term, bit) = stack.reads.results::<V>(base, start);
            heuristic.take_in::<V, L>(&mut nodes, term, bit);

            let in_use = lanes_in_use::<V>(size - start);
            let cut_off = V::bits(nodes[STEPS].is_less(V::splat(0))) & in_use;
            let mut surviving = in_use ^ cut_off;

            let steps_left = nodes[STEPS] & STEPS_LEFT_BITS;
            let threshold = V::splat(stack.best_leaves.threshold);
            for lane in ones((cut_off & V::bits(steps_left.is_less(threshold))).into()) {
                stack
                    .best_leaves
                    .add(batch.node::<L>(base + start + lane), self.state.nodes);
            }

            let at_end = surviving & !V::bits(radius.is_less(steps_left));
            surviving ^= at_end;
            for lane in ones(at_end.into()) {
                let node = batch.node::<L>(base + start + lane);
                if stack
                    .target
                    .is_within(&board_of::<L>(&node), node.steps_left())
                {
                    // All that is below a solution comes later in canonical order.
                    self.state.found = Some(node[PATH]);
                    batch.len = 0;
                    stack.bottom.clear();
                    kept = 0;
                    surviving &= u32::MAX << lane;
                }
            }

            survivors.store::<V, L>(kept, &permute::<V, L>(nodes, V::numbers_of(surviving)));
            kept += surviving.count_ones() as usize;
        }
        survivors.len = kept;
    }

    /// Puts the survivors or their children on the stack, and starts to load the entry of each.
    #[inline(always)]
    fn push_outputs<V: Lanes>(&mut self) {
        let stack = &mut *self.stack;
        let heuristic = &*stack.heuristic;
        let outputs = &mut *stack.outputs;
        let survivors = &stack.survivors;
        outputs.list::<V, L>(survivors, self.state);
        let first_path = self
            .state
            .paths
            .store(&survivors.fields[PATH][..survivors.len]);

        let base = stack.top.len;
        let mut start = 0;
        while start < outputs.len {
            let sources = outputs.sources::<V>(start);
            let mut nodes = permute::<V, L>(survivors.load::<V, L>(sources.first), sources.lanes);
            let are_children = V::bits(nodes[UNREAD].is_zero()) & lanes_in_use::<V>(sources.count);
            self.state.nodes += u64::from(are_children.count_ones());
            let path_index = sources.lanes + (first_path + sources.first as u32);
            make_moves::<V, L>(&mut nodes, heuristic, outputs, start, path_index);
            stack.top.store::<V, L>(base + start, &nodes);

            let term = heuristic.next_term::<V, L>(&nodes);
            let states = heuristic.states::<V, L>(&nodes, term);
            stack.reads.request::<V, L>(base, start, term, &states);
            start += sources.count;
        }
        stack.reads.start::<V, L>(base, outputs.len);
        if let Pruning::Automaton(automaton) = stack.pruning {
            automaton.prefetch(&stack.top.fields[PRUNING][base..][..outputs.len]);
        }
        stack.top.len += outputs.len;
        stack.survivors.len = 0;
    }
}

/// Makes the moves of the outputs from `start` on, in those `nodes` that have no terms left to
/// read. Their paths are stored at `path_index`.
#[inline(always)]
fn make_moves<V: Lanes, L: Layout>(
    nodes: &mut Fields<V>,
    heuristic: &Heuristic,
    outputs: &Outputs,
    start: usize,
    path_index: V,
) {
    let is_child = nodes[UNREAD].is_zero();
    let moves = V::load(&outputs.moves[start..]);
    let from = moves & BLANK_BITS;
    let change = V::select(is_child, from ^ moves >> TO_SHIFT, V::splat(0));
    let from_in_each_byte = from * EACH_BYTE;
    let change_in_each_byte = change * EACH_BYTE;
    let mut tile = V::splat(0);
    for field in L::TILES..L::FIELDS {
        let is_moving = nodes[field].equal_bytes(from_in_each_byte);
        nodes[field] = nodes[field] ^ (is_moving & change_in_each_byte);
        let tile_indices = 0x0302_0100 + 4 * (field - L::TILES) as u32 * EACH_BYTE;
        tile = tile | (is_moving & tile_indices);
    }
    // Only one byte is not 0, and the product has the sum of all four in its top byte.
    let tile = (tile * EACH_BYTE) >> 24;

    drop_stragglers::<V, L>(nodes);
    let unread = heuristic.changed_terms::<V, L>(nodes, tile);
    let path = path_index << BEFORE_SHIFT | (moves & ((1 << BEFORE_SHIFT) - 1));
    let pruning_state = V::load(&outputs.pruning_states[start..]);
    nodes[UNREAD] = V::select(is_child, unread, nodes[UNREAD]);
    nodes[STEPS] = V::select(is_child, nodes[STEPS] - 1, nodes[STEPS]);
    nodes[PATH] = V::select(is_child, path, nodes[PATH]);
    nodes[PRUNING] = V::select(is_child, pruning_state, nodes[PRUNING]);
}
