//! The cases to time: a seeded built-in set, or the user's file.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::excerpt::excerpt;
use super::input::TimedInput;
use crate::base::{Error, Observer, Result};
use crate::engine::generate::{Recipe, SHUFFLE_BLOCK};
use crate::engine::puzzle::{Goal, Puzzle};
use crate::engine::search::approximate::Effort;
use crate::engine::solver::Solver;
use crate::read::{Format, Input};
use crate::run::GenerateRun;

/// Stored runs are compared by their cases, so these recipes are not to change.
pub(crate) struct BuiltIn {
    name: &'static str,
    shape: &'static str,
    format: Format,
    depth: Option<RangeInclusive<u32>>,
    unsolvable: f64,
    sizes: [u64; 2],
}

impl BuiltIn {
    const fn uniform(
        name: &'static str,
        shape: &'static str,
        format: Format,
        sizes: [u64; 2],
    ) -> Self {
        Self {
            name,
            shape,
            format,
            depth: None,
            unsolvable: 0.0,
            sizes,
        }
    }
}

static BUILT_IN: [BuiltIn; 5] = [
    // Nearly every uniform board is beyond the judge's limit, so always printing "No solution!" would pass.
    BuiltIn {
        depth: Some(0..=21),
        ..BuiltIn::uniform("eleven", "eleven", Format::Hdu3095, [1000, 1_000_000])
    },
    BuiltIn::uniform("farthest", "3x3", Format::Uva10085, [1000, 200_000]),
    BuiltIn {
        unsolvable: 0.5,
        ..BuiltIn::uniform("parity", "30x30", Format::Hdu3600, [100, 10_000])
    },
    BuiltIn::uniform("3x3", "3x3", Format::Poj1077, [1000, 200_000]),
    BuiltIn::uniform("4x4", "4x4", Format::Uva10181, [5, 25]),
];

pub(crate) enum Workload {
    BuiltIn(&'static BuiltIn),
    /// The first file of an input.
    File(Input),
}

impl Workload {
    pub(crate) fn all() -> Vec<Self> {
        BUILT_IN.iter().map(Self::BuiltIn).collect()
    }

    /// The built-in workload of this name, or else the file, which is read as `input` says.
    pub(crate) fn named(name: PathBuf, input: &Input) -> Result<Self> {
        let is_named = |own: &str| {
            name.as_os_str() == own
                || (name.as_os_str().eq_ignore_ascii_case(own) && !name.exists())
        };
        if let Some(built_in) = BUILT_IN.iter().find(|built_in| is_named(built_in.name)) {
            return Ok(Self::BuiltIn(built_in));
        }
        if name.as_os_str() != "-" && matches!(name.try_exists(), Ok(false)) {
            let (name, known) = (
                name.display(),
                BUILT_IN.each_ref().map(|built_in| built_in.name).join(", "),
            );
            return Err(Error::Usage(format!(
                "{name} is no file, and none of the workloads {known}"
            )));
        }
        Ok(Self::File(Input {
            files: vec![name],
            ..input.clone()
        }))
    }

    pub(crate) fn file(&self) -> Option<&PathBuf> {
        match self {
            Self::BuiltIn(_) => None,
            Self::File(input) => input.files.first(),
        }
    }

    /// A batch of the first cases for each of `sizes`, which rise. With no sizes, the usual batches.
    pub(crate) fn batches(
        &self,
        sizes: &[u64],
        seed: u64,
        effort: Option<Effort>,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<Vec<TimedInput>> {
        let (whole, sizes) = match self {
            Self::BuiltIn(built_in) => {
                let sizes = if sizes.is_empty() {
                    &built_in.sizes
                } else {
                    sizes
                };
                let most = sizes[sizes.len() - 1];
                let all = built_in.generate(most, seed, solver, observer)?;
                (
                    excerpt(built_in.name, &all.input, Some(most), effort, observer)?,
                    sizes,
                )
            }
            Self::File(input) => (copy(input, sizes.last().copied(), effort, observer)?, sizes),
        };
        let fewer = sizes.iter().filter(|&&size| size < whole.cases);
        let part = |&size| excerpt(&whole.name, &whole.input, Some(size), effort, observer);
        let mut batches: Vec<TimedInput> = fewer.map(part).collect::<Result<_>>()?;
        batches.push(whole);
        Ok(batches)
    }
}

impl BuiltIn {
    /// At least `count` cases, of which the first are the same for any count.
    fn generate(
        &self,
        count: u64,
        seed: u64,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<TimedInput> {
        // Only whole blocks are shuffled in the same way for every count.
        let count = count
            .checked_next_multiple_of(SHUFFLE_BLOCK)
            .unwrap_or(count);
        let puzzle = Puzzle::new(self.shape.parse()?, &Goal::Usual)?;
        let (depth, unsolvable, format) = (self.depth.clone(), self.unsolvable, Some(self.format));
        let recipe = Recipe {
            seed,
            depths: depth.into_iter().flatten().collect(),
            unsolvable,
            ..Recipe::new(puzzle, count)
        };
        TimedInput::write(self.name, &Input::default(), |out| {
            GenerateRun {
                format,
                ..GenerateRun::new(recipe)
            }
            .execute(solver, out, observer)?;
            Ok((self.format, count))
        })
    }
}

/// A plain copy of the user's cases, which may be compressed or come from a pipe.
fn copy(
    input: &Input,
    limit: Option<u64>,
    effort: Option<Effort>,
    observer: &dyn Observer,
) -> Result<TimedInput> {
    // A stored run is for passing on, so it does not tell the file's folder.
    let name = input.files[0]
        .file_name()
        .map(Path::new)
        .filter(|name| name.as_os_str() != "-");
    excerpt(
        &name.unwrap_or("stdin".as_ref()).to_string_lossy(),
        input,
        limit,
        effort,
        observer,
    )
}
