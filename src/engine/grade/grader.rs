//! From boards and claims to grades.

use std::sync::Once;

use super::moves::MovePlayer;
use super::{CaseClaim, Claim, Extraction, Grade, Requirement, Rubric, Statement, Verdict};
use crate::base::text::counted;
use crate::base::text::quoted;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Board, Boards, Notation, Step};
use crate::engine::solver::{Answer, Context, Job, Query, Solver, Status, searchable};

/// Takes each run of grades as it is finished, in order, with the place of each one's case. A run has all
/// the grades of its cases.
pub(crate) type Graded<'a> = &'a mut dyn FnMut(&[usize], Vec<Grade>);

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
#[derive(Default)]
pub(crate) struct Optima(Vec<Option<Optimum>>);

/// The grade of a claim that does not answer the question.
pub(super) fn unanswered(statement: &Statement) -> Grade {
    match statement {
        Statement::Unreadable(cause) => Grade::unreadable(cause),
        Statement::NotACount(text) => {
            Grade::unreadable(format!("{} is not a step count", quoted(text)))
        }
        _ => Grade::new(Verdict::Missing, None, "there is no answer"),
    }
}

fn false_count(steps: u32, count: u32) -> Grade {
    let detail = format!(
        "the step count is {count} but the moves take {}",
        counted(steps, "step")
    );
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
        Self {
            job: Job::Solve,
            longest: rubric.max_steps,
            rubric,
            credit_warning: Once::new(),
        }
    }

    /// Whether every case's optimum is searched for.
    pub(crate) fn finds_every_optimum(&self) -> bool {
        self.job != Job::Solvable && self.rubric.require != Requirement::Valid
    }

    /// Grades claims that are in the order of their cases. Every board must have one or more.
    pub(crate) fn grade(
        &self,
        solver: &Solver,
        boards: &Boards,
        mut claims: Vec<CaseClaim>,
        context: Context,
        graded: Graded,
    ) -> Result<()> {
        let cases: Vec<usize> = claims.iter().map(|claim| claim.case).collect();
        if self.job == Job::Farthest {
            let notations = boards
                .puzzles()
                .iter()
                .map(|puzzle| puzzle.notation(self.rubric.notation));
            let notations: Vec<Notation> = notations.collect::<Result<_, _>>()?;
            let mut grades = self.grade_farthest(solver, boards, &claims, &notations, context)?;
            number_samples(&claims, &mut grades);
            graded(&cases, grades);
            return Ok(());
        }
        let mut player = MovePlayer::default();
        let (findings, mut open) =
            self.examine_all(boards, &mut claims, &mut player, context.observer)?;
        open.dedup();
        let mut findings = findings.into_iter();
        let mut done = 0;
        // The place in `open` of the next case that has an optimum.
        let mut place = 0;
        // Grades the cases before the `ended`th open one. All of their searches have ended.
        let mut conclude = |optimum_of: &dyn Fn(usize) -> Option<Optimum>, ended: usize| {
            let end = open.get(ended).map_or(cases.len(), |&next| {
                cases.partition_point(|&case| case < next)
            });
            let range = done..end;
            done = end;
            let mut grades = Vec::with_capacity(range.len());
            for (claim, finding) in claims[range.clone()].iter().zip(&mut findings) {
                let mut optimum = None;
                if self.needs_optimum(&finding) && boards.case(claim.case).is_ok() {
                    while open[place] < claim.case {
                        place += 1;
                    }
                    optimum = optimum_of(place);
                }
                let solved = boards.case(claim.case).ok().zip(optimum.as_ref());
                grades.push(self.conclude(finding, solved, &claim.claim, &mut player));
            }
            number_samples(&claims[range.clone()], &mut grades);
            self.add_credit(solver, boards, &claims[range.clone()], &mut grades, context)?;
            if !range.is_empty() {
                graded(&cases[range], grades);
            }
            Ok(())
        };
        conclude(&|_| None, 0)?;
        let unsolved = if open.len() == boards.len() {
            boards
        } else {
            &subset(boards, &open)
        };
        solver.solve_in(unsolved, &self.query(), context, &mut |answers, range| {
            conclude(&|place| Some(answers.get(place).into()), range.end)
        })?;
        Ok(())
    }

    /// Grades any claims about some cases. No case is searched whose optimum is among the `optima`, which
    /// are kept for the next call.
    pub(crate) fn grade_in_any_order(
        &self,
        solver: &Solver,
        cases: &Boards,
        Optima(optima): &mut Optima,
        mut claims: Vec<CaseClaim>,
        observer: &dyn Observer,
    ) -> Result<Vec<Grade>> {
        optima.resize_with(cases.len(), || None);
        let mut player = MovePlayer::default();
        let (findings, mut unknown) =
            self.examine_all(cases, &mut claims, &mut player, observer)?;
        unknown.retain(|&case| optima[case].is_none());
        unknown.sort_unstable();
        unknown.dedup();
        let unsolved = subset(cases, &unknown);
        let answers = solver.solve(&unsolved, &self.query(), observer)?;
        for (&case, answer) in unknown.iter().zip(answers.iter()) {
            optima[case] = Some(answer.into());
        }
        let mut grades = Vec::with_capacity(claims.len());
        for (claim, finding) in claims.iter().zip(findings) {
            let optimum = optima[claim.case]
                .as_ref()
                .filter(|_| self.needs_optimum(&finding));
            let solved = cases.case(claim.case).ok().zip(optimum);
            grades.push(self.conclude(finding, solved, &claim.claim, &mut player));
        }
        number_samples(&claims, &mut grades);
        self.add_credit(
            solver,
            cases,
            &claims,
            &mut grades,
            Context::alone(observer),
        )?;
        Ok(grades)
    }

    fn query(&self) -> Query {
        let Rubric {
            require,
            max_steps,
            time_limit,
            ..
        } = self.rubric;
        Query {
            max_steps,
            time_limit,
            moves: require == Requirement::Canonical,
            ..Query::default()
        }
    }

    fn needs_optimum(&self, finding: &Finding) -> bool {
        self.finds_every_optimum()
            || !matches!(
                finding,
                Finding::Settled(_) | Finding::Solution { count: None, .. }
            )
    }

    /// A finding for each claim, and the place of each claim's case if its optimum is needed. Each reply is
    /// replaced with the answer in it, if the rubric says how to find that.
    fn examine_all(
        &self,
        boards: &Boards,
        claims: &mut [CaseClaim],
        player: &mut MovePlayer,
        observer: &dyn Observer,
    ) -> Result<(Vec<Finding>, Vec<usize>)> {
        let mut findings = Vec::with_capacity(claims.len());
        let mut open = Vec::new();
        for CaseClaim { case, claim, .. } in claims {
            observer.check()?;
            let board = match boards.case(*case) {
                Ok(board) => board,
                Err(fault) => {
                    findings.push(Finding::Settled(Grade::new(
                        Verdict::Invalid,
                        None,
                        &fault.cause,
                    )));
                    continue;
                }
            };
            let notation = board.puzzle.notation(self.rubric.notation)?;
            if let Some(extraction) = &self.rubric.extract {
                *claim = extract(
                    extraction,
                    claim,
                    board,
                    notation,
                    self.rubric.max_steps,
                    player,
                );
            }
            let finding = self.examine(board, &claim.0, notation, player);
            if self.needs_optimum(&finding) {
                open.push(*case);
            }
            findings.push(finding);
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
            Statement::Moves(text, _)
                if text.is_empty() && board.tiles != board.puzzle.goal_numbers() =>
            {
                Finding::Settled(unanswered(statement))
            }
            Statement::Moves(text, count) => {
                match (solution(board, text, notation, player), *count) {
                    (Err(grade), _) => Finding::Settled(with_fitting_notation(
                        grade, board, text, notation, player,
                    )),
                    // All solutions of a board have the same parity.
                    (Ok(steps), Some(count)) if count > steps || (steps - count) % 2 == 1 => {
                        Finding::Settled(false_count(steps, count))
                    }
                    (Ok(steps), count) => Finding::Solution {
                        steps,
                        count: count.filter(|&count| count != steps),
                    },
                }
            }
            Statement::NoSolution if !is_solvable() => Finding::Settled(Grade::correct(None)),
            Statement::NoSolution if self.rubric.max_steps.is_none() => {
                wrong(None, "the board is solvable")
            }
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
                return Grade {
                    verdict: Verdict::Unreadable,
                    optimal_steps,
                    ..grade
                };
            }
            Finding::Settled(grade) => {
                return Grade {
                    optimal_steps,
                    ..grade
                };
            }
            Finding::Solution { steps, .. } | Finding::Steps(steps) => Some(steps),
            Finding::NoSolution => None,
        };
        let Some((board, optimum)) = solved else {
            return self.by_length(steps.unwrap_or_default(), None);
        };
        let wrong = |detail| Grade::new(Verdict::Wrong, steps, detail);
        let mut grade = match (finding, optimum.status, optimal_steps) {
            (Finding::NoSolution, Status::OverLimit, _) => Grade::correct(None),
            (_, Status::OverLimit, _) => wrong(format!(
                "there is no solution within {}",
                counted(self.rubric.max_steps.unwrap_or_default(), "step")
            )),
            (_, _, None) => Grade::new(Verdict::GaveUp, steps, why_unknown(board)),
            (
                Finding::Solution {
                    steps,
                    count: Some(count),
                },
                _,
                Some(best),
            ) if count != best => false_count(steps, count),
            (Finding::Solution { steps, .. }, _, best) => self.by_length(steps, best),
            (_, _, best) if steps == best => Grade {
                excess: Some(0),
                ..Grade::correct(steps)
            },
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
        Grade {
            optimal_steps,
            ..grade
        }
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
        let applies =
            self.rubric.require == Requirement::Canonical && grade.verdict == Verdict::Correct;
        if let Some(detail) = applies.then(first_difference).flatten() {
            (grade.verdict, grade.detail) = (Verdict::NotCanonical, detail.into());
        }
    }
}

