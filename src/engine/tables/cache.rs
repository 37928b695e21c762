//! Tables on disk. The file format is in `docs/tables.md`.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use etcetera::BaseStrategy;
use memmap2::{Mmap, MmapOptions};
use rayon::prelude::*;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use super::announced;
use crate::base::{Error, Observer, Result};
use crate::engine::search::{Pattern, StateSpace, Table};

const MAGIC: [u8; 16] = *b"slidemill table\n";
const VERSION: u32 = 1;
const PREFIX: &str = "slidemill-";
/// The endings of a table, of its builder's lock, and of a table that the first release was writing.
const EXTENSIONS: [&str; 3] = ["table", "lock", "partial"];
/// A table being written has this many random characters before `.partial`, as builders may race.
const RANDOM_CHARACTERS: usize = 8;
/// A partial table that has not changed for this long was left by a builder that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);
/// The unit of checksums, and of writing between checks for an interruption.
const BLOCK: usize = 4 << 20;
/// A table that takes fewer seconds than this to build is not stored, as loading it would be no faster.
const MIN_STORED_SECONDS: f64 = 0.1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 16],
    version: u32,
    drawing_length: u32,
    bytes: u64,
    checksum: u64,
    drawing: [u8; 4056],
}

/// A folder of tables, which any number of processes may share.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

/// A table file in a [`Cache`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredTable {
    /// Where it is.
    pub path: PathBuf,
    /// The file's size.
    pub bytes: u64,
    /// Its puzzle, such as `4x4`, as its name has it.
    pub puzzle: String,
    /// The goal drawn with `#` for the table's tiles, `-` for others and `o` for blanks; `None` if
    /// the header cannot be read.
    pub pattern: Option<String>,
}

fn checksum(bits: &[u8]) -> u64 {
    let blocks: Vec<u64> = bits.par_chunks(BLOCK).map(xxh3_64).collect();
    xxh3_64(bytemuck::cast_slice(&blocks))
}

