//! Holds each run's answers to `verify`.

use std::path::Path;
use std::time::Duration;

use super::batch::{Batch, digest};
use super::echo::without_own_columns;
use super::process::{Finished, Judged};

use crate::{Error, Event, Observer, Requirement, Result, Ruling, Settings, Solver, VerifyRun};

pub(super) struct Grader<'a> {
    batch: &'a Batch,
    settings: &'a Settings,
    time_limit: Option<Duration>,
    observer: &'a dyn Observer,
    /// The length and hash of each output that has passed. Requirements must not get stricter.
    passed: Vec<(u64, u64)>,
}

/// Passes on only the events of tables, since a count of graded cases would stand still while runs
/// are timed.
struct TablesOnly<'a>(&'a dyn Observer);

impl Observer for TablesOnly<'_> {
    fn notice(&self, event: Event<'_>) {
        if matches!(event, Event::TableStarted { .. } | Event::Level { .. } | Event::TableFinished) {
            self.0.notice(event);
        }
    }

    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }
}

impl<'a> Grader<'a> {
    pub(super) fn new(
        batch: &'a Batch,
        settings: &'a Settings,
        time_limit: Option<Duration>,
        observer: &'a dyn Observer,
    ) -> Self {
        Self { batch, settings, time_limit, observer, passed: Vec::new() }
    }

    /// The bytes of the longest output that has passed.
    pub(super) fn longest_answers(&self) -> u64 {
        self.passed.iter().map(|&(bytes, _)| bytes).max().unwrap_or(0)
    }

    /// The seconds of a run, if it finished and every answer is correct.
    pub(super) fn grade(&mut self, run: Judged<Finished>, require: Requirement) -> Result<Judged<f64>> {
        let Finished { seconds, output, .. } = match run {
            Ok(run) => run,
            Err(why) => return Ok(Err(why)),
        };
        let digest = digest(output.path())?;
        if !self.passed.contains(&digest) {
            let answers = without_own_columns(&self.batch.columns, output.path())?.unwrap_or(output);
            if let Some(fault) = self.find_fault(answers.path(), require)? {
                return Ok(Err(fault.replace(&*answers.path().to_string_lossy(), "output")));
            }
            self.passed.push(digest);
        }
        Ok(Ok(seconds))
    }

    fn find_fault(&self, answers: &Path, require: Requirement) -> Result<Option<String>> {
        let mut run = VerifyRun::new(self.batch.path().into(), Some(answers.into()));
        (run.input, run.require, run.time_limit) = (self.batch.input.clone(), Some(require), self.time_limit);
        // The solver's tables are dropped before the next run needs the memory.
        match run.rule(&Solver::new(self.settings.clone()), &TablesOnly(self.observer)) {
            Ok(Ruling::Accepted(_)) => Ok(None),
            Ok(Ruling::Wrong(fault) | Ruling::Unreadable(fault)) => Ok(Some(fault)),
            // The cases have been read before, so the fault is in the answers.
            Err(error @ (Error::Input { .. } | Error::Usage(_) | Error::Read { .. })) => {
                Ok(Some(error.to_string()))
            }
            Err(error) => Err(error),
        }
    }
}
