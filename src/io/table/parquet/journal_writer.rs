//! Makes the entries of a [journal](super::journal).

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::error::Error;
use std::sync::{Arc, Mutex};

use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_schema::{Field, Schema};
use foldhash::{HashMap, HashSet};

use super::as_arrow::write_stream;
use super::categories;
use super::convert::{conformed, with_nulls_for_misfits};
use super::journal::{Id, Kind, Provenance, append_entry};
use super::source::Source;
use super::typed::{Origin, RowGroup, TypedColumn};
use super::{OwnTypes, ParquetFile};
use crate::Values;
use crate::sync::lock;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Makes entries on any thread. All the rows that it makes must reach the journal, since a description or some
/// categories go only with the first rows that need them. If a run is stopped before those are written, the run
/// that resumes it makes the rows again, and so writes what they need.
pub(crate) struct JournalWriter {
    names: Vec<String>,
    /// Where the first columns are from, if that is Parquet.
    source: Option<Arc<Source>>,
    known: Mutex<Known>,
}

/// The descriptions and categories that have been written.
#[derive(Default)]
struct Known {
    ids: HashSet<Id>,
    /// By the number of their source.
    descriptions: HashMap<u64, Id>,
    /// Those of each categorical leaf, by the number of their file or source, their row group and their column.
    categories: HashMap<(u64, Option<usize>, usize), Vec<Id>>,
}

impl JournalWriter {
    /// For columns with these `names`, of which the first are those of the `input`.
    pub(crate) fn new(names: Vec<String>, input: Option<&ParquetFile>) -> Self {
        Self::of_source(names, input.map(|file| file.source.clone()))
    }

    /// For rows that a join puts together, whose first columns have these `own` types.
    pub(crate) fn joining(names: Vec<String>, own: OwnTypes) -> crate::Result<Self> {
        let source = own.into_source(&names)?;
        Ok(Self::of_source(names, Some(source)))
    }

    pub(super) fn of_source(names: Vec<String>, source: Option<Arc<Source>>) -> Self {
        Self { names: distinct(names), source, known: Mutex::default() }
    }

    /// Whether a column has its type from Parquet.
    pub(crate) fn is_typed(&self, column: usize) -> bool {
        self.empty_column(column).is_some()
    }

    fn empty_column(&self, column: usize) -> Option<TypedColumn> {
        self.source.as_ref()?.empty_column(column)
    }

    /// The first entries. A header need not be written, so it shares nothing with the rows.
    pub(crate) fn header(&self) -> Vec<u8> {
        let empty = |column| self.empty_column(column).unwrap_or_else(|| TypedColumn::nulls(0));
        let columns = (0..self.names.len()).map(empty).collect();
        Self::of_source(self.names.clone(), self.source.clone()).typed_rows(columns)
    }

    pub(crate) fn rows(&self, columns: &[Values]) -> Vec<u8> {
        self.typed_rows(columns.iter().map(TypedColumn::of_values).collect())
    }

    /// Values from elsewhere as cells of a `column`, if that is typed. One that its type cannot hold is null.
    pub(crate) fn fitted(&self, column: usize, values: &Values) -> Option<TypedColumn> {
        let empty = self.empty_column(column)?;
        let array = with_nulls_for_misfits(&TypedColumn::of_values(values).array, empty.array.data_type());
        Some(TypedColumn { array, ..empty })
    }

    pub(super) fn typed_rows(&self, columns: Vec<TypedColumn>) -> Vec<u8> {
        let mut out = Vec::new();
        if let Err(error) = self.append_rows(columns, &mut out) {
            out.clear();
            let Ok(_) = append_entry::<Infallible>(Kind::Failure, &mut out, |out| {
                out.extend(error.to_string().bytes());
                Ok(())
            });
        }
        out
    }

    /// Some values as those of this writer's source. In a join they come from one of its inputs, in any order. So
    /// they get the categories of all those, or else each row could start a row group.
    fn adopted(&self, column: usize, values: TypedColumn) -> Outcome<TypedColumn> {
        let Some(TypedColumn { origin: Some(mut origin), .. }) = self.empty_column(column) else {
            return Ok(values);
        };
        if values.origin.as_ref().is_some_and(|own| own.source.number == origin.source.number) {
            return Ok(values);
        }
        let array = conformed(&values.array, &origin.column_type().held)?;
        if !origin.column_type().categorical_leaves().is_empty() {
            origin.runs.push((array.len(), None));
        }
        Ok(TypedColumn { array, origin: Some(origin) })
    }

