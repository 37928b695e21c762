//! The start of an input, and how well a reading fits it.
//!
//! The *head* is that start. A *reading* is a [`Layout`], which is one way to cut and parse the
//! input. A *trial* parses the first cases of the head with a reading, and counts the valid ones.

use std::cell::OnceCell;

use super::Hints;
use super::heading::{announces_goal, is_heading};
use super::layout::{Layout, Syntax};
use super::lines::Lines;
use crate::contest::Judge;
use crate::engine::puzzle::Boards;
use crate::engine::solver::any_size;
use crate::read::Table;
use crate::read::board::words;
use crate::read::chunk::{Chunk, Selection, TextChunk};
use crate::read::scan::{lines, skip_tokens};
use crate::read::table::{BOARD_NAMES, Sample};

/// A reading is tried on this much text, or on all of the head if that holds no case.
const TRIAL_BYTES: usize = 1 << 14;
/// How many lines are looked at one by one.
pub(super) const HEAD_LINES: usize = 64;
/// How many lines have their words counted. It is enough for a count of cases, and the five rows of
/// the eleven puzzle's diamond.
pub(super) const MEASURED_LINES: usize = 6;

/// How much of an input its head is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// All of it, which ends in a line break.
    Whole,
    /// As much as was asked for.
    Part,
    /// What a slow pipe has given so far.
    SoFar,
}

/// The start of an input, from which its format is told. The head of Parquet has no text, and its
/// table is among the hints.
pub(super) struct Head<'a> {
    pub(super) text: &'a [u8],
    pub(super) extent: Extent,
    pub(super) hints: &'a Hints,
    /// Its first lines that are neither empty, comments nor numbered headings.
    pub(super) lines: Vec<&'a [u8]>,
    /// How many words each of the first few of those lines has.
    pub(super) widths: Vec<usize>,
    sample: OnceCell<Sample>,
}

/// How many cases a reading finds at the start of the head, and how many of them are valid.
#[derive(Default)]
pub(super) struct Trial {
    pub(super) cases: usize,
    pub(super) valid: usize,
    /// Whether the last case ends its line.
    pub(super) ends_line: bool,
}

impl Trial {
    /// The share of the cases that are valid, from 0 to 1. With no cases it is 0.
    pub(super) fn valid_share(&self) -> f64 {
        self.valid as f64 / self.cases.max(1) as f64
    }

    pub(super) fn is_mostly_valid(&self) -> bool {
        self.valid_share() > 0.5
    }
}

impl<'a> Head<'a> {
    pub(super) fn new(text: &'a [u8], extent: Extent, hints: &'a Hints) -> Self {
        let plain = Lines::plain(hints);
        let spans = plain.cut(text).unwrap_or_default().spans;
        let lines: Vec<&[u8]> = spans
            .into_iter()
            .take(HEAD_LINES)
            .map(|span| plain.board(&text[span]))
            .collect();
        let widths = lines
            .iter()
            .take(MEASURED_LINES)
            .map(|line| words(line).count())
            .collect();
        Self {
            text,
            extent,
            hints,
            lines,
            widths,
            sample: OnceCell::new(),
        }
    }

    /// The first records of the head, read as CSV.
    pub(super) fn sample(&self) -> &Sample {
        self.sample.get_or_init(|| {
            let hints = self.hints;
            let mut known = BOARD_NAMES.to_vec();
            known.extend(hints.named_columns());
            Sample::of(self.text, &known, Some(&hints.catalog), hints.csv)
        })
    }

    /// The first of its `lines`, or all its text if it has none, without white space around it.
    pub(super) fn first_line(&self) -> &[u8] {
        self.lines.first().unwrap_or(&self.text).trim_ascii()
    }

    /// The headings among its first lines.
    pub(super) fn headings(&self) -> impl Iterator<Item = &[u8]> {
        lines(self.text)
            .map(|line| self.text[line].trim_ascii())
            .filter(|line| !line.is_empty() && !line.starts_with(b"#") && !line.starts_with(b"//"))
            .take(HEAD_LINES)
            .filter(|line| is_heading(line, &self.hints.catalog.vocabulary()))
    }

