//! The inputs of a run cannot be read as asked, or do not go together.

use super::mistakes;
use crate::base::message;

mistakes! {
    /// The inputs of a run cannot be read as asked, or do not go together.
    InputsError {
        /// So many `cases` in a file to exclude are of another puzzle. `first` is the fault of the first of those.
        OtherBoardsToExclude { first: String, count: u64, cases: u64 } =>
            message!("{first}; {count} of the {cases} cases to exclude are not boards of this puzzle"),
    }
}
