//! `merge`: the shards of a run, interleaved into one result.
//!
//! A *part* is the file that one shard wrote, and its *manifest* is the file beside it that
//! describes the run. A *frame* is an output's header, footer and layout of rows.

mod interleave;
mod parts;
mod row_counts;

use std::io::Write;
use std::path::PathBuf;

use interleave::{TextShards, Turns};
use parts::{in_order, refuse_destination};
use row_counts::row_counts;

use super::identity::Identity;
use super::output::{JobOutput, OutputChunk};
use super::shard::{Manifest, StoredFraming};
use super::{Destination, Resources, Summary};
#[cfg(feature = "parquet")]
use crate::base::error::MergeError;
use crate::base::{Observer, OptionName, Result};
use crate::read::{Buffer, RecordReader};
#[cfg(feature = "parquet")]
use crate::write::parquet::Shards;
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
    let manifest = &parts[0].manifest;
    let format = manifest.identity.output();
    if format.is_some() {
        // This refuses a destination that cannot take the format.
        destination.output(format)?;
    }
    let mut frame = frame_of(manifest)?;
    let row_counts = row_counts(&parts, observer)?;

    let resources = Resources::new(1);
    let paths: Vec<PathBuf> = parts.iter().map(|part| part.path.into()).collect();
    let mut buffers = Vec::new();
    for path in &paths {
        buffers.push(Buffer::open(path, &resources.disk)?);
    }
    let mut shards = OpenShards::new(buffers, frame.framing, manifest, observer)?;
    if let Some(header) = shards.header(observer)? {
        frame.header = header;
    }

    let identity = identity_of_merge(format);
    let mut output = JobOutput::open(destination, stream, identity, &paths, &resources, observer)?;
    let mut turns = Turns::new(row_counts, output.progress().cases, manifest.cases);
    let outcome = output.copy(frame, |observer| {
        shards.next_rows(&mut turns, resources.chunk_bytes, observer)
    });
    output.close(outcome)
}

/// The parts, ready for their rows to be copied.
enum OpenShards {
    Text(TextShards),
    #[cfg(feature = "parquet")]
    Parquet(Box<Shards>),
}

impl OpenShards {
    #[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
    fn new(
        buffers: Vec<Buffer>,
        framing: Framing,
        manifest: &Manifest,
        observer: &dyn Observer,
    ) -> Result<Self> {
        #[cfg(feature = "parquet")]
        if framing == Framing::Journal {
            let shards = parquet_shards(&buffers, manifest, observer)?;
            return Ok(Self::Parquet(Box::new(shards)));
        }
        let readers = buffers.into_iter().map(RecordReader::new).collect();
        Ok(Self::Text(TextShards { readers, framing }))
    }

    /// The header of the whole, if it depends on the columns of the parts.
    fn header(&mut self, observer: &dyn Observer) -> Result<Option<Vec<u8>>> {
        match self {
            Self::Text(shards) if matches!(shards.framing, Framing::Csv { .. }) => {
                Ok(Some(shards.first_record(observer)?))
            }
            Self::Text(_) => Ok(None),
            #[cfg(feature = "parquet")]
            Self::Parquet(shards) => Ok(Some(shards.header())),
        }
    }

    /// About `chunk_bytes` more of their rows, unless all are taken.
    fn next_rows(
        &mut self,
        turns: &mut Turns,
        chunk_bytes: usize,
        observer: &dyn Observer,
    ) -> Result<Option<OutputChunk>> {
        match self {
            Self::Text(shards) => turns.next_text(shards, chunk_bytes, observer),
            #[cfg(feature = "parquet")]
            Self::Parquet(shards) => turns.next_parquet(shards, chunk_bytes, observer),
        }
    }
}

/// The frame of the run that wrote a shard. If the header depends on the columns, the caller must
/// replace it with that of the parts.
fn frame_of(manifest: &Manifest) -> Result<Frame> {
    // For a judge's text or a format of cases, only the manifest knows how the rows are laid out.
    let table = match (manifest.identity.output(), manifest.framing) {
        (None | Some(Output::Judge), StoredFraming::Lines { lines, separated }) => {
            return Ok(Frame {
                framing: Framing::Lines { lines, separated },
                ..Frame::default()
            });
        }
        (None | Some(Output::Judge), _) => Output::Csv,
        (Some(table), _) => table,
    };
    let writer = table.table_writer(OwnColumns::None, &[])?;
    Ok(Frame::of(writer.as_ref()))
}

/// The identity of a merge of shards in this `format`. The shards themselves are its inputs.
fn identity_of_merge(format: Option<Output>) -> Identity {
    let mut identity = Identity::of_command("merge");
    // The first release had only these formats, and its checkpoints name none. Leaving them out
    // keeps those checkpoints matching.
    if !matches!(format, Some(Output::Csv | Output::Jsonl | Output::Judge)) {
        identity.set(OptionName::To, format.map(Output::name));
    }
    identity
}

/// Opens the parts as Parquet. It is an error if one is not.
#[cfg(feature = "parquet")]
fn parquet_shards(
    buffers: &[Buffer],
    manifest: &Manifest,
    observer: &dyn Observer,
) -> Result<Shards> {
    let mut files = Vec::new();
    for buffer in buffers {
        let Some(file) = buffer.parquet() else {
            let part = buffer.name().into();
            return Err(MergeError::NotParquet { part }.into());
        };
        files.push(file.clone());
    }
    // A join by ids writes its rows in another order than that of its inputs.
    let is_reordered = manifest.identity.has(OptionName::IdColumn);
    Shards::new(files, is_reordered, observer)
}
