//! The note in which pandas describes a frame, extended to the columns of the output.
//!
//! The note is JSON. Its `columns` has an *entry* for each column, with the column's name in
//! Parquet as `field_name`, and its *label* in the frame as `name`. Its `index_columns` says what
//! the index is made of. Labels may have several *levels*, and its `column_indexes` gives each
//! level one type.

use std::ptr;
use std::sync::LazyLock;

use arrow_schema::DataType;
use regex::Regex;
use serde_json::{Value, json};

use super::notes::NotedColumn;
use crate::read::parquet::column_type::ColumnType;
use crate::read::parquet::description::Description;
use crate::read::parquet::notes::{Notes, PANDAS};

/// The types of the levels that can have text for a label.
const LEVELS_WITH_TEXT: [&str; 5] = ["unicode", "string", "bytes", "mixed", "mixed-integer"];
/// How the types of the levels whose labels are numbers start.
const LEVELS_OF_NUMBERS: [&str; 4] = ["int", "uint", "float", "bool"];

/// A string as Python writes it, in either kind of quotes.
static PYTHON_STRING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*""#).expect("the pattern is valid")
});

/// An input that pandas wrote, and its note.
struct Frame<'a> {
    input: &'a Description,
    note: Value,
}

impl<'a> Frame<'a> {
    fn of(input: &'a Description) -> Option<Self> {
        let note: Value = serde_json::from_str(input.notes.get(PANDAS)?).ok()?;
        if !note["columns"].is_array() {
            return None;
        }
        Some(Self { input, note })
    }

    /// The items of one of the note's lists. There are none if it lacks that.
    fn list(&self, key: &str) -> &[Value] {
        self.note[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn levels(&self) -> &[Value] {
        self.list("column_indexes")
    }

    /// The note's entry for a column of the output, if that is from this input.
    fn entry_for(&self, column: &NotedColumn) -> Option<Value> {
        let origin = column.origin?;
        if !ptr::eq(origin.input, self.input) {
            return None;
        }
        let name = self.input.columns[origin.place].name();
        let entries = self.list("columns");
        entries
            .iter()
            .find(|entry| entry["field_name"] == name)
            .cloned()
    }
}

/// The note for an output with these `columns`, if pandas wrote any of its `inputs`. It is the note
/// of the first of those, with an entry for every column.
///
/// A result's label is text, so a level of numbers becomes a mixed one, in which the input's labels
/// stay numbers.
pub(super) fn pandas_note(columns: &[NotedColumn], inputs: &[&Description]) -> Option<String> {
    let frames: Vec<Frame> = inputs.iter().copied().filter_map(Frame::of).collect();
    let first = frames.first()?;
    let mut note = first.note.clone();
    note["columns"] = columns
        .iter()
        .map(|column| output_entry(column, &frames))
        .collect();
    note["column_indexes"] = first.levels().iter().map(level_with_text).collect();
    Some(note.to_string())
}

/// The entry for a column of the output. A column of the first frame that keeps its name keeps its
/// label too. Any other is labelled with its name in the output.
fn output_entry(column: &NotedColumn, frames: &[Frame]) -> Value {
    let first = &frames[0];
    let name = column.column.name();
    if let Some(mut entry) = first.entry_for(column)
        && entry["field_name"] == name
    {
        let is_index = first.list("index_columns").contains(&entry["field_name"]);
        if !is_index {
            entry["name"] = label_with_numbers(&entry["name"], first.levels());
        }
        return entry;
    }
    let noted = frames.iter().find_map(|frame| frame.entry_for(column));
    let mut entry = noted.unwrap_or_else(|| plain_entry(column.column));
    entry["field_name"] = name.into();
    entry["name"] = added_label(name, first.levels().len()).into();
    entry
}

/// Drops a pandas index that is a range. It is stored in no column, so rows in a new order would
/// swap their labels.
pub(super) fn drop_range_index(notes: &mut Notes) {
    let Some(text) = notes.get_mut(PANDAS) else {
        return;
    };
    let Ok(mut note) = serde_json::from_str::<Value>(text) else {
        return;
    };
    if let Some(Value::Array(index)) = note.get_mut("index_columns") {
        // A stored part of the index is the name of its column, and a range is an object.
        index.retain(Value::is_string);
        *text = note.to_string();
    }
}

/// The entry for a column that pandas has not described, without its names.
fn plain_entry(column: &ColumnType) -> Value {
    let (pandas_type, numpy_type) = match column.held.data_type() {
        DataType::Int64 => ("int64", "int64"),
        DataType::Float64 => ("float64", "float64"),
        DataType::Utf8 => ("unicode", "object"),
        _ => ("object", "object"),
    };
    json!({"pandas_type": pandas_type, "numpy_type": numpy_type, "metadata": null})
}

/// The label of a new column. With several levels, it is a tuple as Python writes it, in which the
/// later levels are empty.
fn added_label(name: &str, levels: usize) -> String {
    if levels <= 1 {
        return name.into();
    }
    let quoted = Value::from(name);
    let later_levels = ", ''".repeat(levels - 1);
    format!("({quoted}{later_levels})")
}

fn type_of(level: &Value) -> &str {
    level["pandas_type"].as_str().unwrap_or_default()
}

fn has_numbers(level: &Value) -> bool {
    LEVELS_OF_NUMBERS
        .iter()
        .any(|start| type_of(level).starts_with(start))
}

/// A level that can have text for a label, besides the labels that this `level` has.
fn level_with_text(level: &Value) -> Value {
    if LEVELS_WITH_TEXT.contains(&type_of(level)) {
        return level.clone();
    }
    let pandas_type = if has_numbers(level) {
        "mixed-integer"
    } else {
        "mixed"
    };
    json!({
        "name": level["name"],
        "field_name": level["field_name"],
        "pandas_type": pandas_type,
        "numpy_type": "object",
        "metadata": null,
    })
}

/// A label in which the numbers are not in quotes. pandas writes them as text and converts them by
/// the type of their level, which it cannot do once that is mixed.
fn label_with_numbers(label: &Value, levels: &[Value]) -> Value {
    let Some(text) = label.as_str() else {
        return label.clone();
    };
    if !levels.iter().any(has_numbers) {
        return label.clone();
    }
    let converted = if levels.len() == 1 {
        number(text)
    } else {
        tuple_with_numbers(text, levels)
    };
    converted.unwrap_or_else(|| label.clone())
}

/// Unquotes the numbers in a `tuple` as Python writes it, if that has a string for every level.
fn tuple_with_numbers(tuple: &str, levels: &[Value]) -> Option<Value> {
    let mut strings = PYTHON_STRING.find_iter(tuple);
    let mut parts = Vec::new();
    for level in levels {
        let quoted = strings.next()?.as_str();
        let unquoted = &quoted[1..quoted.len() - 1];
        if has_numbers(level) && number(unquoted).is_some() {
            parts.push(unquoted);
        } else {
            parts.push(quoted);
        }
    }
    Some(format!("({})", parts.join(", ")).into())
}

/// Reads a number or a boolean as Python writes it.
fn number(text: &str) -> Option<Value> {
    match serde_json::from_str(&text.to_lowercase()) {
        Ok(value @ (Value::Number(_) | Value::Bool(_))) => Some(value),
        _ => None,
    }
}
