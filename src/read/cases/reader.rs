//! Cases from any stream, for programs that use the library.

use std::io::Read;

use super::{CaseFile, Cases, Hints, Input};
use crate::base::{Error, Message, Result, Spelling};
use crate::columns::{CaseRows, RecordBatch};
use crate::engine::puzzle::Boards;
use crate::engine::solver::any_size;
use crate::read::contents::Contents;
use crate::read::{Buffer, Chunk, Format, Selection};

/// About how much text a batch is made from.
pub(super) const BATCH_BYTES: usize = 1 << 20;

/// Reads cases in any input format from any stream, as batches in bounded memory.
///
/// The stream may be compressed, as a file may. It is read about a megabyte ahead, but Parquet is
/// first copied to a temporary file. If its count or end mark disagrees with its cases, the last
/// item is [`Error::Miscount`], after all the cases.
///
/// ```
/// use slidemill::{CaseReader, Input, Query, Solver};
///
/// let text = "id,board\n7,1 2 3/4 0 6/7 5 8\n";
/// for batch in CaseReader::new(text.as_bytes(), "my boards", &Input::default())? {
///     let boards = batch?.boards;
///     let answers = Solver::default().solve(&boards, &Query::default(), &())?;
///     assert_eq!(answers.get(0).steps(), Some(2));
/// }
/// # Ok::<(), slidemill::Error>(())
/// ```
pub struct CaseReader<R> {
    pub(super) file: CaseFile<Contents<R>>,
    has_ended: bool,
}

/// Some cases from a [`CaseReader`] or a [`SpanReader`](crate::SpanReader).
#[non_exhaustive]
pub struct CaseBatch {
    /// The boards. A bad case keeps its place, and is answered as invalid.
    pub boards: Boards,
    /// The input's own columns, if it is a table, with a row for each case.
    pub own_columns: RecordBatch,
    name: String,
}

impl<R: Read> CaseReader<R> {
    /// Reads enough of `stream` to tell its format. `name` is for messages. `input` says what is
    /// known about the cases; its `files` are not used.
    pub fn new(stream: R, name: &str, input: &Input) -> Result<Self> {
        let buffer = Buffer::of_stream(stream, name, input.encoding, None)?;
        Self::of_buffer(buffer, input.hints()?)
    }

    pub(super) fn of_buffer(buffer: Buffer<Contents<R>>, hints: Hints) -> Result<Self> {
        Ok(Self {
            file: CaseFile::open(buffer, hints, &())?,
            has_ended: false,
        })
    }

    /// The format that was named or detected.
    pub fn format(&self) -> Format {
        self.file.layout().format
    }

    /// The names of the input's own columns. Those of a table come before any that its folders
    /// name.
    pub fn column_names(&self) -> Vec<String> {
        match self.file.layout().own_columns() {
            Some(table) => table.header().own().strings(),
            None => Vec::new(),
        }
    }

    /// Whether each case has a goal of its own, from a column or from
    /// [`GoalOption::Next`](crate::GoalOption::Next).
    pub fn has_own_goals(&self) -> bool {
        self.file.layout().has_own_goals()
    }

    /// A guess that detection had to make, which the user should hear of.
    pub fn warning(&self) -> Option<&Message> {
        self.file.layout().warning.as_ref()
    }

    /// The next batch that has any cases. At the end, it checks the count and returns `None`.
    fn read(&mut self) -> Result<Option<CaseBatch>> {
        while let Some(chunk) = self.file.next_chunk(BATCH_BYTES, usize::MAX, &())? {
            if chunk.len() > 0 {
                return Ok(Some(self.parse(&chunk)?));
            }
        }
        self.check_count()?;
        Ok(None)
    }

    /// Parses a chunk of this input. Its records must fit the header, and be UTF-8.
    pub(super) fn parse(&self, chunk: &Chunk) -> Result<CaseBatch> {
        let name = self.file.name();
        let Cases { boards, records } =
            self.file.layout().parse(chunk, Selection::ALL, any_size)?;
        self.file.check_header_text()?;
        let to_error = |flaw| chunk.error(name, flaw);
        records.check_keys().map_err(to_error)?;
        records.check_text().map_err(to_error)?;
        let names = self.column_names().into_iter().enumerate();
        let own_columns = names
            .map(|(column, name)| (name, records.decoded_column(column, 0..records.len())))
            .collect();
        Ok(CaseBatch {
            boards,
            own_columns,
            name: name.into(),
        })
    }

    /// Refuses a count or an end mark that disagrees with the cases. Every case must have been cut.
    pub(super) fn check_count(&self) -> Result<()> {
        match self.file.miscount(&()) {
            Some(miscount) => Err(Error::Miscount(miscount)),
            None => Ok(()),
        }
    }
}

impl<R: Read> Iterator for CaseReader<R> {
    type Item = Result<CaseBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let batch = self.read().transpose();
        self.has_ended = !matches!(batch, Some(Ok(_)));
        batch
    }
}

impl CaseBatch {
    /// The columns `file`, `board` and `error`, as results have them: the input's name, each board
    /// or the text of an invalid one, and where and why that is invalid.
    pub fn case_columns(&self) -> RecordBatch {
        let indices: Vec<usize> = (0..self.boards.len()).collect();
        let rows = CaseRows {
            file: Some(&self.name),
            ..CaseRows::in_memory(&self.boards, &indices)
        };
        RecordBatch::from_iter([
            ("file", rows.files()),
            ("board", rows.boards()),
            ("error", rows.errors(Spelling::Flags)),
        ])
    }
}
