//! gzip and zstd, and the text encodings.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

pub(super) type Stream = Box<dyn Read + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    None,
    Gzip,
    Zstd,
}

impl Compression {
    /// The compression that a file's name asks for.
    pub(super) fn of_name(path: &Path) -> Self {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "gz" => Self::Gzip,
            Some(extension) if extension == "zst" => Self::Zstd,
            _ => Self::None,
        }
    }

    /// Compresses text as a member or frame of its own. A file is any number of them in a row, so
    /// workers compress in parallel, and a resumed run can go on after any of them.
    pub(crate) fn compress(self, text: Vec<u8>) -> Vec<u8> {
        let compressed = match self {
            Self::None => return text,
            Self::Gzip => {
                let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::new(3));
                encoder.write_all(&text).and_then(|()| encoder.finish())
            }
            Self::Zstd => zstd::bulk::Compressor::new(3).and_then(|mut encoder| {
                encoder.include_checksum(true)?;
                encoder.compress(&text)
            }),
        };
        compressed.expect("compressing in memory cannot fail")
    }
}

/// The first four bytes of a stream, and the whole stream again.
fn peek(mut stream: Stream) -> io::Result<(Vec<u8>, Stream)> {
    let mut magic = Vec::new();
    stream.by_ref().take(4).read_to_end(&mut magic)?;
    Ok((magic.clone(), Box::new(Cursor::new(magic).chain(stream))))
}

/// The text in a stream as UTF-8 with no BOM, and whether any decoding is needed to get it.
pub(super) fn decoded(stream: Stream) -> io::Result<(Stream, bool)> {
    let (magic, stream) = peek(stream)?;
    let (is_compressed, (magic, mut stream)) = match magic[..] {
        [0x1F, 0x8B, ..] => (true, peek(Box::new(MultiGzDecoder::new(stream)))?),
        [0x28, 0xB5, 0x2F, 0xFD] | [0x50..=0x5F, 0x2A, 0x4D, 0x18] => {
            (true, peek(Box::new(zstd::Decoder::new(stream)?))?)
        }
        _ => (false, (magic, stream)),
    };
    let foreign = |kind| {
        Err(io::Error::new(io::ErrorKind::InvalidData, format!("it is {kind}, not text, gzip or zstd")))
    };
    let encoding = match magic[..] {
        [0xFF, 0xFE, 0, 0] | [0, 0, 0xFE, 0xFF] => return foreign("UTF-32"),
        [b'P', b'K', 3, 4] => return foreign("a zip archive or a workbook"),
        [0xFD, b'7', b'z', b'X'] | [b'B', b'Z', b'h', b'1'..=b'9'] => return foreign("xz or bzip2"),
        [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0] => UTF_16LE,
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255] => UTF_16BE,
        [0xEF, 0xBB, 0xBF, ..] => return stream.read_exact(&mut [0; 3]).map(|()| (stream, is_compressed)),
        _ => return Ok((stream, is_compressed)),
    };
    Ok((
        Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).strip_bom(true).build(stream)),
        true,
    ))
}
