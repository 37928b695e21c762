//! The rules that tell which columns of a table hold its goals, if any do.
//!
//! A *drawing* is a goal that is written out as a board, and not by a name such as `snail`. A
//! column is *named like goals* if its name has a word such as `goal` or `target` in it.

use super::evidence::Evidence;
use super::{Columns, is_named_like_goals, overlap};
use crate::base::error::CaseColumnsError;
use crate::engine::puzzle::{Goal, Puzzle};
use crate::read::table::stated::{GOAL, first_filled};
use crate::read::{Record, field_string};

impl Evidence<'_> {
    /// The columns of the goals, if the table has any. `boards` are those that the user has named.
    ///
    /// The choices are the column called `goal`, and then the likely goals. Two choices are an
    /// error, unless the user has given one goal for all cases.
    pub(super) fn find_goals(
        &self,
        boards: Option<&Columns>,
    ) -> Result<Option<Columns>, CaseColumnsError> {
        let mut likely = self.likely_goals();
        self.prefer_own_columns(&mut likely);
        likely.retain(|goals| !overlap(goals, boards));

        let mut found = self.columns_called_goal(&likely);
        found.retain(|goals| !overlap(goals, boards));
        if !found.is_empty() {
            // The column `goal` must not be counted again among the likely ones.
            likely.retain(|goals| self.plain_name(goals) != GOAL);
        } else if let Some(first) = likely.first()
            && boards.is_none()
            && !self.has_boards_beside(first)
        {
            // A lone column of boards holds the cases, though it is named like goals.
            return Ok(None);
        }
        found.extend(likely);

        if let [one, other, ..] = &found[..]
            && !self.choice.has_one_goal
        {
            return Err(CaseColumnsError::AmbiguousGoals {
                one: self.quoted(one),
                other: self.quoted(other),
            });
        }
        Ok(found.first().cloned())
    }

    /// The first column called `goal` in any letter case, or all of those if a row fills several.
    /// There is none if one of the `likely` goals is a field within it, such as `goal.board`.
    fn columns_called_goal(&self, likely: &[Columns]) -> Vec<Columns> {
        let is_within_goal = |goals: &Columns| self.plain_name(goals).starts_with("goal.");
        if likely.iter().any(is_within_goal) {
            return Vec::new();
        }
        let mut columns = self.header.find_all(GOAL);
        let fills_several = |&row: &Record| {
            let filled = columns.iter().filter(|&&column| is_filled(row, column));
            filled.count() > 1
        };
        if !self.rows.iter().any(fills_several) {
            columns.truncate(1);
        }
        columns.iter().map(|&column| column..column + 1).collect()
    }

    /// The columns that are named like goals, and mostly hold boards or drawings.
    fn likely_goals(&self) -> Vec<Columns> {
        self.columns()
            .chain(self.numbered_runs())
            .filter(|columns| is_named_like_goals(self.name(columns)))
            .filter(|columns| self.has_mostly_drawings(columns))
            .collect()
    }

    /// Whether most of the rows that fill some columns draw a goal there.
    fn has_mostly_drawings(&self, columns: &Columns) -> bool {
        let places: Vec<usize> = columns.clone().collect();
        let mut filled = 0;
        let mut drawings = 0;
        for &row in self.rows {
            filled += usize::from(is_filled(row, columns.start));
            drawings += usize::from(self.is_drawn_goal(&row.joined(&places)));
        }
        2 * drawings > filled
    }

    fn is_drawn_goal(&self, text: &[u8]) -> bool {
        let blank = self.catalog.blank().map(|blank| &**blank);
        match Goal::parse_with_blank(&field_string(text), blank) {
            Ok(Goal::Drawn(puzzle)) => puzzle.cells() >= 4 && is_numbered_in_order(&puzzle),
            _ => false,
        }
    }

    /// Whether any other columns hold boards, even bad ones, if these hold the `goals`.
    fn has_boards_beside(&self, goals: &Columns) -> bool {
        let mut evidence = self.clone();
        evidence.goals = Some(goals.clone());
        evidence
            .columns()
            .chain(evidence.numbered_runs())
            .filter(|columns| evidence.count_valid(columns) > 0)
            .chain(evidence.board_like_columns())
            .any(|columns| evidence.may_hold_boards(&columns))
    }
}

fn is_filled(row: Record, column: usize) -> bool {
    first_filled(row, &[column]).is_some()
}

/// Whether a goal's tiles are 1, 2, 3 and so on, perhaps with gaps for its walls. Without this
/// test, a number such as `2048` would pass for a drawing.
fn is_numbered_in_order(goal: &Puzzle) -> bool {
    if goal.tiles() < goal.blanks() || goal.has_repeated_tiles() || goal.names().is_some() {
        return false;
    }
    let highest_label = goal.label(goal.tiles() as u32) as usize;
    highest_label < goal.shape().rows() * goal.shape().cols()
}
