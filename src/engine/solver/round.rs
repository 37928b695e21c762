//! A round of short searches, in which each thread takes one case at a time.
//!
//! A case is *open* while it has no outcome and has time left. It is *long* if a round has ended
//! before its search did, and all threads then share it later. A *group* is the cases that share
//! their tables.

use std::collections::VecDeque;
use std::collections::vec_deque::IterMut;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::groups::Group;
use super::pending::Pending;
use crate::base::Observer;
use crate::base::lanes::InstructionSet;
use crate::base::sync::lock;
use crate::engine::tables::SearchCost;

/// How long a case may go on once its round is over. After that, its work at the current bound is
/// lost.
const GRACE: Duration = Duration::from_millis(2);

/// What some searches of one group's cases have cost.
#[derive(Clone, Copy)]
pub(super) struct GroupCost {
    pub(super) group: usize,
    pub(super) cost: SearchCost,
}

/// What the threads of a round share.
pub(super) struct Round<'r, 'a> {
    /// The cases that no thread has come to yet.
    waiting: Mutex<IterMut<'r, Pending<'a>>>,
    /// After this, a thread that finishes a case starts no other.
    planned_end: Instant,
    /// When the round is over: at its planned end, or sooner if a thread runs out of cases.
    end: Mutex<Instant>,
    instructions: InstructionSet,
    observer: &'r dyn Observer,
}

impl<'r, 'a> Round<'r, 'a> {
    /// A round that starts now, and lasts for at most this many `seconds`.
    pub(super) fn new(
        cases: &'r mut VecDeque<Pending<'a>>,
        seconds: f64,
        instructions: InstructionSet,
        observer: &'r dyn Observer,
    ) -> Self {
        let planned_end = Instant::now() + Duration::from_secs_f64(seconds);
        Self {
            waiting: Mutex::new(cases.iter_mut()),
            planned_end,
            end: Mutex::new(planned_end),
            instructions,
            observer,
        }
    }

    /// Searches the cases in order on all threads of the pool, until the round is over. Those that
    /// are begun and not finished are marked as long. `group_at` gives the group with an index.
    pub(super) fn run<'g>(&self, group_at: impl Fn(usize) -> &'g Group + Sync) -> Vec<GroupCost> {
        rayon::broadcast(|_| self.search_on_this_thread(&group_at)).concat()
    }

    /// Searches one case after another, until the round is over or none is left. Returns the cost
    /// of each run of cases from one group.
    fn search_on_this_thread<'g>(&self, group_at: impl Fn(usize) -> &'g Group) -> Vec<GroupCost> {
        let should_stop = || self.is_past_grace() || self.observer.should_stop();
        let mut costs = Vec::new();
        let mut next = self.take_case();
        while let Some(first) = &next {
            // One search serves for as long as the cases are of the same group.
            let index = first.member.group;
            let group = group_at(index);
            let searcher = group.tables.searcher(group.puzzle(), self.instructions);
            let mut search = searcher.on_one_thread();
            let mut cost = SearchCost::default();
            while let Some(pending) = next.take_if(|pending| pending.member.group == index) {
                let case = &mut pending.case;
                cost.seconds += search(case, &should_stop);
                cost.finished += usize::from(case.outcome.is_some());
                cost.depth = case.bound;
                if Instant::now() <= self.planned_end && !self.observer.should_stop() {
                    next = self.take_case();
                }
            }
            costs.push(GroupCost { group: index, cost });
        }
        // This thread is idle from now on, so the round ends, and it can share a case in the next.
        let mut end = lock(&self.end);
        *end = Instant::now().min(*end);
        costs
    }

    /// The next open case that is not known to be long.
    fn take_case(&self) -> Option<&'r mut Pending<'a>> {
        lock(&self.waiting).find(|pending| !pending.case.is_long && pending.case.is_open())
    }

    /// Whether the round has been over for longer than [`GRACE`].
    fn is_past_grace(&self) -> bool {
        Instant::now() > *lock(&self.end) + GRACE
    }
}
