//! Reads the cells and rows of one board, in any spelling.
//!
//! A *word* is the text of one cell, and a *hole* is a `.`, which marks a place with no cell. A
//! *flat* list has no rows, as in `1 2 3 0`. A *compact* board has a character for each cell, as in
//! `12/30`. The *named* blank is the word that the user has said the blank is written as. A tile's
//! *label* is its number as written, which differs from its number here if the tiles count from 0.

use std::sync::Arc;

use super::cell::{BLANK_WORDS, not_a_name, not_a_tile, not_a_tile_or_blank};
use super::compact::CompactBoard;
use super::is_square;
use super::words::{Class, HOLE, drawn_rows, is_in_word, words};
use crate::base::{Message, OptionName, message};
use crate::engine::puzzle::{Catalog, Puzzle, Shape, TileNames, Vocabulary};
use crate::read::scan::{NOT_A_NUMBER, is_blank_letter, tile};

/// The deepest nesting of brackets, in a board or in JSON.
pub(crate) const MAX_DEPTH: usize = 128;

/// NumPy puts at least this many tiles on a line before it breaks one.
const FULL_LINE: usize = 12;
/// A no-break space, which is copied from web pages, and a byte order mark, which files have in the
/// middle once they are joined. Each counts as a space.
const INVISIBLE: [char; 2] = ['\u{a0}', '\u{feff}'];
/// What stands in `tiles` for a word that may be the blank, until `find_blanks` makes it a 0.
const PENDING_BLANK: u32 = NOT_A_NUMBER;

/// A board as written, not yet checked against a puzzle. It is reused from board to board.
#[derive(Default)]
pub(crate) struct WrittenBoard {
    /// Once the board is read, the blank is 0 and the tiles count from 1, however it was written.
    pub(crate) tiles: Vec<u32>,
    /// How many tiles each row has, as [`Catalog::puzzle_for`] takes them.
    pub(crate) rows: Vec<usize>,
    /// Whether it has a `.` for no cell.
    pub(crate) has_holes: bool,
    /// Whether its blank was written as its count of cells, such as 9 on a 3x3 board.
    pub(crate) has_count_as_blank: bool,
    /// How the blank is written, if the user has said.
    named_blank: Option<Arc<str>>,
    /// What the tiles are called, if that is words. Each then becomes its number in the goal.
    pub(crate) names: Option<Arc<TileNames>>,
    /// Whether 0 was written for a tile, as it may be beside a named blank.
    counts_from_zero: bool,
    /// The last of the [`BLANK_WORDS`] that it has.
    blank_word: Option<&'static [u8]>,
}

impl WrittenBoard {
    pub(crate) fn new(vocabulary: Vocabulary) -> Self {
        Self {
            named_blank: vocabulary.blank,
            names: vocabulary.names,
            ..Self::default()
        }
    }

    /// Forgets the last board, but not its vocabulary.
    pub(crate) fn clear(&mut self) {
        self.tiles.clear();
        self.rows.clear();
        self.has_holes = false;
        self.blank_word = None;
        self.has_count_as_blank = false;
    }

    /// Reads a board from one field of a table, or from a field for each cell.
    #[inline(always)]
    pub(crate) fn read_fields(
        &mut self,
        mut fields: impl ExactSizeIterator<Item = impl AsRef<[u8]>>,
        catalog: &Catalog,
    ) -> Result<(), Message> {
        if fields.len() == 1
            && let Some(board) = fields.next()
        {
            return self.read_for(board.as_ref(), catalog);
        }
        self.clear();
        self.rows.push(fields.len());
        for cell in fields {
            self.push_word(cell.as_ref().trim_ascii())?;
        }
        self.find_blanks()
    }

    /// Reads a board of one of the catalog's puzzles.
    #[inline]
    pub(crate) fn read_for(&mut self, text: &[u8], catalog: &Catalog) -> Result<(), Message> {
        self.read(text, catalog.fixed().map(Puzzle::cells))?;
        if self.has_holes
            && let Ok(puzzle) = catalog.puzzle_for(&self.rows)
        {
            self.check_holes(text, puzzle.shape())?;
        }
        Ok(())
    }

