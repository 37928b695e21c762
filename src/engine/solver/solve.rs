//! Solves one block of cases: by the test of solvability, then by look-up, and then by search.
//!
//! A *block* is some consecutive cases of a batch, and a case's `id` is its index in the batch. A
//! *group* is the cases that share their tables. Those tables number the tiles as one goal does,
//! and a case whose *own goal* numbers them otherwise is renamed. Tables *settle* a case if they
//! answer it with no search. To *emit* cases is to hand them to the caller as finished.

use std::ops::Range;
use std::sync::Arc;

use super::answers::Block;
use super::approximate::Approximation;
use super::groups::{Group, Groups, Member};
use super::lookup::Request;
use super::pending::{Ended, Pending};
use super::queue::{SearchQueue, TableTime};
use super::sizes::is_searchable;
use super::{Answers, Context, Emit, Query, Solver, Status};
use crate::base::cpu::accelerated;
use crate::base::error::OptionsError;
use crate::base::{Error, Result};
use crate::engine::puzzle::{Boards, Metric, Puzzle, Replay};
use crate::engine::search::{Case, TimeBudget};
use crate::engine::tables::Demand;

/// A block starts with room for a path of this many moves for each case.
const EXPECTED_STEPS: usize = 16;

/// The optimal solving of one block.
struct OptimalSolving<'a> {
    solver: &'a Solver,
    boards: &'a Boards,
    query: &'a Query,
    context: Context<'a>,
}

impl Solver {
    /// Answers the `cases` of one block, and emits them in order as they are finished.
    pub(super) fn solve_block(
        &self,
        answers: &mut Answers,
        cases: Range<usize>,
        query: &Query,
        context: Context,
        emit: Emit,
    ) -> Result<()> {
        context.observer.check()?;
        let solver = self;
        let boards = answers.boards();
        for puzzle in boards.puzzles() {
            query.check_for(puzzle)?;
        }
        let is_multi = |puzzle: &Puzzle| puzzle.metric() == Metric::Multi;
        if boards.has_solutions() && boards.puzzles().iter().any(is_multi) {
            let what = "a solution to start from".into();
            return Err(OptionsError::NotInMultiTileMetric { what }.into());
        }
        let expected_steps = if query.moves { EXPECTED_STEPS } else { 0 };
        answers.open_block(cases.clone(), expected_steps).effort = query.effort;
        let mut rest = cases;
        while !rest.is_empty() {
            let (cases, is_approximate) = first_alike(boards, rest.clone(), query);
            rest.start = cases.end;
            let context = context.narrowed(&(0..boards.len()), &cases);
            if is_approximate {
                let approximation = Approximation {
                    solver,
                    boards,
                    query,
                    context,
                };
                approximation.run(answers, cases, emit)?;
            } else {
                let solving = OptimalSolving {
                    solver,
                    boards,
                    query,
                    context,
                };
                solving.run(answers, cases, emit)?;
            }
        }
        Ok(())
    }
}

/// As many of the first `cases` as are answered in the same way, and whether that is by the
/// approximate search alone. So are all cases with a fixed effort, and those that are too large for
/// a proof but are to get the best answer in their time.
fn first_alike(boards: &Boards, cases: Range<usize>, query: &Query) -> (Range<usize>, bool) {
    if query.fixed_effort().is_some() {
        return (cases, true);
    }
    if !query.is_anytime && !boards.has_solutions() {
        return (cases, false);
    }
    let is_approximate = |id| {
        let is_too_large = boards
            .case(id)
            .is_ok_and(|board| !is_searchable(board.puzzle));
        is_too_large && (query.is_anytime || boards.solution(id).is_some())
    };
    let is_first_approximate = is_approximate(cases.start);
    let first_other = cases
        .clone()
        .find(|&id| is_approximate(id) != is_first_approximate);
    (
        cases.start..first_other.unwrap_or(cases.end),
        is_first_approximate,
    )
}

