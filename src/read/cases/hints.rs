//! All that is known of an input before it is read.

use std::sync::Arc;

use super::Input;
use crate::base::Result;
use crate::base::error::OptionsError;
use crate::contest::Judge;
use crate::engine::grade::Requirement;
use crate::engine::puzzle::Catalog;
use crate::engine::solver::Job;
use crate::read::table::{DocumentChoice, ParquetChoice};
use crate::read::{ColumnChoice, CsvChoice, DataFile, Encoding, Format, Header, Table};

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
    /// Which rules the run would take from the judge, if the input is a judge's.
    pub(crate) wants_judge_rules: JudgeRules,
    /// The columns that JSON objects and Parquet must fit, if an earlier input has set them.
    pub(crate) keys: Option<Header>,
    /// Whether the output is Parquet with the rows of one file. The notes in that file's footer,
    /// which are its key-value metadata, then hold for the output too.
    pub(crate) keeps_notes: bool,
    /// The columns that the user has named besides those of boards and goals, such as that of the
    /// answers. Each may be a path within a JSON value, such as `meta.id`.
    pub(crate) paths: Vec<String>,
    /// The input as a table, if it is Parquet.
    pub(super) parquet: Option<Table>,
    /// The input as a table with no columns yet, if it is a JSON object that holds the cases.
    pub(super) document: Option<Table>,
    /// The name and the value of each column that the file's folders give it, as `depth=5/` does.
    pub(super) folders: Vec<(String, Option<String>)>,
}

/// Which rules of a judge a run would follow, because it has a use for them and no option overrides
/// them.
#[derive(Clone, Copy, Default)]
pub(crate) struct JudgeRules {
    /// Whether it would take the judge's limit on the steps of a solution.
    pub(crate) step_limit: bool,
    /// Whether it would take what the judge requires of an answer, such as that it is optimal.
    pub(crate) requirement: bool,
}

impl JudgeRules {
    /// Whether following them makes any difference for this judge.
    pub(super) fn matter_for(self, judge: &Judge) -> bool {
        let limits_steps = judge.max_steps().is_some();
        let has_own_requirement = judge.requirement() != Requirement::Optimal;
        (self.step_limit && limits_steps) || (self.requirement && has_own_requirement)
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
    /// These hints, with the columns that the folders of one file give it.
    pub(crate) fn for_file(&self, file: &DataFile) -> Self {
        let mut hints = self.clone();
        hints.folders = file.columns.clone();
        hints.columns.of_folders = file.columns.iter().map(|(name, _)| name.clone()).collect();
        hints
    }

    /// The names that the user has given for the columns of cases, of goals and of solutions.
    pub(super) fn named_columns(&self) -> impl Iterator<Item = &str> {
        let columns = &self.columns;
        let named = [
            &columns.board,
            &columns.scramble,
            &columns.goal,
            &columns.solutions,
        ];
        named.into_iter().filter_map(Option::as_deref)
    }

    /// The value that the file's folders give to the column `name`, in any letter case.
    pub(super) fn folder_value(&self, name: &str) -> Option<&str> {
        let mut columns = self.folders.iter();
        let (_, value) = columns.find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        value.as_deref()
    }

    /// What bears on the input's columns, if it is Parquet.
    pub(super) fn parquet_choice(&self) -> ParquetChoice<'_> {
        ParquetChoice {
            keys: self.keys.as_ref(),
            folders: &self.columns.of_folders,
            keeps_notes: self.keeps_notes,
        }
    }

    /// What bears on a JSON object that may hold the cases. It is `None` if the input is known to
    /// be something else, or if that object has been found.
    pub(super) fn document_choice(&self) -> Option<DocumentChoice<'_>> {
        let may_be_json = matches!(self.format, None | Some(Format::Json | Format::Jsonl));
        if !may_be_json || self.has_pairs || self.document.is_some() {
            return None;
        }
        Some(DocumentChoice {
            format: self.format,
            board_column: self.columns.of_cases(),
            catalog: &self.catalog,
        })
    }

    /// Whether a judge's format would be more than a guess: the user has named the format, or has
    /// asked for a judge's text as output.
    pub(super) fn names_judge(&self) -> bool {
        self.format.is_some() || self.judge_text == JudgeText::Written
    }

    /// Whether `#` starts a comment, as it does unless a cell is written with one.
    pub(super) fn has_comments(&self) -> bool {
        !self.catalog.vocabulary().uses('#')
    }
}

impl Input {
    /// How its files are to be read. It is an error if the options do not go together.
    pub(crate) fn hints(&self) -> Result<Hints> {
        self.check()?;
        let delimiter = match (self.delimiter, self.format) {
            (Some(letter), _) => Some(letter as u8),
            (None, Some(Format::Tsv)) => Some(b'\t'),
            (None, _) => None,
        };
        let catalog = self.catalog()?;
        if let Some(format) = self.format {
            format.check_tiles(catalog.fixed())?;
        }
        if self.format == Some(Format::Scramble) && catalog.fixed().is_none() {
            return Err(OptionsError::ScrambleWithoutPuzzle.into());
        }
        Ok(Hints {
            format: self.format,
            catalog: catalog.into(),
            columns: ColumnChoice {
                board: self.board_column.clone(),
                goal: self.goal_column.clone(),
                scramble: self.scramble_column.clone(),
                solutions: self.solutions.clone(),
                notation: self.notation,
                has_one_goal: self.puzzle.has_goal(),
                of_folders: Vec::new(),
            },
            csv: CsvChoice {
                has_header: self.header,
                delimiter,
            },
            encoding: self.encoding,
            has_pairs: self.puzzle.has_pairs(),
            job: Job::Solve,
            judge_text: JudgeText::None,
            wants_judge_rules: JudgeRules::default(),
            keys: None,
            keeps_notes: false,
            paths: Vec::new(),
            parquet: None,
            document: None,
            folders: Vec::new(),
        })
    }
}
