//! A batch of generated boards, and its columns.

use std::io::Write;

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::Recipe;
use crate::results::board_values;
use crate::{Format, Puzzle, RecordBatch, Values};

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
        Self {
            puzzle,
            goal_hash: xxh3_64(puzzle.to_string().as_bytes()),
        }
    }

    /// 80 bits make a collision unlikely even among a billion boards. The letter keeps a spreadsheet from
    /// taking an id for a number.
    pub(super) fn of(&self, tiles: &[u32]) -> String {
        let mut text = Vec::new();
        self.puzzle.write_board(tiles, b'/', &mut text);
        format!("b{:020x}", xxh3_128_with_seed(&text, self.goal_hash) >> 48)
    }
}

/// The columns that a recipe's boards are written with.
pub(crate) struct TableColumns<'a> {
    puzzle: &'a Puzzle,
    ids: Option<Ids<'a>>,
    /// The name of the column of depths or of walks.
    length: Option<&'static str>,
    /// The text of every cell of the column `goal`.
    goal: Option<String>,
}

impl<'a> TableColumns<'a> {
    /// The columns of a recipe in `format`. Only a table has room for the goal.
    pub(crate) fn new(recipe: &'a Recipe, format: Format) -> Self {
        let length = if !recipe.walks.is_empty() {
            Some("walk")
        } else if recipe.has_depths() {
            Some("steps")
        } else {
            None
        };
        let is_table = format.as_output().is_some();
        Self {
            puzzle: &recipe.puzzle,
            ids: recipe.id.then(|| Ids::new(&recipe.puzzle)),
            length,
            goal: if is_table { recipe.stated_goal() } else { None },
        }
    }

    pub(crate) fn has_goal(&self) -> bool {
        self.goal.is_some()
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        let id = self.ids.is_some().then_some("id");
        let goal = self.has_goal().then_some("goal");
        [id, Some("board"), self.length, goal]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The rows for the `drawn` boards at these places.
    pub(crate) fn batch(&self, drawn: &DrawnBoards, places: &[usize]) -> RecordBatch {
        let cells = self.puzzle.cells();
        let boards = places
            .iter()
            .map(|&place| &drawn.tiles[place * cells..][..cells]);
        let mut batch = RecordBatch::default();
        if let Some(ids) = &self.ids {
            let write_id = |tiles, out: &mut Vec<u8>| out.write_all(ids.of(tiles).as_bytes()).ok();
            batch.push("id", Values::spelled(boards.clone(), write_id));
        }
        batch.push("board", board_values(self.puzzle, boards));
        if let Some(name) = self.length {
            batch.push(
                name,
                Values::integers(places.iter().map(|&place| drawn.lengths[place])),
            );
        }
        if let Some(goal) = &self.goal {
            batch.push(
                "goal",
                Values::spelled(places.iter(), |_, out| out.write_all(goal.as_bytes()).ok()),
            );
        }
        batch
    }
}
