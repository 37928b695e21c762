//! A batch of generated boards, and their ids.

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::engine::puzzle::{Puzzle, Step};

/// Some boards that have been drawn.
pub(crate) struct DrawnBoards {
    /// Board after board, each as its tile numbers.
    pub(crate) tiles: Vec<u32>,
    /// The depth or the length of walk that each solvable board was drawn at, if it was at one.
    pub(crate) lengths: Vec<Option<u32>>,
    /// The moves that lead from the goal to each. It is empty unless the recipe asks for them.
    pub(crate) scrambles: Vec<Vec<Step>>,
}

/// Makes the ids of one puzzle's boards. They are released output, so nothing here may change.
pub(crate) struct Ids<'a> {
    puzzle: &'a Puzzle,
    goal_hash: u64,
}

impl<'a> Ids<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle) -> Self {
        Self {
            puzzle,
            goal_hash: xxh3_64(puzzle.to_string().as_bytes()),
        }
    }

    /// The id of a board: `b`, and the top 80 bits of a 128-bit hash as 20 hexadecimal digits. That
    /// many make a collision unlikely even among a billion boards. The letter keeps a spreadsheet
    /// from taking an id for a number.
    pub(crate) fn of(&self, tiles: &[u32]) -> String {
        let mut text = Vec::new();
        self.puzzle.write_board(tiles, b'/', &mut text);
        format!("b{:020x}", xxh3_128_with_seed(&text, self.goal_hash) >> 48)
    }
}
