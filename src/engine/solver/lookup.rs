//! Answers from tables alone.
//!
//! The *perimeter* has the distance of each board near the goal. A *complete table* has every
//! board, but only its distance modulo 4. A *walk* steps from a board to ever nearer neighbours in
//! either table, which gives its moves and its distance. The perimeter may also have a table of
//! *next moves*, which saves the walk. A puzzle with repeated tiles, or in the multi-tile metric,
//! may have a table of *colours* instead, which has whole distances. Tables *settle* a request if they answer it with no search.
//!
//! A *batch* here is a few requests that are looked up together, so that their reads overlap. A
//! request's *own* tile numbers are those of its case's goal, which may differ from the tables'.

use std::hint::select_unpredictable;

use super::Status;
use crate::base::cpu::accelerated;
use crate::engine::puzzle::{CloserMoves, Packed, Puzzle, Renaming, Slide, Step};
use crate::engine::search::{
    ColourTables, DistanceTable, MoveOrder, NextMoves, Perimeter, Table, Walker, walk,
};
use crate::engine::tables::{TableSet, TableStore};

/// How many boards have their reads in flight together.
const BATCH: usize = 64;
/// How many boards start to walk through a complete table together. Such a batch shrinks as its
/// nearer boards reach the goal.
const WALKING_BATCH: usize = 256;

/// A board to look up. It must be solvable.
#[derive(Clone, Copy)]
pub(super) struct Request<'b> {
    /// The caller's name for it.
    pub(super) id: usize,
    /// The board, as the tables number its tiles. The path is given in those numbers too.
    pub(super) board: Packed,
    /// The case's puzzle, if that numbers the tiles otherwise than the tables do. With several
    /// blanks, its numbers decide the canonical order of moves.
    pub(super) own_goal: Option<&'b Puzzle>,
}

/// A function that is given each answer: the request's id, its status, its steps or lower bound,
/// and its path.
trait Found: FnMut(usize, Status, u32, &[Step]) {}

impl<F: FnMut(usize, Status, u32, &[Step])> Found for F {}

