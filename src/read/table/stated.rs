//! What a row says about its board in the columns that have fixed names: its goal and its shape.

use std::borrow::Cow;

use foldhash::HashMap;

use super::{CaseColumns, Header, Record};
use crate::engine::puzzle::{Catalog, Puzzle, Shape};
use crate::read::board::WrittenBoard;
use crate::read::own_goal::OwnGoalReader;
use crate::read::scan::tile;

pub(crate) const GOAL: &str = "goal";
pub(crate) const PUZZLE: &str = "puzzle";
/// The names for the number of a board's rows, and for that of its columns.
pub(super) const SIDES: [[&str; 2]; 2] = [["rows", "cols"], ["height", "width"]];

/// The places of the columns with those names. A name may have several, because JSON objects can differ in the
/// letter case of a key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct StatedColumns {
    pub(super) goal: Vec<usize>,
    puzzle: Vec<usize>,
    sides: Vec<[Vec<usize>; 2]>,
}

/// The usual names of an object that describes a case. Any other may be a reply, which must not choose its own goal.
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

/// The paths at which a name is looked for, in order: beside the boards if they are nested in an object, at the
/// top, and within an object of metadata.
pub(super) fn paths_of(name: &str, header: &Header, boards: &[usize]) -> Vec<String> {
    let nested = boards.first().filter(|&&column| header.is_nested(column));
    let path = nested
        .map(|&column| String::from_utf8_lossy(&header.names()[column]))
        .unwrap_or_default();
    let board_parent = path.rsplit_once('.').map(|(parent, _)| parent);
    let mut paths = Vec::from_iter(board_parent.map(|parent| format!("{parent}.{name}")));
    paths.push(name.into());
    for parent in METADATA_NAMES {
        if header.has_fields_within(parent) && board_parent != Some(parent) {
            paths.push(format!("{parent}.{name}"));
        }
    }
    paths
}

/// Every path that may say something about boards in these columns.
pub(super) fn stated_paths(header: &Header, boards: &[usize]) -> Vec<String> {
    let names = [GOAL, PUZZLE]
        .into_iter()
        .chain(SIDES.into_iter().flatten());
    names
        .flat_map(|name| paths_of(name, header, boards))
        .collect()
}

impl StatedColumns {
    /// `has_goal` says whether the goals are to come from a column of that name.
    pub(super) fn find(header: &Header, boards: &[usize], has_goal: bool) -> Self {
        let named = |name: &str| {
            let columns = paths_of(name, header, boards)
                .into_iter()
                .flat_map(|path| header.find_all(&path));
            Vec::from_iter(columns.filter(|column| !boards.contains(column)))
        };
        let sides = SIDES.map(|names| names.map(named));
        Self {
            goal: if has_goal { named(GOAL) } else { Vec::new() },
            puzzle: named(PUZZLE),
            sides: sides
                .into_iter()
                .filter(|[rows, cols]| !rows.is_empty() && !cols.is_empty())
                .collect(),
        }
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = usize> {
        self.goal
            .iter()
            .chain(&self.puzzle)
            .chain(self.sides.iter().flatten().flatten())
            .copied()
    }

    /// Whether a record has nothing in any of them.
    #[inline]
    pub(super) fn are_empty(&self, record: Record) -> bool {
        self.columns().all(|column| record.field(column).is_empty())
    }

    /// The shape in a record's column `puzzle`, if it names one.
    pub(super) fn named_shape(&self, record: Record) -> Option<Shape> {
        str::from_utf8(&first_filled(record, &self.puzzle)?)
            .ok()?
            .parse()
            .ok()
    }

    /// The numbers of rows and of columns in each pair that a record fills.
    fn sides<'a>(&'a self, record: Record<'a>) -> impl Iterator<Item = (usize, usize)> {
        let number =
            move |columns| Some(tile(first_filled(record, columns)?.trim_ascii())? as usize);
        self.sides
            .iter()
            .filter_map(move |[rows, cols]| Some((number(rows)?, number(cols)?)))
    }
}

