//! One call's progress, for Python to poll. The engine's threads never wait for the GIL.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use slidemill::{Event, Observer};

#[pyclass(frozen, module = "slidemill._native")]
#[derive(Default)]
pub struct Watch {
    is_stopped: AtomicBool,
    cases: AtomicU64,
    messages: Mutex<Messages>,
}

#[derive(Default)]
struct Messages {
    table: String,
    note: String,
    warnings: Vec<String>,
}

impl Watch {
    /// An observer for one block of the call, whose cases add to the others'.
    pub fn block(&self) -> BlockObserver<'_> {
        BlockObserver {
            watch: self,
            cases: AtomicU64::new(0),
        }
    }

    fn messages(&self) -> MutexGuard<'_, Messages> {
        self.messages.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Watch {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Asks all the call's work to end.
    fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// The cases done, and a few words on any long work.
    fn progress(&self) -> (u64, String) {
        (self.cases.load(Relaxed), self.messages().note.clone())
    }

    /// The warnings since it was last asked.
    fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.messages().warnings)
    }
}

pub struct BlockObserver<'a> {
    watch: &'a Watch,
    cases: AtomicU64,
}

impl BlockObserver<'_> {
    /// Records that this many of its cases are done.
    pub fn reach(&self, cases: u64) {
        self.watch.cases.fetch_add(
            cases.saturating_sub(self.cases.fetch_max(cases, Relaxed)),
            Relaxed,
        );
    }
}

impl Observer for BlockObserver<'_> {
    fn notice(&self, event: Event<'_>) {
        let messages = &mut *self.watch.messages();
        match event {
            Event::Progress { cases, .. } => {
                self.reach(cases);
                messages.note.clone_from(&messages.table);
            }
            Event::TableStarted { name, .. } => {
                (messages.table, messages.note) = (name.into(), name.into())
            }
            Event::Level { share, .. } => {
                messages.note = format!("{}: {:.0}%", messages.table, share * 100.0)
            }
            Event::TableFinished => (messages.table, messages.note) = Default::default(),
            Event::Bound { case, steps, .. } => {
                messages.note = format!("case {case}: at least {steps} steps")
            }
            Event::Approximating {
                case,
                steps,
                lower_bound,
                ..
            } => {
                messages.note = format!("case {case}: {steps} steps in, of at least {lower_bound}")
            }
            Event::Warning(text) => messages.warnings.push(text.into()),
            _ => {}
        }
    }

    fn should_stop(&self) -> bool {
        self.watch.is_stopped.load(Relaxed)
    }
}
