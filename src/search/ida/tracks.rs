//! The paths to the nodes of a search, as a tree in which each move points to the one before.

use crate::puzzle::Slide;

/// So many moves are added between compactions: few enough to stay in a core's cache.
const SLACK: usize = 4096;

/// One path: the place of its last move.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Track(u32);

impl Track {
    /// The empty path.
    pub(super) const START: Self = Self(0);
}

#[derive(Default)]
pub(super) struct Tracks {
    /// Each move comes after the one that it points to. The first stands for [`Track::START`].
    moves: Vec<(Track, Slide)>,
    /// The length at which to compact.
    limit: usize,
}

impl Tracks {
    /// Forgets every path, and adds `path`.
    pub(super) fn restart(&mut self, path: &[Slide]) -> Track {
        self.moves.clear();
        self.moves.push(Default::default());
        self.limit = SLACK;
        path.iter().fold(Track::START, |track, &step| self.extend(track, step))
    }

    #[inline(always)]
    pub(super) fn extend(&mut self, track: Track, step: Slide) -> Track {
        self.moves.push((track, step));
        Track(self.moves.len() as u32 - 1)
    }

    pub(super) fn path(&self, mut track: Track) -> Vec<Slide> {
        let mut path = Vec::new();
        while track != Track::START {
            let step;
            (track, step) = self.moves[track.0 as usize];
            path.push(step);
        }
        path.reverse();
        path
    }

    #[inline(always)]
    pub(super) fn is_crowded(&self) -> bool {
        self.moves.len() >= self.limit
    }

    /// Keeps only the moves of the `wanted` paths, and renames those.
    pub(super) fn compact<'t>(&mut self, wanted: impl Iterator<Item = &'t mut Track>) {
        let (mut kept, mut chain) = (vec![Default::default()], Vec::new());
        let mut renamed = vec![Track::START; self.moves.len()];
        for track in wanted {
            let mut at = track.0 as usize;
            while at != 0 && renamed[at] == Track::START {
                chain.push(at);
                at = self.moves[at].0.0 as usize;
            }
            *track = chain.drain(..).rev().fold(renamed[at], |before, at| {
                renamed[at] = Track(kept.len() as u32);
                kept.push((before, self.moves[at].1));
                renamed[at]
            });
        }
        self.limit = 2 * kept.len() + SLACK;
        self.moves.clone_from(&kept);
    }
}
