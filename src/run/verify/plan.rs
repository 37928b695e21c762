//! The options of a [`VerifyRun`], checked and resolved.

use std::path::{Path, PathBuf};

use super::VerifyRun;
use crate::base::error::{AnswersError, OptionsError};
use crate::base::{Observer, OptionName, Result, message};
use crate::columns::{GradeColumn, Template};
use crate::contest::Judge;
use crate::engine::grade::{Grader, Requirement, Rubric, Wording};
use crate::read::{
    AnswerOptions, DataFile, Hints, JudgeRules, Layout, STANDARD_INPUT, TemplateReader, data_files,
    file_size,
};
use crate::run::identity::Identity;
use crate::run::{Limit, keeps_notes};
use crate::write::Output;

/// Whose answers are graded, which decides what counts as one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Author {
    /// Anyone whose answers a user has brought. The user is asked which column is meant if that is
    /// in doubt.
    User,
    /// A contest's jury. For a judge's cases, nothing but that judge's text is an answer.
    Jury,
    /// A contestant, who must write the judge's text exactly as its statement spells it.
    Contestant,
    /// A solver that `bench` times. Columns that it has only copied from the cases are no answers.
    TimedSolver,
}

impl Author {
    pub(super) fn wording(self) -> Wording {
        match self {
            Self::Contestant => Wording::Exact,
            Self::User | Self::Jury | Self::TimedSolver => Wording::Free,
        }
    }
}

/// What a run does, as far as that can be known before any input is read.
pub(super) struct Plan {
    /// The options, with the format filled in. A template has both its lines.
    pub(super) options: VerifyRun,
    pub(super) author: Author,
    /// The format of the grades.
    pub(super) format: Output,
    /// How the cases are read.
    pub(super) hints: Hints,
    /// How the answers are read, if they are the lines of a template.
    pub(super) template: Option<TemplateReader>,
    /// The files of answers. There are none if the answers are the cases' own columns, and several
    /// only in a join.
    pub(super) answer_files: Vec<DataFile>,
    /// Every file that is read: those of the cases, and then those of the answers.
    pub(super) paths: Vec<PathBuf>,
}

impl Plan {
    /// It is an error if the options and the files do not go together.
    pub(super) fn new(run: &VerifyRun, author: Author) -> Result<Self> {
        if let Some(puzzle) = run.input.catalog()?.fixed() {
            puzzle.notation(run.notation)?;
        }
        let template = Template::of_options(run.template.as_ref(), run.otherwise.as_ref())?;

        let mut paths = run.input.paths()?;
        let mut answer_files = Vec::new();
        for path in &run.answers {
            answer_files.extend(data_files(path)?);
        }
        paths.extend(answer_files.iter().map(|file| file.path.clone()));
        run.check_files(&paths, &answer_files)?;

        let template_reader = match &template {
            Some(_) if run.answers.is_empty() || !run.named_columns().is_empty() => {
                return Err(AnswersError::TemplateWithColumns.into());
            }
            Some(template) => Some(TemplateReader::new(template, author.wording())?),
            None => None,
        };
        let format = run.destination.output(run.output)?;
        if format == Output::Judge {
            return Err(OptionsError::NoJudgeText { job: "verify" }.into());
        }
        if run.id_column.is_some() && answer_files.is_empty() {
            return Err(AnswersError::NothingToJoin.into());
        }
        Ok(Self {
            options: VerifyRun {
                output: Some(format),
                template,
                otherwise: None,
                ..run.clone()
            },
            author,
            format,
            hints: run.hints(format)?,
            template: template_reader,
            answer_files,
            paths,
        })
    }

    /// All that the grades depend on, but for the contents of the inputs.
    pub(super) fn identity(&self) -> Result<Identity> {
        let mut identity = Identity::new("verify", &self.options);
        let columns = self.options.columns_or_usual(RowLabels::default());
        identity.set_input(&self.options.input, GradeColumn::name_case_files(&columns))?;
        if columns.contains(&GradeColumn::AnswerFile) {
            identity.set_file_names("the list of answer files", &self.answer_files);
        }
        identity.set_folders(
            "the hash of the names of the answers' folders",
            &self.answer_files,
        );
        Ok(identity)
    }