    /// Reads a board in any spelling. `cells` is how many it should have, if that is known.
    #[inline]
    pub(crate) fn read(&mut self, text: &[u8], cells: Option<usize>) -> Result<(), Message> {
        // Nearly every board has a word for each cell, so that is tried first. Only if it fails, or
        // finds one word in each row, may the board be compact.
        let read_as_words = self.read_words(text);
        let is_one_word_a_row = self.tiles.len() == self.rows.len();
        if read_as_words.is_err() || is_one_word_a_row {
            if let Some(visible) = with_spaces_for_invisible(text) {
                return self.read(visible.as_bytes(), cells);
            }
            if self.names.is_none()
                && let Some(compact) = CompactBoard::of(text, self.named_blank.as_deref(), cells)
            {
                return self.read_compact(&compact, cells);
            }
        }
        read_as_words?;
        if self.rows.len() > 1 && self.is_wrapped(text) {
            return self.read(&on_one_line(text), cells);
        }
        // Semicolons end rows, unless they are all there is between cells.
        if is_one_word_a_row && text.contains(&b';') {
            self.rows = vec![self.tiles.len()];
        }
        // An empty second row tells a board of one row from a flat list.
        if self.rows.len() == 1 && is_marked_as_row(text) {
            self.rows.push(0);
        }
        if self.tiles.is_empty() {
            return Err("the board is empty".into());
        }
        Ok(())
    }

    /// Reads a word for each cell.
    #[inline(always)]
    pub(crate) fn read_words(&mut self, text: &[u8]) -> Result<(), Message> {
        self.clear();
        let mut at = 0;
        let mut open_brackets = 0_usize;
        let mut row_start = 0;
        let has_numbers = self.names.is_none();
        while let Some(&byte) = text.get(at) {
            // Most cells are one digit and a space.
            if has_numbers && byte.is_ascii_digit() && text.get(at + 1) == Some(&b' ') {
                self.tiles.push(u32::from(byte - b'0'));
                at += 2;
                continue;
            }
            let class = Class::of(byte);
            let start = at;
            at += 1;
            match class {
                Class::Word => {
                    let rest_of_word = text[at..].iter().take_while(|&&byte| is_in_word(byte));
                    at += rest_of_word.count();
                    match &text[start..at] {
                        [units @ b'0'..=b'9'] if has_numbers => {
                            self.tiles.push(u32::from(units - b'0'))
                        }
                        [tens @ b'0'..=b'9', units @ b'0'..=b'9'] if has_numbers => {
                            let number = (tens - b'0') * 10 + (units - b'0');
                            self.tiles.push(u32::from(number));
                        }
                        HOLE if self.named_blank.as_deref() != Some(".") => self.has_holes = true,
                        word => self.push_word(word)?,
                    }
                }
                Class::Gap => {}
                Class::Open if open_brackets == MAX_DEPTH => return Err(too_deep().into()),
                Class::Open => open_brackets += 1,
                Class::Close | Class::RowEnd => {
                    // Both end a row, and a bracket also closes one level.
                    open_brackets = open_brackets
                        .checked_sub(usize::from(class == Class::Close))
                        .ok_or("a bracket closes nothing")?;
                    self.end_row(&mut row_start);
                }
            }
        }
        self.end_row(&mut row_start);
        if open_brackets > 0 {
            return Err("a bracket is not closed".into());
        }
        self.find_blanks()
    }

    /// Makes a row of the tiles from `row_start` on, if there are any, and starts the next.
    #[inline(always)]
    fn end_row(&mut self, row_start: &mut usize) {
        let length = self.tiles.len() - *row_start;
        *row_start = self.tiles.len();
        if length > 0 {
            self.rows.push(length);
        }
    }

    /// Reads a character for each cell. `cells` is how many there should be, if that is known.
    fn read_compact(&mut self, board: &CompactBoard, cells: Option<usize>) -> Result<(), Message> {
        self.clear();
        self.rows.extend(board.rows().map(<[u8]>::len));
        for byte in board.characters() {
            match board.tile_of_letter(byte) {
                Some(tile) if !self.is_named_blank(&[byte]) => self.tiles.push(tile),
                _ => self.push_word(&[byte])?,
            }
        }
        // A spreadsheet takes the board for a number, and drops its leading zero. A board of
        // unknown size is taken to be 3x3.
        let is_one_short = self.rows == [cells.unwrap_or(9) - 1];
        if is_one_short && !self.tiles.contains(&0) && !self.tiles.contains(&PENDING_BLANK) {
            self.tiles.insert(0, 0);
            self.rows[0] += 1;
        }
        self.find_blanks()
    }

