//! Walks over Parquet's own types, and changes them. Their leaves are in the same order as those of
//! [Arrow's fields](super::nesting).
//!
//! A *leaf* is a field with no fields inside it. The leaves of a column are numbered from 0, depth
//! first.

use std::sync::Arc;

use parquet::basic::{ConvertedType, Type as PhysicalType};
use parquet::errors::Result;
use parquet::schema::types::{Type, TypePtr};

pub(crate) fn stored_leaves(stored: &TypePtr) -> Vec<&TypePtr> {
    if stored.is_primitive() {
        vec![stored]
    } else {
        stored.get_fields().iter().flat_map(stored_leaves).collect()
    }
}

/// A copy of a type in which `change` has replaced each leaf, given its number.
pub(crate) fn map_stored(
    stored: &TypePtr,
    mut change: impl FnMut(usize, &TypePtr) -> Result<TypePtr>,
) -> Result<TypePtr> {
    let mut next_number = 0;
    replace_leaves(stored, &mut |leaf| {
        let changed = change(next_number, leaf);
        next_number += 1;
        changed
    })
}

fn replace_leaves(
    stored: &TypePtr,
    change: &mut dyn FnMut(&TypePtr) -> Result<TypePtr>,
) -> Result<TypePtr> {
    if stored.is_primitive() {
        return change(stored);
    }
    let mut fields = Vec::new();
    for child in stored.get_fields() {
        fields.push(replace_leaves(child, change)?);
    }
    let basic_info = stored.get_basic_info().clone();
    Ok(Arc::new(Type::GroupType { basic_info, fields }))
}

/// The schema of a file that has these columns.
pub(crate) fn root(columns: Vec<TypePtr>) -> Result<TypePtr> {
    let schema = Type::group_type_builder("schema")
        .with_fields(columns)
        .build()?;
    Ok(Arc::new(schema))
}

/// A copy of a type in which each INT96 and each interval is plain bytes. They are stored alike, so
/// a file can be read and written with this type in place of its own.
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

/// Whether a leaf is an INT96 or an interval, which are held as their 12 bytes.
pub(crate) fn is_time_as_bytes(leaf: &Type) -> bool {
    leaf.get_physical_type() == PhysicalType::INT96
        || leaf.get_basic_info().converted_type() == ConvertedType::INTERVAL
}
