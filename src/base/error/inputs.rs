//! The inputs of a run cannot be read as asked, or do not go together.

use super::{ContentError, mistakes};
use crate::base::OptionName::{BoardColumn, Encoding, GoalColumn};
use crate::base::message;

mistakes! {
    /// The inputs of a run cannot be read as asked, or do not go together.
    InputsError {
        /// Of the `cases` in a file to exclude, `count` are of another puzzle. `first` is the fault
        /// of the first of those.
        OtherBoardsToExclude { first: String, count: u64, cases: u64 } =>
            message!("{first}; {count} of the {cases} cases to exclude are not boards of this puzzle"),
        /// A folder that is given as an input has no data files.
        NoDataFiles { folder: String } => message!("the folder {folder} has no data files"),
        /// An input starts as this `kind` of binary file does. It is the source of an
        /// [`Error::Read`](super::Error::Read).
        BinaryFile { kind: &'static str } => message!(
            "it is {kind}; slidemill reads Parquet, and text which may be compressed with gzip or zstd"
        ),
        /// An input has NUL bytes amid its first text. It is the source of an
        /// [`Error::Read`](super::Error::Read).
        NulsInText => message!(
            "it is a binary file, UTF-32, or text that needs ", Encoding, ", such as ",
            Encoding.set_to("utf-16le")
        ),
        /// Fields that must be written as text are not UTF-8.
        NotUtf8 { file: String } => message!(
            "{file} has text that is not UTF-8: name its encoding with ", Encoding,
            ", such as windows-1252 or gbk"
        ),
        /// The cases of a table in memory cannot be found as asked.
        NoCasesInTable { cause: ContentError } => message!(cause),
        /// A span of no cases is asked for.
        EmptySpan => message!("a span must have at least one case"),
        /// A judge's text is to be written for the inputs of two judges.
        DifferentJudges { one: String, other: String } =>
            message!("{one} and {other} are of different judges: run them one at a time"),
        /// Two inputs have different columns, so their rows cannot be in one table.
        DifferentHeaders { one: String, other: String } =>
            message!("{one} and {other} have different headers: run them one at a time"),
        /// Two inputs have the same header, but their first rows have boards in different columns.
        DifferentBoardColumns { one: String, other: String } => message!(
            "{one} and {other} seem to have their boards in different columns: give ", BoardColumn
        ),
        /// Two inputs have the same header, but their first rows have goals in different columns.
        DifferentGoalColumns { one: String, other: String } => message!(
            "{one} and {other} seem to have their goals in different columns: give ", GoalColumn
        ),
    }
}
