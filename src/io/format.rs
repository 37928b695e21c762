//! The names of the formats.

use crate::names::named_enum;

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

impl Format {
    /// The same format for results, if this one is a table.
    pub(crate) fn as_output(self) -> Option<Output> {
        match self {
            Self::Csv => Some(Output::Csv),
            Self::Jsonl => Some(Output::Jsonl),
            _ => None,
        }
    }
}
