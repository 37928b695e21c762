//! Measures throughput, and keeps what was measured.
//!
//! The first cases of a `workload` are written to a temporary file, once for each batch size. A `benchmark`
//! times each such `input` at every thread count. Each run is a fresh process, so that it inherits
//! no tables or memory from another, and `grading` checks what it answers.

mod baseline;
mod benchmark;
mod command;
mod excerpt;
mod grading;
mod input;
mod measurement;
mod process;
mod stopwatch;
mod stored;
mod table;
mod workload;

pub(crate) use baseline::Baseline;
pub(crate) use benchmark::{Benchmark, OtherSolver};
pub(super) use command::{BenchArgs, run};
pub(crate) use measurement::{Measurement, Spread};
pub(crate) use stopwatch::Stopwatch;
pub(crate) use stored::{is_stored, read_stored, to_csv, to_json};
pub(crate) use table::{abbreviated, table, to_text};
pub(crate) use workload::Workload;
