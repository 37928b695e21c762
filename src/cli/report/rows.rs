//! A table of results, streamed a row at a time.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use crate::base::disk::{Disk, RealDisk};
use crate::base::text::{quoted, whole_part};
use crate::base::{Error, Event, Observer, Result};
use crate::engine::puzzle::Board;
use crate::engine::solver::any_size;
use crate::read::{
    Buffer, Cases, Chunk, ColumnChoice, DataFile, Hints, Input, Layout, Record, Selection, Table,
};

/// Every table that can be charted has one of these columns.
const KEY_COLUMNS: [&str; 4] = ["status", "verdict", "steps", "depth"];

/// A table whose header has been read.
pub(super) struct Rows<'a> {
    buffer: Buffer,
    table: Table,
    /// How its boards are read, if it has any.
    layout: Option<Layout>,
    /// The later files of a folder, which must have the same columns.
    unread: VecDeque<DataFile>,
    input: &'a Input,
    observer: &'a dyn Observer,
}

pub(super) struct Row<'a> {
    rows: &'a Rows<'a>,
    cases: &'a Cases,
    index: usize,
    /// From 1, after the header.
    pub(super) number: u64,
}

pub(super) fn open_file(file: &DataFile, input: &Input) -> Result<Buffer> {
    Buffer::open_input(
        &file.path,
        input.encoding,
        &(Arc::new(RealDisk) as Arc<dyn Disk>),
    )
}

impl<'a> Rows<'a> {
    /// The rows of all the files of `input`. `buffer` is the first.
    pub(super) fn open(
        buffer: Buffer,
        input: &'a Input,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let mut files = VecDeque::from(input.data_files()?);
        let first = files.pop_front().expect("every input has a file");
        Ok(Self {
            unread: files,
            ..Self::of_file(buffer, &first, input, observer)?
        })
    }

    fn of_file(
        mut buffer: Buffer,
        file: &DataFile,
        input: &'a Input,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let Hints {
            catalog,
            columns: choice,
            csv,
            ..
        } = input.hints()?.for_file(file);
        let Some(table) = Table::find(&mut buffer, &KEY_COLUMNS, Some(&*catalog), csv, observer)?
        else {
            return Err(Error::Usage(format!(
                "{} is no table with any of the columns {}: report charts what solve, verify, census or bench wrote",
                buffer.name(),
                KEY_COLUMNS.join(", ")
            )));
        };
        let table = table.with_folders(&file.columns);
        let first = table.first_records(buffer.text());
        let find = |choice: &ColumnChoice| {
            choice.find(table.header(), &Vec::from_iter(first.iter()), &catalog)
        };
        let columns = match find(&choice) {
            Err(cause) if choice.board.is_some() || choice.goal.is_some() => {
                return Err(Error::Usage(format!("{}: {cause}", buffer.name())));
            }
            // Results may repeat their boards in a second column.
            found => found
                .or_else(|_| {
                    find(&ColumnChoice {
                        board: Some("board".into()),
                        ..choice
                    })
                })
                .ok(),
        };
        let layout = columns.map(|columns| Layout::of_table(table.clone(), columns, &catalog));
        Ok(Self {
            buffer,
            table,
            layout,
            unread: VecDeque::new(),
            input,
            observer,
        })
    }

    /// The next records, which may be the first of another file.
    fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        loop {
            if let Some(chunk) = self.table.next_chunk(&mut self.buffer, self.observer)? {
                return Ok(Some(chunk));
            }
            let Some(file) = self.unread.pop_front() else {
                return Ok(None);
            };
            let next = Self::of_file(
                open_file(&file, self.input)?,
                &file,
                self.input,
                self.observer,
            )?;
            if next.table.header().plain_names() != self.table.header().plain_names() {
                let files = format!("{} and {}", self.buffer.name(), next.buffer.name());
                return Err(Error::Usage(format!(
                    "{files} have different headers: report on them one at a time"
                )));
            }
            *self = Self {
                unread: std::mem::take(&mut self.unread),
                ..next
            };
        }
    }

    /// The column to which a result of this name was written last.
    pub(super) fn column(&self, name: &str) -> Option<usize> {
        self.table.header().latest_result(name)
    }

    /// The column that the user names.
    pub(super) fn named_column(&self, name: &str) -> Result<usize> {
        let (header, file) = (self.table.header(), self.buffer.name());
        header
            .find(name)
            .or_else(|| self.column(name))
            .ok_or_else(|| {
                Error::Usage(format!(
                    "{file} has no column {name:?}, which --by needs: it has {}",
                    header.listed()
                ))
            })
    }

    pub(super) fn for_each(mut self, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let mut number = 0;
        while let Some(chunk) = self.next_chunk()? {
            let cases = match &self.layout {
                Some(layout) => layout.parse(&chunk, Selection::ALL, any_size)?,
                None => Cases {
                    records: self.table.parse(&chunk, Selection::ALL)?,
                    ..Cases::default()
                },
            };
            for index in 0..cases.records.len() {
                number += 1;
                visit(&Row {
                    rows: &self,
                    cases: &cases,
                    index,
                    number,
                })?;
            }
            self.observer.notice(Event::Progress {
                cases: number,
                expected: None,
            });
        }
        Ok(())
    }
}

impl Row<'_> {
    fn record(&self) -> Record<'_> {
        self.cases.records.get(self.index)
    }

    pub(super) fn board(&self) -> Option<Board<'_>> {
        self.rows
            .layout
            .as_ref()
            .and_then(|_| self.cases.boards.case(self.index).ok())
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
        let Some((column, text)) = column.map(|column| (column, self.text(column))) else {
            return Ok(None);
        };
        let text = text.trim_ascii();
        match str::from_utf8(whole_part(text))
            .ok()
            .and_then(|digits| digits.parse().ok())
        {
            None if !text.is_empty() => Err(self.refuse(
                column,
                &format!("is {}, which is no whole number within range", quoted(text)),
            )),
            number => Ok(number),
        }
    }

    /// The error for a cell that makes no sense.
    pub(super) fn refuse(&self, column: usize, cause: &str) -> Error {
        let (file, name) = (
            self.rows.buffer.name(),
            &self.rows.table.header().plain_names()[column],
        );
        Error::Usage(format!("{file}: in row {}, {name} {cause}", self.number))
    }
}
