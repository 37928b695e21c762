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
    news: Mutex<News>,
}

#[derive(Default)]
struct News {
    table: String,
    note: String,
    warnings: Vec<String>,
}

impl Watch {
    /// An observer for one piece of the call, whose cases add to the others'.
    pub fn piece(&self) -> Piece<'_> {
        Piece { watch: self, cases: AtomicU64::new(0) }
    }

    fn news(&self) -> MutexGuard<'_, News> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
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
        (self.cases.load(Relaxed), self.news().note.clone())
    }

    /// The warnings since it was last asked.
    fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.news().warnings)
    }
}

pub struct Piece<'a> {
    watch: &'a Watch,
    cases: AtomicU64,
}

impl Piece<'_> {
    /// Records that so many of its cases are done.
    pub fn reach(&self, cases: u64) {
        self.watch.cases.fetch_add(cases.saturating_sub(self.cases.fetch_max(cases, Relaxed)), Relaxed);
    }
}

impl Observer for Piece<'_> {
    fn notice(&self, event: Event<'_>) {
        let news = &mut *self.watch.news();
        match event {
            Event::Progress { cases, .. } => {
                self.reach(cases);
                news.note.clone_from(&news.table);
            }
            Event::TableStarted { name, .. } => (news.table, news.note) = (name.into(), name.into()),
            Event::Level { share, .. } => news.note = format!("{}: {:.0}%", news.table, share * 100.0),
            Event::TableFinished => (news.table, news.note) = Default::default(),
            Event::Bound { case, steps, .. } => news.note = format!("case {case}: at least {steps} steps"),
            Event::Warning(text) => news.warnings.push(text.into()),
            _ => {}
        }
    }

    fn should_stop(&self) -> bool {
        self.watch.is_stopped.load(Relaxed)
    }
}
