//! The cases to time: a seeded built-in set, or the user's file.
//!
//! A *batch* is the first so many cases of a workload, in a file of its own.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::excerpt::excerpt;
use super::input::TimedInput;
use crate::base::error::BenchError;
use crate::base::{Observer, Result};
use crate::engine::generate::{Recipe, SHUFFLE_BLOCK};
use crate::engine::puzzle::{Goal, Puzzle};
use crate::engine::search::approximate::Effort;
use crate::engine::solver::Solver;
use crate::read::{Format, Input};
use crate::run::GenerateRun;

/// A seeded set of cases. Stored runs are compared by their cases, so these must not change.
pub(super) struct BuiltIn {
    name: &'static str,
    shape: &'static str,
    format: Format,
    /// The depths of its boards, unless they are uniform.
    depths: Option<RangeInclusive<u32>>,
    /// The share of its boards that are unsolvable.
    unsolvable: f64,
    /// The sizes of its batches, unless others are asked for.
    usual_sizes: [u64; 2],
}

static BUILT_IN: [BuiltIn; 5] = [
    BuiltIn {
        name: "eleven",
        shape: "eleven",
        format: Format::Hdu3095,
        // Nearly every uniform board is beyond the judge's limit, so a solver could pass by always
        // printing "No solution!".
        depths: Some(0..=21),
        unsolvable: 0.0,
        usual_sizes: [1000, 1_000_000],
    },
    BuiltIn {
        name: "farthest",
        shape: "3x3",
        format: Format::Uva10085,
        depths: None,
        unsolvable: 0.0,
        usual_sizes: [1000, 200_000],
    },
    BuiltIn {
        name: "parity",
        shape: "30x30",
        format: Format::Hdu3600,
        depths: None,
        unsolvable: 0.5,
        usual_sizes: [100, 10_000],
    },
    BuiltIn {
        name: "3x3",
        shape: "3x3",
        format: Format::Poj1077,
        depths: None,
        unsolvable: 0.0,
        usual_sizes: [1000, 200_000],
    },
    BuiltIn {
        name: "4x4",
        shape: "4x4",
        format: Format::Uva10181,
        depths: None,
        unsolvable: 0.0,
        usual_sizes: [5, 25],
    },
];

pub(super) enum Workload {
    BuiltIn(&'static BuiltIn),
    /// The first file of an input.
    File(Box<Input>),
}

impl Workload {
    /// Every built-in workload.
    pub(super) fn all() -> Vec<Self> {
        BUILT_IN.iter().map(Self::BuiltIn).collect()
    }

    /// The built-in workload of this name, or else the file, which is read as `input` says.
    pub(super) fn named(name: &Path, input: &Input) -> Result<Self> {
        if let Some(built_in) = BUILT_IN.iter().find(|built_in| built_in.is_called(name)) {
            return Ok(Self::BuiltIn(built_in));
        }
        let is_missing = name.as_os_str() != "-" && matches!(name.try_exists(), Ok(false));
        if is_missing {
            let error = BenchError::UnknownWorkload {
                name: name.display().to_string(),
                known: BUILT_IN.iter().map(|built_in| built_in.name).collect(),
            };
            return Err(error.into());
        }
        Ok(Self::File(Box::new(Input {
            files: vec![name.into()],
            ..input.clone()
        })))
    }

    pub(super) fn file(&self) -> Option<&PathBuf> {
        match self {
            Self::BuiltIn(_) => None,
            Self::File(input) => input.files.first(),
        }
    }

    /// A batch of the first cases for each of `sizes`, which rise. With no sizes, a built-in
    /// workload has its usual ones, and a file is one batch.
    pub(super) fn batches(
        &self,
        sizes: &[u64],
        seed: u64,
        effort: Option<Effort>,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<Vec<TimedInput>> {
        let sizes = match self {
            Self::BuiltIn(built_in) if sizes.is_empty() => &built_in.usual_sizes,
            _ => sizes,
        };
        let most = sizes.last().copied();
        // The largest batch is made first, and the smaller ones are copied from its start.
        let largest = match self {
            Self::BuiltIn(built_in) => {
                let count = most.expect("a built-in workload has sizes");
                let generated = built_in.generate(count, seed, solver, observer)?;
                excerpt(built_in.name, &generated.input, most, effort, observer)?
            }
            // The user's cases may come from a pipe, so they are read only once.
            Self::File(input) => excerpt(&name_of(&input.files[0]), input, most, effort, observer)?,
        };
        let mut batches = Vec::new();
        for &size in sizes {
            if size < largest.cases {
                let batch = excerpt(&largest.name, &largest.input, Some(size), effort, observer)?;
                batches.push(batch);
            }
        }
        batches.push(largest);
        Ok(batches)
    }
}

impl BuiltIn {
    /// Whether `name` names this set. It may be in another letter case, unless there is a file of
    /// that name.
    fn is_called(&self, name: &Path) -> bool {
        let text = name.as_os_str();
        text == self.name || (text.eq_ignore_ascii_case(self.name) && !name.exists())
    }

    /// At least `count` cases, of which the first are the same for any count.
    fn generate(
        &self,
        count: u64,
        seed: u64,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<TimedInput> {
        // The generator shuffles its cases in blocks, and only a whole block is shuffled in the
        // same way for every count.
        let count = count
            .checked_next_multiple_of(SHUFFLE_BLOCK)
            .unwrap_or(count);
        let puzzle = Puzzle::new(self.shape.parse()?, &Goal::Usual)?;
        let mut recipe = Recipe::new(puzzle, count);
        recipe.seed = seed;
        recipe.unsolvable = self.unsolvable;
        if let Some(depths) = self.depths.clone() {
            recipe.depths = depths.collect();
        }
        let mut run = GenerateRun::new(recipe);
        run.format = Some(self.format);
        TimedInput::write(self.name, &Input::default(), |out| {
            run.execute(solver, out, observer)?;
            Ok((self.format, count))
        })
    }
}

/// The name of a file's workload. A stored run is for passing on, so it does not tell the folder.
fn name_of(file: &Path) -> String {
    match file.file_name() {
        Some(name) if name != "-" => name.to_string_lossy().into(),
        _ => "stdin".into(),
    }
}
