//! Grades the answers of each timed run, as `verify` would.

use std::path::Path;
use std::time::Duration;

use super::input::{TimedInput, digest};
use super::process::{Finished, OrFailure};
use crate::base::observer::Relay;
use crate::base::{Error, Event, Observer, Result};
use crate::engine::grade::Requirement;
use crate::engine::solver::{Settings, Solver};
use crate::run::{Ruling, VerifyRun};

pub(super) struct OutputChecker<'a> {
    batch: &'a TimedInput,
    settings: &'a Settings,
    time_limit: Option<Duration>,
    observer: &'a dyn Observer,
    /// Each output that has passed, which is not graded again for the same or a looser requirement.
    passed: Vec<Passed>,
    latest_mean_steps: Option<f64>,
}

struct Passed {
    /// Its length and its hash.
    digest: (u64, u64),
    require: Requirement,
    mean_steps: Option<f64>,
}

impl<'a> OutputChecker<'a> {
    pub(super) fn new(
        batch: &'a TimedInput,
        settings: &'a Settings,
        time_limit: Option<Duration>,
        observer: &'a dyn Observer,
    ) -> Self {
        Self {
            batch,
            settings,
            time_limit,
            observer,
            passed: Vec::new(),
            latest_mean_steps: None,
        }
    }

    /// The bytes of the longest output that has passed.
    pub(super) fn longest_answers(&self) -> u64 {
        self.passed
            .iter()
            .map(|passed| passed.digest.0)
            .max()
            .unwrap_or(0)
    }

    /// The mean length of the solutions in the last output that has passed, if it has any.
    pub(super) fn mean_steps(&self) -> Option<f64> {
        self.latest_mean_steps
    }

    /// The seconds of a run, if it finished and every answer is correct.
    pub(super) fn grade(
        &mut self,
        run: OrFailure<Finished>,
        require: Requirement,
    ) -> Result<OrFailure<f64>> {
        let Finished {
            seconds, output, ..
        } = match run {
            Ok(run) => run,
            Err(why) => return Ok(Err(why)),
        };
        let digest = digest(output.path())?;
        let covers =
            |passed: &&Passed| passed.digest == digest && passed.require as u8 >= require as u8;
        self.latest_mean_steps = match self.passed.iter().find(covers) {
            Some(passed) => passed.mean_steps,
            None => match self.check(output.path(), require)? {
                Ok(mean_steps) => {
                    self.passed.push(Passed {
                        digest,
                        require,
                        mean_steps,
                    });
                    mean_steps
                }
                Err(fault) => {
                    return Ok(Err(
                        fault.replace(&*output.path().to_string_lossy(), "output")
                    ));
                }
            },
        };
        Ok(Ok(seconds))
    }

    /// The mean length of some answers' solutions, if all are correct.
    fn check(&self, answers: &Path, require: Requirement) -> Result<OrFailure<Option<f64>>> {
        let mut run = VerifyRun::new(self.batch.path().into(), Some(answers.into()));
        (run.input, run.require, run.time_limit) = (
            self.batch.input.clone(),
            Some(require),
            self.time_limit.into(),
        );
        // A count of graded cases would stand still while runs are timed, so only tables show progress.
        let is_of_table = |event: Event| {
            matches!(
                event,
                Event::TableStarted { .. } | Event::Level { .. } | Event::TableFinished
            )
        };
        // The solver's tables are dropped before the next run needs the memory.
        match run.check_timed(
            &Solver::new(self.settings.clone()),
            &Relay::new(self.observer, is_of_table),
        ) {
            Ok((Ruling::Accepted(_), mean_steps)) => Ok(Ok(mean_steps)),
            Ok((Ruling::Wrong(fault) | Ruling::Unreadable(fault), _)) => Ok(Err(fault)),
            // The cases have been read before, so the fault is in the answers.
            Err(error)
                if error.is_mistake()
                    || matches!(error, Error::TimeLimit(_) | Error::Read { .. }) =>
            {
                Ok(Err(error.to_string()))
            }
            Err(error) => Err(error),
        }
    }
}
