//! The checkpoint of a run: what it is a run of, and how far it has safely come.
//! The file format is in `docs/long-runs.md`.
//!
//! A *side file* is JSON that is kept beside an output: this checkpoint, or the *manifest* that
//! describes a finished shard. Both have a version and a checksum, and both are read and written
//! here.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use xxhash_rust::xxh3::xxh3_64;

use super::digest::Digest;
use super::identity::Identity;
use crate::base::error::ResumeError;
use crate::base::{Error, Result};

/// The version of the checkpoint and of the shard manifest.
pub(super) const VERSION: u32 = 2;
/// Files of this version have all the keys of later ones except `checksum`.
const VERSION_WITHOUT_CHECKSUM: u32 = 1;

/// How far a run has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// Every case up to this one is done, or is another shard's.
    pub(crate) cases: u64,
    /// How many rows have been written.
    pub(crate) rows: u64,
    /// The job's own counts of those rows, such as by status.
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

/// The file `OUT.resume`.
#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub(super) version: u32,
    pub(super) identity: Identity,
    pub(super) progress: Progress,
    /// The output so far.
    pub(super) output: Digest,
}

/// What every side file has, whatever its version.
#[derive(Deserialize)]
struct Envelope {
    version: u32,
    checksum: Option<String>,
    #[serde(flatten)]
    other_keys: Map<String, Value>,
}

impl Envelope {
    /// What is wrong with its checksum, if anything.
    fn checksum_fault(self) -> Option<&'static str> {
        let Some(checksum) = self.checksum else {
            if self.version == VERSION_WITHOUT_CHECKSUM {
                return None;
            }
            return Some("it has no checksum");
        };
        // The checksum covers every key but itself.
        let mut contents = self.other_keys;
        contents.insert("version".into(), self.version.into());
        if checksum != checksum_of(contents.into()) {
            return Some("it does not match its checksum");
        }
        None
    }
}

/// Reads a checkpoint or a manifest. Returns `None` if there is no such file.
pub(super) fn read_side_file<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let text = match fs::read(path) {
        Ok(text) => text,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(Error::reading(path.display())(error)),
    };
    let envelope: Envelope = serde_json::from_slice(&text).map_err(|error| damaged(path, error))?;
    if envelope.version > VERSION {
        let file = path.display().to_string();
        let version = envelope.version;
        return Err(ResumeError::LaterRecord { file, version }.into());
    }
    if let Some(fault) = envelope.checksum_fault() {
        return Err(damaged(path, fault));
    }
    let contents = serde_json::from_slice(&text).map_err(|error| damaged(path, error))?;
    Ok(Some(contents))
}

fn damaged(path: &Path, cause: impl ToString) -> Error {
    let file = path.display().to_string();
    let cause = cause.to_string();
    ResumeError::DamagedRecord { file, cause }.into()
}

/// The text of a checkpoint or a manifest: the keys of `contents`, and their checksum.
pub(super) fn to_json(contents: &impl Serialize) -> Vec<u8> {
    #[derive(Serialize)]
    struct Sealed<T> {
        #[serde(flatten)]
        contents: T,
        checksum: String,
    }
    let value = serde_json::to_value(contents).expect("a side file's keys are text or numbers");
    let checksum = checksum_of(value);
    let sealed = Sealed { contents, checksum };
    let mut text = serde_json::to_vec_pretty(&sealed).expect("it has just been made into JSON");
    text.push(b'\n');
    text
}

/// The hash of a value as JSON with its keys in order and no spaces.
fn checksum_of(mut value: Value) -> String {
    value.sort_all_objects();
    format!("{:016x}", xxh3_64(value.to_string().as_bytes()))
}
