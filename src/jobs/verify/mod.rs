//! `verify`: a row of grades for each answer in someone's file.

mod by_id;
mod checker;
mod in_order;
mod key;
mod score;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use checker::Ruling;
pub use score::Score;

use super::Resources;
use super::output::{JobOutput, table_framing};
use crate::grade::Grader;
use crate::io::{
    AnswerColumns, AnswerFile, AnswerNames, CsvChoice, Expected, Header, Judge, Layout, Records,
    STANDARD_INPUT, TemplateReader, file_size,
};
use crate::pipeline::Identity;
use crate::results::GoalHint;
use crate::{
    Destination, Error, Event, Extraction, GradeColumn, Input, Job, Notation, Observer, Output, Requirement,
    Result, Rubric, Solver, Template,
};

/// Grades a file of answers against a file of cases.
///
/// ```
/// use slidemill::{Solver, VerifyRun};
///
/// let run = VerifyRun::new("data/eleven.in".into(), Some("data/eleven.ans".into()));
/// assert!(run.execute(&Solver::default(), &mut std::io::sink(), &())?.is_perfect());
/// # Ok::<(), slidemill::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifyRun {
    /// The cases, in one file.
    pub input: Input,
    /// The answers: judge text or a table. `None` for the cases' own columns.
    pub answers: Option<PathBuf>,
    /// The column that joins answers to cases, which are then all held in memory. With `None`, answers
    /// go with cases by their order, and both files are streamed.
    pub id_column: Option<String>,
    /// The column of the moves; `None` for `moves`, if there is one.
    pub moves_column: Option<String>,
    /// The column of the step counts; `None` for `steps`, if there is one.
    pub steps_column: Option<String>,
    /// How each answer is found in a longer reply; `None` if a cell is nothing but its answer.
    pub extract: Option<Extraction>,
    /// The form of the answers, if they are a line of text for each case and no judge's.
    pub template: Option<Template>,
    /// What makes a solution correct; `None` for the judge's own rule, or else optimal.
    pub require: Option<Requirement>,
    /// How the moves are written; `None` for each puzzle's usual way.
    pub notation: Option<Notation>,
    /// The step limit: `Some(None)` for none, and `None` for the input format's own.
    pub max_steps: Option<Option<u32>>,
    /// The longest search for one case. The default is a minute.
    pub time_limit: Option<Duration>,
    /// Where the grades go.
    pub destination: Destination,
    /// Their format, which is any table; `None` for what the destination's name says, or CSV.
    pub output: Option<Output>,
    /// Their columns; none for the usual ones.
    pub columns: Vec<GradeColumn>,
}

/// Whose answers are graded, which decides what counts as one.
#[derive(Clone, Copy, PartialEq)]
enum Author {
    User,
    /// A judge's cases take nothing but that judge's text.
    Jury,
    /// The same, and only as the judge's statement spells it.
    Contestant,
    /// A solver that `bench` times. Columns that it has only copied from the cases are no answers.
    TimedSolver,
}

/// A run, with all that its parts share.
struct Verification<'a> {
    run: &'a VerifyRun,
    author: Author,
    template: Option<TemplateReader>,
    solver: &'a Solver,
    resources: Resources,
    observer: &'a dyn Observer,
    goal_hint: GoalHint,
}

impl VerifyRun {
    /// A run that writes CSV to the caller's stream, with every default.
    pub fn new(cases: PathBuf, answers: Option<PathBuf>) -> Self {
        Self {
            input: Input { files: vec![cases], ..Input::default() },
            answers,
            id_column: None,
            moves_column: None,
            steps_column: None,
            extract: None,
            template: None,
            require: None,
            notation: None,
            max_steps: None,
            time_limit: Rubric::default().time_limit,
            destination: Destination::default(),
            output: None,
            columns: Vec::new(),
        }
    }

