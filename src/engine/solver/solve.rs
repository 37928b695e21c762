//! Solves one block of cases: by the test of solvability, then by look-up, and then by search.

use std::ops::Range;

use super::answers::Block;
use super::groups::{Group, Groups, Member};
use super::lookup::Request;
use super::queue::{Ended, Pending, SearchQueue};
use super::{Answers, Context, Emit, Query, Solver, Status, searchable};
use crate::base::cpu::accelerated;
use crate::base::{Error, Result};
use crate::engine::puzzle::{Board, Boards, Replay};
use crate::engine::search::{Case, TimeBudget};
use crate::engine::tables::Demand;

impl Solver {
    pub(super) fn solve_block(
        &self,
        answers: &mut Answers,
        cases: Range<usize>,
        query: &Query,
        context: Context,
        emit: Emit,
    ) -> Result<()> {
        context.observer.check()?;
        if let Some(effort) = query.effort {
            return self.approximate_block(answers, cases, (query, effort), context, emit);
        }
        let boards = answers.boards();
        let context = context.narrowed(&(0..boards.len()), &cases);
        let block = answers.open_block(cases.clone(), if query.moves { 16 } else { 0 });
        let mut queue = self.look_up(boards, cases.clone(), block, query, context)?;
        let (mut emitted, mut replay) = (cases.start, Replay::default());
        loop {
            while let Some(Ended {
                id,
                case,
                status,
                path,
            }) = queue.pop_ended()
            {
                let is_solution = |board: Board| {
                    path.len() == case.bound as usize
                        && replay.solves(board.puzzle, board.tiles, &path)
                };
                if status == Status::Solved
                    && query.moves
                    && !boards.case(id).is_ok_and(is_solution)
                {
                    return Err(Error::not_a_solution(context.case(id)));
                }
                let block = answers.block_of(id);
                block.set(id, status, Some(case.bound), &path);
                let details = block.details_mut(id);
                (details.nodes, details.seconds) = (case.nodes, case.time.seconds());
            }
            let finished = emitted..queue.first_id().unwrap_or(cases.end);
            emitted = finished.end;
            if query.best_moves || query.solutions {
                self.follow_optimal_paths(answers, finished, &cases, query, context, emit)?;
            } else if !finished.is_empty() {
                emit(answers, finished)?;
            }
            if !queue.advance()? {
                return Ok(());
            }
        }
    }

    /// Answers the cases that need no search, and returns the others.
    fn look_up<'a>(
        &'a self,
        boards: &'a Boards,
        cases: Range<usize>,
        block: &mut Block,
        query: &Query,
        context: Context<'a>,
    ) -> Result<SearchQueue<'a>> {
        let (max_steps, with_moves) = (query.max_steps.unwrap_or(u32::MAX), query.moves);
        let (mut groups, mut pending) = (Groups::default(), Vec::new());
        for (index, requests) in self
            .sort_into_groups(boards, cases, block, &mut groups)
            .iter()
            .enumerate()
        {
            let group = &mut groups.list[index];
            let cases = requests.len() as f64 * (1.0 + context.batches_to_come);
            self.prepare(
                group,
                Demand {
                    cases,
                    max_steps,
                    with_moves,
                },
                context,
            )?;
            let open = group.lookup(max_steps, with_moves).run(
                requests,
                #[inline(always)]
                |id, status, steps, path| block.set(id, status, Some(steps), path),
            );
            for &Request { id, own_goal, .. } in requests.iter().filter(|_| with_moves) {
                if let Some(renaming) = (Member {
                    group: index,
                    own_goal,
                })
                .own_numbers(group)
                {
                    renaming.apply_to(block.path_mut(id));
                }
            }
            let bound = group
                .tables
                .perimeter
                .as_ref()
                .map_or(0, |perimeter| perimeter.radius() + 1);
            pending.extend(open.iter().filter_map(|&Request { id, own_goal, .. }| {
                let (member, time) = (
                    Member {
                        group: index,
                        own_goal,
                    },
                    TimeBudget::new(query.time_limit, 0.0),
                );
                let case = Case::new(
                    member.tiles(group, boards.case(id).ok()?),
                    bound,
                    max_steps,
                    time.into(),
                );
                let mut case = if with_moves {
                    member.with_moves(group, case)
                } else {
                    case
                };
                context
                    .saved
                    .inspect(|saved| saved.restore(context.case(id), group.puzzle(), &mut case));
                Some(Pending {
                    id,
                    number: context.case(id),
                    member,
                    case,
                })
            }));
        }
        pending.sort_by_key(|pending| pending.id);
        Ok(SearchQueue::new(self, context, &groups, pending))
    }

    /// Answers the unsolvable boards, and returns the others by group.
    fn sort_into_groups<'b>(
        &self,
        boards: &'b Boards,
        cases: Range<usize>,
        block: &mut Block,
        groups: &mut Groups,
    ) -> Vec<Vec<Request<'b>>> {
        let mut requests: Vec<Vec<Request>> = Vec::new();
        let expected = cases.len() / boards.puzzles().len().max(1);
        // What is known of the puzzle of the case before, which is most likely the next one's too.
        let (mut puzzle_index, mut member, mut is_always_solvable) = (usize::MAX, None, false);
        accelerated(
            #[inline(always)]
            || {
                for id in cases {
                    let Ok(board) = boards.case(id) else { continue };
                    if board.puzzle_index != puzzle_index {
                        puzzle_index = board.puzzle_index;
                        member = searchable(board.puzzle)
                            .ok()
                            .map(|()| groups.join(self, board.puzzle));
                        is_always_solvable = member.is_some() && board.puzzle.is_always_solvable();
                        requests.resize_with(groups.list.len(), || Vec::with_capacity(expected));
                    }
                    let Some(member) = &member else { continue };
                    if is_always_solvable || board.puzzle.can_reach_goal(board.tiles) {
                        requests[member.group].push(member.request(groups, id, board));
                    } else {
                        block.set(id, Status::Unsolvable, None, &[]);
                    }
                }
            },
        );
        requests
    }

    /// Adds the tables that pay before any search is measured: a first perimeter, or those that
    /// shorten walks.
    fn prepare(&self, group: &mut Group, demand: Demand, context: Context) -> Result<()> {
        while self.plans_tables && group.puzzle().is_packable() && demand.cases > 0.0 {
            group.refresh();
            let Group { store, tables } = &*group;
            let applies = tables.perimeter.is_none() || tables.settles_all(demand.max_steps);
            if !applies
                || store
                    .plan(demand, self.cache.as_ref(), self.free_memory())
                    .is_none()
            {
                break;
            }
            self.pool.run(context.first_case, context.observer, || {
                self.upgrade(store, demand, context.observer)
            })?;
        }
        group.refresh();
        Ok(())
    }
}
