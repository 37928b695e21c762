//! The judges' input formats: streams of tokens, in which line breaks mean nothing.
//!
//! A *token* is a word between white space, and its *value* is the tile that it names, or else a
//! number above every tile. Either the format fixes the rows of every board, or each board follows
//! its *size*. The *end mark* is the token that follows the last case, such as `-1` or `0`.

use std::ops::Range;

use super::parser::BoardParser;
use crate::base::error::ContentError;
use crate::base::{Message, cpu, message};
use crate::contest::Judge;
use crate::engine::puzzle::{Boards, MAX_SIDE, Shape};
use crate::read::board::{not_a_tile, rows_of_size};
use crate::read::chunk::{Cut, Flaw, Selection};
use crate::read::scan::{
    MINUS_ONE, next_token, skip_tokens, token_start, token_value, token_values,
};

/// How the cases of a stream of tokens are written.
#[derive(Clone)]
pub(super) struct Tokens {
    /// The rows of every board. With none, each board follows its size.
    rows: Vec<usize>,
    /// The value that ends the input, where a case would begin.
    end_mark: Option<u32>,
    /// Whether a board's size is its height and its width, and not the one side of a square.
    pub(super) has_two_sides: bool,
}

/// The size that comes before a board.
#[derive(Clone, Copy, PartialEq)]
struct Size {
    height: usize,
    width: usize,
}

impl Size {
    /// What stands for the size where the format fixes the rows.
    const NONE: Self = Self {
        height: 0,
        width: 0,
    };
}

impl Tokens {
    pub(super) fn of(judge: &Judge) -> Self {
        Self {
            rows: judge.rows.into(),
            end_mark: judge.end_mark().map(|mark| token_value(mark.as_bytes())),
            has_two_sides: false,
        }
    }

    /// Boards of one shape, with nothing between or after them.
    pub(super) fn of_shape(shape: &Shape) -> Self {
        Self {
            rows: shape.row_lengths(),
            end_mark: None,
            has_two_sides: false,
        }
    }

    /// How many cells every board has, or 0 if each follows its size.
    pub(super) fn cells(&self) -> usize {
        self.rows.iter().sum()
    }

    /// Whether each board follows its size.
    #[inline(always)]
    fn has_sizes(&self) -> bool {
        self.rows.is_empty()
    }

    /// Finds the whole cases of `text`. If it `is_last`, a case that is cut short counts too.
    pub(super) fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        // Where the rows are fixed, an end mark is negative, so text with no `-` has none.
        let has_only_tiles =
            !self.has_sizes() && (self.end_mark.is_none() || memchr::memchr(b'-', text).is_none());
        let mut cut = if has_only_tiles {
            self.cut_evenly(text)
        } else {
            self.cut_one_by_one(text)?
        };
        if !is_last {
            return Ok(cut);
        }
        if let Some(left_over) = next_token(text, cut.length) {
            // A bad size is left for the next cut to report.
            let has_bad_size = self.tokens_after(text, left_over).is_err();
            if has_bad_size {
                return Ok(cut);
            }
            cut.records += 1;
        }
        cut.length = text.len();
        Ok(cut)
    }

    /// Cuts boards of one size by counting tokens alone.
    fn cut_evenly(&self, text: &[u8]) -> Cut {
        let (count, mut length) = skip_tokens(text, usize::MAX);
        // The tokens of an unfinished board are given back, one at a time.
        for _ in 0..count % self.cells() {
            let before_token = &text[..token_start(text, length)];
            let last_byte = before_token.iter().rposition(|&byte| byte > b' ');
            length = last_byte.map_or(0, |last| last + 1);
        }
        Cut {
            length,
            records: count / self.cells(),
            ..Cut::default()
        }
    }

    /// Cuts case by case, looking at the first token of each.
    fn cut_one_by_one(&self, text: &[u8]) -> Result<Cut, Flaw> {
        let mut cut = Cut::default();
        while let Some(first) = next_token(text, cut.length) {
            if Some(token_value(&text[first.clone()])) == self.end_mark {
                cut.length = first.end;
                if cut.end_mark.is_none() {
                    cut.end_mark = Some(cut.records);
                }
                continue;
            }
            let wanted = match self.tokens_after(text, first.clone()) {
                Ok(wanted) => wanted,
                // The cases before a flaw are answered first.
                Err(_) if cut.records > 0 => break,
                Err(flaw) => return Err(flaw),
            };
            let (found, length) = skip_tokens(&text[first.end..], wanted);
            if found < wanted {
                break;
            }
            cut.length = first.end + length;
            cut.records += 1;
        }
        Ok(cut)
    }

    /// How many tokens follow the `first` of a case. It is a flaw if the case has a bad size.
    fn tokens_after(&self, text: &[u8], first: Range<usize>) -> Result<usize, Flaw> {
        if !self.has_sizes() {
            return Ok(self.cells() - 1);
        }
        let height = side_at(text, first.clone())?;
        if !self.has_two_sides {
            return Ok(height * height);
        }
        let width = match next_token(text, first.end) {
            Some(second) => side_at(text, second)?,
            // The case is unfinished, whatever its width will be.
            None => 1,
        };
        // The width is one token, and the tiles follow it.
        Ok(1 + height * width)
    }

    /// Gives the parser the selected cases of a cut.
    pub(super) fn parse(&self, cut: &Cut, selection: Selection, parser: &mut BoardParser) {
        let values = token_values(parser.text);
        if parser.boards.is_empty() {
            let cases = cut.records / selection.stride + 1;
            parser.boards = Boards::with_capacity(cases, values.len() / selection.stride);
        }
        let mut cursor = TokenCursor::default();
        // Most boards have the size of the one before, so its rows are kept.
        let mut recent_size = Size::NONE;
        let mut recent_rows = Vec::new();
        // This is the number of the token at which the next case is looked for.
        let mut at = 0;
        let mut to_skip = selection.skip;
        cpu::accelerated(
            #[inline(always)]
            || {
                while let Some((size, tiles)) = self.case_from(at, &values) {
                    at = tiles.end;
                    if to_skip > 0 {
                        to_skip -= 1;
                        continue;
                    }
                    to_skip = selection.stride - 1;
                    if size != recent_size {
                        recent_size = size;
                        recent_rows = rows_of_size(size.height, size.width);
                    }
                    let has_size = size.height > 0;
                    let rows = if has_size { &recent_rows } else { &self.rows };
                    let Some(board) = values.get(tiles.clone()) else {
                        cursor.push_short_case(tiles, &values, parser);
                        continue;
                    };
                    if let Err(cause) = parser.push_tiles(rows, board) {
                        cursor.push_bad_case(cause, tiles, &values, parser);
                    } else if !has_size && to_skip == 0 {
                        // Every case is wanted and all are alike, so the fast path may take more.
                        at += parser.push_run(&values[at..]);
                    }
                }
            },
        );
    }

    /// The first case from the token `at` on, after any end marks: its size, and which tokens are
    /// its tiles. Those may go on past the last of the `values`.
    #[inline(always)]
    fn case_from(&self, at: usize, values: &[u32]) -> Option<(Size, Range<usize>)> {
        let mut rest = values.get(at..)?.iter();
        let first = at + rest.position(|&value| Some(value) != self.end_mark)?;
        if !self.has_sizes() {
            return Some((Size::NONE, first..first + self.cells()));
        }
        // A square has one side, which is both its height and its width.
        let last_side = first + usize::from(self.has_two_sides);
        let height = values[first] as usize;
        let width = values.get(last_side).map_or(1, |&side| side as usize);
        let first_tile = last_side + 1;
        let tiles = first_tile..first_tile + height * width;
        Some((Size { height, width }, tiles))
    }
}

