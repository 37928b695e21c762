//! Numbers the ways to place a pattern's tiles.
//!
//! With one blank, tiles outside the pattern move for free, so the blank can be anywhere in its
//! *region* of connected free cells but cannot leave it. A node is a set of occupied cells with one
//! of its regions; such tables are called zero-aware. With several blanks, any free cell counts as
//! blank, and a node is just the set.
//!
//! Every move changes by one how many tiles are on dark cells. Nodes where that count is even are
//! numbered first, so each level of a search reads one part of a bitmap and writes the other.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;

use super::Pattern;
use crate::engine::puzzle::{Puzzle, ones};

/// Clones share their tables.
#[derive(Clone)]
pub(super) struct Placements {
    standard: Puzzle,
    size: usize,
    dark: u64,
    /// Each cell's neighbours.
    around: Vec<u64>,
    /// A set's rank in numeric order is the sum of two entries. One is for its high cells, and counts
    /// the sets with lesser high cells. The other is for its `low_cells` lowest cells, and counts the
    /// lesser sets of as many low cells.
    low_cells: usize,
    low_ranks: Arc<[u32]>,
    high_ranks: Arc<[u32]>,
    /// Each set, by rank.
    sets: Arc<[CellSet]>,
    /// A map says which of a set's regions each cell is in. The largest is region 0, so most sets
    /// share a few maps, which stay in the cache.
    maps: Arc<[u8]>,
    /// How many nodes are even, and how many odd.
    counts: [usize; 2],
}

/// A set of occupied cells: its first node, and where its map starts.
pub(crate) struct CellSet {
    first: u32,
    map: u32,
}

impl CellSet {
    pub(crate) const FIRST: Self = Self { first: 0, map: 0 };
}

/// The tables of [`Placements`] that number a node.
#[derive(Clone, Copy)]
pub(super) struct NodeIndex<'a> {
    low_cells: u32,
    low_mask: u64,
    low_ranks: &'a [u32],
    high_ranks: &'a [u32],
    sets: &'a [CellSet],
    maps: &'a [u8],
}

impl<'a> NodeIndex<'a> {
    /// The record of some occupied cells. It is the only part of the index that is likely to miss the
    /// CPU cache.
    #[inline(always)]
    pub(super) fn set(&self, occupied: u64) -> &'a CellSet {
        let (high, low) = (occupied >> self.low_cells, occupied & self.low_mask);
        &self.sets[(self.high_ranks[high as usize] + self.low_ranks[low as usize]) as usize]
    }

    #[inline(always)]
    pub(super) fn node_in(&self, set: &CellSet, blank: usize) -> usize {
        set.first as usize + usize::from(self.maps[set.map as usize + blank])
    }

    /// The number of the node with a blank on the cell `blank`.
    #[inline(always)]
    pub(super) fn node(&self, occupied: u64, blank: usize) -> usize {
        self.node_in(self.set(occupied), blank)
    }
}

/// The occupied cells, and the free ones where a blank can be.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) occupied: u64,
    pub(super) region: u64,
}

/// Every set of `size` out of `cells` cells, in numeric order.
fn sets(cells: usize, size: usize) -> impl Iterator<Item = u64> {
    let next = |&set: &u64| {
        let carried = set + (set & set.wrapping_neg());
        Some(carried | (set ^ carried) >> (set.trailing_zeros() + 2))
    };
    std::iter::successors(Some((1 << size) - 1), next).take_while(move |set| set >> cells == 0)
}

