//! Apache Parquet as input. `absent.rs` stands in for this module in a build without the feature
//! `parquet`.
//!
//! A user's own columns are written as they were stored: with the same Parquet type, the same hint
//! for Arrow's readers and the same categories. In between, their values are *held* in Arrow types
//! that lose nothing. The modules that are open to the crate are those that writing needs too.

mod as_json;
pub(crate) mod column_type;
pub(crate) mod common_field;
pub(crate) mod convert;
mod decoders;
pub(crate) mod description;
pub(crate) mod hints;
pub(crate) mod meaning;
pub(crate) mod nesting;
pub(crate) mod notes;
pub(crate) mod period;
mod read;
mod shared_file;
pub(crate) mod source;
pub(crate) mod stored_file;
pub(crate) mod stored_type;
pub(crate) mod tensor;
mod times;
pub(crate) mod typed;

pub(crate) use read::ParquetFile;
pub(crate) use typed::{TypedColumn, TypedRows};
