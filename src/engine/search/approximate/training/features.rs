//! Which parameters of the score count for a board, and how many times.
//!
//! A *parameter* is a number that training fits, and one or more weights of the score are rounded
//! from it. A tile's *displacement* is how many rows and columns it has to go. A *pair* is two
//! tiles that are near each other on the board or in the goal, and its *place* is the index in
//! `NEAR` of the offset between them, plus `NEAR.len()` if that is in the goal.

use std::collections::BTreeMap;

use crate::engine::puzzle::Puzzle;
use crate::engine::search::approximate::score::{Node, Score};
use crate::engine::search::approximate::weights::{
    CONFLICT, DISPLACEMENTS, MAX_DISPLACEMENT, NEAR, SINGLE_WEIGHTS, TileTerms, near_cells,
};

/// Some rows down and columns to the right.
type Vector = [i32; 2];

/// The parameter behind each weight of a pair. Pairs share one if they are turns or mirror images
/// of each other, or the same two tiles in the other order.
pub(super) struct PairParameters {
    /// The index of each weight's parameter, laid out as the weights are. They come after the
    /// parameters of single tiles.
    pub(super) indices: Vec<[[usize; DISPLACEMENTS]; 2 * NEAR.len()]>,
    /// One more than the greatest index.
    pub(super) end: usize,
}

impl PairParameters {
    pub(super) fn new() -> Self {
        let mut displacements = Vec::new();
        for rows in -MAX_DISPLACEMENT..=MAX_DISPLACEMENT {
            for cols in -MAX_DISPLACEMENT..=MAX_DISPLACEMENT {
                displacements.push([rows, cols]);
            }
        }
        let mut index_of_class = BTreeMap::new();
        let mut indices = Vec::new();
        for &first in &displacements {
            let mut by_place = [[0; DISPLACEMENTS]; 2 * NEAR.len()];
            for (place, by_other) in by_place.iter_mut().enumerate() {
                let is_near_in_goal = place >= NEAR.len();
                let offset = NEAR[place % NEAR.len()];
                for (index, &other) in by_other.iter_mut().zip(&displacements) {
                    let class = (is_near_in_goal, least_image(first, offset, other));
                    let next_index = SINGLE_WEIGHTS + index_of_class.len();
                    *index = *index_of_class.entry(class).or_insert(next_index);
                }
            }
            indices.push(by_place);
        }
        Self {
            indices,
            end: SINGLE_WEIGHTS + index_of_class.len(),
        }
    }
}

/// The form that a pair shares with all its images. The pair is one tile's displacement, the offset
/// to the other tile, and the other's displacement.
fn least_image(first: Vector, offset: Vector, other: Vector) -> [Vector; 3] {
    let pair = [first, offset, other];
    let in_other_order = [other, offset.map(|length| -length), first];
    let mut least = pair;
    for symmetry in 0..8 {
        for vectors in [pair, in_other_order] {
            least = least.min(vectors.map(|vector| image(vector, symmetry)));
        }
    }
    least
}

/// A vector under one of the eight symmetries of a square. The three bits of `symmetry` flip the
/// rows, flip the columns, and swap the two.
fn image([rows, cols]: Vector, symmetry: u8) -> Vector {
    let rows = if symmetry & 1 == 0 { rows } else { -rows };
    let cols = if symmetry & 2 == 0 { cols } else { -cols };
    if symmetry & 4 == 0 {
        [rows, cols]
    } else {
        [cols, rows]
    }
}

/// The terms of the score of a whole board of one puzzle.
pub(super) struct Features<'a, const N: usize> {
    pairs: &'a PairParameters,
    score: &'a Score<'a, N>,
    terms: TileTerms,
    /// The cells near each cell.
    nearby: Vec<[Option<usize>; NEAR.len()]>,
    /// Each tile's goal cell.
    goal_cells: [usize; N],
}

impl<'a, const N: usize> Features<'a, N> {
    pub(super) fn new(pairs: &'a PairParameters, puzzle: &Puzzle, score: &'a Score<'a, N>) -> Self {
        let mut goal_cells = [0; N];
        for (cell, &tile) in puzzle.goal_numbers().iter().enumerate() {
            goal_cells[tile as usize] = cell;
        }
        Self {
            pairs,
            score,
            terms: TileTerms::new(puzzle),
            nearby: (0..puzzle.cells())
                .map(|cell| near_cells(puzzle, cell))
                .collect(),
            goal_cells,
        }
    }

    /// Gives `add` the index of each parameter in a board's score, and how many times it counts.
    pub(super) fn visit(&self, tiles: &[u16], mut add: impl FnMut(usize, f32)) {
        let node = self.score.node(tiles);
        for (cell, &tile) in tiles.iter().enumerate() {
            if tile == 0 {
                continue;
            }
            for term in self.terms.of(cell, self.goal_cells[usize::from(tile)]) {
                add(term.index, term.times as f32);
            }
            // Both tiles of a conflict see it, so each adds a half.
            let in_row = self.score.conflicts(&node, tile, cell as u16, 0);
            let in_column = self.score.conflicts(&node, tile, cell as u16, 1);
            add(CONFLICT, (in_row + in_column) as f32 / 2.0);
            self.visit_pairs(&node, cell, &mut add);
        }
    }

    /// Gives `add` the parameter of each pair in which the tile on `cell` is the earlier one.
    fn visit_pairs(&self, node: &Node<N>, cell: usize, add: &mut impl FnMut(usize, f32)) {
        let tile = usize::from(node.tiles[cell]);
        let indices = &self.pairs.indices[usize::from(node.by_cell[cell])];
        // The second half of the near places come later in reading order. The displacement of a
        // blank is beyond the indices, so a blank makes no pair.
        for place in NEAR.len() / 2..NEAR.len() {
            if let Some(other_cell) = self.nearby[cell][place]
                && let Some(&index) = indices[place].get(usize::from(node.by_cell[other_cell]))
            {
                add(index, 1.0);
            }
            let other_tile = self.score.near_in_goal[tile][place];
            let displacement = node.by_tile[usize::from(other_tile)];
            if let Some(&index) = indices[NEAR.len() + place].get(usize::from(displacement)) {
                add(index, 1.0);
            }
        }
    }
}
