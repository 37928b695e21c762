//! Times one batch: slidemill at each number of threads, and another solver.
//!
//! A *batch* is some cases in a file, and a *run* is one process that answers them all. A *row*
//! sums up the runs of one solver, on one number of threads if that solver is slidemill. In names,
//! *own* means slidemill's, and *other* means that of the solver which `--against` names.
//!
//! A `Result<OrFailure<T>>` fails in two ways. The outer error ends the benchmark. The inner one
//! says why a solver gets no time for this batch, and the benchmark goes on.

use std::ffi::OsString;
use std::process::Command;
use std::time::Duration;

use super::grading::OutputChecker;
use super::input::{TimedInput, temporary_file};
use super::measurement::{AnswerKind, CacheState, Measurement, Spread};
use super::process::{self, Limits, OrFailure};
use super::stopwatch::{TIMING_FILE, Timing};
use crate::base::{Error, Event, Observer, OptionName, Result};
use crate::columns::Column;
use crate::engine::grade::Requirement;
use crate::engine::search::approximate::Effort;
use crate::engine::solver::Settings;
use crate::run::given::as_arguments;
use crate::run::{EffortOption, Run};
use crate::write::Output;

/// Another solver may write this many bytes, and `OUTPUT_FACTOR` times as many more as the longest
/// correct output has.
const SPARE_OUTPUT_BYTES: u64 = 64 << 20;
const OUTPUT_FACTOR: u64 = 16;

/// The solver that `--against` names.
pub(super) struct OtherSolver {
    /// A line for the shell.
    pub(super) command: String,
    pub(super) require: Requirement,
    /// The longest that one run may take.
    pub(super) timeout: Option<Duration>,
}

/// How each batch is timed.
pub(super) struct Benchmark {
    /// The program and first arguments that run slidemill's command line.
    pub(super) launcher: Vec<OsString>,
    pub(super) settings: Settings,
    /// The thread counts, in rising order. There is at least one.
    pub(super) threads: Vec<usize>,
    /// How many runs are timed for each row. There is at least one.
    pub(super) runs: usize,
    pub(super) cache: CacheState,
    /// Whether CSV answers leave out the moves.
    pub(super) is_steps_only: bool,
    pub(super) effort: Option<Effort>,
    pub(super) time_limit: Option<Duration>,
    pub(super) other_solver: Option<OtherSolver>,
}

/// What has been measured so far.
#[derive(Default)]
pub(super) struct Results {
    pub(super) rows: Vec<Measurement>,
    /// Whether a solver has failed, answered wrongly or slowed down.
    pub(super) has_faults: bool,
}

impl Benchmark {
    /// The rows that a batch is to get. Each says what is to be measured, and has no figures yet.
    pub(super) fn plan(&self, batch: &TimedInput) -> Vec<Measurement> {
        let mut rows: Vec<Measurement> = self
            .threads
            .iter()
            .map(|&threads| self.own_row(batch, threads))
            .collect();
        if let Some(other) = &self.other_solver {
            rows.push(self.other_row(batch, other));
        }
        rows
    }

    /// Times a batch, and adds the rows of each solver that answers rightly in every run. One that
    /// does not gets an [`Event::Fault`] and no row. If slidemill does not, the other solver is not
    /// run.
    pub(super) fn measure(
        &self,
        batch: &TimedInput,
        results: &mut Results,
        observer: &dyn Observer,
    ) -> Result<()> {
        let mut timer = BatchTimer {
            benchmark: self,
            batch,
            checker: OutputChecker::new(batch, &self.settings, self.time_limit, observer),
            observer,
            is_first_run: true,
        };
        let mut rows = match timer.measure_own()? {
            Ok(rows) => rows,
            Err(why) => {
                timer.report_failure("slidemill", &why);
                results.has_faults = true;
                return Ok(());
            }
        };
        let on_fewest_threads = rows[0].solve_seconds;
        for row in &mut rows {
            row.speedup = Some(on_fewest_threads / row.solve_seconds);
        }
        if let Some(other) = &self.other_solver {
            match timer.measure_other(other)? {
                Ok(theirs) => {
                    for row in &mut rows {
                        row.against_ratio = Some(theirs.seconds / row.seconds);
                    }
                    rows.push(theirs);
                }
                Err(why) => {
                    timer.report_failure("the other solver", &why);
                    results.has_faults = true;
                }
            }
        }
        results.rows.extend(rows);
        Ok(())
    }

    /// A row for slidemill, with no figures yet.
    fn own_row(&self, batch: &TimedInput, threads: usize) -> Measurement {
        Measurement {
            threads: Some(threads),
            effort: self.effort.map(Effort::level),
            ..self.row_for(batch)
        }
    }

