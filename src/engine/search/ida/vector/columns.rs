//! Nodes that are stored as a column for each field, so that one load gets a field of several.

use super::node::{Fields, Layout, MAX_FIELDS};
use crate::base::lanes::{Lanes, MAX_LANES};

/// How long a column of up to this many `nodes` must be, as a vector may reach beyond the last.
pub(super) const fn with_margin(nodes: usize) -> usize {
    nodes + MAX_LANES
}

/// A list of nodes. Its columns have a fixed length, so that one bounds check serves them all.
pub(super) struct Columns<const LEN: usize> {
    pub(super) fields: Box<Fields<[u32; LEN]>>,
    pub(super) len: usize,
}

impl<const LEN: usize> Columns<LEN> {
    pub(super) fn new() -> Self {
        Self {
            fields: bytemuck::zeroed_box(),
            len: 0,
        }
    }

    /// A vector of nodes, from the one at `start` on.
    #[inline(always)]
    pub(super) fn load<V: Lanes, L: Layout>(&self, start: usize) -> Fields<V> {
        let columns = &*self.fields;
        let mut nodes = [V::splat(0); MAX_FIELDS];
        for field in 0..L::FIELDS {
            nodes[field] = V::load(&columns[field][start..]);
        }
        nodes
    }

    #[inline(always)]
    pub(super) fn store<V: Lanes, L: Layout>(&mut self, start: usize, nodes: &Fields<V>) {
        let columns = &mut *self.fields;
        for field in 0..L::FIELDS {
            nodes[field].store(&mut columns[field][start..]);
        }
    }

    #[inline(always)]
    pub(super) fn node<L: Layout>(&self, at: usize) -> Fields<u32> {
        let mut node = [0; MAX_FIELDS];
        for field in 0..L::FIELDS {
            node[field] = self.fields[field][at];
        }
        node
    }

    pub(super) fn push<L: Layout>(&mut self, node: &Fields<u32>) {
        for field in 0..L::FIELDS {
            self.fields[field][self.len] = node[field];
        }
        self.len += 1;
    }
}

/// Gives each lane the node of the lane whose number it has in `sources`.
#[inline(always)]
pub(super) fn permute<V: Lanes, L: Layout>(mut nodes: Fields<V>, sources: V) -> Fields<V> {
    for field in 0..L::FIELDS {
        nodes[field] = nodes[field].permute(sources);
    }
    nodes
}
