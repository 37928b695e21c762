//! The journal of a run that writes Parquet.
//!
//! A Parquet file cannot be appended to, so a run's rows go to a journal, from which the file is made at
//! the end. Each entry is a whole Arrow IPC stream of one batch, so workers make entries in parallel, and a
//! resumed run can go on after any of them. A column whose type an entry cannot tell has Arrow's null type.

use std::sync::Arc;

use arrow_array::{
    Array, ArrayRef, Decimal128Array, Float64Array, Int64Array, NullArray, RecordBatch, StringArray,
    new_empty_array,
};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};
use arrow_select::interleave::{interleave, interleave_record_batch};

use super::ParquetFile;
use crate::{Error, Result, Values};

/// The most digits of a decimal number that other programs read from Parquet.
const DECIMAL_DIGITS: u8 = 38;

/// A column of Parquet, with all that its type says.
#[derive(Clone, Debug)]
pub(crate) struct TypedColumn(Arc<(Field, ArrayRef)>);

impl TypedColumn {
    fn of(array: impl Array + 'static) -> Self {
        Self((Field::new("", array.data_type().clone(), true), Arc::new(array) as ArrayRef).into())
    }

    pub(crate) fn nulls(rows: usize) -> Self {
        Self::of(NullArray::new(rows))
    }

    fn of_values(values: &Values) -> Self {
        match values {
            Values::Integers(cells) => {
                Self::of(Int64Array::from_iter(cells.iter().map(|cell| cell.map(|cell| cell as i64))))
            }
            Values::Floats(cells) => Self::of(Float64Array::from_iter(cells)),
            Values::LargeIntegers(cells)
                if cells.iter().all(|&cell| cell < Some(10_u128.pow(DECIMAL_DIGITS.into()))) =>
            {
                let array =
                    Decimal128Array::from_iter(cells.iter().map(|cell| cell.map(|cell| cell as i128)));
                Self::of(array.with_data_type(DataType::Decimal128(DECIMAL_DIGITS, 0)))
            }
            Values::LargeIntegers(cells) => {
                Self::of(StringArray::from_iter(cells.iter().map(|cell| cell.map(|cell| cell.to_string()))))
            }
            Values::Categories { names, codes } => {
                Self::of(StringArray::from_iter_values(codes.iter().map(|&code| names[usize::from(code)])))
            }
            Values::Texts(texts) => texts
                .typed
                .clone()
                .unwrap_or_else(|| Self::of(StringArray::from_iter(texts.strings_in_place()))),
        }
    }
}

/// Some rows of Parquet, as their places in the batches that they were decoded in.
#[derive(Clone, Default)]
pub(crate) struct TypedRows {
    batches: Vec<RecordBatch>,
    places: Vec<(usize, usize)>,
}

impl TypedRows {
    pub(super) fn extend(&mut self, batch: &RecordBatch, rows: &[usize]) {
        self.places.extend(rows.iter().map(|&row| (self.batches.len(), row)));
        self.batches.push(batch.clone());
    }

    /// One column of some rows, unless there are no typed rows.
    pub(crate) fn column(&self, column: usize, rows: &[usize]) -> Option<TypedColumn> {
        let field = self.batches.first()?.schema_ref().field(column).clone().with_nullable(true);
        let arrays = Vec::from_iter(self.batches.iter().map(|batch| batch.column(column).as_ref()));
        let array = interleave(&arrays, &Vec::from_iter(rows.iter().map(|&row| self.places[row]))).ok()?;
        Some(TypedColumn((field, array).into()))
    }
}

fn encode(batch: Result<RecordBatch, ArrowError>) -> Vec<u8> {
    let written = batch.and_then(|batch| {
        let mut writer = StreamWriter::try_new(Vec::new(), batch.schema_ref())?;
        writer.write(&batch)?;
        writer.into_inner()
    });
    written.expect("the columns fit their schema, and writing to memory cannot fail")
}

