//! Arrow's fixed-shape tensors.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, FixedSizeListArray, StructArray, UInt64Array};
use arrow_schema::{ArrowError, DataType, Field};
use arrow_select::take::{TakeOptions, take};
use serde_json::Value;

/// A column whose 2-D tensors, which may be fields of structs, are lists of rows. Any other column
/// is unchanged.
///
/// Arrow stores a tensor flat, with its shape in the field. Read as it is, 2x8 would pass for 4x4.
pub fn tensors_as_rows(field: &Field, column: &ArrayRef) -> Result<ArrayRef, ArrowError> {
    if let Some(structs) = column.as_struct_opt()
        && has_tensors(field)
    {
        return tensors_as_rows_in(structs);
    }
    if let Some(layout) = Layout::of(field)
        && let Some(tensors) = column.as_fixed_size_list_opt()
    {
        return layout.lists_of_rows(field.name(), tensors);
    }
    Ok(column.clone())
}

/// Whether a field holds 2-D tensors, or is a struct that has such a field at any depth.
fn has_tensors(field: &Field) -> bool {
    match field.data_type() {
        DataType::Struct(fields) => fields.iter().any(|field| has_tensors(field)),
        _ => Layout::of(field).is_some(),
    }
}

fn tensors_as_rows_in(structs: &StructArray) -> Result<ArrayRef, ArrowError> {
    let mut fields = Vec::new();
    let mut children = Vec::new();
    for (field, child) in structs.fields().iter().zip(structs.columns()) {
        let child = tensors_as_rows(field, child)?;
        fields.push(Field::clone(field).with_data_type(child.data_type().clone()));
        children.push(child);
    }
    let structs = StructArray::try_new(fields.into(), children, structs.nulls().cloned())?;
    Ok(Arc::new(structs))
}

/// Where the cells of a 2-D tensor are among its flat values.
struct Layout {
    rows: Axis,
    cols: Axis,
}

#[derive(Clone, Copy)]
struct Axis {
    length: i32,
    /// How far apart neighbours along the axis are stored.
    stride: i32,
}

impl Layout {
    /// The layout of a field's tensors, if it holds tensors that are grids.
    fn of(field: &Field) -> Option<Self> {
        if field.extension_type_name() != Some("arrow.fixed_shape_tensor") {
            return None;
        }
        let metadata: Value = serde_json::from_str(field.extension_type_metadata()?).ok()?;
        let stored_shape: Vec<i32> = serde_json::from_value(metadata["shape"].clone()).ok()?;
        // The permutation lists the stored axes in the order in which the user sees them.
        let permutation: Vec<usize> = serde_json::from_value(metadata["permutation"].clone())
            .unwrap_or_else(|_| (0..stored_shape.len()).collect());
        let mut axes = Vec::new();
        for number in permutation {
            axes.push(Axis::of(&stored_shape, number)?);
        }
        // An axis of length 1 beside two others is that of a channel or a batch.
        while axes.len() > 2 {
            let needless = axes.iter().position(|axis| axis.length == 1)?;
            axes.remove(needless);
        }
        match axes[..] {
            [rows, cols] => Some(Self { rows, cols }),
            _ => None,
        }
    }

    /// Each of the `tensors` as a list of its rows. `name` is their column's, for a message.
    fn lists_of_rows(
        &self,
        name: &str,
        tensors: &FixedSizeListArray,
    ) -> Result<ArrayRef, ArrowError> {
        let rows = self.rows.length;
        let cols = self.cols.length;
        let size = tensors.value_length();
        if rows.checked_mul(cols) != Some(size) {
            let cause =
                format!("the column {name:?} has {size} cells in each tensor of {rows}x{cols}");
            return Err(ArrowError::SchemaError(cause));
        }
        let places = self.places_of_cells(tensors.len());
        let options = TakeOptions { check_bounds: true };
        let cells = take(tensors.values(), &places, Some(options))?;
        let item_of =
            |items: &dyn Array| Field::new_list_field(items.data_type().clone(), true).into();
        let all_rows = FixedSizeListArray::try_new(item_of(&cells), cols, cells, None)?;
        let nulls = tensors.nulls().cloned();
        let grids =
            FixedSizeListArray::try_new(item_of(&all_rows), rows, Arc::new(all_rows), nulls)?;
        Ok(Arc::new(grids))
    }

    /// Where each cell of so many `tensors` is stored, for each tensor row by row.
    fn places_of_cells(&self, tensors: usize) -> UInt64Array {
        let mut within_tensor = Vec::new();
        for row in 0..self.rows.length {
            for col in 0..self.cols.length {
                within_tensor.push((row * self.rows.stride + col * self.cols.stride) as u64);
            }
        }
        let size = within_tensor.len();
        let mut places = Vec::with_capacity(tensors * size);
        for tensor in 0..tensors {
            let start = (tensor * size) as u64;
            places.extend(within_tensor.iter().map(|place| start + place));
        }
        places.into()
    }
}

impl Axis {
    /// The axis of this `number` in a `shape` whose last axis changes fastest.
    fn of(shape: &[i32], number: usize) -> Option<Self> {
        let length = *shape.get(number)?;
        if length <= 0 {
            return None;
        }
        let mut stride = 1_i32;
        for &later_length in &shape[number + 1..] {
            stride = stride.checked_mul(later_length)?;
        }
        Some(Self { length, stride })
    }
}
