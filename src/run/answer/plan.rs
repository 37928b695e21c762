//! The options of a [`Run`], checked and resolved.

use super::Run;
use super::task::Task;
use crate::base::error::{OptionsError, OutputError};
use crate::base::{Observer, OptionName, Result, Spelling, message};
use crate::columns::{BatchJob, Column, RowsFor, Template};
use crate::contest::Judge;
use crate::engine::search::approximate::Effort;
use crate::engine::solver::{Job, Query};
use crate::read::{Hints, JudgeText, Layout};
use crate::run::identity::Identity;
use crate::run::{EffortOption, Limit};
use crate::write::{Output, TemplateWriter, Writer};

/// What a run does, as far as that can be known before any input is read.
pub(in crate::run) struct Plan {
    /// The options with their defaults filled in. A template has both its texts, and has set the
    /// columns.
    pub(in crate::run) options: Run,
    pub(in crate::run) form: Form,
    pub(in crate::run) rows_for: RowsFor,
    pub(in crate::run) hints: Hints,
}

/// The form of the results.
pub(in crate::run) enum Form {
    Table(Output),
    /// The exact text of the input's judge.
    JudgeText,
    Template {
        template: Template,
        /// How many lines each case must have, if the output is a shard.
        fixed_lines: Option<usize>,
    },
}

impl Plan {
    /// It is an error if the options do not go together.
    pub(in crate::run) fn new(run: &Run) -> Result<Self> {
        let template = run.whole_template()?;
        let mut hints = run.case_input().hints()?;
        let format = match run.output {
            None if template.is_some() => Output::Judge,
            asked => run.destination.output(asked)?,
        };
        run.check_layout(format)?;

        let mut options = run.clone();
        options.input = run.case_input();
        options.output = Some(format);
        options.effort = Some(run.effort_or_default());
        options.time_limit = Some(run.query().time_limit.into());
        // That text is now a part of the template.
        options.otherwise = None;
        options.template = template.clone();
        if let Some(template) = &template {
            options.columns = template.columns();
        }
        // Each input gets a job of its own, so this one is made only for its checks.
        options.checked_job(&options.columns)?;

        let form = match (template, format) {
            (Some(template), _) => Form::Template {
                fixed_lines: run.lines_in_shard(&template)?,
                template,
            },
            (None, Output::Judge) => Form::JudgeText,
            (None, table) => Form::Table(table),
        };
        hints.job = run.job;
        hints.wants_judge_rules.step_limit = run.job == Job::Solve && run.max_steps.is_none();
        if matches!(form, Form::JudgeText) {
            hints.judge_text = JudgeText::Written;
        }
        Ok(Self {
            options,
            form,
            rows_for: run.rows_for()?,
            hints,
        })
    }

    pub(in crate::run) fn format(&self) -> Output {
        match self.form {
            Form::Table(format) => format,
            Form::JudgeText | Form::Template { .. } => Output::Judge,
        }
    }

    /// All that the results depend on, but for the contents of the inputs.
    pub(super) fn identity(&self) -> Result<Identity> {
        let options = &self.options;
        let mut identity = Identity::new(options.job.name(), options);
        identity.set_input(&options.input, self.names_files())?;
        // Version 0.1 wrote a `\n` as it stood, so its rows must not be mixed with these.
        if options.template.as_ref().is_some_and(Template::has_escapes) {
            identity.set(r"the meaning of \n", Some("a line break"));
        }
        match options.effort_or_default() {
            EffortOption::Optimal => identity.unset(OptionName::Effort),
            // Another release may find other solutions at a level.
            EffortOption::Level(level) => {
                let effort = format!("{level} of slidemill {}", Effort::SOLUTIONS_SINCE);
                identity.set(OptionName::Effort, Some(effort));
            }
            EffortOption::Auto => {}
        }
        Ok(identity)
    }

    /// Whether the results have the names of the input's files in them.
    pub(in crate::run) fn names_files(&self) -> bool {
        let Run { columns, input, .. } = &self.options;
        if columns.is_empty() {
            return input.files.len() > 1;
        }
        columns.contains(&Column::File) || columns.contains(&Column::Error)
    }

    /// The result columns of a table, for an input with this `layout`.
    pub(in crate::run) fn columns_for(&self, layout: &Layout) -> Result<Vec<Column>> {
        self.options.columns_or_usual(layout.table().is_some())
    }

    /// How the input `name`, which has this `layout`, is answered and written.
    pub(in crate::run) fn task(
        &self,
        name: &str,
        layout: &Layout,
        is_empty: bool,
        observer: &dyn Observer,
    ) -> Result<Task> {
        let (columns, writer): (Vec<Column>, Box<dyn Writer>) = match &self.form {
            Form::Table(format) => {
                let columns = self.columns_for(layout)?;
                let names: Vec<&str> = columns.iter().map(|column| column.name()).collect();
                (
                    columns,
                    format.table_writer(layout.own_columns().into(), &names)?,
                )
            }
            Form::JudgeText => {
                let judge = self.judge_to_write_for(name, layout, observer)?;
                (judge.columns().into(), Box::new(judge))
            }
            Form::Template {
                template,
                fixed_lines,
            } => {
                let mut writer = TemplateWriter::new(template).with_fixed_lines(*fixed_lines);
                // An empty input has no columns, and needs none.
                if !is_empty {
                    writer = writer.for_input(name, layout.own_columns())?;
                }
                (template.batch_columns(), Box::new(writer))
            }
        };
        let mut query = self.options.query();
        if self.options.max_steps.is_none()
            && let Some(judge) = layout.judge_with_rules()
            && judge.job() == self.options.job
        {
            query.max_steps = judge.max_steps();
        }
        let job = BatchJob::new(self.options.job, &columns, self.options.notation, &query)?;
        Ok(Task {
            job: job
                .with_rows_for(self.rows_for)
                .with_compact_moves(self.options.compact),
            writer,
        })
    }