/// An entry with no rows. Its first columns, and what other programs have noted about them, are the `input`'s.
pub(crate) fn first_entry(names: &[String], input: Option<&ParquetFile>) -> Vec<u8> {
    let own = input.map_or_else(Schema::empty, |file| Schema::clone(file.schema()));
    let more = names[own.fields().len()..].iter().map(|name| Field::new(name, DataType::Null, true).into());
    let schema = Schema::new_with_metadata(
        Vec::from_iter(own.fields().iter().cloned().chain(more)),
        own.metadata().clone(),
    );
    let arrays = schema.fields().iter().map(|field| new_empty_array(field.data_type())).collect();
    encode(RecordBatch::try_new(schema.into(), arrays))
}

pub(crate) fn entry(names: &[String], columns: &[Values]) -> Vec<u8> {
    let named = |(name, values)| {
        let (field, array) = &*TypedColumn::of_values(values).0;
        (field.clone().with_name(name), array.clone())
    };
    let (fields, arrays): (Vec<Field>, _) = names.iter().zip(columns).map(named).unzip();
    encode(RecordBatch::try_new(Schema::new(fields).into(), arrays))
}

/// An entry with some `rows`, each of which is given by its part and its place there. Each part's rows ascend.
pub(crate) fn interleaved_entry(parts: &[Arc<ParquetFile>], rows: &[(usize, u64)]) -> Result<Vec<u8>> {
    let schema =
        parts.iter().fold(parts[0].schema().clone(), |schema, part| with_types_of(&schema, part.schema()));
    let (mut batches, mut places, mut order) =
        (Vec::new(), vec![(0, 0); rows.len()], Vec::from_iter(0..rows.len()));
    order.sort_by_key(|&at| rows[at].0);
    for own in order.chunk_by(|&one, &other| rows[one].0 == rows[other].0) {
        let (own_rows, mut own_places) = (Vec::from_iter(own.iter().map(|&at| rows[at].1)), own.iter());
        parts[rows[own[0]].0].for_each_batch(&own_rows, |batch, rows| {
            rows.iter().zip(&mut own_places).for_each(|(&row, &at)| places[at] = (batches.len(), row));
            conformed(batch, &schema).map(|batch| batches.push(batch))
        })?;
    }
    Ok(encode(interleave_record_batch(&Vec::from_iter(&batches), &places)))
}

/// `schema`, in which each column of the null type has the type that it has in `other`.
pub(super) fn with_types_of(schema: &Schema, other: &Schema) -> SchemaRef {
    let fields = schema.fields().iter().zip(other.fields()).map(|(ours, theirs)| match ours.data_type() {
        DataType::Null => Field::clone(theirs).with_name(ours.name()).with_nullable(true).into(),
        _ => ours.clone(),
    });
    Schema::new_with_metadata(Vec::from_iter(fields), schema.metadata().clone()).into()
}

/// A batch with the types of `schema`. It is an error if that would lose a value.
pub(super) fn conformed(batch: &RecordBatch, schema: &SchemaRef) -> Result<RecordBatch> {
    let strict = CastOptions { safe: false, ..CastOptions::default() };
    let cast = |(array, field): (&ArrayRef, &Arc<Field>)| {
        let cast = cast_with_options(array, field.data_type(), &strict).ok();
        let is_whole = |cast: &ArrayRef| {
            array.data_type().is_null()
                || array.data_type() == field.data_type()
                || cast_with_options(cast, array.data_type(), &strict).is_ok_and(|back| &back == array)
        };
        cast.filter(is_whole).ok_or_else(|| {
            Error::Usage(format!(
                "the column {:?} has both {} and {} values, but Parquet gives it one type: use --to csv or jsonl",
                field.name(),
                field.data_type(),
                array.data_type()
            ))
        })
    };
    let arrays = batch.columns().iter().zip(schema.fields()).map(cast).collect::<Result<_>>()?;
    RecordBatch::try_new(schema.clone(), arrays).map_err(|error| Error::Usage(error.to_string()))
}
