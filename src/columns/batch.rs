//! The record batch: some rows of a table, held a column at a time.

use std::io::Write;
use std::ops::Range;

use crate::base::digits::write_number;
use crate::engine::puzzle::Puzzle;

/// About how many bytes a number or a category takes as text.
const TYPICAL_CELL_BYTES: usize = 10;

/// Some rows of a table, as named columns of the same length.
#[derive(Clone, Debug, Default)]
pub struct RecordBatch {
    names: Vec<String>,
    columns: Vec<Values>,
}

impl RecordBatch {
    /// Adds a column after the others.
    ///
    /// # Panics
    /// If its length is not theirs.
    pub fn push(&mut self, name: impl Into<String>, values: Values) {
        assert!(
            self.columns.is_empty() || values.len() == self.rows(),
            "the columns differ in length"
        );
        self.names.push(name.into());
        self.columns.push(values);
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, Values::len)
    }

    /// The first column with this name.
    pub fn column(&self, name: &str) -> Option<&Values> {
        let place = self.names.iter().position(|other| other == name)?;
        Some(&self.columns[place])
    }

    /// Each column, with its name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Values)> {
        self.names.iter().map(String::as_str).zip(&self.columns)
    }

    /// Adds the rows of `more`, which must have the same columns. A batch that has no columns yet
    /// becomes `more`.
    pub(crate) fn append(&mut self, more: Self) {
        if self.columns.is_empty() {
            *self = more;
            return;
        }
        for (column, more) in self.columns.iter_mut().zip(more.columns) {
            column.append(more);
        }
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }

    pub(crate) fn values(&self) -> &[Values] {
        &self.columns
    }
}

impl<N: Into<String>> FromIterator<(N, Values)> for RecordBatch {
    fn from_iter<I: IntoIterator<Item = (N, Values)>>(columns: I) -> Self {
        let mut batch = Self::default();
        for (name, values) in columns {
            batch.push(name, values);
        }
        batch
    }
}

/// One column of a [`RecordBatch`]. A cell that does not apply is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Values {
    /// Whole numbers.
    Integers(Vec<Option<u64>>),
    /// Whole numbers that may not fit 64 bits, such as counts of solutions.
    LargeIntegers(Vec<Option<u128>>),
    /// Numbers with fractions, such as seconds.
    Floats(Vec<Option<f64>>),
    /// A word from a short list, such as a status.
    #[non_exhaustive]
    Categories {
        /// The words.
        names: &'static [&'static str],
        /// Each row's place in `names`.
        codes: Vec<u8>,
    },
    /// Text.
    Texts(Texts),
    /// So many cells that are all empty, and have no type.
    Empty(usize),
}

impl Values {
    #[inline(always)]
    pub(crate) fn integers<T: Into<u64>>(cells: impl Iterator<Item = Option<T>>) -> Self {
        Self::Integers(cells.map(|cell| cell.map(Into::into)).collect())
    }

    /// Text that slidemill spells, such as shapes. `write` appends a row's cell, or returns `None`.
    #[inline(always)]
    pub(crate) fn spelled<T>(
        rows: impl ExactSizeIterator<Item = T>,
        write: impl FnMut(T, &mut Vec<u8>) -> Option<()>,
    ) -> Self {
        Self::Texts(Texts::build(TextKind::Plain, rows, write))
    }

    /// [`Self::spelled`] for text that has the tiles of some `puzzles` in it.
    #[inline(always)]
    pub(crate) fn of_tiles<T>(
        puzzles: &[Puzzle],
        rows: impl ExactSizeIterator<Item = T>,
        write: impl FnMut(T, &mut Vec<u8>) -> Option<()>,
    ) -> Self {
        Self::Texts(Texts::build(TextKind::of_tiles(puzzles), rows, write))
    }

