//! The columns of `generate`.

use super::{Prompt, RecordBatch, Values, board_values};
use crate::base::Result;
use crate::engine::generate::{DrawnBoards, Ids, Recipe};
use crate::engine::puzzle::Puzzle;

/// The columns that a recipe's boards are written with.
pub(crate) struct GeneratedColumns<'a> {
    puzzle: &'a Puzzle,
    ids: Option<Ids<'a>>,
    /// The name of the column of depths or of walks.
    length_name: Option<&'static str>,
    prompt: Option<&'a Prompt>,
    /// The text of every cell of the column `goal`, if there is that column.
    goal: Option<String>,
}

impl<'a> GeneratedColumns<'a> {
    /// The columns for a `recipe`. Unless the output `is_table`, they leave out the goal.
    pub(crate) fn new(recipe: &'a Recipe, is_table: bool) -> Self {
        let length_name = if !recipe.walks.is_empty() {
            Some("walk")
        } else if recipe.has_depths() {
            Some("steps")
        } else {
            None
        };
        Self {
            puzzle: &recipe.puzzle,
            ids: recipe.id.then(|| Ids::new(&recipe.puzzle)),
            length_name,
            prompt: None,
            goal: if is_table { recipe.stated_goal() } else { None },
        }
    }

    /// These columns with a `prompt`, if there is one. It is an error if that names a column which
    /// they lack.
    pub(crate) fn with_prompt(self, prompt: Option<&'a Prompt>) -> Result<Self> {
        if let Some(prompt) = prompt {
            prompt.check(&self.names_before_prompt())?;
        }
        Ok(Self { prompt, ..self })
    }

    pub(crate) fn has_goal(&self) -> bool {
        self.goal.is_some()
    }

    fn names_before_prompt(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        if self.ids.is_some() {
            names.push("id");
        }
        names.push("board");
        if let Some(name) = self.length_name {
            names.push(name);
        }
        names
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        let mut names = self.names_before_prompt();
        if self.prompt.is_some() {
            names.push("prompt");
        }
        if self.has_goal() {
            names.push("goal");
        }
        names
    }

    /// The rows for the `drawn` boards at these places.
    pub(crate) fn batch(&self, drawn: &DrawnBoards, places: &[usize]) -> RecordBatch {
        let cells = self.puzzle.cells();
        let boards = places
            .iter()
            .map(|&place| &drawn.tiles[place * cells..][..cells]);
        let mut batch = RecordBatch::default();
        if let Some(ids) = &self.ids {
            let values = Values::spelled(boards.clone(), |tiles, out| {
                out.extend_from_slice(ids.of(tiles).as_bytes());
                Some(())
            });
            batch.push("id", values);
        }
        batch.push("board", board_values(self.puzzle, boards.clone()));
        if let Some(name) = self.length_name {
            let lengths = places.iter().map(|&place| drawn.lengths[place]);
            batch.push(name, Values::integers(lengths));
        }
        if let Some(prompt) = self.prompt {
            let prompts = prompt.values(self.puzzle, boards, &batch);
            batch.push("prompt", prompts);
        }
        if let Some(goal) = &self.goal {
            let values = Values::spelled(places.iter(), |_, out| {
                out.extend_from_slice(goal.as_bytes());
                Some(())
            });
            batch.push("goal", values);
        }
        batch
    }
}
