//! A search has too many results to give.

use super::mistakes;
use crate::base::message;

mistakes! {
    /// A search has too many results to give.
    SearchError {
        /// The boards of a census's last level are asked for, but were too many to keep.
        TooManyToList { most: usize } =>
            message!("the last level has more than {most} boards, too many to list"),
        /// So many boards are equally far from a case that the canonical one cannot be found.
        TooManyFarthest { shape: String } =>
            message!("{shape} has too many most distant boards to choose among"),
    }
}
