//! Writes record batches as CSV, as JSON Lines, or as the entries of a Parquet journal. A JSON array is made
//! from JSON Lines on its way out.

use std::borrow::Cow;
use std::io::Write;

use super::Output;
use super::parquet::{JournalWriter, OwnTypes, check_has_text};
use crate::base::text::starts_formula;
use crate::base::{Result, cpu};
use crate::columns::{RecordBatch, TextKind, Texts, Values};
use crate::read::{Dialect, Header, Record, Records, Table, field_string, json_text, result_name};

/// Writes rows that have an input's own columns, if it has any, and then some results.
pub(crate) struct TableWriter {
    output: Output,
    /// The names of all the columns, and how many of them are the input's own.
    header: Header,
    own: usize,
    /// Whether the own columns come from JSON.
    is_from_json: bool,
    /// The input, if its columns are all the own ones.
    table: Option<Table>,
    /// Each name as a JSON key, with its colon.
    keys: Vec<Vec<u8>>,
    /// What makes the entries, if the output is Parquet.
    journal: Option<Box<JournalWriter>>,
}

/// One input of a join.
pub(crate) struct JoinedInput<'a> {
    pub(crate) name: &'a str,
    pub(crate) table: &'a Table,
    /// Each of its columns that is written, with its place in the output.
    pub(crate) columns: Vec<(usize, usize)>,
}

impl TableWriter {
    /// `output` is any table. A result whose name is taken gets a prefix.
    pub(crate) fn new(output: Output, own: Option<&Table>, results: &[&str]) -> Self {
        let own_header = own.map(|table| table.header().own()).unwrap_or_default();
        let mut writer = Self::after(
            output,
            &own_header,
            own.is_some_and(Table::is_json),
            results,
        );
        writer.table = own.cloned();
        if output == Output::Parquet {
            writer.journal = Some(
                JournalWriter::new(writer.header.strings(), own.and_then(Table::parquet)).into(),
            );
        }
        writer
    }

    /// The same, for own columns that are not those of one table.
    pub(crate) fn after(
        output: Output,
        own: &Header,
        is_from_json: bool,
        results: &[&str],
    ) -> Self {
        let header = own.with_results(results);
        let keys = header.names().iter().map(|name| json_key(name)).collect();
        let journal =
            (output == Output::Parquet).then(|| JournalWriter::new(header.strings(), None).into());
        Self {
            output,
            header,
            own: own.len(),
            is_from_json,
            table: None,
            keys,
            journal,
        }
    }

    /// The same, for own columns that a join takes from some `inputs`. It is an error if it could not keep one.
    pub(crate) fn joining(
        output: Output,
        own: &Header,
        inputs: &[JoinedInput],
        results: &[&str],
    ) -> Result<Self> {
        let is_from_json = inputs.iter().any(|input| input.table.is_json());
        let mut writer = Self::after(output, own, is_from_json, results);
        if output != Output::Parquet {
            for file in inputs.iter().filter_map(|input| input.table.parquet()) {
                check_has_text(file)?;
            }
            return Ok(writer);
        }
        let mut types = OwnTypes::default();
        for input in inputs {
            input
                .table
                .add_types(input.name, input.columns.iter().copied(), &mut types)?;
        }
        writer.journal = Some(JournalWriter::joining(writer.header.strings(), types)?.into());
        Ok(writer)
    }

    /// Refuses an input with an own column that has no text, unless the output is Parquet.
    pub(crate) fn check_own_columns(&self) -> Result<()> {
        match self.table.as_ref().and_then(Table::parquet) {
            Some(file) if self.journal.is_none() => check_has_text(file),
            _ => Ok(()),
        }
    }

