//! From boards and claims to grades.

use std::borrow::Cow;
use std::sync::Once;

use super::moves::MovePlayer;
use super::{Claim, Grade, Requirement, Rubric, Statement, Verdict};
use crate::error::counted;
use crate::puzzle::{Board, Step};
use crate::solver::{Context, searchable};
use crate::text::quoted;
use crate::{Answer, Boards, Job, Notation, Observer, Query, Result, Solver, Status};

/// Takes each run of grades as it is finished, in order, with the index of its first case.
pub(crate) type Graded<'a> = &'a mut dyn FnMut(usize, Vec<Grade>) -> Result<()>;

pub(crate) struct Grader {
    pub(super) rubric: Rubric,
    /// The question that the claims answer.
    pub(crate) job: Job,
    /// The most moves that a solution may have.
    pub(crate) longest: Option<u32>,
    pub(super) credit_warning: Once,
}

/// What the rules alone say of a claim, with no search.
enum Finding {
    Settled(Grade),
    /// The moves solve the board. A count that is not their length is true only if it is the optimum.
    Solution {
        steps: u32,
        count: Option<u32>,
    },
    Steps(u32),
    NoSolution,
}

/// What the solver found for one case. The path is empty unless it must be compared.
struct Optimum {
    status: Status,
    steps: Option<u32>,
    path: Vec<Step>,
}

impl From<Answer<'_>> for Optimum {
    fn from(answer: Answer) -> Self {
        Self {
            status: answer.status(),
            steps: answer.steps(),
            path: answer.step_path().unwrap_or_default().into(),
        }
    }
}

/// The optima found so far for some cases, each of which may have many claims.
pub(crate) struct Optima(Vec<Option<Optimum>>);

impl Optima {
    pub(crate) fn new(cases: &Boards) -> Self {
        Self((0..cases.len()).map(|_| None).collect())
    }
}

/// The grade of a claim that does not answer the question.
pub(super) fn unanswered(statement: &Statement) -> Grade {
    match statement {
        Statement::Unreadable(cause) => Grade::unreadable(cause),
        Statement::NotACount(text) => Grade::unreadable(format!("{} is not a step count", quoted(text))),
        _ => Grade::new(Verdict::Missing, None, "there is no answer"),
    }
}

fn false_count(steps: u32, count: u32) -> Grade {
    let detail = format!("the step count is {count} but the moves take {}", counted(steps, "step"));
    Grade::new(Verdict::Wrong, Some(steps), detail)
}

/// The boards at these places, which must be valid.
fn subset(boards: &Boards, indices: &[usize]) -> Boards {
    let mut subset = Boards::new();
    for board in indices.iter().flat_map(|&index| boards.case(index)) {
        subset.push_numbers(board.puzzle, board.tiles);
    }
    subset
}

impl Grader {
    pub(crate) fn new(rubric: Rubric) -> Self {
        Self { job: Job::Solve, longest: rubric.max_steps, rubric, credit_warning: Once::new() }
    }

    /// Whether every case's optimum is searched for.
    pub(crate) fn finds_every_optimum(&self) -> bool {
        self.job != Job::Solvable && self.rubric.require != Requirement::Valid
    }

