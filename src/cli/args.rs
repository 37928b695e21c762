//! The arguments, and the library's settings that they stand for.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use clap::{Arg, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};

use super::values::{Limit, delimiter, effort, jobs, named, seconds, size, steps};
use crate::base::{Error, Result};
use crate::columns::{Column, Template};
use crate::engine::puzzle::{Catalog, Goal, Notation, Puzzle, Shape};
use crate::engine::search::approximate::Effort;
use crate::engine::solver::{Job, Query, Settings};
use crate::read::{Encoding, Format, Input};
use crate::run::{CensusRun, Destination, Run, Shard};
use crate::write::Output;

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
    /// Parses a command line. The value of any option may be in any letter case.
    pub(super) fn read(arguments: &[OsString]) -> Result<Self, clap::Error> {
        fn ignoring_case(command: clap::Command) -> clap::Command {
            let takes_value = |argument: &Arg| argument.get_action().takes_values();
            command
                .mut_args(|argument| {
                    if takes_value(&argument) {
                        argument.ignore_case(true)
                    } else {
                        argument
                    }
                })
                .mut_subcommands(ignoring_case)
        }
        Self::from_arg_matches(&ignoring_case(Self::command()).try_get_matches_from(arguments)?)
    }
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Find the fewest steps from each board to the goal, and the moves that take them
    #[command(after_help = "Examples:
  echo '8 6 7/2 5 4/3 0 1' | slidemill solve
  slidemill solve boards.csv --goal first -o answers.csv.gz --resume
  slidemill generate -p 10x10 -n 5 | slidemill solve --effort 5")]
    Solve {
        #[command(flatten)]
        args: AnswerArgs,
        #[command(flatten)]
        effort: EffortArg,
        /// Write a row for each board of the solution, from the case to the goal, as if each were a case
        #[arg(long)]
        each_step: bool,
    },
    /// Find a board that is as many steps as possible from each given board, and the moves to it
    #[command(after_help = "Example:
  slidemill farthest cases.in --to judge")]
    Farthest(AnswerArgs),
    /// Say whether each board can reach the goal
    #[command(after_help = "Example:
  slidemill solvable boards.txt --goal snail")]
    Solvable(AnswerArgs),
    /// Count how many boards are at each number of steps from the goal
    #[command(after_help = "Examples:
  slidemill census -p 3x4
  slidemill census -p 3x3 --farthest")]
    Census(CensusArgs),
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
    Merge {
        /// The output files of the runs with --shard, in any order
        #[arg(required = true, value_name = "PART")]
        parts: Vec<PathBuf>,
        #[command(flatten)]
        file: FileArgs,
    },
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
    pub(super) fn destination(&self) -> Destination {
        match self {
            Self::Solve { args, .. } | Self::Farthest(args) | Self::Solvable(args) => {
                args.file.destination()
            }
            Self::Census(CensusArgs { file, .. }) | Self::Merge { file, .. } => file.destination(),
            Self::Generate(args) => args.destination(),
            Self::Verify(args) => args.destination(),
            _ => Destination::default(),
        }
    }
}

#[derive(Subcommand)]
pub(super) enum TablesCommand {
    /// Build a puzzle's largest tables now, so that a later run need not
    #[command(after_help = "Example:
  slidemill tables build -p 4x4")]
    Build(PuzzleArgs),
    /// List the stored tables
    #[command(after_help = "Example:
  slidemill tables list")]
    List,
    /// Check every entry of the stored tables, or only of those for --puzzle
    #[command(after_help = "Example:
  slidemill tables check -p 4x4")]
    Check(PuzzleArgs),
    /// Delete the stored tables, or only those for --puzzle
    #[command(after_help = "Example:
  slidemill tables remove -p eleven")]
    Remove(PuzzleArgs),
}

