//! JSON is broken, or does not have its records in a form that is read.

use super::mistakes;
use crate::base::OptionName::{BoardColumn, To};
use crate::base::message;
use crate::base::text::quoted;

mistakes! {
    /// JSON is broken, or does not have its records in a form that is read.
    JsonError {
        /// There is no value where one must be.
        MissingValue => message!("a JSON value is missing here"),
        /// Two items of an array have no comma between them.
        MissingComma => message!("a comma is missing in the JSON array"),
        /// The input ends within a value.
        CutShort => message!("the JSON is cut short"),
        /// Other text comes before the JSON, such as a title or a Markdown fence.
        TextBefore =>
            message!("JSON starts here, after other text: delete the text that is around it"),
        /// Other text follows the array of records.
        TextAfterArray => message!("more text follows the JSON array"),
        /// Other text follows the object that holds the cases.
        TextAfterObject => message!(
            "this object holds a list of cases, but more text follows it: give each such object a \
             file of its own, or name one board in each with ", BoardColumn
        ),
        /// An object is longer than may be held at once.
        ObjectTooLong => message!(
            "a JSON object is over the limit of 256 MiB: write the cases as one array, or as JSON \
             Lines"
        ),
        /// The items of an array are lists with strings in them.
        ItemsAreNoCases => message!(
            "the items of this JSON array are neither boards nor objects: write an object for each \
             case"
        ),
        /// Answers are a list of bare values.
        ItemsAreNoAnswers => message!(
            r#"this is a list of values: write an object for each answer, such as {{"moves": "RDD"}}"#
        ),
        /// An object has a member for each column, and not for each case.
        ColumnByColumn => message!(
            "this object holds a table column by column: write an object for each case, as pandas \
             does with orient=\"records\""
        ),
        /// The members with these two keys each hold cases.
        TwoSetsOfCases { one: String, other: String } => message!(
            "both ", quoted(one.as_bytes()), " and ", quoted(other.as_bytes()),
            " hold several boards: put the cases in one list"
        ),
        /// An object has a `key` that the first ones lack, and the output's columns are fixed.
        LateKey { key: String } => message!(
            "the key {key:?} is in none of the first records, so it has no column: use ",
            To.set_to("jsonl")
        ),
    }
}
