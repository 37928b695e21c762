//! Grades the answers of each timed run, as `verify` would.

use std::path::Path;

use super::benchmark::Benchmark;
use super::input::{Digest, TimedInput};
use crate::base::observer::Relay;
use crate::base::{Event, Observer, Result};
use crate::engine::grade::Requirement;
use crate::engine::solver::Solver;
use crate::run::{TimedGrade, VerifyRun};

/// Grades the outputs of the runs on one batch, and remembers those that have passed.
pub(super) struct OutputChecker<'a> {
    benchmark: &'a Benchmark,
    batch: &'a TimedInput,
    observer: &'a dyn Observer,
    /// An output that has passed is not graded again for the same or a looser requirement.
    passed: Vec<Passed>,
}

/// An output whose answers are all correct.
struct Passed {
    digest: Digest,
    require: Requirement,
    grade: TimedGrade,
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
        benchmark: &'a Benchmark,
        batch: &'a TimedInput,
        observer: &'a dyn Observer,
    ) -> Self {
        Self {
            benchmark,
            batch,
            observer,
            passed: Vec::new(),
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

    /// Grades every answer in an `output`.
    pub(super) fn grade(&mut self, output: &Path, require: Requirement) -> Result<TimedGrade> {
        let digest = Digest::of_file(output)?;
        let mut earlier = self.passed.iter();
        if let Some(passed) = earlier.find(|passed| passed.vouches_for(digest, require)) {
            return Ok(passed.grade.clone());
        }
        let mut grade = self.verify(output, require)?;
        match &mut grade.failure {
            // The path of a temporary file means nothing to the user.
            Some(failure) => *failure = failure.replace(&*output.to_string_lossy(), "output"),
            None => self.passed.push(Passed {
                digest,
                require,
                grade: grade.clone(),
            }),
        }
        Ok(grade)
    }

    fn verify(&self, output: &Path, require: Requirement) -> Result<TimedGrade> {
        let benchmark = self.benchmark;
        let mut run = VerifyRun::new(self.batch.path().into(), Some(output.into()));
        run.input = self.batch.input.clone();
        run.require = Some(require);
        run.template = benchmark.template.clone();
        run.otherwise = benchmark.otherwise.clone();
        run.time_limit = benchmark.time_limit.into();
        // The solver's tables are dropped before the next run needs the memory.
        let solver = Solver::new(benchmark.settings.clone());
        // A count of graded cases would stand still while runs are timed, so it is not shown.
        let observer = Relay::new(self.observer, is_about_table);
        run.check_timed(&solver, &observer)
    }
}

fn is_about_table(event: Event) -> bool {
    matches!(
        event,
        Event::TableStarted { .. } | Event::Level { .. } | Event::TableFinished
    )
}
