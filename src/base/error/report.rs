//! A report or a picture cannot be made.

use super::mistakes;
use crate::base::OptionName::{By, To};
use crate::base::{Message, message};

mistakes! {
    /// A report or a picture cannot be made.
    ReportError {
        /// The name of the output file asks for none of the formats that are `known`.
        UnknownExtension { extension: String, known: Vec<String> } =>
            message!("there is no .{extension} output: choose from ", known.join(", "), " with ", To),
        /// A format of tables is asked for, but there are no groups to make a table of.
        TableWithoutGroups { format: &'static str } =>
            message!("a report is html or svg: {format} is for the table that ", By, " makes"),
        /// A file has none of the `columns` that can be charted.
        NothingToChart { file: String, columns: &'static [&'static str] } => message!(
            "{file} is no table with any of the columns ", columns.join(", "),
            ": report charts what solve, verify, census or bench wrote"
        ),
        /// The column that is named for the boards or the goals cannot be used.
        UnusableBoardColumn { file: String, cause: Message } => message!("{file}: ", cause),
        /// Two files of a folder have different columns.
        DifferentHeaders { one: String, other: String } =>
            message!("{one} and {other} have different headers: report on them one at a time"),
        /// A file lacks a column that its grades are to be grouped by, or the column of verdicts.
        NoColumnToGroup { file: String, column: String, header: String } =>
            message!("{file} has no column {column:?}, which ", By, " needs: it has {header}"),
        /// A cell makes no sense in its column. Rows count from 1, after the header.
        BadCell { file: String, row: u64, column: String, cause: Message } =>
            message!("{file}: in row {row}, {column} ", cause),
    }
}
