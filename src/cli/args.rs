//! The arguments, and the library's settings that they stand for.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::values::{Limit, jobs, named, seconds, size, steps};
use crate::{
    Catalog, CensusRun, Column, Destination, Error, Format, Goal, Input, Job, Notation, Output, Puzzle,
};
use crate::{Result, Run, Settings, Shape, Shard};

#[derive(Parser)]
#[command(name = "slidemill", bin_name = "slidemill", version, about, max_term_width = 100)]
#[command(after_help = "Examples:
  echo '8 6 7/2 5 4/3 0 1' | slidemill solve
  slidemill help solve")]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
    #[command(flatten)]
    pub(super) global: Global,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Find the fewest steps to the goal, and the moves
    #[command(after_help = "Examples:
  echo '8 6 7/2 5 4/3 0 1' | slidemill solve
  slidemill solve boards.csv --goal first -o answers.csv.gz --resume")]
    Solve(AnswerArgs),
    /// Find a most distant board, and the way there
    #[command(after_help = "Example:
  slidemill farthest cases.in --to judge")]
    Farthest(AnswerArgs),
    /// Say whether the goal can be reached
    #[command(after_help = "Example:
  slidemill solvable boards.txt --goal snail")]
    Solvable(AnswerArgs),
    /// Count the boards at each distance from the goal
    #[command(after_help = "Examples:
  slidemill census -p 3x4
  slidemill census -p 3x3 --farthest")]
    Census(CensusArgs),
    /// Make seeded test cases
    Generate(super::generate::GenerateArgs),
    /// Grade someone's answers
    Verify(super::verify::VerifyArgs),
    /// Measure throughput
    Bench(super::bench::BenchArgs),
    /// Chart results, a census or a bench run
    Report(super::report::ReportArgs),
    /// Draw a board and its solution
    Show(super::show::ShowArgs),
    /// Join the shards of a run into one result
    #[command(after_help = "Example:
  slidemill merge part*.csv -o answers.csv")]
    Merge {
        /// The outputs of runs with --shard, in any order
        #[arg(required = true, value_name = "PART")]
        parts: Vec<PathBuf>,
        #[command(flatten)]
        file: FileArgs,
    },
    /// Manage the table cache, which is in $SLIDEMILL_CACHE or the platform's cache folder
    #[command(
        subcommand,
        after_help = "Examples:
  slidemill tables build -p 4x4
  slidemill tables remove -p eleven"
    )]
    Tables(TablesCommand),
    /// Write a shell's completion script
    #[command(after_help = "Example:
  source <(slidemill completions bash)")]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub(super) fn destination(&self) -> Destination {
        match self {
            Self::Solve(args) | Self::Farthest(args) | Self::Solvable(args) => args.file.destination(),
            Self::Census(CensusArgs { file, .. }) | Self::Merge { file, .. } => file.destination(),
            Self::Generate(args) => args.destination(),
            Self::Verify(args) => args.destination(),
            _ => Destination::default(),
        }
    }
}

#[derive(Subcommand)]
pub(super) enum TablesCommand {
    /// Build a puzzle's strongest tables ahead of a run
    #[command(after_help = "Example:
  slidemill tables build -p 4x4")]
    Build(PuzzleArgs),
    /// List the stored tables
    #[command(after_help = "Example:
  slidemill tables list")]
    List,
    /// Verify every entry of the stored tables, or of one shape's
    #[command(after_help = "Example:
  slidemill tables check -p 4x4")]
    Check(PuzzleArgs),
    /// Delete the stored tables, or one shape's
    #[command(after_help = "Example:
  slidemill tables remove -p eleven")]
    Remove(PuzzleArgs),
}

#[derive(Args)]
#[command(next_help_heading = "Resources and messages")]
pub(super) struct Global {
    /// Threads [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", value_parser = jobs)]
    jobs: Option<NonZeroUsize>,
    /// Cap on tables and search, such as 512M [default: half of what the machine or cgroup allows]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
    /// When to show progress bars
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub(super) progress: When,
    /// No progress bars, notes or closing summary
    #[arg(short, long, global = true)]
    pub(super) quiet: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum When {
    Auto,
    Always,
    Never,
}

impl Global {
    pub(super) fn settings(&self) -> Settings {
        Settings { threads: self.jobs, memory: self.memory, ..Settings::default() }
    }
}

#[derive(Args)]
pub(super) struct PuzzleArgs {
    /// The shape: eleven, or ROWSxCOLS
    #[arg(short, long, value_name = "SHAPE")]
    puzzle: Option<Shape>,
    /// last, first, snail, or a drawing such as '1 2 3/4 . 5/6 7 0' [default: last]
    #[arg(long)]
    goal: Option<Goal>,
}

impl PuzzleArgs {
    pub(super) fn catalog(&self) -> Result<Catalog> {
        Ok(Catalog::new(self.puzzle.clone(), self.goal.clone().unwrap_or_default())?)
    }

