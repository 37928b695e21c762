//! The commands, and the options that all of them share. Each job's own options are its struct in
//! `run`.

use std::ffi::OsString;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use super::SolverOptions;
use super::answer::AnswerArgs;
use super::merge::MergeArgs;
use super::tables::TablesCommand;
use crate::run::{CensusRun, Destination, Run};

#[derive(Parser)]
#[command(
    name = "slidemill",
    bin_name = "slidemill",
    version,
    about,
    max_term_width = 100
)]
#[command(
    after_help = "A board is written row by row, with / between rows and 0 for a blank. A case is one board of an input. \
A step slides one tile into a blank.

Examples:
  echo '8 6 7/2 5 4/3 0 1' | slidemill solve
  slidemill help solve"
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
    #[command(flatten)]
    pub(super) global: Global,
}

impl Cli {
    pub(super) fn read(arguments: &[OsString]) -> Result<Self, clap::Error> {
        let matches = ignoring_case(Self::command()).try_get_matches_from(arguments)?;
        Self::from_arg_matches(&matches)
    }
}

/// Lets the value of any option be in any letter case.
pub(super) fn ignoring_case(command: clap::Command) -> clap::Command {
    command
        .mut_args(|argument| {
            let takes_value = argument.get_action().takes_values();
            argument.ignore_case(takes_value)
        })
        .mut_subcommands(ignoring_case)
}

/// Leaves an option out of a command's help. It is still parsed, and the job then refuses it.
pub(super) fn hidden(argument: clap::Arg) -> clap::Arg {
    argument.hide(true)
}

fn hidden_if_only_for_solve(argument: clap::Arg) -> clap::Arg {
    let is_only_for_solve = Run::ONLY_FOR_SOLVE.contains(&argument.get_id().as_str());
    argument.hide(is_only_for_solve)
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Find the fewest steps from each board to the goal, and the moves that take them
    #[command(after_help = "Examples:
  echo '8 6 7/2 5 4/3 0 1' | slidemill solve
  slidemill solve boards.csv --goal first -o answers.csv.gz --resume
  slidemill generate -p 10x10 -n 5 | slidemill solve --effort auto")]
    Solve(AnswerArgs),
    /// Find a board that is as many steps as possible from each given board, and the moves to it
    #[command(after_help = "Example:
  slidemill farthest cases.in --to judge")]
    #[command(mut_args(hidden_if_only_for_solve))]
    Farthest(AnswerArgs),
    /// Say whether each board can reach the goal
    #[command(after_help = "Example:
  slidemill solvable boards.txt --goal snail")]
    #[command(mut_args(hidden_if_only_for_solve))]
    Solvable(AnswerArgs),
    /// Count how many boards are at each number of steps from the goal
    #[command(after_help = "Examples:
  slidemill census -p 3x4
  slidemill census -p 3x3 --farthest")]
    #[command(mut_arg("shard", hidden))]
    Census(CensusRun),
    /// Make random boards, which are the same for the same seed
    Generate(super::generate::GenerateArgs),
    /// Grade the answers of a program, a person or a model
    Verify(super::verify::VerifyArgs),
    /// Measure how many boards a second slidemill or another solver answers
    Bench(super::bench::BenchArgs),
    /// Draw charts of results, of a census or of a bench run
    Report(super::report::ReportArgs),
    /// Draw a board, with its solution or with someone's moves
    Show(super::show::ShowArgs),
    /// Join the parts of a run that was split with --shard
    #[command(after_help = "Example:
  slidemill merge part*.csv -o answers.csv")]
    #[command(mut_arg("shard", hidden))]
    Merge(MergeArgs),
    /// Manage the stored tables of distances that make solving fast
    ///
    /// slidemill builds these tables when it needs them, and keeps them for later runs. They are in
    /// the folder $SLIDEMILL_CACHE, or else in the platform's cache folder.
    #[command(
        subcommand,
        after_help = "Examples:
  slidemill tables build -p 4x4
  slidemill tables remove -p eleven"
    )]
    Tables(TablesCommand),
    /// Write the script that lets a shell complete slidemill's commands
    #[command(after_help = "Example:
  source <(slidemill completions bash)")]
    Completions {
        /// The shell that will run the script
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// Where the command writes, if it is one that may leave an unfinished run. For any other, this
    /// is the default, which has no file.
    pub(super) fn destination(&self) -> Destination {
        match self {
            Self::Solve(args) | Self::Farthest(args) | Self::Solvable(args) => {
                args.run.destination.clone()
            }
            Self::Census(run) => run.destination.clone(),
            Self::Generate(args) => args.run.destination.clone(),
            Self::Verify(args) => args.run.destination.clone(),
            Self::Merge(args) => args.destination.clone(),
            _ => Destination::default(),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Resources and messages")]
pub(super) struct Global {
    #[command(flatten)]
    pub(super) solver: SolverOptions,
    /// When to show progress bars; auto shows them on a terminal
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub(super) progress: When,
    /// Print only warnings and errors, with no progress bars or closing summary
    #[arg(short, long, global = true)]
    pub(super) quiet: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum When {
    Auto,
    Always,
    Never,
}
