//! The optimal solutions that claims are compared with. Each is searched for once.

use foldhash::HashMap;

use crate::base::Result;
use crate::engine::puzzle::{Board, Boards, Step};
use crate::engine::solver::{Answer, Context, Query, Solver, Status};

/// What the solver found for one case.
pub(super) struct Optimum {
    pub(super) status: Status,
    pub(super) steps: Option<u32>,
    /// The canonical solution. It is empty unless answers must be that one.
    pub(super) path: Vec<Step>,
}

impl From<Answer<'_>> for Optimum {
    fn from(answer: Answer) -> Self {
        Self {
            status: answer.status(),
            steps: answer.steps(),
            path: answer.step_path().unwrap_or_default().into(),
        }
    }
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
    /// It has been asked for, and has not ended.
    Pending,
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

    /// Includes a case in the next search, unless it has been asked for before. It must be a valid
    /// board.
    pub(super) fn ask_for(&mut self, case: usize) {
        let case = self.searched_as[case];
        if matches!(self.searches[case], Search::NotAsked) {
            self.searches[case] = Search::Pending;
            self.asked.push(case);
        }
    }

    /// Whether a case has been asked for, and its search has not ended.
    pub(super) fn is_pending(&self, case: usize) -> bool {
        matches!(self.searches[self.searched_as[case]], Search::Pending)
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
        let asked_boards = if cases.len() == boards.len() {
            boards
        } else {
            &subset(boards, &cases)
        };
        solver.solve_in(asked_boards, query, context, &mut |answers, ended| {
            for place in ended {
                self.searches[cases[place]] = Search::Ended(answers.get(place).into());
            }
            on_progress(self)
        })?;
        Ok(())
    }
}

/// The boards of some `cases`, which must be valid.
fn subset(boards: &Boards, cases: &[usize]) -> Boards {
    let mut subset = Boards::new();
    for &case in cases {
        let board = boards.case(case).expect("only valid cases are searched");
        subset.push_numbers(board.puzzle, board.tiles);
    }
    subset
}
