//! Whole runs, from files to files. Each job joins a reader, the engine and a writer.

mod answer;
mod census;
mod checkpoint;
pub(crate) mod destination;
mod digest;
mod generate;
mod inputs;
mod merge;
mod output;
mod package;
pub(crate) mod pairing;
#[cfg(feature = "parquet")]
mod parts;
mod row_counts;
mod shard;
mod sink;
#[cfg(test)]
mod tests;
mod verify;

use std::sync::Arc;
use std::time::Duration;

pub use answer::Run;
pub use census::CensusRun;
pub use destination::Destination;
pub use generate::GenerateRun;
pub use merge::merge;
pub use output::Summary;
pub use package::Package;
#[cfg(feature = "parquet")]
pub use parts::{Part, PartedRun, Survey};
pub use shard::Shard;
pub use verify::{Ruling, Score, VerifyRun};

use crate::base::disk::{Disk, RealDisk};
use crate::base::observer::Relay;
use crate::base::{Observer, Result};
use crate::engine::puzzle::Notation;
use crate::read::{CaseFile, DataFile, Encoding, Format, Hints, Input};
use crate::run::checkpoint::Identity;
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

impl Identity {
    /// The format of the run's output, unless that is a format of cases which is no table.
    fn output(&self) -> Option<Output> {
        self.options.get("--to")?.parse().ok()
    }

    /// Sets the options that say how cases are read, and which columns are written for them.
    fn set_input(
        &mut self,
        input: &Input,
        columns: &[&str],
        notation: Option<Notation>,
    ) -> Result<()> {
        let data_files = input.data_files()?;
        let files: Vec<String> = data_files
            .iter()
            .map(|file| file.path.display().to_string())
            .collect();
        let names_files = columns.contains(&"file")
            || columns.contains(&"error")
            || (columns.is_empty() && input.files.len() > 1);
        self.set("the list of files", names_files.then(|| files.join(" ")));
        self.set("--from", input.format.map(Format::name));
        self.set("--puzzle", input.shape.as_ref());
        self.set("--goal", input.goal_text());
        self.set("--board-column", input.board_column.as_ref());
        self.set("--goal-column", input.goal_column.as_ref());
        input
            .spelling_options()
            .into_iter()
            .for_each(|(option, value)| self.set(option, value));
        self.set(
            "--encoding",
            (input.encoding != Encoding::default()).then_some(input.encoding),
        );
        self.set_folders("the names of folders", &data_files);
        self.set(
            "--columns",
            (!columns.is_empty()).then(|| columns.join(",")),
        );
        self.set("--notation", notation.map(Notation::name));
        Ok(())
    }

    /// Sets what the input's files state that version 0.1 passed over, so that its rows are not mixed with today's.
    fn set_new_readings(
        &mut self,
        input: &Input,
        hints: &Hints,
        resources: &Resources,
        observer: &dyn Observer,
    ) -> Result<()> {
        let quiet = Relay::new(observer, |_| false);
        // That version read no folders, and a pipe cannot be read twice.
        for path in input.files.iter().filter(|path| path.is_file()) {
            let file = CaseFile::at(&DataFile::new(path.clone()), hints, &resources.disk, &quiet)?;
            if let Some((what, how)) = file.new_reading() {
                self.set(what, Some(how));
            }
        }
        Ok(())
    }

    /// Sets the columns that the folders of some files give them, if there are any.
    fn set_folders(&mut self, name: &str, files: &[DataFile]) {
        let columns = Vec::from_iter(files.iter().flat_map(|file| &file.columns));
        let hash = xxhash_rust::xxh3::xxh3_64(serde_json::json!(columns).to_string().as_bytes());
        self.set(
            &format!("the hash of {name}"),
            (!columns.is_empty()).then(|| format!("{hash:016x}")),
        );
    }

    /// Sets the limits of a run that searches. A step limit of `None` is the input format's own.
    fn set_limits(&mut self, max_steps: Option<Option<u32>>, time_limit: Option<Duration>) {
        self.set(
            "--max-steps",
            max_steps.map(|limit| limit.map_or("none".into(), |steps| steps.to_string())),
        );
        self.set_time_limit(time_limit);
    }
}
