//! A batch of cases, checked as they are added.
//!
//! Boards come in as *labels*, which are what the user calls the tiles. They are kept as *numbers*,
//! which are the tiles' ranks in the goal, counted from 1. A puzzle is *packable* if it has at most
//! 16 cells, and its boards are then also kept in one word each.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::{Move, Packed, Puzzle, Step};
use crate::base::{Message, PuzzleError};

/// A batch of cases, of one puzzle or several.
///
/// A bad board keeps its place in the batch, and is answered as invalid.
///
/// ```
/// let puzzle: slidemill::Puzzle = "1 2/3 0".parse()?;
/// let mut boards = slidemill::Boards::new();
/// boards.push(&puzzle, &[1, 2, 0, 3]);
/// boards.push(&puzzle, &[1, 1, 0, 3]);
/// assert_eq!(boards.get(0), Some((&puzzle, vec![1, 2, 0, 3])));
/// assert_eq!(boards.error(1), Some("tile 1 appears twice"));
/// # Ok::<(), slidemill::PuzzleError>(())
/// ```
#[derive(Default)]
pub struct Boards {
    puzzles: Vec<Puzzle>,
    /// The index in `puzzles` for each puzzle's hash. A collision only lists a puzzle twice.
    puzzle_indices: HashMap<u64, usize>,
    cases: Vec<Case>,
    /// The tile numbers of all the valid boards, one board after another.
    tiles: Vec<u32>,
    faults: Vec<Fault>,
    /// By the index of their case.
    solutions: HashMap<usize, KnownSolution>,
}

/// A solution that has come with its case. The solver never answers with a longer one.
#[derive(Clone)]
pub(crate) struct KnownSolution {
    pub(crate) path: Vec<Step>,
    /// Whether any shorter solution will do, as it does to show that this one is not optimal.
    pub(crate) is_only_to_beat: bool,
}

impl KnownSolution {
    /// A solution that is to be made as short as it can be.
    pub(crate) fn to_shorten(path: Vec<Step>) -> Self {
        Self {
            path,
            is_only_to_beat: false,
        }
    }
}

/// Where a batch keeps one of its cases.
#[derive(Clone, Copy)]
struct Case {
    /// Meaningless unless the puzzle is packable.
    packed: Packed,
    /// Where its tiles start in the batch's `tiles`. For an invalid case, its index in `faults`.
    start: usize,
    /// Its index in `puzzles`, or [`INVALID`].
    puzzle_index: usize,
}

/// An index that no puzzle has. It marks a case that is not a valid board.
const INVALID: usize = usize::MAX;

/// A case that is not a valid board.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) cause: Message,
    /// The case as it was written.
    pub(crate) text: String,
    /// Its line in the input, or 0 if it had none.
    pub(crate) line: u64,
}

impl Fault {
    /// The cause, after the name of the `file` and the line.
    pub(crate) fn message(&self, file: &str) -> String {
        format!("{file}:{}: {}", self.line, self.cause)
    }
}

/// A valid board of a batch.
#[derive(Clone, Copy)]
pub(crate) struct Board<'a> {
    pub(crate) puzzle: &'a Puzzle,
    /// The puzzle's index in [`Boards::puzzles`].
    pub(crate) puzzle_index: usize,
    /// The number of the tile on each cell.
    pub(crate) tiles: &'a [u32],
    /// Meaningless unless the puzzle is packable.
    pub(crate) packed: Packed,
}

impl<'a> Board<'a> {
    /// A puzzle's goal, as if it were the only board of a batch.
    pub(crate) fn goal_of(puzzle: &'a Puzzle) -> Self {
        Self {
            puzzle,
            puzzle_index: 0,
            tiles: puzzle.goal_numbers(),
            packed: puzzle.pack(puzzle.goal_numbers()),
        }
    }
}

impl Boards {
    /// An empty batch.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty batch with room for this many cases, and this many tiles in all.
    pub(crate) fn with_capacity(cases: usize, tiles: usize) -> Self {
        Self {
            cases: Vec::with_capacity(cases),
            tiles: Vec::with_capacity(tiles),
            ..Self::default()
        }
    }

