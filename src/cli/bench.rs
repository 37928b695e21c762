//! The `bench` command.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::args::InputArgs;
use super::console::Console;
use super::values::{Limit, jobs, named, seconds};
use super::whole::Whole;
use super::{ANSWERED, FAULTS, hint_at_terminal};
use crate::bench::{self, Baseline, Measurement, Rival, Sweep, Workload};
use crate::{Error, Goal, Input, Requirement, Result, Settings, Solver};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidemill bench -o before.json
  slidemill bench --baseline before.json
  slidemill bench eleven --cases 10,100 --against ./hdu3095")]
pub(super) struct BenchArgs {
    /// eleven, farthest, parity, 3x3, 4x4, or a file of cases [default: those five]
    #[arg(value_name = "WORKLOAD")]
    workloads: Vec<PathBuf>,
    /// The batch sizes [default: two for a built-in workload, and all of a file]
    #[arg(short = 'n', long, value_name = "A,B", value_delimiter = ',')]
    cases: Vec<NonZeroU64>,
    /// The thread counts [default: one, and a quarter, half and all of --jobs]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = jobs)]
    threads: Vec<NonZeroUsize>,
    /// How many timed runs each median is of
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// The seed of the built-in workloads
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Start every run with an empty table cache
    #[arg(long)]
    cold: bool,
    /// The format [default: as the -o name says; else a table on a terminal, and csv in a pipe]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = FORMATS)]
    to: Option<String>,
    /// Write to FILE, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    comparisons: Comparisons,
    #[command(flatten, next_help_heading = "A file of cases")]
    input: InputArgs,
    /// Find no moves, unless the file is a judge's that asks for them
    #[arg(long)]
    steps_only: bool,
    /// After a longer search of one case, its batch gets no time
    #[arg(long, value_name = "SECONDS|none", default_value = "60", value_parser = seconds)]
    time_limit: Limit<Duration>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Comparisons")]
struct Comparisons {
    /// Time this shell command too; the cases are its standard input, and the file {}
    #[arg(long, value_name = "COMMAND")]
    against: Option<String>,
    /// What its answers must be
    #[arg(long, requires = "against", value_name = "RULE", default_value = "optimal", value_parser = named::<Requirement>(Requirement::NAMES))]
    require: Requirement,
    /// A longer run of it is stopped
    #[arg(long, requires = "against", value_name = "SECONDS|none", default_value = "60", value_parser = seconds)]
    timeout: Limit<Duration>,
    /// Compare with an earlier run, and exit 1 on a slowdown beyond the noise
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How much slower than the slowest earlier run the fastest new one may be
    #[arg(long, requires = "baseline", value_name = "PERCENT", default_value = "10", value_parser = share)]
    tolerance: f64,
}

const FORMATS: [&str; 3] = ["csv", "json", "text"];

fn share(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok().filter(|percent| (0.0..=1e6).contains(percent));
    percent.map(|percent: f64| percent / 100.0).ok_or("write a percentage such as 10")
}

fn rising<T: Ord>(numbers: impl IntoIterator<Item = T>) -> Vec<T> {
    numbers.into_iter().collect::<std::collections::BTreeSet<T>>().into_iter().collect()
}

pub(super) fn run(
    args: BenchArgs,
    settings: Settings,
    launcher: &[OsString],
    console: &Console,
) -> Result<u8> {
    let (start, whole) = (Instant::now(), Whole::new(args.output));
    let for_terminal = (!whole.is_file() && io::stdout().is_terminal()).then(|| "text".into());
    let format = whole.format(args.to.or(for_terminal), &FORMATS)?;
    let Comparisons { against, require, timeout, baseline, tolerance } = args.comparisons;
    let input = args.input.into_input(Vec::new());
    let workloads = workloads(args.workloads, &input, args.steps_only, against.is_some())?;
    let files: Vec<PathBuf> = workloads.iter().filter_map(Workload::file).cloned().collect();
    if !files.is_empty() {
        hint_at_terminal(&Input { files: files.clone(), ..input }, console);
    }
    let inputs = [files, baseline.iter().cloned().collect()].concat();
    let baseline = baseline.map(|path| Baseline::open(&path, tolerance, console)).transpose()?;

    let solver = Solver::new(settings.clone());
    let usual =
        [1, solver.threads() / 4, solver.threads() / 2, solver.threads()].map(|threads| threads.max(1));
    let sweep = Sweep {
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
        time_limit: args.time_limit.0,
        rival: against.map(|command| Rival { command, require, timeout: timeout.0 }),
    };
    let (sizes, mut rows, mut is_sound) = (rising(args.cases.into_iter().map(u64::from)), Vec::new(), true);
    whole.write_some(&inputs, console, || {
        let mut batches = Vec::new();
        for workload in &workloads {
            batches.extend(workload.batches(&sizes, args.seed, &solver, console)?);
            console.clear();
        }
        drop(solver);
        let plan: Vec<Measurement> = batches.iter().flat_map(|batch| sweep.plan(batch)).collect();
        baseline.iter().try_for_each(|baseline| baseline.check(&plan, console))?;
        for (batch, number) in batches.iter().zip(1..) {
            console.note(&format!("timing {batch} ({number} of {})", batches.len()));
            is_sound &= sweep.measure(batch, &mut rows, console)?;
        }
        for slowdown in rows.iter_mut().filter_map(|row| baseline.as_ref()?.compare(row)) {
            console.say(&slowdown);
            is_sound = false;
        }
        Ok((!rows.is_empty()).then(|| match format {
            "csv" => bench::to_csv(&rows),
            "json" => bench::to_json(&rows),
            _ => bench::to_text(&rows),
        }))
    })?;
    let table = if whole.is_file() && !rows.is_empty() {
        format!("\n{}", bench::to_text(&rows))
    } else {
        String::new()
    };
    console.sum_up(format!("done in {:.1} s{table}", start.elapsed().as_secs_f64()).trim_end());
    Ok(if is_sound { ANSWERED } else { FAULTS })
}

/// The workloads of these names. An option that would do nothing to them is refused.
fn workloads(
    names: Vec<PathBuf>,
    input: &Input,
    is_steps_only: bool,
    has_rival: bool,
) -> Result<Vec<Workload>> {
    if names.is_empty() && has_rival {
        return Err(Error::Usage(
            "--against needs the workload that its command reads, such as eleven".into(),
        ));
    }
    let named: Vec<Workload> =
        names.into_iter().map(|name| Workload::named(name, input)).collect::<Result<_>>()?;
    let Input { format, shape, goal, board_column, .. } = input;
    let describes_file =
        format.is_some() || shape.is_some() || *goal != Goal::Usual || board_column.is_some();
    if (describes_file || is_steps_only) && named.iter().all(|workload| workload.file().is_none()) {
        return Err(Error::Usage(
            "--from, --puzzle, --goal, --board-column and --steps-only are for a file of cases: name one"
                .into(),
        ));
    }
    Ok(if named.is_empty() { Workload::all() } else { named })
}

fn launcher_or_self(launcher: &[OsString]) -> Result<Vec<OsString>> {
    if !launcher.is_empty() {
        return Ok(launcher.into());
    }
    Ok(vec![std::env::current_exe().map_err(Error::reading("this program's path"))?.into()])
}
