//! Arrow's fixed-shape tensors.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, FixedSizeListArray, StructArray, UInt64Array};
use arrow_schema::{ArrowError, DataType, Field, FieldRef};
use arrow_select::take::{TakeOptions, take};
use serde_json::Value;

/// A column whose 2-D tensors, which may be fields of structs, are lists of rows. Any other column is unchanged.
///
/// Arrow stores a tensor flat, with its shape in the field. Read as it is, 2x8 would pass for 4x4.
pub fn tensors_as_rows(field: &Field, column: &ArrayRef) -> Result<ArrayRef, ArrowError> {
    if let Some(structs) = column.as_struct_opt().filter(|_| has_tensors(field)) {
        let mut fields: Vec<FieldRef> = Vec::new();
        let mut children = Vec::new();
        for (field, child) in structs.fields().iter().zip(structs.columns()) {
            let child = tensors_as_rows(field, child)?;
            fields.push(
                Field::clone(field)
                    .with_data_type(child.data_type().clone())
                    .into(),
            );
            children.push(child);
        }
        return Ok(Arc::new(StructArray::try_new(
            fields.into(),
            children,
            structs.nulls().cloned(),
        )?));
    }
    let (Some(layout), Some(tensors)) = (Layout::of(field), column.as_fixed_size_list_opt()) else {
        return Ok(column.clone());
    };
    let Layout {
        rows,
        cols,
        strides,
    } = layout;
    let size = tensors.value_length();
    if rows.checked_mul(cols) != Some(size) {
        let cause = format!(
            "the column {:?} has {size} cells in each tensor of {rows}x{cols}",
            field.name()
        );
        return Err(ArrowError::SchemaError(cause));
    }
    let order =
        Vec::from_iter((0..size).map(|cell| cell / cols * strides[0] + cell % cols * strides[1]));
    let places = (0..tensors.len() as u64).flat_map(|tensor| {
        order
            .iter()
            .map(move |&place| tensor * size as u64 + place as u64)
    });
    let cells = take(
        tensors.values(),
        &UInt64Array::from_iter_values(places),
        Some(TakeOptions { check_bounds: true }),
    )?;
    let lists = |items: ArrayRef, length, nulls| -> Result<ArrayRef, ArrowError> {
        let item = Field::new_list_field(items.data_type().clone(), true).into();
        Ok(Arc::new(FixedSizeListArray::try_new(
            item, length, items, nulls,
        )?))
    };
    lists(lists(cells, cols, None)?, rows, tensors.nulls().cloned())
}

fn has_tensors(field: &Field) -> bool {
    match field.data_type() {
        DataType::Struct(fields) => fields.iter().any(|field| has_tensors(field)),
        _ => Layout::of(field).is_some(),
    }
}

struct Layout {
    rows: i32,
    cols: i32,
    /// How far apart neighbouring rows, and neighbouring columns, are stored.
    strides: [i32; 2],
}

impl Layout {
    fn of(field: &Field) -> Option<Self> {
        field
            .extension_type_name()
            .filter(|&name| name == "arrow.fixed_shape_tensor")?;
        let metadata: Value = serde_json::from_str(field.extension_type_metadata()?).ok()?;
        let stored: Vec<i32> = serde_json::from_value(metadata["shape"].clone()).ok()?;
        let permutation = serde_json::from_value(metadata["permutation"].clone());
        let mut axes = Vec::new();
        for axis in permutation.unwrap_or_else(|_| Vec::from_iter(0..stored.len())) {
            let length = *stored.get(axis).filter(|&&length| length > 0)?;
            let stride = stored[axis + 1..]
                .iter()
                .try_fold(1_i32, |stride, &next| stride.checked_mul(next))?;
            axes.push((length, stride));
        }
        // An axis of length 1 beside two others is that of a channel or a batch.
        while axes.len() > 2 {
            axes.remove(axes.iter().position(|&(length, _)| length == 1)?);
        }
        let [(rows, row_stride), (cols, col_stride)] = axes[..] else {
            return None;
        };
        Some(Self {
            rows,
            cols,
            strides: [row_stride, col_stride],
        })
    }
}
