//! The columns of `generate`.

use std::io::Write;

use super::{RecordBatch, Values, board_values};
use crate::engine::generate::{DrawnBoards, Ids, Recipe};
use crate::engine::puzzle::Puzzle;

/// The columns that a recipe's boards are written with.
pub(crate) struct GeneratedColumns<'a> {
    puzzle: &'a Puzzle,
    ids: Option<Ids<'a>>,
    /// The name of the column of depths or of walks.
    length: Option<&'static str>,
    /// The text of every cell of the column `goal`.
    goal: Option<String>,
}

impl<'a> GeneratedColumns<'a> {
    /// Only a table has room for the goal.
    pub(crate) fn new(recipe: &'a Recipe, is_table: bool) -> Self {
        let length = if !recipe.walks.is_empty() {
            Some("walk")
        } else if recipe.has_depths() {
            Some("steps")
        } else {
            None
        };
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