    /// How many cases there are.
    pub fn len(&self) -> usize {
        self.cases.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.cases.is_empty()
    }

    /// Adds a board: its tiles in reading order, with 0 for a blank.
    pub fn push(&mut self, puzzle: &Puzzle, tiles: &[u32]) {
        if let Err(error) = self.try_push(puzzle, tiles) {
            let words: Vec<String> = tiles.iter().map(u32::to_string).collect();
            self.push_fault(Fault {
                cause: error.message(),
                text: words.join(" "),
                line: 0,
            });
        }
    }

    /// Adds a board with a solution that is to be shortened. Its answer is then never longer than
    /// these `moves`. If they do not solve the board, the case is invalid.
    ///
    /// ```
    /// use slidemill::{Boards, Direction, Effort, Move, Query, Solver};
    ///
    /// let puzzle = "1 2/3 0".parse()?;
    /// let ways = [Direction::Left, Direction::Right, Direction::Left];
    /// let moves = ways.map(|way| Move::new(3, way));
    /// let mut boards = Boards::new();
    /// boards.push_with_solution(&puzzle, &[1, 2, 0, 3], &moves);
    /// let query = Query::approximate(Effort::new(5).unwrap());
    /// assert_eq!(Solver::default().solve(&boards, &query, &())?.get(0).steps(), Some(1));
    /// # Ok::<(), slidemill::Error>(())
    /// ```
    pub fn push_with_solution(&mut self, puzzle: &Puzzle, tiles: &[u32], moves: &[Move]) {
        let index = self.len();
        self.push(puzzle, tiles);
        let Ok(board) = self.case(index) else {
            return;
        };
        match puzzle.solution_steps(board.tiles, moves) {
            Ok(path) => self.set_solution(index, KnownSolution::to_shorten(path)),
            Err(error) => self.invalidate(index, error.message(), 0),
        }
    }

    /// Adds a case that could not be read as a board.
    pub fn push_invalid(&mut self, cause: impl Into<Message>) {
        self.push_fault(Fault {
            cause: cause.into(),
            text: String::new(),
            line: 0,
        });
    }

    /// A case's puzzle and tiles, as they were pushed. `None` if it is invalid, or there is no such
    /// case.
    pub fn get(&self, index: usize) -> Option<(&Puzzle, Vec<u32>)> {
        if index >= self.len() {
            return None;
        }
        let board = self.case(index).ok()?;
        Some((board.puzzle, board.puzzle.labels_of(board.tiles)))
    }

    /// Why a case is invalid, if it is.
    ///
    /// # Panics
    /// If there is no such case.
    pub fn error(&self, index: usize) -> Option<&str> {
        self.case(index).err().map(|fault| fault.cause.as_str())
    }

    /// Adds an invalid case.
    pub(crate) fn push_fault(&mut self, fault: Fault) {
        self.cases.push(Case {
            packed: Packed(0),
            start: self.faults.len(),
            puzzle_index: INVALID,
        });
        self.faults.push(fault);
    }

    /// Makes a valid case invalid, for this `cause`. `line` is its line in the input, or 0.
    pub(crate) fn invalidate(&mut self, index: usize, cause: Message, line: u64) {
        let Ok(Board { puzzle, tiles, .. }) = self.case(index) else {
            return;
        };
        let text = puzzle.drawing_of(tiles);
        self.push_fault(Fault { cause, text, line });
        // The new case is the last, and takes the place of the old one.
        self.cases.swap_remove(index);
    }

    /// Gives a valid case a solution, which must solve it.
    pub(crate) fn set_solution(&mut self, index: usize, solution: KnownSolution) {
        self.solutions.insert(index, solution);
    }

    /// The solution that has come with a case, if any.
    pub(crate) fn solution(&self, index: usize) -> Option<&KnownSolution> {
        self.solutions.get(&index)
    }

