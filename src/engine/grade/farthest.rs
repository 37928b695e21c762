//! Grades claims of a most distant board. Any such board will do, with any shortest way there.

use super::conclusion::why_unknown;
use super::finding::unanswered;
use super::player::MovePlayer;
use super::{CaseClaim, Claim, Grade, Grader, Statement, Verdict};
use crate::base::Result;
use crate::engine::puzzle::{Board, Boards, Notation};
use crate::engine::solver::{Answer, Context, Query, Solver, emit_nothing};

/// Legal moves from a case's board to the board that is claimed to be most distant.
struct Walk<'a> {
    start: Board<'a>,
    moves: &'a [u8],
    steps: u32,
    /// The place of its start in a batch where each board has the end of its walk as its goal.
    place: usize,
}

impl Grader {
    /// A grade for each claim.
    pub(super) fn grade_farthest(
        &self,
        solver: &Solver,
        boards: &Boards,
        claims: &[CaseClaim],
        context: Context,
    ) -> Result<Vec<Grade>> {
        // The notation of each of the batch's puzzles, by its index.
        let mut notations = Vec::new();
        for puzzle in boards.puzzles() {
            notations.push(puzzle.notation(self.rubric.notation)?);
        }
        let mut player = MovePlayer::default();
        // Each walk's start, with its end as the goal. Solving that gives the distance between
        // them.
        let mut toward_ends = Boards::new();
        let mut walks = Vec::with_capacity(claims.len());
        for claim in claims {
            let walk = play(boards, claim, &notations, &mut player, &mut toward_ends);
            walks.push(walk);
        }

        let mut query = Query {
            time_limit: self.rubric.time_limit,
            ..Query::default()
        };
        let farthest = solver.farthest_in(boards, &query, context, &mut emit_nothing)?;
        query.moves = false;
        let distances = solver.solve_in(&toward_ends, &query, context, &mut emit_nothing)?;

        let mut grades = Vec::with_capacity(claims.len());
        for (claim, walk) in claims.iter().zip(walks) {
            let best = farthest.get(claim.case);
            let mut grade = match walk {
                Ok(walk) => {
                    let distance = distances.get(walk.place).steps();
                    self.grade_walk(&walk, distance, best, &mut player)
                }
                Err(grade) => grade,
            };
            grade.optimal_steps = best.steps();
            grade.sample = claim.sample;
            grades.push(grade);
        }
        Ok(grades)
    }

    /// The grade of a walk whose end is at this `distance` from its start. `best` is the most
    /// distant board that the solver has found from there.
    fn grade_walk(
        &self,
        walk: &Walk,
        distance: Option<u32>,
        best: Answer,
        player: &mut MovePlayer,
    ) -> Grade {
        let (Some(distance), Some(most)) = (distance, best.steps()) else {
            return Grade::new(Verdict::GaveUp, Some(walk.steps), why_unknown(walk.start));
        };
        if distance != most {
            let detail =
                format!("the board given is at distance {distance} and the most distant at {most}");
            return Grade::wrong(Some(walk.steps), detail);
        }
        let mut grade = self.by_length(walk.steps, Some(most));
        if let Some(canonical) = best.step_path() {
            self.require_canonical(&mut grade, walk.start, walk.moves, canonical, player);
        }
        grade
    }
}

/// Plays the moves of a claim. If they lead to the board that it gives, its case is added to
/// `toward_ends` with that board as the goal. The error is the grade of any other claim.
fn play<'a>(
    boards: &'a Boards,
    claim: &'a CaseClaim,
    notations: &[Notation],
    player: &mut MovePlayer,
    toward_ends: &mut Boards,
) -> Result<Walk<'a>, Grade> {
    let start = boards
        .case(claim.case)
        .map_err(|fault| Grade::invalid(&fault.cause))?;
    let Claim(statement) = &claim.claim;
    let Statement::Farthest(end, moves) = statement else {
        return Err(unanswered(statement));
    };
    let puzzle = start.puzzle;
    let steps = player.play(start, moves, notations[start.puzzle_index])?;
    if puzzle.labels_of(player.tiles()) != *end {
        let detail = "the moves do not lead to the board given";
        return Err(Grade::wrong(Some(steps), detail));
    }
    let toward_end = puzzle.with_goal(end).expect("legal moves keep the tiles");
    let place = toward_ends.len();
    toward_ends.push(&toward_end, &puzzle.labels_of(start.tiles));
    Ok(Walk {
        start,
        moves,
        steps,
        place,
    })
}
