//! Locks and panics across threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::base::{Error, Result};

/// Locks even after a panic elsewhere: that panic is reported on its own, and a second would hide
/// it.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work`, and turns a panic in it into an error.
pub(crate) fn catching<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let payload = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => return outcome,
        Err(payload) => payload,
    };
    let cause = if let Some(text) = payload.downcast_ref::<&str>() {
        text
    } else if let Some(text) = payload.downcast_ref::<String>() {
        text.as_str()
    } else {
        "a thread failed"
    };
    Err(Error::Internal(cause.into()))
}
