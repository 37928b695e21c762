//! What a stream holds: text, or a Parquet file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::compression::{Decompressed, Peeked, peek};
use super::encoding::{Decoded, Encoding, decode};
use super::parquet::ParquetFile;
use super::source::FoundParquet;

/// Parquet's mark, and the first byte of the page or footer that follows it.
const PARQUET_START: &[u8] = b"PAR1\x15";

/// Reading it gives its text as UTF-8.
pub(crate) enum Contents<R> {
    Text {
        text: Box<Decoded<Peeked<Decompressed<R>>>>,
        /// Where the text starts in its file, if the file holds it byte for byte.
        start_in_file: Option<u64>,
    },
    /// It has no text. Its rows are read from the file that was found.
    Parquet,
}

impl<R: Read> Contents<R> {
    /// Looks at the start of a stream, and sets `found_parquet` if it is Parquet. `path` is where
    /// the stream is from, if that is a regular file. `name` is for messages.
    pub(super) fn new(
        stream: Decompressed<R>,
        name: &str,
        encoding: Encoding,
        path: Option<&Path>,
        found_parquet: &FoundParquet,
    ) -> io::Result<Self> {
        let plain_file = if stream.is_plain() { path } else { None };
        let (first_bytes, stream) = peek(stream)?;
        if first_bytes == PARQUET_START {
            // Parquet is read out of order, so a pipe or a compressed file must be copied first.
            let file = match plain_file {
                Some(path) => ParquetFile::open(File::open(path)?, name)?,
                None => ParquetFile::copy_of(stream, name)?,
            };
            found_parquet.get_or_init(|| Arc::new(file));
            return Ok(Self::Parquet);
        }
        let (text, start) = decode(stream, encoding)?;
        Ok(Self::Text {
            text: Box::new(text),
            start_in_file: if plain_file.is_some() { start } else { None },
        })
    }

    /// Where its text starts in its file, if the file holds that text byte for byte.
    pub(super) fn start_in_file(&self) -> Option<u64> {
        match self {
            Self::Text { start_in_file, .. } => *start_in_file,
            Self::Parquet => None,
        }
    }
}

impl<R: Read> Read for Contents<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Text { text, .. } => text.read(buffer),
            Self::Parquet => Ok(0),
        }
    }
}