    /// Whether the rows just read are one list, whose lines were broken as NumPy prints them.
    #[inline]
    fn is_wrapped(&self, text: &[u8]) -> bool {
        let [first, inside @ .., last] = text.trim_ascii() else {
            return false;
        };
        if Class::of(*first) != Class::Open || Class::of(*last) != Class::Close {
            return false;
        }
        // Lines that were broken to fit a width are seldom all alike.
        let is_ragged = self.rows.iter().any(|&row| row != self.rows[0]);
        // A square may fill its last line: 12x12 comes as 8 lines of 18.
        let has_full_lines = self.rows[0] >= FULL_LINE && is_square(self.tiles.len());
        (is_ragged || has_full_lines)
            && inside.iter().all(|&byte| Class::of(byte) != Class::Open)
            && memchr::memchr2(b'\n', b'\r', inside).is_some()
    }

    /// Adds the cell that each word of a row names.
    pub(crate) fn push_words(&mut self, row: &[u8]) -> Result<(), Message> {
        for word in words(row) {
            self.push_word(word)?;
        }
        Ok(())
    }

    /// Adds the cell that a word names.
    #[inline]
    fn push_word(&mut self, word: &[u8]) -> Result<(), Message> {
        if let Some(names) = &self.names {
            let is_blank = TileNames::is_blank(word) || self.is_named_blank(word);
            let tile = if is_blank {
                Some(0)
            } else {
                names.number(word)
            };
            self.tiles.push(tile.ok_or_else(|| not_a_name(word))?);
            return Ok(());
        }
        let has_named_blank = self.named_blank.is_some();
        // Beside a named blank, 0 is a tile, so `x` must not become one.
        if has_named_blank && (self.is_named_blank(word) || is_blank_letter(word)) {
            self.tiles.push(PENDING_BLANK);
        } else if let Some(tile) = tile(word) {
            self.tiles.push(tile);
        } else if has_named_blank {
            return Err(not_a_tile(word));
        } else if let Some(known) = BLANK_WORDS.into_iter().find(|&known| known == word) {
            self.blank_word = Some(known);
            self.tiles.push(PENDING_BLANK);
        } else {
            return Err(not_a_tile_or_blank(word));
        }
        Ok(())
    }

    #[inline]
    fn is_named_blank(&self, word: &[u8]) -> bool {
        self.named_blank.as_deref().map(str::as_bytes) == Some(word)
    }

    /// Makes each blank a 0, once every cell has been added.
    #[inline(always)]
    pub(crate) fn find_blanks(&mut self) -> Result<(), Message> {
        if self.names.is_some() {
            return Ok(());
        }
        // With no early exit, the compiler compares a vector of tiles at a time.
        let has_zero = self
            .tiles
            .iter()
            .fold(false, |has_zero, &tile| has_zero | (tile == 0));
        if self.named_blank.is_some() {
            self.find_named_blanks(has_zero)
        } else if has_zero && self.blank_word.is_none() {
            Ok(())
        } else {
            self.find_lone_blank(has_zero)
        }
    }

    /// Makes each named blank a 0. If 0 was a tile, all the tiles move up by one to make room.
    fn find_named_blanks(&mut self, has_zero: bool) -> Result<(), Message> {
        let blank = self.named_blank.as_deref().unwrap_or_default();
        let blank_number = number_of_blank(blank);
        for tile in &mut self.tiles {
            if *tile == PENDING_BLANK || Some(*tile) == blank_number {
                *tile = 0;
            } else {
                *tile += u32::from(has_zero);
            }
        }
        self.counts_from_zero = has_zero;
        if !self.tiles.contains(&0) && !self.tiles.is_empty() {
            return Err(message!(
                "no cell is {blank:?}, which ",
                OptionName::Blank,
                " names"
            ));
        }
        Ok(())
    }

    /// Makes a 0 of the one cell that is a blank word, or else of the one that is the count of
    /// cells. A blank word is an error if the board has a 0 or another such word.
    fn find_lone_blank(&mut self, has_zero: bool) -> Result<(), Message> {
        let cells = self.tiles.len();
        let blank = match self.blank_word {
            Some(_) => PENDING_BLANK,
            None => cells as u32,
        };
        let mut blanks = self.tiles.iter_mut().filter(|tile| **tile == blank);
        if let Some(only) = blanks.next()
            && blanks.next().is_none()
            && !has_zero
            && cells > 1
        {
            *only = 0;
            self.has_count_as_blank = self.blank_word.is_none();
            return Ok(());
        }
        match self.blank_word {
            Some(word) => Err(not_a_tile_or_blank(word)),
            None => Ok(()),
        }
    }

