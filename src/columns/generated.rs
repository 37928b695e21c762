//! The columns of `generate`.

use std::slice;

use super::{Column, Prompt, RecordBatch, Values, board_values};
use crate::base::error::OptionsError;
use crate::base::names::named_enum;
use crate::base::{OptionName, Result};
use crate::engine::generate::{DrawnBoards, Ids, Recipe};
use crate::engine::puzzle::{Measure, Measurer, MoveStyle, Puzzle};

named_enum! {
    /// A column of generated boards.
    GeneratedColumn, "column" {
        /// A name that depends on the board and the goal alone.
        Id = "id",
        /// The board.
        Board = "board",
        /// The depth that it was drawn at.
        Steps = "steps",
        /// How many random steps have made it.
        Walk = "walk",
        /// Some moves that lead to it from the goal.
        Scramble = "scramble",
        /// How many tiles are not on their goal cells.
        Misplaced = "misplaced",
        /// The sum of each tile's rows and columns from its goal cell.
        Manhattan = "manhattan",
        /// That sum, and two more for each tile that must leave its goal row or column to let others
        /// pass.
        LinearConflict = "linear_conflict",
        /// The task for a model.
        Prompt = "prompt",
        /// The goal.
        Goal = "goal",
    }
}

/// What is written of a recipe's boards.
#[derive(Clone)]
pub struct GeneratedColumns {
    puzzle: Puzzle,
    columns: Vec<GeneratedColumn>,
    style: MoveStyle,
    prompt: Option<Prompt>,
    /// The text of every cell of the column `goal`, if there is that column.
    goal: String,
}

impl GeneratedColumns {
    /// The `asked` columns, or else the usual ones. Any that the `recipe` or a `prompt` calls for is
    /// added, though the goal only if the output `is_table`. It is an error if one has no values.
    pub(crate) fn new(
        recipe: &Recipe,
        asked: &[GeneratedColumn],
        style: MoveStyle,
        prompt: Option<Prompt>,
        is_table: bool,
    ) -> Result<Self> {
        let mut columns = asked.to_vec();
        if columns.is_empty() {
            columns.push(GeneratedColumn::Board);
            columns.extend(length_column(recipe));
        }
        if recipe.id && !columns.contains(&GeneratedColumn::Id) {
            columns.insert(0, GeneratedColumn::Id);
        }
        let stated_goal = if is_table { recipe.stated_goal() } else { None };
        for (column, is_called_for) in [
            (GeneratedColumn::Prompt, prompt.is_some()),
            (GeneratedColumn::Goal, stated_goal.is_some()),
        ] {
            if is_called_for && !columns.contains(&column) {
                columns.push(column);
            }
        }
        let goal = match stated_goal {
            Some(goal) => goal,
            None if columns.contains(&GeneratedColumn::Goal) => recipe.puzzle.to_string(),
            None => String::new(),
        };
        let chosen = Self {
            puzzle: recipe.puzzle.clone(),
            columns,
            style,
            prompt,
            goal,
        };
        chosen.check(recipe)?;
        Ok(chosen)
    }

    /// Refuses a column that would have no values, and a prompt that names one which is not there.
    fn check(&self, recipe: &Recipe) -> Result<()> {
        for &column in &self.columns {
            let is_length = length_column(recipe) == Some(column);
            let lacking = match column {
                GeneratedColumn::Steps if !is_length => OptionName::Depth,
                GeneratedColumn::Walk if !is_length => OptionName::Walk,
                GeneratedColumn::Prompt if self.prompt.is_none() => OptionName::Prompt,
                _ => continue,
            };
            let error = OptionsError::ColumnNeedsOption {
                column: column.name(),
                option: lacking,
            };
            return Err(error.into());
        }
        for (column, of_answers) in [
            (GeneratedColumn::Manhattan, Column::Manhattan),
            (GeneratedColumn::LinearConflict, Column::LinearConflict),
        ] {
            if self.has(column) {
                of_answers.check_for(&self.puzzle)?;
            }
        }
        self.style.notation_for(&self.puzzle)?;
        if let Some(prompt) = &self.prompt {
            let fields = self.fields_of_prompt().map(GeneratedColumn::name);
            prompt.check(&fields.collect::<Vec<_>>())?;
        }
        Ok(())
    }

