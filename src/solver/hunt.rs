//! The cases that no table settles: search in rounds, with a chance of better tables before each.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::lookup::{Lookup, Request};
use super::{Solver, Status};
use crate::puzzle::{Packed, Replay, Step, narrow};
use crate::search::{Case, Outcome};
use crate::tables::{Demand, Kit, Shelf};
use crate::{Error, Event, Observer, Result};

/// A wave lasts as long as all search with the same tables before it, within these bounds: short
/// while the tables may be far too weak, and never so long that much waits to be written.
const WAVE_SECONDS: (f64, f64) = (0.001, 1.0);

/// The cases of one puzzle in a batch.
pub(super) struct Kind {
    pub(super) shelf: Arc<Shelf>,
    /// The tables that its pending cases were last looked up in.
    pub(super) kit: Arc<Kit>,
    /// How many cases that left, and how many of those are still open.
    left: usize,
    open: usize,
}

impl Kind {
    pub(super) fn new(shelf: Arc<Shelf>) -> Self {
        Self { kit: shelf.kit(), shelf, left: 0, open: 0 }
    }

    pub(super) fn lookup(&self, max_steps: u32, with_moves: bool) -> Lookup<'_> {
        Lookup { shelf: &self.shelf, kit: &self.kit, max_steps, with_moves }
    }
}

pub(super) struct Pending {
    /// The caller's name for it, its number for people, and its place among the kinds.
    pub(super) id: usize,
    pub(super) number: u64,
    pub(super) kind: usize,
    pub(super) case: Case,
}

pub(super) struct Hunt<'a> {
    pub(super) solver: &'a Solver,
    pub(super) observer: &'a dyn Observer,
    pub(super) kinds: &'a mut [Option<Kind>],
    pub(super) queue: VecDeque<Pending>,
    /// About how many more batches like this one are to come.
    pub(super) more: f64,
    pub(super) time_limit: Option<Duration>,
}

fn kind_of(kinds: &mut [Option<Kind>], kind: usize) -> &mut Kind {
    kinds[kind].as_mut().expect("only cases of searchable puzzles are pending")
}

