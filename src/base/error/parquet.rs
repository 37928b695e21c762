//! Columns of Parquet that an output cannot hold as they are.

use super::mistakes;
use crate::base::OptionName::To;
use crate::base::message;

mistakes! {
    /// A column of Parquet cannot be kept as it is.
    ParquetError {
        /// Two inputs give a column types that no one type can hold.
        TwoTypes {
            column: String,
            first_type: String,
            first_file: String,
            other_type: String,
            other_file: String,
        } => message!(
            "the column {column:?} is {first_type} in {first_file} and {other_type} in ",
            "{other_file}, but Parquet gives it one type: run them one at a time, or use ",
            To.set_to("csv"), " or jsonl"
        ),
        /// Some values of a column would be changed by the type that its other values have.
        MixedValues { column: String, first_type: String, other_type: String } => message!(
            "the column {column:?} has both {first_type} and {other_type} values",
            ", but Parquet gives it one type: use ", To.set_to("csv"), " or jsonl"
        ),
        /// Two inputs put the ordered categories of a column in orders that cannot both be kept.
        TwoOrders { column: String, first_file: String, other_file: String } => message!(
            "the column {column:?} has other ordered categories in {first_file} than in ",
            "{other_file}, but Parquet gives it one order: run them one at a time, or use ",
            To.set_to("csv"), " or jsonl"
        ),
        /// A column has a type that this release can read past, but not write.
        UnknownType { file: String, column: String } => message!(
            "{file}: the column {column:?} has a type of Parquet that is newer than this slidemill",
            ", which cannot write it: leave the column out of the input"
        ),
        /// The output is text, and a column holds a kind of value that has none.
        NoText { file: String, column: String, kind: &'static str } => message!(
            "{file}: the column {column:?} holds {kind}, which slidemill cannot write as text",
            ": use ", To.set_to("parquet")
        ),
        /// Two shards of a run have different numbers of columns.
        ShardsDifferInWidth { first_file: String, other_file: String } =>
            message!("{first_file} and {other_file} have different columns"),
        /// The rows of a shard do not fit the columns of the others.
        ShardDoesNotFit { cause: String } => message!("the parts have different columns: {cause}"),
    }
}
