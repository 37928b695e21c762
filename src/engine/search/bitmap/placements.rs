//! Numbers the ways to place a pattern's tiles.
//!
//! With one blank, tiles outside the pattern move for free, so the blank can be anywhere in its
//! *region* of connected free cells but cannot leave it. A node is a set of occupied cells with one
//! of its regions; such tables are called zero-aware. With several blanks, any free cell counts as
//! blank, and a node is just the set.
//!
//! Every move changes by one how many tiles are on dark cells. Nodes where that count is even are
//! numbered first, so each level of a search reads one part of a bitmap and writes the other.
//!
//! A *set* is always a set of occupied cells, as a bit for each. Its *rank* is its index among all
//! sets of its size, in numeric order.

use std::cmp::Reverse;
use std::iter;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::Pattern;
use crate::engine::puzzle::{Puzzle, ones};

/// The numbering of a pattern's nodes. Clones share their tables.
#[derive(Clone)]
pub(super) struct Placements {
    standard: Puzzle,
    /// How many tiles the pattern has.
    size: usize,
    /// A bit for each dark cell, when the cells are coloured as on a chessboard.
    dark: u64,
    /// For each cell, a bit for each of its neighbours. A cell that lacks one has its own bit too.
    around: Vec<u64>,
    /// How many of the lowest cells are *low*. A set's rank in numeric order is the entry of
    /// `high_ranks` for its high cells, plus the entry of `low_ranks` for its low cells.
    low_cells: usize,
    /// For some low cells, how many sets of as many low cells are less.
    low_ranks: Arc<[u32]>,
    /// For some high cells, how many whole sets have lesser high cells.
    high_ranks: Arc<[u32]>,
    /// Each set, by rank.
    sets: Arc<[CellSet]>,
    /// A map says which of a set's regions each cell is in. The largest is region 0, so most sets
    /// share a few maps, which stay in the cache.
    maps: Arc<[u8]>,
    /// How many nodes are even, and how many odd.
    nodes_by_parity: [usize; 2],
    /// What [`Self::clusters`] returns, once it has been asked for.
    clusters: Arc<OnceLock<Clusters>>,
}

/// A second numbering of the nodes, in which those that sideways moves connect are close together.
pub(super) struct Clusters {
    /// Each set, by rank, with its first node in this numbering.
    sets: Vec<CellSet>,
    /// For each node, its number in the usual numbering.
    pub(super) old_nodes: Vec<u32>,
}

/// The record of a set of occupied cells.
#[derive(Clone, Copy)]
pub(crate) struct CellSet {
    /// The number of its node with region 0. Those of its other regions follow.
    first_node: u32,
    /// Where its map starts in [`Placements::maps`].
    pub(super) map_start: u32,
}

impl CellSet {
    /// The number of its node that has a blank on the cell `blank`, given the index's `maps`.
    #[inline(always)]
    pub(crate) fn node(self, maps: &[u8], blank: usize) -> u32 {
        self.first_node + u32::from(maps[self.map_start as usize + blank])
    }
}

/// The tables of [`Placements`] that number a node.
#[derive(Clone, Copy)]
pub(crate) struct NodeIndex<'a> {
    pub(super) low_cells: u32,
    pub(super) low_ranks: &'a [u32],
    pub(super) high_ranks: &'a [u32],
    pub(super) sets: &'a [CellSet],
    pub(super) maps: &'a [u8],
}

impl<'a> NodeIndex<'a> {
    /// The record of some occupied cells. It is the only part of the index that is likely to miss
    /// the CPU cache.
    #[inline(always)]
    fn set(&self, occupied: u64) -> &'a CellSet {
        let high = (occupied >> self.low_cells) as usize;
        let low = (occupied & ((1 << self.low_cells) - 1)) as usize;
        let rank = self.high_ranks[high] + self.low_ranks[low];
        &self.sets[rank as usize]
    }

    /// The number of the node with a blank on the cell `blank`.
    #[inline(always)]
    pub(super) fn node(&self, occupied: u64, blank: usize) -> usize {
        self.set(occupied).node(self.maps, blank) as usize
    }

    /// Whether two free cells are in the same region.
    #[inline(always)]
    pub(super) fn are_connected(&self, occupied: u64, one: usize, other: usize) -> bool {
        let set = self.set(occupied);
        set.node(self.maps, one) == set.node(self.maps, other)
    }
}

