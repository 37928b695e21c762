//! What was found out about each case of a batch.

use std::fmt;

use crate::puzzle::{Board, Boards, Fault, Move, Notation, Puzzle, PuzzleError, Replay, Step};

/// How a case ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The optimal answer was found.
    Solved,
    /// The goal can be reached; only [`Solver::solvable`](crate::Solver::solvable) says this.
    Solvable,
    /// The goal cannot be reached.
    Unsolvable,
    /// No solution is within the step limit.
    OverLimit,
    /// The time limit came first, or the shape is too large to decide.
    GaveUp,
    /// The case is no board of its puzzle.
    Invalid,
}

impl Status {
    pub(crate) const ALL: [Self; 6] =
        [Self::Solved, Self::Solvable, Self::Unsolvable, Self::OverLimit, Self::GaveUp, Self::Invalid];

    /// Its name in results, such as `over_limit`.
    #[inline]
    pub fn name(self) -> &'static str {
        ["solved", "solvable", "unsolvable", "over_limit", "gave_up", "invalid"][self as usize]
    }
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// The answers to a batch, in its order.
pub struct Answers<'b> {
    boards: &'b Boards,
    rows: Vec<Row>,
    moves: Vec<Step>,
    /// Empty until some case has any.
    details: Vec<Details>,
}

#[derive(Clone, Copy)]
struct Row {
    status: Status,
    has_path: bool,
    /// The steps of a solved case, or the lower bound of another, or [`UNKNOWN`].
    steps: u32,
    /// Where its path starts in `moves`.
    path: usize,
}

const UNKNOWN: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct Details {
    pub(super) nodes: u64,
    pub(super) seconds: f64,
    pub(super) best_moves: Option<Vec<Step>>,
    pub(super) solutions: Option<u128>,
}

impl<'b> Answers<'b> {
    pub(super) fn new(boards: &'b Boards) -> Self {
        let row = Row { status: Status::Invalid, has_path: false, steps: UNKNOWN, path: 0 };
        Self { boards, rows: vec![row; boards.len()], moves: Vec::new(), details: Vec::new() }
    }

    /// Records a case. A `path` shorter than `steps` is taken as not asked for.
    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, status: Status, steps: Option<u32>, path: &[Step]) {
        let steps = steps.unwrap_or(UNKNOWN);
        self.rows[index] =
            Row { status, has_path: path.len() == steps as usize, steps, path: self.moves.len() };
        if !path.is_empty() {
            self.moves.extend_from_slice(path);
        }
    }

    /// Makes room for the paths of all cases, if they are about `steps` long.
    pub(super) fn reserve(&mut self, steps: usize) {
        self.moves.reserve(self.rows.len().min(1 << 16) * steps);
    }

    pub(super) fn details(&mut self, index: usize) -> &mut Details {
        self.details.resize(self.rows.len(), Details::default());
        &mut self.details[index]
    }

    pub(super) fn boards(&self) -> &'b Boards {
        self.boards
    }

    /// The answer to one case.
    ///
    /// # Panics
    /// If there is no such case.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Answer<'_> {
        Answer { answers: self, index, row: self.rows[index] }
    }

    /// How many nodes were searched for the cases in `range`.
    pub(crate) fn nodes(&self, range: std::ops::Range<usize>) -> u64 {
        self.details.get(range).unwrap_or_default().iter().map(|details| details.nodes).sum()
    }

    /// The answer to each case.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Answer<'_>> {
        (0..self.rows.len()).map(|index| self.get(index))
    }
}

/// The answer to one case. What does not apply, or was not asked for, is `None`.
#[derive(Clone, Copy)]
pub struct Answer<'a> {
    answers: &'a Answers<'a>,
    index: usize,
    row: Row,
}

impl<'a> Answer<'a> {
    /// How the case ended.
    #[inline(always)]
    pub fn status(&self) -> Status {
        self.row.status
    }

