//! Finds the columns of a table that hold its boards, and any that hold their goals.
//!
//! The *stated* columns are those with fixed names, such as `goal` and `puzzle`, in which a row may
//! say what its goal or its shape is. A column is *awaited* if none of the first records of JSON
//! has it, though a later one may.

mod boards;
mod evidence;
mod goals;
mod runs;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use runs::holds_board;
pub(super) use runs::{find_board, is_board_size};

use super::header::plain_name;
use super::stated::{GOAL, PUZZLE, StatedColumns, columns_called, first_filled};
use super::{Header, Record};
use crate::base::OptionName;
use crate::base::error::CaseColumnsError;
use crate::engine::puzzle::{Catalog, Notation};
use evidence::Evidence;

/// The usual names of a column of boards.
pub(crate) const BOARD_NAMES: [&str; 10] = [
    "board",
    "state",
    "puzzle",
    "position",
    "tiles",
    "grid",
    "scramble",
    "start",
    "initial",
    "initial_state",
];

/// One column with a board in it, or a run of columns with a cell in each.
type Columns = Range<usize>;

/// Words in the name of a column of goals.
pub(crate) const GOAL_WORDS: [&str; 3] = ["goal", "target", "destination"];

/// Whether a name has a word for a goal in it.
pub(crate) fn is_named_like_goals(name: &[u8]) -> bool {
    let name = plain_name(name);
    GOAL_WORDS.iter().any(|word| name.contains(word))
}

/// Where a table has its cases. Each part is one column, or a column for each cell in reading
/// order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CaseColumns {
    /// The places of the boards' columns.
    pub(crate) boards: Vec<usize>,
    /// The places of the goals' columns. It is empty unless each case has a goal of its own.
    pub(crate) goals: Vec<usize>,
    /// The columns with fixed names, in which a row may state its goal or its shape.
    pub(super) stated: StatedColumns,
    /// The place of the column of solutions to shorten.
    pub(crate) solutions: Option<usize>,
    /// Whether the boards are written as scrambles, in one column.
    pub(crate) are_scrambles: bool,
    /// How scrambles and solutions are written.
    pub(crate) notation: Option<Notation>,
}

impl CaseColumns {
    pub(crate) fn of_boards(boards: Vec<usize>) -> Self {
        Self {
            boards,
            goals: Vec::new(),
            stated: StatedColumns::default(),
            solutions: None,
            are_scrambles: false,
            notation: None,
        }
    }

    /// The text of a record's own goal, or `None` if it has the default one.
    #[inline]
    pub(super) fn goal_of<'a>(&self, record: Record<'a>) -> Option<Cow<'a, [u8]>> {
        if self.has_guessed_or_named_goals() {
            return Some(record.joined(&self.goals));
        }
        first_filled(record, &self.stated.goal)
    }

    /// Whether the goals are in columns that are not called `goal`, and so were guessed or named by
    /// the user. Every row must then have a goal.
    #[inline]
    pub(crate) fn has_guessed_or_named_goals(&self) -> bool {
        !self.goals.is_empty() && self.stated.goal.is_empty()
    }

    /// Whether a record has nothing but its board to say what its case is.
    #[inline]
    pub(crate) fn has_only_board(&self, record: Record) -> bool {
        !self.has_guessed_or_named_goals() && self.stated.are_empty(record)
    }

    /// Every column that a case may depend on.
    pub(crate) fn all(&self) -> Vec<usize> {
        self.boards
            .iter()
            .chain(&self.goals)
            .copied()
            .chain(self.stated.columns())
            .chain(self.solutions)
            .collect()
    }
}

/// What the user has said about a table's columns. A name may be `FIRST..LAST`, for cells.
#[derive(Clone)]
pub(crate) struct ColumnChoice {
    pub(crate) board: Option<String>,
    pub(crate) goal: Option<String>,
    pub(crate) scramble: Option<String>,
    pub(crate) solutions: Option<String>,
    /// How scrambles and solutions are written.
    pub(crate) notation: Option<Notation>,
    /// Whether one goal was given for all cases, which overrides any column of goals that is found.
    pub(crate) has_one_goal: bool,
    /// The columns that the names of folders give, which are never taken for the boards.
    pub(crate) of_folders: Vec<String>,
}

