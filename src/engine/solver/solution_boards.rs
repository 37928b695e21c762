//! Answers for every board along some solutions.
//!
//! What is left of a canonical solution after some moves is the canonical solution from there,
//! because an earlier one would make the whole earlier too. So no board on the way is solved again.
//!
//! Each board along a solution gets a *row* of the results, with the moves that are left from
//! there.

use std::ops::Range;

use super::answers::Block;
use super::{Answer, Answers, Context, Query, Solver, Status, blocks, emit_nothing};
use crate::base::{Error, Result};
use crate::engine::puzzle::{Board, Boards, Fault, Replay};
use crate::engine::search::approximate::lower_bound;

/// About the most memory that a row takes for each cell of its board and for each of its moves, as
/// numbers and as text.
const BYTES_PER_ITEM: f64 = 12.0;
/// About the most memory that a row takes apart from its board and its moves.
const BYTES_PER_ROW: f64 = 100.0;
/// About how many cells the boards of a [`StepBoards`] have in all. Only their rows are kept for
/// longer.
const CELLS_AT_ONCE: usize = 1 << 18;

/// Some consecutive boards of solutions.
#[derive(Default)]
pub(crate) struct StepBoards {
    pub(crate) boards: Boards,
    /// For each board, the index of its case among the solutions.
    pub(crate) cases: Vec<usize>,
    /// For each board, how many moves lead to it from its case.
    taken: Vec<usize>,
}

/// Goes along some solutions, from each case to its goal. A case with no solution has only its own
/// board.
pub(crate) struct StepWalk<'a> {
    solutions: &'a Answers<'a>,
    /// The cases that have boards left.
    cases: Range<usize>,
    /// How many moves lead from the first of those cases to the next board.
    taken: usize,
    replay: Replay,
}

impl StepBoards {
    /// Answers the board at `row` with what is left of its case's solution.
    fn answer_row(&self, row: usize, solutions: &Answers, query: &Query, block: &mut Block) {
        let whole = solutions.get(self.cases[row]);
        let taken = self.taken[row];
        // The cost of the search is shown on the case's own row only.
        if taken == 0 && whole.nodes() > 0 {
            let details = block.details_mut(row);
            details.nodes = whole.nodes();
            details.seconds = whole.seconds();
        }
        let Some(path) = whole.step_path() else {
            block.set(row, whole.status(), whole.lower_bound(), &[]);
            return;
        };

        let board = self.boards.case(row).expect("it is on a solution");
        let rest = &path[taken..];
        let steps_left = board.puzzle.metric().count(rest);
        let mut status = Status::Solved;
        if whole.status() == Status::Approximate {
            // Each move lowers the bound of the whole solution by one at most.
            let whole_bound = whole.lower_bound().unwrap_or(0);
            let inherited = whole_bound.saturating_sub(taken as u32);
            let bound = lower_bound(board.puzzle, board.tiles).max(inherited);
            block.details_mut(row).lower_bound = bound;
            if bound < steps_left {
                status = Status::Approximate;
            }
        }
        let moves = if query.moves { rest } else { &[] };
        block.set(row, status, Some(steps_left), moves);
    }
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

    /// The next boards, of about [`CELLS_AT_ONCE`] cells in all.
    pub(crate) fn next_boards(&mut self) -> StepBoards {
        let mut step_boards = StepBoards::default();
        while !self.is_finished() && step_boards.boards.cells() < CELLS_AT_ONCE {
            self.push_next(&mut step_boards);
        }
        step_boards
    }

    /// Adds the next board to `step_boards`.
    fn push_next(&mut self, step_boards: &mut StepBoards) {
        let answer = self.solutions.get(self.cases.start);
        let path = answer.step_path().unwrap_or_default();
        let mut next_step = None;
        match answer.board() {
            Ok(Board { puzzle, tiles, .. }) => {
                if self.taken == 0 {
                    self.replay.start(puzzle, tiles);
                }
                step_boards.boards.push_numbers(puzzle, self.replay.tiles());
                next_step = puzzle.metric().steps(&path[self.taken..]).next();
                for &step in next_step.unwrap_or_default() {
                    self.replay.move_tile(puzzle, step);
                }
            }
            Err(fault) => step_boards.boards.push_fault(Fault::clone(fault)),
        }
        step_boards.cases.push(self.cases.start);
        step_boards.taken.push(self.taken);
        if let Some(moves) = next_step {
            self.taken += moves.len();
        } else {
            self.cases.start += 1;
            self.taken = 0;
        }
    }
}

/// About how much memory the rows of one solution take, with or without their boards and their
/// moves.
fn row_bytes(solution: &Answer, has_boards: bool, has_moves: bool) -> f64 {
    let Ok(board) = solution.board() else {
        return 0.0;
    };
    let Some(path) = solution.step_path() else {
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
    /// Refuses the solutions in `range` if the rows of any one would not fit in memory, as a case's
    /// rows are written together. `has_boards` says whether the rows show their boards, and `query`
    /// whether they show their moves.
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
                    work: "a row for each board of a solution".into(),
                    needed,
                    allowed,
                });
            }
        }
        Ok(())
    }

    /// Answers each of the boards from the `solutions` that they are on, which must have their
    /// moves.
    pub(crate) fn answer_steps<'b>(
        &self,
        step_boards: &'b StepBoards,
        solutions: &Answers,
        query: &Query,
        context: Context,
    ) -> Result<Answers<'b>> {
        blocks::answer_in_turn(&step_boards.boards, |answers, rows| {
            let block = answers.open_block(rows.clone(), 0);
            block.effort = query.effort;
            for row in rows.clone() {
                step_boards.answer_row(row, solutions, query, block);
            }
            if query.needs_all_optimal_paths() {
                let emit = &mut emit_nothing;
                self.follow_optimal_paths(answers, rows.clone(), &rows, query, context, emit)?;
            }
            Ok(())
        })
    }
}
