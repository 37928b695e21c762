//! Solves cases of one block with no search for a proof, as they have a fixed effort or are too
//! large. Those that are easy get an optimal answer, and the others an approximate search.
//!
//! A *block* is some consecutive cases of a batch, and a case's `id` is its index in the batch. To
//! *emit* cases is to hand them to the caller as finished.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, RecvTimeoutError, Sender, unbounded};

use super::answers::Block;
use super::sizes::{approximable, is_searchable};
use super::upper_bound::{PassCase, UpperBound};
use super::{Answer, Answers, Context, Emit, Query, Solver, Status, emit_nothing};
use crate::base::observer::Relay;
use crate::base::sync::lock;
use crate::base::{Error, Observer, OptionName, Result, message};
use crate::engine::puzzle::{Board, Boards, Puzzle, Replay, Step};
use crate::engine::search::approximate::Effort;
use crate::engine::search::{TimeBudget, approximate};

/// A board of up to this many cells is solved optimally at any effort.
const MAX_EXACT_CELLS: usize = 10;
/// So is a board with repeated tiles, if its puzzle has no more solvable boards than those do.
const MAX_EXACT_BOARDS: f64 = 2e6;
/// A board up to this many steps from its goal is solved optimally at any effort.
const MAX_EXACT_STEPS: u32 = 12;
/// How long finished cases wait for others, to be given out together.
const EMIT_INTERVAL: Duration = Duration::from_millis(20);

/// A solvable case, and what has been found out about it.
struct OpenCase<'a> {
    id: usize,
    board: Board<'a>,
    lower_bound: u32,
    path: Option<Vec<Step>>,
    nodes: u64,
    seconds: f64,
}

/// The kinds of case that get an optimal search at any effort.
#[derive(Clone, Copy)]
enum Easy {
    /// It has at most [`MAX_EXACT_CELLS`], or is one of at most [`MAX_EXACT_BOARDS`].
    Tiny,
    /// It is not tiny, but may be within [`MAX_EXACT_STEPS`] of its goal.
    Near,
}

impl Easy {
    fn includes(self, case: &OpenCase) -> bool {
        let puzzle = case.board.puzzle;
        let has_few_boards = puzzle.has_repeated_tiles()
            && puzzle.is_packable()
            && puzzle.solvable_boards() <= MAX_EXACT_BOARDS;
        let is_tiny = puzzle.cells() <= MAX_EXACT_CELLS || has_few_boards;
        match self {
            Self::Tiny => is_tiny,
            Self::Near => !is_tiny && case.lower_bound <= MAX_EXACT_STEPS,
        }
    }

    /// The limit on the optimal search of such a case.
    fn max_steps(self) -> Option<u32> {
        match self {
            Self::Tiny => None,
            Self::Near => Some(MAX_EXACT_STEPS),
        }
    }
}

impl OpenCase<'_> {
    /// The puzzle and the board for the optimal search of an easy case, if it can have one. A board
    /// that is too large to search is cropped to the part that a short solution could touch.
    ///
    /// The tiles are labelled with their numbers in the case's puzzle. So the labels in the moves
    /// that are found are the numbers that a `Step` of the case needs.
    fn searchable_part(&self) -> Result<Option<(Puzzle, Vec<u32>)>> {
        let Board { puzzle, tiles, .. } = self.board;
        if !is_searchable(puzzle) {
            return Ok(approximate::within_reach(puzzle, tiles, MAX_EXACT_STEPS));
        }
        let numbered = puzzle.with_goal(puzzle.goal_numbers())?;
        Ok(Some((numbered, tiles.to_vec())))
    }

    /// Takes the path, or the higher bound, that the optimal search of its part has found.
    fn learn_from(&mut self, answer: Answer) {
        if let Some(moves) = answer.path() {
            let steps = moves
                .iter()
                .map(|step| Step::new(step.tile(), step.direction()));
            self.path = Some(steps.collect());
        }
        if let Some(steps) = answer.steps() {
            self.lower_bound = steps;
        } else if answer.status() == Status::OverLimit {
            // Every solution has the parity of the old bound. This is the first such length over
            // the limit.
            self.lower_bound = MAX_EXACT_STEPS + 2 - (MAX_EXACT_STEPS + self.lower_bound) % 2;
        }
        self.nodes = answer.nodes();
        self.seconds = answer.seconds();
    }
}

/// The approximate solving of some cases of one block.
pub(super) struct Approximation<'a> {
    pub(super) solver: &'a Solver,
    pub(super) boards: &'a Boards,
    pub(super) query: &'a Query,
    pub(super) context: Context<'a>,
}

