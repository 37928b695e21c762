//! What the user calls the tiles.
//!
//! A tile's *label* is the number that the user writes for it. Its *number* is its rank, from 1,
//! among the labels of the goal's tiles, and a blank's number is 0. The goal `10 30/20 0` has the
//! numbers `1 3/2 0`. Most goals are labelled 1, 2, 3 and so on, and then the two are the same. So
//! they are if the tiles have *names*, which are words.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Puzzle, TileNames, validity};
use crate::base::{PuzzleError, PuzzleErrorKind};

impl Puzzle {
    /// The label of the tile with this number.
    #[inline]
    pub(crate) fn label(&self, number: u32) -> u32 {
        match &self.0.labels {
            Some(labels) => labels[number as usize],
            None => number,
        }
    }

    /// The labels of a board, given its tiles' numbers.
    pub(crate) fn labels_of(&self, numbers: &[u32]) -> Vec<u32> {
        numbers.iter().map(|&number| self.label(number)).collect()
    }

    /// The number of the tile with this label, or 0 if it is the blank's. `None` if the goal has no
    /// such label.
    pub(crate) fn number(&self, label: u32) -> Option<u32> {
        let Some(labels) = &self.0.labels else {
            return (label as usize <= self.colours()).then_some(label);
        };
        if label == labels[0] {
            return Some(0);
        }
        let tiles_before = labels[1..].binary_search(&label).ok()?;
        Some(tiles_before as u32 + 1)
    }

    /// Whether the puzzle keeps a list of labels. If it does not, each tile's label is its number.
    pub(crate) fn has_own_labels(&self) -> bool {
        self.0.labels.is_some()
    }

    /// This puzzle with each label, the blank's too, replaced by what the function `label` makes of
    /// it. The tiles' labels must keep their order.
    pub(crate) fn relabelled(&self, label: impl Fn(u32) -> u32) -> Self {
        let labels = (0..=self.colours() as u32).map(|number| label(self.label(number)));
        self.on_same_shape(self.0.goal.clone(), Some(labels.collect()))
    }

    /// The word for a tile, if the goal was drawn with words. In a list of tiles, those count from
    /// 1 in the order in which the goal has them.
    ///
    /// ```
    /// let puzzle: slidemill::Puzzle = "cat dog/hen _".parse()?;
    /// assert_eq!(puzzle.goal(), [1, 2, 3, 0]);
    /// assert_eq!(puzzle.name(2), Some("dog"));
    /// assert_eq!(puzzle.tile_named("hen"), Some(3));
    /// # Ok::<(), slidemill::PuzzleError>(())
    /// ```
    pub fn name(&self, tile: u32) -> Option<&str> {
        self.names()?.name(tile)
    }

    /// The tile whose [name](Self::name) this is, if there is one.
    pub fn tile_named(&self, name: &str) -> Option<u32> {
        self.names()?.number(name.as_bytes())
    }

    #[inline]
    pub(crate) fn names(&self) -> Option<&Arc<TileNames>> {
        self.0.names.as_ref()
    }

    /// This puzzle with these names for its tiles, or with none.
    pub(crate) fn with_names(mut self, names: Option<&Arc<TileNames>>) -> Self {
        self.definition_mut().names = names.cloned();
        self
    }

    /// How the tile or the blank with this number is written.
    pub(crate) fn word(&self, number: u32) -> Cow<'_, str> {
        if let Some(name) = self.name(number) {
            return name.into();
        }
        match self.label(number) {
            Self::BLANK_AS_X => "x".into(),
            label => label.to_string().into(),
        }
    }
}

/// A goal whose labels have been replaced by tile numbers.
pub(super) struct NumberedGoal {
    pub(super) numbers: Vec<u32>,
    /// The label of each number, or `None` if labels and numbers are the same.
    pub(super) labels: Option<Vec<u32>>,
}

/// Numbers the tiles of a written goal. It must have a blank, and only one if tiles are repeated.
pub(super) fn number_tiles(written: &[u32]) -> Result<NumberedGoal, PuzzleError> {
    let tiles = written.iter().filter(|&&label| label != 0).count();
    if tiles == written.len() {
        let message = "the goal has no blank: write one as 0";
        return Err(PuzzleError::new(PuzzleErrorKind::Goal, message));
    }
    let is_numbered_already = validity::check(written, tiles).is_some();
    if is_numbered_already {
        return Ok(NumberedGoal {
            numbers: written.to_vec(),
            labels: None,
        });
    }

    // A label's number is its index in the sorted labels, where the blank comes first.
    let mut labels = written.to_vec();
    labels.sort_unstable();
    labels.dedup();
    let colours = labels.len() - 1;
    let blanks = written.len() - tiles;
    if colours < tiles && blanks > 1 {
        let message = format!("a goal with repeated tiles must have one blank, and not {blanks}");
        return Err(PuzzleError::new(PuzzleErrorKind::Goal, message));
    }
    let rank = |label| labels.partition_point(|other| other < label) as u32;
    let numbers = written.iter().map(rank).collect();
    let has_gaps = labels[colours] as usize != colours;
    Ok(NumberedGoal {
        numbers,
        labels: has_gaps.then_some(labels),
    })
}
