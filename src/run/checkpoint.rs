//! The checkpoint of a run: what it is a run of, and how far it has safely come.
//! The file format is in `docs/long-runs.md`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use xxhash_rust::xxh3::xxh3_64;

use super::digest::Digest;
use crate::base::{Error, Observer, Result};
use crate::read::file_size;

/// The version of the checkpoint and of the shard manifest.
pub(super) const VERSION: u32 = 2;
/// Files of this version have the same keys, but for `checksum`.
const VERSION_WITHOUT_CHECKSUM: u32 = 1;
const TIME_LIMIT: &str = "--time-limit";

/// All that the results of a run depend on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    /// The command and each option that was given. One that is added later must be left out
    /// when it has its default, so that older checkpoints still match.
    pub(crate) options: BTreeMap<String, String>,
    /// Each input's digest, or `None` for a pipe.
    inputs: Vec<Option<Digest>>,
}

impl Identity {
    pub(crate) fn of_command(command: &str) -> Self {
        Self {
            options: [("the command".into(), command.into())].into(),
            inputs: Vec::new(),
        }
    }

    pub(crate) fn set(&mut self, option: &str, value: Option<impl ToString>) {
        self.options
            .extend(value.map(|value| (option.into(), value.to_string())));
    }

    pub(crate) fn set_time_limit(&mut self, limit: Option<Duration>) {
        self.set(
            TIME_LIMIT,
            Some(limit.map_or("none".into(), |limit| limit.as_secs_f64().to_string())),
        );
    }

    /// Whether it has at least the time limit of an `earlier` run, and so would finish all that that did.
    pub(super) fn allows_as_long(&self, earlier: &Self) -> bool {
        let seconds = |run: &Self| {
            run.options
                .get(TIME_LIMIT)
                .and_then(|limit| limit.parse().ok())
        };
        seconds(self).unwrap_or(f64::INFINITY) >= seconds(earlier).unwrap_or(f64::INFINITY)
    }

    /// The same run with no time limit. A limit only decides which cases are given up.
    pub(super) fn without_time_limit(&self) -> Self {
        let mut identity = self.clone();
        identity.options.remove(TIME_LIMIT);
        identity
    }

    pub(super) fn has_pipe(&self) -> bool {
        self.inputs.contains(&None)
    }

    /// Takes the digest of each input that is a regular file, on `threads` threads.
    pub(super) fn read_inputs(
        &mut self,
        paths: &[PathBuf],
        threads: usize,
        observer: &dyn Observer,
    ) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(Error::no_thread)?;
        let digest = |path: &PathBuf| {
            file_size(path)?
                .map(|bytes| Digest::of_file(path, bytes, observer))
                .transpose()
        };
        self.inputs = pool.install(|| paths.iter().map(digest).collect::<Result<_>>())?;
        Ok(())
    }

    /// How this differs from an `earlier` run, if it does.
    pub(super) fn difference(&self, earlier: &Self) -> Option<String> {
        let mut options = self.options.keys().chain(earlier.options.keys());
        if let Some(option) =
            options.find(|option| self.options.get(*option) != earlier.options.get(*option))
        {
            let value = |run: &Self| {
                run.options
                    .get(option)
                    .cloned()
                    .unwrap_or("not given".into())
            };
            return Some(format!(
                "{option} was {} and is now {}",
                value(earlier),
                value(self)
            ));
        }
        if self.inputs.len() != earlier.inputs.len() {
            return Some(format!(
                "there were {} inputs and are now {}",
                earlier.inputs.len(),
                self.inputs.len()
            ));
        }
        let changed = self
            .inputs
            .iter()
            .zip(&earlier.inputs)
            .position(|(ours, theirs)| ours != theirs)?;
        Some(format!("input {} has changed", changed + 1))
    }
}

/// How far a run has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// Every case up to this one is done, or is another shard's.
    pub(crate) cases: u64,
    /// How many rows have been written, and the job's own counts of them, such as by status.
    pub(crate) rows: u64,
    pub(crate) counts: BTreeMap<String, u64>,
    /// The text that had come from pipes by then, which holds at least those cases.
    pub(crate) piped: Digest,
    /// How far the work on some later cases has come, by their numbers, in the job's own form.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) unfinished: BTreeMap<u64, Value>,
    /// Whether the text that follows the last row has been written.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_footer: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub(super) version: u32,
    pub(super) identity: Identity,
    pub(super) progress: Progress,
    /// The output so far.
    pub(super) output: Digest,
}

/// Reads one of our JSON side files. `None` if there is none.
pub(super) fn read_side_file<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct Envelope {
        version: u32,
        checksum: Option<String>,
        #[serde(flatten)]
        rest: Map<String, Value>,
    }
    let text = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        text => text.map_err(Error::reading(path.display()))?,
    };
    let damaged =
        |cause: &dyn Display| Error::Usage(format!("{} is damaged: {cause}", path.display()));
    let Envelope {
        version,
        checksum,
        mut rest,
    } = serde_json::from_slice(&text).map_err(|error| damaged(&error))?;
    if version > VERSION {
        return Err(Error::Usage(format!(
            "{} has format version {version}, from a later slidemill",
            path.display()
        )));
    }
    rest.insert("version".into(), version.into());
    match checksum {
        None if version == VERSION_WITHOUT_CHECKSUM => {}
        None => return Err(damaged(&"it has no checksum")),
        Some(checksum) if checksum == checksum_of(rest.into()) => {}
        Some(_) => return Err(damaged(&"it does not match its checksum")),
    }
    serde_json::from_slice(&text)
        .map(Some)
        .map_err(|error| damaged(&error))
}

/// The text of a side file: the keys of `contents`, and their checksum.
pub(super) fn to_json(contents: &impl Serialize) -> Vec<u8> {
    #[derive(Serialize)]
    struct Sealed<T> {
        #[serde(flatten)]
        contents: T,
        checksum: String,
    }
    let value = serde_json::to_value(contents).expect("a side file's keys are text or numbers");
    let sealed = Sealed {
        contents,
        checksum: checksum_of(value),
    };
    let mut text = serde_json::to_vec_pretty(&sealed).expect("it has just been made into JSON");
    text.push(b'\n');
    text
}

/// The hash of a value as JSON with its keys in order and no spaces.
fn checksum_of(mut value: Value) -> String {
    value.sort_all_objects();
    format!("{:016x}", xxh3_64(value.to_string().as_bytes()))
}
