//! Files that are split into spans, which another reader then reads.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use slidemill::{CaseBatch, CaseReader, Error, Input, Result, Span, SpanReader};

use crate::{rectangle, scrambled};

/// Each case's own columns, board and error, as lines of CSV.
fn rows(batch: &CaseBatch) -> Vec<u8> {
    let mut all = batch.case_columns();
    batch
        .own_columns
        .iter()
        .for_each(|(name, values)| all.push(name, values.clone()));
    all.to_csv()
        .splitn(2, |&byte| byte == b'\n')
        .last()
        .unwrap()
        .into()
}

/// The spans of a file, which must give the same cases and the same ending as one pass over it does.
fn checked_spans(path: &Path, input: &Input, size: usize) -> Vec<Span> {
    let ending = |result: Result<()>| result.map_err(|error| error.to_string());
    let (mut expected, mut reader) = (
        Vec::new(),
        CaseReader::new(File::open(path).unwrap(), "f", input).unwrap(),
    );
    let expected_ending =
        reader.try_for_each(|batch| batch.map(|batch| expected.extend(rows(&batch))));

    let [mut splitter, reader] = [(); 2].map(|()| SpanReader::open(path, "f", input, &[]).unwrap());
    let mut spans = Vec::new();
    let split = std::iter::from_fn(|| splitter.next_span(size).transpose())
        .try_for_each(|span| span.map(|span| spans.push(span)));
    assert_eq!(ending(split), ending(expected_ending));
    assert!(
        spans[..spans.len() - 1]
            .iter()
            .all(|span| span.cases == size)
    );
    let found = Vec::from_iter(
        spans
            .iter()
            .flat_map(|span| rows(&reader.read(span).unwrap())),
    );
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
    let spelled = |seed| {
        let mut tiles = scrambled(&rectangle(3, 3), 9, seed);
        tiles[0] = if seed % 13 == 12 { tiles[1] } else { tiles[0] };
        case([0, 3, 6].map(|at| format!("{} {} {}", tiles[at], tiles[at + 1], tiles[at + 2])))
    };
    (0..30).map(spelled).collect()
}

fn texts() -> Vec<String> {
    let objects = cases(|rows| {
        format!(
            ",\n {{\"id\": \"]\",\n  \"board\": \"{}\"}}",
            rows.join("/")
        )
    });
    vec![
        cases(|rows| format!("{}\n\n# note\n", rows.join("/"))),
        cases(|rows| format!("{}\n\n", rows.join("\n"))),
        cases(|rows| format!("3\n{}\n", rows.join("\n"))),
        cases(|rows| format!("3\n{}\n", rows.join("\n"))) + "0\n",
        "30\n".to_owned() + &cases(|rows| format!("{}\n", rows.join("\n"))),
        "A title\n\nnote,board\n".to_owned()
            + &cases(|rows| format!("\"é,\n\"\"\",{}\n", rows.join("/"))),
        cases(|rows| format!("{{\"board\": \"{}\"}}\n", rows.join("/"))),
        format!("[{}\n]\n", &objects[1..]),
        objects.replace(",\n {", "\n{"),
        fs::read_to_string("data/eleven.in")
            .unwrap()
            .replacen('3', "4", 1),
    ]
}

#[test]
fn spans_of_any_size_hold_the_cases_of_one_pass_in_every_format() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in texts() {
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
    let (file, mut input) = (tempfile::NamedTempFile::new().unwrap(), Input::default());
    input.puzzle.goal = Some(slidemill::GoalOption::Next);
    for text in &texts()[..2] {
        fs::write(&file, text).unwrap();
        assert_eq!(checked_spans(file.path(), &input, 4).len(), 4);
    }
}

#[test]
fn the_spans_of_a_compressed_or_utf16_file_carry_their_text() {
    let (file, text) = (tempfile::NamedTempFile::new().unwrap(), &texts()[5]);
    let mut compressed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    compressed.write_all(text.as_bytes()).unwrap();
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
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
    let (mut run, path) = (
        slidemill::GenerateRun::new(slidemill::Recipe::new(rectangle(3, 3), 9000)),
        folder.path().join("boards.parquet"),
    );
    run.destination.file = Some(path.clone());
    run.execute(&crate::solver(1), &mut Vec::new(), &())
        .unwrap();
    let spans = checked_spans(&path, &Input::default(), 4000);
    assert_eq!(
        Vec::from_iter(spans.iter().map(|span| (span.line, span.cases))),
        [(1, 4000), (4001, 4000), (8001, 1000)]
    );
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_has_the_keys_as_its_first_columns_and_loses_none() {
    let (path, keys) = (
        "tests/stored/dask-1-unfinished/boards.parquet",
        ["note".into(), "board".into()],
    );
    let open = |keys| SpanReader::open(path.as_ref(), "f", &Input::default(), keys).unwrap();
    let (mut plain, with_keys) = (open(&[]), open(&keys));
    assert_eq!(plain.reader().column_names(), ["id", "board"]);
    assert_eq!(with_keys.reader().column_names(), ["note", "board", "id"]);
    let span = plain.next_span(2).unwrap().unwrap();
    let csv = |reader: &SpanReader| {
        String::from_utf8(reader.read(&span).unwrap().own_columns.to_csv()).unwrap()
    };
    let rearranged = |line: &str| {
        line.split_once(',')
            .map(|(id, board)| format!(",{board},{id}\n"))
    };
    assert_eq!(
        csv(&with_keys),
        format!(
            "note{}",
            String::from_iter(csv(&plain).lines().flat_map(rearranged))
        )
    );
}

#[test]
fn a_span_of_a_file_that_has_been_cut_short_is_an_error() {
    let (file, text) = (tempfile::NamedTempFile::new().unwrap(), &texts()[0]);
    fs::write(&file, text).unwrap();
    let mut reader = SpanReader::open(file.path(), "f", &Input::default(), &[]).unwrap();
    let span = reader.next_span(30).unwrap().unwrap();
    fs::write(&file, &text[..100]).unwrap();
    assert!(
        matches!(reader.read(&span), Err(Error::Input { cause, .. }) if cause.as_str().contains("has changed"))
    );
}
