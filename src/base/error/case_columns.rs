//! The columns that hold a table's cases cannot be told.

use super::mistakes;
use crate::base::OptionName::{self, BoardColumn, GoalColumn};
use crate::base::message;

mistakes! {
    /// The columns that hold a table's cases cannot be told.
    CaseColumnsError {
        /// The `name` that an `option` gives is no column's. `listed` has the first few that are,
        /// in quotes.
        NoSuchColumn { option: OptionName, name: String, listed: String } =>
            message!(option, " {name:?} is not among the columns {listed}"),
        /// No column is named for the boards, and none seems to hold them.
        NoBoards => message!("no column holds boards: name it with ", BoardColumn),
        /// Two columns, or runs of columns, could each hold the boards. Their names are in quotes.
        AmbiguousBoards { one: String, other: String } =>
            message!("both {one} and {other} may hold the boards: choose with ", BoardColumn),
        /// Two columns, or runs of columns, could each hold the goals. Their names are in quotes.
        AmbiguousGoals { one: String, other: String } =>
            message!("both {one} and {other} may hold the goals: choose with ", GoalColumn),
        /// The cases are scrambles, but neither an option nor a column says where they start.
        ScrambleWithoutPuzzle => super::OptionsError::ScrambleWithoutPuzzle.message(),
    }
}