    /// Grades every answer. The rows go to `stream` unless the destination names a file.
    pub fn execute(&self, solver: &Solver, stream: &mut dyn Write, observer: &dyn Observer) -> Result<Score> {
        let (verification, format) =
            (Verification::new(self, Author::User, solver, observer)?, self.destination.output(self.output)?);
        if format == Output::Judge {
            return Err(Error::Usage("grades have no judge text: use a table, such as --to csv".into()));
        }
        let answers = verification.open_answers()?;
        let mut output = JobOutput::open(
            &self.destination,
            stream,
            self.identity(format),
            &self.paths(),
            &verification.resources,
            observer,
        )?;
        let outcome = match (&self.id_column, answers) {
            (None, answers) => verification.write_in_order(answers, format, &mut output),
            (Some(id), Some(answers)) => verification.write_by_id(id, answers, format, &mut output),
            (Some(_), None) => {
                Err(Error::Usage("--id-column joins two files: give the answers after the cases".into()))
            }
        };
        let score = Score { summary: output.close(outcome.map(|()| table_framing(format)))? };
        let goal_advice = verification
            .goal_hint
            .advice()
            .filter(|_| score.summary.resumed_rows == 0 && !score.is_perfect());
        goal_advice.iter().chain(&score.advice()).for_each(|advice| observer.notice(Event::Warning(advice)));
        Ok(score)
    }

    fn paths(&self) -> Vec<PathBuf> {
        [self.input.paths(), Vec::from_iter(self.answers.clone())].concat()
    }

    fn identity(&self, format: Output) -> Identity {
        let mut identity = Identity::of_command("verify");
        identity.set("--to", Some(format.name()));
        identity.set_input(&self.input, &names(&self.columns), self.notation);
        identity.set("--id-column", self.id_column.as_ref());
        identity.set("--moves-column", self.moves_column.as_ref());
        identity.set("--steps-column", self.steps_column.as_ref());
        identity.set("--extract", self.extract.as_ref());
        identity.set("--template", self.template.as_ref().map(|template| &template.source));
        identity.set("--require", self.require.map(Requirement::name));
        identity.set_limits(self.max_steps, self.time_limit);
        identity
    }

    /// The columns that were asked for, or else the usual ones after `leading`.
    fn columns_or_usual(&self, leading: Option<GradeColumn>) -> Vec<GradeColumn> {
        if self.columns.is_empty() {
            leading.into_iter().chain(GradeColumn::USUAL).collect()
        } else {
            self.columns.clone()
        }
    }
}

fn names(columns: &[GradeColumn]) -> Vec<&'static str> {
    columns.iter().map(|column| column.name()).collect()
}

impl<'a> Verification<'a> {
    /// Refuses options that cannot work, before any input is read.
    fn new(
        run: &'a VerifyRun,
        author: Author,
        solver: &'a Solver,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        run.input.catalog()?.fixed().map(|puzzle| puzzle.notation(run.notation)).transpose()?;
        let paths = run.paths();
        let sizes: Vec<_> = paths.iter().map(|path| file_size(path)).collect::<Result<_>>()?;
        let is_part =
            run.destination.shard.is_some() || (run.destination.resume && run.destination.is_unfinished());
        Err(Error::Usage(String::from(if run.input.files.len() > 1 {
            "verify takes one file of cases"
        } else if paths == [Path::new(STANDARD_INPUT); 2] {
            "the cases and the answers cannot both be standard input"
        } else if is_part && sizes == [None; 2] {
            "--resume and --shard need the cases or the answers in a regular file"
        } else if run.template.is_some()
            && (run.answers.is_none()
                || run.id_column.is_some()
                || run.moves_column.is_some()
                || run.steps_column.is_some())
        {
            "with --template the answers are a second file, which has a line for each case and no columns"
        } else {
            let reader = |template| TemplateReader::new(template, author == Author::Contestant);
            return Ok(Self {
                run,
                author,
                template: run.template.as_ref().map(reader).transpose()?,
                solver,
                resources: Resources::new(solver.threads()),
                observer,
                goal_hint: GoalHint::default(),
            });
        })))
    }

