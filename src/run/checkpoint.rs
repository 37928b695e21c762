//! The checkpoint of a run: what it is a run of, and how far it has safely come.
//! The file format is in `docs/long-runs.md`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use xxhash_rust::xxh3::xxh3_64;

use super::digest::Digest;
use super::identity::Identity;
use crate::base::{Error, Result};

/// The version of the checkpoint and of the shard manifest.
pub(super) const VERSION: u32 = 2;
/// Files of this version have the same keys, but for `checksum`.
const VERSION_WITHOUT_CHECKSUM: u32 = 1;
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
