//! The threads for long work: table building and search.
//!
//! One piece of long work runs at a time, on all of the threads, and the earliest case goes first.
//! So no thread idles behind a hard case, and an interruption loses little work that was finished
//! out of order.
//!
//! A `case` here is a case's number in its run. Those start from 1, so 0 goes before them all.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{process, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::sync::{catching, lock};
use crate::base::{Error, Observer, Result};

/// How often a waiting caller asks its observer whether to stop.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// A pool of threads that one caller uses at a time. They are started when first needed.
pub(super) struct SearchPool {
    threads: usize,
    state: Mutex<State>,
    /// Wakes the waiting callers when a piece of work has ended.
    freed: Condvar,
}

#[derive(Default)]
struct State {
    is_busy: bool,
    /// The case of each caller that waits.
    waiting: Vec<u64>,
    started: Option<StartedPool>,
}

struct StartedPool {
    pool: Arc<ThreadPool>,
    /// The id of the process that has its threads.
    process: u32,
}

impl State {
    /// Whether the work for this case has to wait.
    fn must_wait(&self, case: u64) -> bool {
        self.is_busy || self.waiting.iter().any(|&other| other < case)
    }

    /// Starts afresh in a forked child, which inherits none of its parent's threads.
    fn reset_after_fork(&mut self) {
        if self
            .started
            .as_ref()
            .is_some_and(|started| started.process != process::id())
        {
            // Dropping the pool would signal threads that this process does not have.
            std::mem::forget(self.started.take());
            *self = Self::default();
        }
    }

    /// The pool, which is started with this many `threads` unless it is running.
    fn pool(&mut self, threads: usize) -> Result<Arc<ThreadPool>> {
        if let Some(started) = &self.started {
            return Ok(started.pool.clone());
        }
        let builder = ThreadPoolBuilder::new().num_threads(threads);
        let pool = Arc::new(builder.build().map_err(Error::no_thread)?);
        self.started = Some(StartedPool {
            pool: pool.clone(),
            process: process::id(),
        });
        Ok(pool)
    }
}

impl SearchPool {
    pub(super) fn new(threads: usize) -> Self {
        Self {
            threads,
            state: Mutex::default(),
            freed: Condvar::new(),
        }
    }

    pub(super) fn threads(&self) -> usize {
        self.threads
    }

    /// Runs `work` in the pool ahead of every case that waits. It is for work that belongs to no
    /// case.
    pub(super) fn run_first<T: Send>(
        &self,
        observer: &dyn Observer,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        self.run(0, observer, work)
    }

    /// Runs `work` in the pool once no earlier case waits for it.
    pub(super) fn run<T: Send>(
        &self,
        case: u64,
        observer: &dyn Observer,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        let pool = self.enter(case, observer)?;
        let run = || catching(|| pool.install(work));
        // A worker of another rayon pool would steal that pool's tasks while it waits in `install`,
        // and one of them could wait for this pool in turn. A plain thread just waits.
        let result = if rayon::current_thread_index().is_none() {
            run()
        } else {
            on_plain_thread(run)
        };
        lock(&self.state).is_busy = false;
        self.freed.notify_all();
        result
    }

    /// Waits for a case's turn, and then marks the pool as busy and returns it.
    fn enter(&self, case: u64, observer: &dyn Observer) -> Result<Arc<ThreadPool>> {
        let mut state = self.wait_for_turn(case, observer);
        observer.check()?;
        let pool = state.pool(self.threads)?;
        state.is_busy = true;
        Ok(pool)
    }

    /// Waits until the pool is free and no earlier case waits for it, or the observer asks to stop.
    fn wait_for_turn(&self, case: u64, observer: &dyn Observer) -> MutexGuard<'_, State> {
        let mut state = lock(&self.state);
        state.reset_after_fork();
        state.waiting.push(case);
        while state.must_wait(case) && !observer.should_stop() {
            let woken = self.freed.wait_timeout(state, POLL_INTERVAL);
            (state, _) = woken.unwrap_or_else(PoisonError::into_inner);
        }
        let place = state.waiting.iter().position(|&other| other == case);
        state.waiting.swap_remove(place.expect("it was just added"));
        state
    }
}

/// Runs `work` on a new thread that belongs to no pool, and waits for it. It must not panic.
fn on_plain_thread<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new()
            .spawn_scoped(scope, work)
            .map_err(Error::no_thread)?;
        thread.join().expect("panics are caught")
    })
}
