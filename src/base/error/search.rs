//! A search cannot give its result.

use super::mistakes;
use crate::base::message;

mistakes! {
    /// A search cannot give its result.
    SearchError {
        /// The boards of a census's last level are asked for, but were too many to keep.
        TooManyToList { most: usize } =>
            message!("the last level has more than {most} boards, too many to list"),
        /// So many boards are equally far from a case that the canonical one cannot be found.
        TooManyFarthest { shape: String } =>
            message!("{shape} has too many most distant boards to choose among"),
/// No solution of a solvable board was found, within the limits on time and on steps.
NoSolutionFound => message!("no solution was found"),
    }
}
