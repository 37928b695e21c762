//! Grades claims of a most distant board. Any such board will do, with any shortest way there.

use super::claim::Said;
use super::grader::{Grader, unanswered, why_unknown};
use super::replay::Replay;
use super::{Claim, Grade, Verdict};
use crate::puzzle::Board;
use crate::solver::Context;
use crate::{Boards, Notation, Puzzle, Query, Result, Solver};

/// The ways from cases to the boards claimed for them, as boards to solve.
#[derive(Default)]
struct Journeys {
    boards: Boards,
    /// A puzzle for each shape and placement of the blanks at a journey's end.
    puzzles: Vec<Puzzle>,
}

impl Journeys {
    /// Renames the tiles so that `end` has them in reading order, which makes it one of a few goals.
    fn push(&mut self, start: Board, end: &[u32]) {
        let fits = |puzzle: &Puzzle| {
            puzzle.shape() == start.puzzle.shape()
                && puzzle.goal_numbers().iter().zip(end).all(|(&ours, &theirs)| (ours == 0) == (theirs == 0))
        };
        let known = self.puzzles.iter().position(fits).unwrap_or_else(|| {
            let blanks: Vec<usize> = (0..end.len()).filter(|&cell| end[cell] == 0).collect();
            self.puzzles.push(start.puzzle.with_blanks_at(&blanks));
            self.puzzles.len() - 1
        });
        let (puzzle, mut names) = (&self.puzzles[known], vec![0; end.len()]);
        end.iter().zip(puzzle.goal_numbers()).for_each(|(&tile, &name)| names[tile as usize] = name);
        self.boards.push(puzzle, &Vec::from_iter(start.tiles.iter().map(|&tile| names[tile as usize])));
    }
}

impl Grader {
    pub(super) fn grade_farthest(
        &self,
        solver: &Solver,
        boards: &Boards,
        claims: &[Claim],
        notations: &[Notation],
        context: Context,
    ) -> Result<Vec<Grade>> {
        let (mut replay, mut journeys) = (Replay::default(), Journeys::default());
        let arrive = |index: usize| {
            let Claim(said) = &claims[index];
            let board =
                boards.case(index).map_err(|fault| Grade::new(Verdict::Invalid, None, &fault.cause))?;
            let Said::Farthest(end, text) = said else { return Err(unanswered(said)) };
            let steps = replay.play(board, text, notations[board.puzzle_index])?;
            if !replay.tiles.iter().map(|&tile| board.puzzle.label(tile)).eq(end.iter().copied()) {
                return Err(Grade::new(
                    Verdict::Wrong,
                    Some(steps),
                    "the moves do not lead to the board given",
                ));
            }
            journeys.push(board, &replay.tiles);
            Ok((board, steps, *text, journeys.boards.len() - 1))
        };
        let arrivals: Vec<_> = (0..claims.len()).map(arrive).collect();
        let query = Query { time_limit: self.rubric.time_limit, ..Query::default() };
        let farthest = solver.farthest_in(boards, &query, context, &mut |_, _| Ok(()))?;
        let distances =
            solver
                .solve_in(&journeys.boards, &Query { moves: false, ..query }, context, &mut |_, _| Ok(()))?;
        let grades = arrivals.into_iter().zip(farthest.iter()).map(|(arrival, best)| {
            let grade = arrival.map(|(board, steps, text, journey)| {
                let mut grade = match (distances.get(journey).steps(), best.steps()) {
                    (Some(distance), Some(most)) if distance == most => self.by_length(steps, Some(most)),
                    (Some(distance), Some(most)) => Grade::new(
                        Verdict::Wrong,
                        Some(steps),
                        format!("the board given is at distance {distance} and the most distant at {most}"),
                    ),
                    _ => Grade::new(Verdict::GaveUp, Some(steps), why_unknown(&best)),
                };
                self.hold_to_canon(&mut grade, || {
                    replay.departure(board, text, notations[board.puzzle_index], best.step_path()?)
                });
                grade
            });
            Grade { optimal_steps: best.steps(), ..grade.unwrap_or_else(|failed| failed) }
        });
        Ok(grades.collect())
    }
}
