//! Notices a whole file that was written for another goal.

use std::sync::Mutex;

use crate::sync::lock;
use crate::{Answers, Goal, Puzzle, Status};

/// Half of all boards are unsolvable, so this many in a row are a thousand to one by chance.
const SIZEABLE: u64 = 10;

pub(crate) struct GoalHint {
    /// The named goals that every board so far can reach, though none can reach its own.
    fitting: Mutex<Vec<Goal>>,
}

impl GoalHint {
    pub(crate) fn new() -> Self {
        Self { fitting: vec![Goal::Last, Goal::First, Goal::Snail].into() }
    }

    pub(crate) fn see(&self, answers: &Answers) {
        let mut fitting = lock(&self.fitting).clone();
        fitting.retain(|goal| {
            let mut other: Option<Puzzle> = None;
            answers.iter().all(|answer| {
                let Ok(board) = answer.board() else { return true };
                if answer.status() != Status::Unsolvable
                    || board.puzzle.blanks() > 1
                    || board.puzzle.has_own_labels()
                {
                    return false;
                }
                other.take_if(|other| other.shape() != board.puzzle.shape());
                other = other.take().or_else(|| Puzzle::new(board.puzzle.shape().clone(), goal).ok());
                other.as_ref().is_some_and(|other| other.can_reach_goal(board.tiles))
            })
        });
        lock(&self.fitting).retain(|goal| fitting.contains(goal));
    }

    /// The advice after a run with so many unsolvable boards.
    pub(crate) fn advice(&self, unsolvable: u64) -> Option<String> {
        let goals: Vec<String> = lock(&self.fitting).iter().map(|goal| format!("--goal {goal}")).collect();
        (unsolvable >= SIZEABLE && !goals.is_empty()).then(|| {
            format!(
                "all {unsolvable} boards are unsolvable, but would be solvable with {}",
                goals.join(" or ")
            )
        })
    }
}
