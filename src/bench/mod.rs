//! Measures throughput, and keeps what was measured.

mod measurement;
mod stored;
mod table;

pub(crate) use measurement::{Measurement, Spread};
pub(crate) use stored::{is_stored, parse};
pub(crate) use table::{brief, table};
