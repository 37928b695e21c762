//! Every optimal first move, and the number of optimal solutions.
//!
//! Both come from the boards on optimal paths, found level by level from the case: a neighbour is
//! on one if it is a step nearer, which a table or a bounded search decides.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Instant;

use super::hunt::{Hunt, Pending};
use super::{Answers, Context, Emit, Query, Solver, Status};
use crate::Result;
use crate::puzzle::{Move, Packed, narrow};
use crate::search::Case;

/// Cases labelled together, so that their searches share the threads.
const SLICE: usize = 128;
/// The memory that one stop leads to at the next level.
const BYTES_PER_STOP: usize = 2048;

/// A board on, or one step off, an optimal path of a case.
struct Stop {
    case: usize,
    kind: usize,
    tiles: Vec<u8>,
    /// The steps left if it is on one, the paths that lead to it, and the last move of one of them.
    depth: u32,
    ways: u128,
    step: Move,
}

impl Solver {
    /// Labels and emits the cases in `range`.
    pub(super) fn label(
        &self,
        answers: &mut Answers,
        range: Range<usize>,
        query: &Query,
        context: Context,
        emit: Emit,
    ) -> Result<()> {
        let boards = answers.boards();
        for start in range.clone().step_by(SLICE) {
            let slice = start..range.end.min(start + SLICE);
            let start = |case| {
                let (board, depth) = (boards.get(case).ok()?, answers.get(case).steps()?);
                Some(Stop {
                    case,
                    kind: board.kind,
                    tiles: narrow(board.tiles),
                    depth,
                    ways: 1,
                    step: Move::default(),
                })
            };
            let mut level: Vec<Stop> = slice.clone().filter_map(start).collect();
            let later =
                ((range.end - slice.end) as f64 + context.more * boards.len() as f64) / slice.len() as f64;
            let mut is_first = query.best_moves;
            for stop in level.iter().filter(|_| is_first) {
                answers.details(stop.case).best_moves = Some(Vec::new());
            }
            while !level.is_empty() && (is_first || query.solutions) {
                context.observer.check()?;
                for stop in level.iter().filter(|stop| stop.depth == 0 && query.solutions) {
                    answers.details(stop.case).solutions = Some(stop.ways);
                }
                level = self.next_level(answers, level, query, Context { more: later, ..context })?;
                if std::mem::take(&mut is_first) {
                    level.sort_by_key(|stop| boards.puzzles()[stop.kind].canonical_rank(stop.step));
                    level.iter().for_each(|stop| {
                        answers.details(stop.case).best_moves.get_or_insert_default().push(stop.step)
                    });
                }
            }
            emit(answers, slice)?;
        }
        Ok(())
    }

    fn next_level(
        &self,
        answers: &mut Answers,
        level: Vec<Stop>,
        query: &Query,
        context: Context,
    ) -> Result<Vec<Stop>> {
        let start = Instant::now();
        let mut stops = neighbours(answers, &level);
        let mut kinds = self.kinds(answers.boards());
        let mut is_on_path = vec![false; stops.len()];
        let mut queue = VecDeque::new();
        for (id, stop) in stops.iter().enumerate() {
            let kind = kinds[stop.kind].as_ref().filter(|kind| kind.shelf.puzzle.is_packable());
            match kind
                .and_then(|kind| kind.lookup(stop.depth, false).is_at(Packed::new(&stop.tiles), stop.depth))
            {
                Some(is_at) => is_on_path[id] = is_at,
                None => {
                    let mut case = Case::new(stop.tiles.clone(), stop.depth, stop.depth, false);
                    case.seconds = answers.get(stop.case).seconds();
                    queue.push_back(Pending { id, number: context.case(stop.case), kind: stop.kind, case });
                }
            }
        }
        let seconds_each = start.elapsed().as_secs_f64() / stops.len().max(1) as f64;

        let before: Vec<f64> = stops.iter().map(|stop| answers.get(stop.case).seconds()).collect();
        let (observer, time_limit) = (context.observer, query.time_limit);
        let mut hunt =
            Hunt { solver: self, observer, kinds: &mut kinds, queue, more: context.more, time_limit };
        hunt.begin();
        while hunt.advance()? {
            while let Some((Pending { id, case, .. }, status, _)) = hunt.pop_ended() {
                is_on_path[id] = status == Status::Solved;
                let details = answers.details(stops[id].case);
                details.nodes += case.nodes;
                details.seconds += case.seconds - before[id];
                if status == Status::GaveUp {
                    give_up(answers, stops[id].case);
                }
            }
        }

        // With many blanks the boards on optimal paths can outgrow any limit, even with no search.
        let room = self.free_memory() as usize / self.threads() / BYTES_PER_STOP;
        let is_crowded = stops.len() > room.max(SLICE * 64);
        for of_case in stops.chunk_by(|a, b| a.case == b.case) {
            let details = answers.details(of_case[0].case);
            details.seconds += seconds_each * of_case.len() as f64;
            let is_late = time_limit.is_some_and(|limit| details.seconds > limit.as_secs_f64());
            if is_late || (is_crowded && of_case.len() > room / SLICE) {
                give_up(answers, of_case[0].case);
            }
        }
        let mut is_on_path = is_on_path.into_iter();
        stops.retain(|stop| {
            is_on_path.next() == Some(true) && answers.get(stop.case).status() == Status::Solved
        });
        Ok(stops)
    }
}

/// The distinct neighbours of each case's stops, by case.
fn neighbours(answers: &mut Answers, level: &[Stop]) -> Vec<Stop> {
    let (mut stops, mut moves) = (Vec::new(), Vec::new());
    for stop in level.iter().filter(|stop| stop.depth > 0) {
        answers.boards().puzzles()[stop.kind].legal_moves(&stop.tiles, &mut moves);
        for &step in moves.iter().filter(|&&step| step != stop.step.reversed()) {
            let mut tiles = stop.tiles.clone();
            step.apply(&mut tiles);
            stops.push(Stop { tiles, depth: stop.depth - 1, step, ..*stop });
        }
    }
    stops.sort_unstable_by(|a, b| (a.case, &a.tiles).cmp(&(b.case, &b.tiles)));
    stops.dedup_by(|stop, kept| {
        let is_same = (stop.case, &stop.tiles) == (kept.case, &kept.tiles);
        if is_same {
            kept.ways = kept.ways.checked_add(stop.ways).unwrap_or_else(|| {
                give_up(answers, kept.case);
                0
            });
        }
        is_same
    });
    stops
}

fn give_up(answers: &mut Answers, case: usize) {
    answers.set(case, Status::GaveUp, answers.get(case).lower_bound(), &[]);
    answers.details(case).best_moves = None;
}
