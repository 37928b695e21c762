//! The way of a batch through `solve`: rule, look-up, search, labels.

use std::ops::Range;

use super::hunt::{Hunt, Kind, Pending};
use super::lookup::Request;
use super::{Answers, Context, Emit, Query, Solver, Status, searchable};
use crate::Result;
use crate::cpu::accelerated;
use crate::puzzle::{Boards, Puzzle, narrow};
use crate::search::Case;
use crate::tables::Demand;

/// Cases taken at a time: it bounds the working memory, and the time between checks for a stop.
const BLOCK: usize = 1 << 14;

impl Solver {
    pub(crate) fn solve_in<'b>(
        &self,
        boards: &'b Boards,
        query: &Query,
        context: Context,
        emit: Emit,
    ) -> Result<Answers<'b>> {
        let mut answers = Answers::new(boards);
        answers.reserve(if query.moves { 16 } else { 0 });
        for start in (0..boards.len()).step_by(BLOCK) {
            context.observer.check()?;
            let block = start..boards.len().min(start + BLOCK);
            let to_come = context.batches_to_come * boards.len() as f64 + (boards.len() - block.end) as f64;
            let context = Context { batches_to_come: to_come / block.len() as f64, ..context };
            self.solve_block(&mut answers, block, query, context, emit)?;
        }
        Ok(answers)
    }

    /// The tables of each puzzle of a batch that can be searched.
    pub(super) fn kinds(&self, boards: &Boards) -> Vec<Option<Kind>> {
        boards
            .puzzles()
            .iter()
            .map(|puzzle| searchable(puzzle).ok().map(|()| Kind::new(self.shelf(puzzle))))
            .collect()
    }

    fn solve_block(
        &self,
        answers: &mut Answers,
        block: Range<usize>,
        query: &Query,
        context: Context,
        emit: Emit,
    ) -> Result<()> {
        let (boards, max_steps) = (answers.boards(), query.max_steps.unwrap_or(u32::MAX));
        let mut kinds = self.kinds(boards);
        let mut pending = Vec::new();
        for (which, requests) in sort_out(answers, block.clone()).into_iter().enumerate() {
            let Some(kind) = &mut kinds[which] else { continue };
            let demand = Demand {
                cases: requests.len() as f64 * (1.0 + context.batches_to_come),
                max_steps,
                with_moves: query.moves,
            };
            self.prepare(kind, demand, context)?;
            let open = kind.lookup(max_steps, query.moves).run(
                &requests,
                #[inline(always)]
                |index, status, steps, path| answers.set(index, status, Some(steps), path),
            );
            let bound = kind.kit.ball.as_ref().map_or(0, |ball| ball.radius() + 1);
            pending.extend(open.iter().filter_map(|&Request { id, .. }| {
                let case = Case::new(narrow(boards.case(id).ok()?.tiles), bound, max_steps, query.moves);
                Some(Pending { id, number: context.case(id), kind: which, case })
            }));
        }
        pending.sort_by_key(|pending| pending.id);

        let (observer, time_limit) = (context.observer, query.time_limit);
        let mut hunt = Hunt {
            solver: self,
            observer,
            kinds: &mut kinds,
            queue: pending.into(),
            more: context.batches_to_come,
            time_limit,
        };
        hunt.begin();
        let mut emitted = block.start;
        loop {
            while let Some((Pending { id, case, .. }, status, path)) = hunt.pop_ended()? {
                answers.set(id, status, Some(case.bound), &path);
                let details = answers.details(id);
                (details.nodes, details.seconds) = (case.nodes, case.seconds);
            }
            let ended = hunt.queue.front().map_or(block.end, |first| first.id);
            if query.best_moves || query.solutions {
                self.label(answers, emitted..ended, query, context, emit)?;
            } else if emitted < ended {
                emit(answers, emitted..ended)?;
            }
            emitted = ended;
            if !hunt.advance()? {
                return Ok(());
            }
        }
    }

    /// Gets the tables that pay without any search to speak for them: a first ball, or those that
    /// shorten walks.
    fn prepare(&self, kind: &mut Kind, demand: Demand, context: Context) -> Result<()> {
        let (shelf, cache) = (&kind.shelf, self.cache.as_ref());
        loop {
            let kit = shelf.kit();
            let applies =
                shelf.puzzle.is_packable() && (kit.ball.is_none() || kit.settles_all(demand.max_steps));
            if !applies || demand.cases == 0.0 || !shelf.wants_upgrade(demand, cache, self.free_memory()) {
                kind.kit = shelf.kit();
                return Ok(());
            }
            let upgrade = || shelf.upgrade(demand, cache, self.free_memory(), context.observer);
            self.crew.run(context.first_case, context.observer, upgrade)?;
        }
    }
}

/// Answers the unsolvable boards, and returns the others by puzzle.
fn sort_out(answers: &mut Answers, block: Range<usize>) -> Vec<Vec<Request>> {
    let boards = answers.boards();
    let mut requests = vec![Vec::new(); boards.puzzles().len()];
    requests.iter_mut().for_each(|requests| requests.reserve(block.len() / boards.puzzles().len()));
    let needs_no_test = Vec::from_iter(boards.puzzles().iter().map(Puzzle::is_always_solvable));
    accelerated(
        #[inline(always)]
        || {
            for id in block {
                let Ok(board) = boards.case(id) else { continue };
                if needs_no_test[board.puzzle_index] || board.puzzle.can_reach_goal(board.tiles) {
                    requests[board.puzzle_index].push(Request { id, board: board.packed });
                } else if searchable(board.puzzle).is_ok() {
                    answers.set(id, Status::Unsolvable, None, &[]);
                }
            }
        },
    );
    requests
}