    /// The header row. JSON has none.
    pub(crate) fn header(&self) -> Vec<u8> {
        if let Some(journal) = &self.journal {
            return journal.header();
        }
        let kind = if self.is_from_json {
            TextKind::Escaped
        } else {
            TextKind::Verbatim
        };
        let as_column = |name: &Vec<u8>| {
            Values::Texts(Texts::build(kind, [name], |name, out| {
                out.write_all(name).ok()
            }))
        };
        let names = self
            .header
            .names()
            .iter()
            .filter(|_| !self.output.is_json())
            .map(as_column);
        self.write(&Vec::from_iter(names))
    }

    /// Whether it writes each JSON object as it came. If not, every key needs a column.
    pub(crate) fn keeps_objects(&self) -> bool {
        self.output.is_json() && self.table.as_ref().is_some_and(Table::has_objects)
    }

    /// One of an input's own columns, as this writer needs it.
    pub(crate) fn own_column(&self, records: &Records, column: usize, rows: &[usize]) -> Values {
        if self.journal.is_some()
            && let Some(typed) = records.typed.column(column, rows)
        {
            return Values::typed(typed, rows.len());
        }
        records.column(column, rows.iter().copied())
    }

    /// Whether one of the output's columns has a type from an input of Parquet.
    pub(crate) fn is_typed(&self, column: usize) -> bool {
        self.journal
            .as_ref()
            .is_some_and(|journal| journal.is_typed(column))
    }

    /// Values from elsewhere as cells of one of the output's columns. If that is typed, a value that its type cannot
    /// hold is null.
    pub(crate) fn fitted(&self, column: usize, values: Values) -> Values {
        match self
            .journal
            .as_ref()
            .and_then(|journal| journal.fitted(column, &values))
        {
            Some(typed) => Values::typed(typed, values.len()),
            None => values,
        }
    }

    /// Some `rows` of an input, each followed by its row of `results`.
    pub(crate) fn write_beside(
        &self,
        records: &Records,
        rows: &[usize],
        results: RecordBatch,
    ) -> Vec<u8> {
        if self.keeps_objects() {
            return self.extend_objects(rows.iter().map(|&row| records.get(row)), results.values());
        }
        let Some(delimiter) = self.output.delimiter().filter(|_| !self.is_from_json) else {
            let own = (0..self.own).map(|column| self.own_column(records, column, rows));
            return self.write(&Vec::from_iter(own.chain(results.into_values())));
        };
        // From CSV to CSV the fields need no conversion, so they are not copied into columns first.
        let own_bytes = if self.own == 0 {
            0
        } else {
            rows.iter()
                .map(|&row| records.get(row).span().len() + 1)
                .sum()
        };
        write_rows(
            results.values(),
            rows.len(),
            own_bytes,
            #[inline(always)]
            |row, out| {
                let start = out.len();
                for column in 0..self.own {
                    write_csv_field(records.get(rows[row]).field(column), delimiter, out);
                    out.push(delimiter);
                }
                write_csv_row(results.values(), row, start, delimiter, out);
            },
        )
    }

    /// The rows of `columns`, of which there is one for each name.
    pub(crate) fn write(&self, columns: &[Values]) -> Vec<u8> {
        if let Some(journal) = &self.journal {
            return journal.rows(columns);
        }
        let delimiter = self.output.delimiter();
        write_rows(
            columns,
            columns.first().map_or(0, Values::len),
            0,
            #[inline(always)]
            |row, out| {
                if let Some(delimiter) = delimiter {
                    write_csv_row(columns, row, out.len(), delimiter, out);
                } else {
                    out.push(b'{');
                    write_json_members(&self.keys, columns, row, out);
                }
            },
        )
    }

