//! `solve`, `farthest` and `solvable`: a row of answers for each case of some files.

mod options;
mod plan;
mod task;

use std::io::Write;

pub use options::Run;
pub(super) use plan::{Form, Plan};

use super::Summary;
use super::inputs::Inputs;
use super::output::JobOutput;
use super::{EffortOption, Resources, keeps_notes};
use crate::base::{Observer, Result};
use crate::columns::{GoalHint, RowsFor};
use crate::engine::solver::{Context, Solver};
use crate::read::CaseFile;
use crate::write::Frame;

impl Run {
    /// Answers every case. The results go to `stream` unless the destination names a file.
    pub fn execute(
        &self,
        solver: &Solver,
        stream: &mut dyn Write,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let plan = Plan::new(self)?;
        let mut resources = Resources::new(solver.threads());
        if self.effort_or_default() != EffortOption::Optimal {
            // Approximate searches share the threads within a chunk, so it needs large boards for
            // each.
            resources.chunk_bytes *= resources.threads;
        }
        if plan.rows_for == RowsFor::SolutionBoards {
            // A case has dozens of rows, which must all fit in memory with the rest of its chunk.
            resources.chunk_bytes /= 32;
        }
        plan.execute(solver, stream, &resources, observer)
    }

    /// What each row is about, as a noun for the user.
    #[cfg(feature = "cli")]
    pub(crate) fn row_noun(&self) -> &'static str {
        if self.rows_for() == Ok(RowsFor::Cases) {
            "case"
        } else {
            "row"
        }
    }
}

impl Plan {
    pub(super) fn execute(
        &self,
        solver: &Solver,
        stream: &mut dyn Write,
        resources: &Resources,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let Run {
            input, destination, ..
        } = &self.options;
        let mut hints = self.hints.clone();
        hints.keeps_notes = self.rows_for == RowsFor::Cases && keeps_notes(input, self.format())?;
        let mut identity = self.identity()?;
        if destination.file.is_some() {
            identity.set_new_readings(input, &hints, resources, observer)?;
        }

        let prepare = |file: &CaseFile| {
            let task = self.task(file.name(), file.layout(), file.is_empty(), observer)?;
            let frame = Frame::of(task.writer.as_ref());
            Ok((task, frame))
        };
        let mut inputs = Inputs::new(input, hints, self.format(), &prepare, resources)?;
        let mut output = JobOutput::open(
            destination,
            stream,
            identity,
            &input.paths()?,
            resources,
            observer,
        )?;
        inputs.start_at(output.progress(), destination.shard);

        let goal_hint = GoalHint::default();
        let searches = output.searches.clone();
        let outcome = output.run(
            |observer| inputs.next(observer),
            |chunk, observer, emit| {
                let context = Context {
                    saved: Some(&searches),
                    ..chunk.context(observer)
                };
                self.answer(&chunk, solver, &goal_hint, context, emit)
            },
        );
        let summary = output.close(outcome)?;

        // A resumed run has seen only some of the boards.
        if summary.resumed_rows == 0
            && let Some(advice) = goal_hint.advice()
        {
            observer.warn(advice);
        }
        Ok(summary)
    }
}
