//! The `verify` command, and its modes as a contest system's checker.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::args::{FileArgs, InputArgs};
use super::console::{Console, printable};
use super::values::{Limit, named, seconds, steps};
use super::{ANSWERED, FAILED, FAULTS, closing_line, hint_at_terminal};
use crate::{
    Destination, Error, Extraction, GradeColumn, Notation, Output, Requirement, Result, Ruling, Score,
};
use crate::{Shard, Solver, Verdict, VerifyRun};

/// testlib's code for a failure on the jury's side. Its 2 would blame the contestant.
const JURY_FAILED: u8 = 3;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Checker {
    /// The files are INPUT OUTPUT ANSWER and an optional REPORT. The exit code is 0 for a right output, 1 for a wrong one, 2 for an unreadable one, and 3 if the check itself failed
    Testlib,
    /// The files are INPUT ANSWER FEEDBACK_DIR, and the output is on standard input. The exit code is 42 for a right output and 43 for a wrong one
    Kattis,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidemill verify cases.in contestant.out
  slidemill verify replies.jsonl --moves-column reply --require valid
  slidemill verify cases.csv replies.jsonl --id-column id --moves-column reply --extract auto
  slidemill verify --checker testlib --from hdu3095 cases.in contestant.out jury.ans")]
pub(super) struct VerifyArgs {
    /// The file of cases, and then the file of answers unless those are columns of the first. Either may be - for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
    /// What a correct answer is: any valid solution, an optimal one, or the canonical one that solve gives [default: the rule of the cases' judge, or else optimal]
    #[arg(long, value_name = "RULE", value_parser = named::<Requirement>(Requirement::NAMES))]
    require: Option<Requirement>,
    /// How the moves are written: blank says where the blank goes (RD), tile where the tile goes (LU), numbered names the tile too (5L 8U), and number names only the tile (5 8) [default: blank, or numbered if there are several blanks]
    #[arg(long, value_parser = named::<Notation>(Notation::NAMES))]
    notation: Option<Notation>,
    /// Match answers to cases by this column instead of by their order. Cases with no such column still have a board and a case number
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// The column that holds the moves to grade [default: moves, if there is one]
    #[arg(long, value_name = "NAME")]
    moves_column: Option<String>,
    /// The column that holds the step counts to grade [default: steps, if there is one]
    #[arg(long, value_name = "NAME")]
    steps_column: Option<String>,
    /// Find the answer within each reply. auto takes the last <answer> tag or \boxed{}, or else the last fenced block, or else what follows a label such as Answer:, or else the last line. A regular expression takes the first group of its last match
    #[arg(long, value_name = "auto|REGEX", allow_hyphen_values = true)]
    extract: Option<Extraction>,
    /// For a board that needs more steps than this, the right answer is that it has no solution [default: 20 for hdu3095 and aoj0190, and otherwise none]
    #[arg(long, value_name = "N|none", value_parser = steps)]
    max_steps: Option<Limit<u32>>,
    /// If the search for a case's optimal solution takes longer than this, its verdict is gave_up
    #[arg(long, value_name = "SECONDS|none", default_value = "60", value_parser = seconds)]
    time_limit: Limit<Duration>,
    /// The format of the grades [default: from the extension of -o, or csv]
    #[arg(long, value_name = "FORMAT", value_parser = named::<Output>(Output::TABLES))]
    to: Option<Output>,
    /// The columns of grades to write, in this order
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    #[arg(value_parser = named::<GradeColumn>(GradeColumn::NAMES))]
    columns: Vec<GradeColumn>,
    #[command(flatten)]
    file: FileArgs,
    /// Make only every Nth row, starting at the Ith. The merge command joins the N parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Act as a contest system's checker, which gives one ruling on a contestant's whole output
    #[arg(long, value_name = "SYSTEM", requires = "from", conflicts_with_all = ["to", "columns", "output", "shard", "id_column", "extract"])]
    checker: Option<Checker>,
}

impl VerifyArgs {
    pub(super) fn destination(&self) -> Destination {
        Destination { shard: self.shard, ..self.file.destination() }
    }

    fn into_run(self, cases: &Path, answers: Option<&Path>) -> Result<VerifyRun> {
        let mut run = VerifyRun::new(cases.into(), answers.map(Path::to_owned));
        (run.destination, run.output, run.columns) = (self.destination(), self.to, self.columns);
        (run.id_column, run.moves_column, run.steps_column) =
            (self.id_column, self.moves_column, self.steps_column);
        (run.require, run.notation, run.extract) = (self.require, self.notation, self.extract);
        (run.max_steps, run.time_limit) = (self.max_steps.map(|limit| limit.0), self.time_limit.0);
        run.input = self.input.into_input(run.input.files)?;
        Ok(run)
    }
}

pub(super) fn run(mut args: VerifyArgs, solver: &Solver, console: &Console) -> Result<u8> {
    let (files, stdin) = (std::mem::take(&mut args.files), Path::new("-"));
    let usage = |files: &str| Err(Error::Usage(format!("the files must be {files}")));
    match (args.checker, &files[..]) {
        (None, []) => grade(&args.into_run(stdin, None)?, solver, console),
        (None, [cases]) => grade(&args.into_run(cases, None)?, solver, console),
        (None, [cases, answers]) => grade(&args.into_run(cases, Some(answers))?, solver, console),
        (None, _) => usage("CASES [ANSWERS]"),
        (Some(Checker::Testlib), [input, output, jury, report @ ..]) if report.len() <= 1 => {
            let (code, outcome, message) =
                match args.into_run(input, Some(output))?.check(jury, solver, console)? {
                    Ruling::Accepted(message) => (0, "ok", message),
                    Ruling::Wrong(message) => (1, "wrong answer", message),
                    Ruling::Unreadable(message) => (2, "wrong output format", message),
                };
            console.clear();
            _ = writeln!(io::stderr(), "{outcome} {}", printable(&message));
            report.iter().try_for_each(|report| write_message(report, &message)).map(|()| code)
        }
        (Some(Checker::Testlib), _) => usage("INPUT OUTPUT ANSWER [REPORT]"),
        (Some(Checker::Kattis), [input, jury, feedback]) => {
            let (code, message) = match args.into_run(input, Some(stdin))?.check(jury, solver, console)? {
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
    let counts = Vec::from_iter(Verdict::ALL.iter().map(|&verdict| (verdict.name(), score.count(verdict))));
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
    let arguments = Vec::from_iter(arguments.iter().map(|argument| argument.to_ascii_lowercase()));
    let is_testlib =
        arguments.windows(2).any(|pair| pair == ["--checker", "testlib"] || pair[1] == "--checker=testlib");
    if is_testlib { JURY_FAILED } else { FAILED }
}
