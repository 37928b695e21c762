//! A benchmark cannot be run or compared.

use super::mistakes;

mistakes! {
    /// A benchmark cannot be run or compared.
    BenchError {
    }
}
