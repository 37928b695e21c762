//! Finds a table's delimiter, its header, and the columns that hold the board.

use std::ops::Range;

use super::board::Written;
use super::delimited::{Delimited, cut_records, for_each_record, push_fields};
use super::jsonl::{Jsonl, Object, json_text};
use super::lines::cut_lines;
use super::scan::{quoted, tile};
use super::{Cases, Flaw, Format, Hints, Layout};
use crate::puzzle::Shape;

/// How many records are looked at.
const SAMPLE: usize = 64;
pub(crate) const DELIMITERS: [u8; 4] = *b"\t,;|";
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

type Record = Vec<Vec<u8>>;

/// A column's name as it is compared: in any case, with any padding.
pub(crate) fn plain_name(name: &[u8]) -> String {
    String::from_utf8_lossy(name).trim().to_lowercase()
}

fn is_board_name(name: &[u8]) -> bool {
    BOARD_NAMES.contains(&plain_name(name).as_str())
}

/// Whether these columns of a record hold a valid board. A lone 0 is not taken for one.
fn holds_board(record: &Record, columns: &Range<usize>, hints: &Hints) -> bool {
    let mut cases = Cases::new(&[], 0, hints.catalog, false);
    record.get(columns.clone()).is_some_and(|fields| {
        push_fields(fields.iter().map(Vec::as_slice), 0, &mut cases);
        cases.boards.get(0).is_ok_and(|board| board.tiles.len() > 1)
    })
}

/// The runs of columns that could be a board's cells, longest first.
fn cell_runs(width: usize, hints: &Hints) -> impl Iterator<Item = Range<usize>> {
    let fixed = hints.catalog.fixed().map(|puzzle| puzzle.cells());
    let is_size = move |&cells: &usize| {
        fixed.map_or(cells.isqrt().pow(2) == cells || cells == Shape::DIAMOND_CELLS, |fixed| cells == fixed)
    };
    // Cells are nearly all of a wide table, and trying every run of one would take too long.
    let sizes = (2..=width).rev().filter(is_size).filter(move |cells| width - cells <= 256 || *cells <= 25);
    sizes.flat_map(move |cells| (0..=width - cells).map(move |first| first..first + cells))
}

/// The runs of at least four columns whose names differ only in their digits, such as `pos0` on.
fn named_runs(header: &Record) -> Vec<Range<usize>> {
    let stem = |name: &Vec<u8>| {
        name.iter().any(u8::is_ascii_digit).then(|| plain_name(name).replace(char::is_numeric, ""))
    };
    let (mut runs, mut start) = (Vec::new(), 0);
    for run in header.chunk_by(|a, b| stem(a).is_some() && stem(a) == stem(b)) {
        runs.extend((run.len() >= 4).then_some(start..start + run.len()));
        start += run.len();
    }
    runs
}

/// The columns that the user named: one, or `FIRST..LAST` for cells.
fn chosen_columns(header: &Record, choice: &str) -> Result<Range<usize>, String> {
    let find = |name: &str| {
        let exact = header.iter().position(|column| column == name.as_bytes());
        exact.or_else(|| header.iter().position(|column| plain_name(column) == plain_name(name.as_bytes())))
    };
    let run = choice.split_once("..").and_then(|(first, last)| Some(find(first)?..find(last)? + 1));
    let found = find(choice).map(|column| column..column + 1).or(run.filter(|run| !run.is_empty()));
    let names = || header.iter().take(20).map(|name| quoted(name)).collect::<Vec<_>>().join(", ");
    found.ok_or_else(|| format!("--board-column {choice:?} is not among the columns {}", names()))
}

