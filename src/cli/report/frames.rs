//! A solution as text, with a frame for each board along it.
//!
//! A board holds the engine's number for each tile, with 0 for a blank. What is drawn is what
//! the user calls the tile.

use ::console::{Alignment, Color, Style, measure_text_width, pad_str};

use super::solution::{Solution, Way};
use super::tiles::label_width;
use crate::engine::puzzle::Puzzle;

/// The columns between two frames.
const GAP: usize = 3;
/// The colours of the kinds of tile, where some are repeated.
const COLOURS: [Color; 8] = [
    Color::Color256(33),
    Color::Color256(196),
    Color::Color256(37),
    Color::Color256(129),
    Color::Color256(208),
    Color::Color256(205),
    Color::Color256(94),
    Color::Color256(244),
];

/// What the place that text goes to can show.
#[derive(Clone, Copy)]
pub(crate) struct TextStyle {
    /// How many characters fit on a line.
    pub(crate) columns: usize,
    pub(crate) has_colour: bool,
}

/// The lines of one frame: its caption, and then the rows of its board.
type Frame = Vec<String>;

impl Solution<'_> {
    /// The outcome, and below it a frame for the start and one for each step.
    pub(crate) fn to_text(&self, style: TextStyle) -> String {
        if self.outcome.is_none() {
            return self.board_alone();
        }
        let mut text = self.headline() + "\n";
        for remark in self.remarks() {
            text += &remark;
            text.push('\n');
        }
        text + &side_by_side(&self.frames(style.has_colour), style.columns)
    }

    /// The start with no caption. It has no colour either, which would tell which tiles are home.
    fn board_alone(&self) -> String {
        let mut text = String::new();
        for row in Painter::new(self.puzzle, false).rows(self.start, &[]) {
            text += row.trim_end();
            text.push('\n');
        }
        text
    }

    fn frames(&self, has_colour: bool) -> Vec<Frame> {
        let painter = Painter::new(self.puzzle, has_colour);
        let mut tiles = self.start.to_vec();
        let mut frames = vec![painter.frame("start", &tiles, &[])];
        for slide in self.slides() {
            for way in &slide.ways {
                tiles.swap(way.from, way.to);
            }
            let caption = format!("{}. {}", slide.number, slide.marked_moves());
            frames.push(painter.frame(&caption, &tiles, &slide.ways));
        }
        frames
    }
}

/// Frames in bands of as many as fit within `columns`, with an empty line before each band.
fn side_by_side(frames: &[Frame], columns: usize) -> String {
    let widths = frames.iter().flatten().map(|line| measure_text_width(line));
    let spacing = widths.max().unwrap_or(0) + GAP;
    let frames_in_a_band = ((columns + GAP) / spacing).max(1);
    let mut text = String::new();
    for band in frames.chunks(frames_in_a_band) {
        text.push('\n');
        for line_number in 0..band[0].len() {
            let mut line = String::new();
            for frame in band {
                line += &pad_str(&frame[line_number], spacing, Alignment::Left, None);
            }
            text += line.trim_end();
            text.push('\n');
        }
    }
    text
}

/// Draws a puzzle's boards as text.
struct Painter<'a> {
    puzzle: &'a Puzzle,
    /// The width to which each tile's label is padded.
    width: usize,
    has_colour: bool,
}

impl<'a> Painter<'a> {
    fn new(puzzle: &'a Puzzle, has_colour: bool) -> Self {
        Self {
            puzzle,
            width: label_width(puzzle),
            has_colour,
        }
    }

    fn style(&self) -> Style {
        Style::new().force_styling(self.has_colour)
    }

    /// A board under its caption. `moved` has the ways that tiles have just gone.
    fn frame(&self, caption: &str, tiles: &[u32], moved: &[Way]) -> Frame {
        let mut lines = vec![format!(" {}", self.style().bold().apply_to(caption))];
        lines.extend(self.rows(tiles, moved));
        lines
    }

    /// A line for each row of a board. `moved` has the ways that tiles have just gone.
    fn rows(&self, tiles: &[u32], moved: &[Way]) -> Vec<String> {
        let shape = self.puzzle.shape();
        let wall = " ".repeat(self.width + 2);
        let mut lines = Vec::new();
        for row in 0..shape.rows() {
            let mut line = String::new();
            for col in 0..shape.cols() {
                match shape.cell_at(row, col) {
                    Some(cell) => line += &self.cell(cell, tiles[cell], moved),
                    None => line += &wall,
                }
            }
            lines.push(line);
        }
        lines
    }

    /// A cell with its `tile`. One that has just moved is in brackets, so that it stands out even
    /// with no colour. Where tiles are repeated, alike ones have one colour. Otherwise one that is on
    /// its goal cell is green.
    fn cell(&self, cell: usize, tile: u32, moved: &[Way]) -> String {
        let word = if tile == 0 {
            "_".into()
        } else {
            self.puzzle.word(tile)
        };
        let label = pad_str(&word, self.width, Alignment::Right, None);
        let has_moved = moved.iter().any(|way| way.to == cell);
        let text = if has_moved {
            format!("[{label}]")
        } else {
            format!(" {label} ")
        };
        let mut style = self.style();
        if tile == 0 {
            style = style.dim();
        } else if self.puzzle.has_repeated_tiles() {
            style = style.fg(COLOURS[(tile as usize - 1) % COLOURS.len()]);
        } else if has_moved {
            style = style.black().on_yellow();
        } else if tile == self.puzzle.goal_numbers()[cell] {
            style = style.green();
        }
        style.apply_to(text).to_string()
    }
}
