//! Finds the columns of a table that hold its boards.

use std::ops::Range;

use super::board::Written;
use super::delimited::push_fields;
use super::scan::{quoted, tile};
use super::{Cases, Hints};
use crate::puzzle::Shape;

/// How many columns to each side of a square board are tried for a larger one.
const MAX_WIDENING: usize = 16;
const BOARD_NAMES: [&str; 10] = [
    "board",
    "state",
    "puzzle",
    "position",
    "tiles",
    "grid",
    "scramble",
    "start",
    "initial",
    "initial_state",
];

pub(super) type Record = Vec<Vec<u8>>;

/// A column's name as it is compared: in any case, with any padding.
pub(crate) fn plain_name(name: &[u8]) -> String {
    String::from_utf8_lossy(name).trim().to_lowercase()
}

/// The column of exactly this name, or else of the same plain name.
pub(crate) fn find_column(header: &[Vec<u8>], name: &str) -> Option<usize> {
    let exact = header.iter().position(|column| column == name.as_bytes());
    exact.or_else(|| header.iter().position(|column| plain_name(column) == plain_name(name.as_bytes())))
}

pub(super) fn is_board_name(name: &[u8]) -> bool {
    BOARD_NAMES.contains(&plain_name(name).as_str())
}

/// Whether these columns of a record hold a valid board. A lone 0 is not taken for one.
pub(super) fn holds_board(record: &Record, columns: &Range<usize>, hints: &Hints) -> bool {
    let mut cases = Cases::new(&[], 0, hints.catalog, false);
    record.get(columns.clone()).is_some_and(|fields| {
        push_fields(fields.iter().map(Vec::as_slice), 0, &mut cases);
        cases.boards.case(0).is_ok_and(|board| board.tiles.len() > 1)
    })
}

/// The runs of columns that could be a board's cells, longest first.
pub(super) fn cell_runs(width: usize, hints: &Hints) -> impl Iterator<Item = Range<usize>> {
    let fixed = hints.catalog.fixed().map(|puzzle| puzzle.cells());
    let is_size = move |&cells: &usize| {
        fixed.map_or(cells.isqrt().pow(2) == cells || cells == Shape::DIAMOND_CELLS, |fixed| cells == fixed)
    };
    // Cells are nearly all of a wide table, and trying every run of one would take too long.
    let sizes = (2..=width).rev().filter(is_size).filter(move |cells| width - cells <= 256 || *cells <= 25);
    sizes.flat_map(move |cells| (0..=width - cells).map(move |first| first..first + cells))
}

/// A name without its digits, if it has any.
fn stem(name: &[u8]) -> Option<String> {
    name.iter().any(u8::is_ascii_digit).then(|| plain_name(name).replace(char::is_numeric, ""))
}

/// The runs of at least four columns whose names differ only in their digits, such as `pos0` on.
fn named_runs(header: &Record) -> Vec<Range<usize>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for run in header.chunk_by(|a, b| stem(a).is_some() && stem(a) == stem(b)) {
        runs.extend((run.len() >= 4).then_some(start..start + run.len()));
        start += run.len();
    }
    runs
}

/// The columns that the user named: one, or `FIRST..LAST` for cells.
fn chosen_columns(header: &Record, choice: &str) -> Result<Range<usize>, String> {
    let find = |name: &str| find_column(header, name);
    let run = choice.split_once("..").and_then(|(first, last)| Some(find(first)?..find(last)? + 1));
    let found = find(choice).map(|column| column..column + 1).or(run.filter(|run| !run.is_empty()));
    let names = || header.iter().take(20).map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    found.ok_or_else(|| format!("--board-column {choice:?} is not among the columns {}", names()))
}

/// The column of the boards, or the columns of their cells in reading order.
pub(crate) fn board_columns(header: &Record, rows: &[Record], hints: &Hints) -> Result<Vec<usize>, String> {
    let run = board_run(header, rows, hints)?;
    // Numbered cells may come in any order. Sorted keys, for one, come as c0, c1, c10, c11.
    let numbered = |column: usize| {
        let mut numbers =
            header[column].split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let is_alike = stem(&header[column]) == stem(&header[run.start]);
        Some((tile(numbers.next()?)?, column)).filter(|_| is_alike && numbers.next().is_none())
    };
    let mut cells: Vec<(u32, usize)> = run.clone().map(numbered).collect::<Option<_>>().unwrap_or_default();
    cells.sort_unstable();
    let is_counted = !cells.is_empty() && cells.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1);
    Ok(if is_counted { cells.into_iter().map(|(_, column)| column).collect() } else { run.collect() })
}