/// The occupied cells, and the free ones where a blank can be.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) occupied: u64,
    pub(super) region: u64,
}

/// Every set of `size` out of `cells` cells, in numeric order.
fn all_sets(cells: usize, size: usize) -> impl Iterator<Item = u64> {
    let least = (1 << size) - 1;
    iter::successors(Some(least), |&set| Some(next_set(set)))
        .take_while(move |set| set >> cells == 0)
}

/// The next greater number with as many bits set (Gosper's hack). The top bit of the lowest run of
/// ones moves up by one, and the rest of that run moves to the bottom: `0b01110` gives `0b10011`.
fn next_set(set: u64) -> u64 {
    let lowest_bit = set & set.wrapping_neg();
    let carried = set + lowest_bit;
    carried | ((set ^ carried) >> (set.trailing_zeros() + 2))
}

/// For each subset of `cells` cells, how many subsets of the same size are less.
fn ranks_within_size(cells: usize) -> Vec<u32> {
    let mut seen_by_size = [0; 64];
    let mut ranks = Vec::with_capacity(1 << cells);
    for subset in 0..1_u64 << cells {
        let seen = &mut seen_by_size[subset.count_ones() as usize];
        ranks.push(*seen);
        *seen += 1;
    }
    ranks
}

/// The entries of [`Placements::high_ranks`], for sets of `size` out of `cells` cells.
fn first_ranks_by_high_cells(cells: usize, low_cells: usize, size: usize) -> Vec<u32> {
    let mut first_ranks = vec![u32::MAX; 1 << (cells - low_cells)];
    for (rank, occupied) in all_sets(cells, size).enumerate() {
        let first = &mut first_ranks[(occupied >> low_cells) as usize];
        *first = (*first).min(rank as u32);
    }
    first_ranks
}

impl Placements {
    pub(super) fn new(pattern: &Pattern) -> Self {
        let standard = pattern.standard();
        let size = pattern.size();
        let cells = standard.cells();
        let low_cells = cells.div_ceil(2);
        let dark_cells = (0..cells).filter(|&cell| standard.shape().is_dark(cell));
        let mask_of = |links: &[u8; 4]| links.iter().fold(0, |mask, link| mask | 1 << link);
        let mut placements = Self {
            standard: standard.clone(),
            size,
            dark: dark_cells.map(|cell| 1 << cell).sum(),
            around: standard.links().iter().map(mask_of).collect(),
            low_cells,
            low_ranks: ranks_within_size(low_cells).into(),
            high_ranks: first_ranks_by_high_cells(cells, low_cells, size).into(),
            sets: Arc::default(),
            maps: Arc::default(),
            nodes_by_parity: [0; 2],
            clusters: Arc::default(),
        };
        placements.number_nodes();
        placements
    }

    /// Finds the regions of every set, and fills in `sets`, `maps` and `nodes_by_parity`.
    fn number_nodes(&mut self) {
        let cells = self.cells();
        let mut sets = Vec::new();
        let mut maps = Vec::new();
        let mut map_starts = HashMap::default();
        for occupied in all_sets(cells, self.size) {
            let regions = self.regions_of(occupied);
            // Any cell outside the smaller regions maps to 0, so those alone decide the map.
            let smaller_regions = regions[1..].to_vec();
            let map_start = *map_starts.entry(smaller_regions).or_insert_with(|| {
                let start = maps.len() as u32;
                for cell in 0..cells {
                    let region = regions.iter().position(|region| region >> cell & 1 == 1);
                    maps.push(region.unwrap_or(0) as u8);
                }
                start
            });
            let parity = self.parity(occupied);
            sets.push(CellSet {
                first_node: self.nodes_by_parity[parity] as u32,
                map_start,
            });
            self.nodes_by_parity[parity] += regions.len();
        }
        // The odd nodes come after all the even ones, whose count is only known now.
        for (set, occupied) in sets.iter_mut().zip(all_sets(cells, self.size)) {
            if self.parity(occupied) == 1 {
                set.first_node += self.even_nodes() as u32;
            }
        }
        self.sets = sets.into();
        self.maps = maps.into();
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> usize {
        self.around.len()
    }

    pub(super) fn nodes(&self) -> usize {
        self.nodes_by_parity[0] + self.nodes_by_parity[1]
    }

    pub(super) fn even_nodes(&self) -> usize {
        self.nodes_by_parity[0]
    }

    /// 0 for an even set, 1 for an odd one.
    #[inline(always)]
    pub(super) fn parity(&self, occupied: u64) -> usize {
        (occupied & self.dark).count_ones() as usize % 2
    }

    /// The tables that number a node, borrowed for a run of look-ups.
    #[inline(always)]
    pub(super) fn index(&self) -> NodeIndex<'_> {
        NodeIndex {
            low_cells: self.low_cells as u32,
            low_ranks: &self.low_ranks,
            high_ranks: &self.high_ranks,
            sets: &self.sets,
            maps: &self.maps,
        }
    }

