//! The Parquet shards of a run, whose rows a merge puts into one journal.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, SchemaRef};

use super::JournalWriter;
use crate::base::{Error, Observer, Result};
use crate::read::parquet::column_type::ColumnType;
use crate::read::parquet::common_type::CommonType;
use crate::read::parquet::convert::{conformed, warning_of_first_release};
use crate::read::parquet::description::Description;
use crate::read::parquet::source::Source;
use crate::read::parquet::stored_file::{StoredColumn, StoredFile};
use crate::read::parquet::typed::{Batch, LARGE_COUNTS};
use crate::read::parquet::{ParquetFile, TypedRows};

pub(crate) struct Shards {
    parts: Vec<Arc<ParquetFile>>,
    source: Arc<Source>,
    schema: SchemaRef,
    /// Whether neighbouring rows of the whole have the same categories, though they are in different parts.
    have_like_categories: bool,
    writer: JournalWriter,
}

impl Shards {
    /// `is_reordered` says whether the run's rows are in another order than those of its inputs.
    pub(crate) fn new(
        parts: Vec<Arc<ParquetFile>>,
        is_reordered: bool,
        observer: &dyn Observer,
    ) -> Result<Self> {
        // slidemill 0.1 changed types and categories, so its parts have a say only where no other part does.
        let files = parts.iter().map(|part| &part.stored);
        let (kept, changed): (Vec<_>, Vec<_>) = files.partition(|file| file.has_kept_types());
        let first = kept
            .iter()
            .chain(&changed)
            .next()
            .expect("a run has a part");
        let width = first.description.columns.len();
        if let Some(other) = parts
            .iter()
            .find(|part| part.stored.description.columns.len() != width)
        {
            return Err(Error::Usage(format!(
                "{} and {} have different columns",
                first.name, other.stored.name
            )));
        }
        let mut columns = Vec::new();
        let mut inputs = Vec::new();
        for place in 0..width {
            let column = match common_type(&kept, place)? {
                Some(column) if !column.is_null() || changed.is_empty() => column,
                _ => common_type(&changed, place)?.expect("a run has a part"),
            };
            if !changed.is_empty()
                && !kept.is_empty()
                && let Some(warning) = warning_of_first_release(&column.held)
            {
                observer.warn(warning);
            }
            columns.push(column);
            let files = kept.iter().chain(&changed);
            inputs.push(
                files
                    .map(|&file| StoredColumn {
                        file: file.clone(),
                        place,
                    })
                    .collect(),
            );
        }
        let description = Description {
            columns,
            notes: first.description.notes.clone(),
        };
        let names = description
            .columns
            .iter()
            .map(|column| column.name().into())
            .collect();
        let schema = nullable(&description);
        let source = Source::new(
            &first.name,
            description.into(),
            (0..width).map(Some).collect(),
            inputs,
        );
        Ok(Self {
            schema,
            have_like_categories: changed.is_empty() && !is_reordered,
            writer: JournalWriter::of_source(names, Some(source.clone())),
            source,
            parts,
        })
    }

    /// About how much memory a row takes.
    pub(crate) fn row_bytes(&self) -> usize {
        self.parts
            .iter()
            .map(|part| part.row_bytes())
            .max()
            .unwrap_or(1)
    }

    pub(crate) fn header(&self) -> Vec<u8> {
        self.writer.header()
    }

    /// The entries for some `rows`, each of which is given by its part and its place there. Each part's rows ascend.
    pub(crate) fn entries(&self, rows: &[(usize, u64)]) -> Result<Vec<u8>> {
        let mut by_part = Vec::from_iter(0..rows.len());
        by_part.sort_by_key(|&at| rows[at].0);
        let mut typed = TypedRows::default();
        for of_part in by_part.chunk_by(|&one, &other| rows[one].0 == rows[other].0) {
            let wanted = Vec::from_iter(of_part.iter().map(|&at| rows[at].1));
            self.parts[rows[of_part[0]].0].for_each_batch(&wanted, |batch, places| {
                typed.extend(self.conformed(batch)?, places);
                Ok(())
            })?;
        }
        let mut order = vec![0; rows.len()];
        for (place, &at) in by_part.iter().enumerate() {
            order[at] = place;
        }
        let columns =
            (0..self.source.places.len()).filter_map(|column| typed.column(column, &order));
        Ok(self.writer.typed_rows(columns.collect()))
    }

    fn conformed(&self, batch: Batch) -> Result<Batch> {
        let mut columns = Vec::new();
        for (array, field) in batch.rows.columns().iter().zip(self.schema.fields()) {
            columns.push(conformed(array, field)?);
        }
        let rows = RecordBatch::try_new(self.schema.clone(), columns);
        Ok(Batch {
            rows: rows.map_err(|error| {
                Error::Usage(format!("the parts have different columns: {error}"))
            })?,
            source: self.source.clone(),
            group: if self.have_like_categories {
                batch.group
            } else {
                None
            },
        })
    }
}

/// The type that some parts give a column, if there are any.
fn common_type(parts: &[&Arc<StoredFile>], place: usize) -> Result<Option<ColumnType>> {
    let columns = Vec::from_iter(parts.iter().map(|part| &part.description.columns[place]));
    let has_text = columns
        .iter()
        .any(|column| *column.held.data_type() == DataType::Utf8);
    let mut common = CommonType::default();
    for (column, part) in columns.into_iter().zip(parts) {
        // Numbers are text in a part that has a count too large for a decimal, or the id of an answer with no case.
        if !has_text || ![LARGE_COUNTS, DataType::Int64].contains(column.held.data_type()) {
            common.add(column, &part.name)?;
        }
    }
    Ok(common.get().cloned())
}

fn nullable(description: &Description) -> SchemaRef {
    let fields = description
        .columns
        .iter()
        .map(|column| column.held.as_ref().clone().with_nullable(true));
    arrow_schema::Schema::new(Vec::from_iter(fields)).into()
}
