//! What the names and the first rows of a table show about each of its columns.
//!
//! A *run* is some neighbouring columns with one cell of a board in each. A table's *own* columns
//! are those that are not fields nested within another, as `meta.board` is.

use super::runs::{holds_board, is_valid, single_columns};
use super::{BOARD_NAMES, CaseColumns, ColumnChoice, Columns, overlap};
use crate::base::text::quoted;
use crate::engine::puzzle::{Catalog, Shape};
use crate::read::board::WrittenBoard;
use crate::read::scan::tile;
use crate::read::table::header::plain_name;
use crate::read::table::stated::{GOAL, PUZZLE, RowReader, StatedColumns};
use crate::read::{Header, Record, field_string};

/// The names and first rows of a table.
#[derive(Clone)]
pub(super) struct Evidence<'a> {
    pub(super) header: &'a Header,
    pub(super) rows: &'a [Record<'a>],
    pub(super) catalog: &'a Catalog,
    pub(super) choice: &'a ColumnChoice,
    /// The columns of the goals, once they are known, if each case has a goal in its row.
    pub(super) goals: Option<Columns>,
    /// The columns that may give the boards their shapes, wherever the boards turn out to be.
    shapes: StatedColumns,
}

impl<'a> Evidence<'a> {
    pub(super) fn new(
        header: &'a Header,
        rows: &'a [Record<'a>],
        catalog: &'a Catalog,
        choice: &'a ColumnChoice,
    ) -> Self {
        Self {
            header,
            rows,
            catalog,
            choice,
            goals: None,
            shapes: StatedColumns::of_shapes(header, &[]),
        }
    }

    /// The name of the first of some columns, as it is written.
    pub(super) fn name(&self, columns: &Columns) -> &[u8] {
        &self.header.names()[columns.start]
    }

    /// The name of the first of some columns, as it is compared.
    pub(super) fn plain_name(&self, columns: &Columns) -> String {
        plain_name(self.name(columns))
    }

    /// Some columns, for a message.
    pub(super) fn quoted(&self, columns: &Columns) -> String {
        let first = quoted(self.name(columns));
        if columns.len() == 1 {
            return first;
        }
        let last = quoted(&self.header.names()[columns.end - 1]);
        format!("{first}..{last}")
    }

    /// Each column by itself.
    pub(super) fn columns(&self) -> impl Iterator<Item = Columns> {
        single_columns(self.header.len())
    }

    /// The runs of at least four columns whose names differ only in their digits, such as `pos0`
    /// on.
    pub(super) fn numbered_runs(&self) -> Vec<Columns> {
        let are_alike = |one: &Vec<u8>, next: &Vec<u8>| {
            stem(one).is_some_and(|first| Some(first) == stem(next))
        };
        let mut runs = Vec::new();
        let mut start = 0;
        for names in self.header.names().chunk_by(are_alike) {
            if names.len() >= 4 {
                runs.push(start..start + names.len());
            }
            start += names.len();
        }
        runs
    }

    /// The columns that hold lists of tiles, which need not be valid boards.
    pub(super) fn board_like_columns(&self) -> Vec<Columns> {
        self.columns()
            .filter(|column| self.is_board_like(column))
            .collect()
    }

    /// Whether any row has a list of six tiles or more in a column. A blank must be among them,
    /// unless the column has a usual name for boards.
    fn is_board_like(&self, column: &Columns) -> bool {
        let mut written = WrittenBoard::new(self.catalog.vocabulary());
        self.rows.iter().any(|row| {
            !row.field(column.start).is_empty()
                && written.read(&row.text(column.start), None).is_ok()
                && written.tiles.len() >= 6
                && (written.tiles.contains(&0) || self.has_board_name(column))
        })
    }

    /// Whether a column has a usual name for boards. Of a nested field, only the last key counts.
    pub(super) fn has_board_name(&self, column: &Columns) -> bool {
        let name = self.plain_name(column);
        match name.rsplit_once('.') {
            Some((_, key)) if self.header.is_nested(column.start) => BOARD_NAMES.contains(&key),
            _ => BOARD_NAMES.contains(&name.as_str()),
        }
    }

    /// Whether some columns are not known to hold something else: the goals, the shapes or a
    /// folder's name.
    pub(super) fn may_hold_boards(&self, columns: &Columns) -> bool {
        let name = self.plain_name(columns);
        let are_goals = name == GOAL || overlap(columns, self.goals.as_ref());
        let names_shape = |row: &Record| {
            let text = row.text(columns.start);
            field_string(&text).parse::<Shape>().is_ok()
        };
        let are_shapes = name == PUZZLE && self.rows.iter().any(names_shape);
        let mut folders = self.choice.of_folders.iter();
        let is_of_folder = folders.any(|folder| folder.as_bytes() == self.name(columns));
        let solutions = self.choice.solutions.as_ref();
        let are_solutions = solutions.is_some_and(|column| column.as_bytes() == self.name(columns));
        !(are_goals || are_shapes || is_of_folder || are_solutions)
    }

    /// Leaves out the nested fields among some choices, unless there are no others.
    pub(super) fn prefer_own_columns(&self, choices: &mut Vec<Columns>) {
        let is_own = |columns: &Columns| !self.header.is_nested(columns.start);
        if choices.iter().any(is_own) {
            choices.retain(is_own);
        }
    }

    pub(super) fn is_mostly_valid(&self, columns: &Columns) -> bool {
        2 * self.count_valid(columns) > self.rows.len()
    }

    /// How many rows hold a valid board in these columns, by itself or with the goal and the shape
    /// that its row states.
    pub(super) fn count_valid(&self, columns: &Columns) -> usize {
        let case_columns = CaseColumns {
            goals: self.goals_in_reading_order(),
            stated: self.shapes.clone(),
            ..CaseColumns::of_boards(columns.clone().collect())
        };
        let mut reader = RowReader::new(self.catalog);
        let mut count = 0;
        for &row in self.rows {
            if holds_board(row, columns, self.catalog)
                || holds_board_of_stated_puzzle(row, &case_columns, &mut reader)
            {
                count += 1;
            }
        }
        count
    }

    /// The places of the goals' columns, which are none if the rows have no goals.
    pub(super) fn goals_in_reading_order(&self) -> Vec<usize> {
        match &self.goals {
            Some(goals) => self.in_reading_order(goals),
            None => Vec::new(),
        }
    }

    /// The places of a run's columns, in the order of the board's cells. Numbered columns are put
    /// in the order of their numbers, since a program that sorts its keys writes `c0`, `c1`, `c10`,
    /// `c11` and only later `c2`.
    pub(super) fn in_reading_order(&self, run: &Columns) -> Vec<usize> {
        self.in_order_of_numbers(run)
            .unwrap_or_else(|| run.clone().collect())
    }

    /// The places of a run's columns by the numbers in their names, if the names differ in nothing
    /// else and the numbers have no gap.
    fn in_order_of_numbers(&self, run: &Columns) -> Option<Vec<usize>> {
        let first_stem = stem(self.name(run));
        let mut numbered = Vec::new();
        for column in run.clone() {
            let name = &self.header.names()[column];
            if stem(name) != first_stem {
                return None;
            }
            numbered.push((only_number_in(name)?, column));
        }
        numbered.sort_unstable();
        let are_consecutive = numbered.is_sorted_by(|(number, _), (next, _)| number + 1 == *next);
        if !are_consecutive {
            return None;
        }
        Some(numbered.into_iter().map(|(_, column)| column).collect())
    }
}

/// Whether a row states a goal or a shape, and its board is valid for that.
fn holds_board_of_stated_puzzle(
    row: Record,
    columns: &CaseColumns,
    reader: &mut RowReader,
) -> bool {
    if row.field(columns.boards[0]).is_empty() || columns.has_only_board(row) {
        return false;
    }
    let case = reader.read(row, columns);
    case.is_ok_and(|(puzzle, tiles)| tiles.len() > 1 && is_valid(&puzzle, tiles))
}

/// A name without its digits, if it has any.
fn stem(name: &[u8]) -> Option<String> {
    if !name.iter().any(u8::is_ascii_digit) {
        return None;
    }
    Some(plain_name(name).replace(char::is_numeric, ""))
}

/// The number in a name, if it has just one.
fn only_number_in(name: &[u8]) -> Option<u32> {
    let numbers: Vec<&[u8]> = name
        .split(|byte| !byte.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .collect();
    match numbers[..] {
        [digits] => tile(digits),
        _ => None,
    }
}
