//! A first pass over a whole journal, which finds the description of its file. It reads next to no
//! rows.
//!
//! These terms are used here:
//!
//! - A *description* has the types of some columns, and the notes for a footer.
//! - The *provenance* of an entry of rows names the Parquet file that its first columns are from,
//!   with the ids of that file's description and of the rows' categories.
//! - *Categories* are the possible values of a categorical *leaf*, which is a field with no fields
//!   inside it. A row's *code* is the place of its value among them.
//! - Entries of *version 1* are those that slidemill 0.1 wrote.

use std::collections::hash_map::Entry::Vacant;

use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch};
use arrow_schema::{ArrowError, DataType, Field, Schema};
use foldhash::{HashMap, HashSet};
use parquet::errors::ParquetError;

use super::categories::{Categories, Union};
use super::common_type::CommonType;
use super::finish::Failure;
use super::first_release::warning_of_first_release;
use super::journal::{Entry, Id, JournalReader, Kind, Provenance, damaged};
use super::notes::{InputColumn, NotedColumn, notes_for};
use crate::read::parquet::column_type::ColumnType;
use crate::read::parquet::description::Description;

/// More categories than this need codes of 32 bits, however many more there are.
const MOST_FOR_NARROW_CODES: usize = 1 << 16;

/// What must be known of a journal before its file can be begun.
pub(super) struct Survey {
    pub(super) description: Description,
    /// For each column, the categories of rows that came without any.
    pub(super) usual_categories: Vec<Vec<Id>>,
    pub(super) warnings: Vec<String>,
    pub(super) category_entries: CategoryEntries,
}

/// Where each list of categories is in the journal.
#[derive(Default)]
pub(super) struct CategoryEntries(HashMap<Id, Entry>);

impl CategoryEntries {
    pub(super) fn read(
        &self,
        id: Id,
        journal: &mut JournalReader,
    ) -> Result<Categories, ArrowError> {
        let Some(&entry) = self.0.get(&id) else {
            return Err(damaged("some rows name categories that it lacks"));
        };
        let batch = journal.batch(entry)?;
        let first_column = batch.columns().first();
        match first_column.and_then(|column| column.as_binary_opt()) {
            Some(labels) => Ok(labels.clone()),
            None => Err(damaged("some categories are not labels")),
        }
    }
}

pub(super) fn survey(journal: &mut JournalReader) -> Result<Survey, Failure> {
    let mut seen = Seen::default();
    let mut last = None;
    while let Some(entry) = journal.entry_after(last)? {
        seen.add_entry(entry, journal)?;
        last = Some(entry);
    }
    if seen.columns.is_empty() {
        return Err(damaged("it is empty").into());
    }
    seen.into_survey(journal)
}

/// What the entries so far have said.
#[derive(Default)]
struct Seen {
    columns: Vec<SeenColumn>,
    /// The rows from Parquet, by their provenances, in the order in which those first came.
    rows: Vec<SeenRows>,
    /// The place of each provenance among those rows.
    places_in_rows: HashMap<Provenance, usize>,
    descriptions: HashMap<Id, Description>,
    category_entries: CategoryEntries,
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

/// Taking in the entries.
impl Seen {
    fn add_entry(&mut self, entry: Entry, journal: &mut JournalReader) -> Result<(), Failure> {
        match entry.kind {
            Kind::Rows if entry.is_first_version => self.add_first_version(&journal.batch(entry)?),
            Kind::Rows => self.add_rows(entry, journal.schema(entry)?.as_ref())?,
            Kind::Categories => {
                self.category_entries.0.insert(entry.id, entry);
            }
            Kind::Description => {
                if let Vacant(unread) = self.descriptions.entry(entry.id) {
                    unread.insert(Description::of_empty_file(journal.bytes(entry)?)?);
                }
            }
            Kind::Failure => {
                let cause = String::from_utf8_lossy(&journal.bytes(entry)?).into_owned();
                return Err(ParquetError::External(cause.into()).into());
            }
        }
        Ok(())
    }

