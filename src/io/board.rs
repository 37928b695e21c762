//! The ways that people write one board.

use super::scan::tile;
use crate::puzzle::{Catalog, Puzzle, PuzzleError, PuzzleErrorKind, Shape};
use crate::text::{quoted, whole_part};

/// The deepest nesting of brackets, in a board or in JSON.
pub(super) const MAX_DEPTH: usize = 128;

/// NumPy puts at least this many tiles on a line before it breaks one.
const FULL_LINE: usize = 12;
/// A no-break space and a byte order mark.
const INVISIBLE: [char; 2] = ['\u{a0}', '\u{feff}'];

/// A board as written, not yet checked against a puzzle. It is reused from board to board.
#[derive(Default)]
pub(super) struct WrittenBoard {
    pub(super) tiles: Vec<u32>,
    /// How many tiles each row has. One row is a flat list.
    pub(super) rows: Vec<usize>,
    /// Whether it has a `.` for no cell.
    pub(super) has_holes: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Word,
    Gap,
    RowEnd,
    Open,
    Close,
}

const CLASSES: [Class; 256] = {
    let mut classes = [Class::Word; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b',' | b'"' | b'\'' => Class::Gap,
            b'/' | b'|' | b';' | b'\n' | b'\r' => Class::RowEnd,
            b'[' | b'(' | b'{' => Class::Open,
            b']' | b')' | b'}' => Class::Close,
            _ => Class::Word,
        };
        byte += 1;
    }
    classes
};

#[inline(always)]
fn is_word(byte: u8) -> bool {
    CLASSES[usize::from(byte)] == Class::Word
}

/// The words of some text, but for the `.` that stands for no cell.
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !is_word(byte)).filter(|word| !matches!(*word, b"" | b"."))
}

/// `text` without the running index in front of its board, such as `12` or `12:`, if it has one.
pub(super) fn without_index(text: &[u8]) -> Option<&[u8]> {
    let text = text.trim_ascii_start();
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let rest = match &text[digits..] {
        [b'.', next, ..] if !next.is_ascii_whitespace() => return None,
        [b'.' | b':' | b')', rest @ ..] => rest,
        rest @ [b' ' | b'\t' | b',' | b';', ..] => rest,
        _ => return None,
    };
    (digits > 0).then_some(rest)
}

impl WrittenBoard {
    /// Reads a board of one of the catalog's puzzles.
    #[inline]
    pub(super) fn read_for(&mut self, text: &[u8], catalog: &Catalog) -> Result<(), String> {
        self.read(text, catalog.fixed().map(Puzzle::cells))?;
        let puzzle = self.has_holes.then(|| catalog.puzzle_for(&self.rows).ok()).flatten();
        puzzle.map_or(Ok(()), |puzzle| self.check_holes(text, puzzle.shape()))
    }

    /// Refuses the `text` that has just been read if it marks holes where `shape` has none.
    pub(super) fn check_holes(&self, text: &[u8], shape: &Shape) -> Result<(), String> {
        let is_wrong = self.has_holes && !holes_fit(text, shape);
        if is_wrong { Err(format!("the holes as written are not those of {shape}")) } else { Ok(()) }
    }

    /// Reads a board from one field of a table, or from a field for each cell.
    #[inline(always)]
    pub(super) fn read_fields(
        &mut self,
        mut fields: impl ExactSizeIterator<Item = impl AsRef<[u8]>>,
        catalog: &Catalog,
    ) -> Result<(), String> {
        if fields.len() == 1 {
            return fields.try_for_each(|field| self.read_for(field.as_ref(), catalog));
        }
        self.tiles.clear();
        self.rows.clear();
        self.rows.push(fields.len());
        for field in fields {
            let cell = field.as_ref().trim_ascii();
            self.tiles.push(tile(cell).ok_or_else(|| not_a_tile(cell))?);
        }
        Ok(())
    }

