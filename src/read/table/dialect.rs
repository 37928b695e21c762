//! The ways in which a table's records are written.

use std::sync::Arc;

use super::Object;
use super::json_document::value_length;
use crate::read::Format;
use crate::read::parquet::ParquetFile;
use crate::read::scan::{first_content, lines};

/// How a table's records are written.
#[derive(Clone)]
pub(crate) enum Dialect {
    Csv {
        delimiter: u8,
    },
    JsonLines,
    /// The items of one array.
    JsonArray,
    /// The members of one object that are records, as in `{"a": {"board": …}, "b": {"board": …}}`.
    /// The key of each is put in `name_column`.
    JsonMembers {
        name_column: String,
    },
    /// Values that follow each other, with line breaks anywhere.
    JsonValues,
    Parquet(Arc<ParquetFile>),
}

impl Dialect {
    /// The dialect of an input that starts with `head`, if that starts with a JSON object or an
    /// array of them.
    pub(in crate::read) fn of_json(head: &[u8]) -> Option<Self> {
        let text = head[first_content(head)..].trim_ascii_start();
        if let Some(items) = text.strip_prefix(b"[")
            && starts_with_object(items.trim_ascii_start())
        {
            return Some(Self::JsonArray);
        }
        if !starts_with_object(text) {
            return None;
        }
        if object_has_several_lines(text) {
            Some(Self::JsonValues)
        } else {
            Some(Self::JsonLines)
        }
    }

    pub(in crate::read) fn format(&self) -> Format {
        match self {
            Self::Csv { .. } => Format::Csv,
            Self::JsonLines => Format::Jsonl,
            Self::JsonArray | Self::JsonMembers { .. } | Self::JsonValues => Format::Json,
            Self::Parquet(_) => Format::Parquet,
        }
    }
}

fn starts_with_object(text: &[u8]) -> bool {
    text.strip_prefix(b"{")
        .is_some_and(|rest| matches!(rest.trim_ascii_start(), [b'"' | b'}', ..]))
}

/// Whether the object that `text` starts with goes on after its first line. An invalid object does
/// not count, because its first line is then taken for a bad record of JSON Lines. But a line that
/// is only `{` always counts.
fn object_has_several_lines(text: &[u8]) -> bool {
    let first_line = &text[lines(text).next().unwrap_or(0..text.len())];
    if first_line.trim_ascii_end() == b"{" {
        return true;
    }
    value_length(text)
        .is_some_and(|length| length > first_line.len() && Object::read(&text[..length]).is_ok())
}
