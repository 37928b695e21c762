//! Standard error: progress bars, messages and the closing summary.
//!
//! It also opens standard output, which may share a terminal with the bars, and it is the
//! `Observer` that stops a run after a signal.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use indicatif::{MultiProgress, ProgressDrawTarget};

use super::args::{Global, When};
use super::bars::Bars;
use super::signals::Signals;
use crate::base::sync::lock;
use crate::base::text::{printable, printable_rows, size};
use crate::base::{Event, Observer};
use crate::run::Destination;

pub(super) const HOW_TO_RESUME: &str =
    "the finished cases are kept: run the same command with --resume to go on";
/// The advice after an optimal search has reached its time limit.
pub const HOW_TO_NOT_GIVE_UP: &str = "an optimal search gave up: raise --time-limit, or use \
    --effort auto for the shortest solution that can be found in the time";

/// How many times a second the bars are drawn with `--progress always`. By itself, indicatif draws
/// only on a terminal.
const FORCED_DRAWS: u8 = 20;

pub(super) struct Console {
    shared: Arc<Shared>,
    is_quiet: bool,
    bars: Option<Mutex<Bars>>,
}

/// What the thread that waits for signals needs too.
struct Shared {
    /// `None` if there are to be no bars.
    display: Option<MultiProgress>,
    signals: Signals,
    destination: Destination,
    has_told_of_interruption: AtomicBool,
}

impl Shared {
    fn say(&self, message: &str) {
        self.write_line(&format!("slidemill: {}", printable(message)));
    }

    /// Writes a line to standard error as it is, with any bars lifted off meanwhile.
    fn write_line(&self, line: &str) {
        // A closed stderr must not end the run, as `eprintln` would.
        let say = || {
            let _ = writeln!(io::stderr(), "{line}");
        };
        match &self.display {
            Some(display) => display.suspend(say),
            None => say(),
        }
    }

    fn tell_of_interruption(&self) {
        // Both the run and the thread that waits for signals may come here.
        if self.has_told_of_interruption.swap(true, Ordering::Relaxed) {
            return;
        }
        if self.destination.is_unfinished() {
            self.say(&format!("interrupted; {HOW_TO_RESUME}"));
        } else {
            self.say("interrupted");
        }
    }
}

impl Console {
    /// Also starts to listen for signals. `destination` is where the command writes, which tells
    /// whether an interrupted run can be resumed.
    pub(super) fn new(global: &Global, destination: Destination) -> Self {
        let target = match global.progress {
            When::Always => Some(ProgressDrawTarget::term_like_with_hz(
                Box::new(::console::Term::buffered_stderr()),
                FORCED_DRAWS,
            )),
            When::Auto if io::stderr().is_terminal() && !global.quiet => {
                Some(ProgressDrawTarget::stderr())
            }
            When::Auto | When::Never => None,
        };
        let display = target.map(MultiProgress::with_draw_target);
        let bars = display
            .clone()
            .map(|display| Mutex::new(Bars::new(display)));
        let shared = Arc::new(Shared {
            display,
            signals: Signals::default(),
            destination,
            has_told_of_interruption: false.into(),
        });
        let waiting = shared.clone();
        shared
            .signals
            .listen(move || waiting.tell_of_interruption());
        Self {
            shared,
            is_quiet: global.quiet,
            bars,
        }
    }

    /// Standard output, for rows that may hold the user's text. A terminal gets no control
    /// characters from them.
    pub(super) fn stdout(&self) -> impl Write {
        self.open_stdout(io::stdout().is_terminal())
    }

    /// Standard output, for a picture that has its own colours.
    pub(super) fn stdout_with_colours(&self) -> impl Write {
        self.open_stdout(false)
    }

    fn open_stdout(&self, escapes_controls: bool) -> Stdout<'_> {
        let bars = if io::stdout().is_terminal() {
            self.shared.display.as_ref()
        } else {
            None
        };
        Stdout {
            bars,
            escapes_controls,
        }
    }

    /// Prints a message, even when quiet.
    pub(super) fn say(&self, message: &str) {
        self.shared.say(message);
    }

    /// Takes the bars down and prints the closing summary.
    pub(super) fn sum_up(&self, summary: &str) {
        self.clear();
        self.note(summary);
    }

    /// Prints a message, unless quiet.
    pub(super) fn note(&self, message: &str) {
        if !self.is_quiet {
            self.say(message);
        }
    }

    /// Prints lines as they are, unless quiet. Nothing is escaped, so the caller must have taken
    /// out any control characters.
    pub(super) fn note_lines(&self, text: &str) {
        if !self.is_quiet {
            self.shared.write_line(text.trim_end());
        }
    }

    /// Says that the run was interrupted, and how to go on.
    pub(super) fn tell_of_interruption(&self) {
        self.shared.tell_of_interruption();
    }

    /// Ends the process if a signal has asked for that.
    pub(super) fn obey_signal(&self) {
        self.shared.signals.obey();
    }

    /// Takes the bars down.
    pub(super) fn clear(&self) {
        if let Some(bars) = &self.bars {
            lock(bars).clear();
        }
    }
}

impl Observer for Console {
    fn notice(&self, event: Event<'_>) {
        match event {
            Event::Fault(message) => self.say(message),
            Event::Warning(message) => self.say(&format!("warning: {message}")),
            Event::Resuming { case } => self.say(&format!("resuming at case {case}")),
            Event::AlreadyFinished { path } => self.say(&format!(
                "{} is finished already, and is skipped; --restart does it again",
                path.display()
            )),
            Event::TableStarted {
                name,
                bytes,
                path,
                is_long: true,
            } => {
                let place = match path {
                    Some(path) => format!("at {}", path.display()),
                    None => "in memory".into(),
                };
                self.note(&format!("building {name}: {}, {place}", size(bytes as f64)));
            }
            _ => {}
        }
        if let Some(bars) = &self.bars {
            lock(bars).show(event);
        }
    }

    fn should_stop(&self) -> bool {
        self.shared.signals.received().is_some()
    }
}

struct Stdout<'a> {
    /// The bars that share its terminal, and so must be lifted off it for each write.
    bars: Option<&'a MultiProgress>,
    escapes_controls: bool,
}

impl Write for Stdout<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let escaped = self.escapes_controls.then(|| printable_rows(bytes));
        let write = || io::stdout().write_all(escaped.as_deref().unwrap_or(bytes));
        match self.bars {
            Some(bars) => bars.suspend(write)?,
            None => write()?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