impl Hunt<'_> {
    /// Counts the queue. Call it once that is filled.
    pub(super) fn begin(&mut self) {
        self.kinds.iter_mut().flatten().for_each(|kind| (kind.left, kind.open) = (0, 0));
        for pending in &self.queue {
            let kind = kind_of(self.kinds, pending.kind);
            (kind.left, kind.open) = (kind.left + 1, kind.open + 1);
        }
    }

    /// Takes the first case off the queue, if it has ended. Gives its status and its whole path.
    pub(super) fn pop_ended(&mut self) -> Result<Option<(Pending, Status, Vec<Step>)>> {
        let limit = self.time_limit.map_or(f64::INFINITY, |limit| limit.as_secs_f64());
        let has_ended = |first: &Pending| first.case.outcome.is_some() || first.case.seconds >= limit;
        if !self.queue.front().is_some_and(has_ended) {
            return Ok(None);
        }
        let Some(mut pending) = self.queue.pop_front() else { return Ok(None) };
        let (case, kind) = (&mut pending.case, kind_of(self.kinds, pending.kind));
        let (status, path) = match case.outcome.take() {
            Some(Outcome::Found(mut path)) if case.is_canonical => {
                let start = Vec::from_iter(case.tiles.iter().map(|&tile| u32::from(tile)));
                if path.len() < case.bound as usize {
                    let mut tiles = Vec::new();
                    Replay::end_of(&kind.shelf.puzzle, &start, &path, &mut tiles);
                    let rim = Request { id: 0, board: Packed::new(&narrow(&tiles)) };
                    kind.lookup(u32::MAX, true).run(&[rim], |_, _, _, rest| path.extend(rest));
                }
                if path.len() != case.bound as usize
                    || !Replay::default().solves(&kind.shelf.puzzle, &start, &path)
                {
                    let number = pending.number;
                    return Err(Error::Internal(format!(
                        "the moves found for case {number} do not solve it"
                    )));
                }
                (Status::Solved, path)
            }
            Some(Outcome::Found(_)) => (Status::Solved, Vec::new()),
            Some(Outcome::OverLimit) => (Status::OverLimit, Vec::new()),
            None => {
                kind.open -= 1;
                (Status::GaveUp, Vec::new())
            }
        };
        Ok(Some((pending, status, path)))
    }

    /// Makes some progress on the first case, and others of its puzzle. Returns whether there was one.
    pub(super) fn advance(&mut self) -> Result<bool> {
        let Some(first) = self.queue.front() else { return Ok(false) };
        let solver = self.solver;
        solver.crew.run(first.number, self.observer, || self.round())?;
        Ok(true)
    }

    fn round(&mut self) -> Result<()> {
        let Pending {
            kind: which,
            number,
            case: Case { bound, max_steps, is_long, is_canonical: with_moves, .. },
            ..
        } = self.queue[0];
        let (solver, observer, kind) = (self.solver, self.observer, kind_of(self.kinds, which));
        let demand = Demand { cases: kind.open as f64 + kind.left as f64 * self.more, max_steps, with_moves };
        if Arc::ptr_eq(&kind.kit, &kind.shelf.kit()) {
            kind.shelf.upgrade(demand, solver.cache.as_ref(), solver.free_memory(), observer)?;
        }
        if !Arc::ptr_eq(&kind.kit, &kind.shelf.kit()) {
            self.look_again(which);
            return Ok(());
        }
        let (start, threads) = (Instant::now(), solver.threads() as f64);
        let mut ended = 0;
        kind.shelf.search(&kind.kit, |searcher| {
            if is_long {
                let case = &mut self.queue[0].case;
                observer.notice(Event::Bound { case: number, steps: bound });
                let left =
                    self.time_limit.map(|limit| limit.saturating_sub(Duration::from_secs_f64(case.seconds)));
                searcher.deepen(case, left.and_then(|left| start.checked_add(left)), observer)?;
                ended = usize::from(case.outcome.is_some());
                return Ok(());
            }
            let length = Duration::from_secs_f64(
                (kind.shelf.booked() / threads).clamp(WAVE_SECONDS.0, WAVE_SECONDS.1),
            );
            let fresh = self
                .queue
                .iter_mut()
                .filter(|pending| pending.kind == which)
                .map(|pending| &mut pending.case);
            let mut fresh = fresh.filter(|case| case.outcome.is_none() && !case.is_long);
            ended =
                searcher.wave(&mut fresh, start + length.min(self.time_limit.unwrap_or(length)), observer);
            observer.check()
        })?;
        kind.open -= ended;
        kind.shelf.book(start.elapsed().as_secs_f64() * threads, ended, self.queue[0].case.bound);
        Ok(())
    }

    /// Looks one puzzle's open cases up in its new tables, and gives the rest a new start.
    fn look_again(&mut self, which: usize) {
        let kind = kind_of(self.kinds, which);
        kind.kit = kind.shelf.kit();
        let (mut requests, mut max_steps, mut with_moves) = (Vec::new(), 0, false);
        let open = self
            .queue
            .iter_mut()
            .enumerate()
            .filter(|(_, pending)| pending.kind == which && pending.case.outcome.is_none());
        for (id, Pending { case, .. }) in open {
            case.is_long = false;
            if kind.shelf.puzzle.is_packable() {
                requests.push(Request { id, board: Packed::new(&case.tiles) });
                (max_steps, with_moves) = (max_steps.max(case.max_steps), case.is_canonical);
            }
        }
        let mut ended = 0;
        let outside = kind.lookup(max_steps, with_moves).run(&requests, |id, status, steps, path| {
            let case = &mut self.queue[id].case;
            let is_solved = status == Status::Solved && steps <= case.max_steps;
            (case.bound, case.outcome) =
                (steps, Some(if is_solved { Outcome::Found(path.to_vec()) } else { Outcome::OverLimit }));
            ended += 1;
        });
        for (Request { id, .. }, ball) in outside.into_iter().zip(kind.kit.ball.iter().cycle()) {
            let case = &mut self.queue[id].case;
            case.bound = case.bound.max(ball.radius() + 1);
        }
        kind.open -= ended;
        kind.left = kind.left * kind.open / (kind.open + ended).max(1);
    }
}
