//! `solve`, `farthest` and `solvable`: a row of answers for each case of some files.

use std::io::Write;
use std::ops::Range;
use std::time::Duration;

use super::Resources;
use super::inputs::{CaseChunk, Inputs};
use super::output::{Emit, JobOutput, OutputChunk, Summary, table_framing};
use crate::base::{Error, Event, Observer, Result};
use crate::columns::{BatchJob, Column, GoalHint, StepRows, Template};
use crate::contest::Judge;
use crate::engine::puzzle::Notation;
use crate::engine::search::approximate::Effort;
use crate::engine::solver::{Answer, Answers, Context, Job, Query, Solver, Status};
use crate::read::{CaseFile, Cases, Hints, Input, JudgeText, Layout};
use crate::run::Destination;
use crate::run::checkpoint::Identity;
use crate::run::shard::Framing;
use crate::write::{Output, TableWriter};

/// A job over files of cases, streamed in bounded memory.
///
/// ```
/// use slidemill::{Job, Output, Run, Solver};
///
/// let mut run = Run::new(Job::Solve);
/// run.input.files.push("data/eleven.in".into());
/// run.output = Some(Output::Judge);
///
/// let mut text = Vec::new();
/// let summary = run.execute(&Solver::default(), &mut text, &())?;
/// assert!(summary.is_clean());
/// assert_eq!(text, std::fs::read("data/eleven.ans")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The question.
    pub job: Job,
    /// The cases.
    pub input: Input,
    /// Where the results go.
    pub destination: Destination,
    /// Their format; `None` for what the destination's name says, or CSV.
    pub output: Option<Output>,
    /// Their columns; none for the job's usual ones.
    pub columns: Vec<Column>,
    /// How moves are written; `None` for each puzzle's usual way.
    pub notation: Option<Notation>,
    /// The step limit: `Some(None)` for none, and `None` for the input format's own.
    pub max_steps: Option<Option<u32>>,
    /// The longest search for one case. The default is a minute.
    pub time_limit: Option<Duration>,
    /// The effort of an approximate search; `None` for optimal answers. Set `time_limit` to `None` with it,
    /// as the command does, if the answers are to be the same on every machine.
    pub effort: Option<Effort>,
    /// Whether a case has a row for each board of its solution, from its own to the goal.
    pub each_step: bool,
    /// A line of text for each case, in place of a table or a judge's text.
    pub template: Option<Template>,
}

/// How one input is answered.
pub(super) struct Task {
    job: BatchJob,
    writer: Writer,
}

enum Writer {
    Table(TableWriter),
    Judge(&'static Judge),
    Template(Template),
}

impl Writer {
    /// Whether it has words for a case with this status. `steps` gives those of its solution.
    #[inline]
    fn can_write(&self, status: Status, steps: impl FnOnce() -> Option<u32>) -> bool {
        match self {
            Self::Table(_) => true,
            Self::Judge(judge) => judge.can_write(status, steps),
            Self::Template(template) => template.line_for(status).is_some(),
        }
    }
}

impl Run {
    /// A run from standard input to the caller's stream, with every default.
    pub fn new(job: Job) -> Self {
        Self {
            job,
            input: Input::default(),
            destination: Destination::default(),
            output: None,
            columns: Vec::new(),
            notation: None,
            max_steps: None,
            time_limit: Query::default().time_limit,
            effort: None,
            each_step: false,
            template: None,
        }
    }

    /// Answers every case. The results go to `stream` unless the destination names a file.
    pub fn execute(
        &self,
        solver: &Solver,
        stream: &mut dyn Write,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let mut resources = Resources::new(solver.threads());
        // Approximate searches share the threads within a chunk, so it needs large boards for each.
        resources.chunk_bytes *= if self.effort.is_some() {
            resources.threads
        } else {
            1
        };
        // A case then has dozens of rows, which must all fit in memory with the rest of its chunk.
        resources.chunk_bytes /= if self.each_step { 32 } else { 1 };
        self.execute_with(solver, stream, &resources, observer)
    }

