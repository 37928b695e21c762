//! Ctrl-C and SIGTERM: the first asks the run to stop, and a second ends the process at once.
//!
//! Either way the process ends by the signal, and not with an exit code. Only then does a shell
//! take it that the user wants its loop or script to stop too.

use std::ffi::c_int;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// How long a run has to stop by itself. It may be stuck writing to a pipe that nobody reads; what
/// is on disk is safe at any moment, so it can be ended there.
const GRACE: Duration = Duration::from_millis(750);
const POLL: Duration = Duration::from_millis(50);

/// The number of the signal that has come, or 0.
#[derive(Clone, Default)]
pub(super) struct Signals(Arc<AtomicUsize>);

impl Signals {
    /// Starts listening. If the run does not stop in time after a signal, `give_up` is called and
    /// the process ends.
    pub(super) fn listen(&self, give_up: impl FnOnce() + Send + 'static) {
        let is_second = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // Whoever started the command with a signal ignored, as a shell does after `&`, wants
            // it to go on.
            if !is_ignored(signal) {
                // Without a handler the signal just kills the run, which is safe too.
                let _ = self.handle(signal, is_second.clone());
            }
        }
        // A file size limit should be a write error that can be resumed, not a core dump. Any
        // handler does that, so this one sets a flag that nothing reads.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        let signals = self.clone();
        let _ = std::thread::Builder::new().spawn(move || {
            let signal = signals.wait();
            // `timeout` signals both the process and its group, which is one request and not two.
            std::thread::sleep(POLL);
            is_second.store(true, Ordering::SeqCst);
            std::thread::sleep(GRACE);
            give_up();
            end_by(signal);
        });
    }

    /// Installs the handlers of a `signal`. One ends the process if `is_second` is set by then, and
    /// the other stores the signal's number.
    fn handle(&self, signal: c_int, is_second: Arc<AtomicBool>) -> io::Result<()> {
        if can_end_by_signal() {
            flag::register_conditional_default(signal, is_second)?;
        } else {
            flag::register_conditional_shutdown(signal, exit_code(signal), is_second)?;
        }
        flag::register_usize(signal, self.0.clone(), signal as usize)?;
        Ok(())
    }

    /// Sleeps until a signal has come, and returns it.
    fn wait(&self) -> c_int {
        loop {
            if let Some(signal) = self.received() {
                return signal;
            }
            std::thread::sleep(POLL);
        }
    }

    pub(super) fn received(&self) -> Option<c_int> {
        match self.0.load(Ordering::Relaxed) {
            0 => None,
            signal => Some(signal as c_int),
        }
    }

    /// Ends the process if a signal has come.
    pub(super) fn obey(&self) {
        if let Some(signal) = self.received() {
            let _ = io::stdout().flush();
            end_by(signal);
        }
    }
}

/// Ends the process by a signal, or where that cannot be done, with the exit code that stands for
/// it.
fn end_by(signal: c_int) -> ! {
    if can_end_by_signal() {
        let _ = low_level::emulate_default_handler(signal);
    }
    std::process::exit(exit_code(signal))
}

/// Whether this process can be ended by a signal that it sends itself. On Windows it cannot, nor if
/// it is process 1, the first of a container.
fn can_end_by_signal() -> bool {
    cfg!(unix) && std::process::id() != 1
}

/// The code that a shell shows for a process which a signal has ended.
fn exit_code(signal: c_int) -> c_int {
    128 + signal
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: `sigaction` is a C struct of integers and nullable pointers, for which all zeros are
    // valid. With no new action, the call changes nothing, and only writes the current one to
    // `current`.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_signal: c_int) -> bool {
    false
}
