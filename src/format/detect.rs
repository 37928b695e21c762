//! Tells an input's format from its head, by trying the real readers on it.

use super::board::{Written, words};
use super::grid::Grid;
use super::header::{Sample, json_layout};
use super::lines::{Lines, cut_lines, uncommented};
use super::scan::{next_token, quoted, skip_tokens};
use super::tokens::Tokens;
use super::{Cases, Cut, Flaw, Format, Job, Pick, Reader, plain_name};
use crate::puzzle::{Catalog, Shape};

/// Readers are tried on so much text, or on all of the head if that holds no case.
const TRIAL_BYTES: usize = 1 << 14;

/// How much of an input its head is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    /// As much as is ever looked at.
    Enough,
    /// What a slow pipe has given so far.
    SoFar,
}

/// What the user has said about an input.
pub(crate) struct Hints<'a> {
    pub(crate) from: Option<Format>,
    pub(crate) job: Job,
    pub(crate) wants_judge_text: bool,
    pub(crate) catalog: &'a Catalog,
    pub(crate) board_column: Option<&'a str>,
    /// The columns that JSON objects must fit, if an earlier input has set them.
    pub(crate) keys: &'a [Vec<u8>],
}

impl<'a> Hints<'a> {
    /// For an input that is read by itself, and gets no judge text.
    pub(crate) fn alone(from: Option<Format>, catalog: &'a Catalog, board_column: Option<&'a str>) -> Self {
        Self { from, job: Job::Solve, wants_judge_text: false, catalog, board_column, keys: &[] }
    }
}

/// How to read one input.
pub(crate) struct Layout {
    pub(crate) format: Format,
    pub(crate) reader: Box<dyn Reader>,
    /// Where the cases start, after any count, title or header.
    pub(crate) start: usize,
    /// The count of cases that the input declares, as written.
    pub(crate) count: Option<String>,
    /// The names of the input's own columns.
    pub(crate) header: Option<Vec<Vec<u8>>>,
    /// A guess that the user should hear of.
    pub(crate) doubt: Option<&'static str>,
}

impl Layout {
    pub(super) fn new(format: Format, reader: impl Reader + 'static) -> Self {
        Self { format, reader: Box::new(reader), start: 0, count: None, header: None, doubt: None }
    }

    /// The [`plain_name`] of each of its own columns.
    pub(crate) fn plain_names(&self) -> Vec<String> {
        self.header.iter().flatten().map(|name| plain_name(name)).collect()
    }
}

/// How a reader fared on the head.
#[derive(Default)]
struct Trial {
    cases: usize,
    valid: usize,
}

impl Trial {
    fn is_mostly_valid(&self) -> bool {
        2 * self.valid > self.cases
    }

    fn share(&self) -> f64 {
        self.valid as f64 / self.cases.max(1) as f64
    }
}

struct Head<'a> {
    text: &'a [u8],
    extent: Extent,
    hints: &'a Hints<'a>,
    /// Its first lines that are neither empty nor comments.
    lines: Vec<&'a [u8]>,
}

/// The layout of the input that starts with `head`, or `None` if more of it must be seen.
/// A whole input must end in a line break.
pub(crate) fn detect(head: &[u8], extent: Extent, hints: &Hints) -> Result<Option<Layout>, Flaw> {
    let spans = cut_lines(head).map(|cut| cut.spans).unwrap_or_default();
    let lines = spans.into_iter().take(64).map(|span| uncommented(&head[span])).collect();
    let head = Head { text: head, extent, hints, lines };
    let is_token_stream = hints.from.and_then(Tokens::of).is_some();
    if extent == Extent::SoFar
        && head.lines.is_empty()
        && !(is_token_stream && next_token(head.text, 0).is_some())
    {
        return Ok(None);
    }
    let layout = match hints.from {
        Some(format) => head.named(format)?,
        None => head.guessed()?,
    };
    if let Some(rows) = layout.as_ref().and_then(|layout| Tokens::of(layout.format)).map(|tokens| tokens.rows)
    {
        let mismatch =
            Some(rows).filter(|rows| !rows.is_empty()).and_then(|rows| hints.catalog.puzzle_for(rows).err());
        mismatch.map_or(Ok(()), |error| {
            Err(Flaw::at(0, format!("the format does not fit --puzzle or --goal: {error}")))
        })?;
    }
    Ok(layout)
}

