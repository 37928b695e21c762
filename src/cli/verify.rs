//! The `verify` command, and its modes as a contest system's checker.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::args::{FileArgs, InputArgs};
use super::console::Console;
use super::values::{Limit, named, seconds, steps};
use super::{ANSWERED, FAILED, FAULTS, closing_line, hint_at_terminal};
use crate::{Destination, Error, GradeColumn, Notation, Output, Requirement, Result, Ruling, Score};
use crate::{Shard, Solver, Verdict, VerifyRun};

/// testlib's code for a failure on the jury's side. Its 2 would blame the contestant.
const JURY_FAILED: u8 = 3;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Checker {
    /// FILEs are INPUT OUTPUT ANSWER and an optional REPORT; exit 0 right, 1 wrong, 2 unreadable, 3 failed
    Testlib,
    /// FILEs are INPUT ANSWER FEEDBACK_DIR, with the output on standard input; exit 42 right, 43 wrong
    Kattis,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidemill verify cases.in contestant.out
  slidemill verify replies.jsonl --moves-column reply --require valid
  slidemill verify --checker testlib --from hdu3095 cases.in contestant.out jury.ans")]
pub(super) struct VerifyArgs {
    /// CASES, and then ANSWERS unless those are columns of CASES; - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
    /// What makes a solution correct [default: the judge's own rule, else optimal]
    #[arg(long, value_name = "RULE", ignore_case = true, value_parser = named::<Requirement>(Requirement::NAMES))]
    require: Option<Requirement>,
    /// How the moves are written [default: blank, or numbered with several blanks]
    #[arg(long, value_parser = named::<Notation>(Notation::NAMES))]
    notation: Option<Notation>,
    /// The column of the moves [default: moves, if there is one]
    #[arg(long, value_name = "NAME")]
    moves_column: Option<String>,
    /// The column of the step counts [default: steps, if there is one]
    #[arg(long, value_name = "NAME")]
    steps_column: Option<String>,
    /// Beyond this, the answer is that there is no solution [default: 20 for hdu3095 and aoj0190, else none]
    #[arg(long, value_name = "N|none", value_parser = steps)]
    max_steps: Option<Limit<u32>>,
    /// A longer search for one optimum is gave_up
    #[arg(long, value_name = "SECONDS|none", default_value = "60", value_parser = seconds)]
    time_limit: Limit<Duration>,
    /// The results' format [default: as the -o name says, or csv]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = named::<Output>(&["csv", "jsonl"]))]
    to: Option<Output>,
    /// The result columns
    #[arg(long, value_name = "A,B", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = named::<GradeColumn>(GradeColumn::NAMES))]
    columns: Vec<GradeColumn>,
    #[command(flatten)]
    file: FileArgs,
    /// Grade only every Nth case, starting at the Ith, for merge to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Give one ruling, with a contest system's arguments and exit codes
    #[arg(long, value_name = "SYSTEM", requires = "from", conflicts_with_all = ["to", "columns", "output", "shard"])]
    checker: Option<Checker>,
}

impl VerifyArgs {
    pub(super) fn destination(&self) -> Destination {
        Destination { shard: self.shard, ..self.file.destination() }
    }

    fn into_run(self, cases: &Path, answers: Option<&Path>) -> VerifyRun {
        let mut run = VerifyRun::new(cases.into(), answers.map(Path::to_owned));
        (run.destination, run.output, run.columns) = (self.destination(), self.to, self.columns);
        (run.moves_column, run.steps_column) = (self.moves_column, self.steps_column);
        (run.require, run.notation) = (self.require, self.notation);
        (run.max_steps, run.time_limit) = (self.max_steps.map(|limit| limit.0), self.time_limit.0);
        run.input = self.input.into_input(run.input.files);
        run
    }
}

pub(super) fn run(mut args: VerifyArgs, solver: &Solver, console: &Console) -> Result<u8> {
    let (files, stdin) = (std::mem::take(&mut args.files), Path::new("-"));
    let usage = |files: &str| Err(Error::Usage(format!("the files must be {files}")));
    match (args.checker, &files[..]) {
        (None, []) => grade(&args.into_run(stdin, None), solver, console),
        (None, [cases]) => grade(&args.into_run(cases, None), solver, console),
        (None, [cases, answers]) => grade(&args.into_run(cases, Some(answers)), solver, console),
        (None, _) => usage("CASES [ANSWERS]"),
        (Some(Checker::Testlib), [input, output, jury, report @ ..]) if report.len() <= 1 => {
            let (code, outcome, message) =
                match args.into_run(input, Some(output)).check(jury, solver, console)? {
                    Ruling::Accepted(message) => (0, "ok", message),
                    Ruling::Wrong(message) => (1, "wrong answer", message),
                    Ruling::Unreadable(message) => (2, "wrong output format", message),
                };
            console.clear();
            _ = writeln!(io::stderr(), "{outcome} {message}");
            report.iter().try_for_each(|report| write_message(report, &message)).map(|()| code)
        }
        (Some(Checker::Testlib), _) => usage("INPUT OUTPUT ANSWER [REPORT]"),
        (Some(Checker::Kattis), [input, jury, feedback]) => {
            let (code, message) = match args.into_run(input, Some(stdin)).check(jury, solver, console)? {
                Ruling::Accepted(message) => (42, format!("correct: {message}")),
                Ruling::Wrong(message) | Ruling::Unreadable(message) => (43, message),
            };
            write_message(&feedback.join("judgemessage.txt"), &message).map(|()| code)
        }
        (Some(Checker::Kattis), _) => usage("INPUT ANSWER FEEDBACK_DIR"),
    }
}

fn write_message(path: &Path, message: &str) -> Result<()> {
    std::fs::write(path, format!("{message}\n")).map_err(Error::writing(path.display()))
}

fn grade(run: &VerifyRun, solver: &Solver, console: &Console) -> Result<u8> {
    hint_at_terminal(&run.input, console);
    let start = Instant::now();
    let score = run.execute(solver, &mut console.stdout(), console)?;
    let counts = Verdict::ALL.map(|verdict| (verdict.name(), score.count(verdict)));
    console.sum_up(&closing_line(&score.summary, &counts, start));
    if score.summary.rows > 0 {
        console.note(&shares(&score));
    }
    Ok(if score.is_perfect() { ANSWERED } else { FAULTS })
}

fn shares(score: &Score) -> String {
    // One failure among many must not be rounded away.
    let percent = |share: f64| if share < 1.0 { (100.0 * share).min(99.9) } else { 100.0 };
    let correct = percent(score.count(Verdict::Correct) as f64 / score.summary.rows as f64);
    let mut line = format!("{correct:.1}% correct");
    line.extend(score.optimal_share().map(|share| format!(", {:.1}% optimal", percent(share))));
    line.extend(score.mean_excess().map(|excess| format!(", mean excess {excess:.2} steps")));
    line
}

/// The exit code of a command line that could not run or finish, or even be parsed.
pub(super) fn failure_code(arguments: &[OsString]) -> u8 {
    let is_testlib =
        arguments.windows(2).any(|pair| pair == ["--checker", "testlib"] || pair[1] == "--checker=testlib");
    if is_testlib { JURY_FAILED } else { FAILED }
}