pub(crate) fn board_columns(header: &Record, rows: &[Record], hints: &Hints) -> Result<Range<usize>, String> {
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
            written.read(field, None).is_ok() && written.tiles.len() >= 6 && written.tiles.contains(&0)
        })
    };
    // The surest kind of evidence that points anywhere decides.
    let kinds: [&dyn Fn() -> Vec<Range<usize>>; 6] = [
        // A `farthest` column is an earlier result, not a case.
        &|| {
            singles()
                .filter(|column| plain_name(&header[column.start]) != "farthest")
                .filter(is_valid)
                .collect()
        },
        &|| named_runs(header).into_iter().filter(is_valid).collect(),
        &|| {
            let runs = || {
                cell_runs(header.len(), hints).filter(|run| is_quickly_plausible(rows, run) && is_valid(run))
            };
            let longest = runs().next().map_or(0, |run| run.len());
            runs().take_while(|run| run.len() == longest).take(2).collect()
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
fn is_quickly_plausible(rows: &[Record], run: &Range<usize>) -> bool {
    rows.iter().filter_map(|row| row.get(run.clone())).any(|cells| {
        cells.iter().try_fold(false, |has_blank, cell| Some((tile(cell.trim_ascii())? == 0) | has_blank))
            == Some(true)
    })
}

/// Whether a record's numbers just count its columns, from 0 or 1.
fn is_counting(record: &Record) -> bool {
    let numbers: Vec<u32> = record
        .iter()
        .filter(|field| field.iter().any(u8::is_ascii_digit))
        .filter_map(|field| tile(field.trim_ascii()))
        .collect();
    numbers.len() >= 4 && numbers[0] <= 1 && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1)
}

/// How many of a record's fields could be the names of columns.
fn count_names(record: &Record) -> usize {
    let is_counting = is_counting(record);
    let is_name = |field: &[u8]| {
        let is_data = field[0].is_ascii_digit()
            || b"[(-".contains(&field[0])
            || Written::default().read(field, None).is_ok();
        is_counting || !is_data
    };
    record.iter().map(|field| field.trim_ascii()).filter(|field| !field.is_empty() && is_name(field)).count()
}

/// The first records of a table, split by one delimiter.
pub(super) struct Sample {
    delimiter: u8,
    records: Vec<Record>,
    spans: Vec<Range<usize>>,
    /// The first record with a valid board, and the header.
    first_case: Option<usize>,
    header: Option<usize>,
}

impl Sample {
    /// The reading of `head` that looks most like a table.
    pub(super) fn of(head: &[u8], hints: &Hints) -> Self {
        let rank = |sample: &Self| {
            let width = sample.header.or(sample.first_case).map_or(0, |at| sample.records[at].len());
            (
                sample.first_case.is_some() && sample.is_aligned(),
                sample.names_a_board(),
                sample.is_aligned(),
                width,
            )
        };
        // Of equals the first is best: a tab is least likely to split a board.
        let samples = DELIMITERS.iter().rev().map(|&delimiter| Self::split(head, delimiter, hints));
        samples.max_by_key(rank).expect("there are delimiters")
    }

    fn split(head: &[u8], delimiter: u8, hints: &Hints) -> Self {
        let mut spans = cut_records(head, delimiter, false).map(|cut| cut.spans).unwrap_or_default();
        spans.truncate(SAMPLE);
        let mut records: Vec<Record> = Vec::new();
        for_each_record(head, spans.iter(), delimiter, |_, record| {
            records.push(record.iter().map(<[u8]>::to_vec).collect())
        });
        let has_board = |record: &Record| {
            let runs = cell_runs(record.len(), hints)
                .filter(|run| is_quickly_plausible(std::slice::from_ref(record), run));
            (0..record.len())
                .map(|column| column..column + 1)
                .chain(runs)
                .any(|columns| holds_board(record, &columns, hints))
        };
        // A row that counts columns is a board too, but only if it is the last.
        let is_case =
            |at: usize| has_board(&records[at]) && !(is_counting(&records[at]) && at + 1 < records.len());
        let first_case = (0..records.len()).find(|&at| is_case(at));
        let width = first_case.map(|at| records[at].len());
        // A title has fewer names than the header, or else comes before it.
        let rank = |&at: &usize| {
            let record = &records[at];
            let is_named = record.iter().any(|name| {
                is_board_name(name)
                    || Some(plain_name(name))
                        == hints.board_column.map(|choice| plain_name(choice.as_bytes()))
            });
            let nearness = if record.len() == 1 { at } else { SAMPLE - at };
            (width.is_none_or(|width| record.len() >= width), is_named, count_names(record), nearness)
        };
        let header = (0..first_case.unwrap_or(records.len()))
            .filter(|&at| count_names(&records[at]) > 0)
            .max_by_key(rank);
        Self { delimiter, records, spans, first_case, header }
    }

    /// Whether the header has a name for each field of the first row.
    fn is_aligned(&self) -> bool {
        let Some(header) = self.header else { return false };
        let row = self.records.get(self.first_case.unwrap_or(header + 1));
        row.is_none_or(|row| {
            row.iter().skip(self.records[header].len()).all(|field| field.trim_ascii().is_empty())
        })
    }

    fn names_a_board(&self) -> bool {
        self.header.is_some_and(|header| self.records[header].iter().any(|name| is_board_name(name)))
    }

    /// Whether this is plainly a table with a header, as opposed to lines under a comment.
    pub(super) fn is_plain_table(&self) -> bool {
        let is_comment = |header: usize| self.records[header][0].trim_ascii_start().starts_with(b"#");
        self.first_case.is_some() && self.is_aligned() && !self.header.is_some_and(is_comment)
    }

    /// Whether it may be a table, with no header or with no valid case.
    pub(super) fn may_be_table(&self) -> bool {
        let is_wide = |at: usize| self.records[at].len() > 1;
        self.names_a_board()
            || self.first_case.or(self.header.filter(|_| self.is_aligned())).is_some_and(is_wide)
    }

    /// Whether a row of data has been seen.
    pub(super) fn has_rows(&self) -> bool {
        self.first_case.is_some()
            || (self.names_a_board() && self.header.is_some_and(|header| header + 1 < self.records.len()))
    }

    pub(super) fn into_layout(mut self, hints: &Hints) -> Result<Layout, Flaw> {
        let first_row = self.header.map_or(0, |header| header + 1);
        let rows = self.records.split_off(first_row);
        let numbered = || {
            (1..=rows.first().map_or(1, Vec::len))
                .map(|column| format!("column_{column}").into_bytes())
                .collect()
        };
        let header: Record = self.records.pop().unwrap_or_else(numbered);
        let span = self.header.map_or(0..0, |header| self.spans[header].clone());
        let board = match board_columns(&header, &rows, hints) {
            Err(_) if rows.is_empty() && hints.board_column.is_none() => 0..1,
            board => board.map_err(|cause| Flaw::at(span.start, cause))?,
        };
        let is_also_board = holds_board(&header, &(0..header.len()), hints) && hints.from.is_none();
        let mut layout =
            Layout::new(Format::Csv, Delimited { delimiter: self.delimiter, width: header.len(), board });
        layout.doubt = is_also_board
            .then_some("its first line is taken for a header; if it is a board, use --from lines");
        (layout.start, layout.header) = (span.end, Some(header));
        Ok(layout)
    }
}

/// The layout of JSON Lines, whose columns are the keys in `head` unless an earlier input set them.
pub(super) fn json_layout(head: &[u8], hints: &Hints) -> Result<Layout, Flaw> {
    let spans = cut_lines(head)?.spans;
    let objects: Vec<Object> =
        spans.iter().filter_map(|span| Object::read(&head[span.clone()]).ok()).collect();
    let mut keys: Vec<String> = hints.keys.iter().map(|key| String::from_utf8_lossy(key).into()).collect();
    let mut known: foldhash::HashSet<&str> = foldhash::HashSet::default();
    if keys.is_empty() {
        let all = objects.iter().flat_map(|object| &object.0);
        keys.extend(all.filter(|(key, _)| known.insert(key)).map(|(key, _)| key.to_string()));
    }
    if keys.is_empty() {
        keys.push(hints.board_column.unwrap_or("board").into());
    }
    let header: Record = keys.iter().map(|key| key.clone().into_bytes()).collect();
    let row = |object: &Object| keys.iter().map(|key| json_text(object.get(key)).into_owned()).collect();
    let rows: Vec<Record> = objects.iter().take(SAMPLE).map(row).collect();
    let board = board_columns(&header, &rows, hints)
        .map_err(|cause| Flaw::at(spans.first().map_or(0, |span| span.start), cause))?;
    Ok(Layout { header: Some(header), ..Layout::new(Format::Jsonl, Jsonl { keys, board }) })
}
