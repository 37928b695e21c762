//! A run in a file: CSV, or a JSON array with an object for each row.

use serde::Deserialize;

use super::Measurement;
use crate::format::{count_lines, defused, plain_name, quoted, whole_part};
use crate::jobs::Window;
use crate::{Error, Result};

/// It rises when a name goes or changes its meaning, and not when one is added.
pub(super) const FORMAT: u32 = 1;
const MARK: &[u8] = b"bench_format";
/// The columns that hold no numbers.
const WORDS: [&str; 8] =
    ["workload", "command", "cache", "answers", "fingerprint", "version", "cpu", "system"];

pub(crate) fn to_json(rows: &[Measurement]) -> String {
    serde_json::to_string_pretty(rows).expect("a row is plain data") + "\n"
}

pub(crate) fn to_csv(rows: &[Measurement]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for mut row in rows.iter().cloned() {
        user_text(&mut row)
            .for_each(|text| *text = String::from_utf8_lossy(&defused(text.as_bytes())).into());
        writer.serialize(row).expect("a row is flat");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into()
}

fn user_text(row: &mut Measurement) -> impl Iterator<Item = &mut String> {
    [Some(&mut row.workload), row.command.as_mut()].into_iter().flatten()
}

/// Whether a file that starts so is a stored run.
pub(crate) fn is_stored(head: &[u8]) -> bool {
    find_mark(head).is_some()
}

fn find_mark(head: &[u8]) -> Option<usize> {
    memchr::memmem::find(&head[..head.len().min(1024)].to_ascii_lowercase(), MARK)
}

/// The rows of a stored run.
pub(crate) fn parse(mut window: Window) -> Result<Vec<Measurement>> {
    #[derive(Deserialize)]
    struct Versioned {
        bench_format: u32,
    }
    if is_stored(window.text()) {
        window.read_all()?;
    }
    let (name, text) = (window.name(), window.text());
    let refuse = |cause: String| Error::Usage(format!("{name}: {cause}"));
    if !is_stored(text) {
        return Err(refuse("this is not what bench writes as CSV or JSON".into()));
    }
    if let Some(row) = rows::<Versioned>(name, text)?.iter().find(|row| row.bench_format != FORMAT) {
        let format = row.bench_format;
        return Err(refuse(format!("its format is {format}, and this slidemill reads format {FORMAT}")));
    }
    let mut rows: Vec<Measurement> = rows(name, text)?;
    if rows.is_empty() {
        return Err(refuse("it has no rows".into()));
    }
    let is_time = |seconds: f64| (1e-12..1e12).contains(&seconds);
    for (row, number) in rows.iter_mut().zip(1..) {
        if ![row.time(), row.solving()]
            .iter()
            .all(|time| [time.min, time.median, time.max].into_iter().all(is_time))
        {
            return Err(refuse(format!("row {number} has a time that is no positive number of seconds")));
        }
        if row.threads.is_some() == row.command.is_some() {
            return Err(refuse(format!("row {number} must have either threads or a command")));
        }
        // CSV puts a quote before what would start a formula.
        for text in user_text(row) {
            if text.starts_with('\'') && text[1..].starts_with(['=', '+', '-', '@']) {
                text.remove(0);
            }
        }
    }
    Ok(rows)
}

fn rows<T: serde::de::DeserializeOwned>(name: &str, text: &[u8]) -> Result<Vec<T>> {
    let fault = |line: u64, cause: String| Error::Input { file: name.into(), line, cause };
    if text.trim_ascii_start().starts_with(b"[") {
        return serde_json::from_slice(text).map_err(|error| fault(error.line() as u64, error.to_string()));
    }
    // A spreadsheet may have added a title or empty rows, and changed the delimiter.
    let mark = find_mark(text).unwrap_or(0);
    let start = memchr::memrchr2(b'\n', b'\r', &text[..mark]).map_or(0, |end| end + 1);
    let delimiter = text[mark..].iter().copied().find(|byte| b",;\t|".contains(byte)).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(&text[start..]);
    let line_of = |position: Option<&csv::Position>| {
        let offset = start + position.map_or(0, |position| position.byte() as usize);
        let breaks = text[offset..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        1 + count_lines(&text[..offset + breaks])
    };
    let unreadable = |error: csv::Error| fault(line_of(error.position()), error.to_string());
    let names: Vec<String> = reader.byte_headers().map_err(unreadable)?.iter().map(plain_name).collect();
    let header = csv::StringRecord::from(&names[..]);
    let parse = |record: csv::ByteRecord| {
        let cells = record.iter().zip(&names).map(|(cell, name)| cell_text(cell, name, delimiter));
        cells.collect::<csv::StringRecord>().deserialize(Some(&header)).map_err(|error| {
            let cause = match error.kind() {
                csv::ErrorKind::Deserialize { err, .. } => match err.field().map(|column| column as usize) {
                    Some(column) => {
                        format!("{} is {}: {}", names[column], quoted(&record[column]), err.kind())
                    }
                    None => err.to_string(),
                },
                _ => error.to_string(),
            };
            fault(line_of(record.position()), cause)
        })
    };
    let records = reader
        .byte_records()
        .filter(|record| !record.as_ref().is_ok_and(|record| record.as_slice().is_empty()));
    records.map(|record| parse(record.map_err(unreadable)?)).collect()
}

/// A cell as `bench` wrote it. Saved again, `2` may be `2.0`, and beside semicolons `0.5` may be `0,5`.
fn cell_text(cell: &[u8], column: &str, delimiter: u8) -> String {
    let text = String::from_utf8_lossy(cell).into_owned();
    if WORDS.contains(&column) {
        return text;
    }
    let number = if delimiter == b';' { text.replace(',', ".") } else { text };
    String::from_utf8_lossy(whole_part(number.as_bytes())).into()
}