    /// A row for another solver, with no figures yet.
    fn other_row(&self, batch: &TimedInput, other: &OtherSolver) -> Measurement {
        Measurement {
            command: Some(other.command.clone()),
            ..self.row_for(batch)
        }
    }

    /// What all the rows of a batch have in common.
    fn row_for(&self, batch: &TimedInput) -> Measurement {
        Measurement {
            workload: batch.name.clone(),
            cases: batch.cases,
            runs: self.runs,
            cache: self.cache,
            answers: self.answer_kind(batch),
            fingerprint: batch.fingerprint.clone(),
            ..Measurement::on_this_machine()
        }
    }

    fn answer_kind(&self, batch: &TimedInput) -> AnswerKind {
        if batch.has_judge() {
            AnswerKind::Judge
        } else if self.is_steps_only {
            AnswerKind::Steps
        } else {
            AnswerKind::Moves
        }
    }

    /// The command with which slidemill answers a batch.
    fn own_command(&self, batch: &TimedInput, threads: usize) -> Command {
        let mut run = Run::new(batch.job());
        run.input = batch.input.clone();
        run.time_limit = Some(self.time_limit.into());
        if let Some(effort) = self.effort {
            run.effort = Some(EffortOption::Level(effort));
        }
        match self.answer_kind(batch) {
            AnswerKind::Judge => run.output = Some(Output::Judge),
            AnswerKind::Steps => run.columns = vec![Column::Status, Column::Steps],
            AnswerKind::Moves | AnswerKind::Unknown => {}
        }
        let mut command = Command::new(&self.launcher[0]);
        command.args(&self.launcher[1..]);
        command.arg(run.job.name());
        command.arg(batch.path());
        command.args(as_arguments(&run));
        command.arg(format!("{}={threads}", OptionName::Jobs));
        if let Some(bytes) = self.settings.memory {
            command.arg(format!("{}={bytes}", OptionName::Memory));
        }
        command
    }

    /// What slidemill's own answers must be.
    fn own_requirement(&self) -> Requirement {
        match self.effort {
            Some(_) => Requirement::Valid,
            None => Requirement::Canonical,
        }
    }
}

/// Runs each solver on one batch, and checks its answers.
struct BatchTimer<'a> {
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
}

impl BatchTimer<'_> {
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
        // Thread counts take turns, so that a slow spell of the machine widens every spread alike.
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
        let cases = self.batch.path();
        let finished = match process::time(command, cases, Limits::default(), self.observer)? {
            Ok(finished) => finished,
            Err(why) => return Ok(Err(why)),
        };
        if self.is_first_run {
            self.pass_on_warnings(&finished.messages);
            self.is_first_run = false;
        }
        let require = self.benchmark.own_requirement();
        if let Err(why) = self.checker.grade(finished.output.path(), require)? {
            return Ok(Err(why));
        }
        Ok(Ok(OwnRun {
            seconds: finished.seconds,
            timing: Timing::read(timing_file.path())?,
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
        row.mean_steps = self.checker.mean_steps();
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

    /// The row of another solver.
    fn measure_other(&mut self, other: &OtherSolver) -> Result<OrFailure<Measurement>> {
        // A solver that prints without end must not fill the disk.
        let limits = Limits {
            time: other.timeout,
            bytes: Some(SPARE_OUTPUT_BYTES + OUTPUT_FACTOR * self.checker.longest_answers()),
        };
        // A first run, whose time is not kept, fills any cache that the solver has.
        if self.benchmark.cache == CacheState::Warm
            && let Err(why) = self.run_other(other, limits)?
        {
            return Ok(Err(why));
        }
        let mut times = Vec::new();
        for _ in 0..self.benchmark.runs {
            match self.run_other(other, limits)? {
                Ok(seconds) => times.push(seconds),
                Err(why) => return Ok(Err(why)),
            }
        }
        let whole = Spread::of(times).expect("there is a run");
        let mut row = self.benchmark.other_row(self.batch, other);
        row.mean_steps = self.checker.mean_steps();
        // It does not tell how long its tables take, so all its time counts as solving.
        row.set_times(whole, whole, self.batch.bytes);
        Ok(Ok(row))
    }

    /// The seconds of one run of another solver.
    fn run_other(&mut self, other: &OtherSolver, limits: Limits) -> Result<OrFailure<f64>> {
        let cases = self.batch.path();
        let command = process::shell(&other.command, cases);
        let finished = match process::time(command, cases, limits, self.observer)? {
            Ok(finished) => finished,
            Err(why) => return Ok(Err(why)),
        };
        if let Err(why) = self.checker.grade(finished.output.path(), other.require)? {
            return Ok(Err(why));
        }
        Ok(Ok(finished.seconds))
    }

    fn report_failure(&self, solver: &str, why: &str) {
        let fault = format!("{}: no time for {solver}: {why}", self.batch);
        self.observer.notice(Event::Fault(&fault));
    }
}
