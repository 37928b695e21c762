//! What is kept of the runs of one solver on one batch.

use std::env::consts;
use std::thread;

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::stored::FORMAT;
use crate::base::text::{counted, size};
use crate::run::TimedGrade;

/// The median of some runs, and their least and greatest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spread {
    pub(crate) median: f64,
    pub(crate) min: f64,
    pub(crate) max: f64,
}

impl Spread {
    /// `None` if there are no figures.
    pub(super) fn of(figures: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut figures: Vec<f64> = figures.into_iter().collect();
        if figures.is_empty() {
            return None;
        }
        figures.sort_by(f64::total_cmp);
        let count = figures.len();
        Some(Self {
            // These are the two middle figures, or for an odd count, the middle one twice.
            median: figures[(count - 1) / 2].midpoint(figures[count / 2]),
            min: figures[0],
            max: figures[count - 1],
        })
    }
}

/// Which tables a timed run finds stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum CacheState {
    /// All that it needs, since a first run has stored them.
    #[default]
    Warm,
    /// None.
    Cold,
    /// A word that only a later release writes. Its row is charted, but is compared with none.
    #[serde(other)]
    Unknown,
}

/// What a timed run writes for each case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum AnswerKind {
    /// A row with the steps and the moves.
    #[default]
    Moves,
    /// A row with the steps alone.
    Steps,
    /// The text that the judge of the cases expects.
    Judge,
    /// The text of the user's template.
    Template,
    /// A word that only a later release writes. Its row is charted, but is compared with none.
    #[serde(other)]
    Unknown,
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
    pub(crate) seconds: Option<f64>,
    pub(super) seconds_min: Option<f64>,
    pub(super) seconds_max: Option<f64>,
    pub(super) table_seconds: Option<f64>,
    pub(super) table_seconds_min: Option<f64>,
    pub(super) table_seconds_max: Option<f64>,
    pub(super) solve_seconds: Option<f64>,
    pub(super) solve_seconds_min: Option<f64>,
    pub(super) solve_seconds_max: Option<f64>,
    pub(super) cases_per_second: Option<f64>,
    pub(super) megabytes_per_second: Option<f64>,
    pub(super) nodes_per_second: Option<f64>,
    pub(super) speedup: Option<f64>,
    pub(super) peak_bytes: Option<u64>,
    pub(super) peak_bytes_min: Option<u64>,
    pub(super) peak_bytes_max: Option<u64>,
    pub(super) against_ratio: Option<f64>,
    pub(super) baseline_ratio: Option<f64>,
    pub(super) cache: CacheState,
    pub(super) answers: AnswerKind,
    pub(crate) fingerprint: String,
    pub(super) version: String,
    pub(super) cpu: String,
    pub(super) cores: usize,
    pub(super) memory_bytes: u64,
    pub(super) system: String,
    pub(crate) effort: Option<u8>,
    pub(crate) mean_steps: Option<f64>,
    /// Files of version 0.1 have none of the rest.
    pub(crate) label: Option<String>,
    pub(super) template: Option<String>,
    pub(super) correct: Option<u64>,
    /// A row that has this has no times.
    pub(crate) failure: Option<String>,
}

impl Measurement {
    /// A row with the version and the machine, and nothing else.
    pub(super) fn on_this_machine() -> Self {
        let memory = MemoryRefreshKind::nothing().with_ram();
        let wanted = RefreshKind::nothing()
            .with_cpu(CpuRefreshKind::nothing())
            .with_memory(memory);
        let machine = System::new_with_specifics(wanted);
        let cpu = match machine.cpus().first() {
            Some(cpu) if !cpu.brand().trim().is_empty() => cpu.brand().trim(),
            _ => consts::ARCH,
        };
        Self {
            bench_format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            cpu: cpu.into(),
            cores: thread::available_parallelism().map_or(1, usize::from),
            memory_bytes: machine.total_memory(),
            system: System::long_os_version().unwrap_or(consts::OS.into()),
            ..Self::default()
        }
    }

