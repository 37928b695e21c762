//! How the start of an input reads in each format.

use super::grid::{GoalHeadings, Grid};
use super::grid_rows::RowSyntax;
use super::head::{Extent, Head};
use super::layout::{Layout, Syntax};
use super::lines::Lines;
use super::scrambles::Scrambles;
use super::tokens::Tokens;
use crate::base::OptionName;
use crate::base::error::ContentError;
use crate::contest::Judge;
use crate::engine::solver::any_size;
use crate::read::board::{WrittenBoard, words};
use crate::read::chunk::{Flaw, Selection};
use crate::read::scan::next_token;
use crate::read::table::Dialect;
use crate::read::{CaseColumns, Format, Header, Record, Table};

/// A longer number is taken for a board with no spaces, and never for a count.
const MAX_COUNT_DIGITS: usize = 40;

impl Head<'_> {
    /// How to read the input if it is in this format.
    pub(super) fn layout(&self, format: Format) -> Result<Layout, Flaw> {
        if let Some(table) = &self.hints.document {
            return self.json_layout(table.clone());
        }
        self.check_options(format)?;
        if let Some(table) = &self.hints.parquet {
            if format != Format::Parquet {
                let cause = ContentError::ParquetAsOtherFormat {
                    format: format.name(),
                };
                return Err(Flaw::at(0, cause));
            }
            return self.layout_with_keys(table.clone());
        }
        match format {
            Format::Parquet => Err(Flaw::at(0, ContentError::NotParquet)),
            Format::Csv | Format::Tsv => self.csv_layout(),
            Format::Jsonl => self.json_layout(Table::unnamed(Dialect::JsonLines)),
            Format::Json => self.document_layout(),
            Format::Grid => Ok(self.grid_layout()),
            Format::Counted => self.counted_layout(),
            Format::Lines => Ok(self.lines_layout(format)),
            Format::Scramble => {
                let scrambles = Scrambles::new(self.hints);
                Ok(self.new_layout(format, Syntax::Scrambles(scrambles)))
            }
            Format::Hdu3095
            | Format::Aoj0190
            | Format::Uva10085
            | Format::Hdu3600
            | Format::Uva10181
            | Format::Poj1077
            | Format::Uva652 => match format.judge() {
                Some(judge) if !self.is_unspaced_case_of(judge) => self.judge_layout(judge),
                _ => Ok(self.lines_layout(format)),
            },
        }
    }

    /// Refuses a format that cannot have its goals or its solutions where the user has said that
    /// they are.
    fn check_options(&self, format: Format) -> Result<(), Flaw> {
        let name = format.name();
        if self.hints.has_pairs && !matches!(format, Format::Lines | Format::Grid) {
            let cause = if format.is_table() {
                ContentError::PairsInTable { format: name }
            } else {
                ContentError::PairsInOtherFormat { format: name }
            };
            return Err(Flaw::at(0, cause));
        }
        let columns = &self.hints.columns;
        for (option, is_given) in [
            (OptionName::GoalColumn, columns.goal.is_some()),
            (OptionName::ScrambleColumn, columns.scramble.is_some()),
            (OptionName::Shorten, columns.solutions.is_some()),
        ] {
            if is_given && !format.is_table() {
                let cause = ContentError::ColumnWithoutTable {
                    option,
                    format: name,
                };
                return Err(Flaw::at(0, cause));
            }
        }
        Ok(())
    }

    /// A judge that reads one case takes it as characters, so its boards also come without spaces.
    fn is_unspaced_case_of(&self, judge: &Judge) -> bool {
        let is_one_word = self.widths.first() == Some(&1);
        judge.has_single_case() && is_one_word && self.first_line().len() == 9
    }

    fn new_layout(&self, format: Format, syntax: Syntax) -> Layout {
        let mut layout = Layout::new(format, syntax, &self.hints.catalog);
        layout.has_pairs = self.hints.has_pairs;
        layout
    }

    /// The first of the readings that find the most valid cases.
    fn best_of(&self, layouts: Vec<Layout>) -> Layout {
        // Of several that are equal, `max_by_key` gives the last.
        let last_to_first = layouts.into_iter().rev();
        last_to_first
            .max_by_key(|layout| self.trial(layout).valid)
            .expect("there are readings")
    }

    /// Makes a reading start after a count of cases, if the head starts with a number.
    fn after_count(&self, layout: Layout) -> Option<Layout> {
        let token = next_token(self.text, 0)?;
        let word = &self.text[token.clone()];
        if word.len() > MAX_COUNT_DIGITS || !word.iter().all(u8::is_ascii_digit) {
            return None;
        }
        Some(layout.after_count(String::from_utf8_lossy(word).into(), token.end))
    }

    fn grid_layout(&self) -> Layout {
        let mut grid = self.grid();
        let mut layouts = vec![self.new_layout(Format::Grid, Syntax::Grid(grid.clone()))];
        let is_one_long_word = |line: &&[u8]| words(line).count() <= 1 && line.len() > 1;
        if self.lines.iter().any(is_one_long_word) {
            grid.syntax.is_unspaced = true;
            layouts.push(self.new_layout(Format::Grid, Syntax::Grid(grid)));
        }
        let layout = self.best_of(layouts);
        // A number before a size line is a count, if the input reads better so.
        if matches!(self.widths[..], [1, 1 | 2, ..])
            && let Some(counted) = self.after_count(layout.clone())
            && self.trial(&counted).valid_share() > self.trial(&layout).valid_share()
        {
            return counted;
        }
        layout
    }

    /// The reader of grids that have spaces between their cells.
    fn grid(&self) -> Grid {
        let hints = self.hints;
        let goals = if hints.has_pairs {
            GoalHeadings::Ignored
        } else if hints.columns.has_one_goal {
            GoalHeadings::Overridden
        } else {
            GoalHeadings::Read
        };
        let reads_goals = goals == GoalHeadings::Read;
        let has_drawn_goals = hints.has_pairs || (reads_goals && self.has_goal_heading());
        let shape = hints.catalog.fixed().map(|puzzle| puzzle.shape().clone());
        let is_dot_blank = hints.catalog.blank().is_some_and(|mark| &**mark == ".");
        let syntax = RowSyntax {
            counts_holes: is_dot_blank || (has_drawn_goals && shape.is_none()),
            shape,
            vocabulary: hints.catalog.vocabulary(),
            is_unspaced: false,
            has_comments: hints.has_comments(),
        };
        // A slow pipe that has shown no heading is answered without a wait for any goal.
        let may_have_goals = self.extent != Extent::SoFar || self.headings().next().is_some();
        Grid {
            syntax,
            goals,
            awaits_goals: reads_goals && may_have_goals,
        }
    }

    fn counted_layout(&self) -> Result<Layout, Flaw> {
        let Some(puzzle) = self.hints.catalog.fixed() else {
            return Err(Flaw::at(0, ContentError::CountedWithoutPuzzle));
        };
        let tokens = Tokens::of_shape(puzzle.shape());
        self.after_required_count(self.new_layout(Format::Counted, Syntax::Tokens(tokens)))
    }

    /// Makes a reading start after the count that its format has. An empty input needs none.
    fn after_required_count(&self, layout: Layout) -> Result<Layout, Flaw> {
        let Some(token) = next_token(self.text, 0) else {
            return Ok(layout);
        };
        let format = layout.format.name();
        self.after_count(layout).ok_or_else(|| {
            let word = self.text[token.clone()].to_vec();
            Flaw::at(token.start, ContentError::NoCount { format, word })
        })
    }

    fn judge_layout(&self, judge: &Judge) -> Result<Layout, Flaw> {
        let syntax = Syntax::Tokens(Tokens::of(judge));
        let mut layout = self.new_layout(Format::of_judge(judge), syntax);
        if judge.has_count() {
            layout = self.after_required_count(layout)?;
        }
        // Where each board comes after its side, it may come after a height and a width instead.
        let has_sides = judge.rows.is_empty();
        if has_sides && !self.starts_with_valid_board(&layout) {
            let mut tokens = Tokens::of(judge);
            tokens.has_two_sides = true;
            let mut with_two_sides = layout.clone();
            with_two_sides.syntax = Syntax::Tokens(tokens);
            if self.starts_with_valid_board(&with_two_sides) {
                return Ok(with_two_sides);
            }
        }
        Ok(layout)
    }

    fn starts_with_valid_board(&self, layout: &Layout) -> bool {
        let first = layout.parse(&self.all_cases(layout), Selection::FIRST, any_size);
        first.is_ok_and(|cases| cases.boards.get(0).is_some())
    }

    /// Each line may have a number before its board, after it, or both.
    fn lines_layout(&self, format: Format) -> Layout {
        // `9 1 2 3 4 5 6 7 8 0` is as likely a board of ten cells as the ninth board of nine.
        let has_any_shape = self.hints.catalog.fixed().is_none();
        if has_any_shape && self.lines.iter().all(|line| self.is_permutation(line)) {
            return self.new_layout(format, Syntax::Lines(Lines::plain(self.hints)));
        }
        let mut layouts = Vec::new();
        for has_last_number in [false, true] {
            for is_indexed in [false, true] {
                let mut lines = Lines::plain(self.hints);
                lines.is_indexed = is_indexed;
                lines.has_last_number = has_last_number;
                layouts.push(self.new_layout(format, Syntax::Lines(lines)));
            }
        }
        self.best_of(layouts)
    }

    /// Whether a line has each number from 0 up to its count of cells once.
    fn is_permutation(&self, line: &[u8]) -> bool {
        let mut written = WrittenBoard::new(self.hints.catalog.vocabulary());
        if written.read(line, None).is_err() {
            return false;
        }
        let mut tiles = written.tiles;
        tiles.sort_unstable();
        tiles.iter().copied().eq(0..tiles.len() as u32)
    }

    fn csv_layout(&self) -> Result<Layout, Flaw> {
        let hints = self.hints;
        let table = self.sample().table().with_folders(&hints.folders);
        let columns = if hints.folders.is_empty() {
            self.csv_columns(&table, &self.sample().rows())?
        } else {
            let records = table.first_records(self.text);
            let rows: Vec<Record> = records.iter().collect();
            self.csv_columns(&table, &rows)?
        };
        Ok(Layout::of_found_columns(table, columns, hints))
    }

    /// Where a table of CSV has its cases, going by its first `rows`.
    fn csv_columns(&self, table: &Table, rows: &[Record]) -> Result<CaseColumns, Flaw> {
        let hints = self.hints;
        let cause = match hints.columns.find(table.header(), rows, &hints.catalog) {
            Ok(columns) => return Ok(columns),
            Err(cause) => cause,
        };
        // A table with no rows has no cases, whichever column is taken.
        if rows.is_empty() && hints.columns.of_cases().is_none() {
            return Ok(CaseColumns::of_boards(vec![0]));
        }
        if table.header().len() == 1 && hints.csv.delimiter.is_none() {
            return Err(Flaw::at(0, ContentError::OnlyOneColumn { cause }));
        }
        let header = self.sample().header();
        let offset = header.map_or(0, |header| header.span().start);
        Err(Flaw::at(offset, cause))
    }

    /// A JSON array holds many cases, unless it is itself one board.
    fn document_layout(&self) -> Result<Layout, Flaw> {
        let as_values = self.json_layout(Table::unnamed(Dialect::JsonValues));
        if !self.text.trim_ascii_start().starts_with(b"[") {
            return as_values;
        }
        let as_items = self.json_layout(Table::unnamed(Dialect::JsonArray));
        let valid_share = |layout: &Result<Layout, Flaw>| match layout {
            Ok(layout) => self.trial(layout).valid_share(),
            Err(_) => 0.0,
        };
        if valid_share(&as_items) >= valid_share(&as_values) {
            as_items
        } else {
            as_values
        }
    }

    /// The columns of JSON are the keys in the head, unless an earlier input has set them.
    fn json_layout(&self, unnamed: Table) -> Result<Layout, Flaw> {
        let keys = self.hints.keys.clone();
        let mut table = unnamed.clone().with_keys(keys, self.text);
        if table.header().len() == 0 {
            let name = self.hints.columns.of_cases().unwrap_or("board");
            table = unnamed.with_keys(Some(Header::new(vec![name.into()])), self.text);
        }
        table.cut(self.text, false)?;
        self.layout_with_keys(table)
    }

    /// The layout of JSON or Parquet, whose records name their own columns.
    fn layout_with_keys(&self, table: Table) -> Result<Layout, Flaw> {
        let hints = self.hints;
        let other_paths = hints.paths.iter().map(String::as_str);
        let paths: Vec<&str> = hints.named_columns().chain(other_paths).collect();
        let table = table
            .with_folders(&hints.folders)
            .with_paths(&paths, self.text);
        let records = table.first_records(self.text);
        let rows: Vec<Record> = records.iter().filter(|row| row.fault().is_none()).collect();
        let columns = match hints.columns.find(table.header(), &rows, &hints.catalog) {
            Ok(columns) => columns,
            // A folder of Parquet often has a file with no rows, which cannot show its boards.
            Err(_) if self.has_only_header(&table) && hints.columns.of_cases().is_none() => {
                CaseColumns::of_boards(vec![0])
            }
            Err(cause) => {
                let first = records.iter().next();
                let offset = first.map_or(0, |record| record.span().start);
                return Err(Flaw::at(offset, cause));
            }
        };
        Ok(Layout::of_found_columns(table, columns, hints))
    }

    /// Whether a table of JSON or Parquet has columns, and nothing in them.
    fn has_only_header(&self, table: &Table) -> bool {
        let is_empty = match table.parquet() {
            Some(file) => file.rows() == 0,
            None => self.text.trim_ascii().is_empty(),
        };
        is_empty && table.header().len() > 0
    }
}