impl ColumnChoice {
    /// The name of the column that has the cases, as boards or as scrambles, if it is given.
    pub(crate) fn of_cases(&self) -> Option<&str> {
        self.board.as_deref().or(self.scramble.as_deref())
    }

    /// The columns of a table with this `header` and these first `rows`.
    pub(crate) fn find(
        &self,
        header: &Header,
        rows: &[Record],
        catalog: &Catalog,
    ) -> Result<CaseColumns, CaseColumnsError> {
        let named_boards = match (&self.board, &self.scramble) {
            (Some(name), _) => Some(named_columns(header, OptionName::BoardColumn, name)?),
            (None, Some(name)) => {
                let column = named_column(header, OptionName::ScrambleColumn, name)?;
                Some(column..column + 1)
            }
            (None, None) => None,
        };
        if let Some(name) = &self.solutions {
            named_column(header, OptionName::Shorten, name)?;
        }
        // The goals are found first, because a board may be valid only with its own goal.
        let mut evidence = Evidence::new(header, rows, catalog, self);
        evidence.goals = match &self.goal {
            Some(name) => Some(named_columns(header, OptionName::GoalColumn, name)?),
            None => evidence.find_goals(named_boards.as_ref())?,
        };
        let boards = match named_boards {
            Some(boards) => boards,
            None => evidence.find_boards()?,
        };
        let boards = evidence.in_reading_order(&boards);
        let columns = self.with_stated(header, boards, evidence.goals_in_reading_order());
        let may_state_puzzle = !columns.goals.is_empty() || header.find(PUZZLE).is_some();
        if columns.are_scrambles && catalog.fixed().is_none() && !may_state_puzzle {
            return Err(CaseColumnsError::ScrambleWithoutPuzzle);
        }
        Ok(columns)
    }

    /// The columns of a table whose `boards` and `goals` have been found, with its stated columns.
    ///
    /// The goals come from one of three places: the user's one goal for all cases, the columns
    /// called `goal`, or `goals` if those have another name.
    pub(super) fn with_stated(
        &self,
        header: &Header,
        boards: Vec<usize>,
        mut goals: Vec<usize>,
    ) -> CaseColumns {
        let mut stated = StatedColumns::of_shapes(header, &boards);
        let mut called_goal = columns_called(GOAL, header, &boards);
        if self.has_one_goal {
            goals.clear();
        } else if goals.iter().all(|column| called_goal.contains(column)) {
            // The goals have no other name, so a row may have its goal in any column called `goal`.
            if self.goal.is_some() {
                // The one that the user has named is looked at first, as `false` sorts first.
                called_goal.sort_by_key(|column| !goals.contains(column));
            } else if goals.is_empty()
                && let Some(&column) = called_goal.iter().find(|&&at| !header.is_awaited(at))
            {
                goals.push(column);
            }
            stated.goal = called_goal;
        }
        CaseColumns {
            boards,
            goals,
            stated,
            solutions: self.solutions.as_ref().and_then(|name| header.find(name)),
            are_scrambles: self.scramble.is_some(),
            notation: self.notation,
        }
    }
}

/// The columns that the user has named with an `option`: one name, or `FIRST..LAST`.
fn named_columns(
    header: &Header,
    option: OptionName,
    name: &str,
) -> Result<Columns, CaseColumnsError> {
    if header.find(name).is_none()
        && let Some((first, last)) = name.split_once("..")
        && let Some(first) = header.find(first)
        && let Some(last) = header.find(last)
        && first <= last
    {
        return Ok(first..last + 1);
    }
    let column = named_column(header, option, name)?;
    Ok(column..column + 1)
}

/// The one column that the user has named with an `option`.
fn named_column(
    header: &Header,
    option: OptionName,
    name: &str,
) -> Result<usize, CaseColumnsError> {
    header
        .find(name)
        .ok_or_else(|| CaseColumnsError::NoSuchColumn {
            option,
            name: name.into(),
            listed: header.listed(),
        })
}

/// Whether some columns have one in common with the `others`, if there are any.
fn overlap(columns: &Columns, others: Option<&Columns>) -> bool {
    others.is_some_and(|others| columns.start < others.end && others.start < columns.end)
}
