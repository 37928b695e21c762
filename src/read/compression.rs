//! gzip and zstd.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read, Write};
use std::path::Path;

use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;

/// How hard gzip and zstd try, on the scale of each. It favours speed.
const LEVEL: u8 = 3;

/// The largest window that `zstd --long` can be asked for, as a power of two.
const MAX_ZSTD_WINDOW: u32 = if cfg!(target_pointer_width = "64") {
    31
} else {
    30
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    None,
    Gzip,
    Zstd,
}

impl Compression {
    /// The compression that a file's name asks for.
    pub(crate) fn of_name(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default();
        if extension.eq_ignore_ascii_case("gz") {
            Self::Gzip
        } else if extension.eq_ignore_ascii_case("zst") {
            Self::Zstd
        } else {
            Self::None
        }
    }

    /// Compresses text as a member or frame of its own. A file is any number of them in a row, so
    /// workers compress in parallel, and a resumed run can go on after any of them.
    pub(crate) fn compress(self, text: Vec<u8>) -> Vec<u8> {
        let compressed = match self {
            Self::None => return text,
            Self::Gzip => gzip_member(&text),
            Self::Zstd => zstd_frame(&text),
        };
        compressed.expect("compressing in memory cannot fail")
    }
}

fn gzip_member(text: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::new(u32::from(LEVEL)));
    encoder.write_all(text)?;
    encoder.finish()
}

fn zstd_frame(text: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = zstd::bulk::Compressor::new(i32::from(LEVEL))?;
    encoder.include_checksum(true)?;
    encoder.compress(text)
}

/// A whole stream, whose first bytes have been looked at.
pub(super) type Peeked<R> = Chain<Cursor<Vec<u8>>, R>;

/// Returns the first four bytes of a stream, and the whole stream again. If they are Parquet's mark
/// `PAR1`, it returns five, because text may start with those four too.
pub(super) fn peek<R: Read>(mut stream: R) -> io::Result<(Vec<u8>, Peeked<R>)> {
    let mut magic = Vec::new();
    stream.by_ref().take(4).read_to_end(&mut magic)?;
    if magic == b"PAR1" {
        stream.by_ref().take(1).read_to_end(&mut magic)?;
    }
    Ok((magic.clone(), Cursor::new(magic).chain(stream)))
}

/// A stream that is decompressed if its first bytes say that it is gzip or zstd.
pub(crate) enum Decompressed<R> {
    Plain(Peeked<R>),
    /// The member being read, or `None` after the last.
    Gzip(Box<Option<GzDecoder<BufReader<Peeked<R>>>>>),
    Zstd(zstd::Decoder<'static, BufReader<Peeked<R>>>),
}

impl<R: Read> Decompressed<R> {
    pub(super) fn new(stream: R) -> io::Result<Self> {
        let (magic, stream) = peek(stream)?;
        match magic[..] {
            // These are the first bytes of gzip.
            [0x1F, 0x8B, ..] => {
                let member = GzDecoder::new(BufReader::with_capacity(32 << 10, stream));
                Ok(Self::Gzip(Box::new(Some(member))))
            }
            // A stream of zstd starts with a frame of data, or with one that is to be skipped.
            [0x28, 0xB5, 0x2F, 0xFD] | [0x50..=0x5F, 0x2A, 0x4D, 0x18] => {
                let mut decoder = zstd::Decoder::new(stream)?;
                decoder.window_log_max(MAX_ZSTD_WINDOW)?;
                Ok(Self::Zstd(decoder))
            }
            _ => Ok(Self::Plain(stream)),
        }
    }

    /// Whether the stream is not compressed.
    pub(super) fn is_plain(&self) -> bool {
        matches!(self, Self::Plain(_))
    }
}

impl<R: Read> Read for Decompressed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = match self {
            Self::Plain(stream) => return stream.read(buffer),
            Self::Gzip(member) => read_members(member, buffer),
            Self::Zstd(decoder) => decoder.read(buffer),
        };
        read.map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => {
                io::Error::new(error.kind(), "the compressed data is truncated")
            }
            _ => error,
        })
    }
}

/// Reads gzip members one after another. Tapes and some archivers pad a member with zeros, which
/// `gunzip` skips and flate2's `MultiGzDecoder` refuses.
fn read_members<R: BufRead>(
    member: &mut Option<GzDecoder<R>>,
    buffer: &mut [u8],
) -> io::Result<usize> {
    while let Some(decoder) = member {
        let length = decoder.read(buffer)?;
        if length > 0 {
            return Ok(length);
        }
        // This member has ended. What follows is padding, another member, or nothing.
        let next_byte = decoder.get_mut().fill_buf()?.first().copied();
        match next_byte {
            Some(0) => decoder.get_mut().consume(1),
            Some(_) => {
                let rest = member.take().map(GzDecoder::into_inner);
                *member = rest.map(GzDecoder::new);
            }
            None => *member = None,
        }
    }
    Ok(0)
}
