//! What counts as one step.
//!
//! A *move* takes one tile to the next cell, and paths are always stored as moves. A *run* is some
//! moves in a row that have one direction.

use std::iter;

use super::{Direction, Packed, Puzzle, Step};
use crate::base::names::named_enum;
use crate::base::text::counted;
use crate::base::{OptionName, PuzzleError, PuzzleErrorKind, message};

named_enum! {
    /// What counts as one step.
    #[derive(Default, Hash)]
    Metric, "metric" {
        /// A step moves one tile.
        #[default]
        Single = "single",
        /// A step slides one or more tiles of a row or a column at once. This is for rectangles with
        /// one blank, and a search takes up to 16 cells.
        Multi = "multi",
    }
}

impl Metric {
    /// Whether a move in one direction belongs to the same step as the move before it.
    #[inline(always)]
    pub(crate) fn joins(self, before: Direction, next: Direction) -> bool {
        self == Self::Multi && before == next
    }

    /// The moves of each step of a path.
    pub(crate) fn steps(self, path: &[Step]) -> impl Iterator<Item = &[Step]> {
        path.chunk_by(move |one, next| self.joins(one.direction(), next.direction()))
    }

    /// How many steps a path has.
    #[inline]
    pub(crate) fn count(self, path: &[Step]) -> u32 {
        match self {
            Self::Single => path.len() as u32,
            Self::Multi => self.steps(path).count() as u32,
        }
    }

    /// The moves of the first so many `steps` of a path.
    pub(crate) fn first_steps(self, path: &[Step], steps: u32) -> &[Step] {
        let moves = self.steps(path).take(steps as usize).map(<[Step]>::len);
        &path[..moves.sum()]
    }

    /// The lengths of a board's solutions differ by multiples of this. Each single move takes a
    /// blank to the other colour of a chessboard, but a run need not.
    #[inline(always)]
    pub(crate) fn stride(self) -> u32 {
        match self {
            Self::Single => 2,
            Self::Multi => 1,
        }
    }
}

impl Puzzle {
    /// What counts as one of its steps.
    #[inline(always)]
    pub fn metric(&self) -> Metric {
        self.0.metric
    }

    /// This puzzle in another metric.
    ///
    /// ```
    /// use slidemill::{Boards, Metric, Puzzle, Query, Solver};
    ///
    /// let puzzle: Puzzle = "1 2 3/4 5 6/7 8 0".parse()?;
    /// let mut boards = Boards::new();
    /// boards.push(&puzzle.with_metric(Metric::Multi), &[1, 2, 3, 4, 5, 6, 0, 7, 8]);
    /// let answers = Solver::default().solve(&boards, &Query::default(), &())?;
    /// assert_eq!(answers.get(0).steps(), Some(1));
    /// assert_eq!(answers.get(0).moves(None)?.as_deref(), Some("RR"));
    /// # Ok::<(), slidemill::Error>(())
    /// ```
    #[inline]
    pub fn with_metric(mut self, metric: Metric) -> Self {
        if self.metric() != metric {
            self.definition_mut().metric = metric;
        }
        self
    }

    /// Refuses a puzzle whose steps cannot be counted in its metric.
    pub(crate) fn check_metric(&self) -> Result<(), PuzzleError> {
        let is_rectangle_with_one_blank = self.shape().is_rectangle() && self.blanks() == 1;
        if self.metric() == Metric::Single || is_rectangle_with_one_blank {
            return Ok(());
        }
        let shape = self.shape();
        let blanks = counted(self.blanks(), "blank");
        let message = message!(
            OptionName::Metric.set_to("multi"),
            " is only for rectangles with one blank, and not for {shape} with {blanks}"
        );
        Err(PuzzleError::new(PuzzleErrorKind::Metric, message))
    }

    /// Refuses a puzzle that cannot be searched in its metric.
    pub(crate) fn check_metric_for_search(&self) -> Result<(), PuzzleError> {
        self.check_metric()?;
        if self.metric() == Metric::Single || self.is_packable() {
            return Ok(());
        }
        let shape = self.shape();
        let limit = Packed::CELLS;
        let message = message!(
            "{shape} is over the limit of {limit} cells for ",
            OptionName::Metric.set_to("multi"),
            "; only verify ",
            OptionName::Require.set_to("valid"),
            " counts such steps on a larger board"
        );
        Err(PuzzleError::new(PuzzleErrorKind::Metric, message))
    }

    /// The cells that one step can take a lone `blank` to in this `direction`, nearest first. The
    /// puzzle must be searchable.
    #[inline(always)]
    pub(crate) fn reach(&self, blank: usize, direction: Direction) -> impl Iterator<Item = usize> {
        let links = self.links();
        let goes_on = self.metric() == Metric::Multi;
        let mut cell = blank;
        iter::from_fn(move || {
            let next = usize::from(links[cell][direction as usize]);
            let is_reached = next != cell && (goes_on || cell == blank);
            cell = next;
            is_reached.then_some(next)
        })
    }

    /// Gives `visit` the board after each step of a lone `blank`, in canonical order, with the
    /// blank's direction and its new cell.
    #[inline(always)]
    pub(crate) fn for_each_step<const CELLS: usize>(
        &self,
        tiles: &[u8; CELLS],
        blank: usize,
        mut visit: impl FnMut(&[u8; CELLS], Direction, usize),
    ) {
        for direction in Direction::ALL {
            let mut after = *tiles;
            let mut from = blank;
            for to in self.reach(blank, direction) {
                after.swap(from, to);
                from = to;
                visit(&after, direction, to);
            }
        }
    }
}
