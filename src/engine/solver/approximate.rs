//! Solves one block of cases with an effort. Those that are easy get an optimal answer, and the others an
//! approximate search.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{RecvTimeoutError, Sender, unbounded};

use super::answers::Block;
use super::{Answers, Context, Emit, Query, Solver, Status, size_check};
use crate::base::observer::Relay;
use crate::base::sync::lock;
use crate::base::{Error, Result};
use crate::engine::puzzle::{Board, Boards, MAX_SEARCHED_CELLS, Move, Replay, Step};
use crate::engine::search::approximate::{Effort, Meter};
use crate::engine::search::{TimeBudget, approximate};

/// A board of this many cells, or this many steps from its goal, is solved optimally at any effort.
const MAX_EXACT_CELLS: usize = 10;
const MAX_EXACT_STEPS: u32 = 12;
/// How long finished cases wait for others, to be given out together.
const EMIT_INTERVAL: Duration = Duration::from_millis(20);

/// A solvable case, and what has been found out about it.
struct Open {
    id: usize,
    lower_bound: u32,
    path: Option<Vec<Step>>,
    nodes: u64,
    seconds: f64,
}

impl Solver {
    pub(super) fn approximate_block(
        &self,
        answers: &mut Answers,
        cases: Range<usize>,
        (query, effort): (&Query, Effort),
        context: Context,
        emit: Emit,
    ) -> Result<()> {
        let (boards, max_steps) = (answers.boards(), query.max_steps.unwrap_or(u32::MAX));
        let context = context.narrowed(&(0..boards.len()), &cases);
        let block = answers.open_block(cases.clone(), 0);
        block.effort = Some(effort);
        let mut open = Vec::new();
        for id in cases.clone() {
            context.observer.check()?;
            match boards
                .case(id)
                .ok()
                .filter(|board| size_check(query.effort)(board.puzzle).is_ok())
            {
                Some(Board { puzzle, tiles, .. }) if puzzle.can_reach_goal(tiles) => {
                    let lower_bound = approximate::lower_bound(puzzle, tiles);
                    open.push(Open {
                        id,
                        lower_bound,
                        path: None,
                        nodes: 0,
                        seconds: 0.0,
                    });
                }
                Some(_) => block.set(id, Status::Unsolvable, None, &[]),
                None => {}
            }
        }
        for is_tiny in [true, false] {
            self.solve_exactly(boards, &mut open, is_tiny, query, context)?;
        }
        for case in open.extract_if(.., |case| {
            case.path.is_some() || case.lower_bound > max_steps
        }) {
            record(block, boards, case, query, context)?;
        }
        let mut emitted = cases.start;
        self.search_each(boards, open, (query, effort), context, |finished, next| {
            finished.into_iter().try_for_each(|case| {
                record(answers.block_of(case.id), boards, case, query, context)
            })?;
            let end = next.unwrap_or(cases.end);
            if end > emitted {
                emit(answers, std::mem::replace(&mut emitted, end)..end)
            } else {
                Ok(())
            }
        })
    }

    /// Gives the optimal search either the tiny boards, or the others that may be near their goals. Each
    /// gets its path, or a higher bound.
    fn solve_exactly(
        &self,
        boards: &Boards,
        open: &mut [Open],
        is_tiny: bool,
        query: &Query,
        context: Context,
    ) -> Result<()> {
        let (mut parts, mut tried) = (Boards::new(), Vec::new());
        for case in open
            .iter_mut()
            .filter(|case| is_tiny || case.lower_bound <= MAX_EXACT_STEPS)
        {
            let Ok(Board { puzzle, tiles, .. }) = boards.case(case.id) else {
                continue;
            };
            if is_tiny != (tiles.len() <= MAX_EXACT_CELLS) {
                continue;
            }
            // The part's labels are the tiles' numbers.
            let part = match tiles.len() {
                ..=MAX_SEARCHED_CELLS => {
                    Some((puzzle.with_goal(puzzle.goal_numbers())?, tiles.to_vec()))
                }
                _ => approximate::within_reach(puzzle, tiles, MAX_EXACT_STEPS),
            };
            if let Some((part, labels)) = part {
                parts.push(&part, &labels);
                tried.push(case);
            }
        }
        let max_steps = (!is_tiny).then_some(MAX_EXACT_STEPS);
        let exact = Query {
            max_steps,
            time_limit: query.time_limit,
            ..Query::default()
        };
        let answers = self.solve_in(&parts, &exact, context, &mut |_, _| Ok(()))?;
        for (case, answer) in tried.into_iter().zip(answers.iter()) {
            let step = |step: &Move| Step::new(step.tile(), step.direction());
            case.path = answer.path().map(|moves| moves.iter().map(step).collect());
            case.lower_bound = match answer.status() {
                Status::OverLimit => MAX_EXACT_STEPS + 2 - (MAX_EXACT_STEPS + case.lower_bound) % 2,
                _ => answer.steps().unwrap_or(case.lower_bound),
            };
            (case.nodes, case.seconds) = (answer.nodes(), answer.seconds());
        }
        Ok(())
    }

