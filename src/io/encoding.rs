//! Bytes as text, and the binary files that are refused.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::compression::{Peeked, peek};

/// How the binary files that people may try begin, and what to call them.
const BINARY_KINDS: [(&[u8], &str); 14] = [
    (b"ARROW1\0", "an Arrow file"),
    (b"\x93NUMPY", "a NumPy array"),
    (b"\x80\x04\x95", "a Python pickle"),
    (b"\x80\x05\x95", "a Python pickle"),
    (b"\x89HDF", "an HDF5 file"),
    (b"SQLite format 3\0", "an SQLite database"),
    (b"PK\x03\x04", "a zip archive, such as an Excel workbook"),
    (b"\xD0\xCF\x11\xE0", "an old Excel or Word file"),
    (b"\xFD7zXZ", "compressed with xz"),
    (b"7z\xBC\xAF", "a 7-Zip archive"),
    (b"\x04\x22\x4D\x18", "compressed with LZ4"),
    (b"BZh", "compressed with bzip2"),
    (b"%PDF-", "a PDF file"),
    (b"\x89PNG", "a PNG image"),
];

pub(super) type Decoded<R> = DecodeReaderBytes<Peeked<R>, Vec<u8>>;

fn unreadable(kind: &str) -> io::Error {
    let advice =
        "slidemill reads Parquet, and UTF-8 or UTF-16 text which may be compressed with gzip or zstd";
    io::Error::new(io::ErrorKind::InvalidData, format!("it is {kind}; {advice}"))
}

/// A stream as UTF-8 with no byte order mark (BOM). If that text is the stream's own bytes, this also returns
/// where in the stream it starts.
pub(super) fn decode<R: Read>(stream: R) -> io::Result<(Decoded<R>, Option<u64>)> {
    let (start, stream) = peek(stream)?;
    // The decoder goes by the BOM. UTF-16 without one is a released input, so it is named here.
    let encoding = match start[..] {
        [0xFF, 0xFE, 0, 0] | [0, 0, 0xFE, 0xFF] => return Err(unreadable("UTF-32")),
        [1..=255, 0, 1..=255, 0] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255] => Some(UTF_16BE),
        _ => None,
    };
    let (source, mark) = Encoding::for_bom(&start).unwrap_or((encoding.unwrap_or(UTF_8), 0));
    let text =
        DecodeReaderBytesBuilder::new().encoding(encoding).utf8_passthru(true).strip_bom(true).build(stream);
    Ok((text, (source == UTF_8).then_some(mark as u64)))
}

/// Refuses an input that starts as a known binary file does, or has a NUL byte within its first line.
pub(super) fn refuse_binary(head: &[u8]) -> io::Result<()> {
    let first_line = head.iter().take(1024).take_while(|byte| !b"\r\n".contains(byte));
    let has_inner_nul = first_line.skip_while(|&&byte| byte != 0).any(|&byte| byte != 0);
    let known = BINARY_KINDS.iter().find(|(start, _)| head.starts_with(start)).map(|(_, kind)| *kind);
    known.or(has_inner_nul.then_some("a binary file")).map_or(Ok(()), |kind| Err(unreadable(kind)))
}

/// A field of an input as a string. CSV passes through in any encoding, but JSON and Python need
/// Unicode, and a field that is not UTF-8 is taken as Windows-1252, which spreadsheets save.
pub(crate) fn field_string(field: &[u8]) -> Cow<'_, str> {
    str::from_utf8(field).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(field).0, Cow::from)
}
