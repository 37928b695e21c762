//! The cases that no table settles. They are searched in rounds, and before each round the planner
//! may add a table.
//!
//! Tables *settle* a case if they answer it with no search. A *group* is the cases that share their
//! tables. Those number the tiles as one goal does, which may differ from a case's *own* numbers. A
//! *round* is a short spell of search. In it, each thread takes whole cases, unless the first case
//! has proved *long*: then all threads share that one. A case has *ended* once it has an outcome,
//! or is out of time.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::groups::{Group, Groups};
use super::lookup::Request;
use super::pending::{Ended, Pending};
use super::round::{GroupCost, Round};
use super::{Context, Solver, Status};
use crate::base::observer::Relay;
use crate::base::{Error, Result};
use crate::engine::puzzle::Packed;
use crate::engine::search::TimeBudget;
use crate::engine::tables::{Demand, SearchCost};

/// A round lasts as long as all search with the same tables before it, within these bounds. So it
/// is short while the tables may be far too weak, and little output ever waits for it.
const MIN_ROUND_SECONDS: f64 = 0.001;
const MAX_ROUND_SECONDS: f64 = 1.0;

/// Where a table counts against the time limit, it is expected to take at most the first share of
/// the time that its cases have left, and is given up after the second.
const PLANNED_TABLE_SHARE: f64 = 0.5;
const MAX_TABLE_SHARE: f64 = 0.75;

/// Whether the building of tables counts against the cases' time limits.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TableTime {
    Free,
    /// The cases that wait for a table share its time.
    Charged,
    /// It would, but a table has taken too long, so no more are tried.
    UsedUp,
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
    table_time: TableTime,
}

impl<'a> SearchQueue<'a> {
    pub(super) fn new(
        solver: &'a Solver,
        context: Context<'a>,
        groups: &Groups,
        cases: Vec<Pending<'a>>,
        table_time: TableTime,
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
            queued.open += usize::from(pending.case.outcome.is_none());
            queued.unsettled += 1;
        }
        Self {
            solver,
            context,
            groups: queued_groups,
            cases: cases.into(),
            table_time,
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
        if !self.cases.front()?.has_ended() {
            return None;
        }
        let pending = self.cases.pop_front()?;
        let index = pending.member.group;
        let queued = self.queued_group(index);
        // A case that ran out of time was still counted as having no outcome.
        queued.open -= usize::from(pending.case.outcome.is_none());
        queued.queued -= 1;
        let ended = pending.end(&queued.group);
        if queued.queued == 0 {
            self.groups.remove(&index);
        }
        Some(ended)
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
        let is_long = first.case.is_long || !first.case.is_open() || self.solver.shares_every_case;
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
            self.upgrade(index)?;
            is_new = self.queued_group(index).group.refresh();
        }
        if is_new {
            self.look_up_again(index);
        }
        Ok(is_new)
    }

    /// Adds the table that the planner wants for a group, if any, and if its cases have time for
    /// it.
    fn upgrade(&mut self, index: usize) -> Result<()> {
        let store = &self.groups[&index].group.store;
        let observer = self.context.observer;
        let mut demand = self.demand(index);
        match self.table_time {
            TableTime::Free => return self.solver.upgrade(store, demand, observer),
            TableTime::UsedUp => return Ok(()),
            TableTime::Charged => {}
        }

        let seconds_left: f64 = self.open_budgets(index).map(TimeBudget::seconds_left).sum();
        demand.max_price = PLANNED_TABLE_SHARE * seconds_left * self.solver.threads() as f64;
        let relay = Relay::new(observer, |_| true).stopping_after(MAX_TABLE_SHARE * seconds_left);
        let start = Instant::now();
        let outcome = self.solver.upgrade(store, demand, &relay);
        let share = (start.elapsed().as_secs_f64() / seconds_left).min(1.0);
        for time in self.open_budgets(index) {
            time.charge(Duration::from_secs_f64(share * time.seconds_left()));
        }
        if matches!(outcome, Err(Error::Interrupted)) {
            self.table_time = TableTime::UsedUp;
            return observer.check();
        }
        outcome
    }

    /// The time of each case of a group that is still to be searched.
    fn open_budgets(&self, index: usize) -> impl Iterator<Item = &TimeBudget> {
        self.cases
            .iter()
            .filter(move |pending| pending.member.group == index && pending.case.is_open())
            .map(|pending| &*pending.case.time)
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
            with_moves: first.wants_path,
            max_price: f64::INFINITY,
        }
    }

    /// How long the next round lasts: as long as the threads have searched with the first case's
    /// tables.
    fn round_seconds(&self) -> f64 {
        let first = &self.cases[0];
        let group = &self.groups[&first.member.group].group;
        let seconds = group.store.search_seconds() / self.solver.threads() as f64;
        seconds
            .min(first.schedule.max_round_seconds(&first.case))
            .clamp(MIN_ROUND_SECONDS, MAX_ROUND_SECONDS)
    }

    /// Gives the first case a turn on all threads.
    fn search_first(&mut self) -> Result<GroupCost> {
        let round_seconds = self.round_seconds();
        let first = &mut self.cases[0];
        let index = first.member.group;
        let group = &self.groups[&index].group;
        let seconds = first.take_turn(self.solver, group, round_seconds, self.context)?;
        let cost = SearchCost {
            seconds: seconds * self.solver.threads() as f64,
            finished: usize::from(first.case.outcome.is_some()),
            depth: first.case.bound,
        };
        Ok(GroupCost { group: index, cost })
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
        for (
            id,
            Pending {
                member,
                case,
                schedule,
                ..
            },
        ) in self.cases.iter_mut().enumerate()
        {
            if member.group != index || case.outcome.is_some() {
                continue;
            }
            case.is_long = case.stays_long();
            schedule.forget_proof();
            max_steps = max_steps.max(case.max_steps);
            with_moves |= case.wants_path;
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
            // The limit of the look-up may have been above the case's own.
            let path = (status == Status::Solved).then_some(path);
            self.cases[id].case.settle(steps, path);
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
