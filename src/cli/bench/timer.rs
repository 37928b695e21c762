//! Times one batch: slidemill at each number of threads, and any other solvers.
//!
//! A *run* is one process that answers all the cases of the batch, and a *row* sums up the runs of
//! one solver. In names, *own* means slidemill's, and *other* means that of a solver which
//! `--against` names. The runs of different rows take turns, so that a slow spell of the machine
//! slows them all alike.

use super::benchmark::Benchmark;
use super::grading::OutputChecker;
use super::input::{TimedInput, temporary_file};
use super::measurement::{CacheState, Measurement, Spread};
use super::process::{self, Limits};
use super::stopwatch::{TIMING_FILE, Timing};
use crate::base::{Error, Event, Observer, Result};
use crate::run::TimedGrade;

/// Another solver may write this many bytes, and `OUTPUT_FACTOR` times as many more as the longest
/// correct output has.
const SPARE_OUTPUT_BYTES: u64 = 64 << 20;
const OUTPUT_FACTOR: u64 = 16;

/// A result, or why slidemill gets no time for this batch. Unlike an [`Error`], that does not end
/// the benchmark.
type OrFailure<T> = Result<T, String>;

/// Runs each solver on one batch, and checks its answers.
pub(super) struct BatchTimer<'a> {
    benchmark: &'a Benchmark,
    batch: &'a TimedInput,
    checker: OutputChecker<'a>,
    observer: &'a dyn Observer,
    /// Every run of slidemill gives the same warnings, so only the first one's are passed on.
    is_first_run: bool,
}

/// One run of slidemill.
struct OwnRun {
    /// From the start of its process to the end.
    seconds: f64,
    timing: Timing,
    grade: TimedGrade,
}

impl<'a> BatchTimer<'a> {
    pub(super) fn new(
        benchmark: &'a Benchmark,
        batch: &'a TimedInput,
        observer: &'a dyn Observer,
    ) -> Self {
        Self {
            benchmark,
            batch,
            checker: OutputChecker::new(benchmark, batch, observer),
            observer,
            is_first_run: true,
        }
    }

    /// The rows of the batch. Each solver that fails gets an [`Event::Fault`]. If slidemill does,
    /// there are no rows, and no other solver is run.
    pub(super) fn measure(mut self) -> Result<Vec<Measurement>> {
        let mut rows = match self.measure_own()? {
            Ok(rows) => rows,
            Err(why) => {
                self.report_failure("slidemill", &why);
                return Ok(Vec::new());
            }
        };
        let others = self.measure_others()?;
        let fastest_other = others.iter().filter_map(|row| row.seconds).reduce(f64::min);
        let on_fewest_threads = rows[0].solve_seconds;
        for row in &mut rows {
            row.speedup = ratio(on_fewest_threads, row.solve_seconds);
            row.against_ratio = ratio(fastest_other, row.seconds);
        }
        rows.extend(others);
        Ok(rows)
    }

    /// A row for each number of threads.
    fn measure_own(&mut self) -> Result<OrFailure<Vec<Measurement>>> {
        let thread_counts = &self.benchmark.threads;
        if self.benchmark.cache == CacheState::Warm {
            // A first run, whose time is not kept, fills the cache.
            let most_threads = thread_counts[thread_counts.len() - 1];
            if let Err(why) = self.run_own(most_threads)? {
                return Ok(Err(why));
            }
        }
        let mut runs_by_threads: Vec<Vec<OwnRun>> = Vec::new();
        runs_by_threads.resize_with(thread_counts.len(), Vec::new);
        for _ in 0..self.benchmark.runs {
            for (&threads, runs) in thread_counts.iter().zip(&mut runs_by_threads) {
                match self.run_own(threads)? {
                    Ok(run) => runs.push(run),
                    Err(why) => return Ok(Err(why)),
                }
            }
        }
        let rows = thread_counts
            .iter()
            .zip(&runs_by_threads)
            .map(|(&threads, runs)| self.sum_up_own(threads, runs))
            .collect();
        Ok(Ok(rows))
    }

    /// Runs slidemill once on this many threads, and checks its answers.
    fn run_own(&mut self, threads: usize) -> Result<OrFailure<OwnRun>> {
        let mut command = self.benchmark.own_command(self.batch, threads);
        let timing_file = temporary_file()?;
        command.env(TIMING_FILE, timing_file.path());
        // The folder is removed when it is dropped, so it must outlive the run.
        let empty_cache;
        if self.benchmark.cache == CacheState::Cold {
            empty_cache = tempfile::tempdir().map_err(Error::temporary_file)?;
            command.env("SLIDEMILL_CACHE", empty_cache.path());
        }
        let finished = process::time(command, self.batch.path(), Limits::default(), self.observer)?;
        if let Some(why) = finished.failure {
            return Ok(Err(why));
        }
        if self.is_first_run {
            self.pass_on_warnings(&finished.messages);
            self.is_first_run = false;
        }
        let require = self.benchmark.own_requirement();
        let grade = self.checker.grade(finished.output.path(), require)?;
        if let Some(why) = grade.failure {
            return Ok(Err(why));
        }
        Ok(Ok(OwnRun {
            seconds: finished.seconds,
            timing: Timing::read(timing_file.path())?,
            grade,
        }))
    }

