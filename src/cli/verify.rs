//! The `verify` command.

use std::path::PathBuf;
use std::time::Instant;

use super::checker::{Call, System};
use super::closing_line::closing_line;
use super::console::Console;
use super::{ANSWERED, FAULTS, hint_at_terminal};
use crate::base::Result;
use crate::base::text::percent;
use crate::engine::grade::Verdict;
use crate::engine::solver::Solver;
use crate::read::STANDARD_INPUT;
use crate::run::{Score, VerifyRun};

/// The fields of a [`VerifyRun`] that mean nothing to a checker.
const NOT_FOR_CHECKERS: [&str; 6] = ["output", "columns", "file", "shard", "id_column", "extract"];

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("form").args(["format", "template"]).multiple(true))]
#[command(after_help = "Examples:
  slidemill verify cases.in contestant.out
  slidemill verify replies.jsonl --moves-column reply --require valid
  slidemill verify cases.csv replies.jsonl --id-column id --moves-column reply --extract auto
  slidemill verify cases.csv small.csv large.csv --id-column id
  slidemill verify --checker testlib --from hdu3095 cases.in contestant.out jury.ans")]
pub(super) struct VerifyArgs {
    /// The file of cases, and then the file of answers unless those are columns of the first. With
    /// --id-column there may be any number of files of answers. One file may be - for standard
    /// input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) run: VerifyRun,
    /// Act as a contest system's checker, which gives one ruling on a contestant's whole output
    #[arg(long, value_name = "SYSTEM", requires = "form", conflicts_with_all = NOT_FOR_CHECKERS)]
    checker: Option<System>,
}

pub(super) fn run(args: VerifyArgs, call: &Call, solver: &Solver, console: &Console) -> Result<u8> {
    let VerifyArgs {
        files,
        mut run,
        checker,
    } = args;
    if checker.is_some() {
        return call.check(run, &files, solver, console);
    }
    let mut files = files.into_iter();
    run.input.files = vec![files.next().unwrap_or(STANDARD_INPUT.into())];
    run.answers = files.collect();
    grade(&run, solver, console)
}

/// Grades the answers, sums the grades up, and returns the exit code.
fn grade(run: &VerifyRun, solver: &Solver, console: &Console) -> Result<u8> {
    hint_at_terminal(&run.input, console);
    let start = Instant::now();
    let score = run.execute(solver, &mut console.stdout(), console)?;
    let counts: Vec<_> = Verdict::ALL
        .iter()
        .map(|&verdict| (verdict.name(), score.count(verdict)))
        .collect();
    console.sum_up(&closing_line(&score.summary, "case", &counts, start));
    if score.summary.rows > 0 {
        console.note(&shares(&score));
    }
    Ok(if score.is_perfect() { ANSWERED } else { FAULTS })
}

/// How many of the answers are correct and optimal, for people.
fn shares(score: &Score) -> String {
    let correct = score.count(Verdict::Correct) as f64 / score.summary.rows as f64;
    let mut line = format!("{} correct", percent(correct));
    if let Some(optimal) = score.optimal_share() {
        line += &format!(", {} optimal", percent(optimal));
    }
    if let Some(excess) = score.mean_excess() {
        line += &format!(", mean excess {excess:.2} steps");
    }
    line
}