    /// The one puzzle that these name, if they do.
    pub(super) fn named(&self) -> Result<Option<Puzzle>> {
        Ok(self.catalog()?.fixed().cloned())
    }

    pub(super) fn required(&self) -> Result<Puzzle> {
        self.named()?
            .ok_or_else(|| Error::Usage("name the puzzle with --puzzle, or draw it with --goal".into()))
    }
}

#[derive(Args)]
pub(super) struct InputArgs {
    /// The input's format [default: detected]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = named::<Format>(Format::NAMES))]
    from: Option<Format>,
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The column of the boards, or FIRST..LAST for a column a cell [default: found]
    #[arg(long, value_name = "NAME")]
    board_column: Option<String>,
}

impl InputArgs {
    pub(super) fn into_input(self, files: Vec<PathBuf>) -> Input {
        let PuzzleArgs { puzzle: shape, goal } = self.puzzle;
        Input {
            files,
            format: self.from,
            shape,
            goal: goal.unwrap_or_default(),
            board_column: self.board_column,
        }
    }
}

#[derive(Args)]
pub(super) struct FileArgs {
    /// Write to FILE, whole or not at all; .gz and .zst compress
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Go on with an unfinished run on FILE, if there is one
    #[arg(long, requires = "output")]
    resume: bool,
    /// Discard an unfinished run on FILE
    #[arg(long, requires = "output", conflicts_with = "resume")]
    restart: bool,
}

impl FileArgs {
    pub(super) fn destination(&self) -> Destination {
        Destination {
            file: self.output.clone(),
            resume: self.resume,
            restart: self.restart,
            ..Destination::default()
        }
    }
}

#[derive(Args)]
pub(super) struct AnswerArgs {
    /// Files of cases; none, or -, is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
    /// The results' format [default: as the -o name says, or csv]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = named::<Output>(Output::NAMES))]
    to: Option<Output>,
    /// The result columns
    #[arg(long, value_name = "A,B", value_delimiter = ',', ignore_case = true, value_parser = named::<Column>(Column::NAMES))]
    columns: Vec<Column>,
    /// How moves are written [default: blank, or numbered with several blanks]
    #[arg(long, value_parser = named::<Notation>(Notation::NAMES))]
    notation: Option<Notation>,
    /// Longer solutions are over_limit [default: 20 for hdu3095 and aoj0190, else none]
    #[arg(long, value_name = "N|none", value_parser = steps)]
    max_steps: Option<Limit<u32>>,
    /// A longer search of one case is gave_up
    #[arg(long, value_name = "SECONDS|none", default_value = "60", value_parser = seconds)]
    time_limit: Limit<Duration>,
    #[command(flatten)]
    file: FileArgs,
    /// Answer only every Nth case, starting at the Ith, for merge to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl AnswerArgs {
    pub(super) fn into_run(self, job: Job) -> Run {
        Run {
            job,
            input: self.input.into_input(self.files),
            destination: Destination { shard: self.shard, ..self.file.destination() },
            output: self.to,
            columns: self.columns,
            notation: self.notation,
            max_steps: self.max_steps.map(|limit| limit.0),
            time_limit: self.time_limit.0,
        }
    }
}

#[derive(Args)]
pub(super) struct CensusArgs {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The last level to count
    #[arg(long, value_name = "N|none", default_value = "none", value_parser = steps)]
    max_steps: Limit<u32>,
    /// List the most distant boards, and not the counts
    #[arg(long)]
    farthest: bool,
    /// The results' format [default: as the -o name says, or csv]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = named::<Output>(&["csv", "jsonl"]))]
    to: Option<Output>,
    #[command(flatten)]
    file: FileArgs,
}

impl CensusArgs {
    pub(super) fn into_run(self) -> Result<CensusRun> {
        let (puzzle, destination) = (self.puzzle.required()?, self.file.destination());
        Ok(CensusRun {
            puzzle,
            max_steps: self.max_steps.0,
            lists_farthest: self.farthest,
            destination,
            output: self.to,
        })
    }
}
