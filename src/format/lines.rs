//! A board on each line.

use super::board::without_index;
use super::scan::lines;
use super::{Cases, Cut, Flaw, Pick, Reader};

pub(super) struct Lines {
    /// Whether each line starts with a running index. It is decided for a whole file, as one line
    /// alone could as well be a board with a cell too many.
    pub(super) is_indexed: bool,
}

/// A line without its `#` comment.
#[inline]
pub(crate) fn uncommented(line: &[u8]) -> &[u8] {
    &line[..memchr::memchr(b'#', line).unwrap_or(line.len())]
}

/// Whether a byte is nothing but what an empty row of a spreadsheet leaves, or DOS's end of file.
pub(crate) fn is_filler(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';' | b'"' | 0x1A)
}

/// Cuts a case from each line but those that are empty or comments.
pub(super) fn cut_lines(text: &[u8]) -> Result<Cut, Flaw> {
    let (mut spans, mut length) = (Vec::with_capacity(text.len() / 16), 0);
    for line in lines(text) {
        Flaw::check_length(&line)?;
        length = line.end + 1;
        if text[line.clone()].iter().find(|&&byte| !is_filler(byte)).is_some_and(|&byte| byte != b'#') {
            spans.push(line);
        }
    }
    Flaw::check_length(&(length..text.len()))?;
    Ok(Cut::of_spans(spans, length))
}

impl Reader for Lines {
    fn cut(&self, text: &[u8], _: bool) -> Result<Cut, Flaw> {
        cut_lines(text)
    }

    fn parse(&self, cut: &Cut, pick: Pick, cases: &mut Cases) {
        let has_comments = memchr::memchr(b'#', cases.text).is_some();
        crate::cpu::accelerated(
            #[inline(always)]
            || {
                for span in pick.of(&cut.spans) {
                    let line = &cases.text[span.clone()];
                    let line = if has_comments { uncommented(line) } else { line };
                    cases.push_text(
                        Some(line).filter(|_| self.is_indexed).and_then(without_index).unwrap_or(line),
                        span.start,
                    );
                }
            },
        );
    }
}
