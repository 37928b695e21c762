//! Beam search: a breadth-first search that keeps only the best boards of each level.
//!
//! A level is expanded in fixed chunks whose results are joined in order, and ties go to the
//! earlier candidate. So the result is the same on any number of threads.

use std::mem;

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
    /// The hash of the board, by which duplicates are found.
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

    /// Adds the candidates of a node to `out`. The node is at `index` of its level, and `made_by`
    /// is the candidate that it was made from.
    fn expand(&self, node: &Self::Node, made_by: &Candidate, index: u32, out: &mut Vec<Candidate>);
}

/// The latest levels of a beam search. To go one level on, call `select` and then `expand`.
pub(super) struct Beam<Node> {
    /// The most nodes in a level.
    pub(super) width: usize,
    /// The last level that was expanded.
    pub(super) nodes: Vec<Node>,
    /// The level before that.
    parents: Vec<Node>,
    /// The next level.
    pub(super) candidates: Vec<Candidate>,
    /// The candidates of each chunk, with duplicates.
    chunks: Vec<Vec<Candidate>>,
    /// Fingerprints of recent boards. One may overwrite another, which only lets a duplicate
    /// through.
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
        // The root counts as made by a move that goes nowhere, so that no move takes it back.
        let made_by = Candidate {
            hash,
            from: blank,
            to: blank,
            ..Candidate::default()
        };
        let mut candidates = Vec::new();
        space.expand(&root, &made_by, 0, &mut candidates);
        let mut nodes = Vec::with_capacity(width);
        nodes.push(root);
        Self {
            width,
            nodes,
            parents: Vec::with_capacity(width),
            candidates,
            chunks: Vec::new(),
            seen: vec![0; seen_slots(width)],
        }
    }

    /// Makes the candidates the nodes, and finds the new candidates that have not been seen.
    pub(super) fn expand(&mut self, space: &impl SearchSpace<Node = Node>) {
        mem::swap(&mut self.nodes, &mut self.parents);
        let parents = &self.parents;
        let kept = &self.candidates;
        // The value is only a filler, as `expand_chunk` makes every node anew.
        self.nodes.resize(kept.len(), parents[0]);
        self.chunks.resize(kept.len().div_ceil(CHUNK), Vec::new());
        if self.chunks.len() > 1 {
            let chunks = self.nodes.par_chunks_mut(CHUNK).zip(&mut self.chunks);
            chunks.enumerate().for_each(|(number, (nodes, out))| {
                expand_chunk(space, parents, kept, number * CHUNK, nodes, out);
            });
        } else if let Some(out) = self.chunks.first_mut() {
            expand_chunk(space, parents, kept, 0, &mut self.nodes, out);
        }
        self.drop_duplicates();
    }

    /// Joins the chunks into the level's candidates, but for boards that have been seen.
    fn drop_duplicates(&mut self) {
        // The top bits of a hash pick its slot.
        let shift = 64 - self.seen.len().ilog2();
        let slot = |candidate: &Candidate| (candidate.hash >> shift) as usize;
        self.candidates.clear();
        for chunk in &self.chunks {
            for (at, candidate) in chunk.iter().enumerate() {
                if let Some(later) = chunk.get(at + PREFETCH_DISTANCE) {
                    prefetch(&self.seen[slot(later)]);
                }
                // A fingerprint is odd, so it never matches an empty slot.
                let fingerprint = (candidate.hash >> 8) as u32 | 1;
                let previous = mem::replace(&mut self.seen[slot(candidate)], fingerprint);
                if previous != fingerprint {
                    self.candidates.push(*candidate);
                }
            }
        }
    }

    /// Keeps the candidates of lowest rank, in their order. A histogram finds the cut-off, so ranks
    /// that are very close may count as equal.
    pub(super) fn select(&mut self) {
        if self.candidates.len() <= self.width {
            return;
        }
        let buckets = RankBuckets::covering(&self.candidates);
        let mut counts = vec![0; buckets.count];
        for candidate in &self.candidates {
            counts[buckets.of(candidate)] += 1;
        }
        // The buckets before the cut-off are kept whole, and it gets the room that is left.
        let mut cut_off = 0;
        let mut room = self.width;
        while counts[cut_off] < room {
            room -= counts[cut_off];
            cut_off += 1;
        }
        // Whether a candidate is kept cannot be predicted, so this has no branch. Each is written,
        // and is overwritten by the next unless it is counted.
        let mut kept = 0;
        for at in 0..self.candidates.len() {
            let candidate = self.candidates[at];
            let bucket = buckets.of(&candidate);
            let takes_room = (bucket == cut_off) & (room > 0);
            room -= usize::from(takes_room);
            self.candidates[kept] = candidate;
            kept += usize::from((bucket < cut_off) | takes_room);
        }
        self.candidates.truncate(kept);
    }
}

