//! What the rules alone say of a claim. Nothing here searches.

use super::challenge::Challenge;
use super::player::MovePlayer;
use super::{Claim, Extraction, Grade, Grader, Statement, Verdict};
use crate::base::Result;
use crate::base::text::{counted, quoted};
use crate::engine::puzzle::{Board, Notation};

/// What is known of a claim before any search.
pub(super) enum Finding {
    /// No optimum could change this grade.
    Settled(Grade),
    /// The rules do not refute it, and its grade may depend on the optimum.
    Open(Assertion),
}

/// What a claim asserts that the rules do not refute.
#[derive(Clone, Copy)]
pub(super) enum Assertion {
    /// The moves solve the board in so many `steps`. `count` is a step count that came beside them
    /// and is smaller, so it is true only if it is the optimum.
    Solution {
        steps: u32,
        count: Option<u32>,
        challenge: Option<Challenge>,
    },
    /// The optimum is so many steps.
    Steps(u32),
    /// A solvable board has no solution within the step limit.
    NoSolution,
}

impl Assertion {
    /// The steps that its grade reports.
    pub(super) fn steps(self) -> Option<u32> {
        match self {
            Self::Solution { steps, .. } | Self::Steps(steps) => Some(steps),
            Self::NoSolution => None,
        }
    }
}

impl Grader {
    /// Holds a claim against the rules. If it is a game, or the rubric says how to find the answer
    /// within a reply, the claim is first replaced with its answer.
    pub(super) fn examine(
        &self,
        board: Board,
        claim: &mut Claim,
        player: &mut MovePlayer,
    ) -> Result<Finding> {
        if self.finds_every_optimum() {
            board.puzzle.check_metric_for_search()?;
        } else {
            board.puzzle.check_metric()?;
        }
        let notation = board.puzzle.notation(self.rubric.notation)?;
        if let Claim(Statement::Turns(turns, count)) = claim {
            *claim = self.join_turns(turns, *count, board, notation, player);
        } else if let Some(extraction) = &self.rubric.extract {
            *claim = self.extract(extraction, claim, board, notation, player);
        }
        let Claim(statement) = claim;
        let is_solvable = || board.puzzle.can_reach_goal(board.tiles);
        let correct = || Finding::Settled(Grade::correct(None));
        let wrong = |steps, detail: &str| Finding::Settled(Grade::wrong(steps, detail));
        Ok(match statement {
            // An empty list of moves is an answer only for a board that is already solved.
            Statement::Moves(text, _) if text.is_empty() && !is_at_goal(board) => {
                Finding::Settled(unanswered(statement))
            }
            Statement::Moves(text, count) => examine_moves(board, text, *count, notation, player),
            Statement::NoSolution if !is_solvable() => correct(),
            Statement::NoSolution if self.rubric.max_steps.is_none() => {
                wrong(None, "the board is solvable")
            }
            Statement::NoSolution => Finding::Open(Assertion::NoSolution),
            Statement::Solvable if is_solvable() => correct(),
            Statement::Solvable => wrong(None, "the board is unsolvable"),
            Statement::Steps(steps) if is_solvable() => Finding::Open(Assertion::Steps(*steps)),
            Statement::Steps(steps) => wrong(Some(*steps), "the board is unsolvable"),
            Statement::Nothing
            | Statement::Unreadable(_)
            | Statement::NotACount(_)
            | Statement::Turns(..)
            | Statement::Farthest(..) => Finding::Settled(unanswered(statement)),
        })
    }

    /// The answer within a reply. If the reply has none in `notation` but has a solution in
    /// another, that solution is taken, so that the grade can name its notation.
    fn extract<'a>(
        &self,
        extraction: &Extraction,
        reply: &Claim<'a>,
        board: Board,
        notation: Notation,
        player: &mut MovePlayer,
    ) -> Claim<'a> {
        let max_steps = self.rubric.max_steps;
        let answer = extraction.answer_in(reply, board, notation, max_steps);
        if !matches!(answer, Claim(Statement::Unreadable(_))) {
            return answer;
        }
        for other in other_notations(board, notation) {
            let candidate = extraction.answer_in(reply, board, other, max_steps);
            if let Claim(Statement::Moves(text, _)) = &candidate
                && play_to_goal(board, text, other, player).is_ok()
            {
                return candidate;
            }
        }
        answer
    }
}