    /// Reads a board in any spelling. `cells` is how many it should have, if that is known.
    #[inline]
    pub(super) fn read(&mut self, text: &[u8], cells: Option<usize>) -> Result<(), String> {
        let read = self.read_words(text);
        let is_one_word_a_row = self.tiles.len() == self.rows.len();
        if read.is_err() || is_one_word_a_row {
            // Joined files have a BOM in the middle.
            if !text.is_ascii() && String::from_utf8_lossy(text).contains(INVISIBLE) {
                return self.read(String::from_utf8_lossy(text).replace(INVISIBLE, " ").as_bytes(), cells);
            }
            if self.read_digits(text, cells) {
                return Ok(());
            }
        }
        read?;
        if self.rows.len() > 1 && self.is_wrapped(text) {
            let unbroken = |&byte: &u8| if matches!(byte, b'\n' | b'\r') { b' ' } else { byte };
            return self.read(&Vec::from_iter(text.iter().map(unbroken)), cells);
        }
        // Semicolons end rows, unless they are all there is between cells.
        if is_one_word_a_row && text.contains(&b';') {
            self.rows = vec![self.tiles.len()];
        }
        if self.tiles.is_empty() { Err("the board is empty".into()) } else { Ok(()) }
    }

    /// Whether the rows just read are a list whose lines were broken to fit a page, as NumPy prints one.
    #[inline]
    fn is_wrapped(&self, text: &[u8]) -> bool {
        let class = |byte: &u8| CLASSES[usize::from(*byte)];
        let [first, inside @ .., last] = text.trim_ascii() else { return false };
        // A square may fill its last line: 12x12 comes as 8 lines of 18.
        let cells = self.tiles.len();
        let is_no_row =
            |&row: &usize| row != self.rows[0] || (row >= FULL_LINE && cells.isqrt().pow(2) == cells);
        (class(first), class(last)) == (Class::Open, Class::Close)
            && self.rows.iter().any(is_no_row)
            && inside.iter().all(|byte| class(byte) != Class::Open)
            && memchr::memchr2(b'\n', b'\r', inside).is_some()
    }

    /// Reads a word for each cell.
    #[inline(always)]
    pub(super) fn read_words(&mut self, text: &[u8]) -> Result<(), String> {
        self.tiles.clear();
        self.rows.clear();
        self.has_holes = false;
        let (mut at, mut depth, mut row_start) = (0, 0_usize, 0);
        while let Some(&byte) = text.get(at) {
            // Most cells are one digit and a space.
            if byte.is_ascii_digit() && text.get(at + 1) == Some(&b' ') {
                self.tiles.push(u32::from(byte - b'0'));
                at += 2;
                continue;
            }
            let class = CLASSES[usize::from(byte)];
            let start = at;
            at += 1;
            match class {
                Class::Word => {
                    at += text[at..].iter().take_while(|&&byte| is_word(byte)).count();
                    match &text[start..at] {
                        [units @ b'0'..=b'9'] => self.tiles.push(u32::from(units - b'0')),
                        [tens @ b'0'..=b'9', units @ b'0'..=b'9'] => {
                            self.tiles.push(u32::from((tens - b'0') * 10 + (units - b'0')))
                        }
                        b"." => self.has_holes = true,
                        word => self.tiles.push(tile(word).ok_or_else(|| not_a_tile(word))?),
                    }
                }
                Class::Gap => {}
                Class::Open if depth == MAX_DEPTH => return Err(too_deep()),
                Class::Open => depth += 1,
                Class::Close | Class::RowEnd => {
                    depth = depth
                        .checked_sub(usize::from(class == Class::Close))
                        .ok_or("a bracket closes nothing")?;
                    self.end_row(&mut row_start);
                }
            }
        }
        self.end_row(&mut row_start);
        if depth == 0 { Ok(()) } else { Err("a bracket is not closed".into()) }
    }

    #[inline(always)]
    fn end_row(&mut self, row_start: &mut usize) {
        let length = self.tiles.len() - std::mem::replace(row_start, self.tiles.len());
        self.rows.extend((length > 0).then_some(length));
    }

