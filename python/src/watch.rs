//! One call's progress, for Python to poll. The engine's threads never wait for the GIL.

use std::mem;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyTimeoutError;
use pyo3::prelude::*;
use slidemill::{Error, Event, Observer};

use crate::errors::{raise, with_keywords};

/// What one call shares with Python: its progress, its warnings and whether it is to stop. Its
/// cases are answered in *blocks*, several of which may run at once.
#[pyclass(frozen, module = "slidemill._native")]
#[derive(Default)]
pub struct Watch {
    is_stopped: AtomicBool,
    /// When its work stops in any case.
    deadline: Option<Instant>,
    /// How many cases are done, in all blocks.
    cases: AtomicU64,
    messages: Mutex<Messages>,
}

#[derive(Default)]
struct Messages {
    /// The name of the table that is being built or loaded, if any is.
    table: String,
    /// A few words on any long work, which stand beside the progress bar.
    note: String,
    warnings: Vec<String>,
}

impl Watch {
    /// An observer for one block of the call, whose cases add to those of the other blocks.
    pub fn block(&self) -> BlockObserver<'_> {
        BlockObserver {
            watch: self,
            cases: AtomicU64::new(0),
        }
    }

    /// The exception for an `error` of the call's work.
    pub fn exception(&self, error: Error) -> PyErr {
        match error {
            Error::Interrupted if self.is_late() => PyTimeoutError::new_err(()),
            other => raise(other),
        }
    }

    fn is_late(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn messages(&self) -> MutexGuard<'_, Messages> {
        self.messages.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Watch {
    /// With `seconds`, work that takes longer raises `TimeoutError`.
    #[new]
    #[pyo3(signature = (seconds = None))]
    fn new(seconds: Option<f64>) -> Self {
        Self {
            deadline: seconds.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds)),
            ..Self::default()
        }
    }

    /// Asks all the call's work to end.
    fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// How many cases are done.
    #[getter]
    fn cases(&self) -> u64 {
        self.cases.load(Relaxed)
    }

    /// A few words on any long work.
    #[getter]
    fn note(&self) -> String {
        self.messages().note.clone()
    }

    /// The warnings since it was last asked.
    fn take_warnings(&self) -> Vec<String> {
        mem::take(&mut self.messages().warnings)
    }
}

/// Passes the events of one block on to the call's [`Watch`].
pub struct BlockObserver<'a> {
    watch: &'a Watch,
    /// How many cases of this block are done.
    cases: AtomicU64,
}

impl BlockObserver<'_> {
    /// Records that this many of its cases are done in all, and adds the new ones to the call's
    /// count.
    pub fn reach(&self, cases: u64) {
        let before = self.cases.fetch_max(cases, Relaxed);
        let newly_done = cases.saturating_sub(before);
        self.watch.cases.fetch_add(newly_done, Relaxed);
    }
}

impl Observer for BlockObserver<'_> {
    fn notice(&self, event: Event<'_>) {
        let messages = &mut *self.watch.messages();
        match event {
            Event::Progress { cases, .. } => {
                self.reach(cases);
                // Any note on a search is now stale, but a table may still be under way.
                messages.note.clone_from(&messages.table);
            }
            Event::TableStarted { name, .. } => {
                messages.table = name.into();
                messages.note = name.into();
            }
            Event::Level { share, .. } => {
                messages.note = format!("{}: {:.0}%", messages.table, share * 100.0);
            }
            Event::TableFinished => {
                messages.table.clear();
                messages.note.clear();
            }
            Event::Bound {
                case,
                steps,
                shortest,
                ..
            } => {
                messages.note = match shortest {
                    Some(shortest) => format!("case {case}: {steps} to {shortest} steps"),
                    None => format!("case {case}: at least {steps} steps"),
                };
            }
            Event::Approximating {
                case,
                steps,
                lower_bound,
                ..
            } => {
                messages.note = format!("case {case}: {steps} steps in, of at least {lower_bound}");
            }
            Event::Warning(message) => messages.warnings.push(with_keywords(message)),
            _ => {}
        }
    }

    fn should_stop(&self) -> bool {
        self.watch.is_stopped.load(Relaxed) || self.watch.is_late()
    }
}
