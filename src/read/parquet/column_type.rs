//! The type of one column, with all that a file says about it.
//!
//! A *leaf* is a field with no fields inside it, and the leaves of a column are numbered depth
//! first. A *hint* is the column's field in the Arrow schema that many programs put in a file's
//! footer. A categorical leaf takes its values, or *labels*, from a list of *categories*.

use arrow_schema::{DataType, Field, FieldRef, Schema};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, encode_arrow_schema, parquet_to_arrow_schema};
use parquet::basic::{LogicalType, Type as PhysicalType};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

use super::meaning::Meaning;
use super::nesting::{children, leaves, map_fields, with_children};
use super::stored_type::{is_time_as_bytes, root, stored_leaves, with_times_as_bytes};

/// A column is written with the `stored` type and the `hint` that it came with, so every program
/// reads it as before.
#[derive(Clone, Debug)]
pub(crate) struct ColumnType {
    /// Its type in Parquet's own terms.
    pub(crate) stored: TypePtr,
    /// Its field among the file's [hints](super::hints), if it has one.
    pub(crate) hint: Option<Field>,
    /// How its values are held in memory, which loses nothing. A categorical leaf is held as its
    /// labels.
    pub(crate) held: FieldRef,
    /// The numbers of the leaves that have categories.
    pub(crate) categorical_leaves: Vec<usize>,
}

impl ColumnType {
    pub(crate) fn new(stored: TypePtr, hint: Option<Field>) -> Result<Self> {
        let held = held_field(&stored, hint.as_ref())?;
        let categorical_leaves = match &hint {
            Some(hint) => categorical_leaves(hint, &held),
            None => Vec::new(),
        };
        Ok(Self {
            stored,
            hint,
            held: held.into(),
            categorical_leaves,
        })
    }

    pub(crate) fn name(&self) -> &str {
        self.stored.name()
    }

    /// Whether any of its leaves has categories.
    pub(crate) fn has_categories(&self) -> bool {
        !self.categorical_leaves.is_empty()
    }
}

/// The field in which the values of a column are held in memory. It is the one that the parquet
/// crate infers, but with INT96 and intervals as bytes, with no dictionaries or views, and with a
/// [`Meaning`] on each leaf that needs one.
fn held_field(stored: &TypePtr, hint: Option<&Field>) -> Result<Field> {
    let plain_hint = hint.map(without_encodings);
    let inferred = inferred_field(with_times_as_bytes(stored)?, plain_hint.as_ref())?;
    let stored_leaves = stored_leaves(stored);
    let hinted_leaves = plain_hint.as_ref().map(leaves).unwrap_or_default();
    Ok(map_fields(&inferred, |number, leaf| {
        let hinted = hinted_leaves.get(number).copied();
        if let Some(stored) = stored_leaves.get(number)
            && let Some(meaning) = meaning_of(stored, hinted)
        {
            return meaning.mark(leaf.clone());
        }
        leaf.clone()
    }))
}

/// The numbers of the leaves that are hinted as dictionaries of text or bytes. Other programs do
/// not read a dictionary of any other type back as categories.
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

/// What the values of a `stored` leaf mean, if the Arrow type that holds them does not say.
fn meaning_of(stored: &Type, hint: Option<&Field>) -> Option<Meaning> {
    if stored.get_physical_type() == PhysicalType::INT96 {
        return match hint.map(Field::data_type) {
            Some(DataType::Timestamp(_, Some(_zone))) => Some(Meaning::UtcInt96),
            _ => Some(Meaning::Int96),
        };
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

/// The field that the parquet crate gives a column with this `stored` type and `hint`.
pub(crate) fn inferred_field(stored: TypePtr, hint: Option<&Field>) -> Result<Field> {
    let name = stored.name().to_owned();
    // The crate infers only whole schemas, and takes hints only as the notes of a footer.
    let file_schema = SchemaDescriptor::new(root(vec![stored])?);
    let notes = hint.map(as_footer_notes);
    let schema = parquet_to_arrow_schema(&file_schema, notes.as_ref())?;
    let Some(field) = schema.fields().first() else {
        let cause = format!("the column {name:?} is a struct with no fields");
        return Err(ParquetError::General(cause));
    };
    Ok(Field::clone(field))
}

/// The key-value pairs of a footer whose Arrow schema has only this field.
fn as_footer_notes(hint: &Field) -> Vec<KeyValue> {
    let encoded = encode_arrow_schema(&Schema::new(vec![hint.clone()]));
    vec![KeyValue::new(ARROW_SCHEMA_META_KEY.into(), encoded)]
}

/// A copy of a field with plain types in place of dictionaries and views. A few rows of those would
/// keep the values of all the other rows in memory.
fn without_encodings(field: &Field) -> Field {
    let plain_children = children(field).into_iter().map(without_encodings).collect();
    let field = with_children(field, plain_children);
    match field.data_type().clone() {
        DataType::Dictionary(_, labels) => without_encodings(&field.with_data_type(*labels)),
        DataType::Utf8View => field.with_data_type(DataType::LargeUtf8),
        DataType::BinaryView => field.with_data_type(DataType::LargeBinary),
        DataType::ListView(item) | DataType::LargeListView(item) => {
            field.with_data_type(DataType::LargeList(item))
        }
        _ => field,
    }
}
