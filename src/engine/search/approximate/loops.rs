//! Drops the loops of a path, which are runs of moves that end on the board where they began.
//!
//! Loops may overlap, and dropping the first that closes can break up a longer one. So this keeps
//! the fewest moves by which the path has come to each board, and follows those back from its end.

use foldhash::HashMap;

use super::beam::hash_key;
use crate::engine::puzzle::{Puzzle, Replay, Step};

/// The hash of the board at which a path starts. Each move changes it.
const START: u64 = 0;

/// The shortest way so far to one board.
#[derive(Clone, Copy, Default)]
struct Arrival {
    steps: u32,
    last_step: Step,
    /// The hash of the board before that step.
    before: u64,
}

/// A legal `path` from the board `tiles`, without its loops. It ends on the same board.
pub(super) fn without_loops(puzzle: &Puzzle, tiles: &[u32], path: &[Step]) -> Vec<Step> {
    let placement_key = |tile: u32, cell: usize| hash_key(u64::from(tile) << 32 | cell as u64);
    let mut replay = Replay::default();
    replay.start(puzzle, tiles);
    let mut arrivals = HashMap::from_iter([(START, Arrival::default())]);
    let mut hash = START;
    for &step in path {
        let arrival = Arrival {
            steps: arrivals[&hash].steps + 1,
            last_step: step,
            before: hash,
        };
        let (from, to) = replay.move_tile(puzzle, step).expect("the path is legal");
        hash ^= placement_key(step.tile(), from) ^ placement_key(step.tile(), to);
        let shortest = arrivals.entry(hash).or_insert(arrival);
        if arrival.steps < shortest.steps {
            *shortest = arrival;
        }
    }

    let mut kept = Vec::new();
    while hash != START {
        let arrival = arrivals[&hash];
        kept.push(arrival.last_step);
        hash = arrival.before;
    }
    kept.reverse();
    kept
}
