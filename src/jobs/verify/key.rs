//! The columns that say which case an answer is for.

use crate::io::{Cases, Header, Layout, Record, field_string, rows_and_tiles};
use crate::text::{quoted, whole_part, without_formula_mark};

/// A column that the cases and the answers both have.
#[derive(Clone, Copy)]
pub(super) struct KeyColumn {
    pub(super) in_cases: CaseKey,
    pub(super) in_answers: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CaseKey {
    /// One of the cases' own columns, which is compared as text.
    Column(usize),
    /// The board, which is compared by its tiles.
    Board,
    /// The case's number, as the results of `solve` have it.
    Number,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Key {
    Text(Vec<u8>),
    /// The lengths of its rows, and its tiles.
    Board(Vec<usize>, Vec<u32>),
}

impl Key {
    /// An id is the same in any encoding, and with or without the `'` that CSV puts before a formula.
    fn text(field: &[u8]) -> Option<Self> {
        let text = field_string(field.trim_ascii());
        Some(without_formula_mark(&text)).filter(|text| !text.is_empty()).map(|text| Self::Text(text.into()))
    }
}

impl CaseKey {
    /// Cases that lack a column of this name still have a `board` and a `case` number.
    pub(super) fn named(name: &str, layout: &Layout) -> Option<Self> {
        match layout.table().and_then(|table| table.header().find(name)) {
            Some(column) if Some(column) == layout.board_column() => Some(Self::Board),
            Some(column) => Some(Self::Column(column)),
            None if name.eq_ignore_ascii_case("board") => Some(Self::Board),
            None => name.eq_ignore_ascii_case("case").then_some(Self::Number),
        }
    }

    /// The key of the case at `index`, unless it is empty or no valid board.
    pub(super) fn of(self, cases: &Cases, index: usize) -> Option<Key> {
        match self {
            Self::Column(column) => Key::text(&cases.records.get(index).text(column)),
            Self::Board => {
                cases.boards.get(index).map(|(puzzle, tiles)| Key::Board(puzzle.shape().row_lengths(), tiles))
            }
            Self::Number => Key::text((index + 1).to_string().as_bytes()),
        }
    }
}

impl KeyColumn {
    /// The columns that must agree when answers go with cases by their order.
    pub(super) fn shared(layout: &Layout, answers: &Header) -> Vec<Self> {
        let own_board = layout
            .table()
            .zip(layout.board_column())
            .map(|(table, column)| table.header().plain_names().remove(column));
        let names = ["id", "board"].into_iter().chain(own_board.as_deref().filter(|name| *name != "board"));
        names
            .filter_map(|name| {
                Some(Self { in_cases: CaseKey::named(name, layout)?, in_answers: answers.find(name)? })
            })
            .collect()
    }

    /// The key of an answer, unless it is empty or no board.
    pub(super) fn of_answer(self, answer: Record, layout: &Layout) -> Option<Key> {
        let text = answer.text(self.in_answers);
        if self.in_cases == CaseKey::Board {
            rows_and_tiles(&text, layout.catalog()).map(|(rows, tiles)| Key::Board(rows, tiles))
        } else {
            Key::text(&text)
        }
    }

    /// How an answer's key differs from that of the case at `index`, if both have one and it does.
    pub(super) fn disagreement(
        self,
        cases: &Cases,
        index: usize,
        answer: Record,
        layout: &Layout,
    ) -> Option<String> {
        match (self.in_cases.of(cases, index)?, self.of_answer(answer, layout)?) {
            // A data frame with a gap in a column of numbers saves 7 as 7.0.
            (Key::Text(ours), Key::Text(theirs)) => (whole_part(&ours) != whole_part(&theirs))
                .then(|| format!("{}, and not {}", quoted(&theirs), quoted(&ours))),
            (ours, theirs) => {
                (ours != theirs).then(|| format!("another board, {}", quoted(&answer.text(self.in_answers))))
            }
        }
    }
}