impl Placements {
    pub(super) fn new(pattern: &Pattern) -> Self {
        let (standard, size) = (pattern.standard(), pattern.size());
        let cells = standard.cells();
        let low_cells = cells.div_ceil(2);
        let mut by_size = [0; 64];
        let low_rank = |low: u64| {
            let count = &mut by_size[low.count_ones() as usize];
            std::mem::replace(count, *count + 1)
        };
        let mut placements = Self {
            standard: standard.clone(),
            size,
            dark: (0..cells)
                .map(|cell| u64::from(standard.shape().is_dark(cell)) << cell)
                .sum(),
            around: standard
                .links()
                .iter()
                .map(|links| links.iter().fold(0, |set, link| set | 1 << link))
                .collect(),
            low_cells,
            low_ranks: (0..1 << low_cells).map(low_rank).collect(),
            high_ranks: Arc::default(),
            sets: Arc::default(),
            maps: Arc::default(),
            counts: [0; 2],
        };
        let mut high_ranks = vec![u32::MAX; 1 << (cells - low_cells)];
        let (mut listed, mut maps, mut known_maps) = (Vec::new(), Vec::new(), HashMap::default());
        for (rank, occupied) in sets(cells, size).enumerate() {
            let high = &mut high_ranks[(occupied >> low_cells) as usize];
            *high = (rank as u32).min(*high);
            let (regions, parity) = (placements.regions_of(occupied), placements.parity(occupied));
            let map = known_maps.entry(regions[1..].to_vec()).or_insert_with(|| {
                let region_of = |cell| regions.iter().position(|region| region >> cell & 1 == 1);
                maps.extend((0..cells).map(|cell| region_of(cell).unwrap_or(0) as u8));
                (maps.len() - cells) as u32
            });
            listed.push((parity, placements.counts[parity], *map));
            placements.counts[parity] += regions.len();
        }
        let numbered = |&(parity, first, map): &(usize, usize, u32)| CellSet {
            first: (parity * placements.counts[0] + first) as u32,
            map,
        };
        let sets = listed.iter().map(numbered).collect();
        Self {
            high_ranks: high_ranks.into(),
            sets,
            maps: maps.into(),
            ..placements
        }
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> usize {
        self.around.len()
    }

    pub(super) fn nodes(&self) -> usize {
        self.counts[0] + self.counts[1]
    }

    pub(super) fn even_nodes(&self) -> usize {
        self.counts[0]
    }

    /// 0 for an even set, 1 for an odd one.
    #[inline(always)]
    pub(super) fn parity(&self, occupied: u64) -> usize {
        (occupied & self.dark).count_ones() as usize % 2
    }

    #[inline(always)]
    pub(super) fn index(&self) -> NodeIndex<'_> {
        let Self {
            low_ranks,
            high_ranks,
            sets,
            maps,
            ..
        } = self;
        NodeIndex {
            low_cells: self.low_cells as u32,
            low_mask: (1 << self.low_cells) - 1,
            low_ranks,
            high_ranks,
            sets,
            maps,
        }
    }

    /// The node with a blank on the cell `blank`.
    #[inline(always)]
    pub(super) fn node_with(&self, occupied: u64, blank: usize) -> Node {
        let free = !occupied & ((1 << self.cells()) - 1);
        let (mut region, mut added) = if self.standard.blanks() > 1 {
            (free, 0)
        } else {
            (1 << blank, 1 << blank)
        };
        while added != 0 {
            added = ones(added).fold(0, |set, cell| set | self.around[cell]) & free & !region;
            region |= added;
        }
        Node { occupied, region }
    }

    /// The regions of a set, largest first. Those of equal size are in the order of their first cells.
    fn regions_of(&self, occupied: u64) -> Vec<u64> {
        let (mut regions, mut free) = (Vec::new(), !occupied & ((1_u64 << self.cells()) - 1));
        while let Some(cell) = ones(free).next() {
            let region = self.node_with(occupied, cell).region;
            free &= !region;
            regions.push(region);
        }
        regions.sort_by_key(|region| Reverse(region.count_ones()));
        regions
    }

    /// Every node, in the order of their numbers.
    pub(super) fn list(&self) -> Vec<Node> {
        let parity = |parity| {
            sets(self.cells(), self.size).filter(move |&occupied| self.parity(occupied) == parity)
        };
        let nodes = |occupied| {
            self.regions_of(occupied)
                .into_iter()
                .map(move |region| Node { occupied, region })
        };
        parity(0).chain(parity(1)).flat_map(nodes).collect()
    }

    /// The moves out of a node, each as the cells that a tile goes from and to.
    #[inline(always)]
    pub(super) fn moves(&self, node: Node) -> impl Iterator<Item = (usize, usize)> {
        ones(node.occupied)
            .flat_map(move |from| ones(self.around[from] & node.region).map(move |to| (from, to)))
    }
}
