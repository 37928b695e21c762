//! The options of a [`VerifyRun`], checked and resolved.

use std::path::{Path, PathBuf};

use super::VerifyRun;
use crate::base::error::{AnswersError, OptionsError};
use crate::base::{Observer, OptionName, Result, message};
use crate::columns::{GradeColumn, Template};
use crate::contest::Judge;
use crate::engine::grade::{Grader, Requirement, Rubric, Wording};
use crate::engine::puzzle::Notation;
use crate::engine::solver::Job;
use crate::read::{
    AnswerOptions, DataFile, Hints, Input, JudgeRules, Layout, STANDARD_INPUT, TemplateReader,
    data_files, file_size,
};
use crate::run::identity::Identity;
use crate::run::{Limit, keeps_notes};
use crate::write::Output;

// The keys under which a run's identity records its answers. Checkpoints and shards store them, so
// they must not be reworded.
const ANSWER_FILES_KEY: &str = "the list of answer files";
const ANSWER_FOLDERS_KEY: &str = "the hash of the names of the answers' folders";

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
    /// How freely this author may spell moves and numbers.
    pub(super) fn wording(self) -> Wording {
        match self {
            Self::Contestant => Wording::Exact,
            Self::User | Self::Jury | Self::TimedSolver => Wording::Free,
        }
    }
}

/// What a run does, as far as that can be known before any input is read.
pub(super) struct Plan {
    /// The options, with the format filled in, and with the line of `otherwise` moved into
    /// `template`.
    pub(super) options: VerifyRun,
    pub(super) author: Author,
    /// The format of the grades.
    pub(super) format: Output,
    /// How the cases are read.
    pub(super) hints: Hints,
    /// How the answers are read, if they are the lines of a template.
    pub(super) template: Option<TemplateReader>,
    /// The files of answers. There are none if the answers are columns of the cases' table, and
    /// several only if they are joined to the cases by an id.
    pub(super) answer_files: Vec<DataFile>,
    /// Every file that is read: those of the cases, and then those of the answers.
    pub(super) paths: Vec<PathBuf>,
}

impl Plan {
    /// It is an error if the options and the files do not go together.
    pub(super) fn new(run: &VerifyRun, author: Author) -> Result<Self> {
        run.check_puzzle()?;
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
                input: run.case_input(),
                output: Some(format),
                template,
                // `Template::of_options` has made this line a part of `template`.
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
        // The names of files matter only if a column shows them. The labels are not known yet, but
        // any will do, as they add only the columns `case` and `sample`.
        let columns = self.options.columns_or_usual(RowLabels::default());
        let shows_case_files = GradeColumn::name_case_files(&columns);
        identity.set_input(&self.options.input, shows_case_files)?;
        if columns.contains(&GradeColumn::AnswerFile) {
            identity.set_file_names(ANSWER_FILES_KEY, &self.answer_files);
        }
        identity.set_folders(ANSWER_FOLDERS_KEY, &self.answer_files);
        Ok(identity)
    }

    /// What is known of the columns that hold the answers. `bench` has no options that name them,
    /// so its messages must not recommend any.
    pub(super) fn answer_options(&self) -> AnswerOptions<'_> {
        AnswerOptions {
            can_name_columns: self.author != Author::TimedSolver,
            ..self.options.answer_options()
        }
    }

    /// The grader for the cases in the file `name`, whose answers are to the question `job`. It has
    /// the options that were given, and the rules of the cases' judge for the rest.
    ///
    /// A judge may have one of two limits. A board that needs more than its `max_steps` counts as
    /// having no solution. Its `longest_solution` only fails answers that have more moves.
    pub(super) fn grader(
        &self,
        name: &str,
        layout: &Layout,
        job: Job,
        observer: &dyn Observer,
    ) -> Grader {
        let run = &self.options;
        let judge = layout.judge_with_rules();
        let mut rubric = run.rubric();
        if run.max_steps.is_none() {
            rubric.max_steps = judge.and_then(Judge::max_steps);
        }

        // Answers in a template are for another judge, whose cases only look like this one's.
        let judge_sets_requirement = run.require.is_none() && self.template.is_none();
        let mut longest_solution = None;
        if judge_sets_requirement && let Some(judge) = judge {
            rubric.require = judge.requirement();
            if run.max_steps.is_none() {
                longest_solution = judge.longest_solution();
            }
            let is_format_detected = run.input.format.is_none();
            if is_format_detected && rubric.require == Requirement::Valid {
                let format = layout.format.name();
                observer.warn(message!(
                    "{name} is read as {format}, whose judge takes longer solutions too: ",
                    OptionName::Require,
                    " sets the rule"
                ));
            }
        }
        Grader::for_job(rubric, job, longest_solution)
    }
}

