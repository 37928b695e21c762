//! A most distant board from each case.
//!
//! The distances from a board depend only on its *layout*, which is its shape and the cells of its
//! blanks. So each layout is searched once. The result is kept as a *graph* of the shortest paths
//! to the most distant boards, and each case takes the path that is last in its canonical order.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::census::{CensusSearch, ensure_fits};
use super::sizes::is_searchable;
use super::{Answers, Context, Emit, Job, Query, Solver, Status};
use crate::base::error::{OptionsError, SearchError};
use crate::base::sync::lock;
use crate::base::{Observer, Result};
use crate::engine::puzzle::{BlankCells, Board, Layout, Metric, Puzzle, Slide, Step, narrow};
use crate::engine::search::PathDag;
use crate::engine::tables::Announcement;

/// The cache is emptied before a new graph if it holds more than this, or than a quarter of the
/// memory.
const MAX_CACHED_BYTES: u64 = 256 << 20;
/// About how much memory the cache takes for a layout, apart from its graph.
const BYTES_PER_LAYOUT: u64 = 1024;
/// How many layouts a block has at hand without taking the cache's lock.
const MAX_RECENT_LAYOUTS: usize = 256;
/// A block starts with room for a path of this many moves for each case.
const EXPECTED_STEPS: usize = 32;

/// The paths found so far for each layout.
#[derive(Default)]
pub(super) struct FarthestCache(Mutex<CachedPaths>);

#[derive(Default)]
struct CachedPaths {
    by_layout: HashMap<Layout, Arc<FarthestPaths>>,
    /// About how much memory they take.
    bytes: u64,
}

impl FarthestCache {
    fn get(&self, layout: &Layout) -> Option<Arc<FarthestPaths>> {
        lock(&self.0).by_layout.get(layout).cloned()
    }

    /// Adds a layout's paths unless it has some, and returns those that it then has. `memory` is
    /// the solver's cap.
    fn insert(&self, layout: Layout, paths: FarthestPaths, memory: u64) -> Arc<FarthestPaths> {
        // A graph that has another owner belongs to a mirror image, and was counted with that.
        let has_new_graph = Arc::strong_count(&paths.dag) == 1;
        let mut cached = lock(&self.0);
        if has_new_graph {
            if cached.bytes > MAX_CACHED_BYTES.min(memory / 4) {
                *cached = CachedPaths::default();
            }
            cached.bytes += paths.dag.bytes() as u64;
        }
        cached.bytes += BYTES_PER_LAYOUT;
        cached
            .by_layout
            .entry(layout)
            .or_insert(Arc::new(paths))
            .clone()
    }
}

/// The paths from one placement of the blanks to the boards most distant from it.
struct FarthestPaths {
    /// Mirror images share their graph.
    dag: Arc<PathDag>,
    /// The puzzle's cell for each cell of the graph.
    cell_of: Vec<u8>,
    /// With one blank the order of moves ignores the tiles, so all boards take the same path.
    /// Each of its moves has the cell where its tile started, in place of the tile.
    common_path: Option<Vec<Slide>>,
}

impl FarthestPaths {
    fn new(puzzle: &Puzzle, dag: Arc<PathDag>, cell_of: Vec<u8>) -> Self {
        let mut common_path = None;
        if puzzle.blanks() == 1 {
            // Each cell's number stands in for its tile, so the moves name the tiles' first cells.
            common_path = Some(dag.last_path(puzzle, &all_cells(puzzle), &cell_of));
        }
        Self {
            dag,
            cell_of,
            common_path,
        }
    }

    /// Replaces `path` with the last in canonical order of the paths from a board of this layout.
    #[inline]
    fn last_path(&self, board: Board, observer: &dyn Observer, path: &mut Vec<Step>) -> Result<()> {
        path.clear();
        if let Some(common) = &self.common_path {
            let step =
                |slide: &Slide| Step::new(board.tiles[usize::from(slide.tile)], slide.direction);
            path.extend(common.iter().map(step));
        } else {
            observer.check()?;
            let tiles = narrow(board.tiles);
            let slides = self.dag.last_path(board.puzzle, &tiles, &self.cell_of);
            path.extend(slides.into_iter().map(Step::from));
        }
        Ok(())
    }
}

/// The number of each cell of a searchable puzzle, in order.
fn all_cells(puzzle: &Puzzle) -> Vec<u8> {
    (0..puzzle.cells()).map(|cell| cell as u8).collect()
}

/// A rotation or reflection of a board's layout. Images are compared by `blanks` first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MirrorImage {
    /// The cells that the blanks land on, in order.
    blanks: Vec<usize>,
    /// The cell that each cell lands on.
    targets: Vec<usize>,
}

impl MirrorImage {
    /// The least of a board's images.
    fn least(board: Board) -> Self {
        let mut images = Vec::new();
        for targets in board.puzzle.shape().symmetries() {
            let blank_cells = (0..board.tiles.len()).filter(|&cell| board.tiles[cell] == 0);
            let mut blanks: Vec<usize> = blank_cells.map(|cell| targets[cell]).collect();
            blanks.sort_unstable();
            images.push(Self { blanks, targets });
        }
        images
            .into_iter()
            .min()
            .expect("the identity is a symmetry")
    }

