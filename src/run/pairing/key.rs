//! The columns that say which case an answer is for.

use crate::base::text::plain_id;
use crate::engine::puzzle::Catalog;
use crate::read::{Cases, Header, Record, rows_and_tiles};

/// A column that the cases and the answers both have.
#[derive(Clone, Copy)]
pub(crate) struct KeyColumn {
    pub(crate) in_cases: CaseKey,
    pub(crate) in_answers: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CaseKey {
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
    fn text(field: &[u8]) -> Option<Self> {
        // An id that is not UTF-8 is compared byte for byte.
        let id = str::from_utf8(field).map_or(field.trim_ascii(), |text| plain_id(text).as_bytes());
        (!id.is_empty()).then(|| Self::Text(id.into()))
    }
}

impl CaseKey {
    /// The key that is called `name`. `header` is that of the cases if they are a table, and `board_column`
    /// holds their boards. Cases that lack a column of this name still have a `board` and a `case` number.
    pub(crate) fn named(
        name: &str,
        header: Option<&Header>,
        board_column: Option<usize>,
    ) -> Option<Self> {
        match header.and_then(|header| header.find(name)) {
            Some(column) if Some(column) == board_column => Some(Self::Board),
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
                let (puzzle, tiles) = cases.boards.get(index)?;
                Some(Key::Board(puzzle.shape().row_lengths(), tiles))
            }
            Self::Number => Some(Key::Text((index + 1).to_string().into())),
        }
    }
}

impl KeyColumn {
    /// The key of an answer, unless it is empty or no board. `catalog` is that of the cases.
    pub(super) fn of_answer(self, answer: Record, catalog: &Catalog) -> Option<Key> {
        let text = answer.text(self.in_answers);
        if self.in_cases == CaseKey::Board {
            let (rows, tiles) = rows_and_tiles(&text, catalog)?;
            Some(Key::Board(rows, tiles))
        } else {
            Key::text(&text)
        }
    }
}