fn number_samples(claims: &[CaseClaim], grades: &mut [Grade]) {
    for (claim, grade) in claims.iter().zip(grades) {
        grade.sample = claim.sample;
    }
}

/// The answer within a reply. If there is none in `notation` but a solution in another, it is that one, so
/// that the grade can name its notation.
fn extract<'a>(
    extraction: &Extraction,
    reply: &Claim<'a>,
    board: Board,
    notation: Notation,
    max_steps: Option<u32>,
    player: &mut MovePlayer,
) -> Claim<'a> {
    let answer = extraction.answer_in(reply, board, notation, max_steps);
    if !matches!(answer.0, Statement::Unreadable(_)) {
        return answer;
    }
    for other in other_notations(board, notation) {
        let candidate = extraction.answer_in(reply, board, other, max_steps);
        if let Statement::Moves(text, _) = &candidate.0
            && solution(board, text, other, player).is_ok()
        {
            return candidate;
        }
    }
    answer
}

/// The notations besides `used` in which a board's moves can be written.
fn other_notations(board: Board, used: Notation) -> impl Iterator<Item = Notation> + use<> {
    let has_one_blank = board.puzzle.blanks() == 1;
    Notation::ALL
        .into_iter()
        .filter(move |&other| other != used && has_one_blank)
}

