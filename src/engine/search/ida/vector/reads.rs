//! The read of a table that each node on the stack waits for.
//!
//! Nearly every read misses the processor's caches, and so does some of the index that leads to it.
//! A processor can have dozens of such loads under way, if they come close together. So a node's
//! read is found when it goes on the stack, in short loops that each take one step for many nodes.

use std::ops::Range;

use bytemuck::Zeroable;

use super::columns::with_margin;
use super::heuristic::TermStates;
use super::node::Layout;
use super::{MAX_BATCH, MAX_OUTPUTS, MAX_TOP};
use crate::base::cpu::prefetch;
use crate::base::lanes::Lanes;
use crate::engine::search::PatternDatabases;
use crate::engine::search::bitmap::JointIndex;
use crate::engine::search::ida::databases::VIEWS;

/// The most terms that any catalogue has.
const TERMS: usize = VIEWS * PatternDatabases::MAX_LEN;

/// A number for each output of a batch.
type Column = [u32; with_margin(MAX_OUTPUTS)];

/// What a read needs to know of each term's table.
struct TermTables<'a> {
    bytes: [&'a [u8]; TERMS],
    row_bytes: [u32; 64],
    /// A bit for each term whose table is transposed.
    transposed: u32,
    /// Where the table's entries start in the joint index.
    high_starts: [u32; 64],
    order_starts: [u32; 64],
}

impl<'a> TermTables<'a> {
    fn new(databases: &'a PatternDatabases) -> Self {
        let mut tables = Self {
            bytes: [&[]; _],
            row_bytes: [0; _],
            transposed: 0,
            high_starts: [0; _],
            order_starts: [0; _],
        };
        for term in 0..databases.term_tiles.len() {
            let table = &databases.tables()[term / VIEWS];
            assert!(
                u32::try_from(table.bytes().len()).is_ok(),
                "a lane cannot index the table"
            );
            tables.bytes[term] = table.bytes();
            tables.row_bytes[term] = table.row_bytes() as u32;
            tables.transposed |= u32::from(table.is_transposed()) << term;
            let start = databases.index.starts[term / VIEWS];
            tables.high_starts[term] = start.high_ranks;
            tables.order_starts[term] = start.orders;
        }
        tables
    }
}

/// The steps of the look-ups of a batch's outputs, in the order in which they are worked out.
#[derive(Zeroable)]
struct Steps {
    /// The occupied cells, in two parts, as indices of their entries in the joint index.
    high_cells: Column,
    low_cells: Column,
    blanks: Column,
    order_codes: Column,
    /// The index of the record of the occupied cells.
    sets: Column,
    /// The numbers that the table has for the cells with the blank's region, and for the order.
    placements: Column,
    orders: Column,
    /// The index of the byte in the table.
    offsets: Column,
}

pub(super) struct Reads<'a> {
    index: &'a JointIndex,
    tables: TermTables<'a>,
    steps: Steps,
    /// For each node on the stack, the term that it reads, the byte of its table, and the column of
    /// its bit, whose lowest three bits say which bit of that byte it is.
    terms: [u32; with_margin(MAX_TOP)],
    bytes: [&'a u8; MAX_TOP],
    columns: [u32; with_margin(MAX_TOP)],
    /// For each node of a batch, the value of its byte.
    values: [u32; with_margin(MAX_BATCH)],
}

impl<'a> Reads<'a> {
    pub(super) fn new(databases: &'a PatternDatabases) -> Self {
        Self {
            index: &databases.index,
            tables: TermTables::new(databases),
            steps: Steps::zeroed(),
            terms: [0; _],
            bytes: [&0; _],
            columns: [0; _],
            values: [0; _],
        }
    }

