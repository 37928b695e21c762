//! The type of one column, with all that a file says about it.

use std::sync::Arc;

use arrow_schema::{DataType, Field, FieldRef, Schema};
use parquet::arrow::{
    ARROW_SCHEMA_META_KEY, ArrowSchemaConverter, encode_arrow_schema, parquet_to_arrow_schema,
};
use parquet::basic::{ConvertedType, LogicalType, Repetition, Type as PhysicalType};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use super::meaning::Meaning;
use super::nesting::{
    children, leaves, map_fields, map_stored, relabelled, root, stored_leaves, with_children,
};

/// A column is written with the `stored` type and the `hint` that it came with, so every program reads it as before.
#[derive(Clone, Debug)]
pub(crate) struct ColumnType {
    pub(crate) stored: TypePtr,
    pub(crate) hint: Option<Field>,
    /// How its values are held in memory, which loses nothing. A categorical leaf is held as its labels.
    pub(crate) held: FieldRef,
    /// The numbers of the leaves that have categories.
    pub(crate) categorical_leaves: Vec<usize>,
}

impl ColumnType {
    pub(crate) fn new(stored: TypePtr, hint: Option<Field>) -> Result<Self> {
        let plain_hint = hint.as_ref().map(without_encodings);
        let inferred = infer(with_times_as_bytes(&stored)?, plain_hint.as_ref())?;
        let stored_leaves = stored_leaves(&stored);
        let hinted_leaves = plain_hint.as_ref().map(leaves).unwrap_or_default();
        let held = map_fields(&inferred, |number, leaf| {
            let meaning = stored_leaves
                .get(number)
                .and_then(|stored| meaning_of(stored, hinted_leaves.get(number)));
            match meaning {
                Some(meaning) => meaning.mark(leaf.clone()),
                None => leaf.clone(),
            }
        });
        let categorical_leaves = hint
            .as_ref()
            .map(|hint| categorical_leaves(hint, &held))
            .unwrap_or_default();
        Ok(Self {
            stored,
            hint,
            held: held.into(),
            categorical_leaves,
        })
    }

    /// The type of a column that did not come from Parquet.
    pub(crate) fn of_field(field: &Field) -> Result<Self> {
        let schema = ArrowSchemaConverter::new().convert(&Schema::new(vec![field.clone()]))?;
        let stored = schema.root_schema().get_fields()[0].clone();
        let needs_hint = infer(stored.clone(), None)?.data_type() != field.data_type();
        Self::new(stored, needs_hint.then(|| field.clone()))
    }

    pub(crate) fn text(name: &str) -> Result<Self> {
        Self::of_field(&Field::new(name, DataType::Utf8, true))
    }

    pub(crate) fn name(&self) -> &str {
        self.stored.name()
    }

    /// Whether it can hold nothing but nulls.
    pub(crate) fn is_null(&self) -> bool {
        self.held.data_type().is_null()
    }

    /// Its hint, or else one that says no more than its stored type does.
    pub(crate) fn hint_or_default(&self) -> Result<Field> {
        match &self.hint {
            Some(hint) => Ok(hint.clone()),
            None => infer(self.stored.clone(), None),
        }
    }

    /// The same type under this `name`, with room for nulls if it `has_nulls`.
    pub(crate) fn for_output(&self, name: &str, has_nulls: bool) -> Result<Self> {
        let repetition = match self.stored.get_basic_info().repetition() {
            // The oldest form of list cannot be null, so it takes today's.
            Repetition::REPEATED if has_nulls => {
                return Self::of_field(
                    &Field::clone(&self.held).with_name(name).with_nullable(true),
                );
            }
            _ if has_nulls => Repetition::OPTIONAL,
            unchanged => unchanged,
        };
        let hint = self.hint.clone().map(|hint| {
            let is_nullable = hint.is_nullable() || has_nulls;
            hint.with_name(name).with_nullable(is_nullable)
        });
        Self::new(relabelled(&self.stored, name, repetition)?, hint)
    }

    /// The same type, in which a categorical `leaf` has codes that are wide enough for this `count` of categories.
    pub(crate) fn with_room_for(&self, leaf: usize, count: usize) -> Self {
        let widened = |number, field: &Field| match field.data_type() {
            DataType::Dictionary(codes, labels) if number == leaf && capacity(codes) < count => {
                let wider = if count <= capacity(&DataType::Int16) {
                    DataType::Int16
                } else {
                    DataType::Int32
                };
                field
                    .clone()
                    .with_data_type(DataType::Dictionary(wider.into(), labels.clone()))
            }
            _ => field.clone(),
        };
        Self {
            hint: self.hint.as_ref().map(|hint| map_fields(hint, widened)),
            ..self.clone()
        }
    }