/// How many fingerprints a beam of this width keeps.
fn seen_slots(width: usize) -> usize {
    // A narrow beam remembers many levels, so that it does not go round in circles.
    let for_narrow_beam = (64 * width).min(1 << 16);
    (6 * width).max(for_narrow_beam).next_power_of_two()
}

/// The most memory that a beam takes, if a board has up to `moves` moves.
pub(super) fn bytes(width: usize, node_bytes: usize, moves: usize) -> usize {
    // A candidate is held in its chunk and in the level, and a vector may be half empty.
    let candidate_bytes = 4 * moves * size_of::<Candidate>();
    let seen_bytes = seen_slots(width) * size_of::<u32>();
    width * (2 * node_bytes + candidate_bytes) + seen_bytes
}

/// Makes one chunk of a level's `nodes`, from the `kept` candidates that start at index `first`.
/// Then it replaces `out` by the candidates of those nodes.
fn expand_chunk<S: SearchSpace>(
    space: &S,
    parents: &[S::Node],
    kept: &[Candidate],
    first: usize,
    nodes: &mut [S::Node],
    out: &mut Vec<Candidate>,
) {
    let kept = &kept[first..];
    // The vector is moved here, as its length would share a cache line with another thread's.
    let mut found = mem::take(out);
    found.clear();
    accelerated(
        #[inline(always)]
        || {
            for (node, made_by) in nodes.iter_mut().zip(kept) {
                space.make(&parents[made_by.parent as usize], made_by, node);
            }
            for ((node, made_by), index) in nodes.iter().zip(kept).zip(first as u32..) {
                space.expand(node, made_by, index, &mut found);
            }
        },
    );
    *out = found;
}

/// The buckets of a histogram of ranks. Each spans `1 << shift` ranks.
struct RankBuckets {
    count: usize,
    lowest_rank: i32,
    shift: u32,
}

impl RankBuckets {
    /// The narrowest buckets that cover the ranks of all `candidates`, with at most two buckets for
    /// each candidate.
    #[inline(always)]
    fn covering(candidates: &[Candidate]) -> Self {
        let mut lowest_rank = i32::MAX;
        let mut highest_rank = i32::MIN;
        for candidate in candidates {
            lowest_rank = lowest_rank.min(candidate.rank);
            highest_rank = highest_rank.max(candidate.rank);
        }
        let count = (2 * candidates.len()).min(MAX_BUCKETS);
        let least_span = highest_rank.abs_diff(lowest_rank) / count as u32 + 1;
        Self {
            count,
            lowest_rank,
            shift: least_span.next_power_of_two().ilog2(),
        }
    }

    /// The bucket of a candidate's rank.
    #[inline(always)]
    fn of(&self, candidate: &Candidate) -> usize {
        (candidate.rank.abs_diff(self.lowest_rank) >> self.shift) as usize
    }
}

/// A pseudo-random odd key for a number, such as a tile's or a cell's.
#[inline(always)]
pub(super) fn hash_key(number: u64) -> u64 {
    let once = (number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let twice = (once ^ (once >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    twice.rotate_left(23) | 1
}