/// Which numbers the usual columns need, to tell their rows apart.
#[derive(Clone, Copy, Default)]
pub(in crate::run) struct RowLabels {
    /// Whether they need `case`, the case's number.
    pub(in crate::run) case: bool,
    /// Whether they need `sample`, which numbers the replies of an answer that is a list of them.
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
            needs_optimum: self.columns.iter().any(|column| column.needs_optimum()),
            ..Rubric::default()
        }
    }

    /// What a user has said about the columns that hold the answers.
    pub(in crate::run) fn answer_options(&self) -> AnswerOptions<'_> {
        AnswerOptions {
            moves_column: self.moves_column.as_deref(),
            steps_column: self.steps_column.as_deref(),
            extracts: self.extract.is_some(),
            has_turns: self.turns,
            has_named_moves: self.may_have_named_moves(),
            can_name_columns: true,
        }
    }

    /// Whether its moves name tiles, and those may be words: as its goal has it, or as those of its
    /// cases may.
    fn may_have_named_moves(&self) -> bool {
        match self.input.catalog() {
            Ok(catalog) if self.input.puzzle.has_goal() => catalog.names().is_some(),
            _ => self.notation.is_some_and(Notation::has_tiles),
        }
    }

    /// Its input, with all that its other options say about the cases.
    pub fn case_input(&self) -> Input {
        Input {
            notation: self.notation,
            ..self.input.clone()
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

    /// Refuses a notation or a metric that does not suit the puzzle, if the options fix one puzzle
    /// for all the cases.
    fn check_puzzle(&self) -> Result<()> {
        if let Some(puzzle) = self.input.catalog()?.fixed() {
            // Only the error is wanted here. The grader asks again for each board.
            puzzle.notation(self.notation)?;
            puzzle.check_metric()?;
        }
        Ok(())
    }

    /// Refuses files that are missing, or cannot be read together. `paths` are those of all the
    /// cases and answers.
    fn check_files(&self, paths: &[PathBuf], answer_files: &[DataFile]) -> Result<()> {
        let mut pipes = 0;
        for path in paths {
            // A pipe has no size, and a missing file is an error.
            if file_size(path)?.is_none() {
                pipes += 1;
            }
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
        let destination = &self.destination;
        let is_shard_or_resumed =
            destination.shard.is_some() || (destination.resumes() && destination.is_unfinished());
        // Such a run must prove that it reads what the other parts of the run read. A checkpoint
        // has the digest of only one pipe. Pipes of cases can share one, but answers
        // that come from a pipe need it for themselves.
        let mut has_piped_answers = false;
        for file in answer_files {
            has_piped_answers |= file_size(&file.path)?.is_none();
        }
        if is_shard_or_resumed && pipes > 1 && has_piped_answers {
            return Err(AnswersError::OnlyPipes.into());
        }
        Ok(())
    }

    /// How the cases are read, for grades in this `format`.
    fn hints(&self, format: Output) -> Result<Hints> {
        let mut hints = self.case_input().hints()?;
        // These `paths` are not those of files. A column's name may be the path of a nested field,
        // such as `response.text`, which the reader then has to make a column of.
        for name in self.named_columns() {
            hints.paths.push(name.into());
        }
        // Notes are the metadata in a Parquet file's footer, such as pandas' index. They describe
        // that file's rows, so they do not hold for the rows of a join.
        hints.keeps_notes = self.id_column.is_none() && keeps_notes(&self.input, format)?;
        // The rules that `Plan::grader` would take from the cases' judge.
        hints.wants_judge_rules = JudgeRules {
            step_limit: self.max_steps.is_none(),
            requirement: self.require.is_none() && self.template.is_none(),
        };
        Ok(hints)
    }
}
