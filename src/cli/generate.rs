//! The `generate` command.

use std::path::PathBuf;
use std::time::Instant;

use clap::builder::ArgPredicate;

use super::ANSWERED;
use super::closing_line::closing_line;
use super::console::Console;
use crate::base::error::PackageError;
use crate::base::{OptionName, Result};
use crate::columns::Template;
use crate::engine::solver::Solver;
use crate::read::Format;
use crate::run::{GenerateRun, Limit, Package};

/// The fields of a [`GenerateRun`] that mean nothing to a package.
const NOT_FOR_PACKAGES: [&str; 17] = [
    "depth",
    "walk",
    "unique",
    "at_most",
    "id",
    "columns",
    "compact",
    "prompt",
    "prompt_file",
    "notation",
    "disguise",
    "no_disguise",
    "exclude",
    "unsolvable",
    "time_limit",
    "file",
    "shard",
];

#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidemill generate -p 4x4 -n 1000 --seed 7
  slidemill generate -p 3x3 -n 500 --depth 12..21 --unique --exclude train.csv -o test.csv
  slidemill generate -p 4x4 -n 400 --depth 5,10,20,40 --unique --id --unsolvable 0.1 --prompt
  slidemill generate -p 3x3 -n 20 --depth 15 --columns board,scramble,manhattan
  slidemill generate --package eleven --to hdu3095
  slidemill generate --package mine -p 3x4 --max-steps 25 --template '{steps}' --otherwise -1")]
#[command(mut_arg("count", optional_for_package))]
pub(super) struct GenerateArgs {
    #[command(flatten)]
    pub(super) run: GenerateRun,
    /// Draw each unsolvable board from all unsolvable boards alike, even with --depth or --walk
    #[arg(long, overrides_with = "disguise")]
    no_disguise: bool,
    /// Write a whole contest problem in the package format of Kattis and DOMjudge: that of the
    /// judge which --to names, or with --template one that asks for the fewest steps on your own
    /// puzzle
    #[arg(long, value_name = "DIR", conflicts_with_all = NOT_FOR_PACKAGES)]
    package: Option<PathBuf>,
    /// For a package of your own: the line of each answer, with result columns in braces, such as
    /// 'Case {case}: {steps}'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    template: Option<Template>,
    /// With --template, the line for a case that is unsolvable or needs more than --max-steps
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    otherwise: Option<Template>,
    /// For a package of your own: a board that needs more steps than this counts as having no
    /// solution
    #[arg(long, value_name = "N|none", requires = "template")]
    max_steps: Option<Limit<u32>>,
}

/// Lets `--count` be left out with `--package`, where it is then 20.
fn optional_for_package(count: clap::Arg) -> clap::Arg {
    count
        .required(false)
        .required_unless_present("package")
        .default_value_if("package", ArgPredicate::IsPresent, "20")
}

pub(super) fn run(args: GenerateArgs, solver: &Solver, console: &Console) -> Result<u8> {
    let start = Instant::now();
    let template = Template::of_options(args.template.as_ref(), args.otherwise.as_ref())?;
    if let Some(folder) = args.package.clone() {
        let package = args.package(folder, template)?;
        let tests = package.write(solver, console)?;
        let seconds = start.elapsed().as_secs_f64();
        console.sum_up(&format!(
            "{tests} tests in {}, in {seconds:.3} s",
            package.folder.display()
        ));
        return Ok(ANSWERED);
    }
    if template.is_some() {
        return Err(PackageError::TemplateWithoutPackage.into());
    }
    let mut run = args.run;
    if args.no_disguise {
        run.disguise = Some(false);
    }
    let summary = run.execute(solver, &mut console.stdout(), console)?;
    console.sum_up(&closing_line(&summary, "case", &[], start));
    Ok(ANSWERED)
}

impl GenerateArgs {
    /// The package in `folder`: a judge's, or with a `template` the user's own.
    fn package(&self, folder: PathBuf, template: Option<Template>) -> Result<Package> {
        self.run.puzzle.check_single_moves(OptionName::Package)?;
        let mut package = match (self.run.format, template) {
            (None, Some(template)) => {
                let max_steps = self.max_steps.and_then(Limit::most);
                Package::own(folder, self.run.puzzle.required()?, template, max_steps)
            }
            (Some(format), None) if self.leaves_puzzle_to(format) => Package::new(folder, format),
            (Some(_), None) => return Err(PackageError::PuzzleBesideJudge.into()),
            _ => return Err(PackageError::NoProblem.into()),
        };
        package.seed = self.run.seed;
        package.count = self.run.count;
        Ok(package)
    }

    /// Whether the options let the judge of this `format` choose the puzzle: they name no goal, and
    /// no shape but the judge's own.
    fn leaves_puzzle_to(&self, format: Format) -> bool {
        let puzzle = &self.run.puzzle;
        let shape = format.judge().and_then(|judge| judge.shape());
        puzzle.goal.is_none() && (puzzle.shape.is_none() || puzzle.shape == shape)
    }
}
