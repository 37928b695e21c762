//! The first cases of an input, as they are written there. Those of Parquet or a JSON document become JSON Lines.

use std::io::{Seek, Write};
use std::sync::Arc;

use super::input::{TimedInput, temporary_file};
use crate::base::disk::{Disk, RealDisk};
use crate::base::{Error, Observer, Result};
use crate::contest::Judge;
use crate::engine::search::approximate::Effort;
use crate::engine::solver::{Job, any_size, size_check};
use crate::read::{CaseFile, DataFile, Format, Input, Selection};
use crate::write::cases::end_mark;
use crate::write::{Output, OwnRows};

const CHUNK_BYTES: usize = 1 << 20;

/// The first `limit` cases of the first file of `input`, or all. A bad case among them is an error,
/// since refusing it would be timed as an answer.
pub(super) fn excerpt(
    name: &str,
    input: &Input,
    limit: Option<u64>,
    effort: Option<Effort>,
    observer: &dyn Observer,
) -> Result<TimedInput> {
    let disk: Arc<dyn Disk> = Arc::new(RealDisk);
    let mut file = CaseFile::at(
        &DataFile::new(input.files[0].clone()),
        &input.hints()?,
        &disk,
        observer,
    )?;
    let (layout, limit) = (file.layout().clone(), limit.unwrap_or(u64::MAX));
    let check_size = if layout.format.judge().map(Judge::job) == Some(Job::Solvable) {
        any_size
    } else {
        size_check(effort)
    };

    let as_lines = matches!(layout.format, Format::Json | Format::Parquet)
        .then(|| Output::Jsonl.table_writer(layout.table().into(), &[]))
        .transpose()?;
    let format = if as_lines.is_some() {
        Format::Jsonl
    } else {
        layout.format
    };

    // A count comes before its cases, so they wait here until it is known.
    let (mut body, mut last_byte) = (temporary_file()?, b'\n');
    while file.cases() < limit {
        let Some(chunk) =
            file.next_chunk(CHUNK_BYTES, (limit - file.cases()) as usize, observer)?
        else {
            break;
        };
        let cases = layout.parse(&chunk, Selection::ALL, check_size)?;
        if let Some(fault) = cases.boards.iter().find_map(Result::err) {
            let cause = format!("{}; bench needs every case to be valid", fault.cause);
            return Err(Error::Input {
                file: file.name().into(),
                line: fault.line,
                cause: cause.into(),
            });
        }
        if let Some(writer) = &as_lines {
            let places: Vec<usize> = (0..cases.records.len()).collect();
            let text = writer.rows(
                OwnRows::Of {
                    records: &cases.records,
                    places: &places,
                },
                &Default::default(),
            );
            body.write_all(&text).map_err(Error::temporary_file)?;
            continue;
        }
        // The line feed that the buffer adds to an input is no part of it.
        let is_last = file.buffer().is_finished() && file.buffer().text().is_empty();
        let text = &chunk.text[..chunk.text.len() - usize::from(is_last)];
        body.write_all(text).map_err(Error::temporary_file)?;
        last_byte = text.last().copied().unwrap_or(last_byte);
    }
    let cases = file.cases();
    if let Some(message) = (cases < limit && layout.count.is_some())
        .then(|| file.miscount(&()))
        .flatten()
    {
        return Err(Error::Miscount(message));
    }
    let preamble = match layout.count {
        Some(_) => cases.to_string().into(),
        None if as_lines.is_some() => Vec::new(),
        None => file.preamble().to_vec(),
    };
    let footer = if file.has_ended() {
        Vec::new()
    } else {
        end_mark(layout.format)
    };
    TimedInput::write(name, input, |out| {
        let mut join = || {
            out.write_all(&preamble)?;
            body.rewind()?;
            std::io::copy(&mut body, out)?;
            // Judges' cases are cut at their last token, before the line ends.
            out.write_all(if last_byte == b'\n' { b"" } else { b"\n" })?;
            out.write_all(&footer)
        };
        join()
            .map_err(Error::temporary_file)
            .map(|()| (format, cases))
    })
}
