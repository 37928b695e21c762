//! Answers batches of boards in memory: by look-up where a table has the board, and otherwise by
//! search.
//!
//! A *batch* is the cases of one call. It is answered in *blocks* of consecutive cases, each of
//! which one thread takes. Long work, which is search and the building of tables, runs in the
//! solver's *pool* of threads. A *store* holds the tables of one puzzle, and the *registry* holds
//! the stores.

mod answers;
mod approximate;
mod blocks;
mod census;
#[cfg(test)]
mod colour_tests;
mod context;
mod farthest;
mod first_moves;
mod groups;
mod guide;
mod job;
mod levels;
mod lookup;
mod pending;
mod pool;
mod query;
mod queue;
mod round;
mod saved;
mod schedule;
mod sizes;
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
pub(crate) use context::Context;
use farthest::FarthestCache;
pub(crate) use farthest::check_farthest;
pub use guide::Guide;
pub use job::Job;
pub(crate) use levels::Level;
use pool::SearchPool;
pub use query::Query;
pub(crate) use saved::SavedSearches;
pub(crate) use sizes::{SizeCheck, any_size, check_search, searchable, size_check};
pub(crate) use solution_boards::StepWalk;

use crate::base::error::{SearchError, TablesError};
use crate::base::lanes::InstructionSet;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Boards, KnownSolution, Move, Puzzle, Step};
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
    /// The vector instructions that optimal search uses. The default is the fastest that the
    /// processor has.
    pub instructions: InstructionSet,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: None,
            memory: None,
            cache: Cache::standard(),
            instructions: InstructionSet::fastest(),
        }
    }
}

/// A function that is given the answers so far, and the range of cases that has just been finished.
/// The ranges come in order.
pub(crate) type Emit<'a> = &'a mut dyn FnMut(&Answers, Range<usize>) -> Result<()>;

/// The [`Emit`] of a caller that waits for the whole batch.
pub(crate) fn emit_nothing(_: &Answers, _: Range<usize>) -> Result<()> {
    Ok(())
}

