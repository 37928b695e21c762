//! The checks that some files are all the shards of one run, and that they can be merged as asked.

use std::path::PathBuf;

use crate::base::error::OptionsError;
use crate::base::{Error, Observer, Result};
use crate::read::file_size;
use crate::run::Destination;
use crate::run::shard::Manifest;
use crate::write::Output;

/// The parts by shard, if they are all of one run and whole.
pub(super) fn in_order<'a>(
    paths: &'a [PathBuf],
    observer: &dyn Observer,
) -> Result<Vec<(&'a PathBuf, Manifest)>> {
    // `part*` matches the manifests too.
    let is_manifest = |path: &&PathBuf| {
        path.extension() == Some("shard".as_ref()) && paths.contains(&path.with_extension(""))
    };
    let parts = paths.iter().filter(|path| !is_manifest(path)).map(|path| {
        file_size(path)
            .and(Manifest::of(path))
            .map(|manifest| (path, manifest))
    });
    let mut parts: Vec<_> = parts.collect::<Result<_>>()?;
    parts.sort_by_key(|(_, manifest)| manifest.shard.index);
    let refuse = |reason: String| Err(Error::Usage(reason));
    let Some((first_path, first)) = parts.first() else {
        return refuse("there are no parts to merge".into());
    };
    for (path, manifest) in &parts {
        if let Some(difference) = manifest.difference(first) {
            return refuse(format!(
                "{} is of another run than {}: {difference}",
                path.display(),
                first_path.display()
            ));
        }
    }
    if let Some([(one, manifest), (other, _)]) = parts
        .windows(2)
        .find(|pair| pair[0].1.shard == pair[1].1.shard)
    {
        return refuse(format!(
            "{} and {} are both shard {}",
            one.display(),
            other.display(),
            manifest.shard
        ));
    }
    let (count, present) = (
        first.shard.count,
        parts
            .iter()
            .zip(1..)
            .take_while(|((_, part), index)| part.shard.index == *index)
            .count(),
    );
    if (present as u64) < count {
        return refuse(format!(
            "shard {}/{count} is missing; {} of {count} are here",
            present + 1,
            parts.len()
        ));
    }
    for (path, manifest) in &parts {
        if !manifest.describes(path, observer)? {
            return refuse(format!(
                "{} has changed since its run wrote it",
                path.display()
            ));
        }
    }
    Ok(parts)
}

pub(super) fn refuse_destination(
    destination: &Destination,
    parts: &[(&PathBuf, Manifest)],
) -> Result<()> {
    if destination.shard.is_some() {
        return Err(OptionsError::NoShards { job: "merge" }.into());
    }
    let written = parts[0].1.identity.format_name();
    let is_manifest = |file: &PathBuf| {
        parts
            .iter()
            .any(|(part, _)| same_file::is_same_file(file, Manifest::path(part)).unwrap_or(false))
    };
    // Parts that were written with --to may have any name, and the whole may be named as they are.
    let like_parts = Destination {
        file: Some(parts[0].0.clone()),
        ..Destination::default()
    };
    let is_renamed = destination.extension() != like_parts.extension();
    let is_misnamed = match destination.named_output() {
        Ok(named) if named.is_none_or(|named| named.name() == written) => false,
        Ok(Some(Output::Csv | Output::Jsonl)) => Output::TABLES.contains(&written),
        _ => is_renamed,
    };
    let misnamed = destination.extension().filter(|_| is_misnamed);
    Err(Error::Usage(match misnamed {
        _ if destination.file.as_ref().is_some_and(is_manifest) => {
            "a part's manifest cannot be the output".into()
        }
        Some(named) => format!("the parts are {written}, which merge cannot turn into {named}"),
        None => return Ok(()),
    }))
}
