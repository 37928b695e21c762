//! The graph of all shortest paths from one placement of the blanks to the boards most distant from it.
//!
//! Distance does not depend on what the tiles are called, so one search serves all boards with
//! their blanks on the same cells.

use foldhash::HashMap;

use crate::base::Result;
use crate::engine::puzzle::{Direction, Puzzle, Slide};

/// About how much memory a board's list of edges takes.
const BYTES_PER_BOARD: usize = 112;

/// The boards on those paths, level by level from the start.
pub(crate) struct PathDag {
    /// For each board of each level but the last, the moves that stay on a path.
    levels: Vec<Vec<Vec<Edge>>>,
}

#[derive(Clone, Copy)]
struct Edge {
    /// The cell where the tile started.
    origin: u8,
    from: u8,
    to: u8,
    /// The index in the next level of the board that it leads to.
    target: usize,
}

impl PathDag {
    /// Works back from the `last` boards, which are at `depth` from the goal of `standard`. `is_at`
    /// says whether a neighbour of a board is at the depth before it. `check` is told the bytes in use,
    /// and may end the work.
    pub(crate) fn new(
        standard: &Puzzle,
        mut last: Vec<Vec<u8>>,
        depth: u32,
        is_at: impl Fn(&[u8], u32) -> bool,
        check: impl Fn(f64) -> Result<()>,
    ) -> Result<Self> {
        let mut origins = vec![0; standard.tiles() + 1];
        standard
            .goal_numbers()
            .iter()
            .enumerate()
            .for_each(|(cell, &tile)| origins[tile as usize] = cell as u8);
        let (mut levels, mut moves, mut bytes) = (Vec::new(), Vec::new(), 0);
        for depth in (0..depth).rev() {
            let mut nearer: HashMap<Vec<u8>, Vec<Edge>> = HashMap::default();
            for (target, board) in last.iter().enumerate() {
                check(
                    (bytes + (last.len() + nearer.len()) * (standard.cells() + 3 * BYTES_PER_BOARD))
                        as f64,
                )?;
                standard.legal_slides(board, &mut moves);
                for back in &moves {
                    let mut before = board.clone();
                    back.apply(&mut before);
                    if is_at(&before, depth) {
                        let origin = origins[usize::from(back.tile)];
                        nearer.entry(before).or_default().push(Edge {
                            origin,
                            from: back.to,
                            to: back.from,
                            target,
                        });
                    }
                }
            }
            let edges;
            (last, edges) = nearer.into_iter().unzip();
            bytes += last.len() * BYTES_PER_BOARD;
            levels.push(edges);
        }
        levels.reverse();
        Ok(Self { levels })
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        self.levels
            .iter()
            .map(|level| level.len() * BYTES_PER_BOARD)
            .sum()
    }

    /// Of the canonical paths from `tiles` to the most distant boards, the last in canonical order.
    /// `cell_of` maps the cells of the graph to those of `puzzle`.
    ///
    /// A breadth-first search that tries moves in canonical order first meets each board by its
    /// canonical path, and meets the boards of a level in the order of those paths.
    pub(crate) fn last_path(&self, puzzle: &Puzzle, tiles: &[u8], cell_of: &[u8]) -> Vec<Slide> {
        let as_move = |edge: &Edge| {
            let [origin, from, to] =
                [edge.origin, edge.from, edge.to].map(|cell| cell_of[usize::from(cell)]);
            let direction = puzzle.links()[usize::from(from)]
                .iter()
                .position(|&link| link == to)
                .unwrap_or(0);
            Slide {
                tile: tiles[usize::from(origin)],
                from,
                to,
                direction: Direction::from_bits(direction),
            }
        };
        // Each board as it is reached: its index in its level, its parent's entry, and the move between
        // them.
        let mut reached = vec![(0, 0, Slide::default())];
        let (mut level_start, mut choices, mut is_reached) = (0, Vec::new(), Vec::new());
        for level in &self.levels {
            let level_end = reached.len();
            is_reached.clear();
            for parent in level_start..level_end {
                choices.clear();
                choices.extend(
                    level[reached[parent].0]
                        .iter()
                        .map(|edge| (as_move(edge), edge.target)),
                );
                choices.sort_unstable_by_key(|(edge, _)| puzzle.canonical_rank(*edge));
                for &(edge, target) in &choices {
                    is_reached.resize(is_reached.len().max(target + 1), false);
                    if !std::mem::replace(&mut is_reached[target], true) {
                        reached.push((target, parent, edge));
                    }
                }
            }
            level_start = level_end;
        }
        let back = std::iter::successors(reached.last(), |entry| reached.get(entry.1));
        let mut path: Vec<Slide> = back.take(self.levels.len()).map(|entry| entry.2).collect();
        path.reverse();
        path
    }
}
