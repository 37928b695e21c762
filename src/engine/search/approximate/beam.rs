//! Beam search: a breadth-first search that keeps only the best boards of each level.
//!
//! A level is expanded in fixed chunks whose results are joined in order, and ties go to the earlier
//! candidate. So the result is the same on any number of threads.

use rayon::prelude::*;

use crate::base::cpu::{accelerated, prefetch};

/// How many nodes one thread expands at a time.
const CHUNK: usize = 256;
/// The most buckets in the histogram that finds a level's cut-off.
const MAX_BUCKETS: usize = 1024;
/// How many candidates ahead the duplicate check starts to load its table.
const PREFETCH_DISTANCE: usize = 16;

/// A board that one move makes from a node. It becomes a node itself only if it is kept.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidate {
    pub(super) hash: u64,
    /// The part of the score that each move adds to. Only differences within a level mean anything.
    pub(super) score: i32,
    /// What the level is sorted by, lowest first.
    pub(super) rank: i32,
    /// The index of its node in the level before.
    pub(super) parent: u32,
    /// The cells that its tile has moved from and to.
    pub(super) from: u16,
    pub(super) to: u16,
}

/// The boards that a beam searches.
pub(super) trait SearchSpace: Sync {
    type Node: Copy + Send + Sync;

    /// Makes `child` the board of a candidate.
    fn make(&self, parent: &Self::Node, candidate: &Candidate, child: &mut Self::Node);

    /// Adds the candidates of a node, which is at `index` of its level and was made from `own`.
    fn expand(&self, node: &Self::Node, own: &Candidate, index: u32, out: &mut Vec<Candidate>);
}

pub(super) struct Beam<Node> {
    pub(super) width: usize,
    /// The last level that was expanded, and the one before it.
    pub(super) nodes: Vec<Node>,
    parents: Vec<Node>,
    /// The next level.
    pub(super) candidates: Vec<Candidate>,
    /// The candidates of each chunk, with duplicates.
    chunks: Vec<Vec<Candidate>>,
    /// Fingerprints of recent boards. One may overwrite another, which only lets a duplicate through.
    seen: Vec<u32>,
}

impl<Node: Copy + Send + Sync> Beam<Node> {
    /// Starts with the candidates of `root`, whose only blank, if it has only one, is on `blank`.
    pub(super) fn new(
        space: &impl SearchSpace<Node = Node>,
        root: Node,
        hash: u64,
        blank: u16,
        width: usize,
    ) -> Self {
        let (own, mut candidates) = (
            Candidate {
                hash,
                from: blank,
                to: blank,
                ..Candidate::default()
            },
            Vec::new(),
        );
        space.expand(&root, &own, 0, &mut candidates);
        let [mut nodes, parents] = [(); 2].map(|()| Vec::with_capacity(width));
        nodes.push(root);
        Self {
            width,
            nodes,
            parents,
            candidates,
            chunks: Vec::new(),
            seen: vec![0; Self::seen_slots(width)],
        }
    }

    /// A narrow beam remembers many levels, so that it does not go round in circles.
    fn seen_slots(width: usize) -> usize {
        (6 * width)
            .max((64 * width).min(1 << 16))
            .next_power_of_two()
    }

    /// The most memory that a beam takes, if a board has up to `moves` moves.
    pub(super) fn bytes(width: usize, moves: usize) -> usize {
        // A candidate is held in its chunk and in the level, and a vector may be half empty.
        width * (2 * size_of::<Node>() + 4 * moves * size_of::<Candidate>())
            + 4 * Self::seen_slots(width)
    }

    /// Makes the candidates the nodes, and finds the new candidates that have not been seen.
    pub(super) fn expand(&mut self, space: &impl SearchSpace<Node = Node>) {
        std::mem::swap(&mut self.nodes, &mut self.parents);
        let (parents, kept) = (&self.parents, &self.candidates);
        self.nodes.resize(kept.len(), parents[0]);
        self.chunks.resize(kept.len().div_ceil(CHUNK), Vec::new());
        let expand_chunk = |(number, (nodes, out)): (usize, (&mut [Node], &mut Vec<Candidate>))| {
            let kept = &kept[number * CHUNK..];
            // The vector is moved here, as its length would share a cache line with another thread's.
            let mut found = std::mem::take(out);
            found.clear();
            accelerated(
                #[inline(always)]
                || {
                    for (node, own) in nodes.iter_mut().zip(kept) {
                        space.make(&parents[own.parent as usize], own, node);
                    }
                    for ((node, own), index) in
                        nodes.iter().zip(kept).zip((number * CHUNK) as u32..)
                    {
                        space.expand(node, own, index, &mut found);
                    }
                },
            );
            *out = found;
        };
        if self.chunks.len() > 1 {
            self.nodes
                .par_chunks_mut(CHUNK)
                .zip(&mut self.chunks)
                .enumerate()
                .for_each(expand_chunk);
        } else {
            self.nodes
                .chunks_mut(CHUNK)
                .zip(&mut self.chunks)
                .enumerate()
                .for_each(expand_chunk);
        }
        self.drop_duplicates();
    }

    fn drop_duplicates(&mut self) {
        let shift = 64 - self.seen.len().ilog2();
        let slot = |candidate: &Candidate| (candidate.hash >> shift) as usize;
        self.candidates.clear();
        for chunk in &self.chunks {
            for (at, candidate) in chunk.iter().enumerate() {
                chunk
                    .get(at + PREFETCH_DISTANCE)
                    .inspect(|later| prefetch(&self.seen[slot(later)]));
                let fingerprint = (candidate.hash >> 8) as u32 | 1;
                if std::mem::replace(&mut self.seen[slot(candidate)], fingerprint) != fingerprint {
                    self.candidates.push(*candidate);
                }
            }
        }
    }

    /// Keeps the candidates of lowest rank, in their order. A histogram finds the cut-off, so ranks that
    /// are very close may count as equal.
    pub(super) fn select(&mut self) {
        if self.candidates.len() <= self.width {
            return;
        }
        let ranks = self.candidates.iter().map(|candidate| candidate.rank);
        let (low, high) = ranks.fold((i32::MAX, i32::MIN), |(low, high), rank| {
            (low.min(rank), high.max(rank))
        });
        let buckets = (2 * self.candidates.len()).min(MAX_BUCKETS);
        let shift = (high.abs_diff(low) / buckets as u32 + 1)
            .next_power_of_two()
            .ilog2();
        let bucket = |candidate: &Candidate| (candidate.rank.abs_diff(low) >> shift) as usize;
        let mut counts = vec![0; buckets];
        self.candidates
            .iter()
            .for_each(|candidate| counts[bucket(candidate)] += 1);
        let (mut cut_off, mut room) = (0, self.width);
        while counts[cut_off] < room {
            room -= counts[cut_off];
            cut_off += 1;
        }
        // Whether a candidate is kept cannot be predicted, so this has no branch.
        let mut kept = 0;
        for at in 0..self.candidates.len() {
            let candidate = self.candidates[at];
            let takes_room = (bucket(&candidate) == cut_off) & (room > 0);
            room -= usize::from(takes_room);
            self.candidates[kept] = candidate;
            kept += usize::from((bucket(&candidate) < cut_off) | takes_room);
        }
        self.candidates.truncate(kept);
    }
}

/// A pseudo-random key for a tile or a cell. A board's hash is the sum of each tile's key times its cell's.
#[inline(always)]
pub(super) fn hash_key(number: u64) -> u64 {
    let mixed = (number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29)
        .wrapping_mul(0xbf58_476d_1ce4_e5b9)
        .rotate_left(23)
        | 1
}
