//! How to read one input of cases, once its format is known.
//!
//! An input's *own columns* are those that results may copy: the columns of a table, and those that
//! its *folders* give it, as `depth=5/part.csv` gives `depth`. A *nested* field is a value within
//! an own column, such as `meta.goal`, and has a column number after theirs.

use std::mem;
use std::sync::Arc;

use super::Hints;
use super::grid::Grid;
use super::lines::Lines;
use super::parser::BoardParser;
use super::scrambles::Scrambles;
use super::tokens::Tokens;
use crate::base::text::quoted;
use crate::base::{Message, OptionName, Result, message};
use crate::contest::Judge;
use crate::engine::puzzle::{Boards, Catalog, Metric};
use crate::engine::solver::SizeCheck;
use crate::read::chunk::{Chunk, Cut, Flaw, Selection};
use crate::read::own_goal::with_written_goal;
use crate::read::table::{GOAL, PUZZLE};
use crate::read::{CaseColumns, Format, Header, Records, Table};

/// The reader of each kind of format.
#[derive(Clone)]
pub(super) enum Syntax {
    Tokens(Tokens),
    Lines(Lines),
    Grid(Grid),
    Scrambles(Scrambles),
    Table(Table, CaseColumns),
}

/// One reading of an input: its format, and all that it takes to cut and parse its cases.
#[derive(Clone)]
pub(crate) struct Layout {
    pub(crate) format: Format,
    pub(super) syntax: Syntax,
    pub(super) catalog: Arc<Catalog>,
    /// Where the cases start, after any count, title or header.
    pub(super) start: usize,
    /// The count of cases that the input declares, as it is written.
    pub(crate) count: Option<String>,
    /// A guess that the user should hear of.
    pub(crate) warning: Option<Message>,
    /// Whether each board of `lines` or `grid` is followed by its goal.
    pub(super) has_pairs: bool,
    /// Whether the input is surely its judge's, and does not just look like it. The user has named
    /// the judge, or its count or end mark fits.
    pub(super) is_judge_sure: bool,
    /// The columns that the folders of its file give it, if it is no table and there are any.
    pub(super) folders: Option<Table>,
}

/// The cases of one chunk.
#[derive(Default)]
pub(crate) struct Cases {
    pub(crate) boards: Boards,
    /// The input's own columns, with a row for each board. It has no rows if there are none.
    pub(crate) records: Records,
}

impl Layout {
    pub(super) fn new(format: Format, syntax: Syntax, catalog: &Arc<Catalog>) -> Self {
        Self {
            format,
            syntax,
            catalog: catalog.clone(),
            start: 0,
            count: None,
            warning: None,
            has_pairs: false,
            is_judge_sure: false,
            folders: None,
        }
    }

    /// A table whose cases are in these `columns`.
    pub(crate) fn of_table(table: Table, columns: CaseColumns, catalog: &Arc<Catalog>) -> Self {
        let format = table.format();
        Self {
            start: table.start,
            ..Self::new(format, Syntax::Table(table, columns), catalog)
        }
    }

    /// A table whose case `columns` were found with these `hints`. It warns of a column of goals
    /// that is a guess.
    pub(super) fn of_found_columns(table: Table, mut columns: CaseColumns, hints: &Hints) -> Self {
        let may_guess_goals = hints.columns.goal.is_none();
        if may_guess_goals && has_goals_among_answers(table.header(), &columns, &hints.paths) {
            columns.goals.clear();
        }
        let mut warning = None;
        if may_guess_goals && columns.has_guessed_or_named_goals() {
            let name = quoted(&table.header().names()[columns.goals[0]]);
            warning = Some(message!(
                "each case's goal is taken from the column {name}; ",
                OptionName::Goal,
                " overrides that"
            ));
        }
        // A later JSON object may be the first to have a key such as `goal`.
        let (table, columns) = table.awaiting_stated(columns, &hints.columns);
        Self {
            warning,
            ..Self::of_table(table, columns, &hints.catalog)
        }
    }

