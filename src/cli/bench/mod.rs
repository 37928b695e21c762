//! Measures throughput, and keeps what was measured.
//!
//! The first cases of a `workload` are written to a temporary file, once for each batch size. A
//! `timer` times each such `input` as the `benchmark` says. Each run is a fresh process, so that it
//! inherits no tables or memory from another, and `grading` checks what it answers.

mod args;
mod baseline;
mod benchmark;
mod command;
mod excerpt;
mod grading;
mod input;
mod measurement;
mod process;
mod ranking;
mod stopwatch;
mod stored;
mod table;
mod timer;
mod workload;

pub(super) use args::BenchArgs;
pub(super) use command::run;
pub(super) use measurement::{Measurement, Spread};
pub(super) use ranking::{Ranking, ranking_table, rankings};
pub(super) use stopwatch::Stopwatch;
pub(super) use stored::{is_stored, read_stored};
pub(super) use table::{WORD_COLUMNS, abbreviated, duration, table};
