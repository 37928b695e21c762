//! Measurements for people to read.

use comfy_table::CellAlignment;
use indicatif::HumanCount;

use super::Measurement;
use super::ranking::{ranking_table, rankings};
use crate::base::text::size;

/// The least number that is rounded to 1 at three significant figures.
const ROUNDS_TO_ONE: f64 = 0.9995;

/// A column of a table: its heading, and its cell for a row if the row has one.
pub(super) type Column = (&'static str, fn(&Measurement) -> Option<String>);

pub(super) const WORKLOAD: Column = ("workload", |row| Some(row.workload.clone()));
pub(super) const CASES: Column = ("cases", |row| Some(HumanCount(row.cases).to_string()));
pub(super) const MEAN_STEPS: Column = ("mean steps", mean_steps);
pub(super) const TOTAL: Column = ("total", |row| row.seconds.map(duration));
pub(super) const SPREAD: Column = ("spread", spread);
pub(super) const VS_BASELINE: Column = ("vs baseline", |row| row.baseline_ratio.map(ratio));
const LABEL: Column = ("label", |row| Some(row.label().into()));

const COLUMNS: [Column; 16] = [
    WORKLOAD,
    CASES,
    ("threads", |row| row.threads.map(|count| count.to_string())),
    ("effort", |row| row.effort.map(|level| level.to_string())),
    MEAN_STEPS,
    TOTAL,
    ("tables", |row| row.table_seconds.map(duration)),
    ("solving", |row| row.solve_seconds.map(duration)),
    SPREAD,
    ("cases/s", |row| row.cases_per_second.map(abbreviated)),
    ("MB/s", |row| row.megabytes_per_second.map(abbreviated)),
    ("nodes/s", |row| row.nodes_per_second.map(abbreviated)),
    ("speed-up", |row| row.speedup.map(ratio)),
    ("memory", memory),
    ("vs other", |row| row.against_ratio.map(ratio)),
    VS_BASELINE,
];

/// The headings of the columns that hold words, which are aligned to the left.
pub(crate) const WORD_COLUMNS: [&str; 4] = ["label", "workload", "program", "first failure"];

/// A header, and a row for each measurement of slidemill. Other solvers are in the ranking.
pub(crate) fn table(measurements: &[Measurement]) -> Vec<Vec<String>> {
    let own: Vec<&Measurement> = measurements
        .iter()
        .filter(|row| row.command.is_none())
        .collect();
    table_of(&COLUMNS, &own)
}

/// A header, and the cells of some `columns` for each of the `rows`. A column with nothing in it is
/// left out, and one of labels comes first if there are several.
pub(super) fn table_of(columns: &[Column], rows: &[&Measurement]) -> Vec<Vec<String>> {
    let mut columns = columns.to_vec();
    if rows.iter().any(|row| row.label() != rows[0].label()) {
        columns.insert(0, LABEL);
    }
    let mut table = vec![Vec::new(); 1 + rows.len()];
    for (heading, cell_of) in columns {
        let cells: Vec<Option<String>> = rows.iter().map(|row| cell_of(row)).collect();
        if cells.iter().all(Option::is_none) {
            continue;
        }
        table[0].push(heading.into());
        for (row, cell) in table[1..].iter_mut().zip(cells) {
            row.push(cell.unwrap_or("-".into()));
        }
    }
    table
}

/// slidemill's table, the ranking of any other solvers, and a line on the version and the machine.
pub(super) fn to_text(measurements: &[Measurement]) -> String {
    let mut paragraphs = vec![aligned(&table(measurements))];
    let rankings = rankings(measurements);
    if !rankings.is_empty() {
        paragraphs.push(aligned(&ranking_table(&rankings)));
    }
    if let Some(row) = measurements.first() {
        paragraphs.push(without_controls(&row.origin()));
    }
    paragraphs.join("\n\n") + "\n"
}

/// A table with a header, as text in aligned columns.
fn aligned(table: &[Vec<String>]) -> String {
    let mut aligned = comfy_table::Table::new();
    aligned.load_style(comfy_table::presets::NOTHING);
    for row in table {
        aligned.add_row(row.iter().map(|cell| without_controls(cell)));
    }
    for (place, column) in aligned.column_iter_mut().enumerate() {
        let gap = if place == 0 { 0 } else { 2 };
        column.set_padding((gap, 0));
        if !WORD_COLUMNS.contains(&table[0][place].as_str()) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    aligned.trim_fmt()
}

/// Text that cannot drive a terminal, and is as wide as it was.
fn without_controls(text: &str) -> String {
    text.replace(char::is_control, "?")
}

fn mean_steps(row: &Measurement) -> Option<String> {
    row.mean_steps.map(|steps| format!("{steps:.1}"))
}

/// How far apart the slowest and the fastest solving were, as a percentage of the median.
fn spread(row: &Measurement) -> Option<String> {
    if row.runs < 2 {
        return None;
    }
    let solving = row.solving()?;
    let share = (solving.max - solving.min) / solving.median;
    Some(format!("{:.0}%", 100.0 * share))
}

fn memory(row: &Measurement) -> Option<String> {
    row.peak_bytes.map(|bytes| size(bytes as f64))
}

/// A number to three figures, with a suffix for thousands, millions and so on.
pub(crate) fn abbreviated(number: f64) -> String {
    const SCALES: [(f64, &str); 5] = [(1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    for (scale, suffix) in SCALES {
        // A number that is rounded up to a scale takes its suffix.
        if number >= scale * ROUNDS_TO_ONE {
            return format!("{}{suffix}", to_three_figures(number / scale));
        }
    }
    to_three_figures(number).to_string()
}

/// Rounds to three significant figures, by writing the number as `1.23e4` and reading that back.
fn to_three_figures(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}

/// A time in milliseconds, or from about a second up, in seconds.
pub(crate) fn duration(seconds: f64) -> String {
    if seconds < ROUNDS_TO_ONE {
        format!("{:.1} ms", seconds * 1e3)
    } else {
        format!("{seconds:.2} s")
    }
}

fn ratio(ratio: f64) -> String {
    if ratio < 10.0 {
        format!("{ratio:.2}x")
    } else {
        format!("{}x", HumanCount(ratio.round() as u64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_figures() {
        let numbers = [
            0.0,
            0.012_34,
            7.0,
            999.4,
            999.6,
            12_345.0,
            2e6,
            3_113_510_400.0,
        ];
        assert_eq!(
            numbers.map(abbreviated),
            ["0", "0.0123", "7", "999", "1k", "12.3k", "2M", "3.11G"]
        );
    }
}
