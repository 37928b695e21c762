//! The checks that the inputs of a run go together.
//!
//! An input's *own columns* are those that it brings, as opposed to the results. They are copied to
//! the output, so all the inputs must have the same ones.

use std::collections::HashMap;

use super::OpenInput;
use crate::base::Result;
use crate::base::error::InputsError;
use crate::read::{CaseFile, Format, JudgeText, Layout};
use crate::write::Output;
#[cfg(feature = "parquet")]
use crate::write::parquet::OwnTypes;

/// An input, and the header that it would give the output.
pub(super) struct Headed<'a, T> {
    pub(super) input: &'a OpenInput<T>,
    pub(super) header: &'a [u8],
}

/// What the inputs so far have settled, and later ones must agree with.
pub(super) struct Agreement {
    output: Output,
    judge_text: JudgeText,
    /// For each list of column names so far, the columns that were chosen in the first input with
    /// those names.
    chosen: HashMap<Vec<String>, Chosen>,
    /// The types of the own columns so far, if the output is Parquet.
    #[cfg(feature = "parquet")]
    own_types: OwnTypes,
}

/// The columns that were chosen for the boards and the goals of one file.
struct Chosen {
    file: String,
    boards: Vec<usize>,
    goals: Vec<usize>,
}

impl Agreement {
    pub(super) fn new(output: Output, judge_text: JudgeText) -> Self {
        Self {
            output,
            judge_text,
            chosen: HashMap::new(),
            #[cfg(feature = "parquet")]
            own_types: OwnTypes::default(),
        }
    }

    /// Refuses a `later` input whose answers cannot follow those of the `first`.
    pub(super) fn check_can_follow<T>(&self, first: Headed<T>, later: Headed<T>) -> Result<()> {
        let first_format = first.input.layout.format;
        let later_format = later.input.layout.format;
        let one = first.input.name.clone();
        let other = later.input.name.clone();
        if self.output == Output::Judge {
            // With no judge's text, these are the lines of a template, which can follow any others.
            if self.judge_text == JudgeText::None {
                return Ok(());
            }
            if first_format != later_format {
                return Err(InputsError::DifferentJudges { one, other }.into());
            }
        }
        // Two CSV files must always name the same columns. Other inputs need not, if they give the
        // output the same header.
        let are_both_csv = first_format == Format::Csv && later_format == Format::Csv;
        let needs_same_names = are_both_csv || first.header != later.header;
        if needs_same_names && own_names(&first.input.layout) != own_names(&later.input.layout) {
            return Err(InputsError::DifferentHeaders { one, other }.into());
        }
        Ok(())
    }

    /// Refuses a table whose first rows put its boards or goals in other columns than an earlier
    /// one with the same header has them in. The files of a folder are one table, which must not be
    /// read in two ways.
    pub(super) fn check_case_columns(&mut self, file: &CaseFile) -> Result<()> {
        let Some(table) = file.layout().table() else {
            return Ok(());
        };
        let Some(columns) = file.layout().case_columns() else {
            return Ok(());
        };
        // A table with no rows shows nothing about its columns.
        if !file.buffer().has_content() {
            return Ok(());
        }
        let names = table.header().own().plain_names();
        let earlier = self.chosen.entry(names).or_insert_with(|| Chosen {
            file: file.name().into(),
            boards: columns.boards.clone(),
            goals: columns.goals.clone(),
        });
        let one = earlier.file.clone();
        let other = file.name().to_owned();
        if earlier.boards != columns.boards {
            return Err(InputsError::DifferentBoardColumns { one, other }.into());
        }
        if earlier.goals != columns.goals {
            return Err(InputsError::DifferentGoalColumns { one, other }.into());
        }
        Ok(())
    }

    /// Refuses a `file` with an own column that Parquet could not keep beside those of the earlier
    /// ones. `first` is the layout of the first input.
    #[cfg(feature = "parquet")]
    pub(super) fn check_types(&mut self, first: &Layout, file: &CaseFile) -> Result<()> {
        let Some(table) = file.layout().own_columns() else {
            return Ok(());
        };
        // An input with another header is refused for that, in its turn.
        if file.is_empty() || own_names(file.layout()) != own_names(first) {
            return Ok(());
        }
        let width = table.header().own().len();
        // Each column has the same place in the output as in the file.
        let same_places = (0..width).map(|column| (column, column));
        table.add_types(file.name(), same_places, &mut self.own_types)?;
        self.own_types.close_files();
        Ok(())
    }
}

/// The names of an input's own columns, in lower case and without padding, if it has any.
fn own_names(layout: &Layout) -> Option<Vec<String>> {
    Some(layout.own_columns()?.header().own().plain_names())
}