    /// Writes each object with its text unchanged, and with the results as further members.
    fn extend_objects<'a>(
        &self,
        objects: impl Iterator<Item = Record<'a>>,
        results: &[Values],
    ) -> Vec<u8> {
        let mut out = Vec::new();
        for (row, record) in objects.enumerate() {
            let object = record.object().trim_ascii();
            let members = object
                .get(1..object.len().saturating_sub(1))
                .unwrap_or_default()
                .trim_ascii();
            out.push(b'{');
            out.extend_from_slice(members);
            out.extend((!members.is_empty()).then_some(b','));
            write_json_members(&self.result_keys(record), results, row, &mut out);
        }
        out
    }

    /// The keys of the results in one object, which may have a key that the header lacks.
    fn result_keys(&self, record: Record) -> Cow<'_, [Vec<u8>]> {
        let mut keys = Cow::Borrowed(&self.keys[self.own..]);
        let is_new_key = |name: &str| record.new_keys().any(|key| key == name);
        for (column, name) in self.header.names()[self.own..]
            .iter()
            .map(|name| field_string(name))
            .enumerate()
        {
            if is_new_key(&name) {
                let is_taken = |name: &str| {
                    is_new_key(name) || self.header.find_exact(name.as_bytes()).is_some()
                };
                keys.to_mut()[column] = json_key(result_name(&name, is_taken).as_bytes());
            }
        }
        keys
    }
}

impl Table {
    /// Adds the types of some `columns`, each with its place in the output, to those of a run's other inputs.
    /// It is an error if one Parquet file could not keep them all. The table is from the file `name`.
    pub(crate) fn add_types(
        &self,
        name: &str,
        columns: impl Iterator<Item = (usize, usize)>,
        types: &mut OwnTypes,
    ) -> Result<()> {
        let names = self.header().strings();
        for (column, place) in columns {
            match self.parquet() {
                Some(file) if column < file.width() => types.add_stored(place, file, column)?,
                _ => types.add_text(place, name, &names[column])?,
            }
        }
        Ok(())
    }
}

impl RecordBatch {
    /// The batch as CSV with a header, as the `slidemill` command writes it.
    pub fn to_csv(&self) -> Vec<u8> {
        self.to_text(Output::Csv)
    }

    /// The batch as a whole table.
    pub(crate) fn to_text(&self, output: Output) -> Vec<u8> {
        let names = Header::new(self.iter().map(|(name, _)| name.into()).collect());
        let writer = TableWriter::after(output, &names, false, &[]);
        [writer.header(), writer.write(self.values())].concat()
    }
}

/// Calls `write` for each row, with room for the text of `columns` and for `more_bytes`.
#[inline(always)]
fn write_rows(
    columns: &[Values],
    rows: usize,
    more_bytes: usize,
    write: impl Fn(usize, &mut Vec<u8>),
) -> Vec<u8> {
    cpu::accelerated(
        #[inline(always)]
        || {
            let bytes: usize = columns
                .iter()
                .map(|column| column.text_bytes() + rows)
                .sum();
            let mut out = Vec::with_capacity(bytes + more_bytes);
            for row in 0..rows {
                write(row, &mut out);
            }
            out
        },
    )
}

/// Writes the fields of `columns`, and ends the line that began at `start`.
#[inline(always)]
fn write_csv_row(columns: &[Values], row: usize, start: usize, delimiter: u8, out: &mut Vec<u8>) {
    for column in columns {
        match column {
            Values::Texts(texts) => match (texts.kind(), texts.bytes(row)) {
                (_, None) => {}
                (TextKind::Plain, Some(text)) => out.extend_from_slice(text),
                (kind, Some(text)) => write_csv_field(&kind.for_spreadsheet(text), delimiter, out),
            },
            Values::Categories { names, codes } => {
                out.extend_from_slice(names[usize::from(codes[row])].as_bytes())
            }
            numbers => _ = numbers.write_number(row, out),
        }
        out.push(delimiter);
    }
    out.pop();
    if out.len() == start {
        // Readers skip an empty line, so a lone empty cell is quoted.
        out.extend_from_slice(b"\"\"");
    }
    out.push(b'\n');
}

