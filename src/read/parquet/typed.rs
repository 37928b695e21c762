//! Rows and columns that keep their Parquet types on their way from the input to the output.
//!
//! A *source* is where rows are from: one file, some shards, or the inputs of a join. Its
//! *description* has the types of its columns. A column has a number in the rows, and a *place* in
//! the description. A *run* here is some rows that follow each other. The *categories* of a
//! categorical column are the list of its possible values, which each row group stores anew.

use std::fmt;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, NullArray, RecordBatch, new_empty_array};
use arrow_schema::{ArrowError, DataType, Field};
use arrow_select::concat::concat;
use arrow_select::interleave::interleave;
use foldhash::HashMap;

use super::column_type::ColumnType;
use super::common_field::common_field;
use super::convert::conformed;
use super::source::Source;
use super::stored_file::StoredFile;

/// Rows are copied a run at a time if their runs of neighbours are on average at least so long.
const LONG_RUN: usize = 64;

/// The values of a column, and where they are from if that is Parquet.
#[derive(Clone)]
pub(crate) struct TypedColumn {
    pub(crate) array: ArrayRef,
    pub(crate) origin: Option<Origin>,
}

/// The column of a source that some values are from.
#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) source: Arc<Source>,
    /// The column's place in the source's description.
    pub(crate) place: usize,
    /// Which categories the values have, from the first row to the last. It is empty unless the
    /// column is categorical and the values were read from it.
    pub(crate) runs: Vec<CategoryRun>,
}

/// Rows that follow each other and have the same categories.
#[derive(Clone)]
pub(crate) struct CategoryRun {
    pub(crate) rows: usize,
    /// The row group that has their categories, or `None` for those of the whole source.
    pub(crate) group: Option<RowGroup>,
}

/// One row group of a file, by its number there.
#[derive(Clone)]
pub(crate) struct RowGroup {
    pub(crate) file: Arc<StoredFile>,
    pub(crate) number: usize,
}

impl Origin {
    /// The origin of a `column` of a source's rows, unless the source lacks that. It has no runs.
    pub(crate) fn of(source: &Arc<Source>, column: usize) -> Option<Self> {
        Some(Self {
            source: source.clone(),
            place: source.place_of(column)?,
            runs: Vec::new(),
        })
    }

    pub(crate) fn column_type(&self) -> &ColumnType {
        &self.source.description.columns[self.place]
    }
}

impl fmt::Debug for TypedColumn {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.array.fmt(formatter)
    }
}

impl TypedColumn {
    /// A column that is from no file of Parquet.
    pub(crate) fn plain(array: ArrayRef) -> Self {
        Self {
            array,
            origin: None,
        }
    }

    pub(crate) fn nulls(rows: usize) -> Self {
        Self::plain(Arc::new(NullArray::new(rows)))
    }

    /// A `column` of a source with no rows, unless the source lacks it.
    pub(crate) fn empty(source: &Arc<Source>, column: usize) -> Option<Self> {
        let origin = Origin::of(source, column)?;
        Some(Self {
            array: new_empty_array(origin.column_type().held.data_type()),
            origin: Some(origin),
        })
    }

    /// The field of its values, with no name and with room for nulls.
    fn unnamed_field(&self) -> Field {
        match &self.origin {
            Some(origin) => Field::clone(&origin.column_type().held)
                .with_name("")
                .with_nullable(true),
            None => Field::new("", self.array.data_type().clone(), true),
        }
    }
}

/// Some rows that were decoded together.
#[derive(Clone)]
pub(crate) struct Batch {
    pub(crate) source: Arc<Source>,
    /// Its columns are those of the source's description.
    pub(crate) rows: RecordBatch,
    /// The row group that has their categories, or `None` for those of the whole source.
    pub(crate) group: Option<RowGroup>,
}

/// The number of a batch, and of a row in it. It is a pair because `interleave` takes pairs.
type Address = (usize, usize);

/// Some rows of Parquet, as their addresses in the batches that they were decoded in.
#[derive(Clone, Default)]
pub(crate) struct TypedRows {
    batches: Vec<Batch>,
    addresses: Vec<Address>,
    has_several_sources: bool,
}

/// The rows that one of several sources has among those that are asked for.
struct SourceRows<'a> {
    source: &'a Arc<Source>,
    addresses: Vec<Address>,
}

impl TypedRows {
    /// Appends some `rows` of a `batch`.
    pub(crate) fn extend(&mut self, batch: Batch, rows: &[usize]) {
        if let Some(first) = self.batches.first() {
            self.has_several_sources |= first.source.number != batch.source.number;
        }
        let number = self.batches.len();
        self.addresses.extend(rows.iter().map(|&row| (number, row)));
        self.batches.push(batch);
    }

