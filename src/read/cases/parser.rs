//! Turns the boards of one chunk, as they are written, into a batch of boards.
//!
//! A *fault* is an invalid case, which keeps its place in the batch with its text, its line and the
//! cause. An *offset* is where a case starts in its chunk. The *rows* of a board are the lengths of
//! its rows, from which the catalog tells its puzzle.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::text::printable;
use crate::base::{Message, PuzzleError, message};
use crate::engine::grade::GivenMoves;
use crate::engine::puzzle::{Boards, Catalog, Fault, Notation, Puzzle};
use crate::engine::solver::{SizeCheck, any_size};
use crate::read::board::WrittenBoard;
use crate::read::chunk::LineCounter;
use crate::read::own_goal::OwnGoalReader;
use crate::read::table::RowReader;
use crate::read::{CaseColumns, Chunk, Cut, Record, Selection};

/// How much of a bad case's text is kept for its row.
const MAX_FAULT_TEXT: usize = 4096;

/// Collects the cases of one chunk. A `push` method that returns a `Result` adds nothing if it
/// fails, and its caller adds the fault. One that returns nothing adds the fault itself.
pub(super) struct BoardParser<'a> {
    /// The text of the chunk. Rows of Parquet have none.
    pub(super) text: &'a [u8],
    pub(super) boards: Boards,
    /// The board that is being read.
    pub(super) written: WrittenBoard,
    catalog: &'a Catalog,
    check_size: SizeCheck,
    /// The check for a case that has no solution to shorten. One that has may be of any size.
    check_size_to_solve: SizeCheck,
    own_goal_reader: OwnGoalReader,
    /// Reads the records of a table that give a goal or a shape beside their board.
    row_reader: RowReader<'a>,
    given_moves: GivenMoves,
    recent: RecentPuzzle,
    /// Only faults need their lines, so those are counted no further than the last fault.
    lines: LineCounter<'a>,
}

impl<'a> BoardParser<'a> {
    /// A parser that adds the cases of a chunk to `boards`.
    pub(super) fn new(
        chunk: &'a Chunk,
        boards: Boards,
        catalog: &'a Catalog,
        check_size: SizeCheck,
    ) -> Self {
        Self {
            text: chunk.text(),
            boards,
            written: WrittenBoard::new(catalog.vocabulary()),
            catalog,
            check_size,
            check_size_to_solve: check_size,
            own_goal_reader: OwnGoalReader::new(catalog),
            row_reader: RowReader::new(catalog),
            given_moves: GivenMoves::default(),
            recent: RecentPuzzle(None),
            lines: chunk.line_counter(),
        }
    }

    /// Leaves the check of each board's size until it is known to have no solution to shorten.
    pub(super) fn expect_solutions(&mut self) {
        self.check_size = any_size;
    }

    /// Adds the board that `text` spells, for a case that starts at `offset`.
    #[inline(always)]
    pub(super) fn push_text(&mut self, text: &[u8], offset: usize) {
        if let Err(cause) = self.try_push_text(text) {
            self.push_fault(cause, text, offset);
        }
    }

    #[inline(always)]
    fn try_push_text(&mut self, text: &[u8]) -> Result<(), Message> {
        self.written.read_for(text, self.catalog)?;
        self.push_written()
    }

    /// Adds the case in these columns of a record.
    #[inline(always)]
    pub(super) fn push_record(&mut self, record: Record, columns: &CaseColumns) {
        if let Err(cause) = self.try_push_record(record, columns) {
            self.push_fault(cause, &record.joined(&columns.boards), record.span().start);
        } else if let Some(column) = columns.solutions {
            self.add_solution(record, column, columns.notation);
        }
    }

