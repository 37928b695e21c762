//! The options that say what the cases are, and how they are written.

use std::path::PathBuf;

use crate::base::Result;
use crate::base::error::OptionsError;
use crate::base::names::{is_default, serialize_as_text};
use crate::engine::puzzle::{Catalog, Goal, Notation};
use crate::read::{DataFile, Encoding, Format, PuzzleOptions, STANDARD_INPUT, data_files};

/// Files of cases, and what is known about them. Each field is an option of the command, with its
/// help.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Input {
    /// The files and folders, in order. With none, or with `-`, standard input is read.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub files: Vec<PathBuf>,

    /// The input's format. Names such as hdu3095 are those of judges, which are programming contest
    /// problems [default: detected from the content]
    #[cfg_attr(feature = "cli", arg(long = "from", value_name = "FORMAT"))]
    #[cfg_attr(feature = "cli", arg(value_parser = crate::base::names::one_of::<Format>(Format::NAMES)))]
    #[serde(rename = "from")]
    pub format: Option<Format>,

    /// The shape and the goal of every board.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub puzzle: PuzzleOptions,

    /// The column that holds the boards, or FIRST..LAST if each cell has a column of its own. A
    /// nested field is named with dots, as in metadata.puzzle [default: found from the first rows]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub board_column: Option<String>,

    /// The column that holds each case as a scramble, which is the moves that lead to its board from
    /// the goal
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub scramble_column: Option<String>,

    /// The column that holds each case's own goal. In lines or grid input, --goal next takes every
    /// second board for the goal of the one before [default: the column goal, or else a second
    /// column of boards with goal, target or destination in its name]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub goal_column: Option<String>,

    /// How the blank is written. The tiles may then count from 0 [default: 0, x or _, or else on a
    /// board with no 0 its count of cells, -1, -, __, *, B, null or None]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "MARK", allow_hyphen_values = true)
    )]
    pub blank: Option<String>,

    /// Whether the first row of CSV names its columns [default: detected from the content]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "yes|no", hide_possible_values = true)
    )]
    #[cfg_attr(feature = "cli", arg(value_parser = clap::builder::BoolishValueParser::new()))]
    #[serde(serialize_with = "as_yes_or_no")]
    pub header: Option<bool>,

    /// The character between the fields of CSV, or the word tab [default: detected from the
    /// content]
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHARACTER", value_parser = parse_delimiter))]
    pub delimiter: Option<char>,

    /// The encoding of text that has no byte order mark, such as gbk, windows-1252 or utf-16le
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "NAME", default_value = "utf-8")
    )]
    #[serde(skip_serializing_if = "is_default")]
    pub encoding: Encoding,

    /// The column of solutions that `solve` is to shorten.
    /// [`Run::case_input`](crate::Run::case_input) sets it.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) solutions: Option<String>,

    /// How scrambles and those solutions are written. A job's own option sets it.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) notation: Option<Notation>,
}

serialize_as_text!(Encoding);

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

    /// The path of each of the [`Self::data_files`].
    pub(crate) fn paths(&self) -> Result<Vec<PathBuf>> {
        let files = self.data_files()?;
        Ok(files.into_iter().map(|file| file.path).collect())
    }

    /// The puzzles of its boards, unless they have goals or shapes of their own.
    pub fn catalog(&self) -> Result<Catalog> {
        self.puzzle.catalog_of_input(self.blank.as_deref())
    }

    /// The goal in one spelling, however the user wrote it, or `None` if it is the usual one. A
    /// goal that is written with no rows is drawn on the shape that it is given.
    pub(crate) fn goal_text(&self) -> Result<Option<String>> {
        if self.puzzle.has_pairs() {
            return Ok(self.puzzle.goal.as_ref().map(ToString::to_string));
        }
        Ok(match self.puzzle.resolved_goal(self.blank.as_deref())? {
            Goal::Usual => None,
            Goal::Drawn(_) => self.catalog()?.fixed().map(ToString::to_string),
            named => Some(named.to_string()),
        })
    }

    /// Refuses options that do not go together.
    pub(crate) fn check(&self) -> Result<(), OptionsError> {
        if self.puzzle.has_goal() && self.goal_column.is_some() {
            return Err(OptionsError::TwoGoals);
        }
        if self.scramble_column.is_some() && self.board_column.is_some() {
            return Err(OptionsError::BoardsAndScrambles);
        }
        if self.scramble_column.is_some() && self.format == Some(Format::Scramble) {
            return Err(OptionsError::ScramblesInLinesAndColumn);
        }
        if let Some(delimiter) = self.delimiter
            && (!delimiter.is_ascii() || matches!(delimiter, '"' | '\r' | '\n'))
        {
            return Err(OptionsError::UnusableDelimiter);
        }
        let Some(format) = self.format else {
            return Ok(());
        };
        let has_csv_options = self.header == Some(true) || self.delimiter.is_some();
        if has_csv_options && !matches!(format, Format::Csv | Format::Tsv) {
            return Err(OptionsError::OnlyForCsv {
                format: format.name(),
            });
        }
        if format.has_only_numbers() && self.blank.is_some() {
            return Err(OptionsError::FixedBlank {
                format: format.name(),
            });
        }
        Ok(())
    }
}

fn as_yes_or_no<S: serde::Serializer>(
    answer: &Option<bool>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match answer {
        Some(true) => serializer.serialize_str("yes"),
        Some(false) => serializer.serialize_str("no"),
        None => serializer.serialize_none(),
    }
}

#[cfg(feature = "cli")]
fn parse_delimiter(text: &str) -> Result<char, crate::base::error::ValueError> {
    if text == "\\t" || text.eq_ignore_ascii_case("tab") {
        return Ok('\t');
    }
    match text.as_bytes() {
        [byte] => Ok(char::from(*byte)),
        _ => Err(crate::base::error::ValueError::NotDelimiter),
    }
}
