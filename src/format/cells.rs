//! Rows of CSV or JSON Lines, a cell at a time.

use std::borrow::Cow;

use super::jsonl::json_text;
use super::snippet::NUMBERS;
use super::{Cases, Format, Layout, Output};
use crate::{Error, Result};

#[inline(always)]
pub(crate) fn write_number(number: u64, out: &mut Vec<u8>) {
    match number {
        ..100 => NUMBERS[number as usize].write(out),
        _ => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

/// Appends a field of user text. The csv crate's writer costs more than the rest of a row, so it
/// gets only the fields that need it.
fn write_csv_field(field: &[u8], out: &mut Vec<u8>) {
    if !field.iter().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r')) {
        return out.extend_from_slice(field);
    }
    let mut writer = csv::WriterBuilder::new().buffer_capacity(2 * field.len() + 4).from_writer(&mut *out);
    writer
        .write_record([field])
        .ok()
        .and_then(|()| writer.flush().ok())
        .expect("writing to memory cannot fail");
    drop(writer);
    out.pop();
}

/// Text with a leading `'` if a spreadsheet would run it as a formula.
pub(crate) fn defused(text: &[u8]) -> Cow<'_, [u8]> {
    let is_formula = text.first().is_some_and(|first| b"=+-@\t\r".contains(first));
    if is_formula { [b"'", text].concat().into() } else { text.into() }
}

/// Appends a JSON string. Text that is not UTF-8 is taken as Windows-1252, as spreadsheets save it.
fn write_json_string(text: &[u8], out: &mut Vec<u8>) {
    let text = str::from_utf8(text)
        .map_or_else(|_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(text).0, Cow::from);
    serde_json::to_writer(out, &text).expect("writing to memory cannot fail");
}

fn json_key(name: &[u8]) -> Vec<u8> {
    let mut key = Vec::new();
    write_json_string(name, &mut key);
    key.push(b':');
    key
}

/// `name`, with `result_` in front for as long as it is taken.
fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let names = std::iter::successors(Some(name.to_owned()), |name| Some(format!("result_{name}")));
    names.into_iter().find(|name| !is_taken(name)).unwrap_or_default()
}

/// The columns of a result: an input's own, and then ours.
pub(crate) struct Columns {
    is_json: bool,
    own: Vec<Vec<u8>>,
    own_keys: Vec<Vec<u8>>,
    is_from_json: bool,
    names: Vec<String>,
    keys: Vec<Vec<u8>>,
}

impl Columns {
    /// `output` is CSV or JSON Lines. With no `layout` there are no own columns.
    pub(crate) fn new(output: Output, layout: Option<&Layout>, names: &[&str]) -> Self {
        let own = layout.and_then(|layout| layout.header.clone()).unwrap_or_default();
        let mut taken: Vec<String> = own.iter().map(|name| super::plain_name(name)).collect();
        for name in names {
            taken.push(free_name(name, |name| taken.iter().any(|taken| taken == name)));
        }
        let names = taken.split_off(own.len());
        Self {
            is_json: output == Output::Jsonl,
            own_keys: own.iter().map(|name| json_key(name)).collect(),
            own,
            is_from_json: layout.is_some_and(|layout| layout.format == Format::Jsonl),
            keys: names.iter().map(|name| json_key(name.as_bytes())).collect(),
            names,
        }
    }

