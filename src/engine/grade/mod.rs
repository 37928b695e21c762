//! Grades someone's answers, in memory.
//!
//! Every [`Claim`] takes the same steps, which `grader` runs in this order:
//!
//! 1. `extraction` finds the answer within a longer reply, if that is asked for. `turns` does so for
//!    each turn of a game, and joins them.
//! 2. `finding` holds it against the rules alone. Its moves are replayed, and its board's
//!    solvability is looked at.
//! 3. `challenge` tries to beat a solution of a large board.
//! 4. `optima` searches for what that leaves open, once for each case.
//! 5. `conclusion` compares the claim with the optimum, and gives the verdict.
//! 6. `credit` adds how far the moves get.
//!
//! A claim of a most distant board answers another question, and is graded in `farthest`.

mod answer_reader;
mod challenge;
mod claim;
mod conclusion;
mod credit;
mod denial;
mod extraction;
mod farthest;
mod final_words;
mod finding;
mod given;
mod grader;
mod label;
mod markup;
mod moves;
mod numbered_list;
mod optima;
mod player;
mod remarks;
mod rubric;
mod turns;
mod verdict;

pub use claim::Claim;
pub(crate) use claim::{CaseClaim, Statement, Wording};
pub use credit::{CreditWanted, PartialCredit};
pub use extraction::Extraction;
pub(crate) use given::GivenMoves;
pub(crate) use grader::Grader;
pub(crate) use moves::{is_moves, is_one_move, may_be_named_move};
pub(crate) use optima::Optima;
pub use rubric::{Requirement, Rubric};
pub use verdict::{Grade, Verdict};
