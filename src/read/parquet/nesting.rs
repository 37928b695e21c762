//! Walks over nested columns. A *leaf* is a field with no fields inside it. Parquet stores each
//! leaf on its own. The leaves of a column are numbered from 0, depth first.

use std::sync::Arc;

use arrow_array::{ArrayRef, make_array};
use arrow_schema::{ArrowError, DataType, Field};

/// The fields directly inside a field.
pub(super) fn children(field: &Field) -> Vec<&Field> {
    match field.data_type() {
        DataType::Struct(fields) => fields.iter().map(Arc::as_ref).collect(),
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::ListView(item)
        | DataType::LargeListView(item)
        | DataType::FixedSizeList(item, _)
        | DataType::Map(item, _) => vec![item],
        _ => Vec::new(),
    }
}

/// A copy of a field with other `children`, of which there must be as many as it has.
pub(super) fn with_children(field: &Field, mut children: Vec<Field>) -> Field {
    let data_type = match field.data_type() {
        DataType::Struct(_) => DataType::Struct(children.into()),
        DataType::List(_) => DataType::List(children.remove(0).into()),
        DataType::LargeList(_) => DataType::LargeList(children.remove(0).into()),
        DataType::ListView(_) => DataType::ListView(children.remove(0).into()),
        DataType::LargeListView(_) => DataType::LargeListView(children.remove(0).into()),
        DataType::FixedSizeList(_, length) => {
            DataType::FixedSizeList(children.remove(0).into(), *length)
        }
        DataType::Map(_, is_sorted) => DataType::Map(children.remove(0).into(), *is_sorted),
        leaf => leaf.clone(),
    };
    field.clone().with_data_type(data_type)
}

pub(crate) fn leaves(field: &Field) -> Vec<&Field> {
    let children = children(field);
    if children.is_empty() {
        vec![field]
    } else {
        children.into_iter().flat_map(leaves).collect()
    }
}

/// A copy of a field in which `change` has replaced each leaf, given its number.
pub(crate) fn map_fields(field: &Field, mut change: impl FnMut(usize, &Field) -> Field) -> Field {
    let mut next_number = 0;
    replace_fields(field, &mut |leaf| {
        let changed = change(next_number, leaf);
        next_number += 1;
        changed
    })
}

fn replace_fields(field: &Field, change: &mut dyn FnMut(&Field) -> Field) -> Field {
    let children = children(field);
    if children.is_empty() {
        return change(field);
    }
    let mut changed = Vec::new();
    for child in children {
        changed.push(replace_fields(child, change));
    }
    with_children(field, changed)
}

/// A copy of a column in which `change` has replaced the values of each leaf, given its number.
/// The new values may have another type, so the column's new field comes with them.
pub(crate) fn map_arrays(
    field: &Field,
    array: &ArrayRef,
    mut change: impl FnMut(usize, &ArrayRef) -> Result<ArrayRef, ArrowError>,
) -> Result<(Field, ArrayRef), ArrowError> {
    let mut next_number = 0;
    replace_arrays(field, array, &mut |values| {
        let changed = change(next_number, values);
        next_number += 1;
        changed
    })
}

fn replace_arrays(
    field: &Field,
    array: &ArrayRef,
    change: &mut dyn FnMut(&ArrayRef) -> Result<ArrayRef, ArrowError>,
) -> Result<(Field, ArrayRef), ArrowError> {
    let children = children(field);
    if children.is_empty() {
        let values = change(array)?;
        let leaf = field.clone().with_data_type(values.data_type().clone());
        return Ok((leaf, values));
    }
    let data = array.to_data();
    let mut child_fields = Vec::new();
    let mut child_data = Vec::new();
    for (child, values) in children.into_iter().zip(data.child_data()) {
        let (child, values) = replace_arrays(child, &make_array(values.clone()), change)?;
        child_fields.push(child);
        child_data.push(values.to_data());
    }
    let field = with_children(field, child_fields);
    let data = data
        .into_builder()
        .data_type(field.data_type().clone())
        .child_data(child_data)
        .build()?;
    Ok((field, make_array(data)))
}
