//! How long work tells of its progress, and learns that it should stop.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{Error, Message, Result};

/// Watches work from any of its threads. `&()` watches nothing.
pub trait Observer: Sync {
    /// Something has happened. Events come by the chunk or level, never for each good case.
    fn notice(&self, _event: Event<'_>) {}

    /// Asked many times a second. Once it is true, the work ends with [`Error::Interrupted`].
    fn should_stop(&self) -> bool {
        false
    }
}

impl Observer for () {}

impl dyn Observer + '_ {
    pub(crate) fn warn(&self, message: impl Into<Message>) {
        self.notice(Event::Warning(&message.into()));
    }

    /// Fails with [`Error::Interrupted`] if the work should stop.
    pub(crate) fn check(&self) -> Result<()> {
        if self.should_stop() {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }
}

/// An observer in front of another. It sees each event, and chooses which to pass on.
pub(crate) struct Relay<'a, F> {
    outer: &'a dyn Observer,
    /// Is shown each event, and says whether `outer` gets it too.
    passes: F,
    is_stopped: AtomicBool,
    /// When the work is stopped in any case.
    deadline: Option<Instant>,
}

impl<'a, F: Fn(Event) -> bool + Sync> Relay<'a, F> {
    pub(crate) fn new(outer: &'a dyn Observer, passes: F) -> Self {
        Self {
            outer,
            passes,
            is_stopped: false.into(),
            deadline: None,
        }
    }

    /// The same relay, which ends the work that it observes after so many `seconds`.
    pub(crate) fn stopping_after(self, seconds: f64) -> Self {
        // A time that is too far off to be told is no limit.
        let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let deadline = Instant::now().checked_add(time);
        Self { deadline, ..self }
    }

    /// Ends the work that this observes, even if the outer observer would let it go on.
    pub(crate) fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }
}

impl<F: Fn(Event) -> bool + Sync> Observer for Relay<'_, F> {
    fn notice(&self, event: Event<'_>) {
        if (self.passes)(event) {
            self.outer.notice(event);
        }
    }

    fn should_stop(&self) -> bool {
        let is_late = self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline);
        is_late || self.is_stopped.load(Ordering::Relaxed) || self.outer.should_stop()
    }
}

/// What an [`Observer`] is told.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A level-by-level search, or the loading of a table, begins.
    #[non_exhaustive]
    TableStarted {
        /// What it is, for people.
        name: &'a str,
        /// About how large the result is.
        bytes: u64,
        /// Where it will be stored, if anywhere.
        path: Option<&'a Path>,
        /// Whether it is expected to take more than about a second.
        is_long: bool,
    },
    /// That search has finished a level.
    #[non_exhaustive]
    Level {
        /// The level's distance from the goal.
        depth: u32,
        /// How much of the search is done, from 0 to 1.
        share: f64,
    },
    /// That search or loading is over.
    TableFinished,
    /// A long case is known to need at least this many steps, and all threads are on it.
    #[non_exhaustive]
    Bound {
        /// The case's number, from 1.
        case: u64,
        /// The length being tried.
        steps: u32,
        /// About how much of the search for that length is done, from 0 to 1, if that can be told.
        share: Option<f64>,
        /// How many steps the shortest solution so far has, if there is one.
        shortest: Option<u32>,
    },
    /// An approximate search of a long case is under way.
    #[non_exhaustive]
    Approximating {
        /// The case's number, from 1.
        case: u64,
        /// How many steps its solution has so far.
        steps: u32,
        /// No solution is shorter than this.
        lower_bound: u32,
    },
    /// More cases have been answered.
    #[non_exhaustive]
    Progress {
        /// How many so far.
        cases: u64,
        /// About how many in all, if that can be told.
        expected: Option<u64>,
    },
    /// Every case has its row, but the output has yet to be put together and synced.
    Finishing,
    /// An unfinished run goes on.
    #[non_exhaustive]
    Resuming {
        /// The first case still to do, from 1.
        case: u64,
    },
    /// The shard that was to be resumed is finished already, and is left as it is.
    #[non_exhaustive]
    AlreadyFinished {
        /// The shard's output file.
        path: &'a Path,
    },
    /// A case is invalid or a count is wrong; the text has the file, line and cause.
    Fault(&'a str),
    /// Something the user should know, though the answers are right.
    Warning(&'a Message),
}