    pub(crate) fn has(&self, column: GeneratedColumn) -> bool {
        self.columns.contains(&column)
    }

    pub(crate) fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    pub(crate) fn prompt(&self) -> Option<&Prompt> {
        self.prompt.as_ref()
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.columns.iter().map(|column| column.name()).collect()
    }

    /// The columns that a prompt may name. It has the board and the goal in any case.
    fn fields_of_prompt(&self) -> impl Iterator<Item = GeneratedColumn> {
        use GeneratedColumn::{Board, Goal, Prompt};
        let columns = self.columns.iter().copied();
        columns.filter(|column| !matches!(column, Board | Prompt | Goal))
    }

    /// The rows for the `drawn` boards at these places.
    pub(crate) fn batch(&self, drawn: &DrawnBoards, places: &[usize]) -> RecordBatch {
        self.batch_of(self.columns.iter().copied(), drawn, places)
    }

    fn batch_of(
        &self,
        columns: impl Iterator<Item = GeneratedColumn>,
        drawn: &DrawnBoards,
        places: &[usize],
    ) -> RecordBatch {
        let with_values =
            |column: GeneratedColumn| (column.name(), self.values(column, drawn, places));
        columns.map(with_values).collect()
    }

    fn values(&self, column: GeneratedColumn, drawn: &DrawnBoards, places: &[usize]) -> Values {
        let puzzle = &self.puzzle;
        let puzzles = slice::from_ref(puzzle);
        let cells = puzzle.cells();
        let boards = places
            .iter()
            .map(|&place| &drawn.tiles[place * cells..][..cells]);
        let measures = |measure| {
            let mut measurer = Measurer::new(puzzle);
            Values::integers(
                boards
                    .clone()
                    .map(|tiles| Some(measurer.measure(measure, tiles))),
            )
        };
        match column {
            GeneratedColumn::Id => {
                let ids = Ids::new(puzzle);
                Values::spelled(boards, |tiles, out| {
                    out.extend_from_slice(ids.of(tiles).as_bytes());
                    Some(())
                })
            }
            GeneratedColumn::Board => board_values(puzzle, boards),
            GeneratedColumn::Steps | GeneratedColumn::Walk => {
                Values::integers(places.iter().map(|&place| drawn.lengths[place]))
            }
            GeneratedColumn::Scramble => Values::of_tiles(puzzles, places.iter(), |&place, out| {
                let scramble = &drawn.scrambles[place];
                if scramble.is_empty() && self.columns.len() == 1 {
                    // An empty row would be no case.
                    out.push(b'-');
                }
                self.style.write(puzzle, scramble, out)
            }),
            GeneratedColumn::Misplaced => measures(Measure::Misplaced),
            GeneratedColumn::Manhattan => measures(Measure::Manhattan),
            GeneratedColumn::LinearConflict => measures(Measure::LinearConflict),
            GeneratedColumn::Prompt => {
                let prompt = self.prompt.as_ref().expect("it has been checked for");
                let table = self.batch_of(self.fields_of_prompt(), drawn, places);
                prompt.values(puzzle, boards, &table)
            }
            GeneratedColumn::Goal => Values::of_tiles(puzzles, places.iter(), |_, out| {
                out.extend_from_slice(self.goal.as_bytes());
                Some(())
            }),
        }
    }
}

/// The column of a recipe's walks or depths, if it has either.
fn length_column(recipe: &Recipe) -> Option<GeneratedColumn> {
    if !recipe.walks.is_empty() {
        Some(GeneratedColumn::Walk)
    } else if recipe.has_depths() {
        Some(GeneratedColumn::Steps)
    } else {
        None
    }
}
