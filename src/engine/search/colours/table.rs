//! The tables of some colourings, as they apply to one puzzle.

use std::sync::Arc;

use memmap2::Mmap;

use super::{ColourIndex, ColourView, Colouring};
use crate::engine::puzzle::{Packed, Puzzle, Step};

/// The distance of every board of a colouring. One of more than 255 steps counts as that many.
pub(crate) struct ColourTable {
    colouring: Colouring,
    index: ColourIndex,
    distances: Mmap,
}

impl ColourTable {
    /// The `distances` must be those that a [`ColourBfs`](super::ColourBfs) of `colouring` gave.
    pub(crate) fn new(colouring: &Colouring, distances: Mmap) -> Self {
        let index = ColourIndex::new(colouring);
        assert_eq!(distances.len(), index.len());
        Self {
            colouring: colouring.clone(),
            index,
            distances,
        }
    }
}

/// A table with one view of a puzzle, which gives a lower bound for each of its boards.
pub(crate) struct ColourBound {
    table: Arc<ColourTable>,
    view: ColourView,
}

impl ColourBound {
    /// The table's entry for a board of the puzzle. It is not read yet, so it can be prefetched.
    #[inline(always)]
    pub(crate) fn entry<const CELLS: usize>(&self, tiles: &[u8; CELLS], blank: usize) -> &u8 {
        let ColourTable {
            index, distances, ..
        } = &*self.table;
        let rank = index.rank(self.view.show(tiles));
        &distances[index.index(rank, self.view.targets[blank].into())]
    }
}

/// The bounds that some tables give for one puzzle.
pub(crate) struct ColourTables {
    colourings: Vec<Colouring>,
    bounds: Vec<ColourBound>,
    is_exact: bool,
}

impl ColourTables {
    /// No more bounds than these are used.
    pub(crate) const MAX_BOUNDS: usize = 4;

    /// Each table's colouring must coarsen the `puzzle`.
    pub(crate) fn new(puzzle: &Puzzle, tables: Vec<ColourTable>) -> Self {
        let colourings: Vec<Colouring> = tables.iter().map(|it| it.colouring.clone()).collect();
        let is_exact = colourings.first() == Colouring::exact(puzzle).as_ref();
        let mut bounds = Vec::new();
        for table in tables.into_iter().map(Arc::new) {
            for view in ColourView::all(puzzle, &table.colouring) {
                let table = table.clone();
                bounds.push(ColourBound { table, view });
            }
        }
        bounds.truncate(if is_exact { 1 } else { Self::MAX_BOUNDS });
        Self {
            colourings,
            bounds,
            is_exact,
        }
    }

    pub(crate) fn colourings(&self) -> &[Colouring] {
        &self.colourings
    }

    pub(crate) fn bounds(&self) -> &[ColourBound] {
        &self.bounds
    }

    /// Whether the first bound is each board's distance, unless that is 255 or more.
    pub(crate) fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The distance of a solvable board, if the tables are exact and can hold it.
    #[inline(always)]
    pub(crate) fn distance(&self, board: Packed) -> Option<u32> {
        let distance = *self.bounds[0].entry(&board.tiles(), board.first_holder(0));
        (self.is_exact && distance < u8::MAX).then_some(distance.into())
    }

    /// Appends the canonical solution of a board whose [`Self::distance`] is so many `steps`.
    #[inline(always)]
    pub(crate) fn descend(&self, puzzle: &Puzzle, board: Packed, steps: u32, path: &mut Vec<Step>) {
        let mut tiles = board.tiles();
        let mut blank = board.first_holder(0);
        for steps_left in (0..steps).rev() {
            let mut nearer = None;
            puzzle.for_each_step(
                &tiles,
                blank,
                #[inline(always)]
                |after, direction, to| {
                    if nearer.is_none() && u32::from(*self.bounds[0].entry(after, to)) == steps_left
                    {
                        nearer = Some((direction, to));
                    }
                },
            );
            let (direction, end) = nearer.expect("some step leads nearer the goal");
            while blank != end {
                let from = usize::from(puzzle.links()[blank][direction as usize]);
                path.push(Step::new(tiles[from].into(), direction.opposite()));
                tiles.swap(blank, from);
                blank = from;
            }
        }
    }
}
