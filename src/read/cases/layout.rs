//! How to read one input of cases, once its format is known.

use std::sync::Arc;

use super::Hints;
use super::grid::Grid;
use super::lines::Lines;
use super::parser::BoardParser;
use super::tokens::Tokens;
use crate::base::text::quoted;
use crate::base::{Message, Result};
use crate::contest::Judge;
use crate::engine::puzzle::{Boards, Catalog};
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
    Table(Table, CaseColumns),
}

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
    pub(crate) warning: Option<String>,
    /// Whether each board of `lines` or `grid` is followed by its goal.
    pub(super) has_pairs: bool,
    /// Whether the input is surely its judge's, and does not just look like it.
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

    /// The same for columns that were found with these `hints`. It warns of a column of goals that is a guess.
    pub(super) fn of_found_columns(table: Table, mut columns: CaseColumns, hints: &Hints) -> Self {
        if hints.columns.goal.is_none()
            && has_goals_among_answers(table.header(), &columns, &hints.paths)
        {
            columns.goals.clear();
        }
        let mut warning = None;
        if columns.has_guessed_or_named_goals() && hints.columns.goal.is_none() {
            let name = quoted(&table.header().names()[columns.goals[0]]);
            warning = Some(format!(
                "each case's goal is taken from the column {name}; --goal overrides that"
            ));
        }
        let (table, columns) = table.awaiting_stated(columns, &hints.columns);
        Self {
            warning,
            ..Self::of_table(table, columns, &hints.catalog)
        }
    }

    /// The same reading for cases that follow their `count`, which ends at `start`.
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
        if let Syntax::Table(table, _) = &self.syntax {
            Some(table)
        } else {
            None
        }
    }

    /// The input's own columns: those of a table, and those that its folders name.
    pub(crate) fn own_columns(&self) -> Option<&Table> {
        self.table().or(self.folders.as_ref())
    }

    /// Where the input has its cases, if it is a table.
    pub(crate) fn case_columns(&self) -> Option<&CaseColumns> {
        if let Syntax::Table(_, columns) = &self.syntax {
            Some(columns)
        } else {
            None
        }
    }

    /// The judge whose step limit and rule of grading apply. One that is only guessed lends neither.
    pub(crate) fn judge_with_rules(&self) -> Option<&'static Judge> {
        self.format.judge().filter(|_| self.is_judge_sure)
    }

    /// Gives an input that is no table the columns of its folders, and the shape and the goal that they name.
    pub(super) fn add_folders(&mut self, hints: &Hints) -> Result<(), Message> {
        if self.table().is_some() || hints.folders.is_empty() {
            return Ok(());
        }
        let named = |name: &str| {
            hints
                .folders
                .iter()
                .find(|(key, _)| key.eq_ignore_ascii_case(name))?
                .1
                .as_deref()
        };
        if let Some(shape) = named(PUZZLE).and_then(|text| text.parse().ok()) {
            self.catalog = self.catalog.on(shape)?.into();
        }
        if let Some(goal) =
            named(GOAL).filter(|goal| !goal.is_empty() && !hints.columns.has_one_goal)
        {
            self.catalog = with_written_goal(&self.catalog, goal.as_bytes())?.into();
        }
        self.folders = Some(Table::of_folders(&hints.folders));
        Ok(())
    }

    /// The column of the boards, if the input is a table that has them in one column.
    pub(crate) fn board_column(&self) -> Option<usize> {
        if let Syntax::Table(_, columns) = &self.syntax {
            (columns.boards.len() == 1).then(|| columns.boards[0])
        } else {
            None
        }
    }

    /// Whether each case has a goal of its own.
    pub(crate) fn has_own_goals(&self) -> bool {
        self.has_pairs
            || matches!(&self.syntax, Syntax::Table(_, columns) if !columns.goals.is_empty())
    }

    /// Finds the whole cases of `text`, which starts between cases. The last text of an input ends in
    /// a line break, and is taken whole, unless a flaw comes after its last case.
    pub(crate) fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        let cut = match &self.syntax {
            Syntax::Tokens(tokens) => tokens.cut(text, is_last),
            Syntax::Lines(lines) => lines.cut(text),
            Syntax::Grid(grid) => grid.cut(text, is_last),
            Syntax::Table(table, _) => table.cut(text, is_last),
        }?;
        Ok(if self.has_pairs {
            cut.in_pairs(is_last)
        } else {
            cut
        })
    }

    /// The same, but for no more than `limit` cases. It searches for the shortest text that has them.
    pub(super) fn cut_at_most(
        &self,
        text: &[u8],
        is_last: bool,
        limit: usize,
    ) -> Result<Cut, Flaw> {
        let mut cut = self.cut(text, is_last)?;
        let (mut too_short, mut enough) = (0, text.len());
        while cut.records > limit && too_short + 1 < enough {
            let middle = too_short.midpoint(enough);
            match self.cut(&text[..middle], false)? {
                shorter if shorter.records < limit => too_short = middle,
                shorter => (cut, enough) = (shorter, middle),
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
        self.parse_into(&mut cases, chunk, selection, check_size)
            .map(|()| cases)
    }

    /// Adds the selected cases of a chunk to `cases`.
    pub(crate) fn parse_into(
        &self,
        cases: &mut Cases,
        chunk: &Chunk,
        selection: Selection,
        check_size: SizeCheck,
    ) -> Result<()> {
        let mut parser = BoardParser::new(
            chunk,
            std::mem::take(&mut cases.boards),
            &self.catalog,
            check_size,
        );
        match &self.syntax {
            Syntax::Tokens(tokens) => tokens.parse(&chunk.cut, selection, &mut parser),
            Syntax::Lines(lines) if self.has_pairs => {
                parser.push_pairs(&chunk.cut, selection, |line| Ok(lines.board(line).into()))
            }
            Syntax::Grid(grid) if self.has_pairs => {
                parser.push_pairs(&chunk.cut, selection, |rows| grid.as_line(rows))
            }
            Syntax::Lines(lines) => lines.parse(&chunk.cut, selection, &mut parser),
            Syntax::Grid(grid) => grid.parse(&chunk.cut, selection, &mut parser),
            Syntax::Table(table, columns) => {
                table.parse_into(&mut cases.records, chunk, selection)?;
                push_records(table, columns, &cases.records, &mut parser);
            }
        }
        cases.boards = parser.boards;
        if let Some(folders) = &self.folders {
            let count = cases.boards.len() - cases.records.len();
            folders.push_shared_rows(&mut cases.records, count);
        }
        Ok(())
    }
}

/// Whether the goals that were found are within the same object as one of the `answers`, and the boards are not. A
/// reply could then choose its own goal.
fn has_goals_among_answers(header: &Header, columns: &CaseColumns, answers: &[String]) -> bool {
    let holders = |columns: &[usize]| header.own_columns_of(columns.into());
    let goals = holders(&columns.goals);
    let mut answers = answers.iter().filter_map(|path| header.find(path));
    let are_nested = goals != columns.goals;
    are_nested
        && goals != holders(&columns.boards)
        && answers.any(|answer| holders(&[answer]) == goals)
}

/// Adds the case in these `columns` of each record that has no board yet.
pub(super) fn push_records(
    table: &Table,
    columns: &CaseColumns,
    records: &Records,
    parser: &mut BoardParser,
) {
    let needed_goals = if columns.has_guessed_or_named_goals() {
        &columns.goals[..]
    } else {
        &[]
    };
    for record in (parser.boards.len()..records.len()).map(|row| records.get(row)) {
        let is_absent = |column: &&usize| table.is_json() && record.field(**column).is_empty();
        if let Some(cause) = record.fault() {
            parser.push_fault(cause, &parser.text[record.span()], record.span().start);
        } else if let Some(&column) = columns.boards.iter().chain(needed_goals).find(is_absent) {
            let cause = format!(
                "the object has no {}",
                quoted(&table.header().names()[column])
            );
            parser.push_fault(cause, b"", record.span().start);
        } else {
            parser.push_record(record, columns);
        }
    }
}
