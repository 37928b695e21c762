//! What was found out about each case of a batch.

use std::fmt;
use std::ops::Range;

use super::size_check;
use crate::base::{Message, PuzzleError};
use crate::engine::puzzle::{Board, Boards, Fault, Move, Notation, Puzzle, Replay, Step};
use crate::engine::search::approximate::Effort;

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
    /// The time limit came first, or the solutions were too many to count. With an [`Effort`], no
    /// solution was found within the step limit.
    GaveUp,
    /// The case is not a board of its puzzle.
    Invalid,
    /// A solution was found with an [`Effort`], and is not proved to be the shortest.
    Approximate,
}

impl Status {
    pub(crate) const ALL: [Self; 7] = [
        Self::Solved,
        Self::Solvable,
        Self::Unsolvable,
        Self::OverLimit,
        Self::GaveUp,
        Self::Invalid,
        Self::Approximate,
    ];
    pub(crate) const NAMES: &[&str] = &[
        "solved",
        "solvable",
        "unsolvable",
        "over_limit",
        "gave_up",
        "invalid",
        "approximate",
    ];

    #[inline(always)]
    pub(super) fn has_solution(self) -> bool {
        matches!(self, Self::Solved | Self::Approximate)
    }

    /// Its name in results, such as `over_limit`.
    #[inline]
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// The most cases in a block, and about the most cells. A block is what one thread takes at a time.
/// Its size bounds the working memory, and the time between checks for a stop.
const MAX_BLOCK_CASES: usize = 1 << 14;
const MAX_BLOCK_CELLS: usize = 1 << 22;

/// The answers to a batch, in its order.
pub struct Answers<'b> {
    boards: &'b Boards,
    /// A block has no rows until it is opened. Most batches have only the first, which is kept
    /// apart so that reading it takes no extra step.
    first: Block,
    later: Vec<Block>,
    /// Every block but the last has `1 << block_bits` cases.
    block_bits: u32,
}

/// The answers to consecutive cases. Its methods take a case's index in the whole batch.
#[derive(Clone, Default)]
pub(super) struct Block {
    /// The index of its first case.
    start: usize,
    rows: Vec<Row>,
    /// The moves of all its cases, in the order in which they were recorded.
    paths: Vec<Step>,
    /// The details of each case. It is empty until some case has any.
    details: Vec<Details>,
    /// The effort of the query, which decides which boards are too large.
    pub(super) effort: Option<Effort>,
}

/// What every case has.
#[derive(Clone, Copy)]
struct Row {
    status: Status,
    has_path: bool,
    /// How many more moves than steps its path has, as it may in the multi-tile metric.
    more_moves: u16,
    /// The steps of a case with a solution, or the lower bound of another, or [`UNKNOWN`].
    steps: u32,
    /// Where its path starts in `paths`.
    path: usize,
}

impl Row {
    /// Where its path is in `paths`. It must have one.
    #[inline(always)]
    fn path_range(self) -> Range<usize> {
        self.path..self.path + self.steps as usize + usize::from(self.more_moves)
    }
}

/// The steps of a case that has neither a solution nor a bound.
const UNKNOWN: u32 = u32::MAX;

/// What is known only of a case that was searched, or whose optimal paths were followed.
#[derive(Clone, Default)]
pub(super) struct Details {
    /// The lower bound of an approximate case, whose row holds the length of its solution.
    pub(super) lower_bound: u32,
    pub(super) nodes: u64,
    pub(super) seconds: f64,
    pub(super) best_moves: Option<Vec<Step>>,
    pub(super) solutions: Option<u128>,
}

