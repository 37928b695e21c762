//! The one type that a column gets when its rows come from several files.
//!
//! Types that differ in more than [`common_field`] allows are refused, since one type for both
//! would change a column.
//!
//! A column's type has three parts: the *stored* type in Parquet's own terms, perhaps a *hint* for
//! Arrow's readers, and the Arrow field in which its values are *held* in memory.

use parquet::basic::{LogicalType, Repetition};
use parquet::schema::types::{Type, TypePtr};

use super::output_type::relabelled;
use crate::base::Result;
use crate::base::error::ParquetError;
use crate::read::parquet::column_type::ColumnType;
use crate::read::parquet::common_field::common_field;

/// The type of a column in the files so far.
#[derive(Default)]
pub(super) struct CommonType {
    so_far: Option<ColumnType>,
    /// The first file in which the column has a type other than that of nulls, for a message.
    first_file: String,
}

impl CommonType {
    /// Takes in the type that `file` gives the column. It is an error if no type can hold both
    /// that and the type so far.
    pub(super) fn add(&mut self, column: &ColumnType, file: &str) -> Result<()> {
        let Some(so_far) = &self.so_far else {
            self.so_far = Some(column.clone());
            self.first_file = file.into();
            return Ok(());
        };
        let Some(common) = common_type(so_far, column) else {
            let first_type = so_far.type_name();
            let mut other_type = column.type_name();
            if other_type == first_type {
                other_type = format!("another kind of {other_type}");
            }
            let mistake = ParquetError::TwoTypes {
                column: column.name().into(),
                first_type,
                first_file: self.first_file.clone(),
                other_type,
                other_file: file.into(),
            };
            return Err(mistake.into());
        };
        if so_far.is_null() {
            self.first_file = file.into();
        }
        self.so_far = Some(common);
        Ok(())
    }

    /// The type, unless none has been added.
    pub(super) fn finish(self) -> Option<ColumnType> {
        self.so_far
    }
}

/// The type that can hold the values of two others, if there is one.
fn common_type(first: &ColumnType, other: &ColumnType) -> Option<ColumnType> {
    // This is only a check. Held fields with nothing in common hold different kinds of value.
    common_field(&first.held, &other.held)?;
    let stored = common_stored(&first.stored, &other.stored)?;
    if first.hint.is_none() && other.hint.is_none() {
        return ColumnType::new(stored, None).ok();
    }
    let first_hint = first.hint_or_default().ok()?;
    let other_hint = other.hint_or_default().ok()?;
    let hint = common_field(&first_hint, &other_hint)?;
    ColumnType::new(stored, Some(hint)).ok()
}

/// The stored type that can hold two others, whose values are known to be alike. Only how they are
/// nested is compared here.
fn common_stored(first: &TypePtr, other: &TypePtr) -> Option<TypePtr> {
    let name = first.name();
    if is_null(first) {
        return relabelled(other, name, Repetition::OPTIONAL).ok();
    }
    if is_null(other) {
        return relabelled(first, name, Repetition::OPTIONAL).ok();
    }
    let repetition = common_repetition(first, other)?;
    if first.is_primitive() && other.is_primitive() {
        return relabelled(first, name, repetition).ok();
    }
    if first.is_primitive() || other.is_primitive() {
        return None;
    }
    if first.get_fields().len() != other.get_fields().len() {
        return None;
    }
    let mut fields = Vec::new();
    for (ours, theirs) in first.get_fields().iter().zip(other.get_fields()) {
        fields.push(common_stored(ours, theirs)?);
    }
    let basic_info = first.get_basic_info().clone();
    relabelled(&Type::GroupType { basic_info, fields }, name, repetition).ok()
}

/// Parquet calls the type of a column of nulls unknown.
fn is_null(stored: &Type) -> bool {
    stored.get_basic_info().logical_type_ref() == Some(&LogicalType::Unknown)
}

/// Parquet's *repetition* says whether a field is required, optional or repeated. A required and an
/// optional field are together optional, but a repeated one goes only with another.
fn common_repetition(first: &Type, other: &Type) -> Option<Repetition> {
    let ours = first.get_basic_info().repetition();
    let theirs = other.get_basic_info().repetition();
    if ours == theirs {
        Some(ours)
    } else if ours == Repetition::REPEATED || theirs == Repetition::REPEATED {
        None
    } else {
        Some(Repetition::OPTIONAL)
    }
}
