//! The length of the shortest way between each two cells, around any walls.

use crate::engine::puzzle::Puzzle;

pub(super) struct Distances {
    cells: usize,
    lengths: Vec<u8>,
}

impl Distances {
    /// For a puzzle of up to 256 cells.
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let cells = puzzle.cells();
        let (mut lengths, mut queue) = (vec![u8::MAX; cells * cells], Vec::with_capacity(cells));
        for (start, lengths) in lengths.chunks_mut(cells).enumerate() {
            queue.clear();
            queue.push(start);
            lengths[start] = 0;
            let mut next = 0;
            while let Some(&cell) = queue.get(next) {
                for neighbour in puzzle.links()[cell].map(usize::from) {
                    if lengths[cell].saturating_add(1) < lengths[neighbour] {
                        lengths[neighbour] = lengths[cell] + 1;
                        queue.push(neighbour);
                    }
                }
                next += 1;
            }
        }
        Self { cells, lengths }
    }

    /// It is 255 for cells that no way joins.
    #[inline]
    pub(super) fn between(&self, one: usize, other: usize) -> usize {
        self.lengths[one * self.cells + other].into()
    }
}
