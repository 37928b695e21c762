//! The options that name a puzzle.
//!
//! A *drawing* is a goal that is written as a board, and so gives a shape too. A *catalog* gives
//! the puzzle of each board, by the board's shape.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use crate::base::error::OptionsError;
use crate::base::names::{is_default, serialize_as_text};
use crate::base::{Message, Result};
use crate::engine::puzzle::{Catalog, Goal, Metric, Puzzle, Shape};

/// What the user has said about the shape, the goal and the metric.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct PuzzleOptions {
    /// The board's shape: ROWSxCOLS such as 4x4, or eleven for the diamond of 13 cells with two
    /// blanks
    #[cfg_attr(
        feature = "cli",
        arg(short = 'p', long = "puzzle", value_name = "SHAPE")
    )]
    #[serde(rename = "puzzle")]
    pub shape: Option<Shape>,

    /// The solved board: last puts the blank in the last cell, first puts it in the first, and
    /// snail is a spiral. Or give a board, such as '1 2 3/4 . 5/6 7 0' in which a dot is no cell.
    /// Its tiles may be words, and several may be alike [default: last]
    #[cfg_attr(feature = "cli", arg(long))]
    pub goal: Option<GoalOption>,

    /// What counts as a step: with single it moves one tile, and with multi it slides any number
    /// of tiles along a row or a column. multi is for rectangles of up to 16 cells
    #[cfg_attr(
        feature = "cli",
        arg(long, default_value = "single", hide_possible_values = true)
    )]
    #[cfg_attr(feature = "cli", arg(value_name = "single|multi"))]
    #[cfg_attr(feature = "cli", arg(value_parser = crate::base::names::one_of::<Metric>(Metric::NAMES)))]
    #[serde(skip_serializing_if = "is_default")]
    pub metric: Metric,
}

/// The goal that the user gives to all the cases of an input. It overrides any that the input
/// states.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GoalOption {
    /// This goal.
    One(Goal),
    /// A name or a drawing as text, which can only be read once it is known how the blank is
    /// written.
    Written(String),
    /// In `lines` or `grid`, each board is followed by its own goal.
    Next,
}

serialize_as_text!(Shape, GoalOption);

impl PuzzleOptions {
    /// Whether each board is followed by its goal.
    pub(crate) fn has_pairs(&self) -> bool {
        self.goal == Some(GoalOption::Next)
    }

    /// Whether they override the goals that an input states. [`GoalOption::Next`] does too.
    pub(crate) fn has_goal(&self) -> bool {
        !matches!(self.goal, None | Some(GoalOption::One(Goal::Usual)))
    }

    /// The metric that they ask for, or else that of a puzzle which is given as the goal.
    pub(crate) fn resolved_metric(&self) -> Metric {
        match &self.goal {
            Some(GoalOption::One(Goal::Drawn(puzzle))) if self.metric == Metric::Single => {
                puzzle.metric()
            }
            _ => self.metric,
        }
    }

    /// Refuses the multi-tile metric, in which `what` has no meaning.
    pub(crate) fn check_single_moves(&self, what: impl Into<Message>) -> Result<(), OptionsError> {
        if self.resolved_metric() == Metric::Multi {
            return Err(OptionsError::NotInMultiTileMetric { what: what.into() });
        }
        Ok(())
    }

    /// The goal of a board that has none of its own. `blank` is how a drawing may write its blank.
    pub(crate) fn resolved_goal(&self, blank: Option<&str>) -> Result<Goal> {
        match &self.goal {
            None | Some(GoalOption::Next) => Ok(Goal::Usual),
            Some(GoalOption::One(goal)) => Ok(goal.clone()),
            Some(GoalOption::Written(text)) => Goal::parse_with_blank(text, blank)
                .map_err(|cause| OptionsError::BadGoal { cause }.into()),
        }
    }

    /// The puzzles of the boards in an input, which may write its blank as `blank`.
    pub(crate) fn catalog_of_input(&self, blank: Option<&str>) -> Result<Catalog> {
        let catalog = Catalog::new(self.shape.clone(), self.resolved_goal(blank)?)?;
        let catalog = catalog.with_metric(self.resolved_metric());
        Ok(catalog.with_blank(blank.unwrap_or("0"))?)
    }

    /// The puzzles of boards that come from no file, and so are not followed by their goals.
    pub(crate) fn catalog(&self, blank: Option<&str>) -> Result<Catalog> {
        if self.has_pairs() {
            return Err(OptionsError::NextGoalWithoutFile.into());
        }
        self.catalog_of_input(blank)
    }

    /// The one puzzle that they name, if they give a shape or a drawing.
    pub(crate) fn named(&self) -> Result<Option<Puzzle>> {
        Ok(self.catalog(None)?.fixed().cloned())
    }

    /// The one puzzle that they name. It is an error if they give neither a shape nor a drawing.
    pub fn required(&self) -> Result<Puzzle> {
        self.named()?.ok_or(OptionsError::NoPuzzle.into())
    }
}

impl From<Puzzle> for PuzzleOptions {
    fn from(puzzle: Puzzle) -> Self {
        Self {
            shape: None,
            metric: puzzle.metric(),
            goal: Some(Goal::Drawn(puzzle).into()),
        }
    }
}

impl From<Goal> for GoalOption {
    fn from(goal: Goal) -> Self {
        Self::One(goal)
    }
}

impl FromStr for GoalOption {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        if text.trim().eq_ignore_ascii_case("next") {
            return Ok(Self::Next);
        }
        Ok(Self::Written(text.into()))
    }
}

impl fmt::Display for GoalOption {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(goal) => goal.fmt(out),
            Self::Written(text) => out.write_str(text),
            Self::Next => out.write_str("next"),
        }
    }
}
