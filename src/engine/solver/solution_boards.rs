//! Answers for every board along some solutions.
//!
//! What is left of a canonical solution after some moves is the canonical solution from there, because an
//! earlier one would make the whole earlier too. So no board on the way is solved again.

use std::ops::Range;

use super::{Answer, Answers, Context, Query, Solver, Status, blocks};
use crate::base::{Error, Result};
use crate::engine::puzzle::{Boards, Fault, Replay};
use crate::engine::search::approximate::lower_bound;

/// About the most memory that a row takes for each cell of its board and for each of its moves, as numbers
/// and as text.
const BYTES_PER_ITEM: f64 = 12.0;
/// The same for the rest of a row.
const BYTES_PER_ROW: f64 = 100.0;
/// About how many cells the boards of a [`StepBoards`] have in all. Only their rows are kept for longer.
const CELLS_AT_ONCE: usize = 1 << 18;

/// Some consecutive boards of solutions.
#[derive(Default)]
pub(crate) struct StepBoards {
    pub(crate) boards: Boards,
    /// For each board, the place of its case, and how many moves lead from there to it.
    pub(crate) cases: Vec<usize>,
    taken: Vec<usize>,
}

/// Goes along some solutions, from each case to its goal. A case with no solution has only its own board.
pub(crate) struct StepWalk<'a> {
    solutions: &'a Answers<'a>,
    /// The cases that have boards left. The next board is so many moves `taken` from the first of them.
    cases: Range<usize>,
    taken: usize,
    replay: Replay,
}

impl<'a> StepWalk<'a> {
    pub(crate) fn new(solutions: &'a Answers<'a>, cases: Range<usize>) -> Self {
        Self {
            solutions,
            cases,
            taken: 0,
            replay: Replay::default(),
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.cases.is_empty()
    }

    pub(crate) fn next_boards(&mut self) -> StepBoards {
        let mut steps = StepBoards::default();
        while !self.is_finished() && steps.boards.cells() < CELLS_AT_ONCE {
            self.push_next(&mut steps);
        }
        steps
    }

    fn push_next(&mut self, steps: &mut StepBoards) {
        let answer = self.solutions.get(self.cases.start);
        let path = answer.step_path().unwrap_or_default();
        match answer.board() {
            Ok(board) if self.taken == 0 => {
                self.replay.start(board.puzzle, board.tiles);
                steps.boards.push_numbers(board.puzzle, board.tiles);
            }
            Ok(board) => {
                self.replay.move_tile(board.puzzle, path[self.taken - 1]);
                steps.boards.push_numbers(board.puzzle, self.replay.tiles());
            }
            Err(fault) => steps.boards.push_fault(Fault::clone(fault)),
        }
        steps.cases.push(self.cases.start);
        steps.taken.push(self.taken);
        if self.taken < path.len() {
            self.taken += 1;
        } else {
            self.cases.start += 1;
            self.taken = 0;
        }
    }
}

/// About how much memory the rows of one solution take, with or without their boards and their moves.
fn row_bytes(solution: &Answer, has_boards: bool, has_moves: bool) -> f64 {
    let (Ok(board), Some(path)) = (solution.board(), solution.step_path()) else {
        return 0.0;
    };
    let steps = path.len() as f64;
    let mut bytes_per_row = BYTES_PER_ROW;
    if has_boards {
        bytes_per_row += BYTES_PER_ITEM * board.tiles.len() as f64;
    }
    if has_moves {
        // The average row has half of the moves left.
        bytes_per_row += BYTES_PER_ITEM * steps / 2.0;
    }
    steps * bytes_per_row
}

impl Solver {
    /// Refuses the solutions in `range` if the rows of one would not fit in memory. A case's rows are
    /// written together. `query` says whether they have moves.
    pub(crate) fn check_room_for_steps(
        &self,
        solutions: &Answers,
        range: Range<usize>,
        has_boards: bool,
        query: &Query,
    ) -> Result<()> {
        let allowed = self.free_memory();
        for index in range {
            let needed = row_bytes(&solutions.get(index), has_boards, query.moves);
            if needed > allowed as f64 {
                return Err(Error::Memory {
                    work: "a solution with --each-step".into(),
                    needed,
                    allowed,
                });
            }
        }
        Ok(())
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
                    let inherited = whole
                        .lower_bound()
                        .unwrap_or(0)
                        .saturating_sub(taken as u32);
                    let bound = lower_bound(board.puzzle, board.tiles).max(inherited);
                    block.details_mut(row).lower_bound = bound;
                    status = if bound < left {
                        Status::Approximate
                    } else {
                        status
                    };
                }
                block.set(
                    row,
                    status,
                    Some(left),
                    if query.moves { &path[taken..] } else { &[] },
                );
            }
            if !query.best_moves && !query.solutions {
                return Ok(());
            }
            self.follow_optimal_paths(answers, rows.clone(), &rows, query, context, &mut |_, _| {
                Ok(())
            })
        })
    }
}
