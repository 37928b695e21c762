//! The text of an input that has been read and not yet taken.

use std::io::{self, Read};

use super::scan::count_lines;

#[derive(Default)]
pub(super) struct UnreadText {
    /// The text is `data[start..end]`.
    data: Vec<u8>,
    start: usize,
    end: usize,
    /// How many bytes have been taken.
    taken: u64,
    /// How many lines ended in those bytes.
    line_ends: u64,
    /// Whether the last of those bytes was a CR.
    ended_in_return: bool,
}

impl UnreadText {
    pub(super) fn text(&self) -> &[u8] {
        &self.data[self.start..self.end]
    }

    pub(super) fn bytes_taken(&self) -> u64 {
        self.taken
    }

    /// The line on which the text starts. A CRLF may have been cut in two, and counts once.
    pub(super) fn line(&self) -> u64 {
        let starts_within_crlf = self.ended_in_return && self.text().starts_with(b"\n");
        1 + self.line_ends - u64::from(starts_within_crlf)
    }

    /// Reads once, for up to `length` bytes, and returns how many came. If none did, the input has
    /// ended, and a line feed is added so that its last line is whole.
    pub(super) fn read_from(&mut self, reader: &mut impl Read, length: usize) -> io::Result<usize> {
        self.make_room(length)?;
        let read = reader.read(&mut self.data[self.end..][..length])?;
        if read == 0 {
            self.data[self.end] = b'\n';
            self.end += 1;
        } else {
            self.end += read;
        }
        Ok(read)
    }

    /// Moves the text to the front of its storage, and makes room for `length` bytes after it.
    fn make_room(&mut self, length: usize) -> io::Result<()> {
        if self.start > 0 {
            self.data.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.start = 0;
        }
        let size = self.data.len().max(self.end + length);
        // This makes a lack of memory an error, where `resize` alone would abort.
        self.data.try_reserve(size - self.data.len())?;
        self.data.resize(size, 0);
        Ok(())
    }

    /// Takes `length` bytes off the front.
    pub(super) fn take(&mut self, length: usize) -> Vec<u8> {
        let text = self.text()[..length].to_vec();
        if let Some(&last) = text.last() {
            // Going by `line` keeps a CRLF that was cut in two from counting twice.
            self.line_ends = self.line() - 1 + count_lines(&text);
            self.ended_in_return = last == b'\r';
        }
        self.start += length;
        self.taken += length as u64;
        text
    }

    /// Takes all that follows the first `length` bytes, and leaves a line feed in its place.
    pub(super) fn split_off(&mut self, length: usize) -> Vec<u8> {
        let rest = self.text()[length..].to_vec();
        self.data[self.start + length] = b'\n';
        self.end = self.start + length + 1;
        rest
    }
}
