//! The start of an input, and how it reads in each format.

use std::cell::OnceCell;

use super::grid::Grid;
use super::layout::{Layout, Syntax};
use super::lines::Lines;
use super::tokens::Tokens;
use super::{Hints, any_size};
use crate::io::board::{WrittenBoard, words};
use crate::io::chunk::{Chunk, Cut, Flaw, Selection};
use crate::io::judges::Judge;
use crate::io::scan::{next_token, skip_tokens, tile};
use crate::io::table::{BOARD_NAMES, Dialect, Sample, has_label_name, holds_board};
use crate::io::{CaseColumns, Format, Header, Table};
use crate::text::quoted;

/// A reading is tried on this much text, or on all of the head if that holds no case.
const TRIAL_BYTES: usize = 1 << 14;
/// How many lines are looked at one by one.
pub(super) const HEAD_LINES: usize = 64;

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

pub(super) struct Head<'a> {
    pub(super) text: &'a [u8],
    pub(super) extent: Extent,
    pub(super) hints: &'a Hints,
    /// Its first lines that are neither empty nor comments, and how many words each of them has.
    pub(super) lines: Vec<&'a [u8]>,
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
    pub(super) fn valid_share(&self) -> f64 {
        self.valid as f64 / self.cases.max(1) as f64
    }

    pub(super) fn is_mostly_valid(&self) -> bool {
        self.valid_share() > 0.5
    }
}

impl<'a> Head<'a> {
    pub(super) fn new(text: &'a [u8], extent: Extent, hints: &'a Hints) -> Self {
        let plain = Lines::plain(hints.has_comments());
        let spans = plain.cut(text).unwrap_or_default().spans;
        let lines: Vec<_> = spans.into_iter().take(HEAD_LINES).map(|span| plain.board(&text[span])).collect();
        let widths = lines.iter().take(6).map(|line| words(line).count()).collect();
        Self { text, extent, hints, lines, widths, sample: OnceCell::new() }
    }

    /// The head as CSV.
    pub(super) fn sample(&self) -> &Sample {
        self.sample.get_or_init(|| {
            let known = Vec::from_iter(
                BOARD_NAMES
                    .into_iter()
                    .chain(self.hints.columns.board.as_deref())
                    .chain(self.hints.columns.goal.as_deref()),
            );
            Sample::of(self.text, &known, Some(&self.hints.catalog), self.hints.csv)
        })
    }

    pub(super) fn first_line(&self) -> &[u8] {
        self.lines.first().unwrap_or(&self.text).trim_ascii()
    }

    pub(super) fn starts_with_number(&self) -> bool {
        self.text.trim_ascii_start().first().is_some_and(u8::is_ascii_digit)
    }

    /// How to read the input if it is in this format.
    pub(super) fn layout(&self, format: Format) -> Result<Layout, Flaw> {
        let is_unspaced = self.first_line().len() == 9 && self.widths.first() == Some(&1);
        let is_table = format.as_output().is_some();
        match (format, format.judge()) {
            _ if self.hints.has_pairs && !matches!(format, Format::Lines | Format::Grid) => {
                let advice = if is_table { ": name the column of goals with --goal-column" } else { "" };
                Err(Flaw::at(
                    0,
                    format!("--goal next is for lines and grid, but this is {}{advice}", format.name()),
                ))
            }
            _ if self.hints.columns.goal.is_some() && !is_table => {
                Err(Flaw::at(0, format!("--goal-column is for a table, but this is {}", format.name())))
            }
            (Format::Parquet, _) => {
                let table =
                    self.hints.parquet.clone().ok_or_else(|| Flaw::at(0, "this is not a Parquet file"))?;
                self.layout_with_keys(table)
            }
            _ if self.hints.parquet.is_some() => {
                Err(Flaw::at(0, format!("this is a Parquet file, and not {}", format.name())))
            }
            (Format::Csv | Format::Tsv, _) => self.csv_layout(),
            (Format::Jsonl, _) => self.json_layout(Dialect::JsonLines),
            (Format::Json, _) => self.document_layout(),
            (Format::Grid, _) => Ok(self.grid_layout()),
            (Format::Counted, _) => {
                let unnamed =
                    || Flaw::at(0, "counted needs the puzzle: name it with --puzzle, or draw it with --goal");
                self.token_layout(
                    format,
                    Tokens::of_shape(self.hints.catalog.fixed().ok_or_else(unnamed)?.shape()),
                    true,
                )
            }
            // A judge that reads one case takes it as characters, so its boards also come without spaces.
            (_, Some(judge)) if !(judge.has_single_case() && is_unspaced) => self.judge_layout(judge),
            _ => Ok(self.lines_layout(format)),
        }
    }

    /// The first of the readings that find the most valid cases.
    fn best_of<const COUNT: usize>(&self, layouts: [Layout; COUNT]) -> Layout {
        layouts.into_iter().rev().max_by_key(|layout| self.trial(layout).valid).expect("there are readings")
    }

