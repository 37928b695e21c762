//! The length of the shortest way between each two cells, around any walls.

use std::collections::VecDeque;

use crate::engine::puzzle::{Direction, Puzzle};

pub(super) struct Distances {
    cells: usize,
    /// By one cell, and then by the other.
    lengths: Vec<u8>,
}

impl Distances {
    /// Searches breadth first from each cell.
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let cells = puzzle.cells();
        // A cell stands in for a neighbour that it does not have.
        let links_of = |cell| Direction::ALL.map(|way| puzzle.neighbour(cell, way).unwrap_or(cell));
        let links: Vec<[usize; 4]> = (0..cells).map(links_of).collect();
        let mut lengths = vec![u8::MAX; cells * cells];
        let mut queue = VecDeque::with_capacity(cells);
        for (start, from_start) in lengths.chunks_mut(cells).enumerate() {
            from_start[start] = 0;
            queue.push_back(start);
            while let Some(cell) = queue.pop_front() {
                let length = from_start[cell].saturating_add(1);
                for neighbour in links[cell] {
                    if length < from_start[neighbour] {
                        from_start[neighbour] = length;
                        queue.push_back(neighbour);
                    }
                }
            }
        }
        Self { cells, lengths }
    }

    /// The distance between two cells, or 255 if no shorter way joins them.
    #[inline]
    pub(super) fn between(&self, one: usize, other: usize) -> usize {
        self.lengths[one * self.cells + other].into()
    }
}
