//! Encodes the rows of one row group in the stored types of their columns.
//!
//! A column's *stored* type is its type in Parquet, and its *held* type is the Arrow type of its
//! values in memory. A *leaf* is a field with no fields inside it, and its *chunk* has its values
//! in one row group. A categorical leaf has a list of *labels*, which are its *categories*, and a
//! row's *code* is the place of its label there.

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
use parquet::schema::types::{ColumnDescriptor, SchemaDescriptor, Type, TypePtr};

use super::categories::{Categories, coder, no_categories};
use super::dictionary_chunk::{DictionaryChunk, as_chunk_of, dictionary_chunk};
use crate::read::parquet::column_type::ColumnType;
use crate::read::parquet::meaning::Meaning;
use crate::read::parquet::nesting::{leaves, map_arrays};
use crate::read::parquet::stored_type::{
    is_time_as_bytes, map_stored, root, stored_leaves, with_times_as_bytes,
};

/// Boards and moves seldom repeat, so only columns with these names and categorical ones get a
/// dictionary.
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

/// Encodes one column.
///
/// The parquet crate cannot write every leaf from Arrow, so it is given a *stand-in* for the
/// column, whose chunks then become the column's own. The stand-in has codes in place of labels,
/// and bytes in place of INT96, intervals and some decimals.
pub(super) struct ColumnEncoder {
    column: ColumnType,
    /// The schema of a file that has only this column.
    stored: SchemaDescriptor,
    stand_in_writers: ArrowRowGroupWriterFactory,
}

impl ColumnEncoder {
    pub(super) fn new(column: &ColumnType) -> Result<Self> {
        let stored = SchemaDescriptor::new(root(vec![column.stored.clone()])?);
        // The crate makes the writers of chunks only for a file, so it is given one to nowhere.
        let file_schema = root(vec![stand_in_type(column)?])?;
        let properties = properties(column, &stored);
        let file = SerializedFileWriter::new(io::sink(), file_schema, properties.into())?;
        let arrow_schema = Schema::new(vec![StandIn::empty(column)?.field]);
        Ok(Self {
            column: column.clone(),
            stored,
            stand_in_writers: ArrowRowGroupWriterFactory::try_new(&file, arrow_schema.into())?,
        })
    }

    /// A chunk for each leaf. `categories` has those of each categorical one.
    pub(super) fn encode(&self, array: &ArrayRef, categories: &[Categories]) -> Result<Vec<Chunk>> {
        let stand_in = StandIn::new(&self.column, array, categories)?;
        // The number of the row group matters only to encryption.
        let writers = self.stand_in_writers.create_column_writers(0)?;
        let leaves = compute_leaves(&stand_in.field, &stand_in.array)?;
        let categorical_leaves = &self.column.categorical_leaves;
        let mut chunks = Vec::new();
        for (number, (mut writer, values)) in writers.into_iter().zip(leaves).enumerate() {
            writer.write(&values)?;
            let mut chunk = writer.close()?;
            let leaf = self.stored.column(number);
            if let Some(nth) = categorical_leaves.iter().position(|&other| other == number) {
                let labels = &stand_in.labels[nth];
                let chunk = dictionary_chunk(leaf, chunk, labels, categories[nth].len())?;
                chunks.push(Chunk::Categorical(chunk));
                continue;
            }
            // The stand-in was plain bytes, but the footer must give the leaf's real type.
            if is_time_as_bytes(leaf.self_type()) {
                chunk.close_mut().metadata = as_chunk_of(leaf, &chunk.close().metadata)?;
            }
            chunks.push(Chunk::Values(chunk));
        }
        Ok(chunks)
    }
}

/// The stored type of a column's stand-in.
fn stand_in_type(column: &ColumnType) -> Result<TypePtr> {
    map_stored(&with_times_as_bytes(&column.stored)?, |number, leaf| {
        if !column.categorical_leaves.contains(&number) {
            return Ok(leaf.clone());
        }
        let codes = Type::primitive_type_builder(leaf.name(), PhysicalType::INT32)
            .with_repetition(leaf.get_basic_info().repetition());
        Ok(Arc::new(codes.build()?))
    })
}

/// How the parquet crate is to write the stand-in of a column.
fn properties(column: &ColumnType, stored: &SchemaDescriptor) -> WriterProperties {
    let is_repeating = column.is_hinted_as_dictionary() || REPEATING_NAMES.contains(&column.name());
    // The codes of a categorical leaf must be plain. They get their dictionary afterwards.
    let mut builder = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(is_repeating && !column.has_categories())
        .set_statistics_enabled(EnabledStatistics::Chunk);
    for (leaf, held) in stored.columns().iter().zip(leaves(&column.held)) {
        if has_misleading_statistics(leaf, held) {
            builder =
                builder.set_column_statistics_enabled(leaf.path().clone(), EnabledStatistics::None);
        }
    }
    builder.build()
}

/// Whether a leaf stores numbers as bytes that are in another order than the numbers. Their least
/// and greatest would mislead a filter.
fn has_misleading_statistics(leaf: &ColumnDescriptor, held: &Field) -> bool {
    let is_decimal_of_any_length = leaf.physical_type() == PhysicalType::BYTE_ARRAY
        && leaf.converted_type() == ConvertedType::DECIMAL;
    is_decimal_of_any_length || Meaning::is_wide_integer(held)
}

/// The values of a column's stand-in.
struct StandIn {
    field: Field,
    array: ArrayRef,
    /// For each categorical leaf, the labels that its codes stand for. They are its categories,
    /// and then any other labels that its rows have.
    labels: Vec<Categories>,
}

impl StandIn {
    /// The stand-in for the values in `array`. `categories` has those of each categorical leaf.
    fn new(column: &ColumnType, array: &ArrayRef, categories: &[Categories]) -> Result<Self> {
        let stored_leaves = stored_leaves(&column.stored);
        let mut labels = Vec::new();
        let (field, array) = map_arrays(&column.held, array, |number, values| {
            if column.categorical_leaves.contains(&number) {
                // `categories` and `labels` have an item only for each categorical leaf.
                let nth = labels.len();
                let mut coder = coder(&categories[nth])?;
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
        Ok(Self {
            field,
            array,
            labels,
        })
    }

    fn empty(column: &ColumnType) -> Result<Self> {
        let no_rows = new_empty_array(column.held.data_type());
        let categories = vec![no_categories(); column.categorical_leaves.len()];
        Self::new(column, &no_rows, &categories)
    }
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
            // Up to 38 digits fit 128 bits, and any more take 256.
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
        // Of the 32 bytes, those that are dropped only repeat the sign.
        Some(widest.value(row).to_be_bytes()[32 - length..].to_vec())
    })
}
