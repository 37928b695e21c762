//! The rules that tell an input's format from its head.
//!
//! The *head* is the start of the input. Its `widths` are how many words each of its first lines
//! has, and its `sample` is its first records as CSV. A *trial* parses its first cases in some
//! format, and the *valid share* is how many of those are valid boards, from 0 to 1. A format
//! *fits* if the head agrees with its count of cases or its end mark, or if it has neither.
//!
//! Each rule is named for the input that it recognises, and relies on those before it having
//! passed.

use super::judges::{expected_judges, possible_judges};
use super::{fits, is_mostly_valid, trial, valid_share};
use crate::contest::Judge;
use crate::engine::puzzle::{Shape, Vocabulary};
use crate::read::Format;
use crate::read::board::words;
use crate::read::cases::JudgeText;
use crate::read::cases::head::{Extent, Head, MEASURED_LINES};
use crate::read::cases::heading::is_numbered_heading;
use crate::read::scan::tile;
use crate::read::table::Dialect;

/// Each rule gives a format or passes, and the first that gives one decides.
const RULES: [fn(&Head) -> Option<Format>; 22] = [
    cases_within_an_object,
    named_by_the_user,
    parquet_file,
    json_objects,
    json_boards,
    table_with_a_named_part,
    pairs_of_boards,
    rows_of_the_diamond,
    grid_with_goals,
    grid_whose_first_line_passes_for_a_header,
    table_with_header_and_boards,
    judge_that_the_answers_are_for,
    grid_in_a_slow_pipe,
    judge_whose_count_or_end_mark_fits,
    boards_of_the_named_puzzle_after_a_count,
    lines_or_grid,
    table_with_a_usual_name,
    bad_grid_whose_first_row_passes_for_a_board,
    reading_with_the_most_valid_cases,
    table_without_header_or_valid_board,
    judge_input_without_cases,
    rows_of_a_huge_or_bad_board,
];

/// The format that the rules give. If none does, it is `lines`, whose cases will be invalid.
pub(super) fn likeliest_format(head: &Head) -> Format {
    let found = RULES.iter().find_map(|rule| rule(head));
    found.unwrap_or(Format::Lines)
}

/// The input has already been opened as one JSON object that holds the cases.
fn cases_within_an_object(head: &Head) -> Option<Format> {
    head.hints.document.is_some().then_some(Format::Json)
}

fn named_by_the_user(head: &Head) -> Option<Format> {
    head.hints.format
}

fn parquet_file(head: &Head) -> Option<Format> {
    head.hints.parquet.is_some().then_some(Format::Parquet)
}

fn json_objects(head: &Head) -> Option<Format> {
    Dialect::of_json(head.text).map(|dialect| dialect.format())
}

/// A JSON array of boards. Lines and grids may have brackets too, and win if they read as well.
fn json_boards(head: &Head) -> Option<Format> {
    if !head.text.trim_ascii_start().starts_with(b"[") {
        return None;
    }
    let visible = head.text.iter().filter(|byte| !byte.is_ascii_whitespace());
    let is_empty_array = visible.eq(b"[]");
    if is_empty_array {
        return Some(Format::Json);
    }
    let share = valid_share(head, Format::Json);
    if share <= 0.5 {
        return None;
    }
    // One list within a list is an array of one flat board, and not a board of one row.
    if head.lines.len() == 1 && memchr::memchr_iter(b'[', head.text).count() == 2 {
        return Some(Format::Json);
    }
    let reads_best =
        share > valid_share(head, Format::Lines) && share > valid_share(head, Format::Grid);
    reads_best.then_some(Format::Json)
}

/// The user has named something that only a table has.
fn table_with_a_named_part(head: &Head) -> Option<Format> {
    let hints = head.hints;
    let names_column = hints.named_columns().next().is_some();
    let describes_csv = hints.csv.delimiter.is_some() || hints.csv.has_header == Some(true);
    (names_column || describes_csv).then_some(Format::Csv)
}