/// The engine. It keeps the tables it builds, so use one for many batches; threads may share it.
pub struct Solver {
    pool: SearchPool,
    memory: MemoryCap,
    cache: Option<Cache>,
    instructions: InstructionSet,
    registry: TableRegistry,
    farthest: FarthestCache,
    /// Whether the planner may add tables. Only tests turn this off, to force a method.
    plans_tables: bool,
    /// Whether even a short search is shared among the threads. Only tests turn this on.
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
        let threads = match settings.threads {
            Some(threads) => threads.get(),
            None => std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
        };
        Self {
            pool: SearchPool::new(threads),
            instructions: settings.instructions,
            memory: MemoryCap::new(settings.memory, threads),
            cache: settings.cache,
            registry: TableRegistry::default(),
            farthest: FarthestCache::default(),
            plans_tables: true,
            shares_every_case: false,
        }
    }

    /// The fewest steps from each board to its goal, or a short solution if the query has an
    /// effort. A board of more than 256 cells is invalid here, or with an effort, one of more than
    /// 128 a side.
    ///
    /// In the multi-tile metric, it is an error if a puzzle is no rectangle of up to 16 cells with
    /// one blank, or if the query has an effort or asks about all optimal solutions.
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
        let context = Context::alone(observer);
        self.answer_on_all_threads(boards, |answers, block| {
            self.solve_block(answers, block, query, context, &mut emit_nothing)
        })
    }

    /// [`Self::solve`] for one batch of a longer run. Its look-ups stay on the calling thread.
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
        let query = Query {
            time_limit: None,
            ..Query::default()
        };
        let path = self.solve_one(puzzle, tiles, None, &query, &())?;
        Ok(path.map(|path| puzzle.moves_of(&path)))
    }

    /// The shortest solution of one board that can be found within the `time_limit`, or `None` if
    /// it is unsolvable. It comes sooner if it is proved optimal, and need not be the canonical
    /// one. [`Query::anytime`] has the details, and also tells whether it is optimal.
    ///
    /// It is an error if the board's tiles are not the goal's, it has more than 128 cells a side,
    /// or it has walls or several blanks and no solution is found.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use slidemill::{Goal, Puzzle, Shape, Solver};
    ///
    /// let puzzle = Puzzle::new(Shape::rectangle(7, 7)?, &Goal::Last)?;
    /// let mut tiles: Vec<u32> = (0..49).rev().collect();
    /// let time_limit = Duration::from_millis(50);
    /// let moves = Solver::default().solve_board_within(&puzzle, &tiles, time_limit)?;
    /// for step in moves.expect("it is solvable") {
    ///     puzzle.apply(&mut tiles, step)?;
    /// }
    /// assert_eq!(puzzle.goal(), tiles);
    /// # Ok::<(), slidemill::Error>(())
    /// ```
    pub fn solve_board_within(
        &self,
        puzzle: &Puzzle,
        tiles: &[u32],
        time_limit: Duration,
    ) -> Result<Option<Vec<Move>>> {
        let query = Query {
            time_limit: Some(time_limit),
            ..Query::anytime()
        };
        let path = self.solve_one(puzzle, tiles, None, &query, &())?;
        Ok(path.map(|path| puzzle.moves_of(&path)))
    }

    /// The solution that a `query` finds for one board, or `None` if there is none within its
    /// limit on steps. It is no longer than one that is `known`.
    fn solve_one(
        &self,
        puzzle: &Puzzle,
        tiles: &[u32],
        known: Option<Vec<Step>>,
        query: &Query,
        observer: &dyn Observer,
    ) -> Result<Option<Vec<Step>>> {
        query.check_for(puzzle)?;
        size_check(query.effort)(puzzle)?;
        let mut boards = Boards::new();
        boards.try_push(puzzle, tiles)?;
        if let Some(path) = known {
            boards.set_solution(0, KnownSolution::to_shorten(path));
        }
        let answers = self.solve(&boards, query, observer)?;
        let answer = answers.get(0);
        if answer.status() == Status::GaveUp {
            return Err(SearchError::NoSolutionFound.into());
        }
        Ok(answer.step_path().map(<[Step]>::to_vec))
    }

    /// For each board, a most distant one and the canonical path there. Of several, it is the one
    /// whose path is last in canonical order. The board's goal matters only for its tiles.
    /// It is an error if those are repeated, or the metric is the multi-tile one.
    pub fn farthest<'b>(
        &self,
        boards: &'b Boards,
        query: &Query,
        observer: &dyn Observer,
    ) -> Result<Answers<'b>> {
        let context = Context::alone(observer);
        self.answer_on_all_threads(boards, |answers, block| {
            self.farthest_block(answers, block, query, context, &mut emit_nothing)
        })
    }

    /// [`Self::farthest`] for one batch of a longer run. Its look-ups stay on the calling thread.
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

    /// Whether each board can reach its goal. The answer is exact on every puzzle, and needs no
    /// search.
    pub fn solvable<'b>(&self, boards: &'b Boards) -> Answers<'b> {
        let answers = self.answer_on_all_threads(boards, |answers, cases| {
            let block = answers.open_block(cases.clone(), 0);
            for index in cases {
                let Ok(board) = boards.case(index) else {
                    continue;
                };
                let status = if board.puzzle.can_reach_goal(board.tiles) {
                    Status::Solvable
                } else {
                    Status::Unsolvable
                };
                block.set(index, status, None, &[]);
            }
            Ok(())
        });
        answers.expect("the test of solvability cannot fail")
    }

    /// Puts a puzzle's strongest tables in the cache, unless they are there already.
    pub fn build_tables(&self, puzzle: &Puzzle, observer: &dyn Observer) -> Result<()> {
        let Some(cache) = &self.cache else {
            return Err(TablesError::NoCache.into());
        };
        check_search(puzzle)?;
        self.pool.run_first(observer, || {
            // This store is not the registry's, and has a count of bytes of its own, as it holds no
            // table for longer than the call.
            let store = TableStore::new(puzzle, Default::default());
            store.store_strongest(cache, self.free_memory(), observer)
        })
    }

    /// What is wrong with a stored table, if anything. Every entry is verified.
    pub(crate) fn check_table(
        &self,
        table: &StoredTable,
        observer: &dyn Observer,
    ) -> Result<Option<String>> {
        self.pool
            .run_first(observer, || table.find_damage(self.free_memory(), observer))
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
        let cache = self.cache.as_ref();
        match store.plan(demand, cache, self.free_memory()) {
            Some(upgrade) if self.plans_tables => store.upgrade(upgrade, cache, observer),
            _ => Ok(()),
        }
    }
}
