//! Whole runs, from files to files.
//!
//! Each job has a struct of options, which is the only place where they are defined: clap makes the
//! command's flags from it, and Python and Dask go through those. The job checks its options and
//! resolves them into a plan, and then joins a reader, the engine and a writer.

mod answer;
mod census;
mod checkpoint;
pub(crate) mod destination;
mod digest;
mod generate;
pub(crate) mod given;
mod identity;
mod inputs;
mod merge;
mod output;
mod package;
pub(crate) mod pairing;
#[cfg(feature = "parquet")]
mod parts;

mod shard;
mod sink;
mod summary;
#[cfg(test)]
mod tests;
mod unfinished;
mod values;
mod verify;

use std::sync::Arc;

pub use answer::Run;
pub use census::CensusRun;
pub use destination::Destination;
pub use generate::GenerateRun;
pub use merge::merge;
pub(crate) use package::Package;
#[cfg(feature = "parquet")]
pub use parts::{Part, PartedRun, Survey};
pub use shard::Shard;
pub use summary::Summary;
pub use unfinished::UnfinishedRun;
pub use values::{EffortOption, Lengths, Limit};
pub(crate) use verify::{Ruling, TimedGrade};
pub use verify::{Score, VerifyRun};

use crate::base::Result;
use crate::base::disk::{Disk, RealDisk};
use crate::read::Input;
use crate::write::Output;

/// The threads, chunk size and disk of a run. Tests shrink the chunks and break the disk.
#[derive(Clone)]
struct Resources {
    threads: usize,
    chunk_bytes: usize,
    disk: Arc<dyn Disk>,
}

impl Resources {
    fn new(threads: usize) -> Self {
        // A chunk, its tiles and its answers should fit a core's own cache together.
        Self {
            threads,
            chunk_bytes: 128 << 10,
            disk: Arc::new(RealDisk),
        }
    }
}

/// Whether an output in this `format` may keep the input's *notes*, which are the metadata in the
/// footer of a Parquet file, such as pandas' index. They describe one file, so there must be only
/// one. The caller must check that the output has a row for each of its rows.
fn keeps_notes(input: &Input, format: Output) -> Result<bool> {
    Ok(format == Output::Parquet && input.data_files()?.len() == 1)
}
