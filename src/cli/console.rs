//! Standard error: progress bars, messages and the closing summary.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use indicatif::{
    HumanCount, MultiProgress, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle,
};

use super::args::{Global, When};
use super::signals::Signals;
use crate::base::sync::lock;
use crate::base::text::size;
use crate::base::text::{printable, printable_rows};
use crate::base::{Event, Observer};
use crate::run::Destination;

pub(super) const HOW_TO_RESUME: &str =
    "the finished cases are kept: run the same command with --resume to go on";
pub(super) const HOW_TO_NOT_GIVE_UP: &str = "an optimal search gave up: raise --time-limit, or use --effort 5 for a short solution that may not be the shortest";

const REDRAW: Duration = Duration::from_millis(100);
const CASES_OF_MANY: &str =
    "{bar:24} {human_pos}/{human_len} cases, {rate}/s, {eta} left {wide_msg}";
const CASES_SO_FAR: &str = "{spinner} {human_pos} cases, {rate}/s, {elapsed} {wide_msg}";
const FINISHING: &str = "{spinner} finishing the output, {elapsed}";
const TABLE: &str = "{bar:24} {prefix} {wide_msg}";
/// A table's bar has this many steps.
const TABLE_STEPS: f64 = 1000.0;

pub(super) struct Console {
    shared: Arc<Shared>,
    is_quiet: bool,
    bars: Mutex<Bars>,
}

/// What the thread that waits for signals needs too.
struct Shared {
    /// `None` if there are to be no bars.
    display: Option<MultiProgress>,
    signals: Signals,
    destination: Destination,
    has_told_of_interruption: AtomicBool,
}

#[derive(Default)]
struct Bars {
    cases: Option<ProgressBar>,
    table: Option<ProgressBar>,
    /// The cases that an earlier run did.
    resumed: u64,
}

fn style(template: &str) -> ProgressStyle {
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let rate = state.per_sec();
        let _ = if rate < 10.0 {
            write!(out, "{rate:.2}")
        } else {
            write!(out, "{}", HumanCount(rate as u64))
        };
    };
    ProgressStyle::with_template(template)
        .expect("the templates are fixed")
        .with_key("rate", rate)
}

/// Makes `bar` show the share of the cases that are done, but only while some are left. A full bar would
/// say that the run is complete.
fn show_expected(bar: &ProgressBar, cases: u64, expected: u64) {
    if cases >= expected {
        bar.set_style(style(CASES_SO_FAR));
        bar.unset_length();
        return;
    }
    let had_length = bar.length().is_some();
    bar.set_length(expected);
    if !had_length {
        bar.set_style(style(CASES_OF_MANY));
    }
}

impl Shared {
    fn say(&self, message: &str) {
        self.write_line(&format!("slidemill: {}", printable(message)));
    }

    fn write_line(&self, line: &str) {
        // A closed stderr must not end the run, as `eprintln` would.
        let say = || _ = writeln!(io::stderr(), "{line}");
        match &self.display {
            Some(display) => display.suspend(say),
            None => say(),
        }
    }

    fn tell_of_interruption(&self) {
        if !self.has_told_of_interruption.swap(true, Ordering::Relaxed) {
            let advice = if self.destination.is_unfinished() {
                format!("; {HOW_TO_RESUME}")
            } else {
                String::new()
            };
            self.say(&format!("interrupted{advice}"));
        }
    }
}

impl Console {
    pub(super) fn new(global: &Global, destination: Destination) -> Self {
        let target = match global.progress {
            When::Always => Some(ProgressDrawTarget::term_like_with_hz(
                Box::new(::console::Term::buffered_stderr()),
                20,
            )),
            When::Auto if io::stderr().is_terminal() && !global.quiet => {
                Some(ProgressDrawTarget::stderr())
            }
            When::Auto | When::Never => None,
        };
        let display = target.map(MultiProgress::with_draw_target);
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
            bars: Mutex::default(),
        }
    }

    /// Standard output, for rows that may hold the user's text. A terminal gets no control characters from them.
    pub(super) fn stdout(&self) -> impl Write {
        self.open_stdout(io::stdout().is_terminal())
    }

    /// Standard output, for a picture that has its own colours.
    pub(super) fn stdout_with_colours(&self) -> impl Write {
        self.open_stdout(false)
    }

    fn open_stdout(&self, escapes_controls: bool) -> Stdout<'_> {
        let bars = self
            .shared
            .display
            .as_ref()
            .filter(|_| io::stdout().is_terminal());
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

    /// Prints lines that have no control characters, unless quiet.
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

    pub(super) fn clear(&self) {
        let Bars { cases, table, .. } = std::mem::take(&mut *lock(&self.bars));
        cases
            .iter()
            .chain(&table)
            .for_each(ProgressBar::finish_and_clear);
    }

    fn draw(&self, display: &MultiProgress, event: Event) {
        let mut bars = lock(&self.bars);
        let add = |bar: ProgressBar| {
            let bar = display.add(bar);
            bar.enable_steady_tick(REDRAW);
            bar
        };
        let resumed = bars.resumed;
        let new_cases = || {
            let bar = ProgressBar::hidden()
                .with_style(style(CASES_SO_FAR))
                .with_position(resumed);
            bar.tick();
            bar.reset_eta();
            add(bar)
        };
        match event {
            Event::TableStarted { name, .. } => {
                let bar = ProgressBar::hidden()
                    .with_style(style(TABLE))
                    .with_prefix(name.to_owned());
                bar.set_length(TABLE_STEPS as u64);
                bars.table = Some(add(bar));
            }
            Event::Level { depth, share } => bars.table.iter().for_each(|bar| {
                bar.set_position((share * TABLE_STEPS) as u64);
                bar.set_message(format!("(level {depth})"));
            }),
            Event::TableFinished => bars.table.take().iter().for_each(|bar| {
                bar.finish_and_clear();
                display.remove(bar);
            }),
            Event::Bound { case, steps, share } => {
                let done = share.map(|share| {
                    format!(
                        "; about {:.0}% of that search is left",
                        100.0 - 100.0 * share
                    )
                });
                let message = format!(
                    "(case {} needs at least {steps} steps{})",
                    HumanCount(case),
                    done.unwrap_or_default()
                );
                bars.cases
                    .get_or_insert_with(new_cases)
                    .set_message(message);
            }
            Event::Approximating {
                case,
                steps,
                lower_bound,
            } => {
                let [case, steps, lower_bound] =
                    [case, steps.into(), lower_bound.into()].map(HumanCount);
                let message =
                    format!("(case {case} is {steps} steps in, and needs at least {lower_bound})");
                bars.cases
                    .get_or_insert_with(new_cases)
                    .set_message(message);
            }
            Event::Progress { cases, expected } => {
                let bar = bars.cases.get_or_insert_with(new_cases);
                if let Some(expected) = expected {
                    show_expected(bar, cases, expected);
                }
                bar.set_position(cases);
                bar.set_message("");
            }
            Event::Finishing => {
                let bar = bars.cases.get_or_insert_with(new_cases);
                bar.set_style(style(FINISHING));
                bar.force_draw();
            }
            Event::Resuming { case } => bars.resumed = case - 1,
            _ => {}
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
                let place =
                    path.map_or("in memory".into(), |path| format!("at {}", path.display()));
                self.note(&format!("building {name}: {}, {place}", size(bytes as f64)));
            }
            _ => {}
        }
        self.shared
            .display
            .iter()
            .for_each(|display| self.draw(display, event));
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
