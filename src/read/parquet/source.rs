//! Where some rows are from: one file, the shards of a run, or the inputs of a join.
//!
//! A source's *description* has the types of its columns, and the notes for a footer.

use std::sync::Arc;

use super::description::Description;
use super::stored_file::{StoredColumn, StoredFile, serial_number};

/// Rows may be given with other columns than those of their source's description, or in another
/// order. A column has a *number* in the rows, and a *place* in the description.
pub(crate) struct Source {
    /// An id, which tells this source from every other.
    pub(crate) number: u64,
    /// Its name, for messages.
    pub(crate) name: String,
    pub(crate) description: Arc<Description>,
    /// For each column of the rows, its place in the description, if it is there.
    pub(crate) places: Vec<Option<usize>>,
    /// For each column of the description, the columns of files that its values are from.
    pub(crate) inputs: Vec<Vec<StoredColumn>>,
}

impl Source {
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

    /// The source of rows whose columns are at these `places` in one `file`.
    pub(crate) fn of_file(file: &Arc<StoredFile>, places: Vec<Option<usize>>) -> Arc<Self> {
        let mut inputs = Vec::new();
        for place in 0..file.description.columns.len() {
            let file = file.clone();
            inputs.push(vec![StoredColumn { file, place }]);
        }
        Self::new(&file.name, file.description.clone(), places, inputs)
    }

    /// The place in the description of a `column` of the rows, if it is there.
    pub(crate) fn place_of(&self, column: usize) -> Option<usize> {
        *self.places.get(column)?
    }
}
