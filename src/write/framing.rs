//! Where the rows of an output end, and what stands between them.

use crate::read::Cut;

/// How the rows of an output are told apart. `merge` needs no more than this to take them from
/// their shards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    /// A header and then a record for each row. A record may have line breaks within quotes.
    Csv { delimiter: u8 },
    /// So many lines for each row. Rows that are `separated` have an empty line between them.
    Lines { lines: usize, separated: bool },
    /// A line that opens an array, and then a line for each row. All but the last row end in a
    /// comma.
    JsonArray,
    /// The entries of a journal, from which a Parquet file is made at the end.
    Journal,
}

impl Default for Framing {
    fn default() -> Self {
        Self::ONE_LINE
    }
}

impl Framing {
    pub(crate) const ONE_LINE: Self = Self::Lines {
        lines: 1,
        separated: false,
    };

    /// What stands before a row.
    pub(crate) fn gap(self, is_first_row: bool) -> &'static str {
        match (self, is_first_row) {
            (Self::JsonArray, true) => "\n",
            (Self::JsonArray, false) => ",\n",
            (
                Self::Lines {
                    separated: true, ..
                },
                false,
            ) => "\n",
            _ => "",
        }
    }

    /// The records of a finished output that come before one of its rows, and are no part of any.
    pub(crate) fn records_before(self, is_first_row: bool) -> usize {
        match self {
            Self::Csv { .. } | Self::JsonArray => usize::from(is_first_row),
            Self::Lines { separated, .. } => usize::from(separated && !is_first_row),
            Self::Journal => 0,
        }
    }

    pub(crate) fn records_per_row(self) -> usize {
        match self {
            Self::Lines { lines, .. } => lines,
            _ => 1,
        }
    }

    /// Finds the whole records at the start of some text of a finished output.
    pub(crate) fn cut(self, text: &[u8]) -> Cut {
        match self {
            Self::Csv { delimiter } => Cut::of_csv(text, delimiter).0,
            _ => Cut::of_lines(text),
        }
    }

    /// Appends a record that was [`cut`](Self::cut), as its writer first made it.
    pub(crate) fn copy_record(self, record: &[u8], out: &mut Vec<u8>) {
        if self == Self::JsonArray {
            out.extend_from_slice(record.strip_suffix(b",").unwrap_or(record));
        } else {
            out.extend_from_slice(record);
            out.push(b'\n');
        }
    }
}
