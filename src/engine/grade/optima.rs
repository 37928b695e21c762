//! The optimal solutions that claims are compared with. Each is searched for once.
//!
//! A search may start from a *known* solution, which is the shortest that is claimed for its case.
//! It then only has to prove that there is no shorter one, and may end as soon as it finds one.

use foldhash::HashMap;

use crate::base::Result;
use crate::engine::puzzle::{Board, Boards, KnownSolution, Step};
use crate::engine::solver::{Answer, Context, Query, Solver, Status};

/// What the solver found for one case.
pub(super) struct Optimum {
    pub(super) status: Status,
    /// The length of the shortest solution that was found, which may not be proved optimal.
    pub(super) shortest: Option<u32>,
    /// The canonical solution. It is empty unless answers must be that one.
    pub(super) path: Vec<Step>,
    /// Whether the search ended because it had beaten its known solution.
    is_cut_short: bool,
}

impl Optimum {
    /// The result of a search that started from this `known` solution.
    fn new(answer: Answer, known: Option<&KnownSolution>) -> Self {
        let shortest = answer.steps();
        Self {
            status: answer.status(),
            shortest,
            path: answer.step_path().unwrap_or_default().into(),
            is_cut_short: known.is_some_and(|known| is_beaten(known, shortest)),
        }
    }

    /// The optimal number of steps, if it was found.
    pub(super) fn steps(&self) -> Option<u32> {
        if self.status == Status::Solved {
            self.shortest
        } else {
            None
        }
    }

    /// Whether another search, from this `known` solution, could tell nothing new.
    fn is_enough_for(&self, known: Option<&KnownSolution>) -> bool {
        if matches!(
            self.status,
            Status::Solved | Status::OverLimit | Status::Unsolvable
        ) {
            return true;
        }
        let Some(known) = known else {
            return !self.is_cut_short;
        };
        let is_no_longer = self
            .shortest
            .is_some_and(|steps| steps as usize <= known.path.len());
        is_beaten(known, self.shortest) || (is_no_longer && !self.is_cut_short)
    }
}

/// Whether a `known` solution was only to be beaten, and one of so many `steps` does that.
fn is_beaten(known: &KnownSolution, steps: Option<u32>) -> bool {
    known.is_only_to_beat && steps.is_some_and(|steps| (steps as usize) < known.path.len())
}

/// A board whose search has ended.
#[derive(Clone, Copy)]
pub(super) struct Solved<'a> {
    pub(super) board: Board<'a>,
    pub(super) optimum: &'a Optimum,
}

/// How far the search for one case has come.
enum Search {
    NotAsked,
    /// It has been asked for, and has not ended. It starts from this solution, if any.
    Pending(Option<KnownSolution>),
    Ended(Optimum),
}

/// The optima found so far for a batch of cases, each of which may have many claims.
pub(crate) struct Optima {
    /// For each case, the place of the case that is searched for it. Usually that is itself.
    searched_as: Vec<usize>,
    searches: Vec<Search>,
    /// The cases that have been asked for since the last search.
    asked: Vec<usize>,
}

impl Optima {
    /// Each of these cases will have a search of its own.
    pub(crate) fn new(boards: &Boards) -> Self {
        Self {
            searched_as: (0..boards.len()).collect(),
            searches: (0..boards.len()).map(|_| Search::NotAsked).collect(),
            asked: Vec::new(),
        }
    }

    /// Cases that have the same board will share one search. That costs a hash of each board.
    pub(crate) fn shared_by_equal_boards(boards: &Boards) -> Self {
        let mut optima = Self::new(boards);
        let mut first_places = HashMap::default();
        for (case, board) in boards.iter().enumerate() {
            if let Ok(board) = board {
                let key = (board.puzzle_index, board.tiles);
                optima.searched_as[case] = *first_places.entry(key).or_insert(case);
            }
        }
        optima
    }

    /// Includes a case in the next search, which starts from the shortest solution that is `known`.
    /// It is left out if an earlier search has told all that this one would. It must be a valid
    /// board.
    pub(super) fn ask_for(&mut self, case: usize, known: Option<KnownSolution>) {
        let case = self.searched_as[case];
        match &mut self.searches[case] {
            Search::Ended(optimum) if optimum.is_enough_for(known.as_ref()) => {}
            Search::Pending(earlier) => *earlier = joined(earlier.take(), known),
            search => {
                *search = Search::Pending(known);
                self.asked.push(case);
            }
        }
    }

    /// Whether a case has been asked for, and its search has not ended.
    pub(super) fn is_pending(&self, case: usize) -> bool {
        matches!(self.searches[self.searched_as[case]], Search::Pending(_))
    }

    /// A case's board and optimum, if its search has ended.
    pub(super) fn solved<'a>(&'a self, boards: &'a Boards, case: usize) -> Option<Solved<'a>> {
        let Search::Ended(optimum) = &self.searches[self.searched_as[case]] else {
            return None;
        };
        let board = boards.case(case).ok()?;
        Some(Solved { board, optimum })
    }

    /// Searches the cases that have been asked for, in their order. It calls `on_progress` whenever
    /// some more have ended.
    pub(super) fn search(
        &mut self,
        solver: &Solver,
        boards: &Boards,
        query: &Query,
        context: Context,
        mut on_progress: impl FnMut(&Self) -> Result<()>,
    ) -> Result<()> {
        let mut cases = std::mem::take(&mut self.asked);
        cases.sort_unstable();
        let has_solution = |&case: &usize| matches!(self.searches[case], Search::Pending(Some(_)));
        let asked_boards = if cases.len() == boards.len() && !cases.iter().any(has_solution) {
            boards
        } else {
            &self.subset(boards, &cases)
        };
        solver.solve_in(asked_boards, query, context, &mut |answers, ended| {
            for place in ended {
                let optimum = Optimum::new(answers.get(place), asked_boards.solution(place));
                self.searches[cases[place]] = Search::Ended(optimum);
            }
            on_progress(self)
        })?;
        Ok(())
    }

    /// The boards of some `cases` that have been asked for, which take their known solutions along.
    fn subset(&mut self, boards: &Boards, cases: &[usize]) -> Boards {
        let mut subset = Boards::new();
        for (place, &case) in cases.iter().enumerate() {
            let board = boards.case(case).expect("only valid cases are searched");
            subset.push_numbers(board.puzzle, board.tiles);
            if let Search::Pending(known) = &mut self.searches[case]
                && let Some(known) = known.take()
            {
                subset.set_solution(place, known);
            }
        }
        subset
    }
}

/// What one search starts from if it is to serve two claims. It has the shorter of their solutions,
/// and goes on to the optimum if either needs that.
fn joined(one: Option<KnownSolution>, other: Option<KnownSolution>) -> Option<KnownSolution> {
    let both = [one, other];
    let is_only_to_beat = both
        .iter()
        .all(|known| known.as_ref().is_some_and(|known| known.is_only_to_beat));
    let paths = both.into_iter().flatten().map(|known| known.path);
    let path = paths.min_by_key(Vec::len)?;
    Some(KnownSolution {
        path,
        is_only_to_beat,
    })
}
