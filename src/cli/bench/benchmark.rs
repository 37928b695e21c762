//! Times one batch: slidemill at each number of threads, and another solver.

use std::ffi::OsString;
use std::process::Command;
use std::time::Duration;

use super::grading::OutputChecker;
use super::input::{TimedInput, temporary_file};
use super::process::{Limits, OrFailure};
use super::stopwatch::{TIMING_FILE, Timing};
use super::{Measurement, Spread, process};
use crate::base::OptionName;
use crate::base::{Error, Event, Observer, Result};
use crate::columns::Column;
use crate::engine::grade::Requirement;
use crate::engine::search::approximate::Effort;
use crate::engine::solver::Settings;
use crate::run::given::as_arguments;
use crate::run::{EffortOption, Run};
use crate::write::Output;

/// The solver that `--against` names.
pub(crate) struct OtherSolver {
    /// A line for the shell.
    pub(crate) command: String,
    pub(crate) require: Requirement,
    /// The longest that one run may take.
    pub(crate) timeout: Option<Duration>,
}

pub(crate) struct Benchmark {
    /// The program and first arguments that run slidemill's command line.
    pub(crate) launcher: Vec<OsString>,
    pub(crate) settings: Settings,
    /// The thread counts, in rising order. There is at least one.
    pub(crate) threads: Vec<usize>,
    pub(crate) runs: usize,
    /// Whether each run starts with an empty cache.
    pub(crate) is_cold: bool,
    /// Whether CSV answers leave out the moves.
    pub(crate) is_steps_only: bool,
    pub(crate) effort: Option<Effort>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) other_solver: Option<OtherSolver>,
}

impl Benchmark {
    /// A row for each number of threads, and then one for any other solver. Each says what is to be
    /// measured, and has no figures yet.
    pub(crate) fn plan(&self, batch: &TimedInput) -> Vec<Measurement> {
        let row = Measurement {
            workload: batch.name.clone(),
            cases: batch.cases,
            runs: self.runs,
            cache: if self.is_cold { "cold" } else { "warm" }.into(),
            answers: self.answers(batch).into(),
            fingerprint: batch.fingerprint.clone(),
            ..Measurement::on_this_machine()
        };
        let own = self.threads.iter().map(|&threads| Measurement {
            threads: Some(threads),
            effort: self.effort.map(Effort::level),
            ..row.clone()
        });
        let other = self.other_solver.iter().map(|other| Measurement {
            command: Some(other.command.clone()),
            ..row.clone()
        });
        own.chain(other).collect()
    }

