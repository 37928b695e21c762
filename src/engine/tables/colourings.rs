//! Which colourings give a puzzle its lower bounds.
//!
//! The tiles are put in an order that keeps neighbours together, and that is cut into runs of about
//! equal length, each of which gets a colour. More colours make a larger and stronger table. Two
//! orders that cross each other cut off far more nodes together than either does alone.

use crate::engine::puzzle::{Puzzle, Shape};
use crate::engine::search::Colouring;

/// The most boards that a colouring has, in each set from the weakest to the strongest.
const MAX_BOARDS: [f64; 3] = [5e5, 2e7, 5e8];

/// Tomas Rokicki's colouring of 4x4. With the rows, it leaves half the nodes that blocks leave.
const ROKICKI: [u32; 16] = [1, 1, 2, 2, 3, 3, 2, 2, 3, 3, 4, 4, 3, 4, 4, 4];

/// What a cell's row and column are sorted by.
type Order = fn((usize, usize)) -> [usize; 3];

const BY_ROWS: Order = |(row, col)| [row, col, 0];
const BY_COLUMNS: Order = |(row, col)| [col, row, 0];
const BY_BLOCKS: Order = |(row, col)| [row / 2, col, row];

/// Sets of colourings that coarsen a puzzle, weakest first.
pub(super) fn coarse_colourings(puzzle: &Puzzle) -> Vec<Vec<Colouring>> {
    let by_orders = [BY_ROWS, BY_COLUMNS, BY_BLOCKS].map(|order| ever_finer(puzzle, order));
    let mut sets = Vec::new();
    for max_boards in MAX_BOARDS {
        let mut set = Vec::new();
        for colourings in &by_orders {
            // On a square, the columns are mostly a mirror image of the rows.
            if let Some(finest) = colourings.iter().rfind(|it| it.boards() <= max_boards)
                && !set.contains(finest)
            {
                set.push(finest.clone());
            }
        }
        set.truncate(2);
        if !set.is_empty() && !sets.contains(&set) {
            sets.push(set);
        }
    }
    if let Some(rokicki) = rokicki_colouring(puzzle)
        && let Some([_rows, blocks]) = sets.last_mut().map(Vec::as_mut_slice)
    {
        *blocks = rokicki;
    }
    sets
}

/// [`ROKICKI`] for a 4x4 puzzle whose tiles all differ, turned to have its last cell near the blank.
fn rokicki_colouring(puzzle: &Puzzle) -> Option<Colouring> {
    let shape = puzzle.shape();
    if *shape != Shape::rectangle(4, 4).ok()? || puzzle.has_repeated_tiles() {
        return None;
    }
    let blank = puzzle.goal_numbers().iter().position(|&tile| tile == 0)?;
    let images = shape.symmetries().into_iter();
    let sources = images.max_by_key(|sources| sources[blank])?;
    let mut colours: Vec<u32> = sources.iter().map(|&cell| ROKICKI[cell]).collect();
    colours[blank] = 0;
    Colouring::new(puzzle, &colours)
}

/// The colourings of two colours, of three and so on, for as long as they are small enough.
fn ever_finer(puzzle: &Puzzle, order: Order) -> Vec<Colouring> {
    let goal = puzzle.goal_numbers();
    let mut cells: Vec<usize> = (0..goal.len()).collect();
    cells.sort_by_key(|&cell| order(puzzle.shape().position(cell)));
    // Alike tiles keep together, where the first of them comes.
    let counts = puzzle.colour_counts();
    let mut places = vec![None; counts.len()];
    let mut placed = 0;
    for cell in cells {
        let tile = goal[cell] as usize;
        if places[tile].is_none() {
            places[tile] = Some(placed);
            placed += counts[tile];
        }
    }

    let mut colourings = Vec::new();
    for count in 2..puzzle.colours() {
        let colour = |&tile: &u32| match places[tile as usize] {
            Some(place) if tile != 0 => 1 + (place * count / goal.len()) as u32,
            _ => 0,
        };
        let colours: Vec<u32> = goal.iter().map(colour).collect();
        match Colouring::new(puzzle, &colours) {
            Some(colouring) => colourings.push(colouring),
            None => break,
        }
    }
    colourings
}
