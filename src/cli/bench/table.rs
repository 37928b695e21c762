//! Measurements for people to read.

use comfy_table::CellAlignment;
use indicatif::HumanCount;

use super::Measurement;
use crate::base::text::size;

/// A number to three figures, with a suffix for thousands, millions and so on.
pub(crate) fn abbreviated(number: f64) -> String {
    let scales = [(1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (scale, suffix) = scales
        .into_iter()
        .find(|(scale, _)| number >= scale * 0.9995)
        .unwrap_or((1.0, ""));
    let rounded: f64 = format!("{:.2e}", number / scale).parse().unwrap_or(number);
    format!("{rounded}{suffix}")
}

pub(super) fn duration(seconds: f64) -> String {
    if seconds < 0.9995 {
        format!("{:.1} ms", seconds * 1e3)
    } else {
        format!("{seconds:.2} s")
    }
}

fn ratio(ratio: Option<f64>) -> Option<String> {
    ratio.map(|ratio| {
        if ratio < 10.0 {
            format!("{ratio:.2}x")
        } else {
            format!("{}x", HumanCount(ratio.round() as u64))
        }
    })
}

type Column = (&'static str, fn(&Measurement) -> Option<String>);

const COLUMNS: [Column; 16] = [
    ("workload", |row| Some(row.workload.clone())),
    ("cases", |row| Some(HumanCount(row.cases).to_string())),
    ("threads", |row| {
        Some(
            row.threads
                .map_or("other".into(), |threads| threads.to_string()),
        )
    }),
    ("effort", |row| row.effort.map(|level| level.to_string())),
    ("mean steps", |row| {
        row.mean_steps.map(|steps| format!("{steps:.1}"))
    }),
    ("total", |row| Some(duration(row.seconds))),
    ("tables", |row| row.table_seconds.map(duration)),
    ("solving", |row| Some(duration(row.solve_seconds))),
    ("spread", |row| {
        let share = (row.solve_seconds_max - row.solve_seconds_min) / row.solve_seconds;
        (row.runs > 1).then(|| format!("{:.0}%", 100.0 * share))
    }),
    ("cases/s", |row| Some(abbreviated(row.cases_per_second))),
    ("MB/s", |row| Some(abbreviated(row.megabytes_per_second))),
    ("nodes/s", |row| row.nodes_per_second.map(abbreviated)),
    ("speed-up", |row| ratio(row.speedup)),
    ("memory", |row| {
        row.peak_bytes.map(|bytes| size(bytes as f64))
    }),
    ("vs other", |row| ratio(row.against_ratio)),
    ("vs baseline", |row| ratio(row.baseline_ratio)),
];

/// A header, and a row for each measurement. A column with nothing in it is left out.
pub(crate) fn table(measurements: &[Measurement]) -> Vec<Vec<String>> {
    let columns = || {
        COLUMNS
            .iter()
            .filter(|(_, cell)| measurements.iter().any(|row| cell(row).is_some()))
    };
    let rows = measurements.iter().map(|row| {
        columns()
            .map(|(_, cell)| cell(row).unwrap_or("-".into()))
            .collect()
    });
    std::iter::once(columns().map(|(name, _)| name.to_string()).collect())
        .chain(rows)
        .collect()
}

/// The table in aligned columns, and a line on the version and the machine.
pub(crate) fn to_text(measurements: &[Measurement]) -> String {
    let mut text = comfy_table::Table::new();
    let printable = |row: Vec<String>| {
        row.into_iter()
            .map(|cell| cell.replace(char::is_control, "?"))
    };
    text.load_style(comfy_table::presets::NOTHING)
        .add_rows(table(measurements).into_iter().map(printable));
    for (place, column) in text.column_iter_mut().enumerate() {
        column.set_padding((if place == 0 { 0 } else { 2 }, 0));
        column.set_cell_alignment(if place == 0 {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    format!(
        "{text}\n{}",
        measurements
            .first()
            .map(|row| format!("\n{}\n", row.origin().replace(char::is_control, "?")))
            .unwrap_or_default()
    )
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
