//! Whether some columns of one record hold a board.
//!
//! A *run* is some neighbouring columns with one cell of a board in each.

use super::Columns;
use crate::engine::puzzle::{Boards, Catalog, Puzzle, Shape};
use crate::read::Record;
use crate::read::board::{WrittenBoard, is_square};

/// Trying every run of a wide table would take too long, and a large board is nearly all of its
/// table. So a run of more than `MAX_CELLS_ANYWHERE` columns is tried only if the table has at most
/// this many others.
const MAX_OTHER_COLUMNS: usize = 256;
const MAX_CELLS_ANYWHERE: usize = 25;

/// The first column in which one record holds a valid board, or else the longest such run.
pub(crate) fn find_board(record: Record, catalog: &Catalog) -> Option<Columns> {
    let runs =
        cell_runs(record.width(), catalog).filter(|run| has_only_tiles(record, run, catalog));
    single_columns(record.width())
        .chain(runs)
        .find(|columns| holds_board(record, columns, catalog))
}

/// Whether these columns of a record hold a valid board.
pub(crate) fn holds_board(record: Record, columns: &Columns, catalog: &Catalog) -> bool {
    if record.field(columns.start).is_empty() {
        return false;
    }
    let Some(written) = written_in(record, columns, catalog) else {
        return false;
    };
    // A lone 0 is not taken for a board.
    if written.tiles.len() <= 1 {
        return false;
    }
    let puzzle = catalog.puzzle_for(&written.rows);
    puzzle.is_ok_and(|puzzle| is_valid(&puzzle, &written.tiles))
}

/// Whether some tiles are those of a puzzle.
pub(super) fn is_valid(puzzle: &Puzzle, tiles: &[u32]) -> bool {
    Boards::new().try_push(puzzle, tiles).is_ok()
}

/// Whether a board that is written flat can have this many cells.
pub(crate) fn is_board_size(cells: usize, catalog: &Catalog) -> bool {
    match catalog.fixed() {
        Some(puzzle) => cells == puzzle.cells(),
        None => is_square(cells) || cells == Shape::DIAMOND_CELLS,
    }
}

/// Each column of a table that is so wide, by itself.
pub(super) fn single_columns(width: usize) -> impl Iterator<Item = Columns> {
    (0..width).map(|column| column..column + 1)
}

/// The runs of columns that could be a board's cells, longest first.
pub(super) fn cell_runs(width: usize, catalog: &Catalog) -> impl Iterator<Item = Columns> {
    (2..=width)
        .rev()
        .filter(move |&cells| width - cells <= MAX_OTHER_COLUMNS || cells <= MAX_CELLS_ANYWHERE)
        .filter(|&cells| is_board_size(cells, catalog))
        .flat_map(move |cells| (0..=width - cells).map(move |first| first..first + cells))
}

/// A quick test of whether a run of columns has nothing but tiles, with a blank among them.
pub(super) fn has_only_tiles(record: Record, run: &Columns, catalog: &Catalog) -> bool {
    let Some(written) = written_in(record, run, catalog) else {
        return false;
    };
    // A blank may be written as the count of cells, so `1,2,3,4` is a 2x2 board. But it may as well
    // be the start of a larger board, so such a run must be most of the record.
    let may_be_part = written.has_count_as_blank && catalog.fixed().is_none();
    let is_most_of_record = 3 * run.len() > 2 * record.width();
    written.tiles.contains(&0) && (!may_be_part || is_most_of_record)
}

/// Whether a run of columns has each number from 0 up to its length, once.
pub(super) fn holds_permutation(record: Record, run: &Columns, catalog: &Catalog) -> bool {
    let Some(mut written) = written_in(record, run, catalog) else {
        return false;
    };
    written.tiles.sort_unstable();
    written.tiles.into_iter().eq(0..run.len() as u32)
}

/// The board that some columns of a record spell, which need not be a valid one.
fn written_in(record: Record, columns: &Columns, catalog: &Catalog) -> Option<WrittenBoard> {
    let mut written = WrittenBoard::new(catalog.vocabulary());
    let fields = record.cells(columns.clone());
    written.read_fields(fields, catalog).ok()?;
    Some(written)
}
