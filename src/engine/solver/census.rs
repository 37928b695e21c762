//! How many boards lie at each distance from the goal.
//!
//! A *level* is the boards at one distance, and its *width* is how many it has. A *frontier search*
//! holds the boards of its latest levels, and a *bitmap search* holds a bit for every board. A
//! bitmap is of the puzzle's standard form, which its mirror images share, and a *view* maps boards
//! to that.

use foldhash::HashMap;

use super::{Solver, check_search};
use crate::base::error::SearchError;
use crate::base::{Error, Message, Observer, OptionName, Result, message};
use crate::engine::puzzle::{Boards, Packed, Puzzle};
use crate::engine::search::{Bfs, BfsBoard, FrontierBfs, Next, Table, View, WholeSearch};
use crate::engine::tables::Announcement;

/// A search may take this much memory under any cap.
const MIN_BYTES: u64 = 1 << 20;
/// The most boards of a last level that are listed.
const MAX_LISTED: usize = 1 << 16;
/// The levels to come are forecast once one has this many boards, as their growth has settled by
/// then.
const FORECAST_FROM: usize = 2000;
/// About how long a frontier search takes for each board, on one core.
const SECONDS_PER_FRONTIER_BOARD: f64 = 2e-7;
/// About how much memory the entry for a board's distance takes, apart from a byte for each cell.
const BYTES_PER_ENTRY: usize = 96;

/// The result of [`Solver::census`].
#[non_exhaustive]
pub struct Census {
    /// How many boards are 0 steps from the goal, how many are 1, and so on.
    pub counts: Vec<u64>,
    /// The boards of the last level counted, each as its tiles in reading order, sorted. `None` if
    /// there are more than 65,536.
    pub farthest: Option<Vec<Vec<u32>>>,
}

impl Census {
    /// The boards of the last level, as a batch. It is an error if they were too many to list.
    pub(crate) fn farthest_boards(&self, puzzle: &Puzzle) -> Result<Boards> {
        let Some(farthest) = &self.farthest else {
            return Err(SearchError::TooManyToList { most: MAX_LISTED }.into());
        };
        let mut boards = Boards::new();
        for tiles in farthest {
            boards.push(puzzle, tiles);
        }
        Ok(boards)
    }
}

/// Refuses work that needs more than `memory` bytes. A little is allowed under any cap.
pub(super) fn ensure_fits(work: &str, needed: f64, memory: u64) -> Result<()> {
    if needed <= memory.max(MIN_BYTES) as f64 {
        return Ok(());
    }
    Err(Error::Memory {
        work: work.into(),
        needed,
        allowed: memory,
    })
}

/// What a search from a goal found.
pub(super) struct Levels {
    /// How many boards each level has.
    pub(super) counts: Vec<u64>,
    /// The boards of the last level, unless there are more than [`MAX_LISTED`].
    pub(super) last: Option<Vec<Vec<u8>>>,
    distances: Distances,
    /// About how much memory the distances take.
    pub(super) bytes: f64,
}

/// The distance of each board from the goal.
enum Distances {
    /// It is empty if the search did not keep its distances.
    Listed(HashMap<Vec<u8>, u32>),
    /// A complete table, and the view that leads to it.
    Table(Box<Table>, View),
}

impl Levels {
    /// Whether a board is at `depth`, given that it is there or two steps farther. Always false
    /// unless the search kept its distances.
    pub(super) fn is_at(&self, tiles: &[u8], depth: u32) -> bool {
        match &self.distances {
            Distances::Listed(depths) => depths.get(tiles) == Some(&depth),
            Distances::Table(table, view) => {
                let viewed = table.through(view);
                viewed.depth_mod_4(&viewed.entry_of(|cell| tiles[cell])) == depth % 4
            }
        }
    }
}

/// A search of all boards within `max_steps` of a goal. It is a frontier search where they are
/// few, and a bitmap search where they are a fair share of all boards.
pub(super) struct CensusSearch<'a> {
    pub(super) puzzle: &'a Puzzle,
    /// `u32::MAX` for no limit.
    pub(super) max_steps: u32,
    /// Whether [`Levels::is_at`] is needed afterwards. The puzzle must then be classic.
    pub(super) keeps_distances: bool,
    pub(super) memory: u64,
    pub(super) observer: &'a dyn Observer,
}

/// How a frontier search ended.
enum FrontierOutcome {
    Finished(Box<Levels>),
    /// It would take too long, or too much memory. It would need this many `bytes`.
    TooCostly {
        bytes: f64,
    },
}

