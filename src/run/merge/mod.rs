//! `merge`: the shards of a run, interleaved into one result.

mod interleave;
mod parts;
mod row_counts;

use std::io::Write;
use std::path::PathBuf;

use interleave::{TextShards, Turns};
use parts::{in_order, refuse_destination};
use row_counts::{RowCounts, RowsFor};

use super::identity::Identity;
use super::output::JobOutput;
use super::shard::{Manifest, StoredFraming};
use super::{Destination, Resources, Summary};
use crate::base::{Error, Observer, OptionName, Result};
use crate::read::{Buffer, RecordReader};
use crate::write::{Frame, Framing, Output, OwnColumns};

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
    refuse_destination(destination, &parts)?;
    let (_, manifest) = &parts[0];
    let format = manifest.identity.output();
    if format.is_some() {
        destination.output(format)?;
    }
    let mut frame = frame_of(manifest)?;
    let row_counts = row_counts(&parts, observer)?;

    let resources = Resources::new(1);
    let chunk_bytes = resources.chunk_bytes;
    let paths: Vec<PathBuf> = parts.iter().map(|(path, _)| path.to_path_buf()).collect();
    let mut readers = Vec::new();
    for path in &paths {
        readers.push(RecordReader::new(Buffer::open(path, &resources.disk)?));
    }
    let open = |stream| {
        JobOutput::open(
            destination,
            stream,
            identity_of_merge(format),
            &paths,
            &resources,
            observer,
        )
    };

    #[cfg(feature = "parquet")]
    if frame.framing == Framing::Journal {
        let shards = parquet_shards(
            &readers,
            manifest.identity.has(OptionName::IdColumn),
            observer,
        )?;
        frame.header = shards.header();
        let mut output = open(stream)?;
        let mut turns = Turns::new(row_counts, output.progress().cases, manifest.cases);
        let outcome = output.copy(frame, |observer| {
            turns.next_parquet(&shards, chunk_bytes, observer)
        });
        return output.close(outcome);
    }
    let mut shards = TextShards {
        readers,
        framing: frame.framing,
    };
    if matches!(frame.framing, Framing::Csv { .. }) {
        frame.header = shards.first_record(observer)?;
    }
    let mut output = open(stream)?;
    let mut turns = Turns::new(row_counts, output.progress().cases, manifest.cases);
    let outcome = output.copy(frame, |observer| {
        turns.next_text(&mut shards, chunk_bytes, observer)
    });
    output.close(outcome)
}

/// The frame of the run that wrote a shard, but for a header that depends on its columns.
fn frame_of(manifest: &Manifest) -> Result<Frame> {
    match (manifest.identity.output(), manifest.framing) {
        (None | Some(Output::Judge), StoredFraming::Lines { lines, separated }) => Ok(Frame {
            framing: Framing::Lines { lines, separated },
            ..Frame::default()
        }),
        (format, _) => {
            let table = format
                .filter(|&format| format != Output::Judge)
                .unwrap_or(Output::Csv);
            Ok(Frame::of(
                table.table_writer(OwnColumns::None, &[])?.as_ref(),
            ))
        }
    }
}

/// The identity of a merge of shards in this `format`. The shards themselves are its inputs.
fn identity_of_merge(format: Option<Output>) -> Identity {
    let mut identity = Identity::of_command("merge");
    // Checkpoints of the first release name no format, and it had only these.
    if !matches!(format, Some(Output::Csv | Output::Jsonl | Output::Judge)) {
        identity.set(OptionName::To, format.map(Output::name));
    }
    identity
}

#[cfg(feature = "parquet")]
fn parquet_shards(
    readers: &[RecordReader],
    is_joined: bool,
    observer: &dyn Observer,
) -> Result<crate::write::parquet::Shards> {
    let mut files = Vec::new();
    for buffer in readers.iter().map(RecordReader::buffer) {
        let Some(file) = buffer.parquet() else {
            return Err(Error::Usage(format!(
                "{} is not a Parquet file",
                buffer.name()
            )));
        };
        files.push(file.clone());
    }
    crate::write::parquet::Shards::new(files, is_joined, observer)
}

/// For each part, what tells the rows of its cases. It is `None` if every case has one.
fn row_counts(
    parts: &[(&PathBuf, Manifest)],
    observer: &dyn Observer,
) -> Result<Vec<Option<RowCounts>>> {
    let Manifest {
        identity, cases, ..
    } = &parts[0].1;
    let rows: u64 = parts.iter().map(|(_, manifest)| manifest.rows).sum();
    let rows_for = if identity.has(OptionName::EachStep) {
        RowsFor::Steps
    } else if identity.is_of_command("verify") && rows > *cases {
        RowsFor::Samples
    } else {
        return Ok(parts.iter().map(|_| None).collect());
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
