//! Grades the answers of each timed run, as `verify` would.

use std::path::Path;
use std::time::Duration;

use super::input::{TimedInput, digest};
use super::process::{Finished, OrFailure};
use crate::observer::Relay;
use crate::{Error, Event, Observer, Requirement, Result, Ruling, Settings, Solver, VerifyRun};

pub(super) struct OutputChecker<'a> {
    batch: &'a TimedInput,
    settings: &'a Settings,
    time_limit: Option<Duration>,
    observer: &'a dyn Observer,
    /// The length and hash of each output that has passed, which is not graded again. So a later
    /// requirement must not be stricter than an earlier one.
    passed: Vec<(u64, u64)>,
}

impl<'a> OutputChecker<'a> {
    pub(super) fn new(
        batch: &'a TimedInput,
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
    pub(super) fn grade(&mut self, run: OrFailure<Finished>, require: Requirement) -> Result<OrFailure<f64>> {
        let Finished { seconds, output, .. } = match run {
            Ok(run) => run,
            Err(why) => return Ok(Err(why)),
        };
        let digest = digest(output.path())?;
        if !self.passed.contains(&digest) {
            if let Some(fault) = self.find_fault(output.path(), require)? {
                return Ok(Err(fault.replace(&*output.path().to_string_lossy(), "output")));
            }
            self.passed.push(digest);
        }
        Ok(Ok(seconds))
    }

    fn find_fault(&self, answers: &Path, require: Requirement) -> Result<Option<String>> {
        let mut run = VerifyRun::new(self.batch.path().into(), Some(answers.into()));
        (run.input, run.require, run.time_limit) = (self.batch.input.clone(), Some(require), self.time_limit);
        // A count of graded cases would stand still while runs are timed, so only tables show progress.
        let is_of_table = |event: Event| {
            matches!(event, Event::TableStarted { .. } | Event::Level { .. } | Event::TableFinished)
        };
        // The solver's tables are dropped before the next run needs the memory.
        match run.check_timed(&Solver::new(self.settings.clone()), &Relay::new(self.observer, is_of_table)) {
            Ok(Ruling::Accepted(_)) => Ok(None),
            Ok(Ruling::Wrong(fault) | Ruling::Unreadable(fault)) => Ok(Some(fault)),
            // The cases have been read before, so the fault is in the answers.
            Err(
                error @ (Error::Input { .. } | Error::Usage(_) | Error::TimeLimit(_) | Error::Read { .. }),
            ) => Ok(Some(error.to_string())),
            Err(error) => Err(error),
        }
    }
}
