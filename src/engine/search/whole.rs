//! A search that has a bit for every board of a puzzle, of whichever kind suits that puzzle.

use super::{Bfs, BitmapBfs, ColourBfs, Colouring, Pattern, StateSpace, Table, View};
use crate::base::{Observer, Result};
use crate::engine::puzzle::Puzzle;

/// How all the boards of a puzzle can be searched.
pub(crate) enum WholeSearch {
    /// By the pattern of all its tiles, to which the view leads.
    Pattern(Pattern, View),
    /// By its exact colouring.
    Colours(Colouring),
}

/// A [`WholeSearch`] that has begun.
pub(crate) enum WholeBfs {
    Pattern(Box<BitmapBfs>, View),
    Colours {
        bfs: Box<ColourBfs>,
        max_listed: usize,
    },
}

impl WholeSearch {
    /// `None` if the puzzle has too many cells or tiles.
    pub(crate) fn of(puzzle: &Puzzle) -> Option<Self> {
        if !puzzle.is_classic() {
            return Colouring::exact(puzzle).map(Self::Colours);
        }
        if puzzle.cells() > Pattern::MAX_CELLS {
            return None;
        }
        let (standard, mut views) = View::all(puzzle);
        let pattern = Pattern::complete(&standard)?;
        Some(Self::Pattern(pattern, views.swap_remove(0)))
    }

    /// About how much memory it takes, without a table.
    pub(crate) fn bytes(&self) -> f64 {
        match self {
            Self::Pattern(pattern, _) => pattern.bitmap_bytes() + pattern.index_bytes(),
            Self::Colours(colouring) => colouring.search_bytes(),
        }
    }

    /// About how much memory its table takes. Only the search of a pattern can leave one.
    pub(crate) fn table_bytes(&self) -> f64 {
        match self {
            Self::Pattern(pattern, _) => pattern.bitmap_bytes(),
            Self::Colours(_) => 0.0,
        }
    }

    /// About how long it takes on one core.
    pub(crate) fn seconds(&self) -> f64 {
        match self {
            Self::Pattern(pattern, _) => pattern.seconds(),
            Self::Colours(colouring) => colouring.seconds(),
        }
    }

    /// Begins a search that can list a last level of up to `max_listed` boards.
    pub(crate) fn begin(self, with_table: bool, max_listed: usize) -> Result<WholeBfs> {
        Ok(match self {
            Self::Pattern(pattern, view) => {
                let bfs = BitmapBfs::new(StateSpace::new(&pattern, None), with_table, max_listed)?;
                WholeBfs::Pattern(Box::new(bfs), view)
            }
            Self::Colours(colouring) => WholeBfs::Colours {
                bfs: Box::new(ColourBfs::new(&colouring)),
                max_listed,
            },
        })
    }
}

impl WholeBfs {
    /// Searches to depth `limit`, or until no board is left.
    pub(crate) fn run_to(&mut self, limit: u32, observer: &dyn Observer) -> Result<()> {
        match self {
            Self::Pattern(bfs, _) => bfs.run_to(limit, observer),
            Self::Colours { bfs, .. } => bfs.run_to(limit, observer),
        }
    }

    /// How many boards each level so far has.
    pub(crate) fn counts(&self) -> &[u64] {
        match self {
            Self::Pattern(bfs, _) => bfs.counts(),
            Self::Colours { bfs, .. } => bfs.counts(),
        }
    }

    /// The boards of the last level, unless they are too many to list.
    pub(crate) fn last_boards(&self, puzzle: &Puzzle) -> Option<Vec<Vec<u8>>> {
        match self {
            Self::Pattern(bfs, view) => bfs.last_boards(puzzle, view),
            Self::Colours { bfs, max_listed } => {
                let is_few = *bfs.counts().last()? <= *max_listed as u64;
                is_few.then(|| bfs.last_boards(puzzle))
            }
        }
    }

    /// The table of a finished search with the view that leads to it, if it has left one.
    pub(crate) fn into_table(self) -> Result<Option<(Table, View)>> {
        match self {
            Self::Pattern(bfs, view) => Ok(bfs.into_table()?.map(|table| (table, view))),
            Self::Colours { .. } => Ok(None),
        }
    }
}
