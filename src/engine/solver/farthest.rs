//! A most distant board from each case.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::census::{CensusSearch, ensure_fits};
use super::{Answers, Context, Emit, Query, Solver, Status, searchable};
use crate::base::sync::lock;
use crate::base::{Error, Observer, Result};
use crate::engine::puzzle::{BlankCells, Layout, Puzzle, Slide, Step, narrow};
use crate::engine::search::PathDag;
use crate::engine::tables::announced;

/// The cache is emptied before a new graph if it holds more than this, or than a quarter of the memory.
const MAX_CACHED_BYTES: u64 = 256 << 20;
/// How many layouts a block has at hand without taking the cache's lock.
const MAX_RECENT_LAYOUTS: usize = 256;

/// The paths found so far for each layout, and about how many bytes they take.
#[derive(Default)]
pub(super) struct FarthestCache(Mutex<(HashMap<Layout, Arc<FarthestPaths>>, u64)>);

impl FarthestCache {
    fn get(&self, layout: &Layout) -> Option<Arc<FarthestPaths>> {
        lock(&self.0).0.get(layout).cloned()
    }

    fn insert(&self, layout: Layout, paths: FarthestPaths, memory: u64) -> Arc<FarthestPaths> {
        let is_shared = Arc::strong_count(&paths.dag) > 1;
        let bytes = 1024
            + if is_shared {
                0
            } else {
                paths.dag.bytes() as u64
            };
        let (layouts, held) = &mut *lock(&self.0);
        if !is_shared && *held > MAX_CACHED_BYTES.min(memory / 4) {
            (*layouts, *held) = Default::default();
        }
        *held += bytes;
        layouts.entry(layout).or_insert(paths.into()).clone()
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
        let origins: Vec<u8> = (0..puzzle.cells()).map(|cell| cell as u8).collect();
        let common_path = (puzzle.blanks() == 1).then(|| dag.last_path(puzzle, &origins, &cell_of));
        Self {
            dag,
            cell_of,
            common_path,
        }
    }
}

impl Solver {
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
        answers.open_block(cases.clone(), 32);
        let (mut recent, mut path, mut emitted) = (HashMap::default(), Vec::new(), cases.start);
        for index in cases.clone() {
            let Some(board) = boards
                .case(index)
                .ok()
                .filter(|board| searchable(board.puzzle).is_ok())
            else {
                continue;
            };
            let key = (board.puzzle_index, BlankCells::of(board.tiles));
            let paths: &Arc<FarthestPaths> = match recent.get(&key) {
                Some(paths) => paths,
                None => {
                    let cached = self.farthest.get(&Layout::new(board.puzzle, board.tiles));
                    if cached.is_none() {
                        // A search may be long, so what is finished goes out first.
                        emit(answers, std::mem::replace(&mut emitted, index)..index)?;
                    }
                    let find = || {
                        self.find_farthest(
                            board.puzzle,
                            board.tiles,
                            context.case(index),
                            context.observer,
                        )
                    };
                    if recent.len() == MAX_RECENT_LAYOUTS {
                        recent.clear();
                    }
                    recent.entry(key).or_insert(cached.map_or_else(find, Ok)?)
                }
            };
            path.clear();
            if let Some(common) = &paths.common_path {
                path.extend(
                    common.iter().map(|slide| {
                        Step::new(board.tiles[usize::from(slide.tile)], slide.direction)
                    }),
                );
            } else {
                context.observer.check()?;
                let slides =
                    paths
                        .dag
                        .last_path(board.puzzle, &narrow(board.tiles), &paths.cell_of);
                path.extend(slides.into_iter().map(Step::from));
            }
            let steps = path.len() as u32;
            let status = if query.max_steps.is_some_and(|limit| steps > limit) {
                Status::OverLimit
            } else {
                Status::Solved
            };
            answers
                .block_of(index)
                .set(index, status, Some(steps), &path);
        }
        emit(answers, emitted..cases.end)
    }

    /// The paths for the layout of a board. Of its mirror images, only the least is ever searched.
    fn find_farthest(
        &self,
        puzzle: &Puzzle,
        tiles: &[u32],
        case: u64,
        observer: &dyn Observer,
    ) -> Result<Arc<FarthestPaths>> {
        let mirrored = puzzle.shape().symmetries().into_iter().map(|image| {
            let mut blanks = Vec::from_iter(
                (0..tiles.len())
                    .filter(|&cell| tiles[cell] == 0)
                    .map(|cell| image[cell]),
            );
            blanks.sort_unstable();
            (blanks, image)
        });
        let (blanks, image) = mirrored.min().expect("the identity is a symmetry");
        let (least, memory) = (puzzle.with_blanks_at(&blanks), self.memory.bytes());
        let layout = Layout::new(&least, least.goal_numbers());
        let search = || {
            // Another thread may have searched it while this one waited for the pool.
            if let Some(paths) = self.farthest.get(&layout) {
                return Ok(paths);
            }
            let identity = (0..puzzle.cells()).map(|cell| cell as u8).collect();
            let paths = FarthestPaths::new(
                puzzle,
                self.search_farthest(&least, observer)?.into(),
                identity,
            );
            Ok(self.farthest.insert(layout.clone(), paths, memory))
        };
        let of_least = self
            .farthest
            .get(&layout)
            .map_or_else(|| self.pool.run(case, observer, search), Ok)?;
        let mut cell_of = vec![0; image.len()];
        image
            .iter()
            .enumerate()
            .for_each(|(cell, &target)| cell_of[target] = cell as u8);
        let paths = FarthestPaths::new(puzzle, of_least.dag.clone(), cell_of);
        Ok(self
            .farthest
            .insert(Layout::new(puzzle, tiles), paths, memory))
    }

    fn search_farthest(&self, puzzle: &Puzzle, observer: &dyn Observer) -> Result<PathDag> {
        let (memory, shape) = (self.free_memory(), puzzle.shape());
        let mut found = CensusSearch {
            puzzle,
            limit: u32::MAX,
            keeps_distances: true,
            memory,
            observer,
        }
        .run()?;
        let too_many = || {
            Error::Usage(format!(
                "{shape} has too many most distant boards to choose among"
            ))
        };
        let last = found.last.take().ok_or_else(too_many)?;
        let (name, steps) = (
            format!("the paths to the most distant {shape} boards"),
            found.counts.len() as u32 - 1,
        );
        let check = |bytes| {
            observer
                .check()
                .and_then(|()| ensure_fits(|| name.clone(), found.bytes + bytes, memory))
        };
        announced(&name, 0.0, 0.0, None, observer, || {
            PathDag::new(
                puzzle,
                last,
                steps,
                |tiles, depth| found.is_at(tiles, depth),
                check,
            )
        })
    }
}
