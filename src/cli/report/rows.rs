//! A table of results, streamed a row at a time.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use crate::base::disk::{Disk, RealDisk};
use crate::base::error::ReportError;
use crate::base::text::{quoted, whole_part};
use crate::base::{Error, Event, Message, Observer, Result, message};
use crate::engine::puzzle::Board;
use crate::engine::solver::any_size;
use crate::read::{
    Buffer, Cases, Chunk, ColumnChoice, DataFile, Hints, Input, Layout, Record, Selection, Table,
};

/// Every table that can be charted has one of these columns.
const KEY_COLUMNS: &[&str] = &["status", "verdict", "steps", "depth"];

/// The rows of a file, or of all the files of a folder.
pub(super) struct Rows<'a> {
    current: TableFile,
    /// The later files of a folder, which must have the same columns.
    unread: VecDeque<DataFile>,
    input: &'a Input,
    observer: &'a dyn Observer,
}

/// A file whose header has been read.
struct TableFile {
    buffer: Buffer,
    table: Table,
    /// How its boards are read, if it has any.
    layout: Option<Layout>,
}

pub(super) struct Row<'a> {
    file: &'a TableFile,
    /// The chunk that it is in, and its place there.
    cases: &'a Cases,
    index: usize,
    /// From 1, after the header.
    pub(super) number: u64,
}

pub(super) fn open_file(file: &DataFile, input: &Input) -> Result<Buffer> {
    let disk: Arc<dyn Disk> = Arc::new(RealDisk);
    Buffer::open_input(&file.path, input.encoding, &disk)
}

impl TableFile {
    /// Finds the table in the `buffer` of a `file`.
    fn new(
        mut buffer: Buffer,
        file: &DataFile,
        input: &Input,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let hints = input.hints()?.for_file(file);
        let catalog = Some(&*hints.catalog);
        let Some(table) = Table::find(&mut buffer, KEY_COLUMNS, catalog, hints.csv, observer)?
        else {
            let error = ReportError::NothingToChart {
                file: buffer.name().into(),
                columns: KEY_COLUMNS,
            };
            return Err(error.into());
        };
        let table = table.with_folders(&file.columns);
        let layout = layout_of_boards(&table, &buffer, &hints)?;
        Ok(Self {
            buffer,
            table,
            layout,
        })
    }

    /// The records of a chunk, with their boards if the table has any.
    fn parse(&self, chunk: &Chunk) -> Result<Cases> {
        match &self.layout {
            Some(layout) => layout.parse(chunk, Selection::ALL, any_size),
            None => Ok(Cases {
                records: self.table.parse(chunk, Selection::ALL)?,
                ..Cases::default()
            }),
        }
    }
}

/// How the boards of a table are read, or `None` if no column of them is found. That is an error
/// only if the user has named the column of the boards or of the goals.
fn layout_of_boards(table: &Table, buffer: &Buffer, hints: &Hints) -> Result<Option<Layout>> {
    let first_records = table.sample_records(buffer);
    let first_records: Vec<Record> = first_records.iter().collect();
    let find = |choice: &ColumnChoice| choice.find(table.header(), &first_records, &hints.catalog);
    let choice = &hints.columns;
    let columns = match find(choice) {
        Ok(columns) => Some(columns),
        Err(cause) if choice.of_cases().is_some() || choice.goal.is_some() => {
            let error = ReportError::UnusableBoardColumn {
                file: buffer.name().into(),
                cause: message!(cause),
            };
            return Err(error.into());
        }
        Err(_) => {
            // Results may repeat their boards in a second column, so that neither was chosen. The
            // one called `board` is then taken.
            let usual_column = ColumnChoice {
                board: Some("board".into()),
                ..choice.clone()
            };
            find(&usual_column).ok()
        }
    };
    Ok(columns.map(|columns| Layout::of_table(table.clone(), columns, &hints.catalog)))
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
            current: TableFile::new(buffer, &first, input, observer)?,
            unread: files,
            input,
            observer,
        })
    }

    /// The column of the result with this name. If the name was taken, as when results are run
    /// through slidemill again, a result has a prefix. This finds the one that was written last.
    pub(super) fn column(&self, name: &str) -> Option<usize> {
        self.current.table.header().latest_result(name)
    }

    /// The column that the user names: the one of that very name, or else the result of that name.
    /// It is an error if there is neither.
    pub(super) fn named_column(&self, name: &str) -> Result<usize> {
        let header = self.current.table.header();
        if let Some(column) = header.find(name).or_else(|| self.column(name)) {
            return Ok(column);
        }
        let error = ReportError::NoColumnToGroup {
            file: self.current.buffer.name().into(),
            column: name.into(),
            header: header.listed(),
        };
        Err(error.into())
    }

    /// Shows each row to `visit`, until that fails.
    pub(super) fn for_each(mut self, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let mut number = 0;
        while let Some(chunk) = self.next_chunk()? {
            let cases = self.current.parse(&chunk)?;
            for index in 0..cases.records.len() {
                number += 1;
                visit(&Row {
                    file: &self.current,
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

    /// The next records, which may be the first of another file.
    fn next_chunk(&mut self) -> Result<Option<Chunk>> {
        loop {
            let TableFile { buffer, table, .. } = &mut self.current;
            if let Some(chunk) = table.next_chunk(buffer, self.observer)? {
                return Ok(Some(chunk));
            }
            let Some(file) = self.unread.pop_front() else {
                return Ok(None);
            };
            self.go_on_to(&file)?;
        }
    }

    /// Makes `file` the current one. It is an error if it has other columns than the one before.
    fn go_on_to(&mut self, file: &DataFile) -> Result<()> {
        let buffer = open_file(file, self.input)?;
        let next = TableFile::new(buffer, file, self.input, self.observer)?;
        if next.table.header().plain_names() != self.current.table.header().plain_names() {
            let error = ReportError::DifferentHeaders {
                one: self.current.buffer.name().into(),
                other: next.buffer.name().into(),
            };
            return Err(error.into());
        }
        self.current = next;
        Ok(())
    }
}

impl Row<'_> {
    fn record(&self) -> Record<'_> {
        self.cases.records.get(self.index)
    }

    /// Its board, if the table has boards and this one is valid.
    pub(super) fn board(&self) -> Option<Board<'_>> {
        match self.file.layout {
            Some(_) => self.cases.boards.case(self.index).ok(),
            None => None,
        }
    }

    /// Why the row could not be parsed.
    pub(super) fn fault(&self) -> Option<&str> {
        self.record().fault()
    }

    pub(super) fn text(&self, column: usize) -> Cow<'_, [u8]> {
        self.record().text(column)
    }

    /// The whole number in a column, unless there is no such column or the cell is empty.
    pub(super) fn whole_number(&self, column: Option<usize>) -> Result<Option<u64>> {
        let Some(column) = column else {
            return Ok(None);
        };
        let text = self.text(column);
        let text = text.trim_ascii();
        if text.is_empty() {
            return Ok(None);
        }
        if let Ok(digits) = str::from_utf8(whole_part(text))
            && let Ok(number) = digits.parse()
        {
            return Ok(Some(number));
        }
        let cause = format!("is {}, which is no whole number within range", quoted(text));
        Err(self.refuse(column, cause))
    }

    /// The error for a cell that makes no sense. The `cause` follows the name of its column.
    pub(super) fn refuse(&self, column: usize, cause: impl Into<Message>) -> Error {
        let error = ReportError::BadCell {
            file: self.file.buffer.name().into(),
            row: self.number,
            column: self.file.table.header().plain_names()[column].clone(),
            cause: cause.into(),
        };
        error.into()
    }
}
