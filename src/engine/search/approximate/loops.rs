//! Drops the loops of a path, which are runs of moves that end on the board where they began.

use foldhash::HashMap;

use super::beam::hash_key;
use crate::engine::puzzle::{Puzzle, Replay, Step};

/// A legal `path` from the board `tiles`, without its loops. It ends on the same board.
pub(super) fn without_loops(puzzle: &Puzzle, tiles: &[u32], path: &[Step]) -> Vec<Step> {
    let placement_key = |tile: u32, cell: usize| hash_key(u64::from(tile) << 32 | cell as u64);
    let mut replay = Replay::default();
    replay.start(puzzle, tiles);
    let mut kept = Vec::new();
    // These are the hash of each board on the kept path, and the index of each of those hashes.
    let mut hashes = vec![0];
    let mut indices = HashMap::from_iter([(0, 0)]);
    let mut hash = 0;
    for &step in path {
        let (from, to) = replay.move_tile(puzzle, step).expect("the path is legal");
        hash ^= placement_key(step.tile(), from) ^ placement_key(step.tile(), to);
        if let Some(&loop_start) = indices.get(&hash) {
            kept.truncate(loop_start);
            for dropped in hashes.drain(loop_start + 1..) {
                indices.remove(&dropped);
            }
        } else {
            kept.push(step);
            hashes.push(hash);
            indices.insert(hash, kept.len());
        }
    }
    kept
}
