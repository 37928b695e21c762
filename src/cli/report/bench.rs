//! The report on a bench run.
//!
//! A *workload* is a built-in set of cases or a user's file, and is given here as its rows, which
//! are next to each other. A *row* is the measurement of one solver on the first so many of those
//! cases. A row that has a `command` is of another solver than slidemill, and has no threads.

use super::chart::{self, Axis, Estimate, LineChart, Point, Series, WIDTH};
use super::figure::Figure;
use super::numbers::counted;
use super::page::{Page, Section};
use crate::cli::bench::{self, Measurement, abbreviated};

/// Each workload has a panel, and this many are side by side.
const PANELS_IN_A_ROW: u32 = 2;
const PANEL_WIDTH: u32 = WIDTH / PANELS_IN_A_ROW;

pub(super) fn bench_page(title: String, measurements: &[Measurement]) -> Page {
    let mut page = Page::new(title);
    page.facts = measurements.iter().map(Measurement::origin).collect();
    page.facts.dedup();
    page.facts.push(
        "Rates leave table time out. A point is a median, and its whisker spans the runs.".into(),
    );

    let workloads = || measurements.chunk_by(|one, next| one.workload == next.workload);
    let heading;
    let panels: Vec<Figure>;
    if workloads().all(has_several_efforts) {
        heading = "Length against time, with a point for each level of effort";
        panels = workloads().map(length_against_time).collect();
    } else {
        heading = "Throughput against threads";
        panels = workloads().map(throughput).collect();
    }
    page.sections.push(Section {
        heading,
        figure: Figure::grid(&panels, PANELS_IN_A_ROW as usize, PANEL_WIDTH),
        table: bench::table(measurements),
    });
    page
}

fn has_several_efforts(workload: &[Measurement]) -> bool {
    let levels = || workload.iter().filter_map(|row| row.effort);
    levels().min() != levels().max()
}

/// The name of the line that a row is on. Another solver is known by its command, and slidemill
/// by the `setting` that all the line's rows have, if there is one.
fn line_name(row: &Measurement, setting: Option<String>) -> String {
    let cases = counted(row.cases, "case");
    match row.command.clone().or(setting) {
        Some(detail) => format!("{cases}: {detail}"),
        None => cases,
    }
}

/// Cases a second against threads, with a line for each batch and solver.
fn throughput(workload: &[Measurement]) -> Figure {
    let lines = workload.chunk_by(|one, next| {
        one.cases == next.cases && one.command == next.command && one.effort == next.effort
    });
    let thread_counts = workload.iter().filter_map(|row| row.threads);
    let most_threads = thread_counts.max().unwrap_or(1);
    let rates = workload.iter().map(|row| row.rate().max);
    let highest_rate = rates.fold(1e-3, f64::max);
    let chart = LineChart {
        title: &workload[0].workload,
        width: PANEL_WIDTH,
        x_axis: Axis {
            name: "threads",
            range: 0.7..most_threads as f64 + 0.3,
            label: chart::whole_number,
        },
        y_axis: Axis {
            name: "cases a second",
            range: 0.0..highest_rate * 1.08,
            label: |&rate| abbreviated(rate),
        },
        lines: lines.map(throughput_line).collect(),
    };
    chart.draw()
}

fn throughput_line(rows: &[Measurement]) -> Series {
    let mut points = Vec::new();
    for row in rows {
        let rate = row.rate();
        points.push(Point {
            x: row.threads.map(|threads| threads as f64),
            label: None,
            y: Estimate {
                value: rate.median,
                low: rate.min,
                high: rate.max,
            },
        });
    }
    let effort = rows[0].effort.map(|level| format!("effort {level}"));
    Series {
        name: line_name(&rows[0], effort),
        points,
    }
}

/// A row that has solutions, and what they cost.
struct Tradeoff<'a> {
    row: &'a Measurement,
    mean_steps: f64,
    /// The logarithm to the base 10 of the seconds that a case takes.
    log_seconds: f64,
}

impl<'a> Tradeoff<'a> {
    fn of(row: &'a Measurement) -> Option<Self> {
        Some(Self {
            row,
            mean_steps: row.mean_steps?,
            // The seconds of a case are 1 over the rate, so their logarithm is its negative.
            log_seconds: -row.rate().median.log10(),
        })
    }

    /// What the rows of one line have in common.
    fn line(&self) -> (u64, Option<usize>, Option<&'a str>) {
        (
            self.row.cases,
            self.row.threads,
            self.row.command.as_deref(),
        )
    }
}

/// Mean steps against the time of a case, with a line through the levels of effort.
fn length_against_time(workload: &[Measurement]) -> Figure {
    let mut tradeoffs: Vec<Tradeoff> = workload.iter().filter_map(Tradeoff::of).collect();
    tradeoffs.sort_by_key(|tradeoff| (tradeoff.line(), tradeoff.row.effort));
    let lines = tradeoffs.chunk_by(|one, next| one.line() == next.line());
    let times = tradeoffs.iter().map(|tradeoff| tradeoff.log_seconds);
    let lengths = || tradeoffs.iter().map(|tradeoff| tradeoff.mean_steps);
    let longest = lengths().fold(1.0, f64::max);
    let chart = LineChart {
        title: &workload[0].workload,
        width: PANEL_WIDTH,
        x_axis: Axis {
            name: "seconds a case",
            range: chart::range_around(times, 0.5),
            label: chart::power_of_ten,
        },
        y_axis: Axis {
            name: "mean steps",
            range: chart::range_around(lengths(), longest / 40.0),
            label: |&steps| abbreviated(steps),
        },
        lines: lines.map(tradeoff_line).collect(),
    };
    chart.draw()
}

fn tradeoff_line(tradeoffs: &[Tradeoff]) -> Series {
    let mut points = Vec::new();
    for tradeoff in tradeoffs {
        points.push(Point {
            x: Some(tradeoff.log_seconds),
            y: Estimate::exactly(tradeoff.mean_steps),
            label: tradeoff.row.effort.map(|level| level.to_string()),
        });
    }
    let row = tradeoffs[0].row;
    let threads = row.threads.map(|count| counted(count as u64, "thread"));
    Series {
        name: line_name(row, threads),
        points,
    }
}
