//! Manhattan distance with linear conflicts: the heuristic that needs no tables.
//!
//! Tiles that are in their goal row cannot pass each other within it. All but a longest subsequence
//! that is already in order must step out and back, two steps each that their Manhattan distance
//! leaves out. The same holds for columns. (Counting two for each reversed *pair* overestimates.)
//!
//! Repeated tiles have no one goal cell, and so no conflicts. Along each axis, those of one colour
//! must cross the border between two lines as often as there are too many of them on one side.

use crate::engine::puzzle::{Puzzle, Slide};

/// The goal of a blank or a repeated tile, which is beyond every line.
const NOWHERE: u16 = u16::MAX;

/// A *line* is a row or a column. An `axis` of 0 stands for rows, and 1 for columns.
pub(in crate::engine::search) struct LinearConflicts {
    /// The row and column of each cell.
    positions: Vec<[u16; 2]>,
    /// The row and column of each tile's goal cell.
    goals: Vec<[u16; 2]>,
    /// For each repeated tile, the rows of its goal cells and their columns, both sorted. This is
    /// empty if no tile is repeated.
    goal_lines: Vec<[Vec<u16>; 2]>,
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
        let mut goals = vec![[0; 2]; puzzle.colours() + 1];
        for (cell, &tile) in puzzle.goal_numbers().iter().enumerate() {
            let (row, col) = shape.position(cell);
            positions.push([row as u16, col as u16]);
            goals[tile as usize] = positions[cell];
            rows[row].push(cell as u16);
            cols[col].push(cell as u16);
        }
        goals[0] = [NOWHERE; 2];
        let mut goal_lines = Vec::new();
        if puzzle.has_repeated_tiles() {
            goal_lines = lines_of_goal_cells(puzzle, &positions);
            for (goal, [rows, _]) in goals.iter_mut().zip(&goal_lines) {
                if rows.len() > 1 {
                    *goal = [NOWHERE; 2];
                }
            }
        }
        Self {
            positions,
            goals,
            goal_lines,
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
        // The tiles of a colour go to their goal lines in the order in which they come.
        let mut seen = vec![0; self.goal_lines.len()];
        for (cells, line) in self.lines[axis].iter().zip(0_u16..) {
            for &cell in cells {
                let tile = tile_on(cell.into());
                let mut goal_line = self.goals[tile][axis];
                if tile == 0 {
                    continue;
                } else if goal_line == NOWHERE {
                    goal_line = self.goal_lines[tile][axis][seen[tile]];
                    seen[tile] += 1;
                }
                moves += u32::from(line.abs_diff(goal_line));
            }
            moves += 2 * self.conflicts(axis, line, tile_on);
        }
        moves
    }

    /// The heuristic after `slide`, which is about to be made on `tiles`. It was `before` until
    /// then.
    #[inline(always)]
    pub(super) fn after(&self, before: u32, tiles: &[u8], slide: Slide) -> u32 {
        let axis = slide.direction.axis();
        let goal_line = self.goals[usize::from(slide.tile)][axis];
        if goal_line == NOWHERE {
            return self.after_repeated_tile(before, tiles, slide);
        }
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

    /// [`Self::after`] for a tile that is repeated.
    #[inline]
    fn after_repeated_tile(&self, before: u32, tiles: &[u8], slide: Slide) -> u32 {
        let axis = slide.direction.axis();
        let old_line = self.positions[usize::from(slide.from)][axis];
        let new_line = self.positions[usize::from(slide.to)][axis];
        // These count the tiles of its colour in the lines before the border that it crosses.
        let border = old_line.max(new_line);
        let cells = tiles.iter().zip(&self.positions);
        let on_board = cells
            .filter(|&(&tile, position)| (tile == slide.tile) & (position[axis] < border))
            .count();
        let goal_lines = &self.goal_lines[usize::from(slide.tile)][axis];
        let in_goal = goal_lines.iter().filter(|&&line| line < border).count();
        let is_nearer = if old_line < new_line {
            on_board > in_goal
        } else {
            on_board < in_goal
        };
        if is_nearer { before - 1 } else { before + 1 }
    }
}

/// For each tile, the rows of its goal cells and their columns, both sorted.
fn lines_of_goal_cells(puzzle: &Puzzle, positions: &[[u16; 2]]) -> Vec<[Vec<u16>; 2]> {
    let mut lines = vec![[Vec::new(), Vec::new()]; puzzle.colours() + 1];
    for (&tile, &[row, col]) in puzzle.goal_numbers().iter().zip(positions) {
        let [rows, cols] = &mut lines[tile as usize];
        rows.push(row);
        cols.push(col);
    }
    for [_, cols] in &mut lines {
        cols.sort_unstable();
    }
    lines
}
