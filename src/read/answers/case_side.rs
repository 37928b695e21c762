//! Tells the columns that came with the cases from those that may hold answers.

use crate::read::Header;

/// Where the cases are. A column that came with them may be their key, and no answer.
#[derive(Clone, Copy)]
pub(crate) enum CaseSide<'a> {
    /// In the same table as the answers, perhaps as scrambles in the column of this name.
    SameTable { scramble_column: Option<&'a str> },
    /// In another input, which has this header if it is a table.
    Apart(Option<&'a Header>),
}

impl CaseSide<'_> {
    /// Whether the cases are another table, which has this column of `answers` too.
    pub(super) fn shares(self, answers: &Header, column: usize) -> bool {
        let Self::Apart(Some(cases)) = self else {
            return false;
        };
        let name = String::from_utf8_lossy(&answers.names()[column]);
        cases.find(&name).is_some()
    }

    /// Whether a column of `answers` may have come with the cases.
    pub(super) fn may_have_brought(self, answers: &Header, column: usize) -> bool {
        matches!(self, Self::SameTable { .. }) || self.shares(answers, column)
    }

    /// Whether a column of `answers` has the cases themselves, though it holds moves.
    pub(super) fn has_scrambles_in(self, answers: &Header, column: usize) -> bool {
        let Self::SameTable { scramble_column } = self else {
            return false;
        };
        scramble_column.and_then(|name| answers.find(name)) == Some(column)
    }
}

/// The columns that hold the result `name`, such as `steps` and `result_steps`. Those that came
/// with the cases are left out if there are others.
pub(super) fn candidates(header: &Header, name: &str, cases: CaseSide) -> Vec<usize> {
    let names = header.plain_names();
    let mut columns: Vec<usize> = (0..names.len())
        .filter(|&column| names[column].trim_start_matches("result_") == name)
        .filter(|&column| !cases.has_scrambles_in(header, column))
        .collect();
    if columns.iter().any(|&column| !cases.shares(header, column)) {
        columns.retain(|&column| !cases.shares(header, column));
    }
    columns
}

/// The column for the result `name`. `solve` writes its results side by side, so of several it is
/// the nearest to the one that it goes `beside`, and otherwise the last.
pub(super) fn usual_column(
    header: &Header,
    name: &str,
    cases: CaseSide,
    beside: Option<usize>,
) -> Option<usize> {
    // The last comes first, so that it also wins a tie in `min_by_key`.
    let mut last_first = candidates(header, name, cases).into_iter().rev();
    match beside {
        Some(beside) => last_first.min_by_key(|&column| column.abs_diff(beside)),
        None => last_first.next(),
    }
}
