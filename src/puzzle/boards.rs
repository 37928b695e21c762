//! A batch of cases, checked as they are added.

use super::{Packed, Puzzle, PuzzleError};

/// A batch of cases, of one puzzle or several.
///
/// A bad board keeps its place in the batch, and is answered as invalid.
#[derive(Default)]
pub struct Boards {
    puzzles: Vec<Puzzle>,
    cases: Vec<Case>,
    tiles: Vec<u32>,
    faults: Vec<Fault>,
}

#[derive(Clone, Copy)]
struct Case {
    packed: Packed,
    /// Where its tiles start in `tiles`, or its place in `faults`.
    start: usize,
    /// Its place in `puzzles`, or [`INVALID`].
    puzzle: usize,
}

const INVALID: usize = usize::MAX;

/// A case that is no board.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) cause: String,
    /// The case as it was written.
    pub(crate) text: String,
    /// Its line in the input, or 0 if it had none.
    pub(crate) line: u64,
}

impl Fault {
    pub(crate) fn message(&self, file: &str) -> String {
        format!("{file}:{}: {}", self.line, self.cause)
    }
}

/// A valid board of a batch.
#[derive(Clone, Copy)]
pub(crate) struct Board<'a> {
    pub(crate) puzzle: &'a Puzzle,
    /// The puzzle's place among [`Boards::puzzles`].
    pub(crate) kind: usize,
    pub(crate) tiles: &'a [u32],
    /// Meaningless unless the puzzle is packable.
    pub(crate) packed: Packed,
}

impl Boards {
    /// An empty batch.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn with_capacity(cases: usize, tiles: usize) -> Self {
        Self { cases: Vec::with_capacity(cases), tiles: Vec::with_capacity(tiles), ..Self::default() }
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
            self.push_fault(Fault { cause: error.0, text: words.join(" "), line: 0 });
        }
    }

    /// Adds a case that could not be read as a board.
    pub fn push_invalid(&mut self, cause: impl Into<String>) {
        self.push_fault(Fault { cause: cause.into(), text: String::new(), line: 0 });
    }

    /// Why a case is invalid, if it is.
    ///
    /// # Panics
    /// If there is no such case.
    pub fn error(&self, index: usize) -> Option<&str> {
        self.get(index).err().map(|fault| fault.cause.as_str())
    }

    pub(crate) fn push_fault(&mut self, fault: Fault) {
        self.cases.push(Case { packed: Packed(0), start: self.faults.len(), puzzle: INVALID });
        self.faults.push(fault);
    }

    /// Adds a board if its tiles are the goal's.
    #[inline(always)]
    pub(crate) fn try_push(&mut self, puzzle: &Puzzle, labels: &[u32]) -> Result<(), PuzzleError> {
        let start = self.tiles.len();
        let checked = if puzzle.has_own_labels() {
            self.push_renumbered(puzzle, labels)
        } else {
            self.tiles.extend_from_slice(labels);
            check(puzzle, labels)
        };
        let Some(packed) = checked else {
            self.tiles.truncate(start);
            return Err(explain(puzzle, labels));
        };
        let puzzle = self.kind_of(puzzle);
        self.cases.push(Case { packed, start, puzzle });
        Ok(())
    }

    /// Adds the boards that follow each other in `labels`, for as long as that is quick: while they
    /// are valid, and if they are small. Returns how many labels it took.
    #[inline(always)]
    pub(crate) fn push_run(&mut self, puzzle: &Puzzle, labels: &[u32]) -> usize {
        if puzzle.has_own_labels() || !puzzle.is_packable() {
            return 0;
        }
        let (kind, first, tiles, mut taken) = (self.kind_of(puzzle), self.tiles.len(), puzzle.tiles(), 0);
        for board in labels.chunks_exact(puzzle.cells()) {
            let Some(packed) = Packed::checked(board, tiles) else { break };
            self.cases.push(Case { packed, start: first + taken, puzzle: kind });
            taken += board.len();
        }
        self.tiles.extend_from_slice(&labels[..taken]);
        taken
    }

    /// A puzzle's place in `puzzles`.
    #[inline(always)]
    fn kind_of(&mut self, puzzle: &Puzzle) -> usize {
        if self.puzzles.last() == Some(puzzle) {
            return self.puzzles.len() - 1;
        }
        self.puzzles.iter().position(|known| known == puzzle).unwrap_or_else(|| {
            self.puzzles.push(puzzle.clone());
            self.puzzles.len() - 1
        })
    }

    fn push_renumbered(&mut self, puzzle: &Puzzle, labels: &[u32]) -> Option<Packed> {
        self.tiles.extend(labels.iter().map(|&label| puzzle.number(label).unwrap_or(u32::MAX)));
        check(puzzle, &self.tiles[self.tiles.len() - labels.len()..])
    }

    /// The distinct puzzles of the batch.
    pub(crate) fn puzzles(&self) -> &[Puzzle] {
        &self.puzzles
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Result<Board<'_>, &Fault> {
        let Case { packed, start, puzzle: kind } = self.cases[index];
        match self.puzzles.get(kind) {
            Some(puzzle) => Ok(Board { puzzle, kind, tiles: &self.tiles[start..][..puzzle.cells()], packed }),
            None => Err(&self.faults[start]),
        }
    }

    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = Result<Board<'_>, &Fault>> {
        (0..self.len()).map(|index| self.get(index))
    }
}

/// The packed form of a board whose tiles are the goal's.
#[inline(always)]
fn check(puzzle: &Puzzle, tiles: &[u32]) -> Option<Packed> {
    if tiles.len() != puzzle.cells() {
        return None;
    }
    if tiles.len() > Packed::CELLS {
        return check_large(puzzle, tiles).then_some(Packed(0));
    }
    Packed::checked(tiles, puzzle.tiles())
}

fn check_large(puzzle: &Puzzle, tiles: &[u32]) -> bool {
    let mut seen = vec![false; puzzle.tiles() + 1];
    let in_range = tiles.iter().all(|&tile| seen.get_mut(tile as usize).map(|seen| *seen = true).is_some());
    let blanks = tiles.iter().filter(|&&tile| tile == 0).count();
    in_range && blanks == puzzle.blanks() && !seen.contains(&false)
}

#[cold]
fn explain(puzzle: &Puzzle, labels: &[u32]) -> PuzzleError {
    let shape = puzzle.shape();
    if labels.len() != puzzle.cells() {
        return PuzzleError(format!("{} cells, but a board of {shape} has {}", labels.len(), puzzle.cells()));
    }
    let mut seen = vec![false; puzzle.tiles() + 1];
    for &label in labels.iter().filter(|&&label| label != 0) {
        match puzzle.number(label) {
            None => return PuzzleError(format!("the {shape} goal has no tile {label}")),
            Some(number) if seen[number as usize] => {
                return PuzzleError(format!("tile {label} appears twice"));
            }
            Some(number) => seen[number as usize] = true,
        }
    }
    let missing = (1..seen.len()).find(|&number| !seen[number]).unwrap_or(0);
    PuzzleError(format!("tile {} is missing", puzzle.label(missing as u32)))
}
