//! A most distant board from each case.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::census::Surveyor;
use super::{Answers, Context, Emit, Query, Solver, Status, searchable};
use crate::puzzle::{Boards, Puzzle, Shape, Slide, Step, narrow};
use crate::search::Routes;
use crate::sync::lock;
use crate::tables::announced;
use crate::{Error, Result};

/// The routes found so far, by shape and by the cells of the blanks.
#[derive(Default)]
pub(super) struct Atlas {
    /// Mirror images share their routes, under the least of their placements.
    routes: Mutex<HashMap<Placement, Arc<Routes>>>,
    starts: Mutex<HashMap<Placement, Arc<Start>>>,
}

type Placement = (Shape, Vec<usize>);

/// The routes for one placement of the blanks.
struct Start {
    routes: Arc<Routes>,
    /// The puzzle's cell for each cell of the routes.
    cell_of: Vec<u8>,
    /// With one blank the order of moves ignores the tiles, so all boards take the same way.
    /// Each move has the cell where its tile started in place of the tile.
    way: Option<Vec<Slide>>,
}

impl Solver {
    pub(crate) fn farthest_in<'b>(
        &self,
        boards: &'b Boards,
        query: &Query,
        context: Context,
        emit: Emit,
    ) -> Result<Answers<'b>> {
        let mut answers = Answers::new(boards);
        answers.reserve(32);
        let mut starts: Vec<HashMap<Vec<usize>, Arc<Start>>> =
            boards.puzzles().iter().map(|_| HashMap::default()).collect();
        let (mut blanks, mut path, mut emitted) = (Vec::new(), Vec::new(), 0);
        for (index, board) in boards.iter().enumerate() {
            let Some(board) = board.ok().filter(|board| searchable(board.puzzle).is_ok()) else { continue };
            blanks.clear();
            blanks.extend((0..board.tiles.len()).filter(|&cell| board.tiles[cell] == 0));
            let start = match starts[board.puzzle_index].get(&blanks) {
                Some(start) => start,
                None => {
                    // A search may be long, so what is finished goes out first.
                    emit(&answers, std::mem::replace(&mut emitted, index)..index)?;
                    let start = self.start(board.puzzle, &blanks, context.case(index), context)?;
                    starts[board.puzzle_index].entry(blanks.clone()).or_insert(start)
                }
            };
            match &start.way {
                Some(way) => {
                    path.clear();
                    path.extend(
                        way.iter().map(|&step| Step::new(board.tiles[usize::from(step.tile)], step.way)),
                    );
                }
                None => {
                    context.observer.check()?;
                    path = start
                        .routes
                        .last_path(board.puzzle, &narrow(board.tiles), &start.cell_of)
                        .into_iter()
                        .map(Step::from)
                        .collect();
                }
            }
            let steps = path.len() as u32;
            let status = if query.max_steps.is_some_and(|limit| steps > limit) {
                Status::OverLimit
            } else {
                Status::Solved
            };
            answers.set(index, status, Some(steps), &path);
        }
        emit(&answers, emitted..boards.len())?;
        Ok(answers)
    }

    fn start(&self, puzzle: &Puzzle, blanks: &[usize], case: u64, context: Context) -> Result<Arc<Start>> {
        let placement = (puzzle.shape().clone(), blanks.to_vec());
        if let Some(start) = lock(&self.atlas.starts).get(&placement) {
            return Ok(start.clone());
        }
        let mirrored = puzzle.shape().symmetries().into_iter().map(|image| {
            let mut cells: Vec<usize> = blanks.iter().map(|&cell| image[cell]).collect();
            cells.sort_unstable();
            (cells, image)
        });
        let (cells, image) = mirrored.min().expect("the identity is a symmetry");
        let key = (puzzle.shape().clone(), cells);
        let known = || lock(&self.atlas.routes).get(&key).cloned();
        let search = || {
            let routes = known().map_or_else(
                || self.find_routes(&puzzle.with_blanks_at(&key.1), context).map(Arc::new),
                Ok,
            )?;
            lock(&self.atlas.routes).insert(key.clone(), routes.clone());
            Ok(routes)
        };
        let routes = known().map_or_else(|| self.crew.run(case, context.observer, search), Ok)?;
        let mut cell_of = vec![0; image.len()];
        image.iter().enumerate().for_each(|(cell, &target)| cell_of[target] = cell as u8);
        let origins: Vec<u8> = (0..puzzle.cells()).map(|cell| cell as u8).collect();
        let way = (puzzle.blanks() == 1).then(|| routes.last_path(puzzle, &origins, &cell_of));
        let start = Arc::new(Start { routes, cell_of, way });
        lock(&self.atlas.starts).insert(placement, start.clone());
        Ok(start)
    }

    fn find_routes(&self, puzzle: &Puzzle, context: Context) -> Result<Routes> {
        let (memory, observer) = (self.free_memory(), context.observer);
        let mut survey =
            Surveyor { puzzle, limit: u32::MAX, keeps_distances: true, memory, observer }.run()?;
        let too_many =
            || Error::Usage(format!("{} has too many most distant boards to choose among", puzzle.shape()));
        let last = survey.last.take().ok_or_else(too_many)?;
        let (name, steps) = (format!("the longest {} paths", puzzle.shape()), survey.counts.len() as u32 - 1);
        announced(&name, 0.0, 0.0, None, observer, || {
            Ok(Routes::new(puzzle, last, steps, |tiles, depth| survey.is_at(tiles, depth)))
        })
    }
}
