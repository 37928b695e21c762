//! The options of the `bench` command, and what they ask for.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use super::baseline::Baseline;
use super::benchmark::{Benchmark, OtherSolvers};
use super::measurement::CacheState;
use super::workload::Workload;
use crate::base::error::BenchError;
use crate::base::names::one_of;
use crate::base::{Error, Observer, Result};
use crate::cli::args::hidden;
use crate::cli::solver_options::threads;
use crate::cli::whole_output;
use crate::columns::Template;
use crate::engine::grade::{Requirement, Wording};
use crate::engine::solver::Settings;
use crate::read::{Input, TemplateReader};
use crate::run::{Destination, EffortOption, Limit};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidemill bench -o before.json
  slidemill bench --baseline before.json
  slidemill bench eleven --cases 10,100 --against ./hdu3095
  slidemill bench boards.txt --template '{steps}' --against ./first --against 'python3 second.py'
  slidemill bench boards.csv --effort 5")]
#[command(mut_arg("metric", hidden))]
pub(crate) struct BenchArgs {
    /// What to time: a file of cases, or one of the built-in sets eleven, farthest, parity, 3x3 and
    /// 4x4 [default: all five sets]
    #[arg(value_name = "WORKLOAD")]
    workloads: Vec<PathBuf>,
    /// How many cases to time; each number is a batch of its own [default: two sizes for a built-in
    /// set, and all the cases of a file]
    #[arg(short = 'n', long, value_name = "A,B", value_delimiter = ',')]
    cases: Vec<NonZeroU64>,
    /// The numbers of threads to time each batch with [default: one, and a quarter, half and all of
    /// --jobs]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = threads)]
    threads: Vec<NonZeroUsize>,
    /// How many times each batch is run; the median time is reported
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// The seed from which the built-in sets are made
    #[arg(long, default_value_t = 0)]
    pub(super) seed: u64,
    /// Start every run with no stored tables, so that it must build its own
    #[arg(long)]
    cold: bool,
    /// The name of this run, by which report tells it from others [default: the processor's name]
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    /// The format of the figures [default: from the extension of -o, or else text on a terminal and
    /// csv in a pipe]
    #[arg(long, value_name = "FORMAT")]
    to: Option<BenchFormat>,
    /// Write to FILE, which appears only when it is complete
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    #[command(flatten)]
    comparisons: Comparisons,
    #[command(flatten, next_help_heading = "A file of cases")]
    pub(super) input: Input,
    /// Find only the step counts and no moves, unless the file's judge asks for moves
    #[arg(long)]
    steps_only: bool,
    /// Find a short solution that may not be the shortest, as solve --effort does
    #[arg(long, value_name = "1..9|optimal", default_value = "optimal")]
    effort: EffortOption,
    /// If the search of one case takes longer than this, no time is reported for its batch
    /// [default: 60]
    #[arg(long, value_name = "SECONDS|none")]
    time_limit: Option<Limit<Duration>>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Comparisons")]
struct Comparisons {
    /// Also time another solver, given as a shell command. The cases are its standard input, and {}
    /// stands for their file. The option may be repeated, and the solvers are then ranked
    #[arg(long, value_name = "COMMAND")]
    against: Vec<String>,
    /// Every solver answers with this text for each case, with result columns in braces and \n for
    /// a line break, such as 'Case {case}: {steps}'
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        conflicts_with = "steps_only"
    )]
    template: Option<Template>,
    /// With --template, the text for a case that has no solution
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    otherwise: Option<Template>,
    /// What another solver's answers must be: any valid solution, an optimal one, or the
    /// canonical one that solve gives [default: optimal, or valid with --effort]
    #[arg(long, requires = "against", value_name = "RULE", value_parser = one_of::<Requirement>(Requirement::NAMES))]
    require: Option<Requirement>,
    /// Stop another solver if one run takes longer than this
    #[arg(
        long,
        requires = "against",
        value_name = "SECONDS|none",
        default_value = "60"
    )]
    timeout: Limit<Duration>,
    /// Compare with the figures that an earlier bench wrote to FILE, and exit with 1 if this one is
    /// clearly slower
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// It is a slowdown if even the fastest new run is this much slower than the slowest earlier
    /// one
    #[arg(long, requires = "baseline", value_name = "PERCENT", default_value = "10", value_parser = parse_percentage)]
    tolerance: f64,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum BenchFormat {
    #[default]
    Csv,
    Json,
    Text,
}

/// A percentage, with or without its sign, as a share of 1.
fn parse_percentage(text: &str) -> Result<f64, &'static str> {
    match text.trim_end_matches('%').parse::<f64>() {
        Ok(percent) if (0.0..=1e6).contains(&percent) => Ok(percent / 100.0),
        _ => Err("write a percentage such as 10"),
    }
}