    pub(crate) fn has_solutions(&self) -> bool {
        !self.solutions.is_empty()
    }

    /// Adds a board if its tiles are the goal's.
    #[inline(always)]
    pub(crate) fn try_push(&mut self, puzzle: &Puzzle, labels: &[u32]) -> Result<(), PuzzleError> {
        let start = self.tiles.len();
        let packed = puzzle.append_numbers(labels, &mut self.tiles)?;
        let puzzle_index = self.index_of(puzzle);
        self.cases.push(Case {
            packed,
            start,
            puzzle_index,
        });
        Ok(())
    }

    /// Adds a board that is known to be valid, given as tile numbers.
    pub(crate) fn push_numbers(&mut self, puzzle: &Puzzle, numbers: &[u32]) {
        let packed = puzzle.pack(numbers);
        let puzzle_index = self.index_of(puzzle);
        self.cases.push(Case {
            packed,
            start: self.tiles.len(),
            puzzle_index,
        });
        self.tiles.extend_from_slice(numbers);
    }

    /// Adds the consecutive boards in `labels` up to the first invalid one, and returns how many
    /// labels it took. This is a fast path: it takes nothing unless the puzzle is packable, and its
    /// labels are 1, 2, 3 and so on, each once.
    #[inline(always)]
    pub(crate) fn push_run(&mut self, puzzle: &Puzzle, labels: &[u32]) -> usize {
        if puzzle.has_own_labels() || puzzle.has_repeated_tiles() || !puzzle.is_packable() {
            return 0;
        }
        let puzzle_index = self.index_of(puzzle);
        let first = self.tiles.len();
        let tiles = puzzle.tiles();
        let mut taken = 0;
        for board in labels.chunks_exact(puzzle.cells()) {
            let Some(packed) = Packed::checked(board, tiles) else {
                break;
            };
            self.cases.push(Case {
                packed,
                start: first + taken,
                puzzle_index,
            });
            taken += board.len();
        }
        self.tiles.extend_from_slice(&labels[..taken]);
        taken
    }

    /// A puzzle's index in `puzzles`, where it is added if it is new.
    #[inline(always)]
    fn index_of(&mut self, puzzle: &Puzzle) -> usize {
        if self.puzzles.last() == Some(puzzle) {
            self.puzzles.len() - 1
        } else {
            self.find_or_add(puzzle)
        }
    }

    /// The slow path of [`Self::index_of`], for a puzzle other than the one added last.
    fn find_or_add(&mut self, puzzle: &Puzzle) -> usize {
        let identity = (puzzle.shape(), &puzzle.0.goal, &puzzle.0.labels);
        let hash = self.puzzle_indices.hasher().hash_one(identity);
        let index = self.puzzle_indices.entry(hash).or_insert(INVALID);
        // The puzzle is added if its hash is new, or belongs to another puzzle.
        if self.puzzles.get(*index) != Some(puzzle) {
            *index = self.puzzles.len();
            self.puzzles.push(puzzle.clone());
        }
        *index
    }

    /// How many cells the valid boards have in all.
    pub(crate) fn cells(&self) -> usize {
        self.tiles.len()
    }

    /// The distinct puzzles of the batch.
    pub(crate) fn puzzles(&self) -> &[Puzzle] {
        &self.puzzles
    }

    /// A case's board, or the reason why it has none.
    #[inline(always)]
    pub(crate) fn case(&self, index: usize) -> Result<Board<'_>, &Fault> {
        let Case {
            packed,
            start,
            puzzle_index,
        } = self.cases[index];
        match self.puzzles.get(puzzle_index) {
            Some(puzzle) => Ok(Board {
                puzzle,
                puzzle_index,
                tiles: &self.tiles[start..][..puzzle.cells()],
                packed,
            }),
            None => Err(&self.faults[start]),
        }
    }

    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = Result<Board<'_>, &Fault>> {
        (0..self.len()).map(|index| self.case(index))
    }
}
