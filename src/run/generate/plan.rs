//! The options of a [`GenerateRun`], checked and resolved.

use xxhash_rust::xxh3::xxh3_64;

use super::GenerateRun;
use crate::base::error::OptionsError;
use crate::base::{Message, OptionName, Result, message};
use crate::columns::{GeneratedColumn, GeneratedColumns};
use crate::engine::generate::{BoardSet, Recipe, drawing, named_goal, rows_give_the_shape};
use crate::engine::puzzle::Goal;
use crate::engine::search::approximate::Effort;
use crate::read::Format;
use crate::run::identity::Identity;
use crate::write::cases::{CaseWriter, can_be_merged};
use crate::write::{Output, OwnColumns, Writer};

/// A longer drawing of the goal is not repeated in a message.
const MAX_QUOTED_DRAWING: usize = 400;

pub(super) struct Plan<'a> {
    run: &'a GenerateRun,
    recipe: &'a Recipe,
    pub(super) format: Format,
    pub(super) columns: GeneratedColumns,
}

impl<'a> Plan<'a> {
    /// The `recipe` is that of the `run`. It is an error if the format does not
    /// go with the other options.
    pub(super) fn new(run: &'a GenerateRun, recipe: &'a Recipe) -> Result<Self> {
        let format = match run.format {
            Some(format) => format,
            None => run
                .destination
                .output(None)?
                .as_cases()
                .unwrap_or(Format::Csv),
        };
        let table = Output::of_cases(format);
        format.check_tiles(Some(&recipe.puzzle))?;
        let columns = run.columns_for(recipe, table.is_some())?;
        if table.is_some() {
            // This refuses a file's name that does not suit the table.
            run.destination.output(table)?;
        } else if let Some(option) = run.option_that_adds_column() {
            return Err(OptionsError::NoColumnFor {
                option,
                format: format.name(),
            }
            .into());
        }
        if run.destination.shard.is_some() && !can_be_merged(format) {
            return Err(OptionsError::FormatCannotBeMerged {
                format: format.name(),
            }
            .into());
        }
        let plan = Self {
            run,
            recipe,
            format,
            columns,
        };
        // A shape that the format cannot hold is refused before any work is done.
        plan.writer(recipe.count)?;
        Ok(plan)
    }

    /// The writer of so many cases. It is an error if the format cannot hold their shape.
    pub(super) fn writer(&self, count: u64) -> Result<Box<dyn Writer>> {
        match Output::of_cases(self.format) {
            Some(table) => table.table_writer(OwnColumns::None, &self.columns.names()),
            None => Ok(Box::new(CaseWriter::new(
                self.format,
                self.recipe.puzzle.shape(),
                count,
            )?)),
        }
    }

    /// All that the cases depend on.
    pub(super) fn identity(&self, excluded: &BoardSet) -> Result<Identity> {
        // The disguise, the column of goals and the choice among depths are recorded by what the
        // run does. Version 0.1 wrote other rows for the same options, and must not match where it
        // did.
        let resolved = GenerateRun {
            format: Some(self.format),
            disguise: Some(self.recipe.is_disguised()),
            ..self.run.clone()
        };
        let mut identity = Identity::new("generate", &resolved);
        if self.columns.has(GeneratedColumn::Goal) {
            identity.set("the column goal", Some("written"));
        }
        if self.recipe.seed_chooses_depths()? {
            identity.set("the choice among depths", Some("the seed's"));
        }
        identity.set(OptionName::Puzzle, Some(self.recipe.puzzle.shape()));
        identity.set_metric(self.recipe.puzzle.metric());
        // Another release may find other solutions, and so other scrambles.
        if self.recipe.scrambles {
            let release = format!("those of slidemill {}", Effort::SOLUTIONS_SINCE);
            identity.set("the scrambles", Some(release));
        }
        // A drawing of the goal could be a hundred megabytes.
        let goal = xxh3_64(self.recipe.puzzle.to_string().as_bytes());
        identity.set("the hash of --goal", Some(format!("{goal:016x}")));
        // A file may be edited, and another release may word the built-in prompt differently.
        if let Some(prompt) = self.columns.prompt() {
            let hash = xxh3_64(prompt.to_string().as_bytes());
            identity.set("the hash of the prompt", Some(format!("{hash:016x}")));
        }
        // The boards may have come from a pipe, which has no digest of its own.
        if excluded.len() > 0 {
            identity.set(
                "the hash of --exclude",
                Some(format!("{:016x}", excluded.hash())),
            );
        }
        Ok(identity)
    }

    /// A warning for the user, if the format loses the shape or the goal.
    pub(super) fn advice_on_reading(&self) -> Option<Message> {
        let options = self.options_to_read()?;
        let format = self.format.name();
        Some(message!(
            "{format} does not record these boards' puzzle: read them with ",
            OptionName::From.set_to(format),
            " ",
            options
        ))
    }

    /// The options that give back what the format loses of the puzzle, if it loses anything.
    fn options_to_read(&self) -> Option<Message> {
        if Output::of_cases(self.format).is_some() {
            return None;
        }
        let puzzle = &self.recipe.puzzle;
        let shape = puzzle.shape();
        let keeps_shape = self.keeps_shape();
        let has_named_shape = shape.is_rectangle() || shape.is_diamond();
        let named_shape = OptionName::Puzzle.set_to(shape);
        match named_goal(puzzle) {
            Some(Goal::Usual) if keeps_shape => None,
            Some(goal) if keeps_shape => Some(OptionName::Goal.set_to(goal)),
            Some(Goal::Usual) if has_named_shape => Some(named_shape),
            Some(goal) if has_named_shape => {
                Some(message!(named_shape, " ", OptionName::Goal.set_to(goal)))
            }
            _ => {
                let drawing = drawing(puzzle);
                if drawing.len() > MAX_QUOTED_DRAWING {
                    return Some(message!(
                        "and the same ",
                        OptionName::Puzzle,
                        " and ",
                        OptionName::Goal
                    ));
                }
                Some(OptionName::Goal.set_to(format!("'{drawing}'")))
            }
        }
    }

    /// Whether a board in this format is read back with its shape.
    fn keeps_shape(&self) -> bool {
        let shape = self.recipe.puzzle.shape();
        match self.format {
            Format::Counted | Format::Scramble => false,
            // A row of one cell would be taken for the size of the next board, unless a true size
            // is before it.
            Format::Grid if shape.cells() > 1 && shape.widths().contains(&1) => false,
            // A lone 0 would be taken for the end of the input.
            Format::Lines if shape.cells() == 1 => false,
            _ => rows_give_the_shape(&self.recipe.puzzle),
        }
    }
}

impl GenerateRun {
    /// An option that it has, and that only a table has a column for.
    fn option_that_adds_column(&self) -> Option<OptionName> {
        if !self.columns.is_empty() {
            Some(OptionName::Columns)
        } else if self.id {
            Some(OptionName::Id)
        } else if self.prompt {
            Some(OptionName::Prompt)
        } else if self.prompt_file.is_some() {
            Some(OptionName::PromptFile)
        } else {
            None
        }
    }
}
