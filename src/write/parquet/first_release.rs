//! What slidemill 0.1 lost of the values in its journals and shards.
//!
//! A column's *held* type is the Arrow type of its values in memory, and a *leaf* is a field of it
//! with no fields inside.

use arrow_schema::Field;

use crate::read::parquet::meaning::Meaning;
use crate::read::parquet::nesting::leaves;

/// A warning about rows of a column that slidemill 0.1 has written, if it could not hold every
/// value of the column's `held` type.
pub(super) fn warning_of_first_release(held: &Field) -> Option<String> {
    let loss = leaves(held).into_iter().find_map(loss_in)?;
    let name = held.name();
    Some(format!(
        "slidemill 0.1 wrote some rows of the column {name:?}, in which {loss}: \
         run those cases again to mend that"
    ))
}

/// What slidemill 0.1 lost of a leaf's values, if anything, as a clause of the warning.
fn loss_in(leaf: &Field) -> Option<&'static str> {
    match Meaning::of(leaf)? {
        Meaning::Int96 | Meaning::UtcInt96 => Some("any time before 1677 or after 2262 is wrong"),
        Meaning::Interval => Some("intervals have lost their months"),
        Meaning::Int128 | Meaning::UInt128 | Meaning::UtcTime => None,
    }
}
