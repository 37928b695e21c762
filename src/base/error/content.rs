//! What is wrong at one place in an input, and cannot be confined to one case.

use super::{AmbiguityError, AnswersError, CaseColumnsError, JsonError, PuzzleError, mistakes};
use crate::base::OptionName::{
    self, BoardColumn, Delimiter, Encoding, Goal, GoalColumn, Header, MaxSteps, Puzzle, Require, To,
};
use crate::base::text::quoted;
use crate::base::{Message, message};

mistakes! {
    /// What is wrong at one place in an input, and cannot be confined to one case. It is the cause
    /// of an [`Error::Input`](super::Error::Input), which has the file and the line.
    ContentError {
        /// The input can be read in two ways, which have different answers.
        Ambiguous { cause: AmbiguityError } => cause.message(),
        /// JSON is broken, or does not have its records in a form that is read.
        Json { cause: JsonError } => cause.message(),
        /// The columns that hold a table's cases cannot be told.
        CaseColumns { cause: CaseColumnsError } => cause.message(),
        /// CSV seems to have only one column, and its cases cannot be found in that.
        OnlyOneColumn { cause: CaseColumnsError } =>
            message!(cause, ", or name what is between the columns with ", Delimiter),
        /// The columns that hold a table's answers cannot be told.
        AnswerColumns { cause: Box<AnswersError> } => cause.message(),

        /// A cell that a template writes to a shard has a line break.
        LineBreakInShard { column: String } => message!(
            "the column {column:?} has a line break, and merge finds a case by counting lines: leave ",
            OptionName::Shard, " out, or write a table"
        ),

        /// A Parquet file is said to be in another `format`.
        ParquetAsOtherFormat { format: &'static str } =>
            message!("this is a Parquet file, and not {format}"),
        /// Answers that must be text are a Parquet file.
        ParquetAsText => message!("this is Parquet, and not text"),
        /// Text is said to be a Parquet file.
        NotParquet => message!("this is not a Parquet file"),
        /// Every second board is said to be a goal, but the `format` has no such pairs.
        PairsInOtherFormat { format: &'static str } =>
            message!(Goal.set_to("next"), " is for lines and grid, but this is {format}"),
        /// Every second board is said to be a goal, but the input is a table.
        PairsInTable { format: &'static str } => message!(
            Goal.set_to("next"),
            " is for lines and grid, but this is {format}: name the column of goals with ",
            GoalColumn
        ),
        /// An `option` names a column, but the input is no table.
        ColumnWithoutTable { option: crate::base::OptionName, format: &'static str } =>
            message!(option, " is for a table, but this is {format}"),
        /// The format `counted` does not show its boards' shape, and no puzzle is named.
        CountedWithoutPuzzle =>
            message!("counted needs the puzzle: name it with ", Puzzle, ", or draw it with ", Goal),
        /// The boards of a judge's format cannot be those of the puzzle that is named.
        JudgeOfAnotherPuzzle { cause: PuzzleError } =>
            message!("the format does not fit ", Puzzle, " or ", Goal, ": ", cause),
        /// The names of the input's folders state a shape or a goal that cannot be used.
        InFolders { cause: Message } => message!("in its folders: ", cause),

        /// A slow pipe was answered as this `format`, and its later text reads otherwise.
        PipeMisread { format: &'static str } => message!(
            "the first lines of this pipe were read as {format}, but what followed does not fit \
             that reading: say how to read it with ",
            OptionName::From, ", ", Header, " or ", BoardColumn
        ),
        /// The rules of a guessed `judge` were followed, but the input's count then did not fit.
        JudgeDisproved { judge: &'static str, count: String, cases: u64 } => message!(
            "the count is {count} but the cases are {cases}, so they may not be for the judge \
             {judge}: ",
            how_to_choose_rules(judge)
        ),
        /// The rules of a guessed `judge` were set aside, but the input's end mark then fitted.
        JudgeProvedLate { judge: &'static str } => message!(
            "the end mark shows only now that these cases are for the judge {judge}: ",
            how_to_choose_rules(judge)
        ),
        /// A span of a file no longer has the cases that it had.
        ChangedSinceSplit => message!("the file has changed since it was split"),

        /// The `format` starts with a count of cases, but the input starts with this `word`.
        NoCount { format: &'static str, word: Vec<u8> } =>
            message!("{format} starts with a count of cases, not ", quoted(word)),
        /// The `size` before a board is not a positive number.
        BadSize { size: Vec<u8>, limit: usize } => message!(
            "the size ", quoted(size), " is not a number from 1 to the limit of {limit} a side"
        ),
        /// The heading of a goal comes before any board.
        GoalWithoutBoard => message!(
            "this goal follows no board: put it after its board, or give all cases one with ", Goal
        ),
        /// CSV ends within a quoted field.
        UnclosedQuote => message!("a quote in this record is not closed"),
        /// Bytes that must become text are not UTF-8. The `word` starts at the first bad one.
        NotUtf8 { word: Vec<u8> } => message!(
            "the text at ", quoted(word), " is not UTF-8: name the file's encoding with ", Encoding,
            ", such as windows-1252 or gbk"
        ),

        /// The `size` before a board is larger than any puzzle's.
        SizeOverLimit { size: Vec<u8>, limit: usize } =>
            message!("the size ", quoted(size), " is over the limit of {limit} a side"),
        /// A grid has more cells than a square with sides of `limit`.
        TooManyCells { limit: usize } =>
            message!("this board is over the limit of {limit} cells a side"),
        /// A grid goes on for more lines than are looked at.
        TooManyLines { limit: usize } => message!("a board is over the limit of {limit} lines"),
        /// A line or a record is too long.
        RecordTooLong => message!("a line or record is over the limit of 16 MiB"),
        /// A quoted field of CSV goes on for longer than a record may.
        QuoteTooLong =>
            message!("a quote in this record is not closed within the limit of 16 MiB"),
        /// An answer of several lines is too long.
        AnswerTooLong => message!("an answer is over the limit of 16 MiB"),
        /// No record ends within as much text as may be held at once.
        EndlessRecord => message!("no record ends within the limit of 256 MiB"),

        /// A row of Parquet follows the answer to the last case.
        SurplusRow => message!("this row comes after the answer to the last case"),
        /// Some `text` follows the answer to the last case.
        SurplusText { text: Vec<u8> } =>
            message!(quoted(text), " comes after the answer to the last case"),
        /// A case is not valid, and the output has no way to say so.
        BadCaseInJudgeText { cause: Message } => message!(
            cause, "; judge text has no row for a bad case, but ", To.set_to("csv"), " has"
        ),
        /// A case that is to be timed is not valid.
        BadCaseInBenchmark { cause: Message } =>
            message!(cause, "; bench needs every case to be valid"),
        /// A row of a benchmark's stored results cannot be read.
        BadMeasurement { reason: String } => message!(reason),
    }
}

fn how_to_choose_rules(judge: &str) -> Message {
    message!(
        "give ",
        OptionName::From.set_to(judge),
        " for its rules, or set them with ",
        MaxSteps,
        " and, for verify, ",
        Require
    )
}

impl From<AmbiguityError> for ContentError {
    fn from(cause: AmbiguityError) -> Self {
        Self::Ambiguous { cause }
    }
}

impl From<JsonError> for ContentError {
    fn from(cause: JsonError) -> Self {
        Self::Json { cause }
    }
}

impl From<CaseColumnsError> for ContentError {
    fn from(cause: CaseColumnsError) -> Self {
        Self::CaseColumns { cause }
    }
}

impl From<AnswersError> for ContentError {
    fn from(cause: AnswersError) -> Self {
        Self::AnswerColumns {
            cause: Box::new(cause),
        }
    }
}