#[derive(Args)]
#[command(next_help_heading = "Resources and messages")]
pub(super) struct Global {
    /// How many threads to use [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", value_parser = jobs)]
    jobs: Option<NonZeroUsize>,
    /// The most memory for tables and searches, such as 512M [default: half of what the machine, its cgroup and ulimit allow]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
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

impl Global {
    pub(super) fn settings(&self) -> Settings {
        Settings {
            threads: self.jobs,
            memory: self.memory,
            ..Settings::default()
        }
    }
}

#[derive(Args)]
pub(super) struct PuzzleArgs {
    /// The board's shape: ROWSxCOLS such as 4x4, or eleven for the diamond of 13 cells with two blanks
    #[arg(short, long, value_name = "SHAPE")]
    puzzle: Option<Shape>,
    /// The solved board: last puts the blank in the last cell, first puts it in the first, and snail is a spiral. Or give a board, such as '1 2 3/4 . 5/6 7 0' in which a dot is no cell [default: last]
    #[arg(long)]
    goal: Option<String>,
}

impl PuzzleArgs {
    pub(super) fn catalog(&self) -> Result<Catalog> {
        self.catalog_with_blank(None)
    }

    pub(super) fn catalog_with_blank(&self, blank: Option<&str>) -> Result<Catalog> {
        Ok(Catalog::new(self.puzzle.clone(), self.goal(blank)?)?
            .with_blank(blank.unwrap_or("0"))?)
    }

    fn goal(&self, blank: Option<&str>) -> Result<Goal> {
        let goal = self
            .goal
            .as_deref()
            .map(|goal| Goal::parse_with_blank(goal, blank))
            .transpose();
        Ok(goal
            .map_err(|error| Error::Usage(format!("in --goal: {error}")))?
            .unwrap_or_default())
    }

    /// The one puzzle that these name, if they do.
    pub(super) fn named(&self) -> Result<Option<Puzzle>> {
        Ok(self.catalog()?.fixed().cloned())
    }

    /// Whether these name no goal, and no other shape than this.
    pub(super) fn fits(&self, shape: Option<Shape>) -> bool {
        self.goal.is_none() && (self.puzzle.is_none() || self.puzzle == shape)
    }

    pub(super) fn required(&self) -> Result<Puzzle> {
        self.named()?.ok_or_else(|| {
            Error::Usage("name the puzzle with --puzzle, or draw it with --goal".into())
        })
    }
}

#[derive(Args)]
pub(super) struct InputArgs {
    /// The input's format. Names such as hdu3095 are those of judges, which are programming contest problems [default: detected from the content]
    #[arg(long, value_name = "FORMAT", value_parser = named::<Format>(Format::NAMES))]
    from: Option<Format>,
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// The column that holds the boards, or FIRST..LAST if each cell has a column of its own. A nested field is named with dots, as in metadata.puzzle [default: found from the first rows]
    #[arg(long, value_name = "NAME")]
    board_column: Option<String>,
    /// The column that holds each case's own goal. In lines or grid input, --goal next takes every second board for the goal of the one before [default: the column goal, or else a second column of boards with goal, target or destination in its name]
    #[arg(long, value_name = "NAME", conflicts_with = "goal")]
    goal_column: Option<String>,
    #[command(flatten)]
    blank: BlankArg,
    /// Whether the first row of CSV names its columns [default: detected from the content]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// The character between the fields of CSV, or the word tab [default: detected from the content]
    #[arg(long, value_name = "CHARACTER", value_parser = delimiter)]
    delimiter: Option<u8>,
    /// The encoding of text that has no byte order mark, such as gbk, windows-1252 or utf-16le
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    encoding: Encoding,
}

#[derive(Args)]
pub(super) struct BlankArg {
    /// How the blank is written. The tiles may then count from 0 [default: 0, x or _, or else on a board with no 0 its count of cells, -1, -, __, *, B, null or None]
    #[arg(long, value_name = "MARK", allow_hyphen_values = true)]
    pub(super) blank: Option<String>,
}

impl InputArgs {
    pub(super) fn into_input(self, files: Vec<PathBuf>) -> Result<Input> {
        let Self {
            from: format,
            puzzle,
            board_column,
            goal_column,
            blank: BlankArg { blank },
            header,
            delimiter,
            encoding,
        } = self;
        let (goal, shape) = (puzzle.goal(blank.as_deref())?, puzzle.puzzle);
        Ok(Input {
            files,
            format,
            shape,
            goal,
            board_column,
            goal_column,
            blank,
            header,
            delimiter,
            encoding,
        })
    }
}

#[derive(Args)]
pub(super) struct FileArgs {
    /// Write to FILE, which appears only when it is complete. A name that ends in .gz or .zst is compressed
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Continue an interrupted run that was writing to FILE, if there is one
    #[arg(long, requires = "output")]
    resume: bool,
    /// Discard an interrupted run that was writing to FILE, and start again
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
pub(super) struct TemplateArgs {
    /// The answers are a line of text for each case, with result columns in braces, such as 'Case {case}: {steps}'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    template: Option<String>,
    /// With --template, the line for a case that is unsolvable or needs more than --max-steps
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        requires = "template"
    )]
    otherwise: Option<String>,
}

