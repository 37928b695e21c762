//! Makes moves on a board of any size.

use super::{Direction, Packed, Puzzle, Step};

/// A board on which moves are made. It keeps its memory from one board to the next.
#[derive(Default)]
pub(crate) struct Replay {
    tiles: Vec<u32>,
    /// The cell of each tile, which means nothing for one that is repeated. Entry 0 is the cell of a
    /// blank.
    cells: Vec<u32>,
}

impl Replay {
    /// Starts from a valid board of `puzzle`, given as tile numbers.
    pub(crate) fn start(&mut self, puzzle: &Puzzle, tiles: &[u32]) {
        tiles.clone_into(&mut self.tiles);
        self.cells.resize(puzzle.colours() + 1, 0);
        for (&tile, cell) in tiles.iter().zip(0..) {
            self.cells[tile as usize] = cell;
        }
    }

    /// The board after the moves so far.
    pub(crate) fn tiles(&self) -> &[u32] {
        &self.tiles
    }

    /// Moves the only blank in `direction`, and returns the tile's move. `None` if that is illegal.
    #[inline]
    pub(crate) fn move_blank(&mut self, puzzle: &Puzzle, direction: Direction) -> Option<Step> {
        let to = self.cells[0] as usize;
        let from = puzzle.neighbour(to, direction)?;
        Some(Step::new(self.slide(from, to), direction.opposite()))
    }

    /// Makes a move, and returns the cells that its tile goes from and to. `None` if it is illegal.
    #[inline]
    pub(crate) fn move_tile(&mut self, puzzle: &Puzzle, step: Step) -> Option<(usize, usize)> {
        if step.tile() == 0 {
            return None;
        }
        let from = if puzzle.has_repeated_tiles() {
            let beside_blank =
                puzzle.neighbour(self.cells[0] as usize, step.direction().opposite());
            beside_blank.filter(|&cell| self.tiles[cell] == step.tile())?
        } else {
            *self.cells.get(step.tile() as usize)? as usize
        };
        let to = puzzle.neighbour(from, step.direction())?;
        if self.tiles[to] != 0 {
            return None;
        }
        self.slide(from, to);
        Some((from, to))
    }

    /// Whether every move of `path` is legal from `tiles`, and the path ends at the goal.
    pub(crate) fn solves(&mut self, puzzle: &Puzzle, tiles: &[u32], path: &[Step]) -> bool {
        self.start(puzzle, tiles);
        for &step in path {
            if self.move_tile(puzzle, step).is_none() {
                return false;
            }
        }
        self.tiles == puzzle.goal_numbers()
    }

    /// The moves that a lone blank makes on the board `tiles`, if it goes the same way as in a `path`
    /// of another board.
    pub(crate) fn follow(puzzle: &Puzzle, tiles: &[u32], path: &[Step]) -> Vec<Step> {
        let mut replay = Self::default();
        replay.start(puzzle, tiles);
        path.iter()
            .map_while(|step| replay.move_blank(puzzle, step.direction().opposite()))
            .collect()
    }

    /// Replaces `end` with the board that a legal `path` leads to from `tiles`.
    #[inline(always)]
    pub(crate) fn end_of(puzzle: &Puzzle, tiles: &[u32], path: &[Step], end: &mut Vec<u32>) {
        if puzzle.blanks() == 1 && puzzle.shape().is_rectangle() && tiles.len() <= Packed::CELLS {
            let board = end_on_small_rectangle(puzzle.shape().cols(), tiles, path);
            end.clear();
            end.extend((0..tiles.len()).map(|cell| u32::from(board.at(cell))));
            return;
        }
        let mut replay = Self::default();
        replay.start(puzzle, tiles);
        for &step in path {
            replay.move_tile(puzzle, step);
        }
        replay.tiles().clone_into(end);
    }

    /// Moves the tile on `from` to the blank cell `to`, and returns the tile.
    #[inline]
    fn slide(&mut self, from: usize, to: usize) -> u32 {
        let tile = std::mem::take(&mut self.tiles[from]);
        self.tiles[to] = tile;
        self.cells[tile as usize] = to as u32;
        self.cells[0] = from as u32;
        tile
    }
}

/// The board that a legal `path` leads to, on a rectangle of at most 16 cells with one blank.
///
/// The board fits a register, and the blank's next cell is one addition away. That is several times
/// faster than a [`Replay`]. It matters for `farthest`, which finds the end of a path for every
/// case.
#[inline(always)]
fn end_on_small_rectangle(cols: usize, tiles: &[u32], path: &[Step]) -> Packed {
    let Packed(mut word) = Packed::new(tiles);
    // Cells are given as their first bit in `word`. Byte `d` of `offsets` is how far the blank
    // moves when a tile goes in direction `d`.
    let row = 4 * cols as i8;
    let offsets = u32::from_le_bytes([row, -row, 4, -4].map(i8::cast_unsigned));
    let mut blank = 4 * tiles.iter().position(|&tile| tile == 0).unwrap_or(0) as u8;
    for step in path {
        let tile = u64::from(step.tile());
        let offset = (offsets >> (8 * step.direction() as u32)) as u8;
        let from = blank.wrapping_add(offset);
        // Exclusive or sets the tile on the blank's cell, and clears it from its old one.
        word ^= tile << blank ^ tile << from;
        blank = from;
    }
    Packed(word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::puzzle::{Goal, Shape};

    #[test]
    fn blank_moves_tile_moves_and_whole_paths_agree() {
        let large = Puzzle::new(Shape::rectangle(20, 30).unwrap(), &Goal::Snail).unwrap();
        for puzzle in [
            large,
            "1 2 3/4 . 5/6 7 0".parse().unwrap(),
            "1 2 3 4/5 6 7 8/9 10 11 0".parse().unwrap(),
        ] {
            let goal = puzzle.goal_numbers();
            let mut by_blank = Replay::default();
            let mut by_tile = Replay::default();
            by_blank.start(&puzzle, goal);
            by_tile.start(&puzzle, goal);
            let directions = (0..500).map(|turn| Direction::from_bits(turn * turn / 7));
            let path: Vec<Step> = directions
                .filter_map(|direction| by_blank.move_blank(&puzzle, direction))
                .collect();
            assert!(path.len() > 50);
            for &step in &path {
                assert!(by_tile.move_tile(&puzzle, step).is_some());
            }
            let mut end = Vec::new();
            Replay::end_of(&puzzle, goal, &path, &mut end);
            assert_eq!(by_blank.tiles(), end);
            assert_eq!(by_tile.tiles(), end);
        }
    }

    #[test]
    fn only_legal_paths_to_the_goal_solve_a_board() {
        let puzzle = "1 2 0 0".parse().unwrap();
        let solves = |tiles: &[u32]| {
            let path: Vec<Step> = tiles
                .iter()
                .map(|&tile| Step::new(tile, Direction::Left))
                .collect();
            Replay::default().solves(&puzzle, &[0, 1, 2, 0], &path)
        };
        assert!(solves(&[1, 2]));
        for tiles in [&[][..], &[1], &[2, 1], &[1, 2, 0], &[1, 2, 3], &[1, 1, 2]] {
            assert!(!solves(tiles), "{tiles:?}");
        }
    }
}