    fn answers(&self, batch: &TimedInput) -> &'static str {
        match (batch.has_judge(), self.is_steps_only) {
            (true, _) => "judge",
            (false, true) => "steps",
            (false, false) => "moves",
        }
    }

    /// Adds the rows of each solver that answers rightly in every run, and returns whether all do.
    /// The others get an [`Event::Fault`] and no row.
    pub(crate) fn measure(
        &self,
        batch: &TimedInput,
        rows: &mut Vec<Measurement>,
        observer: &dyn Observer,
    ) -> Result<bool> {
        let refuse = |solver: &str, why: String| {
            observer.notice(Event::Fault(&format!(
                "{batch}: no time for {solver}: {why}"
            )));
            Ok(false)
        };
        let mut checker = OutputChecker::new(batch, &self.settings, self.time_limit, observer);
        let mut own = match self.measure_own(batch, &mut checker, observer)? {
            Ok(own) => own,
            Err(why) => return refuse("slidemill", why),
        };
        let theirs = self
            .other_solver
            .as_ref()
            .map(|other_solver| self.measure_other(other_solver, batch, &mut checker, observer));
        let (theirs, is_right) = match theirs.transpose()? {
            None => (None, true),
            Some(Ok(theirs)) => (Some(theirs), true),
            Some(Err(why)) => (None, refuse("the other solver", why)?),
        };
        let fewest_threads = own[0].solve_seconds;
        for row in &mut own {
            row.speedup = Some(fewest_threads / row.solve_seconds);
            row.against_ratio = theirs.as_ref().map(|theirs| theirs.seconds / row.seconds);
        }
        rows.extend(own.into_iter().chain(theirs));
        Ok(is_right)
    }

    fn measure_own(
        &self,
        batch: &TimedInput,
        checker: &mut OutputChecker,
        observer: &dyn Observer,
    ) -> Result<OrFailure<Vec<Measurement>>> {
        let mut samples: Vec<Vec<(f64, Timing)>> =
            self.threads.iter().map(|_| Vec::new()).collect();
        let require = if self.effort.is_some() {
            Requirement::Valid
        } else {
            Requirement::Canonical
        };
        // Thread counts take turns, so that a slow spell of the machine widens every spread alike.
        let turns = (0..self.runs).flat_map(|_| 0..self.threads.len());
        // A first run, which is not timed, fills the cache.
        let warm_up = (!self.is_cold).then_some(self.threads.len() - 1);
        for (turn, which) in warm_up.into_iter().chain(turns).enumerate() {
            let (mut command, timing) = (
                self.own_command(batch, self.threads[which]),
                temporary_file()?,
            );
            let cache = self
                .is_cold
                .then(tempfile::tempdir)
                .transpose()
                .map_err(Error::temporary_file)?;
            command.env(TIMING_FILE, timing.path());
            command.envs(
                cache
                    .as_ref()
                    .map(|folder| ("SLIDEMILL_CACHE", folder.path())),
            );
            let run = process::time(command, batch.path(), Limits::default(), observer)?;
            // Boards for another goal, or a cache that cannot be written, make the figures misleading.
            let messages = run
                .iter()
                .filter(|_| turn == 0)
                .flat_map(|run| run.messages.lines());
            for warning in messages.filter_map(|line| line.strip_prefix("slidemill: warning: ")) {
                observer.warn(format!("{batch}: {warning}"));
            }
            let seconds = match checker.grade(run, require)? {
                Ok(seconds) => seconds,
                Err(why) => return Ok(Err(why)),
            };
            if turn > 0 || warm_up.is_none() {
                samples[which].push((seconds, Timing::read(timing.path())?));
            }
        }
        let rows = self
            .plan(batch)
            .into_iter()
            .zip(samples)
            .map(|(row, samples)| {
                let spread = |figure: fn(&(f64, Timing)) -> Option<f64>| {
                    Spread::of(samples.iter().filter_map(figure))
                };
                let (whole, solving) = (
                    spread(|run| Some(run.0)),
                    spread(|run| Some(run.1.solve_seconds)),
                );
                let nodes = spread(|(_, timing)| {
                    (timing.nodes > 0).then(|| timing.nodes as f64 / timing.solve_seconds)
                });
                let (tables, peak) = (
                    spread(|run| Some(run.1.table_seconds)),
                    spread(|run| Some(run.1.peak_bytes? as f64)),
                );
                let (whole, solving) = whole.zip(solving).expect("there is a run");
                let row = Measurement {
                    mean_steps: checker.mean_steps(),
                    ..row
                };
                row.with_times(whole, solving, batch.bytes)
                    .with_own_figures(tables, nodes, peak)
            });
        Ok(Ok(rows.collect()))
    }

    fn own_command(&self, batch: &TimedInput, threads: usize) -> Command {
        let mut run = Run::new(batch.job());
        run.input = batch.input.clone();
        run.time_limit = Some(self.time_limit.into());
        run.effort = self
            .effort
            .map_or(EffortOption::Optimal, EffortOption::Level);
        if batch.has_judge() {
            run.output = Some(Output::Judge);
        } else if self.is_steps_only {
            run.columns = vec![Column::Status, Column::Steps];
        }
        let mut command = Command::new(&self.launcher[0]);
        command.args(&self.launcher[1..]);
        command
            .arg(run.job.name())
            .arg(batch.path())
            .args(as_arguments(&run));
        command.arg(format!("{}={threads}", OptionName::Jobs));
        if let Some(bytes) = self.settings.memory {
            command.arg(format!("{}={bytes}", OptionName::Memory));
        }
        command
    }

    fn measure_other(
        &self,
        other_solver: &OtherSolver,
        batch: &TimedInput,
        checker: &mut OutputChecker,
        observer: &dyn Observer,
    ) -> Result<OrFailure<Measurement>> {
        // A solver that prints without end must not fill the disk.
        let limits = Limits {
            time: other_solver.timeout,
            bytes: Some((64 << 20) + 16 * checker.longest_answers()),
        };
        let mut times = Vec::new();
        for _ in 0..self.runs + usize::from(!self.is_cold) {
            let run = process::time(
                process::shell(&other_solver.command, batch.path()),
                batch.path(),
                limits,
                observer,
            )?;
            match checker.grade(run, other_solver.require)? {
                Ok(seconds) => times.push(seconds),
                Err(why) => return Ok(Err(why)),
            }
        }
        let whole = Spread::of(times.into_iter().rev().take(self.runs)).expect("there is a run");
        let row = Measurement {
            mean_steps: checker.mean_steps(),
            ..self.plan(batch).remove(self.threads.len())
        };
        Ok(Ok(row.with_times(whole, whole, batch.bytes)))
    }
}
