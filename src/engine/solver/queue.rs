//! The cases that no table settles. They are searched in rounds, and before each round the planner
//! may add a table.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::groups::{Group, Groups, Member};
use super::lookup::Request;
use super::upper_bound::UpperBound;
use super::{Context, Solver, Status};
use crate::base::observer::Relay;
use crate::base::sync::lock;
use crate::base::{Event, Result};
use crate::engine::puzzle::{Packed, Replay, Step, narrow};
use crate::engine::search::{Case, Outcome};
use crate::engine::tables::{Demand, SearchCost};

/// A round lasts as long as all search with the same tables before it, within these
/// bounds. So it is short while the tables may be far too weak, and little output ever waits for it.
const ROUND_SECONDS: (f64, f64) = (0.001, 1.0);
/// How long a case may go on once its round is over. After that, its work at the current bound is lost.
const GRACE: Duration = Duration::from_millis(2);

/// A case in the queue.
pub(super) struct Pending<'a> {
    /// The caller's name for it, and its number for people.
    pub(super) id: usize,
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
    /// How many of its cases are in the queue, and how many of those have no outcome.
    queued: usize,
    open: usize,
    /// About how many cases of a batch like this one its tables leave to search.
    unsettled: usize,
}

pub(super) struct SearchQueue<'a> {
    solver: &'a Solver,
    context: Context<'a>,
    /// A group is dropped with its last case, so that its tables can be freed.
    groups: HashMap<usize, QueuedGroup>,
    cases: VecDeque<Pending<'a>>,
    /// That of the first case.
    upper_bound: UpperBound,
}

impl<'a> SearchQueue<'a> {
    pub(super) fn new(
        solver: &'a Solver,
        context: Context<'a>,
        groups: &Groups,
        cases: Vec<Pending<'a>>,
    ) -> Self {
        let mut counts = vec![0; groups.list.len()];
        cases
            .iter()
            .for_each(|pending| counts[pending.member.group] += 1);
        let queued = counts
            .into_iter()
            .enumerate()
            .filter(|&(_, count)| count > 0)
            .map(|(index, count)| {
                (
                    index,
                    QueuedGroup {
                        group: groups.list[index].clone(),
                        queued: count,
                        open: count,
                        unsettled: count,
                    },
                )
            });
        Self {
            solver,
            context,
            groups: queued.collect(),
            cases: cases.into(),
            upper_bound: UpperBound::default(),
        }
    }

    pub(super) fn first_id(&self) -> Option<usize> {
        self.cases.front().map(|first| first.id)
    }

