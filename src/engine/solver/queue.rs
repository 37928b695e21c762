//! The cases that no table settles. They are searched in rounds, and before each round the planner
//! may add a table.
//!
//! Tables *settle* a case if they answer it with no search. A *group* is the cases that share their
//! tables. Those number the tiles as one goal does, which may differ from a case's *own* numbers. A
//! *round* is a short spell of search. In it, each thread takes whole cases, unless the first case
//! has proved *long*: then all threads share that one. A case has *ended* once it has an outcome,
//! or is out of time.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::groups::{Group, Groups, Member};
use super::lookup::Request;
use super::round::{GroupCost, Round};
use super::upper_bound::UpperBound;
use super::{Context, Solver, Status};
use crate::base::observer::Relay;
use crate::base::{Event, Result};
use crate::engine::puzzle::{Packed, Replay, Step};
use crate::engine::search::{Case, Outcome};
use crate::engine::tables::{Demand, SearchCost};

/// A round lasts as long as all search with the same tables before it, within these bounds. So it
/// is short while the tables may be far too weak, and little output ever waits for it.
const MIN_ROUND_SECONDS: f64 = 0.001;
const MAX_ROUND_SECONDS: f64 = 1.0;

/// A case in the queue.
pub(super) struct Pending<'a> {
    /// The caller's name for it.
    pub(super) id: usize,
    /// The number, for people, of the case that it is searched for.
    pub(super) number: u64,
    pub(super) member: Member<'a>,
    pub(super) case: Case,
}

/// A case that has left the queue.
pub(super) struct Ended {
    pub(super) id: usize,
    pub(super) case: Case,
    pub(super) status: Status,
    /// The canonical path in the case's own tile numbers, if one was asked for and found.
    pub(super) path: Vec<Step>,
}

/// A group with cases in the queue.
struct QueuedGroup {
    group: Group,
    /// How many of its cases are in the queue.
    queued: usize,
    /// How many of its cases in the queue have no outcome.
    open: usize,
    /// About how many of its cases in a batch like this one its current tables leave to search.
    unsettled: usize,
}

/// When the planner is asked for a group's next table.
#[derive(Clone, Copy)]
enum Planning {
    Always,
    /// Only if there has been enough search since it was last asked.
    IfDue,
}

/// Cases that wait for a search. They leave in the order in which they came.
pub(super) struct SearchQueue<'a> {
    solver: &'a Solver,
    context: Context<'a>,
    /// A group is dropped with its last case, so that its tables can be freed.
    groups: HashMap<usize, QueuedGroup>,
    cases: VecDeque<Pending<'a>>,
    /// The shortest solution that a beam has found for the first case.
    upper_bound: UpperBound,
}

