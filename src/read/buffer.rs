//! The one buffer under every reader, from which chunks are cut.
//!
//! Text is first *read* into the buffer, and later *taken* off its front. What lies between is *at
//! hand*. A Parquet file has no text: all its rows are at hand from the start, and to take one is
//! to count it off. A *flaw* is a fault at an offset in the text at hand, which becomes an error
//! once it has a file and a line.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Encoding;
use super::chunk::{Chunk, Cut, Flaw, LineCounter, TextChunk};
use super::compression::Decompressed;
use super::contents::Contents;
use super::encoding::refuse_binary;
use super::parquet::ParquetFile;
use super::row_chunk::UnreadRows;
use super::source::{FoundParquet, Source};
use super::unread_text::UnreadText;
use crate::base::disk::{Disk, RealDisk};
use crate::base::error::ContentError;
use crate::base::{Error, Observer, Result};

/// How much of an input is read to find its format or its header.
pub(super) const HEAD_BYTES: usize = 1 << 20;
/// No record is this long: a 4096×4096 board takes about half of it.
pub(super) const MAX_BUFFERED: usize = 256 << 20;
/// The buffer grows by at most this much for one read, so it is never much larger than the input.
const MAX_GROWTH: usize = 4 << 20;
/// How long a pipe that has given some text is waited on for the rest of a chunk.
const CHUNK_WAIT: Duration = Duration::from_millis(2);

/// An open input, with what has been read of it and not yet taken.
pub(crate) struct Buffer<R = Source> {
    name: String,
    reader: R,
    /// Whether the input is a pipe, which may pause until it gets answers.
    is_pipe: bool,
    /// Whether the input has been read to its end.
    is_finished: bool,
    /// The reader sets this if the input turns out to be Parquet.
    found_parquet: FoundParquet,
    unread: Unread,
}

/// What is at hand. A pipe or a compressed file counts as text until its first read shows that it
/// is Parquet.
enum Unread {
    /// A line feed is added at the end of the input, so that its last line is whole.
    Text(UnreadText),
    Rows(UnreadRows),
}

impl Buffer {
    /// Opens a file that slidemill has written.
    pub(crate) fn open(path: &Path, disk: &Arc<dyn Disk>) -> Result<Self> {
        Self::open_input(path, Encoding::default(), disk)
    }

    /// Opens a file that slidemill has written, for a job whose tests never break the disk.
    pub(crate) fn open_real(path: &Path) -> Result<Self> {
        let disk: Arc<dyn Disk> = Arc::new(RealDisk);
        Self::open(path, &disk)
    }

    /// Opens a user's file, or standard input for `-`.
    pub(crate) fn open_input(
        path: &Path,
        encoding: Encoding,
        disk: &Arc<dyn Disk>,
    ) -> Result<Self> {
        Source::open(path, encoding, disk).map(Self::of_source)
    }

    /// Opens an input whose bytes are its text. It is neither decompressed nor decoded.
    pub(super) fn open_raw(path: &Path, disk: &Arc<dyn Disk>) -> Result<Self> {
        Source::open_raw(path, disk).map(Self::of_source)
    }

    fn of_source(source: Source) -> Self {
        let name = source.name().to_owned();
        let is_pipe = source.is_pipe();
        let found_parquet = source.found_parquet();
        Self {
            is_pipe,
            ..Self::new(name, source, found_parquet)
        }
    }

    /// About how many bytes of the file, as it is on disk, have been taken.
    pub(crate) fn file_position(&self) -> f64 {
        match &self.unread {
            Unread::Text(unread) => {
                // The file may be compressed, so this scales by the share of the text taken.
                let taken = unread.bytes_taken();
                let read = taken + unread.text().len() as u64;
                self.reader.bytes_read() as f64 * (taken as f64 / read as f64)
            }
            Unread::Rows(unread) => unread.file_position(),
        }
    }
}