    fn grid_layout(&self) -> Layout {
        let shape = self.hints.catalog.fixed().map(|puzzle| puzzle.shape().clone());
        let is_dot_blank = self.hints.catalog.blank().is_some_and(|mark| &**mark == ".");
        let counts_holes = is_dot_blank || (self.hints.has_pairs && shape.is_none());
        let layout = |is_unspaced| {
            let grid = Grid {
                shape: shape.clone(),
                counts_holes,
                is_unspaced,
                has_comments: self.hints.has_comments(),
            };
            self.new_layout(Format::Grid, Syntax::Grid(grid))
        };
        let may_be_unspaced = self.lines.iter().any(|line| words(line).count() <= 1 && line.len() > 1);
        if may_be_unspaced { self.best_of([false, true].map(layout)) } else { layout(false) }
    }

    fn new_layout(&self, format: Format, syntax: Syntax) -> Layout {
        Layout { has_pairs: self.hints.has_pairs, ..Layout::new(format, syntax, &self.hints.catalog) }
    }

    fn token_layout(&self, format: Format, tokens: Tokens, has_count: bool) -> Result<Layout, Flaw> {
        let mut layout = Layout::new(format, Syntax::Tokens(tokens), &self.hints.catalog);
        if let Some(token) = next_token(self.text, 0).filter(|_| has_count) {
            let word = &self.text[token.clone()];
            if !word.iter().all(u8::is_ascii_digit) || word.len() > 40 {
                let cause = format!("{} starts with a count of cases, not {}", format.name(), quoted(word));
                return Err(Flaw::at(token.start, cause));
            }
            (layout.start, layout.count) = (token.end, Some(String::from_utf8_lossy(word).into()));
        }
        Ok(layout)
    }

    fn judge_layout(&self, judge: &Judge) -> Result<Layout, Flaw> {
        let layout = self.token_layout(judge.format, Tokens::of(judge), judge.has_count())?;
        let first_is_board = |layout: &Layout| {
            let boards = layout.parse(&self.chunk(layout, usize::MAX), Selection::FIRST, any_size);
            boards.is_ok_and(|cases| cases.boards.get(0).is_some())
        };
        if judge.rows.is_empty() && !first_is_board(&layout) {
            let mut tokens = Tokens::of(judge);
            tokens.has_two_sides = true;
            let with_two_sides = Layout { syntax: Syntax::Tokens(tokens), ..layout.clone() };
            return Ok(if first_is_board(&with_two_sides) { with_two_sides } else { layout });
        }
        Ok(layout)
    }

    fn lines_layout(&self, format: Format) -> Layout {
        // `9 1 2 3 4 5 6 7 8 0` is as likely a board of ten cells as the ninth board of nine.
        let is_permutation = |line: &&[u8]| {
            let mut written = WrittenBoard::new(self.hints.catalog.blank());
            let is_read = written.read(line, None).is_ok();
            written.tiles.sort_unstable();
            is_read && written.tiles.iter().copied().eq(0..written.tiles.len() as u32)
        };
        let layout = |(is_indexed, has_last_number)| {
            let lines = Lines { is_indexed, has_last_number, has_comments: self.hints.has_comments() };
            self.new_layout(format, Syntax::Lines(lines))
        };
        if self.hints.catalog.fixed().is_none() && self.lines.iter().all(is_permutation) {
            return layout((false, false));
        }
        self.best_of([(false, false), (true, false), (false, true), (true, true)].map(layout))
    }

    fn csv_layout(&self) -> Result<Layout, Flaw> {
        let Hints { catalog, columns: choice, format, csv, .. } = self.hints;
        let (sample, table) = (self.sample(), self.sample().table());
        let columns = match choice.find(table.header(), &sample.rows(), catalog) {
            Err(_) if sample.rows().is_empty() && choice.board.is_none() => CaseColumns::of_boards(vec![0]),
            Err(cause) if table.header().len() == 1 && csv.delimiter.is_none() => {
                return Err(Flaw::at(
                    0,
                    format!("{cause}, or name what is between the columns with --delimiter"),
                ));
            }
            found => found
                .map_err(|cause| Flaw::at(sample.header().map_or(0, |header| header.span().start), cause))?,
        };
        let may_be_board =
            sample.header().filter(|_| format.is_none() && csv.has_header.is_none()).is_some_and(|header| {
                let cells =
                    columns.boards.iter().min().map_or(0..0, |&first| first..first + columns.boards.len());
                let has_only_tiles =
                    (0..header.width()).all(|column| tile(header.field(column).trim_ascii()).is_some());
                holds_board(header, &(0..header.width()), catalog)
                    || (has_only_tiles && header.width() == cells.len())
                    || (holds_board(header, &cells, catalog)
                        && !has_label_name(header)
                        && !header.field(0).is_empty())
            });
        let warning = may_be_board.then(|| {
            "its first line is taken for a header; if it is a board, use --header no or --from lines".into()
        });
        let layout = self.table_layout(table, columns);
        Ok(Layout { warning: warning.or(layout.warning), ..layout })
    }

