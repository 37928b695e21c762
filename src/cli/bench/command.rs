//! The `bench` command.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::base::names::one_of;
use crate::base::{Error, Result};
use crate::cli::bench::{Baseline, Benchmark, Measurement, OtherSolver, Workload};
use crate::cli::console::Console;
use crate::cli::solver_options::threads;
use crate::cli::{ANSWERED, FAULTS, bench, hint_at_terminal, whole_output};
use crate::engine::grade::Requirement;
use crate::run::{EffortOption, Limit};

use crate::engine::solver::{Query, Settings, Solver};
use crate::read::Input;
use crate::run::destination::WholeOutput;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidemill bench -o before.json
  slidemill bench --baseline before.json
  slidemill bench eleven --cases 10,100 --against ./hdu3095
  slidemill bench boards.csv --effort 5")]
pub(crate) struct BenchArgs {
    /// What to time: a file of cases, or one of the built-in sets eleven, farthest, parity, 3x3 and 4x4 [default: all five sets]
    #[arg(value_name = "WORKLOAD")]
    workloads: Vec<PathBuf>,
    /// How many cases to time; each number is a batch of its own [default: two sizes for a built-in set, and all the cases of a file]
    #[arg(short = 'n', long, value_name = "A,B", value_delimiter = ',')]
    cases: Vec<NonZeroU64>,
    /// The numbers of threads to time each batch with [default: one, and a quarter, half and all of --jobs]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = threads)]
    threads: Vec<NonZeroUsize>,
    /// How many times each batch is run; the median time is reported
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// The seed from which the built-in sets are made
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Start every run with no stored tables, so that it must build its own
    #[arg(long)]
    cold: bool,
    /// The format of the figures [default: from the extension of -o, or else text on a terminal and csv in a pipe]
    #[arg(long, value_name = "FORMAT", value_parser = FORMATS)]
    to: Option<String>,
    /// Write to FILE, which appears only when it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    comparisons: Comparisons,
    #[command(flatten, next_help_heading = "A file of cases")]
    input: Input,
    /// Find only the step counts and no moves, unless the file's judge asks for moves
    #[arg(long)]
    steps_only: bool,
    /// Find a short solution that may not be the shortest, as solve --effort does
    #[arg(long, value_name = "1..9|optimal", default_value = "optimal")]
    effort: EffortOption,
    /// If the search of one case takes longer than this, no time is reported for its batch [default: 60]
    #[arg(long, value_name = "SECONDS|none")]
    time_limit: Option<Limit<Duration>>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Comparisons")]
struct Comparisons {
    /// Also time another solver, given as a shell command. The cases are its standard input, and {} stands for their file
    #[arg(long, value_name = "COMMAND")]
    against: Option<String>,
    /// What the other solver's answers must be: any valid solution, an optimal one, or the canonical one that solve gives [default: optimal, or valid with --effort]
    #[arg(long, requires = "against", value_name = "RULE", value_parser = one_of::<Requirement>(Requirement::NAMES))]
    require: Option<Requirement>,
    /// Stop the other solver if one run takes longer than this
    #[arg(
        long,
        requires = "against",
        value_name = "SECONDS|none",
        default_value = "60"
    )]
    timeout: Limit<Duration>,
    /// Compare with the figures that an earlier bench wrote to FILE, and exit with 1 if this one is clearly slower
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// It is a slowdown if even the fastest new run is this much slower than the slowest earlier one
    #[arg(long, requires = "baseline", value_name = "PERCENT", default_value = "10", value_parser = share)]
    tolerance: f64,
}

const FORMATS: [&str; 3] = ["csv", "json", "text"];

fn share(text: &str) -> Result<f64, &'static str> {
    let percent = text
        .trim_end_matches('%')
        .parse()
        .ok()
        .filter(|percent| (0.0..=1e6).contains(percent));
    percent
        .map(|percent: f64| percent / 100.0)
        .ok_or("write a percentage such as 10")
}

fn rising<T: Ord>(numbers: impl IntoIterator<Item = T>) -> Vec<T> {
    numbers
        .into_iter()
        .collect::<std::collections::BTreeSet<T>>()
        .into_iter()
        .collect()
}

