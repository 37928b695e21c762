//! A file of cases that one process splits, and whose pieces other processes read for themselves.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

#[cfg(feature = "parquet")]
use super::Layout;
use super::reader::BATCH_BYTES;
use super::{CaseBatch, CaseReader, Input};
use crate::base::error::{ContentError, InputsError};
use crate::base::{Error, Result};
use crate::read::chunk::{LineCounter, TextChunk};
use crate::read::row_chunk::RowChunk;
use crate::read::{Buffer, Chunk, Cut, DataFile, Header};

/// Where some consecutive cases are in a file. It is plain data, to be sent to another process.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// How many cases it has.
    pub cases: usize,
    /// The line of text or the row of Parquet at which it starts, from 1.
    pub line: u64,
    /// Where its text is in the file. The range is empty for Parquet, and if the span has its own
    /// `text`.
    pub bytes: Range<u64>,
    /// Its text, if the file is compressed or is not UTF-8, and so can be read only from its start.
    pub text: Vec<u8>,
}

/// Splits a file of cases into [`Span`]s, and reads the spans of that file in any order.
///
/// Splitting parses no board, and of Parquet it reads no row. A span may be read by any reader that
/// was opened on the same bytes in the same way.
///
/// ```
/// use slidemill::{Input, SpanReader};
///
/// let open = || SpanReader::open("data/boards.csv".as_ref(), "my boards", &Input::default(), &[]);
/// let mut splitter = open()?;
/// splitter.next_span(3)?;
/// let last = splitter.next_span(3)?.expect("the file has four cases");
/// assert_eq!((last.cases, last.line), (1, 5));
/// assert_eq!(open()?.read(&last)?.boards.len(), 1);
/// # Ok::<(), slidemill::Error>(())
/// ```
pub struct SpanReader {
    reader: CaseReader<File>,
    path: PathBuf,
    /// How many rows of Parquet the spans so far have had.
    rows: u64,
}

impl SpanReader {
    /// Reads enough of a regular file to tell its format. `name` and `input` are as for
    /// [`CaseReader::new`].
    ///
    /// Unless `keys` is empty, those are the columns of JSON and the first columns of Parquet, as
    /// when the file follows another that has them. The file may lack some, or have them in another
    /// order.
    pub fn open(path: &Path, name: &str, input: &Input, keys: &[String]) -> Result<Self> {
        Self::open_data_file(&DataFile::new(path.into()), name, input, keys)
    }

    /// Opens one of [`Input::data_files`], as [`Self::open`] opens a path. The columns that its
    /// folders name follow its own, and may be among the `keys`.
    pub fn open_data_file(
        file: &DataFile,
        name: &str,
        input: &Input,
        keys: &[String],
    ) -> Result<Self> {
        let path = file.path.as_path();
        let stream = File::open(path).map_err(Error::reading(name))?;
        let buffer = Buffer::of_stream(stream, name, input.encoding, Some(path))?;
        let mut hints = input.hints()?.for_file(file);
        if !keys.is_empty() {
            hints.keys = Some(Header::of_strings(keys));
        }
        Ok(Self {
            reader: CaseReader::of_buffer(buffer, hints)?,
            path: path.into(),
            rows: 0,
        })
    }

    /// The reader that knows the file's format and columns.
    pub fn reader(&self) -> &CaseReader<File> {
        &self.reader
    }

    /// The next span, which has `cases` cases unless the file ends first. After the last comes
    /// `None`, or [`Error::Miscount`] if the file's count or end mark disagrees with its cases.
    pub fn next_span(&mut self, cases: usize) -> Result<Option<Span>> {
        if cases == 0 {
            return Err(InputsError::EmptySpan.into());
        }
        let span = match self.reader.file.buffer().parquet() {
            Some(file) => self.next_span_of_rows(cases, file.rows()),
            None => self.next_span_of_text(cases)?,
        };
        if span.cases == 0 {
            self.reader.check_count()?;
            return Ok(None);
        }
        Ok(Some(span))
    }

    /// Counts off the next `cases` rows of Parquet, or as many as are left.
    fn next_span_of_rows(&mut self, cases: usize, rows_in_file: u64) -> Span {
        let first = self.rows;
        let rows = (cases as u64).min(rows_in_file - first);
        self.rows += rows;
        Span {
            cases: rows as usize,
            line: first + 1,
            ..Span::default()
        }
    }

    /// Cuts chunks until they have so many `cases`, or the file ends.
    fn next_span_of_text(&mut self, cases: usize) -> Result<Span> {
        let file = &mut self.reader.file;
        // There is no offset if the file does not hold the text byte for byte. The span then
        // carries its text.
        let start = file.buffer().offset();
        let mut span = Span {
            line: file.buffer().line(),
            ..Span::default()
        };
        while span.cases < cases {
            // Text with more cases than are wanted takes a binary search to cut. So this asks for
            // the bytes of an eighth fewer, and the next round gets the rest.
            let wanted = cases - span.cases;
            let bytes = (wanted - wanted / 8)
                .saturating_mul(file.case_bytes())
                .clamp(64, BATCH_BYTES);
            let Some(chunk) = file.next_chunk(bytes, wanted, &())? else {
                break;
            };
            span.cases += chunk.len();
            if start.is_none() {
                span.text.extend_from_slice(chunk.text());
            }
        }
        if let Some(start) = start
            && let Some(end) = file.buffer().offset()
        {
            span.bytes = start..end;
        }
        Ok(span)
    }

    /// The cases of a span. An empty span gives an empty batch, which has the file's columns.
    pub fn read(&self, span: &Span) -> Result<CaseBatch> {
        self.reader.parse(&self.chunk_of(span)?)
    }

    #[cfg(feature = "parquet")]
    pub(crate) fn name_and_layout(&self) -> (&str, &Layout) {
        (self.reader.file.name(), self.reader.file.layout())
    }

    /// The cases of a span, ready to be parsed.
    pub(crate) fn chunk_of(&self, span: &Span) -> Result<Chunk> {
        if let Some(file) = self.reader.file.buffer().parquet() {
            let first = span.line.saturating_sub(1);
            let rows = RowChunk::new(file, first..first + span.cases as u64);
            return Ok(Chunk::Rows(rows));
        }
        Ok(Chunk::Text(self.text_chunk_of(span)?))
    }

    /// Reads the text of a span, and cuts it again. It is an error if that finds another number of
    /// cases, as the file must then have changed.
    fn text_chunk_of(&self, span: &Span) -> Result<TextChunk> {
        let name = self.reader.file.name();
        let text = self.text_of(span).map_err(Error::reading(name))?;
        let mut cut = Cut::default();
        if span.cases > 0 {
            let found = self.reader.file.layout().cut(&text, true);
            let lines = LineCounter::of_text(&text, span.line);
            cut = found.map_err(|flaw| flaw.into_error(name, lines))?;
        }
        if cut.records != span.cases {
            return Err(Error::Input {
                file: name.into(),
                line: span.line,
                cause: ContentError::ChangedSinceSplit,
            });
        }
        Ok(TextChunk {
            text,
            cut,
            first_line: span.line,
        })
    }

    /// The text of a span, which ends in a line break as the last text of an input does.
    fn text_of(&self, span: &Span) -> io::Result<Vec<u8>> {
        let mut text = span.text.clone();
        if !span.bytes.is_empty() {
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(span.bytes.start))?;
            let length = span.bytes.end - span.bytes.start;
            file.take(length).read_to_end(&mut text)?;
        }
        if !text.ends_with(b"\n") {
            text.push(b'\n');
        }
        Ok(text)
    }
}