impl Head<'_> {
    fn named(&self, format: Format) -> Result<Option<Layout>, Flaw> {
        Ok(Some(match format {
            Format::Lines => self.as_lines(),
            Format::Grid => self.as_grid(),
            Format::Jsonl => json_layout(self.text, self.hints)?,
            Format::Csv => {
                let sample = Sample::of(self.text, self.hints);
                if self.extent == Extent::SoFar && !sample.has_rows() {
                    return Ok(None);
                }
                sample.into_layout(self.hints)?
            }
            // The judge reads characters, so its boards also come without spaces.
            Format::Poj1077
                if self
                    .lines
                    .first()
                    .is_some_and(|line| line.trim_ascii().len() == 9 && words(line).count() == 1) =>
            {
                Layout { format, ..self.as_lines() }
            }
            _ => self.as_tokens(format)?,
        }))
    }

    fn as_tokens(&self, format: Format) -> Result<Layout, Flaw> {
        let tokens = Tokens::of(format).expect("it is a judge's format");
        let count = next_token(self.text, 0).filter(|_| tokens.is_counted);
        let mut layout = Layout::new(format, tokens);
        if let Some(token) = count {
            let word = &self.text[token.clone()];
            if !word.iter().all(u8::is_ascii_digit) || word.len() > 40 {
                return Err(Flaw::at(
                    token.start,
                    format!("{} starts with a count of cases, not {}", format.name(), quoted(word)),
                ));
            }
            (layout.start, layout.count) = (token.end, Some(String::from_utf8_lossy(word).into()));
        }
        Ok(layout)
    }

    fn as_grid(&self) -> Layout {
        Layout::new(
            Format::Grid,
            Grid { shape: self.hints.catalog.fixed().map(|puzzle| puzzle.shape().clone()) },
        )
    }

    fn as_lines(&self) -> Layout {
        let [plain, indexed] =
            [false, true].map(|is_indexed| Layout::new(Format::Lines, Lines { is_indexed }));
        // `9 1 2 3 4 5 6 7 8 0` is as likely a board of ten cells as the ninth board of nine.
        let is_permutation = |line: &&[u8]| {
            let mut written = Written::default();
            let is_read = written.read(line, None).is_ok();
            written.tiles.sort_unstable();
            is_read && written.tiles.iter().copied().eq(0..written.tiles.len() as u32)
        };
        let has_index = self.hints.catalog.fixed().is_some() || !self.lines.iter().all(is_permutation);
        if has_index && self.try_out(&indexed).valid > self.try_out(&plain).valid { indexed } else { plain }
    }

    fn try_out(&self, layout: &Layout) -> Trial {
        let text = &self.text[layout.start..];
        let cut = |length: usize| {
            layout.reader.cut(&text[..length], length == text.len() && self.extent == Extent::Whole).ok()
        };
        let has_cases = |cut: &Cut| cut.cases > 0;
        let Some(cut) = cut(text.len().min(TRIAL_BYTES)).filter(has_cases).or_else(|| cut(text.len())) else {
            return Trial::default();
        };
        let mut cases = Cases::new(&text[..cut.length], 0, self.hints.catalog, false);
        layout.reader.parse(&cut, Pick::ALL, &mut cases);
        // Any lone 0 is a valid 1x1 board, which proves nothing unless its size came before it.
        let is_evidence = |cells| cells > 1 || layout.format == Format::Hdu3600;
        Trial {
            cases: cut.cases,
            valid: cases.boards.iter().flatten().filter(|board| is_evidence(board.tiles.len())).count(),
        }
    }

    fn guessed(&self) -> Result<Option<Layout>, Flaw> {
        let Hints { job, wants_judge_text, board_column, catalog, .. } = *self.hints;
        let start: Vec<u8> = self
            .lines
            .first()
            .unwrap_or(&self.text)
            .iter()
            .filter(|byte| !byte.is_ascii_whitespace())
            .take(2)
            .copied()
            .collect();
        let opens_object = |line: &&[u8]| line.trim_ascii().starts_with(b"{");
        let is_array = start == b"[" && self.lines.get(1).is_some_and(opens_object);
        match &start[..] {
            b"{\"" | b"{}" => return self.named(Format::Jsonl),
            _ if is_array || matches!(&start[..], b"[{" | b"{") => {
                return Err(Flaw::at(
                    0,
                    "this is one JSON document: write an object on each line (jq -c '.[]')",
                ));
            }
            _ if board_column.is_some() => return self.named(Format::Csv),
            _ => {}
        }
        let widths: Vec<usize> = self.lines.iter().take(6).map(|line| words(line).count()).collect();
        let starts_with_number = self.text.trim_ascii_start().first().is_some_and(u8::is_ascii_digit);
        if starts_with_number && catalog.fixed().is_none_or(|puzzle| puzzle.shape().is_diamond()) {
            if widths.starts_with(&Shape::DIAMOND_ROWS) {
                return self.named(Format::Aoj0190);
            }
            if widths == [1, 1, 3, 5, 3, 1] {
                return self.named(Format::Hdu3095);
            }
        }
        let sample = Sample::of(self.text, self.hints);
        if sample.is_plain_table() {
            return sample.into_layout(self.hints).map(Some);
        }

        // Readings in order of preference, each with whether its count or end mark fits.
        let eight = if job == Job::Farthest { Format::Uva10085 } else { Format::Uva652 };
        let judges = [Format::Hdu3600, Format::Hdu3095, eight, Format::Uva10181, Format::Aoj0190];
        let judges = judges
            .into_iter()
            .filter(|_| starts_with_number)
            .filter_map(|format| self.as_tokens(format).ok());
        let mut readings: Vec<(bool, Layout)> = judges.map(|layout| (self.fits(&layout), layout)).collect();
        // Until all is seen, only a first line that holds a count alone speaks against lines.
        let judges_first = self.extent == Extent::Whole || widths.first() == Some(&1);
        let place = if judges_first { readings.len() } else { 0 };
        readings.splice(place..place, [(true, self.as_lines()), (true, self.as_grid())]);
        if wants_judge_text {
            readings.extend(
                (job == Job::Solve)
                    .then(|| self.named(Format::Poj1077))
                    .transpose()?
                    .flatten()
                    .map(|layout| (true, layout)),
            );
            let is_ours = |layout: &Layout| layout.format.judged_job() == Some(job);
            readings.sort_by_key(|(fits, layout)| (!is_ours(layout), !fits));
            readings.iter_mut().for_each(|(fits, layout)| *fits |= is_ours(layout));
        }

        let mut best: Option<(Trial, Layout)> = None;
        for (fits, layout) in readings {
            let trial = self.try_out(&layout);
            if fits && trial.is_mostly_valid() {
                return Ok((self.extent != Extent::SoFar || self.is_plain(&trial, &widths)).then_some(layout));
            }
            // A reading whose count is wrong needs better evidence than a board that is valid by chance.
            if (fits || trial.is_mostly_valid())
                && trial.share() > best.as_ref().map_or(0.0, |(best, _)| best.share())
            {
                best = Some((trial, layout));
            }
        }
        match best {
            _ if self.extent == Extent::SoFar
                && !sample.has_rows()
                && best.as_ref().is_none_or(|(trial, _)| trial.cases < 8) =>
            {
                Ok(None)
            }
            Some((_, layout)) => Ok(Some(layout)),
            None if sample.may_be_table() => sample.into_layout(self.hints).map(Some),
            None => self.named(self.last_resort(&widths)),
        }
    }

    /// Whether a judge's count or end mark fits as far as can be seen.
    fn fits(&self, layout: &Layout) -> bool {
        let (text, is_whole) = (&self.text[layout.start..], self.extent == Extent::Whole);
        let Some(count) = &layout.count else {
            return !is_whole
                || layout.reader.cut(text, true).is_ok_and(|cut| cut.end_mark == Some(cut.cases));
        };
        let cells = Tokens::of(layout.format).map_or(0, |tokens| tokens.cells());
        let (declared, seen) =
            (count.parse().unwrap_or(usize::MAX).saturating_mul(cells), skip_tokens(text, usize::MAX).0);
        if is_whole { seen == declared } else { seen <= declared }
    }

    /// Whether one more line could not change the reading. A 3 or 4 may be a count or a size, and
    /// four numbers a 2x2 board or a row, until a second case is seen.
    fn is_plain(&self, trial: &Trial, widths: &[usize]) -> bool {
        let first = self.lines[0].trim_ascii();
        let is_row = widths[0] == 4 && self.hints.catalog.fixed().is_none() && !first.contains(&b'/');
        trial.valid > 1 || !(is_row || matches!(first, b"3" | b"4"))
    }

    /// The format of input without one valid board in sight: its first is huge, or all are bad.
    fn last_resort(&self, widths: &[usize]) -> Format {
        let is_number = |line: &[u8]| line.trim_ascii().iter().all(u8::is_ascii_digit);
        let is_tall =
            |width: usize| widths.len() >= width.min(6) && (width < 6 || self.extent == Extent::Enough);
        match *widths {
            [] | [1] if self.hints.wants_judge_text && self.text.trim_ascii() == b"0" => {
                self.hints.job.usual_judge()
            }
            [] | [1] if self.hints.wants_judge_text && self.text.trim_ascii() == b"-1" => Format::Aoj0190,
            [1, ..] if is_number(self.lines[0]) && self.lines[0].trim_ascii().len() < 8 => {
                if self.extent == Extent::Enough && self.text.trim_ascii_start()[0] != b'#' {
                    Format::Hdu3600
                } else {
                    Format::Grid
                }
            }
            [first, ..] if first > 1 && widths.iter().all(|&width| width == first) && is_tall(first) => {
                Format::Grid
            }
            [] if self.hints.wants_judge_text => self.hints.job.usual_judge(),
            _ => Format::Lines,
        }
    }
}
