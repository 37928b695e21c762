//! The boards that a recipe asks for cannot be made.

use super::mistakes;
use crate::base::OptionName::{AtMost, Depth, Exclude, NoDisguise, Unique, Unsolvable, Walk};
use crate::base::{Message, message};

mistakes! {
    /// The boards that a recipe asks for cannot be made.
    RecipeError {
        /// The share of unsolvable boards is not from 0 to 1.
        BadUnsolvableShare { share: f64 } =>
            message!(Unsolvable, " is a fraction from 0 to 1, not {share}"),
        /// There are both depths and lengths of walks.
        DepthsWithWalks =>
            message!(Depth, " and ", Walk, " both say how far a board is from the goal: give one of them"),
        /// All the boards that there are are asked for, but they may repeat or cannot be counted.
        AtMostCannotCount =>
            message!(AtMost, " needs ", Unique, ", and cannot count the boards of a ", Walk),
        /// One of the boards that must not be made is no valid board.
        InvalidExcludedBoard { cause: Message } => message!("a board to exclude is invalid: ", cause),
        /// A game would be over before its first move.
        GameStartsAtGoal =>
            message!("a game cannot start at its goal: ", Depth, " and ", Walk, " must be at least 1"),
        /// A game is asked for on a puzzle where a direction does not name a move.
        GameNeedsOneBlank { blanks: usize } =>
            message!("an action says where the blank goes, so a game needs one blank and not {blanks}"),
        /// A game is to start from a board that cannot reach its goal.
        GameIsUnsolvable => message!("a game cannot start from an unsolvable board"),
        /// A depth is beyond the reach of any search.
        DepthOverLimit { limit: u32 } => message!(Depth, " must stay within the limit of {limit}"),
        /// A depth is beyond the puzzle's `greatest`.
        DepthOverGreatest { shape: String, greatest: u32 } =>
            message!("no {shape} board is more than {greatest} steps from the goal: lower ", Depth),
        /// No walk away from the goal has reached a depth, which the puzzle may not have.
        DepthNotReached { shape: String, depth: u32, walks: u64 } =>
            message!("no {shape} board of depth {depth} was found in {walks} walks: lower ", Depth),
        /// The puzzle has no board of some `kind`, or all its `total` are excluded.
        NoBoardLeft { shape: String, kind: String, total: u64 } =>
            message!(RecipeError::describe_supply(shape, kind, *total, 0), ", and one is needed"),
        /// Of the `total` boards of some `kind`, too few are `left` for none to come twice.
        TooFewToBeUnique { shape: String, kind: String, total: u64, left: u64, needed: u64, has_walks: bool } => {
            let supply = RecipeError::describe_supply(shape, kind, *total, *left);
            let mut message = message!(supply, ", and ", Unique, " needs {needed}");
            if !has_walks {
                message.push(message!("; ", AtMost, " takes those that there are"));
            }
            message
        },
        /// The boards at a depth cannot be counted, and seem to have run out.
        NoMoreAtDepth { depth: u32 } => message!("no more new boards were found at depth {depth}"),
        /// The boards that walks of one length lead to seem to have run out.
        NoMoreByWalks { steps: u32 } =>
            message!("no more new boards were found by walks of length {steps}: raise ", Walk),
        /// The unsolvable boards that look like solvable ones seem to have run out.
        NoMoreDisguised =>
            message!("no more unsolvable boards were found by swapping neighbours: add ", NoDisguise),
    }
}

impl RecipeError {
    /// Says how many boards of a `kind` a shape has, and how many are `left` if some are excluded.
    pub(crate) fn describe_supply(shape: &str, kind: &str, total: u64, left: u64) -> Message {
        let mut supply = message!("{shape} has {total} {kind}");
        if left < total {
            supply.push(message!(", {left} of them outside ", Exclude));
        }
        supply
    }
}
