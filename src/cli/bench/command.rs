//! The `bench` command.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Instant;

use super::args::{BenchArgs, BenchFormat};
use super::baseline::Baseline;
use super::benchmark::Benchmark;
use super::input::TimedInput;
use super::measurement::Measurement;
use super::stored::{to_csv, to_json};
use super::table::to_text;
use super::timer::BatchTimer;
use super::workload::Workload;
use crate::base::Result;
use crate::cli::console::Console;
use crate::cli::{ANSWERED, FAULTS, hint_at_terminal, whole_output};
use crate::engine::solver::{Settings, Solver};
use crate::read::Input;
use crate::run::destination::WholeOutput;

pub(crate) fn run(
    args: BenchArgs,
    settings: Settings,
    launcher: &[OsString],
    console: &Console,
) -> Result<u8> {
    let start = Instant::now();
    let destination = whole_output::destination(args.output.clone());
    let format = args.format(&destination)?;
    let workloads = args.workloads()?;
    let mut inputs = files_of(&workloads, &args.input, console);
    if let Some(file) = args.baseline_file() {
        inputs.push(file.clone());
    }
    let baseline = args.open_baseline(console)?;
    let solver = Solver::new(settings.clone());
    let benchmark = args.benchmark(settings, solver.threads(), launcher)?;
    let mut stdout = console.stdout();
    let output = WholeOutput::open(&destination, &mut stdout, &inputs)?;

    let sizes = args.batch_sizes();
    let mut batches = Vec::new();
    for workload in &workloads {
        batches.extend(workload.batches(&sizes, args.seed, benchmark.effort, &solver, console)?);
        console.clear();
    }
    // The timed runs need the memory that this solver's tables have.
    drop(solver);
    let Results { rows, has_faults } = measure(&benchmark, &batches, baseline.as_ref(), console)?;

    // With no figures, an older file is left as it is.
    if !rows.is_empty() {
        output.write(match format {
            BenchFormat::Csv => to_csv(&rows),
            BenchFormat::Json => to_json(&rows),
            BenchFormat::Text => to_text(&rows),
        })?;
    }
    console.sum_up(&format!("done in {:.1} s", start.elapsed().as_secs_f64()));
    if destination.file.is_some() && !rows.is_empty() {
        console.note_lines(&to_text(&rows));
    }
    Ok(if has_faults { FAULTS } else { ANSWERED })
}

/// The files among the workloads. If they are only standard input, and that is a terminal, the user
/// is also told to type cases.
fn files_of(workloads: &[Workload], input: &Input, console: &Console) -> Vec<PathBuf> {
    let mut input = input.clone();
    input.files = workloads
        .iter()
        .filter_map(Workload::file)
        .cloned()
        .collect();
    if !input.files.is_empty() {
        hint_at_terminal(&input, console);
    }
    input.files
}

/// What has been measured.
#[derive(Default)]
struct Results {
    rows: Vec<Measurement>,
    /// Whether a solver has failed, answered wrongly or slowed down.
    has_faults: bool,
}

/// Times every batch, and compares the rows with any baseline. A slowdown counts as a fault.
fn measure(
    benchmark: &Benchmark,
    batches: &[TimedInput],
    baseline: Option<&Baseline>,
    console: &Console,
) -> Result<Results> {
    if let Some(baseline) = baseline {
        let plan: Vec<Measurement> = batches
            .iter()
            .flat_map(|batch| benchmark.plan(batch))
            .collect();
        baseline.check(&plan, console)?;
    }
    let mut results = Results::default();
    for (batch, number) in batches.iter().zip(1..) {
        console.note(&format!("timing {batch} ({number} of {})", batches.len()));
        let rows = BatchTimer::new(benchmark, batch, console).measure()?;
        results.has_faults |= rows.is_empty() || rows.iter().any(|row| row.failure.is_some());
        results.rows.extend(rows);
    }
    if let Some(baseline) = baseline {
        for row in &mut results.rows {
            if let Some(slowdown) = baseline.compare(row) {
                console.say(&slowdown);
                results.has_faults = true;
            }
        }
    }
    Ok(results)
}
