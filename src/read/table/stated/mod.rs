//! What a row says about its board in the columns that have fixed names: its goal and its shape.
//!
//! A *path* names a value within a record of JSON, as `meta.goal` does. The *sides* of a board are
//! its numbers of rows and of columns.

mod row_reader;

use std::borrow::Cow;

pub(crate) use row_reader::RowReader;

use super::{Header, Record};
use crate::engine::puzzle::Shape;
use crate::read::scan::tile;

pub(crate) const GOAL: &str = "goal";
pub(crate) const PUZZLE: &str = "puzzle";
/// The names for the number of a board's rows, and for that of its columns.
pub(super) const SIDES: [[&str; 2]; 2] = [["rows", "cols"], ["height", "width"]];

/// The places of the columns with fixed names. A name may have several, because JSON objects can
/// differ in the letter case of a key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct StatedColumns {
    pub(super) goal: Vec<usize>,
    puzzle: Vec<usize>,
    /// Each pair of the [`SIDES`] that the table has both of.
    sides: Vec<SideColumns>,
}

/// The places of the columns with a board's number of rows, and with its number of columns.
#[derive(Clone, Debug, PartialEq, Eq)]
struct SideColumns {
    rows: Vec<usize>,
    cols: Vec<usize>,
}

/// The usual names of an object that describes a case. A goal or a shape is not looked for in other
/// objects, unless they hold the board. They may hold an answer, which must not choose the goal
/// that it is graded against.
const METADATA_NAMES: [&str; 10] = [
    "meta",
    "metadata",
    "info",
    "extra_info",
    "config",
    "configuration",
    "params",
    "parameters",
    "settings",
    "spec",
];

/// The paths at which a name is looked for, in order: beside the boards if they are nested in an
/// object, at the top, and within an object of metadata.
fn paths_of(name: &str, header: &Header, boards: &[usize]) -> Vec<String> {
    let board_parent = parent_of(boards, header);
    let mut paths = Vec::new();
    if let Some(parent) = &board_parent {
        paths.push(format!("{parent}.{name}"));
    }
    paths.push(name.into());
    for parent in METADATA_NAMES {
        if header.has_fields_within(parent) && board_parent.as_deref() != Some(parent) {
            paths.push(format!("{parent}.{name}"));
        }
    }
    paths
}

/// The path of the object that the boards are nested in, if they are in one.
fn parent_of(boards: &[usize], header: &Header) -> Option<String> {
    let &column = boards.first()?;
    if !header.is_nested(column) {
        return None;
    }
    let path = String::from_utf8_lossy(&header.names()[column]);
    let (parent, _) = path.rsplit_once('.')?;
    Some(parent.into())
}

/// Every path that may say something about boards in these columns.
pub(super) fn stated_paths(header: &Header, boards: &[usize]) -> Vec<String> {
    let names = [GOAL, PUZZLE].iter().chain(SIDES.as_flattened());
    names
        .flat_map(|name| paths_of(name, header, boards))
        .collect()
}

/// The columns besides those of the `boards` that have a fixed name, at any of its paths.
pub(super) fn columns_called(name: &str, header: &Header, boards: &[usize]) -> Vec<usize> {
    paths_of(name, header, boards)
        .iter()
        .flat_map(|path| header.find_all(path))
        .filter(|column| !boards.contains(column))
        .collect()
}

impl StatedColumns {
    /// The columns that may give a shape to the boards in the columns `boards`. `goal` is left
    /// empty.
    pub(super) fn of_shapes(header: &Header, boards: &[usize]) -> Self {
        let mut sides = Vec::new();
        for [rows_name, cols_name] in SIDES {
            let rows = columns_called(rows_name, header, boards);
            let cols = columns_called(cols_name, header, boards);
            if !rows.is_empty() && !cols.is_empty() {
                sides.push(SideColumns { rows, cols });
            }
        }
        Self {
            goal: Vec::new(),
            puzzle: columns_called(PUZZLE, header, boards),
            sides,
        }
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = usize> {
        let sides = self
            .sides
            .iter()
            .flat_map(|pair| pair.rows.iter().chain(&pair.cols));
        self.goal.iter().chain(&self.puzzle).chain(sides).copied()
    }

    /// Whether a record has nothing in any of them.
    #[inline]
    pub(super) fn are_empty(&self, record: Record) -> bool {
        self.columns().all(|column| record.field(column).is_empty())
    }

    /// The shape in a record's column `puzzle`, if it names one.
    fn named_shape(&self, record: Record) -> Option<Shape> {
        let name = first_filled(record, &self.puzzle)?;
        str::from_utf8(&name).ok()?.parse().ok()
    }

    /// The numbers of rows and of columns in each pair that a record fills.
    fn sides<'a>(&'a self, record: Record<'a>) -> impl Iterator<Item = (usize, usize)> {
        self.sides.iter().filter_map(move |pair| {
            let rows = side_in(record, &pair.rows)?;
            let cols = side_in(record, &pair.cols)?;
            Some((rows, cols))
        })
    }
}

/// The number in the first of these columns that a record fills, if that is a number.
fn side_in(record: Record, columns: &[usize]) -> Option<usize> {
    let text = first_filled(record, columns)?;
    tile(text.trim_ascii()).map(|side| side as usize)
}

/// The text of the first of these columns in which a record has any. `NaN` counts as none, because
/// that is how pandas writes a gap in JSON.
pub(super) fn first_filled<'a>(record: Record<'a>, columns: &[usize]) -> Option<Cow<'a, [u8]>> {
    columns
        .iter()
        .filter(|&&column| !record.is_nan(column))
        .map(|&column| record.text(column))
        .find(|text| !text.trim_ascii().is_empty())
}
