//! Notices a whole input that was written for another goal.

use std::sync::Mutex;

use crate::base::sync::lock;
use crate::base::{Message, OptionName, message};
use crate::engine::puzzle::{Boards, Goal, Puzzle};

/// Half of all boards are unsolvable, so this many in a row are a thousand to one by chance.
const MIN_BOARDS: u64 = 10;

/// What the boards so far say about the goal that they were written for. Threads may share it.
pub(crate) struct GoalHint(Mutex<Evidence>);

struct Evidence {
    /// The named goals that every board so far can reach, though none can reach its own.
    goals: Vec<Goal>,
    /// How many valid boards have been seen. The count stops once no goal is left.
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
    // The puzzle with that goal is made again only when the shape changes.
    let mut with_goal: Option<Puzzle> = None;
    for board in boards.iter().flatten() {
        let own = board.puzzle;
        if own.blanks() > 1 || own.has_own_labels() || own.can_reach_goal(board.tiles) {
            return false;
        }
        if with_goal.as_ref().map(Puzzle::shape) != Some(own.shape()) {
            with_goal = Puzzle::new(own.shape().clone(), goal).ok();
        }
        match &with_goal {
            Some(puzzle) if puzzle.can_reach_goal(board.tiles) => {}
            _ => return false,
        }
    }
    true
}

impl GoalHint {
    /// Takes more boards into account.
    pub(crate) fn see(&self, boards: &Boards) {
        // The boards are looked at without the lock, so that other threads need not wait.
        let mut goals = lock(&self.0).goals.clone();
        goals.retain(|goal| are_meant_for(goal, boards));
        let mut evidence = lock(&self.0);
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
