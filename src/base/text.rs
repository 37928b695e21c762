//! Small things to do with a word of the user's text.

/// A word that is nothing but a whole number.
pub(crate) fn number(word: &[u8]) -> Option<u32> {
    str::from_utf8(word).ok()?.parse().ok()
}

/// A word without its fraction, if that is all zeros. `7.00` gives `7`, but `7.5`, `7.` and `700`
/// are left as they are.
pub(crate) fn whole_part(word: &[u8]) -> &[u8] {
    // The fraction is all zeros if the last byte that is no zero is the point, and some follow it.
    match word.iter().rposition(|&byte| byte != b'0') {
        Some(point) if word[point] == b'.' && point + 1 < word.len() => &word[..point],
        _ => word,
    }
}

/// A word or line for a message: quoted, escaped, and short.
pub(crate) fn quoted(text: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&text[..text.len().min(32)]);
    format!("{shown:?}{}", if text.len() > 32 { "…" } else { "" })
}

/// Text with its control characters escaped. A file's name or content could otherwise drive the
/// terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() {
            escaped.extend(letter.escape_debug());
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

/// Rows of a table with their control characters escaped, but for the tabs and line feeds that lay
/// them out. Bytes that are not UTF-8 are kept, as a terminal may have the encoding that they are
/// in.
pub(crate) fn printable_rows(rows: &[u8]) -> Vec<u8> {
    const LAYOUT: [char; 2] = ['\t', '\n'];
    let mut escaped = Vec::with_capacity(rows.len());
    for chunk in rows.utf8_chunks() {
        for piece in chunk.valid().split_inclusive(LAYOUT) {
            let text = piece.trim_end_matches(LAYOUT);
            escaped.extend(printable(text).bytes());
            escaped.extend(piece[text.len()..].bytes());
        }
        escaped.extend(chunk.invalid());
    }
    escaped
}

/// Whether a cell starts with a character that may make a spreadsheet take it for a formula.
#[inline]
fn starts_with_operator(cell: &[u8]) -> bool {
    cell.first()
        .is_some_and(|first| b"=+-@\t\r".contains(first))
}

/// Whether a spreadsheet would run a cell as a formula. A signed number, such as `-5` or `-inf`, is
/// none.
#[inline]
pub(crate) fn starts_formula(cell: &[u8]) -> bool {
    starts_with_operator(cell)
        && !str::from_utf8(cell).is_ok_and(|text| text.parse::<f64>().is_ok())
}

/// An id as it is compared. A data frame with a gap in a column of numbers saves 7 as 7.0, and CSV
/// may have a `'` before a formula.
pub(crate) fn plain_id(field: &str) -> &str {
    let id = without_formula_mark(field.trim_ascii());
    &id[..whole_part(id.as_bytes()).len()]
}

/// A cell without the `'` that keeps a spreadsheet from running it.
pub(crate) fn without_formula_mark(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| starts_with_operator(rest.as_bytes()))
        .unwrap_or(cell)
}

/// A number of bytes, for people.
pub(crate) fn size(bytes: f64) -> String {
    match bytes {
        ..1e18 => bytesize::ByteSize(bytes as u64).to_string(),
        ..f64::INFINITY => format!("{bytes:.0e} bytes"),
        _ => "over 1e308 bytes".into(),
    }
}

/// A count and its noun, in the plural unless the count is 1.
pub(crate) fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A share from 0 to 1, for people. One failure among many is not rounded away.
pub(crate) fn percent(share: f64) -> String {
    let percent = if share < 1.0 {
        (100.0 * share).min(99.9)
    } else {
        100.0
    };
    format!("{percent:.1}%")
}
