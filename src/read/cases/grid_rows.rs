//! The lines of `grid` input, and which of them belong to one board.

use std::ops::Range;
use std::sync::Arc;

use super::heading::{announces_goal, is_heading};
use crate::engine::puzzle::Shape;
use crate::read::board::{WrittenBoard, drawn_cells, words};
use crate::read::scan::{is_filler, lines, tile, uncommented};

/// How the rows of an input are written.
#[derive(Clone)]
pub(super) struct RowSyntax {
    /// The shape of every board, if it was given.
    pub(super) shape: Option<Shape>,
    /// The blank that the user has named.
    pub(super) blank: Option<Arc<str>>,
    /// Whether a `.` counts towards the width of its row, as it must where only drawings give the shape.
    pub(super) counts_holes: bool,
    /// Whether each character is a cell.
    pub(super) is_unspaced: bool,
    /// Whether `#` starts a comment, as it does unless it is the blank.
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
    pub(super) fn is_gap(&self) -> bool {
        self.width == 0
    }
}

/// The width of the first of some rows that has cells.
fn first_width(rows: &[Row]) -> Option<usize> {
    rows.iter().find(|row| !row.is_gap()).map(|row| row.width)
}

impl RowSyntax {
    /// The first `limit` rows of the whole lines of some text.
    pub(super) fn rows<'t>(&self, text: &'t [u8], limit: usize) -> Vec<Row<'t>> {
        let mut rows: Vec<Row> = Vec::new();
        for row in lines(text).filter_map(|span| self.row(&text[span.clone()], span)) {
            if let Some(last) = rows.last_mut().filter(|last| last.is_gap() && row.is_gap()) {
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
        let is_empty = |text: &[u8]| text.iter().all(|&byte| is_filler(byte));
        let gap = |announces_goal| Row {
            span: span.clone(),
            text: b"",
            width: 0,
            announces_goal,
        };
        let text = if self.has_comments {
            uncommented(line)
        } else {
            line
        };
        if is_empty(line) {
            return Some(gap(false));
        }
        if is_empty(text) || line.trim_ascii_start().starts_with(b"//") {
            return None;
        }
        // In `Case #4`, the number would pass for a comment.
        if [text, line]
            .iter()
            .any(|text| is_heading(text, self.blank.as_ref()))
            && !self.has_cells_only(text)
        {
            return Some(gap(announces_goal(text)));
        }
        let width = if self.is_unspaced || self.counts_holes {
            self.cells(text).count()
        } else {
            words(text).count()
        };
        // A row of nothing but `.` is no gap between boards either.
        (width > 0).then_some(Row {
            span,
            text,
            width,
            announces_goal: false,
        })
    }

    /// Whether the text before a comment is a row, though the comment ends as a heading does.
    fn has_cells_only(&self, text: &[u8]) -> bool {
        !text.trim_ascii_end().ends_with(b":")
            && WrittenBoard::new(self.blank.as_ref())
                .push_words(text)
                .is_ok()
    }

    /// The text of each cell of a row, with its holes.
    pub(super) fn cells<'t>(&self, row: &'t [u8]) -> impl Iterator<Item = &'t [u8]> + use<'t> {
        let length = if self.is_unspaced { 1 } else { usize::MAX };
        drawn_cells(row).flat_map(move |word| word.chunks(length))
    }

    /// The size that the first row declares, if it is a size line: `N`, or `ROWS COLS`.
    pub(super) fn declared_size(&self, rows: &[Row]) -> Option<(usize, usize)> {
        let (first, rest) = rows.split_first()?;
        if first.width > 2 || words(first.text).count() < first.width {
            return None;
        }
        let sides: Vec<usize> = words(first.text)
            .map(|word| Some(tile(word)? as usize))
            .collect::<Option<_>>()?;
        let may_be_row = self
            .shape
            .as_ref()
            .is_some_and(|shape| shape.widths()[0] == first.width);
        let next_width = first_width(rest);
        let is_size = match sides[..] {
            [0] | [0, _] => false,
            [height, width] if height * width > 2 && next_width == Some(height * width) => true,
            _ if may_be_row => false,
            [_] => true,
            // The line could be the first row of a board that is two wide, unless a whole board follows it.
            [height, 2] => self.starts_with_board(rest, height, 2),
            [_, width] => next_width == Some(width),
            _ => false,
        };
        is_size.then(|| (sides[0], sides[sides.len() - 1]))
    }

    /// Whether the first rows with cells are a board of this size, with no tile twice.
    fn starts_with_board(&self, rows: &[Row], height: usize, width: usize) -> bool {
        let start = usize::from(rows.first().is_some_and(Row::is_gap));
        let Some(rows) = rows[start..].get(..height) else {
            return false;
        };
        let mut written = WrittenBoard::new(self.blank.as_ref());
        rows.iter()
            .all(|row| row.width == width && written.push_words(row.text).is_ok())
            && written.find_blanks().is_ok()
            && written.has_distinct_tiles()
    }

    /// Whether only later rows can tell if the first is a size line.
    fn may_yet_be_size(&self, rows: &[Row]) -> bool {
        let (first, rest) = (&rows[0], &rows[1..]);
        if first.width != 2 || first_width(rest).is_none() {
            return first.width == 2;
        }
        let board = &rest[usize::from(rest[0].is_gap())..];
        match Vec::from_iter(words(first.text).map(tile))[..] {
            [Some(height), Some(2)] if self.shape.is_none() => {
                board.len() < height as usize && board.iter().all(|row| row.width == 2)
            }
            _ => false,
        }
    }

    /// How many rows the first board takes, with its size line. `None` if it may go on past them, which it cannot
    /// if they `are_last`.
    pub(super) fn height(&self, rows: &[Row], are_last: bool) -> Option<usize> {
        if !are_last && self.may_yet_be_size(rows) {
            return None;
        }
        let height = match (self.declared_size(rows), &self.shape) {
            (Some((height, width)), _) => self
                .height_of_cells(&rows[1..], height * width, true)
                .map(|rows| rows + 1),
            (None, Some(shape)) => self.height_of_cells(rows, shape.cells(), false),
            (None, None) => self.unsized_height(rows),
        };
        height.or(are_last.then_some(rows.len()))
    }

    /// How many rows hold so many cells. A short board must not swallow the next, which a size line announces, or a
    /// gap unless this board `has_size` too.
    fn height_of_cells(&self, rows: &[Row], cells: usize, has_size: bool) -> Option<usize> {
        let has_narrow_rows = first_width(rows)? == 1
            || self
                .shape
                .as_ref()
                .is_some_and(|shape| !shape.is_rectangle());
        let mut seen = 0;
        for (at, row) in rows.iter().enumerate() {
            let is_size_line = row.width == 1 && !has_narrow_rows && seen + 1 < cells;
            if is_size_line || (row.is_gap() && !has_size) {
                return Some(at);
            }
            seen += row.width;
            if seen >= cells {
                return Some(at + 1);
            }
        }
        None
    }

    /// A board with no size ends at a gap, but squares may also be stacked.
    fn unsized_height(&self, rows: &[Row]) -> Option<usize> {
        let width = rows[0].width;
        // A whole board on one line may come before the size line of the next.
        if width > 2 && rows.get(1)?.width == 2 && self.starts_with_board(rows, 1, width) {
            return Some(1);
        }
        let is_break = |row: &Row| row.width <= 1 && row.width < width;
        if let Some(height) = rows.iter().take(width + 1).position(is_break) {
            return Some(height);
        }
        if self.is_stacked_square(rows.get(..=width)?) {
            Some(width)
        } else {
            rows.iter().position(is_break)
        }
    }

    /// Whether all but the last of some rows are a square board. One row more than a square would hold a whole
    /// row's worth of tiles that are too high for a square.
    fn is_stacked_square(&self, rows: &[Row]) -> bool {
        let width = rows[0].width;
        let mut high = 0;
        let mut has_higher = false;
        for cell in rows.iter().flat_map(|row| self.cells(row.text)) {
            let tile = if self.is_unspaced {
                char::from(cell[0]).to_digit(36)
            } else {
                tile(cell)
            };
            let tile = tile.unwrap_or(0) as usize;
            high += usize::from(tile >= width * width);
            // Where the cell count is the blank, two squares have it twice, and no higher number.
            has_higher |= tile > width * width;
        }
        high < width || !has_higher
    }
}
