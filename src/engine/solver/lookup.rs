//! Answers from tables alone. Boards are looked up in small batches, so that their reads overlap.

use std::hint::select_unpredictable;

use super::Status;
use crate::base::cpu::accelerated;
use crate::engine::puzzle::{CloserMoves, Packed, Puzzle, Renaming, Step};
use crate::engine::search::{DistanceTable, MoveOrder, Perimeter, Table, Walker, walk};
use crate::engine::tables::{TableSet, TableStore};

/// How many boards have their reads in flight together.
const BATCH: usize = 64;
/// The same for walks through a complete table, where a batch shrinks as its nearer boards reach the
/// goal.
const WALKING_BATCH: usize = 256;

/// A board to look up. It must be solvable.
#[derive(Clone, Copy)]
pub(super) struct Request<'b> {
    pub(super) id: usize,
    /// The board, as the tables number its tiles. The path is given in those numbers too.
    pub(super) board: Packed,
    /// The case's puzzle, if it has other numbers. With several blanks they decide the canonical order.
    pub(super) own_goal: Option<&'b Puzzle>,
}

pub(super) struct Lookup<'a> {
    pub(super) store: &'a TableStore,
    pub(super) tables: &'a TableSet,
    pub(super) max_steps: u32,
    pub(super) with_moves: bool,
}

impl Lookup<'_> {
    /// Gives `found` each request's id, status, steps or lower bound, and path, in any order.
    /// Returns the requests that the tables do not settle.
    #[inline(always)]
    pub(super) fn run<'b>(
        &self,
        requests: &[Request<'b>],
        mut found: impl FnMut(usize, Status, u32, &[Step]),
    ) -> Vec<Request<'b>> {
        let perimeter = self.tables.perimeter.as_deref();

        match (
            &self.tables.complete,
            perimeter.filter(|perimeter| perimeter.settles_all(self.max_steps)),
            perimeter,
        ) {
            (Some(table), None, _) => self.in_table(table, requests, &mut found),
            (_, _, Some(perimeter)) => return self.in_perimeter(perimeter, requests, &mut found),
            _ => return requests.to_vec(),
        }
        Vec::new()
    }

    /// Whether a solvable board is at `depth`, given that it is there or two steps farther. `None`
    /// if the tables cannot tell.
    pub(super) fn is_at(&self, board: Packed, depth: u32) -> Option<bool> {
        if let Some(table) = &self.tables.complete {
            let viewed = table.through(&self.store.views[0]);
            return Some(viewed.is_at(&viewed.entry_of(|cell| board.at(cell)), depth));
        }
        let perimeter = self
            .tables
            .perimeter
            .as_ref()
            .filter(|perimeter| perimeter.radius() >= depth)?;
        Some(perimeter.is_at(&perimeter.probe(board), depth))
    }

    /// Whether a request's canonical order differs from that of the tables' puzzle.
    #[inline(always)]
    fn has_own_order(&self, request: &Request) -> bool {
        request.own_goal.is_some() && self.store.puzzle.blanks() > 1
    }

    #[inline(always)]
    fn in_perimeter<'b>(
        &self,
        perimeter: &Perimeter,
        requests: &[Request<'b>],
        found: &mut impl FnMut(usize, Status, u32, &[Step]),
    ) -> Vec<Request<'b>> {
        let (mut outside, mut walkers, mut paths) = (Vec::new(), Vec::new(), Paths::default());
        let (mut places, mut linked, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        let (mut probes, mut distances) = ([Default::default(); BATCH], [0; BATCH]);
        let (radius, max_steps, with_moves) = (perimeter.radius(), self.max_steps, self.with_moves);
        accelerated(
            #[inline(always)]
            || {
                for batch in requests.chunks(BATCH) {
                    for (probe, request) in probes.iter_mut().zip(batch) {
                        *probe = perimeter.probe(request.board);
                    }
                    probes[..batch.len()]
                        .iter()
                        .for_each(|probe| perimeter.prefetch(probe));
                    for (distance, &probe) in distances.iter_mut().zip(&probes[..batch.len()]) {
                        *distance = perimeter.distance(probe).unwrap_or(radius + 1);
                    }
                    for (at, request) in batch.iter().enumerate().take(BATCH) {
                        let (probe, steps) = (probes[at], distances[at]);
                        let is_within = steps <= max_steps;
                        if radius < max_steps && steps > radius {
                            outside.push(*request);
                        } else if !with_moves || !is_within {
                            found(
                                request.id,
                                select_unpredictable(is_within, Status::Solved, Status::OverLimit),
                                steps,
                                &[],
                            );
                        } else if self.tables.next_moves.is_some() && !self.has_own_order(request) {
                            places.push(perimeter.place(probe) as u32);
                            linked.push((request.id, steps));
                        } else {
                            walkers.push(Walker::new(at, request.board, steps, probe));
                        }
                    }
                    if let (Some(next_moves), Some(longest)) = (
                        &self.tables.next_moves,
                        linked.iter().map(|&(_, steps)| steps as usize).max(),
                    ) {
                        next_moves.follow(&mut places, longest, &mut moves);
                        for (at, (id, steps)) in linked.drain(..).enumerate() {
                            found(
                                id,
                                Status::Solved,
                                steps,
                                &moves[at * longest..][..steps as usize],
                            );
                        }
                        places.clear();
                    }
                    paths.walk_to_goal(self, perimeter, &mut walkers, batch, found);
                }
            },
        );
        outside
    }

    #[inline(always)]
    fn in_table(
        &self,
        table: &Table,
        requests: &[Request],
        found: &mut impl FnMut(usize, Status, u32, &[Step]),
    ) {
        let viewed = table.through(&self.store.views[0]);
        let shortcut = self
            .tables
            .perimeter
            .as_deref()
            .filter(|_| !self.with_moves);
        // Boards inside the perimeter need no walk at all.
        let outside = shortcut.map(|perimeter| self.in_perimeter(perimeter, requests, found));
        let (mut entries, mut walkers, mut paths) = (Vec::new(), Vec::new(), Paths::default());
        for batch in outside.as_deref().unwrap_or(requests).chunks(WALKING_BATCH) {
            accelerated(
                #[inline(always)]
                || {
                    for request in batch {
                        entries.push(viewed.entry_of(|cell| request.board.at(cell)));
                    }
                    entries.iter().for_each(|entry| viewed.prefetch(entry));
                    for (at, entry) in entries.drain(..).enumerate() {
                        walkers.push(Walker::new(
                            at,
                            batch[at].board,
                            viewed.depth_mod_4(&entry),
                            entry,
                        ));
                    }
                },
            );
            match shortcut {
                Some(perimeter) => {
                    self.walk_to_perimeter(&viewed, perimeter, &mut walkers, batch, found)
                }
                None => paths.walk_to_goal(self, &viewed, &mut walkers, batch, found),
            }
        }
    }

    /// Counts the steps to the edge of the perimeter. A walker knows its depth modulo 4, so only every
    /// fourth step can end there.
    fn walk_to_perimeter<T: DistanceTable>(
        &self,
        table: &T,
        perimeter: &Perimeter,
        walkers: &mut Vec<Walker<T::Entry>>,
        batch: &[Request],
        found: &mut impl FnMut(usize, Status, u32, &[Step]),
    ) {
        let (mut probes, closer) = (
            Vec::with_capacity(walkers.len()),
            CloserMoves::of(&self.store.puzzle),
        );
        while !walkers.is_empty() {
            walk(
                &self.store.puzzle,
                table,
                MoveOrder::CloserFirst(&closer),
                walkers,
                |depth| depth % 4 == perimeter.radius() % 4,
                |_, _| {},
            );
            accelerated(
                #[inline(always)]
                || {
                    probes.clear();
                    for walker in &*walkers {
                        probes.push(perimeter.probe(walker.board));
                    }
                    probes.iter().for_each(|probe| perimeter.prefetch(probe));
                    for (at, &probe) in probes.iter().enumerate().rev() {
                        if let Some(rest) = perimeter.distance(probe) {
                            let walker = walkers.swap_remove(at);
                            self.report(batch[walker.id].id, walker.steps + rest, &[], found);
                        }
                    }
                },
            );
        }
    }

    #[inline(always)]
    fn report(
        &self,
        id: usize,
        steps: u32,
        path: &[Step],
        found: &mut impl FnMut(usize, Status, u32, &[Step]),
    ) {
        if steps <= self.max_steps {
            found(id, Status::Solved, steps, path)
        } else {
            found(id, Status::OverLimit, steps, &[])
        }
    }
}

