//! A column of Parquet cannot be kept as it is.

use super::mistakes;

mistakes! {
    /// A column of Parquet cannot be kept as it is.
    ParquetError {
    }
}
