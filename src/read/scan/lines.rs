//! Finds the lines of some text, and tells which of them have anything in them.

use std::ops::Range;

/// The byte with which DOS ends a file.
const END_OF_FILE: u8 = 0x1A;

/// How many lines end in `text`. LF, CR and CRLF each end one.
pub(crate) fn count_lines(text: &[u8]) -> u64 {
    let line_feeds = memchr::memchr_iter(b'\n', text).count();
    let lone_returns = memchr::memchr_iter(b'\r', text)
        .filter(|&at| text.get(at + 1) != Some(&b'\n'))
        .count();
    (line_feeds + lone_returns) as u64
}

/// Each line that ends in `text`, without its ending.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    memchr::memchr2_iter(b'\n', b'\r', text).filter_map(move |end| {
        let line = start..end;
        start = end + 1;
        // What lies between the CR and the LF of a CRLF is no line.
        let is_within_crlf = line.is_empty() && end > 0 && text[end - 1..=end] == *b"\r\n";
        if is_within_crlf { None } else { Some(line) }
    })
}

/// The text up to the end of its last whole line.
pub(crate) fn whole_lines(text: &[u8]) -> &[u8] {
    match memchr::memrchr2(b'\n', b'\r', text) {
        Some(last_break) => &text[..=last_break],
        None => &text[..0],
    }
}

/// A line without its `#` comment.
#[inline]
pub(crate) fn uncommented(line: &[u8]) -> &[u8] {
    let end = memchr::memchr(b'#', line).unwrap_or(line.len());
    &line[..end]
}

/// Whether a byte may be on a line that counts as empty. A spreadsheet writes an empty row as
/// delimiters and quotes, and DOS ends a file with a byte of its own.
pub(crate) fn is_filler(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';' | b'"' | END_OF_FILE)
}

/// Whether a line is more than an empty row or a `#` comment.
#[inline]
pub(crate) fn has_content(line: &[u8]) -> bool {
    let first = line.iter().find(|&&byte| !is_filler(byte));
    first.is_some_and(|&byte| byte != b'#')
}

/// Where the first line starts that is more than an empty row or a `#` comment, or 0 if none is.
pub(crate) fn first_content(text: &[u8]) -> usize {
    let first = lines(text).find(|line| has_content(&text[line.clone()]));
    first.map_or(0, |line| line.start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_line_end_counts_once() {
        let text = b"a\r\nb\rc\n\r\n\nd";
        assert_eq!(count_lines(text), 5);
        let lengths: Vec<usize> = lines(text).map(|line| line.len()).collect();
        assert_eq!(lengths, [1, 1, 1, 0, 0]);
    }
}
