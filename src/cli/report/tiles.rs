//! A board in SVG.
//!
//! A board holds the engine's number for each tile, with 0 for a blank. What is drawn is the tile's
//! *label*, which is what the user calls it.

use std::collections::BTreeMap;

use ::console::measure_text_width;

use super::figure::{Figure, TEXT_COLOUR, escaped};
use crate::engine::puzzle::Puzzle;

/// A cell of fewer pixels a side has no room for its tile's label.
const MIN_LABELLED_SIDE: u32 = 8;
const TILE_COLOUR: &str = "#9cc3ec";
const EMPTY_COLOUR: &str = "#eceff3";
/// What a tile that is named after a colour is filled with. Each is light enough for its label.
const NAMED_COLOURS: [(&str, &str); 10] = [
    ("red", "#f08a84"),
    ("orange", "#f6b26b"),
    ("yellow", "#f5e27a"),
    ("green", "#93d68f"),
    ("blue", "#8db8f2"),
    ("purple", "#c3a1e8"),
    ("pink", "#f7bcd9"),
    ("brown", "#c9a588"),
    ("white", "#fbf8ef"),
    ("black", "#8f949c"),
];

/// How a puzzle's cells lie on the page.
pub(super) struct BoardDrawing<'a> {
    puzzle: &'a Puzzle,
    /// The side of a cell, in pixels.
    side: u32,
}

impl<'a> BoardDrawing<'a> {
    /// The largest drawing within `length` pixels each way, with cells of at most `max_side`.
    pub(super) fn within(puzzle: &'a Puzzle, length: u32, max_side: u32) -> Self {
        let cells = puzzle.shape().rows().max(puzzle.shape().cols()) as u32;
        Self {
            puzzle,
            side: (length / cells).clamp(1, max_side),
        }
    }

    /// A cell's top left, as `translate` takes it.
    pub(super) fn corner(&self, cell: usize) -> String {
        let (row, col) = self.puzzle.shape().position(cell);
        format!("{} {}", col as u32 * self.side, row as u32 * self.side)
    }

    /// A board. `motion` gives the markup that animates the tile on a cell, which may be empty. If
    /// the cells are too small for labels, the tiles are shaded instead, and do not move.
    pub(super) fn draw(&self, tiles: &[u32], motion: impl Fn(usize) -> String) -> Figure {
        let markup = if self.side < MIN_LABELLED_SIDE {
            self.shaded(tiles)
        } else {
            self.labelled(tiles, motion)
        };
        let shape = self.puzzle.shape();
        Figure {
            width: shape.cols() as u32 * self.side,
            height: shape.rows() as u32 * self.side,
            markup,
        }
    }

    /// A board whose tiles have their labels on them.
    fn labelled(&self, tiles: &[u32], motion: impl Fn(usize) -> String) -> String {
        let side = f64::from(self.side);
        // A longer label gets a smaller font, so that it fits its cell.
        let font_size = side * (1.2 / label_width(self.puzzle) as f64).min(0.46);
        let x = side / 2.0;
        // Text is placed by its baseline, which is about half a digit's height below the middle.
        let y = side / 2.0 + font_size * 0.35;
        let mut markup = format!(
            "<g font-size=\"{font_size:.1}\" text-anchor=\"middle\" fill=\"{TEXT_COLOUR}\">\n"
        );
        // Every empty cell is drawn before any tile, so that a tile slides over them.
        for cell in 0..tiles.len() {
            markup += &self.on_cell(cell, &self.square(EMPTY_COLOUR));
        }
        for (cell, &tile) in tiles.iter().enumerate() {
            if tile == 0 {
                continue;
            }
            let label = escaped(&self.puzzle.word(tile));
            let text = format!(r#"<text x="{x:.1}" y="{y:.1}">{label}</text>"#);
            markup += &self.on_cell(
                cell,
                &(self.square(&self.fill(tile)) + &text + &motion(cell)),
            );
        }
        markup + "</g>"
    }

    /// The colour of a tile. Where tiles are repeated, each kind has its own.
    fn fill(&self, tile: u32) -> String {
        let word = self.puzzle.word(tile);
        for (name, colour) in NAMED_COLOURS {
            if word.eq_ignore_ascii_case(name) {
                return colour.into();
            }
        }
        if !self.puzzle.has_repeated_tiles() {
            return TILE_COLOUR.into();
        }
        // Turning by the golden angle keeps the hues apart, however many there are.
        let hue = (211.0 + 137.5 * f64::from(tile - 1)) % 360.0;
        format!("hsl({hue:.0},68%,77%)")
    }

    /// A square with round corners that nearly fills a cell at the origin.
    fn square(&self, fill: &str) -> String {
        let side = f64::from(self.side);
        let gap = side * 0.04;
        let inner = side * 0.92;
        let radius = side * 0.12;
        format!(
            r#"<rect x="{gap:.1}" y="{gap:.1}" width="{inner:.1}" height="{inner:.1}" rx="{radius:.1}" fill="{fill}"/>"#
        )
    }

    /// A group that moves some markup from the origin to a cell.
    fn on_cell(&self, cell: usize, markup: &str) -> String {
        let corner = self.corner(cell);
        format!("<g transform=\"translate({corner})\">{markup}</g>\n")
    }

    /// A board whose tiles are shaded by their goal cells: the first is light, and the last dark.
    /// Where tiles are repeated, they have their colours instead.
    fn shaded(&self, tiles: &[u32]) -> String {
        const SHADES: usize = 8;
        let has_colours = self.puzzle.has_repeated_tiles();
        let mut shade_of_tile = vec![0; self.puzzle.colours() + 1];
        for (cell, &tile) in self.puzzle.goal_numbers().iter().enumerate() {
            shade_of_tile[tile as usize] = if has_colours {
                tile as usize
            } else {
                cell * SHADES / tiles.len()
            };
        }
        // All the tiles of a shade are one path, which keeps a large board's markup short.
        let side = self.side;
        let mut outlines: BTreeMap<usize, String> = BTreeMap::new();
        for (cell, &tile) in tiles.iter().enumerate() {
            if tile != 0 {
                let outline = format!("M{}h{side}v{side}h-{side}z", self.corner(cell));
                *outlines.entry(shade_of_tile[tile as usize]).or_default() += &outline;
            }
        }
        let mut markup = String::new();
        for (shade, outline) in outlines {
            let fill = if has_colours {
                self.fill(shade as u32)
            } else {
                format!("hsl(211,60%,{}%)", 85 - 8 * shade)
            };
            markup += &format!("<path d=\"{outline}\" fill=\"{fill}\"/>\n");
        }
        markup
    }
}

/// How many columns of text the widest of a puzzle's tiles takes.
pub(super) fn label_width(puzzle: &Puzzle) -> usize {
    let highest = puzzle.colours() as u32;
    // Of numbers, the highest is the widest.
    let first = if puzzle.names().is_some() { 0 } else { highest };
    let widths = (first..=highest).map(|tile| measure_text_width(&puzzle.word(tile)));
    widths.max().unwrap_or(1)
}
