//! The folder in which tables are stored: the names of its files, and the locks of their builders.

mod check;
mod file;
mod id;
mod obtain;
#[cfg(test)]
mod tests;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;

pub(super) use id::TableId;
pub(crate) use id::puzzle_name;
pub(super) use obtain::{Storage, obtain, obtain_colours};

use crate::base::{Error, Observer, Result};

const PREFIX: &str = "slidemill-";
/// A partial table that has not changed for this long was left by a builder that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// A folder of tables, which any number of processes may share.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

/// A table file in a [`Cache`].
#[derive(Clone, Debug)]
pub(crate) struct StoredTable {
    pub(crate) path: PathBuf,
    /// The file's size.
    pub(crate) bytes: u64,
    /// Its puzzle, such as `4x4` or `4x4-multi`, as its name has it.
    pub(crate) puzzle: String,
    /// The goal drawn with `#` for the table's tiles, `-` for others and `o` for blanks, or else
    /// a metric and a goal in colours. It is `None` if the header cannot be read.
    pub(crate) pattern: Option<String>,
}

/// A file in a [`Cache`] that slidemill has named.
struct OwnFile {
    path: PathBuf,
    /// The name of its table's puzzle.
    puzzle: String,
    kind: FileKind,
}

#[derive(Clone, Copy, PartialEq)]
enum FileKind {
    Table,
    /// The lock that a table's builder holds.
    Lock,
    /// A table that is being written, or whose builder was killed.
    Partial,
}

impl Cache {
    /// The cache in `folder`, which is made when first needed.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
        }
    }

    /// The folder named by `SLIDEMILL_CACHE`, or else `slidemill` in the platform's cache folder.
    pub fn standard() -> Option<Self> {
        if let Some(folder) = std::env::var_os("SLIDEMILL_CACHE")
            && !folder.is_empty()
        {
            return Some(Self::at(folder));
        }
        let platform = choose_native_strategy().ok()?;
        Some(Self::at(platform.cache_dir().join("slidemill")))
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The stored tables, sorted by the names of their files.
    pub(crate) fn list(&self) -> Result<Vec<StoredTable>> {
        let mut tables = Vec::new();
        for OwnFile { path, puzzle, kind } in self.own_files()? {
            if kind == FileKind::Table {
                tables.push(StoredTable {
                    bytes: path.metadata().map_or(0, |data| data.len()),
                    pattern: file::read_drawing(&path).ok(),
                    puzzle,
                    path,
                });
            }
        }
        Ok(tables)
    }

    /// Deletes the tables of each puzzle whose name `is_chosen`, and returns them. Files that
    /// slidemill did not name are left.
    pub(crate) fn remove(&self, is_chosen: impl Fn(&str) -> bool) -> Result<Vec<StoredTable>> {
        let mut tables = self.list()?;
        tables.retain(|table| is_chosen(&table.puzzle));
        for file in self.own_files()? {
            if is_chosen(&file.puzzle) {
                fs::remove_file(&file.path).map_err(Error::writing(file.path.display()))?;
            }
        }
        Ok(tables)
    }

    /// The files that slidemill has named, sorted by name. There are none if the folder is missing.
    fn own_files(&self) -> Result<Vec<OwnFile>> {
        let cannot_read = |error| Error::reading(self.folder.display())(error);
        let entries = match fs::read_dir(&self.folder) {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            Err(error) => return Err(cannot_read(error)),
        };
        let mut files = Vec::new();
        for entry in entries {
            let path = entry.map_err(cannot_read)?.path();
            if let Some(file) = OwnFile::recognise(path) {
                files.push(file);
            }
        }
        files.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(files)
    }

    /// Where a table is stored.
    fn path(&self, table: &TableId) -> PathBuf {
        self.folder.join(table.file_name())
    }

    /// Whether there is a file for a table. It may be damaged.
    pub(super) fn holds(&self, table: &TableId) -> bool {
        self.path(table).is_file()
    }

    /// Deletes the partial tables that killed builders have left. Any that cannot be deleted only
    /// takes up space.
    fn remove_abandoned(&self) {
        for file in self.own_files().unwrap_or_default() {
            if file.kind == FileKind::Partial && file.age().is_some_and(|age| age > ABANDONED_AFTER)
            {
                fs::remove_file(&file.path).ok();
            }
        }
    }

    /// Waits to be the only builder of the table at `path`. It returns without holding the lock if
    /// the observer asks to stop, or the file system has no locks.
    fn lock(&self, path: &Path, observer: &dyn Observer) -> io::Result<Lock> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(path.with_extension("lock"))?;
        let mut has_warned = false;
        // Where the file system has no locks, racing builders only waste time.
        while matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) && !observer.should_stop() {
            if !has_warned {
                let path = path.display();
                observer.warn(format!("waiting for another process to build {path}"));
                has_warned = true;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(Lock(lock))
    }
}

impl OwnFile {
    /// The file at `path`, if its name is that of a table, with any known extension.
    fn recognise(path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let (stem, extension) = name.strip_prefix(PREFIX)?.split_once('.')?;
        let (puzzle, hash) = stem.rsplit_once('-')?;
        let is_hash = hash.len() == 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        if !is_hash {
            return None;
        }
        Some(Self {
            kind: FileKind::of(extension)?,
            puzzle: puzzle.to_owned(),
            path,
        })
    }

    /// How long ago it was last changed, if that can be told.
    fn age(&self) -> Option<Duration> {
        let modified = self.path.metadata().ok()?.modified().ok()?;
        modified.elapsed().ok()
    }
}

impl FileKind {
    /// The kind of a file whose name has this `extension` after its first dot.
    fn of(extension: &str) -> Option<Self> {
        match extension {
            "table" => Some(Self::Table),
            "lock" => Some(Self::Lock),
            // The first release put no random characters in this name.
            "partial" => Some(Self::Partial),
            _ => {
                let random = extension.strip_suffix(".partial")?;
                let is_ours = random.len() == file::RANDOM_CHARACTERS
                    && random.bytes().all(|byte| byte.is_ascii_alphanumeric());
                is_ours.then_some(Self::Partial)
            }
        }
    }
}

/// Unlocks when dropped. Closing would not, if a forked child has inherited the descriptor.
struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        self.0.unlock().ok();
    }
}
