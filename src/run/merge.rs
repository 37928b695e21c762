//! `merge`: the shards of a run, interleaved into one result.

use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;

use super::Resources;
use super::output::{JobOutput, OutputChunk, Summary};
use super::row_counts::{RowCounts, RowsFor};
use crate::base::{Error, Observer, Result};
use crate::read::{Buffer, Cut, RecordReader, file_size};
use crate::run::Destination;
use crate::run::checkpoint::Identity;
use crate::run::shard::{Framing, Manifest};
use crate::write::Output;
use crate::write::parquet::Shards;

/// Joins the `parts` of a sharded run, in any order, into the bytes of the single run. They go to
/// `stream` unless the destination names a file.
///
/// A missing, repeated, changed or foreign part is an error, before anything is written.
pub fn merge(
    parts: &[PathBuf],
    destination: &Destination,
    stream: &mut dyn Write,
    observer: &dyn Observer,
) -> Result<Summary> {
    let parts = in_order(parts, observer)?;
    let (framing, cases) = (parts[0].1.framing, parts[0].1.cases);
    refuse_destination(destination, &parts)?;
    // Merges of the first formats have no --to in their checkpoints.
    let format = parts[0]
        .1
        .identity
        .output()
        .filter(|format| !matches!(format, Output::Csv | Output::Jsonl | Output::Judge));
    let mut identity = Identity::of_command("merge");
    identity.set("--to", format.map(Output::name));
    destination.output(Some(format.unwrap_or(Output::Csv)))?;
    let row_counts = row_counts(&parts, observer)?;
    let is_joined = parts[0].1.identity.options.contains_key("--id-column");
    let paths: Vec<PathBuf> = parts.into_iter().map(|(path, _)| path.clone()).collect();

    let resources = Resources::new(1);
    let open = |path: &PathBuf| Buffer::open(path, &resources.disk).map(RecordReader::new);
    let rows_taken = vec![0; paths.len()];
    let parts: Vec<_> = paths.iter().map(open).collect::<Result<_>>()?;
    let shards = match format {
        Some(Output::Parquet) => Some(parquet_shards(&parts, is_joined, observer)?),
        _ => None,
    };
    let mut output = JobOutput::open(destination, stream, identity, &paths, &resources, observer)?;
    let (done, chunk_bytes) = (output.progress().cases, resources.chunk_bytes);
    let mut rows = Interleaver {
        parts,
        row_counts,
        rows_taken,
        format,
        framing,
        needs_header: true,
        next: 0,
        done,
        cases,
        chunk_bytes,
    };
    let outcome = output.copy(|observer| match &shards {
        Some(shards) => rows.next_of_parquet(shards, observer),
        None => rows.next(observer),
    });
    output.close(outcome.map(|()| framing))
}

fn parquet_shards(
    parts: &[RecordReader],
    is_joined: bool,
    observer: &dyn Observer,
) -> Result<Shards> {
    let mut files = Vec::new();
    for buffer in parts.iter().map(RecordReader::buffer) {
        let Some(file) = buffer.parquet() else {
            return Err(Error::Usage(format!(
                "{} is not a Parquet file",
                buffer.name()
            )));
        };
        files.push(file.clone());
    }
    Shards::new(files, is_joined, observer)
}

/// What tells the rows of each part's cases, unless every case has one.
fn row_counts(
    parts: &[(&PathBuf, Manifest)],
    observer: &dyn Observer,
) -> Result<Vec<Option<RowCounts>>> {
    let Manifest {
        identity, cases, ..
    } = &parts[0].1;
    let rows: u64 = parts.iter().map(|(_, manifest)| manifest.rows).sum();
    let is_verify = identity
        .options
        .get("the command")
        .is_some_and(|command| command == "verify");
    let rows_for = if identity.options.contains_key("--each-step") {
        RowsFor::Steps
    } else if is_verify && rows > *cases {
        RowsFor::Samples
    } else {
        return Ok(Vec::new());
    };
    let mut all_counts = Vec::new();
    for (path, manifest) in parts {
        let counts = RowCounts::open(path, rows_for, observer)?;
        if counts.is_none() && rows_for == RowsFor::Samples && manifest.rows > 0 {
            return Err(Error::Usage(format!(
                "{} has no column sample, as other parts do: grade that shard again",
                path.display()
            )));
        }
        all_counts.push(counts);
    }
    Ok(all_counts)
}

