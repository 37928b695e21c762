//! Some cases as plain text in a temporary file, which every solver is given alike.

use std::io::{self, Write};
use std::path::Path;

use indicatif::HumanCount;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3;

use crate::base::OptionName;
use crate::base::text::counted;
use crate::base::{Error, Result};
use crate::contest::Judge;
use crate::engine::solver::Job;
use crate::read::{Encoding, Format, Input};
use crate::run::given::{Given, given_options};

const FINGERPRINTED: [OptionName; 8] = [
    OptionName::From,
    OptionName::Puzzle,
    OptionName::Goal,
    OptionName::BoardColumn,
    OptionName::GoalColumn,
    OptionName::Blank,
    OptionName::Header,
    OptionName::Delimiter,
];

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
        let reading = xxhash_rust::xxh3::xxh3_64(batch.stored_options()?.as_bytes());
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

    /// The options that say how it is read, as its fingerprint has them. Stored runs are compared by that, so
    /// their order and their spelling must not change.
    fn stored_options(&self) -> Result<String> {
        let mut given = given_options(&self.input);
        if let Some(mut goal) = self.input.goal_text()? {
            // A goal of one row ends with `/` if it would otherwise be taken for a square.
            let mut reread = self.input.clone();
            reread.puzzle.goal = goal.parse().ok();
            reread.blank = None;
            let puzzle_of = |input: &Input| input.catalog().ok()?.fixed().cloned();
            if puzzle_of(&reread) != puzzle_of(&self.input) {
                goal.push('/');
            }
            given.insert(OptionName::Goal.to_string(), Given::Value(goal));
        }
        let mut options = Vec::new();
        for option in FINGERPRINTED {
            if let Some(Given::Value(value)) = given.get(&option.to_string()) {
                options.push(format!("{option}={value}"));
            }
        }
        Ok(options.join(" "))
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
