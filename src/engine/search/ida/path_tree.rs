//! The paths to the nodes of a search, as a tree in which each move points to the one before.

use crate::engine::puzzle::Slide;

/// How many moves are added between compactions: few enough to stay in a core's cache.
const SLACK: usize = 4096;

/// A path, given as the index of its last move.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PathId(u32);

impl PathId {
    /// The empty path.
    pub(super) const START: Self = Self(0);

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The last move of a path, and the path before it.
#[derive(Clone, Copy, Default)]
struct Link {
    before: PathId,
    slide: Slide,
}

#[derive(Default)]
pub(super) struct PathTree {
    /// Each link comes after the one that it points to. The first stands for [`PathId::START`].
    links: Vec<Link>,
    /// The length at which to compact.
    limit: usize,
}

impl PathTree {
    /// Forgets every path, and adds `path`.
    pub(super) fn restart(&mut self, path: &[Slide]) -> PathId {
        self.links.clear();
        self.links.push(Link::default());
        self.limit = SLACK;
        let mut path_id = PathId::START;
        for &slide in path {
            path_id = self.extend(path_id, slide);
        }
        path_id
    }

    /// Adds the path that goes on from `before` by one move.
    #[inline(always)]
    pub(super) fn extend(&mut self, before: PathId, slide: Slide) -> PathId {
        self.links.push(Link { before, slide });
        PathId(self.links.len() as u32 - 1)
    }

    /// The moves of a path, from first to last.
    pub(super) fn path(&self, mut path_id: PathId) -> Vec<Slide> {
        let mut path = Vec::new();
        while path_id != PathId::START {
            let link = self.links[path_id.index()];
            path.push(link.slide);
            path_id = link.before;
        }
        path.reverse();
        path
    }

    #[inline(always)]
    pub(super) fn needs_compaction(&self) -> bool {
        self.links.len() >= self.limit
    }

    /// Keeps only the moves of the `wanted` paths, and updates their ids.
    pub(super) fn compact<'t>(&mut self, wanted: impl Iterator<Item = &'t mut PathId>) {
        let mut kept = vec![Link::default()];
        // A link that has not been kept yet has `START` for its new id.
        let mut new_ids = vec![PathId::START; self.links.len()];
        let mut to_keep = Vec::new();
        for path_id in wanted {
            // Go back along the path to the part of it that is kept already.
            let mut at = path_id.index();
            while at != 0 && new_ids[at] == PathId::START {
                to_keep.push(at);
                at = self.links[at].before.index();
            }
            // Keep the rest of it, earliest move first.
            let mut new_id = new_ids[at];
            while let Some(at) = to_keep.pop() {
                kept.push(Link {
                    before: new_id,
                    slide: self.links[at].slide,
                });
                new_id = PathId(kept.len() as u32 - 1);
                new_ids[at] = new_id;
            }
            *path_id = new_id;
        }
        self.limit = 2 * kept.len() + SLACK;
        self.links.clone_from(&kept);
    }
}