/// The text of the first of these columns in which a record has any. pandas writes a gap in JSON as `NaN`.
pub(super) fn first_filled<'a>(record: Record<'a>, columns: &[usize]) -> Option<Cow<'a, [u8]>> {
    let filled = columns
        .iter()
        .filter(|&&column| !record.is_nan(column))
        .map(|&column| record.text(column));
    filled
        .into_iter()
        .find(|text| !text.trim_ascii().is_empty())
}

/// Reads the case of a row, with its own goal and shape. It is reused from row to row.
pub(crate) struct RowReader<'a> {
    catalog: &'a Catalog,
    written: WrittenBoard,
    reader: OwnGoalReader,
    /// The same two for the boards of each shape that a row has stated.
    on_shapes: HashMap<Shape, (Catalog, OwnGoalReader)>,
}

impl<'a> RowReader<'a> {
    pub(crate) fn new(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            written: WrittenBoard::new(catalog.blank()),
            reader: OwnGoalReader::new(catalog),
            on_shapes: HashMap::default(),
        }
    }

    /// The puzzle and the tiles of a row's case. The tiles are not yet checked against the goal's.
    pub(crate) fn read(
        &mut self,
        record: Record,
        columns: &CaseColumns,
    ) -> Result<(Puzzle, &[u32]), String> {
        if columns.boards.len() > 1 {
            // Once the cells are joined, an empty one could not be seen.
            self.written
                .read_fields(record.cells(columns.boards.iter().copied()), self.catalog)?;
        }
        let board = record.joined(&columns.boards);
        let goal = columns.goal_of(record);
        let named = columns.stated.named_shape(record);
        if let Some(shape) = self.shape_of(&board, named.as_ref(), columns.stated.sides(record))? {
            if !self.on_shapes.contains_key(&shape) {
                let catalog = self
                    .catalog
                    .on(shape.clone())
                    .map_err(|error| error.to_string())?;
                let reader = OwnGoalReader::new(&catalog);
                self.on_shapes.insert(shape.clone(), (catalog, reader));
            }
            let (catalog, reader) = self
                .on_shapes
                .get_mut(&shape)
                .expect("it has just been made");
            return reader.read(&board, goal.as_deref(), catalog);
        }
        let is_flat = named.is_some() && self.written.rows.len() == 1;
        let (puzzle, tiles) = self.reader.read(&board, goal.as_deref(), self.catalog)?;
        // A goal with walls leaves fewer cells than the rectangle that the row names.
        let size = |shape: &Shape| (shape.rows(), shape.cols());
        match named {
            Some(named) if is_flat && size(&named) != size(puzzle.shape()) => Err(format!(
                "{} cells, but the column puzzle says {named}",
                puzzle.cells()
            )),
            _ => Ok((puzzle, tiles)),
        }
    }

    /// The shape that a row gives its board, if the board is flat and has as many cells.
    fn shape_of(
        &mut self,
        board: &[u8],
        named: Option<&Shape>,
        sides: impl Iterator<Item = (usize, usize)>,
    ) -> Result<Option<Shape>, String> {
        let mut shape = named
            .filter(|named| self.is_flat_with(board, named.cells()))
            .cloned();
        for (rows, cols) in sides {
            if !self.is_flat_with(board, rows.saturating_mul(cols)) {
                continue;
            }
            let other = Shape::rectangle(rows, cols).map_err(|error| error.to_string())?;
            if let Some(shape) = shape.filter(|shape| *shape != other) {
                return Err(format!(
                    "one column says that the board is {shape}, and others say {other}"
                ));
            }
            shape = Some(other);
        }
        Ok(shape)
    }

    fn is_flat_with(&mut self, board: &[u8], cells: usize) -> bool {
        self.written.read(board, Some(cells)).is_ok()
            && self.written.rows == [cells]
            && !self.written.has_holes
    }
}