/// The steps of moves that solve the board, or else their grade.
fn solution(
    board: Board,
    text: &[u8],
    notation: Notation,
    player: &mut MovePlayer,
) -> Result<u32, Grade> {
    let (steps, goal) = (
        player.play(board, text, notation)?,
        board.puzzle.goal_numbers(),
    );
    if player.tiles() == goal {
        return Ok(steps);
    }
    let misplaced = player
        .tiles()
        .iter()
        .zip(goal)
        .filter(|&(&tile, &wanted)| tile != 0 && tile != wanted)
        .count();
    Err(Grade::new(
        Verdict::Wrong,
        Some(steps),
        format!(
            "the moves leave {} out of place",
            counted(misplaced, "tile")
        ),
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
    let mut others = other_notations(board, failed);
    grade.fitting_notation = others.find(|&other| solution(board, text, other, player).is_ok());
    if let Some(other) = grade.fitting_notation {
        grade
            .detail
            .push(format!("; it is a solution in {} notation", other.name()));
    }
    grade
}

/// Why the solver has found no optimum for a solvable board.
pub(super) fn why_unknown(board: Board) -> String {
    match searchable(board.puzzle) {
        Err(error) => format!("{error}; --require valid grades moves without one"),
        Ok(()) => "the optimum was not found within --time-limit".into(),
    }
}
