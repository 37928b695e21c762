//! A run in a file: CSV, or a JSON array with an object for each row.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Measurement;
use crate::base::text::{quoted, whole_part, without_formula_mark};
use crate::base::{Error, Observer, Result};
use crate::read::{Buffer, Chunk, Record, Selection, Table};

/// It rises when a name goes or changes its meaning, and not when one is added.
pub(super) const FORMAT: u32 = 1;
const FORMAT_COLUMN: &str = "bench_format";
/// The columns that hold no numbers.
const WORDS: [&str; 8] = [
    "workload",
    "command",
    "cache",
    "answers",
    "fingerprint",
    "version",
    "cpu",
    "system",
];

pub(crate) fn to_json(rows: &[Measurement]) -> String {
    serde_json::to_string_pretty(rows).expect("a row is plain data") + "\n"
}

pub(crate) fn to_csv(rows: &[Measurement]) -> String {
    let lines: String = rows
        .iter()
        .map(|row| serde_json::to_string(row).expect("a row is plain data") + "\n")
        .collect();
    let table = Table::of_json(crate::read::Dialect::JsonLines, lines.as_bytes());
    let records = table
        .records_in(lines.as_bytes(), usize::MAX)
        .unwrap_or_default();
    let writer = crate::write::Output::Csv
        .table_writer(Some(&table).into(), &[])
        .expect("JSON has text");
    let places: Vec<usize> = (0..records.len()).collect();
    let rows = writer.rows(
        crate::write::OwnRows::Of {
            records: &records,
            places: &places,
        },
        &Default::default(),
    );
    String::from_utf8_lossy(&[writer.header(), rows].concat()).into()
}

/// Whether an input of which nothing has been taken is a stored run.
pub(crate) fn is_stored(buffer: &mut Buffer, observer: &dyn Observer) -> Result<bool> {
    const START: usize = 1024;
    buffer.fill(START, observer)?;
    let start = buffer.text()[..buffer.text().len().min(START)].to_ascii_lowercase();
    Ok(memchr::memmem::find(&start, FORMAT_COLUMN.as_bytes()).is_some())
}

/// A stored run whose rows are yet to be given a type.
enum Stored<'a> {
    Array(&'a [u8]),
    Table(Table, Vec<Chunk>),
}

/// The rows of a stored run.
pub(crate) fn read_stored(
    buffer: &mut Buffer,
    observer: &dyn Observer,
) -> Result<Vec<Measurement>> {
    #[derive(Deserialize)]
    struct Versioned {
        bench_format: u32,
    }
    let name = buffer.name().to_owned();
    let refuse = |cause: String| Error::Usage(format!("{name}: {cause}"));
    let foreign = || refuse("this is not what bench writes as CSV or JSON".into());
    if !is_stored(buffer, observer)? {
        return Err(foreign());
    }
    let stored = if buffer.text().trim_ascii_start().starts_with(b"[") {
        buffer.fill(usize::MAX, observer)?;
        Stored::Array(buffer.text())
    } else {
        let table = Table::find(buffer, &[FORMAT_COLUMN], None, Default::default(), observer)?
            .ok_or_else(foreign)?;
        let chunks = std::iter::from_fn(|| table.next_chunk(buffer, observer).transpose())
            .collect::<Result<_>>()?;
        Stored::Table(table, chunks)
    };
    if let Some(row) = stored
        .rows::<Versioned>(&name)?
        .iter()
        .find(|row| row.bench_format != FORMAT)
    {
        return Err(refuse(format!(
            "its format is {}, and this slidemill reads format {FORMAT}",
            row.bench_format
        )));
    }
    let rows: Vec<Measurement> = stored.rows(&name)?;
    let is_time = |seconds: f64| (1e-12..1e12).contains(&seconds);
    for (row, number) in rows.iter().zip(1..) {
        if ![row.time(), row.solving()]
            .iter()
            .all(|time| [time.min, time.median, time.max].into_iter().all(is_time))
        {
            return Err(refuse(format!(
                "row {number} has a time that is no positive number of seconds"
            )));
        }
        if row.threads.is_some() == row.command.is_some() {
            return Err(refuse(format!(
                "row {number} must have either threads or a command"
            )));
        }
    }
    if rows.is_empty() {
        Err(refuse("it has no rows".into()))
    } else {
        Ok(rows)
    }
}

impl Stored<'_> {
    fn rows<T: DeserializeOwned>(&self, file: &str) -> Result<Vec<T>> {
        match self {
            Self::Array(text) => serde_json::from_slice(text).map_err(|error| Error::Input {
                file: file.into(),
                line: error.line() as u64,
                cause: error.to_string().into(),
            }),
            Self::Table(table, chunks) => {
                let mut rows = Vec::new();
                for chunk in chunks {
                    for record in table.parse(chunk, Selection::ALL)?.iter() {
                        rows.push(
                            deserialize(table, record)
                                .map_err(|cause| chunk.error(file, record.flaw(cause)))?,
                        );
                    }
                }
                Ok(rows)
            }
        }
    }
}

fn deserialize<T: DeserializeOwned>(table: &Table, record: Record) -> Result<T, String> {
    record.fault().map_or(Ok(()), Err)?;
    let names = table.header().plain_names();
    let cells = names
        .iter()
        .enumerate()
        .map(|(column, name)| as_written(record.text(column).trim_ascii(), name, table));
    cells
        .collect::<csv::StringRecord>()
        .deserialize(Some(&names[..].into()))
        .map_err(|error| match error.kind() {
            csv::ErrorKind::Deserialize { err, .. } => {
                match err.field().map(|column| column as usize) {
                    Some(column) => {
                        format!(
                            "{} is {}: {}",
                            names[column],
                            quoted(&record.text(column)),
                            err.kind()
                        )
                    }
                    None => err.to_string(),
                }
            }
            _ => error.to_string(),
        })
}

/// A cell as `bench` had it. In CSV, text that would start a formula has a `'` in front. Saved again by
/// a spreadsheet, `2` may be `2.0`, and beside semicolons `0.5` may be `0,5`.
fn as_written(cell: &[u8], column: &str, table: &Table) -> String {
    let text = String::from_utf8_lossy(cell);
    if WORDS.contains(&column) {
        return without_formula_mark(&text).into();
    }
    let number = if table.has_decimal_commas() {
        text.replace(',', ".")
    } else {
        text.into()
    };
    String::from_utf8_lossy(whole_part(number.as_bytes())).into()
}
