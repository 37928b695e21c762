//! What a stream holds, as the text that readers cut: its own, or a line for each row of Parquet.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use super::compression::{Decompressed, Peeked, peek};
use super::encoding::{Decoded, Encoding, decode};
use super::table::{PARQUET_START, ParquetFile, RowLines};

pub(crate) enum Contents<R> {
    Text {
        text: Box<Decoded<Peeked<Decompressed<R>>>>,
        /// Where the text starts in its file, if the file holds it byte for byte.
        offset: Option<u64>,
    },
    Parquet(RowLines),
}

impl<R: Read> Contents<R> {
    /// `file` opens the same bytes again, if they are a regular file. `name` is for messages.
    pub(super) fn new(
        stream: Decompressed<R>,
        name: &str,
        encoding: Encoding,
        file: Option<&dyn Fn() -> io::Result<File>>,
    ) -> io::Result<Self> {
        let file = file.filter(|_| matches!(stream, Decompressed::Plain(_)));
        let (start, stream) = peek(stream)?;
        let parquet = match file {
            _ if start != PARQUET_START => {
                let (text, offset) = decode(stream, encoding)?;
                return Ok(Self::Text {
                    text: text.into(),
                    offset: file.and(offset),
                });
            }
            Some(open) => ParquetFile::open(open()?, name)?,
            None => ParquetFile::copy_of(stream, name)?,
        };
        Ok(Self::Parquet(RowLines::new(
            0..parquet.rows(),
            parquet.into(),
        )))
    }

    pub(super) fn parquet(&self) -> Option<Arc<ParquetFile>> {
        if let Self::Parquet(lines) = self {
            Some(lines.file.clone())
        } else {
            None
        }
    }
}

impl<R: Read> Read for Contents<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Text { text, .. } => text.read(buffer),
            Self::Parquet(lines) => lines.read(buffer),
        }
    }
}