    /// The header row, which JSON Lines has none of.
    pub(crate) fn header(&self) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        if !self.is_json {
            let own = self.own.iter().map(|name| if self.is_from_json { defused(name) } else { name.into() });
            let names = own.chain(self.names.iter().map(|name| name.as_bytes().into()));
            writer.write_record(names).expect("writing to memory cannot fail");
        }
        writer.into_inner().unwrap_or_default()
    }

    /// Begins a row that has no own columns.
    #[inline(always)]
    pub(crate) fn row<'r>(&'r self, out: &'r mut Vec<u8>) -> Row<'r> {
        let start = out.len();
        if self.is_json {
            out.push(b'{');
        }
        Row { is_json: self.is_json, keys: Cow::Borrowed(&self.keys), next: 0, start, out }
    }

    /// Begins the row of a case, with its own columns. `file` is for an error.
    #[inline(always)]
    pub(crate) fn row_of<'r>(
        &'r self,
        cases: &Cases,
        index: usize,
        file: &str,
        out: &'r mut Vec<u8>,
    ) -> Result<Row<'r>> {
        let mut row = self.row(out);
        if !self.own.is_empty() {
            self.write_own(cases, index, file, &mut row)?;
        }
        Ok(row)
    }

    fn write_own(&self, cases: &Cases, index: usize, file: &str, row: &mut Row) -> Result<()> {
        let strays = &cases.stray_keys[cases.stray_keys.partition_point(|stray| stray.case < index)..];
        let strays = &strays[..strays.partition_point(|stray| stray.case == index)];
        if self.is_json && self.is_from_json {
            let object = cases.text[cases.objects[index].clone()].trim_ascii();
            let members = object.get(1..object.len().saturating_sub(1)).unwrap_or_default().trim_ascii();
            row.out.extend_from_slice(members);
            row.out.extend((!members.is_empty()).then_some(b','));
            for (at, name) in self
                .names
                .iter()
                .enumerate()
                .filter(|(_, name)| strays.iter().any(|stray| stray.key == **name))
            {
                let is_taken = |name: &str| {
                    strays.iter().any(|stray| stray.key == name)
                        || self.own.iter().any(|own| own == name.as_bytes())
                };
                row.keys.to_mut()[at] = json_key(free_name(name, is_taken).as_bytes());
            }
            return Ok(());
        }
        if let Some(stray) = strays.first() {
            let cause = format!(
                "the key {:?} is in none of the first records, so CSV has no column for it: use --to jsonl",
                stray.key
            );
            return Err(Error::Input { file: file.into(), line: stray.line, cause });
        }
        for (key, column) in self.own_keys.iter().zip(index * self.own.len()..) {
            let field = &cases.fields[column];
            match (self.is_json, self.is_from_json) {
                (true, _) => {
                    row.out.extend_from_slice(key);
                    write_json_string(field, row.out);
                }
                (false, true) if field.starts_with(b"\"") => {
                    write_csv_field(&defused(&json_text(field)), row.out)
                }
                (false, true) => write_csv_field(&json_text(field), row.out),
                (false, false) => write_csv_field(field, row.out),
            }
            row.out.push(b',');
        }
        Ok(())
    }
}

/// A row being written. Give it a cell for each of our columns, and then end it.
pub(crate) struct Row<'r> {
    is_json: bool,
    keys: Cow<'r, [Vec<u8>]>,
    next: usize,
    start: usize,
    out: &'r mut Vec<u8>,
}

impl Row<'_> {
    #[inline(always)]
    fn cell(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        if self.is_json {
            self.out.extend_from_slice(&self.keys[self.next]);
            self.next += 1;
        }
        write(self.out);
        self.out.push(b',');
    }

    /// A cell that does not apply.
    #[inline(always)]
    pub(crate) fn empty(&mut self) {
        if self.is_json { self.cell(|out| out.extend_from_slice(b"null")) } else { self.out.push(b',') }
    }

    #[inline(always)]
    pub(crate) fn number(&mut self, number: Option<impl Into<u64>>) {
        match number {
            Some(number) => self.cell(|out| write_number(number.into(), out)),
            None => self.empty(),
        }
    }

    /// A number that is already in digits.
    pub(crate) fn digits(&mut self, digits: Option<String>) {
        match digits {
            Some(digits) => self.cell(|out| out.extend_from_slice(digits.as_bytes())),
            None => self.empty(),
        }
    }

    /// Our own text, which needs no quoting or escaping.
    #[inline(always)]
    pub(crate) fn word(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        if !self.is_json {
            return self.cell(write);
        }
        self.cell(
            #[inline(always)]
            |out| {
                out.push(b'"');
                write(out);
                out.push(b'"');
            },
        );
    }

    /// Text from the user, which stays text.
    pub(crate) fn text(&mut self, text: &str) {
        if self.is_json {
            self.cell(|out| write_json_string(text.as_bytes(), out));
        } else {
            self.cell(|out| write_csv_field(&defused(text.as_bytes()), out));
        }
    }

    #[inline(always)]
    pub(crate) fn end(self) {
        self.out.pop();
        if self.is_json {
            self.out.push(b'}');
        } else if self.out.len() == self.start {
            // Readers skip an empty line, so a lone empty cell is quoted.
            self.out.extend_from_slice(b"\"\"");
        }
        self.out.push(b'\n');
    }
}
