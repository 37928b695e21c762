//! The options of a run as flags and text, whichever front end they came from.
//!
//! Each job's options are one struct, which serde writes out under the names of their flags. So a
//! new field is a part of a run's identity, and is passed on by `bench`, with no further code.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

/// An option that does not have its default value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Given {
    /// A flag that takes no value.
    Switch,
    Value(String),
}

/// Each of these `options` that is given, by its flag. One that is `None`, false or an empty list
/// counts as not given.
pub(crate) fn given_options(options: &impl Serialize) -> BTreeMap<String, Given> {
    let Ok(Value::Object(fields)) = serde_json::to_value(options) else {
        unreachable!("the options of a job are a struct");
    };
    let mut given = BTreeMap::new();
    for (name, value) in fields {
        let value = match value {
            Value::Null | Value::Bool(false) => continue,
            Value::Array(items) if items.is_empty() => continue,
            Value::Bool(true) => Given::Switch,
            other => Given::Value(as_text(&other)),
        };
        given.insert(format!("--{name}"), value);
    }
    given
}

/// The arguments that give the command these `options`.
pub(crate) fn as_arguments(options: &impl Serialize) -> Vec<String> {
    let mut arguments = Vec::new();
    for (flag, given) in given_options(options) {
        arguments.push(match given {
            Given::Switch => flag,
            Given::Value(value) => format!("{flag}={value}"),
        });
    }
    arguments
}

/// A value as a user would write it.
fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_text).collect::<Vec<_>>().join(","),
        // JSON would write 0 as 0.0.
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}
