//! Ctrl-C and SIGTERM: the first asks the run to stop, and a second ends the process at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// How long a run has to stop by itself. It may be stuck writing to a pipe that nobody reads; what
/// is on disk is safe at any moment, so it can be ended there.
const GRACE: Duration = Duration::from_millis(750);
const POLL: Duration = Duration::from_millis(50);

/// The exit code that a signal has asked for, or 0.
#[derive(Clone, Default)]
pub(super) struct Signals(Arc<AtomicUsize>);

impl Signals {
    /// Starts listening. If the run does not stop in time after a signal, the process ends with the code from `give_up`.
    pub(super) fn listen(&self, give_up: impl FnOnce() -> u8 + Send + 'static) {
        let is_second = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // Without a handler the signal just kills the run, which is safe too.
            let _ = flag::register_conditional_shutdown(signal, 128 + signal, is_second.clone())
                .and_then(|_| flag::register_usize(signal, self.0.clone(), 128 + signal as usize));
        }
        // A file size limit should be a write error that can be resumed, not a core dump.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        let signals = self.clone();
        let _ = std::thread::Builder::new().spawn(move || {
            while signals.code() == 0 {
                std::thread::sleep(POLL);
            }
            // `timeout` signals both the process and its group, which is one request and not two.
            std::thread::sleep(POLL);
            is_second.store(true, Ordering::SeqCst);
            std::thread::sleep(GRACE);
            std::process::exit(give_up().into());
        });
    }

    pub(super) fn code(&self) -> u8 {
        self.0.load(Ordering::Relaxed) as u8
    }
}