    /// Grades one claim for each board.
    pub(crate) fn grade(
        &self,
        solver: &Solver,
        boards: &Boards,
        claims: &[Claim],
        context: Context,
        graded: Graded,
    ) -> Result<()> {
        if self.job == Job::Farthest {
            let notations = boards.puzzles().iter().map(|puzzle| puzzle.notation(self.rubric.notation));
            let notations: Vec<Notation> = notations.collect::<Result<_, _>>()?;
            return graded(0, self.grade_farthest(solver, boards, claims, &notations, context)?);
        }
        let (mut player, mut claims) = (MovePlayer::default(), Cow::Borrowed(claims));
        if self.rubric.extract.is_some() {
            claims.to_mut().iter_mut().zip(0..).for_each(|(claim, index)| self.extract(boards, index, claim));
        }
        let (findings, open) =
            self.examine_all(boards, (0..).zip(&*claims), &mut player, context.observer)?;
        let (mut findings, mut done, mut searched) = (findings.into_iter(), 0, 0);
        // Grades the cases before the `ended`th open one. All of their searches have ended.
        let mut conclude = |optimum_of: &dyn Fn(usize) -> Option<Optimum>, ended: usize| {
            let range = done..open.get(ended).copied().unwrap_or(claims.len());
            done = range.end;
            let grades = range.clone().zip(&mut findings).map(|(index, finding)| {
                let is_open = open.get(searched) == Some(&index);
                let optimum = is_open.then(|| optimum_of(searched)).flatten();
                searched += usize::from(is_open);
                self.conclude(
                    finding,
                    boards.case(index).ok().zip(optimum.as_ref()),
                    &claims[index],
                    &mut player,
                )
            });
            let mut grades = Vec::from_iter(grades);
            self.add_credit(solver, boards, range.clone().zip(&claims[range.clone()]), &mut grades, context)?;
            if range.is_empty() { Ok(()) } else { graded(range.start, grades) }
        };
        conclude(&|_| None, 0)?;
        let unsolved = if open.len() == boards.len() { boards } else { &subset(boards, &open) };
        solver.solve_in(unsolved, &self.query(), context, &mut |answers, range| {
            conclude(&|place| Some(answers.get(place).into()), range.end)
        })?;
        Ok(())
    }

    /// Grades claims that each come with the place of their case. No case is searched twice.
    pub(crate) fn grade_joined(
        &self,
        solver: &Solver,
        cases: &Boards,
        Optima(optima): &mut Optima,
        mut claims: Vec<(usize, Claim)>,
        observer: &dyn Observer,
    ) -> Result<Vec<Grade>> {
        claims.iter_mut().for_each(|(index, claim)| self.extract(cases, *index, claim));
        let (mut player, each) = (MovePlayer::default(), claims.iter().map(|(index, claim)| (*index, claim)));
        let (findings, open) = self.examine_all(cases, each.clone(), &mut player, observer)?;
        let mut unknown = Vec::from_iter(open.iter().copied().filter(|&index| optima[index].is_none()));
        unknown.sort_unstable();
        unknown.dedup();
        let unsolved = subset(cases, &unknown);
        let answers = solver.solve(&unsolved, &self.query(), observer)?;
        unknown.iter().zip(answers.iter()).for_each(|(&index, answer)| optima[index] = Some(answer.into()));
        let grades = findings.into_iter().zip(each.clone()).map(|(finding, (index, claim))| {
            let optimum = optima[index].as_ref().filter(|_| self.needs_optimum(&finding));
            self.conclude(finding, cases.case(index).ok().zip(optimum), claim, &mut player)
        });
        let mut grades = Vec::from_iter(grades);
        self.add_credit(solver, cases, each, &mut grades, Context::alone(observer)).map(|()| grades)
    }

    /// Replaces a reply to the case at `index` with the answer in it, if the rubric says how to find that.
    fn extract(&self, cases: &Boards, index: usize, claim: &mut Claim) {
        if let (Some(extraction), Ok(board)) = (&self.rubric.extract, cases.case(index))
            && let Ok(notation) = board.puzzle.notation(self.rubric.notation)
        {
            *claim = extraction.answer_in(claim, board, notation);
        }
    }

    fn query(&self) -> Query {
        let Rubric { require, max_steps, time_limit, .. } = self.rubric;
        Query { max_steps, time_limit, moves: require == Requirement::Canonical, ..Query::default() }
    }

    fn needs_optimum(&self, finding: &Finding) -> bool {
        self.finds_every_optimum()
            || !matches!(finding, Finding::Settled(_) | Finding::Solution { count: None, .. })
    }

