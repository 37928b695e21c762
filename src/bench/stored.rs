//! A run in a file: CSV, or a JSON array with an object for each row.

use serde::Deserialize;

use super::Measurement;
use crate::format::scan::count_lines;
use crate::{Error, Result};

/// It rises when a name goes or changes its meaning, and not when one is added.
pub(super) const FORMAT: u32 = 1;
const MARK: &[u8] = b"bench_format";

/// Whether a file that starts so is a stored run.
pub(crate) fn is_stored(head: &[u8]) -> bool {
    memchr::memmem::find(&head[..head.len().min(1024)], MARK).is_some()
}

/// The rows of a stored run, which `name` is the file of.
pub(crate) fn parse(name: &str, text: &[u8]) -> Result<Vec<Measurement>> {
    #[derive(Deserialize)]
    struct Versioned {
        bench_format: u32,
    }
    let refuse = |cause: String| Error::Usage(format!("{name}: {cause}"));
    if !is_stored(text) {
        return Err(refuse("this is not what bench writes as CSV or JSON".into()));
    }
    if let Some(row) = rows::<Versioned>(name, text)?.iter().find(|row| row.bench_format != FORMAT) {
        let format = row.bench_format;
        return Err(refuse(format!("its format is {format}, and this slidemill reads format {FORMAT}")));
    }
    let mut rows: Vec<Measurement> = rows(name, text)?;
    let is_time = |seconds: f64| (1e-12..1e12).contains(&seconds);
    for (row, number) in rows.iter_mut().zip(1..) {
        if ![row.time(), row.solving()]
            .iter()
            .all(|time| [time.min, time.median, time.max].into_iter().all(is_time))
        {
            return Err(refuse(format!("row {number} has a time that is no positive number of seconds")));
        }
        // CSV puts a quote before what would start a formula.
        for text in [Some(&mut row.workload), row.command.as_mut()].into_iter().flatten() {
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
    let mark = memchr::memmem::find(text, MARK).unwrap_or(0);
    let start = memchr::memrchr2(b'\n', b'\r', &text[..mark]).map_or(0, |end| end + 1);
    let delimiter = text[mark..].iter().copied().find(|byte| b",;\t|".contains(byte)).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(&text[start..]);
    let unreadable = |error: csv::Error| {
        let offset = start + error.position().map_or(0, |position| position.byte() as usize);
        let breaks = text[offset..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let cause = match error.kind() {
            csv::ErrorKind::Deserialize { err, .. } => err.to_string(),
            _ => error.to_string(),
        };
        fault(1 + count_lines(&text[..offset + breaks]), cause)
    };
    let header = reader.byte_headers().map_err(unreadable)?.clone();
    let records = reader
        .byte_records()
        .filter(|record| !record.as_ref().is_ok_and(|record| record.as_slice().is_empty()));
    records.map(|record| record?.deserialize(Some(&header))).collect::<Result<_, _>>().map_err(unreadable)
}
