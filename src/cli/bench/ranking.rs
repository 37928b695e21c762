//! The solvers of each batch, from the best to the worst.
//!
//! Those that have failed in no way come first, the fastest at the top. The others follow by how
//! many cases they got right. slidemill takes part with its fastest number of threads.

use std::cmp::Ordering;

use indicatif::HumanCount;

use super::Measurement;
use super::table::{CASES, Column, MEAN_STEPS, SPREAD, TOTAL, VS_BASELINE, WORKLOAD, table_of};

const COLUMNS: [Column; 9] = [
    WORKLOAD,
    CASES,
    ("program", |row| Some(row.program())),
    ("correct", |row| Some(HumanCount(row.correct()).to_string())),
    MEAN_STEPS,
    TOTAL,
    SPREAD,
    VS_BASELINE,
    ("first failure", |row| row.failure.clone()),
];

/// The rows of one batch in one run, with the best first. There is at least one.
pub(crate) struct Ranking<'a>(pub(crate) Vec<&'a Measurement>);

/// A ranking for each batch that has other solvers than slidemill.
pub(crate) fn rankings(measurements: &[Measurement]) -> Vec<Ranking<'_>> {
    let mut rankings = Vec::new();
    for batch in measurements.chunk_by(are_of_one_batch) {
        let (mut rows, own): (Vec<_>, Vec<_>) = batch.iter().partition(|row| row.command.is_some());
        if rows.is_empty() {
            continue;
        }
        rows.extend(own.into_iter().min_by(|one, other| compare(one, other)));
        rows.sort_by(|one, other| compare(one, other));
        rankings.push(Ranking(rows));
    }
    rankings
}

/// Whether two rows that follow each other are of the same batch. Each batch starts with the rows
/// of slidemill.
fn are_of_one_batch(one: &Measurement, next: &Measurement) -> bool {
    let starts_batch = one.command.is_some() && next.command.is_none();
    one.fingerprint == next.fingerprint && one.label() == next.label() && !starts_batch
}

/// The better row is the lesser.
fn compare(one: &Measurement, other: &Measurement) -> Ordering {
    let seconds = |row: &Measurement| row.seconds.unwrap_or(f64::INFINITY);
    let by_time = seconds(one).total_cmp(&seconds(other));
    by_time.then(other.correct().cmp(&one.correct()))
}

/// A header, and a row for each solver in each of the `rankings`. Equal solvers share their rank.
pub(crate) fn ranking_table(rankings: &[Ranking]) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    let mut ranks = vec![String::from("rank")];
    for Ranking(ranked) in rankings {
        for &row in ranked {
            let better = ranked.partition_point(|other| compare(other, row).is_lt());
            ranks.push((better + 1).to_string());
            rows.push(row);
        }
    }
    let mut table = table_of(&COLUMNS, &rows);
    for (row, rank) in table.iter_mut().zip(ranks) {
        row.insert(0, rank);
    }
    table
}
