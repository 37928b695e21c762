//! The names of the formats of cases.

use crate::base::error::OptionsError;
use crate::base::names::named_enum;
use crate::contest::{JUDGES, Judge};
use crate::engine::puzzle::Puzzle;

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
        /// A table like [`Self::Csv`], with tabs between its fields.
        Tsv = "tsv",
        /// One JSON document: an array of objects or of boards, or a single object or board.
        Json = "json",
        /// A table in Apache Parquet. It needs the feature `parquet`.
        Parquet = "parquet",
        /// A count, then boards of the puzzle that a shape or a drawn goal names.
        Counted = "counted",
        /// On each line, the moves that lead from the goal to a board.
        Scramble = "scramble",
    }
}

impl Format {
    /// The judge whose input this is, if it is a judge's.
    pub(crate) fn judge(self) -> Option<&'static Judge> {
        JUDGES.into_iter().find(|judge| judge.name == self.name())
    }

    /// Whether its cases are rows with named columns.
    pub(crate) fn is_table(self) -> bool {
        match self {
            Self::Csv | Self::Tsv | Self::Jsonl | Self::Json | Self::Parquet => true,
            Self::Grid | Self::Lines | Self::Counted | Self::Scramble => false,
            Self::Hdu3095
            | Self::Aoj0190
            | Self::Uva10085
            | Self::Hdu3600
            | Self::Uva10181
            | Self::Poj1077
            | Self::Uva652 => false,
        }
    }

    /// Whether its cells can only be numbers, and it has its own way to write the blank.
    pub(crate) fn has_only_numbers(self) -> bool {
        self.judge().is_some() || self == Self::Counted
    }

    /// Refuses a `puzzle` whose tiles are words, if the format cannot have those.
    pub(crate) fn check_tiles(self, puzzle: Option<&Puzzle>) -> Result<(), OptionsError> {
        if self.has_only_numbers() && puzzle.and_then(Puzzle::names).is_some() {
            let what = format!("the format {}", self.name()).into();
            return Err(OptionsError::NotWithNamedTiles { what });
        }
        Ok(())
    }

    /// The format of a judge's input.
    pub(crate) fn of_judge(judge: &Judge) -> Self {
        judge.name.parse().expect("every judge has a format")
    }
}
