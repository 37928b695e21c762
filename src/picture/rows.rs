//! A table of results, streamed through the readers that `solve` uses for CSV and JSON Lines.

use std::borrow::Cow;

use crate::format::{Cases, Hints, Layout, Pick, json_text, quoted, whole_part};
use crate::jobs::Window;
use crate::puzzle::Board;
use crate::{Catalog, Error, Event, Format, Input, Observer, Result};

/// Every table that can be charted has one of these columns.
pub(super) const KEY_COLUMNS: [&str; 4] = ["status", "verdict", "steps", "depth"];

/// An input whose head has been read.
pub(super) struct Rows<'a> {
    window: Window<'a>,
    observer: &'a dyn Observer,
}

/// A table's columns, and how to read its rows.
pub(super) struct Header {
    layout: Layout,
    names: Vec<String>,
    pub(super) has_boards: bool,
}

pub(super) struct Row<'a> {
    file: &'a str,
    header: &'a Header,
    cases: &'a Cases<'a>,
    index: usize,
    /// From 1, after the header.
    pub(super) number: u64,
}

impl<'a> Rows<'a> {
    pub(super) fn new(window: Window<'a>, observer: &'a dyn Observer) -> Self {
        Self { window, observer }
    }

    /// The header, or `None` if this is no table with any of the [`KEY_COLUMNS`].
    pub(super) fn header(&self, input: &Input, catalog: &Catalog) -> Result<Option<Header>> {
        let is_json = self.window.text().trim_ascii_start().starts_with(b"{");
        let from = input.format.or(Some(if is_json { Format::Jsonl } else { Format::Csv }));
        let read = |board_column, has_boards| {
            let layout = self.window.layout(&Hints::alone(from, catalog, board_column))?;
            let header = Header { names: layout.plain_names(), layout, has_boards };
            Ok(KEY_COLUMNS.iter().any(|key| header.column(key).is_some()).then_some(header))
        };
        // The readers want a column of boards. In a table that has none, a key column stands in.
        let without_boards = || KEY_COLUMNS.iter().find_map(|&key| read(Some(key), false).ok()?);
        match read(input.board_column.as_deref(), true) {
            Err(flaw) if input.board_column.is_some() => Err(self.window.fault(flaw)),
            found => Ok(found.ok().flatten().or_else(without_boards)),
        }
    }

    pub(super) fn for_each(
        mut self,
        header: &Header,
        catalog: &Catalog,
        mut visit: impl FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let (reader, mut done, mut rows) = (&header.layout.reader, header.layout.start, 0);
        loop {
            self.window.advance(done)?;
            let cut = reader
                .cut(self.window.text(), self.window.is_last())
                .map_err(|flaw| self.window.fault(flaw))?;
            if cut.length == 0 && self.window.is_last() {
                return Ok(());
            }
            let mut cases = Cases::new(self.window.text(), self.window.line(), catalog, true);
            reader.parse(&cut, Pick::ALL, &mut cases);
            for index in 0..cases.boards.len() {
                rows += 1;
                visit(&Row { file: self.window.name(), header, cases: &cases, index, number: rows })?;
            }
            self.observer.notice(Event::Progress { cases: rows, expected: None });
            done = cut.length;
        }
    }
}

impl Header {
    /// The column with this name. Where it was taken, the latest result has the most prefixes.
    pub(super) fn column(&self, name: &str) -> Option<usize> {
        let named =
            self.names.iter().enumerate().filter(|(_, own)| own.trim_start_matches("result_") == name);
        named.max_by_key(|(_, own)| own.len()).map(|(column, _)| column)
    }
}

impl Row<'_> {
    pub(super) fn board(&self) -> Option<Board<'_>> {
        self.cases.boards.case(self.index).ok()
    }

    /// Why it has no board, which may be that it cannot be read at all.
    pub(super) fn fault(&self) -> Option<&str> {
        self.cases.boards.case(self.index).err().filter(|_| self.header.has_boards).map(|fault| &*fault.cause)
    }

    pub(super) fn text(&self, column: usize) -> Cow<'_, [u8]> {
        let field = self.cases.fields[self.index * self.header.names.len() + column].trim_ascii();
        if self.header.layout.format == Format::Jsonl { json_text(field) } else { field.into() }
    }

    /// The whole number in a column, unless there is no such column or the cell is empty.
    pub(super) fn number<T: std::str::FromStr>(&self, column: Option<usize>) -> Result<Option<T>> {
        let Some((column, text)) = column.map(|column| (column, self.text(column))) else { return Ok(None) };
        match str::from_utf8(whole_part(&text)).ok().and_then(|digits| digits.parse().ok()) {
            None if !text.is_empty() => {
                Err(self
                    .refuse(column, &format!("is {}, which is no whole number within range", quoted(&text))))
            }
            number => Ok(number),
        }
    }

    /// The error for a cell that makes no sense.
    pub(super) fn refuse(&self, column: usize, cause: &str) -> Error {
        Error::Usage(format!("{}: in row {}, {} {cause}", self.file, self.number, self.header.names[column]))
    }
}