impl<'a> OptimalSolving<'a> {
    /// Looks the `cases` up, and searches the rest. After each round of search, it emits the cases
    /// before the first that is still in the queue.
    fn run(&self, answers: &mut Answers, cases: Range<usize>, emit: Emit) -> Result<()> {
        let solver = self.solver;
        let query = self.query;
        let context = self.context;
        let mut queue = self.look_up(cases.clone(), answers.block_of(cases.start))?;
        let mut emitted = cases.start;
        let mut replay = Replay::default();
        loop {
            while let Some(ended) = queue.pop_ended() {
                self.record(&ended, answers.block_of(ended.id), &mut replay)?;
            }
            let finished = emitted..queue.first_id().unwrap_or(cases.end);
            emitted = finished.end;
            // `follow_optimal_paths` emits the cases itself, once it has added to their answers.
            if query.needs_all_optimal_paths() {
                solver.follow_optimal_paths(answers, finished, &cases, query, context, emit)?;
            } else if !finished.is_empty() {
                emit(answers, finished)?;
            }
            if queue.is_empty() {
                return Ok(());
            }
            queue.advance()?;
        }
    }

    /// Records a case whose search has ended. Its moves are replayed first, if they were asked for.
    fn record(&self, ended: &Ended, block: &mut Block, replay: &mut Replay) -> Result<()> {
        let Ended {
            id,
            case,
            status,
            steps,
            path,
        } = ended;
        if status.has_solution() && self.query.moves {
            let is_solution = self.boards.case(*id).is_ok_and(|board| {
                let has_right_length = board.puzzle.metric().count(path) == *steps;
                has_right_length && replay.solves(board.puzzle, board.tiles, path)
            });
            if !is_solution {
                return Err(Error::not_a_solution(self.context.case(*id)));
            }
        }
        block.set(*id, *status, Some(*steps), path);
        let details = block.details_mut(*id);
        details.lower_bound = case.bound;
        details.nodes = case.nodes;
        details.seconds = case.time.seconds();
        Ok(())
    }

