//! From boards and claims to grades.

use super::claim::Said;
use super::replay::Replay;
use super::{Claim, Grade, Requirement, Rubric, Verdict};
use crate::error::counted;
use crate::puzzle::Board;
use crate::solver::{Context, searchable};
use crate::{Answer, Boards, Job, Notation, Query, Result, Solver, Status};

/// Takes each run of grades as it is finished, in order, with the index of its first case.
pub(super) type Graded<'a> = &'a mut dyn FnMut(usize, Vec<Grade>) -> Result<()>;

pub(super) struct Grader {
    pub(super) rubric: Rubric,
    /// The question that the claims answer.
    pub(super) job: Job,
    /// The most moves that a solution may have.
    pub(super) longest: Option<u32>,
}

/// What the rules alone say of a claim.
enum Finding {
    Settled(Grade),
    /// The moves solve the board. A count that is not theirs is true only if it is the optimum.
    Solution {
        steps: u32,
        count: Option<u32>,
    },
    Steps(u32),
    NoSolution,
}

/// The grade of a claim that does not answer the question.
pub(super) fn unanswered(said: &Said) -> Grade {
    match said {
        Said::Unreadable(cause) => Grade::unreadable(cause),
        _ => Grade::new(Verdict::Missing, None, "there is no answer"),
    }
}

fn false_count(steps: u32, count: u32) -> Grade {
    let detail = format!("the step count is {count} but the moves take {}", counted(steps, "step"));
    Grade::new(Verdict::Wrong, Some(steps), detail)
}

impl Grader {
    pub(super) fn new(rubric: Rubric) -> Self {
        Self { job: Job::Solve, longest: rubric.max_steps, rubric }
    }

    /// Whether every case's optimum is searched for.
    pub(super) fn measures(&self) -> bool {
        self.job != Job::Solvable && self.rubric.require != Requirement::Valid
    }

    pub(super) fn grade(
        &self,
        solver: &Solver,
        boards: &Boards,
        claims: &[Claim],
        context: Context,
        graded: Graded,
    ) -> Result<()> {
        let Rubric { require, notation, max_steps, time_limit } = self.rubric;
        let notations: Vec<Notation> =
            boards.puzzles().iter().map(|puzzle| puzzle.notation(notation)).collect::<Result<_, _>>()?;
        if self.job == Job::Farthest {
            return graded(0, self.grade_farthest(solver, boards, claims, &notations, context)?);
        }
        let (mut replay, mut findings, mut open) =
            (Replay::default(), Vec::with_capacity(claims.len()), Vec::new());
        for (index, (board, Claim(said))) in boards.iter().zip(claims).enumerate() {
            context.observer.check()?;
            let finding = match board {
                Ok(board) => self.examine(board, said, notations[board.puzzle_index], &mut replay),
                Err(fault) => Finding::Settled(Grade::new(Verdict::Invalid, None, &fault.cause)),
            };
            if self.measures()
                || !matches!(finding, Finding::Settled(_) | Finding::Solution { count: None, .. })
            {
                open.push(index);
            }
            findings.push(finding);
        }
        let mut some = Boards::new();
        for board in open.iter().filter(|_| !self.measures()).flat_map(|&index| boards.case(index)) {
            some.push(
                board.puzzle,
                &Vec::from_iter(board.tiles.iter().map(|&tile| board.puzzle.label(tile))),
            );
        }

        // Grades the cases before the `through`th open one, whose searches have all ended.
        let (mut findings, mut done, mut searched) = (findings.into_iter(), 0, 0);
        let mut conclude = |answers: Option<&crate::Answers>, through: usize| {
            let range = done..open.get(through).copied().unwrap_or(claims.len());
            done = range.end;
            let grades = range.clone().zip(&mut findings).map(|(index, finding)| {
                let answer = answers
                    .filter(|_| open.get(searched) == Some(&index))
                    .map(|answers| answers.get(searched));
                searched += usize::from(answer.is_some());
                let mut grade = self.conclude(finding, answer);
                if let (Requirement::Canonical, Said::Moves(text, _), Ok(board), Some(answer)) =
                    (require, &claims[index].0, boards.case(index), answer)
                {
                    self.hold_to_canon(&mut grade, || {
                        replay.departure(board, text, notations[board.puzzle_index], answer.step_path()?)
                    });
                }
                grade
            });
            if range.is_empty() { Ok(()) } else { graded(range.start, grades.collect()) }
        };
        conclude(None, 0)?;
        let query =
            Query { max_steps, time_limit, moves: require == Requirement::Canonical, ..Query::default() };
        let searching = if self.measures() { boards } else { &some };
        solver
            .solve_in(searching, &query, context, &mut |answers, range| conclude(Some(answers), range.end))
            .map(drop)
    }

