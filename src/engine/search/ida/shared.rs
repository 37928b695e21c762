//! The search of one bound, shared among all threads.
//!
//! The subtrees that are still to be searched wait in canonical order. In a *turn*, a thread takes
//! the first, searches a limited number of nodes, and puts back what is left of it. So the threads
//! stay close together at the front, however large the tree is. Little is searched past a solution,
//! and the path of the first waiting subtree says nearly all that has been done.
//!
//! That path is kept as the case's *position* when the search pauses. To go on, a search starts at
//! the root again, splits the subtrees on the way to that position, and drops those before it.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::deepening::IdaStar;
use super::dfs::{Dfs, Node, Stack, Subtrees};
use super::path_tree::{Path, PathTree};
use super::pruning::own_rank;
use super::{Case, Position};
use crate::base::Observer;
use crate::base::sync::lock;
use crate::engine::puzzle::{Metric, Slide};
use crate::engine::search::time_budget::Stopwatch;

/// The fewest and the most nodes in one turn. A shorter turn would spend much of its time on
/// putting the rest back, and the longest takes a few hundredths of a second.
const MIN_TURN_NODES: u64 = 1 << 16;
const MAX_TURN_NODES: u64 = 1 << 20;
/// What is left of a turn is put back in about this many parts.
const PARTS_PER_TURN: usize = 8;

/// The canonical rank of each step of a path. Paths compare in canonical order by their ranks.
type Ranks = Vec<u16>;

struct Solution {
    ranks: Ranks,
    path: Vec<Slide>,
}

/// What the threads change, under one lock.
struct Work<N> {
    waiting: BTreeMap<Ranks, Subtrees<N>>,
    /// How many threads are in a turn.
    busy: usize,
    /// How many nodes the finished turns have generated.
    nodes: u64,
    /// The earliest solution so far.
    found: Option<Solution>,
    /// Whether no more turns may begin.
    is_paused: bool,
}

/// A subtree that one thread has taken.
struct Turn<N> {
    subtrees: Subtrees<N>,
    /// Whether the subtree is on the way to the case's position, and so is partly done.
    leads_to_position: bool,
    /// Whether the subtree is only to be split into its children.
    only_splits: bool,
    /// The turn ends once it has generated about this many nodes.
    max_nodes: u64,
}

/// What a turn has come to.
struct TurnResult<N> {
    /// The parts of its subtree that are still to be searched.
    rest: Vec<(Ranks, Subtrees<N>)>,
    found: Option<Solution>,
    nodes: u64,
    /// Whether the case's time has run out, or the observer has asked to stop.
    must_stop: bool,
}

/// All that the threads share while they search one bound of one case.
struct SharedSearch<'a, S: Stack> {
    ida: &'a IdaStar<'a, S>,
    case: &'a Case,
    /// The board at which all paths start.
    board: Vec<u8>,
    observer: &'a dyn Observer,
    pause_at: Instant,
    work: Mutex<Work<S::Node>>,
    turn_ended: Condvar,
}

/// Goes on from the case's position, until its bound is concluded or about `seconds` have passed.
pub(super) fn search_shared<S: Stack>(
    ida: &IdaStar<S>,
    root: S::Node,
    case: &mut Case,
    seconds: f64,
    observer: &dyn Observer,
) {
    let search = SharedSearch {
        ida,
        case,
        board: case.searched_board(ida.target.puzzle),
        observer,
        pause_at: Instant::now() + Duration::from_secs_f64(seconds),
        work: Mutex::new(Work::new(root)),
        turn_ended: Condvar::new(),
    };
    rayon::broadcast(|_| search.take_turns());
    let work = search
        .work
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);

    case.nodes += work.nodes;
    case.position.nodes[Position::THIS_BOUND] += work.nodes;
    // If no subtree waits, the whole bound has been searched.
    let Some(first_waiting) = work.waiting.into_keys().next() else {
        let solution = work.found.map(|solution| solution.path);
        case.conclude(solution, ida.target.stride());
        return;
    };
    // A search that pauses on its way to the old position must not move that back.
    if first_waiting > case.position.path {
        case.position.path = first_waiting;
    }
}

impl<N> Work<N> {
    fn new(root: N) -> Self {
        let whole_tree = Subtrees::of_roots(vec![root]);
        Self {
            waiting: BTreeMap::from([(Ranks::new(), whole_tree)]),
            busy: 0,
            nodes: 0,
            found: None,
            is_paused: false,
        }
    }

    /// Whether there is no subtree to take yet, but a busy thread may still put one back.
    fn must_wait(&self) -> bool {
        self.waiting.is_empty() && self.busy > 0
    }

