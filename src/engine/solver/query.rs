//! What a caller wants to know about each board.

use std::time::Duration;

use crate::base::error::OptionsError;
use crate::base::{OptionName, Result};
use crate::engine::puzzle::{Metric, Puzzle};
use crate::engine::search::approximate::Effort;

/// What to find out about each board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Query {
    /// Longer solutions are [`OverLimit`](super::Status::OverLimit). The default is no limit.
    pub max_steps: Option<u32>,
    /// How long one case may be searched before it is [`GaveUp`](super::Status::GaveUp). Building
    /// tables does not count, nor does time for which the process is suspended. The default is a
    /// minute.
    pub time_limit: Option<Duration>,
    /// Whether to find the canonical moves, as by default. Lengths alone are faster.
    pub moves: bool,
    /// Whether to find every optimal first move.
    pub best_moves: bool,
    /// Whether to count the optimal solutions.
    pub solutions: bool,
    /// With an effort, solving gives a short solution that need not be optimal, on boards of up to
    /// 128 cells a side. It is then an error to ask for `best_moves` or `solutions`. The default is
    /// none.
    pub effort: Option<Effort>,
    /// Whether the search goes on after the effort's solution, for as long as there is time.
    pub(crate) is_anytime: bool,
}

impl Query {
    /// The query for approximate solutions at this effort, with no time limit.
    ///
    /// ```
    /// use slidemill::{Boards, Effort, Goal, Puzzle, Query, Shape, Solver, Status};
    ///
    /// let puzzle = Puzzle::new(Shape::rectangle(7, 7)?, &Goal::Last)?;
    /// let mut boards = Boards::new();
    /// let reversed: Vec<u32> = (0..49).rev().collect();
    /// boards.push(&puzzle, &reversed);
    /// let query = Query::approximate(Effort::new(2).unwrap());
    /// let answers = Solver::default().solve(&boards, &query, &())?;
    /// let answer = answers.get(0);
    /// assert_eq!(answer.status(), Status::Approximate);
    /// assert!(answer.lower_bound() < answer.steps());
    /// # Ok::<(), slidemill::Error>(())
    /// ```
    pub fn approximate(effort: Effort) -> Self {
        Self {
            effort: Some(effort),
            time_limit: None,
            ..Self::default()
        }
    }

    /// The query for the best answer within a time limit, which is ten seconds for each case. It is
    /// `--effort auto`.
    ///
    /// An approximate search finds ever shorter solutions while the exact search raises the lower
    /// bound. A case is `Solved` once they meet, and is `Approximate` if its time runs out first.
    /// Its moves need not be canonical, and may differ between calls. Building tables counts
    /// against the limit. The solution of the least effort is always finished, even if that takes
    /// longer.
    ///
    /// ```
    /// use slidemill::{Boards, Query, Solver, Status};
    ///
    /// let mut boards = Boards::new();
    /// boards.push(&"1 2 3/4 5 6/7 8 0".parse()?, &[8, 6, 7, 2, 5, 4, 3, 0, 1]);
    /// let answers = Solver::default().solve(&boards, &Query::anytime(), &())?;
    /// assert_eq!(answers.get(0).status(), Status::Solved);
    /// assert_eq!(answers.get(0).steps(), Some(31));
    /// # Ok::<(), slidemill::Error>(())
    /// ```
    pub fn anytime() -> Self {
        Self {
            time_limit: Some(Duration::from_secs(10)),
            is_anytime: true,
            ..Self::approximate(Effort::LEAST)
        }
    }

    /// The level whose passes are all the search that a case gets, if there is one.
    pub(super) fn fixed_effort(&self) -> Option<Effort> {
        if self.is_anytime { None } else { self.effort }
    }

    /// The most steps that a solution may have.
    pub(super) fn step_limit(&self) -> u32 {
        self.max_steps.unwrap_or(u32::MAX)
    }

    /// Whether it asks about every optimal solution, and not only about one.
    pub(super) fn needs_all_optimal_paths(&self) -> bool {
        self.best_moves || self.solutions
    }

    /// Refuses what an approximate search cannot find.
    pub(crate) fn check(&self) -> Result<()> {
        if self.effort.is_some() && self.needs_all_optimal_paths() {
            return Err(OptionsError::NeedsOptimalSearch.into());
        }
        Ok(())
    }

    /// Refuses what cannot be found in a puzzle's metric.
    pub(crate) fn check_for(&self, puzzle: &Puzzle) -> Result<()> {
        self.check_in(puzzle.metric())?;
        Ok(puzzle.check_metric_for_search()?)
    }

    /// Refuses what cannot be found in a metric, whatever the puzzle is.
    pub(crate) fn check_in(&self, metric: Metric) -> Result<(), OptionsError> {
        if metric == Metric::Single {
            return Ok(());
        }
        let what = if self.effort.is_some() {
            OptionName::Effort.into()
        } else if self.best_moves {
            "the column best_moves".into()
        } else if self.solutions {
            "the column solutions".into()
        } else {
            return Ok(());
        };
        Err(OptionsError::NotInMultiTileMetric { what })
    }
}

impl Default for Query {
    fn default() -> Self {
        Self {
            max_steps: None,
            time_limit: Some(Duration::from_secs(60)),
            moves: true,
            best_moves: false,
            solutions: false,
            effort: None,
            is_anytime: false,
        }
    }
}