    pub(super) fn execute_with(
        &self,
        solver: &Solver,
        stream: &mut dyn Write,
        resources: &Resources,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let (mut hints, format) = self.checked_reading()?;
        hints.keeps_notes =
            format == Output::Parquet && !self.each_step && self.input.data_files()?.len() == 1;
        let mut identity = Identity::of_command(self.job.name());
        identity.set("--to", Some(format.name()));
        identity.set_input(&self.input, &self.asked_job()?.names(), self.notation)?;
        identity.set_limits(self.max_steps, self.time_limit);
        identity.set("--each-step", self.each_step.then_some("given"));
        identity.set(
            "--template",
            self.template.as_ref().map(|template| &template.source),
        );
        let effort = self
            .effort
            .map(|effort| format!("{effort} of slidemill {}", Effort::SOLUTIONS_SINCE));
        identity.set("--effort", effort);
        if self.destination.file.is_some() {
            identity.set_new_readings(&self.input, &hints, resources, observer)?;
        }

        let prepare = |file: &CaseFile| self.prepare(file.name(), file.layout(), format, observer);
        let mut inputs = Inputs::new(&self.input, hints, format, &prepare, resources)?;
        let mut output = JobOutput::open(
            &self.destination,
            stream,
            identity,
            &self.input.paths()?,
            resources,
            observer,
        )?;
        inputs.start_at(output.progress(), self.destination.shard);
        let (hint, searches) = (GoalHint::default(), output.searches.clone());
        let outcome = output.run(
            |observer| inputs.next(observer),
            |chunk, observer, emit| {
                let context = Context {
                    saved: Some(&searches),
                    ..chunk.context(observer)
                };
                self.answer(&chunk, solver, &hint, context, emit)
            },
        );
        let framing = match inputs
            .judge()
            .filter(|_| format == Output::Judge && self.template.is_none())
        {
            Some(judge) => Framing::Lines {
                lines: judge.lines_per_answer(),
                separated: judge.separates_answers,
            },
            None => table_framing(format),
        };
        let summary = output.close(outcome.map(|()| framing))?;
        hint.advice()
            .filter(|_| summary.resumed_rows == 0)
            .inspect(|advice| observer.notice(Event::Warning(advice)));
        Ok(summary)
    }

    /// How the inputs are to be read, and the format of the output. It is an error if the options are at odds.
    pub(super) fn checked_reading(&self) -> Result<(Hints, Output)> {
        let asked = self
            .output
            .or(self.template.as_ref().map(|_| Output::Judge));
        let (mut hints, format) = (self.input.hints()?, self.destination.output(asked)?);
        hints.job = self.job;
        if format == Output::Judge && self.template.is_none() {
            hints.judge_text = JudgeText::Written;
        }
        hints.wants_judge_rules.step_limit = self.job == Job::Solve && self.max_steps.is_none();
        let job = self.asked_job()?;
        hints
            .catalog
            .fixed()
            .map(|puzzle| job.check(puzzle))
            .transpose()?;
        self.check(format)?;
        Ok((hints, format))
    }

    /// The job with only those columns that the user has asked for.
    fn asked_job(&self) -> Result<BatchJob> {
        self.batch_job(
            &self
                .template
                .as_ref()
                .map_or(self.columns.clone(), Template::columns),
            None,
        )
    }

    /// Refuses options that do not go together.
    fn check(&self, format: Output) -> Result<()> {
        let has_own_layout = !self.columns.is_empty()
            || self.each_step
            || self
                .notation
                .is_some_and(|notation| notation != Notation::Blank);
        let lacks_steps = !self.columns.is_empty() && !self.columns.contains(&Column::Steps);
        let has_template = self.template.is_some();
        Err(Error::Usage(String::from(
            if has_template
                && (format != Output::Judge || !self.columns.is_empty() || self.each_step)
            {
                "--template says all that is written: leave out --to, --columns and --each-step"
            } else if format == Output::Judge && has_own_layout && !has_template {
                "judge text is fixed: --columns, --notation and --each-step need a table, such as --to csv"
            } else if self.each_step && self.destination.shard.is_some() && lacks_steps {
                "merge finds a case's rows by their steps: with --each-step and --shard, add steps to --columns"
            } else {
                return Ok(());
            },
        )))
    }

