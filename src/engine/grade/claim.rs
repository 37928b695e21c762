//! What an answer says.

use std::borrow::Cow;

use crate::base::text::{number, whole_part};

/// The ways to say that there is no solution, by their letters alone.
const NO_SOLUTION: [&str; 6] = [
    "unsolvable",
    "nosolution",
    "notsolvable",
    "impossible",
    "thispuzzleisnotsolvable",
    "overlimit",
];
/// What R, pandas and spreadsheets write in an empty cell.
const NOTHING: [&str; 6] = ["na", "n/a", "nan", "none", "null", "<na>"];

/// Someone's answer to one case.
#[derive(Clone, Debug)]
pub struct Claim<'a>(pub(crate) Statement<'a>);

#[derive(Clone, Debug)]
pub(crate) enum Statement<'a> {
    Nothing,
    Unreadable(String),
    /// What stands where a step count should.
    NotACount(Vec<u8>),
    NoSolution,
    Solvable,
    Steps(u32),
    /// The text of some moves, and the step count that came beside them if one did.
    Moves(Cow<'a, [u8]>, Option<u32>),
    /// A most distant board's tiles, and the moves that lead there.
    Farthest(Vec<u32>, &'a [u8]),
}

fn is_empty(cell: &[u8]) -> bool {
    let cell = cell.trim_ascii();
    cell.is_empty()
        || NOTHING
            .iter()
            .any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

pub(super) fn denies_solution(cell: &[u8]) -> bool {
    let letters = || {
        cell.iter()
            .filter(|byte| byte.is_ascii_alphanumeric())
            .map(u8::to_ascii_lowercase)
    };
    whole_part(cell.trim_ascii()) == b"-1"
        || NO_SOLUTION
            .iter()
            .any(|phrase| letters().eq(phrase.bytes()))
}

impl<'a> Claim<'a> {
    /// The claim for a case that has no answer.
    pub(crate) const NOTHING: Self = Self(Statement::Nothing);

    /// Moves in any usual spelling, a step count, or both; leave the other empty. Either may be
    /// `unsolvable` instead.
    pub fn new(moves: &'a str, steps: &str) -> Self {
        let is_count_alone = is_empty(moves.as_bytes()) && !is_empty(steps.as_bytes());
        Self::of_fields(
            (!is_count_alone).then(|| moves.as_bytes().into()),
            steps.as_bytes(),
            b"",
        )
    }

    /// The answer in a row of a table, such as the results of `solve`. `moves` is `None` if the table has
    /// no column of moves. A `status` of `unsolvable` or `over_limit` says that there is no solution.
    pub fn from_row(moves: Option<&'a str>, steps: &str, status: &str) -> Self {
        Self::of_fields(
            moves.map(|moves| moves.as_bytes().into()),
            steps.as_bytes(),
            status.as_bytes(),
        )
    }

    /// The same, for fields in any encoding.
    pub(crate) fn of_fields(moves: Option<Cow<'a, [u8]>>, steps: &[u8], status: &[u8]) -> Self {
        let (count, has_steps) = (number(whole_part(steps.trim_ascii())), !is_empty(steps));
        let has_moves = moves.as_deref().is_some_and(|moves| !is_empty(moves));
        Self(match moves {
            Some(moves) if denies_solution(&moves) => Statement::NoSolution,
            _ if !has_moves && denies_solution(if has_steps { steps } else { status }) => {
                Statement::NoSolution
            }
            _ if has_steps && count.is_none() => Statement::NotACount(steps.into()),
            Some(moves) => Statement::Moves(if has_moves { moves } else { Cow::default() }, count),
            None => count.map_or(Statement::Nothing, Statement::Steps),
        })
    }
}

/// A claim, with the case that it is about.
#[derive(Clone)]
pub(crate) struct CaseClaim<'a> {
    /// The place of the case in its batch.
    pub(crate) case: usize,
    /// Its number, from 1, among the replies of one answer. `None` if the case has no answer.
    pub(crate) sample: Option<u32>,
    pub(crate) claim: Claim<'a>,
}

impl<'a> CaseClaim<'a> {
    /// The claim of an answer that makes no other.
    pub(crate) fn only(case: usize, claim: Claim<'a>) -> Self {
        Self {
            case,
            sample: Some(1),
            claim,
        }
    }

    /// What is graded for a case that has no answer.
    pub(crate) fn none(case: usize) -> Self {
        Self {
            case,
            sample: None,
            claim: Claim::NOTHING,
        }
    }
}
