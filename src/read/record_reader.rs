//! The records of some text one at a time, for inputs that are read in step with another.

use super::buffer::Buffer;
use super::chunk::{Cut, Flaw, LineCounter, TextChunk};
use crate::base::error::ContentError;
use crate::base::{Error, Observer, Result};

/// This is small enough for a merge to hold thousands of parts open.
const CHUNK_BYTES: usize = 32 << 10;

/// Cuts a chunk at a time off a buffer, and hands out its records one by one.
pub(crate) struct RecordReader {
    buffer: Buffer,
    chunk: TextChunk,
    /// The place in the chunk of the next record.
    next: usize,
}

impl RecordReader {
    pub(crate) fn new(buffer: Buffer) -> Self {
        Self {
            buffer,
            chunk: TextChunk::default(),
            next: 0,
        }
    }

    pub(crate) fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    pub(super) fn buffer_mut(&mut self) -> &mut Buffer {
        &mut self.buffer
    }

    /// The next record, which is not taken yet. `cut` is as for [`Buffer::next_chunk`].
    pub(crate) fn peek(
        &mut self,
        cut: impl Fn(&[u8], bool) -> Result<Cut, Flaw>,
        observer: &dyn Observer,
    ) -> Result<Option<&[u8]>> {
        // A last CR is held back until the next byte is seen. Empty lines may be records here, and
        // the LF of a CRLF that was cut in two would count as one.
        let cut = |text: &[u8], is_last| cut(text.strip_suffix(b"\r").unwrap_or(text), is_last);
        while self.next == self.chunk.cut.records {
            let Some(chunk) = self.buffer.next_text_chunk(CHUNK_BYTES, cut, observer)? else {
                return Ok(None);
            };
            self.chunk = chunk;
            self.next = 0;
        }
        Ok(Some(self.chunk.record(self.next)))
    }

    /// Moves past the record that [`Self::peek`] has returned.
    pub(crate) fn advance(&mut self) {
        self.next += 1;
    }

    /// An error at the record that [`Self::peek`] has returned.
    pub(super) fn error(&self, cause: ContentError) -> Error {
        let start = self.chunk.cut.spans[self.next].start;
        let lines = LineCounter::of_text(&self.chunk.text, self.chunk.first_line);
        Flaw::at(start, cause).into_error(self.buffer.name(), lines)
    }
}