    /// A finding for each claim, and the place of each claim's case if its optimum is needed.
    fn examine_all<'c>(
        &self,
        boards: &Boards,
        claims: impl Iterator<Item = (usize, &'c Claim<'c>)>,
        player: &mut MovePlayer,
        observer: &dyn Observer,
    ) -> Result<(Vec<Finding>, Vec<usize>)> {
        let (mut findings, mut open) = (Vec::new(), Vec::new());
        for (index, Claim(statement)) in claims {
            observer.check()?;
            findings.push(match boards.case(index) {
                Ok(board) => {
                    let finding =
                        self.examine(board, statement, board.puzzle.notation(self.rubric.notation)?, player);
                    open.extend(self.needs_optimum(&finding).then_some(index));
                    finding
                }
                Err(fault) => Finding::Settled(Grade::new(Verdict::Invalid, None, &fault.cause)),
            });
        }
        Ok((findings, open))
    }

    fn examine(
        &self,
        board: Board,
        statement: &Statement,
        notation: Notation,
        player: &mut MovePlayer,
    ) -> Finding {
        let wrong = |steps, detail| Finding::Settled(Grade::new(Verdict::Wrong, steps, detail));
        let is_solvable = || board.puzzle.can_reach_goal(board.tiles);
        match statement {
            Statement::Moves(text, _) if text.is_empty() && board.tiles != board.puzzle.goal_numbers() => {
                Finding::Settled(unanswered(statement))
            }
            Statement::Moves(text, count) => match (solution(board, text, notation, player), *count) {
                (Err(grade), _) => {
                    Finding::Settled(with_fitting_notation(grade, board, text, notation, player))
                }
                // All solutions of a board have the same parity.
                (Ok(steps), Some(count)) if count > steps || (steps - count) % 2 == 1 => {
                    Finding::Settled(false_count(steps, count))
                }
                (Ok(steps), count) => {
                    Finding::Solution { steps, count: count.filter(|&count| count != steps) }
                }
            },
            Statement::NoSolution if !is_solvable() => Finding::Settled(Grade::correct(None)),
            Statement::NoSolution if self.rubric.max_steps.is_none() => wrong(None, "the board is solvable"),
            Statement::NoSolution => Finding::NoSolution,
            Statement::Solvable if is_solvable() => Finding::Settled(Grade::correct(None)),
            Statement::Solvable => wrong(None, "the board is unsolvable"),
            Statement::Steps(steps) if is_solvable() => Finding::Steps(*steps),
            Statement::Steps(steps) => wrong(Some(*steps), "the board is unsolvable"),
            Statement::Nothing
            | Statement::Unreadable(_)
            | Statement::NotACount(_)
            | Statement::Farthest(..) => Finding::Settled(unanswered(statement)),
        }
    }

    /// The grade of a claim, given its board and that board's optimum if that was searched for.
    fn conclude(
        &self,
        finding: Finding,
        solved: Option<(Board, &Optimum)>,
        claim: &Claim,
        player: &mut MovePlayer,
    ) -> Grade {
        let optimal_steps = solved.and_then(|(_, optimum)| optimum.steps);
        let steps = match finding {
            Finding::Settled(grade) if grade.is_unreadable && self.rubric.extract.is_some() => {
                return Grade { verdict: Verdict::Unreadable, optimal_steps, ..grade };
            }
            Finding::Settled(grade) => return Grade { optimal_steps, ..grade },
            Finding::Solution { steps, .. } | Finding::Steps(steps) => Some(steps),
            Finding::NoSolution => None,
        };
        let Some((board, optimum)) = solved else { return self.by_length(steps.unwrap_or_default(), None) };
        let wrong = |detail| Grade::new(Verdict::Wrong, steps, detail);
        let mut grade = match (finding, optimum.status, optimal_steps) {
            (Finding::NoSolution, Status::OverLimit, _) => Grade::correct(None),
            (_, Status::OverLimit, _) => wrong(format!(
                "there is no solution within {}",
                counted(self.rubric.max_steps.unwrap_or_default(), "step")
            )),
            (_, _, None) => Grade::new(Verdict::GaveUp, steps, why_unknown(board)),
            (Finding::Solution { steps, count: Some(count) }, _, Some(best)) if count != best => {
                false_count(steps, count)
            }
            (Finding::Solution { steps, .. }, _, best) => self.by_length(steps, best),
            (_, _, best) if steps == best => Grade { excess: Some(0), ..Grade::correct(steps) },
            (_, _, Some(best)) => wrong(format!("the optimum is {}", counted(best, "step"))),
        };
        if let Claim(Statement::Moves(text, _)) = claim {
            self.require_canonical(&mut grade, || {
                player.first_difference(
                    board,
                    text,
                    board.puzzle.notation(self.rubric.notation).ok()?,
                    &optimum.path,
                )
            });
        }
        Grade { optimal_steps, ..grade }
    }

    /// The grade of a solution of this many steps, where the `best` is known if it matters.
    pub(super) fn by_length(&self, steps: u32, best: Option<u32>) -> Grade {
        let excess = best.map(|best| steps - best);
        let too_long = |detail| Grade::new(Verdict::NotOptimal, Some(steps), detail);
        let grade = match (excess, self.longest) {
            (Some(excess @ 1..), _) if self.finds_every_optimum() => {
                too_long(format!("{excess} steps more than optimal"))
            }
            (_, Some(longest)) if steps > longest => {
                too_long(format!("over the limit of {}", counted(longest, "step")))
            }
            _ => Grade::correct(Some(steps)),
        };
        Grade { excess, ..grade }
    }

    /// Fails correct moves that must be canonical, if they have a `first_difference` from those that are.
    pub(super) fn require_canonical(
        &self,
        grade: &mut Grade,
        first_difference: impl FnOnce() -> Option<String>,
    ) {
        let applies = self.rubric.require == Requirement::Canonical && grade.verdict == Verdict::Correct;
        if let Some(detail) = applies.then(first_difference).flatten() {
            (grade.verdict, grade.detail) = (Verdict::NotCanonical, detail);
        }
    }
}

