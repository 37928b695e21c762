//! A batch of generated boards, and its columns.

use std::io::Write;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::Recipe;
use crate::results::board_values;
use crate::{Puzzle, RecordBatch, Values};

/// Some boards, as tile numbers, and for each the depth or the length of the walk that it was drawn at.
pub(crate) struct DrawnBoards {
    pub(super) tiles: Vec<u32>,
    pub(super) lengths: Vec<Option<u32>>,
}

/// Makes the ids of one puzzle's boards. They are released output, so nothing here may change.
pub(crate) struct Ids<'a> {
    puzzle: &'a Puzzle,
    goal_hash: u64,
}

impl<'a> Ids<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, goal_hash: xxh3_64(puzzle.to_string().as_bytes()) }
    }

    /// 80 bits make a collision unlikely even among a billion boards. The letter keeps a spreadsheet from
    /// taking an id for a number.
    pub(super) fn of(&self, tiles: &[u32]) -> String {
        let mut text = Vec::new();
        self.puzzle.write_board(tiles, b'/', &mut text);
        format!("b{:020x}", xxh3_128_with_seed(&text, self.goal_hash) >> 48)
    }
}

impl Recipe {
    /// The names of its columns in a table.
    pub(crate) fn column_names(&self) -> Vec<&'static str> {
        let names = [self.id.then_some("id"), Some("board"), self.length_column()];
        names.into_iter().flatten().collect()
    }

    fn length_column(&self) -> Option<&'static str> {
        let has_depths = self.depth.is_some() || !self.depths.is_empty();
        if self.walks.is_empty() { has_depths.then_some("steps") } else { Some("walk") }
    }
}

impl DrawnBoards {
    /// The recipe's columns for the boards at these places.
    pub(crate) fn to_batch(&self, recipe: &Recipe, places: &[usize]) -> RecordBatch {
        let (puzzle, mut batch) = (&recipe.puzzle, RecordBatch::default());
        let boards = places.iter().map(|&place| &self.tiles[place * puzzle.cells()..][..puzzle.cells()]);
        if recipe.id {
            let ids = Ids::new(puzzle);
            batch.push(
                "id",
                Values::spelled(boards.clone(), |tiles, out| out.write_all(ids.of(tiles).as_bytes()).ok()),
            );
        }
        batch.push("board", board_values(puzzle, boards));
        if let Some(name) = recipe.length_column() {
            batch.push(name, Values::integers(places.iter().map(|&place| self.lengths[place])));
        }
        batch
    }
}
