//! A board in SVG.

use super::figure::{Figure, TEXT_COLOUR};
use crate::engine::puzzle::Puzzle;

/// A cell of fewer pixels a side has no room for its tile's number.
const MIN_LABELLED_SIDE: u32 = 8;

/// How a puzzle's cells lie on the page.
pub(super) struct BoardDrawing<'a> {
    pub(super) puzzle: &'a Puzzle,
    /// The side of a cell, in pixels.
    pub(super) side: u32,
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

    /// The board. `extra` gives more markup for the group of the tile on a cell, such as its motion.
    pub(super) fn draw(&self, tiles: &[u32], extra: impl Fn(usize) -> String) -> Figure {
        let side = f64::from(self.side);
        let shape = self.puzzle.shape();
        let (width, height) = (
            shape.cols() as u32 * self.side,
            shape.rows() as u32 * self.side,
        );
        if self.side < MIN_LABELLED_SIDE {
            return Figure {
                width,
                height,
                markup: self.shaded(tiles),
            };
        }
        let square = |fill: &str| {
            let (gap, inner, radius) = (side * 0.04, side * 0.92, side * 0.12);
            format!(
                r#"<rect x="{gap:.1}" y="{gap:.1}" width="{inner:.1}" height="{inner:.1}" rx="{radius:.1}" fill="{fill}"/>"#
            )
        };
        let on_cell = |cell, markup: &str| {
            format!(
                "<g transform=\"translate({})\">{markup}</g>\n",
                self.corner(cell)
            )
        };
        let digits = self
            .puzzle
            .label(self.puzzle.tiles() as u32)
            .to_string()
            .len();
        let size = side * (1.2 / digits as f64).min(0.46);
        let tile = |(cell, &tile): (usize, &u32)| {
            let (x, y, label) = (
                side / 2.0,
                side / 2.0 + size * 0.35,
                self.puzzle.label(tile),
            );
            let text = format!(r#"<text x="{x:.1}" y="{y:.1}">{label}</text>"#);
            on_cell(cell, &[square("#9cc3ec"), text, extra(cell)].concat())
        };
        // Every empty cell is drawn before any tile, so that a tile slides over them.
        let holes: String = (0..tiles.len())
            .map(|cell| on_cell(cell, &square("#eceff3")))
            .collect();
        let tiles: String = tiles
            .iter()
            .enumerate()
            .filter(|(_, tile)| **tile != 0)
            .map(tile)
            .collect();
        Figure {
            width,
            height,
            markup: format!(
                "<g font-size=\"{size:.1}\" text-anchor=\"middle\" fill=\"{TEXT_COLOUR}\">\n{holes}{tiles}</g>"
            ),
        }
    }

    /// A board whose tiles are shaded by their goal cells, from light for the first to dark for the last.
    fn shaded(&self, tiles: &[u32]) -> String {
        const SHADES: usize = 8;
        let mut shades = vec![0; self.puzzle.tiles() + 1];
        for (cell, &tile) in self.puzzle.goal_numbers().iter().enumerate() {
            shades[tile as usize] = cell * SHADES / tiles.len();
        }
        let (mut outlines, side) = ([const { String::new() }; SHADES], self.side);
        for (cell, &tile) in tiles.iter().enumerate().filter(|(_, tile)| **tile != 0) {
            outlines[shades[tile as usize]] +=
                &format!("M{}h{side}v{side}h-{side}z", self.corner(cell));
        }
        let path = |(shade, outline): (usize, &String)| {
            format!(
                "<path d=\"{outline}\" fill=\"hsl(211,60%,{}%)\"/>\n",
                85 - 8 * shade
            )
        };
        outlines.iter().enumerate().map(path).collect()
    }
}
