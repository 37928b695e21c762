//! A table of results, streamed a row at a time.

use std::borrow::Cow;

use crate::io::{Buffer, Cases, ColumnChoice, Hints, Layout, Record, Selection, Table, any_size};
use crate::puzzle::Board;
use crate::text::{quoted, whole_part};
use crate::{Error, Event, Input, Observer, Result};

/// Every table that can be charted has one of these columns.
pub(super) const KEY_COLUMNS: [&str; 4] = ["status", "verdict", "steps", "depth"];

/// A table whose header has been read.
pub(super) struct Rows<'a> {
    buffer: Buffer,
    table: Table,
    /// How its boards are read, if it has any.
    layout: Option<Layout>,
    observer: &'a dyn Observer,
}

pub(super) struct Row<'a> {
    rows: &'a Rows<'a>,
    cases: &'a Cases,
    index: usize,
    /// From 1, after the header.
    pub(super) number: u64,
}

impl<'a> Rows<'a> {
    /// `None` if the input is no table with any of the [`KEY_COLUMNS`].
    pub(super) fn open(
        mut buffer: Buffer,
        input: &Input,
        observer: &'a dyn Observer,
    ) -> Result<Option<Self>> {
        let Hints { catalog, columns: choice, csv, .. } = input.hints()?;
        let Some(table) = Table::find(&mut buffer, &KEY_COLUMNS, Some(&*catalog), csv, observer)? else {
            return Ok(None);
        };
        let first = table.first_records(buffer.text());
        let find =
            |choice: &ColumnChoice| choice.find(table.header(), &Vec::from_iter(first.iter()), &catalog);
        let columns = match find(&choice) {
            Err(cause) if choice.board.is_some() || choice.goal.is_some() => {
                return Err(Error::Usage(format!("{}: {cause}", buffer.name())));
            }
            // Results may repeat their boards in a second column.
            found => found.or_else(|_| find(&ColumnChoice { board: Some("board".into()), ..choice })).ok(),
        };
        let layout = columns.map(|columns| Layout::of_table(table.clone(), columns, &catalog));
        Ok(Some(Self { buffer, table, layout, observer }))
    }

    /// The column to which a result of this name was written last.
    pub(super) fn column(&self, name: &str) -> Option<usize> {
        self.table.header().latest_result(name)
    }

    /// The column that the user names.
    pub(super) fn named_column(&self, name: &str) -> Result<usize> {
        let (header, file) = (self.table.header(), self.buffer.name());
        header.find(name).or_else(|| self.column(name)).ok_or_else(|| {
            Error::Usage(format!(
                "{file} has no column {name:?}, which --by needs: it has {}",
                header.listed()
            ))
        })
    }

    pub(super) fn for_each(mut self, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let mut number = 0;
        while let Some(chunk) = self.table.next_chunk(&mut self.buffer, self.observer)? {
            let cases = match &self.layout {
                Some(layout) => layout.parse(&chunk, Selection::ALL, any_size)?,
                None => Cases { records: self.table.parse(&chunk, Selection::ALL)?, ..Cases::default() },
            };
            for index in 0..cases.records.len() {
                number += 1;
                visit(&Row { rows: &self, cases: &cases, index, number })?;
            }
            self.observer.notice(Event::Progress { cases: number, expected: None });
        }
        Ok(())
    }
}

impl Row<'_> {
    fn record(&self) -> Record<'_> {
        self.cases.records.get(self.index)
    }

    pub(super) fn board(&self) -> Option<Board<'_>> {
        self.rows.layout.as_ref().and_then(|_| self.cases.boards.case(self.index).ok())
    }

    /// Why the row could not be parsed.
    pub(super) fn fault(&self) -> Option<&str> {
        self.record().fault()
    }

    pub(super) fn text(&self, column: usize) -> Cow<'_, [u8]> {
        self.record().text(column)
    }

    /// The whole number in a column, unless there is no such column or the cell is empty.
    pub(super) fn number(&self, column: Option<usize>) -> Result<Option<u64>> {
        let Some((column, text)) = column.map(|column| (column, self.text(column))) else { return Ok(None) };
        let text = text.trim_ascii();
        match str::from_utf8(whole_part(text)).ok().and_then(|digits| digits.parse().ok()) {
            None if !text.is_empty() => {
                Err(self
                    .refuse(column, &format!("is {}, which is no whole number within range", quoted(text))))
            }
            number => Ok(number),
        }
    }

    /// The error for a cell that makes no sense.
    pub(super) fn refuse(&self, column: usize, cause: &str) -> Error {
        let (file, name) = (self.rows.buffer.name(), &self.rows.table.header().plain_names()[column]);
        Error::Usage(format!("{file}: in row {}, {name} {cause}", self.number))
    }
}