/// The user has said that each board is followed by its goal, which only lines and grids allow.
fn pairs_of_boards(head: &Head) -> Option<Format> {
    if !head.hints.has_pairs {
        return None;
    }
    // A table is still told apart, so that it is refused.
    if has_header_and_boards(head) {
        Some(Format::Csv)
    } else if trial(head, Format::Grid).valid > trial(head, Format::Lines).valid {
        Some(Format::Grid)
    } else {
        Some(Format::Lines)
    }
}

/// The rows of the eleven puzzle, after a count for one judge and with none for the other.
fn rows_of_the_diamond(head: &Head) -> Option<Format> {
    let catalog = &head.hints.catalog;
    let has_other_shape = catalog
        .fixed()
        .is_some_and(|puzzle| !puzzle.shape().is_diamond());
    if has_other_shape || !catalog.vocabulary().is_usual() || !head.starts_with_number() {
        return None;
    }
    match head.widths[..] {
        // This is a count, and then the five rows of the diamond.
        [1, 1, 3, 5, 3, 1] => Some(Format::Hdu3095),
        _ if head.widths.starts_with(&Shape::DIAMOND_ROWS) => Some(Format::Aoj0190),
        _ => None,
    }
}

/// A heading such as `Goal:` marks a grid, unless it is within a field of a table, such as a
/// prompt.
fn grid_with_goals(head: &Head) -> Option<Format> {
    let is_grid = head.has_goal_heading() && !head.sample().has_several_columns();
    is_grid.then_some(Format::Grid)
}

/// The head passes for a table, but reads better as a grid. That happens if the first line is a
/// heading or the row `1,2,3,4`, and a later row of four passes for a 2x2 board.
fn grid_whose_first_line_passes_for_a_header(head: &Head) -> Option<Format> {
    if !has_header_and_boards(head) {
        return None;
    }
    let share = valid_share(head, Format::Grid);
    let reads_better = share > 0.5 && share > valid_share(head, Format::Csv);
    reads_better.then_some(Format::Grid)
}

fn table_with_header_and_boards(head: &Head) -> Option<Format> {
    has_header_and_boards(head).then_some(Format::Csv)
}

/// Whether the head reads as a table of boards, whose header is more than a heading like `Depth 4`.
fn has_header_and_boards(head: &Head) -> bool {
    let sample = head.sample();
    let is_under_heading = sample.header().is_some_and(|header| {
        header.width() == 1 && is_numbered_heading(header.field(0), &Vocabulary::default())
    });
    sample.is_plain_table() && !is_under_heading
}

/// The output is to be a judge's text, which needs a judge. So one that asks the job's question
/// will do even if its count is wrong.
fn judge_that_the_answers_are_for(head: &Head) -> Option<Format> {
    expected_judges(head)
        .into_iter()
        .find(|&judge| is_mostly_valid(head, judge))
}

/// Until its closing 0 arrives, HDU 3600 input looks like `grid`, and the `grid` reader takes both.
fn grid_in_a_slow_pipe(head: &Head) -> Option<Format> {
    let is_grid = head.extent == Extent::SoFar
        && starts_with_lone_word(head)
        && valid_share(head, Format::Grid) == 1.0;
    is_grid.then_some(Format::Grid)
}

fn judge_whose_count_or_end_mark_fits(head: &Head) -> Option<Format> {
    // Before the input's end is seen, nearly any count fits. So it must then have a line of its
    // own.
    if head.extent != Extent::Whole && !starts_with_lone_word(head) {
        return None;
    }
    possible_judges(head)
        .into_iter()
        .find(|&judge| fits(head, judge) && is_mostly_valid(head, judge))
}

fn boards_of_the_named_puzzle_after_a_count(head: &Head) -> Option<Format> {
    if !starts_with_lone_word(head)
        || !head.hints.catalog.vocabulary().is_usual()
        || !is_mostly_valid(head, Format::Counted)
    {
        return None;
    }
    // A first number that does not fit as a count may be the size of a board.
    let is_count = fits(head, Format::Counted) || valid_share(head, Format::Grid) < 1.0;
    is_count.then_some(Format::Counted)
}

