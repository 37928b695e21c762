//! Makes the entries of a [journal](super::journal).
//!
//! A *source* is the file or the files of Parquet that rows are from, and its *description* has the
//! types of their columns. A categorical column has a list of *categories*. Descriptions and
//! categories are the journal's *definitions*, which rows refer to by id.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_schema::{Field, Schema};
use foldhash::{HashMap, HashSet};

use super::definitions::Definitions;
use super::journal::{EntryResult, Id, Kind, Provenance, append_entry, append_rows_entry};
use super::values::with_nulls_for_misfits;
use crate::base::sync::lock;
use crate::read::parquet::convert::conformed;
use crate::read::parquet::source::Source;
use crate::read::parquet::typed::{CategoryRun, Origin, TypedColumn};

/// Makes entries on any thread. All the rows that it makes must reach the journal, since a
/// description or some categories go only with the first rows that need them. If a run is stopped
/// before those are written, the run that resumes it makes the rows again, and so writes what they
/// need.
pub(super) struct JournalWriter {
    names: Vec<String>,
    /// Where the first columns are from, if that is Parquet.
    source: Option<Arc<Source>>,
    definitions: Mutex<Definitions>,
}

/// The ids of the categories of some columns, by the numbers of those columns.
type CategoryIds = BTreeMap<usize, Vec<Id>>;

impl JournalWriter {
    /// A writer of columns with these `names`, of which the first are those of the `source`.
    pub(super) fn new(names: Vec<String>, source: Option<Arc<Source>>) -> Self {
        Self {
            names: distinct(names),
            source,
            definitions: Mutex::default(),
        }
    }

    /// Whether a column has its type from Parquet.
    pub(super) fn is_typed(&self, column: usize) -> bool {
        self.empty_column(column).is_some()
    }

    /// A `column` with no rows, if it has its type from Parquet.
    fn empty_column(&self, column: usize) -> Option<TypedColumn> {
        TypedColumn::empty(self.source.as_ref()?, column)
    }

    /// The first entries, which give the columns of a journal that may have no rows.
    pub(super) fn header(&self) -> Vec<u8> {
        let mut columns = Vec::new();
        for column in 0..self.names.len() {
            let empty = self.empty_column(column);
            columns.push(empty.unwrap_or_else(|| TypedColumn::nulls(0)));
        }
        // A header need not reach the journal, so no rows may rely on the definitions in it. A
        // separate writer makes it, and this one does not count those as written.
        let separate_writer = Self::new(self.names.clone(), self.source.clone());
        separate_writer.entries(columns)
    }

    /// Values from elsewhere as cells of a `column`. If that has its type from Parquet, each value
    /// that the type cannot hold is null.
    pub(super) fn fitted(&self, column: usize, values: TypedColumn) -> TypedColumn {
        let Some(empty) = self.empty_column(column) else {
            return values;
        };
        let array = with_nulls_for_misfits(&values.array, empty.array.data_type());
        TypedColumn { array, ..empty }
    }

    /// The entries for some rows. If they cannot be made, one entry says why, and the error comes
    /// when the file is made from the journal.
    pub(super) fn entries(&self, columns: Vec<TypedColumn>) -> Vec<u8> {
        let mut out = Vec::new();
        let appended = match &self.source {
            Some(source) => self.append_rows_of_source(source, columns, &mut out),
            None => {
                let arrays = columns.into_iter().map(|column| column.array).collect();
                self.append_batch(arrays, None, &mut out)
            }
        };
        if let Err(error) = appended {
            out.clear();
            append_entry(Kind::Failure, error.to_string().as_bytes(), &mut out);
        }
        out
    }

    /// Cuts the rows wherever the categories of any column change, and appends an entry for each
    /// piece, after the definitions that they need.
    fn append_rows_of_source(
        &self,
        source: &Arc<Source>,
        columns: Vec<TypedColumn>,
        out: &mut Vec<u8>,
    ) -> EntryResult<()> {
        let rows = columns.first().map_or(0, |column| column.array.len());
        let mut arrays = Vec::new();
        // For each row that starts a piece, the categories of the columns that change there.
        let mut changes = BTreeMap::from([(0, CategoryIds::new())]);
        for (column, values) in columns.into_iter().enumerate() {
            let values = adopted(source, column, values)?;
            if let Some(origin) = &values.origin
                && !origin.runs.is_empty()
            {
                for change in lock(&self.definitions).category_changes(origin, out)? {
                    changes
                        .entry(change.row)
                        .or_default()
                        .insert(column, change.ids);
                }
            }
            arrays.push(values.array);
        }
        let mut provenance = Provenance {
            file: source.name.clone(),
            description: lock(&self.definitions).description(source, out)?,
            places: source.places.clone(),
            categories: CategoryIds::new(),
        };
        while let Some((start, changed)) = changes.pop_first() {
            let end = changes.keys().next().copied().unwrap_or(rows);
            provenance.categories.extend(changed);
            let piece = arrays.iter().map(|array| array.slice(start, end - start));
            self.append_batch(piece.collect(), Some(&provenance), out)?;
        }
        Ok(())
    }

    /// Appends one entry of rows. A field is marked as nullable only if it has a null.
    fn append_batch(
        &self,
        arrays: Vec<ArrayRef>,
        provenance: Option<&Provenance>,
        out: &mut Vec<u8>,
    ) -> EntryResult<()> {
        let mut fields = Vec::new();
        for (name, array) in self.names.iter().zip(&arrays) {
            let has_nulls = array.logical_null_count() > 0;
            fields.push(Field::new(name, array.data_type().clone(), has_nulls));
        }
        let mut schema = Schema::new(fields);
        if let Some(provenance) = provenance {
            schema = provenance.mark(schema);
        }
        let batch = RecordBatch::try_new(schema.into(), arrays)?;
        append_rows_entry(&batch, out)?;
        Ok(())
    }
}

/// Gives some values the type and the origin of one `column` of a `source`. They are unchanged if
/// they are from that source already, or if it lacks the column.
///
/// In a join they come from one of its inputs, in any order. So they get the categories of all the
/// inputs, or else each row could start a row group.
fn adopted(source: &Arc<Source>, column: usize, values: TypedColumn) -> EntryResult<TypedColumn> {
    if let Some(origin) = &values.origin
        && origin.source.number == source.number
    {
        return Ok(values);
    }
    let Some(mut origin) = Origin::of(source, column) else {
        return Ok(values);
    };
    let array = conformed(&values.array, &origin.column_type().held)?;
    if origin.column_type().has_categories() {
        origin.runs.push(CategoryRun {
            rows: array.len(),
            group: None,
        });
    }
    Ok(TypedColumn {
        array,
        origin: Some(origin),
    })
}

/// Readers refuse a Parquet file that repeats a name, so repeats become `name.1`, `name.2` and so
/// on. A number is passed over if another column is already called so.
fn distinct(mut names: Vec<String>) -> Vec<String> {
    let given: HashSet<String> = names.iter().cloned().collect();
    let mut last_numbers: HashMap<String, usize> = HashMap::default();
    for name in &mut names {
        let Some(number) = last_numbers.get_mut(name) else {
            last_numbers.insert(name.clone(), 0);
            continue;
        };
        *number += 1;
        while given.contains(&format!("{name}.{number}")) {
            *number += 1;
        }
        *name = format!("{name}.{number}");
    }
    names
}
