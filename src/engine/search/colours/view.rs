//! How the boards of a puzzle are shown to the table of a colouring.

use std::array;

use super::{Cells, Coloured, Colouring, MAX_CELLS, colour_on, coloured};
use crate::engine::puzzle::{Packed, Puzzle, Shuffle, in_order_of_appearance, narrow};

/// One way in which a colouring coarsens a puzzle: by a mirror image, and a colour for each tile.
pub(super) struct ColourView {
    /// The puzzle's cell for each cell of the colouring, and the other way round.
    sources: Cells,
    pub(super) targets: Cells,
    /// The colour of each of the puzzle's tiles.
    colours: Cells,
    cells: usize,
}

impl ColourView {
    /// Each view of a `puzzle` that parts its tiles in another way.
    pub(super) fn all(puzzle: &Puzzle, colouring: &Colouring) -> Vec<Self> {
        let mut views = Vec::new();
        let mut partitions = Vec::new();
        for sources in puzzle.shape().symmetries() {
            let Some(view) = Self::by_mirror(puzzle, colouring, &sources) else {
                continue;
            };
            let goal = puzzle.goal_numbers().iter();
            let coloured: Vec<u32> = goal
                .map(|&tile| view.colours[tile as usize].into())
                .collect();
            let partition = in_order_of_appearance(&coloured);
            if !partitions.contains(&partition) {
                partitions.push(partition);
                views.push(view);
            }
        }
        views
    }

    /// The view with these `sources`, unless that gives a tile two colours or the blank one.
    fn by_mirror(puzzle: &Puzzle, colouring: &Colouring, sources: &[usize]) -> Option<Self> {
        let mut view = Self {
            // The places past the last cell stay as they are, which is empty.
            sources: array::from_fn(|cell| cell as u8),
            targets: [0; MAX_CELLS],
            colours: [0; MAX_CELLS],
            cells: sources.len(),
        };
        for (cell, &source) in sources.iter().enumerate() {
            let tile = puzzle.goal_numbers()[source] as usize;
            let colour = colouring.0.goal_numbers()[cell] as u8;
            let has_other_colour = ![0, colour].contains(&view.colours[tile]);
            if has_other_colour || (tile == 0) != (colour == 0) {
                return None;
            }
            view.sources[cell] = source as u8;
            view.targets[source] = cell as u8;
            view.colours[tile] = colour;
        }
        Some(view)
    }

    /// A board of the puzzle, as the colouring has it.
    #[inline(always)]
    pub(super) fn show<const CELLS: usize>(&self, tiles: &[u8; CELLS]) -> Coloured {
        if let Ok(tiles) = <&[u8; Packed::CELLS]>::try_from(tiles.as_slice()) {
            let shuffle = Shuffle {
                source: array::from_fn(|cell| self.sources[cell]),
                rename: array::from_fn(|tile| self.colours[tile]),
            };
            return shuffle.image_of(tiles).0.into();
        }
        let sources = self.sources[..self.cells].iter();
        coloured(sources.map(|&cell| self.colours[usize::from(tiles[usize::from(cell)])]))
    }

    /// The solvable board of `puzzle` that a board of its exact colouring stands for.
    pub(super) fn uncoloured(&self, puzzle: &Puzzle, board: Coloured) -> Vec<u8> {
        let mut unplaced = puzzle.goal_numbers().to_vec();
        let mut tiles = vec![0; puzzle.cells()];
        for (cell, &source) in self.sources[..self.cells].iter().enumerate() {
            let has_colour = |&tile: &u32| self.colours[tile as usize] == colour_on(board, cell);
            let place = unplaced.iter().position(has_colour);
            tiles[usize::from(source)] = unplaced.swap_remove(place.expect("the counts agree"));
        }
        if !puzzle.can_reach_goal(&tiles) {
            // Two different tiles share a colour, and have been put the wrong way round.
            let colour = |cell: usize| self.colours[tiles[cell] as usize];
            let mut pairs = (0..self.cells).flat_map(|one| (0..one).map(move |other| (one, other)));
            let alike = pairs.find(|&(one, other)| colour(one) == colour(other));
            let (one, other) = alike.expect("the search reaches only what is solvable");
            tiles.swap(one, other);
        }
        narrow(&tiles)
    }
}
