//! What the user has said about the cases to read.

use std::path::PathBuf;
use std::sync::Arc;

use crate::base::{Error, Result};
use crate::contest::Judge;
use crate::engine::grade::Requirement;
use crate::engine::puzzle::{Catalog, Goal, Shape};
use crate::engine::solver::Job;
use crate::read::folder::data_files;
use crate::read::{
    ColumnChoice, CsvChoice, DataFile, Encoding, Format, Header, STANDARD_INPUT, Table,
};

/// Files of cases, and what is known about them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Input {
    /// The files and folders, in order. None, or `-`, is standard input.
    pub files: Vec<PathBuf>,
    /// Their format; `None` to detect each one's.
    pub format: Option<Format>,
    /// The shape of every board; `None` to take each one's as written.
    pub shape: Option<Shape>,
    /// The goal. Any but [`Goal::Usual`] overrides a column of goals that is found.
    pub goal: Goal,
    /// The column of the boards, or a range such as `c0..c15` if each cell has its own; `None` to find it.
    pub board_column: Option<String>,
    /// The column of each case's own goal; `None` for the column `goal`, or else for a second column of boards
    /// with `goal`, `target` or `destination` in its name, if there is one.
    pub goal_column: Option<String>,
    /// How the blank is written, as for [`Catalog::with_blank`]; `None` for any of the usual ways.
    pub blank: Option<String>,
    /// Whether CSV has a header; `None` to detect it.
    pub header: Option<bool>,
    /// The ASCII character between the fields of CSV; `None` to detect it.
    pub delimiter: Option<u8>,
    /// The encoding of text that has no byte order mark.
    pub encoding: Encoding,
}

/// All that helps to tell how an input is to be read.
#[derive(Clone)]
pub(crate) struct Hints {
    pub(super) format: Option<Format>,
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) columns: ColumnChoice,
    pub(crate) csv: CsvChoice,
    pub(crate) encoding: Encoding,
    /// Whether each board is followed by its goal.
    pub(super) has_pairs: bool,
    /// The question that will be asked, which tells apart judges whose cases look alike.
    pub(crate) job: Job,
    /// Whether the answers are a judge's text, so that the cases are most likely that judge's.
    pub(crate) judge_text: JudgeText,
    pub(crate) wants_judge_rules: JudgeRules,
    /// The columns that JSON objects and Parquet must fit, if an earlier input has set them.
    pub(crate) keys: Option<Header>,
    /// Whether the output is Parquet with the rows of one file, so that the notes in that file's footer hold for it.
    pub(crate) keeps_notes: bool,
    /// The other columns that the user has named, which may be paths within JSON values.
    pub(crate) paths: Vec<String>,
    /// The input as a table, if it is Parquet.
    pub(super) parquet: Option<Table>,
    /// The input as a table with no columns yet, if it is a JSON object that holds the cases.
    pub(super) document: Option<Table>,
    /// The columns that the folders of the input's file name.
    pub(super) folders: Vec<(String, Option<String>)>,
}

/// Which rules of a judge a run would follow, because it has a use for them and no option overrides them.
#[derive(Clone, Copy, Default)]
pub(crate) struct JudgeRules {
    pub(crate) step_limit: bool,
    pub(crate) requirement: bool,
}

impl JudgeRules {
    /// Whether following them makes any difference for this judge.
    pub(super) fn matter_for(self, judge: &Judge) -> bool {
        (self.step_limit && judge.max_steps().is_some())
            || (self.requirement && judge.requirement() != Requirement::Optimal)
    }
}

/// What a run does with the text of a judge's answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum JudgeText {
    None,
    /// It grades such text, which can only tell apart judges that read the same cases.
    Graded,
    /// It writes such text, so the cases must be some judge's.
    Written,
}

impl Hints {
    /// The same for one file.
    pub(crate) fn for_file(&self, file: &DataFile) -> Self {
        let mut hints = Self {
            folders: file.columns.clone(),
            ..self.clone()
        };
        hints.columns.of_folders = file.columns.iter().map(|(name, _)| name.clone()).collect();
        hints
    }

