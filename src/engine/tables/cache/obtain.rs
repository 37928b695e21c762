//! Loads a table from the cache, or else builds it and stores it there.

use std::io;
use std::path::Path;

use memmap2::Mmap;

use super::{Cache, TableId, file};
use crate::base::{Error, Observer, Result, message};
use crate::engine::search::{ColourBfs, ColourTable, Colouring, Pattern, StateSpace, Table};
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

    /// The cache that this table belongs in, if any.
    fn cache_for(self, table: &TableId) -> Option<&'a Cache> {
        match self {
            Self::Required(cache) => Some(cache),
            Self::Optional(cache) if table.seconds >= MIN_STORED_SECONDS => Some(cache),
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

/// A pattern's table, from the cache if that has it.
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
    let bits = Blueprint::of_pattern(&space).load_or_build(storage, observer)?;
    Ok(Table::new(space, bits))
}

/// A colouring's table, from the cache if that has it.
pub(in crate::engine::tables) fn obtain_colours(
    storage: Storage,
    colouring: &Colouring,
    observer: &dyn Observer,
) -> Result<ColourTable> {
    let distances = Blueprint::of_colouring(colouring).load_or_build(storage, observer)?;
    Ok(ColourTable::new(colouring, distances))
}

/// The search that fills a table.
type Search<'a> = Box<dyn Fn(&dyn Observer) -> Result<Mmap> + 'a>;

/// A table of either kind, and how it is made.
pub(super) struct Blueprint<'a> {
    pub(super) table: TableId,
    pub(super) bytes: usize,
    pub(super) search: Search<'a>,
}

impl<'a> Blueprint<'a> {
    pub(super) fn of_pattern(space: &'a StateSpace) -> Self {
        Self {
            table: TableId::of_pattern(space.pattern()),
            bytes: space.bytes(),
            search: Box::new(|observer| Ok(Table::build(space.clone(), observer)?.into_bits())),
        }
    }

    pub(super) fn of_colouring(colouring: &'a Colouring) -> Self {
        Self {
            table: TableId::of_colouring(colouring),
            bytes: colouring.boards() as usize,
            search: Box::new(|observer| ColourBfs::distances(colouring, observer)),
        }
    }

    /// The table's bits. They are loaded if the cache has an undamaged copy, and else built and
    /// stored.
    fn load_or_build(&self, storage: Storage, observer: &dyn Observer) -> Result<Mmap> {
        let Some(cache) = storage.cache_for(&self.table) else {
            return self.build(None, observer);
        };
        let path = cache.path(&self.table);
        if let Some(bits) = self.load(&path, observer)? {
            return Ok(bits);
        }

        let _lock = match cache.lock(&path, observer) {
            Ok(lock) => lock,
            Err(cause) => {
                storage.report(cause, &path, observer)?;
                return self.build(None, observer);
            }
        };
        // Another process may have built it while this one waited.
        match file::map(&path, &self.table, self.bytes) {
            Ok(bits) => return Ok(bits),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => observer.warn(format!("rebuilding {}: {error}", path.display())),
        }

        cache.remove_abandoned();
        let bits = self.build(Some(&path), observer)?;
        if let Err(cause) = file::write(&path, &self.table, &bits, observer) {
            storage.report(cause, &path, observer)?;
        }
        Ok(bits)
    }

    /// The bits of the table at `path`, unless it is missing or damaged.
    fn load(&self, path: &Path, observer: &dyn Observer) -> Result<Option<Mmap>> {
        let announcement = Announcement {
            bytes: self.bytes as f64,
            ..Announcement::named(&self.table.title)
        };
        announcement.around(observer, || {
            Ok(file::map(path, &self.table, self.bytes).ok())
        })
    }

    /// Builds the table in memory. The `path` only tells the observer where it will be stored.
    fn build(&self, path: Option<&Path>, observer: &dyn Observer) -> Result<Mmap> {
        let announcement = Announcement {
            name: &self.table.title,
            bytes: self.bytes as f64,
            seconds: self.table.seconds,
            path,
        };
        announcement.around(observer, || (self.search)(observer))
    }
}
