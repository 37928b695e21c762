//! Rows and columns that keep their Parquet types while they pass through a run.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use arrow_array::builder::BinaryBuilder;
use arrow_array::{
    Array, ArrayRef, Decimal128Array, Float64Array, Int64Array, NullArray, RecordBatch,
    StringArray, new_empty_array,
};
use arrow_schema::{ArrowError, DataType, Field};
use arrow_select::concat::concat;
use arrow_select::interleave::interleave;
use foldhash::HashMap;

use super::column_type::ColumnType;
use super::common_type::common_field;
use super::convert::conformed;
use super::source::Source;
use super::stored_file::StoredFile;
use crate::columns::{TextKind, Texts, Values};
use crate::read::{field_string, json_text};

/// The most digits of a decimal number that other programs read from Parquet.
const DECIMAL_DIGITS: u8 = 38;
/// The type of counts that may not fit 64 bits. Where one does not fit this either, they are text.
pub(crate) const LARGE_COUNTS: DataType = DataType::Decimal128(DECIMAL_DIGITS, 0);

/// A column of Arrow, with its place in the file that it is from, if any.
#[derive(Clone)]
pub(crate) struct TypedColumn {
    pub(crate) array: ArrayRef,
    pub(crate) origin: Option<Origin>,
}

#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) source: Arc<Source>,
    pub(crate) column: usize,
    /// For each run of rows in turn, its length and the row group that has its categories, or `None` for those of the
    /// whole source. There are no runs unless the column is categorical and the values are its own.
    pub(crate) runs: Vec<(usize, Option<RowGroup>)>,
}

impl Origin {
    pub(crate) fn column_type(&self) -> &ColumnType {
        &self.source.description.columns[self.column]
    }
}

impl fmt::Debug for TypedColumn {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.array.fmt(formatter)
    }
}

impl TypedColumn {
    fn of(array: impl Array + 'static) -> Self {
        Self {
            array: Arc::new(array),
            origin: None,
        }
    }

    pub(crate) fn nulls(rows: usize) -> Self {
        Self::of(NullArray::new(rows))
    }

    pub(crate) fn of_values(values: &Values) -> Self {
        match values {
            Values::Integers(cells) => Self::of(Int64Array::from_iter(
                cells.iter().map(|cell| cell.map(|cell| cell as i64)),
            )),
            Values::Floats(cells) => Self::of(Float64Array::from_iter(cells)),
            Values::LargeIntegers(cells)
                if cells
                    .iter()
                    .all(|&cell| cell < Some(10_u128.pow(DECIMAL_DIGITS.into()))) =>
            {
                let array = Decimal128Array::from_iter(
                    cells.iter().map(|cell| cell.map(|cell| cell as i128)),
                );
                Self::of(array.with_data_type(LARGE_COUNTS))
            }
            Values::LargeIntegers(cells) => Self::of(StringArray::from_iter(
                cells.iter().map(|cell| cell.map(|cell| cell.to_string())),
            )),
            Values::Categories { names, codes } => Self::of(StringArray::from_iter_values(
                codes.iter().map(|&code| names[usize::from(code)]),
            )),
            Values::Texts(texts) => Self::of(strings(texts)),
            Values::Empty(rows) => Self::nulls(*rows),
        }
    }

    pub(crate) fn field(&self, name: &str) -> Field {
        match &self.origin {
            Some(origin) => Field::clone(&origin.column_type().held)
                .with_name(name)
                .with_nullable(true),
            None => Field::new(name, self.array.data_type().clone(), true),
        }
    }
}

fn strings(texts: &Texts) -> StringArray {
    // Checking all the bytes at once is several times quicker than converting each cell.
    if texts.kind() != TextKind::Json {
        let mut cells = BinaryBuilder::with_capacity(texts.len(), texts.text_bytes());
        for row in 0..texts.len() {
            cells.append_option(texts.bytes(row));
        }
        if let Ok(strings) = StringArray::try_from_binary(cells.finish()) {
            return strings;
        }
    }
    (0..texts.len()).map(|row| string(texts, row)).collect()
}

/// One cell as a string. JSON's `null` is no cell.
fn string(texts: &Texts, row: usize) -> Option<Cow<'_, str>> {
    let cell = texts.bytes(row)?;
    if texts.kind() != TextKind::Json {
        return Some(field_string(cell));
    }
    if cell == b"null" {
        return None;
    }
    Some(match json_text(cell) {
        Cow::Borrowed(text) => field_string(text),
        Cow::Owned(text) => field_string(&text).into_owned().into(),
    })
}

/// One row group of a file, by its number there.
#[derive(Clone)]
pub(crate) struct RowGroup {
    pub(crate) file: Arc<StoredFile>,
    pub(crate) number: usize,
}

/// Some decoded rows, with the row group that has their categories unless they have those of their whole source.
#[derive(Clone)]
pub(crate) struct Batch {
    pub(crate) source: Arc<Source>,
    pub(crate) rows: RecordBatch,
    pub(crate) group: Option<RowGroup>,
}