fn damaged(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

/// Opens a table's file and reads its header.
fn open(path: &Path) -> io::Result<(File, Header, String)> {
    let (mut file, mut header) = (File::open(path)?, Header::zeroed());
    file.read_exact(bytemuck::bytes_of_mut(&mut header))
        .map_err(|_| damaged("its header is cut short"))?;
    if header.magic != MAGIC {
        return Err(damaged("it does not start with a table's header"));
    }
    if header.version != VERSION {
        return Err(damaged(format!(
            "it has format version {}, not {VERSION}",
            header.version
        )));
    }
    let drawing = header
        .drawing
        .get(..header.drawing_length as usize)
        .unwrap_or_default();
    Ok((file, header, String::from_utf8_lossy(drawing).into()))
}

/// Maps a table's bits, if they are undamaged and are of this pattern.
fn map(path: &Path, pattern: &Pattern, bytes: usize) -> io::Result<Mmap> {
    let (file, header, drawing) = open(path)?;
    if drawing != pattern.to_string() || header.bytes != bytes as u64 {
        return Err(damaged("its header describes another table"));
    }
    if file.metadata()?.len() != (size_of::<Header>() + bytes) as u64 {
        return Err(damaged("it has the wrong length"));
    }
    // SAFETY: the map is sound while the file does not change, and slidemill never writes to a stored
    // table. On NFS a map does not outlive its file's removal by another machine, so slidemill replaces only
    // a table that cannot be mapped, and deletes one only when the user asks.
    #[allow(unsafe_code)]
    let bits = unsafe {
        MmapOptions::new()
            .offset(size_of::<Header>() as u64)
            .map(&file)
    }?;
    #[cfg(target_os = "linux")]
    let _ = bits.advise(memmap2::Advice::HugePage);
    if checksum(&bits) == header.checksum {
        Ok(bits)
    } else {
        Err(damaged("its checksum is wrong"))
    }
}

fn write(path: &Path, pattern: &Pattern, bits: &[u8], observer: &dyn Observer) -> io::Result<()> {
    let drawing = pattern.to_string();
    let mut header = Header {
        magic: MAGIC,
        version: VERSION,
        drawing_length: drawing.len() as u32,
        bytes: bits.len() as u64,
        checksum: checksum(bits),
        drawing: [0; 4056],
    };
    (&mut header.drawing[..]).write_all(drawing.as_bytes())?;
    let mut file = create_partial(path)?;
    file.as_file_mut().write_all(bytemuck::bytes_of(&header))?;
    for block in bits.chunks(BLOCK) {
        file.as_file_mut().write_all(block)?;
        observer.check().map_err(io::Error::other)?;
    }
    // There is no sync, as a table torn by a power cut fails its checksum and is built again.
    match file.persist_noclobber(path) {
        // Another builder's table may be in use by now, so it stays unless it is damaged.
        Err(refusal) if map(path, pattern, bits.len()).is_err() => {
            Ok(refusal.file.persist(path).map(drop)?)
        }
        _ => Ok(()),
    }
}

/// A new file beside the table at `path`, which other users can read as far as the umask allows.
fn create_partial(path: &Path) -> io::Result<NamedTempFile> {
    let prefix = format!("{}.", path.file_stem().unwrap_or_default().display());
    let mut builder = tempfile::Builder::new();
    builder
        .prefix(&prefix)
        .rand_bytes(RANDOM_CHARACTERS)
        .suffix(".partial");
    builder.make_in(path.parent().unwrap_or(path), |path| File::create_new(path))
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
        match std::env::var_os("SLIDEMILL_CACHE").filter(|folder| !folder.is_empty()) {
            Some(folder) => Some(Self::at(folder)),
            None => Some(Self::at(
                etcetera::base_strategy::choose_native_strategy()
                    .ok()?
                    .cache_dir()
                    .join("slidemill"),
            )),
        }
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The tables there are, by name.
    pub fn list(&self) -> Result<Vec<StoredTable>> {
        let tables = self
            .own_files()?
            .into_iter()
            .filter(|(path, _)| path.extension() == Some("table".as_ref()));
        let describe = |(path, puzzle): (PathBuf, _)| StoredTable {
            bytes: path.metadata().map_or(0, |data| data.len()),
            pattern: open(&path).ok().map(|(_, _, drawing)| drawing),
            puzzle,
            path,
        };
        Ok(tables.map(describe).collect())
    }

    /// Deletes the tables of the puzzle with this name, or of all, and returns them. Files that
    /// slidemill did not name are left.
    pub fn remove(&self, puzzle: Option<&str>) -> Result<Vec<StoredTable>> {
        let is_chosen = |name: &str| puzzle.is_none_or(|puzzle| puzzle == name);
        let mut tables = self.list()?;
        tables.retain(|table| is_chosen(&table.puzzle));
        for (path, _) in self.own_files()?.iter().filter(|(_, name)| is_chosen(name)) {
            fs::remove_file(path).map_err(Error::writing(path.display()))?;
        }
        Ok(tables)
    }

    /// Each file named as by [`Self::path`], with its puzzle's name.
    fn own_files(&self) -> Result<Vec<(PathBuf, String)>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.and_then(Iterator::collect::<io::Result<Vec<_>>>),
        };
        let own = |entry: &fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let (stem, extension) = name.strip_prefix(PREFIX)?.split_once('.')?;
            let (puzzle, hash) = stem.rsplit_once('-')?;
            let is_hash = hash.len() == 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
            let random = extension
                .strip_suffix(".partial")
                .filter(|random| random.len() == RANDOM_CHARACTERS);
            let is_partial = random
                .is_some_and(|random| random.bytes().all(|byte| byte.is_ascii_alphanumeric()));
            (is_hash && (is_partial || EXTENSIONS.contains(&extension)))
                .then(|| (entry.path(), puzzle.to_owned()))
        };
        let mut files: Vec<_> = entries
            .map_err(Error::reading(self.folder.display()))?
            .iter()
            .filter_map(own)
            .collect();
        files.sort();
        Ok(files)
    }

    fn path(&self, pattern: &Pattern) -> PathBuf {
        let hash = xxh3_64(pattern.to_string().as_bytes());
        self.folder.join(format!(
            "{PREFIX}{}-{hash:016x}.table",
            pattern.standard().shape()
        ))
    }

    pub(super) fn holds(&self, pattern: &Pattern) -> bool {
        self.path(pattern).is_file()
    }

    /// Deletes the partial tables that killed builders have left.
    fn remove_abandoned(&self) {
        for (path, _) in self.own_files().unwrap_or_default() {
            let age = || {
                path.metadata()
                    .and_then(|data| data.modified())
                    .ok()?
                    .elapsed()
                    .ok()
            };
            if path.extension() == Some("partial".as_ref())
                && age().is_some_and(|age| age > ABANDONED_AFTER)
            {
                let _ = fs::remove_file(&path);
            }
        }
    }

    /// Waits to be the only builder of the table at `path`.
    fn lock(&self, path: &Path, observer: &dyn Observer) -> io::Result<Lock> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(path.with_extension("lock"))?;
        let mut has_told = false;
        // Where the file system has no locks, racing builders only waste time.
        while matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) && !observer.should_stop() {
            if !std::mem::replace(&mut has_told, true) {
                observer.warn(format!(
                    "waiting for another process to build {}",
                    path.display()
                ));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(Lock(lock))
    }
}

