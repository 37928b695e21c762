//! Measures throughput, and keeps what was measured.
//!
//! A `workload` is cut into batches on disk. A `sweep` runs each batch in fresh processes, so that
//! no run inherits tables or memory from another, and `grading` checks what they answer.

mod baseline;
mod batch;
mod echo;
mod excerpt;
mod grading;
mod measurement;
mod process;
mod stopwatch;
mod stored;
mod sweep;
mod table;
mod workload;

pub(crate) use baseline::Baseline;
pub(crate) use measurement::{Measurement, Spread};
pub(crate) use stopwatch::Stopwatch;
pub(crate) use stored::{is_stored, parse, to_csv, to_json};
pub(crate) use sweep::{Rival, Sweep};
pub(crate) use table::{brief, table, to_text};
pub(crate) use workload::Workload;
