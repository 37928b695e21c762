//! Answers batches of boards in memory: by look-up where a table reaches, and else by search.

mod answers;
mod census;
mod crew;
mod farthest;
mod hunt;
mod labels;
mod levels;
mod lookup;
mod solve;

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

pub use answers::{Answer, Answers, Status};
pub use census::Census;
use crew::Crew;
use farthest::Atlas;
pub(crate) use levels::{Level, too_deep};

use crate::puzzle::{Boards, MAX_SEARCHED_CELLS, Move, Puzzle, PuzzleError, PuzzleErrorKind};
use crate::sync::lock;
use crate::tables::{Cache, Shelf, StoredTable, default_memory};
use crate::{Error, Observer, Result};

/// The resources that a [`Solver`] may use. They change how long answers take, not what they are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// How many threads; `None` for one a core.
    pub threads: Option<NonZeroUsize>,
    /// The cap in bytes on tables and search; `None` for half of what the machine or cgroup allows.
    pub memory: Option<u64>,
    /// Where tables are stored; `None` for nowhere. The default is [`Cache::standard`].
    pub cache: Option<Cache>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { threads: None, memory: None, cache: Cache::standard() }
    }
}

/// What to find out about each board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Query {
    /// Longer solutions are [`Status::OverLimit`]. The default is no limit.
    pub max_steps: Option<u32>,
    /// A longer search of one case is [`Status::GaveUp`]. The default is a minute.
    pub time_limit: Option<Duration>,
    /// Whether to find the canonical moves, as by default. Lengths alone are faster.
    pub moves: bool,
    /// Whether to find every optimal first move.
    pub best_moves: bool,
    /// Whether to count the optimal solutions.
    pub solutions: bool,
}

impl Default for Query {
    fn default() -> Self {
        let time_limit = Some(Duration::from_secs(60));
        Self { max_steps: None, time_limit, moves: true, best_moves: false, solutions: false }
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
}

impl<'a> Context<'a> {
    pub(crate) fn alone(observer: &'a dyn Observer) -> Self {
        Self { observer, first_case: 1, stride: 1, batches_to_come: 0.0 }
    }

    pub(crate) fn case(&self, index: usize) -> u64 {
        self.first_case + index as u64 * self.stride
    }
}

/// Takes each run of cases as it is finished, in order.
pub(crate) type Emit<'a> = &'a mut dyn FnMut(&Answers, Range<usize>) -> Result<()>;

/// The engine. It keeps the tables it builds, so use one for many batches; threads may share it.
pub struct Solver {
    crew: Crew,
    memory: OnceLock<u64>,
    cache: Option<Cache>,
    shelves: Mutex<Vec<Arc<Shelf>>>,
    atlas: Atlas,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(Settings::default())
    }
}

impl Solver {
    /// A solver with no tables yet.
    pub fn new(settings: Settings) -> Self {
        let threads = settings.threads.or_else(|| std::thread::available_parallelism().ok());
        Self {
            crew: Crew::new(threads.map_or(1, NonZeroUsize::get)),
            memory: settings.memory.map_or_else(OnceLock::new, OnceLock::from),
            cache: settings.cache,
            shelves: Mutex::default(),
            atlas: Atlas::default(),
        }
    }

    /// The fewest steps from each board to its goal.
    ///
    /// Look-ups run on the calling thread; searches and table building use all the solver's threads.
    /// A board of more than 256 cells is invalid here.
    pub fn solve<'b>(
        &self,
        boards: &'b Boards,
        query: &Query,
        observer: &dyn Observer,
    ) -> Result<Answers<'b>> {
        self.solve_in(boards, query, Context::alone(observer), &mut |_, _| Ok(()))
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
        Ok(self.solve(&boards, &Query { time_limit: None, ..Query::default() }, &())?.get(0).path())
    }

    /// For each board, a most distant one and the canonical path there. Of several, it is the one
    /// whose path is last in canonical order. The board's goal matters only for its tiles.
    pub fn farthest<'b>(
        &self,
        boards: &'b Boards,
        query: &Query,
        observer: &dyn Observer,
    ) -> Result<Answers<'b>> {
        self.farthest_in(boards, query, Context::alone(observer), &mut |_, _| Ok(()))
    }

    /// Whether each board can reach its goal. The answer is exact on every puzzle, and needs no search.
    pub fn solvable<'b>(&self, boards: &'b Boards) -> Answers<'b> {
        let mut answers = Answers::new(boards);
        for (index, board) in boards.iter().enumerate() {
            let status =
                board.map_or(Status::Invalid, |board| match board.puzzle.can_reach_goal(board.tiles) {
                    true => Status::Solvable,
                    false => Status::Unsolvable,
                });
            answers.set(index, status, None, &[]);
        }
        answers
    }

    /// Puts a puzzle's strongest tables in the cache, unless they are there already.
    pub fn build_tables(&self, puzzle: &Puzzle, observer: &dyn Observer) -> Result<()> {
        let cache = self.cache.as_ref().ok_or_else(Error::no_cache)?;
        searchable(puzzle)?;
        self.crew.run(0, observer, || Shelf::new(puzzle).store_strongest(cache, self.free_memory(), observer))
    }

    /// What is wrong with a stored table, if anything. Every entry is verified.
    pub fn check_table(&self, table: &StoredTable, observer: &dyn Observer) -> Result<Option<String>> {
        self.crew.run(0, observer, || table.find_damage(self.free_memory(), observer))
    }

    /// How many threads it uses.
    pub fn threads(&self) -> usize {
        self.crew.threads()
    }

    fn shelf(&self, puzzle: &Puzzle) -> Arc<Shelf> {
        let mut shelves = lock(&self.shelves);
        let known = shelves.iter().find(|shelf| shelf.puzzle == *puzzle).cloned();
        known.unwrap_or_else(|| {
            let shelf = Arc::new(Shelf::new(puzzle));
            shelves.push(shelf.clone());
            shelf
        })
    }

    /// The memory that no table holds yet.
    pub(crate) fn free_memory(&self) -> u64 {
        let held: u64 = lock(&self.shelves).iter().map(|shelf| shelf.held()).sum();
        self.memory.get_or_init(default_memory).saturating_sub(held)
    }
}

/// Refuses a puzzle that is too large to search.
pub(crate) fn searchable(puzzle: &Puzzle) -> Result<(), PuzzleError> {
    if puzzle.cells() <= MAX_SEARCHED_CELLS {
        return Ok(());
    }
    Err(PuzzleError::new(
        PuzzleErrorKind::TooLarge,
        format!("{} is over the limit of {MAX_SEARCHED_CELLS} cells for a search", puzzle.shape()),
    ))
}
