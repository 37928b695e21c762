//! Apache Parquet. `absent.rs` stands in for this module in a build without the feature `parquet`.

mod as_json;
mod finish;
mod journal;
mod read;
mod tensor;

use std::io;

pub(crate) use finish::finish;
pub(crate) use journal::{TypedColumn, TypedRows, entry, first_entry, interleaved_entry};
pub(crate) use read::ParquetFile;

/// Whether this build can read and write Parquet.
pub(crate) fn check_support() -> io::Result<()> {
    Ok(())
}