    /// Searches the cases in the pool, while this thread hands them to `take` in order, with the id of
    /// the first that is still to come.
    fn search_each(
        &self,
        boards: &Boards,
        open: Vec<Open>,
        options: (&Query, Effort),
        context: Context,
        mut take: impl FnMut(Vec<Open>, Option<usize>) -> Result<()>,
    ) -> Result<()> {
        let mut ids = Vec::from_iter(open.iter().map(|case| case.id))
            .into_iter()
            .peekable();
        take(Vec::new(), ids.peek().copied())?;
        let Some(first) = ids.peek().map(|&id| context.case(id)) else {
            return Ok(());
        };
        let (relay, (sender, receiver)) = (Relay::new(context.observer, |_| true), unbounded());
        let context = Context {
            observer: &relay,
            ..context
        };
        let search = move || {
            self.pool.run(first, context.observer, || {
                self.search_in_pool(boards, open, options, context, &sender)
            })
        };
        let mut take_all = || {
            let mut finished = BTreeMap::new();
            loop {
                let deadline = Instant::now() + EMIT_INTERVAL;
                let end = loop {
                    match receiver.recv_deadline(deadline) {
                        Ok(case @ Open { id, .. }) => finished.insert(id, case),
                        Err(end) => break end,
                    };
                };
                let next_in_order = || {
                    ids.next_if(|id| finished.contains_key(id))
                        .and_then(|id| finished.remove(&id))
                };
                take(
                    std::iter::from_fn(next_in_order).collect(),
                    ids.peek().copied(),
                )?;
                if end == RecvTimeoutError::Disconnected {
                    return Ok(());
                }
            }
        };
        thread::scope(|scope| {
            let searching = thread::Builder::new()
                .spawn_scoped(scope, search)
                .map_err(Error::no_thread)?;
            let taken = take_all().inspect_err(|_| relay.stop());
            taken.and(searching.join().expect("panics are caught"))
        })
    }

    /// As many threads as memory allows each take whole cases. A thread that has none helps with the wide
    /// levels of the others'.
    fn search_in_pool(
        &self,
        boards: &Boards,
        open: Vec<Open>,
        (query, effort): (&Query, Effort),
        context: Context,
        finished: &Sender<Open>,
    ) -> Result<()> {
        let mut puzzles = Vec::from_iter(
            open.iter()
                .filter_map(|case| Some(boards.case(case.id).ok()?.puzzle)),
        );
        puzzles.dedup_by(|one, other| std::ptr::eq(*one, *other));
        let puzzles = puzzles.into_iter();
        let Some((needed, puzzle)) = puzzles
            .map(|puzzle| (approximate::bytes(puzzle, effort), puzzle))
            .max_by_key(|each| each.0)
        else {
            return Ok(());
        };
        self.registry
            .make_room(self.memory.bytes().saturating_sub(needed));
        let allowed = self.free_memory();
        if needed > allowed {
            let work = format!("--effort {effort} on {}", puzzle.shape());
            return Err(Error::Memory {
                work: work.into(),
                needed: needed as f64,
                allowed,
            });
        }
        let (waiting, searching) = (Mutex::new(open.into_iter()), AtomicUsize::new(0));
        rayon::broadcast(|_| {
            let has_room = (searching.fetch_add(1, Ordering::Relaxed) as u64) < allowed / needed;
            while let Some(mut case) = has_room.then(|| lock(&waiting).next()).flatten() {
                let Ok(Board { puzzle, tiles, .. }) = boards.case(case.id) else {
                    continue;
                };
                let time = TimeBudget::new(query.time_limit, case.seconds);
                let mut meter = Meter::new(
                    context.observer,
                    time.start(),
                    context.case(case.id),
                    case.lower_bound,
                );
                case.path = approximate::solve(puzzle, tiles, effort, &mut meter)
                    .ok()
                    .flatten();
                case.nodes += meter.stop();
                case.seconds = time.seconds();
                if context.observer.should_stop() || finished.send(case).is_err() {
                    return;
                }
            }
        });
        context.observer.check()
    }
}

/// Replays a case's solution, and gives it its status.
fn record(
    block: &mut Block,
    boards: &Boards,
    case: Open,
    query: &Query,
    context: Context,
) -> Result<()> {
    let Open {
        id,
        lower_bound,
        path,
        nodes,
        seconds,
    } = case;
    let max_steps = query.max_steps.unwrap_or(u32::MAX);
    match path.filter(|path| path.len() <= max_steps as usize) {
        Some(path) => {
            let solves = |board: Board| Replay::default().solves(board.puzzle, board.tiles, &path);
            let steps = path.len() as u32;
            if steps < lower_bound || !boards.case(id).is_ok_and(solves) {
                return Err(Error::not_a_solution(context.case(id)));
            }
            let status = if steps == lower_bound {
                Status::Solved
            } else {
                Status::Approximate
            };
            block.set(
                id,
                status,
                Some(steps),
                if query.moves { &path } else { &[] },
            );
        }
        None if lower_bound > max_steps => block.set(id, Status::OverLimit, Some(lower_bound), &[]),
        None => block.set(id, Status::GaveUp, Some(lower_bound), &[]),
    }
    let details = block.details_mut(id);
    (details.lower_bound, details.nodes, details.seconds) = (lower_bound, nodes, seconds);
    Ok(())
}
