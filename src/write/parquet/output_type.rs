//! The types of an output's columns, which are made from Arrow's or adapted from an input's.
//!
//! A column's type has three parts: the *stored* type in Parquet's own terms, perhaps a *hint* for
//! Arrow's readers, and the Arrow field in which its values are *held* in memory. A stored type's
//! *repetition* says whether it is required, optional or repeated.

use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema};
use parquet::arrow::ArrowSchemaConverter;
use parquet::basic::Repetition;
use parquet::errors::Result;
use parquet::schema::types::{Type, TypePtr};

use crate::read::parquet::column_type::{ColumnType, inferred_field};
use crate::read::parquet::common_field::most_categories;
use crate::read::parquet::meaning::Meaning;
use crate::read::parquet::nesting::map_fields;

impl ColumnType {
    /// The type of a column that did not come from Parquet, and may have nulls.
    pub(super) fn plain(name: &str, data_type: &DataType) -> Result<Self> {
        Self::of_field(&Field::new(name, data_type.clone(), true))
    }

    /// The type that the parquet crate stores a field in. It has a hint only if it needs one.
    pub(super) fn of_field(field: &Field) -> Result<Self> {
        let schema = ArrowSchemaConverter::new().convert(&Schema::new(vec![field.clone()]))?;
        let stored = schema.root_schema().get_fields()[0].clone();
        if inferred_field(stored.clone(), None)?.data_type() == field.data_type() {
            Self::new(stored, None)
        } else {
            Self::new(stored, Some(field.clone()))
        }
    }

    /// Whether it can hold nothing but nulls.
    pub(super) fn is_null(&self) -> bool {
        self.held.data_type().is_null()
    }

    /// Whether its hint makes the whole column a dictionary, with labels of any type.
    pub(super) fn is_hinted_as_dictionary(&self) -> bool {
        let hinted_type = self.hint.as_ref().map(Field::data_type);
        matches!(hinted_type, Some(DataType::Dictionary(..)))
    }

    /// Its hint, or else one that says no more than its stored type does.
    pub(super) fn hint_or_default(&self) -> Result<Field> {
        match &self.hint {
            Some(hint) => Ok(hint.clone()),
            None => inferred_field(self.stored.clone(), None),
        }
    }

    /// This type for a column with another `name`.
    pub(super) fn renamed(&self, name: &str) -> Result<Self> {
        let repetition = self.stored.get_basic_info().repetition();
        let hint = self.hint.clone().map(|hint| hint.with_name(name));
        Self::new(relabelled(&self.stored, name, repetition)?, hint)
    }

    /// This type for a column with another `name`, and with room for nulls.
    pub(super) fn renamed_with_nulls(&self, name: &str) -> Result<Self> {
        let nullable = |field: &Field| field.clone().with_name(name).with_nullable(true);
        // The oldest form of list cannot be null, so it takes the standard form.
        if self.stored.get_basic_info().repetition() == Repetition::REPEATED {
            return Self::of_field(&nullable(&self.held));
        }
        let stored = relabelled(&self.stored, name, Repetition::OPTIONAL)?;
        Self::new(stored, self.hint.as_ref().map(nullable))
    }

    /// Widens the integers that number the categories of one `leaf` in the hint, if they cannot
    /// tell so many `categories` apart. Leaves are the innermost fields, and are numbered depth
    /// first.
    pub(super) fn make_room_for(&mut self, leaf: usize, categories: usize) {
        let Some(hint) = &mut self.hint else {
            return;
        };
        *hint = map_fields(hint, |number, field| {
            if number == leaf
                && let DataType::Dictionary(codes, labels) = field.data_type()
                && most_categories(codes) < categories
            {
                let wider = DataType::Dictionary(codes_for(categories).into(), labels.clone());
                return field.clone().with_data_type(wider);
            }
            field.clone()
        });
    }

    /// Its type, for a message.
    pub(super) fn type_name(&self) -> String {
        if self.is_hinted_as_dictionary() {
            "categorical".into()
        } else {
            Meaning::type_name(&self.held)
        }
    }
}

/// A type of codes for more `categories` than one byte tells apart.
fn codes_for(categories: usize) -> DataType {
    if categories <= most_categories(&DataType::Int16) {
        DataType::Int16
    } else {
        DataType::Int32
    }
}

/// A copy of a Parquet type with another name and repetition.
pub(super) fn relabelled(stored: &Type, name: &str, repetition: Repetition) -> Result<TypePtr> {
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
    Ok(Arc::new(rebuilt))
}
