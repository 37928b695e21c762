//! `verify`: a row of grades for each answer in someone's file.
//!
//! The options are resolved into a `plan`. Then `in_order` or `by_id` reads the cases and the
//! answers, has `pairing` grade them, and writes the rows. `checker` reads as `in_order` does, and
//! gives one ruling in place of rows.

mod answer_files;
mod by_id;
mod checker;
mod grade_writer;
mod held_cases;
mod in_order;
mod joined_rows;
mod options;
mod pair_reader;
mod plan;
mod score;
mod task;

use std::io::Write;

pub(crate) use checker::{Ruling, TimedGrade};
pub use options::VerifyRun;
pub(super) use plan::RowLabels;
pub use score::Score;

use self::plan::{Author, Plan};
use super::Resources;
use super::output::JobOutput;
use crate::base::{Observer, Result};
use crate::columns::GoalHint;
use crate::engine::solver::Solver;

/// A run that is under way, with all that its parts share.
struct Verification<'a> {
    plan: Plan,
    solver: &'a Solver,
    resources: Resources,
    observer: &'a dyn Observer,
    /// It sees the boards, to advise the user if they seem to be meant for another goal.
    goal_hint: GoalHint,
}

impl VerifyRun {
    /// Grades every answer. The rows go to `stream` unless the destination names a file.
    pub fn execute(
        &self,
        solver: &Solver,
        stream: &mut dyn Write,
        observer: &dyn Observer,
    ) -> Result<Score> {
        let plan = Plan::new(self, Author::User)?;
        let verification = Verification::new(plan, solver, observer);
        let score = verification.write_rows(stream)?;

        // A resumed run has seen only some of the boards.
        if score.summary.resumed_rows == 0
            && !score.is_perfect()
            && let Some(advice) = verification.goal_hint.advice()
        {
            observer.warn(advice);
        }
        if let Some(advice) = score.notation_advice() {
            observer.warn(advice);
        }
        Ok(score)
    }
}

impl<'a> Verification<'a> {
    fn new(plan: Plan, solver: &'a Solver, observer: &'a dyn Observer) -> Self {
        Self {
            plan,
            solver,
            resources: Resources::new(solver.threads()),
            observer,
            goal_hint: GoalHint::default(),
        }
    }

    /// Opens the output, grades all the answers into it, and closes it.
    fn write_rows(&self, stream: &mut dyn Write) -> Result<Score> {
        let plan = &self.plan;
        let VerifyRun {
            input,
            destination,
            id_column,
            ..
        } = &plan.options;
        // A fault at the start of the answers is found before the output is touched.
        let first_answers = self.open_first_answers()?;
        let mut identity = plan.identity()?;
        // Only a run that writes a file can be resumed or merged, perhaps with rows of an earlier
        // release that read the same input differently.
        if destination.file.is_some() {
            identity.set_new_readings(input, &plan.hints, &self.resources, self.observer)?;
        }
        let mut output = JobOutput::open(
            destination,
            stream,
            identity,
            &plan.paths,
            &self.resources,
            self.observer,
        )?;
        let outcome = match (id_column, first_answers) {
            (Some(id), Some(answers)) => self.write_by_id(id, answers, &mut output),
            (_, answers) => self.write_in_order(answers, &mut output),
        };
        let summary = output.close(outcome)?;
        Ok(Score { summary })
    }
}
