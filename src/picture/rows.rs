//! A table of results, streamed through the readers that `solve` uses for CSV and JSON Lines.

use std::borrow::Cow;

use crate::format::jsonl::json_text;
use crate::format::scan::{quoted, whole_part};
use crate::format::{Cases, Extent, Flaw, Hints, Layout, Pick, count_lines, detect, plain_name};
use crate::pipeline::Source;
use crate::puzzle::Board;
use crate::{Catalog, Error, Event, Format, Input, Job, Observer, Result};

/// Text is read by this much, and the header must be within the first of it.
const BLOCK: usize = 1 << 20;

/// Every table that can be charted has one of these columns.
pub(super) const KEY_COLUMNS: [&str; 4] = ["status", "verdict", "steps", "depth"];

/// An input whose head has been read.
pub(super) struct Rows<'a> {
    source: Source,
    /// What has been read and not yet visited, and its first line.
    text: Vec<u8>,
    line: u64,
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
    pub(super) fn new(source: Source, observer: &'a dyn Observer) -> Result<Self> {
        let mut rows = Self { source, text: Vec::new(), line: 1, observer };
        rows.read_more()?;
        Ok(rows)
    }

    pub(super) fn name(&self) -> &str {
        &self.source.name
    }

    pub(super) fn head(&self) -> &[u8] {
        &self.text
    }

    /// Reads a block, and ends the text with a line break once it is all there.
    fn read_more(&mut self) -> Result<()> {
        let length = self.text.len() + BLOCK;
        while self.text.len() < length && !self.source.is_finished {
            self.source.fill(&mut self.text, length, self.observer)?;
            self.text.extend(self.source.is_finished.then_some(b'\n'));
        }
        Ok(())
    }

    /// All the text, of an input that is known to be small.
    pub(super) fn whole(&mut self) -> Result<&[u8]> {
        while !self.source.is_finished {
            self.read_more()?;
        }
        Ok(&self.text)
    }

    fn flawed(&self, flaw: Flaw) -> Error {
        let line = self.line + count_lines(&self.text[..flaw.offset]);
        Error::Input { file: self.name().into(), line, cause: flaw.cause }
    }

    /// The header, or `None` if this is no table with any of the [`KEY_COLUMNS`].
    pub(super) fn header(&self, input: &Input, catalog: &Catalog) -> Result<Option<Header>> {
        let is_json = self.text.trim_ascii_start().starts_with(b"{");
        let from = input.format.or(Some(if is_json { Format::Jsonl } else { Format::Csv }));
        let extent = if self.source.is_finished { Extent::Whole } else { Extent::Enough };
        let read = |board_column, has_boards| {
            let hints =
                Hints { from, job: Job::Solve, wants_judge_text: false, catalog, board_column, keys: &[] };
            let header = detect(&self.text, extent, &hints)?.map(|layout| {
                let names = layout.header.iter().flatten().map(|name| plain_name(name)).collect();
                Header { layout, names, has_boards }
            });
            Ok(header.filter(|header| KEY_COLUMNS.iter().any(|key| header.column(key).is_some())))
        };
        // The readers want a column of boards. In a table that has none, a key column stands in.
        let without_boards = || KEY_COLUMNS.iter().find_map(|&key| read(Some(key), false).ok()?);
        match read(input.board_column.as_deref(), true) {
            Err(flaw) if input.board_column.is_some() => Err(self.flawed(flaw)),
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
            self.line += count_lines(&self.text[..done]);
            self.text.drain(..done);
            self.read_more()?;
            let cut = reader.cut(&self.text, self.source.is_finished).map_err(|flaw| self.flawed(flaw))?;
            if cut.length == 0 && self.source.is_finished {
                return Ok(());
            }
            let mut cases = Cases::new(&self.text, self.line, catalog, true);
            reader.parse(&cut, Pick::ALL, &mut cases);
            for index in 0..cases.boards.len() {
                rows += 1;
                visit(&Row { file: self.name(), header, cases: &cases, index, number: rows })?;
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
        self.cases.boards.get(self.index).ok()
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