    /// Answers the cases that need no search, and returns the others.
    fn look_up(&self, cases: Range<usize>, block: &mut Block) -> Result<SearchQueue<'a>> {
        let mut groups = Groups::default();
        let requests_by_group = self.sort_into_groups(cases, block, &mut groups);
        let mut pending = Vec::new();
        for (index, requests) in requests_by_group.iter().enumerate() {
            let group = &mut groups.list[index];
            self.add_first_tables(group, requests.len())?;
            for request in self.look_up_in_group(group, requests, block) {
                let member = Member {
                    group: index,
                    own_goal: request.own_goal,
                };
                pending.push(self.begin_search(request.id, member, group));
            }
        }
        pending.sort_by_key(|pending| pending.id);
        let table_time = if self.query.is_anytime {
            TableTime::Charged
        } else {
            TableTime::Free
        };
        Ok(SearchQueue::new(
            self.solver,
            self.context,
            &groups,
            pending,
            table_time,
        ))
    }

    /// Answers the unsolvable boards, and returns a list of requests to look up for each group. A
    /// case that is no board, or is too large to search, keeps the status `Invalid` that it starts
    /// with.
    fn sort_into_groups(
        &self,
        cases: Range<usize>,
        block: &mut Block,
        groups: &mut Groups,
    ) -> Vec<Vec<Request<'a>>> {
        let boards = self.boards;
        let mut requests: Vec<Vec<Request>> = Vec::new();
        let expected = cases.len() / boards.puzzles().len().max(1);
        // These describe the puzzle of the case before, which is most likely the next one's too.
        // `member` is `None` if that puzzle is too large to search.
        let mut puzzle_index = usize::MAX;
        let mut member = None;
        let mut is_always_solvable = false;
        accelerated(
            #[inline(always)]
            || {
                for id in cases {
                    let Ok(board) = boards.case(id) else { continue };
                    if board.puzzle_index != puzzle_index {
                        puzzle_index = board.puzzle_index;
                        member = None;
                        if is_searchable(board.puzzle) {
                            member = Some(groups.join(self.solver, board.puzzle));
                            is_always_solvable = board.puzzle.is_always_solvable();
                            // A new group gets an empty list.
                            requests
                                .resize_with(groups.list.len(), || Vec::with_capacity(expected));
                        }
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

    /// Gives a group with this many `cases` in the block the tables that pay before any search is
    /// measured: a first perimeter, or those that make look-ups faster.
    fn add_first_tables(&self, group: &mut Group, cases: usize) -> Result<()> {
        let solver = self.solver;
        let context = self.context;
        let demand = Demand {
            cases: cases as f64 * (1.0 + context.batches_to_come),
            max_steps: self.query.step_limit(),
            with_moves: self.query.moves,
            max_price: f64::INFINITY,
        };
        group.refresh();
        while self.wants_table_before_search(group, demand) {
            solver.pool.run(context.first_case, context.observer, || {
                solver.upgrade(&group.store, demand, context.observer)
            })?;
            group.refresh();
        }
        // Another batch may have added a table while the planner was being asked.
        group.refresh();
        Ok(())
    }

    /// Whether the planner has a table for a group that does not depend on the cost of search.
    fn wants_table_before_search(&self, group: &Group, demand: Demand) -> bool {
        let solver = self.solver;
        let has_look_ups = group.puzzle().is_packable() && demand.cases > 0.0;
        if !solver.plans_tables || !has_look_ups {
            return false;
        }
        let Group { store, tables } = group;
        // Any further table would be for the sake of search, so the search queue asks for it.
        if tables.perimeter.is_some() && !tables.settles_all(demand.max_steps) {
            return false;
        }
        let upgrade = store.plan(demand, solver.cache.as_ref(), solver.free_memory());
        upgrade.is_some()
    }

    /// Answers the requests that a group's tables settle, and returns the others.
    fn look_up_in_group(
        &self,
        group: &Group,
        requests: &[Request<'a>],
        block: &mut Block,
    ) -> Vec<Request<'a>> {
        let lookup = group.lookup(self.query.step_limit(), self.query.moves);
        let unsettled = lookup.run(
            requests,
            #[inline(always)]
            |id, status, steps, path| block.set(id, status, Some(steps), path),
        );
        // The paths are in the group's tile numbers, and are renamed to those of each case.
        if self.query.moves {
            for request in requests {
                if let Some(own_goal) = request.own_goal {
                    let renaming = group.renaming_to(own_goal);
                    renaming.apply_to(block.path_mut(request.id));
                }
            }
        }
        unsettled
    }

    /// The search for a valid case that its group's tables do not settle. It goes on from a saved
    /// position, if there is one.
    fn begin_search(&self, id: usize, member: Member<'a>, group: &Group) -> Pending<'a> {
        let board = self
            .boards
            .case(id)
            .expect("only a valid board is looked up");
        let mut case = Case::new(
            member.tiles(group, board),
            group.tables.least_unsettled_depth(),
            self.query.step_limit(),
            Arc::new(TimeBudget::new(self.query.time_limit, 0.0)),
        );
        if self.query.moves {
            // The canonical order is that of the case's own tile numbers.
            case.wants_path = true;
            case.is_canonical = self.query.effort.is_none();
            case.own_numbers = member.own_numbers(group).map(Box::new);
        }
        let number = self.context.case(id);
        if let Some(saved) = self.context.saved {
            saved.restore(number, group.puzzle(), &mut case);
        }
        let mut pending = Pending::new(id, number, member, case);
        let known = self.boards.solution(id);
        if self.query.is_anytime || known.is_some() {
            pending.make_anytime(group, known);
        }
        pending
    }
}
