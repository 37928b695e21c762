//! Some cases as plain text in a temporary file, which every solver is given alike.
//!
//! A *workload* is a built-in set of cases or a user's file, and a *batch* is the first so many of
//! its cases. A batch's *fingerprint* is a hash by which a later run finds the figures for the same
//! work.

use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use indicatif::HumanCount;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::base::error::BenchError;
use crate::base::text::counted;
use crate::base::{Error, OptionName, Result};
use crate::contest::Judge;
use crate::engine::puzzle::Puzzle;
use crate::engine::solver::Job;
use crate::read::{Encoding, Format, Input};
use crate::run::given::{Given, given_options};

/// The options that say how cases are read. Stored runs are compared by their fingerprints, so the
/// order and the spelling of these must not change.
const FINGERPRINTED: [OptionName; 9] = [
    OptionName::From,
    OptionName::Puzzle,
    OptionName::Goal,
    OptionName::BoardColumn,
    OptionName::GoalColumn,
    OptionName::Blank,
    OptionName::Header,
    OptionName::Delimiter,
    OptionName::ScrambleColumn,
];

/// One batch of a workload.
pub(super) struct TimedInput {
    /// The name of its workload.
    pub(super) name: String,
    /// Its file, and how to read it.
    pub(super) input: Input,
    format: Format,
    pub(super) cases: u64,
    pub(super) bytes: u64,
    /// Two batches have the same fingerprint if they have the same text, and read it alike.
    pub(super) fingerprint: String,
    file: NamedTempFile,
}

impl TimedInput {
    /// A batch of the cases that `fill` writes to a new temporary file. `fill` returns their format
    /// and their count. They are to be read with the options of `input`, but for its files, its
    /// format and its encoding.
    pub(super) fn write(
        name: &str,
        input: &Input,
        fill: impl FnOnce(&mut dyn Write) -> Result<(Format, u64)>,
    ) -> Result<Self> {
        let mut file = temporary_file()?;
        let (format, cases) = fill(&mut file)?;
        if cases == 0 {
            let workload = name.into();
            return Err(BenchError::NoCases { workload }.into());
        }
        let input = Input {
            files: vec![file.path().into()],
            format: Some(format),
            encoding: Encoding::default(),
            ..input.clone()
        };
        let digest = Digest::of_file(file.path())?;
        Ok(Self {
            name: name.into(),
            fingerprint: fingerprint(digest, &input)?,
            input,
            format,
            cases,
            bytes: digest.bytes,
            file,
        })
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
}

impl fmt::Display for TimedInput {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cases = counted(HumanCount(self.cases), "case");
        write!(out, "{}, {cases}", self.name)
    }
}

/// A file that is removed when it is dropped.
pub(super) fn temporary_file() -> Result<NamedTempFile> {
    NamedTempFile::with_prefix("slidemill-").map_err(Error::temporary_file)
}

/// What tells a file's content from any other.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Digest {
    pub(super) bytes: u64,
    hash: u64,
}

impl Digest {
    pub(super) fn of_file(path: &Path) -> Result<Self> {
        let mut hasher = Xxh3::new();
        let mut file = File::open(path).map_err(Error::reading(path.display()))?;
        let bytes = io::copy(&mut file, &mut hasher).map_err(Error::reading(path.display()))?;
        Ok(Self {
            bytes,
            hash: hasher.digest(),
        })
    }
}

/// A hash of some cases' `text`, and of the options of the `input` that say how it is read.
fn fingerprint(text: Digest, input: &Input) -> Result<String> {
    // The goal counts in one spelling, and not in the user's.
    let mut given = given_options(input);
    if let Some(goal) = unambiguous_goal(input)? {
        given.insert(OptionName::Goal.to_string(), Given::Value(goal));
    }
    let mut options = Vec::new();
    for option in FINGERPRINTED {
        if let Some(Given::Value(value)) = given.get(&option.to_string()) {
            options.push(format!("{option}={value}"));
        }
    }
    let options_hash = xxh3_64(options.join(" ").as_bytes());
    // The letter keeps a spreadsheet from taking it for a number.
    Ok(format!("x{:016x}", text.hash ^ options_hash))
}

/// The text of an input's goal, unless that is the usual one. Different goals get different texts.
///
/// A goal of one row has no `/` in its text, so it may look like a flat list of another shape: the
/// 1x4 goal `1 2 3 0` would be read as 2x2. To find out, the text is parsed back. If that gives
/// another puzzle, the goal was one row, and a `/` is added to say so.
fn unambiguous_goal(input: &Input) -> Result<Option<String>> {
    let Some(mut goal) = input.goal_text()? else {
        return Ok(None);
    };
    let mut reread = input.clone();
    reread.puzzle.goal = goal.parse().ok();
    // The text has the usual blank, however the user wrote it.
    reread.blank = None;
    if fixed_puzzle(&reread) != fixed_puzzle(input) {
        goal.push('/');
    }
    Ok(Some(goal))
}

/// The one puzzle that an input's options name, if they name one.
fn fixed_puzzle(input: &Input) -> Option<Puzzle> {
    input.catalog().ok()?.fixed().cloned()
}
