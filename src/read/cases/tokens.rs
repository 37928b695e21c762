//! The judges' input formats: streams of tokens, in which line breaks mean nothing.

use std::ops::Range;

use super::parser::BoardParser;
use crate::base::text::quoted;
use crate::contest::Judge;
use crate::engine::puzzle::{Boards, MAX_SIDE, Shape};
use crate::read::board::{not_a_tile, rows_of_size};
use crate::read::chunk::{Cut, Flaw, Selection};
use crate::read::scan::{
    MINUS_ONE, next_token, skip_tokens, token_start, token_value, token_values,
};

#[derive(Clone)]
pub(super) struct Tokens {
    /// The rows of every board. With none, each board is a square and follows its side.
    rows: Vec<usize>,
    /// The value that ends the input, where a case would begin.
    end_mark: Option<u32>,
    /// Whether a board with no fixed rows follows its height and its width, and not one side.
    pub(super) has_two_sides: bool,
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

    pub(super) fn cells(&self) -> usize {
        self.rows.iter().sum()
    }

    /// The first case from token `at` on: its height and width, or 0 if it has none, and the tokens of its
    /// tiles.
    #[inline(always)]
    fn case_from(&self, at: usize, values: &[u32]) -> Option<([usize; 2], Range<usize>)> {
        let at = at
            + values
                .get(at..)?
                .iter()
                .position(|&value| Some(value) != self.end_mark)?;
        if !self.rows.is_empty() {
            return Some(([0; 2], at..at + self.cells()));
        }
        let last = at + usize::from(self.has_two_sides);
        let [height, width] = [at, last].map(|at| values.get(at).map_or(1, |&side| side as usize));
        Some(([height, width], last + 1..last + 1 + height * width))
    }

    /// How many tokens follow the first of a case that starts with its size. The error is a side that is
    /// over the limit or no number.
    fn after_side(&self, text: &[u8], first: Range<usize>) -> Result<usize, Range<usize>> {
        let side = |token: Range<usize>| {
            Some(token_value(&text[token.clone()]) as usize)
                .filter(|side| (1..=MAX_SIDE).contains(side))
                .ok_or(token)
        };
        let height = side(first.clone())?;
        match self.has_two_sides {
            true => Ok(1 + height * next_token(text, first.end).map_or(Ok(1), side)?),
            false => Ok(height * height),
        }
    }

    /// Cuts boards of one size by counting tokens alone.
    fn cut_evenly(&self, text: &[u8]) -> Cut {
        let (count, mut length) = skip_tokens(text, usize::MAX);
        for _ in 0..count % self.cells() {
            length = text[..token_start(text, length)]
                .iter()
                .rposition(|&byte| byte > b' ')
                .map_or(0, |last| last + 1);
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
            let value = token_value(&text[first.clone()]);
            let rest = match self.rows[..] {
                _ if Some(value) == self.end_mark => 0,
                [] => match self.after_side(text, first.clone()) {
                    Ok(rest) => rest,
                    // The cases before it are answered first.
                    Err(_) if cut.records > 0 => break,
                    Err(side) => return Err(bad_side(text, side)),
                },
                _ => self.cells() - 1,
            };
            let (count, length) = skip_tokens(&text[first.end..], rest);
            if count < rest {
                break;
            }
            cut.length = first.end + length;
            cut.records += usize::from(rest > 0);
            cut.end_mark = cut.end_mark.or((rest == 0).then_some(cut.records));
        }
        Ok(cut)
    }

    pub(super) fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        let is_even = !self.rows.is_empty()
            && (self.end_mark.is_none() || memchr::memchr(b'-', text).is_none());
        let mut cut = if is_even {
            self.cut_evenly(text)
        } else {
            self.cut_one_by_one(text)?
        };
        let next = next_token(text, cut.length);
        let is_flawed = |token| self.rows.is_empty() && self.after_side(text, token).is_err();
        if is_last && !next.clone().is_some_and(is_flawed) {
            // What is left is a case cut short.
            (cut.length, cut.records) = (text.len(), cut.records + usize::from(next.is_some()));
        }
        Ok(cut)
    }

    pub(super) fn parse(&self, cut: &Cut, selection: Selection, parser: &mut BoardParser) {
        let values = token_values(parser.text);
        if parser.boards.is_empty() {
            parser.boards = Boards::with_capacity(
                cut.records / selection.stride + 1,
                values.len() / selection.stride,
            );
        }
        let (mut sized, mut cursor) = (Vec::new(), TokenCursor::default());
        let mut size = [0, 0];
        let (mut at, mut skip) = (0, selection.skip);
        crate::base::cpu::accelerated(
            #[inline(always)]
            || {
                while let Some(([height, width], tiles)) = self.case_from(at, &values) {
                    at = tiles.end;
                    if skip > 0 {
                        skip -= 1;
                        continue;
                    }
                    skip = selection.stride - 1;
                    if size != [height, width] {
                        size = [height, width];
                        sized = rows_of_size(height, width);
                    }
                    let rows = if height > 0 { &sized } else { &self.rows };
                    match values
                        .get(tiles.clone())
                        .map(|board| parser.push_tiles(rows, board))
                    {
                        Some(Ok(())) if height == 0 && skip == 0 => {
                            at += parser.push_run(&values[at..])
                        }
                        Some(Ok(())) => {}
                        pushed => {
                            cursor.push_fault(pushed.and_then(Result::err), tiles, &values, parser)
                        }
                    }
                }
            },
        );
    }
}

pub(super) fn bad_side(text: &[u8], token: Range<usize>) -> Flaw {
    let word = &text[token.clone()];
    let problem = if word.iter().all(u8::is_ascii_digit) && word != b"0" {
        "is over"
    } else {
        "is not a number from 1 to"
    };
    Flaw::at(
        token.start,
        format!(
            "the size {} {problem} the limit of {MAX_SIDE} a side",
            quoted(word)
        ),
    )
}

/// Finds tokens in the text by their number. It only moves forward, so many faults cost one pass.
#[derive(Default)]
struct TokenCursor {
    passed: usize,
    offset: usize,
}

impl TokenCursor {
    /// Adds the fault of the case whose tiles are the tokens `tiles`. With no `cause`, it is cut short.
    #[cold]
    fn push_fault(
        &mut self,
        cause: Option<String>,
        tiles: Range<usize>,
        values: &[u32],
        parser: &mut BoardParser,
    ) {
        let text = parser.text;
        let mut find = |number: usize| {
            self.offset += skip_tokens(&text[self.offset..], number - self.passed).1;
            self.passed = number;
            let start = text[self.offset..]
                .iter()
                .position(|&byte| byte > b' ')
                .map_or(self.offset, |gap| self.offset + gap);
            start..next_token(text, start).map_or(text.len(), |token| token.end)
        };
        let present = tiles.start.min(values.len() - 1)..tiles.end.min(values.len());
        let first = find(present.start);
        let (cause, offset) = match (
            cause,
            present.clone().find(|&number| values[number] >= MINUS_ONE),
        ) {
            (None, _) => {
                let (found, wanted) = (values.len().saturating_sub(tiles.start), tiles.len());
                (
                    format!("the input ends after {found} of this board's {wanted} cells"),
                    first.start,
                )
            }
            (_, Some(number)) => {
                let token = find(number);
                (not_a_tile(&text[token.clone()]), token.start)
            }
            (Some(cause), None) => (cause, first.start),
        };
        parser.push_fault(cause, &text[first.start..find(present.end - 1).end], offset);
    }
}
