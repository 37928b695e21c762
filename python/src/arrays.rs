//! Boards and moves as numbers, for `array=True`.

use std::iter;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use slidemill::binding::AnsweredRows;
use slidemill::{Boards, Direction, Puzzle, Shape};

use crate::results::{Cells, Column, Columns, NO_NUMBER};

/// The index of a move is the place of its direction here.
pub const DIRECTIONS: [Direction; 4] = [
    Direction::Up,
    Direction::Down,
    Direction::Left,
    Direction::Right,
];
const NO_MOVE: i8 = -1;

/// The columns of some rows, with numbers in place of the text of boards and moves.
pub fn columns_of(rows: &AnsweredRows) -> PyResult<Columns> {
    let mut replacements = Vec::new();
    for (name, _) in rows.batch.iter() {
        let column = match name.parse() {
            Ok(slidemill::Column::Board) => boards(rows.boards)?,
            Ok(slidemill::Column::Moves) => indices(&directions(rows, AnsweredRows::moves)?),
            Ok(slidemill::Column::BestMoves) => masks(&directions(rows, AnsweredRows::best_moves)?),
            _ => continue,
        };
        replacements.push((name, column));
    }
    Ok(Columns::of_batch_with(&rows.batch, replacements))
}

/// Refuses a puzzle whose tiles are words.
pub fn check_numbers(puzzle: &Puzzle) -> PyResult<()> {
    if has_names(puzzle) {
        return Err(PyValueError::new_err(
            "array=True gives boards as numbers, but the tiles of this goal are words",
        ));
    }
    Ok(())
}

pub fn has_names(puzzle: &Puzzle) -> bool {
    puzzle.name(1).is_some()
}

/// Boards of one `shape`, given their tiles board after board.
pub fn boards_of_shape(shape: &Shape, tiles: &[u32]) -> Column {
    let mut array_shape = vec![tiles.len() / shape.cells()];
    array_shape.extend(sides(shape));
    Column {
        cells: Cells::Integers(tiles.iter().copied().map(tile_number).collect()),
        shape: Some(array_shape),
    }
}

/// What an array has for a tile or a blank: its label, or -1 for a blank that has no number.
pub fn tile_number(tile: u32) -> i64 {
    if tile == AnsweredRows::UNNUMBERED_BLANK {
        NO_NUMBER
    } else {
        tile.into()
    }
}

/// The axes of one board in an array. A rectangle that is no square has rows and columns. Any other
/// board is one flat list of cells.
pub fn sides(shape: &Shape) -> Vec<usize> {
    let is_rectangle = shape.rows() * shape.cols() == shape.cells();
    if is_rectangle && shape.rows() != shape.cols() {
        vec![shape.rows(), shape.cols()]
    } else {
        vec![shape.cells()]
    }
}

/// The tiles of each board. An invalid one has -1 in every cell. If none is valid, the rows have no
/// cells.
fn boards(boards: &Boards) -> PyResult<Column> {
    let first_valid = (0..boards.len()).find_map(|row| boards.get(row));
    let board_sides = match first_valid {
        Some((puzzle, _)) => sides(puzzle.shape()),
        None => vec![0],
    };
    let cells: usize = board_sides.iter().product();
    let mut numbers = Vec::with_capacity(boards.len() * cells);
    for row in 0..boards.len() {
        let Some((puzzle, tiles)) = boards.get(row) else {
            numbers.extend(iter::repeat_n(NO_NUMBER, cells));
            continue;
        };
        check_numbers(puzzle)?;
        if sides(puzzle.shape()) != board_sides {
            return Err(PyValueError::new_err(
                "array=True needs boards of one shape for the column board",
            ));
        }
        numbers.extend(tiles.into_iter().map(tile_number));
    }
    let mut shape = vec![boards.len()];
    shape.extend(board_sides);
    Ok(Column {
        cells: Cells::Integers(numbers),
        shape: Some(shape),
    })
}

/// What `moves_of` gives for each row. It is an error if a row's notation has no bare directions.
fn directions<'a>(
    rows: &AnsweredRows<'a>,
    moves_of: fn(&AnsweredRows<'a>, usize) -> Option<Vec<Direction>>,
) -> PyResult<Vec<Vec<Direction>>> {
    let mut all = Vec::new();
    for row in 0..rows.boards.len() {
        let Some(moves) = moves_of(rows, row) else {
            return Err(PyValueError::new_err(
                "array=True gives moves as directions, which needs one blank and the notation \
                 blank or tile",
            ));
        };
        all.push(moves);
    }
    Ok(all)
}

/// The index of each move of each path, padded to the longest path, and to at least one move.
fn indices(paths: &[Vec<Direction>]) -> Column {
    let longest = paths.iter().map(Vec::len).max().unwrap_or(0);
    let width = longest.max(1);
    let mut indices = Vec::with_capacity(paths.len() * width);
    for path in paths {
        indices.extend(path.iter().copied().map(index_of));
        indices.extend(iter::repeat_n(NO_MOVE, width - path.len()));
    }
    Column {
        cells: Cells::SmallIntegers(indices),
        shape: Some(vec![paths.len(), width]),
    }
}

fn index_of(direction: Direction) -> i8 {
    let index = DIRECTIONS.iter().position(|&other| other == direction);
    index.expect("every direction is listed") as i8
}

/// For each row, whether each direction is among its moves.
fn masks(moves_by_row: &[Vec<Direction>]) -> Column {
    let mut truths = Vec::new();
    for moves in moves_by_row {
        truths.extend(DIRECTIONS.map(|direction| moves.contains(&direction)));
    }
    Column {
        cells: Cells::Truths(truths),
        shape: Some(vec![moves_by_row.len(), DIRECTIONS.len()]),
    }
}
