//! The threads for long work: table building and search.
//!
//! One piece of long work runs at a time, on all of the threads, and the earliest case goes first. So
//! no thread idles behind a hard case, and an interruption loses little work that was finished out of
//! order.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::sync::{catching, lock};
use crate::base::{Error, Observer, Result};

pub(super) struct SearchPool {
    threads: usize,
    state: Mutex<State>,
    freed: Condvar,
}

#[derive(Default)]
struct State {
    is_busy: bool,
    /// The case of each caller that waits.
    waiting: Vec<u64>,
    /// The pool, and the process that made it. A forked child inherits none of its threads, and makes
    /// its own.
    pool: Option<(u32, Arc<ThreadPool>)>,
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

    /// Runs `work` in the pool once no earlier case waits for it.
    pub(super) fn run<T: Send>(
        &self,
        case: u64,
        observer: &dyn Observer,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        let pool = self.enter(case, observer)?;
        let run = || catching(|| pool.install(work));
        // A worker of another rayon pool would steal that pool's tasks while it waits in `install`, and
        // one of them could wait for this pool in turn. A plain thread just waits.
        let result = if rayon::current_thread_index().is_none() {
            run()
        } else {
            std::thread::scope(|scope| {
                let thread = std::thread::Builder::new()
                    .spawn_scoped(scope, run)
                    .map_err(Error::no_thread)?;
                thread.join().expect("panics are caught")
            })
        };
        lock(&self.state).is_busy = false;
        self.freed.notify_all();
        result
    }

    fn enter(&self, case: u64, observer: &dyn Observer) -> Result<Arc<ThreadPool>> {
        let mut state = lock(&self.state);
        if let Some(stale) = state
            .pool
            .take_if(|(process, _)| *process != std::process::id())
        {
            std::mem::forget(stale);
            *state = State::default();
        }
        state.waiting.push(case);
        while (state.is_busy || state.waiting.iter().any(|&other| other < case))
            && !observer.should_stop()
        {
            state = self
                .freed
                .wait_timeout(state, Duration::from_millis(50))
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        let place = state
            .waiting
            .iter()
            .position(|&other| other == case)
            .expect("it was just added");
        state.waiting.swap_remove(place);
        observer.check()?;
        let pool = match &state.pool {
            Some((_, pool)) => pool.clone(),
            None => ThreadPoolBuilder::new()
                .num_threads(self.threads)
                .build()
                .map_err(Error::no_thread)?
                .into(),
        };
        (state.is_busy, state.pool) = (true, Some((std::process::id(), pool.clone())));
        Ok(pool)
    }
}