    /// Reads a digit for each cell, as in `123456780` or `123/456/780`, if the text is like that.
    fn read_digits(&mut self, text: &[u8], cells: Option<usize>) -> bool {
        let text = whole_part(text.trim_ascii());
        let text = text.strip_prefix(b"'").unwrap_or(text);
        let text = text.strip_prefix(b"\"").and_then(|text| text.strip_suffix(b"\"")).unwrap_or(text);
        let rows = || text.split(|&byte| byte == b'/');
        let is_cell = |byte: &u8| matches!(byte, b'0'..=b'9' | b'x' | b'X' | b'_');
        let is_digits = |row: &[u8]| !row.is_empty() && row.iter().all(is_cell);
        if !(3..=16).contains(&text.len())
            || !rows().all(is_digits)
            || rows().all(|row| row.len() == 1)
            || cells == Some(rows().count())
        {
            return false;
        }
        self.tiles.clear();
        self.tiles.extend(
            text.iter().filter(|byte| is_cell(byte)).map(|&byte| char::from(byte).to_digit(10).unwrap_or(0)),
        );
        self.rows.clear();
        self.rows.extend(rows().map(<[u8]>::len));
        // A spreadsheet takes the board for a number, and drops its leading zero.
        if self.rows == [cells.unwrap_or(9) - 1] && !self.tiles.contains(&0) {
            self.tiles.insert(0, 0);
            self.rows[0] += 1;
        }
        true
    }
}

/// The words of each row of a board, with `.` among them where there is no cell.
pub(super) fn drawn_rows(text: &[u8]) -> impl Iterator<Item = Vec<&[u8]>> {
    let rows = text.split(|&byte| matches!(CLASSES[usize::from(byte)], Class::RowEnd | Class::Close));
    rows.map(|row| Vec::from_iter(row.split(|&byte| !is_word(byte)).filter(|word| !word.is_empty())))
        .filter(|row| !row.is_empty())
}

/// Whether the tiles of each row that is drawn in full are in the shape's columns. The board must
/// have as many cells as the shape.
#[cold]
fn holes_fit(text: &[u8], shape: &Shape) -> bool {
    let mut columns = (0..shape.cells()).map(|cell| shape.position(cell).1);
    drawn_rows(text).all(|row| {
        let mut tiles = (0..row.len()).filter(|&col| row[col] != b".");
        tiles.all(|col| columns.next() == Some(col) || row.len() != shape.cols())
    })
}

/// Whether `good` cells out of `all` leave room for only a typo or two.
pub(super) fn are_most_cells(good: usize, all: usize) -> bool {
    all >= 4 && good >= all - all / 4
}

/// Whether text is a board, or would be one but for a typo or two.
pub(super) fn is_nearly_board(text: &[u8]) -> bool {
    // Larger numbers are more likely years than tiles.
    let tiles = words(text).filter_map(tile).filter(|&tile| tile < 1000).count();
    let others = words(text).filter(|word| tile(word).is_none()).count();
    // With a character for each cell, the digits must differ, which those of a date do not.
    let cells = words(text).flatten().count();
    let digits = (b'0'..=b'9').take(cells).filter(|digit| text.contains(digit)).count();
    let is_unspaced = !text.trim_ascii().contains(&b' ');
    tiles >= (2 * others).max(3) || (is_unspaced && are_most_cells(digits, cells))
}

/// The lengths of a board's rows and its tiles, which are the same for every spelling of it. Its rows may
/// be those of a drawing that the catalog does not have.
pub(crate) fn rows_and_tiles(text: &[u8], catalog: &Catalog) -> Option<(Vec<usize>, Vec<u32>)> {
    let mut written = WrittenBoard::default();
    written.read(text, catalog.fixed().map(Puzzle::cells)).ok()?;
    let rows = if written.rows.len() > 1 {
        written.rows
    } else {
        catalog.puzzle_for(&written.rows).ok()?.shape().row_lengths()
    };
    Some((rows, written.tiles))
}

pub(super) fn not_a_tile(word: &[u8]) -> String {
    if word.is_empty() {
        "a cell is empty: write a blank as 0".into()
    } else {
        format!("{} is not a tile", quoted(word))
    }
}

pub(super) fn too_deep() -> String {
    format!("brackets are nested beyond the limit of {MAX_DEPTH} levels")
}

/// Reads a board in any spelling that `lines` input takes. Returns its puzzle and its tiles, which
/// [`Boards::push`](crate::Boards::push) checks against the goal's.
pub fn parse_board(text: &str, catalog: &Catalog) -> Result<(Puzzle, Vec<u32>), PuzzleError> {
    let mut written = WrittenBoard::default();
    written
        .read_for(text.as_bytes(), catalog)
        .map_err(|cause| PuzzleError::new(PuzzleErrorKind::Board, cause))?;
    Ok((catalog.puzzle_for(&written.rows)?, written.tiles))
}