    /// The judge of an input. It is an error if there is none that asks this run's question.
    fn judge_to_write_for(
        &self,
        name: &str,
        layout: &Layout,
        observer: &dyn Observer,
    ) -> Result<&'static Judge> {
        let job = self.options.job;
        let Some(judge) = layout.format.judge().filter(|judge| judge.job() == job) else {
            let format = layout.format.name();
            return Err(OutputError::NoJudge {
                file: name.into(),
                format,
                job: job.name(),
            }
            .into());
        };
        // Many judges have 3x3 boards, and they ask different questions.
        let is_3x3 = judge.shape().is_some_and(|shape| shape.cells() == 9);
        if is_3x3 && self.options.input.format.is_none() {
            observer.warn(message!(
                "{name} is answered for the judge ",
                judge.name,
                ", which is a guess: ",
                OptionName::From,
                " names a judge, and ",
                OptionName::Template,
                " writes for any other"
            ));
        }
        Ok(judge)
    }
}

impl Run {
    /// The same job for boards in memory, which are taken to be the rows of a table. A template
    /// adds a last column, `text`. The column `error` names options with this `spelling`.
    pub fn batch_job(&self, spelling: Spelling) -> Result<BatchJob> {
        if self.input.puzzle.has_pairs() {
            return Err(OptionsError::NextGoalWithoutFile.into());
        }
        self.input.check()?;
        let template = self.whole_template()?;
        let columns = self.columns_or_usual(true)?;
        let in_template = template.as_ref().map(Template::columns).unwrap_or_default();
        if columns.contains(&Column::File) || in_template.contains(&Column::File) {
            return Err(OptionsError::ColumnNeedsFiles {
                column: Column::File.name(),
            }
            .into());
        }
        let job = self.checked_job(&columns)?.with_spelling(spelling);
        match template {
            Some(template) => job.with_template(template),
            None => Ok(job),
        }
    }

    /// Its template with both its texts, if it has one.
    fn whole_template(&self) -> Result<Option<Template>> {
        let template = Template::of_options(self.template.as_ref(), self.otherwise.as_ref())?;
        Ok(template.map(|template| template.for_job(self.job)))
    }

    /// How many lines a `template` writes for each case, if the output is a shard. It is an error
    /// if that may differ.
    fn lines_in_shard(&self, template: &Template) -> Result<Option<usize>> {
        if self.destination.shard.is_none() {
            return Ok(None);
        }
        let catalog = self.input.catalog()?;
        let board_rows = catalog.fixed().map(|puzzle| puzzle.shape().rows());
        match template.lines_per_case(board_rows) {
            Some(lines) => Ok(Some(lines)),
            None => Err(OptionsError::ShardNeedsFixedLines.into()),
        }
    }

    /// The effort and the limits of each search. The judge of an input may yet lend its step limit.
    pub fn query(&self) -> Query {
        let mut query = self.effort_or_default().query(self.time_limit);
        query.max_steps = self.max_steps.and_then(Limit::most);
        query
    }

    /// The job for these `columns`. It is an error if it cannot fill them, or cannot take the
    /// puzzle that is named.
    fn checked_job(&self, columns: &[Column]) -> Result<BatchJob> {
        if self.shorten.is_some() && self.job != Job::Solve {
            return Err(OptionsError::OnlyForSolve {
                option: OptionName::Shorten,
                job: self.job.name(),
            }
            .into());
        }
        if self.shorten.is_some() {
            self.input.puzzle.check_single_moves(OptionName::Shorten)?;
        }
        let job = BatchJob::new(self.job, columns, self.notation, &self.query())?
            .with_compact_moves(self.compact);
        job.check_metric(self.input.puzzle.resolved_metric())?;
        if let Some(puzzle) = self.input.catalog()?.fixed() {
            job.check(puzzle)?;
        }
        Ok(job.with_rows_for(self.rows_for()?))
    }

    /// The columns that were asked for, or else the usual ones. Those begin with what tells the
    /// rows apart, unless the input `is_table` and its own columns do.
    fn columns_or_usual(&self, is_table: bool) -> Result<Vec<Column>> {
        if !self.columns.is_empty() {
            return Ok(self.columns.clone());
        }
        let mut columns = Vec::new();
        if self.input.files.len() > 1 {
            columns.push(Column::File);
        }
        if !is_table || self.rows_for()? == RowsFor::SolutionBoards {
            columns.push(Column::Case);
            // The boards of `solvable` may have millions of cells.
            if self.job != Job::Solvable {
                columns.push(Column::Board);
            }
        }
        let may_approximate = self.query().effort.is_some() || self.shorten.is_some();
        columns.extend(self.job.usual_columns(may_approximate));
        Ok(columns)
    }
}
