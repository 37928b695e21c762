//! What is kept of the runs of one solver on one batch.

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::stored::FORMAT;
use crate::base::text::size;

/// The median of some runs, and their least and greatest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spread {
    pub(crate) median: f64,
    pub(crate) min: f64,
    pub(crate) max: f64,
}

impl Spread {
    /// `None` if there are no figures.
    pub(super) fn of(figures: impl Iterator<Item = f64>) -> Option<Self> {
        let mut figures: Vec<f64> = figures.collect();
        figures.sort_by(f64::total_cmp);
        let (&min, &max, count) = (figures.first()?, figures.last()?, figures.len());
        Some(Self {
            median: figures[(count - 1) / 2].midpoint(figures[count / 2]),
            min,
            max,
        })
    }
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
    pub(super) cache: String,
    pub(super) answers: String,
    pub(super) fingerprint: String,
    pub(super) version: String,
    pub(super) cpu: String,
    pub(super) cores: usize,
    pub(super) memory_bytes: u64,
    pub(super) system: String,
    pub(crate) effort: Option<u8>,
    pub(crate) mean_steps: Option<f64>,
}

impl Measurement {
    /// A row with the version and the machine, and nothing else.
    pub(super) fn on_this_machine() -> Self {
        let memory = MemoryRefreshKind::nothing().with_ram();
        let machine = RefreshKind::nothing()
            .with_cpu(CpuRefreshKind::nothing())
            .with_memory(memory);
        let machine = System::new_with_specifics(machine);
        let cpu = machine
            .cpus()
            .first()
            .map(|cpu| cpu.brand().trim())
            .filter(|brand| !brand.is_empty());
        Self {
            bench_format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            cpu: cpu.unwrap_or(std::env::consts::ARCH).into(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            memory_bytes: machine.total_memory(),
            system: System::long_os_version().unwrap_or(std::env::consts::OS.into()),
            ..Self::default()
        }
    }

    /// Adds the times of runs on an input of this many `bytes`, and the rates that follow.
    pub(super) fn with_times(self, whole: Spread, solving: Spread, bytes: u64) -> Self {
        Self {
            seconds: whole.median,
            seconds_min: whole.min,
            seconds_max: whole.max,
            solve_seconds: solving.median,
            solve_seconds_min: solving.min,
            solve_seconds_max: solving.max,
            cases_per_second: self.cases as f64 / solving.median,
            megabytes_per_second: bytes as f64 / 1e6 / solving.median,
            ..self
        }
    }

    /// Adds what only slidemill's own runs tell: table seconds, nodes a second and peak bytes.
    pub(super) fn with_own_figures(
        self,
        tables: Option<Spread>,
        nodes: Option<Spread>,
        peak: Option<Spread>,
    ) -> Self {
        Self {
            table_seconds: tables.map(|tables| tables.median),
            table_seconds_min: tables.map(|tables| tables.min),
            table_seconds_max: tables.map(|tables| tables.max),
            nodes_per_second: nodes.map(|nodes| nodes.median),
            peak_bytes: peak.map(|peak| peak.median as u64),
            peak_bytes_min: peak.map(|peak| peak.min as u64),
            peak_bytes_max: peak.map(|peak| peak.max as u64),
            ..self
        }
    }

    /// The whole time of a run.
    pub(super) fn time(&self) -> Spread {
        Spread {
            median: self.seconds,
            min: self.seconds_min,
            max: self.seconds_max,
        }
    }

    /// The time of a run apart from its tables.
    pub(super) fn solving(&self) -> Spread {
        Spread {
            median: self.solve_seconds,
            min: self.solve_seconds_min,
            max: self.solve_seconds_max,
        }
    }

    /// Cases a second of solving.
    pub(crate) fn rate(&self) -> Spread {
        let (cases, Spread { median, min, max }) = (self.cases as f64, self.solving());
        Spread {
            median: cases / median,
            min: cases / max,
            max: cases / min,
        }
    }

    /// The version and the machine, as a sentence.
    pub(crate) fn origin(&self) -> String {
        let Self {
            version,
            cpu,
            cores,
            memory_bytes,
            system,
            ..
        } = self;
        format!(
            "slidemill {version} on {cpu}, {cores} cores, {}, {system}.",
            size(*memory_bytes as f64)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_median_is_the_middle_figure_or_between_the_middle_two() {
        let spread = |figures: &[f64]| {
            Spread::of(figures.iter().copied()).map(|it| [it.min, it.median, it.max])
        };
        assert_eq!(spread(&[9.0, 1.0, 2.0]), Some([1.0, 2.0, 9.0]));
        assert_eq!(spread(&[9.0, 1.0, 4.0, 2.0]), Some([1.0, 3.0, 9.0]));
        assert_eq!(spread(&[]), None);
    }
}
