//! A first pass over a whole journal, which finds the description of its file. It reads next to no rows.

use std::sync::Arc;

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_schema::{ArrowError, DataType, Field};
use foldhash::HashMap;

use super::categories::{Categories, Union};
use super::column_type::ColumnType;
use super::common_type::CommonType;
use super::convert::warning_of_first_release;
use super::description::Description;
use super::finish::Failure;
use super::journal::{Entry, Id, JournalReader, Kind, Provenance, damaged};
use super::notes::{NotedColumn, notes_for};

/// No type of codes that is worth widening tells apart more categories than this.
const MOST_NARROW_CODES: usize = 1 << 16;

pub(super) struct Survey {
    pub(super) description: Description,
    /// For each column, the categories of rows that came without any.
    pub(super) usual_categories: Vec<Vec<Id>>,
    pub(super) warnings: Vec<String>,
    pub(super) definitions: Definitions,
}

/// Where each description and each list of categories is in the journal.
#[derive(Default)]
pub(super) struct Definitions(HashMap<Id, Entry>);

impl Definitions {
    fn entry(&self, id: Id) -> Result<Entry, ArrowError> {
        self.0.get(&id).copied().ok_or_else(|| damaged("some rows name an entry that it lacks"))
    }

    pub(super) fn categories(&self, id: Id, journal: &mut JournalReader) -> Result<Categories, ArrowError> {
        let batch = journal.batch(self.entry(id)?)?;
        let labels = batch.columns().first().and_then(|labels| labels.as_binary_opt());
        labels.cloned().ok_or_else(|| damaged("some categories are not labels"))
    }
}

/// What the entries say about one column.
#[derive(Default)]
struct SeenColumn {
    name: String,
    has_nulls: bool,
    /// The columns of Parquet that its rows are from, in order.
    provenances: Vec<Provenance>,
    /// How many values from elsewhere were put into it, if it is categorical.
    foreign_values: usize,
    /// Its type in rows that are not from Parquet.
    plain_type: Option<DataType>,
    /// Its field in the entries of version 1.
    first_version: Option<Field>,
}

pub(super) fn survey(journal: &mut JournalReader) -> Result<Survey, Failure> {
    let mut definitions = Definitions::default();
    let mut seen: Vec<SeenColumn> = Vec::new();
    let mut last = None;
    while let Some(entry) = journal.entry_after(last)? {
        last = Some(entry);
        match entry.kind {
            Kind::Description | Kind::Categories => {
                definitions.0.insert(entry.id, entry);
            }
            Kind::Failure => {
                return Err(
                    ArrowError::IpcError(String::from_utf8_lossy(&journal.bytes(entry)?).into()).into()
                );
            }
            Kind::Rows => {
                let schema = journal.schema(entry)?;
                seen.resize_with(schema.fields().len(), SeenColumn::default);
                for (column, field) in seen.iter_mut().zip(schema.fields()) {
                    column.see(field, entry, journal)?;
                }
            }
        }
    }
    if seen.is_empty() {
        return Err(damaged("it is empty").into());
    }

    let mut descriptions: HashMap<Id, Arc<Description>> = HashMap::default();
    for provenance in seen.iter().flat_map(|column| &column.provenances) {
        if !descriptions.contains_key(&provenance.description) {
            let bytes = journal.bytes(definitions.entry(provenance.description)?)?;
            descriptions.insert(provenance.description, Description::from_bytes(bytes)?.into());
        }
    }
    let mut columns = Vec::new();
    let mut origins = Vec::new();
    let mut usual_categories = Vec::new();
    let mut warnings = Vec::new();
    for column in &seen {
        let mut column_type = column.output_type(&descriptions)?;
        for (place, leaf) in column_type.categorical_leaves().into_iter().enumerate() {
            column_type =
                column_type.with_room_for(leaf, column.count_categories(place, &definitions, journal)?);
        }
        if column.first_version.is_some() {
            warnings.extend(warning_of_first_release(&column_type.held));
        }
        let with_categories = column.provenances.iter().find(|from| !from.categories.is_empty());
        usual_categories.push(with_categories.map(|from| from.categories.clone()).unwrap_or_default());
        origins.push(column.provenances.first().map(|from| (&*descriptions[&from.description], from.column)));
        columns.push(column_type);
    }
    let noted =
        Vec::from_iter(columns.iter().zip(origins).map(|(column, origin)| NotedColumn { column, origin }));
    let notes = notes_for(&noted);
    Ok(Survey { description: Description { columns, notes }, usual_categories, warnings, definitions })
}

impl SeenColumn {
    fn see(&mut self, field: &Field, entry: Entry, journal: &mut JournalReader) -> Result<(), ArrowError> {
        self.name.clone_from(field.name());
        let data_type = field.data_type();
        if entry.is_first_version {
            // Every field of its rows was nullable, and so says nothing.
            let column = self.first_version.as_ref();
            if column.is_none_or(|earlier| earlier.data_type().is_null()) {
                self.first_version = Some(field.clone());
            }
            self.has_nulls |= data_type.is_null() && journal.batch(entry)?.num_rows() > 0;
            return Ok(());
        }
        self.has_nulls |= field.is_nullable();
        if let Some(provenance) = Provenance::of(field)? {
            if provenance.is_foreign {
                self.foreign_values += journal.batch(entry)?.num_rows();
            }
            if self.provenances.last() != Some(&provenance) {
                self.provenances.push(provenance);
            }
        } else if !data_type.is_null() && self.plain_type != Some(DataType::Utf8) {
            // Text can hold whatever the other entries have, such as the counts that fit a decimal.
            self.plain_type = Some(data_type.clone());
        }
        Ok(())
    }

    fn output_type(&self, descriptions: &HashMap<Id, Arc<Description>>) -> Result<ColumnType, Failure> {
        let mut common = CommonType::default();
        for run in self
            .provenances
            .chunk_by(|one, next| one.description == next.description && one.column == next.column)
        {
            let column = descriptions[&run[0].description].columns.get(run[0].column);
            common
                .add(column.ok_or_else(|| damaged("some rows name a column that it lacks"))?, &run[0].file)?;
        }
        if let Some(data_type) = &self.plain_type {
            common.add(
                &ColumnType::of_field(&Field::new(&self.name, data_type.clone(), true))?,
                "another input",
            )?;
        }
        let column = match (common.get(), &self.first_version) {
            (Some(column), _) if !column.is_null() => column.clone(),
            (_, Some(field)) => ColumnType::of_field(&field.clone().with_nullable(true))?,
            (Some(column), None) => column.clone(),
            (None, None) => ColumnType::of_field(&Field::new(&self.name, DataType::Null, true))?,
        };
        Ok(column.for_output(&self.name, self.has_nulls)?)
    }

    /// How many categories the codes of one categorical leaf, given by its `place` among those, must tell apart.
    /// pandas unites the categories of all row groups, which one file has allowed for but several have not.
    fn count_categories(
        &self,
        place: usize,
        definitions: &Definitions,
        journal: &mut JournalReader,
    ) -> Result<usize, Failure> {
        let has_several_files = self.provenances.iter().any(|from| from.file != self.provenances[0].file);
        let mut all = Union::default();
        let mut most = 0;
        for &id in self.provenances.iter().filter_map(|from| from.categories.get(place)) {
            let categories = definitions.categories(id, journal)?;
            most = most.max(categories.len());
            if most > MOST_NARROW_CODES {
                return Ok(most);
            }
            if has_several_files {
                all.add(categories)?;
            }
        }
        Ok(most.max(all.finish().len()) + self.foreign_values)
    }
}
