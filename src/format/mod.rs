//! Bytes to cases, and answers to bytes.
//!
//! Reading has two halves. A [`Reader`] *cuts* text after its last whole case, which is quick and
//! done in order by one thread. It then *parses* each cut on whichever worker is free.

mod board;
mod board_columns;
mod cases;
mod cells;
mod delimited;
mod detect;
mod grid;
mod header;
mod jsonl;
mod judge;
mod lines;
mod scan;
mod sheet;
mod snippet;
mod tokens;

use std::ops::Range;

pub use board::parse_board;
pub(crate) use board_columns::{board_columns, find_column, plain_name};
pub(crate) use cases::{Cases, Pick};
pub(crate) use cells::{Columns, Row, defused, write_number};
pub(crate) use delimited::{check_width, csv_records, for_each_record};
pub(crate) use detect::{Extent, Hints, Layout, detect};
pub(crate) use header::DELIMITERS;
pub(crate) use jsonl::{Object, json_text};
pub(crate) use lines::{is_filler, uncommented};
pub(crate) use scan::{count_lines, lines, quoted, whole_part};
pub use sheet::Column;
pub(crate) use sheet::Sheet;

/// The longest line or record, outside the judge formats and `grid`.
pub(crate) const MAX_RECORD: usize = 16 << 20;

/// Defines an enum whose variants have names on the command line.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident, $what:literal { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            pub(crate) const NAMES: &[&str] = &[$($text),*];

            /// Its name on the command line, which it also parses from.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                match name.trim().to_ascii_lowercase().as_str() {
                    $($text => Ok(Self::$variant),)*
                    _ => Err($crate::Error::Usage(format!("{name:?} is no {}: choose from {}", $what, Self::NAMES.join(", ")))),
                }
            }
        }
    };
}
pub(crate) use named_enum;

named_enum! {
    /// A format of cases. `docs/formats.md` describes each.
    Format, "input format" {
        /// A count, then eleven-puzzle boards.
        Hdu3095 = "hdu3095",
        /// Eleven-puzzle boards, then `-1`.
        Aoj0190 = "aoj0190",
        /// A count, then 3x3 boards to find the most distant of.
        Uva10085 = "uva10085",
        /// Square boards, each after its side, then `0`.
        Hdu3600 = "hdu3600",
        /// A count, then 4x4 boards.
        Uva10181 = "uva10181",
        /// 3x3 boards, with `x` for the blank.
        Poj1077 = "poj1077",
        /// A count, then boards as in [`Self::Poj1077`].
        Uva652 = "uva652",
        /// Rows of numbers, with or without a size line.
        Grid = "grid",
        /// A board on each line.
        Lines = "lines",
        /// A table with a column of boards, or a column for each cell.
        Csv = "csv",
        /// A JSON object on each line.
        Jsonl = "jsonl",
    }
}

named_enum! {
    /// A format of results.
    Output, "output format" {
        /// A header, then a row for each case.
        Csv = "csv",
        /// A JSON object for each case.
        Jsonl = "jsonl",
        /// The exact text that the input's judge expects.
        Judge = "judge",
    }
}

named_enum! {
    /// A question to ask of each case.
    Job, "job" {
        /// The fewest steps to the goal.
        Solve = "solve",
        /// A most distant board, and the way there.
        Farthest = "farthest",
        /// Whether the goal can be reached.
        Solvable = "solvable",
    }
}

/// The whole cases at the start of some text.
#[derive(Default)]
pub(crate) struct Cut {
    /// How many bytes they take, and how many they are.
    pub(crate) length: usize,
    pub(crate) cases: usize,
    /// Where each is, for formats that need more than counting to tell.
    spans: Vec<Range<usize>>,
    /// How many of them come before the format's end mark, if that is here.
    pub(crate) end_mark: Option<usize>,
}

impl Cut {
    fn of_spans(spans: Vec<Range<usize>>, length: usize) -> Self {
        Self { length, cases: spans.len(), spans, end_mark: None }
    }
}

/// A fault that spoils all the text from `offset` on.
#[derive(Debug)]
pub(crate) struct Flaw {
    pub(crate) offset: usize,
    pub(crate) cause: String,
}

impl Flaw {
    pub(crate) fn at(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into() }
    }

    /// The error, given the `text` that it is in and the line which that starts on.
    pub(crate) fn into_error(self, file: &str, text: &[u8], first_line: u64) -> crate::Error {
        let line = first_line + count_lines(&text[..self.offset]);
        crate::Error::Input { file: file.into(), line, cause: self.cause }
    }

    /// Refuses a line or record that is over the limit.
    fn check_length(record: &Range<usize>) -> Result<(), Self> {
        if record.len() <= MAX_RECORD {
            return Ok(());
        }
        Err(Self::at(record.start, "a line or record is over the limit of 16 MiB"))
    }
}

pub(crate) trait Reader: Send + Sync {
    /// Finds the whole cases of `text`, which begins between cases. The last text of an input ends
    /// in a line break, and is taken whole, unless a flaw comes after its last case.
    fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw>;

    /// Adds the picked cases of a cut to `cases`, which holds its text.
    fn parse(&self, cut: &Cut, pick: Pick, cases: &mut Cases);
}
