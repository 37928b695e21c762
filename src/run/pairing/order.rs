//! The check that answers which go with cases by their order are not for other cases.

use super::key::{CaseKey, Key, KeyColumn};
use crate::base::text::quoted;
use crate::engine::puzzle::Catalog;
use crate::read::{Cases, Header, Records, is_flat};

/// The usual names of a column that identifies a case. A column such as `run_id` may differ between the two sides.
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

/// The columns that must agree row by row, each with its name.
#[derive(Default)]
pub(crate) struct OrderCheck(Vec<(String, KeyColumn)>);

/// An answer that is for another case than the one in its place.
pub(crate) struct Misplaced {
    /// Its place among the answers that were checked.
    pub(crate) index: usize,
    /// The name of the column that shows it.
    column: String,
    /// What that column holds, in words that follow "is".
    difference: String,
}

impl Misplaced {
    /// What is wrong, if the answer has this `number` among all.
    pub(crate) fn cause(&self, number: u64) -> String {
        format!(
            "not in the order of the cases, since the {} of answer {number} is {}",
            self.column, self.difference
        )
    }

    pub(crate) fn advice(&self) -> String {
        format!(
            "to join them by that column, use --id-column {}",
            self.column
        )
    }
}

impl OrderCheck {
    /// Checks the ids, `board`, and the name of the cases' `board_column`, as far as both sides have them.
    /// `cases` is their header, if they are a table.
    pub(crate) fn new(
        cases: Option<&Header>,
        board_column: Option<usize>,
        answers: &Header,
    ) -> Self {
        let mut names = Vec::from(ID_NAMES.map(String::from));
        names.push("board".into());
        if let (Some(cases), Some(column)) = (cases, board_column) {
            names.push(cases.plain_names().swap_remove(column));
            names.dedup();
        }
        let mut keys = Vec::new();
        for name in names {
            if let Some(in_cases) = CaseKey::named(&name, cases, board_column)
                && let Some(in_answers) = answers.find(&name)
            {
                keys.push((
                    name,
                    KeyColumn {
                        in_cases,
                        in_answers,
                    },
                ));
            }
        }
        Self(keys)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = KeyColumn> {
        self.0.iter().map(|&(_, key)| key)
    }

    /// There must be no more `answers` than `cases`. A key that is empty on either side agrees.
    pub(crate) fn check(
        &self,
        cases: &Cases,
        answers: &Records,
        catalog: &Catalog,
    ) -> Result<(), Misplaced> {
        for (name, key) in &self.0 {
            for (index, answer) in answers.iter().enumerate() {
                let difference = match (
                    key.in_cases.of(cases, index),
                    key.of_answer(answer, catalog),
                ) {
                    (Some(Key::Text(ours)), Some(Key::Text(theirs))) if ours != theirs => {
                        format!("{}, and not {}", quoted(&theirs), quoted(&ours))
                    }
                    // A flat board does not say its shape, which its case may have from another column.
                    (Some(Key::Board(_, ours)), Some(Key::Board(_, theirs)))
                        if ours == theirs && is_flat(&answer.text(key.in_answers), catalog) =>
                    {
                        continue;
                    }
                    (Some(ours), Some(theirs)) if ours != theirs => {
                        format!("another board, {}", quoted(&answer.text(key.in_answers)))
                    }
                    _ => continue,
                };
                return Err(Misplaced {
                    index,
                    column: name.clone(),
                    difference,
                });
            }
        }
        Ok(())
    }
}
