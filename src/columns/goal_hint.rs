//! Notices a whole input that was written for another goal.

use std::sync::Mutex;

use crate::base::sync::lock;
use crate::base::{Message, OptionName, message};
use crate::engine::puzzle::{Boards, Goal, Puzzle};

/// Half of all boards are unsolvable, so this many in a row are a thousand to one by chance.
const MIN_BOARDS: u64 = 10;

pub(crate) struct GoalHint(Mutex<Evidence>);

struct Evidence {
    /// The named goals that every board so far can reach, though none can reach its own.
    goals: Vec<Goal>,
    boards: u64,
}

impl Default for GoalHint {
    fn default() -> Self {
        Self(Mutex::new(Evidence {
            goals: vec![Goal::Last, Goal::First, Goal::Snail],
            boards: 0,
        }))
    }
}

/// Whether no board can reach its own goal, and all can reach `goal`.
fn are_meant_for(goal: &Goal, boards: &Boards) -> bool {
    let mut other: Option<Puzzle> = None;
    boards.iter().flatten().all(|board| {
        if board.puzzle.blanks() > 1
            || board.puzzle.has_own_labels()
            || board.puzzle.can_reach_goal(board.tiles)
        {
            return false;
        }
        other.take_if(|other| other.shape() != board.puzzle.shape());
        other = other
            .take()
            .or_else(|| Puzzle::new(board.puzzle.shape().clone(), goal).ok());
        other
            .as_ref()
            .is_some_and(|other| other.can_reach_goal(board.tiles))
    })
}

impl GoalHint {
    pub(crate) fn see(&self, boards: &Boards) {
        let mut goals = lock(&self.0).goals.clone();
        goals.retain(|goal| are_meant_for(goal, boards));
        let evidence = &mut *lock(&self.0);
        evidence.goals.retain(|goal| goals.contains(goal));
        if !goals.is_empty() {
            evidence.boards += boards.iter().flatten().count() as u64;
        }
    }

    /// A warning for the user, if enough boards have been seen and all are meant for another goal.
    pub(crate) fn advice(&self) -> Option<Message> {
        let Evidence { goals, boards } = &*lock(&self.0);
        let (first, others) = goals.split_first()?;
        if *boards < MIN_BOARDS {
            return None;
        }
        let mut advice = message!(
            "all {boards} boards are unsolvable, but would be solvable with ",
            OptionName::Goal.set_to(first)
        );
        for goal in others {
            advice.push(message!(" or ", OptionName::Goal.set_to(goal)));
        }
        Some(advice)
    }
}
