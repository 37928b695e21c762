//! Where some rows are from: one file, the shards of a run, or the inputs of a join.

use std::sync::Arc;

use arrow_array::new_empty_array;

use super::description::Description;
use super::stored_file::{StoredColumn, StoredFile, serial_number};
use super::typed::{Origin, TypedColumn};

pub(crate) struct Source {
    pub(crate) number: u64,
    /// For messages.
    pub(crate) name: String,
    pub(crate) description: Arc<Description>,
    /// The place in the description of each column that the rows are given with, if it is there.
    pub(crate) places: Vec<Option<usize>>,
    /// For each column of the description, the columns of files that its values are from.
    pub(crate) inputs: Vec<Vec<StoredColumn>>,
}

impl Source {
    pub(crate) fn of_file(file: &Arc<StoredFile>, places: Vec<Option<usize>>) -> Arc<Self> {
        let input = |place| {
            vec![StoredColumn {
                file: file.clone(),
                place,
            }]
        };
        let inputs = (0..file.description.columns.len()).map(input).collect();
        Self::new(&file.name, file.description.clone(), places, inputs)
    }

    pub(crate) fn new(
        name: &str,
        description: Arc<Description>,
        places: Vec<Option<usize>>,
        inputs: Vec<Vec<StoredColumn>>,
    ) -> Arc<Self> {
        Arc::new(Self {
            number: serial_number(),
            name: name.into(),
            description,
            places,
            inputs,
        })
    }

    pub(crate) fn place_of(&self, column: usize) -> Option<usize> {
        *self.places.get(column)?
    }

    /// A column with no rows, unless the source lacks it.
    pub(crate) fn empty_column(self: &Arc<Self>, column: usize) -> Option<TypedColumn> {
        let origin = Origin {
            source: self.clone(),
            column: self.place_of(column)?,
            runs: Vec::new(),
        };
        Some(TypedColumn {
            array: new_empty_array(origin.column_type().held.data_type()),
            origin: Some(origin),
        })
    }
}
