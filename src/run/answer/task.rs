//! What a worker does with a chunk of cases: it parses them, has them answered, and writes their
//! rows.

use std::ops::Range;

use super::plan::{Form, Plan};
use crate::base::error::{ContentError, OutputError, TimeLimitError};
use crate::base::{Error, Result};
use crate::columns::{BatchJob, GoalHint, RecordBatch, RowsFor};
use crate::engine::solver::{Answer, Answers, Context, Job, Solver, Status};
use crate::read::Cases;
use crate::run::inputs::CaseChunk;
use crate::run::output::{Emit, OutputChunk};
use crate::run::{EffortOption, Limit};
use crate::write::{OwnRows, Writer};

/// How one input is answered and written.
pub(in crate::run) struct Task {
    pub(super) job: BatchJob,
    pub(in crate::run) writer: Box<dyn Writer>,
}

/// Cases of a chunk that follow each other, and whose searches have ended.
struct Answered<'a> {
    chunk: &'a CaseChunk<Task>,
    /// All the cases of the chunk, and their answers.
    cases: &'a Cases,
    answers: &'a Answers<'a>,
    /// The places of these among them.
    range: Range<usize>,
}

/// How many rows have each status.
type Counts = [(Status, u64); Status::ALL.len()];

impl Plan {
    /// Answers a chunk, and gives `emit` its rows as they are finished.
    pub(in crate::run) fn answer(
        &self,
        chunk: &CaseChunk<Task>,
        solver: &Solver,
        goal_hint: &GoalHint,
        context: Context,
        emit: Emit,
    ) -> Result<()> {
        let Task { job, writer } = &chunk.input.task;
        let cases = chunk.parse(job.size_check())?;
        chunk.check_own_columns(&cases, writer.as_ref())?;
        job.solve(solver, &cases.boards, context, &mut |answers, range| {
            let answered = Answered {
                chunk,
                cases: &cases,
                answers,
                range,
            };
            match self.rows_for {
                RowsFor::Cases => self.emit_cases(answered, emit),
                RowsFor::SolutionBoards => {
                    emit(answered.rows_of_solution_boards(solver, context)?);
                    Ok(())
                }
            }
        })?;
        // `farthest` has no goal.
        if self.options.job != Job::Farthest {
            goal_hint.see(&cases.boards);
        }
        Ok(())
    }

    /// Emits a row for each case. It is an error if the format has no words for one of them.
    fn emit_cases(&self, mut answered: Answered, emit: Emit) -> Result<()> {
        let counts = answered.counts();
        let Some(place) = answered.first_without_words(&counts) else {
            emit(answered.rows_of_cases(counts));
            return Ok(());
        };
        let chunk = answered.chunk;
        let error = self.no_words_for(
            &chunk.input.name,
            chunk.case(place),
            &answered.answers.get(place),
        );
        // The cases before one that ran out of time are kept for a run with a longer limit.
        if matches!(error, Error::TimeLimit(_)) {
            answered.range.end = place;
            emit(answered.rows_of_cases(answered.counts()));
        }
        Err(error)
    }

    /// The error for an `answer` that a judge's text or a template cannot say.
    fn no_words_for(&self, file: &str, case: u64, answer: &Answer) -> Error {
        let file = file.to_owned();
        if let Err(fault) = answer.board() {
            let cause = ContentError::BadCaseInJudgeText {
                cause: fault.cause.clone(),
            };
            return Error::Input {
                file,
                line: fault.line,
                cause,
            };
        }
        let status = answer.status().name();
        let has_no_solution = matches!(answer.status(), Status::Unsolvable | Status::OverLimit);
        if has_no_solution && matches!(self.form, Form::Template { .. }) {
            return OutputError::NoLineInTemplate { file, case, status }.into();
        }
        if answer.status() == Status::OverLimit {
            return OutputError::OverLimitInJudgeText { file, case }.into();
        }
        let is_optimal = self.options.effort_or_default() == EffortOption::Optimal;
        let time_limit = self.options.time_limit.and_then(Limit::most);
        let has_timed_out = time_limit.is_some_and(|limit| answer.seconds() >= limit.as_secs_f64());
        if !is_optimal && !has_timed_out {
            return OutputError::ApproximateInJudgeText { file, case, status }.into();
        }
        let may_approximate = is_optimal && self.options.job == Job::Solve;
        TimeLimitError::InJudgeText {
            file,
            case,
            status,
            may_approximate,
        }
        .into()
    }
}

impl Answered<'_> {
    fn counts(&self) -> Counts {
        let statuses: Vec<Status> = self
            .range
            .clone()
            .map(|place| self.answers.get(place).status())
            .collect();
        count_statuses(&statuses)
    }

    /// The place of the first case that the format has no words for. `counts` are those of all the
    /// cases.
    fn first_without_words(&self, counts: &Counts) -> Option<usize> {
        let writer = &self.chunk.input.task.writer;
        // Nearly always the counts show that all can be written, which saves a look at each case.
        let mut statuses = counts.iter().filter(|(_, count)| *count > 0);
        if statuses.all(|&(status, _)| writer.has_words_for(status, Some(u32::MAX))) {
            return None;
        }
        self.range.clone().find(|&place| {
            let answer = self.answers.get(place);
            !writer.has_words_for(answer.status(), answer.steps())
        })
    }

    /// A row for each case.
    fn rows_of_cases(&self, counts: Counts) -> OutputChunk {
        let Task { job, writer } = &self.chunk.input.task;
        let places: Vec<usize> = self.range.clone().collect();
        let results = job.to_batch(self.chunk.rows(self.cases, &places), self.answers);
        let own = OwnRows::Of {
            records: &self.cases.records,
            places: &places,
        };
        self.output(writer.rows(own, &results), counts)
    }

    /// A row for each board of each solution.
    fn rows_of_solution_boards(&self, solver: &Solver, context: Context) -> Result<OutputChunk> {
        let Task { job, writer } = &self.chunk.input.task;
        let cases = self.chunk.rows(self.cases, &[]);
        let mut results = RecordBatch::default();
        let mut places = Vec::new();
        let mut statuses = Vec::new();
        job.walk_solutions(
            solver,
            cases,
            self.answers,
            self.range.clone(),
            context,
            &mut |rows| {
                statuses.extend(rows.answers.iter().map(|answer| answer.status()));
                places.extend(rows.cases);
                results.append(rows.batch);
            },
        )?;
        let own = OwnRows::Of {
            records: &self.cases.records,
            places: &places,
        };
        Ok(self.output(writer.rows(own, &results), count_statuses(&statuses)))
    }

    /// The output for the `text` of rows that have these `counts`.
    fn output(&self, text: Vec<u8>, counts: Counts) -> OutputChunk {
        let (_, invalid) = counts[Status::Invalid as usize];
        let mut output = self
            .chunk
            .output_for(self.cases, self.range.clone(), invalid as usize);
        output.text = text;
        output.rows = counts.iter().map(|(_, count)| count).sum();
        output.counts = counts
            .iter()
            .map(|(status, count)| (status.name(), *count))
            .collect();
        output
            .counts
            .push(("nodes", self.answers.nodes(self.range.clone())));
        output
    }
}

fn count_statuses(statuses: &[Status]) -> Counts {
    // The compiler adds bytes a vector at a time, so each sum is over few enough statuses to fit
    // one.
    const PER_SUM: usize = 224;
    Status::ALL.map(|status| {
        let mut count = 0;
        for some in statuses.chunks(PER_SUM) {
            let sum: u8 = some.iter().map(|&other| u8::from(other == status)).sum();
            count += u64::from(sum);
        }
        (status, count)
    })
}
