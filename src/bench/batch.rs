//! Some cases as plain text in a temporary file, which every solver is given alike.

use std::io::{self, Write};
use std::path::Path;

use indicatif::HumanCount;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3;

use crate::error::counted;
use crate::{Error, Format, Goal, Input, Job, Result};

pub(crate) struct Batch {
    /// The name of its workload.
    pub(super) name: String,
    /// Its file, and how to read it.
    pub(super) input: Input,
    pub(super) format: Format,
    /// The plain names of its own columns, if it is a table.
    pub(super) columns: Vec<String>,
    pub(super) cases: u64,
    pub(super) bytes: u64,
    /// The same for the same cases of the same puzzle.
    pub(super) fingerprint: String,
    file: NamedTempFile,
}

/// A file that is removed when it is dropped.
pub(super) fn scratch() -> Result<NamedTempFile> {
    NamedTempFile::with_prefix("slidemill-").map_err(scratch_failed)
}

pub(super) fn scratch_failed(source: io::Error) -> Error {
    Error::writing(format!("a temporary file in {}", std::env::temp_dir().display()))(source)
}

/// The length and the hash of a file.
pub(super) fn digest(path: &Path) -> Result<(u64, u64)> {
    let mut hash = Xxh3::new();
    let bytes = std::fs::File::open(path).and_then(|mut file| io::copy(&mut file, &mut hash));
    Ok((bytes.map_err(Error::reading(path.display()))?, hash.digest()))
}

impl Batch {
    /// The batch that `fill` writes. That returns its format and how many cases it has.
    pub(super) fn write(
        name: &str,
        input: &Input,
        fill: impl FnOnce(&mut dyn Write) -> Result<(Format, u64)>,
    ) -> Result<Self> {
        let mut file = scratch()?;
        let (format, cases) = fill(&mut file)?;
        if cases == 0 {
            return Err(Error::Usage(format!("{name} has no cases to time")));
        }
        let input = Input { files: vec![file.path().into()], format: Some(format), ..input.clone() };
        let (bytes, text) = digest(file.path())?;
        let (name, columns, fingerprint) = (name.into(), Vec::new(), String::new());
        let mut batch = Self { name, input, format, columns, cases, bytes, fingerprint, file };
        let reading = xxhash_rust::xxh3::xxh3_64(batch.options().join(" ").as_bytes());
        // The letter keeps a spreadsheet from taking it for a number.
        batch.fingerprint = format!("x{:016x}", text ^ reading);
        Ok(batch)
    }

    pub(super) fn path(&self) -> &Path {
        self.file.path()
    }

    /// The question that its judge asks, or else `solve`.
    pub(super) fn job(&self) -> Job {
        self.format.judged_job().unwrap_or(Job::Solve)
    }

    pub(super) fn is_judged(&self) -> bool {
        self.format.judged_job().is_some()
    }

    /// The options that make a command read it as it is meant.
    pub(super) fn options(&self) -> Vec<String> {
        let Input { shape, goal, board_column, .. } = &self.input;
        let options = [
            Some(format!("--from={}", self.format.name())),
            shape.as_ref().map(|shape| format!("--puzzle={shape}")),
            (*goal != Goal::Usual).then(|| format!("--goal={goal}")),
            board_column.as_ref().map(|column| format!("--board-column={column}")),
        ];
        options.into_iter().flatten().collect()
    }
}

impl std::fmt::Display for Batch {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}, {}", self.name, counted(HumanCount(self.cases), "case"))
    }
}