    /// Takes the first case off the queue, if it has ended.
    pub(super) fn pop_ended(&mut self) -> Option<Ended> {
        self.cases.front().filter(|first| !first.case.is_open())?;
        let Pending {
            id,
            member,
            mut case,
            ..
        } = self.cases.pop_front()?;
        let queued = self.groups.get_mut(&member.group)?;
        self.upper_bound = UpperBound::default();
        let (status, path) = match case.outcome.take() {
            Some(Outcome::Found(path)) if case.is_canonical => (
                Status::Solved,
                whole_path(&queued.group, member, &case, path),
            ),
            Some(Outcome::Found(_)) => (Status::Solved, Vec::new()),
            Some(Outcome::OverLimit) => (Status::OverLimit, Vec::new()),
            None => (Status::GaveUp, Vec::new()),
        };
        queued.open -= usize::from(status == Status::GaveUp);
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

    /// Makes some progress on the first case, and perhaps others. Returns false if there is none.
    pub(super) fn advance(&mut self) -> Result<bool> {
        let Some(first) = self.cases.front() else {
            return Ok(false);
        };
        let solver = self.solver;
        solver
            .pool
            .run(first.number, self.context.observer, || self.round())?;
        Ok(true)
    }

    fn round(&mut self) -> Result<()> {
        let first = &self.cases[0];
        let (first_group, is_long) = (
            first.member.group,
            first.case.is_long || self.solver.shares_every_case,
        );
        let mut has_new_tables = self.update_tables(first_group, true)?;
        if !is_long {
            for index in Vec::from_iter(self.groups.keys().copied()) {
                has_new_tables |= self.update_tables(index, false)?;
            }
        }
        if has_new_tables {
            return Ok(());
        }
        let costs = if is_long {
            vec![(first_group, self.search_first()?)]
        } else {
            self.search_many()
        };
        for (index, cost) in costs {
            let queued = self.queued_group(index);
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

    /// Gives a group the tables that another batch has added, or those that the planner now
    /// wants, and looks its cases up in them. Returns whether there were any.
    fn update_tables(&mut self, index: usize, is_first: bool) -> Result<bool> {
        let Case {
            max_steps,
            is_canonical: with_moves,
            ..
        } = self.cases[0].case;
        let (solver, context) = (self.solver, self.context);
        let QueuedGroup {
            group,
            open,
            unsettled,
            ..
        } = self.queued_group(index);
        let mut is_new = group.refresh();
        if !is_new && *open > 0 && (is_first || group.store.is_plan_due()) {
            let cases = *open as f64 + *unsettled as f64 * context.batches_to_come;
            solver.upgrade(
                &group.store,
                Demand {
                    cases,
                    max_steps,
                    with_moves,
                },
                context.observer,
            )?;
            is_new = group.refresh();
        }
        if is_new {
            self.look_up_again(index);
        }
        Ok(is_new)
    }

    /// The length of a round for the first case's tables.
    fn round_seconds(&self) -> f64 {
        let seconds = self.groups[&self.cases[0].member.group]
            .group
            .store
            .search_seconds();
        (seconds / self.solver.threads() as f64).clamp(ROUND_SECONDS.0, ROUND_SECONDS.1)
    }

    /// Searches the first case at its bound for a round, on all threads.
    fn search_first(&mut self) -> Result<SearchCost> {
        let (
            round_seconds,
            Context {
                observer, saved, ..
            },
        ) = (self.round_seconds(), self.context);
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
        if !case.is_canonical {
            let quiet = Relay::new(observer, |_| false);
            self.upper_bound
                .try_to_meet(group.puzzle(), case, self.solver.free_memory(), &quiet);
        }
        let before = case.time.seconds();
        if case.is_open() {
            group
                .tables
                .searcher(group.puzzle())
                .on_all_threads(case, round_seconds, observer)?;
            saved.inspect(|saved| saved.save(*number, group.puzzle(), case));
        }
        let seconds = (case.time.seconds() - before) * self.solver.threads() as f64;
        Ok(SearchCost {
            seconds,
            finished: case.outcome.is_some().into(),
            depth: case.bound,
        })
    }

    /// Searches cases of any group in order, one at a time on each thread, until the round is over.
    /// Those that are begun and not finished are marked as long. Returns what each group cost.
    fn search_many(&mut self) -> Vec<(usize, SearchCost)> {
        let (groups, observer) = (&self.groups, self.context.observer);
        let until = Instant::now() + Duration::from_secs_f64(self.round_seconds());
        let end = Mutex::new(until);
        let should_stop = || Instant::now() > *lock(&end) + GRACE || observer.should_stop();
        let waiting = Mutex::new(
            self.cases
                .iter_mut()
                .filter(|pending| !pending.case.is_long && pending.case.is_open()),
        );
        let costs = rayon::broadcast(|_| {
            let (mut next, mut costs) = (lock(&waiting).next(), Vec::new());
            while let Some(index) = next.as_ref().map(|pending| pending.member.group) {
                let group = &groups[&index].group;
                let searcher = group.tables.searcher(group.puzzle());
                let (mut search, mut cost) = (searcher.on_one_thread(), SearchCost::default());
                while let Some(Pending { case, .. }) =
                    next.take_if(|pending| pending.member.group == index)
                {
                    cost.seconds += search(case, &should_stop);
                    cost.finished += usize::from(case.outcome.is_some());
                    cost.depth = case.bound;
                    if Instant::now() <= until && !observer.should_stop() {
                        next = lock(&waiting).next();
                    }
                }
                costs.push((index, cost));
            }
            // This thread is idle from now on, so the round ends, and it can share a case in the next.
            let mut end = lock(&end);
            *end = Instant::now().min(*end);
            costs
        });
        costs.concat()
    }

    /// Looks a group's open cases up in its new tables, and gives the rest a new start.
    fn look_up_again(&mut self, index: usize) {
        let group = self.queued_group(index).group.clone();
        let (mut requests, mut max_steps, mut with_moves) = (Vec::new(), 0, false);
        for (id, Pending { member, case, .. }) in self.cases.iter_mut().enumerate() {
            if member.group == index && case.outcome.is_none() {
                case.is_long = !case.position.path.is_empty();
                (max_steps, with_moves) = (max_steps.max(case.max_steps), case.is_canonical);
                let board = group
                    .puzzle()
                    .is_packable()
                    .then(|| Packed::new(&case.tiles));
                requests.extend(board.map(|board| Request {
                    id,
                    board,
                    own_goal: member.own_goal,
                }));
            }
        }
        let outside =
            group
                .lookup(max_steps, with_moves)
                .run(&requests, |id, status, steps, path| {
                    let case = &mut self.cases[id].case;
                    let is_solved = status == Status::Solved && steps <= case.max_steps;
                    case.bound = steps;
                    case.outcome = Some(if is_solved {
                        Outcome::Found(path.to_vec())
                    } else {
                        Outcome::OverLimit
                    });
                });
        let bound = group
            .tables
            .perimeter
            .as_ref()
            .map_or(0, |perimeter| perimeter.radius() + 1);
        for request in &outside {
            let case = &mut self.cases[request.id].case;
            case.raise_to(bound);
        }
        let (queued, settled) = (self.queued_group(index), requests.len() - outside.len());
        queued.open -= settled;
        queued.unsettled = queued.unsettled * queued.open / (queued.open + settled).max(1);
    }
}

/// Completes a path that stops at the perimeter, and gives its tiles the case's own numbers.
fn whole_path(group: &Group, member: Member, case: &Case, mut path: Vec<Step>) -> Vec<Step> {
    if path.len() < case.bound as usize {
        let (start, mut end) = (
            Vec::from_iter(case.tiles.iter().map(|&tile| u32::from(tile))),
            Vec::new(),
        );
        Replay::end_of(group.puzzle(), &start, &path, &mut end);
        let request = Request {
            id: 0,
            board: Packed::new(&narrow(&end)),
            own_goal: member.own_goal,
        };
        group
            .lookup(u32::MAX, true)
            .run(&[request], |_, _, _, rest| path.extend(rest));
    }
    case.own_numbers
        .iter()
        .for_each(|renaming| renaming.apply_to(&mut path));
    path
}