/// Whether the first line has one word, as a count or the side of a square does.
fn starts_with_lone_word(head: &Head) -> bool {
    head.widths.first() == Some(&1)
}

fn lines_or_grid(head: &Head) -> Option<Format> {
    [Format::Lines, Format::Grid]
        .into_iter()
        .find(|&format| is_mostly_valid(head, format))
}

/// The header has a usual name for a column of boards, such as `board`.
fn table_with_a_usual_name(head: &Head) -> Option<Format> {
    head.sample().has_known_columns().then_some(Format::Csv)
}

/// Four lines of four words are a 4x4 grid if the first has no blank. Alone, `1 2 3 4` would be a
/// 2x2 board whose blank is written as its count of cells.
fn bad_grid_whose_first_row_passes_for_a_board(head: &Head) -> Option<Format> {
    let line = head.first_line();
    let has_blank = words(line).any(|word| tile(word) == Some(0));
    let is_row = !has_blank && !line.contains(&b'/');
    (is_row && head.widths.starts_with(&[4; 4])).then_some(Format::Grid)
}

/// How well a format reads the head. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Score {
    fits_and_is_mostly_valid: bool,
    valid_share: f64,
}

/// The format with the best [`Score`], among the judges, `lines` and `grid`. Of those that read
/// equally well, the first is taken.
fn reading_with_the_most_valid_cases(head: &Head) -> Option<Format> {
    let expected = expected_judges(head);
    let mut formats = expected.clone();
    formats.extend(possible_judges(head));
    formats.extend([Format::Lines, Format::Grid]);

    let mut best: Option<(Format, Score)> = None;
    for format in formats {
        let trial = trial(head, format);
        let fits = expected.contains(&format) || fits(head, format);
        // A judge whose count is wrong needs better evidence than a board that is valid by chance.
        if trial.valid == 0 || !(fits || trial.is_mostly_valid()) {
            continue;
        }
        let score = Score {
            fits_and_is_mostly_valid: fits && trial.is_mostly_valid(),
            valid_share: trial.valid_share(),
        };
        if best.is_none_or(|(_, best_score)| score > best_score) {
            best = Some((format, score));
        }
    }
    best.map(|(format, _)| format)
}

fn table_without_header_or_valid_board(head: &Head) -> Option<Format> {
    head.sample().may_be_table().then_some(Format::Csv)
}

/// Judge text is wanted, and the input is just a count of 0, an end mark, or nothing.
fn judge_input_without_cases(head: &Head) -> Option<Format> {
    if head.hints.judge_text == JudgeText::None {
        return None;
    }
    let text = head.text.trim_ascii();
    if text == b"-1" {
        Some(Format::Aoj0190)
    } else if text == b"0" || head.lines.is_empty() {
        Some(Format::of_judge(Judge::asking(head.hints.job)))
    } else {
        None
    }
}

/// No valid board is in sight: the first is too large for the head, or all are bad.
fn rows_of_a_huge_or_bad_board(head: &Head) -> Option<Format> {
    let goes_on = head.extent == Extent::Part;
    let line = head.first_line();
    // A number of eight digits or more would be a board with a character for each cell.
    let is_size_line = line.len() < 8 && line.iter().all(u8::is_ascii_digit);
    match head.widths[..] {
        [1, ..] if is_size_line && goes_on && head.starts_with_number() => Some(Format::Hdu3600),
        [1, ..] if is_size_line => Some(Format::Grid),
        [width, ..] if width >= 2 => {
            // A square needs as many rows as it is wide, but only a few lines have been measured.
            // Wider rows than that are a list of boards, unless the input goes on past its head.
            let has_enough_rows = head.widths.len() >= width.min(MEASURED_LINES)
                && (width < MEASURED_LINES || goes_on);
            let is_even = head.widths.iter().all(|&other| other == width);
            (has_enough_rows && is_even).then_some(Format::Grid)
        }
        _ => None,
    }
}