impl<'a> Approximation<'a> {
    /// Answers the `cases` of the block, and emits them in order as they are finished.
    pub(super) fn run(&self, answers: &mut Answers, cases: Range<usize>, emit: Emit) -> Result<()> {
        let block = answers.block_of(cases.start);
        let mut solvable = self.solvable_cases(cases.clone(), block)?;
        self.solve_exactly(&mut solvable, Easy::Tiny)?;
        self.solve_exactly(&mut solvable, Easy::Near)?;

        let mut hard = Vec::new();
        for case in solvable {
            if case.path.is_some() || case.lower_bound > self.query.step_limit() {
                self.record(case, block)?;
            } else {
                hard.push(case);
            }
        }

        let mut emitted = cases.start;
        self.search_each(hard, |finished, next_id| {
            for case in finished {
                let block = answers.block_of(case.id);
                self.record(case, block)?;
            }
            let ready = emitted..next_id.unwrap_or(cases.end);
            if ready.is_empty() {
                return Ok(());
            }
            emitted = ready.end;
            emit(answers, ready)
        })
    }

    /// Answers the unsolvable boards, and returns the others that are valid and not too large.
    fn solvable_cases(&self, cases: Range<usize>, block: &mut Block) -> Result<Vec<OpenCase<'a>>> {
        let mut solvable = Vec::new();
        for id in cases {
            self.context.observer.check()?;
            let Ok(board) = self.boards.case(id) else {
                continue;
            };
            // A solution that is given can be shortened at any size.
            if approximable(board.puzzle).is_err() && self.boards.solution(id).is_none() {
                continue;
            }
            if !board.puzzle.can_reach_goal(board.tiles) {
                block.set(id, Status::Unsolvable, None, &[]);
                continue;
            }
            solvable.push(OpenCase {
                id,
                board,
                lower_bound: approximate::lower_bound(board.puzzle, board.tiles),
                path: None,
                nodes: 0,
                seconds: 0.0,
            });
        }
        Ok(solvable)
    }

    /// Gives the cases of one easy kind an optimal search. Each gets its path, or a higher bound.
    fn solve_exactly(&self, cases: &mut [OpenCase], kind: Easy) -> Result<()> {
        let mut parts = Boards::new();
        let mut tried = Vec::new();
        for case in cases {
            if kind.includes(case)
                && let Some((puzzle, labels)) = case.searchable_part()?
            {
                parts.push(&puzzle, &labels);
                tried.push(case);
            }
        }
        let query = Query {
            max_steps: kind.max_steps(),
            time_limit: self.query.time_limit,
            ..Query::default()
        };
        let answers = self
            .solver
            .solve_in(&parts, &query, self.context, &mut emit_nothing)?;
        for (case, answer) in tried.into_iter().zip(answers.iter()) {
            case.learn_from(answer);
        }
        Ok(())
    }

    /// Searches the cases in the pool. Meanwhile this thread calls `take` with the finished cases,
    /// in order, and with the id of the first that is still to come, if there is one.
    fn search_each(
        &self,
        cases: Vec<OpenCase<'a>>,
        mut take: impl FnMut(Vec<OpenCase<'a>>, Option<usize>) -> Result<()>,
    ) -> Result<()> {
        let ids: VecDeque<usize> = cases.iter().map(|case| case.id).collect();
        let first_id = ids.front().copied();
        // The cases before the first of these need not wait for any search.
        take(Vec::new(), first_id)?;
        let Some(first_id) = first_id else {
            return Ok(());
        };

        let first_case = self.context.case(first_id);
        // This passes every event on, and lets this thread stop the searches.
        let relay = &Relay::new(self.context.observer, |_| true);
        let (sender, receiver) = unbounded();
        // The searching thread owns the sender, so the channel closes when that thread ends.
        let search = move || {
            let work = || self.search_in_pool(cases, relay, &sender);
            self.solver.pool.run(first_case, relay, work)
        };
        thread::scope(|scope| {
            let searching = thread::Builder::new()
                .spawn_scoped(scope, search)
                .map_err(Error::no_thread)?;
            let taken = take_in_order(ids, &receiver, take);
            if taken.is_err() {
                relay.stop();
            }
            let searched = searching.join().expect("panics are caught");
            taken.and(searched)
        })
    }

    /// Searches the cases, and sends each to `finished`. As many threads as memory allows each take
    /// whole cases. A thread that has none helps with the wide levels of the others'.
    fn search_in_pool(
        &self,
        cases: Vec<OpenCase<'a>>,
        observer: &dyn Observer,
        finished: &Sender<OpenCase<'a>>,
    ) -> Result<()> {
        let max_searches = self.searches_that_fit(&cases)?;
        let searches = max_searches.min(cases.len().min(self.solver.threads()) as u64);
        let memory = self.solver.free_memory() / searches;
        let threads_started = AtomicU64::new(0);
        let waiting = Mutex::new(cases.into_iter());
        rayon::broadcast(|_| {
            if threads_started.fetch_add(1, Ordering::Relaxed) >= max_searches {
                return;
            }
            loop {
                let Some(mut case) = lock(&waiting).next() else {
                    return;
                };
                self.search(&mut case, memory, observer);
                if observer.should_stop() || finished.send(case).is_err() {
                    return;
                }
            }
        });
        observer.check()
    }

    /// How many searches of the costliest of the cases fit in memory at once. It is an error if not
    /// even one does.
    fn searches_that_fit(&self, cases: &[OpenCase]) -> Result<u64> {
        // With no fixed effort, a search takes only the memory that there is.
        let effort = self.query.fixed_effort().unwrap_or(Effort::LEAST);
        let mut puzzles: Vec<&Puzzle> = cases.iter().map(|case| case.board.puzzle).collect();
        // Consecutive cases mostly share their puzzle, which need only be estimated once.
        puzzles.dedup_by(|one, other| std::ptr::eq(*one, *other));
        let (puzzle, needed) = puzzles
            .into_iter()
            .map(|puzzle| (puzzle, approximate::level_bytes(puzzle, effort)))
            .max_by_key(|&(_, bytes)| bytes)
            .expect("there is a case to search");

        let solver = self.solver;
        let room_for_tables = solver.memory.bytes().saturating_sub(needed);
        solver.registry.make_room(room_for_tables);
        let allowed = solver.free_memory();
        if needed > allowed {
            let shape = puzzle.shape();
            return Err(Error::Memory {
                work: message!(OptionName::Effort.set_to(effort), " on {shape}"),
                needed: needed as f64,
                allowed,
            });
        }
        Ok(allowed / needed)
    }

    /// Gives a case its approximate search, in at most `memory` bytes. It has no path if that
    /// fails.
    fn search(&self, case: &mut OpenCase, memory: u64, observer: &dyn Observer) {
        let Board { puzzle, tiles, .. } = case.board;
        let time = TimeBudget::new(self.query.time_limit, case.seconds);
        let pass_case = PassCase {
            puzzle,
            tiles,
            lower_bound: case.lower_bound,
            time: &time,
            number: self.context.case(case.id),
            observer,
        };
        let known = self.boards.solution(case.id);
        let mut upper_bound = match known {
            Some(known) => UpperBound::given(puzzle, tiles, known),
            None => UpperBound::default(),
        };
        let mut is_answer = true;
        if let Some(effort) = self.query.fixed_effort() {
            // A level that is cut off has no answer, as that would not be the level's. But a
            // solution that was given is never lost.
            is_answer = upper_bound.run_level(pass_case, effort) || known.is_some();
        } else {
            upper_bound.use_up_time(pass_case, memory);
        }
        case.nodes += upper_bound.nodes;
        case.seconds = time.seconds();
        if is_answer {
            case.path = upper_bound.into_path();
        }
    }

    /// Records a case with its status. Its path is replayed first, and it is an error if that is no
    /// solution.
    fn record(&self, case: OpenCase, block: &mut Block) -> Result<()> {
        let OpenCase {
            id,
            board,
            lower_bound,
            ..
        } = case;
        let max_steps = self.query.step_limit();
        match &case.path {
            Some(path) if path.len() <= max_steps as usize => {
                let steps = path.len() as u32;
                if steps < lower_bound || !Replay::default().solves(board.puzzle, board.tiles, path)
                {
                    return Err(Error::not_a_solution(self.context.case(id)));
                }
                let status = if steps == lower_bound {
                    Status::Solved
                } else {
                    Status::Approximate
                };
                let moves = if self.query.moves { &path[..] } else { &[] };
                block.set(id, status, Some(steps), moves);
            }
            _ if lower_bound > max_steps => {
                block.set(id, Status::OverLimit, Some(lower_bound), &[])
            }
            _ => block.set(id, Status::GaveUp, Some(lower_bound), &[]),
        }
        let details = block.details_mut(id);
        details.lower_bound = lower_bound;
        details.nodes = case.nodes;
        details.seconds = case.seconds;
        Ok(())
    }
}

/// Receives finished cases until the channel closes. After each [`EMIT_INTERVAL`], it gives `take`
/// those that are next in the order of `ids`, and the id of the first that is still to come.
fn take_in_order<'a>(
    mut ids: VecDeque<usize>,
    receiver: &Receiver<OpenCase<'a>>,
    mut take: impl FnMut(Vec<OpenCase<'a>>, Option<usize>) -> Result<()>,
) -> Result<()> {
    let mut finished = BTreeMap::new();
    let mut is_channel_open = true;
    while is_channel_open {
        let deadline = Instant::now() + EMIT_INTERVAL;
        loop {
            match receiver.recv_deadline(deadline) {
                Ok(case) => {
                    finished.insert(case.id, case);
                }
                Err(cause) => {
                    is_channel_open = cause == RecvTimeoutError::Timeout;
                    break;
                }
            }
        }
        let mut in_order = Vec::new();
        while let Some(id) = ids.front()
            && let Some(case) = finished.remove(id)
        {
            in_order.push(case);
            ids.pop_front();
        }
        take(in_order, ids.front().copied())?;
    }
    Ok(())
}
