//! The read of a table that each node on the stack waits for.
//!
//! Nearly every read misses the processor's caches, and so does some of the index that leads to it.
//! A processor can have dozens of such loads under way. So a node's read is found when it goes on
//! the stack, in stages that each run over many nodes and only start the loads of the next.

use std::array;
use std::ops::Range;

use super::columns::with_margin;
use super::heuristic::TermStates;
use super::node::Layout;
use super::{MAX_BATCH, MAX_OUTPUTS, MAX_TOP};
use crate::base::cpu::prefetch;
use crate::base::lanes::Lanes;
use crate::engine::search::PatternDatabases;
use crate::engine::search::bitmap::{CellSet, TableReader};
use crate::engine::search::ida::databases::VIEWS;

/// The most terms that any catalogue has.
const TERMS: usize = VIEWS * PatternDatabases::MAX_LEN;

pub(super) struct Reads<'a> {
    /// The table of each term.
    tables: [TableReader<'a>; TERMS],
    /// For each node on the stack, the term that it reads, the byte of its table, and a number
    /// whose lowest three bits say which bit of that byte.
    terms: [u32; with_margin(MAX_TOP)],
    bytes: [&'a u8; MAX_TOP],
    bit_indices: [u32; with_margin(MAX_TOP)],
    /// For each node that is going on the stack, the state of its term, and then the record of the
    /// cells that are occupied.
    occupied: [[u32; with_margin(MAX_OUTPUTS)]; 2],
    blanks: [u32; with_margin(MAX_OUTPUTS)],
    order_codes: [u32; with_margin(MAX_OUTPUTS)],
    sets: [&'a CellSet; MAX_OUTPUTS],
    /// For each node of a batch, the value of its byte.
    values: [u32; with_margin(MAX_BATCH)],
}

impl<'a> Reads<'a> {
    pub(super) fn new(databases: &'a PatternDatabases) -> Self {
        let tables = databases.tables();
        Self {
            // The terms beyond the last are only padding.
            tables: array::from_fn(|term| tables[term / VIEWS % tables.len()].reader()),
            terms: [0; _],
            bytes: [&0; _],
            bit_indices: [0; _],
            occupied: [[0; _]; _],
            blanks: [0; _],
            order_codes: [0; _],
            sets: [&CellSet::PLACEHOLDER; _],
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
        term.store(&mut self.terms[base + start..]);
        states.occupied[0].store(&mut self.occupied[0][start..]);
        if L::CELLS > 32 {
            states.occupied[1].store(&mut self.occupied[1][start..]);
        }
        states.blank.store(&mut self.blanks[start..]);
        states.order_code.store(&mut self.order_codes[start..]);
    }

    /// Finds the bytes that `count` outputs have asked for, and starts to load them.
    #[inline(always)]
    pub(super) fn start<L: Layout>(&mut self, base: usize, count: usize) {
        let terms = &self.terms[base..][..count];
        let sets = &mut self.sets[..count];
        for at in 0..count {
            let mut occupied = u64::from(self.occupied[0][at]);
            if L::CELLS > 32 {
                occupied |= u64::from(self.occupied[1][at]) << 32;
            }
            sets[at] = self.tables[terms[at] as usize % TERMS].set(occupied);
            prefetch(sets[at]);
        }

        let bytes = &mut self.bytes[base..][..count];
        let bit_indices = &mut self.bit_indices[base..][..count];
        for at in 0..count {
            let table = &self.tables[terms[at] as usize % TERMS];
            let index = table.bit_index(sets[at], self.blanks[at], self.order_codes[at]);
            bit_indices[at] = index as u32;
            bytes[at] = table.byte(index);
            prefetch(bytes[at]);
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
        let places = V::load(&self.bit_indices[base + start..]) & 7;
        (terms, V::load(&self.values[start..]) >> places & 1)
    }

    /// Moves the reads of some `nodes` to the bottom of the stack.
    pub(super) fn move_down(&mut self, nodes: Range<usize>) {
        self.terms.copy_within(nodes.clone(), 0);
        self.bytes.copy_within(nodes.clone(), 0);
        self.bit_indices.copy_within(nodes, 0);
    }
}