/// The widest run around `run` that holds a permutation in every row. A board that is no square
/// may begin with one that is, and must not be cut down to it.
fn widened(run: Range<usize>, width: usize, rows: &[Record]) -> Range<usize> {
    let is_permutation = |run: &Range<usize>| {
        rows.iter().all(|row| {
            let cells = row.get(run.clone()).unwrap_or_default().iter().map(|cell| tile(cell.trim_ascii()));
            let mut cells = Vec::from_iter(cells);
            cells.sort_unstable();
            cells.into_iter().eq((0..run.len() as u32).map(Some))
        })
    };
    let starts = run.start.saturating_sub(MAX_WIDENING)..=run.start;
    let runs =
        starts.flat_map(|start| (run.end..=width.min(run.end + MAX_WIDENING)).map(move |end| start..end));
    runs.filter(is_permutation).max_by_key(Range::len).unwrap_or(run)
}

fn board_run(header: &Record, rows: &[Record], hints: &Hints) -> Result<Range<usize>, String> {
    if let Some(choice) = hints.board_column {
        return chosen_columns(header, choice);
    }
    let singles = || (0..header.len()).map(|column| column..column + 1);
    let is_named = |column: &Range<usize>| is_board_name(&header[column.start]);
    let votes = |columns: &Range<usize>| rows.iter().filter(|row| holds_board(row, columns, hints)).count();
    let is_valid = |columns: &Range<usize>| 2 * votes(columns) > rows.len();
    let looks_like_board = |column: &Range<usize>| {
        let mut written = Written::default();
        let mut fields = rows.iter().filter_map(|row| row.get(column.start));
        fields.any(|field| {
            written.read(field, None).is_ok()
                && written.tiles.len() >= 6
                && (is_named(column) || written.tiles.contains(&0))
        })
    };
    // The surest kind of evidence that points anywhere decides.
    let kinds: [&dyn Fn() -> Vec<Range<usize>>; 6] = [
        // A `farthest` column is an earlier result, not a case.
        &|| {
            let cases = singles().filter(|column| plain_name(&header[column.start]) != "farthest");
            let mut found = Vec::from_iter(cases.filter(is_valid));
            // Bad boards under a board's name are not passed over for good ones under another.
            if !found.is_empty() && !found.iter().any(is_named) {
                found.extend(singles().filter(|column| is_named(column) && looks_like_board(column)));
            }
            found
        },
        &|| named_runs(header).into_iter().filter(is_valid).collect(),
        &|| {
            let runs = || {
                cell_runs(header.len(), hints).filter(|run| is_quickly_plausible(rows, run) && is_valid(run))
            };
            let longest = runs().next().map_or(0, |run| run.len());
            let whole =
                |run| if hints.catalog.fixed().is_none() { widened(run, header.len(), rows) } else { run };
            let mut found = Vec::from_iter(runs().take_while(|run| run.len() == longest).take(2).map(whole));
            found.dedup();
            found
        },
        &|| singles().filter(|column| is_named(column) || votes(column) > 0).collect(),
        &|| named_runs(header),
        &|| singles().filter(looks_like_board).collect(),
    ];
    let name = |columns: &Range<usize>| match columns.len() {
        1 => quoted(&header[columns.start]),
        _ => format!("{}..{}", quoted(&header[columns.start]), quoted(&header[columns.end - 1])),
    };
    match &kinds.iter().map(|kind| kind()).find(|found| !found.is_empty()).unwrap_or_default()[..] {
        [only] => Ok(only.clone()),
        [] => Err("no column holds boards: name it with --board-column".into()),
        [first, second, ..] => Err(format!(
            "both {} and {} may hold the boards: choose with --board-column",
            name(first),
            name(second)
        )),
    }
}

/// Whether some row has nothing but tiles in these columns, one of them a blank.
pub(super) fn is_quickly_plausible(rows: &[Record], run: &Range<usize>) -> bool {
    rows.iter().filter_map(|row| row.get(run.clone())).any(|cells| {
        cells.iter().try_fold(false, |has_blank, cell| Some((tile(cell.trim_ascii())? == 0) | has_blank))
            == Some(true)
    })
}
