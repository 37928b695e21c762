//! Manhattan distance with linear conflicts: the heuristic that needs no tables.
//!
//! Tiles that are in their goal row cannot pass each other within it. All but a longest subsequence
//! that is already in order must step out and back, two steps each that their Manhattan distance
//! leaves out. The same holds for columns. (Counting two for each reversed *pair* overestimates.)

use crate::engine::puzzle::{Direction, Puzzle, Slide};

/// A *line* is a row or a column. An `axis` of 0 stands for rows, and 1 for columns.
pub(in crate::engine::search) struct LinearConflicts {
    /// The row and column of each cell.
    positions: Vec<[u16; 2]>,
    /// The row and column of each tile's goal cell. The blank's are beyond every line.
    goals: Vec<[u16; 2]>,
    /// The cells of each row, and of each column.
    lines: [Vec<Vec<u16>>; 2],
}

impl LinearConflicts {
    /// The heuristic for a puzzle of up to 65,536 cells.
    pub(in crate::engine::search) fn new(puzzle: &Puzzle) -> Self {
        let shape = puzzle.shape();
        let mut rows = vec![Vec::new(); shape.rows()];
        let mut cols = vec![Vec::new(); shape.cols()];
        let mut positions = Vec::new();
        let mut goals = vec![[0; 2]; puzzle.tiles() + 1];
        for (cell, &tile) in puzzle.goal_numbers().iter().enumerate() {
            let (row, col) = shape.position(cell);
            positions.push([row as u16, col as u16]);
            goals[tile as usize] = positions[cell];
            rows[row].push(cell as u16);
            cols[col].push(cell as u16);
        }
        goals[0] = [u16::MAX; 2];
        Self {
            positions,
            goals,
            lines: [rows, cols],
        }
    }

    /// How many tiles must leave a line to let the others pass. `tile_on` gives the tile on a cell.
    #[inline(always)]
    fn conflicts(&self, axis: usize, line: u16, tile_on: impl Fn(usize) -> usize) -> u32 {
        // This is patience sorting, with a bit for the top of each pile. A tile covers the next
        // higher top if there is one. As many tiles are covered as are outside a longest increasing
        // subsequence.
        let mut tops = 0_u64;
        let mut conflicts = 0;
        for &cell in &self.lines[axis][usize::from(line)] {
            let goal = self.goals[tile_on(cell.into())];
            let goal_place = goal[1 - axis];
            // A tile that belongs beyond the 64th cell is left out, which only lowers the count.
            let takes_part = goal[axis] == line && goal_place < 64;
            // The bit is 0 for a tile that takes no part, and then nothing below changes anything.
            let bit = u64::from(takes_part) << (goal_place % 64);
            // Negating a single bit sets it and all above it.
            let higher_tops = tops & bit.wrapping_neg();
            // This is the lowest of those tops.
            let covered_top = higher_tops & higher_tops.wrapping_neg();
            tops ^= bit | covered_top;
            conflicts += u32::from(higher_tops != 0);
        }
        conflicts
    }

    /// The fewest moves up and down, and the fewest to the left and right.
    pub(in crate::engine::search) fn by_axis<T: Copy + Into<u32>>(&self, tiles: &[T]) -> [u32; 2] {
        [
            self.moves_between_lines(0, tiles),
            self.moves_between_lines(1, tiles),
        ]
    }

    /// The fewest moves that take a tile from one line of `axis` to the next.
    fn moves_between_lines<T: Copy + Into<u32>>(&self, axis: usize, tiles: &[T]) -> u32 {
        let tile_on = |cell: usize| tiles[cell].into() as usize;
        let mut moves = 0;
        for cell in 0..tiles.len() {
            let tile = tile_on(cell);
            if tile != 0 {
                moves += u32::from(self.positions[cell][axis].abs_diff(self.goals[tile][axis]));
            }
        }
        for line in 0..self.lines[axis].len() as u16 {
            moves += 2 * self.conflicts(axis, line, tile_on);
        }
        moves
    }

    /// The heuristic after `slide`, which is about to be made on `tiles`. It was `before` until
    /// then.
    #[inline(always)]
    pub(super) fn after(&self, before: u32, tiles: &[u8], slide: Slide) -> u32 {
        let is_sideways = matches!(slide.direction, Direction::Left | Direction::Right);
        let axis = usize::from(is_sideways);
        let goal_line = self.goals[usize::from(slide.tile)][axis];
        let old_line = self.positions[usize::from(slide.from)][axis];
        let new_line = self.positions[usize::from(slide.to)][axis];
        let old_gap = u32::from(old_line.abs_diff(goal_line));
        let new_gap = u32::from(new_line.abs_diff(goal_line));
        let with_old_conflicts = before + new_gap - old_gap;
        // The only line whose conflicts can change is the tile's goal line, if it enters or leaves
        // it.
        let cell_in_line = if goal_line == new_line {
            slide.to
        } else if goal_line == old_line {
            slide.from
        } else {
            return with_old_conflicts;
        };
        let conflicts_with = |tile: u8| {
            self.conflicts(axis, goal_line, |cell| {
                let is_changed = cell == usize::from(cell_in_line);
                usize::from(if is_changed { tile } else { tiles[cell] })
            })
        };
        let with_tile = conflicts_with(slide.tile);
        // Most lines have none, and then they have none without the tile either.
        if with_tile == 0 {
            return with_old_conflicts;
        }
        let steps_for_tile = 2 * (with_tile - conflicts_with(0));
        if goal_line == new_line {
            with_old_conflicts + steps_for_tile
        } else {
            with_old_conflicts - steps_for_tile
        }
    }
}
