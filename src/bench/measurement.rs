//! What is kept of the runs of one solver on one batch.

use serde::{Deserialize, Serialize};

use crate::error::size;

/// The median of some runs, and their least and greatest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spread {
    pub(crate) median: f64,
    pub(crate) min: f64,
    pub(crate) max: f64,
}

/// One row of a stored run. It is flat, so that CSV and JSON have the same names; `docs/bench.md`
/// explains each. The names are a released format: add to them, and rename none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Measurement {
    /// First, so that a file is known by its start.
    pub(super) bench_format: u32,
    pub(crate) workload: String,
    pub(crate) cases: u64,
    /// Either slidemill's threads, or the command of another solver.
    pub(crate) threads: Option<usize>,
    pub(crate) command: Option<String>,
    pub(super) runs: usize,
    pub(super) seconds: f64,
    pub(super) seconds_min: f64,
    pub(super) seconds_max: f64,
    pub(super) table_seconds: Option<f64>,
    pub(super) table_seconds_min: Option<f64>,
    pub(super) table_seconds_max: Option<f64>,
    pub(super) solve_seconds: f64,
    pub(super) solve_seconds_min: f64,
    pub(super) solve_seconds_max: f64,
    pub(super) cases_per_second: f64,
    pub(super) megabytes_per_second: f64,
    pub(super) nodes_per_second: Option<f64>,
    pub(super) speedup: Option<f64>,
    pub(super) peak_bytes: Option<u64>,
    pub(super) peak_bytes_min: Option<u64>,
    pub(super) peak_bytes_max: Option<u64>,
    pub(super) against_ratio: Option<f64>,
    pub(super) baseline_ratio: Option<f64>,
    pub(super) fingerprint: String,
    pub(super) version: String,
    pub(super) cpu: String,
    pub(super) cores: usize,
    pub(super) memory_bytes: u64,
    pub(super) system: String,
}

impl Measurement {
    /// The whole time of a run.
    pub(super) fn time(&self) -> Spread {
        Spread { median: self.seconds, min: self.seconds_min, max: self.seconds_max }
    }

    /// The time of a run apart from its tables.
    pub(super) fn solving(&self) -> Spread {
        Spread { median: self.solve_seconds, min: self.solve_seconds_min, max: self.solve_seconds_max }
    }

    /// Cases a second of solving.
    pub(crate) fn rate(&self) -> Spread {
        let (cases, Spread { median, min, max }) = (self.cases as f64, self.solving());
        Spread { median: cases / median, min: cases / max, max: cases / min }
    }

    /// The version and the machine, as a sentence.
    pub(crate) fn origin(&self) -> String {
        let Self { version, cpu, cores, memory_bytes, system, .. } = self;
        format!("slidemill {version} on {cpu}, {cores} cores, {}, {system}.", size(*memory_bytes as f64))
    }
}