    /// This reading, for cases that follow their `count`, which ends at `start`.
    pub(super) fn after_count(self, count: String, start: usize) -> Self {
        Self {
            count: Some(count),
            start,
            ..self
        }
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The input as a table, if it is one.
    pub(crate) fn table(&self) -> Option<&Table> {
        match &self.syntax {
            Syntax::Table(table, _) => Some(table),
            _ => None,
        }
    }

    /// The input's own columns: those of a table, and those that its folders name.
    pub(crate) fn own_columns(&self) -> Option<&Table> {
        self.table().or(self.folders.as_ref())
    }

    /// Where the input has its cases, if it is a table.
    pub(crate) fn case_columns(&self) -> Option<&CaseColumns> {
        match &self.syntax {
            Syntax::Table(_, columns) => Some(columns),
            _ => None,
        }
    }

    /// The judge whose step limit and rule of grading apply. There is none unless the input is
    /// surely that judge's, and steps are single moves as they are for every judge.
    pub(crate) fn judge_with_rules(&self) -> Option<&'static Judge> {
        if self.is_judge_sure && self.catalog.metric() == Metric::Single {
            self.format.judge()
        } else {
            None
        }
    }

    /// Gives an input that is no table the columns of its folders, and the shape and the goal that
    /// they name.
    pub(super) fn add_folders(&mut self, hints: &Hints) -> Result<(), Message> {
        if self.table().is_some() || hints.folders.is_empty() {
            return Ok(());
        }
        if let Some(text) = hints.folder_value(PUZZLE)
            && let Ok(shape) = text.parse()
        {
            self.catalog = self.catalog.on(shape)?.into();
        }
        if let Some(goal) = hints.folder_value(GOAL)
            && !goal.is_empty()
            && !hints.columns.has_one_goal
        {
            self.catalog = with_written_goal(&self.catalog, goal.as_bytes())?.into();
        }
        self.folders = Some(Table::of_folders(&hints.folders));
        Ok(())
    }

    /// The column of the boards, if the input is a table that has them in one column.
    pub(crate) fn board_column(&self) -> Option<usize> {
        let columns = self.case_columns()?;
        match columns.boards[..] {
            [column] if !columns.are_scrambles => Some(column),
            _ => None,
        }
    }

    /// Whether each case has a goal of its own.
    pub(crate) fn has_own_goals(&self) -> bool {
        let has_goal_columns = |columns: &CaseColumns| !columns.goals.is_empty();
        self.has_pairs || self.case_columns().is_some_and(has_goal_columns)
    }