    /// The optimal number of steps.
    #[inline(always)]
    pub fn steps(&self) -> Option<u32> {
        (self.row.status == Status::Solved).then_some(self.row.steps)
    }

    /// No solution is shorter than this.
    pub fn lower_bound(&self) -> Option<u32> {
        (self.row.steps != UNKNOWN).then_some(self.row.steps)
    }

    /// The canonical moves.
    pub fn path(&self) -> Option<Vec<Move>> {
        Some(self.board().ok()?.puzzle.moves_of(self.step_path()?))
    }

    /// Every optimal first move, in canonical order.
    pub fn first_moves(&self) -> Option<Vec<Move>> {
        Some(self.board().ok()?.puzzle.moves_of(self.first_steps()?))
    }

    /// The canonical moves as text, in the given notation or the puzzle's usual one. It is an error to ask
    /// for directions alone where there are several blanks.
    pub fn moves(&self, notation: Option<Notation>) -> Result<Option<String>, PuzzleError> {
        self.spell(self.step_path(), notation, false)
    }

    /// Every optimal first move in canonical order, with spaces between, written as by [`Self::moves`].
    pub fn best_moves(&self, notation: Option<Notation>) -> Result<Option<String>, PuzzleError> {
        self.spell(self.first_steps(), notation, true)
    }

    /// How many optimal solutions there are.
    pub fn solutions(&self) -> Option<u128> {
        self.details()?.solutions
    }

    /// The tiles of the board that the moves lead to: for `farthest`, the most distant board.
    pub fn end(&self) -> Option<Vec<u32>> {
        let mut tiles = Vec::new();
        let puzzle = self.end_numbers(&mut tiles)?;
        Some(puzzle.labels_of(&tiles))
    }

    /// How many nodes were searched; 0 for a look-up.
    pub fn nodes(&self) -> u64 {
        self.details().map_or(0, |details| details.nodes)
    }

    /// How long the search took; 0 for a look-up.
    pub fn seconds(&self) -> f64 {
        self.details().map_or(0.0, |details| details.seconds)
    }

    /// Why the case is invalid.
    pub fn error(&self) -> Option<String> {
        match self.board() {
            Err(fault) => Some(fault.cause.clone()),
            Ok(board) => super::searchable(board.puzzle)
                .err()
                .filter(|_| self.status() == Status::Invalid)
                .map(|error| error.to_string()),
        }
    }

    #[inline(always)]
    pub(crate) fn board(&self) -> Result<Board<'a>, &'a Fault> {
        self.answers.boards.case(self.index)
    }

    #[inline(always)]
    pub(crate) fn step_path(&self) -> Option<&'a [Step]> {
        let has_path = self.row.has_path && self.row.status == Status::Solved;
        has_path.then(|| &self.answers.moves[self.row.path..][..self.row.steps as usize])
    }

    pub(crate) fn first_steps(&self) -> Option<&'a [Step]> {
        self.details()?.best_moves.as_deref()
    }

    /// Replaces `tiles` with the board at the end of the path.
    #[inline]
    pub(crate) fn end_numbers(&self, tiles: &mut Vec<u32>) -> Option<&'a Puzzle> {
        let (board, path) = (self.board().ok()?, self.step_path()?);
        Replay::end_of(board.puzzle, board.tiles, path, tiles);
        Some(board.puzzle)
    }

    fn details(&self) -> Option<&'a Details> {
        self.answers.details.get(self.index)
    }

    fn spell(
        &self,
        moves: Option<&[Step]>,
        notation: Option<Notation>,
        spaced: bool,
    ) -> Result<Option<String>, PuzzleError> {
        let (Some(moves), Ok(Board { puzzle, .. })) = (moves, self.board()) else { return Ok(None) };
        let mut text = Vec::new();
        puzzle.write_moves(moves, puzzle.notation(notation)?, spaced, &mut text);
        Ok(Some(String::from_utf8_lossy(&text).into()))
    }
}
