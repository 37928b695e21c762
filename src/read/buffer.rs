//! The one buffer under every reader. It holds text until a whole record is there.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Encoding;
use super::chunk::{Chunk, Cut, Flaw};
use super::compression::Decompressed;
use super::contents::Contents;
use super::encoding::refuse_binary;
use super::scan::count_lines;
use super::source::{FoundParquet, Source};
use super::table::ParquetFile;
use crate::base::disk::Disk;
use crate::base::{Error, Observer, Result};

/// How much of an input is read to find its format or its header.
pub(super) const HEAD_BYTES: usize = 1 << 20;
/// No record is this long: a 4096×4096 board takes about half of it.
pub(super) const MAX_BUFFERED: usize = 256 << 20;
/// The buffer grows by at most this much for one read, so it is never much larger than the input.
const MAX_GROWTH: usize = 4 << 20;
/// How long a pipe that has given some text is waited on for the rest of a chunk.
const CHUNK_WAIT: Duration = Duration::from_millis(2);

/// The text of an input that has been read and not yet taken.
///
/// A line feed is added at the end of the input, so that its last line is whole.
pub(crate) struct Buffer<R = Source> {
    name: String,
    reader: R,
    /// Whether the input is a pipe, which may pause until it gets answers.
    is_pipe: bool,
    is_finished: bool,
    parquet: FoundParquet,
    /// The text is `data[start..end]`.
    data: Vec<u8>,
    start: usize,
    end: usize,
    /// How many bytes have been taken, how many line ends they had, and whether the last was a CR.
    taken: u64,
    line_ends: u64,
    ended_in_return: bool,
}

impl Buffer {
    /// Opens a file that slidemill has written.
    pub(crate) fn open(path: &Path, disk: &Arc<dyn Disk>) -> Result<Self> {
        Self::open_as(path, false, disk)
    }

    /// Opens a user's file, or standard input for `-`.
    pub(crate) fn open_input(
        path: &Path,
        encoding: Encoding,
        disk: &Arc<dyn Disk>,
    ) -> Result<Self> {
        Self::of_source(Source::open(path, false, encoding, disk)?)
    }

    /// The same. If it `is_raw`, the input is neither decompressed nor decoded.
    pub(super) fn open_as(path: &Path, is_raw: bool, disk: &Arc<dyn Disk>) -> Result<Self> {
        Self::of_source(Source::open(path, is_raw, Encoding::default(), disk)?)
    }

    fn of_source((name, source): (String, Source)) -> Result<Self> {
        Ok(Self {
            is_pipe: source.is_pipe(),
            parquet: source.parquet.clone(),
            ..Self::new(name, source)
        })
    }

    /// The same, outside the jobs whose tests break the disk.
    pub(crate) fn open_real(path: &Path) -> Result<Self> {
        Self::open(
            path,
            &(Arc::new(crate::base::disk::RealDisk) as Arc<dyn Disk>),
        )
    }

    /// About how many bytes of the file, as it is on disk, have been taken.
    pub(crate) fn file_position(&self) -> f64 {
        if let Some(parquet) = self.parquet() {
            return parquet.position_of_row(self.line_ends);
        }
        let taken_share = self.taken as f64 / (self.taken + self.text().len() as u64) as f64;
        self.reader.bytes_read() as f64 * taken_share
    }
}

impl<R: Read> Buffer<Contents<R>> {
    /// Opens any stream, which may be the file at `path`. `name` is for messages.
    pub(super) fn of_stream(
        stream: R,
        name: &str,
        encoding: Encoding,
        path: Option<&Path>,
    ) -> Result<Self> {
        let reopen = path.map(|path| move || File::open(path));
        let reopen = reopen.as_ref().map(|reopen| reopen as _);
        let contents = Decompressed::new(stream)
            .and_then(|stream| Contents::new(stream, name, encoding, reopen));
        let buffer = Self::new(name.into(), contents.map_err(Error::reading(name))?);
        buffer.reader.parquet().map(|file| buffer.parquet.set(file));
        Ok(buffer)
    }

    /// Where the text that has not been taken is in its file, if the file holds it byte for byte.
    pub(super) fn offset(&self) -> Option<u64> {
        let Contents::Text { offset, .. } = self.reader else {
            return None;
        };
        Some(offset? + self.taken)
    }
}