    /// Gives the last case the solution in this column of its record. If that is none of its board,
    /// the case becomes invalid.
    fn add_solution(&mut self, record: Record, column: usize, notation: Option<Notation>) {
        let index = self.boards.len() - 1;
        let board = self.boards.case(index).expect("it has just been added");
        let cause = match self
            .given_moves
            .solution(board, &record.text(column), notation)
        {
            Ok(Some(solution)) => return self.boards.set_solution(index, solution),
            Ok(None) => match (self.check_size_to_solve)(board.puzzle) {
                Ok(()) => return,
                Err(too_large) => too_large.message(),
            },
            Err(cause) => message!("the moves to shorten are no solution: ", cause),
        };
        let line = self.lines.line_at(record.span().start);
        self.boards.invalidate(index, cause, line);
    }

    #[inline(always)]
    fn try_push_record(&mut self, record: Record, columns: &CaseColumns) -> Result<(), Message> {
        if columns.are_scrambles {
            if record.lacks(columns.boards[0]) {
                return Err("the scramble is missing: write - for one of no moves".into());
            }
            let puzzle = self.row_reader.puzzle_of_scramble(record, columns)?;
            let moves = record.text(columns.boards[0]);
            return self.try_push_scramble(&puzzle, &moves, columns.notation);
        }
        if columns.has_only_board(record) {
            let fields = record.cells(columns.boards.iter().copied());
            self.written.read_fields(fields, self.catalog)?;
            return self.push_written();
        }
        let (puzzle, tiles) = self.row_reader.read(record, columns)?;
        push_with_own_puzzle(&mut self.boards, &puzzle, tiles, self.check_size)
    }

    /// Adds the board that some `moves` lead to from the catalog's goal, for a case that starts at
    /// `offset`.
    pub(super) fn push_scramble(
        &mut self,
        moves: &[u8],
        notation: Option<Notation>,
        offset: usize,
    ) {
        let puzzle = self
            .catalog
            .fixed()
            .expect("scrambles are refused without a puzzle");
        if let Err(cause) = self.try_push_scramble(puzzle, moves, notation) {
            self.push_fault(cause, moves, offset);
        }
    }

    fn try_push_scramble(
        &mut self,
        puzzle: &Puzzle,
        moves: &[u8],
        notation: Option<Notation>,
    ) -> Result<(), Message> {
        (self.check_size)(puzzle)?;
        match self.given_moves.scrambled(puzzle, moves, notation) {
            Ok(tiles) => self.boards.push_numbers(puzzle, tiles),
            Err(cause) => return Err(message!("in the scramble: ", cause)),
        }
        Ok(())
    }

    /// Adds a board that has a goal of its own, for a case that starts at `offset`.
    pub(super) fn push_with_goal(&mut self, board: &[u8], goal: &[u8], offset: usize) {
        if let Err(cause) = self.try_push_with_goal(board, goal) {
            self.push_fault(cause, board, offset);
        }
    }

    fn try_push_with_goal(&mut self, board: &[u8], goal: &[u8]) -> Result<(), Message> {
        let (puzzle, tiles) = self.own_goal_reader.read(board, Some(goal), self.catalog)?;
        push_with_own_puzzle(&mut self.boards, &puzzle, tiles, self.check_size)
    }

