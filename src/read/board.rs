//! The ways that people write one board.

use std::sync::Arc;

use super::scan::{NOT_A_NUMBER, tile};
use crate::base::text::{quoted, whole_part};
use crate::base::{PuzzleError, PuzzleErrorKind};
use crate::engine::puzzle::{Catalog, Puzzle, Shape};

/// The deepest nesting of brackets, in a board or in JSON.
pub(super) const MAX_DEPTH: usize = 128;

/// NumPy puts at least this many tiles on a line before it breaks one.
const FULL_LINE: usize = 12;
/// A no-break space and a byte order mark.
const INVISIBLE: [char; 2] = ['\u{a0}', '\u{feff}'];
/// The words that are a board's blank if it has no 0, and just one of them.
const BLANK_WORDS: [&[u8]; 7] = [b"-1", b"-", b"__", b"*", b"B", b"null", b"None"];
/// What stands for a blank that is no number, until the whole board has been read.
const MARKED: u32 = NOT_A_NUMBER;

/// A board as written, not yet checked against a puzzle. It is reused from board to board.
#[derive(Default)]
pub(super) struct WrittenBoard {
    pub(super) tiles: Vec<u32>,
    /// How many tiles each row has, as [`Catalog::puzzle_for`] takes them.
    pub(super) rows: Vec<usize>,
    /// Whether it has a `.` for no cell.
    pub(super) has_holes: bool,
    /// The blank that the user has named, and whether the board's tiles then count from 0. Once it is read,
    /// `tiles` has 0 for the blank and counts from 1 all the same.
    mark: Option<Arc<str>>,
    counts_from_zero: bool,
    /// The last of the [`BLANK_WORDS`] that it has.
    blank_word: Option<&'static [u8]>,
    /// Whether its blank was written as its count of cells.
    pub(super) has_count_as_blank: bool,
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
    drawn_cells(text).filter(|&word| word != b".")
}

/// The words of some text, with `.` among them where there is no cell.
pub(super) fn drawn_cells(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !is_word(byte))
        .filter(|word| !word.is_empty())
}

