//! Notices a whole input that was written for another goal.
//!
//! The sign of that is that no board can reach the goal which it was read with, while all can reach
//! one of the named goals.

use std::sync::Mutex;

use crate::base::sync::lock;
use crate::base::{Message, OptionName, message};
use crate::engine::puzzle::{Boards, Goal, Puzzle};

/// The fewest boards that earn a warning. Half of all boards are unsolvable, so this many in a row
/// come by chance once in a thousand times.
const MIN_BOARDS: u64 = 10;

/// What the boards so far say about the goal that they were written for. Threads may share it.
pub(crate) struct GoalHint(Mutex<Evidence>);

struct Evidence {
    /// The named goals that every board so far can reach, though none can reach its given goal.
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

/// Whether no valid board can reach its given goal, and all can reach `goal`. It is false if a
/// board has several blanks, or other tiles than 1, 2, 3 and so on.
fn are_meant_for(goal: &Goal, boards: &Boards) -> bool {
    // The puzzle with that goal is made again only when the shape changes.
    let mut with_goal: Option<Puzzle> = None;
    for board in boards.iter().flatten() {
        let given = board.puzzle;
        let has_own_tiles =
            given.has_own_labels() || given.names().is_some() || given.has_repeated_tiles();
        if given.blanks() > 1 || has_own_tiles || given.can_reach_goal(board.tiles) {
            return false;
        }
        if with_goal.as_ref().map(Puzzle::shape) != Some(given.shape()) {
            with_goal = Puzzle::new(given.shape().clone(), goal).ok();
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
