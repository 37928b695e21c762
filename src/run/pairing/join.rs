//! The join of answers to cases by an id. The cases are all held, and the answers may come in
//! batches.

use foldhash::HashMap;

use super::Pair;
use super::key::{CaseKey, Key, KeyColumn};
use crate::base::error::AnswersError;
use crate::engine::puzzle::Catalog;
use crate::read::{Cases, Records};

/// An index of some cases by their ids, which knows those that have had an answer.
#[derive(Default)]
pub(crate) struct IdJoin {
    /// The place of the case that has each id.
    places: HashMap<Key, usize>,
    /// For each case that has been indexed, whether an answer with its id has been looked up.
    is_answered: Vec<bool>,
    /// How far the search for cases without an answer has come.
    next_unanswered: usize,
}

impl IdJoin {
    /// Takes in those of `cases` that it has not seen yet. Later calls must pass the same cases,
    /// with any more at their end. It is an error if two have the same id.
    pub(crate) fn index(&mut self, cases: &Cases, key: CaseKey) -> Result<(), AnswersError> {
        for case in self.is_answered.len()..cases.boards.len() {
            self.is_answered.push(false);
            let Some(id) = key.of(cases, case) else {
                continue;
            };
            if let Some(earlier) = self.places.get(&id) {
                return Err(AnswersError::RepeatedId {
                    earlier: earlier + 1,
                    later: case + 1,
                    id: match id {
                        Key::Text(id) => Some(id),
                        Key::Board { .. } => None,
                    },
                });
            }
            self.places.insert(id, case);
        }
        Ok(())
    }

    /// Pairs each of `answers` with the case that has its id, and marks that case as answered.
    /// `catalog` is that of the cases.
    pub(crate) fn look_up(
        &mut self,
        answers: &Records,
        key: KeyColumn,
        catalog: &Catalog,
    ) -> Vec<Pair> {
        let mut pairs = Vec::with_capacity(answers.len());
        for (answer, record) in answers.iter().enumerate() {
            if let Some(id) = key.of_answer(record, catalog)
                && let Some(&case) = self.places.get(&id)
            {
                self.is_answered[case] = true;
                pairs.push(Pair::Answered { case, answer });
            } else {
                pairs.push(Pair::Stray { answer });
            }
        }
        pairs
    }

    /// The next cases that have had no answer, up to `limit` of them. Every answer must have been
    /// looked up.
    pub(crate) fn take_unanswered(&mut self, limit: usize) -> Vec<Pair> {
        let mut pairs = Vec::new();
        while pairs.len() < limit && self.next_unanswered < self.is_answered.len() {
            let case = self.next_unanswered;
            if !self.is_answered[case] {
                pairs.push(Pair::Unanswered { case });
            }
            self.next_unanswered += 1;
        }
        pairs
    }
}
