//! Makes the entries of a [journal](super::journal).

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::error::Error;
use std::sync::{Arc, Mutex};

use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, Field, Schema};
use foldhash::{HashMap, HashSet};

use super::OwnTypes;
use super::journal::{Id, Kind, Provenance, append_entry};
use crate::base::sync::lock;

use crate::read::parquet::convert::{conformed, with_nulls_for_misfits};
use crate::read::parquet::source::Source;
use crate::read::parquet::typed::{Origin, RowGroup, TypedColumn};
use crate::read::parquet::{ParquetFile, categories};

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

/// The description and the categories that have been written.
#[derive(Default)]
struct Known {
    ids: HashSet<Id>,
    description: Option<Id>,
    /// Those of each categorical leaf, by the number of their file or source, their row group and their column.
    categories: HashMap<(u64, Option<usize>, usize), Vec<Id>>,
}

impl JournalWriter {
    /// For columns with these `names`, of which the first are those of the `input`.
    pub(crate) fn new(names: Vec<String>, input: Option<&ParquetFile>) -> Self {
        Self::of_source(names, input.map(|file| file.source.clone()))
    }

    /// For rows that a join puts together, whose first columns have these `own` types.
    pub(crate) fn joining(names: Vec<String>, own: OwnTypes) -> crate::base::Result<Self> {
        let source = own.into_source(&names)?;
        Ok(Self::of_source(names, Some(source)))
    }

    pub(super) fn of_source(names: Vec<String>, source: Option<Arc<Source>>) -> Self {
        Self {
            names: distinct(names),
            source,
            known: Mutex::default(),
        }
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
        let empty = |column| {
            self.empty_column(column)
                .unwrap_or_else(|| TypedColumn::nulls(0))
        };
        let columns = (0..self.names.len()).map(empty).collect();
        Self::of_source(self.names.clone(), self.source.clone()).typed_rows(columns)
    }

    /// Values from elsewhere as cells of a `column`. If that is typed, one that its type cannot hold is null.
    pub(crate) fn fitted(&self, column: usize, values: TypedColumn) -> TypedColumn {
        let Some(empty) = self.empty_column(column) else {
            return values;
        };
        let array = with_nulls_for_misfits(&values.array, empty.array.data_type());
        TypedColumn { array, ..empty }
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

    /// Appends an entry for each run of rows that have the same categories.
    fn append_rows(&self, columns: Vec<TypedColumn>, out: &mut Vec<u8>) -> Outcome<()> {
        let Some(source) = &self.source else {
            let arrays = columns.into_iter().map(|column| column.array).collect();
            return self.append_batch(arrays, None, out);
        };
        let rows = columns.first().map_or(0, |column| column.array.len());
        let mut arrays = Vec::new();
        // For each row that starts a run, the columns whose categories change there.
        let mut changes: BTreeMap<usize, Vec<(usize, Vec<Id>)>> = BTreeMap::from([(0, Vec::new())]);
        for (column, values) in columns.into_iter().enumerate() {
            let values = adopted(source, column, values)?;
            if let Some(origin) = values.origin.filter(|origin| !origin.runs.is_empty()) {
                for (row, ids) in lock(&self.known).changes_of_categories(&origin, out)? {
                    changes.entry(row).or_default().push((column, ids));
                }
            }
            arrays.push(values.array);
        }
        let mut provenance = Provenance {
            file: source.name.clone(),
            description: lock(&self.known).description(source, out)?,
            places: source.places.clone(),
            categories: BTreeMap::new(),
        };
        let ends = Vec::from_iter(changes.keys().copied().skip(1).chain([rows]));
        for ((start, changed), end) in changes.into_iter().zip(ends) {
            provenance.categories.extend(changed);
            let run = arrays
                .iter()
                .map(|array| array.slice(start, end - start))
                .collect();
            self.append_batch(run, Some(&provenance), out)?;
        }
        Ok(())
    }

    fn append_batch(
        &self,
        arrays: Vec<ArrayRef>,
        provenance: Option<&Provenance>,
        out: &mut Vec<u8>,
    ) -> Outcome<()> {
        let mut fields = Vec::new();
        for (name, array) in self.names.iter().zip(&arrays) {
            fields.push(Field::new(
                name,
                array.data_type().clone(),
                array.logical_null_count() > 0,
            ));
        }
        let schema = match provenance {
            Some(provenance) => provenance.mark(Schema::new(fields)),
            None => Schema::new(fields),
        };
        let batch = RecordBatch::try_new(schema.into(), arrays)?;
        append_entry(Kind::Rows, out, |out| write_stream(&batch, out))?;
        Ok(())
    }
}

/// Some values as those of one `column` of a `source`. In a join they come from one of its inputs, in any order. So
/// they get the categories of all those, or else each row could start a row group.
fn adopted(source: &Arc<Source>, column: usize, values: TypedColumn) -> Outcome<TypedColumn> {
    let is_own = values
        .origin
        .as_ref()
        .is_some_and(|origin| origin.source.number == source.number);
    let Some(place) = source.place_of(column).filter(|_| !is_own) else {
        return Ok(values);
    };
    let mut origin = Origin {
        source: source.clone(),
        column: place,
        runs: Vec::new(),
    };
    let array = conformed(&values.array, &origin.column_type().held)?;
    if !origin.column_type().categorical_leaves.is_empty() {
        origin.runs.push((array.len(), None));
    }
    Ok(TypedColumn {
        array,
        origin: Some(origin),
    })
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
    /// The categories of a column from its first row, and from each row at which they change.
    fn changes_of_categories(
        &mut self,
        origin: &Origin,
        out: &mut Vec<u8>,
    ) -> Outcome<Vec<(usize, Vec<Id>)>> {
        let mut changes: Vec<(usize, Vec<Id>)> = Vec::new();
        let mut groups = HashSet::default();
        let mut row = 0;
        for (length, group) in &origin.runs {
            let ids = self.categories(origin, group.as_ref(), out)?;
            if changes.last().is_none_or(|(_, last)| last != ids) {
                changes.push((row, ids.clone()));
                // Rows that take turns between row groups with different categories get those of their whole source.
                if !groups.insert(
                    group
                        .as_ref()
                        .map(|group| (group.file.number, group.number)),
                ) {
                    return Ok(vec![(0, self.categories(origin, None, out)?.clone())]);
                }
            }
            row += length;
        }
        Ok(changes)
    }

    fn description(&mut self, source: &Source, out: &mut Vec<u8>) -> Outcome<Id> {
        if let Some(id) = self.description {
            return Ok(id);
        }
        let bytes = source.description.to_bytes()?;
        let id = self.append_once(Kind::Description, out, |out| {
            out.extend(bytes);
            Ok(())
        })?;
        self.description = Some(id);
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
            for &leaf in &origin.column_type().categorical_leaves {
                let labels: ArrayRef = Arc::new(match group {
                    Some(group) => {
                        categories::of_group(&group.file, group.number, origin.column, leaf)?
                    }
                    None => categories::of_columns(&origin.source.inputs[origin.column], leaf)?,
                });
                let batch = RecordBatch::try_from_iter([("label", labels)])?;
                ids.push(
                    self.append_once(Kind::Categories, out, |out| Ok(write_stream(&batch, out)?))?,
                );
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

/// Appends a batch as a stream in Arrow's IPC format.
fn write_stream(batch: &RecordBatch, out: &mut Vec<u8>) -> Result<(), ArrowError> {
    let mut writer = StreamWriter::try_new(out, batch.schema_ref())?;
    writer.write(batch)?;
    writer.finish()
}
