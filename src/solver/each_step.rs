//! Answers for every board along some solutions.
//!
//! What is left of a canonical solution after some moves is the canonical solution from there, because an
//! earlier one would make the whole earlier too. So no board on the way is solved again.

use std::ops::Range;

use super::{Answers, Context, Query, Solver, Status, blocks};
use crate::puzzle::{Boards, Fault, Replay};
use crate::search::approximate::lower_bound;
use crate::{Error, Result};

/// About the most memory that a board on the way takes for each of its cells and for each move that is left,
/// as numbers and as text.
const BYTES_PER_ITEM: f64 = 12.0;

/// The boards of some solutions, from each case to its goal. A case with no solution has only its own.
pub(crate) struct StepBoards {
    pub(crate) boards: Boards,
    /// For each board, the place of its case, and how many moves lead from there to it.
    pub(crate) cases: Vec<usize>,
    taken: Vec<usize>,
}

impl Solver {
    /// The boards of the solutions in `range`.
    pub(crate) fn step_boards(&self, answers: &Answers, range: Range<usize>) -> Result<StepBoards> {
        let bytes = |index| {
            let (answer, cells) = (answers.get(index), answers.boards().case(index).ok()?.tiles.len());
            let steps = f64::from(answer.steps()?);
            Some(BYTES_PER_ITEM * steps * (cells as f64 + steps / 2.0))
        };
        let (needed, allowed) = (range.clone().filter_map(bytes).fold(0.0, f64::max), self.free_memory());
        if needed > allowed as f64 {
            return Err(Error::Memory { work: "a solution with --each-step".into(), needed, allowed });
        }
        let (mut boards, mut cases, mut taken) = (Boards::new(), Vec::new(), Vec::new());
        let mut replay = Replay::default();
        for index in range {
            let answer = answers.get(index);
            let path = answer.step_path().unwrap_or_default();
            match answer.board() {
                Ok(board) => {
                    replay.start(board.puzzle, board.tiles);
                    boards.push_numbers(board.puzzle, board.tiles);
                    for &step in path {
                        replay.move_tile(board.puzzle, step);
                        boards.push_numbers(board.puzzle, replay.tiles());
                    }
                }
                Err(fault) => boards.push_fault(Fault::clone(fault)),
            }
            cases.resize(boards.len(), index);
            taken.extend(0..=path.len());
        }
        Ok(StepBoards { boards, cases, taken })
    }

    /// Answers each of the boards from the `solutions` that they are on, which must have their moves.
    pub(crate) fn answer_steps<'b>(
        &self,
        steps: &'b StepBoards,
        solutions: &Answers,
        query: &Query,
        context: Context,
    ) -> Result<Answers<'b>> {
        blocks::answer_in_turn(&steps.boards, |answers, rows| {
            let block = answers.open_block(rows.clone(), 0);
            block.effort = query.effort;
            for row in rows.clone() {
                let (whole, taken) = (solutions.get(steps.cases[row]), steps.taken[row]);
                if taken == 0 && whole.nodes() > 0 {
                    let details = block.details_mut(row);
                    (details.nodes, details.seconds) = (whole.nodes(), whole.seconds());
                }
                let (Some(path), Ok(board)) = (whole.step_path(), steps.boards.case(row)) else {
                    block.set(row, whole.status(), whole.lower_bound(), &[]);
                    continue;
                };
                let (left, mut status) = ((path.len() - taken) as u32, Status::Solved);
                if whole.status() == Status::Approximate {
                    let inherited = whole.lower_bound().unwrap_or(0).saturating_sub(taken as u32);
                    let bound = lower_bound(board.puzzle, board.tiles).max(inherited);
                    block.details_mut(row).lower_bound = bound;
                    status = if bound < left { Status::Approximate } else { status };
                }
                block.set(row, status, Some(left), if query.moves { &path[taken..] } else { &[] });
            }
            if !query.best_moves && !query.solutions {
                return Ok(());
            }
            self.follow_optimal_paths(answers, rows.clone(), &rows, query, context, &mut |_, _| Ok(()))
        })
    }
}
