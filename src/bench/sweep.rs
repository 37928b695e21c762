//! Times one batch: slidemill at each number of threads, and another solver.

use std::ffi::OsString;
use std::process::Command;
use std::time::Duration;

use super::batch::{Batch, scratch, scratch_failed};
use super::grading::Grader;
use super::process::{self, Judged, Limits};
use super::stopwatch::{TIMING_FILE, Timing};
use super::{Measurement, Spread};
use crate::{Event, Observer, Requirement, Result, Settings};

/// Another solver.
pub(crate) struct Rival {
    /// A line for the shell.
    pub(crate) command: String,
    pub(crate) require: Requirement,
    /// The longest that one run may take.
    pub(crate) timeout: Option<Duration>,
}

pub(crate) struct Sweep {
    /// The program and first arguments that run slidemill's command line.
    pub(crate) launcher: Vec<OsString>,
    pub(crate) settings: Settings,
    /// They rise, and there is at least one.
    pub(crate) threads: Vec<usize>,
    pub(crate) runs: usize,
    /// Whether each run starts with an empty cache.
    pub(crate) is_cold: bool,
    /// Whether CSV answers leave out the moves.
    pub(crate) is_steps_only: bool,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) rival: Option<Rival>,
}

impl Sweep {
    /// A row for each number of threads, which says what is to be measured and has no figures yet.
    pub(crate) fn plan(&self, batch: &Batch) -> Vec<Measurement> {
        let row = Measurement {
            workload: batch.name.clone(),
            cases: batch.cases,
            runs: self.runs,
            cache: if self.is_cold { "cold" } else { "warm" }.into(),
            answers: self.answers(batch).into(),
            fingerprint: batch.fingerprint.clone(),
            ..Measurement::on_this_machine()
        };
        self.threads.iter().map(|&threads| Measurement { threads: Some(threads), ..row.clone() }).collect()
    }

    fn answers(&self, batch: &Batch) -> &'static str {
        match (batch.is_judged(), self.is_steps_only) {
            (true, _) => "judge",
            (false, true) => "steps",
            (false, false) => "moves",
        }
    }

    /// Adds the rows of each solver that answers rightly in every run, and returns whether all do.
    /// The others get an [`Event::Fault`] and no row.
    pub(crate) fn measure(
        &self,
        batch: &Batch,
        rows: &mut Vec<Measurement>,
        observer: &dyn Observer,
    ) -> Result<bool> {
        let refuse = |solver: &str, why: String| {
            observer.notice(Event::Fault(&format!("{batch}: no time for {solver}: {why}")));
            Ok(false)
        };
        let mut grader = Grader::new(batch, &self.settings, self.time_limit, observer);
        let mut own = match self.measure_own(batch, &mut grader, observer)? {
            Ok(own) => own,
            Err(why) => return refuse("slidemill", why),
        };
        let theirs = self.rival.as_ref().map(|rival| self.measure_rival(rival, batch, &mut grader, observer));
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
        batch: &Batch,
        grader: &mut Grader,
        observer: &dyn Observer,
    ) -> Result<Judged<Vec<Measurement>>> {
        let mut samples: Vec<Vec<(f64, Timing)>> = self.threads.iter().map(|_| Vec::new()).collect();
        // Thread counts take turns, so that a slow spell of the machine widens every spread alike.
        let turns = (0..self.runs).flat_map(|_| 0..self.threads.len());
        // A first run, which is not timed, fills the cache.
        let warm_up = (!self.is_cold).then_some(self.threads.len() - 1);
        for (turn, which) in warm_up.into_iter().chain(turns).enumerate() {
            let (mut command, timing) = (self.own_command(batch, self.threads[which]), scratch()?);
            let cache = self.is_cold.then(tempfile::tempdir).transpose().map_err(scratch_failed)?;
            command.env(TIMING_FILE, timing.path());
            command.envs(cache.as_ref().map(|folder| ("SLIDEMILL_CACHE", folder.path())));
            let run = process::time(command, batch.path(), Limits::default(), observer)?;
            // Boards for another goal, or a cache that cannot be written, make the figures misleading.
            let messages = run.iter().filter(|_| turn == 0).flat_map(|run| run.messages.lines());
            for warning in messages.filter_map(|line| line.strip_prefix("slidemill: warning: ")) {
                observer.notice(Event::Warning(&format!("{batch}: {warning}")));
            }
            let seconds = match grader.grade(run, Requirement::Canonical)? {
                Ok(seconds) => seconds,
                Err(why) => return Ok(Err(why)),
            };
            if turn > 0 || warm_up.is_none() {
                samples[which].push((seconds, Timing::read(timing.path())?));
            }
        }
        let rows = self.plan(batch).into_iter().zip(samples).map(|(row, samples)| {
            let spread =
                |figure: fn(&(f64, Timing)) -> Option<f64>| Spread::of(samples.iter().filter_map(figure));
            let (whole, solving) = (spread(|run| Some(run.0)), spread(|run| Some(run.1.solve_seconds)));
            let nodes =
                spread(|(_, timing)| (timing.nodes > 0).then(|| timing.nodes as f64 / timing.solve_seconds));
            let (tables, peak) =
                (spread(|run| Some(run.1.table_seconds)), spread(|run| Some(run.1.peak_bytes? as f64)));
            let (whole, solving) = whole.zip(solving).expect("there is a run");
            row.with_times(whole, solving, batch.bytes).with_insides(tables, nodes, peak)
        });
        Ok(Ok(rows.collect()))
    }

    fn own_command(&self, batch: &Batch, threads: usize) -> Command {
        let time_limit = self.time_limit.map_or("none".into(), |limit| limit.as_secs_f64().to_string());
        let mut command = Command::new(&self.launcher[0]);
        command.args(&self.launcher[1..]).arg(batch.job().name()).arg(batch.path()).args(batch.options());
        command.args([format!("--jobs={threads}"), format!("--time-limit={time_limit}")]);
        command.args(self.settings.memory.map(|bytes| format!("--memory={bytes}")));
        command.args(match self.answers(batch) {
            "judge" => Some("--to=judge"),
            "steps" => Some("--columns=status,steps"),
            _ => None,
        });
        command
    }

    fn measure_rival(
        &self,
        rival: &Rival,
        batch: &Batch,
        grader: &mut Grader,
        observer: &dyn Observer,
    ) -> Result<Judged<Measurement>> {
        // A solver that prints without end must not fill the disk.
        let limits = Limits { time: rival.timeout, bytes: Some((64 << 20) + 16 * grader.longest_answers()) };
        let mut times = Vec::new();
        for _ in 0..self.runs + usize::from(!self.is_cold) {
            let run =
                process::time(process::shell(&rival.command, batch.path()), batch.path(), limits, observer)?;
            match grader.grade(run, rival.require)? {
                Ok(seconds) => times.push(seconds),
                Err(why) => return Ok(Err(why)),
            }
        }
        let whole = Spread::of(times.into_iter().rev().take(self.runs)).expect("there is a run");
        let row =
            Measurement { threads: None, command: Some(rival.command.clone()), ..self.plan(batch).remove(0) };
        Ok(Ok(row.with_times(whole, whole, batch.bytes)))
    }
}
