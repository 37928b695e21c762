//! Arrow's fixed-shape tensors. The Python package compiles this file too, so it uses nothing of the crate's.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, FixedSizeListArray, UInt64Array};
use arrow_schema::{ArrowError, Field};
use arrow_select::take::take;
use serde_json::{Value, json};

/// A column of 2-D tensors as lists of rows. Any other column is unchanged.
///
/// Arrow stores a tensor flat, with its shape in the field. Read as it is, 2x8 would pass for 4x4.
pub(super) fn tensors_as_rows(field: &Field, column: &ArrayRef) -> Result<ArrayRef, ArrowError> {
    let (Some(layout), Some(tensors)) = (Layout::of(field), column.as_fixed_size_list_opt()) else {
        return Ok(column.clone());
    };
    let Layout { rows, cols, strides } = layout;
    let size = tensors.value_length();
    if rows.checked_mul(cols) != Some(size) {
        let cause = format!("the column {:?} has {size} cells in each tensor of {rows}x{cols}", field.name());
        return Err(ArrowError::SchemaError(cause));
    }
    let order = Vec::from_iter((0..size).map(|cell| cell / cols * strides[0] + cell % cols * strides[1]));
    let places = (0..tensors.len() as u64)
        .flat_map(|tensor| order.iter().map(move |&place| tensor * size as u64 + place as u64));
    let cells = take(tensors.values(), &UInt64Array::from_iter_values(places), None)?;
    let lists = |items: ArrayRef, length, nulls| -> Result<ArrayRef, ArrowError> {
        let item = Field::new_list_field(items.data_type().clone(), true).into();
        Ok(Arc::new(FixedSizeListArray::try_new(item, length, items, nulls)?))
    };
    lists(lists(cells, cols, None)?, rows, tensors.nulls().cloned())
}

struct Layout {
    rows: i32,
    cols: i32,
    /// How far apart neighbouring rows, and neighbouring columns, are stored.
    strides: [i32; 2],
}

impl Layout {
    fn of(field: &Field) -> Option<Self> {
        field.extension_type_name().filter(|&name| name == "arrow.fixed_shape_tensor")?;
        let metadata: Value = serde_json::from_str(field.extension_type_metadata()?).ok()?;
        let shape: [i32; 2] = serde_json::from_value(metadata["shape"].clone()).ok()?;
        let [outer, inner] = shape;
        // The shape is the stored one, which a permutation transposes.
        (outer > 0 && inner > 0).then(|| {
            if metadata["permutation"] == json!([1, 0]) {
                Self { rows: inner, cols: outer, strides: [1, inner] }
            } else {
                Self { rows: outer, cols: inner, strides: [inner, 1] }
            }
        })
    }
}
