//! How a run that `bench` has started times itself, and tells of it.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use crate::base::observer::Relay;
use crate::base::sync::lock;
use crate::base::{Error, Event, Observer, Result};
use crate::run::Summary;

/// The environment variable that names the file for a run's [`Timing`].
pub(super) const TIMING_FILE: &str = "SLIDEMILL_BENCH_TIMING";

/// What only a run itself can know.
#[derive(Serialize, Deserialize)]
pub(super) struct Timing {
    pub(super) table_seconds: f64,
    pub(super) solve_seconds: f64,
    pub(super) nodes: u64,
    pub(super) peak_bytes: Option<u64>,
}

impl Timing {
    pub(super) fn read(path: &Path) -> Result<Self> {
        const NAME: &str = "the timing of a run";
        let json = fs::read(path).map_err(Error::reading(NAME))?;
        serde_json::from_slice(&json)
            .map_err(io::Error::from)
            .map_err(Error::reading(NAME))
    }

    fn write(&self, path: &Path) -> Result<()> {
        let json = serde_json::to_vec(self).expect("a timing is plain data");
        fs::write(path, json).map_err(Error::writing(path.display()))
    }

    /// The speed of its searches, if it had any.
    pub(super) fn nodes_per_second(&self) -> Option<f64> {
        if self.nodes == 0 {
            return None;
        }
        Some(self.nodes as f64 / self.solve_seconds)
    }
}

/// Times a run, and adds up the time that it spends on tables.
pub(crate) struct Stopwatch {
    start: Instant,
    tables: Mutex<TableTime>,
}

/// The time for which any table was being built or loaded. One may start within another.
#[derive(Default)]
struct TableTime {
    /// When each table that is not yet finished was started.
    starts: Vec<Instant>,
    total: Duration,
}

impl TableTime {
    fn notice(&mut self, event: Event) {
        match event {
            Event::TableStarted { .. } => self.starts.push(Instant::now()),
            Event::TableFinished => {
                // The time of the outermost table includes that of those within it.
                if let Some(start) = self.starts.pop()
                    && self.starts.is_empty()
                {
                    self.total += start.elapsed();
                }
            }
            _ => {}
        }
    }
}

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self {
            start: Instant::now(),
            tables: Mutex::default(),
        }
    }

    /// An observer that shows each event to this stopwatch, and passes it on.
    pub(crate) fn in_front_of<'a>(&'a self, observer: &'a dyn Observer) -> impl Observer {
        Relay::new(observer, |event| {
            lock(&self.tables).notice(event);
            true
        })
    }

    /// Writes the timing of a finished run, if `bench` has asked for it.
    pub(crate) fn stop(&self, summary: &Summary) -> Result<()> {
        let Some(path) = env::var_os(TIMING_FILE) else {
            return Ok(());
        };
        let whole = self.start.elapsed();
        let tables = lock(&self.tables).total;
        let timing = Timing {
            table_seconds: tables.as_secs_f64(),
            solve_seconds: whole.saturating_sub(tables).as_secs_f64(),
            nodes: summary.named("nodes"),
            peak_bytes: peak_bytes(),
        };
        timing.write(Path::new(&path))
    }
}

/// The most memory that this process has had resident, on Linux. `getrusage` would not do: its
/// figure starts from the parent's.
fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: u64 = peak.strip_suffix("kB")?.trim().parse().ok()?;
    Some(kibibytes * 1024)
}
