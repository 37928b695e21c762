//! The progress bars: one for the cases, and one for any table that is being built.

use std::time::Duration;

use indicatif::{HumanCount, MultiProgress, ProgressBar, ProgressState, ProgressStyle};

use crate::base::Event;

const REDRAW: Duration = Duration::from_millis(100);
/// The templates of the bars. This one is for cases whose total is known, and the next for cases
/// whose total is not.
const CASES_OF_MANY: &str =
    "{bar:24} {human_pos}/{human_len} cases, {rate}/s, {eta} left {wide_msg}";
const CASES_SO_FAR: &str = "{spinner} {human_pos} cases, {rate}/s, {elapsed} {wide_msg}";
const FINISHING: &str = "{spinner} finishing the output, {elapsed}";
const TABLE: &str = "{bar:24} {prefix} {wide_msg}";
/// A table's bar has this many steps.
const TABLE_STEPS: f64 = 1000.0;

pub(super) struct Bars {
    display: MultiProgress,
    cases: Option<ProgressBar>,
    table: Option<ProgressBar>,
    /// How many cases an earlier run did.
    resumed: u64,
}

impl Bars {
    /// Nothing is drawn on the `display` until an event calls for it.
    pub(super) fn new(display: MultiProgress) -> Self {
        Self {
            display,
            cases: None,
            table: None,
            resumed: 0,
        }
    }

    /// Puts up, changes or takes down the bar that an event is about.
    pub(super) fn show(&mut self, event: Event) {
        match event {
            Event::TableStarted { name, .. } => {
                let bar = ProgressBar::hidden()
                    .with_style(style(TABLE))
                    .with_prefix(name.to_owned());
                bar.set_length(TABLE_STEPS as u64);
                self.table = Some(self.add(bar));
            }
            Event::Level { depth, share } => {
                if let Some(bar) = &self.table {
                    bar.set_position((share * TABLE_STEPS) as u64);
                    bar.set_message(format!("(level {depth})"));
                }
            }
            Event::TableFinished => {
                if let Some(bar) = self.table.take() {
                    bar.finish_and_clear();
                    self.display.remove(&bar);
                }
            }
            Event::Bound {
                case,
                steps,
                share,
                shortest,
            } => {
                let mut message = format!("case {} needs at least {steps} steps", HumanCount(case));
                if let Some(shortest) = shortest {
                    message += &format!(", and at most {shortest}");
                }
                if let Some(share) = share {
                    message += &format!(
                        "; about {:.0}% of that search is left",
                        100.0 - 100.0 * share
                    );
                }
                self.cases_bar().set_message(format!("({message})"));
            }
            Event::Approximating {
                case,
                steps,
                lower_bound,
            } => {
                let message = format!(
                    "(case {} is {} steps in, and needs at least {})",
                    HumanCount(case),
                    HumanCount(steps.into()),
                    HumanCount(lower_bound.into())
                );
                self.cases_bar().set_message(message);
            }
            Event::Progress { cases, expected } => {
                let bar = self.cases_bar();
                if let Some(expected) = expected {
                    show_expected(&bar, cases, expected);
                }
                bar.set_position(cases);
                bar.set_message("");
            }
            Event::Finishing => {
                let bar = self.cases_bar();
                bar.set_style(style(FINISHING));
                bar.force_draw();
            }
            // `case` is the first that is still to do, from 1.
            Event::Resuming { case } => self.resumed = case - 1,
            _ => {}
        }
    }

    /// Takes the bars down. Later events start new ones.
    pub(super) fn clear(&mut self) {
        for bar in [self.cases.take(), self.table.take()].into_iter().flatten() {
            bar.finish_and_clear();
        }
        self.resumed = 0;
    }

    /// The bar of the cases, which is put up if it is not there yet.
    fn cases_bar(&mut self) -> ProgressBar {
        if let Some(bar) = &self.cases {
            return bar.clone();
        }
        let bar = ProgressBar::hidden()
            .with_style(style(CASES_SO_FAR))
            .with_position(self.resumed);
        // The cases of an earlier run must not count towards the rate.
        bar.tick();
        bar.reset_eta();
        let bar = self.add(bar);
        self.cases = Some(bar.clone());
        bar
    }

    /// Puts a bar on the display, where it is redrawn even while no event comes.
    fn add(&self, bar: ProgressBar) -> ProgressBar {
        let bar = self.display.add(bar);
        bar.enable_steady_tick(REDRAW);
        bar
    }
}

fn style(template: &str) -> ProgressStyle {
    let style = ProgressStyle::with_template(template).expect("the templates are fixed");
    style.with_key("rate", write_rate)
}

/// Writes the `{rate}` of a template, which is the cases a second.
fn write_rate(state: &ProgressState, out: &mut dyn std::fmt::Write) {
    let rate = state.per_sec();
    let text = if rate < 10.0 {
        format!("{rate:.2}")
    } else {
        HumanCount(rate as u64).to_string()
    };
    out.write_str(&text).expect("a bar is drawn into a string");
}

/// Makes `bar` show the share of the cases that are done, but only while some are left. A full bar
/// would say that the run is complete.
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