    /// Finds the whole cases of `text`, which starts between cases. The last text of an input ends
    /// in a line break, and is taken whole, unless a flaw comes after its last case.
    pub(crate) fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        let cut = match &self.syntax {
            Syntax::Tokens(tokens) => tokens.cut(text, is_last)?,
            Syntax::Lines(lines) => lines.cut(text)?,
            Syntax::Grid(grid) => grid.cut(text, is_last)?,
            Syntax::Scrambles(scrambles) => scrambles.cut(text)?,
            Syntax::Table(table, _) => table.cut(text, is_last)?,
        };
        if self.has_pairs {
            return Ok(cut.in_pairs(is_last));
        }
        Ok(cut)
    }

    /// Finds no more than `limit` whole cases of `text`. If it has more, a binary search finds a
    /// prefix of it that has just so many.
    pub(super) fn cut_at_most(
        &self,
        text: &[u8],
        is_last: bool,
        limit: usize,
    ) -> Result<Cut, Flaw> {
        let mut cut = self.cut(text, is_last)?;
        // A prefix of `too_short` bytes has fewer than `limit` cases, and one of `enough` has at
        // least so many.
        let mut too_short = 0;
        let mut enough = text.len();
        while cut.records > limit && too_short + 1 < enough {
            let middle = too_short.midpoint(enough);
            let shorter = self.cut(&text[..middle], false)?;
            if shorter.records < limit {
                too_short = middle;
            } else {
                enough = middle;
                cut = shorter;
            }
        }
        Ok(cut)
    }

    /// The selected cases of a chunk.
    pub(crate) fn parse(
        &self,
        chunk: &Chunk,
        selection: Selection,
        check_size: SizeCheck,
    ) -> Result<Cases> {
        let mut cases = Cases::default();
        self.parse_into(&mut cases, chunk, selection, check_size)?;
        Ok(cases)
    }

    /// Adds the selected cases of a chunk to `cases`.
    pub(crate) fn parse_into(
        &self,
        cases: &mut Cases,
        chunk: &Chunk,
        selection: Selection,
        check_size: SizeCheck,
    ) -> Result<()> {
        let boards = mem::take(&mut cases.boards);
        let mut parser = BoardParser::new(chunk, boards, &self.catalog, check_size);
        if let Syntax::Table(table, columns) = &self.syntax {
            table.parse_into(&mut cases.records, chunk, selection)?;
            push_records(table, columns, &cases.records, &mut parser);
        } else if let Chunk::Text(chunk) = chunk {
            self.push_plain_cases(&chunk.cut, selection, &mut parser);
        }
        cases.boards = parser.boards;
        if let Some(folders) = &self.folders {
            // Each new board gets a row with the values of the folders.
            let count = cases.boards.len() - cases.records.len();
            folders.push_shared_rows(&mut cases.records, count);
        }
        Ok(())
    }

    /// Adds the selected cases of text that is no table.
    fn push_plain_cases(&self, cut: &Cut, selection: Selection, parser: &mut BoardParser) {
        match &self.syntax {
            Syntax::Tokens(tokens) => tokens.parse(cut, selection, parser),
            Syntax::Lines(lines) if self.has_pairs => {
                parser.push_pairs(cut, selection, |line| Ok(lines.board(line).into()));
            }
            Syntax::Lines(lines) => lines.parse(cut, selection, parser),
            Syntax::Grid(grid) if self.has_pairs => {
                parser.push_pairs(cut, selection, |rows| grid.as_line(rows));
            }
            Syntax::Grid(grid) => grid.parse(cut, selection, parser),
            Syntax::Scrambles(scrambles) => scrambles.parse(cut, selection, parser),
            Syntax::Table(..) => unreachable!("the cases of a table are in its records"),
        }
    }
}

/// Whether the goals that were found are nested in the same own column as one of the `answers`, and
/// the boards are not. An answer could then choose its own goal. `answers` are the paths of the
/// other columns that the user has named.
fn has_goals_among_answers(header: &Header, columns: &CaseColumns, answers: &[String]) -> bool {
    // The holder of a nested field is the own column that it is in. An own column holds itself.
    let holders_of = |columns: &[usize]| header.own_columns_of(columns.into());
    let goal_holders = holders_of(&columns.goals);
    let are_goals_nested = goal_holders != columns.goals;
    if !are_goals_nested || goal_holders == holders_of(&columns.boards) {
        return false;
    }
    let mut answer_columns = answers.iter().filter_map(|path| header.find(path));
    answer_columns.any(|column| holders_of(&[column]) == goal_holders)
}

/// Adds the case in these `columns` of each record that has no board yet.
fn push_records(table: &Table, columns: &CaseColumns, records: &Records, parser: &mut BoardParser) {
    let required = required_columns(table, columns);
    if columns.solutions.is_some() {
        parser.expect_solutions();
    }
    for row in parser.boards.len()..records.len() {
        let record = records.get(row);
        let offset = record.span().start;
        let is_absent = |&&column: &&usize| record.field(column).is_empty();
        if let Some(cause) = record.fault() {
            // Only text can fail to be a record, so the span is in the parser's text.
            parser.push_fault(cause, &parser.text[record.span()], offset);
        } else if let Some(&column) = required.iter().find(is_absent) {
            let name = quoted(&table.header().names()[column]);
            parser.push_fault(format!("the object has no {name}"), b"", offset);
        } else {
            parser.push_record(record, columns);
        }
    }
}

/// The columns that a record could lack, and without which it is a bad case.
fn required_columns(table: &Table, columns: &CaseColumns) -> Vec<usize> {
    if !table.is_json() {
        return Vec::new();
    }
    let mut required = columns.boards.clone();
    if columns.has_guessed_or_named_goals() {
        required.extend(&columns.goals);
    }
    if table.parquet().is_some() {
        // A row of Parquet has every column of its own, and can lack only a nested field.
        let own_width = table.header().own().len();
        required.retain(|&column| column >= own_width);
    }
    required
}
