//! Encodes the rows of one row group in the stored types of their columns.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal32Type, Decimal64Type, Decimal128Type, Decimal256Type};
use arrow_array::{
    Array, ArrayRef, BinaryArray, Decimal256Array, FixedSizeBinaryArray, new_empty_array,
};

use arrow_schema::{ArrowError, DataType, Field, Schema};
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::{Compression, ConvertedType, Type as PhysicalType};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use super::dictionary_chunk::{DictionaryChunk, as_chunk_of, dictionary_chunk};
use crate::read::parquet::categories::{Categories, coder, no_categories};
use crate::read::parquet::column_type::{ColumnType, is_time_as_bytes, with_times_as_bytes};
use crate::read::parquet::meaning::Meaning;
use crate::read::parquet::nesting::{leaves, map_arrays, map_stored, root, stored_leaves};

/// Boards and moves seldom repeat, so only columns with these names and categorical ones get a dictionary.
const REPEATING_NAMES: [&str; 3] = ["status", "verdict", "steps"];

/// The encoded values of one leaf in one row group.
pub(super) enum Chunk {
    Values(ArrowColumnChunk),
    Categorical(DictionaryChunk),
}

impl Chunk {
    pub(super) fn append_to(
        self,
        group: &mut SerializedRowGroupWriter<impl Write + Send>,
    ) -> Result<()> {
        match self {
            Self::Values(chunk) => chunk.append_to_row_group(group),
            Self::Categorical(chunk) => group.append_column(&chunk.bytes, chunk.close),
        }
    }
}

/// Encodes one column. The parquet crate cannot write every leaf from Arrow, so it is given a *stand-in* for the
/// column, whose chunks then become the column's own.
pub(super) struct ColumnEncoder {
    column: ColumnType,
    stored: SchemaDescriptor,
    writers: ArrowRowGroupWriterFactory,
}

/// The values of a column's stand-in, and the labels that the codes of each categorical leaf stand for.
struct StandIn {
    field: Field,
    array: ArrayRef,
    labels: Vec<Categories>,
}

impl ColumnEncoder {
    pub(super) fn new(column: &ColumnType) -> Result<Self> {
        let categorical_leaves = &column.categorical_leaves;
        let stand_in_type = map_stored(&with_times_as_bytes(&column.stored)?, |number, leaf| {
            if categorical_leaves.contains(&number) {
                type_of_codes(leaf)
            } else {
                Ok(leaf.clone())
            }
        })?;
        let stored = SchemaDescriptor::new(root(vec![column.stored.clone()])?);
        let properties = properties(column, &stored);
        let file =
            SerializedFileWriter::new(io::sink(), root(vec![stand_in_type])?, properties.into())?;
        let categories = vec![no_categories(); categorical_leaves.len()];
        let empty = stand_in(
            column,
            &new_empty_array(column.held.data_type()),
            &categories,
        )?;
        let writers =
            ArrowRowGroupWriterFactory::try_new(&file, Schema::new(vec![empty.field]).into())?;
        Ok(Self {
            column: column.clone(),
            stored,
            writers,
        })
    }

    /// A chunk for each leaf. `categories` has those of each categorical one.
    pub(super) fn encode(&self, array: &ArrayRef, categories: &[Categories]) -> Result<Vec<Chunk>> {
        let stand_in = stand_in(&self.column, array, categories)?;
        // The number of the row group matters only to encryption.
        let writers = self.writers.create_column_writers(0)?;
        let leaves = compute_leaves(&stand_in.field, &stand_in.array)?;
        let mut chunks = Vec::new();
        for (number, (mut writer, values)) in writers.into_iter().zip(leaves).enumerate() {
            writer.write(&values)?;
            let mut chunk = writer.close()?;
            let leaf = self.stored.column(number);
            if let Some(place) = self
                .column
                .categorical_leaves
                .iter()
                .position(|&other| other == number)
            {
                let chunk = dictionary_chunk(
                    leaf,
                    chunk,
                    &stand_in.labels[place],
                    categories[place].len(),
                )?;
                chunks.push(Chunk::Categorical(chunk));
                continue;
            }
            if is_time_as_bytes(leaf.self_type()) {
                chunk.close_mut().metadata = as_chunk_of(leaf, &chunk.close().metadata)?;
            }
            chunks.push(Chunk::Values(chunk));
        }
        Ok(chunks)
    }
}

fn type_of_codes(leaf: &Type) -> Result<TypePtr> {
    let codes = Type::primitive_type_builder(leaf.name(), PhysicalType::INT32);
    Ok(codes
        .with_repetition(leaf.get_basic_info().repetition())
        .build()?
        .into())
}

