//! What grading says of one answer.

use super::PartialCredit;
use crate::base::Message;
use crate::base::names::named_enum;
use crate::engine::puzzle::Notation;

named_enum! {
    /// The outcome of grading one answer.
    Verdict, "verdict" {
        /// It meets the requirement.
        Correct = "correct",
        /// The moves solve the board, but are too many.
        NotOptimal = "not_optimal",
        /// The moves are an optimal solution, but not the canonical one.
        NotCanonical = "not_canonical",
        /// A move cannot be made.
        IllegalMove = "illegal_move",
        /// The moves end elsewhere, a step count or a claim of no solution is false, or without an
        /// [`Extraction`](crate::Extraction), the answer cannot be read.
        Wrong = "wrong",
        /// There is no answer.
        Missing = "missing",
        /// The case is not a board of its puzzle.
        Invalid = "invalid",
        /// The verdict depends on an optimum that was not found.
        GaveUp = "gave_up",
        /// An [`Extraction`](crate::Extraction) found no answer that can be read.
        Unreadable = "unreadable",
    }
}

/// The verdict on one answer, and its grounds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grade {
    /// The verdict.
    pub verdict: Verdict,
    /// How many moves the answer has, or else the steps that it claims.
    pub steps: Option<u32>,
    /// The optimal number of steps, if it was searched for and found. See
    /// [`Rubric::needs_optimum`](crate::Rubric::needs_optimum).
    pub optimal_steps: Option<u32>,
    /// How many steps more than that, if the answer is a solution.
    pub excess: Option<u32>,
    /// What is wrong, for people; empty if nothing is.
    pub detail: Message,
    /// How far the answer's moves get, if it has any and
    /// [`Rubric::credit`](crate::Rubric::credit) asks for that.
    pub credit: Option<Box<PartialCredit>>,
    /// Its number, from 1, in a list of replies to one case. It is 1 for a reply that is in no
    /// list, and `None` if a file has no answer for the case.
    pub sample: Option<u32>,
    /// Another notation, in which the moves would solve the board.
    pub(crate) fitting_notation: Option<Notation>,
    /// Whether the answer is wrong because it could not be read.
    pub(crate) is_unreadable: bool,
}

impl Grade {
    pub(crate) fn new(verdict: Verdict, steps: Option<u32>, detail: impl Into<Message>) -> Self {
        Self {
            verdict,
            steps,
            optimal_steps: None,
            excess: None,
            detail: detail.into(),
            credit: None,
            sample: None,
            fitting_notation: None,
            is_unreadable: false,
        }
    }

    pub(super) fn correct(steps: Option<u32>) -> Self {
        Self::new(Verdict::Correct, steps, Message::default())
    }

    pub(super) fn wrong(steps: Option<u32>, detail: impl Into<Message>) -> Self {
        Self::new(Verdict::Wrong, steps, detail)
    }

    pub(super) fn unreadable(cause: impl Into<Message>) -> Self {
        Self {
            is_unreadable: true,
            ..Self::wrong(None, cause)
        }
    }

    /// The grade of any answer to a case that is no board, or of an answer that has no case.
    pub(crate) fn invalid(cause: impl Into<Message>) -> Self {
        Self::new(Verdict::Invalid, None, cause)
    }

    /// Whether something could be read as an answer.
    pub(super) fn has_answer(&self) -> bool {
        !self.is_unreadable && self.verdict != Verdict::Missing
    }
}