    /// Its type, for a message.
    pub(crate) fn type_name(&self) -> String {
        match &self.hint {
            Some(hint) if matches!(hint.data_type(), DataType::Dictionary(..)) => {
                "categorical".into()
            }
            _ => Meaning::type_name(&self.held),
        }
    }
}

/// Readers restore only categories of text or bytes.
fn categorical_leaves(hint: &Field, held: &Field) -> Vec<usize> {
    let mut numbers = Vec::new();
    for (number, (hinted, held)) in leaves(hint).into_iter().zip(leaves(held)).enumerate() {
        let is_dictionary = matches!(hinted.data_type(), DataType::Dictionary(..));
        let has_labels = held.data_type().is_string()
            || matches!(held.data_type(), DataType::Binary | DataType::LargeBinary);
        if is_dictionary && has_labels {
            numbers.push(number);
        }
    }
    numbers
}

/// How many categories a type of codes can tell apart.
pub(crate) fn capacity(codes: &DataType) -> usize {
    match codes {
        DataType::Int8 => i8::MAX as usize,
        DataType::UInt8 => u8::MAX as usize,
        DataType::Int16 => i16::MAX as usize,
        DataType::UInt16 => u16::MAX as usize,
        _ => usize::MAX,
    }
}

/// The same type, in which each INT96 and each interval is plain bytes. They are stored alike, so a file can be read
/// and written with this type in place of its own.
pub(crate) fn with_times_as_bytes(stored: &TypePtr) -> Result<TypePtr> {
    map_stored(stored, |_, leaf| {
        if !is_time_as_bytes(leaf) {
            return Ok(leaf.clone());
        }
        let bytes = Type::primitive_type_builder(leaf.name(), PhysicalType::FIXED_LEN_BYTE_ARRAY)
            .with_repetition(leaf.get_basic_info().repetition())
            .with_length(12);
        Ok(Arc::new(bytes.build()?))
    })
}

pub(crate) fn is_time_as_bytes(leaf: &Type) -> bool {
    leaf.get_physical_type() == PhysicalType::INT96
        || leaf.get_basic_info().converted_type() == ConvertedType::INTERVAL
}

fn meaning_of(stored: &Type, hint: Option<&&Field>) -> Option<Meaning> {
    if stored.get_physical_type() == PhysicalType::INT96 {
        let has_zone =
            hint.is_some_and(|hint| matches!(hint.data_type(), DataType::Timestamp(_, Some(_))));
        return Some(if has_zone {
            Meaning::UtcInt96
        } else {
            Meaning::Int96
        });
    }
    if is_time_as_bytes(stored) {
        return Some(Meaning::Interval);
    }
    match stored.get_basic_info().logical_type_ref() {
        // Arrow's times have no zone, though some of its writers mark them as UTC.
        Some(LogicalType::Time(time)) if time.is_adjusted_to_u_t_c && hint.is_none() => {
            Some(Meaning::UtcTime)
        }
        _ => None,
    }
}

/// The field that the parquet crate gives a column.
fn infer(stored: TypePtr, hint: Option<&Field>) -> Result<Field> {
    let note = |hint: &Field| {
        let encoded = encode_arrow_schema(&Schema::new(vec![hint.clone()]));
        vec![KeyValue::new(ARROW_SCHEMA_META_KEY.into(), encoded)]
    };
    let name = stored.name().to_owned();
    let schema = parquet_to_arrow_schema(
        &SchemaDescriptor::new(root(vec![stored])?),
        hint.map(note).as_ref(),
    )?;
    match schema.fields().first() {
        Some(field) => Ok(Field::clone(field)),
        None => Err(ParquetError::General(format!(
            "the column {name:?} is a struct with no fields"
        ))),
    }
}

/// The same field without dictionaries or views. Any few rows of those drag along the values of all the others.
fn without_encodings(field: &Field) -> Field {
    let field = with_children(
        field,
        children(field).into_iter().map(without_encodings).collect(),
    );
    let plain = match field.data_type() {
        DataType::Dictionary(_, values) => {
            return without_encodings(&field.clone().with_data_type(DataType::clone(values)));
        }
        DataType::Utf8View => DataType::LargeUtf8,
        DataType::BinaryView => DataType::LargeBinary,
        DataType::ListView(item) | DataType::LargeListView(item) => {
            DataType::LargeList(item.clone())
        }
        other => other.clone(),
    };
    field.with_data_type(plain)
}
