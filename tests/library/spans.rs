//! Files that are split into spans, which another reader then reads.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use flate2::write::GzEncoder;
use slidemill::{CaseBatch, CaseReader, ContentError, Error, GoalOption, Input, Span, SpanReader};
#[cfg(feature = "parquet")]
use slidemill::{GenerateRun, Recipe};

#[cfg(feature = "parquet")]
use crate::solver;
use crate::{rectangle, scrambled};

/// Each case's own columns, board and error, as lines of CSV.
fn rows(batch: &CaseBatch) -> Vec<u8> {
    let mut all = batch.case_columns();
    for (name, values) in batch.own_columns.iter() {
        all.push(name, values.clone());
    }
    let csv = all.to_csv();
    let header_end = csv.iter().position(|&byte| byte == b'\n').unwrap();
    csv[header_end + 1..].to_vec()
}

/// The rows of one pass over a file, and the error that ended it, if any.
fn read_in_one_pass(path: &Path, input: &Input) -> (Vec<u8>, Option<String>) {
    let mut all = Vec::new();
    for batch in CaseReader::new(File::open(path).unwrap(), "f", input).unwrap() {
        match batch {
            Ok(batch) => all.extend(rows(&batch)),
            Err(error) => return (all, Some(error.to_string())),
        }
    }
    (all, None)
}

/// The spans of `size` cases in a file, and the error that ended them, if any.
fn split(path: &Path, input: &Input, size: usize) -> (Vec<Span>, Option<String>) {
    let mut splitter = SpanReader::open(path, "f", input, &[]).unwrap();
    let mut spans = Vec::new();
    loop {
        match splitter.next_span(size) {
            Ok(Some(span)) => spans.push(span),
            Ok(None) => return (spans, None),
            Err(error) => return (spans, Some(error.to_string())),
        }
    }
}

/// The spans of a file, which must give the same cases and the same ending as one pass over it
/// does.
fn checked_spans(path: &Path, input: &Input, size: usize) -> Vec<Span> {
    let (expected, expected_error) = read_in_one_pass(path, input);
    let (spans, error) = split(path, input, size);
    assert_eq!(error, expected_error);
    let all_but_last = &spans[..spans.len() - 1];
    assert!(all_but_last.iter().all(|span| span.cases == size));

    let reader = SpanReader::open(path, "f", input, &[]).unwrap();
    let mut found = Vec::new();
    for span in &spans {
        found.extend(rows(&reader.read(span).unwrap()));
    }
    assert_eq!(
        String::from_utf8(found),
        String::from_utf8(expected),
        "{size}: {:?}",
        fs::read_to_string(path)
    );
    spans
}

/// Thirty cases, of which some are invalid. `case` spells one, given its rows.
fn cases(case: impl Fn([String; 3]) -> String) -> String {
    let mut text = String::new();
    for seed in 0..30 {
        let mut tiles = scrambled(&rectangle(3, 3), 9, seed);
        if seed % 13 == 12 {
            tiles[0] = tiles[1];
        }
        let row = |at: usize| format!("{} {} {}", tiles[at], tiles[at + 1], tiles[at + 2]);
        text += &case([row(0), row(3), row(6)]);
    }
    text
}

fn as_lines() -> String {
    cases(|rows| format!("{}\n\n# note\n", rows.join("/")))
}

fn as_grids() -> String {
    cases(|rows| format!("{}\n\n", rows.join("\n")))
}

/// CSV under a title, with a quoted line break in every row.
fn as_csv() -> String {
    "A title\n\nnote,board\n".to_owned()
        + &cases(|rows| format!("\"é,\n\"\"\",{}\n", rows.join("/")))
}

fn texts_of_every_format() -> Vec<String> {
    let sized_grids = cases(|rows| format!("3\n{}\n", rows.join("\n")));
    let counted_grids = "30\n".to_owned() + &cases(|rows| format!("{}\n", rows.join("\n")));
    let json_lines = cases(|rows| format!("{{\"board\": \"{}\"}}\n", rows.join("/")));
    // Each object has a comma before it.
    let objects = cases(|rows| {
        let board = rows.join("/");
        format!(",\n {{\"id\": \"]\",\n  \"board\": \"{board}\"}}")
    });
    let json_array = format!("[{}\n]\n", &objects[1..]);
    let bare_objects = objects.replace(",\n {", "\n{");
    let eleven = fs::read_to_string("data/eleven.in").unwrap();
    let miscounted = eleven.replacen('3', "4", 1);
    vec![
        as_lines(),
        as_grids(),
        sized_grids.clone(),
        sized_grids + "0\n",
        counted_grids,
        as_csv(),
        json_lines,
        json_array,
        bare_objects,
        miscounted,
    ]
}

