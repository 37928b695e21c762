//! Bytes as text, and the binary files that are refused.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Read};
use std::str::FromStr;

use encoding_rs::UTF_8;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::compression::{Peeked, peek};
use crate::base::error::{ContentError, InputsError, ValueError};
use crate::base::{Error, Result};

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

/// How text that has no byte order mark is stored. It parses from any name in the WHATWG Encoding
/// Standard, such as `gbk`, `windows-1252` or `utf-16le`. The default is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match encoding_rs::Encoding::for_label_no_replacement(name.as_bytes()) {
            Some(encoding) => Ok(Self(encoding)),
            None => Err(ValueError::UnknownEncoding { text: name.into() }.into()),
        }
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0.name())
    }
}

/// Decodes a stream to UTF-8 with no byte order mark. A mark overrides the `named` encoding. If the
/// stream should be UTF-8 already, even its invalid bytes are passed on as they are.
///
/// If it is UTF-8 already, this also returns where in the stream the text starts, which is after
/// any mark.
pub(super) fn decode<R: Read>(stream: R, named: Encoding) -> io::Result<(Decoded<R>, Option<u64>)> {
    let (start, stream) = peek(stream)?;
    let (encoding, mark_length) = encoding_rs::Encoding::for_bom(&start).unwrap_or((named.0, 0));
    let is_utf8 = encoding == UTF_8;
    let text = DecodeReaderBytesBuilder::new()
        .encoding((!is_utf8).then_some(encoding))
        .utf8_passthru(true)
        .strip_bom(true)
        .build(stream);
    Ok((text, is_utf8.then_some(mark_length as u64)))
}

/// Refuses an input that starts as a known binary file does, or has NUL bytes amid its first text,
/// as UTF-16 has.
pub(super) fn refuse_binary(head: &[u8]) -> io::Result<()> {
    let refusal = |cause: InputsError| io::Error::new(io::ErrorKind::InvalidData, cause);
    for (start, kind) in BINARY_KINDS {
        if head.starts_with(start) {
            return Err(refusal(InputsError::BinaryFile { kind }));
        }
    }
    let line_end = memchr::memchr2(b'\n', b'\r', head).unwrap_or(head.len());
    // Three more bytes cover a line break of UTF-16, and the byte after it.
    let has_nul_in_first_line = inner_nuls(head, line_end.min(1024) + 3) > 0;
    // Half of a letter of UTF-16 may pass for a line break, so the first line is not enough.
    let has_many_early_nuls = inner_nuls(head, 64) > 4;
    if has_nul_in_first_line || has_many_early_nuls {
        return Err(refusal(InputsError::NulsInText));
    }
    Ok(())
}

/// How many NULs among the first `length` bytes of `head` have some other byte right after them.
fn inner_nuls(head: &[u8], length: usize) -> usize {
    let start = &head[..head.len().min(length)];
    let pairs = start.windows(2);
    pairs.filter(|pair| pair[0] == 0 && pair[1] != 0).count()
}

/// Refuses a field that must become text, and is not UTF-8.
pub(crate) fn check_text(field: &[u8]) -> Result<(), ContentError> {
    match str::from_utf8(field) {
        Ok(_) => Ok(()),
        Err(error) => Err(not_utf8(&field[error.valid_up_to()..])),
    }
}

/// The cause of an error at the start of `bytes`, which are not UTF-8.
pub(super) fn not_utf8(bytes: &[u8]) -> ContentError {
    let word = bytes.split(u8::is_ascii_whitespace).next().unwrap_or(bytes);
    ContentError::NotUtf8 { word: word.into() }
}

/// A field as a string, with U+FFFD for any bytes that are not UTF-8. That can only happen to a
/// name or in a message, because data has passed [`check_text`].
pub(crate) fn field_string(field: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(field)
}