/// The steps of moves that solve the board, or else their grade.
fn solution(board: Board, text: &[u8], notation: Notation, player: &mut MovePlayer) -> Result<u32, Grade> {
    let (steps, goal) = (player.play(board, text, notation)?, board.puzzle.goal_numbers());
    if player.tiles() == goal {
        return Ok(steps);
    }
    let misplaced =
        player.tiles().iter().zip(goal).filter(|&(&tile, &wanted)| tile != 0 && tile != wanted).count();
    Err(Grade::new(
        Verdict::Wrong,
        Some(steps),
        format!("the moves leave {} out of place", counted(misplaced, "tile")),
    ))
}

/// Adds to the grade of failed moves the other notation in which they would solve the board.
fn with_fitting_notation(
    mut grade: Grade,
    board: Board,
    text: &[u8],
    failed: Notation,
    player: &mut MovePlayer,
) -> Grade {
    let is_other = |&other: &Notation| other != failed && board.puzzle.blanks() == 1;
    let mut others = Notation::ALL.into_iter().filter(is_other);
    grade.fitting_notation = others.find(|&other| solution(board, text, other, player).is_ok());
    grade.detail.extend(
        grade.fitting_notation.map(|other| format!("; it is a solution in {} notation", other.name())),
    );
    grade
}

/// Why the solver has found no optimum for a solvable board.
pub(super) fn why_unknown(board: Board) -> String {
    match searchable(board.puzzle) {
        Err(error) => format!("{error}; --require valid grades moves without one"),
        Ok(()) => "the optimum was not found within --time-limit".into(),
    }
}