    /// It warns of a column of goals that the user has not named.
    fn table_layout(&self, table: Table, columns: CaseColumns) -> Layout {
        let found = columns.goals.first().filter(|_| self.hints.columns.goal.is_none());
        let warning = found.map(|&column| {
            format!(
                "each case's goal is taken from the column {}; --goal overrides that",
                quoted(&table.header().names()[column])
            )
        });
        Layout { warning, ..Layout::of_table(table, columns, &self.hints.catalog) }
    }

    /// A JSON array holds many cases, unless it is itself one board.
    fn document_layout(&self) -> Result<Layout, Flaw> {
        let [many, one] = [Dialect::JsonArray, Dialect::JsonValues].map(|dialect| self.json_layout(dialect));
        let share = |layout: &Result<Layout, Flaw>| {
            layout.as_ref().map_or(0.0, |layout| self.trial(layout).valid_share())
        };
        if self.text.trim_ascii_start().starts_with(b"[") && share(&many) >= share(&one) { many } else { one }
    }

    /// The columns of JSON are the keys in the head, unless an earlier input has set them.
    fn json_layout(&self, dialect: Dialect) -> Result<Layout, Flaw> {
        let mut table = match self.hints.keys.clone() {
            Some(keys) => Table::of_json_with_keys(dialect.clone(), keys, self.text),
            None => Table::of_json(dialect.clone(), self.text),
        };
        if table.header().len() == 0 {
            let name = self.hints.columns.board.as_deref().unwrap_or("board");
            table = Table::new(dialect, Header::new(vec![name.into()]), 0);
        }
        table.cut(self.text, false)?;
        self.layout_with_keys(table)
    }

    /// The layout of a table whose records name their own columns.
    fn layout_with_keys(&self, table: Table) -> Result<Layout, Flaw> {
        let Hints { columns, paths, .. } = self.hints;
        let named = columns.board.iter().chain(&columns.goal).chain(paths);
        let table = table.with_paths(&Vec::from_iter(named.map(String::as_str)), self.text);
        let records = table.first_records(self.text);
        let rows = Vec::from_iter(records.iter().filter(|record| record.fault().is_none()));
        let columns = self.hints.columns.find(table.header(), &rows, &self.hints.catalog);
        let first_record = records.iter().next().map_or(0, |record| record.span().start);
        Ok(self.table_layout(table, columns.map_err(|cause| Flaw::at(first_record, cause))?))
    }

    /// The whole cases that a reading finds in the first `length` bytes after its start.
    pub(super) fn chunk(&self, layout: &Layout, length: usize) -> Chunk {
        let text = &self.text[layout.start..];
        let is_last = self.extent == Extent::Whole && length >= text.len();
        let cut: Cut = layout.cut(&text[..length.min(text.len())], is_last).unwrap_or_default();
        Chunk { text: text[..cut.length].to_vec(), cut, first_line: 1 }
    }

    pub(super) fn trial(&self, layout: &Layout) -> Trial {
        let chunk = Some(self.chunk(layout, TRIAL_BYTES)).filter(|chunk| chunk.cut.records > 0);
        let chunk = chunk.unwrap_or_else(|| self.chunk(layout, usize::MAX));
        let boards = layout.parse(&chunk, Selection::ALL, any_size).unwrap_or_default().boards;
        // Any lone 0 is a valid 1x1 board, which proves nothing unless its side came before it.
        let has_sides = layout.format.judge().is_some_and(|judge| judge.rows.is_empty());
        let valid = boards.iter().flatten().filter(|board| has_sides || board.tiles.len() > 1).count();
        let mut rest_of_line =
            self.text[layout.start + chunk.cut.length..].iter().take_while(|byte| !b"\r\n".contains(byte));
        let ends_line = chunk.text.ends_with(b"\n")
            || chunk.text.ends_with(b"\r")
            || rest_of_line.all(u8::is_ascii_whitespace);
        Trial { cases: boards.len(), valid, ends_line }
    }

    /// Whether a judge's count or end mark fits as far as can be seen. Other formats have none.
    pub(super) fn fits(&self, layout: &Layout) -> bool {
        let (text, is_whole) = (&self.text[layout.start..], self.extent == Extent::Whole);
        match (layout.format.judge(), &layout.count) {
            (Some(judge), Some(count)) => {
                let declared = count.parse().unwrap_or(usize::MAX).saturating_mul(judge.rows.iter().sum());
                let seen = skip_tokens(text, usize::MAX).0;
                if is_whole { seen == declared } else { seen <= declared }
            }
            (Some(judge), None) if is_whole && judge.end_mark().is_some() => {
                layout.cut(text, true).is_ok_and(|cut| cut.end_mark == Some(cut.records))
            }
            _ => true,
        }
    }
}