    /// Whether the user has said that the cases are a judge's, if their format is one.
    pub(super) fn names_judge(&self) -> bool {
        self.format.is_some() || self.judge_text == JudgeText::Written
    }

    /// Whether `#` starts a comment.
    pub(super) fn has_comments(&self) -> bool {
        self.catalog.blank().is_none_or(|mark| !mark.contains('#'))
    }
}

impl Input {
    /// The files that are read, in order. A folder stands for its data files, at any depth.
    pub fn data_files(&self) -> Result<Vec<DataFile>> {
        if self.files.is_empty() {
            return Ok(vec![DataFile::new(STANDARD_INPUT.into())]);
        }
        let mut files = Vec::new();
        for input in &self.files {
            files.extend(data_files(input)?);
        }
        Ok(files)
    }

    pub(crate) fn paths(&self) -> Result<Vec<PathBuf>> {
        Ok(self
            .data_files()?
            .into_iter()
            .map(|file| file.path)
            .collect())
    }

    pub(crate) fn catalog(&self) -> Result<Catalog> {
        let goal = if self.goal == Goal::Next {
            Goal::Usual
        } else {
            self.goal.clone()
        };
        Ok(Catalog::new(self.shape.clone(), goal)?
            .with_blank(self.blank.as_deref().unwrap_or("0"))?)
    }

    /// The options that say how the text is written, with their values if they were given.
    pub(crate) fn spelling_options(&self) -> [(&'static str, Option<String>); 3] {
        [
            ("--blank", self.blank.clone()),
            (
                "--header",
                self.header
                    .map(|has_header| if has_header { "yes" } else { "no" }.into()),
            ),
            (
                "--delimiter",
                self.delimiter.map(|byte| char::from(byte).into()),
            ),
        ]
    }

    /// The goal as text, unless it is the usual one. A flat goal is drawn on the shape that it is given.
    pub(crate) fn goal_text(&self) -> Option<String> {
        match (
            &self.goal,
            self.catalog()
                .ok()
                .and_then(|catalog| catalog.fixed().cloned()),
        ) {
            (Goal::Usual, _) => None,
            (Goal::Drawn(_), Some(puzzle)) => Some(puzzle.to_string()),
            (goal, _) => Some(goal.to_string()),
        }
    }

    pub(crate) fn hints(&self) -> Result<Hints> {
        let has_one_goal = self.goal != Goal::Usual;
        if has_one_goal && self.goal_column.is_some() {
            return Err(Error::Usage(
                "--goal and --goal-column both say what the goal is: give one of them".into(),
            ));
        }
        if self
            .delimiter
            .is_some_and(|byte| !byte.is_ascii() || b"\"\r\n".contains(&byte))
        {
            return Err(Error::Usage(
                "--delimiter must be ASCII, and no quote or line break".into(),
            ));
        }
        let other_format = self
            .format
            .filter(|format| !matches!(format, Format::Csv | Format::Tsv));
        if let Some(format) =
            other_format.filter(|_| self.header == Some(true) || self.delimiter.is_some())
        {
            return Err(Error::Usage(format!(
                "--header and --delimiter are for CSV, and not for {}",
                format.name()
            )));
        }
        if let Some(format) = self.format.filter(|format| {
            (format.judge().is_some() || *format == Format::Counted) && self.blank.is_some()
        }) {
            return Err(Error::Usage(format!(
                "{} has a blank of its own: leave --blank out",
                format.name()
            )));
        }
        let delimiter = self
            .delimiter
            .or((self.format == Some(Format::Tsv)).then_some(b'\t'));
        Ok(Hints {
            csv: CsvChoice {
                has_header: self.header,
                delimiter,
            },
            encoding: self.encoding,
            parquet: None,
            format: self.format,
            catalog: self.catalog()?.into(),
            columns: ColumnChoice {
                board: self.board_column.clone(),
                goal: self.goal_column.clone(),
                has_one_goal,
                of_folders: Vec::new(),
            },
            has_pairs: self.goal == Goal::Next,
            job: Job::Solve,
            judge_text: JudgeText::None,
            wants_judge_rules: JudgeRules::default(),
            document: None,
            folders: Vec::new(),
            keys: None,
            keeps_notes: false,
            paths: Vec::new(),
        })
    }
}