impl<'a> SearchQueue<'a> {
    pub(super) fn new(
        solver: &'a Solver,
        context: Context<'a>,
        groups: &Groups,
        cases: Vec<Pending<'a>>,
    ) -> Self {
        let mut queued_groups = HashMap::default();
        for pending in &cases {
            let index = pending.member.group;
            let queued = queued_groups.entry(index).or_insert_with(|| QueuedGroup {
                group: groups.list[index].clone(),
                queued: 0,
                open: 0,
                unsettled: 0,
            });
            queued.queued += 1;
            queued.open += 1;
            queued.unsettled += 1;
        }
        Self {
            solver,
            context,
            groups: queued_groups,
            cases: cases.into(),
            upper_bound: UpperBound::default(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.cases.is_empty()
    }

    pub(super) fn first_id(&self) -> Option<usize> {
        self.cases.front().map(|first| first.id)
    }

    /// Takes the first case off the queue, if it has ended.
    pub(super) fn pop_ended(&mut self) -> Option<Ended> {
        if self.cases.front()?.case.is_open() {
            return None;
        }
        let Pending {
            id,
            member,
            mut case,
            ..
        } = self.cases.pop_front()?;
        self.upper_bound = UpperBound::default();
        let queued = self.queued_group(member.group);
        let mut path = Vec::new();
        let status = match case.outcome.take() {
            Some(Outcome::Found(path_start)) => {
                if case.is_canonical {
                    path = whole_path(&queued.group, member, &case, path_start);
                }
                Status::Solved
            }
            Some(Outcome::OverLimit) => Status::OverLimit,
            // It ran out of time, so it was still counted as having no outcome.
            None => {
                queued.open -= 1;
                Status::GaveUp
            }
        };
        queued.queued -= 1;
        if queued.queued == 0 {
            self.groups.remove(&member.group);
        }
        Some(Ended {
            id,
            case,
            status,
            path,
        })
    }

    /// Makes some progress on the first case, and perhaps others. The queue must not be empty.
    pub(super) fn advance(&mut self) -> Result<()> {
        let pool = &self.solver.pool;
        let number = self.cases[0].number;
        pool.run(number, self.context.observer, || self.upgrade_or_search())
    }

    /// Adds the tables that are due, or else searches for one round.
    fn upgrade_or_search(&mut self) -> Result<()> {
        let first = &self.cases[0];
        let first_group = first.member.group;
        let is_long = first.case.is_long || self.solver.shares_every_case;
        let mut has_new_tables = self.update_tables(first_group, Planning::Always)?;
        // A round of short searches may take cases of any group.
        if !is_long {
            let indices: Vec<usize> = self.groups.keys().copied().collect();
            for index in indices {
                has_new_tables |= self.update_tables(index, Planning::IfDue)?;
            }
        }
        if has_new_tables {
            return Ok(());
        }

        let costs = if is_long {
            vec![self.search_first()?]
        } else {
            self.search_many()
        };
        for GroupCost { group, cost } in costs {
            let queued = self.queued_group(group);
            queued.open -= cost.finished;
            queued.group.store.record(cost);
        }
        self.context.observer.check()
    }

    fn queued_group(&mut self, index: usize) -> &mut QueuedGroup {
        self.groups
            .get_mut(&index)
            .expect("a group stays for as long as its cases")
    }

    /// Gives a group the tables that another batch has added, or those that the planner now wants,
    /// and looks its cases up in them. Returns whether it got any new tables.
    fn update_tables(&mut self, index: usize, planning: Planning) -> Result<bool> {
        let mut is_new = self.queued_group(index).group.refresh();
        if !is_new && self.should_plan(index, planning) {
            let store = &self.groups[&index].group.store;
            self.solver
                .upgrade(store, self.demand(index), self.context.observer)?;
            is_new = self.queued_group(index).group.refresh();
        }
        if is_new {
            self.look_up_again(index);
        }
        Ok(is_new)
    }

    /// Whether to ask the planner for a group's next table.
    fn should_plan(&self, index: usize, planning: Planning) -> bool {
        let queued = &self.groups[&index];
        if queued.open == 0 {
            return false;
        }
        match planning {
            Planning::Always => true,
            Planning::IfDue => queued.group.store.is_plan_due(),
        }
    }

    /// What this batch, and those that are to come, still want of a group.
    fn demand(&self, index: usize) -> Demand {
        let queued = &self.groups[&index];
        let first = &self.cases[0].case;
        Demand {
            cases: queued.open as f64 + queued.unsettled as f64 * self.context.batches_to_come,
            max_steps: first.max_steps,
            with_moves: first.is_canonical,
        }
    }

    /// How long the next round lasts: as long as the threads have searched with the first case's
    /// tables.
    fn round_seconds(&self) -> f64 {
        let group = &self.groups[&self.cases[0].member.group].group;
        let seconds = group.store.search_seconds() / self.solver.threads() as f64;
        seconds.clamp(MIN_ROUND_SECONDS, MAX_ROUND_SECONDS)
    }

    /// Searches the first case at its bound for a round, on all threads.
    fn search_first(&mut self) -> Result<GroupCost> {
        let round_seconds = self.round_seconds();
        let observer = self.context.observer;
        let Pending {
            number,
            member,
            case,
            ..
        } = &mut self.cases[0];
        let group = &self.groups[&member.group].group;
        observer.notice(Event::Bound {
            case: *number,
            steps: case.bound,
            share: case.position.share(),
        });
        // If only the length is wanted, any solution that meets the bound will do.
        if !case.is_canonical {
            // The beam reports no progress of its own.
            let quiet = Relay::new(observer, |_| false);
            let memory = self.solver.free_memory();
            self.upper_bound
                .try_to_meet(group.puzzle(), case, memory, &quiet);
        }

        let seconds_before = case.time.seconds();
        if case.is_open() {
            let searcher = group
                .tables
                .searcher(group.puzzle(), self.solver.instructions);
            searcher.on_all_threads(case, round_seconds, observer)?;
            if let Some(saved) = self.context.saved {
                saved.save(*number, group.puzzle(), case);
            }
        }
        let cost = SearchCost {
            seconds: (case.time.seconds() - seconds_before) * self.solver.threads() as f64,
            finished: usize::from(case.outcome.is_some()),
            depth: case.bound,
        };
        Ok(GroupCost {
            group: member.group,
            cost,
        })
    }

    /// Searches short cases of any group for a round, one at a time on each thread.
    fn search_many(&mut self) -> Vec<GroupCost> {
        let seconds = self.round_seconds();
        let groups = &self.groups;
        let round = Round::new(
            &mut self.cases,
            seconds,
            self.solver.instructions,
            self.context.observer,
        );
        round.run(|index| &groups[&index].group)
    }

    /// Looks up, in a group's new tables, each of its cases that has no outcome. Those that are
    /// still not settled take the lower bound that the tables give.
    fn look_up_again(&mut self, index: usize) {
        let group = self.queued_group(index).group.clone();
        // The id of each request is its case's place in the queue.
        let mut requests = Vec::new();
        let mut max_steps = 0;
        let mut with_moves = false;
        for (id, Pending { member, case, .. }) in self.cases.iter_mut().enumerate() {
            if member.group != index || case.outcome.is_some() {
                continue;
            }
            case.is_long = case.stays_long();
            max_steps = max_steps.max(case.max_steps);
            with_moves = case.is_canonical;
            if group.puzzle().is_packable() {
                requests.push(Request {
                    id,
                    board: Packed::new(&case.tiles),
                    own_goal: member.own_goal,
                });
            }
        }

        let lookup = group.lookup(max_steps, with_moves);
        let unsettled = lookup.run(&requests, |id, status, steps, path| {
            settle(&mut self.cases[id].case, status, steps, path);
        });
        for request in &unsettled {
            let case = &mut self.cases[request.id].case;
            case.raise_to(group.tables.least_unsettled_depth());
        }

        // The new tables will settle about the same share of later batches.
        let queued = self.queued_group(index);
        let open_before = queued.open;
        queued.open -= requests.len() - unsettled.len();
        queued.unsettled = queued.unsettled * queued.open / open_before.max(1);
    }
}

/// Gives a case the outcome of a look-up, whose limit on steps may have been above the case's own.
fn settle(case: &mut Case, status: Status, steps: u32, path: &[Step]) {
    case.bound = steps;
    if status == Status::Solved && steps <= case.max_steps {
        case.outcome = Some(Outcome::Found(path.to_vec()));
    } else {
        case.outcome = Some(Outcome::OverLimit);
    }
}

/// The whole solution of a case, in the case's own tile numbers. The `path` that a search finds may
/// stop where it enters the perimeter, and the rest is then looked up.
fn whole_path(group: &Group, member: Member, case: &Case, mut path: Vec<Step>) -> Vec<Step> {
    if path.len() < case.bound as usize {
        let start: Vec<u32> = case.tiles.iter().map(|&tile| tile.into()).collect();
        let mut end = Vec::new();
        Replay::end_of(group.puzzle(), &start, &path, &mut end);
        let request = Request {
            id: 0,
            board: Packed::new(&end),
            own_goal: member.own_goal,
        };
        let lookup = group.lookup(u32::MAX, true);
        lookup.run(&[request], |_, _, _, rest| path.extend(rest));
    }
    if let Some(renaming) = &case.own_numbers {
        renaming.apply_to(&mut path);
    }
    path
}
