//! The files that an input stands for. A folder stands for its data files.

use std::cmp::Ordering;
use std::fs::DirEntry;
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::{STANDARD_INPUT, parse_board};
use crate::base::error::InputsError;
use crate::base::{Error, Result};
use crate::engine::puzzle::Catalog;

/// How the names end of the files that describe a dataset, of those that slidemill keeps beside an
/// output, and of those that editors and Windows leave.
const NOT_DATA: [&str; 11] = [
    ".md",
    "LICENSE",
    ".shard",
    ".partial",
    ".resume",
    ".slidemill-new",
    "~",
    ".bak",
    ".orig",
    "Thumbs.db",
    "desktop.ini",
];
/// What Hive, Spark and pyarrow put in a folder's name for a value that is null.
const NULL_VALUE: &str = "__HIVE_DEFAULT_PARTITION__";

/// One file of cases.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DataFile {
    /// Its path, or `-` for standard input.
    pub path: PathBuf,
    /// The name and the text of each column that its folders give it, as `depth=5/part.csv` gives
    /// `depth`. Only the folders below one that was named as an input count. All files of an input
    /// have the same names.
    pub columns: Vec<(String, Option<String>)>,
}

impl DataFile {
    /// A file that has no columns but its own.
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            columns: Vec::new(),
        }
    }
}

/// The files of one input, in the order of their paths.
pub(crate) fn data_files(input: &Path) -> Result<Vec<DataFile>> {
    if input == Path::new(STANDARD_INPUT) {
        return Ok(vec![DataFile::new(input.into())]);
    }
    let metadata = input
        .metadata()
        .map_err(|error| missing_input(input, error))?;
    if !metadata.is_dir() {
        return Ok(vec![DataFile::new(input.into())]);
    }
    let mut files = Vec::new();
    add_files(input, &[], &mut files)?;
    if files.is_empty() {
        let folder = input.display().to_string();
        return Err(InputsError::NoDataFiles { folder }.into());
    }
    give_same_columns(&mut files);
    Ok(files)
}

/// The error for an input that is not there. Its name may be a board that the user wants answered.
fn missing_input(path: &Path, error: io::Error) -> Error {
    let name = path.to_string_lossy();
    let is_board = parse_board(&name, &Catalog::default()).is_ok_and(|(_, tiles)| tiles.len() > 1);
    if !is_board {
        return Error::reading(name)(error);
    }
    let cause = format!(
        "there is no such file; to give a board, pipe it in, as in echo '{name}' | slidemill solve"
    );
    Error::reading(name)(io::Error::new(error.kind(), cause))
}

/// Adds the data files at any depth of a folder, whose own name and parents give these `columns`.
fn add_files(
    folder: &Path,
    columns: &[(String, Option<String>)],
    files: &mut Vec<DataFile>,
) -> Result<()> {
    let entries = sorted_entries(folder).map_err(Error::reading(folder.display()))?;
    for entry in entries {
        let name = entry.file_name().to_string_lossy().into_owned();
        // These are hidden files, and those such as `_SUCCESS` that Spark and Hive leave.
        if name.starts_with(['.', '_']) {
            continue;
        }
        let path = entry.path();
        let metadata = path.metadata().map_err(Error::reading(path.display()))?;
        if metadata.is_dir() {
            let mut columns = columns.to_vec();
            if let Some(column) = column_of_folder(&name) {
                columns.push(column);
            }
            add_files(&path, &columns, files)?;
        } else if !NOT_DATA.iter().any(|end| name.ends_with(end)) {
            let columns = columns.to_vec();
            files.push(DataFile { path, columns });
        }
    }
    Ok(())
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries: Vec<DirEntry> = folder.read_dir()?.collect::<io::Result<_>>()?;
    entries.sort_by(|one, other| {
        natural_order(
            one.file_name().as_encoded_bytes(),
            other.file_name().as_encoded_bytes(),
        )
    });
    Ok(entries)
}

/// The column that a folder named `key=value` stands for.
fn column_of_folder(name: &str) -> Option<(String, Option<String>)> {
    let (key, value) = name.split_once('=')?;
    if key.is_empty() {
        return None;
    }
    if value == NULL_VALUE {
        return Some((percent_decoded(key), None));
    }
    Some((percent_decoded(key), Some(percent_decoded(value))))
}

/// `text` with its escapes such as `%2F` undone, unless that would not give UTF-8.
fn percent_decoded(text: &str) -> String {
    match percent_decode_str(text).decode_utf8() {
        Ok(decoded) => decoded.into_owned(),
        Err(_) => text.to_owned(),
    }
}

/// Gives each file every column that any has, with no value where its own folders name none.
fn give_same_columns(files: &mut [DataFile]) {
    let mut names: Vec<String> = Vec::new();
    for (name, _) in files.iter().flat_map(|file| &file.columns) {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
    for file in files {
        let mut columns = Vec::new();
        for name in &names {
            // If two folders have the same key, the inner one counts.
            let innermost = file.columns.iter().rfind(|(key, _)| key == name);
            let value = innermost.and_then(|(_, value)| value.clone());
            columns.push((name.clone(), value));
        }
        file.columns = columns;
    }
}

/// Orders two names with runs of digits compared by their values, so that `part.2` comes before
/// `part.10`. Names such as `01` and `1` are then ordered by their bytes.
fn natural_order(one: &[u8], other: &[u8]) -> Ordering {
    pieces(one).cmp(pieces(other)).then(one.cmp(other))
}

/// A run of digits, or any other single byte of a name. Pieces are ordered by their fields in turn.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Piece<'a> {
    /// The byte itself. Every number has the character `0` here, so numbers are ordered by the
    /// other two fields.
    byte: u8,
    digit_count: usize,
    /// The digits of a number, without leading zeros.
    digits: &'a [u8],
}

impl<'a> Piece<'a> {
    fn new(text: &'a [u8]) -> Self {
        if !text[0].is_ascii_digit() {
            return Self {
                byte: text[0],
                digit_count: 0,
                digits: b"",
            };
        }
        let zeros = text.iter().take_while(|&&digit| digit == b'0').count();
        Self {
            byte: b'0',
            digit_count: text.len() - zeros,
            digits: &text[zeros..],
        }
    }
}

/// Splits a name into runs of digits and other single bytes.
fn pieces(name: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    name.chunk_by(|one, next| one.is_ascii_digit() && next.is_ascii_digit())
        .map(Piece::new)
}
