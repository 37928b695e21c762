//! Grades claims of a most distant board. Any such board will do, with any shortest way there.

use super::grader::{Grader, unanswered, why_unknown};
use super::moves::MovePlayer;
use super::{CaseClaim, Claim, Grade, Statement, Verdict};
use crate::base::Result;
use crate::engine::puzzle::{Boards, Notation};
use crate::engine::solver::{Context, Query, Solver};

impl Grader {
    pub(super) fn grade_farthest(
        &self,
        solver: &Solver,
        boards: &Boards,
        claims: &[CaseClaim],
        notations: &[Notation],
        context: Context,
    ) -> Result<Vec<Grade>> {
        // Each case again, with the board claimed for it as its goal.
        let (mut player, mut to_claimed) = (MovePlayer::default(), Boards::new());
        let play = |index: usize| {
            let Claim(statement) = &claims[index].claim;
            let board = boards
                .case(index)
                .map_err(|fault| Grade::new(Verdict::Invalid, None, &fault.cause))?;
            let Statement::Farthest(end, text) = statement else {
                return Err(unanswered(statement));
            };
            let steps = player.play(board, text, notations[board.puzzle_index])?;
            if !board.puzzle.labels_of(player.tiles()).eq(end) {
                return Err(Grade::new(
                    Verdict::Wrong,
                    Some(steps),
                    "the moves do not lead to the board given",
                ));
            }
            let puzzle = board
                .puzzle
                .with_goal(end)
                .expect("legal moves keep the tiles");
            to_claimed.push(&puzzle, &board.puzzle.labels_of(board.tiles));
            Ok((board, steps, *text, to_claimed.len() - 1))
        };
        let played: Vec<_> = (0..claims.len()).map(play).collect();
        let query = Query {
            time_limit: self.rubric.time_limit,
            ..Query::default()
        };
        let farthest = solver.farthest_in(boards, &query, context, &mut |_, _| Ok(()))?;
        let distances = solver.solve_in(
            &to_claimed,
            &Query {
                moves: false,
                ..query
            },
            context,
            &mut |_, _| Ok(()),
        )?;
        let grades = played.into_iter().zip(farthest.iter()).map(|(played, best)| {
            let grade = played.map(|(board, steps, text, place)| {
                let mut grade = match (distances.get(place).steps(), best.steps()) {
                    (Some(distance), Some(most)) if distance == most => self.by_length(steps, Some(most)),
                    (Some(distance), Some(most)) => Grade::new(
                        Verdict::Wrong,
                        Some(steps),
                        format!("the board given is at distance {distance} and the most distant at {most}"),
                    ),
                    _ => Grade::new(Verdict::GaveUp, Some(steps), why_unknown(board)),
                };
                self.require_canonical(&mut grade, || {
                    player.first_difference(board, text, notations[board.puzzle_index], best.step_path()?)
                });
                grade
            });
            Grade { optimal_steps: best.steps(), ..grade.unwrap_or_else(|failed| failed) }
        });
        Ok(grades.collect())
    }
}
