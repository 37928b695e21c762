//! Carries what other programs have noted in an input's footer over to the output, which has more
//! columns.
//!
//! A *note* is one key-value pair in a footer.

use std::ptr;

use super::pandas_note::pandas_note;
use crate::read::parquet::column_type::ColumnType;
use crate::read::parquet::description::Description;
use crate::read::parquet::notes::{Notes, PANDAS};

/// These notes list a file's columns, and would hide any others from their programs. Those programs
/// can do without them, so they are dropped.
const OTHER_SCHEMAS: [&str; 4] = [
    "org.apache.spark.sql.parquet.row.metadata",
    "parquet.avro.schema",
    "avro.schema",
    "iceberg.schema",
];

/// A column of the output, and the column of an input that it is from, if that is Parquet.
pub(super) struct NotedColumn<'a> {
    pub(super) column: &'a ColumnType,
    pub(super) origin: Option<InputColumn<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct InputColumn<'a> {
    pub(super) input: &'a Description,
    pub(super) place: usize,
}

/// The notes of an output with these `columns`. Where its inputs differ, the first one prevails.
pub(super) fn notes_for(columns: &[NotedColumn]) -> Notes {
    let mut inputs: Vec<&Description> = Vec::new();
    for column in columns {
        if let Some(origin) = column.origin
            && !inputs.iter().any(|&input| ptr::eq(input, origin.input))
        {
            inputs.push(origin.input);
        }
    }
    let mut notes = Notes::new();
    // The first input is added last, so that its notes replace those of the others.
    for input in inputs.iter().rev() {
        notes.extend(input.notes.clone());
    }
    for key in OTHER_SCHEMAS {
        notes.remove(key);
    }
    if let Some(note) = pandas_note(columns, &inputs) {
        notes.insert(PANDAS.into(), note);
    }
    notes
}
