//! The Parquet shards of a run, whose rows a merge puts into one journal.
//!
//! Each shard's file is a *part*, and the merged output is the *whole*. A *source* says where some
//! rows are from, and what types their columns have. A column's *held* type is the Arrow type of
//! its values in memory.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use super::common_type::CommonType;
use super::first_release::warning_of_first_release;
use super::journal_writer::JournalWriter;
use super::values::LARGE_COUNTS;
use crate::base::error::ParquetError;
use crate::base::{Observer, Result};
use crate::read::parquet::column_type::ColumnType;
use crate::read::parquet::convert::conformed;
use crate::read::parquet::description::Description;
use crate::read::parquet::source::Source;
use crate::read::parquet::stored_file::{StoredColumn, StoredFile};
use crate::read::parquet::typed::Batch;
use crate::read::parquet::{ParquetFile, TypedRows};

pub(crate) struct Shards {
    parts: Vec<Arc<ParquetFile>>,
    /// All the parts as one source.
    source: Arc<Source>,
    /// The schema in which the rows of every part are held.
    schema: SchemaRef,
    /// Whether rows can keep the categories of their row groups, because neighbouring rows of the
    /// whole have the same ones though they are in different parts. If not, every row gets the
    /// categories of all the parts.
    have_like_categories: bool,
    writer: JournalWriter,
}

impl Shards {
    /// Finds the columns of the whole. `is_reordered` says whether the run's rows are in another
    /// order than those of its inputs.
    pub(crate) fn new(
        parts: Vec<Arc<ParquetFile>>,
        is_reordered: bool,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let files = PartFiles::of(&parts);
        let source = files.source(observer)?;
        let names = source.description.column_names();
        Ok(Self {
            schema: nullable_schema(&source.description),
            have_like_categories: files.of_first_release.is_empty() && !is_reordered,
            writer: JournalWriter::new(names, Some(source.clone())),
            source,
            parts,
        })
    }

    /// About how much memory a row takes.
    pub(crate) fn row_bytes(&self) -> usize {
        let of_parts = self.parts.iter().map(|part| part.row_bytes());
        of_parts.max().unwrap_or(1)
    }

    pub(crate) fn header(&self) -> Vec<u8> {
        self.writer.header()
    }

    /// The entries for some `rows`, each of which is given by its part and its number there. Each
    /// part's rows ascend.
    pub(crate) fn entries(&self, rows: &[(usize, u64)]) -> Result<Vec<u8>> {
        let part_of = |place: usize| rows[place].0;
        let row_in_part = |place: usize| rows[place].1;
        // The rows are read a part at a time, and then put back in their own order.
        let mut reading_order: Vec<usize> = (0..rows.len()).collect();
        reading_order.sort_by_key(|&place| part_of(place));
        let mut typed = TypedRows::default();
        for places in reading_order.chunk_by(|&one, &next| part_of(one) == part_of(next)) {
            let part = &self.parts[part_of(places[0])];
            let wanted: Vec<u64> = places.iter().map(|&place| row_in_part(place)).collect();
            part.for_each_batch(&wanted, |batch, rows_in_batch| {
                typed.extend(self.as_batch_of_whole(batch)?, rows_in_batch);
                Ok(())
            })?;
        }
        // For each of the `rows`, this is its place in the order in which they were read.
        let mut typed_rows = vec![0; rows.len()];
        for (typed_row, &place) in reading_order.iter().enumerate() {
            typed_rows[place] = typed_row;
        }
        let width = self.source.places.len();
        let columns = (0..width).filter_map(|column| typed.column(column, &typed_rows));
        Ok(self.writer.entries(columns.collect()))
    }

