//! The paths to the nodes of a search, as a tree in which each move points to the path before it.
//!
//! A path is one word, so that a node can carry it:
//!
//! | Bits | Content |
//! |---|---|
//! | 10 to 31 | the index in the tree of the path before the last move, or 0 if there is no move |
//! | 8 to 9 | the direction in which the last tile has gone |
//! | 0 to 7 | the cell that it has left, or with no move the cell of a blank |
//!
//! In the multi-tile metric, the last move stands for its whole run.
//!
//! A path is stored in the tree only when it is extended, which most never are.

use crate::engine::puzzle::{Direction, Puzzle, Slide};

/// How many paths are stored between compactions. So few stay in the CPU cache.
const SLACK: usize = 1 << 15;

pub(super) type Path = u32;

/// The bits of a path that hold the cell that its last move has left blank.
pub(super) const BLANK_BITS: u32 = 0xff;
pub(super) const DIRECTION_SHIFT: u32 = 8;
pub(super) const BEFORE_SHIFT: u32 = 10;

/// The path of no moves on a board.
pub(super) fn empty_path(board: &[u8]) -> Path {
    board.iter().position(|&tile| tile == 0).unwrap_or(0) as Path
}

/// The path that goes on by one move from the one that is stored at the index `before`.
#[inline(always)]
pub(super) fn extended(before: u32, slide: Slide) -> Path {
    extended_by_run(before, slide.direction, slide.from.into())
}

/// [`extended`] for tiles that go in this `direction`, the last of them from the cell `from`.
#[inline(always)]
pub(super) fn extended_by_run(before: u32, direction: Direction, from: usize) -> Path {
    before << BEFORE_SHIFT | (direction as u32) << DIRECTION_SHIFT | from as u32
}

/// The direction in which the last tile of a path has gone, if it has a move.
#[inline(always)]
pub(super) fn last_direction(path: Path) -> Option<Direction> {
    let direction = Direction::from_bits((path >> DIRECTION_SHIFT) as usize);
    (index_before(path) != 0).then_some(direction)
}

fn index_before(path: Path) -> usize {
    (path >> BEFORE_SHIFT) as usize
}

fn with_index_before(path: Path, index: u32) -> Path {
    index << BEFORE_SHIFT | (path % (1 << BEFORE_SHIFT))
}

#[derive(Clone)]
pub(super) struct PathTree {
    /// The first is only a filler, as no path is stored at index 0.
    stored: Vec<Path>,
    /// The length at which to compact.
    limit: usize,
}

impl PathTree {
    pub(super) fn new() -> Self {
        Self {
            stored: vec![0],
            limit: SLACK,
        }
    }

    /// Makes this a copy of `other`, in the memory that it has already.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.stored.clone_from(&other.stored);
        self.limit = other.limit;
    }

    /// Stores some paths, so that they can be extended. Returns the index of the first.
    #[inline(always)]
    pub(super) fn store(&mut self, paths: &[Path]) -> u32 {
        let first = self.stored.len() as u32;
        self.stored.extend_from_slice(paths);
        first
    }

    /// The moves of a path that starts on `board`, from first to last.
    pub(super) fn slides(&self, mut path: Path, puzzle: &Puzzle, board: &[u8]) -> Vec<Slide> {
        let mut steps = Vec::new();
        while let Some(direction) = last_direction(path) {
            steps.push((direction, (path & BLANK_BITS) as u8));
            path = self.stored[index_before(path)];
        }
        // Only a replay can tell which tiles each step takes: those from its cell to the blank.
        let mut tiles = board.to_vec();
        let mut slides: Vec<Slide> = Vec::with_capacity(steps.len());
        for (direction, mut from) in steps.into_iter().rev() {
            let first = slides.len();
            while tiles[usize::from(from)] != 0 {
                let to = puzzle.links()[usize::from(from)][direction as usize];
                slides.push(Slide {
                    tile: tiles[usize::from(from)],
                    from,
                    to,
                    direction,
                });
                from = to;
            }
            slides[first..].reverse();
            for slide in &slides[first..] {
                slide.apply(&mut tiles);
            }
        }
        slides
    }

    pub(super) fn needs_compaction(&self) -> bool {
        self.stored.len() >= self.limit
    }

    /// Keeps only what the `wanted` paths need, and updates those.
    pub(super) fn compact<'t>(&mut self, wanted: impl Iterator<Item = &'t mut Path>) {
        let mut kept = vec![0];
        // A path that has not been kept yet has 0 for its new index.
        let mut new_indices = vec![0; self.stored.len()];
        let mut to_keep = Vec::new();
        for path in wanted {
            // Go back along the path to the part of it that is kept already.
            let mut at = index_before(*path);
            while at != 0 && new_indices[at] == 0 {
                to_keep.push(at);
                at = index_before(self.stored[at]);
            }
            // Keep the rest of it, earliest move first.
            let mut new_index = new_indices[at];
            while let Some(at) = to_keep.pop() {
                kept.push(with_index_before(self.stored[at], new_index));
                new_index = kept.len() as u32 - 1;
                new_indices[at] = new_index;
            }
            *path = with_index_before(*path, new_index);
        }
        self.limit = 4 * kept.len() + SLACK;
        assert!(
            self.limit + SLACK <= index_before(Path::MAX),
            "a path cannot index so large a tree"
        );
        self.stored.clone_from(&kept);
    }
}