/// What is expected of the levels that a frontier search has yet to reach.
#[derive(Default)]
struct Forecast {
    /// How many boards they hold in all.
    boards: f64,
    /// How many boards the widest of them holds.
    widest: f64,
}

impl CensusSearch<'_> {
    /// Starts a frontier search, and changes to a bitmap search if that turns out to cost less.
    pub(super) fn run(&self) -> Result<Levels> {
        let bitmap = WholeSearch::of(self.puzzle);
        // Both costs stay infinite if there can be no bitmap, and the time does if it would not
        // fit.
        let mut bitmap_bytes = f64::INFINITY;
        let mut bitmap_seconds = f64::INFINITY;
        if let Some(search) = &bitmap {
            bitmap_bytes = self.bitmap_bytes(search);
            if bitmap_bytes <= self.memory as f64 {
                bitmap_seconds = search.seconds();
            }
        }

        let frontier_bytes = match self.try_frontier(bitmap_seconds)? {
            FrontierOutcome::Finished(levels) => return Ok(*levels),
            FrontierOutcome::TooCostly { bytes } => bytes,
        };
        match bitmap {
            Some(search) if bitmap_bytes <= self.memory as f64 => self.by_bitmap(search),
            _ => Err(self.too_large(frontier_bytes, bitmap_bytes)),
        }
    }

    fn is_unlimited(&self) -> bool {
        self.max_steps == u32::MAX
    }

    /// What the search is called in messages.
    fn name(&self) -> Message {
        let shape = self.puzzle.shape();
        if self.is_unlimited() {
            return message!("a search of all {shape} boards");
        }
        let limit = OptionName::MaxSteps.set_to(self.max_steps);
        message!("a search of the {shape} boards within ", limit)
    }

    /// The error for when neither kind of search fits in memory. `bitmap_bytes` is infinite if the
    /// puzzle can have no bitmap.
    fn too_large(&self, frontier_bytes: f64, bitmap_bytes: f64) -> Error {
        let mut needed = frontier_bytes.min(bitmap_bytes);
        if self.is_unlimited() && bitmap_bytes.is_infinite() {
            // No way of counting all boards needs less than a bit for each.
            let least = self.puzzle.solvable_boards() / 8.0;
            if least > self.memory as f64 {
                needed = needed.min(least);
            }
        }
        Error::Memory {
            work: self.name(),
            needed,
            allowed: self.memory,
        }
    }

    /// Runs a frontier search, unless it would not fit in memory, or would take longer than
    /// `max_seconds`.
    fn try_frontier(&self, max_seconds: f64) -> Result<FrontierOutcome> {
        Announcement::named(self.name().as_str()).around(self.observer, || {
            if self.puzzle.is_packable() {
                self.by_frontier::<Packed>(max_seconds)
            } else {
                self.by_frontier::<Box<[u8]>>(max_seconds)
            }
        })
    }

    /// [`Self::try_frontier`] for one way to store a board.
    fn by_frontier<B: BfsBoard>(&self, max_seconds: f64) -> Result<FrontierOutcome> {
        let puzzle = self.puzzle;
        let solvable = puzzle.solvable_boards();
        let mut depths = HashMap::default();
        let mut too_costly = None;
        let mut frontier = FrontierBfs::<B>::new(puzzle, None);
        frontier.run(self.observer, |frontier| {
            let depth = frontier.depth();
            if self.keeps_distances {
                let boards = frontier.level().iter();
                depths.extend(boards.map(|board| (board.to_tiles(puzzle), depth)));
            }
            if depth == self.max_steps {
                return Ok(Next::Stop);
            }

            let mut forecast = Forecast::default();
            // How many boards the search is expected to reach in all. It is only for showing
            // progress.
            let mut expected = solvable;
            if frontier.level().len() >= FORECAST_FROM {
                forecast = self.forecast(frontier, solvable - frontier.reached());
                expected = frontier.reached() + forecast.boards;
            }
            let bytes = self.frontier_bytes(frontier, &forecast);
            let seconds = forecast.boards * SECONDS_PER_FRONTIER_BOARD;
            if bytes > self.memory.max(MIN_BYTES) as f64 || seconds > max_seconds {
                too_costly = Some(FrontierOutcome::TooCostly { bytes });
                return Ok(Next::Stop);
            }
            Ok(Next::Advance { expected })
        })?;
        if let Some(outcome) = too_costly {
            return Ok(outcome);
        }
        let levels = self.levels_of(&frontier, depths);
        Ok(FrontierOutcome::Finished(Box::new(levels)))
    }

    /// The result of a finished frontier search, which has kept these `depths`.
    fn levels_of<B: BfsBoard>(
        &self,
        frontier: &FrontierBfs<B>,
        depths: HashMap<Vec<u8>, u32>,
    ) -> Levels {
        let mut last = None;
        if frontier.level().len() <= MAX_LISTED {
            let boards = frontier.level().iter();
            last = Some(boards.map(|board| board.to_tiles(self.puzzle)).collect());
        }
        Levels {
            counts: frontier.counts().to_vec(),
            last,
            distances: Distances::Listed(depths),
            bytes: frontier.reached() * self.bytes_per_distance(),
        }
    }

    /// About how much memory a frontier search keeps for each board that it has reached.
    fn bytes_per_distance(&self) -> f64 {
        if self.keeps_distances {
            (self.puzzle.cells() + BYTES_PER_ENTRY) as f64
        } else {
            0.0
        }
    }

    /// About the most memory that a frontier search will take.
    fn frontier_bytes<B: BfsBoard>(&self, frontier: &FrontierBfs<B>, forecast: &Forecast) -> f64 {
        let distances = (frontier.reached() + forecast.boards) * self.bytes_per_distance();
        let widest_level = frontier.bytes_for_level(forecast.widest);
        distances + widest_level.max(frontier.bytes_to_advance())
    }

    /// Forecasts the levels to come, which can hold at most the `unreached` boards.
    fn forecast<B: BfsBoard>(&self, frontier: &FrontierBfs<B>, unreached: f64) -> Forecast {
        let levels_left = (self.max_steps - frontier.depth()) as usize;
        let mut forecast = Forecast::default();
        for width in frontier.forecast().take(levels_left) {
            forecast.boards += width;
            forecast.widest = forecast.widest.max(width);
        }
        let is_whole_rectangle = self.is_unlimited() && self.puzzle.shape().is_rectangle();
        if is_whole_rectangle || forecast.boards > unreached {
            // On a rectangle the widest level holds about a tenth of all boards.
            return Forecast {
                boards: unreached,
                widest: unreached / 10.0,
            };
        }
        forecast
    }

    /// The memory that a bitmap `search` takes.
    fn bitmap_bytes(&self, search: &WholeSearch) -> f64 {
        if self.keeps_distances {
            search.bytes() + search.table_bytes()
        } else {
            search.bytes()
        }
    }

    fn by_bitmap(&self, search: WholeSearch) -> Result<Levels> {
        let name = self.name();
        let announcement = Announcement {
            name: name.as_str(),
            bytes: self.bitmap_bytes(&search),
            seconds: search.seconds(),
            path: None,
        };
        announcement.around(self.observer, || {
            let bytes = search.table_bytes();
            let mut bfs = search.begin(self.keeps_distances, MAX_LISTED)?;
            bfs.run_to(self.max_steps, self.observer)?;
            let counts = bfs.counts().to_vec();
            let last = bfs.last_boards(self.puzzle);
            let distances = match bfs.into_table()? {
                Some((table, view)) => Distances::Table(Box::new(table), view),
                None => Distances::Listed(HashMap::default()),
            };
            Ok(Levels {
                counts,
                last,
                distances,
                bytes,
            })
        })
    }
}

