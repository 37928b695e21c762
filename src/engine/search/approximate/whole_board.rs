//! Beam search over a whole board of up to 256 cells, from the case to the goal.

use super::beam::{Beam, Candidate};
use super::meter::{Meter, Stopped};
use super::score::{Node, Score, Weights};
use crate::engine::puzzle::Puzzle;

/// A move, as the cells that its tile goes from and to.
pub(super) type Edge = [u8; 2];

/// The moves that take these back.
pub(super) fn undone(moves: &[Edge]) -> Vec<Edge> {
    moves.iter().rev().map(|&[from, to]| [to, from]).collect()
}

/// The history is pruned once it has this many links for each node of a level, or this many in all.
const LINKS_PER_NODE: usize = 12;
const MIN_PRUNED_LINKS: usize = 1 << 13;

/// Where a beam ended.
pub(super) struct Attempt {
    /// The moves to the goal, or else to the best board that was found.
    pub(super) path: Vec<Edge>,
    pub(super) is_solved: bool,
}

/// Nodes are copied, so each size of board gets the smallest node that holds it.
macro_rules! with_node_size {
    ($cells:expr, $size:ident => $work:expr) => {
        match $cells {
            ..=32 => with_node_size!(@32, $size, $work),
            ..=64 => with_node_size!(@64, $size, $work),
            ..=128 => with_node_size!(@128, $size, $work),
            _ => with_node_size!(@256, $size, $work),
        }
    };
    (@$cells:literal, $size:ident, $work:expr) => {{
        const $size: usize = $cells;
        $work
    }};
}

/// Searches until the goal is found, or the beam stalls.
pub(super) fn search(
    puzzle: &Puzzle,
    tiles: &[u8],
    weights: &Weights,
    width: usize,
    meter: &mut Meter,
) -> Result<Attempt, Stopped> {
    with_node_size!(tiles.len(), N => search_with(puzzle, &Score::<N>::new(puzzle, weights), tiles, width, meter, |_| {}))
}

/// The most memory that a search takes, if a board has this many cells and up to this many moves.
pub(super) fn bytes(cells: usize, moves: usize, width: usize) -> usize {
    let history = History::capacity(width) * (size_of::<Link>() + size_of::<u32>());
    history + with_node_size!(cells, N => Beam::<Node<N>>::bytes(width, moves - 1))
}

/// The same search, which shows `visit` the beam each time that a level has been selected.
pub(super) fn search_with<const N: usize>(
    puzzle: &Puzzle,
    score: &Score<N>,
    tiles: &[u8],
    width: usize,
    meter: &mut Meter,
    mut visit: impl FnMut(&Beam<Node<N>>),
) -> Result<Attempt, Stopped> {
    if score.hash(tiles) == 0 {
        return Ok(Attempt {
            path: Vec::new(),
            is_solved: true,
        });
    }
    let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0) as u16;
    let mut beam = Beam::new(score, score.node(tiles), score.hash(tiles), blank, width);
    let mut history = History::new(width);
    // A beam that has not bettered its score for this many levels is caught in a local minimum.
    // The way out of one is longer around walls.
    let shape = puzzle.shape();
    let patience =
        (24 + 6 * (shape.rows() + shape.cols())) * if shape.is_rectangle() { 1 } else { 2 };
    let (mut best_score, mut best_depth) = (0, 0);
    for depth in 1.. {
        let mut lowest = [i32::MAX; N];
        for candidate in &beam.candidates {
            if candidate.hash == 0 {
                history.mark(candidate);
                return Ok(Attempt {
                    path: history.marked_path(),
                    is_solved: true,
                });
            }
            let lowest = &mut lowest[usize::from(candidate.from) % N];
            *lowest = candidate.score.min(*lowest);
            if candidate.score < best_score {
                (best_score, best_depth) = (candidate.score, depth);
                history.mark(candidate);
            }
        }
        if beam.candidates.is_empty() || depth > best_depth + patience {
            break;
        }
        // Boards with the blank on the same cell tend to share their fate. Ranking each partly against
        // the best of those keeps the blank on more cells, and the beam more varied.
        for candidate in &mut beam.candidates {
            candidate.rank = candidate.score - (lowest[usize::from(candidate.from) % N] >> 2);
        }
        beam.select();
        visit(&beam);
        history.add_level(&beam.candidates);
        meter.count(beam.candidates.len(), depth)?;
        beam.expand(score);
    }
    Ok(Attempt {
        path: history.marked_path(),
        is_solved: false,
    })
}

/// A node's last move, and the index of its parent's link.
#[derive(Clone, Copy, Default)]
struct Link {
    parent: u32,
    edge: Edge,
}

/// The tree of moves that lead to the beam's nodes. Link 0 is the root, and a parent comes before its child.
struct History {
    links: Vec<Link>,
    /// Where the last level starts.
    level: usize,
    /// The last move of a path that is kept whatever becomes of the beam.
    marked: Option<Link>,
}

impl History {
    fn capacity(width: usize) -> usize {
        (LINKS_PER_NODE * width).max(MIN_PRUNED_LINKS)
    }

    fn new(width: usize) -> Self {
        let mut links = Vec::with_capacity(Self::capacity(width));
        links.push(Link::default());
        Self {
            links,
            level: 0,
            marked: None,
        }
    }

    fn link(level: usize, candidate: &Candidate) -> Link {
        Link {
            parent: level as u32 + candidate.parent,
            edge: [candidate.from as u8, candidate.to as u8],
        }
    }

    fn mark(&mut self, candidate: &Candidate) {
        self.marked = Some(Self::link(self.level, candidate));
    }

    fn marked_path(&self) -> Vec<Edge> {
        let parent = |link: &Link| (link.parent != 0).then(|| self.links[link.parent as usize]);
        let mut path =
            Vec::from_iter(std::iter::successors(self.marked, parent).map(|link| link.edge));
        path.reverse();
        path
    }

    fn add_level(&mut self, candidates: &[Candidate]) {
        if self.links.len() + candidates.len() > self.links.capacity() {
            self.prune();
            self.links
                .reserve_exact(self.links.len().max(candidates.len()));
        }
        let parents = std::mem::replace(&mut self.level, self.links.len());
        self.links.extend(
            candidates
                .iter()
                .map(|candidate| Self::link(parents, candidate)),
        );
    }

    /// Drops the links that lead neither to the last level nor to the marked path.
    fn prune(&mut self) {
        // Each link's entry first says whether it is needed, and then where it has moved to.
        let mut places = vec![0_u32; self.links.len()];
        places[self.level..].fill(1);
        self.marked
            .inspect(|marked| places[marked.parent as usize] = 1);
        for (index, link) in self.links.iter().enumerate().rev() {
            places[link.parent as usize] |= places[index];
        }
        let mut kept = 0;
        for index in 0..self.links.len() {
            let (is_needed, link) = (
                std::mem::replace(&mut places[index], kept),
                self.links[index],
            );
            self.links[kept as usize] = Link {
                parent: places[link.parent as usize],
                ..link
            };
            kept += is_needed;
        }
        self.links.truncate(kept as usize);
        self.level = places[self.level] as usize;
        self.marked
            .iter_mut()
            .for_each(|marked| marked.parent = places[marked.parent as usize]);
    }
}
