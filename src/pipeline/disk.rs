//! The seam between a run and the file system, where tests make each operation fail.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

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
}

pub(crate) struct RealDisk;

impl Disk for RealDisk {}

/// `path` with a suffix on its name.
pub(super) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

impl dyn Disk {
    /// Gives `path` these contents, or leaves it as it was.
    pub(super) fn replace(&self, path: &Path, contents: &[u8]) -> io::Result<()> {
        let draft = beside(path, ".new");
        let written =
            File::create(&draft).and_then(|file| self.write(&file, contents).and_then(|()| self.sync(&file)));
        written.and_then(|()| self.rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))
    }

    /// Makes the renames in the folder of `path` last through a power cut, where the system can.
    pub(super) fn sync_folder(&self, path: &Path) {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let _ = File::open(folder).and_then(|folder| self.sync(&folder));
    }
}
