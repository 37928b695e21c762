//! Measurements for people to read.

use comfy_table::CellAlignment;
use indicatif::HumanCount;

use super::Measurement;
use crate::base::text::size;

/// The least number that is rounded to 1 at three significant figures.
const ROUNDS_TO_ONE: f64 = 0.9995;

/// A column of the table: its heading, and its cell for a row if the row has one.
type Column = (&'static str, fn(&Measurement) -> Option<String>);

const COLUMNS: [Column; 16] = [
    ("workload", |row| Some(row.workload.clone())),
    ("cases", |row| Some(HumanCount(row.cases).to_string())),
    ("threads", |row| Some(threads(row))),
    ("effort", |row| row.effort.map(|level| level.to_string())),
    ("mean steps", mean_steps),
    ("total", |row| Some(duration(row.seconds))),
    ("tables", |row| row.table_seconds.map(duration)),
    ("solving", |row| Some(duration(row.solve_seconds))),
    ("spread", spread),
    ("cases/s", |row| Some(abbreviated(row.cases_per_second))),
    ("MB/s", |row| Some(abbreviated(row.megabytes_per_second))),
    ("nodes/s", |row| row.nodes_per_second.map(abbreviated)),
    ("speed-up", |row| row.speedup.map(ratio)),
    ("memory", memory),
    ("vs other", |row| row.against_ratio.map(ratio)),
    ("vs baseline", |row| row.baseline_ratio.map(ratio)),
];

/// A header, and a row for each measurement. A column with nothing in it is left out.
pub(crate) fn table(measurements: &[Measurement]) -> Vec<Vec<String>> {
    let mut table = vec![Vec::new(); 1 + measurements.len()];
    for (heading, cell_of) in COLUMNS {
        let cells: Vec<Option<String>> = measurements.iter().map(cell_of).collect();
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

/// The table in aligned columns, and a line on the version and the machine.
pub(super) fn to_text(measurements: &[Measurement]) -> String {
    let mut aligned = comfy_table::Table::new();
    aligned.load_style(comfy_table::presets::NOTHING);
    for row in table(measurements) {
        aligned.add_row(row.iter().map(|cell| without_controls(cell)));
    }
    for (place, column) in aligned.column_iter_mut().enumerate() {
        if place == 0 {
            column.set_padding((0, 0));
            column.set_cell_alignment(CellAlignment::Left);
        } else {
            column.set_padding((2, 0));
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    let mut text = format!("{aligned}\n");
    if let Some(row) = measurements.first() {
        text += &format!("\n{}\n", without_controls(&row.origin()));
    }
    text
}

/// Text that cannot drive a terminal, and is as wide as it was.
fn without_controls(text: &str) -> String {
    text.replace(char::is_control, "?")
}

fn threads(row: &Measurement) -> String {
    match row.threads {
        Some(threads) => threads.to_string(),
        None => "other".into(),
    }
}

fn mean_steps(row: &Measurement) -> Option<String> {
    row.mean_steps.map(|steps| format!("{steps:.1}"))
}

/// How far apart the slowest and the fastest solving were, as a percentage of the median.
fn spread(row: &Measurement) -> Option<String> {
    if row.runs < 2 {
        return None;
    }
    let share = (row.solve_seconds_max - row.solve_seconds_min) / row.solve_seconds;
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
pub(super) fn duration(seconds: f64) -> String {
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
