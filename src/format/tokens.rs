//! The judges' input formats: streams of tokens, in which line breaks mean nothing.

use super::board::not_a_tile;
use super::scan::{MINUS_ONE, next_token, quoted, skip_tokens, token_start, token_value, token_values};
use super::{Cases, Cut, Flaw, Format, Pick, Reader};
use crate::puzzle::{Boards, Catalog, MAX_SIDE, Shape};

pub(super) struct Tokens {
    /// The rows of every board. With none, each board is a square and follows its side.
    pub(super) rows: &'static [usize],
    /// Whether a count of the cases comes first.
    pub(super) is_counted: bool,
    /// The value that ends the input, where a case would begin.
    end_mark: Option<u32>,
}

impl Tokens {
    /// The reader of a judge's format.
    pub(super) fn of(format: Format) -> Option<Self> {
        let (rows, is_counted, end_mark): (&[usize], _, _) = match format {
            Format::Hdu3095 => (&Shape::DIAMOND_ROWS, true, None),
            Format::Aoj0190 => (&Shape::DIAMOND_ROWS, false, Some(MINUS_ONE)),
            Format::Uva10085 | Format::Uva652 => (&[3; 3], true, None),
            Format::Poj1077 => (&[3; 3], false, None),
            Format::Uva10181 => (&[4; 4], true, None),
            Format::Hdu3600 => (&[], false, Some(0)),
            Format::Grid | Format::Lines | Format::Csv | Format::Jsonl => return None,
        };
        Some(Self { rows, is_counted, end_mark })
    }

    pub(super) fn cells(&self) -> usize {
        self.rows.iter().sum()
    }

    /// The first case from token `at` on: its side, or 0 if it has none, and the tokens of its tiles.
    #[inline(always)]
    fn frame_from(&self, at: usize, values: &[u32]) -> Option<(usize, std::ops::Range<usize>)> {
        let at = at + values.get(at..)?.iter().position(|&value| Some(value) != self.end_mark)?;
        let side = if self.rows.is_empty() { values[at] as usize } else { 0 };
        let start = at + usize::from(side > 0);
        Some((side, start..start + self.cells() + side * side))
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
        Cut { length, cases: count / self.cells(), ..Cut::default() }
    }

    /// Cuts case by case, looking at the first token of each.
    fn cut_one_by_one(&self, text: &[u8]) -> Result<Cut, Flaw> {
        let mut cut = Cut::default();
        while let Some(first) = next_token(text, cut.length) {
            let value = token_value(&text[first.clone()]);
            let rest = match value as usize {
                _ if Some(value) == self.end_mark => 0,
                _ if !self.rows.is_empty() => self.cells() - 1,
                side @ ..=MAX_SIDE => side * side,
                // The cases before it are answered first.
                _ if cut.cases > 0 => break,
                _ => return Err(bad_side(text, first)),
            };
            let (count, length) = skip_tokens(&text[first.end..], rest);
            if count < rest {
                break;
            }
            cut.length = first.end + length;
            cut.cases += usize::from(rest > 0);
            cut.end_mark = cut.end_mark.or((rest == 0).then_some(cut.cases));
        }
        Ok(cut)
    }
}

impl Format {
    /// Whether a count of the cases comes first.
    pub(crate) fn is_counted(self) -> bool {
        Tokens::of(self).is_some_and(|tokens| tokens.is_counted)
    }

    /// The line that ends its cases, or nothing.
    pub(crate) fn end_mark(self) -> &'static [u8] {
        match self {
            Self::Aoj0190 => b"-1\n",
            Self::Hdu3600 => b"0\n",
            _ => b"",
        }
    }

    /// The shape of all its boards, if it has only one.
    pub(crate) fn only_shape(self) -> Option<Shape> {
        let rows = Tokens::of(self)?.rows;
        Some(Catalog::default().puzzle_for(rows).ok()?.shape().clone())
    }
}

pub(super) fn bad_side(text: &[u8], token: std::ops::Range<usize>) -> Flaw {
    let word = &text[token.clone()];
    let problem = if word.iter().all(u8::is_ascii_digit) { "is over" } else { "is no number from 1 to" };
    Flaw::at(token.start, format!("the size {} {problem} the limit of {MAX_SIDE} a side", quoted(word)))
}

impl Reader for Tokens {
    fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        let is_even =
            !self.rows.is_empty() && (self.end_mark.is_none() || memchr::memchr(b'-', text).is_none());
        let mut cut = if is_even { self.cut_evenly(text) } else { self.cut_one_by_one(text)? };
        let next = next_token(text, cut.length);
        let is_flawed = |token| self.rows.is_empty() && token_value(&text[token]) as usize > MAX_SIDE;
        if is_last && !next.clone().is_some_and(is_flawed) {
            // What is left is a case cut short.
            (cut.length, cut.cases) = (text.len(), cut.cases + usize::from(next.is_some()));
        }
        Ok(cut)
    }

    fn parse(&self, cut: &Cut, pick: Pick, cases: &mut Cases) {
        let values = token_values(cases.text);
        cases.boards = Boards::with_capacity(cut.cases / pick.stride + 1, values.len() / pick.stride);
        let (mut square, mut finder) = (Vec::new(), Finder::default());
        let (mut at, mut skip) = (0, pick.skip);
        crate::cpu::accelerated(
            #[inline(always)]
            || {
                while let Some((side, frame)) = self.frame_from(at, &values) {
                    at = frame.end;
                    if skip > 0 {
                        skip -= 1;
                        continue;
                    }
                    skip = pick.stride - 1;
                    if side != square.len() {
                        square = vec![side; side];
                    }
                    let rows = if side > 0 { &square } else { self.rows };
                    match values.get(frame.clone()).map(|tiles| cases.push_tiles(rows, tiles)) {
                        Some(Ok(())) if side == 0 && skip == 0 => at += cases.push_run(&values[at..]),
                        Some(Ok(())) => {}
                        pushed => finder.push_fault(pushed.and_then(Result::err), frame, &values, cases),
                    }
                }
            },
        );
    }
}

/// Finds tokens in the text by their number. It only moves forward, so many faults cost one pass.
#[derive(Default)]
struct Finder {
    passed: usize,
    offset: usize,
}

impl Finder {
    /// Adds the fault of the case whose tiles are the tokens `frame`. With no `cause`, it is cut short.
    #[cold]
    fn push_fault(
        &mut self,
        cause: Option<String>,
        frame: std::ops::Range<usize>,
        values: &[u32],
        cases: &mut Cases,
    ) {
        let text = cases.text;
        let mut find = |number: usize| {
            self.offset += skip_tokens(&text[self.offset..], number - self.passed).1;
            self.passed = number;
            let start = text[self.offset..]
                .iter()
                .position(|&byte| byte > b' ')
                .map_or(self.offset, |gap| self.offset + gap);
            start..next_token(text, start).map_or(text.len(), |token| token.end)
        };
        let present = frame.start.min(values.len() - 1)..frame.end.min(values.len());
        let first = find(present.start);
        let (cause, offset) = match (cause, present.clone().find(|&number| values[number] >= MINUS_ONE)) {
            (None, _) => {
                let (found, wanted) = (values.len() - frame.start, frame.len());
                (format!("the input ends after {found} of this board's {wanted} cells"), first.start)
            }
            (_, Some(number)) => {
                let token = find(number);
                (not_a_tile(&text[token.clone()]), token.start)
            }
            (Some(cause), None) => (cause, first.start),
        };
        cases.push_fault(cause, &text[first.start..find(present.end - 1).end], offset);
    }
}
