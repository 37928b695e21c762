//! The start of an input, and how it reads in each format.

use std::cell::OnceCell;

use super::Hints;
use super::grid::{GoalHeadings, Grid};
use super::grid_rows::RowSyntax;
use super::heading::{announces_goal, is_heading};
use super::layout::{Layout, Syntax};
use super::lines::Lines;
use super::tokens::Tokens;
use crate::base::text::quoted;
use crate::base::{OptionName, message};
use crate::contest::Judge;
use crate::engine::puzzle::Boards;
use crate::engine::solver::any_size;
use crate::read::board::{WrittenBoard, words};
use crate::read::chunk::{Chunk, Cut, Flaw, Selection};
use crate::read::scan::{lines, next_token, skip_tokens};
use crate::read::table::{BOARD_NAMES, Dialect, Sample};
use crate::read::{CaseColumns, Format, Header, Table};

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
        let plain = Lines::plain(hints);
        let spans = plain.cut(text).unwrap_or_default().spans;
        let lines: Vec<_> = spans
            .into_iter()
            .take(HEAD_LINES)
            .map(|span| plain.board(&text[span]))
            .collect();
        let widths = lines
            .iter()
            .take(6)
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

    /// The headings among its first lines.
    pub(super) fn headings(&self) -> impl Iterator<Item = &[u8]> {
        let first_lines = lines(self.text).map(|line| self.text[line].trim_ascii());
        let is_comment = |line: &[u8]| line.starts_with(b"#") || line.starts_with(b"//");
        let filled = first_lines
            .filter(move |line| !line.is_empty() && !is_comment(line))
            .take(HEAD_LINES);
        filled.filter(|line| is_heading(line, self.hints.catalog.blank()))
    }

    pub(super) fn has_goal_heading(&self) -> bool {
        self.headings().any(announces_goal)
    }

    pub(super) fn starts_with_number(&self) -> bool {
        self.text
            .trim_ascii_start()
            .first()
            .is_some_and(u8::is_ascii_digit)
    }

    /// How to read the input if it is in this format.
    pub(super) fn layout(&self, format: Format) -> Result<Layout, Flaw> {
        if let Some(table) = &self.hints.document {
            return self.json_layout(table.clone());
        }
        let is_unspaced = self.first_line().len() == 9 && self.widths.first() == Some(&1);
        let is_table = format.is_table();
        match (format, format.judge()) {
            _ if self.hints.has_pairs && !matches!(format, Format::Lines | Format::Grid) => {
                let advice = if is_table {
                    ": name the column of goals with --goal-column"
                } else {
                    ""
                };
                Err(Flaw::at(
                    0,
                    format!(
                        "--goal next is for lines and grid, but this is {}{advice}",
                        format.name()
                    ),
                ))
            }
            _ if self.hints.columns.goal.is_some() && !is_table => Err(Flaw::at(
                0,
                format!(
                    "--goal-column is for a table, but this is {}",
                    format.name()
                ),
            )),
            (Format::Parquet, _) => {
                let table = self
                    .hints
                    .parquet
                    .clone()
                    .ok_or_else(|| Flaw::at(0, "this is not a Parquet file"))?;
                self.layout_with_keys(table)
            }
            _ if self.hints.parquet.is_some() => Err(Flaw::at(
                0,
                format!("this is a Parquet file, and not {}", format.name()),
            )),
            (Format::Csv | Format::Tsv, _) => self.csv_layout(),
            (Format::Jsonl, _) => self.json_layout(Table::unnamed(Dialect::JsonLines)),
            (Format::Json, _) => self.document_layout(),
            (Format::Grid, _) => Ok(self.grid_layout()),
            (Format::Counted, _) => {
                let unnamed = || {
                    Flaw::at(
                        0,
                        "counted needs the puzzle: name it with --puzzle, or draw it with --goal",
                    )
                };
                self.token_layout(
                    format,
                    Tokens::of_shape(self.hints.catalog.fixed().ok_or_else(unnamed)?.shape()),
                    true,
                )
            }
            // A judge that reads one case takes it as characters, so its boards also come without spaces.
            (_, Some(judge)) if !(judge.has_single_case() && is_unspaced) => {
                self.judge_layout(judge)
            }
            _ => Ok(self.lines_layout(format)),
        }
    }

    /// The first of the readings that find the most valid cases.
    fn best_of(&self, layouts: impl DoubleEndedIterator<Item = Layout>) -> Layout {
        layouts
            .rev()
            .max_by_key(|layout| self.trial(layout).valid)
            .expect("there are readings")
    }

    fn grid_layout(&self) -> Layout {
        let layout = self.new_layout(Format::Grid, Syntax::Grid(self.grid(false)));
        let may_be_unspaced = self
            .lines
            .iter()
            .any(|line| words(line).count() <= 1 && line.len() > 1);
        let unspaced =
            may_be_unspaced.then(|| self.new_layout(Format::Grid, Syntax::Grid(self.grid(true))));
        let layout = self.best_of([layout].into_iter().chain(unspaced));
        // A number before a size line is a count, if the input reads better so.
        let counted = self
            .after_count(layout.clone())
            .filter(|_| matches!(self.widths[..], [1, 1 | 2, ..]));
        match counted {
            Some(counted)
                if self.trial(&counted).valid_share() > self.trial(&layout).valid_share() =>
            {
                counted
            }
            _ => layout,
        }
    }

    fn grid(&self, is_unspaced: bool) -> Grid {
        let Hints {
            catalog,
            columns,
            has_pairs,
            ..
        } = self.hints;
        let shape = catalog.fixed().map(|puzzle| puzzle.shape().clone());
        let goals = match (has_pairs, columns.has_one_goal) {
            (true, _) => GoalHeadings::Ignored,
            (false, true) => GoalHeadings::Overridden,
            (false, false) => GoalHeadings::Read,
        };
        let has_drawn_goals =
            *has_pairs || (goals == GoalHeadings::Read && self.has_goal_heading());
        let is_dot_blank = catalog.blank().is_some_and(|mark| &**mark == ".");
        let syntax = RowSyntax {
            counts_holes: is_dot_blank || (has_drawn_goals && shape.is_none()),
            shape,
            blank: catalog.blank().cloned(),
            is_unspaced,
            has_comments: self.hints.has_comments(),
        };
        let may_have_goals = self.extent != Extent::SoFar || self.headings().next().is_some();
        Grid {
            syntax,
            goals,
            awaits_goals: goals == GoalHeadings::Read && may_have_goals,
        }
    }

    /// The same reading for the text after a count of cases, if the head starts with a number.
    fn after_count(&self, layout: Layout) -> Option<Layout> {
        let token = next_token(self.text, 0)?;
        let word = &self.text[token.clone()];
        let is_count = word.iter().all(u8::is_ascii_digit) && word.len() <= 40;
        is_count.then(|| layout.after_count(String::from_utf8_lossy(word).into(), token.end))
    }

    fn new_layout(&self, format: Format, syntax: Syntax) -> Layout {
        let mut layout = Layout::new(format, syntax, &self.hints.catalog);
        layout.has_pairs = self.hints.has_pairs;
        layout
    }

    fn token_layout(
        &self,
        format: Format,
        tokens: Tokens,
        has_count: bool,
    ) -> Result<Layout, Flaw> {
        let layout = self.new_layout(format, Syntax::Tokens(tokens));
        let Some(token) = next_token(self.text, 0).filter(|_| has_count) else {
            return Ok(layout);
        };
        self.after_count(layout).ok_or_else(|| {
            let word = quoted(&self.text[token.clone()]);
            Flaw::at(
                token.start,
                format!("{} starts with a count of cases, not {word}", format.name()),
            )
        })
    }

    fn judge_layout(&self, judge: &Judge) -> Result<Layout, Flaw> {
        let layout = self.token_layout(
            Format::of_judge(judge),
            Tokens::of(judge),
            judge.has_count(),
        )?;
        let first_is_board = |layout: &Layout| {
            let boards = layout.parse(&self.chunk(layout, usize::MAX), Selection::FIRST, any_size);
            boards.is_ok_and(|cases| cases.boards.get(0).is_some())
        };
        if judge.rows.is_empty() && !first_is_board(&layout) {
            let mut tokens = Tokens::of(judge);
            tokens.has_two_sides = true;
            let with_two_sides = Layout {
                syntax: Syntax::Tokens(tokens),
                ..layout.clone()
            };
            return Ok(if first_is_board(&with_two_sides) {
                with_two_sides
            } else {
                layout
            });
        }
        Ok(layout)
    }

    fn lines_layout(&self, format: Format) -> Layout {
        // `9 1 2 3 4 5 6 7 8 0` is as likely a board of ten cells as the ninth board of nine.
        let is_permutation = |line: &&[u8]| {
            let mut written = WrittenBoard::new(self.hints.catalog.blank());
            let is_read = written.read(line, None).is_ok();
            written.tiles.sort_unstable();
            is_read
                && written
                    .tiles
                    .iter()
                    .copied()
                    .eq(0..written.tiles.len() as u32)
        };
        let layout = |(is_indexed, has_last_number)| {
            let mut lines = Lines::plain(self.hints);
            lines.is_indexed = is_indexed;
            lines.has_last_number = has_last_number;
            self.new_layout(format, Syntax::Lines(lines))
        };
        if self.hints.catalog.fixed().is_none() && self.lines.iter().all(is_permutation) {
            return layout((false, false));
        }
        self.best_of(
            [(false, false), (true, false), (false, true), (true, true)]
                .into_iter()
                .map(layout),
        )
    }

    fn csv_layout(&self) -> Result<Layout, Flaw> {
        let Hints {
            catalog,
            columns: choice,
            csv,
            folders,
            ..
        } = self.hints;
        let sample = self.sample();
        let table = sample.table().with_folders(folders);
        let with_folders = (!folders.is_empty()).then(|| table.first_records(self.text));
        let rows = with_folders
            .as_ref()
            .map_or_else(|| sample.rows(), |records| records.iter().collect());
        let columns = match choice.find(table.header(), &rows, catalog) {
            Ok(columns) => columns,
            Err(_) if rows.is_empty() && choice.board.is_none() => CaseColumns::of_boards(vec![0]),
            Err(cause) if table.header().len() == 1 && csv.delimiter.is_none() => {
                return Err(Flaw::at(
                    0,
                    message!(
                        cause,
                        ", or name what is between the columns with ",
                        OptionName::Delimiter
                    ),
                ));
            }
            Err(cause) => {
                return Err(Flaw::at(
                    sample.header().map_or(0, |header| header.span().start),
                    cause,
                ));
            }
        };
        Ok(Layout::of_found_columns(table, columns, self.hints))
    }

    /// A JSON array holds many cases, unless it is itself one board.
    fn document_layout(&self) -> Result<Layout, Flaw> {
        let [many, one] = [Dialect::JsonArray, Dialect::JsonValues]
            .map(|dialect| self.json_layout(Table::unnamed(dialect)));
        let share = |layout: &Result<Layout, Flaw>| {
            layout
                .as_ref()
                .map_or(0.0, |layout| self.trial(layout).valid_share())
        };
        if self.text.trim_ascii_start().starts_with(b"[") && share(&many) >= share(&one) {
            many
        } else {
            one
        }
    }

    /// The columns of JSON are the keys in the head, unless an earlier input has set them.
    fn json_layout(&self, unnamed: Table) -> Result<Layout, Flaw> {
        let mut table = unnamed
            .clone()
            .with_keys(self.hints.keys.clone(), self.text);
        if table.header().len() == 0 {
            let name = self.hints.columns.board.as_deref().unwrap_or("board");
            table = unnamed.with_keys(Some(Header::new(vec![name.into()])), self.text);
        }
        table.cut(self.text, false)?;
        self.layout_with_keys(table)
    }

    /// The layout of a table whose records name their own columns.
    fn layout_with_keys(&self, table: Table) -> Result<Layout, Flaw> {
        let Hints {
            columns,
            paths,
            folders,
            ..
        } = self.hints;
        let named = columns.board.iter().chain(&columns.goal).chain(paths);
        let table = table
            .with_folders(folders)
            .with_paths(&Vec::from_iter(named.map(String::as_str)), self.text);
        let records = table.first_records(self.text);
        let rows = Vec::from_iter(records.iter().filter(|record| record.fault().is_none()));
        let mut columns = self
            .hints
            .columns
            .find(table.header(), &rows, &self.hints.catalog);
        // A folder of Parquet often has a file with no rows, which cannot show where the boards are.
        let has_only_a_header = self.text.trim_ascii().is_empty() && table.header().len() > 0;
        if columns.is_err() && has_only_a_header && self.hints.columns.board.is_none() {
            columns = Ok(CaseColumns::of_boards(vec![0]));
        }
        let first_record = records
            .iter()
            .next()
            .map_or(0, |record| record.span().start);
        let columns = columns.map_err(|cause| Flaw::at(first_record, cause))?;
        Ok(Layout::of_found_columns(table, columns, self.hints))
    }

    /// The whole cases that a reading finds in the first `length` bytes after its start.
    pub(super) fn chunk(&self, layout: &Layout, length: usize) -> Chunk {
        let text = &self.text[layout.start..];
        let is_last = self.extent == Extent::Whole && length >= text.len();
        let limit = layout.table().map_or(usize::MAX, Table::most_records);
        let cut: Cut = layout
            .cut_at_most(&text[..length.min(text.len())], is_last, limit)
            .unwrap_or_default();
        Chunk {
            text: text[..cut.length].to_vec(),
            cut,
            first_line: 1,
        }
    }

    /// The cases that a reading is tried on.
    pub(super) fn trial_chunk(&self, layout: &Layout) -> Chunk {
        let chunk = self.chunk(layout, TRIAL_BYTES);
        if chunk.cut.records > 0 {
            chunk
        } else {
            self.chunk(layout, usize::MAX)
        }
    }

    pub(super) fn trial_boards(&self, layout: &Layout) -> Boards {
        layout
            .parse(&self.trial_chunk(layout), Selection::ALL, any_size)
            .unwrap_or_default()
            .boards
    }

    pub(super) fn trial(&self, layout: &Layout) -> Trial {
        let chunk = self.trial_chunk(layout);
        let boards = layout
            .parse(&chunk, Selection::ALL, any_size)
            .unwrap_or_default()
            .boards;
        // Any lone 0 is a valid 1x1 board, which proves nothing unless its side came before it.
        let has_sides = layout
            .format
            .judge()
            .is_some_and(|judge| judge.rows.is_empty());
        let valid = boards
            .iter()
            .flatten()
            .filter(|board| has_sides || board.tiles.len() > 1)
            .count();
        let mut rest_of_line = self.text[layout.start + chunk.cut.length..]
            .iter()
            .take_while(|byte| !b"\r\n".contains(byte));
        let ends_line = chunk.text.ends_with(b"\n")
            || chunk.text.ends_with(b"\r")
            || rest_of_line.all(u8::is_ascii_whitespace);
        Trial {
            cases: boards.len(),
            valid,
            ends_line,
        }
    }

    /// Whether the count or the end mark of a stream of tokens fits as far as can be seen. Other formats have none.
    pub(super) fn fits(&self, layout: &Layout) -> bool {
        let Syntax::Tokens(tokens) = &layout.syntax else {
            return true;
        };
        let text = &self.text[layout.start..];
        let is_whole = self.extent == Extent::Whole;
        if let Some(count) = &layout.count {
            let declared = count
                .parse()
                .unwrap_or(usize::MAX)
                .saturating_mul(tokens.cells());
            let seen = skip_tokens(text, usize::MAX).0;
            return if is_whole {
                seen == declared
            } else {
                seen <= declared
            };
        }
        let has_end_mark = layout
            .format
            .judge()
            .is_some_and(|judge| judge.end_mark().is_some());
        !(is_whole && has_end_mark)
            || layout
                .cut(text, true)
                .is_ok_and(|cut| cut.end_mark == Some(cut.records))
    }
}
