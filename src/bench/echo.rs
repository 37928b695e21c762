//! Takes the cases' own columns out of answers that repeat them. Otherwise an answer key in the cases
//! would be graded, and not the solver.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::batch::scratch;
use crate::format::{Object, plain_name, uncommented};
use crate::{Error, Result};

/// The columns that `verify` takes for an answer.
const ANSWER_COLUMNS: [&str; 3] = ["status", "steps", "moves"];

/// A copy of the answers without the `own` columns, if they have those and more, and one of those
/// would be taken for an answer.
pub(super) fn without_own_columns(own: &[String], answers: &Path) -> Result<Option<NamedTempFile>> {
    if !own.iter().any(|name| ANSWER_COLUMNS.contains(&name.as_str())) {
        return Ok(None);
    }
    let copy = scratch()?;
    let project = || {
        let project = if is_json(answers)? { project_json } else { project_csv };
        project(own, answers, copy.as_file())
    };
    Ok(project().map_err(Error::writing(copy.path().display()))?.then_some(copy))
}

fn lines(path: &Path) -> io::Result<impl Iterator<Item = io::Result<Vec<u8>>>> {
    Ok(BufReader::new(File::open(path)?).split(b'\n'))
}

fn is_json(answers: &Path) -> io::Result<bool> {
    for line in lines(answers)? {
        if let Some(&first) = uncommented(&line?).trim_ascii().first() {
            return Ok(first == b'{');
        }
    }
    Ok(false)
}

/// A result whose name was taken has a prefix.
fn usual_name(name: &str) -> &str {
    name.trim_start_matches("result_")
}

fn project_csv(own: &[String], answers: &Path, out: &File) -> io::Result<bool> {
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_path(answers)?;
    let names: Vec<String> = reader.byte_headers()?.iter().map(plain_name).collect();
    let Some(results @ [_, ..]) = names.strip_prefix(own) else { return Ok(false) };
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(out);
    writer.write_record(results.iter().map(|name| usual_name(name)))?;
    for record in reader.byte_records() {
        writer.write_record(record?.iter().skip(own.len()))?;
    }
    writer.flush().map(|()| true)
}

fn project_json(own: &[String], answers: &Path, out: &File) -> io::Result<bool> {
    // A key may be absent from any one object.
    let mut names = HashSet::new();
    for line in lines(answers)? {
        let line = line?;
        let members = Object::read(&line).into_iter().flat_map(|object| object.0);
        names.extend(members.map(|(key, _)| plain_name(key.as_bytes())));
    }
    if !own.iter().all(|name| names.contains(name)) || names.iter().all(|name| own.contains(name)) {
        return Ok(false);
    }
    let result = |key: &str, value: &[u8]| {
        let name = Some(plain_name(key.as_bytes())).filter(|name| !own.contains(name))?;
        Some([serde_json::to_vec(usual_name(&name)).ok()?, value.into()].join(&b':'))
    };
    let mut out = BufWriter::new(out);
    for line in lines(answers)? {
        let line = line?;
        let projected = Object::read(&line).map(|object| {
            let results = Vec::from_iter(object.0.iter().filter_map(|(key, value)| result(key, value)));
            [&b"{"[..], &results.join(&b','), b"}"].concat()
        });
        out.write_all(projected.as_ref().unwrap_or(&line))?;
        out.write_all(b"\n")?;
    }
    out.flush().map(|()| true)
}
