//! The types of the own columns of a run's inputs, which its one Parquet file must hold together.

use std::sync::Arc;

use foldhash::HashMap;

use super::refusals::check_is_writable;
use crate::base::{Error, Result};
use crate::read::parquet::categories::{Categories, are_in_order_of};
use crate::read::parquet::column_type::ColumnType;
use crate::read::parquet::common_type::CommonType;
use crate::read::parquet::description::Description;
use crate::read::parquet::nesting::leaves;
use crate::read::parquet::notes::{NotedColumn, drop_range_index, notes_for};
use crate::read::parquet::source::Source;
use crate::read::parquet::stored_file::StoredColumn;
use crate::read::parquet::{ParquetFile, categories};

#[derive(Default)]
pub(crate) struct OwnTypes {
    columns: Vec<OwnColumn>,
}

#[derive(Default)]
struct OwnColumn {
    common: CommonType,
    inputs: Vec<StoredColumn>,
    /// The categories of each leaf whose categories are ordered, with the input that first had any.
    orders: HashMap<usize, (Categories, String)>,
}

impl OwnTypes {
    /// Takes in that one `column` of a Parquet `file` goes to the output's column at `place`. It is an error if the
    /// output could not keep its type.
    pub(crate) fn add_stored(
        &mut self,
        place: usize,
        file: &ParquetFile,
        column: usize,
    ) -> Result<()> {
        let Some(stored) = file.stored_column(column) else {
            return Ok(());
        };
        check_is_writable(&stored)?;
        let own = self.column(place);
        own.common.add(stored.column_type(), &stored.file.name)?;
        own.check_order(&stored)?;
        own.inputs.push(stored);
        Ok(())
    }

    /// Takes in that the input `file` has text for the output's column at `place`, which is called `name`.
    pub(crate) fn add_text(&mut self, place: usize, file: &str, name: &str) -> Result<()> {
        let text = ColumnType::text(name).map_err(internal)?;
        self.column(place).common.add(&text, file)
    }

    /// Lets go of the files so far, of which there may be more than can be open at once. Their types remain.
    pub(crate) fn close_files(&mut self) {
        for column in &mut self.columns {
            column.inputs.clear();
        }
    }

    fn column(&mut self, place: usize) -> &mut OwnColumn {
        if self.columns.len() <= place {
            self.columns.resize_with(place + 1, OwnColumn::default);
        }
        &mut self.columns[place]
    }

    /// The source of the rows of a join, whose columns have these `names`. It has those that any Parquet goes to.
    pub(super) fn into_source(self, names: &[String]) -> Result<Arc<Source>> {
        let mut places = Vec::new();
        let mut columns = Vec::new();
        let mut inputs = Vec::new();
        for (own, name) in self.columns.into_iter().zip(names) {
            let Some(common) = own.common.get().filter(|_| !own.inputs.is_empty()) else {
                places.push(None);
                continue;
            };
            places.push(Some(columns.len()));
            columns.push(common.for_output(name, false).map_err(internal)?);
            inputs.push(own.inputs);
        }
        let mut noted = Vec::new();
        for (column, inputs) in columns.iter().zip(&inputs) {
            noted.push(NotedColumn {
                column,
                origin: Some((&inputs[0].file.description, inputs[0].place)),
            });
        }
        let mut notes = notes_for(&noted);
        drop_range_index(&mut notes);
        Ok(Source::new(
            "the inputs",
            Description { columns, notes }.into(),
            places,
            inputs,
        ))
    }
}

impl OwnColumn {
    /// Refuses ordered categories that readers would put in another order. They add a later file's new ones last.
    fn check_order(&mut self, stored: &StoredColumn) -> Result<()> {
        let column = stored.column_type();
        let file = &stored.file;
        let Some(hint) = &column.hint else {
            return Ok(());
        };
        for &leaf in &column.categorical_leaves {
            if file.groups().is_empty() || leaves(hint)[leaf].dict_is_ordered() != Some(true) {
                continue;
            }
            let ours = categories::of_group(file, 0, stored.place, leaf)?;
            let (so_far, first_file) = self
                .orders
                .entry(leaf)
                .or_insert_with(|| (ours.clone(), file.name.clone()));
            if ours.iter().take(so_far.iter().len()).eq(so_far.iter()) {
                *so_far = ours;
            } else if !are_in_order_of(&ours, so_far) {
                return Err(Error::Usage(format!(
                    "the column {:?} has other ordered categories in {first_file} than in {}, but Parquet gives it one order: run them one at a time, or use --to csv or jsonl",
                    column.name(),
                    file.name
                )));
            }
        }
        Ok(())
    }
}

fn internal(error: parquet::errors::ParquetError) -> Error {
    Error::Internal(error.to_string())
}
