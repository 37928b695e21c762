//! A first pass over a whole journal, which finds the description of its file. It reads next to no rows.

use std::collections::hash_map::Entry::Vacant;

use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch};
use arrow_schema::{ArrowError, DataType, Field, Schema};
use foldhash::{HashMap, HashSet};
use parquet::errors::ParquetError;

use super::finish::Failure;
use super::journal::{Entry, Id, JournalReader, Kind, Provenance, damaged};
use crate::read::parquet::categories::{Categories, Union};
use crate::read::parquet::column_type::ColumnType;
use crate::read::parquet::common_type::CommonType;
use crate::read::parquet::convert::warning_of_first_release;
use crate::read::parquet::description::Description;
use crate::read::parquet::notes::{NotedColumn, notes_for};

/// No type of codes that is worth widening tells apart more categories than this.
const MOST_NARROW_CODES: usize = 1 << 16;

pub(super) struct Survey {
    pub(super) description: Description,
    /// For each column, the categories of rows that came without any.
    pub(super) usual_categories: Vec<Vec<Id>>,
    pub(super) warnings: Vec<String>,
    pub(super) definitions: Definitions,
}

/// Where each list of categories is in the journal.
#[derive(Default)]
pub(super) struct Definitions(HashMap<Id, Entry>);

impl Definitions {
    pub(super) fn categories(
        &self,
        id: Id,
        journal: &mut JournalReader,
    ) -> Result<Categories, ArrowError> {
        let batch = journal.batch(
            *self
                .0
                .get(&id)
                .ok_or_else(|| damaged("some rows name categories that it lacks"))?,
        )?;
        let labels = batch
            .columns()
            .first()
            .and_then(|labels| labels.as_binary_opt());
        labels
            .cloned()
            .ok_or_else(|| damaged("some categories are not labels"))
    }
}

/// What the entries say about one column.
#[derive(Default)]
struct SeenColumn {
    name: String,
    has_nulls: bool,
    /// Its type in rows that are not from Parquet.
    plain_type: Option<DataType>,
    /// Its field in the entries of version 1.
    first_version: Option<Field>,
}

/// The entries of rows that have one provenance.
struct SeenRows {
    provenance: Provenance,
    entries: Vec<Entry>,
}

#[derive(Default)]
struct Surveyor {
    definitions: Definitions,
    columns: Vec<SeenColumn>,
    /// In the order of their first entries, and their places there by their provenances.
    rows: Vec<SeenRows>,
    places: HashMap<Provenance, usize>,
    descriptions: HashMap<Id, Description>,
}

pub(super) fn survey(journal: &mut JournalReader) -> Result<Survey, Failure> {
    let mut surveyor = Surveyor::default();
    let mut last = None;
    while let Some(entry) = journal.entry_after(last)? {
        surveyor.see(entry, journal)?;
        last = Some(entry);
    }
    if surveyor.columns.is_empty() {
        return Err(damaged("it is empty").into());
    }
    surveyor.conclude(journal)
}

impl Surveyor {
    fn see(&mut self, entry: Entry, journal: &mut JournalReader) -> Result<(), Failure> {
        match entry.kind {
            Kind::Rows if entry.is_first_version => self.see_first_version(&journal.batch(entry)?),
            Kind::Rows => self.see_rows(entry, journal.schema(entry)?.as_ref())?,
            Kind::Categories => {
                self.definitions.0.insert(entry.id, entry);
            }
            Kind::Description => {
                if let Vacant(unread) = self.descriptions.entry(entry.id) {
                    unread.insert(Description::from_bytes(journal.bytes(entry)?)?);
                }
            }
            Kind::Failure => {
                let cause = String::from_utf8_lossy(&journal.bytes(entry)?).into_owned();
                return Err(ParquetError::External(cause.into()).into());
            }
        }
        Ok(())
    }

    fn name_columns(&mut self, schema: &Schema) {
        for field in schema.fields().iter().skip(self.columns.len()) {
            self.columns.push(SeenColumn {
                name: field.name().clone(),
                ..SeenColumn::default()
            });
        }
    }

    fn see_first_version(&mut self, batch: &RecordBatch) {
        self.name_columns(batch.schema_ref());
        for ((column, field), array) in self
            .columns
            .iter_mut()
            .zip(batch.schema_ref().fields())
            .zip(batch.columns())
        {
            column.has_nulls |= array.logical_null_count() > 0;
            if column
                .first_version
                .as_ref()
                .is_none_or(|earlier| earlier.data_type().is_null())
            {
                column.first_version = Some(Field::clone(field));
            }
        }
    }

