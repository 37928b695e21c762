//! JSON, with an object for each row: as JSON Lines, or as one array.

use std::borrow::Cow;

use super::{Framing, OwnColumns, OwnRows, Writer, write_rows};
use crate::base::Result;
use crate::columns::{RecordBatch, TextKind, Values};
use crate::read::{Flaw, Header, Record, Records, field_string, result_name};

/// How the objects are put together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum JsonForm {
    Lines,
    Array,
}

pub(super) struct JsonWriter {
    form: JsonForm,
    /// The names of all the columns, and how many of them are the user's own.
    header: Header,
    own_columns: usize,
    /// Each name as a key, with its colon.
    keys: Vec<Vec<u8>>,
    /// Whether the input's own objects are written as they came, with the results as further
    /// members. If not, each of their keys needs a column.
    keeps_objects: bool,
}

impl JsonWriter {
    pub(super) fn new(form: JsonForm, own: OwnColumns, results: &[&str]) -> Result<Self> {
        own.check_have_text()?;
        let own_header = own.header();
        let header = own_header.with_results(results);
        Ok(Self {
            form,
            keys: header.names().iter().map(|name| key(name)).collect(),
            header,
            own_columns: own_header.len(),
            keeps_objects: matches!(own, OwnColumns::Of(table) if table.has_objects()),
        })
    }

    /// The user's objects, each with its text unchanged and with its `results` as further members.
    fn extended_objects(&self, records: &Records, places: &[usize], results: &[Values]) -> Vec<u8> {
        let mut out = Vec::new();
        for (row, &place) in places.iter().enumerate() {
            let record = records.get(place);
            let object = record.object().trim_ascii();
            // A line that was no object has no text here.
            let within_braces = object
                .get(1..object.len().saturating_sub(1))
                .unwrap_or_default();
            let members = within_braces.trim_ascii();
            self.open_object(row, &mut out);
            if !members.is_empty() {
                out.extend_from_slice(members);
                out.push(b',');
            }
            write_members(&self.result_keys(record), results, row, &mut out);
            self.close_object(&mut out);
        }
        out
    }

    /// The keys of the results in one object, which may have a key that the header lacks.
    fn result_keys(&self, record: Record) -> Cow<'_, [Vec<u8>]> {
        let is_new_key = |name: &str| record.new_keys().any(|key| key == name);
        let is_taken =
            |name: &str| is_new_key(name) || self.header.find_exact(name.as_bytes()).is_some();
        let mut keys = Cow::Borrowed(&self.keys[self.own_columns..]);
        for (column, name) in self.header.names()[self.own_columns..].iter().enumerate() {
            let name = field_string(name);
            if is_new_key(&name) {
                keys.to_mut()[column] = key(result_name(&name, is_taken).as_bytes());
            }
        }
        keys
    }

    #[inline(always)]
    fn open_object(&self, row: usize, out: &mut Vec<u8>) {
        if row > 0 {
            out.extend_from_slice(self.framing().gap(false).as_bytes());
        }
        out.push(b'{');
    }

    /// Replaces the comma after the last member.
    #[inline(always)]
    fn close_object(&self, out: &mut Vec<u8>) {
        out.pop_if(|last| *last == b',');
        out.push(b'}');
        if self.form == JsonForm::Lines {
            out.push(b'\n');
        }
    }
}

impl Writer for JsonWriter {
    fn header(&self) -> Vec<u8> {
        match self.form {
            JsonForm::Lines => Vec::new(),
            JsonForm::Array => b"[".into(),
        }
    }

    fn rows(&self, own: OwnRows, results: &RecordBatch) -> Vec<u8> {
        if let OwnRows::Of { records, places } = own
            && self.keeps_objects
        {
            return self.extended_objects(records, places, results.values());
        }
        let rows = own.count(results);
        let own = own.as_text(self.own_columns, rows);
        let own_bytes = own.iter().map(|column| column.text_bytes() + rows).sum();
        let (own_keys, result_keys) = self.keys.split_at(self.own_columns);
        write_rows(
            rows,
            results.values(),
            own_bytes,
            #[inline(always)]
            |row, out| {
                self.open_object(row, out);
                write_members(own_keys, &own, row, out);
                write_members(result_keys, results.values(), row, out);
                self.close_object(out);
            },
        )
    }

    fn footer(&self, has_rows: bool) -> Vec<u8> {
        match self.form {
            JsonForm::Lines => Vec::new(),
            JsonForm::Array if has_rows => b"\n]\n".into(),
            JsonForm::Array => b"]\n".into(),
        }
    }

    fn framing(&self) -> Framing {
        match self.form {
            JsonForm::Lines => Framing::ONE_LINE,
            JsonForm::Array => Framing::JsonArray,
        }
    }

    fn check(&self, own: &Records) -> Result<(), Flaw> {
        if !self.keeps_objects {
            own.check_keys()?;
        }
        own.check_text()
    }
}

/// Appends a member for one row's cell of each column, with a comma after it.
#[inline(always)]
fn write_members(keys: &[Vec<u8>], columns: &[Values], row: usize, out: &mut Vec<u8>) {
    for (key, column) in keys.iter().zip(columns) {
        out.extend_from_slice(key);
        if write_value(column, row, out).is_none() {
            out.extend_from_slice(b"null");
        }
        out.push(b',');
    }
}

/// Returns `None` if the cell is empty.
#[inline(always)]
fn write_value(column: &Values, row: usize, out: &mut Vec<u8>) -> Option<()> {
    match column {
        Values::Texts(texts) => {
            let text = texts.bytes(row)?;
            match texts.kind() {
                TextKind::Plain => write_plain_string(text, out),
                TextKind::Json => out.extend_from_slice(text),
                TextKind::Verbatim | TextKind::Escaped => write_string(text, out),
            }
        }
        Values::Categories { names, codes } => {
            write_plain_string(names[usize::from(codes[row])].as_bytes(), out)
        }
        numbers => numbers.write_number(row, out)?,
    }
    Some(())
}

/// Writes text that needs no escapes.
#[inline(always)]
fn write_plain_string(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    out.extend_from_slice(text);
    out.push(b'"');
}

fn write_string(text: &[u8], out: &mut Vec<u8>) {
    serde_json::to_writer(out, &field_string(text)).expect("writing to memory cannot fail");
}

fn key(name: &[u8]) -> Vec<u8> {
    let mut key = Vec::new();
    write_string(name, &mut key);
    key.push(b':');
    key
}
