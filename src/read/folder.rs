//! The files that an input stands for. A folder stands for its data files.

use std::cmp::Ordering;
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::STANDARD_INPUT;
use crate::base::{Error, Result};
use crate::engine::puzzle::Catalog;
use crate::read::parse_board;

/// How the names end of the files that describe a dataset, of those that slidemill keeps beside an output, and of
/// those that editors and Windows leave.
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
    /// The name and the text of each column that its folders give it, as `depth=5/part.csv` gives `depth`. Only
    /// the folders below one that was named as an input count. All files of an input have the same names.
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
    if !input
        .metadata()
        .map_err(|error| missing_input(input, error))?
        .is_dir()
    {
        return Ok(vec![DataFile::new(input.into())]);
    }
    let mut files = Vec::new();
    add_files(input, &[], &mut files)?;
    if files.is_empty() {
        return Err(Error::Usage(format!(
            "the folder {} has no data files",
            input.display()
        )));
    }
    give_same_columns(&mut files);
    Ok(files)
}

/// The error for an input that is not there, whose name may be a board that the user wants answered.
fn missing_input(path: &Path, error: io::Error) -> Error {
    let name = path.to_string_lossy();
    if !parse_board(&name, &Catalog::default()).is_ok_and(|(_, tiles)| tiles.len() > 1) {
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
    let entries = folder
        .read_dir()
        .and_then(|entries| entries.collect::<io::Result<Vec<_>>>());
    let mut entries = entries.map_err(Error::reading(folder.display()))?;
    entries.sort_by(|one, other| {
        natural_order(
            one.file_name().as_encoded_bytes(),
            other.file_name().as_encoded_bytes(),
        )
    });
    for entry in entries {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(['.', '_']) {
            continue;
        }
        let path = entry.path();
        if path
            .metadata()
            .map_err(Error::reading(path.display()))?
            .is_dir()
        {
            let mut columns = columns.to_vec();
            columns.extend(column_of_folder(&name));
            add_files(&path, &columns, files)?;
        } else if !NOT_DATA.iter().any(|end| name.ends_with(end)) {
            files.push(DataFile {
                path,
                columns: columns.to_vec(),
            });
        }
    }
    Ok(())
}

/// The column that a folder named `key=value` stands for.
fn column_of_folder(name: &str) -> Option<(String, Option<String>)> {
    let decoded = |text| {
        percent_decode_str(text)
            .decode_utf8()
            .unwrap_or(text.into())
            .into_owned()
    };
    let (key, value) = name.split_once('=').filter(|(key, _)| !key.is_empty())?;
    Some((decoded(key), (value != NULL_VALUE).then(|| decoded(value))))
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
        let value = |name: &String| file.columns.iter().rfind(|(own, _)| own == name)?.1.clone();
        file.columns = names
            .iter()
            .map(|name| (name.clone(), value(name)))
            .collect();
    }
}

/// Compares runs of digits by their values, so that `part.2` comes before `part.10`.
fn natural_order(one: &[u8], other: &[u8]) -> Ordering {
    fn pieces(name: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit())
            .map(|piece| {
                if !piece[0].is_ascii_digit() {
                    return (piece[0], 0, piece);
                }
                let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), digits)
            })
    }
    pieces(one).cmp(pieces(other)).then(one.cmp(other))
}
