//! Arrow's integers and lists of them as one array, for which no Python object is made.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, GenericListArray, OffsetSizeTrait, downcast_integer_array};
use arrow_schema::DataType;

use super::values::list_items;
use crate::results::{Cells, Column};

/// The rows of all the `pieces`, if they are integers or lists of one shape, and nothing is null.
pub fn of_pieces(pieces: &[ArrayRef]) -> Option<Column> {
    let row_shape = shape_of_first_row(pieces.first()?)?;
    let mut numbers = Vec::new();
    for piece in pieces {
        push_integers(piece, &row_shape, &mut numbers)?;
    }
    let mut shape = vec![pieces.iter().map(|piece| piece.len()).sum()];
    shape.extend(row_shape);
    Some(Column {
        cells: Cells::Integers(numbers),
        shape: Some(shape),
    })
}

/// The length of the first row's list, then that of its first item, and so on down to an integer.
fn shape_of_first_row(array: &dyn Array) -> Option<Vec<usize>> {
    if array.data_type().is_integer() {
        return Some(Vec::new());
    }
    if array.is_empty() {
        return None;
    }
    let items = list_items(array, 0)?;
    let mut shape = vec![items.len()];
    shape.extend(shape_of_first_row(&items)?);
    Some(shape)
}

/// Appends all the integers of an array. Returns `None` if one is null or too large, or if a row
/// does not have the `row_shape`.
fn push_integers(array: &dyn Array, row_shape: &[usize], numbers: &mut Vec<i64>) -> Option<()> {
    if array.null_count() > 0 {
        return None;
    }
    let Some((&width, item_shape)) = row_shape.split_first() else {
        // No level of lists is left, so these must be the integers.
        return downcast_integer_array!(
            array => push_widened(array.values(), numbers),
            _ => None,
        );
    };
    let all_items = match array.data_type() {
        DataType::FixedSizeList(..) => array.as_fixed_size_list().values().clone(),
        DataType::List(_) => items_of_equal_lists(array.as_list::<i32>(), width)?,
        DataType::LargeList(_) => items_of_equal_lists(array.as_list::<i64>(), width)?,
        _ => return push_list_by_list(array, width, item_shape, numbers),
    };
    push_integers(&all_items, item_shape, numbers)
}

/// Appends integers of any type. Returns `None` if one does not fit 64 signed bits.
fn push_widened<T: Copy + TryInto<i64>>(values: &[T], numbers: &mut Vec<i64>) -> Option<()> {
    numbers.reserve(values.len());
    for &value in values {
        numbers.push(value.try_into().ok()?);
    }
    Some(())
}

/// The items of all the lists, if each has `width` of them.
fn items_of_equal_lists<O: OffsetSizeTrait>(
    lists: &GenericListArray<O>,
    width: usize,
) -> Option<ArrayRef> {
    if lists.offsets().lengths().any(|length| length != width) {
        return None;
    }
    let start = lists.offsets()[0].as_usize();
    Some(lists.values().slice(start, lists.len() * width))
}

/// Appends the integers of list views, whose items need not follow each other.
fn push_list_by_list(
    lists: &dyn Array,
    width: usize,
    item_shape: &[usize],
    numbers: &mut Vec<i64>,
) -> Option<()> {
    for row in 0..lists.len() {
        let items = list_items(lists, row)?;
        if items.len() != width {
            return None;
        }
        push_integers(&items, item_shape, numbers)?;
    }
    Some(())
}
