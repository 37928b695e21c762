//! Grades the answers of each timed run, as `verify` would.

use std::path::Path;
use std::time::Duration;

use super::input::{Digest, TimedInput};
use super::process::OrFailure;
use crate::base::observer::Relay;
use crate::base::{Error, Event, Observer, Result};
use crate::engine::grade::Requirement;
use crate::engine::solver::{Settings, Solver};
use crate::run::{Ruling, VerifyRun};

/// Grades the outputs of the runs on one batch, and remembers those that have passed.
pub(super) struct OutputChecker<'a> {
    batch: &'a TimedInput,
    settings: &'a Settings,
    time_limit: Option<Duration>,
    observer: &'a dyn Observer,
    /// An output that has passed is not graded again for the same or a looser requirement.
    passed: Vec<Passed>,
    latest_mean_steps: Option<f64>,
}

/// An output whose answers are all correct.
#[derive(Clone, Copy)]
struct Passed {
    digest: Digest,
    require: Requirement,
    mean_steps: Option<f64>,
}

impl Passed {
    /// Whether it shows that an output with this `digest` meets a requirement.
    fn vouches_for(&self, digest: Digest, require: Requirement) -> bool {
        // Requirements are declared from the loosest to the strictest.
        self.digest == digest && self.require as u8 >= require as u8
    }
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
            .map(|passed| passed.digest.bytes)
            .max()
            .unwrap_or(0)
    }

    /// The mean length of the solutions in the last output that has passed, if it has any.
    pub(super) fn mean_steps(&self) -> Option<f64> {
        self.latest_mean_steps
    }

    /// Checks that every answer in an `output` is correct.
    pub(super) fn grade(&mut self, output: &Path, require: Requirement) -> Result<OrFailure<()>> {
        let digest = Digest::of_file(output)?;
        let mut earlier = self.passed.iter();
        if let Some(passed) = earlier.find(|passed| passed.vouches_for(digest, require)) {
            self.latest_mean_steps = passed.mean_steps;
            return Ok(Ok(()));
        }
        let mean_steps = match self.verify(output, require)? {
            Ok(mean_steps) => mean_steps,
            Err(fault) => {
                // The path of a temporary file means nothing to the user.
                let path = output.to_string_lossy();
                return Ok(Err(fault.replace(&*path, "output")));
            }
        };
        self.passed.push(Passed {
            digest,
            require,
            mean_steps,
        });
        self.latest_mean_steps = mean_steps;
        Ok(Ok(()))
    }

    /// The mean length of an output's solutions, if all its answers are correct.
    fn verify(&self, output: &Path, require: Requirement) -> Result<OrFailure<Option<f64>>> {
        let mut run = VerifyRun::new(self.batch.path().into(), Some(output.into()));
        run.input = self.batch.input.clone();
        run.require = Some(require);
        run.time_limit = self.time_limit.into();
        // The solver's tables are dropped before the next run needs the memory.
        let solver = Solver::new(self.settings.clone());
        // A count of graded cases would stand still while runs are timed, so it is not shown.
        let observer = Relay::new(self.observer, is_about_table);
        match run.check_timed(&solver, &observer) {
            Ok((Ruling::Accepted(_), mean_steps)) => Ok(Ok(mean_steps)),
            Ok((Ruling::Wrong(fault) | Ruling::Unreadable(fault), _)) => Ok(Err(fault)),
            Err(error) if is_about_answers(&error) => Ok(Err(error.to_string())),
            Err(error) => Err(error),
        }
    }
}

fn is_about_table(event: Event) -> bool {
    matches!(
        event,
        Event::TableStarted { .. } | Event::Level { .. } | Event::TableFinished
    )
}

/// Whether an error of grading is the fault of the solver's output. A mistake or a failed read
/// cannot be in the cases, since they have been read before.
fn is_about_answers(error: &Error) -> bool {
    error.is_mistake() || matches!(error, Error::TimeLimit(_) | Error::Read { .. })
}
