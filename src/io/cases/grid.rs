//! Boards as rows of numbers, with or without a size line.

use std::borrow::Cow;
use std::ops::Range;

use super::parser::BoardParser;
use super::tokens::bad_side;
use crate::io::board::{drawn_rows, not_a_tile, words};
use crate::io::chunk::{Cut, Flaw, Selection};
use crate::io::scan::{is_filler, lines, tile, uncommented};
use crate::puzzle::{MAX_SIDE, Shape};

#[derive(Clone)]
pub(super) struct Grid {
    /// The shape of every board, if it was given.
    pub(super) shape: Option<Shape>,
    /// Whether a `.` counts towards the width of its row, as it must where only drawings give the shape.
    pub(super) counts_holes: bool,
}

/// A line that is not just a comment. An empty one has a width of 0, and is a gap between boards.
struct Row<'t> {
    span: Range<usize>,
    text: &'t [u8],
    width: usize,
}

impl Grid {
    fn rows<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = Row<'t>> {
        lines(text).filter_map(|span| {
            let (line, content) = (&text[span.clone()], uncommented(&text[span.clone()]));
            let width = match content.iter().all(|&byte| is_filler(byte)) {
                true => 0,
                false if self.counts_holes => drawn_rows(content).flatten().count(),
                false => words(content).count(),
            };
            // A row of nothing but `.` is no gap between boards either.
            (width > 0 || line.iter().all(|&byte| is_filler(byte))).then_some(Row {
                span,
                text: content,
                width,
            })
        })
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
            let tiles = rows.get(..=width)?.iter().flat_map(|row| words(row.text)).filter_map(tile);
            Some(tiles.filter(|&tile| tile as usize >= width * width).count() < width)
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
            // A lone 0 ends a list of sized boards.
            if first.width == 0 || (self.shape.is_none() && first.text.trim_ascii() == b"0") {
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
            return Ok(Vec::from_iter(rows.iter().map(|row| row.text)).join(&b'/').into());
        };
        let cells = Vec::from_iter(rows[1..].iter().flat_map(|row| drawn_rows(row.text).flatten()));
        if cells.len() != height * width {
            return Err(wrong_size(cells.len(), height, width));
        }
        Ok(Vec::from_iter(cells.chunks(width).map(|row| row.join(&b' '))).join(&b'/').into())
    }

    pub(super) fn parse(&self, cut: &Cut, selection: Selection, parser: &mut BoardParser) {
        let (mut tiles, mut widths) = (Vec::new(), Vec::new());
        for span in selection.of(&cut.spans) {
            let text = &parser.text[span.clone()];
            let rows: Vec<Row> = self.rows(text).filter(|row| row.width > 0).collect();
            let size = self.declared_size(&rows);
            // A board on one line may mark its own rows.
            if let ([row], None) = (&rows[..], size) {
                parser.push_text(row.text, span.start);
                continue;
            }
            tiles.clear();
            widths.clear();
            let read = rows[usize::from(size.is_some())..].iter().try_for_each(|row| {
                for word in words(row.text) {
                    tiles.push(tile(word).ok_or_else(|| (not_a_tile(word), row.span.start))?);
                }
                widths.push(row.width);
                Ok(())
            });
            let pushed = read.and_then(|()| {
                let pushed = match size {
                    Some((height, width)) if height * width == tiles.len() => {
                        parser.push_tiles(&vec![width; height], &tiles)
                    }
                    Some((height, width)) => Err(wrong_size(tiles.len(), height, width)),
                    None => parser.push_tiles(&widths, &tiles),
                };
                pushed.map_err(|cause| (cause, 0))
            });
            if let Err((cause, offset)) = pushed {
                parser.push_fault(cause, text, span.start + offset);
            }
        }
    }
}

fn wrong_size(cells: usize, height: usize, width: usize) -> String {
    format!("{cells} cells follow the size {height}x{width}")
}
