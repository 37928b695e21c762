//! The lines of `grid` input, and which of them belong to one board.
//!
//! A *size line* comes before a board, and gives its side, as `3` does, or its height and width, as
//! `2 3` does. A *heading* is a line such as `Depth 4` or `Goal:`. A *hole* is a `.`, which marks a
//! place with no cell. The *height* of a board in the input is how many [`Row`]s it takes, with any
//! size line and gaps.

use std::ops::Range;

use super::heading::{announces_goal, is_heading};
use crate::engine::puzzle::{Shape, Vocabulary};
use crate::read::board::{WrittenBoard, drawn_cells, words};
use crate::read::scan::{is_filler, lines, tile, uncommented};

/// How the rows of an input are written.
#[derive(Clone)]
pub(super) struct RowSyntax {
    /// The shape of every board, if it was given.
    pub(super) shape: Option<Shape>,
    pub(super) vocabulary: Vocabulary,
    /// Whether a `.` counts towards the width of its row, as it must where only drawings give the
    /// shape.
    pub(super) counts_holes: bool,
    /// Whether each character is a cell.
    pub(super) is_unspaced: bool,
    /// Whether `#` starts a comment, as it does unless a cell is written with it.
    pub(super) has_comments: bool,
}

/// A line that has cells, or a gap between boards. A gap is any run of empty lines and headings.
pub(super) struct Row<'t> {
    /// Where it is, or for a gap where its first line is.
    pub(super) span: Range<usize>,
    pub(super) text: &'t [u8],
    /// How many cells it has, which is 0 for a gap.
    pub(super) width: usize,
    /// Whether it is a gap with a heading such as `Goal:`.
    pub(super) announces_goal: bool,
}

impl Row<'_> {
    fn gap(span: Range<usize>, announces_goal: bool) -> Self {
        Self {
            span,
            text: b"",
            width: 0,
            announces_goal,
        }
    }

    pub(super) fn is_gap(&self) -> bool {
        self.width == 0
    }
}

/// The width of the first of some rows that has cells.
fn first_width(rows: &[Row]) -> Option<usize> {
    rows.iter().find(|row| !row.is_gap()).map(|row| row.width)
}

/// Some rows, without the gap that they may start with.
fn after_gap<'r, 't>(rows: &'r [Row<'t>]) -> &'r [Row<'t>] {
    match rows {
        [first, rest @ ..] if first.is_gap() => rest,
        _ => rows,
    }
}

fn is_empty_line(line: &[u8]) -> bool {
    line.iter().all(|&byte| is_filler(byte))
}