/// The lengths of the rows of a board whose size is stated, as [`Catalog::puzzle_for`] takes them.
pub(super) fn rows_of_size(height: usize, width: usize) -> Vec<usize> {
    if height == 1 {
        vec![width, 0]
    } else {
        vec![width; height]
    }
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

/// `text` without a number that follows its board after a space, if it has one.
pub(super) fn without_last_number(text: &[u8]) -> Option<&[u8]> {
    let text = text.trim_ascii_end();
    let board =
        text[..text.iter().rposition(|byte| !byte.is_ascii_digit())? + 1].strip_suffix(b" ")?;
    // After a comma or a semicolon, the number is a column of a table.
    (!matches!(board.trim_ascii_end().last()?, b',' | b';')).then_some(board)
}

/// Whether a board with no break between rows is written as one row, as `1 0 2 3/` and `[[1, 0, 2, 3]]` are, and
/// not as a flat list.
#[inline]
fn is_marked_as_row(text: &[u8]) -> bool {
    match text.trim_ascii() {
        [.., b'/'] => true,
        [b'[', inside @ ..] => inside.trim_ascii_start().starts_with(b"["),
        _ => false,
    }
}

/// Whether a word may be a cell of a board whose blank is written in any usual way, or as `mark`.
pub(super) fn may_be_cell(word: &[u8], mark: Option<&Arc<str>>) -> bool {
    tile(word).is_some()
        || BLANK_WORDS.contains(&word)
        || mark.is_some_and(|mark| mark.as_bytes() == word)
}

impl WrittenBoard {
    /// For boards whose blank is `mark`, if there is one.
    pub(super) fn new(mark: Option<&Arc<str>>) -> Self {
        Self {
            mark: mark.cloned(),
            ..Self::default()
        }
    }

    pub(super) fn clear(&mut self) {
        self.tiles.clear();
        self.rows.clear();
        (self.has_holes, self.blank_word, self.has_count_as_blank) = (false, None, false);
    }

    /// Adds the cell that a word names.
    #[inline]
    pub(super) fn push_word(&mut self, word: &[u8]) -> Result<(), String> {
        let cell = match (&self.mark, tile(word)) {
            (Some(mark), _) if word == mark.as_bytes() || matches!(word, b"x" | b"X" | b"_") => {
                MARKED
            }
            (_, Some(tile)) => tile,
            (Some(_), None) => return Err(not_a_tile(word)),
            (None, None) => {
                let known = BLANK_WORDS.into_iter().find(|&known| known == word);
                self.blank_word = Some(known.ok_or_else(|| not_a_tile_or_blank(word))?);
                MARKED
            }
        };
        self.tiles.push(cell);
        Ok(())
    }

    /// Adds the cell that each word of a row names.
    pub(super) fn push_words(&mut self, row: &[u8]) -> Result<(), String> {
        words(row).try_for_each(|word| self.push_word(word))
    }

    /// Makes each blank a 0, once every cell has been added.
    #[inline(always)]
    pub(super) fn find_blanks(&mut self) -> Result<(), String> {
        let has_zero = self
            .tiles
            .iter()
            .fold(false, |has_zero, &tile| has_zero | (tile == 0));
        if has_zero && self.mark.is_none() && self.blank_word.is_none() {
            return Ok(());
        }
        self.find_other_blanks(has_zero)
    }

    fn find_other_blanks(&mut self, has_zero: bool) -> Result<(), String> {
        if let Some(mark) = &self.mark {
            let number = tile(mark.as_bytes()).filter(|&number| number > 0);
            for tile in &mut self.tiles {
                *tile = if *tile == MARKED || Some(*tile) == number {
                    0
                } else {
                    *tile + u32::from(has_zero)
                };
            }
            self.counts_from_zero = has_zero;
            let is_found = self.tiles.contains(&0) || self.tiles.is_empty();
            return if is_found {
                Ok(())
            } else {
                Err(format!("no cell is {mark:?}, which --blank names"))
            };
        }
        let cells = self.tiles.len();
        let blank = if self.blank_word.is_some() {
            MARKED
        } else {
            cells as u32
        };
        let mut blanks = self.tiles.iter_mut().filter(|tile| **tile == blank);
        match (blanks.next(), blanks.next(), self.blank_word) {
            (Some(only), None, _) if !has_zero && cells > 1 => {
                (*only, self.has_count_as_blank) = (0, blank != MARKED)
            }
            (_, _, Some(word)) => return Err(not_a_tile_or_blank(word)),
            _ => {}
        }
        Ok(())
    }

    /// Whether it has at least four cells, a blank, and no tile twice. That makes it a board on some shape.
    pub(super) fn has_distinct_tiles(&self) -> bool {
        let mut tiles = Vec::from_iter(self.tiles.iter().filter(|&&tile| tile != 0));
        let count = tiles.len();
        tiles.sort_unstable();
        tiles.dedup();
        let cells = self.tiles.len();
        let are_small = tiles
            .last()
            .is_some_and(|&&highest| (highest as usize) < cells);
        cells >= 4 && tiles.len() == count && (cells / 2..cells).contains(&count) && are_small
    }

    /// If the user has named the blank, gives the cells the labels that they were written with, and returns
    /// `puzzle` with those labels. Results then name the tiles as the file does.
    pub(super) fn restore_labels(&mut self, puzzle: &Puzzle) -> Option<Puzzle> {
        let blank = tile(self.mark.as_ref()?.as_bytes()).filter(|&number| number > 0);
        let label = |tile: u32| match tile {
            0 => blank.unwrap_or(Puzzle::BLANK_AS_X),
            _ => tile - u32::from(self.counts_from_zero),
        };
        self.tiles.iter_mut().for_each(|tile| *tile = label(*tile));
        Some(puzzle.relabelled(label))
    }

    /// Reads a board of one of the catalog's puzzles.
    #[inline]
    pub(super) fn read_for(&mut self, text: &[u8], catalog: &Catalog) -> Result<(), String> {
        self.read(text, catalog.fixed().map(Puzzle::cells))?;
        let puzzle = self
            .has_holes
            .then(|| catalog.puzzle_for(&self.rows).ok())
            .flatten();
        puzzle.map_or(Ok(()), |puzzle| self.check_holes(text, puzzle.shape()))
    }

    /// Refuses the `text` that has just been read if it marks holes where `shape` has none.
    pub(super) fn check_holes(&self, text: &[u8], shape: &Shape) -> Result<(), String> {
        let is_wrong = self.has_holes && !holes_fit(text, shape);
        if is_wrong {
            Err(format!("the holes as written are not those of {shape}"))
        } else {
            Ok(())
        }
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
        self.clear();
        self.rows.push(fields.len());
        fields.try_for_each(|field| self.push_word(field.as_ref().trim_ascii()))?;
        self.find_blanks()
    }

    /// Reads a board in any spelling. `cells` is how many it should have, if that is known.
    #[inline]
    pub(super) fn read(&mut self, text: &[u8], cells: Option<usize>) -> Result<(), String> {
        let read = self.read_words(text);
        let is_one_word_a_row = self.tiles.len() == self.rows.len();
        if read.is_err() || is_one_word_a_row {
            // Joined files have a BOM in the middle.
            if !text.is_ascii() && String::from_utf8_lossy(text).contains(INVISIBLE) {
                return self.read(
                    String::from_utf8_lossy(text)
                        .replace(INVISIBLE, " ")
                        .as_bytes(),
                    cells,
                );
            }
            if let Some(read) = self.read_characters(text, cells) {
                return read;
            }
        }
        read?;
        if self.rows.len() > 1 && self.is_wrapped(text) {
            let unbroken = |&byte: &u8| {
                if matches!(byte, b'\n' | b'\r') {
                    b' '
                } else {
                    byte
                }
            };
            return self.read(&Vec::from_iter(text.iter().map(unbroken)), cells);
        }
        // Semicolons end rows, unless they are all there is between cells.
        if is_one_word_a_row && text.contains(&b';') {
            self.rows = vec![self.tiles.len()];
        }
        if self.rows.len() == 1 && is_marked_as_row(text) {
            self.rows.push(0);
        }
        if self.tiles.is_empty() {
            Err("the board is empty".into())
        } else {
            Ok(())
        }
    }

    /// Whether the rows just read are a list whose lines were broken to fit a page, as NumPy prints one.
    #[inline]
    fn is_wrapped(&self, text: &[u8]) -> bool {
        let class = |byte: &u8| CLASSES[usize::from(*byte)];
        let [first, inside @ .., last] = text.trim_ascii() else {
            return false;
        };
        // A square may fill its last line: 12x12 comes as 8 lines of 18.
        let cells = self.tiles.len();
        let is_no_row = |&row: &usize| {
            row != self.rows[0] || (row >= FULL_LINE && cells.isqrt().pow(2) == cells)
        };
        (class(first), class(last)) == (Class::Open, Class::Close)
            && self.rows.iter().any(is_no_row)
            && inside.iter().all(|byte| class(byte) != Class::Open)
            && memchr::memchr2(b'\n', b'\r', inside).is_some()
    }

    /// Reads a word for each cell.
    #[inline(always)]
    pub(super) fn read_words(&mut self, text: &[u8]) -> Result<(), String> {
        self.clear();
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
                        [tens @ b'0'..=b'9', units @ b'0'..=b'9'] => self
                            .tiles
                            .push(u32::from((tens - b'0') * 10 + (units - b'0'))),
                        b"." if self.mark.as_deref() != Some(".") => self.has_holes = true,
                        word => self.push_word(word)?,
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
        if depth == 0 {
            self.find_blanks()
        } else {
            Err("a bracket is not closed".into())
        }
    }

    #[inline(always)]
    fn end_row(&mut self, row_start: &mut usize) {
        let length = self.tiles.len() - std::mem::replace(row_start, self.tiles.len());
        self.rows.extend((length > 0).then_some(length));
    }

    /// Reads a character for each cell, as in `123/456/780` or `123456789abcde0f`, if the text is like that.
    fn read_characters(&mut self, text: &[u8], cells: Option<usize>) -> Option<Result<(), String>> {
        let text = whole_part(text.trim_ascii());
        let text = text.strip_prefix(b"'").unwrap_or(text);
        let text = text
            .strip_prefix(b"\"")
            .and_then(|text| text.strip_suffix(b"\""))
            .unwrap_or(text);
        let rows = || text.split(|&byte| matches!(byte, b'/' | b'\n'));
        let characters = || rows().flatten().copied();
        let count = (3..=48)
            .contains(&text.len())
            .then(|| characters().count() as u32)?;
        // A letter is a tile only on a board that is large enough to have it.
        let letter = |byte: u8| {
            char::from(byte)
                .to_digit(36)
                .filter(|tile| (10..=count).contains(tile))
        };
        let is_cell = |byte: u8| {
            let is_mark = self
                .mark
                .as_ref()
                .map_or(b"-*B".contains(&byte), |mark| mark.as_bytes() == [byte]);
            letter(byte).is_some() || tile(&[byte]).is_some() || is_mark
        };
        // Words and hashes repeat their letters, and boards do not.
        let letters = || characters().filter_map(letter);
        let is_board = match letters()
            .fold(0_u64, |seen, tile| seen | 1 << tile)
            .count_ones() as usize
        {
            0 => text.len() <= 16,
            distinct => {
                distinct + 1 >= letters().count()
                    && are_most_cells(9 + distinct + 1, count as usize)
            }
        };
        if !is_board
            || !characters().all(is_cell)
            || rows().any(<[u8]>::is_empty)
            || rows().all(|row| row.len() == 1)
            || cells == Some(rows().count())
        {
            return None;
        }
        self.clear();
        self.rows.extend(rows().map(<[u8]>::len));
        for byte in characters() {
            match letter(byte).filter(|_| {
                self.mark
                    .as_ref()
                    .is_none_or(|mark| mark.as_bytes() != [byte])
            }) {
                Some(tile) => self.tiles.push(tile),
                None => self.push_word(&[byte]).ok()?,
            }
        }
        // A spreadsheet takes the board for a number, and drops its leading zero.
        let lacks_zero = !self.tiles.contains(&0) && self.blank_word.is_none();
        if self.rows == [cells.unwrap_or(9) - 1] && lacks_zero && !self.tiles.contains(&MARKED) {
            self.tiles.insert(0, 0);
            self.rows[0] += 1;
        }
        Some(self.find_blanks())
    }
}

/// The words of each row of a board, with `.` among them where there is no cell.
pub(super) fn drawn_rows(text: &[u8]) -> impl Iterator<Item = Vec<&[u8]>> {
    let rows =
        text.split(|&byte| matches!(CLASSES[usize::from(byte)], Class::RowEnd | Class::Close));
    rows.map(|row| Vec::from_iter(drawn_cells(row)))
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
    let tiles = words(text)
        .filter_map(tile)
        .filter(|&tile| tile < 1000)
        .count();
    let others = words(text).filter(|word| tile(word).is_none()).count();
    // With a character for each cell, the digits must differ, which those of a date do not.
    let cells = words(text).flatten().count();
    let digits = (b'0'..=b'9')
        .take(cells)
        .filter(|digit| text.contains(digit))
        .count();
    let is_unspaced = !text.trim_ascii().contains(&b' ');
    tiles >= (2 * others).max(3) || (is_unspaced && are_most_cells(digits, cells))
}

/// Whether a word is nearly a board of 3x3 or more, with a character for each cell. Eight are enough, as a
/// spreadsheet drops a leading zero.
pub(super) fn is_compact_board(word: &[u8]) -> bool {
    word.len() >= 8 && is_nearly_board(word)
}

/// The lengths of a board's rows and its tiles, which are the same for every spelling of it. Its rows may
/// be those of a drawing that the catalog does not have.
pub(crate) fn rows_and_tiles(text: &[u8], catalog: &Catalog) -> Option<(Vec<usize>, Vec<u32>)> {
    let mut written = WrittenBoard::new(catalog.blank());
    written
        .read(text, catalog.fixed().map(Puzzle::cells))
        .ok()?;
    if let (Some(_), Ok(puzzle)) = (catalog.blank(), catalog.puzzle_for(&written.rows)) {
        written.restore_labels(&puzzle);
    }
    let rows = if written.rows.len() > 1 {
        written
            .rows
            .into_iter()
            .filter(|&width| width > 0)
            .collect()
    } else {
        catalog
            .puzzle_for(&written.rows)
            .ok()?
            .shape()
            .row_lengths()
    };
    Some((rows, written.tiles))
}

/// Whether text is a board that is written with no rows.
pub(crate) fn is_flat(text: &[u8], catalog: &Catalog) -> bool {
    let mut written = WrittenBoard::new(catalog.blank());
    written.read(text, None).is_ok() && written.rows.len() == 1
}

pub(super) fn not_a_tile(word: &[u8]) -> String {
    if word.is_empty() {
        "a cell is empty: write a blank as 0".into()
    } else {
        format!("{} is not a tile", quoted(word))
    }
}

/// The same, for a format in which the user may name the blank.
fn not_a_tile_or_blank(word: &[u8]) -> String {
    let may_be_mark = !word.is_empty() && word.len() <= 5 && !word.iter().any(u8::is_ascii_digit);
    not_a_tile(word)
        + if may_be_mark {
            "; if it is the blank, name it with --blank"
        } else {
            ""
        }
}

pub(super) fn too_deep() -> String {
    format!("brackets are nested beyond the limit of {MAX_DEPTH} levels")
}

/// Reads a board in any spelling that `lines` input takes. Returns its puzzle and its tiles, which
/// [`Boards::push`](crate::Boards::push) checks against the goal's.
pub fn parse_board(text: &str, catalog: &Catalog) -> Result<(Puzzle, Vec<u32>), PuzzleError> {
    let mut written = WrittenBoard::new(catalog.blank());
    written
        .read_for(text.as_bytes(), catalog)
        .map_err(|cause| PuzzleError::new(PuzzleErrorKind::Board, cause))?;
    let puzzle = catalog.puzzle_for(&written.rows)?;
    Ok((
        written.restore_labels(&puzzle).unwrap_or(puzzle),
        written.tiles,
    ))
}