/// Writes the members of an object, and ends the object and its line.
#[inline(always)]
fn write_json_members(keys: &[Vec<u8>], columns: &[Values], row: usize, out: &mut Vec<u8>) {
    for (key, column) in keys.iter().zip(columns) {
        out.extend_from_slice(key);
        let written = match column {
            Values::Texts(texts) => texts.bytes(row).map(|text| match texts.kind() {
                TextKind::Plain => write_plain_json_string(text, out),
                TextKind::Json => out.extend_from_slice(text),
                TextKind::Verbatim | TextKind::Escaped => write_json_string(text, out),
            }),
            Values::Categories { names, codes } => {
                write_plain_json_string(names[usize::from(codes[row])].as_bytes(), out);
                Some(())
            }
            numbers => numbers.write_number(row, out),
        };
        if written.is_none() {
            out.extend_from_slice(b"null");
        }
        out.push(b',');
    }
    out.pop();
    out.extend_from_slice(b"}\n");
}

/// The csv crate's writer costs more than the rest of a row, so it gets only the fields that need quotes.
fn write_csv_field(field: &[u8], delimiter: u8, out: &mut Vec<u8>) {
    if !field
        .iter()
        .any(|&byte| byte == delimiter || matches!(byte, b'"' | b'\n' | b'\r'))
    {
        return out.extend_from_slice(field);
    }
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .buffer_capacity(2 * field.len() + 4)
        .from_writer(&mut *out);
    writer
        .write_record([field])
        .ok()
        .and_then(|()| writer.flush().ok())
        .expect("writing to memory cannot fail");
    drop(writer);
    out.pop();
}

#[inline(always)]
fn write_plain_json_string(text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    out.extend_from_slice(text);
    out.push(b'"');
}

fn write_json_string(text: &[u8], out: &mut Vec<u8>) {
    serde_json::to_writer(out, &field_string(text)).expect("writing to memory cannot fail");
}

fn json_key(name: &[u8]) -> Vec<u8> {
    let mut key = Vec::new();
    write_json_string(name, &mut key);
    key.push(b':');
    key
}

impl TextKind {
    /// The contents of a CSV field. Text that slidemill brings into CSV gets a leading `'` if a
    /// spreadsheet would run it as a formula.
    #[inline]
    fn for_spreadsheet(self, text: &[u8]) -> Cow<'_, [u8]> {
        let (is_escaped, text) = match self {
            Self::Json => (text.starts_with(b"\""), json_text(text)),
            kind => (kind == Self::Escaped, text.into()),
        };
        if is_escaped && starts_formula(&text) {
            [b"'", &*text].concat().into()
        } else {
            text
        }
    }
}

impl Texts {
    /// Each cell as a string, or `None` where it is empty.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<String>> {
        (0..self.len()).map(|row| {
            let cell = self.bytes(row)?;
            let text = if self.kind() == TextKind::Json {
                json_text(cell)
            } else {
                cell.into()
            };
            Some(field_string(&text).into())
        })
    }

    /// The same as [`Self::iter`] without a copy of each cell, and with JSON's `null` as no cell.
    pub(crate) fn strings_in_place(&self) -> impl Iterator<Item = Option<Cow<'_, str>>> {
        (0..self.len()).map(|row| {
            let cell = self
                .bytes(row)
                .filter(|&cell| self.kind() != TextKind::Json || cell != b"null")?;
            Some(
                match if self.kind() == TextKind::Json {
                    json_text(cell)
                } else {
                    cell.into()
                } {
                    Cow::Borrowed(text) => field_string(text),
                    Cow::Owned(text) => field_string(&text).into_owned().into(),
                },
            )
        })
    }
}
impl Table {
    /// JSON Lines as CSV, with a column for each key.
    pub(crate) fn json_to_csv(text: &[u8]) -> Vec<u8> {
        let table = Self::of_json(Dialect::JsonLines, text);
        let records = table.records_in(text, usize::MAX).unwrap_or_default();
        let writer = TableWriter::new(crate::write::Output::Csv, Some(&table), &[]);
        [
            writer.header(),
            writer.write_beside(
                &records,
                &Vec::from_iter(0..records.len()),
                Default::default(),
            ),
        ]
        .concat()
    }
}
