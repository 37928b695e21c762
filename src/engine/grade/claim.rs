//! What an answer says.

use std::borrow::Cow;

use crate::base::Message;
use crate::base::text::{number, whole_part};

/// The ways to say that there is no solution, in lower case and without spaces or punctuation.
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
///
/// ```
/// use slidemill::{Boards, Claim, Rubric, Solver, Verdict};
///
/// let puzzle = "1 2 3/4 5 6/7 8 0".parse()?;
/// let claims = [Claim::moves("DR"), Claim::steps(2), Claim::no_solution()];
/// let mut boards = Boards::new();
/// for _ in &claims {
///     boards.push(&puzzle, &[1, 2, 3, 4, 0, 6, 7, 5, 8]);
/// }
/// let grades = Rubric::default().grade(&Solver::default(), &boards, &claims, &())?;
/// let verdicts: Vec<_> = grades.iter().map(|grade| grade.verdict).collect();
/// assert_eq!(verdicts, [Verdict::Correct, Verdict::Correct, Verdict::Wrong]);
/// # Ok::<(), slidemill::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Claim<'a>(pub(crate) Statement<'a>);

/// What a claim says.
#[derive(Clone, Debug)]
pub(crate) enum Statement<'a> {
    /// There is no answer.
    Nothing,
    /// Why the answer cannot be read.
    Unreadable(Message),
    /// What stands where a step count should.
    NotACount(Vec<u8>),
    NoSolution,
    Solvable,
    Steps(u32),
    /// The text of some moves, and the step count that came beside them if one did.
    Moves(Cow<'a, [u8]>, Option<u32>),
    /// The text of each turn of a game, and any step count beside them. Grading first joins them.
    Turns(Vec<Cow<'a, [u8]>>, Option<u32>),
    /// A most distant board's tiles, and the moves that lead there.
    Farthest(Vec<u32>, &'a [u8]),
}

/// How moves and numbers may be written in a line of text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wording {
    /// In any usual spelling.
    Free,
    /// Only as the problem's statement has them.
    Exact,
}

impl<'a> Claim<'a> {
    /// The claim for a case that has no answer.
    pub(crate) const NOTHING: Self = Self(Statement::Nothing);

    /// That some moves are a solution. They may be in any usual spelling, such as `RDD`, `R D2` or
    /// `right, down, down`. With an [`Extraction`](crate::Extraction), the text may be a whole
    /// reply. Words such as `unsolvable` claim that there is no solution.
    pub fn moves(text: &'a str) -> Self {
        Self::new(text, "")
    }

    /// That a game is a solution. Each of its `turns` makes the next move or moves, and is read as
    /// the text of [`Self::moves`] is.
    pub fn turns(turns: impl IntoIterator<Item = &'a str>) -> Self {
        let turns = turns.into_iter().map(|turn| turn.as_bytes().into());
        Self(Statement::Turns(turns.collect(), None))
    }

    /// That an optimal solution takes so many steps.
    pub fn steps(count: u32) -> Self {
        Self(Statement::Steps(count))
    }

    /// That the board is unsolvable, or needs more than the rubric's `max_steps`.
    pub fn no_solution() -> Self {
        Self(Statement::NoSolution)
    }

    /// The claim that two cells of text make: moves in any usual spelling, a step count, or both.
    /// Either may be empty, or may be `unsolvable`.
    pub fn new(moves: &'a str, steps: &str) -> Self {
        let moves = moves.as_bytes();
        let steps = steps.as_bytes();
        if is_empty(moves) && !is_empty(steps) {
            Self::of_fields(None, steps, b"")
        } else {
            Self::of_fields(Some(moves.into()), steps, b"")
        }
    }

    pub(crate) fn unreadable(cause: impl Into<Message>) -> Self {
        Self(Statement::Unreadable(cause.into()))
    }

    /// The answer in a row of a table, such as the results of `solve`. `moves` is `None` if the
    /// table has no column of moves. A `status` such as `unsolvable` counts only if the other two
    /// are empty.
    pub(crate) fn of_fields(moves: Option<Cow<'a, [u8]>>, steps: &[u8], status: &[u8]) -> Self {
        let has_moves = moves.as_deref().is_some_and(|moves| !is_empty(moves));
        let has_steps = !is_empty(steps);
        let first_filled = match &moves {
            Some(moves) if has_moves => moves,
            _ if has_steps => steps,
            _ => status,
        };
        if denies_solution(first_filled) {
            return Self::no_solution();
        }
        let count = number(whole_part(steps.trim_ascii()));
        if has_steps && count.is_none() {
            return Self(Statement::NotACount(steps.into()));
        }
        Self(match (moves, count) {
            (Some(moves), _) if has_moves => Statement::Moves(moves, count),
            // An empty cell of moves claims that the board is solved already.
            (Some(_), _) => Statement::Moves(Cow::default(), count),
            (None, Some(count)) => Statement::Steps(count),
            (None, None) => Statement::Nothing,
        })
    }
}

/// Whether a cell is blank, or has only a word for a missing value such as `NA`.
fn is_empty(cell: &[u8]) -> bool {
    let cell = cell.trim_ascii();
    cell.is_empty()
        || NOTHING
            .iter()
            .any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether all of a cell says that there is no solution, in words or as -1.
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
