//! Manhattan distance with linear conflicts: the heuristic that needs no tables.
//!
//! Tiles that are in their goal row cannot pass each other within it. All but a longest subsequence
//! that is already in order must step out and back, two steps each that their Manhattan distance
//! leaves out. The same holds for columns. (Counting two for each reversed *pair* overestimates.)

use super::Heuristic;
use crate::engine::puzzle::{Direction, Puzzle, Slide};

pub(in crate::engine::search) struct LinearConflicts {
    /// The row and column of each cell, and of each tile's goal cell. The blank's goal is in no row or
    /// column.
    positions: Vec<[u16; 2]>,
    goals: Vec<[u16; 2]>,
    /// The cells of each row, and of each column.
    lines: [Vec<Vec<u16>>; 2],
}

impl LinearConflicts {
    /// For a puzzle of up to 65,536 cells.
    pub(in crate::engine::search) fn new(puzzle: &Puzzle) -> Self {
        let shape = puzzle.shape();
        let mut lines = [
            vec![Vec::new(); shape.rows()],
            vec![Vec::new(); shape.cols()],
        ];
        let (mut positions, mut goals) = (Vec::new(), vec![[0; 2]; puzzle.tiles() + 1]);
        for (cell, &tile) in puzzle.goal_numbers().iter().enumerate() {
            let (row, col) = shape.position(cell);
            positions.push([row as u16, col as u16]);
            goals[tile as usize] = positions[cell];
            lines[0][row].push(cell as u16);
            lines[1][col].push(cell as u16);
        }
        goals[0] = [u16::MAX; 2];
        Self {
            positions,
            goals,
            lines,
        }
    }

    /// How many tiles must leave a row (`axis` 0) or column (1).
    #[inline(always)]
    fn conflicts(&self, axis: usize, line: u16, tile_on: impl Fn(usize) -> usize) -> u32 {
        // Patience sorting, with a bit for the top of each pile: a tile covers the next higher top
        // if there is one, and the tiles covered are those outside a longest increasing subsequence.
        // Tiles that belong beyond the 64th cell of a line are left out, which only lowers the count.
        let (mut tops, mut conflicts) = (0_u64, 0);
        for &cell in &self.lines[axis][usize::from(line)] {
            let goal = self.goals[tile_on(cell.into())];
            let bit = u64::from(goal[axis] == line && goal[1 - axis] < 64) << (goal[1 - axis] % 64);
            let higher = tops & bit.wrapping_neg();
            tops ^= bit | (higher & higher.wrapping_neg());
            conflicts += u32::from(higher != 0);
        }
        conflicts
    }

    /// The fewest moves up and down, and the fewest to the left and right.
    pub(in crate::engine::search) fn by_axis<T: Copy + Into<u32>>(&self, tiles: &[T]) -> [u32; 2] {
        let tile_on = |cell: usize| tiles[cell].into() as usize;
        [0, 1].map(|axis| {
            let gap = |cell: usize| {
                u32::from(self.positions[cell][axis].abs_diff(self.goals[tile_on(cell)][axis]))
            };
            let conflicts =
                (0..self.lines[axis].len() as u16).map(|line| self.conflicts(axis, line, tile_on));
            (0..tiles.len())
                .filter(|&cell| tile_on(cell) != 0)
                .map(gap)
                .sum::<u32>()
                + 2 * conflicts.sum::<u32>()
        })
    }
}

impl Heuristic for LinearConflicts {
    type State = u32;
    type Probe = u32;

    fn start(&self, tiles: &[u8]) -> u32 {
        self.by_axis(tiles).iter().sum()
    }

    #[inline(always)]
    fn bound(state: &u32) -> u32 {
        *state
    }

    #[inline(always)]
    fn prepare(&self, probe: &mut u32, state: &u32, tiles: &[u8], step: &Slide) {
        let axis = usize::from(step.direction > Direction::Down);
        let goal = self.goals[usize::from(step.tile)][axis];
        let [from, to] = [step.from, step.to].map(|cell| self.positions[usize::from(cell)][axis]);
        *probe = state + u32::from(to.abs_diff(goal)) - u32::from(from.abs_diff(goal));
        // The only line whose conflicts can change is the tile's own, if it enters or leaves it.
        if goal != from && goal != to {
            return;
        }
        let before = |cell: usize| usize::from(tiles[cell]);
        let is_changed = |cell: usize| [step.from, step.to].map(usize::from).contains(&cell);
        let after = |cell: usize| {
            before(cell)
                ^ if is_changed(cell) {
                    step.tile.into()
                } else {
                    0
                }
        };
        *probe =
            *probe + 2 * self.conflicts(axis, goal, after) - 2 * self.conflicts(axis, goal, before);
    }

    #[inline(always)]
    fn read(probe: &mut u32) -> u32 {
        *probe
    }

    #[inline(always)]
    fn apply(&self, state: &mut u32, probe: &u32) {
        *state = *probe;
    }
}
