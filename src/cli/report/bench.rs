//! The report on some bench runs.
//!
//! A *workload* is a built-in set of cases or a user's file, and is given here as its rows. A *row*
//! is the measurement of one solver on the first so many of those cases. A row that has a `command`
//! is of another solver than slidemill, and has no threads. A *label* is the name of a run.

use super::chart::{self, Axis, Bar, Estimate, LineChart, MAX_LINES, Point, Series, WIDTH};
use super::figure::{FAINT_TEXT_COLOUR, Figure, shortened};
use super::numbers::counted;
use super::page::{Page, Section};
use crate::cli::bench::{self, Measurement, Ranking, abbreviated, duration};

pub(super) fn bench_page(title: String, measurements: &[Measurement]) -> Page {
    let all: Vec<&Measurement> = measurements.iter().collect();
    let timed: Vec<&Measurement> = measurements
        .iter()
        .filter(|row| row.rate().is_some())
        .collect();
    let workloads = grouped(&timed, |row| &row.workload);
    let layout = Layout {
        has_several_labels: grouped(&all, Measurement::label).len() > 1,
    };

    let mut page = Page::new(title);
    for rows in grouped(&all, Measurement::origin) {
        page.facts.push(rows[0].origin());
    }
    page.facts.push(
        "Rates leave table time out. A point is a median, and its whisker spans the runs.".into(),
    );
    for batch in grouped(&all, |row| (&row.workload, row.cases)) {
        if grouped(&batch, |row| &row.fingerprint).len() > 1 {
            let cases = counted(batch[0].cases, "case");
            let workload = &batch[0].workload;
            page.facts.push(format!(
                "The runs did not all time the same {cases} of {workload}."
            ));
        }
    }

    let rankings = bench::rankings(measurements);
    if !rankings.is_empty() {
        let figures: Vec<Figure> = rankings
            .iter()
            .map(|ranking| layout.ranking_bars(ranking))
            .collect();
        page.shows_first_table = true;
        page.sections.push(Section {
            heading: "The solvers, ranked by their speed",
            figure: Figure::grid(&figures, 1, WIDTH),
            table: bench::ranking_table(&rankings),
        });
    }
    let heading;
    let panels: Vec<Figure>;
    if workloads.iter().all(|rows| has_several_efforts(rows)) {
        heading = "Length against time, with a point for each level of effort";
        panels = workloads
            .iter()
            .map(|rows| layout.length_against_time(rows))
            .collect();
    } else {
        heading = "Throughput against threads";
        panels = workloads
            .iter()
            .map(|rows| layout.throughput(rows))
            .collect();
    }
    let panels_in_a_row = WIDTH / layout.panel_width();
    page.sections.push(Section {
        heading,
        figure: Figure::grid(&panels, panels_in_a_row as usize, layout.panel_width()),
        table: bench::table(measurements),
    });
    page
}

/// The `rows` that have each `key`, in the order in which the keys first come.
fn grouped<'a, K: PartialEq>(
    rows: &[&'a Measurement],
    key: impl Fn(&'a Measurement) -> K,
) -> Vec<Vec<&'a Measurement>> {
    let mut groups: Vec<Vec<&Measurement>> = Vec::new();
    for &row in rows {
        match groups.iter_mut().find(|group| key(group[0]) == key(row)) {
            Some(group) => group.push(row),
            None => groups.push(vec![row]),
        }
    }
    groups
}

fn has_several_efforts(workload: &[&Measurement]) -> bool {
    let levels = || workload.iter().filter_map(|row| row.effort);
    levels().min() != levels().max()
}

/// How the charts of one page are laid out and named.
#[derive(Clone, Copy)]
struct Layout {
    has_several_labels: bool,
}

impl Layout {
    /// Each workload has a panel. Two fit side by side, unless their legends need room for labels.
    fn panel_width(self) -> u32 {
        if self.has_several_labels {
            WIDTH
        } else {
            WIDTH / 2
        }
    }

    /// The name of a row's batch, with its label if there are others.
    fn batch_name(self, row: &Measurement) -> String {
        let cases = counted(row.cases, "case");
        if self.has_several_labels {
            format!("{}, {cases}", row.label())
        } else {
            cases
        }
    }