    pub(super) fn has_goal_heading(&self) -> bool {
        self.headings().any(announces_goal)
    }

    pub(super) fn starts_with_number(&self) -> bool {
        let text = self.text.trim_ascii_start();
        text.first().is_some_and(u8::is_ascii_digit)
    }

    /// All the whole cases that a reading finds in the head.
    pub(super) fn all_cases(&self, layout: &Layout) -> Chunk {
        if let Some(table) = layout.table()
            && table.parquet().is_some()
        {
            return table.first_chunk(self.text, usize::MAX);
        }
        Chunk::Text(self.cases_within(layout, usize::MAX))
    }

    /// The whole cases that a reading finds in the first `length` bytes after its start.
    fn cases_within(&self, layout: &Layout, length: usize) -> TextChunk {
        let text = &self.text[layout.start..];
        let is_last = self.extent == Extent::Whole && length >= text.len();
        let limit = layout.table().map_or(usize::MAX, Table::most_records);
        let cut = layout
            .cut_at_most(&text[..length.min(text.len())], is_last, limit)
            .unwrap_or_default();
        TextChunk {
            text: text[..cut.length].to_vec(),
            cut,
            first_line: 1,
        }
    }

    /// The cases that a reading of text is tried on.
    pub(super) fn trial_chunk(&self, layout: &Layout) -> TextChunk {
        let chunk = self.cases_within(layout, TRIAL_BYTES);
        if chunk.cut.records > 0 {
            return chunk;
        }
        self.cases_within(layout, usize::MAX)
    }

    /// The boards that a reading finds in its trial, the invalid ones included.
    pub(super) fn trial_boards(&self, layout: &Layout) -> Boards {
        boards_in(&Chunk::Text(self.trial_chunk(layout)), layout)
    }

    /// Tries a reading on the first cases of the head.
    pub(super) fn trial(&self, layout: &Layout) -> Trial {
        let chunk = self.trial_chunk(layout);
        let rest = &self.text[layout.start + chunk.cut.length..];
        let ends_line = chunk.text.last().is_some_and(is_line_break) || is_first_line_blank(rest);
        let boards = boards_in(&Chunk::Text(chunk), layout);
        // Any lone 0 is a valid 1x1 board, which proves nothing unless its side came before it.
        let judge = layout.format.judge();
        let has_sides = judge.is_some_and(|judge| judge.rows.is_empty());
        let valid = boards
            .iter()
            .flatten()
            .filter(|board| has_sides || board.tiles.len() > 1)
            .count();
        Trial {
            cases: boards.len(),
            valid,
            ends_line,
        }
    }

    /// Whether the count of cases, or the end mark such as `-1`, agrees with the cases as far as
    /// can be seen. Only a judge's format and `counted` are checked, and any other always fits.
    pub(super) fn fits(&self, layout: &Layout) -> bool {
        let Syntax::Tokens(tokens) = &layout.syntax else {
            return true;
        };
        let text = &self.text[layout.start..];
        let is_whole = self.extent == Extent::Whole;
        if let Some(count) = &layout.count {
            let cases = count.parse().unwrap_or(usize::MAX);
            let declared_tokens = cases.saturating_mul(tokens.cells());
            let (seen_tokens, _) = skip_tokens(text, usize::MAX);
            if is_whole {
                return seen_tokens == declared_tokens;
            }
            return seen_tokens <= declared_tokens;
        }
        let has_end_mark = layout.format.judge().and_then(Judge::end_mark).is_some();
        if !is_whole || !has_end_mark {
            return true;
        }
        layout
            .cut(text, true)
            .is_ok_and(|cut| cut.end_mark == Some(cut.records))
    }
}

/// The boards that a reading finds in a chunk. There are none if the chunk cannot be read.
pub(super) fn boards_in(chunk: &Chunk, layout: &Layout) -> Boards {
    let cases = layout.parse(chunk, Selection::ALL, any_size);
    cases.unwrap_or_default().boards
}

fn is_line_break(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

fn is_first_line_blank(text: &[u8]) -> bool {
    let mut first_line = text.iter().take_while(|byte| !is_line_break(byte));
    first_line.all(u8::is_ascii_whitespace)
}
