//! The moves that lead to the nodes of a beam over a whole board.

use super::beam::Candidate;
use super::whole_board::Edge;

/// The history is first pruned once it has this many links for each node of a level.
const LINKS_PER_NODE: usize = 12;
/// It is not pruned while it has fewer links than this.
const MIN_PRUNED_LINKS: usize = 1 << 13;

/// A node's last move, and the index of its parent's link.
#[derive(Clone, Copy, Default)]
struct Link {
    parent: u32,
    edge: Edge,
}

impl Link {
    /// The link of a candidate, whose parent's level starts at the index `parents_start`.
    fn of(candidate: &Candidate, parents_start: usize) -> Self {
        Self {
            parent: parents_start as u32 + candidate.parent,
            edge: [candidate.from, candidate.to],
        }
    }
}

/// A tree of moves. Link 0 is the root, and a parent comes before its child.
pub(super) struct History {
    links: Vec<Link>,
    last_level_start: usize,
    /// The last move of a path that is kept whatever becomes of the beam.
    marked: Option<Link>,
}

impl History {
    /// How many links the history of a beam of this width has room for at first.
    fn capacity(width: usize) -> usize {
        (LINKS_PER_NODE * width).max(MIN_PRUNED_LINKS)
    }

    /// The memory that the history of a beam of this width takes while it is pruned.
    pub(super) fn bytes(width: usize) -> usize {
        Self::capacity(width) * (size_of::<Link>() + size_of::<u32>())
    }

    pub(super) fn new(width: usize) -> Self {
        let mut links = Vec::with_capacity(Self::capacity(width));
        links.push(Link::default());
        Self {
            links,
            last_level_start: 0,
            marked: None,
        }
    }

    /// Marks the path to a candidate of the last level's nodes, in place of any other.
    pub(super) fn mark(&mut self, candidate: &Candidate) {
        self.marked = Some(Link::of(candidate, self.last_level_start));
    }

    /// The moves of the marked path. There are none if no path has been marked.
    pub(super) fn marked_path(&self) -> Vec<Edge> {
        let Some(mut link) = self.marked else {
            return Vec::new();
        };
        let mut path = vec![link.edge];
        while link.parent != 0 {
            link = self.links[link.parent as usize];
            path.push(link.edge);
        }
        path.reverse();
        path
    }

    /// Adds a link for each of the `candidates` that make the next level. If they do not fit, it
    /// first prunes the tree, and makes room for at least as many links again as are left.
    pub(super) fn add_level(&mut self, candidates: &[Candidate]) {
        if self.links.len() + candidates.len() > self.links.capacity() {
            self.prune();
            self.links
                .reserve_exact(self.links.len().max(candidates.len()));
        }
        let parents_start = self.last_level_start;
        self.last_level_start = self.links.len();
        let links = candidates
            .iter()
            .map(|candidate| Link::of(candidate, parents_start));
        self.links.extend(links);
    }

    /// Drops the links that lead neither to the last level nor to the marked path.
    fn prune(&mut self) {
        // To save memory, each link's flag is replaced by the place that the link moves to.
        let mut places = self.needed_flags();
        let mut kept = 0;
        for index in 0..self.links.len() {
            let is_needed = places[index];
            places[index] = kept;
            // To need no branch, every link is written, but is overwritten unless it is counted.
            let link = self.links[index];
            self.links[kept as usize] = Link {
                parent: places[link.parent as usize],
                edge: link.edge,
            };
            kept += is_needed;
        }
        self.links.truncate(kept as usize);
        self.last_level_start = places[self.last_level_start] as usize;
        if let Some(marked) = &mut self.marked {
            marked.parent = places[marked.parent as usize];
        }
    }

    /// For each link, 1 if it leads to the last level or to the marked path, and else 0.
    fn needed_flags(&self) -> Vec<u32> {
        let mut flags = vec![0; self.links.len()];
        flags[self.last_level_start..].fill(1);
        if let Some(marked) = self.marked {
            flags[marked.parent as usize] = 1;
        }
        // A child comes after its parent, so one pass backwards reaches every ancestor.
        for (index, link) in self.links.iter().enumerate().rev() {
            flags[link.parent as usize] |= flags[index];
        }
        flags
    }
}
