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
}

#[derive(Default)]
pub(super) struct PathTree {
    /// Each move comes after the one that it points to. The first stands for [`PathId::START`].
    moves: Vec<(PathId, Slide)>,
    /// The length at which to compact.
    limit: usize,
}

impl PathTree {
    /// Forgets every path, and adds `path`.
    pub(super) fn restart(&mut self, path: &[Slide]) -> PathId {
        self.moves.clear();
        self.moves.push(Default::default());
        self.limit = SLACK;
        path.iter()
            .fold(PathId::START, |path_id, &step| self.extend(path_id, step))
    }

    #[inline(always)]
    pub(super) fn extend(&mut self, path_id: PathId, step: Slide) -> PathId {
        self.moves.push((path_id, step));
        PathId(self.moves.len() as u32 - 1)
    }

    pub(super) fn path(&self, mut path_id: PathId) -> Vec<Slide> {
        let mut path = Vec::new();
        while path_id != PathId::START {
            let step;
            (path_id, step) = self.moves[path_id.0 as usize];
            path.push(step);
        }
        path.reverse();
        path
    }

    #[inline(always)]
    pub(super) fn needs_compaction(&self) -> bool {
        self.moves.len() >= self.limit
    }

    /// Keeps only the moves of the `wanted` paths, and updates their ids.
    pub(super) fn compact<'t>(&mut self, wanted: impl Iterator<Item = &'t mut PathId>) {
        let (mut kept, mut chain) = (vec![Default::default()], Vec::new());
        let mut renamed = vec![PathId::START; self.moves.len()];
        for path_id in wanted {
            let mut at = path_id.0 as usize;
            while at != 0 && renamed[at] == PathId::START {
                chain.push(at);
                at = self.moves[at].0.0 as usize;
            }
            *path_id = chain.drain(..).rev().fold(renamed[at], |before, at| {
                renamed[at] = PathId(kept.len() as u32);
                kept.push((before, self.moves[at].1));
                renamed[at]
            });
        }
        self.limit = 2 * kept.len() + SLACK;
        self.moves.clone_from(&kept);
    }
}
