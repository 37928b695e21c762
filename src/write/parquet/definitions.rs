//! The entries of a [journal](super::journal) that its rows refer to by id: descriptions and
//! categories. Each is written only with the first rows that need it.
//!
//! These are its *definitions*. A *description* has the types of the columns of a *source*, which
//! is the file or the files that rows are from. *Categories* are the possible values of a
//! categorical *leaf*, which is a field with no fields inside it.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use foldhash::{HashMap, HashSet};

use super::categories;
use super::journal::{EntryResult, Id, Kind, append_entry, write_stream};
use crate::read::parquet::source::Source;
use crate::read::parquet::typed::{Origin, RowGroup};

/// The definitions that one writer has written. A method that returns an id also appends the entry
/// of that id to `out`, unless it has been written before.
#[derive(Default)]
pub(super) struct Definitions {
    written: HashSet<Id>,
    /// The id of the description of the writer's source.
    description: Option<Id>,
    /// The ids of the categories of each categorical leaf of a column.
    categories: HashMap<ColumnPart, Vec<Id>>,
}

/// The rows of a column that have the same categories: those in one row group of a file, or those
/// of a whole source. Files and sources are given by their ids, and the column by its `place`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ColumnPart {
    InGroup {
        file: u64,
        group: usize,
        place: usize,
    },
    InSource {
        source: u64,
        place: usize,
    },
}

impl ColumnPart {
    fn of(origin: &Origin, group: Option<&RowGroup>) -> Self {
        let place = origin.place;
        match group {
            Some(group) => Self::InGroup {
                file: group.file.number,
                group: group.number,
                place,
            },
            None => Self::InSource {
                source: origin.source.number,
                place,
            },
        }
    }
}

/// The categories that a column has from some row on.
pub(super) struct CategoryChange {
    pub(super) row: usize,
    /// The id of the categories of each categorical leaf.
    pub(super) ids: Vec<Id>,
}

impl Definitions {
    /// The id of the description of the writer's `source`.
    pub(super) fn description(&mut self, source: &Source, out: &mut Vec<u8>) -> EntryResult<Id> {
        if let Some(id) = self.description {
            return Ok(id);
        }
        let body = source.description.to_empty_file()?;
        let id = self.append_once(Kind::Description, &body, out);
        self.description = Some(id);
        Ok(id)
    }

    /// The categories of a column from its first row, and from each row at which they change.
    pub(super) fn category_changes(
        &mut self,
        origin: &Origin,
        out: &mut Vec<u8>,
    ) -> EntryResult<Vec<CategoryChange>> {
        let mut changes: Vec<CategoryChange> = Vec::new();
        let mut parts_seen = HashSet::default();
        let mut row = 0;
        for run in &origin.runs {
            let group = run.group.as_ref();
            let ids = self.categories(origin, group, out)?;
            let is_change = changes.last().is_none_or(|last| last.ids != ids);
            if is_change {
                // Rows that take turns between row groups with different categories get those of
                // their whole source, or else each could start a row group.
                let has_come_back = !parts_seen.insert(ColumnPart::of(origin, group));
                if has_come_back {
                    let ids = self.categories(origin, None, out)?.to_vec();
                    return Ok(vec![CategoryChange { row: 0, ids }]);
                }
                let ids = ids.to_vec();
                changes.push(CategoryChange { row, ids });
            }
            row += run.rows;
        }
        Ok(changes)
    }

    /// The ids of the categories of each categorical leaf of a column, in one row `group` or else
    /// in its whole source.
    fn categories(
        &mut self,
        origin: &Origin,
        group: Option<&RowGroup>,
        out: &mut Vec<u8>,
    ) -> EntryResult<&[Id]> {
        let part = ColumnPart::of(origin, group);
        if !self.categories.contains_key(&part) {
            let mut ids = Vec::new();
            for &leaf in &origin.column_type().categorical_leaves {
                let body = body_of_categories(origin, group, leaf)?;
                ids.push(self.append_once(Kind::Categories, &body, out));
            }
            self.categories.insert(part, ids);
        }
        Ok(&self.categories[&part])
    }

    /// The id of the entry with this `body`.
    fn append_once(&mut self, kind: Kind, body: &[u8], out: &mut Vec<u8>) -> Id {
        let id = kind.id_of(body);
        if self.written.insert(id) {
            append_entry(kind, body, out);
        }
        id
    }
}

/// Reads the categories of a `leaf` from its files, and makes the body of their entry.
fn body_of_categories(
    origin: &Origin,
    group: Option<&RowGroup>,
    leaf: usize,
) -> EntryResult<Vec<u8>> {
    let labels = match group {
        Some(group) => categories::of_group(&group.file, group.number, origin.place, leaf)?,
        None => categories::of_columns(&origin.source.inputs[origin.place], leaf)?,
    };
    let labels: ArrayRef = Arc::new(labels);
    let batch = RecordBatch::try_from_iter([("label", labels)])?;
    let mut body = Vec::new();
    write_stream(&batch, &mut body)?;
    Ok(body)
}