/// The number of a batch, and of a row in it.
type Place = (usize, usize);

/// Some rows of Parquet, as their places in the batches that they were decoded in.
#[derive(Clone, Default)]
pub(crate) struct TypedRows {
    batches: Vec<Batch>,
    places: Vec<Place>,
    has_several_sources: bool,
}

impl TypedRows {
    pub(crate) fn extend(&mut self, batch: Batch, rows: &[usize]) {
        if let Some(first) = self.batches.first() {
            self.has_several_sources |= first.source.number != batch.source.number;
        }
        self.places
            .extend(rows.iter().map(|&row| (self.batches.len(), row)));
        self.batches.push(batch);
    }

    /// One column of some rows, unless there are no typed rows or the column comes after those of their files.
    pub(crate) fn column(&self, column: usize, rows: &[usize]) -> Option<TypedColumn> {
        if self.batches.is_empty() {
            return None;
        }
        let places = Vec::from_iter(rows.iter().map(|&row| self.places[row]));
        let source = &self.batches[places.first().map_or(0, |place| place.0)].source;
        if column >= source.places.len() {
            return None;
        }
        let gathered = if self.has_several_sources && !places.is_empty() {
            self.of_several_sources(column, &places)
        } else {
            self.of_one_source(source, column, &places)
        };
        Some(gathered.expect("a run refuses inputs whose types differ"))
    }

    fn of_one_source(
        &self,
        source: &Arc<Source>,
        column: usize,
        places: &[Place],
    ) -> Result<TypedColumn, ArrowError> {
        let Some(place) = source.place_of(column) else {
            return Ok(TypedColumn::nulls(places.len()));
        };
        let mut origin = Origin {
            source: source.clone(),
            column: place,
            runs: Vec::new(),
        };
        if !origin.column_type().categorical_leaves.is_empty() {
            for run in places.chunk_by(|one, next| one.0 == next.0) {
                origin
                    .runs
                    .push((run.len(), self.batches[run[0].0].group.clone()));
            }
        }
        let array = if places.is_empty() {
            new_empty_array(origin.column_type().held.data_type())
        } else {
            self.gather(place, places)?
        };
        Ok(TypedColumn {
            array,
            origin: Some(origin),
        })
    }

    /// Only a join holds the rows of several files, and it knows itself where its columns are from.
    fn of_several_sources(
        &self,
        column: usize,
        places: &[Place],
    ) -> Result<TypedColumn, ArrowError> {
        let mut of_sources: Vec<(&Arc<Source>, Vec<Place>)> = Vec::new();
        let mut numbers = HashMap::default();
        let mut order = Vec::new();
        for &place in places {
            let source = &self.batches[place.0].source;
            let number = *numbers.entry(source.number).or_insert(of_sources.len());
            if number == of_sources.len() {
                of_sources.push((source, Vec::new()));
            }
            order.push((number, of_sources[number].1.len()));
            of_sources[number].1.push(place);
        }
        let unlike = || ArrowError::SchemaError("the files give a column different types".into());
        let mut common = Field::new("", DataType::Null, true);
        let mut pieces = Vec::new();
        for (source, places) in of_sources {
            let piece = self.of_one_source(source, column, &places)?;
            common = common_field(&common, &piece.field("")).ok_or_else(unlike)?;
            pieces.push(piece.array);
        }
        for piece in &mut pieces {
            *piece = conformed(piece, &common).map_err(|_| unlike())?;
        }
        Ok(TypedColumn {
            array: interleave(&Vec::from_iter(pieces.iter().map(Arc::as_ref)), &order)?,
            origin: None,
        })
    }

    /// The values of one stored column at some places, whose batches are all of one source.
    fn gather(&self, column: usize, places: &[Place]) -> Result<ArrayRef, ArrowError> {
        let values = |batch: usize| self.batches[batch].rows.column(column);
        let runs = places.chunk_by(|one, next| *next == (one.0, one.1 + 1));
        // Rows nearly always come in long runs, which are quicker to copy whole.
        if runs.clone().nth(places.len().div_ceil(64)).is_none() {
            let slices =
                Vec::from_iter(runs.map(|run| values(run[0].0).slice(run[0].1, run.len())));
            return concat(&Vec::from_iter(slices.iter().map(Arc::as_ref)));
        }
        if !self.has_several_sources && self.batches.len() <= places.len() {
            return interleave(
                &Vec::from_iter((0..self.batches.len()).map(|batch| values(batch).as_ref())),
                places,
            );
        }
        // A join may hold far more batches than it writes rows at once, so only those in use are passed on.
        let mut arrays = Vec::new();
        let mut numbers = HashMap::default();
        let mut renumbered = Vec::with_capacity(places.len());
        for &(batch, row) in places {
            let number = *numbers.entry(batch).or_insert(arrays.len());
            if number == arrays.len() {
                arrays.push(values(batch).as_ref());
            }
            renumbered.push((number, row));
        }
        interleave(&arrays, &renumbered)
    }
}