    /// Sets the times of runs on an input of this many `bytes`, and the rates that follow.
    pub(super) fn set_times(&mut self, whole: Spread, solving: Spread, bytes: u64) {
        self.seconds = Some(whole.median);
        self.seconds_min = Some(whole.min);
        self.seconds_max = Some(whole.max);
        self.solve_seconds = Some(solving.median);
        self.solve_seconds_min = Some(solving.min);
        self.solve_seconds_max = Some(solving.max);
        self.cases_per_second = Some(self.cases as f64 / solving.median);
        self.megabytes_per_second = Some(bytes as f64 / 1e6 / solving.median);
    }

    pub(super) fn set_grade(&mut self, grade: TimedGrade) {
        self.correct = Some(grade.correct);
        // Answers that may be wrong have no length to compare.
        self.mean_steps = grade.mean_steps.filter(|_| grade.failure.is_none());
        self.failure = grade.failure;
    }

    pub(super) fn set_table_seconds(&mut self, seconds: Spread) {
        self.table_seconds = Some(seconds.median);
        self.table_seconds_min = Some(seconds.min);
        self.table_seconds_max = Some(seconds.max);
    }

    pub(super) fn set_peak_bytes(&mut self, bytes: Spread) {
        self.peak_bytes = Some(bytes.median as u64);
        self.peak_bytes_min = Some(bytes.min as u64);
        self.peak_bytes_max = Some(bytes.max as u64);
    }

    /// The whole time of a run, unless the solver has failed.
    pub(super) fn time(&self) -> Option<Spread> {
        Some(Spread {
            median: self.seconds?,
            min: self.seconds_min?,
            max: self.seconds_max?,
        })
    }

    /// The time of a run apart from its tables.
    pub(super) fn solving(&self) -> Option<Spread> {
        Some(Spread {
            median: self.solve_seconds?,
            min: self.solve_seconds_min?,
            max: self.solve_seconds_max?,
        })
    }

    /// Cases a second of solving.
    pub(crate) fn rate(&self) -> Option<Spread> {
        let cases = self.cases as f64;
        let seconds = self.solving()?;
        Some(Spread {
            median: cases / seconds.median,
            min: cases / seconds.max,
            max: cases / seconds.min,
        })
    }

    /// The name of its run, which in version 0.1 is always that of the processor.
    pub(crate) fn label(&self) -> &str {
        self.label.as_ref().unwrap_or(&self.cpu)
    }

    /// How many cases it got right. Version 0.1 kept only the rows that had all of them.
    pub(crate) fn correct(&self) -> u64 {
        self.correct.unwrap_or(self.cases)
    }

    /// Another solver's command, or slidemill with its threads and any effort.
    pub(crate) fn program(&self) -> String {
        if let Some(command) = &self.command {
            return command.clone();
        }
        let threads = counted(self.threads.unwrap_or(1), "thread");
        match self.effort {
            Some(level) => format!("slidemill, {threads}, effort {level}"),
            None => format!("slidemill, {threads}"),
        }
    }

    /// The version and the machine, as a sentence. It starts with the label, if that says more.
    pub(crate) fn origin(&self) -> String {
        let memory = size(self.memory_bytes as f64);
        let origin = format!(
            "slidemill {} on {}, {} cores, {memory}, {}.",
            self.version, self.cpu, self.cores, self.system
        );
        if self.label() == self.cpu {
            return origin;
        }
        format!("{}: {origin}", self.label())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_median_is_the_middle_figure_or_between_the_middle_two() {
        let spread = |figures: &[f64]| {
            let spread = Spread::of(figures.to_vec())?;
            Some([spread.min, spread.median, spread.max])
        };
        assert_eq!(spread(&[9.0, 1.0, 2.0]), Some([1.0, 2.0, 9.0]));
        assert_eq!(spread(&[9.0, 1.0, 4.0, 2.0]), Some([1.0, 3.0, 9.0]));
        assert_eq!(spread(&[]), None);
    }
}
