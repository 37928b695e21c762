//! The cases of one cut, as a reader parses them.

use std::ops::Range;

use csv::ByteRecord;

use super::board::Written;
use super::scan::count_lines;
use crate::puzzle::{Boards, Catalog, Fault, Puzzle};
use crate::solver::searchable;

/// So much of a bad case is kept for its row.
const MAX_FAULT_TEXT: usize = 4096;

/// Which cases of a cut are wanted: a resumed run skips some, and a shard takes every `stride`th.
#[derive(Clone, Copy)]
pub(crate) struct Pick {
    pub(crate) skip: usize,
    pub(crate) stride: usize,
}

impl Pick {
    pub(crate) const ALL: Self = Self { skip: 0, stride: 1 };

    pub(super) fn of<T>(self, cases: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        cases.into_iter().skip(self.skip).step_by(self.stride)
    }
}

pub(crate) struct Cases<'a> {
    pub(super) text: &'a [u8],
    pub(super) catalog: &'a Catalog,
    /// Whether a board too large to search is invalid.
    must_be_searchable: bool,
    pub(crate) boards: Boards,
    /// The input's own columns, case after case. From JSON they are raw values, empty if absent.
    pub(crate) fields: ByteRecord,
    /// From JSON: each case's object, empty if it is not one, and any keys outside the header.
    pub(super) objects: Vec<Range<usize>>,
    pub(super) stray_keys: Vec<StrayKey>,
    pub(super) written: Written,
    /// The rows of the board before and their puzzle, which are most likely the next one's too.
    recent: Option<(Vec<usize>, Puzzle)>,
    /// An offset and its line, to count on from.
    known_line: (usize, u64),
}

pub(super) struct StrayKey {
    pub(super) case: usize,
    pub(super) line: u64,
    pub(super) key: String,
}

impl<'a> Cases<'a> {
    pub(crate) fn new(
        text: &'a [u8],
        first_line: u64,
        catalog: &'a Catalog,
        must_be_searchable: bool,
    ) -> Self {
        Self {
            text,
            catalog,
            must_be_searchable,
            boards: Boards::new(),
            fields: ByteRecord::new(),
            objects: Vec::new(),
            stray_keys: Vec::new(),
            written: Written::default(),
            recent: None,
            known_line: (0, first_line),
        }
    }

    /// Adds the board spelled by `text`, for a case that starts at `offset`.
    #[inline(always)]
    pub(super) fn push_text(&mut self, text: &[u8], offset: usize) {
        let read = self.written.read_for(text, self.catalog);
        if let Err(cause) = read.and_then(
            #[inline(always)]
            |()| self.push_written(),
        ) {
            self.push_fault(cause, text, offset);
        }
    }

    /// Adds the board in `written`, if it is valid.
    #[inline(always)]
    pub(super) fn push_written(&mut self) -> Result<(), String> {
        let written = std::mem::take(&mut self.written);
        let pushed = self.push_tiles(&written.rows, &written.tiles);
        self.written = written;
        pushed
    }

    #[inline(always)]
    pub(super) fn push_tiles(&mut self, rows: &[usize], tiles: &[u32]) -> Result<(), String> {
        let puzzle = match &mut self.recent {
            Some((recent, puzzle)) if recent.iter().eq(rows) => puzzle,
            recent => {
                let puzzle = self.catalog.puzzle_for(rows).map_err(|error| error.to_string())?;
                if self.must_be_searchable {
                    searchable(&puzzle).map_err(|error| error.to_string())?;
                }
                &mut recent.insert((rows.to_vec(), puzzle)).1
            }
        };
        self.boards.try_push(puzzle, tiles).map_err(|error| error.to_string())
    }

    /// Adds what it quickly can of the boards that follow each other in `tiles`, and are written in
    /// the same rows as the last. Returns how many tiles it took.
    #[inline(always)]
    pub(super) fn push_run(&mut self, tiles: &[u32]) -> usize {
        let Some((_, puzzle)) = &self.recent else { return 0 };
        self.boards.push_run(puzzle, tiles)
    }

    #[cold]
    pub(super) fn push_fault(&mut self, cause: String, text: &[u8], offset: usize) {
        let kept = String::from_utf8_lossy(&text[..text.len().min(MAX_FAULT_TEXT)]);
        let words: Vec<&str> =
            kept.split_ascii_whitespace().chain((text.len() > MAX_FAULT_TEXT).then_some("…")).collect();
        let fault = Fault { cause, text: words.join(" "), line: self.line_at(offset) };
        self.boards.push_fault(fault);
    }

    /// The line of an offset, which must not be before the last one asked about.
    pub(super) fn line_at(&mut self, offset: usize) -> u64 {
        let (from, line) = self.known_line;
        self.known_line = (offset, line + count_lines(&self.text[from..offset]));
        self.known_line.1
    }
}