fn refuse_destination(destination: &Destination, parts: &[(&PathBuf, Manifest)]) -> Result<()> {
    let written = parts[0]
        .1
        .identity
        .options
        .get("--to")
        .map_or("", String::as_str);
    let is_manifest = |file: &PathBuf| {
        parts
            .iter()
            .any(|(part, _)| same_file::is_same_file(file, Manifest::path(part)).unwrap_or(false))
    };
    // Parts that were written with --to may have any name, and the whole may be named as they are.
    let like_parts = Destination {
        file: Some(parts[0].0.clone()),
        ..Destination::default()
    };
    let is_renamed = destination.extension() != like_parts.extension();
    let is_misnamed = match destination.named_output() {
        Ok(named) if named.is_none_or(|named| named.name() == written) => false,
        Ok(Some(Output::Csv | Output::Jsonl)) => Output::TABLES.contains(&written),
        _ => is_renamed,
    };
    let misnamed = destination.extension().filter(|_| is_misnamed);
    Err(Error::Usage(match misnamed {
        _ if destination.shard.is_some() => "a merge has no shards".into(),
        _ if destination.file.as_ref().is_some_and(is_manifest) => {
            "a part's manifest cannot be the output".into()
        }
        Some(named) => format!("the parts are {written}, which merge cannot turn into {named}"),
        None => return Ok(()),
    }))
}

/// The parts by shard, if they are all of one run and whole.
fn in_order<'a>(
    paths: &'a [PathBuf],
    observer: &dyn Observer,
) -> Result<Vec<(&'a PathBuf, Manifest)>> {
    // `part*` matches the manifests too.
    let is_manifest = |path: &&PathBuf| {
        path.extension() == Some("shard".as_ref()) && paths.contains(&path.with_extension(""))
    };
    let parts = paths.iter().filter(|path| !is_manifest(path)).map(|path| {
        file_size(path)
            .and(Manifest::of(path))
            .map(|manifest| (path, manifest))
    });
    let mut parts: Vec<_> = parts.collect::<Result<_>>()?;
    parts.sort_by_key(|(_, manifest)| manifest.shard.index);
    let refuse = |reason: String| Err(Error::Usage(reason));
    let Some((first_path, first)) = parts.first() else {
        return refuse("there are no parts to merge".into());
    };
    for (path, manifest) in &parts {
        if let Some(difference) = manifest.difference(first) {
            return refuse(format!(
                "{} is of another run than {}: {difference}",
                path.display(),
                first_path.display()
            ));
        }
    }
    if let Some([(one, manifest), (other, _)]) = parts
        .windows(2)
        .find(|pair| pair[0].1.shard == pair[1].1.shard)
    {
        return refuse(format!(
            "{} and {} are both shard {}",
            one.display(),
            other.display(),
            manifest.shard
        ));
    }
    let (count, present) = (
        first.shard.count,
        parts
            .iter()
            .zip(1..)
            .take_while(|((_, part), index)| part.shard.index == *index)
            .count(),
    );
    if (present as u64) < count {
        return refuse(format!(
            "shard {}/{count} is missing; {} of {count} are here",
            present + 1,
            parts.len()
        ));
    }
    for (path, manifest) in &parts {
        if !manifest.describes(path, observer)? {
            return refuse(format!(
                "{} has changed since its run wrote it",
                path.display()
            ));
        }
    }
    Ok(parts)
}

/// Takes a case from each part in turn.
struct Interleaver {
    parts: Vec<RecordReader>,
    /// For each part, unless every case has one row.
    row_counts: Vec<Option<RowCounts>>,
    rows_taken: Vec<u64>,
    /// That of the parts, unless their framing says all.
    format: Option<Output>,
    framing: Framing,
    needs_header: bool,
    /// How many cases have been taken, how many an earlier run wrote, and how many there are.
    next: u64,
    done: u64,
    cases: u64,
    chunk_bytes: usize,
}

