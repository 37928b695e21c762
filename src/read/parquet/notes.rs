//! Carries what other programs have noted in an input's footer over to the output, which has more columns.

use std::ptr;
use std::sync::LazyLock;

use arrow_schema::DataType;
use regex::Regex;
use serde_json::{Value, json};

use super::column_type::ColumnType;
use super::description::{Description, Notes};

pub(crate) const PANDAS: &str = "pandas";
/// These notes list a file's columns, and their programs would see no others. They do without them.
const OTHER_SCHEMAS: [&str; 4] = [
    "org.apache.spark.sql.parquet.row.metadata",
    "parquet.avro.schema",
    "avro.schema",
    "iceberg.schema",
];

/// A column of the output, with its input and its place there if it is from Parquet.
pub(crate) struct NotedColumn<'a> {
    pub(crate) column: &'a ColumnType,
    pub(crate) origin: Option<(&'a Description, usize)>,
}

/// The notes of the output. Where its inputs differ, they are those of the first.
pub(crate) fn notes_for(columns: &[NotedColumn]) -> Notes {
    let mut inputs: Vec<&Description> = Vec::new();
    for (input, _) in columns.iter().filter_map(|column| column.origin) {
        if !inputs.iter().any(|&other| ptr::eq(other, input)) {
            inputs.push(input);
        }
    }
    let mut notes = Notes::new();
    for input in inputs.iter().rev() {
        notes.extend(input.notes.clone());
    }
    for key in OTHER_SCHEMAS {
        notes.remove(key);
    }
    let frames = Vec::from_iter(inputs.into_iter().filter_map(Frame::of));
    if !frames.is_empty() {
        notes.insert(PANDAS.into(), pandas_note(columns, &frames).to_string());
    }
    notes
}

/// An input that pandas wrote, and its note.
struct Frame<'a> {
    input: &'a Description,
    note: Value,
}

impl<'a> Frame<'a> {
    fn of(input: &'a Description) -> Option<Self> {
        let note: Value = serde_json::from_str(input.notes.get(PANDAS)?).ok()?;
        note["columns"].is_array().then_some(Self { input, note })
    }

    /// What the note says about a column, if that is from this input.
    fn entry_for(&self, column: &NotedColumn) -> Option<Value> {
        let (input, place) = column
            .origin
            .filter(|&(input, _)| ptr::eq(input, self.input))?;
        let name = input.columns[place].name();
        self.note["columns"]
            .as_array()?
            .iter()
            .find(|entry| entry["field_name"] == name)
            .cloned()
    }
}

/// The first frame's note, with an entry for every column.
///
/// pandas gives all labels of columns one type, which `column_indexes` has for each level of them. A result's label
/// is text, so a level of numbers becomes a mixed one, in which the input's labels stay numbers.
fn pandas_note(columns: &[NotedColumn], frames: &[Frame]) -> Value {
    let mut note = frames[0].note.clone();
    let levels = note["column_indexes"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    let index = note["index_columns"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    let mut entries = Vec::new();
    for column in columns {
        let name = column.column.name();
        if let Some(mut entry) = frames[0]
            .entry_for(column)
            .filter(|entry| entry["field_name"] == name)
        {
            if !index.contains(&entry["field_name"]) {
                entry["name"] = typed_label(&entry["name"], &levels);
            }
            entries.push(entry);
            continue;
        }
        let noted = frames.iter().find_map(|frame| frame.entry_for(column));
        let mut entry = noted.unwrap_or_else(|| plain_entry(column.column));
        entry["field_name"] = name.into();
        entry["name"] = added_label(name, levels.len()).into();
        entries.push(entry);
    }
    note["columns"] = entries.into();
    note["column_indexes"] = levels.iter().map(level_with_text).collect();
    note
}

/// Drops a pandas index that is a range. It is stored in no column, so rows in a new order would swap their labels.
pub(crate) fn drop_range_index(notes: &mut Notes) {
    let Some(text) = notes.get_mut(PANDAS) else {
        return;
    };
    let Ok(mut note) = serde_json::from_str::<Value>(text) else {
        return;
    };
    if let Some(Value::Array(index)) = note.get_mut("index_columns") {
        index.retain(Value::is_string);
        *text = note.to_string();
    }
}

fn plain_entry(column: &ColumnType) -> Value {
    let (pandas_type, numpy_type) = match column.held.data_type() {
        DataType::Int64 => ("int64", "int64"),
        DataType::Float64 => ("float64", "float64"),
        DataType::Utf8 => ("unicode", "object"),
        _ => ("object", "object"),
    };
    json!({"pandas_type": pandas_type, "numpy_type": numpy_type, "metadata": null})
}

/// With several levels, a label is a tuple as Python writes it.
fn added_label(name: &str, levels: usize) -> String {
    if levels <= 1 {
        return name.into();
    }
    format!("({}{})", Value::from(name), ", ''".repeat(levels - 1))
}

fn has_numbers(level: &Value) -> bool {
    let kind = level["pandas_type"].as_str().unwrap_or_default();
    ["int", "uint", "float", "bool"]
        .iter()
        .any(|start| kind.starts_with(start))
}

fn level_with_text(level: &Value) -> Value {
    let kind = level["pandas_type"].as_str().unwrap_or_default();
    if ["unicode", "string", "bytes", "mixed", "mixed-integer"].contains(&kind) {
        return level.clone();
    }
    let kind = if has_numbers(level) {
        "mixed-integer"
    } else {
        "mixed"
    };
    json!({
        "name": level["name"],
        "field_name": level["field_name"],
        "pandas_type": kind,
        "numpy_type": "object",
        "metadata": null,
    })
}

/// A label whose numbers are numbers. pandas writes them as text, and converts each level when it reads them.
fn typed_label(label: &Value, levels: &[Value]) -> Value {
    static STRING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*""#).expect("the pattern is valid")
    });
    let Some(text) = label.as_str().filter(|_| levels.iter().any(has_numbers)) else {
        return label.clone();
    };
    if levels.len() == 1 {
        return number(text).unwrap_or_else(|| label.clone());
    }
    let mut parts = Vec::new();
    for (found, level) in STRING.find_iter(text).zip(levels) {
        let unquoted = &text[found.start() + 1..found.end() - 1];
        parts.push(if has_numbers(level) && number(unquoted).is_some() {
            unquoted
        } else {
            found.as_str()
        });
    }
    if parts.len() == levels.len() {
        format!("({})", parts.join(", ")).into()
    } else {
        label.clone()
    }
}

/// A number or a boolean, as Python writes it.
fn number(text: &str) -> Option<Value> {
    let value: Value = serde_json::from_str(&text.to_lowercase()).ok()?;
    (value.is_number() || value.is_boolean()).then_some(value)
}
