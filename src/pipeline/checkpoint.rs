//! The checkpoint of a run: what it is a run of, and how far it has safely come.
//! The file format is in `docs/long-runs.md`.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Digest;
use crate::io::file_size;
use crate::{Error, Observer, Result};

/// The version of the checkpoint and of the shard manifest.
pub(super) const VERSION: u32 = 1;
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
        Self { options: [("the command".into(), command.into())].into(), inputs: Vec::new() }
    }

    pub(crate) fn set(&mut self, option: &str, value: Option<impl ToString>) {
        self.options.extend(value.map(|value| (option.into(), value.to_string())));
    }

    pub(crate) fn set_time_limit(&mut self, limit: Option<Duration>) {
        self.set(TIME_LIMIT, Some(limit.map_or("none".into(), |limit| limit.as_secs_f64().to_string())));
    }

    /// Whether it has at least the time limit of an `earlier` run, and so would finish all that that did.
    pub(super) fn allows_as_long(&self, earlier: &Self) -> bool {
        let seconds = |run: &Self| run.options.get(TIME_LIMIT).and_then(|limit| limit.parse().ok());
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
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::no_thread)?;
        let digest =
            |path: &PathBuf| file_size(path)?.map(|bytes| Digest::of_file(path, bytes, observer)).transpose();
        self.inputs = pool.install(|| paths.iter().map(digest).collect::<Result<_>>())?;
        Ok(())
    }

    /// How this differs from an `earlier` run, if it does.
    pub(super) fn difference(&self, earlier: &Self) -> Option<String> {
        let mut options = self.options.keys().chain(earlier.options.keys());
        if let Some(option) = options.find(|option| self.options.get(*option) != earlier.options.get(*option))
        {
            let value = |run: &Self| run.options.get(option).cloned().unwrap_or("not given".into());
            return Some(format!("{option} was {} and is now {}", value(earlier), value(self)));
        }
        if self.inputs.len() != earlier.inputs.len() {
            return Some(format!(
                "there were {} inputs and are now {}",
                earlier.inputs.len(),
                self.inputs.len()
            ));
        }
        let changed = self.inputs.iter().zip(&earlier.inputs).position(|(ours, theirs)| ours != theirs)?;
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
    pub(crate) unfinished: BTreeMap<u64, serde_json::Value>,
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
    struct Versioned {
        version: u32,
    }
    let text = match std::fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        text => text.map_err(Error::reading(path.display()))?,
    };
    let damaged = |error| Error::Usage(format!("{} is damaged: {error}", path.display()));
    match serde_json::from_slice::<Versioned>(&text).map_err(damaged)?.version {
        VERSION => serde_json::from_slice(&text).map(Some).map_err(damaged),
        version => Err(Error::Usage(format!(
            "{} has format version {version}, from a later slidemill",
            path.display()
        ))),
    }
}

pub(super) fn to_json(value: &impl Serialize) -> Vec<u8> {
    let mut text = serde_json::to_vec_pretty(value).expect("the side files have only strings for keys");
    text.push(b'\n');
    text
}