    /// Takes the first waiting subtree, unless the search is over or paused.
    fn begin_turn(&mut self, case: &Case) -> Option<Turn<N>> {
        if self.is_paused {
            return None;
        }
        let (ranks, subtrees) = self.waiting.pop_first()?;
        // Subtrees that lie wholly before the position never wait, so a lesser path is a prefix of
        // it.
        let leads_to_position = ranks < case.position.path;
        let are_threads_idle = self.waiting.len() + self.busy < rayon::current_num_threads();
        self.busy += 1;
        Some(Turn {
            subtrees,
            leads_to_position,
            only_splits: leads_to_position || are_threads_idle,
            // Turns grow with the work so far, so little of it is wasted past a solution.
            max_nodes: ((case.nodes + self.nodes) / 32).clamp(MIN_TURN_NODES, MAX_TURN_NODES),
        })
    }

    /// Takes in the result of a turn, and drops the waiting subtrees that a solution makes
    /// needless.
    fn end_turn(&mut self, result: TurnResult<N>, case: &Case) {
        self.busy -= 1;
        self.nodes += result.nodes;
        self.is_paused |= result.must_stop;
        self.waiting.extend(result.rest);
        if let Some(new) = result.found
            && self.found.as_ref().is_none_or(|old| new.ranks < old.ranks)
        {
            self.found = Some(new);
        }
        let Some(solution) = &self.found else {
            return;
        };
        if case.is_canonical {
            // Only the subtrees before a solution can hold an earlier one.
            drop(self.waiting.split_off(&solution.ranks));
        } else {
            self.waiting.clear();
        }
    }
}

impl<S: Stack> SharedSearch<'_, S> {
    /// The work of one thread. It holds the lock except while it searches or waits.
    fn take_turns(&self) {
        let mut stopwatch = self.case.time.start();
        let mut dfs = Dfs::new((self.ida.new_stack)());
        let mut work = lock(&self.work);
        loop {
            work = self
                .turn_ended
                .wait_while(work, |work| work.must_wait())
                .unwrap_or_else(PoisonError::into_inner);
            let Some(turn) = work.begin_turn(self.case) else {
                return;
            };
            drop(work);

            let result = self.search(&turn, &mut dfs, &mut stopwatch);

            work = lock(&self.work);
            work.end_turn(result, self.case);
            // A search does not pause before it is back at its old position, or it would never get
            // on. Nor does it pause once it has a solution, as what comes before that is nearly
            // done.
            let may_pause = !turn.leads_to_position && work.found.is_none();
            if may_pause && Instant::now() >= self.pause_at {
                work.is_paused = true;
            }
            self.turn_ended.notify_all();
        }
    }

    /// Searches a turn's subtrees for as long as the turn lasts.
    fn search(
        &self,
        turn: &Turn<S::Node>,
        dfs: &mut Dfs<S>,
        stopwatch: &mut Stopwatch,
    ) -> TurnResult<S::Node> {
        dfs.begin(&turn.subtrees, self.case);
        let mut must_stop = false;
        if turn.only_splits {
            dfs.split();
        } else {
            dfs.run(|nodes| {
                must_stop = stopwatch.is_up() || self.observer.should_stop();
                must_stop || nodes >= turn.max_nodes
            });
        }
        must_stop |= stopwatch.is_up();

        // On the way to the position, each node is held against it alone.
        let part_size = if turn.leads_to_position {
            1
        } else {
            dfs.stack.len().div_ceil(PARTS_PER_TURN)
        };
        let mut rest = Vec::new();
        for mut part in dfs.take_rest(part_size) {
            let top = part.nodes.last_mut().expect("no part is empty");
            let ranks = self.ranks(&self.slides(&part.paths, *top.path()));
            if !self.was_searched_earlier(&ranks) {
                rest.push((ranks, part));
            }
        }
        let found = dfs.state.found.map(|path| {
            let path = self.slides(&dfs.state.paths, path);
            Solution {
                ranks: self.ranks(&path),
                path,
            }
        });
        TurnResult {
            rest,
            found,
            nodes: dfs.take_node_count(),
            must_stop,
        }
    }

    /// Whether the subtree with these ranks lies wholly before the case's position.
    fn was_searched_earlier(&self, ranks: &[u16]) -> bool {
        let start = self.case.position.path.as_slice();
        ranks < start && !start.starts_with(ranks)
    }

    fn slides(&self, tree: &PathTree, path: Path) -> Vec<Slide> {
        tree.slides(path, self.ida.target.puzzle, &self.board)
    }

    /// The place of each step in the canonical order, which the case's own tile numbers decide. Of
    /// two runs in one direction, the shorter comes first.
    fn ranks(&self, path: &[Slide]) -> Ranks {
        let puzzle = self.ida.target.puzzle;
        let metric = puzzle.metric();
        let own_numbers = self.case.own_numbers.as_deref();
        let mut ranks = Vec::with_capacity(path.len());
        for step in path.chunk_by(|one, next| metric.joins(one.direction, next.direction)) {
            let of_first_move = own_rank(puzzle, step[0], own_numbers);
            ranks.push(match metric {
                Metric::Single => of_first_move as u16,
                Metric::Multi => (of_first_move * puzzle.cells() + step.len()) as u16,
            });
        }
        ranks
    }
}
