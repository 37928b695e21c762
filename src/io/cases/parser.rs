//! Turns the boards of one chunk, as they are written, into a batch of boards.

use crate::io::board::WrittenBoard;
use crate::io::scan::count_lines;
use crate::io::{Chunk, Record};
use crate::puzzle::{Boards, Catalog, Fault, Puzzle, PuzzleError};

/// How much of a bad case's text is kept for its row.
const MAX_FAULT_TEXT: usize = 4096;

/// Refuses the puzzles that a job cannot take, such as those too large to search. Their boards are
/// invalid cases.
pub(crate) type SizeCheck = fn(&Puzzle) -> Result<(), PuzzleError>;

/// The [`SizeCheck`] that refuses nothing.
pub(crate) fn any_size(_: &Puzzle) -> Result<(), PuzzleError> {
    Ok(())
}

pub(super) struct BoardParser<'a> {
    pub(super) text: &'a [u8],
    pub(super) boards: Boards,
    catalog: &'a Catalog,
    check_size: SizeCheck,
    written: WrittenBoard,
    /// The rows of the board before and their puzzle, which are most likely the next one's too.
    recent: Option<(Vec<usize>, Puzzle)>,
    /// An offset in the text and its line, from which later lines are counted.
    known_line: (usize, u64),
}

impl<'a> BoardParser<'a> {
    pub(super) fn new(chunk: &'a Chunk, boards: Boards, catalog: &'a Catalog, check_size: SizeCheck) -> Self {
        let (text, known_line) = (&chunk.text[..], (0, chunk.first_line));
        Self { text, boards, catalog, check_size, written: WrittenBoard::default(), recent: None, known_line }
    }

    /// Adds the board that `text` spells, for a case that starts at `offset`.
    #[inline(always)]
    pub(super) fn push_text(&mut self, text: &[u8], offset: usize) {
        let read = self.written.read_for(text, self.catalog);
        if let Err(cause) = self.push_written(read) {
            self.push_fault(cause, text, offset);
        }
    }

    /// Adds the board in these columns of a record.
    #[inline(always)]
    pub(super) fn push_fields(&mut self, record: Record, columns: &[usize]) {
        let fields = || columns.iter().map(|&column| record.text(column));
        let read = self.written.read_fields(fields(), self.catalog);
        if let Err(cause) = self.push_written(read) {
            self.push_fault(cause, &Vec::from_iter(fields()).join(&b' '), record.span().start);
        }
    }

    /// Adds the board that has just been `read`, if it is valid.
    #[inline(always)]
    fn push_written(&mut self, read: Result<(), String>) -> Result<(), String> {
        read?;
        let written = std::mem::take(&mut self.written);
        let pushed = self.push_tiles(&written.rows, &written.tiles);
        self.written = written;
        pushed
    }

    /// Adds a board whose rows have these lengths, if it is valid.
    #[inline(always)]
    pub(super) fn push_tiles(&mut self, rows: &[usize], tiles: &[u32]) -> Result<(), String> {
        let puzzle = match &mut self.recent {
            Some((recent, puzzle)) if recent.iter().eq(rows) => puzzle,
            recent => {
                let puzzle = self.catalog.puzzle_for(rows).map_err(|error| error.to_string())?;
                (self.check_size)(&puzzle).map_err(|error| error.to_string())?;
                &mut recent.insert((rows.to_vec(), puzzle)).1
            }
        };
        self.boards.try_push(puzzle, tiles).map_err(|error| error.to_string())
    }

    /// Adds what it quickly can of the boards that follow each other in `tiles`, and have the same
    /// rows as the last. Returns how many tiles it took.
    #[inline(always)]
    pub(super) fn push_run(&mut self, tiles: &[u32]) -> usize {
        let Some((_, puzzle)) = &self.recent else { return 0 };
        self.boards.push_run(puzzle, tiles)
    }

    /// Adds an invalid case. Its `offset` must not be before that of the last.
    #[cold]
    pub(super) fn push_fault(&mut self, cause: String, text: &[u8], offset: usize) {
        let kept = String::from_utf8_lossy(&text[..text.len().min(MAX_FAULT_TEXT)]);
        let words: Vec<&str> =
            kept.split_ascii_whitespace().chain((text.len() > MAX_FAULT_TEXT).then_some("…")).collect();
        let (from, line) = self.known_line;
        self.known_line = (offset, line + count_lines(&self.text[from..offset]));
        self.boards.push_fault(Fault { cause, text: words.join(" "), line: self.known_line.1 });
    }
}
