//! How a run that `bench` has started times itself, and tells of it.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::base::observer::Relay;
use crate::base::sync::lock;
use crate::base::{Error, Event, Observer, Result};
use crate::run::Summary;

/// The variable that names the file for a run's [`Timing`].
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
        let read = || Ok(serde_json::from_slice(&std::fs::read(path)?)?);
        read().map_err(Error::reading("the timing of a run"))
    }
}

/// Times a run, and adds up the time that it spends on tables.
pub(crate) struct Stopwatch {
    start: Instant,
    tables: Mutex<Tables>,
}

/// The time for which any table was being built or loaded. One may start within another.
#[derive(Default)]
struct Tables {
    open: Vec<Instant>,
    total: Duration,
}

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self {
            start: Instant::now(),
            tables: Mutex::default(),
        }
    }

    /// An observer that shows each event to this stopwatch, and passes it on.
    pub(crate) fn before<'a>(&'a self, observer: &'a dyn Observer) -> impl Observer {
        Relay::new(observer, |event| {
            let Tables { open, total } = &mut *lock(&self.tables);
            match event {
                Event::TableStarted { .. } => open.push(Instant::now()),
                Event::TableFinished => {
                    *total += open
                        .pop()
                        .filter(|_| open.is_empty())
                        .map(|start| start.elapsed())
                        .unwrap_or_default()
                }
                _ => {}
            }
            true
        })
    }

    /// Writes the timing of a finished run, if `bench` has asked for it.
    pub(crate) fn stop(&self, summary: &Summary) -> Result<()> {
        let Some(path) = std::env::var_os(TIMING_FILE).map(PathBuf::from) else {
            return Ok(());
        };
        let (whole, tables) = (self.start.elapsed(), lock(&self.tables).total);
        let timing = Timing {
            table_seconds: tables.as_secs_f64(),
            solve_seconds: whole.saturating_sub(tables).as_secs_f64(),
            nodes: summary.named("nodes"),
            peak_bytes: peak_bytes(),
        };
        let write = || std::fs::write(&path, serde_json::to_vec(&timing)?);
        write().map_err(Error::writing(path.display()))
    }
}

/// The most memory that this process has had resident, on Linux. `getrusage` would not do: its
/// figure starts from the parent's.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    kibibytes
        .trim()
        .parse::<u64>()
        .ok()
        .map(|kibibytes| kibibytes << 10)
}
