//! The columns that an output cannot hold, whatever their values.

use parquet::basic::LogicalType;
use parquet::schema::types::Type;

use crate::base::{Error, Result};
use crate::read::parquet::ParquetFile;
use crate::read::parquet::nesting::leaves;
use crate::read::parquet::period::has_unusual_periods;
use crate::read::parquet::stored_file::StoredColumn;

/// Refuses a column whose type the parquet crate can read past, but not write.
pub(super) fn check_is_writable(column: &StoredColumn) -> Result<()> {
    if any_part(&column.column_type().stored, |logical| {
        matches!(logical, LogicalType::_Unknown { .. })
    }) {
        return Err(Error::Usage(format!(
            "{}: the column {:?} has a type of Parquet that is newer than this slidemill, which cannot write it: leave the column out of the input",
            column.file.name,
            column.column_type().name()
        )));
    }
    Ok(())
}

/// Refuses a file with a column whose values have no text here, and would be written as the codes that store them.
pub(crate) fn check_has_text(file: &ParquetFile) -> Result<()> {
    for column in &file.stored.description.columns {
        let kind = if any_part(&column.stored, |logical| {
            matches!(logical, LogicalType::Variant(_))
        }) {
            "variants"
        } else if leaves(&column.held).into_iter().any(has_unusual_periods) {
            "pandas periods of an unusual frequency"
        } else {
            continue;
        };
        return Err(Error::Usage(format!(
            "{}: the column {:?} holds {kind}, which slidemill cannot write as text: use --to parquet",
            file.stored.name,
            column.name()
        )));
    }
    Ok(())
}

/// Whether a type, or any inside it, has a logical type that `is_sought`.
fn any_part(stored: &Type, is_sought: fn(&LogicalType) -> bool) -> bool {
    stored
        .get_basic_info()
        .logical_type_ref()
        .is_some_and(is_sought)
        || (stored.is_group()
            && stored
                .get_fields()
                .iter()
                .any(|field| any_part(field, is_sought)))
}
