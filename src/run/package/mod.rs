//! A whole contest problem, in the legacy version of the Kattis problem package format.
//!
//! Its programs are C++ that needs no slidemill, because a judging machine has none. They and the
//! passages of its statement are in `data/contest`.
//!
//! The problem is a judge's, or the user's *own*, which a puzzle and a template define. A *suite*
//! is some cases that are chosen to catch one kind of wrong program, and a *test* is one input file
//! with its answers.

mod files;
mod placeholders;
mod problem;
mod programs;
mod statement;
mod test_data;

use std::path::{Path, PathBuf};

use files::{check_name, create_empty_folder, move_contents, write_file};
use placeholders::fill;
use problem::{OwnProblem, Problem, Source};
use programs::write_programs;
use statement::statement;
use test_data::write_tests;

use crate::base::error::PackageError;
use crate::base::observer::Relay;
use crate::base::{Error, Event, Observer, Result};
use crate::columns::Template;
use crate::engine::generate::SuiteBuilder;
use crate::engine::puzzle::Puzzle;
use crate::engine::solver::Solver;
use crate::read::Format;

const SETTINGS: &str = include_str!("../../../data/contest/problem.yaml");

/// A contest problem: its statement, tests, validators and solutions.
pub(crate) struct Package {
    /// Where it goes. The folder must be new or empty, and is filled whole or not at all. Its name
    /// may have only `a` to `z` and `0` to `9`.
    pub(crate) folder: PathBuf,
    /// The seed of its tests.
    pub(crate) seed: u64,
    /// How many random cases follow the chosen ones.
    pub(crate) count: u64,
    /// The format of its input, which is a judge's unless the problem is the user's `own`.
    format: Format,
    own: Option<OwnProblem>,
}

impl Package {
    /// The problem of a judge, with the seed 0 and no random cases.
    pub(crate) fn new(folder: PathBuf, format: Format) -> Self {
        Self {
            folder,
            seed: 0,
            count: 0,
            format,
            own: None,
        }
    }

    /// A problem that asks for the fewest steps on any puzzle. The template may have `{case}`, and
    /// needs `{steps}`. A board that needs more than `max_steps` counts as having no solution.
    pub(crate) fn own(
        folder: PathBuf,
        puzzle: Puzzle,
        template: Template,
        max_steps: Option<u32>,
    ) -> Self {
        let mut package = Self::new(folder, Format::Counted);
        package.own = Some(OwnProblem {
            puzzle,
            template,
            max_steps,
        });
        package
    }

    /// Writes the package, and returns how many `.in` files it has.
    pub(crate) fn write(&self, solver: &Solver, observer: &dyn Observer) -> Result<usize> {
        let mut problem = Problem::new(self.source()?)?;
        check_name(&self.folder)?;
        create_empty_folder(&self.folder)?;
        // All is written to a folder within the package's, which is removed if anything fails.
        let draft = tempfile::Builder::new()
            .prefix(".partial")
            .tempdir_in(&self.folder)
            .map_err(Error::writing(self.folder.display()))?;
        let root = draft.path();

        let observer = Relay::new(observer, is_worth_showing);
        let builder = SuiteBuilder::new(self.seed, self.count, solver, &observer);
        let suites = problem.choose_tests(builder)?;
        let tests = write_tests(root, &suites, &problem, solver, &observer)?;
        write_settings(root, &problem, tests.hash)?;
        let statement_file = root.join("problem_statement/problem.en.tex");
        write_file(&statement_file, statement(&problem))?;
        write_programs(root, &problem)?;
        move_contents(root, &self.folder)?;
        Ok(tests.count)
    }

    /// Who says what the problem is. It is an error if it is not the user's own, and its format is
    /// no judge's.
    fn source(&self) -> Result<Source<'_>> {
        if let Some(own) = &self.own {
            return Ok(Source::Own(own));
        }
        let Some(judge) = self.format.judge() else {
            let format = self.format.name();
            return Err(PackageError::NotAJudge { format }.into());
        };
        Ok(Source::Judge(judge))
    }
}

/// Whether an event of making the tests is passed on. Progress is not, since it starts again for
/// each small set of cases. Nor are warnings, such as that the boards of a depth are not drawn
/// uniformly, which does not matter for tests.
fn is_worth_showing(event: Event) -> bool {
    !matches!(event, Event::Progress { .. } | Event::Warning(_))
}

/// Writes `problem.yaml`. The hash of the tests gives the problem its uuid.
fn write_settings(root: &Path, problem: &Problem, hash_of_tests: u128) -> Result<()> {
    let uuid = uuid(hash_of_tests);
    let settings = fill(SETTINGS, &[("title", &problem.title), ("uuid", &uuid)]);
    write_file(&root.join("problem.yaml"), settings)
}

/// A uuid of version 8, in which all bits but the version and the variant are its maker's choice.
fn uuid(hash: u128) -> String {
    // The version is the four bits from bit 76, and is 8. The variant is the two bits from bit 62,
    // and is binary 10.
    const FIXED_BITS: u128 = (0xF << 76) | (0x3 << 62);
    const VERSION_AND_VARIANT: u128 = (0x8 << 76) | (0x2 << 62);
    let digits = format!("{:032x}", (hash & !FIXED_BITS) | VERSION_AND_VARIANT);
    let groups = [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &digits[group]);
    groups.join("-")
}
