//! Every shortest path from one placement of the blanks to the boards most distant from it.
//!
//! Distance does not depend on what the tiles are called, so one search serves all boards with
//! their blanks on the same cells.

use foldhash::HashMap;

use crate::puzzle::{Direction, Puzzle, Slide};

/// The boards on those paths, level by level from the start. Tiles go by their starting cell.
pub(crate) struct Routes {
    /// For each board of each level but the last, the steps that stay on a path.
    levels: Vec<Vec<Vec<Step>>>,
}

#[derive(Clone, Copy)]
struct Step {
    origin: u8,
    from: u8,
    to: u8,
    /// The place in the next level of the board it leads to.
    target: usize,
}

impl Routes {
    /// Works back from the `last` boards, at `depth` from the goal of `frame`. `is_at` says whether
    /// a neighbour of a board at some depth is at the depth before it.
    pub(crate) fn new(
        frame: &Puzzle,
        mut last: Vec<Vec<u8>>,
        depth: u32,
        is_at: impl Fn(&[u8], u32) -> bool,
    ) -> Self {
        let mut origins = vec![0; frame.tiles() + 1];
        frame.goal_numbers().iter().enumerate().for_each(|(cell, &tile)| origins[tile as usize] = cell as u8);
        let (mut levels, mut moves) = (Vec::new(), Vec::new());
        for depth in (0..depth).rev() {
            let mut nearer: HashMap<Vec<u8>, Vec<Step>> = HashMap::default();
            for (target, board) in last.iter().enumerate() {
                frame.legal_slides(board, &mut moves);
                for back in &moves {
                    let mut before = board.clone();
                    back.apply(&mut before);
                    if is_at(&before, depth) {
                        let origin = origins[usize::from(back.tile)];
                        nearer.entry(before).or_default().push(Step {
                            origin,
                            from: back.to,
                            to: back.from,
                            target,
                        });
                    }
                }
            }
            let steps;
            (last, steps) = nearer.into_iter().unzip();
            levels.push(steps);
        }
        levels.reverse();
        Self { levels }
    }

    /// Of the canonical paths from `tiles` to each most distant board, the last. `cell_of` maps
    /// the frame's cells to the puzzle's.
    ///
    /// A breadth-first search that tries moves in canonical order first meets each board by its
    /// canonical path, and meets the boards of a level in the order of those paths.
    pub(crate) fn last_path(&self, puzzle: &Puzzle, tiles: &[u8], cell_of: &[u8]) -> Vec<Slide> {
        let as_move = |step: &Step| {
            let [origin, from, to] = [step.origin, step.from, step.to].map(|cell| cell_of[usize::from(cell)]);
            let way = puzzle.links()[usize::from(from)].iter().position(|&link| link == to).unwrap_or(0);
            Slide { tile: tiles[usize::from(origin)], from, to, way: Direction::from_bits(way) }
        };
        // Each board as it is met: its place in its level, the entry before it, and the move between.
        let mut met = vec![(0, 0, Slide::default())];
        let (mut level_start, mut choices, mut is_met) = (0, Vec::new(), Vec::new());
        for level in &self.levels {
            let level_end = met.len();
            is_met.clear();
            for parent in level_start..level_end {
                choices.clear();
                choices.extend(level[met[parent].0].iter().map(|step| (as_move(step), step.target)));
                choices.sort_unstable_by_key(|(step, _)| puzzle.canonical_rank(*step));
                for &(step, target) in &choices {
                    is_met.resize(is_met.len().max(target + 1), false);
                    if !std::mem::replace(&mut is_met[target], true) {
                        met.push((target, parent, step));
                    }
                }
            }
            level_start = level_end;
        }
        let back = std::iter::successors(met.last(), |entry| met.get(entry.1));
        let mut path: Vec<Slide> = back.take(self.levels.len()).map(|entry| entry.2).collect();
        path.reverse();
        path
    }
}
