//! Walks over nested columns. A *leaf* is a field with no fields inside it. Parquet stores each leaf on its own,
//! and Arrow and Parquet put the leaves of a column in the same order.

use std::sync::Arc;

use arrow_array::{ArrayRef, make_array};
use arrow_schema::{ArrowError, DataType, Field};
use parquet::basic::Repetition;
use parquet::errors::Result;
use parquet::schema::types::{Type, TypePtr};

/// The fields directly inside a field.
pub(crate) fn children(field: &Field) -> Vec<&Field> {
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

/// The same field with as many other `children`.
pub(crate) fn with_children(field: &Field, mut children: Vec<Field>) -> Field {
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

/// The same field, in which `change` has replaced each leaf, given its number.
pub(crate) fn map_fields(field: &Field, mut change: impl FnMut(usize, &Field) -> Field) -> Field {
    fn walk(
        field: &Field,
        next: &mut usize,
        change: &mut dyn FnMut(usize, &Field) -> Field,
    ) -> Field {
        let children = children(field);
        if children.is_empty() {
            *next += 1;
            return change(*next - 1, field);
        }
        with_children(
            field,
            children
                .into_iter()
                .map(|child| walk(child, next, change))
                .collect(),
        )
    }
    walk(field, &mut 0, &mut change)
}

/// The same column, in which `change` has replaced the values of each leaf, given its number.
pub(crate) fn map_arrays(
    field: &Field,
    array: &ArrayRef,
    mut change: impl FnMut(usize, &ArrayRef) -> Result<ArrayRef, ArrowError>,
) -> Result<(Field, ArrayRef), ArrowError> {
    fn walk(
        field: &Field,
        array: &ArrayRef,
        next: &mut usize,
        change: &mut dyn FnMut(usize, &ArrayRef) -> Result<ArrayRef, ArrowError>,
    ) -> Result<(Field, ArrayRef), ArrowError> {
        let children = children(field);
        if children.is_empty() {
            *next += 1;
            let changed = change(*next - 1, array)?;
            return Ok((
                field.clone().with_data_type(changed.data_type().clone()),
                changed,
            ));
        }
        let data = array.to_data();
        let mut fields = Vec::new();
        let mut arrays = Vec::new();
        for (child, values) in children.into_iter().zip(data.child_data()) {
            let (child, values) = walk(child, &make_array(values.clone()), next, change)?;
            fields.push(child);
            arrays.push(values.to_data());
        }
        let changed = with_children(field, fields);
        let data = data
            .into_builder()
            .data_type(changed.data_type().clone())
            .child_data(arrays)
            .build()?;
        Ok((changed, make_array(data)))
    }
    walk(field, array, &mut 0, &mut change)
}

pub(crate) fn stored_leaves(stored: &TypePtr) -> Vec<&TypePtr> {
    if stored.is_primitive() {
        vec![stored]
    } else {
        stored.get_fields().iter().flat_map(stored_leaves).collect()
    }
}

/// The same Parquet type, in which `change` has replaced each leaf, given its number.
pub(crate) fn map_stored(
    stored: &TypePtr,
    mut change: impl FnMut(usize, &TypePtr) -> Result<TypePtr>,
) -> Result<TypePtr> {
    fn walk(
        stored: &TypePtr,
        next: &mut usize,
        change: &mut dyn FnMut(usize, &TypePtr) -> Result<TypePtr>,
    ) -> Result<TypePtr> {
        if stored.is_primitive() {
            *next += 1;
            return change(*next - 1, stored);
        }
        let fields = stored
            .get_fields()
            .iter()
            .map(|child| walk(child, next, change))
            .collect::<Result<_>>()?;
        Ok(Type::GroupType {
            basic_info: stored.get_basic_info().clone(),
            fields,
        }
        .into())
    }
    walk(stored, &mut 0, &mut change)
}

/// The same Parquet type with another name and repetition.
pub(crate) fn relabelled(stored: &Type, name: &str, repetition: Repetition) -> Result<TypePtr> {
    let info = stored.get_basic_info();
    let id = info.has_id().then(|| info.id());
    let rebuilt = match stored {
        Type::PrimitiveType {
            physical_type,
            type_length,
            scale,
            precision,
            ..
        } => Type::primitive_type_builder(name, *physical_type)
            .with_repetition(repetition)
            .with_converted_type(info.converted_type())
            .with_logical_type(info.logical_type_ref().cloned())
            .with_length(*type_length)
            .with_precision(*precision)
            .with_scale(*scale)
            .with_id(id)
            .build()?,
        Type::GroupType { fields, .. } => Type::group_type_builder(name)
            .with_repetition(repetition)
            .with_converted_type(info.converted_type())
            .with_logical_type(info.logical_type_ref().cloned())
            .with_fields(fields.clone())
            .with_id(id)
            .build()?,
    };
    Ok(rebuilt.into())
}

/// The schema of a file that has these columns.
pub(crate) fn root(columns: Vec<TypePtr>) -> Result<TypePtr> {
    Ok(Type::group_type_builder("schema")
        .with_fields(columns)
        .build()?
        .into())
}