    fn examine(&self, board: Board, said: &Said, notation: Notation, replay: &mut Replay) -> Finding {
        let wrong = |steps, detail| Finding::Settled(Grade::new(Verdict::Wrong, steps, detail));
        let is_solvable = || board.puzzle.can_reach_goal(board.tiles);
        match said {
            Said::Moves(text, _) if text.is_empty() && board.tiles != board.puzzle.goal_numbers() => {
                Finding::Settled(unanswered(said))
            }
            Said::Moves(text, count) => match (solution(board, text, notation, replay), *count) {
                (Err(grade), _) => {
                    Finding::Settled(with_fitting_notation(grade, board, text, notation, replay))
                }
                // All solutions of a board have the same parity.
                (Ok(steps), Some(count)) if count > steps || (steps - count) % 2 == 1 => {
                    Finding::Settled(false_count(steps, count))
                }
                (Ok(steps), count) => {
                    Finding::Solution { steps, count: count.filter(|&count| count != steps) }
                }
            },
            Said::NoSolution => match is_solvable() {
                false => Finding::Settled(Grade::correct(None)),
                true if self.rubric.max_steps.is_none() => wrong(None, "the board is solvable"),
                true => Finding::NoSolution,
            },
            Said::Solvable if is_solvable() => Finding::Settled(Grade::correct(None)),
            Said::Solvable => wrong(None, "the board is unsolvable"),
            Said::Steps(steps) if !is_solvable() => wrong(Some(*steps), "the board is unsolvable"),
            Said::Steps(steps) => Finding::Steps(*steps),
            Said::Nothing | Said::Unreadable(_) | Said::Farthest(..) => Finding::Settled(unanswered(said)),
        }
    }

    /// The grade, given the solver's answer if it was asked.
    fn conclude(&self, finding: Finding, answer: Option<Answer>) -> Grade {
        let steps = match finding {
            Finding::Settled(grade) => {
                return Grade { optimal_steps: answer.and_then(|answer| answer.steps()), ..grade };
            }
            Finding::Solution { steps, .. } | Finding::Steps(steps) => Some(steps),
            Finding::NoSolution => None,
        };
        let Some(answer) = answer else { return self.by_length(steps.unwrap_or_default(), None) };
        let wrong = |detail| Grade::new(Verdict::Wrong, steps, detail);
        let grade = match (finding, answer.status(), answer.steps()) {
            (Finding::NoSolution, Status::Unsolvable | Status::OverLimit, _) => Grade::correct(None),
            (_, Status::Unsolvable, _) => wrong("the board is unsolvable".into()),
            (_, Status::OverLimit, _) => wrong(format!(
                "there is no solution within {}",
                counted(self.rubric.max_steps.unwrap_or_default(), "step")
            )),
            (_, _, None) => Grade::new(Verdict::GaveUp, steps, why_unknown(&answer)),
            (Finding::Solution { steps, count: Some(count) }, _, Some(best)) if count != best => {
                false_count(steps, count)
            }
            (Finding::Solution { steps, .. }, _, best) => self.by_length(steps, best),
            (_, _, best) if steps == best => Grade { excess: Some(0), ..Grade::correct(steps) },
            (_, _, Some(best)) => wrong(format!("the optimum is {}", counted(best, "step"))),
        };
        Grade { optimal_steps: answer.steps(), ..grade }
    }

    /// The grade of a solution of so many steps, where the `best` is known if it matters.
    pub(super) fn by_length(&self, steps: u32, best: Option<u32>) -> Grade {
        let excess = best.map(|best| steps - best);
        let too_long = |detail| Grade::new(Verdict::NotOptimal, Some(steps), detail);
        let grade = match (excess, self.longest) {
            (Some(excess @ 1..), _) if self.measures() => {
                too_long(format!("{excess} steps more than optimal"))
            }
            (_, Some(longest)) if steps > longest => {
                too_long(format!("over the limit of {}", counted(longest, "step")))
            }
            _ => Grade::correct(Some(steps)),
        };
        Grade { excess, ..grade }
    }

    /// Fails correct moves that must be canonical, if they have a `departure` from those that are.
    pub(super) fn hold_to_canon(&self, grade: &mut Grade, departure: impl FnOnce() -> Option<String>) {
        let applies = self.rubric.require == Requirement::Canonical && grade.verdict == Verdict::Correct;
        if let Some(detail) = applies.then(departure).flatten() {
            (grade.verdict, grade.detail) = (Verdict::NotCanonical, detail);
        }
    }
}

/// The steps of moves that solve the board, or else their grade.
fn solution(board: Board, text: &[u8], notation: Notation, replay: &mut Replay) -> Result<u32, Grade> {
    let steps = replay.play(board, text, notation)?;
    if replay.tiles == board.puzzle.goal_numbers() {
        return Ok(steps);
    }
    let astray = replay
        .tiles
        .iter()
        .zip(board.puzzle.goal_numbers())
        .filter(|&(&tile, &home)| tile != 0 && tile != home)
        .count();
    let detail = format!("the moves leave {} out of place", counted(astray, "tile"));
    Err(Grade::new(Verdict::Wrong, Some(steps), detail))
}

/// Adds to the grade of failed moves the other notation in which they would solve the board.
fn with_fitting_notation(
    mut grade: Grade,
    board: Board,
    text: &[u8],
    failed: Notation,
    replay: &mut Replay,
) -> Grade {
    let is_other = |&other: &Notation| other != failed && board.puzzle.blanks() == 1;
    let mut others = [Notation::Blank, Notation::Tile, Notation::Numbered].into_iter().filter(is_other);
    grade.fitting = others.find(|&other| {
        replay.play(board, text, other).is_ok() && replay.tiles == board.puzzle.goal_numbers()
    });
    grade
        .detail
        .extend(grade.fitting.map(|other| format!("; it is a solution in {} notation", other.name())));
    grade
}

pub(super) fn why_unknown(answer: &Answer) -> String {
    match answer.board().map(|board| searchable(board.puzzle)) {
        Ok(Err(error)) => format!("{error}; --require valid grades moves without one"),
        _ => "the optimum was not found within --time-limit".into(),
    }
}