    fn answer_names(&self) -> AnswerNames<'_> {
        let has_options = self.author != Author::TimedSolver;
        AnswerNames {
            moves: self.run.moves_column.as_deref(),
            steps: self.run.steps_column.as_deref(),
            has_options,
        }
    }

    fn open_answers(&self) -> Result<Option<AnswerFile>> {
        let is_of_judge = self.run.input.format.is_some_and(|format| format.judge().is_some());
        let expected = match (&self.template, self.author) {
            (Some(template), _) => Expected::Template(template),
            (None, Author::Jury | Author::Contestant) if is_of_judge => Expected::JudgeText,
            _ => {
                let csv = CsvChoice { delimiter: self.run.input.delimiter, has_header: None };
                Expected::TableOrText(self.answer_names(), csv)
            }
        };
        let is_raw = self.author == Author::Contestant && !matches!(expected, Expected::TableOrText(..));
        let open = |path| AnswerFile::open(path, expected, is_raw, &self.resources.disk, self.observer);
        self.run.answers.as_deref().map(open).transpose()
    }

    /// Where the table `name` has its answers. It may be a copy of a table of `cases` with more columns.
    fn answer_columns(&self, name: &str, header: &Header, cases: Option<&Header>) -> Result<AnswerColumns> {
        let copied = cases.filter(|cases| self.author == Author::TimedSolver && header.includes(cases));
        let usual = |result: &str| {
            let is_taken = cases.is_some_and(|cases| cases.find(result).is_some());
            let column =
                header.find(result).filter(|_| !is_taken).or_else(|| header.latest_result(result))?;
            copied.is_none_or(|cases| cases.find(&header.plain_names()[column]).is_none()).then_some(column)
        };
        AnswerColumns::find(header, self.answer_names(), usual).map_err(|cause| match copied {
            Some(_) => Error::Usage(format!("{name} repeats the cases' columns, and adds none called moves, steps, result_moves or result_steps")),
            None => Error::Usage(format!("{name}: {cause}")),
        })
    }

    /// Warns if the usual columns are graded, though the table `name` seems to have replies in another.
    fn warn_of_replies(&self, name: &str, columns: AnswerColumns, header: &Header, rows: &Records) {
        if let Some(reply) =
            columns.likely_reply_column(header, rows).filter(|_| !self.answer_names().has_any())
        {
            let graded = columns.graded(header);
            let message = format!(
                "{name}: the column {graded} is graded; to grade {reply}, name it with --moves-column"
            );
            self.observer.notice(Event::Warning(&message));
        }
    }

    /// The rules for the cases in the file `name`: the options given, and its judge's rules for the rest.
    fn grader(&self, name: &str, layout: &Layout, is_judge_text: bool) -> Grader {
        let (run, judge) = (self.run, layout.format.judge());
        let max_steps = run.max_steps.unwrap_or(judge.and_then(Judge::max_steps));
        // A template is for another judge, whose cases only look like this one's.
        let judge = judge.filter(|_| self.template.is_none());
        let require = run.require.or(judge.map(Judge::requirement)).unwrap_or(Requirement::Optimal);
        if require == Requirement::Valid && (run.input.format, run.require) == (None, None) {
            let format = layout.format.name();
            let message = format!(
                "{name} is read as {format}, whose judge takes longer solutions too: --require sets the rule"
            );
            self.observer.notice(Event::Warning(&message));
        }
        let mut grader = Grader::new(Rubric {
            require,
            notation: run.notation,
            max_steps,
            time_limit: run.time_limit,
            extract: run.extract.clone(),
            columns: run.columns.clone(),
        });
        let job = self.template.as_ref().map_or(Job::Solve, |template| template.job);
        grader.job = judge.filter(|_| is_judge_text).map_or(job, Judge::job);
        if (run.require, run.max_steps) == (None, None) {
            grader.longest = judge.and_then(Judge::longest_solution).or(grader.longest);
        }
        grader
    }
}