    /// Gives a batch of one part the types and the source of the whole.
    fn as_batch_of_whole(&self, batch: Batch) -> Result<Batch> {
        let mut columns = Vec::new();
        for (array, field) in batch.rows.columns().iter().zip(self.schema.fields()) {
            columns.push(conformed(array, field)?);
        }
        let rows = RecordBatch::try_new(self.schema.clone(), columns).map_err(|error| {
            ParquetError::ShardDoesNotFit {
                cause: error.to_string(),
            }
        })?;
        let source = self.source.clone();
        let group = if self.have_like_categories {
            batch.group
        } else {
            None
        };
        Ok(Batch {
            source,
            rows,
            group,
        })
    }
}

/// The files of the parts, by the release that wrote them. slidemill 0.1 changed types and
/// categories, so its parts have a say only where no other part does.
struct PartFiles {
    of_later_releases: Vec<Arc<StoredFile>>,
    of_first_release: Vec<Arc<StoredFile>>,
}

impl PartFiles {
    fn of(parts: &[Arc<ParquetFile>]) -> Self {
        let files = parts.iter().map(|part| part.stored.clone());
        let (of_later_releases, of_first_release) = files.partition(|file| file.has_kept_types());
        Self {
            of_later_releases,
            of_first_release,
        }
    }

    /// All the files, those with the most say first.
    fn all(&self) -> impl Iterator<Item = &Arc<StoredFile>> {
        self.of_later_releases.iter().chain(&self.of_first_release)
    }

    /// All the files as one source, which has the name and the notes of the first.
    fn source(&self, observer: &dyn Observer) -> Result<Arc<Source>> {
        let first = self.all().next().expect("a run has a part");
        let width = first.description.columns.len();
        if let Some(other) = self
            .all()
            .find(|file| file.description.columns.len() != width)
        {
            let first_file = first.name.clone();
            let other_file = other.name.clone();
            return Err(ParquetError::ShardsDifferInWidth {
                first_file,
                other_file,
            }
            .into());
        }
        let are_of_both = !self.of_first_release.is_empty() && !self.of_later_releases.is_empty();
        let mut columns = Vec::new();
        let mut inputs = Vec::new();
        for place in 0..width {
            let column = self.column_type(place)?;
            if are_of_both && let Some(warning) = warning_of_first_release(&column.held) {
                observer.warn(warning);
            }
            columns.push(column);
            let stored = self.all().cloned().map(|file| StoredColumn { file, place });
            inputs.push(stored.collect());
        }
        let notes = first.description.notes.clone();
        let description = Arc::new(Description { columns, notes });
        let places = (0..width).map(Some).collect();
        Ok(Source::new(&first.name, description, places, inputs))
    }

    /// The type that the whole gives the column at this `place`. The parts from slidemill 0.1
    /// decide it only if there are no others, or if the others have only nulls there.
    fn column_type(&self, place: usize) -> Result<ColumnType> {
        if let Some(column) = common_type(&self.of_later_releases, place)?
            && (!column.is_null() || self.of_first_release.is_empty())
        {
            return Ok(column);
        }
        let column = common_type(&self.of_first_release, place)?;
        Ok(column.expect("a run has a part"))
    }
}

/// The type that some `files` give the column at this `place`, if there are any files.
fn common_type(files: &[Arc<StoredFile>], place: usize) -> Result<Option<ColumnType>> {
    // Numbers are text in a part that has a count too large for a decimal, or the id of an answer
    // with no case. The numbers of the other parts then become text too.
    let has_text = files
        .iter()
        .any(|file| *file.description.columns[place].held.data_type() == DataType::Utf8);
    let mut common = CommonType::default();
    for file in files {
        let column = &file.description.columns[place];
        let has_numbers = [LARGE_COUNTS, DataType::Int64].contains(column.held.data_type());
        if has_text && has_numbers {
            continue;
        }
        common.add(column, &file.name)?;
    }
    Ok(common.finish())
}

/// The held fields of some columns, each with room for nulls.
fn nullable_schema(description: &Description) -> SchemaRef {
    let mut fields = Vec::new();
    for column in &description.columns {
        fields.push(Field::clone(&column.held).with_nullable(true));
    }
    Arc::new(Schema::new(fields))
}