impl Block {
    /// Records a case. `steps` is the length of its solution, or else a lower bound. `path` has
    /// that many steps, or is empty if there is no solution or its moves were not asked for.
    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, status: Status, steps: Option<u32>, path: &[Step]) {
        let steps = steps.unwrap_or(UNKNOWN);
        self.rows[index - self.start] = Row {
            status,
            has_path: path.len() >= steps as usize,
            more_moves: path.len().saturating_sub(steps as usize) as u16,
            steps,
            path: self.paths.len(),
        };
        if !path.is_empty() {
            self.paths.extend_from_slice(path);
        }
    }

    /// A case's path, which is empty if it has none.
    pub(super) fn path_mut(&mut self, index: usize) -> &mut [Step] {
        let row = self.rows[index - self.start];
        if !row.has_path {
            return &mut [];
        }
        &mut self.paths[row.path_range()]
    }

    /// A case's details. The first call makes room for those of every case.
    pub(super) fn details_mut(&mut self, index: usize) -> &mut Details {
        self.details.resize(self.rows.len(), Details::default());
        &mut self.details[index - self.start]
    }
}

impl<'b> Answers<'b> {
    /// Answers with no block opened yet.
    pub(super) fn new(boards: &'b Boards) -> Self {
        let cells_per_case = (boards.cells() / boards.len().max(1)).max(1);
        let cases_per_block = (MAX_BLOCK_CELLS / cells_per_case).clamp(1, MAX_BLOCK_CASES);
        let block_bits = cases_per_block.ilog2();
        let later_blocks = boards.len().saturating_sub(1) >> block_bits;
        Self {
            boards,
            first: Block::default(),
            later: vec![Block::default(); later_blocks],
            block_bits,
        }
    }

    /// The cases of each block.
    pub(super) fn block_ranges(&self) -> impl ExactSizeIterator<Item = Range<usize>> + use<> {
        let cases = self.boards.len();
        let size = 1 << self.block_bits;
        (0..cases)
            .step_by(size)
            .map(move |first| first..cases.min(first + size))
    }

    /// Starts the block of these `cases`, each as invalid, with room for paths of about `steps`
    /// moves.
    pub(super) fn open_block(&mut self, cases: Range<usize>, steps: usize) -> &mut Block {
        let row = Row {
            status: Status::Invalid,
            has_path: false,
            more_moves: 0,
            steps: UNKNOWN,
            path: 0,
        };
        let block = self.block_of(cases.start);
        *block = Block {
            start: cases.start,
            rows: vec![row; cases.len()],
            paths: Vec::with_capacity(cases.len() * steps),
            ..Block::default()
        };
        block
    }

    /// The block that holds a case.
    #[inline(always)]
    pub(super) fn block_of(&mut self, index: usize) -> &mut Block {
        match index >> self.block_bits {
            0 => &mut self.first,
            number => &mut self.later[number - 1],
        }
    }

    /// Adds the blocks that another thread has answered.
    pub(super) fn merge(&mut self, other: Self) {
        for block in std::iter::once(other.first).chain(other.later) {
            if !block.rows.is_empty() {
                let start = block.start;
                *self.block_of(start) = block;
            }
        }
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
        if let Some(&row) = self.first.rows.get(index) {
            return Answer {
                boards: self.boards,
                block: &self.first,
                index,
                row,
            };
        }
        // If the index belongs in the first block, there is no such case. The subtraction then
        // wraps around, and the indexing panics.
        let block = &self.later[(index >> self.block_bits).wrapping_sub(1)];
        Answer {
            boards: self.boards,
            block,
            index,
            row: block.rows[index - block.start],
        }
    }

    /// How many nodes were searched for the cases in `range`.
    pub(crate) fn nodes(&self, range: Range<usize>) -> u64 {
        // A batch of look-ups has no details, so its cases need not be read.
        if self.later.is_empty() && self.first.details.is_empty() {
            return 0;
        }
        range.map(|index| self.get(index).nodes()).sum()
    }

    /// The answer to each case.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Answer<'_>> {
        (0..self.boards.len()).map(|index| self.get(index))
    }
}

/// The answer to one case. What does not apply, or was not asked for, is `None`.
#[derive(Clone, Copy)]
pub struct Answer<'a> {
    boards: &'a Boards,
    block: &'a Block,
    index: usize,
    row: Row,
}

impl<'a> Answer<'a> {
    /// How the case ended.
    #[inline(always)]
    pub fn status(&self) -> Status {
        self.row.status
    }