    /// Refuses the `text` that has just been read if it marks holes where `shape` has none.
    pub(crate) fn check_holes(&self, text: &[u8], shape: &Shape) -> Result<(), Message> {
        if self.has_holes && !holes_fit(text, shape) {
            return Err(message!("the holes as written are not those of {shape}"));
        }
        Ok(())
    }

    /// Whether it is a board on some shape: it has at least four cells, from one to about half of
    /// them are blanks, and its tiles all differ and are below its count of cells.
    pub(crate) fn has_distinct_tiles(&self) -> bool {
        let cells = self.tiles.len();
        let mut tiles = self.tiles.clone();
        tiles.retain(|&tile| tile != 0);
        tiles.sort_unstable();
        cells >= 4
            && (cells / 2..cells).contains(&tiles.len())
            && tiles.windows(2).all(|pair| pair[0] != pair[1])
            && tiles.iter().all(|&tile| (tile as usize) < cells)
    }

    /// If the user has named the blank, gives the cells the labels that they were written with, and
    /// returns `puzzle` with those labels. Results then name the tiles as the file does.
    pub(crate) fn restore_labels(&mut self, puzzle: &Puzzle) -> Option<Puzzle> {
        if self.names.is_some() {
            return None;
        }
        let blank = self.named_blank.as_deref()?;
        let blank_label = number_of_blank(blank).unwrap_or(Puzzle::BLANK_AS_X);
        let label = |tile: u32| match tile {
            0 => blank_label,
            _ => tile - u32::from(self.counts_from_zero),
        };
        for tile in &mut self.tiles {
            *tile = label(*tile);
        }
        Some(puzzle.relabelled(label))
    }
}

/// The number that a named blank is written as, if it is one above 0.
fn number_of_blank(blank: &str) -> Option<u32> {
    tile(blank.as_bytes()).filter(|&number| number > 0)
}

/// The text with a space for each [`INVISIBLE`] character, if it has any.
#[inline]
fn with_spaces_for_invisible(text: &[u8]) -> Option<String> {
    let has_invisible = !text.is_ascii() && String::from_utf8_lossy(text).contains(INVISIBLE);
    has_invisible.then(|| with_plain_spaces(text))
}

/// The text with a space for each [`INVISIBLE`] character.
pub(crate) fn with_plain_spaces(text: &[u8]) -> String {
    String::from_utf8_lossy(text).replace(INVISIBLE, " ")
}

/// The text with a space for each line break.
fn on_one_line(text: &[u8]) -> Vec<u8> {
    let unbroken = |&byte: &u8| match byte {
        b'\n' | b'\r' => b' ',
        _ => byte,
    };
    text.iter().map(unbroken).collect()
}

/// Whether a board with no break between rows is written as one row, as `1 0 2 3/` and
/// `[[1, 0, 2, 3]]` are, and not as a flat list.
#[inline]
fn is_marked_as_row(text: &[u8]) -> bool {
    match text.trim_ascii() {
        [.., b'/'] => true,
        [b'[', inside @ ..] => inside.trim_ascii_start().starts_with(b"["),
        _ => false,
    }
}

/// Whether the tiles of each row that is drawn in full are in the shape's columns. Such a row has a
/// tile or a hole for every column. The board must have as many cells as the shape.
#[cold]
fn holes_fit(text: &[u8], shape: &Shape) -> bool {
    let mut shape_columns = (0..shape.cells()).map(|cell| shape.position(cell).1);
    for row in drawn_rows(text) {
        let is_drawn_in_full = row.len() == shape.cols();
        for column in (0..row.len()).filter(|&column| row[column] != HOLE) {
            let expected = shape_columns.next();
            if is_drawn_in_full && expected != Some(column) {
                return false;
            }
        }
    }
    true
}

/// Says that there are more than [`MAX_DEPTH`] open brackets.
pub(crate) fn too_deep() -> String {
    format!("brackets are nested beyond the limit of {MAX_DEPTH} levels")
}