impl TemplateArgs {
    pub(super) fn template(&self) -> Result<Option<Template>> {
        self.template
            .as_ref()
            .map(|text| Template::new(text, self.otherwise.as_deref()))
            .transpose()
    }
}

#[derive(Args, Default)]
pub(super) struct EffortArg {
    /// Find a short solution that may not be the shortest, for a board of up to 128x128. Level 1 is the fastest, 5 suits most work, and 9 gives the shortest. There is then no time limit, unless you set one [default: optimal]
    #[arg(long, value_name = "1..9|optimal", value_parser = effort)]
    effort: Option<Limit<Effort>>,
}

impl EffortArg {
    /// The query for this effort, with the user's time limit or else its usual one.
    pub(super) fn query(&self, time_limit: Option<Limit<Duration>>) -> Query {
        let usual = self
            .effort
            .and_then(|effort| effort.0)
            .map_or_else(Query::default, Query::approximate);
        Query {
            time_limit: time_limit.map_or(usual.time_limit, |limit| limit.0),
            ..usual
        }
    }
}

#[derive(Args)]
pub(super) struct AnswerArgs {
    /// The files of cases, or folders of them. With none, or with -, standard input is read
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
    /// The format of the results; judge is the text that the input's judge expects [default: from the extension of -o, or csv]
    #[arg(long, value_name = "FORMAT", value_parser = named::<Output>(Output::NAMES))]
    to: Option<Output>,
    /// The columns of results to write, in this order
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = named::<Column>(Column::NAMES))]
    columns: Vec<Column>,
    #[command(flatten)]
    template: TemplateArgs,
    /// How moves are written: blank says where the blank goes (RD), tile where the tile goes (LU), numbered names the tile too (5L 8U), and number names only the tile (5 8) [default: blank, or numbered if there are several blanks]
    #[arg(long, value_parser = named::<Notation>(Notation::NAMES))]
    notation: Option<Notation>,
    /// A board that needs more steps than this gets the status over_limit [default: 20 when solving hdu3095 and aoj0190, and otherwise none]
    #[arg(long, value_name = "N|none", value_parser = steps)]
    max_steps: Option<Limit<u32>>,
    /// A case whose search takes longer than this gets the status gave_up [default: 60]
    #[arg(long, value_name = "SECONDS|none", value_parser = seconds)]
    time_limit: Option<Limit<Duration>>,
    #[command(flatten)]
    file: FileArgs,
    /// Answer only every Nth case, starting at the Ith. The merge command joins the N parts. With --resume, a part that is finished is skipped
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl AnswerArgs {
    pub(super) fn into_run(self, job: Job, effort: EffortArg) -> Result<Run> {
        let Query {
            time_limit, effort, ..
        } = effort.query(self.time_limit);
        Ok(Run {
            job,
            input: self.input.into_input(self.files)?,
            destination: Destination {
                shard: self.shard,
                ..self.file.destination()
            },
            output: self.to,
            columns: self.columns,
            notation: self.notation,
            max_steps: self.max_steps.map(|limit| limit.0),
            time_limit,
            effort,
            each_step: false,
            template: self.template.template()?,
        })
    }
}

#[derive(Args)]
pub(super) struct CensusArgs {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// Count only the boards within N steps of the goal
    #[arg(long, value_name = "N|none", default_value = "none", value_parser = steps)]
    max_steps: Limit<u32>,
    /// List the boards that are farthest from the goal, instead of the counts
    #[arg(long)]
    farthest: bool,
    /// The format of the results [default: from the extension of -o, or csv]
    #[arg(long, value_name = "FORMAT", value_parser = named::<Output>(Output::TABLES))]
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
