//! What an answer says, from the cells of a table or from a judge's text.

use std::borrow::Cow;

use crate::format::{quoted, whole_part};
use crate::{Format, Job};

/// The ways to say that there is no solution, by their letters alone.
const NO_SOLUTION: [&str; 6] =
    ["unsolvable", "nosolution", "notsolvable", "impossible", "thispuzzleisnotsolvable", "overlimit"];
/// What R, pandas and spreadsheets write in an empty cell.
const NOTHING: [&str; 6] = ["na", "n/a", "nan", "none", "null", "<na>"];

/// Someone's answer to one case.
#[derive(Clone, Debug)]
pub struct Claim<'a>(pub(super) Said<'a>);

#[derive(Clone, Debug)]
pub(super) enum Said<'a> {
    Nothing,
    Unreadable(String),
    NoSolution,
    Solvable,
    Steps(u32),
    /// With the step count that came beside them, if any did.
    Moves(Cow<'a, [u8]>, Option<u32>),
    /// A most distant board's tiles, and the moves that lead there.
    Farthest(Vec<u32>, &'a [u8]),
}

fn is_empty(cell: &[u8]) -> bool {
    let cell = cell.trim_ascii();
    cell.is_empty() || NOTHING.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

fn denies_solution(cell: &[u8]) -> bool {
    let letters = || cell.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase);
    whole_part(cell.trim_ascii()) == b"-1" || NO_SOLUTION.iter().any(|phrase| letters().eq(phrase.bytes()))
}

fn number(word: &[u8]) -> Option<u32> {
    str::from_utf8(word).ok()?.parse().ok()
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

impl<'a> Claim<'a> {
    /// Moves in any usual spelling, a step count, or both; leave the other empty. Either may be
    /// `unsolvable` instead.
    pub fn new(moves: &'a str, steps: &str) -> Self {
        let is_count_alone = is_empty(moves.as_bytes()) && !is_empty(steps.as_bytes());
        Self::of_cells((!is_count_alone).then(|| moves.as_bytes().into()), steps.as_bytes(), b"")
    }

    /// A row of a table, which may have no column of `moves`. The `status` is that of `solve`.
    pub(crate) fn of_cells(moves: Option<Cow<'a, [u8]>>, steps: &[u8], status: &[u8]) -> Self {
        let (count, has_steps) = (number(whole_part(steps.trim_ascii())), !is_empty(steps));
        let has_moves = moves.as_deref().is_some_and(|moves| !is_empty(moves));
        Self(match moves {
            Some(moves) if denies_solution(&moves) => Said::NoSolution,
            _ if !has_moves && denies_solution(if has_steps { steps } else { status }) => Said::NoSolution,
            _ if has_steps && count.is_none() => {
                Said::Unreadable(format!("{} is no step count", quoted(steps)))
            }
            Some(moves) => Said::Moves(if has_moves { moves } else { Cow::default() }, count),
            None => count.map_or(Said::Nothing, Said::Steps),
        })
    }

    /// The text for case `case`. Only the judge's own words say that there is no solution.
    pub(super) fn of_judge(judge: Format, case: u64, text: &'a [u8]) -> Self {
        let (text, denial) = (text.trim_ascii(), judge.no_solution());
        let neither = |other| Said::Unreadable(format!("{} is neither {other} nor {denial}", quoted(text)));
        Self(match judge.judged_job() {
            _ if text.is_empty() && !judge.asks_for_moves() => Said::Nothing,
            Some(Job::Farthest) => farthest(case, text).unwrap_or_else(Said::Unreadable),
            _ if words(text).eq(words(denial.as_bytes())) => Said::NoSolution,
            Some(Job::Solvable) if text == b"YES" => Said::Solvable,
            Some(Job::Solvable) => neither("YES"),
            _ if judge.asks_for_moves() => Said::Moves(text.into(), None),
            _ => number(text).map_or_else(|| neither("a step count"), Said::Steps),
        })
    }
}

/// Reads `Puzzle #k` and nine tiles. The rest is the moves.
fn farthest(case: u64, text: &[u8]) -> Result<Said<'_>, String> {
    let mut rest = text;
    let mut word = || {
        let (start, word);
        start = rest.trim_ascii_start();
        (word, rest) = start.split_at(start.iter().position(u8::is_ascii_whitespace).unwrap_or(start.len()));
        word
    };
    if word() != b"Puzzle" || word().strip_prefix(b"#") != Some(itoa::Buffer::new().format(case).as_bytes()) {
        return Err(format!("{} does not start with Puzzle #{case}", quoted(text)));
    }
    let tiles = (0..9).map(|_| number(word())).collect::<Option<_>>();
    Ok(Said::Farthest(tiles.ok_or("nine tiles must come before the moves")?, rest))
}