#[test]
fn spans_of_any_size_hold_the_cases_of_one_pass_in_every_format() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in texts_of_every_format() {
        for saved in [
            text.clone(),
            text.replace('\n', "\r\n"),
            format!("\u{feff}{}", text.trim_end()),
        ] {
            fs::write(&file, saved).unwrap();
            for size in [1, 2, 7, 30, 31] {
                let spans = checked_spans(file.path(), &Input::default(), size);
                assert!(
                    spans
                        .iter()
                        .all(|span| span.text.is_empty() && !span.bytes.is_empty())
                );
            }
        }
    }
}

#[test]
fn a_board_and_its_goal_stay_in_one_span() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut input = Input::default();
    input.puzzle.goal = Some(GoalOption::Next);
    for text in [as_lines(), as_grids()] {
        fs::write(&file, text).unwrap();
        assert_eq!(checked_spans(file.path(), &input, 4).len(), 4);
    }
}

#[test]
fn the_spans_of_a_compressed_or_utf16_file_carry_their_text() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = as_csv();
    let mut compressed = GzEncoder::new(Vec::new(), Default::default());
    compressed.write_all(text.as_bytes()).unwrap();
    let wide = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    for saved in [
        compressed.finish().unwrap(),
        wide(&format!("\u{feff}{text}")),
    ] {
        fs::write(&file, saved).unwrap();
        let spans = checked_spans(file.path(), &Input::default(), 7);
        assert!(
            spans
                .iter()
                .all(|span| !span.text.is_empty() && span.bytes.is_empty())
        );
    }
}

#[cfg(feature = "parquet")]
#[test]
fn the_spans_of_parquet_are_rows() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("boards.parquet");
    let mut run = GenerateRun::new(Recipe::new(rectangle(3, 3), 9000));
    run.destination.file = Some(path.clone());
    run.execute(&solver(1), &mut Vec::new(), &()).unwrap();
    let spans = checked_spans(&path, &Input::default(), 4000);
    assert_eq!(
        spans
            .iter()
            .map(|span| (span.line, span.cases))
            .collect::<Vec<_>>(),
        [(1, 4000), (4001, 4000), (8001, 1000)]
    );
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_has_the_keys_as_its_first_columns_and_loses_none() {
    let path = "tests/stored/dask-1-unfinished/boards.parquet";
    let keys = ["note".into(), "board".into()];
    let open = |keys| SpanReader::open(path.as_ref(), "f", &Input::default(), keys).unwrap();
    let mut plain = open(&[]);
    let with_keys = open(&keys);
    assert_eq!(plain.reader().column_names(), ["id", "board"]);
    assert_eq!(with_keys.reader().column_names(), ["note", "board", "id"]);
    let span = plain.next_span(2).unwrap().unwrap();
    let csv = |reader: &SpanReader| {
        String::from_utf8(reader.read(&span).unwrap().own_columns.to_csv()).unwrap()
    };
    let mut expected = String::from("note");
    for line in csv(&plain).lines() {
        let (id, board) = line.split_once(',').unwrap();
        expected += &format!(",{board},{id}\n");
    }
    assert_eq!(csv(&with_keys), expected);
}

#[test]
fn a_span_of_a_file_that_has_been_cut_short_is_an_error() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = as_lines();
    fs::write(&file, &text).unwrap();
    let mut reader = SpanReader::open(file.path(), "f", &Input::default(), &[]).unwrap();
    let span = reader.next_span(30).unwrap().unwrap();
    fs::write(&file, &text[..100]).unwrap();
    assert!(matches!(
        reader.read(&span),
        Err(Error::Input {
            cause: ContentError::ChangedSinceSplit,
            ..
        })
    ));
}