/// Look-ups in one set of a store's tables.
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
        if let Some(colours) = self.tables.exact_colours() {
            return self.in_colours(colours, requests, &mut found);
        }
        if let Some(table) = &self.tables.complete
            && !self.tables.perimeter_settles_all(self.max_steps)
        {
            self.in_table(table, requests, &mut found);
            return Vec::new();
        }
        match &self.tables.perimeter {
            Some(perimeter) => self.in_perimeter(perimeter, requests, &mut found),
            None => requests.to_vec(),
        }
    }

    /// Starts to read a board's place in the perimeter. Returns `None` if there is no perimeter.
    #[inline(always)]
    pub(super) fn prefetch(&self, board: Packed) -> Option<()> {
        let perimeter = self.tables.perimeter.as_ref()?;
        perimeter.prefetch(&perimeter.probe(board));
        Some(())
    }

    /// Whether a solvable board is at `depth`, given that it is there or two steps farther. `None`
    /// if the tables cannot tell.
    #[inline(always)]
    pub(super) fn is_at(&self, board: Packed, depth: u32) -> Option<bool> {
        // A board's place in the perimeter is much quicker to work out.
        if let Some(perimeter) = &self.tables.perimeter
            && perimeter.radius() >= depth
        {
            return Some(perimeter.is_at(&perimeter.probe(board), depth));
        }
        if let Some(colours) = self.tables.exact_colours() {
            return Some(colours.distance(board)? == depth);
        }
        let viewed = self.tables.complete.as_ref()?.through(&self.store.views[0]);
        Some(viewed.is_at(&viewed.entry_of(|cell| board.at(cell)), depth))
    }

    /// Whether a request's canonical order differs from that of the tables' puzzle.
    #[inline(always)]
    fn has_own_order(&self, request: &Request) -> bool {
        request.own_goal.is_some() && self.store.puzzle.blanks() > 1
    }

    /// The renaming to each request's own tile numbers. `None` if no moves are wanted, or the
    /// tables' canonical order is right for the whole batch.
    #[inline(always)]
    fn own_orders(&self, batch: &[Request]) -> Option<Vec<Renaming>> {
        if !self.with_moves || !batch.iter().any(|request| self.has_own_order(request)) {
            return None;
        }
        let puzzle = &self.store.puzzle;
        let renaming =
            |request: &Request| Renaming::new(puzzle, request.own_goal.unwrap_or(puzzle));
        Some(batch.iter().map(renaming).collect())
    }

    /// Reports the requests that the perimeter settles, and returns the others.
    #[inline(always)]
    fn in_perimeter<'b>(
        &self,
        perimeter: &Perimeter,
        requests: &[Request<'b>],
        found: &mut impl Found,
    ) -> Vec<Request<'b>> {
        let max_steps = self.max_steps;
        let with_moves = self.with_moves;
        let radius = perimeter.radius();
        let mut outside = Vec::new();
        let mut probes = [Default::default(); BATCH];
        let mut distances = [0; BATCH];
        // A board gets its moves from the table of next moves if it can, and otherwise by a walk.
        let mut followers = Followers::default();
        let mut walkers = Vec::new();
        let mut paths = Paths::default();
        accelerated(
            #[inline(always)]
            || {
                for batch in requests.chunks(BATCH) {
                    for (probe, request) in probes.iter_mut().zip(batch) {
                        *probe = perimeter.probe(request.board);
                    }
                    for probe in &probes[..batch.len()] {
                        perimeter.prefetch(probe);
                    }
                    // A board that is outside the perimeter gets a lower bound in place of a
                    // distance.
                    for (distance, &probe) in distances.iter_mut().zip(&probes[..batch.len()]) {
                        *distance = perimeter.distance(probe).unwrap_or(radius + 1);
                    }
                    // `take` changes nothing, but lets the compiler drop the checks of the indices.
                    for (at, request) in batch.iter().enumerate().take(BATCH) {
                        let probe = probes[at];
                        let steps = distances[at];
                        let is_within = steps <= max_steps;
                        if radius < max_steps && steps > radius {
                            outside.push(*request);
                        } else if !with_moves || !is_within {
                            let status =
                                select_unpredictable(is_within, Status::Solved, Status::OverLimit);
                            found(request.id, status, steps, &[]);
                        } else if self.tables.next_moves.is_some() && !self.has_own_order(request) {
                            followers.push(request.id, steps, perimeter.place(probe));
                        } else {
                            walkers.push(Walker::new(at, request.board, steps, probe));
                        }
                    }
                    if let Some(next_moves) = &self.tables.next_moves {
                        followers.follow_to_goal(next_moves, found);
                    }
                    paths.walk_to_goal(self, perimeter, &mut walkers, batch, found);
                }
            },
        );
        outside
    }

    /// Reports the requests whose distances an exact table of `colours` has, and returns any others.
    fn in_colours<'b>(
        &self,
        colours: &ColourTables,
        requests: &[Request<'b>],
        found: &mut impl Found,
    ) -> Vec<Request<'b>> {
        // The distances are all read first, so that those reads overlap.
        let distances: Vec<Option<u32>> = requests
            .iter()
            .map(|request| colours.distance(request.board))
            .collect();
        let mut too_far = Vec::new();
        let mut path = Vec::new();
        for (request, distance) in requests.iter().zip(distances) {
            let Some(steps) = distance else {
                too_far.push(*request);
                continue;
            };
            path.clear();
            if self.with_moves && steps <= self.max_steps {
                colours.descend(&self.store.puzzle, request.board, steps, &mut path);
            }
            self.report(request.id, steps, &path, found);
        }
        too_far
    }

    /// Reports every request, by a walk through the complete table.
    #[inline(always)]
    fn in_table(&self, table: &Table, requests: &[Request], found: &mut impl Found) {
        let viewed = table.through(&self.store.views[0]);
        // For lengths alone, a walk may end at the perimeter, and the boards inside it need no
        // walk.
        let shortcut = if self.with_moves {
            None
        } else {
            self.tables.perimeter.as_deref()
        };
        let outside;
        let mut requests = requests;
        if let Some(perimeter) = shortcut {
            outside = self.in_perimeter(perimeter, requests, found);
            requests = &outside;
        }
        let mut entries = Vec::new();
        let mut walkers = Vec::new();
        let mut paths = Paths::default();
        for batch in requests.chunks(WALKING_BATCH) {
            accelerated(
                #[inline(always)]
                || {
                    for request in batch {
                        entries.push(viewed.entry_of(|cell| request.board.at(cell)));
                    }
                    for entry in &entries {
                        viewed.prefetch(entry);
                    }
                    for (at, entry) in entries.drain(..).enumerate() {
                        let depth = viewed.depth_mod_4(&entry);
                        walkers.push(Walker::new(at, batch[at].board, depth, entry));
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

    /// Walks the walkers to the edge of the perimeter, and reports their lengths. Their ids are
    /// indices in `batch`. A walker knows its depth modulo 4, so it pauses to look in the perimeter
    /// only at every fourth step, where it may be at the edge.
    fn walk_to_perimeter<T: DistanceTable>(
        &self,
        table: &T,
        perimeter: &Perimeter,
        walkers: &mut Vec<Walker<T::Entry>>,
        batch: &[Request],
        found: &mut impl Found,
    ) {
        let puzzle = &self.store.puzzle;
        let closer = CloserMoves::of(puzzle);
        let may_be_at_edge = |depth| depth % 4 == perimeter.radius() % 4;
        let mut probes = Vec::with_capacity(walkers.len());
        while !walkers.is_empty() {
            let order = MoveOrder::CloserFirst(&closer);
            walk(puzzle, table, order, walkers, may_be_at_edge, |_, _| {});
            accelerated(
                #[inline(always)]
                || {
                    probes.clear();
                    for walker in &*walkers {
                        probes.push(perimeter.probe(walker.board));
                    }
                    for probe in &probes {
                        perimeter.prefetch(probe);
                    }
                    // Going backwards, a removal moves only a walker that has had its turn.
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

    /// Reports a request whose distance is known, as solved or as over the limit.
    #[inline(always)]
    fn report(&self, id: usize, steps: u32, path: &[Step], found: &mut impl Found) {
        if steps <= self.max_steps {
            found(id, Status::Solved, steps, path)
        } else {
            found(id, Status::OverLimit, steps, &[])
        }
    }
}

/// The boards of one batch whose moves are read from [`NextMoves`].
#[derive(Default)]
struct Followers {
    /// The id and the distance of each.
    requests: Vec<(usize, u32)>,
    /// The place of each in the perimeter.
    places: Vec<u32>,
    /// Scratch space for their paths, each of which has as much room as the longest.
    moves: Vec<Step>,
}

impl Followers {
    #[inline(always)]
    fn push(&mut self, id: usize, steps: u32, place: usize) {
        self.places.push(place as u32);
        self.requests.push((id, steps));
    }

    /// Reports each board with its moves, and forgets it.
    #[inline(always)]
    fn follow_to_goal(&mut self, next_moves: &NextMoves, found: &mut impl Found) {
        let Some(longest) = self.requests.iter().map(|&(_, steps)| steps as usize).max() else {
            return;
        };
        next_moves.follow(&mut self.places, longest, &mut self.moves);
        for (at, (id, steps)) in self.requests.drain(..).enumerate() {
            let path = &self.moves[at * longest..][..steps as usize];
            found(id, Status::Solved, steps, path);
        }
        self.places.clear();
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
        found: &mut impl Found,
    ) {
        if walkers.is_empty() {
            return;
        }
        self.0.resize(batch.len(), Vec::new());
        let renamings = lookup.own_orders(batch);
        let order = match &renamings {
            Some(renamings) => MoveOrder::Renamed(renamings),
            None => MoveOrder::Canonical,
        };
        let never_pause = |_| false;
        let record = |at: usize, slide: Slide| self.0[at].push(slide.into());
        walk(
            &lookup.store.puzzle,
            table,
            order,
            walkers,
            never_pause,
            record,
        );
        for walker in walkers.drain(..) {
            let path = &mut self.0[walker.id];
            let moves = if lookup.with_moves { &path[..] } else { &[] };
            lookup.report(batch[walker.id].id, walker.steps, moves, found);
            path.clear();
        }
    }
}
