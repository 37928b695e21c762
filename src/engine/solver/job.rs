//! The questions that a solver answers.

use crate::base::names::named_enum;

named_enum! {
    /// A question to ask of each case.
    Job, "job" {
        /// The fewest steps to the goal.
        Solve = "solve",
        /// A most distant board, and the way there.
        Farthest = "farthest",
        /// Whether the goal can be reached.
        Solvable = "solvable",
    }
}
