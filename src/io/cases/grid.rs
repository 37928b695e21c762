//! Boards as rows of numbers, with or without a size line.

use std::borrow::Cow;
use std::ops::Range;

use super::parser::BoardParser;
use super::tokens::bad_side;
use crate::io::board::{drawn_rows, words};
use crate::io::chunk::{Cut, Flaw, Selection};
use crate::io::scan::{is_filler, lines, tile, uncommented};
use crate::puzzle::{MAX_SIDE, Shape};

#[derive(Clone)]
pub(super) struct Grid {
    /// The shape of every board, if it was given.
    pub(super) shape: Option<Shape>,
    /// Whether a `.` counts towards the width of its row, as it must where only drawings give the shape.
    pub(super) counts_holes: bool,
    /// Whether each character is a cell.
    pub(super) is_unspaced: bool,
    /// Whether `#` starts a comment, as it does unless it is the blank.
    pub(super) has_comments: bool,
}

/// A line that is not just a comment. An empty one or a heading has a width of 0, and is a gap between boards.
struct Row<'t> {
    span: Range<usize>,
    text: &'t [u8],
    width: usize,
}

impl Grid {
    fn rows<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = Row<'t>> {
        let is_empty = |text: &[u8]| text.iter().all(|&byte| is_filler(byte));
        lines(text).filter_map(move |span| {
            let line =
                Some(&text[span.clone()]).filter(|line| !line.trim_ascii_start().starts_with(b"//"))?;
            let content = if self.has_comments { uncommented(line) } else { line };
            let is_heading = content.trim_ascii_end().ends_with(b":");
            let width = match is_heading || is_empty(content) {
                true => 0,
                false if self.is_unspaced || self.counts_holes => self.cells(content).len(),
                false => words(content).count(),
            };
            // A row of nothing but `.` is no gap between boards either.
            (width > 0 || is_heading || is_empty(line)).then_some(Row { span, text: content, width })
        })
    }

    /// The text of each cell of a row, with its holes.
    fn cells<'t>(&self, row: &'t [u8]) -> Vec<&'t [u8]> {
        let words = drawn_rows(row).flatten();
        if self.is_unspaced { words.flat_map(|word| word.chunks(1)).collect() } else { words.collect() }
    }

    /// The size that the first row declares, if it is a size line: `N`, or `ROWS COLS`.
    fn declared_size(&self, rows: &[Row]) -> Option<(usize, usize)> {
        let first_width = self.shape.as_ref().map(|shape| shape.widths()[0]);
        let sides: Option<Vec<u32>> = words(rows[0].text).take(3).map(tile).collect();
        let next_width = rows[1..].iter().map(|row| row.width).find(|&width| width > 0);
        match sides?[..] {
            _ if first_width == Some(rows[0].width) => None,
            _ if words(rows[0].text).count() < rows[0].width => None,
            [side] if side > 0 => Some((side as usize, side as usize)),
            [height, width] if width != 2 && height > 0 && next_width == Some(width as usize) => {
                Some((height as usize, width as usize))
            }
            _ => None,
        }
    }

    /// How many rows the first board takes, with its size line. `None` if it may go on past them.
    fn height(&self, rows: &[Row]) -> Option<usize> {
        // Two numbers are a size or a row, as the next row will tell.
        if rows[0].width == 2 && self.shape.is_none() && rows[1..].iter().all(|row| row.width == 0) {
            return None;
        }
        let size = self.declared_size(rows);
        let skipped = usize::from(size.is_some());
        if let Some(cells) =
            size.map(|(height, width)| height * width).or(self.shape.as_ref().map(Shape::cells))
        {
            let mut seen = 0;
            // A short board must not swallow the next, which a gap or a size line announces.
            let width = rows[skipped..].iter().map(|row| row.width).find(|&width| width > 0)?;
            let is_ragged = self.shape.as_ref().is_some_and(|shape| !shape.is_rectangle());
            return rows.iter().enumerate().skip(skipped).find_map(|(at, row)| {
                let is_size_line = row.width == 1 && width > 1 && !is_ragged && seen + 1 < cells;
                let is_gap = row.width == 0 && size.is_none();
                seen += row.width;
                if is_size_line || is_gap { Some(at) } else { (seen >= cells).then_some(at + 1) }
            });
        }
        // Unsized boards end at a gap, but squares may also be stacked. One row more than a square
        // would hold a whole row's worth of tiles that are too high for a square.
        let width = rows[0].width;
        let is_break = |row: &Row| row.width <= 1 && row.width < width;
        let is_square = || {
            let tiles = rows.get(..=width)?.iter().flat_map(|row| words(row.text));
            let tiles: Vec<u32> = match self.is_unspaced {
                true => tiles.flatten().filter_map(|&cell| char::from(cell).to_digit(36)).collect(),
                false => tiles.filter_map(tile).collect(),
            };
            // Where the cell count is the blank, two squares have it twice, and no higher number.
            let is_high = |&&tile: &&u32| tile as usize >= width * width;
            let has_higher = tiles.iter().any(|&tile| tile as usize > width * width);
            Some(tiles.iter().filter(is_high).count() < width || !has_higher)
        };
        match rows.iter().take(width + 1).position(is_break) {
            Some(height) => Some(height),
            None if is_square()? => Some(width),
            None => rows.iter().position(is_break),
        }
    }

    pub(super) fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        let rows: Vec<Row> = self.rows(text).collect();
        let (mut rest, mut spans) = (&rows[..], Vec::new());
        while let Some(first) = rest.first() {
            // A size of 0 ends a list of sized boards.
            if first.width == 0 || (self.shape.is_none() && matches!(first.text.trim_ascii(), b"0" | b"0 0"))
            {
                rest = &rest[1..];
                continue;
            }
            if self.declared_size(rest).is_some_and(|(height, width)| height.max(width) > MAX_SIDE) {
                if spans.is_empty() {
                    return Err(bad_side(
                        text,
                        first.span.start..first.span.start + first.text.trim_ascii_end().len(),
                    ));
                }
                break;
            }
            let Some(taken) = self.height(rest).or(is_last.then_some(rest.len())) else { break };
            spans.push(first.span.start..rest[taken - 1].span.end + 1);
            rest = &rest[taken..];
        }
        let whole_lines = memchr::memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1);
        Ok(Cut::of_spans(spans, rest.first().map_or(whole_lines, |row| row.span.start)))
    }

    /// One board as a line, with `/` between its rows and without its size.
    pub(super) fn as_line<'t>(&self, text: &'t [u8]) -> Result<Cow<'t, [u8]>, String> {
        let rows: Vec<Row> = self.rows(text).filter(|row| row.width > 0).collect();
        let Some((height, width)) = self.declared_size(&rows) else {
            return Ok(Vec::from_iter(rows.iter().map(|row| row.text.trim_ascii())).join(&b'/').into());
        };
        let cells = Vec::from_iter(rows[1..].iter().flat_map(|row| self.cells(row.text)));
        if cells.len() != height * width {
            return Err(wrong_size(cells.len(), height, width));
        }
        let gap: &[u8] = if self.is_unspaced { b"" } else { b" " };
        Ok(Vec::from_iter(cells.chunks(width).map(|row| row.join(gap))).join(&b'/').into())
    }

    pub(super) fn parse(&self, cut: &Cut, selection: Selection, parser: &mut BoardParser) {
        for span in selection.of(&cut.spans) {
            let text = &parser.text[span.clone()];
            let rows: Vec<Row> = self.rows(text).filter(|row| row.width > 0).collect();
            let size = self.declared_size(&rows);
            // A board on one line may mark its own rows.
            let pushed = if self.is_unspaced || self.counts_holes || (rows.len(), size) == (1, None) {
                self.as_line(text).map(|line| parser.push_text(&line, span.start)).map_err(|cause| (cause, 0))
            } else {
                push_rows(&rows[usize::from(size.is_some())..], size, parser)
            };
            if let Err((cause, offset)) = pushed {
                parser.push_fault(cause, text, span.start + offset);
            }
        }
    }
}

/// Adds the board in some rows. The error has the offset of the row that is at fault.
fn push_rows(
    rows: &[Row],
    size: Option<(usize, usize)>,
    parser: &mut BoardParser,
) -> Result<(), (String, usize)> {
    let written = &mut parser.written;
    written.clear();
    for row in rows {
        words(row.text)
            .try_for_each(|word| written.push_word(word))
            .map_err(|cause| (cause, row.span.start))?;
        written.rows.push(row.width);
    }
    if let Some((height, width)) = size {
        if height * width != written.tiles.len() {
            return Err((wrong_size(written.tiles.len(), height, width), 0));
        }
        written.rows = vec![width; height];
    }
    let read = written.find_blanks();
    parser.push_written(read).map_err(|cause| (cause, 0))
}

fn wrong_size(cells: usize, height: usize, width: usize) -> String {
    format!("{cells} cells follow the size {height}x{width}")
}