    /// Appends an entry for each run of rows that have the same categories.
    fn append_rows(&self, given: Vec<TypedColumn>, out: &mut Vec<u8>) -> Outcome<()> {
        let mut columns = Vec::new();
        for (column, values) in given.into_iter().enumerate() {
            columns.push(self.adopted(column, values)?);
        }
        let rows = columns.first().map_or(0, |column| column.array.len());
        // For each row that starts a run, the columns whose provenance changes there.
        let mut changes: BTreeMap<usize, Vec<(usize, Provenance)>> = BTreeMap::from([(0, Vec::new())]);
        for (place, column) in columns.iter().enumerate() {
            if let Some(origin) = &column.origin {
                for (row, provenance) in lock(&self.known).provenances(origin, out)? {
                    changes.entry(row).or_default().push((place, provenance));
                }
            }
        }
        let ends = Vec::from_iter(changes.keys().copied().skip(1).chain([rows]));
        let mut fields = Vec::new();
        for (name, column) in self.names.iter().zip(&columns) {
            fields.push(Field::new(name, column.array.data_type().clone(), true));
        }
        for ((start, changed), end) in changes.into_iter().zip(ends) {
            for (place, provenance) in changed {
                fields[place] = provenance.mark(fields[place].clone());
            }
            let arrays = Vec::from_iter(columns.iter().map(|column| column.array.slice(start, end - start)));
            for (field, array) in fields.iter_mut().zip(&arrays) {
                field.set_nullable(array.logical_null_count() > 0);
            }
            let batch = RecordBatch::try_new(Schema::new(fields.clone()).into(), arrays)?;
            append_entry(Kind::Rows, out, |out| write_stream(&batch, out))?;
        }
        Ok(())
    }
}

/// Readers refuse a Parquet file that repeats a name, so repeats become `name.1`, `name.2` and so on.
fn distinct(mut names: Vec<String>) -> Vec<String> {
    let given: HashSet<String> = names.iter().cloned().collect();
    let mut repeats: HashMap<String, usize> = HashMap::default();
    for name in &mut names {
        let Some(number) = repeats.get_mut(name) else {
            repeats.insert(name.clone(), 0);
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

impl Known {
    /// The provenance of a column from its first row, and from each row at which its categories change.
    fn provenances(&mut self, origin: &Origin, out: &mut Vec<u8>) -> Outcome<Vec<(usize, Provenance)>> {
        let description = self.description(origin, out)?;
        let with = |categories| Provenance {
            file: origin.source.name.clone(),
            description,
            column: origin.column,
            categories,
            is_foreign: origin.runs.is_empty() && !origin.column_type().categorical_leaves().is_empty(),
        };
        if origin.runs.is_empty() {
            return Ok(vec![(0, with(Vec::new()))]);
        }
        let mut found: Vec<(usize, Provenance)> = Vec::new();
        let mut row = 0;
        for (length, group) in &origin.runs {
            let categories = self.categories(origin, group.as_ref(), out)?;
            if found.last().is_none_or(|(_, last)| last.categories != *categories) {
                found.push((row, with(categories.clone())));
            }
            row += length;
        }
        Ok(found)
    }

    fn description(&mut self, origin: &Origin, out: &mut Vec<u8>) -> Outcome<Id> {
        let key = origin.source.number;
        if let Some(&id) = self.descriptions.get(&key) {
            return Ok(id);
        }
        let bytes = origin.source.description.to_bytes()?;
        let id = self.append_once(Kind::Description, out, |out| {
            out.extend(bytes);
            Ok(())
        })?;
        self.descriptions.insert(key, id);
        Ok(id)
    }

    fn categories(
        &mut self,
        origin: &Origin,
        group: Option<&RowGroup>,
        out: &mut Vec<u8>,
    ) -> Outcome<&Vec<Id>> {
        let key = match group {
            Some(group) => (group.file.number, Some(group.number), origin.column),
            None => (origin.source.number, None, origin.column),
        };
        if !self.categories.contains_key(&key) {
            let mut ids = Vec::new();
            for leaf in origin.column_type().categorical_leaves() {
                let labels: ArrayRef = Arc::new(match group {
                    Some(group) => categories::of_group(&group.file, group.number, origin.column, leaf)?,
                    None => categories::of_columns(&origin.source.inputs[origin.column], leaf)?,
                });
                let batch = RecordBatch::try_from_iter([("label", labels)])?;
                ids.push(self.append_once(Kind::Categories, out, |out| Ok(write_stream(&batch, out)?))?);
            }
            self.categories.insert(key, ids);
        }
        Ok(&self.categories[&key])
    }

    /// Appends an entry unless the same one has been written, and returns its id.
    fn append_once(
        &mut self,
        kind: Kind,
        out: &mut Vec<u8>,
        write: impl FnOnce(&mut Vec<u8>) -> Outcome<()>,
    ) -> Outcome<Id> {
        let mut entry = Vec::new();
        let id = append_entry(kind, &mut entry, write)?;
        if self.ids.insert(id) {
            out.extend(entry);
        }
        Ok(id)
    }
}
