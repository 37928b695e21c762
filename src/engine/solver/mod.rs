//! Answers batches of boards in memory: by look-up where a table has the board, and otherwise by
//! search.

mod answers;
mod approximate;
mod blocks;
mod census;
mod farthest;
mod groups;
mod job;
mod levels;
mod lookup;
mod pool;
mod queue;
mod saved;
mod solution_boards;
mod solutions;
mod solve;
#[cfg(test)]
mod tests;
mod upper_bound;

use std::num::NonZeroUsize;
use std::ops::Range;
use std::time::Duration;

pub use answers::{Answer, Answers, Status};
pub use census::Census;
use farthest::FarthestCache;
pub use job::Job;
pub(crate) use levels::Level;
use pool::SearchPool;
pub(crate) use saved::SavedSearches;
pub(crate) use solution_boards::StepWalk;

use crate::base::{Observer, PuzzleError, PuzzleErrorKind, Result};
use crate::engine::puzzle::{Boards, MAX_SEARCHED_CELLS, Move, Puzzle};
use crate::engine::search::approximate::{Effort, MAX_SIDE};
use crate::engine::tables::{Cache, Demand, MemoryCap, StoredTable, TableRegistry, TableStore};

/// The resources that a [`Solver`] may use. They change how long answers take, not what they are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// How many threads; `None` for one a core.
    pub threads: Option<NonZeroUsize>,
    /// The cap in bytes on tables and search; `None` for half of what the machine, the cgroup and
    /// `ulimit` allow. It is lowered if `ulimit -v` or `ulimit -d` leaves less.
    pub memory: Option<u64>,
    /// Where tables are stored; `None` for nowhere. The default is [`Cache::standard`].
    pub cache: Option<Cache>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: None,
            memory: None,
            cache: Cache::standard(),
        }
    }
}

/// What to find out about each board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Query {
    /// Longer solutions are [`Status::OverLimit`]. The default is no limit.
    pub max_steps: Option<u32>,
    /// How long one case may be searched before it is [`Status::GaveUp`]. Building tables does not
    /// count, nor does time for which the process is suspended. The default is a minute.
    pub time_limit: Option<Duration>,
    /// Whether to find the canonical moves, as by default. Lengths alone are faster.
    pub moves: bool,
    /// Whether to find every optimal first move.
    pub best_moves: bool,
    /// Whether to count the optimal solutions.
    pub solutions: bool,
    /// With an effort, solving gives a short solution that need not be optimal, on boards of up to 128
    /// cells a side. It is then an error to ask for `best_moves` or `solutions`. The default is none.
    pub effort: Option<Effort>,
}

impl Query {
    /// The query for approximate solutions at this effort, with no time limit.
    ///
    /// ```
    /// use slidemill::{Boards, Effort, Goal, Puzzle, Query, Shape, Solver, Status};
    ///
    /// let puzzle = Puzzle::new(Shape::rectangle(7, 7)?, &Goal::Last)?;
    /// let mut boards = Boards::new();
    /// boards.push(&puzzle, &Vec::from_iter((0..49).rev()));
    /// let query = Query::approximate(Effort::new(2).unwrap());
    /// let answers = Solver::default().solve(&boards, &query, &())?;
    /// let answer = answers.get(0);
    /// assert_eq!(answer.status(), Status::Approximate);
    /// assert!(answer.lower_bound() < answer.steps());
    /// # Ok::<(), slidemill::Error>(())
    /// ```
    pub fn approximate(effort: Effort) -> Self {
        Self {
            effort: Some(effort),
            time_limit: None,
            ..Self::default()
        }
    }

    /// Refuses what an approximate search cannot find.
    pub(crate) fn check(&self) -> Result<()> {
        if self.effort.is_some() && (self.best_moves || self.solutions) {
            return Err(crate::base::error::OptionsError::NeedsOptimalSearch.into());
        }
        Ok(())
    }
}

impl Default for Query {
    fn default() -> Self {
        let time_limit = Some(Duration::from_secs(60));
        Self {
            max_steps: None,
            time_limit,
            moves: true,
            best_moves: false,
            solutions: false,
            effort: None,
        }
    }
}

/// Where a batch stands in a longer run.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) observer: &'a dyn Observer,
    /// The number of the batch's first case, and how far apart the numbers of its cases are.
    pub(crate) first_case: u64,
    pub(crate) stride: u64,
    /// About how many more batches like it are to come.
    pub(crate) batches_to_come: f64,
    /// Where long searches record how far they have come, if the run can be resumed.
    pub(crate) saved: Option<&'a SavedSearches>,
}

