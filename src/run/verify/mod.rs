//! `verify`: a row of grades for each answer in someone's file.

mod by_id;
mod checker;
mod in_order;
mod joined_rows;
mod options;
mod samples;
mod score;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use checker::Ruling;
pub use options::VerifyRun;
pub use score::Score;

use super::Resources;
use super::output::JobOutput;
use crate::base::{Error, Observer, Result};
use crate::columns::{GoalHint, GradeColumn, Template};
use crate::contest::Judge;
use crate::engine::grade::{Grader, Requirement};
use crate::engine::solver::{Job, Solver};
use crate::read::{
    AnswerColumns, AnswerFile, AnswerOptions, CaseSide, ColumnError, CsvChoice, DataFile, Expected,
    Header, Hints, JudgeRules, Layout, Records, STANDARD_INPUT, Strictness, TemplateReader,
    data_files, file_size,
};
use crate::run::identity::Identity;
use crate::write::Output;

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
            return Err(crate::base::error::OptionsError::NoJudgeText { job: "verify" }.into());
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
            summary: output.close(outcome)?,
        };
        // A resumed run has seen only some of the boards.
        if score.summary.resumed_rows == 0
            && !score.is_perfect()
            && let Some(advice) = verification.goal_hint.advice()
        {
            observer.warn(advice);
        }
        if let Some(advice) = score.advice() {
            observer.warn(advice);
        }
        Ok(score)
    }

    /// The files of answers. A folder stands for its data files.
    fn answer_files(&self) -> Result<Vec<DataFile>> {
        let mut files = Vec::new();
        for path in &self.answers {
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
            destination.shard.is_some() || (destination.resumes() && destination.is_unfinished());
        if is_part && sizes.len() > 1 && sizes.iter().all(Option::is_none) {
            return refuse("--resume and --shard need the cases or the answers in a regular file");
        }
        if self.template.is_some()
            && (self.answers.is_empty() || self.named_columns().next().is_some())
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
        let format = self.destination.output(self.output)?;
        hints.keeps_notes = self.id_column.is_none() && super::keeps_notes(&self.input, format)?;
        hints.wants_judge_rules = JudgeRules {
            step_limit: self.max_steps.is_none(),
            requirement: self.require.is_none() && self.template.is_none(),
        };
        Ok(hints)
    }

    /// All that grades in this `format` depend on, but for the contents of the inputs.
    fn identity(&self, format: Output) -> Result<Identity> {
        let resolved = Self {
            output: Some(format),
            template: Template::of_options(self.template.as_ref(), self.otherwise.as_ref())?,
            otherwise: None,
            ..self.clone()
        };
        let mut identity = Identity::new("verify", &resolved);
        let columns = self.columns_or_usual(false, false);
        let names_files =
            columns.contains(&GradeColumn::File) || columns.contains(&GradeColumn::Error);
        identity.set_input(&self.input, names_files)?;
        let answer_files = self.answer_files()?;
        if columns.contains(&GradeColumn::AnswerFile) {
            identity.set_file_names("the list of answer files", &answer_files);
        }
        identity.set_folders(
            "the hash of the names of the answers' folders",
            &answer_files,
        );
        Ok(identity)
    }

    /// The columns that were asked for, or else the usual ones. Those begin with what tells the rows apart:
    /// the case's number if it `needs_case`, and the reply's if the answers `have_lists`.
    pub(super) fn columns_or_usual(&self, needs_case: bool, have_lists: bool) -> Vec<GradeColumn> {
        if !self.columns.is_empty() {
            return self.columns.clone();
        }
        let has_several_answer_files =
            self.answers.len() > 1 || self.answers.iter().any(|path| path.is_dir());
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
        let template = Template::of_options(run.template.as_ref(), run.otherwise.as_ref())?;
        run.check_options()?;
        let reader = |template| TemplateReader::new(template, author == Author::Contestant);
        Ok(Self {
            run,
            author,
            template: template.as_ref().map(reader).transpose()?,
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
                    delimiter: self.run.input.delimiter.map(|letter| letter as u8),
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
                self.observer.warn(format!("{name}: {warning}"));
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
        let mut rubric = run.rubric();
        if run.max_steps.is_none() {
            rubric.max_steps = layout.judge_with_rules().and_then(Judge::max_steps);
        }
        // A template is for another judge, whose cases only look like this one's.
        let judge = layout
            .judge_with_rules()
            .filter(|_| self.template.is_none());
        if run.require.is_none()
            && let Some(judge) = judge
        {
            rubric.require = judge.requirement();
        }
        if rubric.require == Requirement::Valid && (run.input.format, run.require) == (None, None) {
            let format = layout.format.name();
            let message = format!(
                "{name} is read as {format}, whose judge takes longer solutions too: --require sets the rule"
            );
            self.observer.warn(message);
        }
        let mut grader = Grader::new(rubric);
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
