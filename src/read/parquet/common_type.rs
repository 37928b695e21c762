//! The one type that a column gets when its rows come from several files.
//!
//! Files may differ in what no user takes for a type: whether a value may be null, how wide offsets or codes are,
//! and whether a column of nulls has a type at all. Any other difference would change a column, so it is refused.

use arrow_schema::{DataType, Field};
use parquet::basic::{LogicalType, Repetition};
use parquet::schema::types::{Type, TypePtr};

use super::column_type::{ColumnType, capacity};
use super::meaning::Meaning;
use super::nesting::{children, relabelled, with_children};
use crate::base::{Error, Result};

/// The type of a column so far, with the name of the file that gave it.
#[derive(Clone, Default)]
pub(crate) struct CommonType(Option<(ColumnType, String)>);

impl CommonType {
    /// Takes in the type that `file` gives the column. It is an error if no type can hold both.
    pub(crate) fn add(&mut self, column: &ColumnType, file: &str) -> Result<()> {
        let Some((so_far, first_file)) = &mut self.0 else {
            self.0 = Some((column.clone(), file.into()));
            return Ok(());
        };
        let Some(common) = common_type(so_far, column) else {
            let ours = so_far.type_name();
            let mut theirs = column.type_name();
            if ours == theirs {
                theirs = format!("another kind of {theirs}");
            }
            return Err(Error::Usage(format!(
                "the column {:?} is {ours} in {first_file} and {theirs} in {file}, but Parquet gives it one type: run them one at a time, or use --to csv or jsonl",
                column.name()
            )));
        };
        if so_far.is_null() {
            *first_file = file.into();
        }
        *so_far = common;
        Ok(())
    }

    pub(crate) fn get(&self) -> Option<&ColumnType> {
        self.0.as_ref().map(|(column, _)| column)
    }
}

fn common_type(first: &ColumnType, other: &ColumnType) -> Option<ColumnType> {
    common_field(&first.held, &other.held)?;
    let stored = common_stored(&first.stored, &other.stored)?;
    if first.hint.is_none() && other.hint.is_none() {
        return ColumnType::new(stored, None).ok();
    }
    let hint = common_field(
        &first.hint_or_default().ok()?,
        &other.hint_or_default().ok()?,
    )?;
    ColumnType::new(stored, Some(hint)).ok()
}

/// Only the shapes of the two types are compared here. Their fields say whether their values are alike.
fn common_stored(first: &TypePtr, other: &TypePtr) -> Option<TypePtr> {
    let is_null =
        |stored: &Type| stored.get_basic_info().logical_type_ref() == Some(&LogicalType::Unknown);
    if is_null(first) {
        return relabelled(other, first.name(), Repetition::OPTIONAL).ok();
    }
    if is_null(other) {
        return relabelled(first, first.name(), Repetition::OPTIONAL).ok();
    }
    let repetition = match (
        first.get_basic_info().repetition(),
        other.get_basic_info().repetition(),
    ) {
        (ours, theirs) if ours == theirs => ours,
        (Repetition::REPEATED, _) | (_, Repetition::REPEATED) => return None,
        _ => Repetition::OPTIONAL,
    };
    if first.is_primitive() && other.is_primitive() {
        return relabelled(first, first.name(), repetition).ok();
    }
    if first.is_primitive()
        || other.is_primitive()
        || first.get_fields().len() != other.get_fields().len()
    {
        return None;
    }
    let pairs = first.get_fields().iter().zip(other.get_fields());
    let fields = pairs
        .map(|(ours, theirs)| common_stored(ours, theirs))
        .collect::<Option<_>>()?;
    let group = Type::GroupType {
        basic_info: first.get_basic_info().clone(),
        fields,
    };
    relabelled(&group, first.name(), repetition).ok()
}

/// The field that can hold the values of two others, if they are alike.
pub(crate) fn common_field(first: &Field, other: &Field) -> Option<Field> {
    if first.data_type().is_null() {
        return Some(other.clone().with_name(first.name()).with_nullable(true));
    }
    if other.data_type().is_null() {
        return Some(first.clone().with_nullable(true));
    }
    if !are_alike(first.data_type(), other.data_type()) || !have_same_notes(first, other) {
        return None;
    }
    let pairs = children(first).into_iter().zip(children(other));
    let children = pairs
        .map(|(ours, theirs)| common_field(ours, theirs))
        .collect::<Option<_>>()?;
    let mut common = with_children(first, children);
    if let (DataType::Dictionary(ours, labels), DataType::Dictionary(theirs, _)) =
        (first.data_type(), other.data_type())
        && capacity(theirs) > capacity(ours)
    {
        common.set_data_type(DataType::Dictionary(theirs.clone(), labels.clone()));
    }
    Some(common.with_nullable(first.is_nullable() || other.is_nullable()))
}

/// Whether two types are the same to a user, leaving aside the types of the fields inside them.
fn are_alike(first: &DataType, other: &DataType) -> bool {
    use DataType::{
        Binary, BinaryView, Dictionary, FixedSizeList, LargeBinary, LargeList, List, Map, Struct,
        Timestamp,
    };
    match (first, other) {
        (Binary | LargeBinary | BinaryView, Binary | LargeBinary | BinaryView) => true,
        (List(_) | LargeList(_), List(_) | LargeList(_)) | (Map(..), Map(..)) => true,
        (FixedSizeList(_, ours), FixedSizeList(_, theirs)) => ours == theirs,
        (Dictionary(_, ours), Dictionary(_, theirs)) => are_alike(ours, theirs),
        (Struct(ours), Struct(theirs)) => ours
            .iter()
            .map(|field| field.name())
            .eq(theirs.iter().map(|field| field.name())),
        (Timestamp(our_unit, Some(ours)), Timestamp(their_unit, Some(theirs))) => {
            let is_utc = |zone: &str| zone == "UTC" || zone == "+00:00";
            our_unit == their_unit && (ours == theirs || (is_utc(ours) && is_utc(theirs)))
        }
        _ => first == other || (first.is_string() && other.is_string()),
    }
}

/// Whether two fields agree in the metadata that is part of a type, such as the categories of a polars Enum.
fn have_same_notes(first: &Field, other: &Field) -> bool {
    fn notes(field: &Field) -> impl Iterator<Item = (&String, &String)> {
        field.metadata().iter().filter(|(key, value)| {
            !value.is_empty()
                && (key.starts_with("ARROW:extension:") || key.starts_with("_PL_ENUM"))
        })
    }
    Meaning::of(first) == Meaning::of(other)
        && first.dict_is_ordered() == other.dict_is_ordered()
        && notes(first).eq(notes(other))
}