    /// Adds the selected cases of a cut whose spans are boards and their goals in turn. `as_line`
    /// gives the board that the text of a span holds.
    pub(super) fn push_pairs(
        &mut self,
        cut: &Cut,
        selection: Selection,
        as_line: impl Fn(&'a [u8]) -> Result<Cow<'a, [u8]>, Message>,
    ) {
        for pair in selection.of(cut.spans.chunks(2)) {
            if let Err(cause) = self.push_pair(pair, &as_line) {
                let board = &pair[0];
                self.push_fault(cause, &self.text[board.clone()], board.start);
            }
        }
    }

    /// Adds the case whose board and goal are in a pair of spans. The last pair may lack its goal.
    fn push_pair(
        &mut self,
        pair: &[Range<usize>],
        as_line: impl Fn(&'a [u8]) -> Result<Cow<'a, [u8]>, Message>,
    ) -> Result<(), Message> {
        let board = as_line(&self.text[pair[0].clone()])?;
        let Some(goal_span) = pair.get(1) else {
            return Err("no goal follows this board".into());
        };
        let goal = as_line(&self.text[goal_span.clone()])?;
        self.push_with_goal(&board, &goal, pair[0].start);
        Ok(())
    }

    /// Adds the board that has just been read into `written`, if it is valid.
    #[inline(always)]
    pub(super) fn push_written(&mut self) -> Result<(), Message> {
        let rows = &self.written.rows;
        let puzzle = self
            .recent
            .puzzle_for(rows, self.catalog, self.check_size)?;
        // If the user has named the blank, the tiles get back the numbers that the input has.
        let relabelled = match self.catalog.blank() {
            Some(_) => self.written.restore_labels(puzzle),
            None => None,
        };
        let puzzle = relabelled.as_ref().unwrap_or(puzzle);
        Ok(self.boards.try_push(puzzle, &self.written.tiles)?)
    }

    /// Adds a board whose rows have these lengths, if it is valid.
    #[inline(always)]
    pub(super) fn push_tiles(&mut self, rows: &[usize], tiles: &[u32]) -> Result<(), Message> {
        let puzzle = self
            .recent
            .puzzle_for(rows, self.catalog, self.check_size)?;
        Ok(self.boards.try_push(puzzle, tiles)?)
    }

    /// A fast path for boards that follow each other in `tiles`, and have the same puzzle as the
    /// last one. It adds them up to the first invalid one, or none if the puzzle has no fast path.
    /// Returns how many tiles it took.
    #[inline(always)]
    pub(super) fn push_run(&mut self, tiles: &[u32]) -> usize {
        let Some((_, puzzle)) = &self.recent.0 else {
            return 0;
        };
        self.boards.push_run(puzzle, tiles)
    }

    /// Adds an invalid case. Its `offset` must not be before that of the last.
    #[cold]
    pub(super) fn push_fault(&mut self, cause: impl Into<Message>, text: &[u8], offset: usize) {
        self.boards.push_fault(Fault {
            cause: cause.into(),
            text: text_of_fault(text),
            line: self.lines.line_at(offset),
        });
    }
}

/// Adds a board whose puzzle may be no other case's, if it is valid.
fn push_with_own_puzzle(
    boards: &mut Boards,
    puzzle: &Puzzle,
    tiles: &[u32],
    check_size: SizeCheck,
) -> Result<(), Message> {
    check_size(puzzle)?;
    Ok(boards.try_push(puzzle, tiles)?)
}

/// The text of a bad case as its row shows it: on one line, printable, and not too long.
fn text_of_fault(text: &[u8]) -> String {
    let kept = String::from_utf8_lossy(&text[..text.len().min(MAX_FAULT_TEXT)]);
    let mut words: Vec<&str> = kept.split_ascii_whitespace().collect();
    if text.len() > MAX_FAULT_TEXT {
        words.push("…");
    }
    printable(&words.join(" "))
}

/// The rows of the board before and their puzzle, which are most likely the next one's too.
struct RecentPuzzle(Option<(Vec<usize>, Puzzle)>);

impl RecentPuzzle {
    /// The catalog's puzzle for these rows, if it is not too large. It becomes the recent one.
    #[inline(always)]
    fn puzzle_for(
        &mut self,
        rows: &[usize],
        catalog: &Catalog,
        check_size: SizeCheck,
    ) -> Result<&Puzzle, PuzzleError> {
        let is_recent = match &self.0 {
            // Comparing the slices would call `memcmp` for these few numbers.
            Some((recent_rows, _)) => recent_rows.iter().eq(rows),
            None => false,
        };
        if !is_recent {
            let puzzle = catalog.puzzle_for(rows)?;
            check_size(&puzzle)?;
            self.0 = Some((rows.to_vec(), puzzle));
        }
        let (_, puzzle) = self.0.as_ref().expect("it was there, or has just been set");
        Ok(puzzle)
    }
}