    /// The number of steps, which is optimal unless the status is [`Status::Approximate`].
    #[inline(always)]
    pub fn steps(&self) -> Option<u32> {
        self.row.status.has_solution().then_some(self.row.steps)
    }

    /// No solution is shorter than this. It is useful for an approximate answer, and when a limit
    /// stopped the search.
    pub fn lower_bound(&self) -> Option<u32> {
        match self.row.status {
            Status::Approximate => self.details().map(|details| details.lower_bound),
            _ => (self.row.steps != UNKNOWN).then_some(self.row.steps),
        }
    }

    /// The moves, each of one tile. They are the canonical ones, unless the query had an effort.
    pub fn path(&self) -> Option<Vec<Move>> {
        let puzzle = self.board().ok()?.puzzle;
        Some(puzzle.moves_of(self.step_path()?))
    }

    /// Every optimal first move, in canonical order.
    pub fn first_moves(&self) -> Option<Vec<Move>> {
        let puzzle = self.board().ok()?.puzzle;
        Some(puzzle.moves_of(self.first_steps()?))
    }

    /// The moves as text, in the given notation or the puzzle's usual one. It is an error to ask
    /// for directions alone where there are several blanks.
    pub fn moves(&self, notation: Option<Notation>) -> Result<Option<String>, PuzzleError> {
        let Ok(Board { puzzle, .. }) = self.board() else {
            return Ok(None);
        };
        let Some(path) = self.step_path() else {
            return Ok(None);
        };
        Ok(Some(puzzle.spell_moves(path, puzzle.notation(notation)?)))
    }

    /// Every optimal first move in canonical order, with spaces between, written as by
    /// [`Self::moves`].
    pub fn best_moves(&self, notation: Option<Notation>) -> Result<Option<String>, PuzzleError> {
        let Ok(Board { puzzle, .. }) = self.board() else {
            return Ok(None);
        };
        let Some(moves) = self.first_steps() else {
            return Ok(None);
        };
        Ok(Some(
            puzzle.spell_spaced_moves(moves, puzzle.notation(notation)?),
        ))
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

    /// How long the search took, apart from any time for which the process was suspended; 0 for a
    /// look-up.
    pub fn seconds(&self) -> f64 {
        self.details().map_or(0.0, |details| details.seconds)
    }

    /// Why the case is invalid, if it is.
    pub fn error(&self) -> Option<String> {
        self.fault().map(|cause| cause.to_string())
    }

    /// Why the case is invalid: either it is no board, or its puzzle is too large to search. The
    /// message names any option that would make it valid.
    pub(crate) fn fault(&self) -> Option<Message> {
        match self.board() {
            Err(fault) => Some(fault.cause.clone()),
            Ok(board) if self.status() == Status::Invalid => {
                let too_large = size_check(self.block.effort)(board.puzzle).err()?;
                Some(too_large.message())
            }
            Ok(_) => None,
        }
    }

    /// The case's board, or the reason why it has none.
    #[inline(always)]
    pub(crate) fn board(&self) -> Result<Board<'a>, &'a Fault> {
        self.boards.case(self.index)
    }

    /// The moves of [`Self::path`], as they are stored.
    #[inline(always)]
    pub(crate) fn step_path(&self) -> Option<&'a [Step]> {
        let has_path = self.row.has_path && self.row.status.has_solution();
        has_path.then(|| &self.block.paths[self.row.path_range()])
    }

    /// The moves of [`Self::first_moves`], as they are stored.
    pub(crate) fn first_steps(&self) -> Option<&'a [Step]> {
        self.details()?.best_moves.as_deref()
    }

    /// Replaces `tiles` with the tile numbers of the board that the path leads to, and returns its
    /// puzzle. `None` if the case has no path.
    #[inline(always)]
    pub(crate) fn end_numbers(&self, tiles: &mut Vec<u32>) -> Option<&'a Puzzle> {
        let board = self.board().ok()?;
        let path = self.step_path()?;
        Replay::end_of(board.puzzle, board.tiles, path, tiles);
        Some(board.puzzle)
    }

    fn details(&self) -> Option<&'a Details> {
        self.block.details.get(self.index - self.block.start)
    }
}
