//! The graph of all shortest paths from one placement of the blanks to the farthest boards.
//!
//! Distance does not depend on what the tiles are called, so one search serves all boards with
//! their blanks on the same cells.
//!
//! The paths start at the goal of the puzzle that the graph is made for. A move names its tile by
//! the cell that it has there, so the graph can be laid over any board with those blanks.

use foldhash::HashMap;

use crate::base::Result;
use crate::engine::puzzle::{Direction, Puzzle, Slide};

/// About how much memory a board's list of edges takes.
const BYTES_PER_BOARD: usize = 112;

/// The boards on the shortest paths to the farthest boards, level by level from the start.
pub(crate) struct PathDag {
    /// For each board of each level but the last, the moves that stay on a path.
    levels: Vec<Vec<Vec<Edge>>>,
}

/// A move from a board of one level to a board of the next.
#[derive(Clone, Copy)]
struct Edge {
    /// The cell that the moving tile has on the board where the paths start.
    origin: u8,
    from: u8,
    to: u8,
    /// The index in the next level of the board that it leads to.
    target: usize,
}

/// A board as [`PathDag::last_path`] first meets it.
#[derive(Default)]
struct Visit {
    /// The board's index in its level.
    board: usize,
    /// The index of the visit before it, and the move from there.
    parent: usize,
    slide: Slide,
}

impl PathDag {
    /// Works back from the `last` boards, which are at `depth` from the goal of `standard`.
    /// `is_at(board, d)` says whether a board is at depth `d`, given that it is next to one at `d +
    /// 1`. `check` is told the bytes in use, and may end the work with an error.
    pub(crate) fn new(
        standard: &Puzzle,
        last: Vec<Vec<u8>>,
        depth: u32,
        is_at: impl Fn(&[u8], u32) -> bool,
        check: impl Fn(f64) -> Result<()>,
    ) -> Result<Self> {
        let mut origins = vec![0; standard.tiles() + 1];
        for (cell, &tile) in standard.goal_numbers().iter().enumerate() {
            origins[tile as usize] = cell as u8;
        }
        // The boards of the two levels in hand are *open*: their tiles are held too.
        let bytes_per_open_board = standard.cells() + 3 * BYTES_PER_BOARD;
        let mut levels = Vec::new();
        let mut levels_bytes = 0;
        let mut slides = Vec::new();
        let mut farther = last;
        for nearer_depth in (0..depth).rev() {
            let mut nearer: HashMap<Vec<u8>, Vec<Edge>> = HashMap::default();
            for (target, board) in farther.iter().enumerate() {
                let open_boards = farther.len() + nearer.len();
                check((levels_bytes + open_boards * bytes_per_open_board) as f64)?;
                standard.legal_slides(board, &mut slides);
                for back in &slides {
                    let mut before = board.clone();
                    back.apply(&mut before);
                    if is_at(&before, nearer_depth) {
                        nearer.entry(before).or_default().push(Edge {
                            origin: origins[usize::from(back.tile)],
                            from: back.to,
                            to: back.from,
                            target,
                        });
                    }
                }
            }
            let (boards, edges): (Vec<_>, Vec<_>) = nearer.into_iter().unzip();
            levels_bytes += boards.len() * BYTES_PER_BOARD;
            levels.push(edges);
            farther = boards;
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

    /// Of the canonical paths from `tiles` to the farthest boards, the last in canonical order.
    /// `cell_of` maps the cells of the graph to those of `puzzle`.
    ///
    /// A breadth-first search that tries moves in canonical order first meets each board by its
    /// canonical path, and meets the boards of a level in the order of those paths.
    pub(crate) fn last_path(&self, puzzle: &Puzzle, tiles: &[u8], cell_of: &[u8]) -> Vec<Slide> {
        // The first visit is that of the start.
        let mut visits = vec![Visit::default()];
        let mut level_start = 0;
        let mut choices = Vec::new();
        let mut is_visited = Vec::new();
        for level in &self.levels {
            let level_end = visits.len();
            is_visited.clear();
            for parent in level_start..level_end {
                choices.clear();
                for edge in &level[visits[parent].board] {
                    choices.push((edge.to_slide(puzzle, tiles, cell_of), edge.target));
                }
                choices.sort_unstable_by_key(|(slide, _)| puzzle.canonical_rank(*slide));
                for &(slide, board) in &choices {
                    if is_visited.len() <= board {
                        is_visited.resize(board + 1, false);
                    }
                    if !is_visited[board] {
                        is_visited[board] = true;
                        visits.push(Visit {
                            board,
                            parent,
                            slide,
                        });
                    }
                }
            }
            level_start = level_end;
        }

        // The last visit is of the farthest board whose path comes last. Trace that back.
        let mut path = Vec::with_capacity(self.levels.len());
        let mut visit = &visits[visits.len() - 1];
        for _ in 0..self.levels.len() {
            path.push(visit.slide);
            visit = &visits[visit.parent];
        }
        path.reverse();
        path
    }
}

impl Edge {
    /// This move on a path that starts from `tiles`. `cell_of` maps the cells of the graph to those
    /// of `puzzle`.
    fn to_slide(self, puzzle: &Puzzle, tiles: &[u8], cell_of: &[u8]) -> Slide {
        let origin = cell_of[usize::from(self.origin)];
        let from = cell_of[usize::from(self.from)];
        let to = cell_of[usize::from(self.to)];
        let links = &puzzle.links()[usize::from(from)];
        let direction = links.iter().position(|&link| link == to).unwrap_or(0);
        Slide {
            tile: tiles[usize::from(origin)],
            from,
            to,
            direction: Direction::from_bits(direction),
        }
    }
}