    /// Adds the columns of a `schema` that no earlier entry has had.
    fn add_columns(&mut self, schema: &Schema) {
        for field in schema.fields().iter().skip(self.columns.len()) {
            self.columns.push(SeenColumn {
                name: field.name().clone(),
                ..SeenColumn::default()
            });
        }
    }

    /// Takes in an entry of version 1. A column's field is from the first one that gives it a type.
    fn add_first_version(&mut self, batch: &RecordBatch) {
        let schema = batch.schema_ref();
        self.add_columns(schema);
        for (number, field) in schema.fields().iter().enumerate() {
            let column = &mut self.columns[number];
            column.has_nulls |= batch.column(number).logical_null_count() > 0;
            let earlier_type = column.first_version.as_ref().map(Field::data_type);
            if matches!(earlier_type, None | Some(DataType::Null)) {
                column.first_version = Some(Field::clone(field));
            }
        }
    }

    /// Takes in an entry of rows by its `schema` alone, in which a field is nullable only if it has
    /// a null.
    fn add_rows(&mut self, entry: Entry, schema: &Schema) -> Result<(), ArrowError> {
        self.add_columns(schema);
        let provenance = Provenance::of(schema)?;
        for (number, field) in schema.fields().iter().enumerate() {
            let column = &mut self.columns[number];
            column.has_nulls |= field.is_nullable();
            let is_from_parquet = provenance
                .as_ref()
                .is_some_and(|provenance| provenance.place_of(number).is_some());
            // Text can hold whatever the other entries have, such as the counts that fit a decimal.
            let is_already_text = column.plain_type == Some(DataType::Utf8);
            if !is_from_parquet && !is_already_text && !field.data_type().is_null() {
                column.plain_type = Some(field.data_type().clone());
            }
        }
        if let Some(provenance) = provenance {
            self.rows_from(provenance).entries.push(entry);
        }
        Ok(())
    }

    /// The entries so far that have this `provenance`. An empty list is started if it is new.
    fn rows_from(&mut self, provenance: Provenance) -> &mut SeenRows {
        if let Some(&place) = self.places_in_rows.get(&provenance) {
            return &mut self.rows[place];
        }
        let place = self.rows.len();
        self.places_in_rows.insert(provenance.clone(), place);
        self.rows.push(SeenRows {
            provenance,
            entries: Vec::new(),
        });
        &mut self.rows[place]
    }
}

/// Drawing conclusions from all the entries. A column is given by its `number` in the output.
impl Seen {
    fn into_survey(self, journal: &mut JournalReader) -> Result<Survey, Failure> {
        let mut columns = Vec::new();
        let mut usual_categories = Vec::new();
        let mut warnings = Vec::new();
        for (number, seen) in self.columns.iter().enumerate() {
            let mut column = self.output_type(number)?;
            for (nth, leaf) in column.categorical_leaves.clone().into_iter().enumerate() {
                let categories = self.count_categories(number, nth, journal)?;
                column.make_room_for(leaf, categories);
            }
            if seen.first_version.is_some()
                && let Some(warning) = warning_of_first_release(&column.held)
            {
                warnings.push(warning);
            }
            usual_categories.push(self.first_categories(number));
            columns.push(column);
        }
        let mut noted = Vec::new();
        for (number, column) in columns.iter().enumerate() {
            let origin = self.first_origin(number);
            noted.push(NotedColumn { column, origin });
        }
        let notes = notes_for(&noted);
        Ok(Survey {
            description: Description { columns, notes },
            usual_categories,
            warnings,
            category_entries: self.category_entries,
        })
    }

    fn provenances(&self) -> impl Iterator<Item = &Provenance> {
        self.rows.iter().map(|rows| &rows.provenance)
    }

    /// The categories of a column in the first rows that have any.
    fn first_categories(&self, number: usize) -> Vec<Id> {
        let first = self
            .provenances()
            .find_map(|provenance| provenance.categories.get(&number));
        first.cloned().unwrap_or_default()
    }