    /// The board's cell that lands on each cell.
    fn sources(&self) -> Vec<u8> {
        let mut sources = vec![0; self.targets.len()];
        for (cell, &target) in self.targets.iter().enumerate() {
            sources[target] = cell as u8;
        }
        sources
    }
}

/// Refuses a puzzle that is not classic, as the paths here are of single moves and serve any tiles.
pub(crate) fn check_farthest(puzzle: &Puzzle) -> Result<(), OptionsError> {
    let what = || Job::Farthest.name().into();
    if puzzle.metric() == Metric::Multi {
        return Err(OptionsError::NotInMultiTileMetric { what: what() });
    }
    if puzzle.has_repeated_tiles() {
        return Err(OptionsError::NotWithRepeatedTiles { what: what() });
    }
    Ok(())
}

impl Solver {
    /// Finds a most distant board for the `cases` of one block, and emits them in order.
    pub(super) fn farthest_block(
        &self,
        answers: &mut Answers,
        cases: Range<usize>,
        query: &Query,
        context: Context,
        emit: Emit,
    ) -> Result<()> {
        context.observer.check()?;
        let boards = answers.boards();
        boards.puzzles().iter().try_for_each(check_farthest)?;
        answers.open_block(cases.clone(), EXPECTED_STEPS);
        // The paths of the layouts that this block has met lately, which need no lock.
        let mut recent = HashMap::default();
        let mut path = Vec::new();
        let mut emitted = cases.start;
        for index in cases.clone() {
            let board = match boards.case(index) {
                Ok(board) if is_searchable(board.puzzle) => board,
                _ => continue,
            };
            let key = (board.puzzle_index, BlankCells::of(board.tiles));
            let paths: &Arc<FarthestPaths> = if let Some(paths) = recent.get(&key) {
                paths
            } else {
                if recent.len() == MAX_RECENT_LAYOUTS {
                    recent.clear();
                }
                let paths = match self.farthest.get(&Layout::new(board.puzzle, board.tiles)) {
                    Some(paths) => paths,
                    None => {
                        // A search may be long, so what is finished goes out first.
                        emit(answers, emitted..index)?;
                        emitted = index;
                        self.find_farthest(board, context.case(index), context.observer)?
                    }
                };
                recent.entry(key).or_insert(paths)
            };

            paths.last_path(board, context.observer, &mut path)?;
            let steps = path.len() as u32;
            let status = if steps > query.step_limit() {
                Status::OverLimit
            } else {
                Status::Solved
            };
            let block = answers.block_of(index);
            block.set(index, status, Some(steps), &path);
        }
        emit(answers, emitted..cases.end)
    }

    /// The paths for the layout of a board, which the cache then has. Of its mirror images, only
    /// the least is ever searched.
    fn find_farthest(
        &self,
        board: Board,
        case: u64,
        observer: &dyn Observer,
    ) -> Result<Arc<FarthestPaths>> {
        let image = MirrorImage::least(board);
        let mirrored = board.puzzle.with_blanks_at(&image.blanks);
        let of_image = self.farthest_from_goal(&mirrored, case, observer)?;
        let paths = FarthestPaths::new(board.puzzle, of_image.dag.clone(), image.sources());
        let layout = Layout::new(board.puzzle, board.tiles);
        Ok(self.farthest.insert(layout, paths, self.memory.bytes()))
    }

    /// The paths for the layout of a puzzle's goal, from the cache or else by a search in the pool.
    fn farthest_from_goal(
        &self,
        puzzle: &Puzzle,
        case: u64,
        observer: &dyn Observer,
    ) -> Result<Arc<FarthestPaths>> {
        let memory = self.memory.bytes();
        let layout = Layout::new(puzzle, puzzle.goal_numbers());
        if let Some(paths) = self.farthest.get(&layout) {
            return Ok(paths);
        }
        self.pool.run(case, observer, || {
            // Another thread may have searched it while this one waited for the pool.
            if let Some(paths) = self.farthest.get(&layout) {
                return Ok(paths);
            }
            let dag = self.search_farthest(puzzle, observer)?;
            let paths = FarthestPaths::new(puzzle, Arc::new(dag), all_cells(puzzle));
            Ok(self.farthest.insert(layout, paths, memory))
        })
    }

    /// Searches every board of a puzzle, and returns the shortest paths from its goal to the most
    /// distant.
    fn search_farthest(&self, puzzle: &Puzzle, observer: &dyn Observer) -> Result<PathDag> {
        let memory = self.free_memory();
        let shape = puzzle.shape().to_string();
        let search = CensusSearch {
            puzzle,
            max_steps: u32::MAX,
            keeps_distances: true,
            memory,
            observer,
        };
        let mut levels = search.run()?;
        let Some(farthest) = levels.last.take() else {
            return Err(SearchError::TooManyFarthest { shape }.into());
        };

        let name = format!("the paths to the most distant {shape} boards");
        let steps = levels.counts.len() as u32 - 1;
        let is_at = |tiles: &[u8], depth| levels.is_at(tiles, depth);
        let may_grow_to = |bytes: f64| {
            observer.check()?;
            ensure_fits(&name, levels.bytes + bytes, memory)
        };
        Announcement::named(&name).around(observer, || {
            PathDag::new(puzzle, farthest, steps, is_at, may_grow_to)
        })
    }
}
