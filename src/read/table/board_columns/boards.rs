//! The rules that tell which columns of a table hold its boards.
//!
//! Each rule gives some *choices*, and each choice is one column or a *run*, which is some
//! neighbouring columns with a cell in each. A run is *numbered* if its names differ only in their
//! digits. A choice is *mostly valid* if more than half of the first rows have a valid board there.

use super::Columns;
use super::evidence::Evidence;
use super::runs::{cell_runs, has_only_tiles, holds_permutation};
use crate::base::error::CaseColumnsError;

/// How many columns to each side of a square board are tried for a larger one.
const MAX_WIDENING: usize = 16;

impl Evidence<'_> {
    /// The columns of the boards. It is an error unless the rules leave just one choice.
    pub(super) fn find_boards(&self) -> Result<Columns, CaseColumnsError> {
        match &self.likeliest_boards()[..] {
            [only] => Ok(only.clone()),
            [] => Err(CaseColumnsError::NoBoards),
            [one, other, ..] => Err(CaseColumnsError::AmbiguousBoards {
                one: self.quoted(one),
                other: self.quoted(other),
            }),
        }
    }

    /// The choices of the first rule that finds any. Fields that are nested in a column count only
    /// if the rule finds nothing else.
    fn likeliest_boards(&self) -> Vec<Columns> {
        let rules: [fn(&Self) -> Vec<Columns>; 6] = [
            Self::mostly_valid_columns,
            Self::mostly_valid_numbered_runs,
            Self::longest_mostly_valid_runs,
            Self::named_or_sometimes_valid_columns,
            Self::numbered_runs,
            Self::board_like_columns,
        ];
        for rule in rules {
            let mut found = rule(self);
            found.retain(|columns| self.may_hold_boards(columns));
            self.prefer_own_columns(&mut found);
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// The single columns that are mostly valid. If none of them has a usual name for boards, any
    /// column with such a name that holds lists of tiles is a choice too.
    fn mostly_valid_columns(&self) -> Vec<Columns> {
        let mut found: Vec<Columns> = self
            .columns()
            .filter(|column| self.is_mostly_valid(column) && self.may_hold_boards(column))
            // A `farthest` column is an earlier result, not a case.
            .filter(|column| self.plain_name(column) != "farthest")
            .collect();
        // Bad boards under a board's name are not passed over for good ones under another name.
        if !found.is_empty() && !found.iter().any(|column| self.has_board_name(column)) {
            let mut named = self.board_like_columns();
            named.retain(|column| self.has_board_name(column));
            found.extend(named);
        }
        found
    }

    fn mostly_valid_numbered_runs(&self) -> Vec<Columns> {
        let mut runs = self.numbered_runs();
        runs.retain(|run| self.is_mostly_valid(run));
        runs
    }

    /// The longest run of columns that mostly holds valid boards, whatever its names are, and a
    /// second if there is one as long.
    fn longest_mostly_valid_runs(&self) -> Vec<Columns> {
        let is_valid = |run: &Columns| {
            let mut rows = self.rows.iter();
            rows.any(|&row| has_only_tiles(row, run, self.catalog)) && self.is_mostly_valid(run)
        };
        let mut runs = cell_runs(self.header.len(), self.catalog);
        let Some(first) = runs.find(is_valid) else {
            return Vec::new();
        };
        let mut found = vec![self.widened(&first)];
        let mut others_as_long = runs.take_while(|run| run.len() == first.len());
        if let Some(second) = others_as_long.find(is_valid) {
            found.push(self.widened(&second));
        }
        // Both may be parts of one larger board.
        found.dedup();
        found
    }

    /// The widest run around `run` that holds a permutation in every row, or else `run` itself. The
    /// cells of a board that is no square may begin with those of a smaller square, and must not be
    /// cut down to them. If the user has given the puzzle, its size is already right.
    fn widened(&self, run: &Columns) -> Columns {
        let mut widest = run.clone();
        if self.catalog.fixed().is_some() {
            return widest;
        }
        let last_end = self.header.len().min(run.end + MAX_WIDENING);
        for start in run.start.saturating_sub(MAX_WIDENING)..=run.start {
            for end in run.end..=last_end {
                let wider = start..end;
                let mut rows = self.rows.iter();
                if wider.len() >= widest.len()
                    && rows.all(|&row| holds_permutation(row, &wider, self.catalog))
                {
                    widest = wider;
                }
            }
        }
        widest
    }

    fn named_or_sometimes_valid_columns(&self) -> Vec<Columns> {
        self.columns()
            .filter(|column| self.has_board_name(column) || self.count_valid(column) > 0)
            .collect()
    }
}
