//! Reads the case of a row that may state its own goal and shape.
//!
//! A board is *flat* if it is written as one list, with nothing to show where its rows end. Only
//! such a board takes its shape from other columns: by name from `puzzle`, or as *sides* from a
//! pair such as `rows` and `cols`.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::HashMap;

use crate::base::error::OptionsError;
use crate::base::{Message, message};
use crate::engine::puzzle::{Catalog, Puzzle, Shape, TileNames};
use crate::read::board::WrittenBoard;
use crate::read::own_goal::{OwnGoalReader, with_written_goal};
use crate::read::{CaseColumns, Record};

/// Reads the case of a row, with its own goal and shape. It is reused from row to row.
pub(crate) struct RowReader<'a> {
    catalog: &'a Catalog,
    /// The reader of the rows that give their boards no shape.
    reader: OwnGoalReader,
    /// A catalog and a reader for each shape that a row has given its board.
    on_shapes: HashMap<Shape, (Catalog, OwnGoalReader)>,
    /// The board, as it was read to see whether a stated shape suits it.
    written: WrittenBoard,
    /// The last goal that had more than digits, and the names of its tiles if it has any.
    recent_names: (Vec<u8>, Option<Arc<TileNames>>),
}

impl<'a> RowReader<'a> {
    pub(crate) fn new(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            reader: OwnGoalReader::new(catalog),
            on_shapes: HashMap::default(),
            written: WrittenBoard::new(catalog.vocabulary()),
            recent_names: Default::default(),
        }
    }

    /// The puzzle and the tiles of a row's case. The tiles are not yet checked against the goal's.
    pub(crate) fn read(
        &mut self,
        record: Record,
        columns: &CaseColumns,
    ) -> Result<(Puzzle, &[u32]), Message> {
        let goal = columns.goal_of(record);
        self.written.names = self.names_beside(goal.as_deref());
        if columns.boards.len() > 1 {
            // This is only a check. Once the cells are joined, an empty one could not be seen.
            let cells = record.cells(columns.boards.iter().copied());
            self.written.read_fields(cells, self.catalog)?;
        }
        let board = record.joined(&columns.boards);
        let named = columns.stated.named_shape(record);
        let sides = columns.stated.sides(record);
        if let Some(shape) = self.shape_of(&board, named.as_ref(), sides)? {
            return self.read_on(shape, &board, goal.as_deref());
        }
        let (puzzle, tiles) = self.reader.read(&board, goal.as_deref(), self.catalog)?;
        // If a shape is named, `shape_of` has read the board into `written`, and found that it does
        // not suit. For a flat board, that is right only if its goal has walls within the same
        // rectangle.
        if let Some(named) = named
            && self.written.rows.len() == 1
            && !have_same_sides(&named, puzzle.shape())
        {
            let cells = puzzle.cells();
            return Err(message!(
                "{cells} cells, but the column puzzle says {named}"
            ));
        }
        Ok((puzzle, tiles))
    }

    /// What the tiles of a row with this `goal` are called, if that is words.
    fn names_beside(&mut self, goal: Option<&[u8]>) -> Option<Arc<TileNames>> {
        let Some(goal) = goal else {
            return self.catalog.names().cloned();
        };
        if goal
            .iter()
            .all(|byte| matches!(byte, b'0'..=b'9' | b' ' | b'/' | b','))
        {
            return None;
        }
        if self.recent_names.0 != goal {
            let with_goal = with_written_goal(self.catalog, goal).ok();
            let names = with_goal.and_then(|catalog| catalog.names().cloned());
            self.recent_names = (goal.into(), names);
        }
        self.recent_names.1.clone()
    }

    /// The puzzle whose goal a row's scramble starts from.
    pub(crate) fn puzzle_of_scramble(
        &self,
        record: Record,
        columns: &CaseColumns,
    ) -> Result<Puzzle, Message> {
        let mut stated = None;
        if let Some(shape) = columns.stated.named_shape(record) {
            stated = Some(self.catalog.on(shape)?);
        }
        if let Some(goal) = columns.goal_of(record) {
            stated = Some(with_written_goal(
                stated.as_ref().unwrap_or(self.catalog),
                &goal,
            )?);
        }
        let puzzle = stated.as_ref().unwrap_or(self.catalog).fixed();
        Ok(puzzle.ok_or(OptionsError::ScrambleWithoutPuzzle)?.clone())
    }

    /// Reads a board and its goal on the shape that their row has given them.
    fn read_on(
        &mut self,
        shape: Shape,
        board: &[u8],
        goal: Option<&[u8]>,
    ) -> Result<(Puzzle, &[u32]), Message> {
        let (catalog, reader) = match self.on_shapes.entry(shape) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let catalog = self.catalog.on(new.key().clone())?;
                let reader = OwnGoalReader::new(&catalog);
                new.insert((catalog, reader))
            }
        };
        reader.read(board, goal, catalog)
    }

    /// The shape that a row gives its board, if the board is flat and has as many cells. It is an
    /// error if the row gives it two.
    fn shape_of(
        &mut self,
        board: &[u8],
        named: Option<&Shape>,
        sides: impl Iterator<Item = (usize, usize)>,
    ) -> Result<Option<Shape>, Message> {
        let mut found = None;
        if let Some(named) = named
            && self.is_flat_with(board, named.cells())
        {
            found = Some(named.clone());
        }
        for (rows, cols) in sides {
            if !self.is_flat_with(board, rows.saturating_mul(cols)) {
                continue;
            }
            let shape = Shape::rectangle(rows, cols)?;
            if let Some(earlier) = found
                && earlier != shape
            {
                return Err(message!(
                    "one column says that the board is {earlier}, and others say {shape}"
                ));
            }
            found = Some(shape);
        }
        Ok(found)
    }

    /// Reads a board into `written`. Returns whether it is a flat list of so many cells.
    fn is_flat_with(&mut self, board: &[u8], cells: usize) -> bool {
        self.written.read(board, Some(cells)).is_ok()
            && self.written.rows == [cells]
            && !self.written.has_holes
    }
}

fn have_same_sides(one: &Shape, other: &Shape) -> bool {
    one.rows() == other.rows() && one.cols() == other.cols()
}
