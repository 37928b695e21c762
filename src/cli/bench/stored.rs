//! A run in a file: CSV, or a JSON array with an object for each row.
//!
//! Such a *stored run* is what `bench` writes, and what `--baseline` and `report` read.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Measurement;
use crate::base::error::{BenchError, ContentError};
use crate::base::text::{quoted, starts_formula, whole_part, without_formula_mark};
use crate::base::{Error, Observer, Result};
use crate::read::{Buffer, Chunk, Record, Selection, Table};

/// The version of the format. It rises when a name goes or changes its meaning, and not when one
/// is added.
pub(super) const FORMAT: u32 = 1;
const FORMAT_COLUMN: &str = "bench_format";
/// The columns that hold no numbers.
const TEXT_COLUMNS: [&str; 11] = [
    "workload",
    "command",
    "cache",
    "answers",
    "fingerprint",
    "version",
    "cpu",
    "system",
    "label",
    "template",
    "failure",
];

pub(crate) fn to_json(rows: &[Measurement]) -> String {
    serde_json::to_string_pretty(rows).expect("a row is plain data") + "\n"
}

pub(crate) fn to_csv(rows: &[Measurement]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer
            .serialize(for_spreadsheet(row))
            .expect("a row is plain data");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("every cell is text")
}

/// A row with a `'` before any text that a spreadsheet would run as a formula.
fn for_spreadsheet(row: &Measurement) -> Measurement {
    let mut row = row.clone();
    mark_formula(&mut row.workload);
    let optional = [
        &mut row.command,
        &mut row.label,
        &mut row.template,
        &mut row.failure,
    ];
    for text in optional.into_iter().flatten() {
        mark_formula(text);
    }
    mark_formula(&mut row.cpu);
    mark_formula(&mut row.system);
    row
}

fn mark_formula(text: &mut String) {
    if starts_formula(text.as_bytes()) {
        text.insert(0, '\'');
    }
}

/// Whether an input is a stored run, which it is if the name `bench_format` is near its start.
/// Nothing may have been taken from the `buffer` yet, and this takes nothing.
pub(crate) fn is_stored(buffer: &mut Buffer, observer: &dyn Observer) -> Result<bool> {
    const START_BYTES: usize = 1024;
    buffer.fill(START_BYTES, observer)?;
    let text = buffer.text();
    let start = text[..text.len().min(START_BYTES)].to_ascii_lowercase();
    Ok(memchr::memmem::find(&start, FORMAT_COLUMN.as_bytes()).is_some())
}

/// The rows of a stored run. There is at least one.
pub(crate) fn read_stored(
    buffer: &mut Buffer,
    observer: &dyn Observer,
) -> Result<Vec<Measurement>> {
    let file = buffer.name().to_owned();
    let Some(stored) = Stored::read(buffer, observer)? else {
        return Err(BenchError::NotStoredRun { file }.into());
    };
    // Another format may have other columns, so its version is read before the rest.
    for row in stored.rows::<Version>(&file)? {
        if row.bench_format != FORMAT {
            let error = BenchError::UnknownFormat {
                file,
                format: row.bench_format,
                readable: FORMAT,
            };
            return Err(error.into());
        }
    }
    let rows = stored.rows(&file)?;
    check_rows(&rows, file)?;
    Ok(rows)
}

/// The one column that every version of the format has.
#[derive(Deserialize)]
struct Version {
    bench_format: u32,
}

/// Refuses rows that `bench` could not have written.
fn check_rows(rows: &[Measurement], file: String) -> Result<(), BenchError> {
    if rows.is_empty() {
        return Err(BenchError::NoRows { file });
    }
    for (measurement, row) in rows.iter().zip(1..) {
        if !has_possible_times(measurement) {
            return Err(BenchError::ImpossibleTime { file, row });
        }
        if measurement.threads.is_some() == measurement.command.is_some() {
            return Err(BenchError::UnclearSolver { file, row });
        }
    }
    Ok(())
}

fn has_possible_times(row: &Measurement) -> bool {
    let (Some(whole), Some(solving)) = (row.time(), row.solving()) else {
        return row.failure.is_some();
    };
    [whole, solving]
        .iter()
        .flat_map(|time| [time.min, time.median, time.max])
        .all(|seconds| (1e-12..1e12).contains(&seconds))
}