impl<'a> Context<'a> {
    pub(crate) fn alone(observer: &'a dyn Observer) -> Self {
        Self {
            observer,
            first_case: 1,
            stride: 1,
            batches_to_come: 0.0,
            saved: None,
        }
    }

    /// The number, for people, of the case at `index`.
    pub(crate) fn case(&self, index: usize) -> u64 {
        self.first_case + index as u64 * self.stride
    }

    /// The context for `part` of the `whole` range of cases, as a batch of its own.
    fn narrowed(self, whole: &Range<usize>, part: &Range<usize>) -> Self {
        let to_come = self.batches_to_come * whole.len() as f64 + (whole.end - part.end) as f64;
        Self {
            batches_to_come: to_come / part.len() as f64,
            ..self
        }
    }
}

/// Is given each range of cases as it is finished, in order.
pub(crate) type Emit<'a> = &'a mut dyn FnMut(&Answers, Range<usize>) -> Result<()>;

/// The engine. It keeps the tables it builds, so use one for many batches; threads may share it.
pub struct Solver {
    pool: SearchPool,
    memory: MemoryCap,
    cache: Option<Cache>,
    registry: TableRegistry,
    farthest: FarthestCache,
    /// Tests change these two to force a method. The first lets the planner add tables, and the
    /// second shares even a short search among the threads.
    plans_tables: bool,
    shares_every_case: bool,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(Settings::default())
    }
}

impl Solver {
    /// A solver with no tables yet. Under a tight `ulimit -v` with glibc, this limits the process's
    /// number of malloc arenas, which would otherwise use up the address space.
    pub fn new(settings: Settings) -> Self {
        let threads = settings
            .threads
            .or_else(|| std::thread::available_parallelism().ok());
        let threads = threads.map_or(1, NonZeroUsize::get);
        Self {
            pool: SearchPool::new(threads),
            memory: MemoryCap::new(settings.memory, threads),
            cache: settings.cache,
            registry: TableRegistry::default(),
            farthest: FarthestCache::default(),
            plans_tables: true,
            shares_every_case: false,
        }
    }

