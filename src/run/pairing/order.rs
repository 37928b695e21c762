//! The check that answers which go with cases by their order are not for other cases.

use super::key::{Key, KeyColumn};
use crate::base::error::AnswersError;
use crate::base::text::quoted;
use crate::engine::puzzle::Catalog;
use crate::read::{Cases, Header, Record, Records, is_flat};

/// The usual names of a column that identifies a case. A column such as `run_id` may differ between
/// the two sides.
const ID_NAMES: [&str; 9] = [
    "id",
    "qid",
    "task_id",
    "case_id",
    "board_id",
    "puzzle_id",
    "problem_id",
    "question_id",
    "instance_id",
];

/// The columns that must agree row by row. The default checks nothing.
#[derive(Default)]
pub(crate) struct OrderCheck {
    columns: Vec<CheckedColumn>,
}

struct CheckedColumn {
    name: String,
    key: KeyColumn,
}

/// An answer that is for another case than the one in its place.
pub(crate) struct Misplaced {
    /// Its place among the answers that were checked.
    pub(crate) place: usize,
    /// The name of the column that shows it.
    column: String,
    /// What that column holds, in words that follow "is".
    difference: String,
}

impl Misplaced {
    /// The error, if it is the `answer` with this number in a `file`, or in a table in memory. It
    /// recommends a join.
    pub(crate) fn into_error(self, file: Option<&str>, answer: u64) -> AnswersError {
        AnswersError::Misplaced {
            file: file.map(String::from),
            answer,
            column: self.column,
            difference: self.difference,
        }
    }

    /// The error for the output of a program that is being timed, which cannot be joined.
    pub(crate) fn into_timed_error(self, file: &str, answer: u64) -> AnswersError {
        AnswersError::MisplacedInTimedOutput {
            file: file.into(),
            answer,
            column: self.column,
            difference: self.difference,
        }
    }
}

impl OrderCheck {
    /// A check of the columns that both sides have, among the usual names of ids, `board`, and the
    /// name of the cases' `board_column`. `cases` is their header, if they are a table.
    pub(crate) fn new(
        cases: Option<&Header>,
        board_column: Option<usize>,
        answers: &Header,
    ) -> Self {
        let mut names = Vec::from(ID_NAMES.map(String::from));
        names.push("board".into());
        if let Some(cases) = cases
            && let Some(column) = board_column
        {
            let name = cases.plain_names().swap_remove(column);
            if name != "board" {
                names.push(name);
            }
        }
        let mut columns = Vec::new();
        for name in names {
            if let Some(key) = KeyColumn::named(&name, cases, board_column, answers) {
                columns.push(CheckedColumn { name, key });
            }
        }
        Self { columns }
    }

    /// The columns that it compares.
    pub(super) fn keys(&self) -> impl Iterator<Item = KeyColumn> {
        self.columns.iter().map(|column| column.key)
    }

    /// Finds an answer whose id or board differs from that of the case in its place. There must be
    /// no more `answers` than `cases`. `catalog` is that of the cases.
    pub(crate) fn check(
        &self,
        cases: &Cases,
        answers: &Records,
        catalog: &Catalog,
    ) -> Result<(), Misplaced> {
        for CheckedColumn { name, key } in &self.columns {
            for (place, answer) in answers.iter().enumerate() {
                if let Some(of_case) = key.in_cases.of(cases, place)
                    && let Some(difference) = difference(of_case, answer, *key, catalog)
                {
                    return Err(Misplaced {
                        place,
                        column: name.clone(),
                        difference,
                    });
                }
            }
        }
        Ok(())
    }
}

/// How an answer's key differs from that of its case, if it has one and it does.
fn difference(of_case: Key, answer: Record, key: KeyColumn, catalog: &Catalog) -> Option<String> {
    let of_answer = key.of_answer(answer, catalog)?;
    if of_answer == of_case {
        return None;
    }
    let written = answer.text(key.in_answers);
    match (of_case, of_answer) {
        (Key::Text(ours), Key::Text(theirs)) => {
            Some(format!("{}, and not {}", quoted(&theirs), quoted(&ours)))
        }
        // A flat board does not say its shape, which its case may have from another column.
        (Key::Board { tiles: ours, .. }, Key::Board { tiles: theirs, .. })
            if ours == theirs && is_flat(&written, catalog) =>
        {
            None
        }
        _ => Some(format!("another board, {}", quoted(&written))),
    }
}