impl Interleaver {
    /// Moves on to the next case, and returns its part and its rows there.
    fn take_case(&mut self, observer: &dyn Observer) -> Result<(usize, Range<u64>)> {
        let part = (self.next % self.parts.len() as u64) as usize;
        let counts = self.row_counts.get_mut(part).and_then(Option::as_mut);
        let first = self.rows_taken[part];
        self.rows_taken[part] += counts.map_or(Ok(1), |counts| counts.next(observer))?;
        self.next += 1;
        Ok((part, first..self.rows_taken[part]))
    }

    /// Appends a part's next CSV record or line, with its line break.
    fn copy_record(
        &mut self,
        part: usize,
        out: &mut Vec<u8>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let (part, is_csv) = (&mut self.parts[part], self.framing == Framing::Csv);
        let delimiter = self.format.and_then(Output::delimiter).unwrap_or(b',');
        let cut = |text: &[u8], _| {
            Ok(if is_csv {
                Cut::of_csv(text, delimiter).0
            } else {
                Cut::of_lines(text)
            })
        };
        let Some(record) = part.peek(cut, observer)? else {
            return Err(Error::Usage(format!(
                "{} has fewer rows than its manifest says",
                part.buffer().name()
            )));
        };
        let is_in_array = self.format == Some(Output::Json);
        out.extend_from_slice(
            record
                .strip_suffix(b",")
                .filter(|_| is_in_array)
                .unwrap_or(record),
        );
        out.push(b'\n');
        part.advance();
        Ok(())
    }

    fn next_of_parquet(
        &mut self,
        shards: &Shards,
        observer: &dyn Observer,
    ) -> Result<Option<OutputChunk>> {
        if std::mem::take(&mut self.needs_header) {
            return Ok(Some(OutputChunk::header(shards.header())));
        }
        let room = (8 * self.chunk_bytes).div_ceil(shards.row_bytes());
        let mut rows = Vec::new();
        while self.next < self.cases && rows.len() < room {
            let (part, own_rows) = self.take_case(observer)?;
            if self.next > self.done {
                rows.extend(own_rows.map(|row| (part, row)));
            }
        }
        if rows.is_empty() {
            return Ok(None);
        }
        Ok(Some(OutputChunk {
            text: shards.entries(&rows)?,
            rows: rows.len() as u64,
            last_case: self.next,
            expected_cases: Some(self.cases),
            ..OutputChunk::default()
        }))
    }

    fn next(&mut self, observer: &dyn Observer) -> Result<Option<OutputChunk>> {
        let (mut chunk, count) = (OutputChunk::default(), self.parts.len());
        let is_array = self.format == Some(Output::Json);
        if std::mem::take(&mut self.needs_header) && (self.framing == Framing::Csv || is_array) {
            for part in 0..count {
                chunk.text.clear();
                self.copy_record(part, &mut chunk.text, observer)?;
            }
            // The output opens its own array.
            chunk.text.retain(|_| !is_array);
            return Ok(Some(OutputChunk::header(chunk.text)));
        }
        let (lines, separated) = if let Framing::Lines { lines, separated } = self.framing {
            (lines, separated)
        } else {
            (1, false)
        };
        while self.next < self.cases && chunk.text.len() < self.chunk_bytes {
            let (part, rows) = self.take_case(observer)?;
            // A part has an empty line before each row but its first, and so does the whole.
            if separated && rows.start > 0 {
                self.copy_record(part, &mut chunk.text, observer)?;
            } else if separated && self.next > 1 {
                chunk.text.push(b'\n');
            }
            for _ in 0..lines * rows.clone().count() {
                self.copy_record(part, &mut chunk.text, observer)?;
            }
            if self.next <= self.done {
                chunk.text.clear();
            } else {
                (chunk.rows, chunk.last_case) = (chunk.rows + rows.end - rows.start, self.next);
            }
        }
        Ok((chunk.rows > 0).then_some(OutputChunk {
            expected_cases: Some(self.cases),
            ..chunk
        }))
    }
}
