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

/// What tells one case from another.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CaseKey {
    /// A column of the cases' table, which is compared as text.
    Column(usize),
    /// The board, which is compared by its tiles.
    Board,
    /// The case's number, as the results of `solve` have it.
    Number,
}

/// The value of a key, in the form in which it is compared.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Key {
    Text(Vec<u8>),
    Board {
        row_lengths: Vec<usize>,
        tiles: Vec<u32>,
    },
}

impl Key {
    /// The key that a field is, unless it is empty.
    fn of_text(field: &[u8]) -> Option<Self> {
        let id = match str::from_utf8(field) {
            Ok(text) => plain_id(text).as_bytes(),
            // An id that is not UTF-8 is compared byte for byte.
            Err(_) => field.trim_ascii(),
        };
        if id.is_empty() {
            return None;
        }
        Some(Self::Text(id.into()))
    }
}

impl CaseKey {
    /// The key that is called `name`. `header` is that of the cases if they are a table, and
    /// `board_column` holds their boards. Cases that lack a column of this name still have a
    /// `board` and a `case` number.
    pub(crate) fn named(
        name: &str,
        header: Option<&Header>,
        board_column: Option<usize>,
    ) -> Option<Self> {
        match header.and_then(|header| header.find(name)) {
            Some(column) if Some(column) == board_column => Some(Self::Board),
            Some(column) => Some(Self::Column(column)),
            None if name.eq_ignore_ascii_case("board") => Some(Self::Board),
            None if name.eq_ignore_ascii_case("case") => Some(Self::Number),
            None => None,
        }
    }

    /// The key of the case at `index`, unless it is empty or no valid board.
    pub(super) fn of(self, cases: &Cases, index: usize) -> Option<Key> {
        match self {
            Self::Column(column) => Key::of_text(&cases.records.get(index).text(column)),
            Self::Board => {
                let (puzzle, tiles) = cases.boards.get(index)?;
                let row_lengths = puzzle.shape().row_lengths();
                Some(Key::Board { row_lengths, tiles })
            }
            Self::Number => Some(Key::Text((index + 1).to_string().into())),
        }
    }
}

impl KeyColumn {
    /// The key that is called `name`, if both sides have it. `cases` is their header if they are a
    /// table, and `board_column` holds their boards.
    pub(super) fn named(
        name: &str,
        cases: Option<&Header>,
        board_column: Option<usize>,
        answers: &Header,
    ) -> Option<Self> {
        Some(Self {
            in_cases: CaseKey::named(name, cases, board_column)?,
            in_answers: answers.find(name)?,
        })
    }

    /// The key of an answer, unless it is empty or no board. `catalog` is that of the cases.
    pub(super) fn of_answer(self, answer: Record, catalog: &Catalog) -> Option<Key> {
        let text = answer.text(self.in_answers);
        if self.in_cases == CaseKey::Board {
            let (row_lengths, tiles) = rows_and_tiles(&text, catalog)?;
            Some(Key::Board { row_lengths, tiles })
        } else {
            Key::of_text(&text)
        }
    }
}