pub(super) fn is_at_goal(board: Board) -> bool {
    board.tiles == board.puzzle.goal_numbers()
}

/// The grade of a statement that does not answer the question.
pub(super) fn unanswered(statement: &Statement) -> Grade {
    match statement {
        Statement::Unreadable(cause) => Grade::unreadable(cause),
        Statement::NotACount(text) => {
            Grade::unreadable(format!("{} is not a step count", quoted(text)))
        }
        _ => Grade::new(Verdict::Missing, None, "there is no answer"),
    }
}

/// The grade of a solution of so many `steps`, whose `count` is neither those nor the optimum.
pub(super) fn false_count(steps: u32, count: u32) -> Grade {
    let taken = counted(steps, "step");
    let detail = format!("the step count is {count} but the moves take {taken}");
    Grade::wrong(Some(steps), detail)
}

/// The finding for some moves, and for any step `count` that came beside them.
fn examine_moves(
    board: Board,
    text: &[u8],
    count: Option<u32>,
    notation: Notation,
    player: &mut MovePlayer,
) -> Finding {
    let steps = match solution_in(board, text, notation, player) {
        Ok(steps) => steps,
        Err(grade) => return Finding::Settled(grade),
    };
    // A count that agrees with the moves says nothing more. Any other may be meant as the optimum.
    let count = count.filter(|&count| count != steps);
    // It cannot be the optimum if it is more than these moves take. With single moves it cannot
    // differ from that by an odd number either, as all solutions of a board have the same parity.
    let stride = board.puzzle.metric().stride();
    if let Some(count) = count
        && (count > steps || (steps - count) % stride != 0)
    {
        return Finding::Settled(false_count(steps, count));
    }
    Finding::Open(Assertion::Solution {
        steps,
        count,
        challenge: None,
    })
}

/// The steps of moves that solve the board, which `player` then has. The error is the grade of any
/// others, and names a notation in which they would.
pub(super) fn solution_in(
    board: Board,
    text: &[u8],
    notation: Notation,
    player: &mut MovePlayer,
) -> Result<u32, Grade> {
    play_to_goal(board, text, notation, player).map_err(|mut grade| {
        add_fitting_notation(&mut grade, board, text, notation, player);
        grade
    })
}

/// The steps of moves that solve the board. The error is the grade of any others.
fn play_to_goal(
    board: Board,
    text: &[u8],
    notation: Notation,
    player: &mut MovePlayer,
) -> Result<u32, Grade> {
    let steps = player.play(board, text, notation)?;
    let goal = board.puzzle.goal_numbers();
    if player.tiles() == goal {
        return Ok(steps);
    }
    let tiles = counted(board.puzzle.misplaced(player.tiles()), "tile");
    let detail = format!("the moves leave {tiles} out of place");
    Err(Grade::wrong(Some(steps), detail))
}

/// If moves that have `failed` in one notation solve the board in another, records that notation in
/// their `grade`, and says so in its detail.
fn add_fitting_notation(
    grade: &mut Grade,
    board: Board,
    text: &[u8],
    failed: Notation,
    player: &mut MovePlayer,
) {
    for other in other_notations(board, failed) {
        if play_to_goal(board, text, other, player).is_ok() {
            grade.fitting_notation = Some(other);
            let remark = format!("; it is a solution in {} notation", other.name());
            grade.detail.push(remark);
            return;
        }
    }
}

/// The notations besides `used` in which a board's moves can be written.
fn other_notations(board: Board<'_>, used: Notation) -> impl Iterator<Item = Notation> {
    Notation::ALL
        .into_iter()
        .filter(move |&other| other != used && board.puzzle.notation(Some(other)).is_ok())
}