    fn see_rows(&mut self, entry: Entry, schema: &Schema) -> Result<(), ArrowError> {
        self.name_columns(schema);
        let provenance = Provenance::of(schema)?;
        for (number, (column, field)) in self.columns.iter_mut().zip(schema.fields()).enumerate() {
            column.has_nulls |= field.is_nullable();
            let is_plain = provenance
                .as_ref()
                .is_none_or(|provenance| provenance.place_of(number).is_none());
            // Text can hold whatever the other entries have, such as the counts that fit a decimal.
            if is_plain && !field.data_type().is_null() && column.plain_type != Some(DataType::Utf8)
            {
                column.plain_type = Some(field.data_type().clone());
            }
        }
        if let Some(provenance) = provenance {
            let place = *self
                .places
                .entry(provenance.clone())
                .or_insert(self.rows.len());
            if place == self.rows.len() {
                self.rows.push(SeenRows {
                    provenance,
                    entries: Vec::new(),
                });
            }
            self.rows[place].entries.push(entry);
        }
        Ok(())
    }

    fn conclude(self, journal: &mut JournalReader) -> Result<Survey, Failure> {
        let mut columns = Vec::new();
        let mut usual_categories = Vec::new();
        let mut warnings = Vec::new();
        for (number, seen) in self.columns.iter().enumerate() {
            let mut column = self.output_type(number)?;
            for (place, leaf) in column.categorical_leaves.clone().into_iter().enumerate() {
                column = column.with_room_for(leaf, self.count_categories(number, place, journal)?);
            }
            if seen.first_version.is_some() {
                warnings.extend(warning_of_first_release(&column.held));
            }
            let first_categories = self
                .rows
                .iter()
                .find_map(|rows| rows.provenance.categories.get(&number));
            usual_categories.push(first_categories.cloned().unwrap_or_default());
            columns.push(column);
        }
        let mut noted = Vec::new();
        for (number, column) in columns.iter().enumerate() {
            let origin = self.rows.iter().find_map(|SeenRows { provenance, .. }| {
                Some((
                    self.descriptions.get(&provenance.description)?,
                    provenance.place_of(number)?,
                ))
            });
            noted.push(NotedColumn { column, origin });
        }
        let notes = notes_for(&noted);
        Ok(Survey {
            description: Description { columns, notes },
            usual_categories,
            warnings,
            definitions: self.definitions,
        })
    }

    fn output_type(&self, number: usize) -> Result<ColumnType, Failure> {
        let seen = &self.columns[number];
        let plain = |data_type: &DataType| {
            ColumnType::of_field(&Field::new(&seen.name, data_type.clone(), true))
        };
        let mut common = CommonType::default();
        let mut added = HashSet::default();
        for SeenRows { provenance, .. } in &self.rows {
            if let Some(place) = provenance.place_of(number)
                && added.insert((provenance.description, place))
            {
                let column = self
                    .descriptions
                    .get(&provenance.description)
                    .and_then(|file| file.columns.get(place));
                common.add(
                    column.ok_or_else(|| damaged("some rows name a column that it lacks"))?,
                    &provenance.file,
                )?;
            }
        }
        if let Some(data_type) = &seen.plain_type {
            common.add(&plain(data_type)?, "another input")?;
        }
        let column = match (common.get(), &seen.first_version) {
            (Some(column), _) if !column.is_null() => column.clone(),
            (_, Some(field)) => ColumnType::of_field(&field.clone().with_nullable(true))?,
            (Some(column), None) => column.clone(),
            (None, None) => plain(&DataType::Null)?,
        };
        Ok(column.for_output(&seen.name, seen.has_nulls)?)
    }

    /// How many categories the codes of one categorical leaf of a `column`, given by its `place` among those, must
    /// tell apart. pandas unites the categories of all row groups, which one file has allowed for but several have not.
    fn count_categories(
        &self,
        column: usize,
        place: usize,
        journal: &mut JournalReader,
    ) -> Result<usize, Failure> {
        let has_several_files = self
            .rows
            .iter()
            .any(|rows| rows.provenance.file != self.rows[0].provenance.file);
        let mut all = Union::default();
        let mut most = 0;
        let mut from_elsewhere = 0;
        for SeenRows {
            provenance,
            entries,
        } in &self.rows
        {
            let Some(&id) = provenance
                .categories
                .get(&column)
                .and_then(|ids| ids.get(place))
            else {
                // Each of these values may be a new category.
                for &entry in entries {
                    let values = journal.batch(entry)?.column(column).clone();
                    from_elsewhere += values.len() - values.logical_null_count();
                }
                continue;
            };
            let categories = self.definitions.categories(id, journal)?;
            most = most.max(categories.len());
            if most > MOST_NARROW_CODES {
                return Ok(most);
            }
            if has_several_files {
                all.add(categories)?;
            }
        }
        Ok(most.max(all.finish().len()) + from_elsewhere)
    }
}
