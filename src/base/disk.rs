//! The seam between a run and the file system, where tests make each operation fail.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

/// The operations on files that a run depends on. Each does the real thing unless a test overrides
/// it.
pub(crate) trait Disk: Send + Sync {
    fn read(&self, source: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
        source.read(buffer)
    }

    fn write(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        file.write_all(bytes)
    }

    fn sync(&self, file: &File) -> io::Result<()> {
        file.sync_data()
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    /// Gives `path` these contents, or leaves it as it was.
    fn replace(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let draft = draft_of(path)?;
        self.write(draft.as_file(), contents)?;
        self.sync(draft.as_file())?;
        draft.persist(path)?;
        Ok(())
    }

    /// Makes the renames in the folder of `path` last through a power cut, where the system can.
    fn sync_folder(&self, path: &Path) {
        if let Ok(folder) = File::open(folder_of(path)) {
            let _ = self.sync(&folder);
        }
    }
}

pub(crate) struct RealDisk;

impl Disk for RealDisk {}

/// The folder that `path` is in, which is `.` for a bare name.
fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// A temporary file that can take the place of `path`, with the permissions of any file there.
///
/// Its name is not random, so that one which a killed run has left is used again and not littered.
pub(crate) fn draft_of(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder
        .prefix(path.file_name().unwrap_or_default())
        .rand_bytes(0)
        .suffix(".slidemill-new");
    let draft = builder.make_in(folder_of(path), |draft| File::create(draft))?;
    if let Ok(older) = path.metadata() {
        // Some file systems have no permissions, which is no reason to fail.
        let _ = draft.as_file().set_permissions(older.permissions());
    }
    Ok(draft)
}
