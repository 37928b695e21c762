//! The columns that an output cannot hold, whatever their values.

use parquet::basic::LogicalType;
use parquet::schema::types::Type;

use crate::base::Result;
use crate::base::error::ParquetError;
use crate::read::parquet::ParquetFile;
use crate::read::parquet::column_type::ColumnType;
use crate::read::parquet::nesting::leaves;
use crate::read::parquet::period::has_unusual_periods;
use crate::read::parquet::stored_file::StoredColumn;

/// Refuses a column whose type the parquet crate can read past, but not write.
pub(super) fn check_is_writable(stored: &StoredColumn) -> Result<()> {
    let is_unknown = |logical: &LogicalType| matches!(logical, LogicalType::_Unknown { .. });
    if has_logical_type(&stored.column_type().stored, is_unknown) {
        let file = stored.file.name.clone();
        let column = stored.column_type().name().into();
        return Err(ParquetError::UnknownType { file, column }.into());
    }
    Ok(())
}

/// Refuses a file with a column whose values have no text here, and would be written as the codes
/// that store them. It looks only at each column whose place `is_written`.
pub(in crate::write) fn check_has_text(
    file: &ParquetFile,
    is_written: impl Fn(usize) -> bool,
) -> Result<()> {
    for (place, column) in file.stored.description.columns.iter().enumerate() {
        if is_written(place)
            && let Some(kind) = kind_without_text(column)
        {
            let file = file.stored.name.clone();
            let column = column.name().into();
            return Err(ParquetError::NoText { file, column, kind }.into());
        }
    }
    Ok(())
}

/// What a message calls the values of a column that have no text, if it has any.
fn kind_without_text(column: &ColumnType) -> Option<&'static str> {
    let is_variant = |logical: &LogicalType| matches!(logical, LogicalType::Variant(_));
    if has_logical_type(&column.stored, is_variant) {
        Some("variants")
    } else if leaves(&column.held).into_iter().any(has_unusual_periods) {
        Some("pandas periods of an unusual frequency")
    } else {
        None
    }
}

/// Whether a type, or any inside it, has a logical type that `is_sought`.
fn has_logical_type(stored: &Type, is_sought: fn(&LogicalType) -> bool) -> bool {
    let logical = stored.get_basic_info().logical_type_ref();
    if logical.is_some_and(is_sought) {
        return true;
    }
    if stored.is_primitive() {
        return false;
    }
    let fields = stored.get_fields();
    fields
        .iter()
        .any(|field| has_logical_type(field, is_sought))
}
