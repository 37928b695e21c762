//! An input's count or end mark disagrees with its cases.

use super::mistakes;
use crate::base::message;

mistakes! {
    /// An input's count or end mark disagrees with its cases.
    MiscountError {
        /// The input has another number of `cases` than its `count`. That is given as it is
        /// written, since it may be too large for any integer.
        WrongCount { file: String, count: String, cases: u64 } =>
            message!("{file}:1: the count is {count}, but the cases are {cases}"),
        /// Of the input's `cases`, only so many come before its end mark.
        EarlyEndMark { file: String, before_mark: u64, cases: u64 } =>
            message!("{file}: the end mark comes after case {before_mark} of {cases}"),
    }
}