    /// Text from a user. In CSV it gets a leading `'` if a spreadsheet would run it as a formula.
    pub fn user_texts(cells: impl IntoIterator<Item = Option<impl AsRef<str>>>) -> Self {
        Self::Texts(Texts::build(TextKind::Escaped, cells, |cell, out| {
            out.extend_from_slice(cell?.as_ref().as_bytes());
            Some(())
        }))
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Integers(cells) => cells.len(),
            Self::LargeIntegers(cells) => cells.len(),
            Self::Floats(cells) => cells.len(),
            Self::Categories { codes, .. } => codes.len(),
            Self::Texts(texts) => texts.len(),
            Self::Empty(rows) => *rows,
        }
    }

    fn append(&mut self, more: Self) {
        match (self, more) {
            (Self::Integers(cells), Self::Integers(more)) => cells.extend(more),
            (Self::LargeIntegers(cells), Self::LargeIntegers(more)) => cells.extend(more),
            (Self::Floats(cells), Self::Floats(more)) => cells.extend(more),
            (Self::Categories { codes, .. }, Self::Categories { codes: more, .. }) => {
                codes.extend(more)
            }
            (Self::Texts(texts), Self::Texts(more)) => texts.append(more),
            _ => unreachable!("a result column has the same type in every batch"),
        }
    }

    /// Writes a cell as it is, with no quotes. For an empty cell it writes nothing.
    pub(crate) fn write_cell(&self, row: usize, out: &mut Vec<u8>) {
        match self {
            Self::Texts(texts) => out.extend_from_slice(texts.bytes(row).unwrap_or_default()),
            Self::Categories { names, codes } => {
                out.extend_from_slice(names[usize::from(codes[row])].as_bytes());
            }
            numbers => {
                numbers.write_number(row, out);
            }
        }
    }

    /// Writes a cell of a column of numbers. Returns `None` if the cell is empty.
    #[inline(always)]
    pub(crate) fn write_number(&self, row: usize, out: &mut Vec<u8>) -> Option<()> {
        match self {
            Self::Integers(numbers) => {
                write_number(numbers[row]?, out);
                Some(())
            }
            Self::LargeIntegers(numbers) => write!(out, "{}", numbers[row]?).ok(),
            Self::Floats(numbers) => write!(out, "{:.6}", numbers[row]?).ok(),
            Self::Categories { .. } | Self::Texts(_) | Self::Empty(_) => None,
        }
    }

    /// About how many bytes the column takes as text.
    pub(crate) fn text_bytes(&self) -> usize {
        match self {
            Self::Texts(texts) => texts.text_bytes(),
            _ => TYPICAL_CELL_BYTES * self.len(),
        }
    }
}

/// What a writer must do to keep text as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextKind {
    /// Digits, letters, spaces and `/`, which no format quotes or escapes.
    Plain,
    /// A field of CSV, which is quoted if need be and is otherwise unchanged.
    Verbatim,
    /// Other text from the user, which must also not start a formula in CSV.
    Escaped,
    /// A JSON value as it was written.
    Json,
}

impl TextKind {
    /// The kind of text that has the tiles of some `puzzles` in it. Their names are the user's.
    pub(super) fn of_tiles(puzzles: &[Puzzle]) -> Self {
        if puzzles.iter().any(|puzzle| puzzle.names().is_some()) {
            Self::Escaped
        } else {
            Self::Plain
        }
    }
}

/// A column of text, held in one buffer.
#[derive(Clone, Debug)]
pub struct Texts {
    kind: TextKind,
    bytes: Vec<u8>,
    /// Where each cell is in `bytes`, or [`NO_CELL`].
    cells: Vec<Range<usize>>,
}

/// The place of a cell that is empty. It is outside any buffer, so looking it up finds nothing.
const NO_CELL: Range<usize> = usize::MAX..usize::MAX;

impl Texts {
    /// A cell for each of `rows`. `write` appends the cell's text, or returns `None` if it has
    /// none.
    #[inline(always)]
    pub(crate) fn build<T>(
        kind: TextKind,
        rows: impl IntoIterator<Item = T>,
        mut write: impl FnMut(T, &mut Vec<u8>) -> Option<()>,
    ) -> Self {
        let rows = rows.into_iter();
        let count = rows.size_hint().0;
        let mut bytes = Vec::with_capacity(32 * count);
        let mut cells = Vec::with_capacity(count);
        for row in rows {
            let start = bytes.len();
            let cell = match write(row, &mut bytes) {
                Some(()) => start..bytes.len(),
                None => NO_CELL,
            };
            cells.push(cell);
        }
        Self { kind, bytes, cells }
    }

    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    fn append(&mut self, more: Self) {
        // A column of boards is plain in one batch, and escaped in another that has the text of an
        // invalid board. Plain text is written the same in either kind, so the other kind wins.
        if self.kind == TextKind::Plain {
            self.kind = more.kind;
        }
        let offset = self.bytes.len();
        self.bytes.extend(more.bytes);
        for cell in more.cells {
            if cell == NO_CELL {
                self.cells.push(NO_CELL);
            } else {
                self.cells.push(cell.start + offset..cell.end + offset);
            }
        }
    }

    /// Each cell as a string, or `None` where it is empty.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<String>> {
        (0..self.len()).map(|row| {
            let cell = self.bytes(row)?;
            Some(String::from_utf8_lossy(cell).into_owned())
        })
    }

    /// How many bytes its cells have together.
    pub(crate) fn text_bytes(&self) -> usize {
        self.bytes.len()
    }

    #[inline(always)]
    pub(crate) fn kind(&self) -> TextKind {
        self.kind
    }

    /// A cell as it is stored, or `None` if it is empty.
    #[inline(always)]
    pub(crate) fn bytes(&self, row: usize) -> Option<&[u8]> {
        self.bytes.get(self.cells[row].clone())
    }
}
