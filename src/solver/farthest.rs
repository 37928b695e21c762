//! A most distant board from each case.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::census::Surveyor;
use super::{Answers, Context, Emit, Query, Solver, Status, searchable};
use crate::puzzle::{Boards, Move, Puzzle, Shape, narrow};
use crate::search::Routes;
use crate::sync::lock;
use crate::{Error, Result};

/// The routes found so far, by shape and by the cells of the blanks. Mirror images share theirs.
#[derive(Default)]
pub(super) struct Atlas(Mutex<HashMap<(Shape, Vec<usize>), Arc<Routes>>>);

/// The routes for one placement of the blanks.
struct Start {
    routes: Arc<Routes>,
    /// The puzzle's cell for each cell of the routes.
    cell_of: Vec<u8>,
    /// With one blank the order of moves ignores the tiles, so all boards take the same way.
    way: Option<Vec<Move>>,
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
        let mut starts: Vec<HashMap<Vec<usize>, Start>> =
            boards.puzzles().iter().map(|_| HashMap::default()).collect();
        let (mut blanks, mut tiles, mut path, mut emitted) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for (index, board) in boards.iter().enumerate() {
            let Some(board) = board.ok().filter(|board| searchable(board.puzzle).is_ok()) else { continue };
            blanks.clear();
            blanks.extend((0..board.tiles.len()).filter(|&cell| board.tiles[cell] == 0));
            let start = match starts[board.kind].get(&blanks) {
                Some(start) => start,
                None => {
                    // A search may be long, so what is finished goes out first.
                    emit(&answers, std::mem::replace(&mut emitted, index)..index)?;
                    let start =
                        self.start(board.puzzle, board.tiles, &blanks, context.case(index), context)?;
                    starts[board.kind].entry(blanks.clone()).or_insert(start)
                }
            };
            tiles.clear();
            tiles.extend(board.tiles.iter().map(|&tile| tile as u8));
            match &start.way {
                Some(way) => {
                    path.clone_from(way);
                    for step in &mut path {
                        step.tile = tiles[usize::from(step.from)];
                        step.apply(&mut tiles);
                    }
                }
                None => {
                    context.observer.check()?;
                    path = start.routes.last_path(board.puzzle, &tiles, &start.cell_of);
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

    fn start(
        &self,
        puzzle: &Puzzle,
        tiles: &[u32],
        blanks: &[usize],
        case: u64,
        context: Context,
    ) -> Result<Start> {
        let mirrored = puzzle.shape().symmetries().into_iter().map(|image| {
            let mut cells: Vec<usize> = blanks.iter().map(|&cell| image[cell]).collect();
            cells.sort_unstable();
            (cells, image)
        });
        let (cells, image) = mirrored.min().expect("the identity is a symmetry");
        let key = (puzzle.shape().clone(), cells);
        let known = || lock(&self.atlas.0).get(&key).cloned();
        let search = || {
            let routes = known().map_or_else(
                || self.find_routes(&puzzle.with_blanks_at(&key.1), context).map(Arc::new),
                Ok,
            )?;
            lock(&self.atlas.0).insert(key.clone(), routes.clone());
            Ok(routes)
        };
        let routes = known().map_or_else(|| self.crew.run(case, context.observer, search), Ok)?;
        let mut cell_of = vec![0; image.len()];
        image.iter().enumerate().for_each(|(cell, &target)| cell_of[target] = cell as u8);
        let way = (puzzle.blanks() == 1).then(|| routes.last_path(puzzle, &narrow(tiles), &cell_of));
        Ok(Start { routes, cell_of, way })
    }

    fn find_routes(&self, puzzle: &Puzzle, context: Context) -> Result<Routes> {
        let (memory, observer) = (self.free_memory(), context.observer);
        let mut survey =
            Surveyor { puzzle, limit: u32::MAX, keeps_distances: true, memory, observer }.run()?;
        let too_many =
            || Error::Usage(format!("{} has too many most distant boards to choose among", puzzle.shape()));
        let last = survey.last.take().ok_or_else(too_many)?;
        Ok(Routes::new(puzzle, last, survey.counts.len() as u32 - 1, |tiles, depth| {
            survey.is_at(tiles, depth)
        }))
    }
}