    /// Passes on the warnings among the `messages` that slidemill wrote to standard error. What
    /// they tell of, such as boards for another goal or a cache that cannot be written, makes the
    /// figures misleading.
    fn pass_on_warnings(&self, messages: &str) {
        for line in messages.lines() {
            if let Some(warning) = line.strip_prefix("slidemill: warning: ") {
                self.observer.warn(format!("{}: {warning}", self.batch));
            }
        }
    }

    /// The row for all the `runs` on one number of threads.
    fn sum_up_own(&self, threads: usize, runs: &[OwnRun]) -> Measurement {
        let timings = || runs.iter().map(|run| &run.timing);
        let whole = Spread::of(runs.iter().map(|run| run.seconds));
        let solving = Spread::of(timings().map(|timing| timing.solve_seconds));
        let mut row = self.benchmark.own_row(self.batch, threads);
        row.set_grade(runs[0].grade.clone());
        row.set_times(
            whole.expect("there is a run"),
            solving.expect("there is a run"),
            self.batch.bytes,
        );
        if let Some(tables) = Spread::of(timings().map(|timing| timing.table_seconds)) {
            row.set_table_seconds(tables);
        }
        if let Some(rate) = Spread::of(timings().filter_map(Timing::nodes_per_second)) {
            row.nodes_per_second = Some(rate.median);
        }
        let peaks = timings().filter_map(|timing| timing.peak_bytes);
        if let Some(peak) = Spread::of(peaks.map(|bytes| bytes as f64)) {
            row.set_peak_bytes(peak);
        }
        row
    }

    /// A row for each other solver. One that fails is not run again, and has no times.
    fn measure_others(&mut self) -> Result<Vec<Measurement>> {
        let benchmark = self.benchmark;
        let commands = &benchmark.others.commands;
        let mut rows: Vec<Measurement> = commands
            .iter()
            .map(|command| benchmark.other_row(self.batch, command))
            .collect();
        let mut times = vec![Vec::new(); commands.len()];
        // A first run, whose time is not kept, fills any cache that a solver has.
        let untimed_runs = usize::from(benchmark.cache == CacheState::Warm);
        for _ in 0..untimed_runs + benchmark.runs {
            for (place, command) in commands.iter().enumerate() {
                if rows[place].failure.is_none() {
                    let (seconds, grade) = self.run_other(command)?;
                    times[place].push(seconds);
                    rows[place].set_grade(grade);
                }
            }
        }
        for (row, times) in rows.iter_mut().zip(times) {
            if let Some(why) = &row.failure {
                self.report_failure(&row.program(), why);
            } else if let Some(whole) = Spread::of(times.into_iter().skip(untimed_runs)) {
                // It does not tell how long its tables take, so all its time counts as solving.
                row.set_times(whole, whole, self.batch.bytes);
            }
        }
        Ok(rows)
    }

    /// The seconds and the grade of one run of another solver. If it has crashed or was stopped,
    /// the answers that it gave before still count.
    fn run_other(&mut self, command: &str) -> Result<(f64, TimedGrade)> {
        let others = &self.benchmark.others;
        // A solver that prints without end must not fill the disk.
        let limits = Limits {
            time: others.timeout,
            bytes: Some(SPARE_OUTPUT_BYTES + OUTPUT_FACTOR * self.checker.longest_answers()),
        };
        let cases = self.batch.path();
        let finished = process::time(process::shell(command, cases), cases, limits, self.observer)?;
        let mut grade = self.checker.grade(finished.output.path(), others.require)?;
        if let Some(ending) = finished.failure {
            grade.failure = Some(match grade.failure {
                Some(answer) => format!("{answer}; {ending}"),
                None => ending,
            });
        }
        Ok((finished.seconds, grade))
    }

    fn report_failure(&self, solver: &str, why: &str) {
        let fault = format!("{}: no time for {solver}: {why}", self.batch);
        self.observer.notice(Event::Fault(&fault));
    }
}

fn ratio(seconds: Option<f64>, other_seconds: Option<f64>) -> Option<f64> {
    Some(seconds? / other_seconds?)
}
