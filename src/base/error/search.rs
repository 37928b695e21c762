//! A search has too many results to give.

use super::mistakes;

mistakes! {
    /// A search has too many results to give.
    SearchError {
    }
}