/// Scratch space for the paths of one batch.
#[derive(Default)]
struct Paths(Vec<Vec<Step>>);

impl Paths {
    /// Walks the walkers to the goal, and reports them. Their ids are indices in `batch`.
    #[inline(always)]
    fn walk_to_goal<T: DistanceTable>(
        &mut self,
        lookup: &Lookup,
        table: &T,
        walkers: &mut Vec<Walker<T::Entry>>,
        batch: &[Request],
        found: &mut impl FnMut(usize, Status, u32, &[Step]),
    ) {
        if walkers.is_empty() {
            return;
        }
        self.0.resize(batch.len(), Vec::new());
        let puzzle = &lookup.store.puzzle;
        let renamings = (lookup.with_moves
            && batch.iter().any(|request| lookup.has_own_order(request)))
        .then(|| {
            Vec::from_iter(
                batch
                    .iter()
                    .map(|request| Renaming::new(puzzle, request.own_goal.unwrap_or(puzzle))),
            )
        });
        let order = renamings
            .as_deref()
            .map_or(MoveOrder::Canonical, MoveOrder::Renamed);
        walk(
            puzzle,
            table,
            order,
            walkers,
            |_| false,
            |at, step| self.0[at].push(step.into()),
        );
        for walker in walkers.drain(..) {
            let path = &mut self.0[walker.id];
            lookup.report(
                batch[walker.id].id,
                walker.steps,
                if lookup.with_moves { path } else { &[] },
                found,
            );
            path.clear();
        }
    }
}
