//! Shards cannot be merged.

use super::mistakes;

mistakes! {
    /// Shards cannot be merged.
    MergeError {
    }
}
