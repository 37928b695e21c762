//! The `verify` command, and its modes as a contest system's checker.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::args::{FileArgs, InputArgs, TemplateArgs};
use super::checker::{Call, System};
use super::console::Console;
use super::values::{Limit, named, seconds, steps};
use super::{ANSWERED, FAULTS, closing_line, hint_at_terminal};
use crate::base::Result;
use crate::columns::GradeColumn;
use crate::engine::grade::{Extraction, Requirement, Verdict};
use crate::engine::puzzle::Notation;
use crate::engine::solver::Solver;
use crate::run::{Destination, Score, Shard, VerifyRun};
use crate::write::Output;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("form").args(["from", "template"]).multiple(true))]
#[command(after_help = "Examples:
  slidemill verify cases.in contestant.out
  slidemill verify replies.jsonl --moves-column reply --require valid
  slidemill verify cases.csv replies.jsonl --id-column id --moves-column reply --extract auto
  slidemill verify cases.csv small.csv large.csv --id-column id
  slidemill verify --checker testlib --from hdu3095 cases.in contestant.out jury.ans")]
pub(super) struct VerifyArgs {
    /// The file of cases, and then the file of answers unless those are columns of the first. With --id-column there may be any number of files of answers. One file may be - for standard input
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
    /// The column that holds the moves or the replies to grade. A cell may be a chat, or a list of replies. A nested field is named by its path, such as response.choices.0.message.content [default: moves, if there is one]
    #[arg(long, value_name = "NAME")]
    moves_column: Option<String>,
    /// The column that holds the step counts to grade [default: steps, if there is one]
    #[arg(long, value_name = "NAME")]
    steps_column: Option<String>,
    /// Find the answer within each reply. auto takes the last <answer> tag or \boxed{}, or else the last fenced block, or else what follows a label such as Answer:, or else the last line. A regular expression takes the first group of its last match
    #[arg(long, value_name = "auto|REGEX", allow_hyphen_values = true)]
    extract: Option<Extraction>,
    #[command(flatten)]
    template: TemplateArgs,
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
    /// Grade only every Nth case, or with --id-column every Nth answer, starting at the Ith. The merge command joins the N parts. With --resume, a part that is finished is skipped
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Act as a contest system's checker, which gives one ruling on a contestant's whole output
    #[arg(long, value_name = "SYSTEM", requires = "form", conflicts_with_all = ["to", "columns", "output", "shard", "id_column", "extract"])]
    checker: Option<System>,
}

impl VerifyArgs {
    pub(super) fn destination(&self) -> Destination {
        Destination {
            shard: self.shard,
            ..self.file.destination()
        }
    }

    fn into_run(self, cases: &Path, answers: Option<&Path>) -> Result<VerifyRun> {
        let mut run = VerifyRun::new(cases.into(), answers.map(Path::to_owned));
        (run.destination, run.output, run.columns) = (self.destination(), self.to, self.columns);
        (run.id_column, run.moves_column, run.steps_column) =
            (self.id_column, self.moves_column, self.steps_column);
        (run.require, run.notation, run.extract) = (self.require, self.notation, self.extract);
        (run.max_steps, run.time_limit) = (self.max_steps.map(|limit| limit.0), self.time_limit.0);
        run.skips_byte_order_mark = self.checker == Some(System::Testlib);
        run.template = self.template.template()?;
        run.input = self.input.into_input(run.input.files)?;
        Ok(run)
    }
}

pub(super) fn run(
    mut args: VerifyArgs,
    call: &Call,
    solver: &Solver,
    console: &Console,
) -> Result<u8> {
    let files = std::mem::take(&mut args.files);
    if args.checker.is_some() {
        return call.check(
            &files,
            |input, output| args.into_run(input, Some(output)),
            solver,
            console,
        );
    }
    let mut files = files.into_iter();
    let cases = files.next().unwrap_or_else(|| "-".into());
    let mut run = args.into_run(&cases, files.next().as_deref())?;
    run.more_answers = files.collect();
    grade(&run, solver, console)
}

fn grade(run: &VerifyRun, solver: &Solver, console: &Console) -> Result<u8> {
    hint_at_terminal(&run.input, console);
    let start = Instant::now();
    let score = run.execute(solver, &mut console.stdout(), console)?;
    let counts = Vec::from_iter(
        Verdict::ALL
            .iter()
            .map(|&verdict| (verdict.name(), score.count(verdict))),
    );
    console.sum_up(&closing_line(&score.summary, &counts, start));
    if score.summary.rows > 0 {
        console.note(&shares(&score));
    }
    Ok(if score.is_perfect() { ANSWERED } else { FAULTS })
}

fn shares(score: &Score) -> String {
    // One failure among many must not be rounded away.
    let percent = |share: f64| {
        if share < 1.0 {
            (100.0 * share).min(99.9)
        } else {
            100.0
        }
    };
    let correct = percent(score.count(Verdict::Correct) as f64 / score.summary.rows as f64);
    let mut line = format!("{correct:.1}% correct");
    line.extend(
        score
            .optimal_share()
            .map(|share| format!(", {:.1}% optimal", percent(share))),
    );
    line.extend(
        score
            .mean_excess()
            .map(|excess| format!(", mean excess {excess:.2} steps")),
    );
    line
}