    /// The first column of Parquet that goes to a column of the output, if any does.
    fn first_origin(&self, number: usize) -> Option<InputColumn<'_>> {
        for provenance in self.provenances() {
            if let Some(input) = self.descriptions.get(&provenance.description)
                && let Some(place) = provenance.place_of(number)
            {
                return Some(InputColumn { input, place });
            }
        }
        None
    }

    /// The type that a column is written with. It has the output's name for the column, and room
    /// for nulls if any row has one.
    fn output_type(&self, number: usize) -> Result<ColumnType, Failure> {
        let seen = &self.columns[number];
        let mut column = match self.common_type(number)? {
            Some(column) => column,
            None => ColumnType::plain(&seen.name, &DataType::Null)?,
        };
        // slidemill 0.1 changed some types, so its entries have a say only if no others do.
        if column.is_null()
            && let Some(field) = &seen.first_version
        {
            column = ColumnType::of_field(&field.clone().with_nullable(true))?;
        }
        if seen.has_nulls {
            Ok(column.renamed_with_nulls(&seen.name)?)
        } else {
            Ok(column.renamed(&seen.name)?)
        }
    }

    /// The type that holds a column's values from all entries but those of version 1, if they give
    /// it any.
    fn common_type(&self, number: usize) -> Result<Option<ColumnType>, Failure> {
        let mut common = CommonType::default();
        let mut added = HashSet::default();
        for provenance in self.provenances() {
            let Some(place) = provenance.place_of(number) else {
                continue;
            };
            let is_new = added.insert((provenance.description, place));
            if !is_new {
                continue;
            }
            let input = self.descriptions.get(&provenance.description);
            let Some(column) = input.and_then(|input| input.columns.get(place)) else {
                return Err(damaged("some rows name a column that it lacks").into());
            };
            common.add(column, &provenance.file)?;
        }
        let seen = &self.columns[number];
        if let Some(data_type) = &seen.plain_type {
            common.add(&ColumnType::plain(&seen.name, data_type)?, "another input")?;
        }
        Ok(common.finish())
    }

    /// How many categories the codes of the `nth` categorical leaf of a column must tell apart.
    ///
    /// pandas unites the categories of all row groups. The type of codes that one input came with
    /// is wide enough for its own, so the union is counted only if there are several inputs.
    fn count_categories(
        &self,
        number: usize,
        nth: usize,
        journal: &mut JournalReader,
    ) -> Result<usize, Failure> {
        let has_several_files = self
            .provenances()
            .any(|provenance| provenance.file != self.rows[0].provenance.file);
        let mut of_all_files = Union::default();
        let mut most_in_a_group = 0;
        let mut values_from_elsewhere = 0;
        for rows in &self.rows {
            let ids = rows.provenance.categories.get(&number);
            let Some(&id) = ids.and_then(|ids| ids.get(nth)) else {
                // Each of these values may be a new category.
                values_from_elsewhere += rows.count_values(number, journal)?;
                continue;
            };
            let categories = self.category_entries.read(id, journal)?;
            most_in_a_group = most_in_a_group.max(categories.len());
            if most_in_a_group > MOST_FOR_NARROW_CODES {
                return Ok(most_in_a_group);
            }
            if has_several_files {
                of_all_files.add(categories)?;
            }
        }
        Ok(most_in_a_group.max(of_all_files.finish().len()) + values_from_elsewhere)
    }
}

impl SeenRows {
    /// How many of these rows are not null in a `column`.
    fn count_values(
        &self,
        column: usize,
        journal: &mut JournalReader,
    ) -> Result<usize, ArrowError> {
        let mut count = 0;
        for &entry in &self.entries {
            let batch = journal.batch(entry)?;
            let values = batch.column(column);
            count += values.len() - values.logical_null_count();
        }
        Ok(count)
    }
}
