//! Loads a table from the cache, or else builds it and stores it there.

use std::io;
use std::path::Path;

use memmap2::Mmap;

use super::{Cache, file, title};
use crate::base::{Error, Observer, Result, message};
use crate::engine::search::{Pattern, StateSpace, Table};
use crate::engine::tables::Announcement;

/// A table that takes fewer seconds than this to build is not stored, as loading it would be no
/// faster.
const MIN_STORED_SECONDS: f64 = 0.05;

/// Whether and where a table is stored.
#[derive(Clone, Copy)]
pub(in crate::engine::tables) enum Storage<'a> {
    Nowhere,
    /// In this cache, unless the table is quick to build. Trouble with the cache is only a warning.
    Optional(&'a Cache),
    /// In this cache. Trouble with the cache is an error.
    Required(&'a Cache),
}

impl<'a> Storage<'a> {
    /// The storage of the tables that a search asks for.
    pub(in crate::engine::tables) fn optional(cache: Option<&'a Cache>) -> Self {
        cache.map_or(Self::Nowhere, Self::Optional)
    }

    /// The cache that this pattern's table belongs in, if any.
    fn cache_for(self, pattern: &Pattern) -> Option<&'a Cache> {
        match self {
            Self::Required(cache) => Some(cache),
            Self::Optional(cache) if pattern.seconds() >= MIN_STORED_SECONDS => Some(cache),
            Self::Optional(_) | Self::Nowhere => None,
        }
    }

    /// Fails or warns, because the table at `path` cannot be written.
    fn report(self, cause: io::Error, path: &Path, observer: &dyn Observer) -> Result<()> {
        // An interruption also ends the writing with an error, and is no trouble with the cache.
        observer.check()?;
        let error = Error::writing(path.display())(cause);
        if matches!(self, Self::Required(_)) {
            return Err(error);
        }
        observer.warn(message!(error, "; going on without the cache"));
        Ok(())
    }
}

/// A pattern's table. It is loaded if the cache has an undamaged copy, and else built and stored.
///
/// A table needs an index from boards to its entries. If `sibling` is the state space of a pattern
/// with as many tiles, its index is shared and not made again.
pub(in crate::engine::tables) fn obtain(
    storage: Storage,
    pattern: &Pattern,
    sibling: Option<&StateSpace>,
    observer: &dyn Observer,
) -> Result<Table> {
    let space = StateSpace::new(pattern, sibling);
    let Some(cache) = storage.cache_for(pattern) else {
        return build(pattern, space, None, observer);
    };
    let path = cache.path(pattern);
    if let Some(bits) = load(pattern, space.bytes(), &path, observer)? {
        return Ok(Table::new(space, bits));
    }

    let _lock = match cache.lock(&path, observer) {
        Ok(lock) => lock,
        Err(cause) => {
            storage.report(cause, &path, observer)?;
            return build(pattern, space, None, observer);
        }
    };
    // Another process may have built it while this one waited.
    match file::map(&path, pattern, space.bytes()) {
        Ok(bits) => return Ok(Table::new(space, bits)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => observer.warn(format!("rebuilding {}: {error}", path.display())),
    }

    cache.remove_abandoned();
    let table = build(pattern, space, Some(&path), observer)?;
    if let Err(cause) = file::write(&path, pattern, table.bytes(), observer) {
        storage.report(cause, &path, observer)?;
    }
    Ok(table)
}

/// The bits of the table at `path`, unless it is missing or damaged.
fn load(
    pattern: &Pattern,
    bytes: usize,
    path: &Path,
    observer: &dyn Observer,
) -> Result<Option<Mmap>> {
    let name = title(pattern);
    let announcement = Announcement {
        bytes: bytes as f64,
        ..Announcement::named(&name)
    };
    announcement.around(observer, || Ok(file::map(path, pattern, bytes).ok()))
}

/// Builds a table in memory. The `path` only tells the observer where it will be stored.
fn build(
    pattern: &Pattern,
    space: StateSpace,
    path: Option<&Path>,
    observer: &dyn Observer,
) -> Result<Table> {
    let announcement = Announcement {
        name: &title(pattern),
        bytes: space.bytes() as f64,
        seconds: pattern.seconds(),
        path,
    };
    announcement.around(observer, || Table::build(space, observer))
}