    /// One column of some rows. There is none if no rows are from Parquet, or if the column comes
    /// after those of their files.
    pub(crate) fn column(&self, column: usize, rows: &[usize]) -> Option<TypedColumn> {
        if self.batches.is_empty() {
            return None;
        }
        let addresses: Vec<Address> = rows.iter().map(|&row| self.addresses[row]).collect();
        let first_batch = addresses.first().map_or(0, |&(batch, _)| batch);
        let source = &self.batches[first_batch].source;
        if column >= source.places.len() {
            return None;
        }
        let gathered = if self.has_several_sources && !addresses.is_empty() {
            self.column_of_several_sources(column, &addresses)
        } else {
            self.column_of_one_source(source, column, &addresses)
        };
        Some(gathered.expect("a run refuses inputs whose types differ"))
    }

    /// One column of the rows at some `addresses`, which are all from this `source`. It is all null
    /// if the source lacks the column.
    fn column_of_one_source(
        &self,
        source: &Arc<Source>,
        column: usize,
        addresses: &[Address],
    ) -> Result<TypedColumn, ArrowError> {
        let Some(mut origin) = Origin::of(source, column) else {
            return Ok(TypedColumn::nulls(addresses.len()));
        };
        if origin.column_type().has_categories() {
            for run in addresses.chunk_by(|(batch, _), (next_batch, _)| batch == next_batch) {
                let (batch, _) = run[0];
                origin.runs.push(CategoryRun {
                    rows: run.len(),
                    group: self.batches[batch].group.clone(),
                });
            }
        }
        let array = if addresses.is_empty() {
            new_empty_array(origin.column_type().held.data_type())
        } else {
            self.gather(origin.place, addresses)?
        };
        Ok(TypedColumn {
            array,
            origin: Some(origin),
        })
    }

    /// One column of rows from several sources, in the type that they have in common. It has no
    /// origin. Only a join holds such rows, and the join keeps track of where its columns are from.
    fn column_of_several_sources(
        &self,
        column: usize,
        addresses: &[Address],
    ) -> Result<TypedColumn, ArrowError> {
        let (by_source, order) = self.group_by_source(addresses);
        let unlike = || ArrowError::SchemaError("the files give a column different types".into());
        let mut common = Field::new("", DataType::Null, true);
        let mut pieces = Vec::new();
        for rows in by_source {
            let piece = self.column_of_one_source(rows.source, column, &rows.addresses)?;
            common = common_field(&common, &piece.unnamed_field()).ok_or_else(unlike)?;
            pieces.push(piece.array);
        }
        for piece in &mut pieces {
            *piece = conformed(piece, &common).map_err(|_| unlike())?;
        }
        Ok(TypedColumn::plain(interleave(&borrowed(&pieces), &order)?))
    }

    /// Splits some `addresses` into a group for each source. The second list restores their order:
    /// for each address, it has the number of its group and its place within that.
    fn group_by_source(&self, addresses: &[Address]) -> (Vec<SourceRows<'_>>, Vec<(usize, usize)>) {
        let mut by_source: Vec<SourceRows> = Vec::new();
        let mut numbers = HashMap::default();
        let mut order = Vec::new();
        for &(batch, row) in addresses {
            let source = &self.batches[batch].source;
            let number = *numbers.entry(source.number).or_insert(by_source.len());
            let is_new = number == by_source.len();
            if is_new {
                by_source.push(SourceRows {
                    source,
                    addresses: Vec::new(),
                });
            }
            let of_source = &mut by_source[number].addresses;
            order.push((number, of_source.len()));
            of_source.push((batch, row));
        }
        (by_source, order)
    }

    /// The values at some `addresses`, which are all of one source, of the column at this `place`
    /// in its description.
    fn gather(&self, place: usize, addresses: &[Address]) -> Result<ArrayRef, ArrowError> {
        let values_in = |batch: usize| self.batches[batch].rows.column(place);
        // Rows nearly always come in long runs, which are quicker to copy whole.
        let runs = addresses.chunk_by(|&(batch, row), &next| next == (batch, row + 1));
        let most_runs = addresses.len().div_ceil(LONG_RUN);
        let has_few_runs = runs.clone().take(most_runs + 1).count() <= most_runs;
        if has_few_runs {
            let mut slices = Vec::new();
            for run in runs {
                let (batch, first_row) = run[0];
                slices.push(values_in(batch).slice(first_row, run.len()));
            }
            return concat(&borrowed(&slices));
        }
        let mut arrays = Vec::new();
        if !self.has_several_sources && self.batches.len() <= addresses.len() {
            for batch in 0..self.batches.len() {
                arrays.push(values_in(batch).as_ref());
            }
            return interleave(&arrays, addresses);
        }
        // A join may hold far more batches than it writes rows at once, so only those in use are
        // passed on.
        let mut numbers = HashMap::default();
        let mut renumbered = Vec::with_capacity(addresses.len());
        for &(batch, row) in addresses {
            let number = *numbers.entry(batch).or_insert(arrays.len());
            let is_new = number == arrays.len();
            if is_new {
                arrays.push(values_in(batch).as_ref());
            }
            renumbered.push((number, row));
        }
        interleave(&arrays, &renumbered)
    }
}

/// Some arrays in the form in which Arrow's `concat` and `interleave` take them.
pub(crate) fn borrowed(arrays: &[ArrayRef]) -> Vec<&dyn Array> {
    arrays.iter().map(Arc::as_ref).collect()
}