impl<R: Read> Buffer<Contents<R>> {
    /// Opens any stream, which may be the regular file at `path`. `name` is for messages.
    pub(super) fn of_stream(
        stream: R,
        name: &str,
        encoding: Encoding,
        path: Option<&Path>,
    ) -> Result<Self> {
        let found_parquet = FoundParquet::default();
        let stream = Decompressed::new(stream).map_err(Error::reading(name))?;
        let contents = Contents::new(stream, name, encoding, path, &found_parquet)
            .map_err(Error::reading(name))?;
        Ok(Self::new(name.into(), contents, found_parquet))
    }

    /// Where the text that has not been taken is in its file, if the file holds it byte for byte.
    pub(super) fn offset(&self) -> Option<u64> {
        Some(self.reader.start_in_file()? + self.bytes_taken())
    }
}

impl<R: Read> Buffer<R> {
    /// `reader` must give UTF-8, or else set `found_parquet` and give nothing.
    fn new(name: String, reader: R, found_parquet: FoundParquet) -> Self {
        let mut buffer = Self {
            name,
            reader,
            is_pipe: false,
            is_finished: false,
            found_parquet,
            unread: Unread::Text(UnreadText::default()),
        };
        buffer.switch_to_rows_if_parquet();
        buffer
    }

    fn switch_to_rows_if_parquet(&mut self) {
        if let Some(file) = self.found_parquet.get() {
            self.unread = Unread::Rows(UnreadRows::new(file.clone()));
            self.is_finished = true;
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_pipe(&self) -> bool {
        self.is_pipe
    }

    /// The file, if it is Parquet. For a pipe or a compressed file, that shows once it is filled.
    pub(crate) fn parquet(&self) -> Option<&Arc<ParquetFile>> {
        match &self.unread {
            Unread::Text(_) => None,
            Unread::Rows(unread) => Some(unread.file()),
        }
    }

    /// Whether the whole input is at hand, though some of it may not have been taken.
    pub(crate) fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// The text that has been read and not taken. Parquet has none.
    pub(crate) fn text(&self) -> &[u8] {
        match &self.unread {
            Unread::Text(unread) => unread.text(),
            Unread::Rows(_) => b"",
        }
    }

    /// Whether any row is at hand, or any text besides white space.
    pub(crate) fn has_content(&self) -> bool {
        match &self.unread {
            Unread::Text(unread) => !unread.text().trim_ascii().is_empty(),
            Unread::Rows(unread) => unread.count() > 0,
        }
    }

    /// How many bytes of text have been taken.
    pub(super) fn bytes_taken(&self) -> u64 {
        match &self.unread {
            Unread::Text(unread) => unread.bytes_taken(),
            Unread::Rows(_) => 0,
        }
    }

    /// About how many records are at hand, given that so many have been `taken`. Of text, it
    /// assumes that they are as long as those.
    pub(super) fn records_left(&self, taken: u64) -> u64 {
        match &self.unread {
            Unread::Text(unread) => {
                (taken as f64 * unread.text().len() as f64 / unread.bytes_taken() as f64) as u64
            }
            Unread::Rows(unread) => unread.count(),
        }
    }

    /// The line of text or the row of Parquet that comes next, from 1.
    pub(super) fn line(&self) -> u64 {
        match &self.unread {
            Unread::Text(unread) => unread.line(),
            Unread::Rows(unread) => unread.file().rows() - unread.count() + 1,
        }
    }

    /// The error for a flaw in what has not been taken.
    pub(crate) fn error(&self, flaw: Flaw) -> Error {
        let lines = match &self.unread {
            Unread::Text(unread) => LineCounter::of_text(unread.text(), unread.line()),
            Unread::Rows(_) => LineCounter::Rows,
        };
        flaw.into_error(&self.name, lines)
    }

    /// Reads until the text has `length` bytes, or the input ends.
    pub(crate) fn fill(&mut self, length: usize, observer: &dyn Observer) -> Result<()> {
        self.fill_within(length, Duration::MAX, observer)
    }

    /// Reads until the text has `length` bytes, the input ends, or `wait` has passed since a pipe
    /// first gave something.
    pub(super) fn fill_within(
        &mut self,
        length: usize,
        wait: Duration,
        observer: &dyn Observer,
    ) -> Result<()> {
        let mut deadline = None;
        while self.text().len() < length
            && !self.is_finished
            && deadline.is_none_or(|deadline| Instant::now() < deadline)
        {
            observer.check()?;
            match self.read((length - self.text().len()).min(MAX_GROWTH)) {
                Ok(()) => {}
                // A pipe has nothing to give yet.
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(Error::reading(&self.name)(error)),
            }
            if self.is_pipe && deadline.is_none() {
                // A wait of `Duration::MAX` overflows, and so sets no deadline.
                deadline = Instant::now().checked_add(wait);
            }
        }
        // Only the start of an input shows whether it is binary.
        if self.bytes_taken() == 0 {
            refuse_binary(self.text()).map_err(Error::reading(&self.name))?;
        }
        Ok(())
    }

    /// Reads once, for up to `length` bytes.
    fn read(&mut self, length: usize) -> io::Result<()> {
        if let Unread::Text(unread) = &mut self.unread {
            self.is_finished = unread.read_from(&mut self.reader, length)? == 0;
            self.switch_to_rows_if_parquet();
        }
        Ok(())
    }

    /// Removes and returns all of the text but its first `length` bytes, and leaves a line feed in
    /// its place. The input must have been read whole.
    pub(super) fn split_off(&mut self, length: usize) -> Vec<u8> {
        match &mut self.unread {
            Unread::Text(unread) => unread.split_off(length),
            Unread::Rows(_) => Vec::new(),
        }
    }

    /// Takes `length` bytes off the front of the text.
    pub(super) fn take(&mut self, length: usize) -> Vec<u8> {
        match &mut self.unread {
            Unread::Text(unread) => unread.take(length),
            Unread::Rows(_) => Vec::new(),
        }
    }

    /// Takes the next row of Parquet, and returns its number.
    pub(super) fn take_row(&mut self) -> Option<u64> {
        match &mut self.unread {
            Unread::Text(_) => None,
            Unread::Rows(unread) => unread.take_row(),
        }
    }

    /// Takes the whole records among about `length` bytes, or more bytes if one record needs them.
    /// Returns `None` at the end of the input.
    ///
    /// Of Parquet it takes no more than `most_rows`. Text is left to `cut`, which finds the records
    /// of some text, and is told whether that text ends the input.
    pub(super) fn next_chunk(
        &mut self,
        length: usize,
        most_rows: usize,
        cut: impl Fn(&[u8], bool) -> Result<Cut, Flaw>,
        observer: &dyn Observer,
    ) -> Result<Option<Chunk>> {
        if let Unread::Rows(unread) = &mut self.unread {
            return Ok(unread.take_chunk(length, most_rows).map(Chunk::Rows));
        }
        let chunk = self.next_text_chunk(length, cut, observer)?;
        Ok(chunk.map(Chunk::Text))
    }

    /// Takes a chunk of an input that is text. The arguments are as for [`Self::next_chunk`].
    pub(super) fn next_text_chunk(
        &mut self,
        mut length: usize,
        cut: impl Fn(&[u8], bool) -> Result<Cut, Flaw>,
        observer: &dyn Observer,
    ) -> Result<Option<TextChunk>> {
        // A pipe may be waiting for the answers to what it has given, so that is cut first.
        if !self.is_pipe {
            self.fill(length, observer)?;
        }
        loop {
            let text = &self.text()[..length.min(self.text().len())];
            let is_last = self.is_finished && text.len() == self.text().len();
            let cut = cut(text, is_last).map_err(|flaw| self.error(flaw))?;
            if cut.length > 0 {
                let first_line = self.line();
                return Ok(Some(TextChunk {
                    text: self.take(cut.length),
                    cut,
                    first_line,
                }));
            }
            if is_last {
                return Ok(None);
            }
            if text.len() >= MAX_BUFFERED {
                return Err(self.error(Flaw::at(0, ContentError::EndlessRecord)));
            }
            // No record is whole yet, so look further, or wait for the text that was asked for.
            if text.len() == length {
                length *= 2;
            }
            // The more text there is, the more it costs to search it again for nothing. So the wait
            // grows with each 64 KiB.
            let wait = CHUNK_WAIT * (1 + (text.len() >> 16) as u32);
            self.fill_within(length, wait, observer)?;
        }
    }
}