impl RowSyntax {
    /// The first `limit` rows of the whole lines of some text.
    pub(super) fn rows<'t>(&self, text: &'t [u8], limit: usize) -> Vec<Row<'t>> {
        let mut rows: Vec<Row> = Vec::new();
        for span in lines(text) {
            let Some(row) = self.row(&text[span.clone()], span) else {
                continue;
            };
            if let Some(last) = rows.last_mut()
                && last.is_gap()
                && row.is_gap()
            {
                last.announces_goal |= row.announces_goal;
            } else if rows.len() < limit {
                rows.push(row);
            } else {
                break;
            }
        }
        rows
    }

    /// The row of a line, unless that is just a comment.
    fn row<'t>(&self, line: &'t [u8], span: Range<usize>) -> Option<Row<'t>> {
        if is_empty_line(line) {
            return Some(Row::gap(span, false));
        }
        let text = if self.has_comments {
            uncommented(line)
        } else {
            line
        };
        if is_empty_line(text) || line.trim_ascii_start().starts_with(b"//") {
            return None;
        }
        // The whole line is looked at too, as in `Case #4` the number would pass for a comment.
        let vocabulary = &self.vocabulary;
        if (is_heading(text, vocabulary) || is_heading(line, vocabulary))
            && !self.has_cells_only(text)
        {
            return Some(Row::gap(span, announces_goal(text)));
        }
        let width = if self.is_unspaced || self.counts_holes {
            self.cells(text).count()
        } else {
            words(text).count()
        };
        // A line of nothing but `.` has no cells, but is no gap between boards either.
        if width == 0 {
            return None;
        }
        Some(Row {
            span,
            text,
            width,
            announces_goal: false,
        })
    }

    /// Whether the `text` before a line's comment is all cells. The line is then a row, even if its
    /// comment ends in a colon as a heading does.
    fn has_cells_only(&self, text: &[u8]) -> bool {
        let mut written = WrittenBoard::new(self.vocabulary.clone());
        !text.trim_ascii_end().ends_with(b":") && written.push_words(text).is_ok()
    }

    /// The text of each cell of a row, with its holes.
    pub(super) fn cells<'t>(&self, row: &'t [u8]) -> impl Iterator<Item = &'t [u8]> + use<'t> {
        // A word is split into its characters, or else left whole.
        let longest_cell = if self.is_unspaced { 1 } else { usize::MAX };
        drawn_cells(row).flat_map(move |word| word.chunks(longest_cell))
    }

    /// The height and the width that the first row declares, if it is a size line: `N`, or
    /// `ROWS COLS`.
    pub(super) fn declared_size(&self, rows: &[Row]) -> Option<(usize, usize)> {
        let (first, rest) = rows.split_first()?;
        // A size has one or two cells, and each is a whole word that is no hole.
        if first.width > 2 || words(first.text).count() < first.width {
            return None;
        }
        let sides: Option<Vec<usize>> = words(first.text)
            .map(|word| tile(word).map(|side| side as usize))
            .collect();
        // The line may instead be the first row of a board of the given shape.
        let may_be_row = self
            .shape
            .as_ref()
            .is_some_and(|shape| shape.widths()[0] == first.width);
        match sides?[..] {
            // A size of 0 is the end of the input, and no board's.
            [0, ..] => None,
            [side] if !may_be_row => Some((side, side)),
            [height, width] if is_flat_board(rest, height * width) => Some((height, width)),
            [height, width] if !may_be_row && self.has_rows_of_size(rest, height, width) => {
                Some((height, width))
            }
            _ => None,
        }
    }

    /// Whether the rows after a line of two numbers show those to be a height and a width.
    fn has_rows_of_size(&self, rows: &[Row], height: usize, width: usize) -> bool {
        if width == 2 {
            // The line could be the first row of a board that is two wide, unless a whole board
            // follows it.
            self.starts_with_board(rows, height, 2)
        } else {
            first_width(rows) == Some(width)
        }
    }

    /// Whether the first rows with cells are a board of this size, with no tile twice.
    fn starts_with_board(&self, rows: &[Row], height: usize, width: usize) -> bool {
        let Some(rows) = after_gap(rows).get(..height) else {
            return false;
        };
        let mut written = WrittenBoard::new(self.vocabulary.clone());
        for row in rows {
            if row.width != width || written.push_words(row.text).is_err() {
                return false;
            }
        }
        written.find_blanks().is_ok() && written.has_distinct_tiles()
    }

    /// Whether the first row has two cells, and only rows that have not come yet can tell if it is
    /// a size line.
    fn may_yet_be_size(&self, rows: &[Row]) -> bool {
        let first = &rows[0];
        if first.width != 2 {
            return false;
        }
        let board = after_gap(&rows[1..]);
        if first_width(board).is_none() {
            return true;
        }
        let sides: Vec<Option<u32>> = words(first.text).map(tile).collect();
        // Under any other width than two, the first row of cells has settled it.
        let [Some(height), Some(2)] = sides[..] else {
            return false;
        };
        // The start of a board that is two wide has been seen, but not all of it.
        self.shape.is_none()
            && board.len() < height as usize
            && board.iter().all(|row| row.width == 2)
    }

    /// How many rows the first board takes, with its size line. `None` if it may go on past them,
    /// which it cannot if they `are_last`.
    pub(super) fn height(&self, rows: &[Row], are_last: bool) -> Option<usize> {
        if are_last {
            return Some(self.height_if_ended(rows).unwrap_or(rows.len()));
        }
        if self.may_yet_be_size(rows) {
            return None;
        }
        self.height_if_ended(rows)
    }

    /// How many rows the first board takes, with its size line, if they show where it ends.
    fn height_if_ended(&self, rows: &[Row]) -> Option<usize> {
        if let Some((height, width)) = self.declared_size(rows) {
            let below = self.height_of_cells(&rows[1..], height * width, AtGap::GoesOn)?;
            return Some(1 + below);
        }
        match &self.shape {
            Some(shape) => self.height_of_cells(rows, shape.cells(), AtGap::Ends),
            None => self.unsized_height(rows),
        }
    }

    /// How many rows hold so many `cells`, or `None` if they do not yet. A board that is too short
    /// ends before the next size line, so that it does not swallow the next board.
    fn height_of_cells(&self, rows: &[Row], cells: usize, at_gap: AtGap) -> Option<usize> {
        let is_irregular = self
            .shape
            .as_ref()
            .is_some_and(|shape| !shape.is_rectangle());
        let may_have_rows_of_one = first_width(rows)? == 1 || is_irregular;
        let mut seen = 0;
        for (at, row) in rows.iter().enumerate() {
            // A lone number is the next board's size, unless it may be a row of this board or would
            // be its last cell.
            let is_size_line = row.width == 1 && !may_have_rows_of_one && seen + 1 < cells;
            if is_size_line || (row.is_gap() && at_gap == AtGap::Ends) {
                return Some(at);
            }
            seen += row.width;
            if seen >= cells {
                return Some(at + 1);
            }
        }
        None
    }

    /// How many rows a board of unknown size takes, or `None` if they do not show that yet. It ends
    /// at a gap or a size line, but squares may also be stacked with nothing between them.
    fn unsized_height(&self, rows: &[Row]) -> Option<usize> {
        let width = rows[0].width;
        // A whole board on one line may come before the size line of the next.
        if width > 2 && rows.get(1)?.width == 2 && self.starts_with_board(rows, 1, width) {
            return Some(1);
        }
        let is_gap_or_size = |row: &Row| row.width <= 1 && row.width < width;
        if let Some(height) = rows.iter().take(width + 1).position(is_gap_or_size) {
            return Some(height);
        }
        // There are more rows than a square has, so this is a stack of squares or a tall board.
        if self.is_stacked_square(rows.get(..=width)?) {
            Some(width)
        } else {
            rows.iter().position(is_gap_or_size)
        }
    }

    /// Whether some rows, which are one more than they are wide, are a square board and the first
    /// row of the next. If they were all of one taller board, at least a row's worth of their tiles
    /// would be too high for the square.
    fn is_stacked_square(&self, rows: &[Row]) -> bool {
        let width = rows[0].width;
        let cells = width * width;
        let mut too_high = 0;
        let mut has_tile_above_count = false;
        for cell in rows.iter().flat_map(|row| self.cells(row.text)) {
            let tile = if self.is_unspaced {
                char::from(cell[0]).to_digit(36)
            } else {
                tile(cell)
            };
            let tile = tile.unwrap_or(0) as usize;
            too_high += usize::from(tile >= cells);
            has_tile_above_count |= tile > cells;
        }
        // Where the count of cells is the blank, two squares have it twice, and no higher number.
        too_high < width || !has_tile_above_count
    }
}

/// What a board does at a gap that comes before all its cells.
#[derive(Clone, Copy, PartialEq)]
enum AtGap {
    Ends,
    /// It goes on, because its size line has said how many cells are to come.
    GoesOn,
}

/// Whether the first row with cells has all the `cells` of a board, which are more than the two
/// numbers of a size.
fn is_flat_board(rows: &[Row], cells: usize) -> bool {
    cells > 2 && first_width(rows) == Some(cells)
}