    fn batch_job(&self, columns: &[Column], max_steps: Option<u32>) -> Result<BatchJob> {
        let limits = Query {
            max_steps,
            time_limit: self.time_limit,
            effort: self.effort,
            ..Query::default()
        };
        let job = BatchJob::new(self.job, columns, self.notation, &limits)?;
        if self.each_step {
            job.with_each_step()
        } else {
            Ok(job)
        }
    }

    /// The task for an input, and the header that it gives the output.
    pub(super) fn prepare(
        &self,
        name: &str,
        layout: &Layout,
        format: Output,
        observer: &dyn Observer,
    ) -> Result<(Task, Vec<u8>)> {
        let judge = layout
            .format
            .judge()
            .filter(|judge| judge.job() == self.job);
        let with_rules = judge.and(layout.judge_with_rules());
        let max_steps = self
            .max_steps
            .unwrap_or(with_rules.and_then(Judge::max_steps));
        let job = |columns: &[Column]| self.batch_job(columns, max_steps);
        if let Some(template) = &self.template {
            return Ok((
                Task {
                    job: job(&template.columns())?,
                    writer: Writer::Template(template.clone()),
                },
                Vec::new(),
            ));
        }
        match (format, judge) {
            (Output::Judge, Some(judge)) => {
                // Many judges have 3x3 boards, and they ask different questions.
                if self.input.format.is_none()
                    && judge.shape().is_some_and(|shape| shape.cells() == 9)
                {
                    observer.notice(Event::Warning(&format!(
                        "{name} is answered for the judge {}, which is a guess: --from names a judge, and --template writes for any other",
                        judge.name
                    )));
                }
                Ok((
                    Task {
                        job: job(judge.columns())?,
                        writer: Writer::Judge(judge),
                    },
                    Vec::new(),
                ))
            }
            (Output::Judge, None) => Err(Error::Usage(format!(
                "{name} is read as {}, which has no judge text for {}: use --to csv, name its judge with --from, or give its words with --template",
                layout.format.name(),
                self.job.name()
            ))),
            _ => {
                let job = job(&self.columns_for(layout))?;
                let writer = TableWriter::new(format, layout.own_columns(), &job.names());
                let header = writer.header();
                Ok((
                    Task {
                        job,
                        writer: Writer::Table(writer),
                    },
                    header,
                ))
            }
        }
    }

    pub(super) fn columns_for(&self, layout: &Layout) -> Vec<Column> {
        if !self.columns.is_empty() {
            return self.columns.clone();
        }
        let has_own_columns = layout.table().is_some() && !self.each_step;
        let case_columns = [
            (Column::File, self.input.files.len() > 1),
            (Column::Case, !has_own_columns),
            (Column::Board, !has_own_columns && self.job != Job::Solvable),
        ];
        let shown = case_columns
            .into_iter()
            .filter_map(|(column, is_shown)| is_shown.then_some(column));
        shown
            .chain(self.job.answer_columns_with(self.effort))
            .collect()
    }

    pub(super) fn answer(
        &self,
        chunk: &CaseChunk<Task>,
        solver: &Solver,
        hint: &GoalHint,
        context: Context,
        emit: Emit,
    ) -> Result<()> {
        let Task { job, writer } = &chunk.input.task;
        let cases = chunk.parse(job.size_check())?;
        if let Writer::Table(writer) = writer {
            chunk.check_keys(&cases, writer)?;
        }
        job.solve(solver, &cases.boards, context, &mut |answers, range| {
            if let (Writer::Table(writer), true) = (writer, self.each_step) {
                let StepRows {
                    batch,
                    statuses,
                    cases: places,
                } = job.step_rows(
                    solver,
                    chunk.rows(&cases, &[]),
                    answers,
                    range.clone(),
                    context,
                )?;
                let text = writer.write_beside(&cases.records, &places, batch);
                emit(OutputChunk {
                    text,
                    ..counted(chunk, &cases, answers, range, count(&statuses))
                });
                return Ok(());
            }
            let mut statuses =
                Vec::from_iter(range.clone().map(|index| answers.get(index).status()));
            let mut counts = count(&statuses);
            // Nearly always the counts show that all can be written, which saves a look at each case.
            let is_safe =
                |&(status, count)| count == 0 || writer.can_write(status, || Some(u32::MAX));
            let is_unwritable =
                |(&status, index)| !writer.can_write(status, || answers.get(index).steps());
            let unwritable = match counts.iter().all(is_safe) {
                true => None,
                false => statuses.iter().zip(range.clone()).position(is_unwritable),
            };
            if let Some(written) = unwritable {
                statuses.truncate(written);
                counts = count(&statuses);
            }
            let end = range.start + statuses.len();
            let error = unwritable.map(|_| {
                self.unwritable_error(&chunk.input.name, chunk.case(end), &answers.get(end))
            });
            // The cases before one that ran out of time are kept for a run with a longer limit.
            if error
                .as_ref()
                .is_none_or(|error| matches!(error, Error::TimeLimit(_)))
            {
                let text = write(chunk, &cases, answers, range.start..end, &statuses);
                emit(OutputChunk {
                    text,
                    ..counted(chunk, &cases, answers, range.start..end, counts)
                });
            }
            error.map_or(Ok(()), Err)
        })?;
        if self.job != Job::Farthest {
            hint.see(&cases.boards);
        }
        Ok(())
    }

