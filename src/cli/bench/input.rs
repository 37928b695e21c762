//! Some cases as plain text in a temporary file, which every solver is given alike.

use std::io::{self, Write};
use std::path::Path;

use indicatif::HumanCount;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3;

use crate::base::error::counted;
use crate::base::{Error, Result};
use crate::contest::Judge;
use crate::engine::puzzle::{Catalog, Goal};
use crate::engine::solver::Job;
use crate::read::{Encoding, Format, Input};

pub(crate) struct TimedInput {
    /// The name of its workload.
    pub(super) name: String,
    /// Its file, and how to read it.
    pub(super) input: Input,
    pub(super) format: Format,
    pub(super) cases: u64,
    pub(super) bytes: u64,
    /// The same for the same cases of the same puzzle.
    pub(super) fingerprint: String,
    file: NamedTempFile,
}

/// A file that is removed when it is dropped.
pub(super) fn temporary_file() -> Result<NamedTempFile> {
    NamedTempFile::with_prefix("slidemill-").map_err(Error::temporary_file)
}

/// The length and the hash of a file.
pub(super) fn digest(path: &Path) -> Result<(u64, u64)> {
    let mut hash = Xxh3::new();
    let bytes = std::fs::File::open(path).and_then(|mut file| io::copy(&mut file, &mut hash));
    Ok((
        bytes.map_err(Error::reading(path.display()))?,
        hash.digest(),
    ))
}

impl TimedInput {
    /// The cases that `fill` writes. It returns their format and their count.
    pub(super) fn write(
        name: &str,
        input: &Input,
        fill: impl FnOnce(&mut dyn Write) -> Result<(Format, u64)>,
    ) -> Result<Self> {
        let mut file = temporary_file()?;
        let (format, cases) = fill(&mut file)?;
        if cases == 0 {
            return Err(Error::Usage(format!("{name} has no cases to time")));
        }
        let files = vec![file.path().into()];
        let input = Input {
            files,
            format: Some(format),
            encoding: Encoding::default(),
            ..input.clone()
        };
        let (bytes, text) = digest(file.path())?;
        let mut batch = Self {
            name: name.into(),
            input,
            format,
            cases,
            bytes,
            fingerprint: String::new(),
            file,
        };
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
        self.format.judge().map_or(Job::Solve, Judge::job)
    }

    pub(super) fn has_judge(&self) -> bool {
        self.format.judge().is_some()
    }

    /// The options that make a command read it as it is meant.
    pub(super) fn options(&self) -> Vec<String> {
        let Input {
            shape,
            board_column,
            goal_column,
            ..
        } = &self.input;
        // A goal of one row needs a `/` at its end if it would otherwise be taken for a square.
        let puzzle = |goal: Goal| Catalog::new(shape.clone(), goal).ok()?.fixed().cloned();
        let is_misread =
            |text: &str| text.parse().ok().and_then(puzzle) != puzzle(self.input.goal.clone());
        let options = [
            Some(format!("--from={}", self.format.name())),
            shape.as_ref().map(|shape| format!("--puzzle={shape}")),
            self.input
                .goal_text()
                .map(|goal| format!("--goal={goal}{}", if is_misread(&goal) { "/" } else { "" })),
            board_column
                .as_ref()
                .map(|column| format!("--board-column={column}")),
            goal_column
                .as_ref()
                .map(|column| format!("--goal-column={column}")),
        ];
        let spelling = self
            .input
            .spelling_options()
            .map(|(option, value)| Some(format!("{option}={}", value?)));
        options.into_iter().chain(spelling).flatten().collect()
    }
}

impl std::fmt::Display for TimedInput {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "{}, {}",
            self.name,
            counted(HumanCount(self.cases), "case")
        )
    }
}