impl BenchArgs {
    pub(super) fn format(&self, destination: &Destination) -> Result<BenchFormat> {
        let goes_to_terminal = destination.file.is_none() && io::stdout().is_terminal();
        if self.to.is_none() && goes_to_terminal {
            return Ok(BenchFormat::Text);
        }
        whole_output::format(destination, self.to)
    }

    /// The workloads to time. It is an error if the other options do not suit them, or each other.
    pub(super) fn workloads(&self) -> Result<Vec<Workload>> {
        self.input.puzzle.check_single_moves("bench")?;
        if self.effort == EffortOption::Auto {
            return Err(BenchError::AutoEffort.into());
        }
        if self.is_approximate() && self.steps_only {
            return Err(BenchError::StepsOnlyWithEffort.into());
        }
        if self.workloads.is_empty() && !self.comparisons.against.is_empty() {
            return Err(BenchError::OtherSolverNeedsWorkload.into());
        }
        self.check_template()?;
        let mut named = Vec::new();
        for name in &self.workloads {
            named.push(Workload::named(name, &self.input)?);
        }
        let has_file = named.iter().any(|workload| workload.file().is_some());
        let needs_file = self.input != Input::default() || self.steps_only || self.is_approximate();
        if needs_file && !has_file {
            return Err(BenchError::OptionsNeedFile.into());
        }
        if named.is_empty() {
            return Ok(Workload::all());
        }
        Ok(named)
    }

    /// Refuses a template whose answers could not be graded.
    fn check_template(&self) -> Result<()> {
        let Comparisons {
            template,
            otherwise,
            ..
        } = &self.comparisons;
        if let Some(template) = Template::of_options(template.as_ref(), otherwise.as_ref())? {
            TemplateReader::new(&template, Wording::Free)?;
        }
        Ok(())
    }

    /// The sizes of batch that are asked for, in rising order.
    pub(super) fn batch_sizes(&self) -> Vec<u64> {
        rising(self.cases.iter().map(|cases| cases.get()).collect())
    }

    pub(super) fn baseline_file(&self) -> Option<&PathBuf> {
        self.comparisons.baseline.as_ref()
    }

    pub(super) fn open_baseline(&self, observer: &dyn Observer) -> Result<Option<Baseline>> {
        let Some(path) = self.baseline_file() else {
            return Ok(None);
        };
        let baseline = Baseline::open(path, self.comparisons.tolerance, observer)?;
        Ok(Some(baseline))
    }

    /// How each batch is timed. `jobs` is how many threads the `settings` come to. The `launcher`
    /// runs slidemill's command line, and is empty if this very program does.
    pub(super) fn benchmark(
        &self,
        settings: Settings,
        jobs: usize,
        launcher: &[OsString],
    ) -> Result<Benchmark> {
        let mut launcher = launcher.to_vec();
        if launcher.is_empty() {
            let program = env::current_exe().map_err(Error::reading("this program's path"))?;
            launcher.push(program.into());
        }
        let cache = if self.cold {
            CacheState::Cold
        } else {
            CacheState::Warm
        };
        let query = self.effort.query(self.time_limit);
        Ok(Benchmark {
            launcher,
            settings,
            threads: self.thread_counts(jobs),
            runs: self.runs.into(),
            cache,
            is_steps_only: self.steps_only,
            effort: query.effort,
            time_limit: query.time_limit,
            template: self.comparisons.template.clone(),
            otherwise: self.comparisons.otherwise.clone(),
            others: self.other_solvers(),
            label: self.label.clone(),
        })
    }

    fn thread_counts(&self, jobs: usize) -> Vec<usize> {
        if self.threads.is_empty() {
            let usual = [1, jobs / 4, jobs / 2, jobs].map(|threads| threads.max(1));
            return rising(usual.into());
        }
        rising(self.threads.iter().map(|threads| threads.get()).collect())
    }

    fn other_solvers(&self) -> OtherSolvers {
        let usual_requirement = if self.is_approximate() {
            Requirement::Valid
        } else {
            Requirement::Optimal
        };
        OtherSolvers {
            commands: self.comparisons.against.clone(),
            require: self.comparisons.require.unwrap_or(usual_requirement),
            timeout: self.comparisons.timeout.most(),
        }
    }

    fn is_approximate(&self) -> bool {
        self.effort != EffortOption::Optimal
    }
}

/// The numbers in order, each once.
fn rising<T: Ord>(mut numbers: Vec<T>) -> Vec<T> {
    numbers.sort();
    numbers.dedup();
    numbers
}