/// The boards with each tile's number replaced by the label that the user wrote, and then sorted.
fn labelled_and_sorted(puzzle: &Puzzle, boards: &[Vec<u8>]) -> Vec<Vec<u32>> {
    let mut labelled: Vec<Vec<u32>> = Vec::new();
    for tiles in boards {
        labelled.push(
            tiles
                .iter()
                .map(|&tile| puzzle.label(tile.into()))
                .collect(),
        );
    }
    labelled.sort_unstable();
    labelled
}

impl Solver {
    /// Counts the boards at each distance from the goal, up to `max_steps`.
    ///
    /// A census that cannot fit in memory is refused at once, with [`Error::Memory`].
    pub fn census(
        &self,
        puzzle: &Puzzle,
        max_steps: Option<u32>,
        observer: &dyn Observer,
    ) -> Result<Census> {
        check_search(puzzle)?;
        let search = CensusSearch {
            puzzle,
            max_steps: max_steps.unwrap_or(u32::MAX),
            keeps_distances: false,
            memory: self.free_memory(),
            observer,
        };
        let Levels { counts, last, .. } = self.pool.run_first(observer, || search.run())?;
        let farthest = last.map(|boards| labelled_and_sorted(puzzle, &boards));
        Ok(Census { counts, farthest })
    }
}