pub(crate) fn run(
    args: BenchArgs,
    settings: Settings,
    launcher: &[OsString],
    console: &Console,
) -> Result<u8> {
    let (start, destination) = (Instant::now(), whole_output::destination(args.output));
    let for_terminal =
        (destination.file.is_none() && io::stdout().is_terminal()).then(|| "text".into());
    let format = whole_output::format(&destination, args.to.or(for_terminal), &FORMATS)?;
    let Comparisons {
        against,
        require,
        timeout,
        baseline,
        tolerance,
    } = args.comparisons;
    let input = args.input;
    let Query {
        effort, time_limit, ..
    } = args.effort.query(args.time_limit);
    if effort.is_some() && args.steps_only {
        return Err(Error::Usage(
            "--steps-only cannot go with --effort, whose answers are checked by their moves".into(),
        ));
    }
    let require = require.unwrap_or(if effort.is_some() {
        Requirement::Valid
    } else {
        Requirement::Optimal
    });
    let workloads = workloads(
        args.workloads,
        &input,
        args.steps_only || effort.is_some(),
        against.is_some(),
    )?;
    let files: Vec<PathBuf> = workloads
        .iter()
        .filter_map(Workload::file)
        .cloned()
        .collect();
    if !files.is_empty() {
        hint_at_terminal(
            &Input {
                files: files.clone(),
                ..input
            },
            console,
        );
    }
    let inputs = [files, baseline.iter().cloned().collect()].concat();
    let baseline = baseline
        .map(|path| Baseline::open(&path, tolerance, console))
        .transpose()?;

    let solver = Solver::new(settings.clone());
    let usual = [
        1,
        solver.threads() / 4,
        solver.threads() / 2,
        solver.threads(),
    ]
    .map(|threads| threads.max(1));
    let benchmark = Benchmark {
        launcher: launcher_or_self(launcher)?,
        settings,
        threads: if args.threads.is_empty() {
            rising(usual)
        } else {
            rising(args.threads.into_iter().map(usize::from))
        },
        runs: args.runs.into(),
        is_cold: args.cold,
        is_steps_only: args.steps_only,
        effort,
        time_limit,
        other_solver: against.map(|command| OtherSolver {
            command,
            require,
            timeout: timeout.most(),
        }),
    };
    let (sizes, mut rows, mut is_sound) = (
        rising(args.cases.into_iter().map(u64::from)),
        Vec::new(),
        true,
    );
    let mut stdout = console.stdout();
    let output = WholeOutput::open(&destination, &mut stdout, &inputs)?;
    let mut batches = Vec::new();
    for workload in &workloads {
        batches.extend(workload.batches(&sizes, args.seed, effort, &solver, console)?);
        console.clear();
    }
    drop(solver);
    let plan: Vec<Measurement> = batches
        .iter()
        .flat_map(|batch| benchmark.plan(batch))
        .collect();
    baseline
        .iter()
        .try_for_each(|baseline| baseline.check(&plan, console))?;
    for (batch, number) in batches.iter().zip(1..) {
        console.note(&format!("timing {batch} ({number} of {})", batches.len()));
        is_sound &= benchmark.measure(batch, &mut rows, console)?;
    }
    for slowdown in rows
        .iter_mut()
        .filter_map(|row| baseline.as_ref()?.compare(row))
    {
        console.say(&slowdown);
        is_sound = false;
    }
    // With no figures, an older file is left as it is.
    if !rows.is_empty() {
        output.write(match format {
            "csv" => bench::to_csv(&rows),
            "json" => bench::to_json(&rows),
            _ => bench::to_text(&rows),
        })?;
    }
    console.sum_up(&format!("done in {:.1} s", start.elapsed().as_secs_f64()));
    if destination.file.is_some() && !rows.is_empty() {
        console.note_lines(&bench::to_text(&rows));
    }
    Ok(if is_sound { ANSWERED } else { FAULTS })
}

/// The workloads of these names. An option that would do nothing to them is refused.
fn workloads(
    names: Vec<PathBuf>,
    input: &Input,
    has_option_for_file: bool,
    has_other_solver: bool,
) -> Result<Vec<Workload>> {
    if names.is_empty() && has_other_solver {
        return Err(Error::Usage(
            "--against needs the workload that its command reads, such as eleven".into(),
        ));
    }
    let named: Vec<Workload> = names
        .into_iter()
        .map(|name| Workload::named(name, input))
        .collect::<Result<_>>()?;
    let describes_file = *input != Input::default();
    if (describes_file || has_option_for_file)
        && named.iter().all(|workload| workload.file().is_none())
    {
        return Err(Error::Usage(
            "--from, --puzzle, --goal, --board-column, --goal-column, --steps-only and --effort are for a file of cases: name one"
                .into(),
        ));
    }
    Ok(if named.is_empty() {
        Workload::all()
    } else {
        named
    })
}

fn launcher_or_self(launcher: &[OsString]) -> Result<Vec<OsString>> {
    if !launcher.is_empty() {
        return Ok(launcher.into());
    }
    Ok(vec![
        std::env::current_exe()
            .map_err(Error::reading("this program's path"))?
            .into(),
    ])
}
