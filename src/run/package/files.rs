//! A package's folder, and the files in it.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::base::error::PackageError;
use crate::base::{Error, Result};

/// Refuses a folder whose name Kattis does not allow. Kattis takes the folder's name as the
/// problem's short name.
pub(super) fn check_name(folder: &Path) -> Result<()> {
    // A folder that exists may be called `.`, or be reached through a link.
    let real_folder = folder.canonicalize().unwrap_or(folder.into());
    let name = real_folder.file_name().unwrap_or_default();
    let name = name.to_string_lossy().into_owned();
    let is_allowed = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
    if name.is_empty() || !name.chars().all(is_allowed) {
        return Err(PackageError::BadFolderName { name }.into());
    }
    Ok(())
}

/// Creates a folder unless it exists. It is an error if it has anything in it.
pub(super) fn create_empty_folder(folder: &Path) -> Result<()> {
    let name = folder.display().to_string();
    fs::create_dir_all(folder).map_err(Error::writing(&name))?;
    let mut entries = fs::read_dir(folder).map_err(Error::reading(&name))?;
    if entries.next().is_some() {
        return Err(PackageError::FolderNotEmpty { folder: name }.into());
    }
    Ok(())
}

/// Moves all that is in the folder `draft` into `folder`.
pub(super) fn move_contents(draft: &Path, folder: &Path) -> Result<()> {
    let name = folder.display();
    for entry in fs::read_dir(draft).map_err(Error::reading(&name))? {
        let entry = entry.map_err(Error::reading(&name))?;
        let target = folder.join(entry.file_name());
        fs::rename(entry.path(), target).map_err(Error::writing(&name))?;
    }
    Ok(())
}

/// Writes a file, and makes the folders that it is in.
pub(super) fn write_file(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(Error::writing(path.display()))?;
    }
    fs::write(path, text).map_err(Error::writing(path.display()))
}

/// Writes a file that anyone may run.
pub(super) fn write_script(path: &Path, text: &str) -> Result<()> {
    write_file(path, text)?;
    #[cfg(unix)]
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
        .map_err(Error::writing(path.display()))?;
    Ok(())
}
