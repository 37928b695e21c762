//! The checks that some files are all the shards of one run, and that they can be merged as asked.

use std::path::{Path, PathBuf};

use same_file::is_same_file;

use crate::base::error::{MergeError, OptionsError};
use crate::base::{Observer, Result};
use crate::read::file_size;
use crate::run::Destination;
use crate::run::shard::Manifest;
use crate::write::Output;

/// The file that one shard has written.
pub(super) struct Part<'a> {
    pub(super) path: &'a Path,
    pub(super) manifest: Manifest,
}

impl Part<'_> {
    /// What messages call it.
    pub(super) fn name(&self) -> String {
        self.path.display().to_string()
    }
}

/// The parts in the order of their shards. It is an error unless they are all the shards of one
/// run, each once and unchanged. There is at least one.
pub(super) fn in_order<'a>(paths: &'a [PathBuf], observer: &dyn Observer) -> Result<Vec<Part<'a>>> {
    let mut parts = Vec::new();
    for path in paths {
        // `part*` matches the manifests too.
        if is_manifest_among(path, paths) {
            continue;
        }
        // This fails for a part that is missing, which would otherwise be reported as having no
        // manifest.
        file_size(path)?;
        let manifest = Manifest::of(path)?;
        parts.push(Part { path, manifest });
    }
    if parts.is_empty() {
        return Err(MergeError::NoParts.into());
    }
    parts.sort_by_key(|part| part.manifest.shard.index);
    check_one_run(&parts)?;
    check_each_shard_once(&parts)?;
    for part in &parts {
        if !part.manifest.describes(part.path, observer)? {
            return Err(MergeError::ChangedPart { part: part.name() }.into());
        }
    }
    Ok(parts)
}

/// Whether `path` is the manifest of one of the `paths`.
fn is_manifest_among(path: &Path, paths: &[PathBuf]) -> bool {
    path.extension() == Some("shard".as_ref()) && paths.contains(&path.with_extension(""))
}

/// Refuses `parts` if one is from another run than the first.
fn check_one_run(parts: &[Part]) -> Result<(), MergeError> {
    let first = &parts[0];
    for part in parts {
        if let Some(difference) = part.manifest.difference(&first.manifest) {
            return Err(MergeError::OtherRun {
                part: part.name(),
                first: first.name(),
                difference,
            });
        }
    }
    Ok(())
}

/// Refuses `parts`, which are sorted by shard, if a shard is repeated or missing.
fn check_each_shard_once(parts: &[Part]) -> Result<(), MergeError> {
    for pair in parts.windows(2) {
        let shard = pair[0].manifest.shard;
        if shard == pair[1].manifest.shard {
            return Err(MergeError::RepeatedShard {
                one: pair[0].name(),
                other: pair[1].name(),
                index: shard.index,
                count: shard.count,
            });
        }
    }
    let count = parts[0].manifest.shard.count;
    for (place, index) in (1..=count).enumerate() {
        let found = parts.get(place).map(|part| part.manifest.shard.index);
        if found != Some(index) {
            return Err(MergeError::MissingShard {
                index,
                count,
                present: parts.len(),
            });
        }
    }
    Ok(())
}

/// Refuses a destination that the `parts` cannot be merged into.
pub(super) fn refuse_destination(destination: &Destination, parts: &[Part]) -> Result<()> {
    if destination.shard.is_some() {
        return Err(OptionsError::NoShards { job: "merge" }.into());
    }
    if let Some(file) = &destination.file {
        for part in parts {
            if is_same_file(file, Manifest::path(part.path)).unwrap_or(false) {
                return Err(MergeError::ManifestAsOutput.into());
            }
        }
    }
    if let Some(extension) = destination.extension()
        && is_misnamed(destination, &parts[0])
    {
        let written = parts[0].manifest.identity.format_name().to_owned();
        return Err(MergeError::OtherFormat { written, extension }.into());
    }
    Ok(())
}

/// Whether the name of the destination asks for another format than a `part` is in.
fn is_misnamed(destination: &Destination, part: &Part) -> bool {
    let written = part.manifest.identity.format_name();
    match destination.named_output() {
        Ok(None) => false,
        Ok(Some(named)) if named.name() == written => false,
        // These two names are wrong for another table, but are allowed for text that is no table.
        Ok(Some(Output::Csv | Output::Jsonl)) => Output::TABLES.contains(&written),
        // Parts whose format was named by an option may have any extension, and so may the whole.
        _ => {
            let like_part = Destination {
                file: Some(part.path.into()),
                ..Destination::default()
            };
            destination.extension() != like_part.extension()
        }
    }
}