    /// Notes what a vector of outputs must read. They start at `start`, and the first of all the
    /// outputs is at `base` on the stack.
    #[inline(always)]
    pub(super) fn request<V: Lanes, L: Layout>(
        &mut self,
        base: usize,
        start: usize,
        term: V,
        states: &TermStates<V>,
    ) {
        let low_count = self.index.low_cells;
        let low_cells = states.occupied[0] & ((1 << low_count) - 1);
        let mut high_cells = states.occupied[0] >> low_count;
        if L::CELLS > 32 {
            high_cells = high_cells | states.occupied[1] << (32 - low_count);
        }
        let high_start = term.look_up(&self.tables.high_starts, L::TERMS);
        let order_start = term.look_up(&self.tables.order_starts, L::TERMS);

        let steps = &mut self.steps;
        term.store(&mut self.terms[base + start..]);
        (high_start + high_cells).store(&mut steps.high_cells[start..]);
        low_cells.store(&mut steps.low_cells[start..]);
        states.blank.store(&mut steps.blanks[start..]);
        (order_start + states.order_code).store(&mut steps.order_codes[start..]);
    }

    /// Finds the bytes that `count` outputs have asked for, and starts to load them.
    #[inline(always)]
    pub(super) fn start<V: Lanes, L: Layout>(&mut self, base: usize, count: usize) {
        // This spares the loops a check of each column.
        assert!(count <= MAX_OUTPUTS);
        self.number_states(count);
        self.find_offsets::<V, L>(base, count);

        let terms = &self.terms[base..][..count];
        let bytes = &mut self.bytes[base..][..count];
        for at in 0..count {
            let table = self.tables.bytes[terms[at] as usize % TERMS];
            bytes[at] = &table[self.steps.offsets[at] as usize];
        }
        for &byte in &*bytes {
            prefetch(byte);
        }
    }

    /// Looks each state up in the index. Plain loops do that faster than gathers.
    #[inline(always)]
    fn number_states(&mut self, count: usize) {
        let steps = &mut self.steps;
        let high_ranks = self.index.high_ranks.as_slice();
        let low_ranks = self.index.low_ranks.as_slice();
        let sets = self.index.sets.as_slice();
        let maps = self.index.maps.as_slice();
        let orders = self.index.orders.as_slice();
        for at in 0..count {
            let high_rank = high_ranks[steps.high_cells[at] as usize];
            steps.sets[at] = high_rank + low_ranks[steps.low_cells[at] as usize];
            prefetch(&sets[steps.sets[at] as usize]);
        }
        for at in 0..count {
            let set = sets[steps.sets[at] as usize];
            steps.placements[at] = set.node(maps, steps.blanks[at] as usize);
            steps.orders[at] = orders[steps.order_codes[at] as usize];
        }
    }

    /// Works out where each state's bit is in its table.
    #[inline(always)]
    fn find_offsets<V: Lanes, L: Layout>(&mut self, base: usize, count: usize) {
        let steps = &mut self.steps;
        for start in (0..count).step_by(V::COUNT) {
            let term = V::load(&self.terms[base + start..]);
            let placement = V::load(&steps.placements[start..]);
            let order = V::load(&steps.orders[start..]);
            let is_as_built = (V::splat(self.tables.transposed) >> term & 1).is_zero();
            let row = V::select(is_as_built, placement, order);
            let column = V::select(is_as_built, order, placement);
            let offset = row * term.look_up(&self.tables.row_bytes, L::TERMS) + (column >> 3);
            offset.store(&mut steps.offsets[start..]);
            column.store(&mut self.columns[base + start..]);
        }
    }

    /// Waits for the bytes of some `nodes` of the stack.
    #[inline(always)]
    pub(super) fn finish(&mut self, nodes: Range<usize>) {
        for (value, &&byte) in self.values.iter_mut().zip(&self.bytes[nodes]) {
            *value = byte.into();
        }
    }

    /// The term and its bit, for a vector of the finished reads from `start` on.
    #[inline(always)]
    pub(super) fn results<V: Lanes>(&self, base: usize, start: usize) -> (V, V) {
        let terms = V::load(&self.terms[base + start..]);
        let places = V::load(&self.columns[base + start..]) & 7;
        (terms, V::load(&self.values[start..]) >> places & 1)
    }

    /// Moves the reads of some `nodes` to the bottom of the stack.
    pub(super) fn move_down(&mut self, nodes: Range<usize>) {
        self.terms.copy_within(nodes.clone(), 0);
        self.bytes.copy_within(nodes.clone(), 0);
        self.columns.copy_within(nodes, 0);
    }
}
