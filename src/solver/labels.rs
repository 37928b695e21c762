//! Every optimal first move, and the number of optimal solutions.
//!
//! Both come from the boards on optimal paths, found level by level from the case: a neighbour is
//! on one if it is a step nearer, which a table or a bounded search decides.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Instant;

use super::hunt::{Hunt, Pending};
use super::{Answers, Context, Emit, Query, Solver, Status};
use crate::puzzle::{Packed, Slide, narrow};
use crate::search::Case;
use crate::{Event, Result};

/// Cases labelled together, so that their searches share the threads.
const SLICE: usize = 128;
/// The memory that one stop leads to at the next level.
const BYTES_PER_STOP: usize = 2048;
/// So many stops are allowed under any cap on memory.
const MIN_ROOM: usize = 8192;

/// A board on, or one step off, an optimal path of a case.
struct Stop {
    case: usize,
    kind: usize,
    tiles: Vec<u8>,
    /// The steps left if it is on one, the paths that lead to it, and the last move of one of them.
    depth: u32,
    ways: u128,
    step: Slide,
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
                let (board, depth) = (boards.case(case).ok()?, answers.get(case).steps()?);
                Some(Stop {
                    case,
                    kind: board.puzzle_index,
                    tiles: narrow(board.tiles),
                    depth,
                    ways: 1,
                    step: Slide::default(),
                })
            };
            let mut level: Vec<Stop> = slice.clone().filter_map(start).collect();
            let later = ((range.end - slice.end) as f64 + context.batches_to_come * boards.len() as f64)
                / slice.len() as f64;
            let context = Context { batches_to_come: later, ..context };
            if query.best_moves {
                level.iter().for_each(|stop| answers.details(stop.case).best_moves = Some(Vec::new()));
                level = self.next_level(answers, level, query, context)?;
                let mut firsts = Vec::from_iter(level.iter().map(|stop| (stop.case, stop.kind, stop.step)));
                firsts.sort_by_key(|&(_, kind, step)| boards.puzzles()[kind].canonical_rank(step));
                for (case, _, step) in firsts {
                    answers.details(case).best_moves.get_or_insert_default().push(step.into());
                }
            }
            if query.solutions {
                self.count_solutions(answers, level, query, context)?;
            }
            emit(answers, slice)?;
        }
        Ok(())
    }

    /// Follows the optimal paths from `level` to the goal. With many blanks their boards can outgrow
    /// any limit, even with no search, so a crowded level goes on in halves, down to one case.
    fn count_solutions(
        &self,
        answers: &mut Answers,
        mut level: Vec<Stop>,
        query: &Query,
        context: Context,
    ) -> Result<()> {
        while let (Some(first), Some(last)) = (level.first(), level.last()) {
            context.observer.check()?;
            let (first, last) = (first.case, last.case);
            let room = (self.free_memory() as usize / BYTES_PER_STOP).max(MIN_ROOM);
            if first < last && level.len() > room / self.threads() {
                let earlier =
                    level.drain(..level.partition_point(|stop| stop.case <= first.midpoint(last))).collect();
                self.count_solutions(answers, earlier, query, context)?;
            } else if level.len() > room {
                warn(context, first, "counting its solutions needs more --memory");
                give_up(answers, first);
                break;
            } else {
                level = self.next_level(answers, level, query, context)?;
            }
        }
        Ok(())
    }

    /// The stops on optimal paths one step on. One that is home has no next, and gives its case's count.
    fn next_level(
        &self,
        answers: &mut Answers,
        level: Vec<Stop>,
        query: &Query,
        context: Context,
    ) -> Result<Vec<Stop>> {
        for stop in level.iter().filter(|stop| stop.depth == 0 && query.solutions) {
            answers.details(stop.case).solutions = Some(stop.ways);
        }
        let start = Instant::now();
        let mut stops = neighbours(answers, &level, context);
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
        let mut hunt = Hunt {
            solver: self,
            observer,
            kinds: &mut kinds,
            queue,
            more: context.batches_to_come,
            time_limit,
        };
        hunt.begin();
        while hunt.advance()? {
            while let Some((Pending { id, case, .. }, status, _)) = hunt.pop_ended()? {
                is_on_path[id] = status == Status::Solved;
                let details = answers.details(stops[id].case);
                details.nodes += case.nodes;
                details.seconds += case.seconds - before[id];
                if status == Status::GaveUp {
                    give_up(answers, stops[id].case);
                }
            }
        }

        for of_case in stops.chunk_by(|a, b| a.case == b.case) {
            let details = answers.details(of_case[0].case);
            details.seconds += seconds_each * of_case.len() as f64;
            let is_late = time_limit.is_some_and(|limit| details.seconds > limit.as_secs_f64());
            if is_late {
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
fn neighbours(answers: &mut Answers, level: &[Stop], context: Context) -> Vec<Stop> {
    let (mut stops, mut moves) = (Vec::new(), Vec::new());
    for stop in level.iter().filter(|stop| stop.depth > 0) {
        answers.boards().puzzles()[stop.kind].legal_slides(&stop.tiles, &mut moves);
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
                if answers.get(kept.case).status() == Status::Solved {
                    warn(context, kept.case, "it has too many solutions to count");
                }
                give_up(answers, kept.case);
                0
            });
        }
        is_same
    });
    stops
}

fn warn(context: Context, case: usize, cause: &str) {
    context.observer.notice(Event::Warning(&format!("case {} is given up: {cause}", context.case(case))));
}

fn give_up(answers: &mut Answers, case: usize) {
    answers.set(case, Status::GaveUp, answers.get(case).lower_bound(), &[]);
    answers.details(case).best_moves = None;
}