    /// The fewest steps from each board to its goal, or a short solution if the query has an effort. A
    /// board of more than 256 cells is invalid here, or with an effort, one of more than 128 a side.
    ///
    /// Searches and table building use all the solver's threads, and so do the look-ups of a large
    /// batch. Goals that differ only in their tiles' names share their tables.
    pub fn solve<'b>(
        &self,
        boards: &'b Boards,
        query: &Query,
        observer: &dyn Observer,
    ) -> Result<Answers<'b>> {
        query.check()?;
        self.answer_on_all_threads(boards, |answers, block| {
            self.solve_block(
                answers,
                block,
                query,
                Context::alone(observer),
                &mut |_, _| Ok(()),
            )
        })
    }

    /// The same for one batch of a longer run. Its look-ups stay on the calling thread.
    pub(crate) fn solve_in<'b>(
        &self,
        boards: &'b Boards,
        query: &Query,
        context: Context,
        emit: Emit,
    ) -> Result<Answers<'b>> {
        blocks::answer_in_turn(boards, |answers, block| {
            self.solve_block(answers, block, query, context, emit)
        })
    }

    /// The canonical solution of one board, or `None` if it is unsolvable. There is no time limit.
    /// It is an error if the board's tiles are not the goal's, or it has more than 256 cells.
    ///
    /// ```
    /// use slidemill::{Puzzle, Solver};
    ///
    /// let puzzle: Puzzle = "1 2 3/4 5 6/7 8 0".parse()?;
    /// let mut tiles = [1, 2, 3, 4, 0, 6, 7, 5, 8];
    /// let moves = Solver::default().solve_board(&puzzle, &tiles)?.expect("it is solvable");
    /// assert_eq!(moves.len(), 2);
    /// for step in moves {
    ///     puzzle.apply(&mut tiles, step)?;
    /// }
    /// assert_eq!(puzzle.goal(), tiles);
    /// # Ok::<(), slidemill::Error>(())
    /// ```
    pub fn solve_board(&self, puzzle: &Puzzle, tiles: &[u32]) -> Result<Option<Vec<Move>>> {
        searchable(puzzle)?;
        let mut boards = Boards::new();
        boards.try_push(puzzle, tiles)?;
        Ok(self
            .solve(
                &boards,
                &Query {
                    time_limit: None,
                    ..Query::default()
                },
                &(),
            )?
            .get(0)
            .path())
    }

    /// For each board, a most distant one and the canonical path there. Of several, it is the one
    /// whose path is last in canonical order. The board's goal matters only for its tiles.
    pub fn farthest<'b>(
        &self,
        boards: &'b Boards,
        query: &Query,
        observer: &dyn Observer,
    ) -> Result<Answers<'b>> {
        self.answer_on_all_threads(boards, |answers, block| {
            self.farthest_block(
                answers,
                block,
                query,
                Context::alone(observer),
                &mut |_, _| Ok(()),
            )
        })
    }

    /// The same for one batch of a longer run. Its look-ups stay on the calling thread.
    pub(crate) fn farthest_in<'b>(
        &self,
        boards: &'b Boards,
        query: &Query,
        context: Context,
        emit: Emit,
    ) -> Result<Answers<'b>> {
        blocks::answer_in_turn(boards, |answers, block| {
            self.farthest_block(answers, block, query, context, emit)
        })
    }

    /// Whether each board can reach its goal. The answer is exact on every puzzle, and needs no search.
    pub fn solvable<'b>(&self, boards: &'b Boards) -> Answers<'b> {
        let answers = self.answer_on_all_threads(boards, |answers, block| {
            let answers = answers.open_block(block.clone(), 0);
            for index in block {
                let Ok(board) = boards.case(index) else {
                    continue;
                };
                let status = if board.puzzle.can_reach_goal(board.tiles) {
                    Status::Solvable
                } else {
                    Status::Unsolvable
                };
                answers.set(index, status, None, &[]);
            }
            Ok(())
        });
        answers.expect("the test of solvability cannot fail")
    }

    /// Puts a puzzle's strongest tables in the cache, unless they are there already.
    pub fn build_tables(&self, puzzle: &Puzzle, observer: &dyn Observer) -> Result<()> {
        let cache = self
            .cache
            .as_ref()
            .ok_or(crate::base::error::TablesError::NoCache)?;
        searchable(puzzle)?;
        self.pool.run(0, observer, || {
            TableStore::new(puzzle, Default::default()).store_strongest(
                cache,
                self.free_memory(),
                observer,
            )
        })
    }

    /// What is wrong with a stored table, if anything. Every entry is verified.
    pub fn check_table(
        &self,
        table: &StoredTable,
        observer: &dyn Observer,
    ) -> Result<Option<String>> {
        self.pool.run(0, observer, || {
            table.find_damage(self.free_memory(), observer)
        })
    }

    /// How many threads it uses.
    pub fn threads(&self) -> usize {
        self.pool.threads()
    }

    /// The memory that no table holds yet.
    pub(crate) fn free_memory(&self) -> u64 {
        self.memory.bytes().saturating_sub(self.registry.bytes())
    }

    /// Adds a table to `store` if the planner finds one worth its cost. Call it in the pool.
    fn upgrade(&self, store: &TableStore, demand: Demand, observer: &dyn Observer) -> Result<()> {
        self.registry.make_room(self.memory.bytes());
        let upgrade = store
            .plan(demand, self.cache.as_ref(), self.free_memory())
            .filter(|_| self.plans_tables);
        upgrade.map_or(Ok(()), |upgrade| {
            store.upgrade(upgrade, self.cache.as_ref(), observer)
        })
    }
}

/// Refuses a puzzle that is too large for an exact search.
pub(crate) fn searchable(puzzle: &Puzzle) -> Result<(), PuzzleError> {
    if puzzle.cells() <= MAX_SEARCHED_CELLS {
        return Ok(());
    }
    Err(PuzzleError::new(
        PuzzleErrorKind::TooLarge,
        format!(
            "{} is over the limit of {MAX_SEARCHED_CELLS} cells for an exact search; solve --effort takes up to {MAX_SIDE} a side",
            puzzle.shape()
        ),
    ))
}

fn approximable(puzzle: &Puzzle) -> Result<(), PuzzleError> {
    if puzzle.shape().rows().max(puzzle.shape().cols()) <= MAX_SIDE {
        return Ok(());
    }
    let message = format!(
        "{} is over the limit of {MAX_SIDE} a side for --effort",
        puzzle.shape()
    );
    Err(PuzzleError::new(PuzzleErrorKind::TooLarge, message))
}

/// Refuses the puzzles that a job cannot take, such as those too large to search. Their boards are
/// invalid cases.
pub(crate) type SizeCheck = fn(&Puzzle) -> Result<(), PuzzleError>;

/// The [`SizeCheck`] that refuses nothing.
pub(crate) fn any_size(_: &Puzzle) -> Result<(), PuzzleError> {
    Ok(())
}

/// The function that refuses a puzzle that is too large to solve with this effort, or with none.
pub(crate) fn size_check(effort: Option<Effort>) -> SizeCheck {
    if effort.is_some() {
        approximable
    } else {
        searchable
    }
}
