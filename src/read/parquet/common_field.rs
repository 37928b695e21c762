//! The one field that can hold a column's values from several files.
//!
//! Files may differ in what no user takes for a type: whether a value may be null, how wide offsets
//! or codes are, and whether a column of nulls has a type at all. Any other difference would change
//! a column, so such fields have none in common.
//!
//! A categorical column is a dictionary: it has a list of *labels*, and each row has a *code*,
//! which is a place in that list.

use arrow_schema::DataType::{
    self, Binary, BinaryView, Dictionary, FixedSizeList, LargeBinary, LargeList, List, Map, Struct,
    Timestamp,
};
use arrow_schema::{Field, Fields};

use super::meaning::Meaning;
use super::nesting::{children, with_children};

/// The field that can hold the values of two others, if they are alike. It has the first's name.
pub(crate) fn common_field(first: &Field, other: &Field) -> Option<Field> {
    if first.data_type().is_null() {
        return Some(other.clone().with_name(first.name()).with_nullable(true));
    }
    if other.data_type().is_null() {
        return Some(first.clone().with_nullable(true));
    }
    if !are_alike(first.data_type(), other.data_type()) || !have_same_type_metadata(first, other) {
        return None;
    }
    let mut common_children = Vec::new();
    for (ours, theirs) in children(first).into_iter().zip(children(other)) {
        common_children.push(common_field(ours, theirs)?);
    }
    let mut common = with_children(first, common_children);
    if let Dictionary(our_codes, labels) = first.data_type()
        && let Dictionary(their_codes, _) = other.data_type()
        && most_categories(their_codes) > most_categories(our_codes)
    {
        common.set_data_type(Dictionary(their_codes.clone(), labels.clone()));
    }
    Some(common.with_nullable(first.is_nullable() || other.is_nullable()))
}

/// How many categories a type of codes can tell apart.
pub(crate) fn most_categories(codes: &DataType) -> usize {
    match codes {
        DataType::Int8 => i8::MAX as usize,
        DataType::UInt8 => u8::MAX as usize,
        DataType::Int16 => i16::MAX as usize,
        DataType::UInt16 => u16::MAX as usize,
        _ => usize::MAX,
    }
}

/// Whether two types are the same to a user, leaving aside the types of the fields inside them.
fn are_alike(first: &DataType, other: &DataType) -> bool {
    match (first, other) {
        (Binary | LargeBinary | BinaryView, Binary | LargeBinary | BinaryView) => true,
        (List(_) | LargeList(_), List(_) | LargeList(_)) => true,
        (Map(..), Map(..)) => true,
        (FixedSizeList(_, our_length), FixedSizeList(_, their_length)) => {
            our_length == their_length
        }
        (Dictionary(_, our_labels), Dictionary(_, their_labels)) => {
            are_alike(our_labels, their_labels)
        }
        (Struct(ours), Struct(theirs)) => names(ours) == names(theirs),
        (Timestamp(our_unit, Some(our_zone)), Timestamp(their_unit, Some(their_zone))) => {
            our_unit == their_unit && are_same_zone(our_zone, their_zone)
        }
        _ => first == other || (first.is_string() && other.is_string()),
    }
}

fn names(fields: &Fields) -> Vec<&String> {
    fields.iter().map(|field| field.name()).collect()
}

fn are_same_zone(first: &str, other: &str) -> bool {
    let is_utc = |zone: &str| zone == "UTC" || zone == "+00:00";
    first == other || (is_utc(first) && is_utc(other))
}

/// Whether two fields agree in all the metadata that is part of a type.
fn have_same_type_metadata(first: &Field, other: &Field) -> bool {
    Meaning::of(first) == Meaning::of(other)
        && first.dict_is_ordered() == other.dict_is_ordered()
        && type_metadata(first).eq(type_metadata(other))
}

/// The metadata that makes a field an extension type, or gives the categories of a polars Enum.
fn type_metadata(field: &Field) -> impl Iterator<Item = (&String, &String)> {
    field.metadata().iter().filter(|(key, value)| {
        let is_of_type = key.starts_with("ARROW:extension:") || key.starts_with("_PL_ENUM");
        is_of_type && !value.is_empty()
    })
}