fn properties(column: &ColumnType, stored: &SchemaDescriptor) -> WriterProperties {
    let is_hinted_dictionary = column
        .hint
        .as_ref()
        .is_some_and(|hint| matches!(hint.data_type(), DataType::Dictionary(..)));
    let is_repeating = is_hinted_dictionary || REPEATING_NAMES.contains(&column.name());
    let mut builder = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(is_repeating && column.categorical_leaves.is_empty())
        .set_statistics_enabled(EnabledStatistics::Chunk);
    for (leaf, held) in stored.columns().iter().zip(leaves(&column.held)) {
        // The order of these bytes is not that of their numbers, so their least and greatest would mislead a filter.
        let is_wide_integer = matches!(Meaning::of(held), Some(Meaning::Int128 | Meaning::UInt128));
        let is_loose_decimal = leaf.physical_type() == PhysicalType::BYTE_ARRAY
            && leaf.converted_type() == ConvertedType::DECIMAL;
        if is_wide_integer || is_loose_decimal {
            builder =
                builder.set_column_statistics_enabled(leaf.path().clone(), EnabledStatistics::None);
        }
    }
    builder.build()
}

fn stand_in(column: &ColumnType, array: &ArrayRef, categories: &[Categories]) -> Result<StandIn> {
    let categorical_leaves = &column.categorical_leaves;
    let stored_leaves = stored_leaves(&column.stored);
    let mut labels = Vec::new();
    let (field, array) = map_arrays(&column.held, array, |number, values| {
        if categorical_leaves.contains(&number) {
            let mut coder = coder(&categories[labels.len()])?;
            coder.extend(labels_of(values));
            let coded = coder.finish();
            labels.push(coded.values().as_binary().clone());
            return Ok(Arc::new(coded.keys().clone()));
        }
        if values.data_type().is_decimal() {
            return stored_decimals(values, stored_leaves[number]);
        }
        Ok(values.clone())
    })?;
    Ok(StandIn {
        field,
        array,
        labels,
    })
}

/// The label of each row of a categorical leaf, which is held as text or as bytes.
fn labels_of(values: &ArrayRef) -> Box<dyn Iterator<Item = Option<&[u8]>> + '_> {
    fn as_bytes(text: Option<&str>) -> Option<&[u8]> {
        text.map(str::as_bytes)
    }
    match values.data_type() {
        DataType::Utf8 => Box::new(values.as_string::<i32>().iter().map(as_bytes)),
        DataType::LargeUtf8 => Box::new(values.as_string::<i64>().iter().map(as_bytes)),
        DataType::Binary => Box::new(values.as_binary::<i32>().iter()),
        _ => Box::new(values.as_binary::<i64>().iter()),
    }
}

/// Decimals as the bytes that their `leaf` stores, if it stores bytes. The parquet crate would
/// choose their length itself.
fn stored_decimals(decimals: &ArrayRef, leaf: &Type) -> Result<ArrayRef, ArrowError> {
    match *leaf {
        Type::PrimitiveType {
            physical_type: PhysicalType::BYTE_ARRAY,
            precision,
            ..
        } => {
            let length = if precision <= 38 { 16 } else { 32 };
            let cells: BinaryArray = decimal_cells(decimals, length).collect();
            Ok(Arc::new(cells))
        }
        Type::PrimitiveType {
            physical_type: PhysicalType::FIXED_LEN_BYTE_ARRAY,
            type_length,
            ..
        } => {
            let cells = decimal_cells(decimals, type_length as usize);
            let cells = FixedSizeBinaryArray::try_from_sparse_iter_with_size(cells, type_length)?;
            Ok(Arc::new(cells))
        }
        _ => Ok(decimals.clone()),
    }
}

/// The digits of each decimal as an integer of `length` bytes, the most significant first.
fn decimal_cells(decimals: &ArrayRef, length: usize) -> impl Iterator<Item = Option<Vec<u8>>> {
    let widest: Decimal256Array = match decimals.data_type() {
        DataType::Decimal32(..) => decimals.as_primitive::<Decimal32Type>().unary(Into::into),
        DataType::Decimal64(..) => decimals.as_primitive::<Decimal64Type>().unary(Into::into),
        DataType::Decimal128(..) => decimals.as_primitive::<Decimal128Type>().unary(Into::into),
        _ => decimals.as_primitive::<Decimal256Type>().clone(),
    };
    (0..widest.len()).map(move |row| {
        if widest.is_null(row) {
            return None;
        }
        Some(widest.value(row).to_be_bytes()[32 - length..].to_vec())
    })
}