/// A stored run whose rows are yet to be given a type.
enum Stored<'a> {
    JsonArray(&'a [u8]),
    /// A spreadsheet may have saved it again, with a title, another delimiter or empty rows.
    Table(Table, Vec<Chunk>),
}

impl<'a> Stored<'a> {
    /// Reads a whole input, unless it is no stored run.
    fn read(buffer: &'a mut Buffer, observer: &dyn Observer) -> Result<Option<Self>> {
        if !is_stored(buffer, observer)? {
            return Ok(None);
        }
        if buffer.text().trim_ascii_start().starts_with(b"[") {
            buffer.fill(usize::MAX, observer)?;
            return Ok(Some(Self::JsonArray(buffer.text())));
        }
        let table = Table::find(buffer, &[FORMAT_COLUMN], None, Default::default(), observer)?;
        let Some(table) = table else {
            return Ok(None);
        };
        let mut chunks = Vec::new();
        while let Some(chunk) = table.next_chunk(buffer, observer)? {
            chunks.push(chunk);
        }
        Ok(Some(Self::Table(table, chunks)))
    }

    /// Each row as a `T`. The name of the `file` is for errors.
    fn rows<T: DeserializeOwned>(&self, file: &str) -> Result<Vec<T>> {
        match self {
            Self::JsonArray(text) => serde_json::from_slice(text).map_err(|error| Error::Input {
                file: file.into(),
                line: error.line() as u64,
                cause: ContentError::BadMeasurement {
                    reason: error.to_string(),
                },
            }),
            Self::Table(table, chunks) => {
                let mut rows = Vec::new();
                for chunk in chunks {
                    for record in table.parse(chunk, Selection::ALL)?.iter() {
                        match deserialize(table, record) {
                            Ok(row) => rows.push(row),
                            Err(reason) => {
                                let cause = ContentError::BadMeasurement { reason };
                                return Err(chunk.error(file, record.flaw(cause)));
                            }
                        }
                    }
                }
                Ok(rows)
            }
        }
    }
}

/// A record of a table as a `T`, or what is wrong with it.
fn deserialize<T: DeserializeOwned>(table: &Table, record: Record) -> Result<T, String> {
    if let Some(fault) = record.fault() {
        return Err(fault.into());
    }
    let names = table.header().plain_names();
    let mut cells = csv::StringRecord::new();
    for (column, name) in names.iter().enumerate() {
        cells.push_field(&as_written(record.text(column).trim_ascii(), name, table));
    }
    let header = csv::StringRecord::from(&names[..]);
    cells
        .deserialize(Some(&header))
        .map_err(|error| explain(&error, &names, record))
}

/// Says which cell of a `record` an error is about, if it is about one. `names` are the columns'.
fn explain(error: &csv::Error, names: &[String], record: Record) -> String {
    let csv::ErrorKind::Deserialize { err: error, .. } = error.kind() else {
        return error.to_string();
    };
    let Some(column) = error.field() else {
        return error.to_string();
    };
    let column = column as usize;
    let cell = quoted(&record.text(column));
    format!("{} is {cell}: {}", names[column], error.kind())
}

/// A cell as `bench` had it, before it went into a file. Text loses the `'` that kept it from
/// starting a formula. A number loses what a spreadsheet may have done to it: `2.0` becomes `2`,
/// and in a table with decimal commas `0,5` becomes `0.5`.
fn as_written(cell: &[u8], column: &str, table: &Table) -> String {
    let mut text = String::from_utf8_lossy(cell).into_owned();
    if TEXT_COLUMNS.contains(&column) {
        return without_formula_mark(&text).into();
    }
    if table.has_decimal_commas() {
        text = text.replace(',', ".");
    }
    text.truncate(whole_part(text.as_bytes()).len());
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn csv_quotes_a_users_text_and_lets_it_start_no_formula() {
        let row = Measurement {
            workload: "=1+1".into(),
            command: Some("@run \"a,b\"".into()),
            seconds: Some(-1.0),
            ..Measurement::default()
        };
        let csv = to_csv(&[row]);
        let (header, row) = csv.split_once('\n').unwrap();
        assert!(header.starts_with("bench_format,workload,cases,threads,command,runs,seconds,"));
        assert!(row.starts_with(r#"0,'=1+1,0,,"'@run ""a,b""",0,-1.0,"#));
    }
}