/// Unlocks when dropped. Closing would not, if a forked child has inherited the descriptor.
struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

fn name(pattern: &Pattern) -> String {
    let shape = pattern.standard().shape();
    if pattern.is_complete() {
        format!("the complete {shape} table")
    } else {
        format!("a {shape} table of {} tiles", pattern.size())
    }
}

/// A pattern's table. It is loaded if the cache has an undamaged copy, and else built and stored.
/// Trouble with the cache is only a warning, unless `must_store`.
pub(super) fn obtain(
    cache: Option<&Cache>,
    pattern: &Pattern,
    sibling: Option<&StateSpace>,
    must_store: bool,
    observer: &dyn Observer,
) -> Result<Table> {
    let space = StateSpace::new(pattern, sibling);
    let bytes = space.bytes();
    let build = |space, path| {
        announced(
            &name(pattern),
            bytes as f64,
            pattern.seconds(),
            path,
            observer,
            || Table::build(space, observer),
        )
    };
    let Some(cache) = cache.filter(|_| must_store || pattern.seconds() >= MIN_STORED_SECONDS)
    else {
        return build(space, None);
    };
    let path = cache.path(pattern);
    let cannot_store = |error| {
        observer.check()?;
        let error = Error::writing(path.display())(error);
        if must_store {
            return Err(error);
        }
        observer.warn(format!("{error}; going on without the cache"));
        Ok(())
    };
    if let Ok(bits) = announced(&name(pattern), bytes as f64, 0.0, None, observer, || {
        Ok(map(&path, pattern, bytes))
    })? {
        return Ok(Table::new(space, bits));
    }
    let _lock = match cache.lock(&path, observer) {
        Ok(lock) => lock,
        Err(error) => return cannot_store(error).and_then(|()| build(space, None)),
    };
    // Another process may have built it while this one waited.
    match map(&path, pattern, bytes) {
        Ok(bits) => return Ok(Table::new(space, bits)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => observer.warn(format!("rebuilding {}: {error}", path.display())),
    }
    cache.remove_abandoned();
    let table = build(space, Some(&path))?;
    write(&path, pattern, table.bytes(), observer).or_else(cannot_store)?;
    Ok(table)
}

impl StoredTable {
    /// What is wrong with the table, if anything. If its checksum is right, every entry is compared
    /// with a new search.
    pub(crate) fn find_damage(
        &self,
        memory: u64,
        observer: &dyn Observer,
    ) -> Result<Option<String>> {
        let pattern = open(&self.path).and_then(|(_, _, drawing)| {
            Pattern::from_drawing(&drawing).ok_or_else(|| damaged("its header is garbled"))
        });
        let pattern = match pattern {
            Ok(pattern) if self.path.ends_with(Cache::at("").path(&pattern)) => pattern,
            Ok(_) => return Ok(Some("its header describes another table".into())),
            Err(error) => return Ok(Some(error.to_string())),
        };
        let needed = 3.0 * pattern.bitmap_bytes() + pattern.index_bytes();
        if needed > memory as f64 {
            return Err(Error::Memory {
                work: format!("checking {}", name(&pattern)).into(),
                needed,
                allowed: memory,
            });
        }
        let space = StateSpace::new(&pattern, None);
        let stored = match map(&self.path, &pattern, space.bytes()) {
            Ok(bits) => bits,
            Err(error) => return Ok(Some(error.to_string())),
        };
        let title = format!("a copy of {} to compare", name(&pattern));
        let fresh = announced(
            &title,
            stored.len() as f64,
            pattern.seconds(),
            None,
            observer,
            || Table::build(space, observer),
        )?;
        Ok((fresh.bytes() != &stored[..]).then(|| "its distances are wrong".into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn small_pattern() -> Pattern {
        Pattern::from_drawing("o # #/# # #/# # #").unwrap()
    }

    #[test]
    fn wrong_content_under_a_right_checksum_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, pattern) = (Cache::at(folder.path()), small_pattern());
        let mut bits = obtain(Some(&cache), &pattern, None, true, &())
            .unwrap()
            .bytes()
            .to_vec();
        let damage = || cache.list().unwrap()[0].find_damage(u64::MAX, &()).unwrap();
        assert_eq!(damage(), None);
        bits[1000] ^= 1;
        cache.remove(None).unwrap();
        write(&cache.path(&pattern), &pattern, &bits, &()).unwrap();
        assert_eq!(damage().unwrap(), "its distances are wrong");
    }

    #[test]
    fn builders_without_a_lock_all_succeed_and_leave_one_table() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, pattern) = (Cache::at(folder.path()), small_pattern());
        let (table, path) = (
            obtain(None, &pattern, None, false, &()).unwrap(),
            cache.path(&pattern),
        );

        /// Has a second builder write the whole table while the first is part of the way through.
        struct Racer<F>(F);
        impl<F: Fn() + Sync> Observer for Racer<F> {
            fn should_stop(&self) -> bool {
                self.0();
                false
            }
        }
        let racer = Racer(|| write(&path, &pattern, table.bytes(), &()).unwrap());
        write(&path, &pattern, table.bytes(), &racer).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(
            cache.list().unwrap()[0].find_damage(u64::MAX, &()).unwrap(),
            None
        );

        let plain = File::create(folder.path().join("plain")).unwrap();
        assert_eq!(
            path.metadata().unwrap().permissions(),
            plain.metadata().unwrap().permissions()
        );
    }

    #[test]
    fn a_builder_replaces_a_damaged_table_but_never_a_sound_one() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, pattern) = (Cache::at(folder.path()), small_pattern());
        let (table, path) = (
            obtain(None, &pattern, None, false, &()).unwrap(),
            cache.path(&pattern),
        );
        let stored = || same_file::Handle::from_path(&path).unwrap();
        fs::write(&path, "damaged").unwrap();
        write(&path, &pattern, table.bytes(), &()).unwrap();
        assert_eq!(
            cache.list().unwrap()[0].find_damage(u64::MAX, &()).unwrap(),
            None
        );

        let in_use = stored();
        write(&path, &pattern, table.bytes(), &()).unwrap();
        assert_eq!(stored(), in_use);
    }

    #[test]
    fn leftovers_of_old_and_new_names_are_removed_and_other_files_are_not() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, pattern) = (Cache::at(folder.path()), small_pattern());
        let named = |extension| cache.path(&pattern).with_extension(extension);
        let fresh = create_partial(&named("table")).unwrap().into_temp_path();
        let abandoned = create_partial(&named("table")).unwrap();
        abandoned
            .as_file()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
        for extension in ["partial", "mine.partial"] {
            File::create(named(extension)).unwrap();
        }
        obtain(Some(&cache), &pattern, None, true, &()).unwrap();
        assert!(fresh.exists() && !abandoned.path().exists());
        cache.remove(None).unwrap();
        let left = fs::read_dir(folder.path())
            .unwrap()
            .map(|entry| entry.unwrap().path());
        assert_eq!(Vec::from_iter(left), [named("mine.partial")]);
    }

    /// If this fails, the layout of stored tables has changed: raise `VERSION` and migrate.
    #[test]
    fn version_one_files_keep_their_names_and_bytes() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::at(folder.path());
        let stored = [
            "o # #/# # #/# # #",
            "o # # -/# # # -/# - - -",
            "o # # #/# # # o",
        ]
        .map(|drawing| {
            let pattern = Pattern::from_drawing(drawing).unwrap();
            obtain(Some(&cache), &pattern, None, true, &()).unwrap();
            let path = cache.path(&pattern);
            format!(
                "{} {:016x}",
                path.file_name().unwrap().display(),
                xxh3_64(&fs::read(&path).unwrap())
            )
        });
        assert_eq!(
            stored,
            [
                "slidemill-3x3-5425bc509ea30352.table 56c51277ecc49898",
                "slidemill-3x4-20bba02be1110e33.table 4d8a00a8472eae93",
                "slidemill-2x4-a1388b47a58143d2.table 5bdd0039105c429e"
            ]
        );
    }
}
