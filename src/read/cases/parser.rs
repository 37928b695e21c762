//! Turns the boards of one chunk, as they are written, into a batch of boards.

use std::borrow::Cow;

use crate::base::text::printable;
use crate::engine::puzzle::{Boards, Catalog, Fault, Puzzle};
use crate::read::board::WrittenBoard;
use crate::read::own_goal::OwnGoalReader;
use crate::read::scan::count_lines;
use crate::read::table::RowReader;
use crate::read::{CaseColumns, Chunk, Cut, Record, Selection};

/// How much of a bad case's text is kept for its row.
const MAX_FAULT_TEXT: usize = 4096;

use crate::engine::solver::SizeCheck;

/// The rows of the board before and their puzzle, which are most likely the next one's too.
struct RecentPuzzle(Option<(Vec<usize>, Puzzle)>);

impl RecentPuzzle {
    #[inline(always)]
    fn puzzle_for(
        &mut self,
        rows: &[usize],
        catalog: &Catalog,
        check: SizeCheck,
    ) -> Result<&Puzzle, String> {
        Ok(match &mut self.0 {
            recent
                if recent
                    .as_ref()
                    .is_none_or(|(recent, _)| !recent.iter().eq(rows)) =>
            {
                let puzzle = catalog
                    .puzzle_for(rows)
                    .and_then(|puzzle| check(&puzzle).map(|()| puzzle));
                &recent
                    .insert((rows.to_vec(), puzzle.map_err(|error| error.to_string())?))
                    .1
            }
            recent => &recent.as_ref().expect("it has the same rows").1,
        })
    }
}

/// Adds a case that has been `read` with a puzzle of its own, if it is valid.
fn push_case(
    read: Result<(Puzzle, &[u32]), String>,
    check_size: SizeCheck,
    boards: &mut Boards,
) -> Result<(), String> {
    let (puzzle, tiles) = read?;
    check_size(&puzzle)
        .and_then(|()| boards.try_push(&puzzle, tiles))
        .map_err(|error| error.to_string())
}

pub(super) struct BoardParser<'a> {
    pub(super) text: &'a [u8],
    pub(super) boards: Boards,
    catalog: &'a Catalog,
    check_size: SizeCheck,
    pub(super) written: WrittenBoard,
    own_goals: OwnGoalReader,
    rows: RowReader<'a>,
    recent: RecentPuzzle,
    /// An offset in the text and its line, from which later lines are counted.
    known_line: (usize, u64),
}

impl<'a> BoardParser<'a> {
    pub(super) fn new(
        chunk: &'a Chunk,
        boards: Boards,
        catalog: &'a Catalog,
        check_size: SizeCheck,
    ) -> Self {
        let (text, known_line) = (&chunk.text[..], (0, chunk.first_line));
        Self {
            text,
            boards,
            catalog,
            check_size,
            written: WrittenBoard::new(catalog.blank()),
            own_goals: OwnGoalReader::new(catalog),
            rows: RowReader::new(catalog),
            recent: RecentPuzzle(None),
            known_line,
        }
    }

    /// Adds the board that `text` spells, for a case that starts at `offset`.
    #[inline(always)]
    pub(super) fn push_text(&mut self, text: &[u8], offset: usize) {
        let read = self.written.read_for(text, self.catalog);
        if let Err(cause) = self.push_written(read) {
            self.push_fault(cause, text, offset);
        }
    }

    /// Adds the case in these columns of a record.
    #[inline(always)]
    pub(super) fn push_record(&mut self, record: Record, columns: &CaseColumns) {
        let pushed = if columns.has_only_board(record) {
            let read = self
                .written
                .read_fields(record.cells(columns.boards.iter().copied()), self.catalog);
            self.push_written(read)
        } else {
            push_case(
                self.rows.read(record, columns),
                self.check_size,
                &mut self.boards,
            )
        };
        if let Err(cause) = pushed {
            self.push_fault(cause, &record.joined(&columns.boards), record.span().start);
        }
    }

    /// Adds a board that has a goal of its own.
    pub(super) fn push_with_goal(&mut self, board: &[u8], goal: &[u8], offset: usize) {
        let read = self.own_goals.read(board, Some(goal), self.catalog);
        if let Err(cause) = push_case(read, self.check_size, &mut self.boards) {
            self.push_fault(cause, board, offset);
        }
    }

    /// Adds the selected cases of a cut whose spans are boards and their goals in turn. `as_line` gives
    /// the board that the text of a span holds.
    pub(super) fn push_pairs(
        &mut self,
        cut: &Cut,
        selection: Selection,
        as_line: impl Fn(&'a [u8]) -> Result<Cow<'a, [u8]>, String>,
    ) {
        let text = self.text;
        for pair in selection.of(cut.spans.chunks(2)) {
            let (board, offset) = (&text[pair[0].clone()], pair[0].start);
            let goal = pair
                .get(1)
                .ok_or_else(|| "no goal follows this board".to_owned());
            match as_line(board).and_then(|board| Ok((board, as_line(&text[goal?.clone()])?))) {
                Ok((board, goal)) => self.push_with_goal(&board, &goal, offset),
                Err(cause) => self.push_fault(cause, board, offset),
            }
        }
    }

    /// Adds the board that has just been `read`, if it is valid.
    #[inline(always)]
    pub(super) fn push_written(&mut self, read: Result<(), String>) -> Result<(), String> {
        read?;
        let puzzle = self
            .recent
            .puzzle_for(&self.written.rows, self.catalog, self.check_size)?;
        let relabelled = self
            .catalog
            .blank()
            .and_then(|_| self.written.restore_labels(puzzle));
        let pushed = self
            .boards
            .try_push(relabelled.as_ref().unwrap_or(puzzle), &self.written.tiles);
        pushed.map_err(|error| error.to_string())
    }

    /// Adds a board whose rows have these lengths, if it is valid.
    #[inline(always)]
    pub(super) fn push_tiles(&mut self, rows: &[usize], tiles: &[u32]) -> Result<(), String> {
        let puzzle = self
            .recent
            .puzzle_for(rows, self.catalog, self.check_size)?;
        self.boards
            .try_push(puzzle, tiles)
            .map_err(|error| error.to_string())
    }

    /// Adds what it quickly can of the boards that follow each other in `tiles`, and have the same
    /// rows as the last. Returns how many tiles it took.
    #[inline(always)]
    pub(super) fn push_run(&mut self, tiles: &[u32]) -> usize {
        let Some((_, puzzle)) = &self.recent.0 else {
            return 0;
        };
        self.boards.push_run(puzzle, tiles)
    }

    /// Adds an invalid case. Its `offset` must not be before that of the last.
    #[cold]
    pub(super) fn push_fault(&mut self, cause: String, text: &[u8], offset: usize) {
        let kept = String::from_utf8_lossy(&text[..text.len().min(MAX_FAULT_TEXT)]);
        let words: Vec<&str> = kept
            .split_ascii_whitespace()
            .chain((text.len() > MAX_FAULT_TEXT).then_some("…"))
            .collect();
        let (from, line) = self.known_line;
        self.known_line = (offset, line + count_lines(&self.text[from..offset]));
        self.boards.push_fault(Fault {
            cause: cause.into(),
            text: printable(&words.join(" ")),
            line: self.known_line.1,
        });
    }
}
