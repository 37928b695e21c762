//! Answers from tables alone, a group of boards at a time so that their reads overlap.

use std::hint::select_unpredictable;

use super::Status;
use crate::cpu::accelerated;
use crate::puzzle::{Compass, Packed, Step};
use crate::search::{Ball, Guide, Table, Walker, walk};
use crate::tables::{Kit, Shelf};

/// Boards whose reads are in flight together.
const GROUP: usize = 64;
/// The same for walks through a complete table, where the group dwindles as the near ones arrive.
const WALKING_GROUP: usize = 256;

/// A board to look up. It must be solvable.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub(super) id: usize,
    pub(super) board: Packed,
}

pub(super) struct Lookup<'a> {
    pub(super) shelf: &'a Shelf,
    pub(super) kit: &'a Kit,
    pub(super) max_steps: u32,
    pub(super) with_moves: bool,
}

impl Lookup<'_> {
    /// Gives `found` each request's id, status, steps or lower bound, and path, in any order.
    /// Returns the requests that the tables do not settle.
    #[inline(always)]
    pub(super) fn run(
        &self,
        requests: &[Request],
        mut found: impl FnMut(usize, Status, u32, &[Step]),
    ) -> Vec<Request> {
        let ball = self.kit.ball.as_deref();

        match (&self.kit.complete, ball.filter(|ball| ball.settles_all(self.max_steps)), ball) {
            (Some(table), None, _) => self.in_table(table, requests, &mut found),
            (_, _, Some(ball)) => return self.in_ball(ball, requests, &mut found),
            _ => return requests.to_vec(),
        }
        Vec::new()
    }

    /// Whether a solvable board is at `depth`, given that it is there or two steps farther. `None`
    /// if the tables cannot tell.
    pub(super) fn is_at(&self, board: Packed, depth: u32) -> Option<bool> {
        if let Some(table) = &self.kit.complete {
            let viewed = table.seen_by(&self.shelf.views[0]);
            return Some(viewed.is_at(&viewed.mark(|cell| board.at(cell)), depth));
        }
        let ball = self.kit.ball.as_ref().filter(|ball| ball.radius() >= depth)?;
        Some(ball.is_at(&ball.probe(board), depth))
    }

    #[inline(always)]
    fn in_ball(
        &self,
        ball: &Ball,
        requests: &[Request],
        found: &mut impl FnMut(usize, Status, u32, &[Step]),
    ) -> Vec<Request> {
        let (mut outside, mut walkers, mut paths) = (Vec::new(), Vec::new(), Paths::default());
        let (mut places, mut linked, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        let (mut probes, mut distances) = ([Default::default(); GROUP], [0; GROUP]);
        let (radius, max_steps, with_moves) = (ball.radius(), self.max_steps, self.with_moves);
        accelerated(
            #[inline(always)]
            || {
                for group in requests.chunks(GROUP) {
                    for (probe, request) in probes.iter_mut().zip(group) {
                        *probe = ball.probe(request.board);
                    }
                    probes[..group.len()].iter().for_each(|probe| ball.prefetch(probe));
                    for (distance, &probe) in distances.iter_mut().zip(&probes[..group.len()]) {
                        *distance = ball.distance(probe).unwrap_or(radius + 1);
                    }
                    for (at, request) in group.iter().enumerate().take(GROUP) {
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
                        } else if self.kit.links.is_some() {
                            places.push(ball.place(probe) as u32);
                            linked.push((request.id, steps));
                        } else {
                            walkers.push(Walker::new(at, request.board, steps, probe));
                        }
                    }
                    if let (Some(links), Some(longest)) =
                        (&self.kit.links, linked.iter().map(|&(_, steps)| steps as usize).max())
                    {
                        links.follow(&mut places, longest, &mut moves);
                        for (at, (id, steps)) in linked.drain(..).enumerate() {
                            found(id, Status::Solved, steps, &moves[at * longest..][..steps as usize]);
                        }
                        places.clear();
                    }
                    paths.walk_home(self, ball, &mut walkers, group, found);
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
        let viewed = table.seen_by(&self.shelf.views[0]);
        let shortcut = self.kit.ball.as_deref().filter(|_| !self.with_moves);
        // Boards inside the ball need no walk at all.
        let outside = shortcut.map(|ball| self.in_ball(ball, requests, found));
        let (mut marks, mut walkers, mut paths) = (Vec::new(), Vec::new(), Paths::default());
        for group in outside.as_deref().unwrap_or(requests).chunks(WALKING_GROUP) {
            accelerated(
                #[inline(always)]
                || {
                    for request in group {
                        marks.push(viewed.mark(|cell| request.board.at(cell)));
                    }
                    marks.iter().for_each(|mark| viewed.prefetch(mark));
                    for (at, mark) in marks.drain(..).enumerate() {
                        walkers.push(Walker::new(at, group[at].board, viewed.phase(&mark), mark));
                    }
                },
            );
            match shortcut {
                Some(ball) => self.walk_to_ball(&viewed, ball, &mut walkers, group, found),
                None => paths.walk_home(self, &viewed, &mut walkers, group, found),
            }
        }
    }

    /// Counts the steps to the ball's rim. A walker knows its depth modulo 4, so it can be there
    /// only at every fourth step.
    fn walk_to_ball<G: Guide>(
        &self,
        guide: &G,
        ball: &Ball,
        walkers: &mut Vec<Walker<G::Mark>>,
        group: &[Request],
        found: &mut impl FnMut(usize, Status, u32, &[Step]),
    ) {
        let (mut probes, compass) = (Vec::with_capacity(walkers.len()), Compass::of(&self.shelf.puzzle));
        while !walkers.is_empty() {
            walk(
                &self.shelf.puzzle,
                guide,
                Some(&compass),
                walkers,
                |depth| depth % 4 == ball.radius() % 4,
                |_, _| {},
            );
            accelerated(
                #[inline(always)]
                || {
                    probes.clear();
                    for walker in &*walkers {
                        probes.push(ball.probe(walker.board));
                    }
                    probes.iter().for_each(|probe| ball.prefetch(probe));
                    for (at, &probe) in probes.iter().enumerate().rev() {
                        if let Some(rest) = ball.distance(probe) {
                            let walker = walkers.swap_remove(at);
                            self.report(group[walker.id].id, walker.steps + rest, &[], found);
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

/// Room for the paths of one group.
#[derive(Default)]
struct Paths(Vec<Vec<Step>>);

impl Paths {
    /// Walks and reports the walkers, whose ids are places in `group`.
    #[inline(always)]
    fn walk_home<G: Guide>(
        &mut self,
        lookup: &Lookup,
        guide: &G,
        walkers: &mut Vec<Walker<G::Mark>>,
        group: &[Request],
        found: &mut impl FnMut(usize, Status, u32, &[Step]),
    ) {
        if walkers.is_empty() {
            return;
        }
        self.0.resize(group.len(), Vec::new());
        walk(&lookup.shelf.puzzle, guide, None, walkers, |_| false, |at, step| self.0[at].push(step.into()));
        for walker in walkers.drain(..) {
            let path = &mut self.0[walker.id];
            lookup.report(
                group[walker.id].id,
                walker.steps,
                if lookup.with_moves { path } else { &[] },
                found,
            );
            path.clear();
        }
    }
}