    pub(super) fn answer_options(&self) -> AnswerOptions<'_> {
        AnswerOptions {
            can_name_columns: self.author != Author::TimedSolver,
            ..self.options.answer_options()
        }
    }

    /// The grader for the cases in the file `name`. It has the options that were given, and the
    /// rules of the cases' judge for the rest.
    pub(super) fn grader(&self, name: &str, layout: &Layout, observer: &dyn Observer) -> Grader {
        let run = &self.options;
        let mut rubric = run.rubric();
        if run.max_steps.is_none() {
            rubric.max_steps = layout.judge_with_rules().and_then(Judge::max_steps);
        }
        if let Some(template) = &self.template {
            // A template is for another judge, whose cases only look like this one's.
            let mut grader = Grader::new(rubric);
            grader.job = template.job;
            return grader;
        }
        let judge = match layout.judge_with_rules() {
            Some(judge) if run.require.is_none() => judge,
            _ => return Grader::new(rubric),
        };

        rubric.require = judge.requirement();
        let is_guessed = run.input.format.is_none();
        if is_guessed && rubric.require == Requirement::Valid {
            let format = layout.format.name();
            observer.warn(message!(
                "{name} is read as {format}, whose judge takes longer solutions too: ",
                OptionName::Require,
                " sets the rule"
            ));
        }
        let mut grader = Grader::new(rubric);
        if run.max_steps.is_none()
            && let Some(longest) = judge.longest_solution()
        {
            grader.longest = Some(longest);
        }
        grader
    }
}

/// Which numbers the usual columns need, to tell their rows apart.
#[derive(Clone, Copy, Default)]
pub(in crate::run) struct RowLabels {
    /// The case's number.
    pub(in crate::run) case: bool,
    /// The reply's number in its list.
    pub(in crate::run) sample: bool,
}

impl VerifyRun {
    /// How answers are graded, unless the cases' judge lends its rules.
    pub(in crate::run) fn rubric(&self) -> Rubric {
        Rubric {
            require: self.require.unwrap_or(Requirement::Optimal),
            notation: self.notation,
            max_steps: self.max_steps.and_then(Limit::most),
            time_limit: self.time_limit.most(),
            extract: self.extract.clone(),
            credit: GradeColumn::credit_for(&self.columns),
        }
    }

    /// What a user has said about the columns that hold the answers.
    pub(in crate::run) fn answer_options(&self) -> AnswerOptions<'_> {
        AnswerOptions {
            moves_column: self.moves_column.as_deref(),
            steps_column: self.steps_column.as_deref(),
            extracts: self.extract.is_some(),
            can_name_columns: true,
        }
    }

    /// The names that are given for the columns of moves, step counts and ids.
    pub(in crate::run) fn named_columns(&self) -> Vec<&str> {
        let names = [&self.moves_column, &self.steps_column, &self.id_column];
        names.into_iter().flatten().map(String::as_str).collect()
    }

    /// The columns that were asked for, or else the usual ones. Those begin with what tells the
    /// rows apart.
    pub(in crate::run) fn columns_or_usual(&self, labels: RowLabels) -> Vec<GradeColumn> {
        if !self.columns.is_empty() {
            return self.columns.clone();
        }
        let mut columns = Vec::new();
        if self.input.files.len() > 1 {
            columns.push(GradeColumn::File);
        }
        if labels.case {
            columns.push(GradeColumn::Case);
        }
        if self.answers.len() > 1 || self.answers.iter().any(|path| path.is_dir()) {
            columns.push(GradeColumn::AnswerFile);
        }
        if labels.sample {
            columns.push(GradeColumn::Sample);
        }
        columns.extend(GradeColumn::USUAL);
        columns
    }

    /// Refuses files that are missing, or cannot be read together. `paths` are those of all the
    /// cases and answers.
    fn check_files(&self, paths: &[PathBuf], answer_files: &[DataFile]) -> Result<()> {
        let mut has_regular_file = false;
        for path in paths {
            has_regular_file |= file_size(path)?.is_some();
        }
        if answer_files.len() > 1 && self.id_column.is_none() {
            return Err(AnswersError::SeveralFilesWithoutId.into());
        }
        let standard_inputs = paths
            .iter()
            .filter(|path| *path == Path::new(STANDARD_INPUT));
        if standard_inputs.count() > 1 {
            return Err(AnswersError::TwoStandardInputs.into());
        }
        // A checkpoint has the digest of only one pipe.
        let destination = &self.destination;
        let is_part =
            destination.shard.is_some() || (destination.resumes() && destination.is_unfinished());
        if is_part && paths.len() > 1 && !has_regular_file {
            return Err(AnswersError::OnlyPipes.into());
        }
        Ok(())
    }

    /// How the cases are read, for grades in this `format`.
    fn hints(&self, format: Output) -> Result<Hints> {
        let mut hints = self.input.hints()?;
        for name in self.named_columns() {
            hints.paths.push(name.into());
        }
        hints.keeps_notes = self.id_column.is_none() && keeps_notes(&self.input, format)?;
        hints.wants_judge_rules = JudgeRules {
            step_limit: self.max_steps.is_none(),
            requirement: self.require.is_none() && self.template.is_none(),
        };
        Ok(hints)
    }
}
