//! `verify`: a row of grades for each answer in someone's file.

mod by_id;
mod checker;
mod in_order;
mod joined_rows;
mod samples;
mod score;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use checker::Ruling;
pub use score::Score;

use super::Resources;
use super::output::{JobOutput, table_framing};
use crate::base::{Error, Event, Observer, Result};
use crate::columns::{GoalHint, GradeColumn, Template};
use crate::contest::Judge;
use crate::engine::grade::{Extraction, Grader, Requirement, Rubric};
use crate::engine::puzzle::Notation;
use crate::engine::solver::{Job, Solver};
use crate::read::{
    AnswerColumns, AnswerFile, AnswerOptions, CaseSide, ColumnError, CsvChoice, DataFile, Expected,
    Header, Hints, Input, JudgeRules, Layout, Records, STANDARD_INPUT, Strictness, TemplateReader,
    data_files, file_size,
};
use crate::run::Destination;
use crate::run::checkpoint::Identity;
use crate::write::Output;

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
    /// The cases.
    pub input: Input,
    /// The answers: judge text or a table. `None` for the cases' own columns.
    pub answers: Option<PathBuf>,
    /// Further files of answers, which need an `id_column`. Their columns may differ.
    pub more_answers: Vec<PathBuf>,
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
    /// Whether [`Self::check`] lets a contestant's output start with a byte order mark, as testlib does.
    pub skips_byte_order_mark: bool,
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
            input: Input {
                files: vec![cases],
                ..Input::default()
            },
            answers,
            more_answers: Vec::new(),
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
            skips_byte_order_mark: false,
        }
    }

    /// Grades every answer. The rows go to `stream` unless the destination names a file.
    pub fn execute(
        &self,
        solver: &Solver,
        stream: &mut dyn Write,
        observer: &dyn Observer,
    ) -> Result<Score> {
        let verification = Verification::new(self, Author::User, solver, observer)?;
        let format = self.destination.output(self.output)?;
        if format == Output::Judge {
            return Err(Error::Usage(
                "grades have no judge text: use a table, such as --to csv".into(),
            ));
        }
        let answers = verification.open_first_answers()?;
        let mut output = JobOutput::open(
            &self.destination,
            stream,
            verification.identity(format)?,
            &self.paths()?,
            &verification.resources,
            observer,
        )?;
        let outcome = match (&self.id_column, answers) {
            (None, answers) => verification.write_in_order(answers, format, &mut output),
            (Some(id), Some(answers)) => verification.write_by_id(id, answers, format, &mut output),
            (Some(_), None) => Err(Error::Usage(
                "--id-column joins two files: give the answers after the cases".into(),
            )),
        };
        let score = Score {
            summary: output.close(outcome.map(|()| table_framing(format)))?,
        };
        let goal_advice = verification
            .goal_hint
            .advice()
            .filter(|_| score.summary.resumed_rows == 0 && !score.is_perfect());
        goal_advice
            .iter()
            .chain(&score.advice())
            .for_each(|advice| observer.notice(Event::Warning(advice)));
        Ok(score)
    }

    /// The files of answers. A folder stands for its data files.
    fn answer_files(&self) -> Result<Vec<DataFile>> {
        let mut files = Vec::new();
        for path in self.answers.iter().chain(&self.more_answers) {
            files.extend(data_files(path)?);
        }
        Ok(files)
    }

    fn paths(&self) -> Result<Vec<PathBuf>> {
        let mut paths = self.input.paths()?;
        paths.extend(self.answer_files()?.into_iter().map(|file| file.path));
        Ok(paths)
    }

    /// Refuses files and options that cannot work together.
    fn check_options(&self) -> Result<()> {
        let refuse = |cause: &str| Err(Error::Usage(cause.into()));
        let paths = self.paths()?;
        let sizes: Vec<_> = paths
            .iter()
            .map(|path| file_size(path))
            .collect::<Result<_>>()?;
        if self.answer_files()?.len() > 1 && self.id_column.is_none() {
            return refuse(
                "several files of answers need --id-column, to say which case each answer is for",
            );
        }
        if paths
            .iter()
            .filter(|path| *path == Path::new(STANDARD_INPUT))
            .count()
            > 1
        {
            return refuse("two files of cases or answers cannot both be standard input");
        }
        let destination = &self.destination;
        let is_part =
            destination.shard.is_some() || (destination.resume && destination.is_unfinished());
        if is_part && sizes.len() > 1 && sizes.iter().all(Option::is_none) {
            return refuse("--resume and --shard need the cases or the answers in a regular file");
        }
        if self.template.is_some()
            && (self.answers.is_none() || self.named_columns().next().is_some())
        {
            return refuse(
                "with --template the answers are a second file, which has a line for each case and no columns",
            );
        }
        Ok(())
    }

    fn named_columns(&self) -> impl Iterator<Item = &String> {
        [&self.moves_column, &self.steps_column, &self.id_column]
            .into_iter()
            .flatten()
    }

    /// How the cases are read.
    fn hints(&self) -> Result<Hints> {
        let mut hints = self.input.hints()?;
        hints.paths.extend(self.named_columns().cloned());
        let is_parquet = self.destination.output(self.output)? == Output::Parquet;
        hints.keeps_notes =
            is_parquet && self.id_column.is_none() && self.input.data_files()?.len() == 1;
        hints.wants_judge_rules = JudgeRules {
            step_limit: self.max_steps.is_none(),
            requirement: self.require.is_none() && self.template.is_none(),
        };
        Ok(hints)
    }

    fn identity(&self, format: Output) -> Result<Identity> {
        let mut identity = Identity::of_command("verify");
        identity.set("--to", Some(format.name()));
        identity.set_input(&self.input, &names(&self.columns), self.notation)?;
        identity.set("--id-column", self.id_column.as_ref());
        let names_answer_files = self
            .columns_or_usual(false, false)
            .contains(&GradeColumn::AnswerFile);
        let answer_files = self.answer_files()?;
        let answer_names = Vec::from_iter(
            answer_files
                .iter()
                .map(|file| file.path.display().to_string()),
        );
        identity.set(
            "the list of answer files",
            names_answer_files.then(|| answer_names.join(" ")),
        );
        identity.set_folders("the names of the answers' folders", &answer_files);
        identity.set("--moves-column", self.moves_column.as_ref());
        identity.set("--steps-column", self.steps_column.as_ref());
        identity.set("--extract", self.extract.as_ref());
        identity.set(
            "--template",
            self.template.as_ref().map(|template| &template.source),
        );
        identity.set("--require", self.require.map(Requirement::name));
        identity.set_limits(self.max_steps, self.time_limit);
        Ok(identity)
    }

    /// The columns that were asked for, or else the usual ones. Those begin with what tells the rows apart:
    /// the case's number if it `needs_case`, and the reply's if the answers `have_lists`.
    fn columns_or_usual(&self, needs_case: bool, have_lists: bool) -> Vec<GradeColumn> {
        if !self.columns.is_empty() {
            return self.columns.clone();
        }
        let has_several_answer_files = !self.more_answers.is_empty()
            || self.answers.as_ref().is_some_and(|path| path.is_dir());
        let leading = [
            (GradeColumn::File, self.input.files.len() > 1),
            (GradeColumn::Case, needs_case),
            (GradeColumn::AnswerFile, has_several_answer_files),
            (GradeColumn::Sample, have_lists),
        ];
        let shown = leading.into_iter().filter(|(_, is_shown)| *is_shown);
        shown
            .map(|(column, _)| column)
            .chain(GradeColumn::USUAL)
            .collect()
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
        run.input
            .catalog()?
            .fixed()
            .map(|puzzle| puzzle.notation(run.notation))
            .transpose()?;
        run.check_options()?;
        let reader = |template| TemplateReader::new(template, author == Author::Contestant);
        Ok(Self {
            run,
            author,
            template: run.template.as_ref().map(reader).transpose()?,
            solver,
            resources: Resources::new(solver.threads()),
            observer,
            goal_hint: GoalHint::default(),
        })
    }

    fn identity(&self, format: Output) -> Result<Identity> {
        let run = self.run;
        let mut identity = run.identity(format)?;
        if run.destination.file.is_some() {
            identity.set_new_readings(&run.input, &run.hints()?, &self.resources, self.observer)?;
        }
        Ok(identity)
    }

    fn answer_options(&self) -> AnswerOptions<'_> {
        AnswerOptions {
            moves_column: self.run.moves_column.as_deref(),
            steps_column: self.run.steps_column.as_deref(),
            extracts: self.run.extract.is_some(),
            can_name_columns: self.author != Author::TimedSolver,
        }
    }

    fn open_first_answers(&self) -> Result<Option<AnswerFile>> {
        self.run
            .answer_files()?
            .first()
            .map(|file| self.open_answers(file))
            .transpose()
    }

    fn open_answers(&self, file: &DataFile) -> Result<AnswerFile> {
        let is_of_judge = self
            .run
            .input
            .format
            .is_some_and(|format| format.judge().is_some());
        let expected = match (&self.template, self.author) {
            (Some(template), _) => Expected::Template(template),
            (None, Author::Jury | Author::Contestant) if is_of_judge => Expected::JudgeText,
            _ => Expected::TableOrText {
                options: self.answer_options(),
                id_column: self.run.id_column.as_deref(),
                csv: CsvChoice {
                    delimiter: self.run.input.delimiter,
                    has_header: None,
                },
            },
        };
        let strictness = if self.author != Author::Contestant
            || matches!(expected, Expected::TableOrText { .. })
        {
            Strictness::Lenient(self.run.input.encoding)
        } else if self.run.skips_byte_order_mark {
            Strictness::PlainAfterMark
        } else {
            Strictness::Plain
        };
        AnswerFile::open(
            file,
            expected,
            strictness,
            &self.resources.disk,
            self.observer,
        )
    }

    /// Where the table `name` has its answers.
    fn answer_columns(
        &self,
        name: &str,
        header: &Header,
        first_records: &Records,
        cases: CaseSide,
    ) -> Result<AnswerColumns> {
        let options = self.answer_options();
        let in_table = |cause: ColumnError| Error::Usage(format!("{name}: {cause}"));
        if self.author == Author::User {
            let columns =
                AnswerColumns::choose(header, first_records, options, cases).map_err(in_table)?;
            if let Some(warning) = columns.warning(header) {
                self.observer
                    .notice(Event::Warning(&format!("{name}: {warning}")));
            }
            return Ok(columns);
        }
        let columns = AnswerColumns::find(header, options, cases).map_err(in_table)?;
        match cases {
            CaseSide::Apart(Some(cases))
                if self.author == Author::TimedSolver && header.includes(cases) =>
            {
                let names = header.plain_names();
                columns.without(|column| cases.find(&names[column]).is_some()).ok_or_else(|| {
                    Error::Usage(format!(
                        "{name} repeats the cases' columns, and adds none called moves, steps, result_moves or \
                         result_steps"
                    ))
                })
            }
            _ => Ok(columns),
        }
    }

    /// The rules for the cases in the file `name`: the options given, and its judge's rules for the rest.
    fn grader(&self, name: &str, layout: &Layout, is_judge_text: bool) -> Grader {
        let run = self.run;
        let max_steps = run
            .max_steps
            .unwrap_or(layout.judge_with_rules().and_then(Judge::max_steps));
        // A template is for another judge, whose cases only look like this one's.
        let judge = layout
            .judge_with_rules()
            .filter(|_| self.template.is_none());
        let require = run
            .require
            .or(judge.map(Judge::requirement))
            .unwrap_or(Requirement::Optimal);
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
        let job = self
            .template
            .as_ref()
            .map_or(Job::Solve, |template| template.job);
        grader.job = layout
            .format
            .judge()
            .filter(|_| is_judge_text)
            .map_or(job, Judge::job);
        if (run.require, run.max_steps) == (None, None) {
            grader.longest = judge.and_then(Judge::longest_solution).or(grader.longest);
        }
        grader
    }
}