    /// The name of the line that a row is on. Another solver is known by its command, and slidemill
    /// by the `setting` that all the line's rows have, if there is one.
    fn line_name(self, row: &Measurement, setting: Option<String>) -> String {
        let batch = self.batch_name(row);
        match row.command.clone().or(setting) {
            Some(detail) => format!("{batch}: {detail}"),
            None => batch,
        }
    }

    /// A bar for each solver of a batch. The fastest has the full length, and one that has failed
    /// has none.
    fn ranking_bars(self, Ranking(rows): &Ranking) -> Figure {
        let mut bars = Vec::new();
        for row in rows {
            let (share, caption) = match (rows[0].seconds, row.seconds) {
                (Some(fastest), Some(seconds)) => (fastest / seconds, duration(seconds)),
                _ => (
                    0.0,
                    format!("failed, with {} right", counted(row.correct(), "case")),
                ),
            };
            bars.push(Bar {
                name: row.program(),
                share: Estimate::exactly(share),
                caption,
            });
        }
        let title = format!("{}: {}", rows[0].workload, self.batch_name(rows[0]));
        let mut figure = Figure::line(&shortened(&title, 100), 14, FAINT_TEXT_COLOUR);
        figure.place(&chart::shares(&bars), 0, figure.height);
        figure
    }

    /// Cases a second against threads, with a line for each run, batch and solver.
    fn throughput(self, workload: &[&Measurement]) -> Figure {
        let mut lines = grouped(workload, |row| {
            (row.label(), row.cases, &row.command, row.effort)
        });
        // If there are too many to tell apart, it is other solvers that are left to the ranking.
        lines.sort_by_key(|rows| rows[0].command.is_some());
        let all_lines = lines.len();
        lines.truncate(MAX_LINES);
        let thread_counts = workload.iter().filter_map(|row| row.threads);
        let most_threads = thread_counts.max().unwrap_or(1);
        let rates = workload.iter().filter_map(|row| row.rate());
        let highest_rate = rates.map(|rate| rate.max).fold(1e-3, f64::max);
        let chart = LineChart {
            title: &workload[0].workload,
            width: self.panel_width(),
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
            lines: lines
                .into_iter()
                .map(|rows| self.throughput_line(rows))
                .collect(),
        };
        let mut figure = chart.draw();
        figure.note_omitted(all_lines, MAX_LINES);
        figure
    }

    fn throughput_line(self, mut rows: Vec<&Measurement>) -> Series {
        rows.sort_by_key(|row| row.threads);
        let mut points = Vec::new();
        for row in &rows {
            let Some(rate) = row.rate() else { continue };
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
            name: self.line_name(rows[0], effort),
            points,
        }
    }

    /// Mean steps against the time of a case, with a line through the levels of effort.
    fn length_against_time(self, workload: &[&Measurement]) -> Figure {
        let mut lines = Vec::new();
        for rows in grouped(workload, |row| {
            (row.label(), row.cases, row.threads, &row.command)
        }) {
            let line = self.tradeoff_line(rows);
            if !line.points.is_empty() {
                lines.push(line);
            }
        }
        let points = || lines.iter().flat_map(|line| &line.points);
        let times = points().filter_map(|point| point.x);
        let lengths = || points().map(|point| point.y.value);
        let longest = lengths().fold(1.0, f64::max);
        let chart = LineChart {
            title: &workload[0].workload,
            width: self.panel_width(),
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
            lines,
        };
        chart.draw()
    }

    /// A point for each of the `rows` that has solutions, at the logarithm to the base 10 of the
    /// seconds that a case takes.
    fn tradeoff_line(self, mut rows: Vec<&Measurement>) -> Series {
        rows.sort_by_key(|row| row.effort);
        let mut points = Vec::new();
        for row in &rows {
            if let (Some(mean_steps), Some(rate)) = (row.mean_steps, row.rate()) {
                points.push(Point {
                    // The seconds of a case are 1 over the rate, so their logarithm is its negative.
                    x: Some(-rate.median.log10()),
                    y: Estimate::exactly(mean_steps),
                    label: row.effort.map(|level| level.to_string()),
                });
            }
        }
        let threads = rows[0].threads.map(|count| counted(count as u64, "thread"));
        Series {
            name: self.line_name(rows[0], threads),
            points,
        }
    }
}