    /// The same tables, for the numbering of [`Self::clusters`].
    pub(super) fn clustered_index(&self) -> NodeIndex<'_> {
        NodeIndex {
            sets: &self.clusters().sets,
            ..self.index()
        }
    }

    /// Numbers the nodes by the rows that their tiles are in, and then by their rank.
    pub(super) fn clusters(&self) -> &Clusters {
        self.clusters.get_or_init(|| {
            let shape = self.standard.shape();
            let mut ranks_by_rows = Vec::with_capacity(self.sets.len());
            for (rank, occupied) in all_sets(self.cells(), self.size).enumerate() {
                let rows = ones(occupied).map(|cell| shape.position(cell).0 as u64);
                let packed_rows = rows.fold(0, |packed, row| packed << 6 | row);
                ranks_by_rows.push((packed_rows, rank));
            }
            ranks_by_rows.sort_unstable();

            let mut sets = self.sets.to_vec();
            let mut old_nodes = Vec::with_capacity(self.nodes());
            for (_, rank) in ranks_by_rows {
                let CellSet {
                    first_node,
                    map_start,
                } = self.sets[rank];
                let map = &self.maps[map_start as usize..][..self.cells()];
                let last_region = map.iter().copied().max().unwrap_or(0);
                sets[rank].first_node = old_nodes.len() as u32;
                old_nodes.extend(first_node..=first_node + u32::from(last_region));
            }
            Clusters { sets, old_nodes }
        })
    }

    #[inline(always)]
    fn free_cells(&self, occupied: u64) -> u64 {
        !occupied & ((1 << self.cells()) - 1)
    }

    /// The node with a blank on the cell `blank`.
    #[inline(always)]
    pub(super) fn node_with(&self, occupied: u64, blank: usize) -> Node {
        let free = self.free_cells(occupied);
        if self.standard.blanks() > 1 {
            return Node {
                occupied,
                region: free,
            };
        }
        // The region is flooded from the blank, a ring of cells at a time.
        let mut region = 1 << blank;
        let mut added = region;
        while added != 0 {
            let touched = ones(added).fold(0, |mask, cell| mask | self.around[cell]);
            added = touched & free & !region;
            region |= added;
        }
        Node { occupied, region }
    }

    /// The regions of a set, largest first. Those of equal size are in the order of their first
    /// cells.
    fn regions_of(&self, occupied: u64) -> Vec<u64> {
        let mut regions = Vec::new();
        let mut unassigned = self.free_cells(occupied);
        while let Some(cell) = ones(unassigned).next() {
            let region = self.node_with(occupied, cell).region;
            unassigned &= !region;
            regions.push(region);
        }
        regions.sort_by_key(|region| Reverse(region.count_ones()));
        regions
    }

    /// Every node, in the order of their numbers.
    pub(super) fn list(&self) -> Vec<Node> {
        let mut nodes = Vec::with_capacity(self.nodes());
        for parity in [0, 1] {
            for occupied in all_sets(self.cells(), self.size) {
                if self.parity(occupied) != parity {
                    continue;
                }
                for region in self.regions_of(occupied) {
                    nodes.push(Node { occupied, region });
                }
            }
        }
        nodes
    }

    /// The moves out of a node, each as the cells that a tile goes from and to.
    #[inline(always)]
    pub(super) fn moves(&self, node: Node) -> impl Iterator<Item = (usize, usize)> {
        ones(node.occupied)
            .flat_map(move |from| ones(self.around[from] & node.region).map(move |to| (from, to)))
    }
}
