//! The report on a bench run.

use super::chart;
use super::chart::{Axis, Series, WIDTH, power_of_ten, range_around, whole_number};
use super::contents::counted;
use super::figure::Figure;
use super::page::{Page, Section};
use crate::cli::bench;
use crate::cli::bench::{Measurement, Spread, abbreviated};

pub(super) fn bench_page(title: String, measurements: &[Measurement]) -> Page {
    let mut facts: Vec<_> = measurements.iter().map(Measurement::origin).collect();
    facts.dedup();
    facts.push(
        "Rates leave table time out. A point is a median, and its whisker spans the runs.".into(),
    );
    let has_several_levels = |workload: &[Measurement]| {
        let mut levels = workload.iter().filter_map(|row| row.effort);
        levels
            .next()
            .is_some_and(|first| levels.any(|level| level != first))
    };
    let workloads = || measurements.chunk_by(|a, b| a.workload == b.workload);
    let (heading, panels): (_, Vec<_>) = if workloads().all(has_several_levels) {
        (
            "Length against time, with a point for each level of effort",
            workloads().map(length_against_time).collect(),
        )
    } else {
        (
            "Throughput against threads",
            workloads().map(throughput).collect(),
        )
    };
    let figure = Figure::grid(&panels, 2, WIDTH / 2);
    Page {
        title,
        facts,
        sections: vec![Section {
            heading,
            figure,
            table: bench::table(measurements),
        }],
        shows_first_table: false,
    }
}

/// The name of the line that a row is on.
fn line_name(row: &Measurement, detail: Option<String>) -> String {
    let cases = counted(row.cases, "case");
    row.command
        .clone()
        .or(detail)
        .map_or(cases.clone(), |detail| format!("{cases}: {detail}"))
}

fn throughput(workload: &[Measurement]) -> Figure {
    let series = |line: &[Measurement]| Series {
        name: line_name(
            &line[0],
            line[0].effort.map(|level| format!("effort {level}")),
        ),
        points: line
            .iter()
            .map(|row| (row.threads.map(|threads| threads as f64), row.rate()))
            .collect(),
    };
    let lines = workload
        .chunk_by(|a, b| (a.cases, &a.command, a.effort) == (b.cases, &b.command, b.effort));
    let threads = workload
        .iter()
        .filter_map(|row| row.threads)
        .max()
        .unwrap_or(1);
    let top = workload
        .iter()
        .map(|row| row.rate().max)
        .fold(1e-3, f64::max);
    let axes = [
        Axis {
            name: "threads",
            range: 0.7..threads as f64 + 0.3,
            label: &whole_number,
        },
        Axis {
            name: "cases a second",
            range: 0.0..top * 1.08,
            label: &|&rate| abbreviated(rate),
        },
    ];
    chart::lines(
        &workload[0].workload,
        WIDTH / 2,
        axes,
        &Vec::from_iter(lines.map(series)),
    )
}

fn length_against_time(workload: &[Measurement]) -> Figure {
    let mut rows = Vec::from_iter(
        workload
            .iter()
            .filter_map(|row| Some((row, row.mean_steps?))),
    );
    let line_of = |row: &Measurement| (row.cases, row.threads, row.command.clone());
    rows.sort_by_key(|(row, _)| (line_of(row), row.effort));
    let time = |row: &Measurement| -row.rate().median.log10();
    let series = |line: &[(&Measurement, f64)]| Series {
        name: line_name(
            line[0].0,
            line[0]
                .0
                .threads
                .map(|threads| counted(threads as u64, "thread")),
        ),
        points: line
            .iter()
            .map(|&(row, steps)| {
                (
                    Some(time(row)),
                    Spread {
                        median: steps,
                        min: steps,
                        max: steps,
                    },
                )
            })
            .collect(),
    };
    let lines = Vec::from_iter(
        rows.chunk_by(|a, b| line_of(a.0) == line_of(b.0))
            .map(series),
    );
    let longest = rows.iter().map(|row| row.1).fold(1.0, f64::max);
    let axes = [
        Axis {
            name: "seconds a case",
            range: range_around(rows.iter().map(|row| time(row.0)), 0.5),
            label: &power_of_ten,
        },
        Axis {
            name: "mean steps",
            range: range_around(rows.iter().map(|row| row.1), longest / 50.0),
            label: &|&steps| abbreviated(steps),
        },
    ];
    chart::lines(&workload[0].workload, WIDTH / 2, axes, &lines)
}