impl<R: Read> Buffer<R> {
    /// `reader` must give UTF-8. `name` is for messages.
    pub(super) fn new(name: String, reader: R) -> Self {
        Self {
            name,
            reader,
            is_pipe: false,
            is_finished: false,
            parquet: FoundParquet::default(),
            data: Vec::new(),
            start: 0,
            end: 0,
            taken: 0,
            line_ends: 0,
            ended_in_return: false,
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_pipe(&self) -> bool {
        self.is_pipe
    }

    /// The file, if it is Parquet and some text has been read.
    pub(crate) fn parquet(&self) -> Option<&Arc<ParquetFile>> {
        self.parquet.get()
    }

    /// Whether the whole input has been read, though some of it may not have been taken.
    pub(crate) fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub(crate) fn text(&self) -> &[u8] {
        &self.data[self.start..self.end]
    }

    pub(crate) fn bytes_taken(&self) -> u64 {
        self.taken
    }

    /// The line on which the text starts. A CRLF may have been cut in two, and counts once.
    pub(super) fn line(&self) -> u64 {
        1 + self.line_ends - u64::from(self.ended_in_return && self.text().starts_with(b"\n"))
    }

    /// The error for a flaw in the text.
    pub(crate) fn error(&self, flaw: Flaw) -> Error {
        flaw.into_error(&self.name, self.text(), self.line())
    }

    /// Reads until the text has `length` bytes, or the input ends.
    pub(crate) fn fill(&mut self, length: usize, observer: &dyn Observer) -> Result<()> {
        self.fill_within(length, Duration::MAX, observer)
    }

    /// The same, but once a pipe has given something, it is only waited on for `wait`.
    pub(super) fn fill_within(
        &mut self,
        length: usize,
        wait: Duration,
        observer: &dyn Observer,
    ) -> Result<()> {
        let mut deadline = None;
        while self.text().len() < length
            && !self.is_finished
            && deadline.is_none_or(|at| Instant::now() < at)
        {
            observer.check()?;
            match self.read((length - self.text().len()).min(MAX_GROWTH)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read.map_err(Error::reading(&self.name))?,
            }
            if self.is_pipe {
                deadline = deadline.or_else(|| Instant::now().checked_add(wait));
            }
        }
        if self.taken == 0 {
            refuse_binary(self.text()).map_err(Error::reading(&self.name))
        } else {
            Ok(())
        }
    }

    /// Reads once, for up to `length` bytes.
    fn read(&mut self, length: usize) -> io::Result<()> {
        if self.start > 0 {
            self.data.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        let size = self.data.len().max(self.end + length);
        self.data.try_reserve(size - self.data.len())?;
        self.data.resize(size, 0);
        let read = self.reader.read(&mut self.data[self.end..][..length])?;
        self.is_finished = read == 0;
        if self.is_finished {
            self.data[self.end] = b'\n';
        }
        self.end += read.max(1);
        Ok(())
    }

    /// Takes the text after its first `length` bytes off an input that has been read whole. A line feed stays.
    pub(super) fn split_off(&mut self, length: usize) -> Vec<u8> {
        let rest = self.text()[length..].to_vec();
        self.data[self.start + length] = b'\n';
        self.end = self.start + length + 1;
        rest
    }

    /// Takes `length` bytes off the front of the text.
    pub(crate) fn take(&mut self, length: usize) -> Vec<u8> {
        let text = self.text()[..length].to_vec();
        if let Some(&last) = text.last() {
            self.line_ends = self.line() - 1 + count_lines(&text);
            self.ended_in_return = last == b'\r';
        }
        self.start += length;
        self.taken += length as u64;
        text
    }

    /// Takes the whole records among about `length` bytes, or more bytes if one record needs them.
    /// Returns `None` at the end of the input.
    ///
    /// `cut` finds the records of some text, and is told whether that text ends the input.
    pub(crate) fn next_chunk(
        &mut self,
        mut length: usize,
        cut: impl Fn(&[u8], bool) -> Result<Cut, Flaw>,
        observer: &dyn Observer,
    ) -> Result<Option<Chunk>> {
        // A pipe may be waiting for the answers to what it has given, so that is cut first.
        if !self.is_pipe {
            self.fill(length, observer)?;
        }
        loop {
            let text = &self.text()[..length.min(self.text().len())];
            let is_last = self.is_finished && text.len() == self.text().len();
            let cut = cut(text, is_last).map_err(|flaw| self.error(flaw))?;
            if cut.length > 0 {
                return Ok(Some(Chunk {
                    first_line: self.line(),
                    text: self.take(cut.length),
                    cut,
                }));
            }
            if is_last {
                return Ok(None);
            }
            if text.len() >= MAX_BUFFERED {
                return Err(self.error(Flaw::at(0, "no record ends within the limit of 256 MiB")));
            }
            if text.len() == length {
                length *= 2;
            }
            // The more text there is, the more it costs to search it again for nothing.
            self.fill_within(
                length,
                CHUNK_WAIT * (1 + (text.len() >> 16) as u32),
                observer,
            )?;
        }
    }
}

/// Gives the records of a buffer one at a time, for inputs that are read in step with another.
pub(crate) struct RecordReader {
    buffer: Buffer,
    chunk: Chunk,
    /// The place in the chunk of the next record.
    next: usize,
}

impl RecordReader {
    /// Small enough for a merge to hold thousands of parts open.
    const CHUNK_BYTES: usize = 32 << 10;

    pub(crate) fn new(buffer: Buffer) -> Self {
        Self {
            buffer,
            chunk: Chunk::default(),
            next: 0,
        }
    }

    pub(crate) fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    /// The next record, which is not taken yet. `cut` is as for [`Buffer::next_chunk`].
    pub(crate) fn peek(
        &mut self,
        cut: impl Fn(&[u8], bool) -> Result<Cut, Flaw>,
        observer: &dyn Observer,
    ) -> Result<Option<&[u8]>> {
        // Empty lines may be records here, so a CRLF must not be cut in two.
        let cut = |text: &[u8], is_last| cut(text.strip_suffix(b"\r").unwrap_or(text), is_last);
        while self.next == self.chunk.cut.records {
            let Some(chunk) = self.buffer.next_chunk(Self::CHUNK_BYTES, cut, observer)? else {
                return Ok(None);
            };
            (self.chunk, self.next) = (chunk, 0);
        }
        Ok(Some(
            &self.chunk.text[self.chunk.cut.spans[self.next].clone()],
        ))
    }

    /// Passes the record that [`Self::peek`] has returned.
    pub(crate) fn advance(&mut self) {
        self.next += 1;
    }

    /// An error at the record that [`Self::peek`] has returned.
    pub(crate) fn error(&self, cause: impl Into<crate::base::Message>) -> Error {
        self.chunk.error(
            self.buffer.name(),
            Flaw::at(self.chunk.cut.spans[self.next].start, cause),
        )
    }
}
