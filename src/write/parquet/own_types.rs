//! The types of the own columns of a run's inputs, which its one Parquet file must hold together.
//!
//! The *own* columns are the user's, which are copied to the output before the results. A *leaf* is
//! a field with no fields inside it. A categorical leaf has a list of *categories*, which may be
//! *ordered*, as `easy`, `medium` and `hard` are.

use std::sync::Arc;

use arrow_schema::DataType;
use foldhash::HashMap;

use super::categories::{self, Categories};
use super::common_type::CommonType;
use super::notes::{InputColumn, NotedColumn, notes_for};
use super::pandas_note::drop_range_index;
use super::refusals::check_is_writable;
use crate::base::error::ParquetError;
use crate::base::{Error, Result};
use crate::read::Table;
use crate::read::parquet::column_type::ColumnType;
use crate::read::parquet::description::Description;
use crate::read::parquet::nesting::leaves;
use crate::read::parquet::source::Source;
use crate::read::parquet::stored_file::StoredColumn;

/// What the inputs so far put in each of the output's own columns.
#[derive(Default)]
pub(crate) struct OwnTypes {
    columns: Vec<OwnColumn>,
}

#[derive(Default)]
struct OwnColumn {
    common: CommonType,
    /// The columns of Parquet that go to this one.
    inputs: Vec<StoredColumn>,
    /// The order of each leaf whose categories are ordered, by the number of that leaf.
    orders: HashMap<usize, Order>,
}

/// The ordered categories of a leaf in the inputs so far.
struct Order {
    categories: Categories,
    /// The first input that had any, for a message.
    first_file: String,
}

impl Table {
    /// Adds the types of some `columns` to those of a run's other inputs. Each is a pair of its
    /// place in this table and its place in the output. It is an error if one Parquet file could
    /// not keep them all. The table is from the file `name`.
    pub(crate) fn add_types(
        &self,
        name: &str,
        columns: impl Iterator<Item = (usize, usize)>,
        types: &mut OwnTypes,
    ) -> Result<()> {
        let names = self.header().strings();
        for (column, place) in columns {
            match self.parquet() {
                Some(file) if column < file.width() => {
                    // A file of a folder may lack a column that the others have.
                    if let Some(stored) = file.stored_column(column) {
                        types.column(place).add_stored(stored)?;
                    }
                }
                _ => types.column(place).add_text(name, &names[column])?,
            }
        }
        Ok(())
    }
}

impl OwnTypes {
    /// Lets go of the files so far, of which there may be more than can be open at once. Their
    /// types remain.
    pub(crate) fn close_files(&mut self) {
        for column in &mut self.columns {
            column.inputs.clear();
        }
    }

    /// The column at this `place` in the output, which is added if it is new.
    fn column(&mut self, place: usize) -> &mut OwnColumn {
        if self.columns.len() <= place {
            self.columns.resize_with(place + 1, OwnColumn::default);
        }
        &mut self.columns[place]
    }

    /// The source of the rows of a join, whose columns have these `names`. Its description has only
    /// the columns that any Parquet goes to.
    pub(super) fn into_source(self, names: &[String]) -> Result<Arc<Source>> {
        let mut places = Vec::new();
        let mut columns = Vec::new();
        let mut inputs = Vec::new();
        for (own, name) in self.columns.into_iter().zip(names) {
            if let Some(common) = own.common.finish()
                && !own.inputs.is_empty()
            {
                places.push(Some(columns.len()));
                columns.push(common.renamed(name).map_err(internal)?);
                inputs.push(own.inputs);
            } else {
                places.push(None);
            }
        }
        let mut noted = Vec::new();
        for (column, inputs) in columns.iter().zip(&inputs) {
            let first = &inputs[0];
            let origin = Some(InputColumn {
                input: &first.file.description,
                place: first.place,
            });
            noted.push(NotedColumn { column, origin });
        }
        let mut notes = notes_for(&noted);
        drop_range_index(&mut notes);
        let description = Arc::new(Description { columns, notes });
        Ok(Source::new("the inputs", description, places, inputs))
    }
}

impl OwnColumn {
    /// Takes in a column of Parquet. It is an error if the output could not keep its type.
    fn add_stored(&mut self, stored: StoredColumn) -> Result<()> {
        check_is_writable(&stored)?;
        self.common.add(stored.column_type(), &stored.file.name)?;
        if !stored.file.groups().is_empty() {
            for leaf in ordered_leaves(stored.column_type()) {
                self.add_order(&stored, leaf)?;
            }
        }
        self.inputs.push(stored);
        Ok(())
    }

    /// Takes in a column of text, which is called `name` in the input `file`.
    fn add_text(&mut self, file: &str, name: &str) -> Result<()> {
        let text = ColumnType::plain(name, &DataType::Utf8).map_err(internal)?;
        self.common.add(&text, file)
    }

    /// Takes in the ordered categories of one `leaf`, as the file's first row group has them. They
    /// must start with all those so far, or be some of those in the same order. Anything else is an
    /// error, because readers add a later file's new categories last, which could change their
    /// order.
    fn add_order(&mut self, stored: &StoredColumn, leaf: usize) -> Result<()> {
        let file = &stored.file;
        let added = categories::of_group(file, 0, stored.place, leaf)?;
        let order = self.orders.entry(leaf).or_insert_with(|| Order {
            categories: added.clone(),
            first_file: file.name.clone(),
        });
        if categories::has_prefix(&added, &order.categories) {
            order.categories = added;
        } else if !categories::are_in_order_of(&added, &order.categories) {
            let mistake = ParquetError::TwoOrders {
                column: stored.column_type().name().into(),
                first_file: order.first_file.clone(),
                other_file: file.name.clone(),
            };
            return Err(mistake.into());
        }
        Ok(())
    }
}

/// The numbers of the leaves of a column whose categories are ordered.
fn ordered_leaves(column: &ColumnType) -> Vec<usize> {
    let Some(hint) = &column.hint else {
        return Vec::new();
    };
    let hinted = leaves(hint);
    let mut ordered = column.categorical_leaves.clone();
    ordered.retain(|&leaf| hinted[leaf].dict_is_ordered() == Some(true));
    ordered
}

fn internal(error: parquet::errors::ParquetError) -> Error {
    Error::Internal(error.to_string())
}
