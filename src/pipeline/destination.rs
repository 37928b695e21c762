//! Where the user wants results to go.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::disk::beside;
use super::{Compression, Shard};

/// Where a run's results go, and which part of the run this is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Destination {
    /// The file, or `None` for the caller's stream. A name ending in `.gz` or `.zst` compresses.
    pub file: Option<PathBuf>,
    /// Go on with an unfinished run on that file, if there is one.
    pub resume: bool,
    /// Discard an unfinished run on that file. Without this or `resume`, one is an error.
    pub restart: bool,
    /// Answer only this share of the cases.
    pub shard: Option<Shard>,
    /// The time between checkpoints.
    pub(crate) interval: Duration,
}

impl Default for Destination {
    fn default() -> Self {
        Self { file: None, resume: false, restart: false, shard: None, interval: Duration::from_secs(2) }
    }
}

impl Destination {
    pub(crate) fn compression(&self) -> Compression {
        self.file.as_deref().map_or(Compression::None, Compression::of_name)
    }

    /// The extension that names the file's format, in lower case.
    pub(crate) fn extension(&self) -> Option<String> {
        let file = self.file.as_deref()?;
        let name = if self.compression() == Compression::None { file } else { Path::new(file.file_stem()?) };
        Some(name.extension()?.to_str()?.to_ascii_lowercase())
    }

    /// Whether a run left work behind that `resume` would go on with.
    pub fn is_unfinished(&self) -> bool {
        self.file.as_deref().is_some_and(|file| beside(&resolved(file), ".resume").exists())
    }
}

/// A link is written through, not replaced.
pub(super) fn resolved(path: &Path) -> PathBuf {
    if path.is_symlink() { path.canonicalize().unwrap_or(path.into()) } else { path.into() }
}