    /// The error for an answer that judge text has no words for.
    fn unwritable_error(&self, file: &str, case: u64, answer: &Answer) -> Error {
        let status = answer.status();
        let message = |advice| {
            format!(
                "{file}: case {case} is {status}, which judge text cannot say: {advice} or use --to csv"
            )
        };
        let has_timed_out = self
            .time_limit
            .is_some_and(|limit| answer.seconds() >= limit.as_secs_f64());
        match (answer.board(), status) {
            (Err(fault), _) => {
                let cause = format!(
                    "{}; judge text has no row for a bad case, but --to csv has",
                    fault.cause
                );
                Error::Input {
                    file: file.into(),
                    line: fault.line,
                    cause,
                }
            }
            (_, Status::Unsolvable | Status::OverLimit) if self.template.is_some() => {
                Error::Usage(format!(
                    "{file}: case {case} is {status}: give the line for such a case with --otherwise"
                ))
            }
            (_, Status::OverLimit) => Error::Usage(message("raise --max-steps")),
            _ if self.effort.is_some() && !has_timed_out => {
                Error::Usage(message("leave --effort out"))
            }
            _ if self.effort.is_some() || self.job != Job::Solve => {
                Error::TimeLimit(message("raise --time-limit"))
            }
            _ => Error::TimeLimit(message(
                "raise --time-limit, give up optimality with --effort",
            )),
        }
    }
}

/// The text for the cases in `range`, which have these `statuses`.
fn write(
    chunk: &CaseChunk<Task>,
    cases: &Cases,
    answers: &Answers,
    range: Range<usize>,
    statuses: &[Status],
) -> Vec<u8> {
    let (Task { job, writer }, indices) = (&chunk.input.task, Vec::from_iter(range.clone()));
    let batch = job.to_batch(chunk.rows(cases, &indices), answers);
    match writer {
        Writer::Table(writer) => writer.write_beside(&cases.records, &indices, batch),
        Writer::Judge(judge) => judge.write_answers(&batch, chunk.is_first_of_output(range.start)),
        Writer::Template(template) => template.write(&batch, statuses),
    }
}

/// How many rows have each status.
type Counts = [(Status, u64); Status::ALL.len()];

/// Sums that fit a byte are taken a vector at a time.
fn count(statuses: &[Status]) -> Counts {
    let among = |some: &[Status], status| {
        some.iter()
            .map(|&other| u8::from(other == status))
            .sum::<u8>()
    };
    Status::ALL.map(|status| {
        (
            status,
            statuses
                .chunks(224)
                .map(|some| u64::from(among(some, status)))
                .sum(),
        )
    })
}

/// The output for the cases in `range`, but for its text.
fn counted(
    chunk: &CaseChunk<Task>,
    cases: &Cases,
    answers: &Answers,
    range: Range<usize>,
    counts: Counts,
) -> OutputChunk {
    let (rows, invalid) = (
        counts.iter().map(|(_, count)| count).sum(),
        counts[Status::Invalid as usize].1,
    );
    let named = counts.map(|(status, count)| (status.name(), count));
    let counts = [&named[..], &[("nodes", answers.nodes(range.clone()))]].concat();
    OutputChunk {
        rows,
        counts,
        ..chunk.output_for(cases, range, invalid as usize)
    }
}