/// The side of a board that a token gives. It is a flaw if that is no number, or over the limit.
#[inline]
fn side_at(text: &[u8], token: Range<usize>) -> Result<usize, Flaw> {
    let side = token_value(&text[token.clone()]) as usize;
    if !(1..=MAX_SIDE).contains(&side) {
        return Err(bad_side(text, token));
    }
    Ok(side)
}

/// The flaw of a size that is no number, or is over the limit.
#[cold]
pub(super) fn bad_side(text: &[u8], token: Range<usize>) -> Flaw {
    let size = text[token.clone()].to_vec();
    let limit = MAX_SIDE;
    let cause = if size.iter().all(u8::is_ascii_digit) && size != b"0" {
        ContentError::SizeOverLimit { size, limit }
    } else {
        ContentError::BadSize { size, limit }
    };
    Flaw::at(token.start, cause)
}

/// Finds the tokens of bad cases in the text. It only moves forward, so many faults cost one pass.
#[derive(Default)]
struct TokenCursor {
    /// How many tokens it has passed, and where the last of them ends.
    passed: usize,
    offset: usize,
}

impl TokenCursor {
    /// Where the token with this number, from 0, is. It must not be before the last one that was
    /// found.
    fn find(&mut self, text: &[u8], number: usize) -> Range<usize> {
        let (_, length) = skip_tokens(&text[self.offset..], number - self.passed);
        self.offset += length;
        self.passed = number;
        let gap = text[self.offset..].iter().position(|&byte| byte > b' ');
        let start = self.offset + gap.unwrap_or(0);
        let end = next_token(text, start).map_or(text.len(), |token| token.end);
        start..end
    }

    /// Adds the fault of a case whose `tiles` go on past the last token.
    #[cold]
    fn push_short_case(&mut self, tiles: Range<usize>, values: &[u32], parser: &mut BoardParser) {
        let text = parser.text;
        let last_token = values.len() - 1;
        let start = self.find(text, tiles.start.min(last_token)).start;
        let end = self.find(text, last_token).end;
        let found = values.len().saturating_sub(tiles.start);
        let wanted = tiles.len();
        let cause = message!("the input ends after {found} of this board's {wanted} cells");
        parser.push_fault(cause, &text[start..end], start);
    }

    /// Adds the fault of a case whose `tiles` are no valid board. That is the first of them that is
    /// no number, if there is one, and else `cause`.
    #[cold]
    fn push_bad_case(
        &mut self,
        mut cause: Message,
        tiles: Range<usize>,
        values: &[u32],
        parser: &mut BoardParser,
    ) {
        let text = parser.text;
        let start = self.find(text, tiles.start.min(values.len() - 1)).start;
        let mut offset = start;
        // The values from `MINUS_ONE` up are those of tokens that are no tiles.
        if let Some(number) = tiles.clone().find(|&number| values[number] >= MINUS_ONE) {
            let token = self.find(text, number);
            offset = token.start;
            cause = not_a_tile(&text[token]);
        }
        let end = self.find(text, tiles.end - 1).end;
        parser.push_fault(cause, &text[start..end], offset);
    }
}
