//! Tells an input's format from its head, by a list of rules.

use super::doubts::{refuse_doubts, refuse_json_after_text};
use super::head::{Extent, HEAD_LINES, Head};
use super::heading::is_numbered_heading;
use super::{JudgeText, Layout};
use crate::contest::Judge;
use crate::engine::puzzle::Shape;
use crate::engine::solver::Job;
use crate::read::board::words;
use crate::read::chunk::{Flaw, MAX_RECORD};
use crate::read::scan::{next_token, tile};
use crate::read::table::Dialect;
use crate::read::{Format, Record};

/// Each rule gives a format or passes, and the first that gives one decides. If none does, the input
/// is `lines`, whose cases will be invalid.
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

fn cases_within_an_object(head: &Head) -> Option<Format> {
    head.hints.document.as_ref().map(|_| Format::Json)
}

fn named_by_the_user(head: &Head) -> Option<Format> {
    head.hints.format
}

fn parquet_file(head: &Head) -> Option<Format> {
    head.hints.parquet.as_ref().map(|_| Format::Parquet)
}

fn json_objects(head: &Head) -> Option<Format> {
    Dialect::of_json(head.text).map(|dialect| dialect.format())
}

/// Lines and grids may have brackets too, and are taken if they read as well. But an input that is one list
/// within a list is an array of one flat board, and not a board of one row.
fn json_boards(head: &Head) -> Option<Format> {
    let is_better = || {
        let share = valid_share(head, Format::Json);
        let is_lone_list =
            head.lines.len() == 1 && memchr::memchr_iter(b'[', head.text).count() == 2;
        let others = [Format::Lines, Format::Grid].map(|format| valid_share(head, format));
        share > 0.5 && (is_lone_list || others.iter().all(|&other| share > other))
    };
    let is_empty = || {
        head.text
            .iter()
            .filter(|byte| !byte.is_ascii_whitespace())
            .eq(b"[]")
    };
    (head.text.trim_ascii_start().starts_with(b"[") && (is_empty() || is_better()))
        .then_some(Format::Json)
}

fn table_with_a_named_part(head: &Head) -> Option<Format> {
    let (columns, csv) = (&head.hints.columns, head.hints.csv);
    let has_column = columns.board.is_some() || columns.goal.is_some();
    (has_column || csv.delimiter.is_some() || csv.has_header == Some(true)).then_some(Format::Csv)
}

/// Under `--goal next`. A table with a header is still told apart, so that it is refused.
fn pairs_of_boards(head: &Head) -> Option<Format> {
    let valid = |format| {
        head.layout(format)
            .map_or(0, |layout| head.trial(&layout).valid)
    };
    let unheaded = || {
        if valid(Format::Grid) > valid(Format::Lines) {
            Format::Grid
        } else {
            Format::Lines
        }
    };
    head.hints
        .has_pairs
        .then(|| table_with_header_and_boards(head).unwrap_or_else(unheaded))
}

fn rows_of_the_diamond(head: &Head) -> Option<Format> {
    let catalog = &head.hints.catalog;
    let may_be_diamond = catalog
        .fixed()
        .is_none_or(|puzzle| puzzle.shape().is_diamond())
        && catalog.blank().is_none();
    match head.widths[..] {
        _ if !may_be_diamond || !head.starts_with_number() => None,
        [1, 1, 3, 5, 3, 1] => Some(Format::Hdu3095),
        _ => head
            .widths
            .starts_with(&Shape::DIAMOND_ROWS)
            .then_some(Format::Aoj0190),
    }
}

/// A field of a table may have such a heading too, as a prompt does.
fn grid_with_goals(head: &Head) -> Option<Format> {
    (head.has_goal_heading() && !head.sample().has_several_columns()).then_some(Format::Grid)
}

/// That line is a heading or the row `1,2,3,4`, and a later row of four passes for a 2x2 board.
fn grid_whose_first_line_passes_for_a_header(head: &Head) -> Option<Format> {
    let is_better = || valid_share(head, Format::Grid) > valid_share(head, Format::Csv).max(0.5);
    (table_with_header_and_boards(head).is_some() && is_better()).then_some(Format::Grid)
}

fn table_with_header_and_boards(head: &Head) -> Option<Format> {
    let is_heading =
        |header: Record| header.width() == 1 && is_numbered_heading(header.field(0), None);
    let sample = head.sample();
    (sample.is_plain_table() && !sample.header().is_some_and(is_heading)).then_some(Format::Csv)
}

/// Writing judge text needs a judge, so here one will do even if its count is wrong.
fn judge_that_the_answers_are_for(head: &Head) -> Option<Format> {
    expected_judges(head)
        .into_iter()
        .find(|&format| is_mostly_valid(head, format))
}

/// Until its closing 0 arrives, HDU 3600 input looks like `grid`, and the `grid` reader takes both.
fn grid_in_a_slow_pipe(head: &Head) -> Option<Format> {
    let is_all_valid = || {
        head.layout(Format::Grid)
            .is_ok_and(|grid| head.trial(&grid).valid_share() == 1.0)
    };
    (head.extent == Extent::SoFar && head.widths.first() == Some(&1) && is_all_valid())
        .then_some(Format::Grid)
}

/// Before the input's end is seen, nearly any count fits. So it must then stand on a line of its own.
fn judge_whose_count_or_end_mark_fits(head: &Head) -> Option<Format> {
    let is_convincing = head.extent == Extent::Whole || head.widths.first() == Some(&1);
    judges(head)
        .find(|&format| is_convincing && fits(head, format) && is_mostly_valid(head, format))
}

/// A first number that does not fit as a count may be the size of a board.
fn boards_of_the_named_puzzle_after_a_count(head: &Head) -> Option<Format> {
    let may_be_counted = head.widths.first() == Some(&1) && head.hints.catalog.blank().is_none();
    let is_counted = may_be_counted
        && is_mostly_valid(head, Format::Counted)
        && (fits(head, Format::Counted) || valid_share(head, Format::Grid) < 1.0);
    is_counted.then_some(Format::Counted)
}

fn lines_or_grid(head: &Head) -> Option<Format> {
    [Format::Lines, Format::Grid]
        .into_iter()
        .find(|&format| is_mostly_valid(head, format))
}

fn table_with_a_usual_name(head: &Head) -> Option<Format> {
    head.sample().has_known_columns().then_some(Format::Csv)
}

/// The row `1 2 3 4` is a 2x2 board whose blank is its count of cells.
fn bad_grid_whose_first_row_passes_for_a_board(head: &Head) -> Option<Format> {
    let has_blank = words(head.first_line()).any(|word| tile(word) == Some(0));
    (head.widths.starts_with(&[4; 4]) && !has_blank && !head.first_line().contains(&b'/'))
        .then_some(Format::Grid)
}

/// A judge whose count is wrong needs better evidence than a board that is valid by chance.
fn reading_with_the_most_valid_cases(head: &Head) -> Option<Format> {
    let expected = expected_judges(head);
    let score = |format: Format| {
        let trial = head.trial(&head.layout(format).ok()?);
        let fits = expected.contains(&format) || fits(head, format);
        let is_plausible = trial.valid > 0 && (fits || trial.is_mostly_valid());
        is_plausible.then_some((
            format,
            (fits && trial.is_mostly_valid(), trial.valid_share()),
        ))
    };
    let formats = expected
        .iter()
        .copied()
        .chain(judges(head))
        .chain([Format::Lines, Format::Grid]);
    let best = formats
        .filter_map(score)
        .reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.map(|(format, _)| format)
}

fn table_without_header_or_valid_board(head: &Head) -> Option<Format> {
    head.sample().may_be_table().then_some(Format::Csv)
}

fn judge_input_without_cases(head: &Head) -> Option<Format> {
    match head.text.trim_ascii() {
        _ if head.hints.judge_text == JudgeText::None => None,
        b"-1" => Some(Format::Aoj0190),
        text => (text == b"0" || head.lines.is_empty())
            .then(|| Format::of_judge(Judge::asking(head.hints.job))),
    }
}

/// No valid board is in sight: the first is too large for the head, or all are bad.
fn rows_of_a_huge_or_bad_board(head: &Head) -> Option<Format> {
    let (first_line, goes_on) = (head.first_line(), head.extent == Extent::Part);
    let is_size_line = first_line.len() < 8 && first_line.iter().all(u8::is_ascii_digit);
    match head.widths[..] {
        [1, ..] if is_size_line && goes_on && head.starts_with_number() => Some(Format::Hdu3600),
        [1, ..] if is_size_line => Some(Format::Grid),
        [width @ (2..), ..] => {
            let has_enough_rows = head.widths.len() >= width.min(6) && (width < 6 || goes_on);
            (has_enough_rows && head.widths.iter().all(|&other| other == width))
                .then_some(Format::Grid)
        }
        _ => None,
    }
}

/// The judges that an input which starts with a number may be for, in order of preference.
fn judges(head: &Head) -> impl Iterator<Item = Format> {
    let of_3x3 = if head.hints.job == Job::Farthest {
        Format::Uva10085
    } else {
        Format::Uva652
    };
    let all = [
        Format::Hdu3600,
        Format::Hdu3095,
        of_3x3,
        Format::Uva10181,
        Format::Aoj0190,
    ];
    all.into_iter()
        .filter(|_| head.starts_with_number() && head.hints.catalog.blank().is_none())
}

/// If judge text is to be written, the judges that ask its question.
fn expected_judges(head: &Head) -> Vec<Format> {
    if head.hints.judge_text == JudgeText::Written {
        judges_of_the_job(head)
    } else {
        Vec::new()
    }
}

/// The judges that ask the job's question. Those that fit come first.
fn judges_of_the_job(head: &Head) -> Vec<Format> {
    let asks_job = |format: &Format| {
        format
            .judge()
            .is_some_and(|judge| judge.job() == head.hints.job)
    };
    let all = judges(head)
        .chain([Format::Poj1077])
        .filter(|_| head.hints.catalog.blank().is_none());
    let mut formats = Vec::from_iter(all.filter(asks_job));
    formats.sort_by_cached_key(|&format| !fits(head, format));
    formats
}

/// The judge whose text is being graded, if that judge reads the same boards as the `format` that they have been
/// found in. So the answers never change what the cases are.
fn judge_of_the_graded_text(head: &Head, format: Format) -> Option<Format> {
    let is_known = head.hints.format.is_some()
        || format
            .judge()
            .is_some_and(|judge| judge.job() == head.hints.job);
    if head.hints.judge_text != JudgeText::Graded || is_known || format.is_table() {
        return None;
    }
    let boards = head.trial_boards(&head.layout(format).ok()?);
    judges_of_the_job(head).into_iter().find(|&judge| {
        let theirs = head
            .layout(judge)
            .map(|layout| head.trial_boards(&layout))
            .unwrap_or_default();
        // Two readings may leave different last cases unfinished where a trial ends.
        let are_same =
            (0..boards.len().min(theirs.len())).all(|case| boards.get(case) == theirs.get(case));
        are_same && fits(head, judge) && is_mostly_valid(head, judge)
    })
}

fn fits(head: &Head, format: Format) -> bool {
    head.layout(format).is_ok_and(|layout| head.fits(&layout))
}

fn valid_share(head: &Head, format: Format) -> f64 {
    head.layout(format)
        .map_or(0.0, |layout| head.trial(&layout).valid_share())
}

fn is_mostly_valid(head: &Head, format: Format) -> bool {
    head.layout(format)
        .is_ok_and(|layout| head.trial(&layout).is_mostly_valid())
}

/// The layout of an input, or `None` if more of it must be seen.
pub(super) fn detect(head: &Head) -> Result<Option<Layout>, Flaw> {
    let format = RULES
        .iter()
        .find_map(|rule| rule(head))
        .unwrap_or(Format::Lines);
    let format = judge_of_the_graded_text(head, format).unwrap_or(format);
    let layout = head.layout(format);
    let needs_more = match head.extent {
        _ if head.hints.parquet.is_some() => false,
        Extent::Whole => false,
        Extent::Part => may_end_in_first_record(head, layout.as_ref().ok()),
        Extent::SoFar => !is_format_certain(head, format, layout.as_ref().ok()),
    };
    if needs_more {
        return Ok(None);
    }
    let rows = format
        .judge()
        .map(|judge| judge.rows)
        .filter(|rows| !rows.is_empty());
    if let Some(error) = rows.and_then(|rows| head.hints.catalog.puzzle_for(rows).err()) {
        return Err(Flaw::at(
            0,
            format!("the format does not fit --puzzle or --goal: {error}"),
        ));
    }
    refuse_json_after_text(head, format, layout.as_ref().ok())?;
    let mut layout = layout?;
    refuse_doubts(head, &layout)?;
    layout.is_judge_sure = is_judge_sure(head, &layout);
    layout
        .add_folders(head.hints)
        .map_err(|cause| Flaw::at(0, format!("in its folders: {cause}")))?;
    Ok(Some(layout))
}

/// A judge that is only guessed needs a count or an end mark that fits, if its input has either. Until the end of
/// a long input is seen, a count is taken to fit, and an end mark to be missing.
fn is_judge_sure(head: &Head, layout: &Layout) -> bool {
    let Some(judge) = layout.format.judge() else {
        return false;
    };
    let is_mark_unseen = judge.end_mark().is_some() && head.extent != Extent::Whole;
    head.hints.names_judge() || (head.fits(layout) && !is_mark_unseen)
}

/// Whether the head has shown no valid board because it ends within a long record.
fn may_end_in_first_record(head: &Head, layout: Option<&Layout>) -> bool {
    let is_named_judge = head.hints.format.and_then(Format::judge).is_some();
    let may_have_more = || !is_named_judge && !head.sample().is_full();
    let is_in_json = || {
        layout.is_none_or(|layout| head.trial(layout).cases == 0)
            && Dialect::of_json(head.text).is_some()
    };
    head.text.len() <= MAX_RECORD
        && layout.is_none_or(|layout| head.trial(layout).valid == 0)
        && (may_have_more() || may_have_two_sides(head) || is_in_json())
}

/// Whether only a whole board can tell a judge's first side from a height and a width.
fn may_have_two_sides(head: &Head) -> bool {
    head.widths.first() == Some(&2)
        && head
            .hints
            .format
            .is_none_or(|format| format == Format::Hdu3600)
}

/// Whether a slow pipe has given enough for its first cases to be answered.
fn is_format_certain(head: &Head, format: Format, layout: Option<&Layout>) -> bool {
    let is_named = head.hints.format.is_some();
    let is_named_judge = is_named
        && format.judge().is_some()
        && next_token(head.text, 0).is_some()
        && !may_have_two_sides(head);
    let is_document = format == Format::Json || head.first_line() == b"[";
    if (head.lines.len() == HEAD_LINES && !is_document) || is_named_judge {
        return true;
    }
    if matches!(format, Format::Csv | Format::Tsv) {
        return head.sample().has_rows();
    }
    // A later record may yet have the boards, unless their column is named.
    let Some(layout) = layout else {
        return head.hints.columns.board.is_some() && !head.lines.is_empty();
    };
    let trial = head.trial(layout);
    if format == Format::Json || (format == Format::Hdu3600 && is_named) {
        return trial.valid
            > usize::from(format == Format::Json && Dialect::of_json(head.text).is_none());
    }
    if is_named || format == Format::Jsonl {
        return trial.cases > 0;
    }
    // The first rows of a diamond can pass for a smaller board. A word of eight digits is no such row.
    let may_be_diamond = head.first_line().len() < 8
        && [&[1, 1, 3, 5, 3][..], &[1, 3, 5, 3]]
            .iter()
            .any(|rows| rows.starts_with(&head.widths));
    trial.valid > usize::from(has_ambiguous_start(head)) && trial.ends_line && !may_be_diamond
}

/// Whether only a second case can tell what the first line is. A 3 or a 4 may be a count or a size,
/// four numbers may be a 2x2 board or a row, and `0,1,2,…` may be a board, a row or a header.
fn has_ambiguous_start(head: &Head) -> bool {
    let line = head.first_line();
    let may_be_row = head.widths.first() == Some(&4) && head.hints.catalog.fixed().is_none();
    let counts_from = |first| {
        words(line)
            .map(tile)
            .zip(first..)
            .all(|(tile, place)| tile == Some(place))
    };
    matches!(line, b"3" | b"4")
        || (!line.contains(&b'/') && (may_be_row || counts_from(0) || counts_from(1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::{Hints, Input};

    const DIAMOND: &str = "0\n1 2 3\n4 5 6 7 8\n9 10 11\n0\n";
    const GRID: &str = "1 2 3\n4 0 6\n7 5 8\n";
    const FLAT: &str = "1 2 3 4 0 6 7 5 8\n";
    const FIFTEEN: &str = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 0 15\n";

    /// The format's name, `wait` if more must be seen, or `error`.
    fn detected(text: &str, extent: Extent, hints: &Hints) -> &'static str {
        let text = text
            .replace("DIAMOND", DIAMOND)
            .replace("GRID", GRID)
            .replace("FLAT", FLAT)
            .replace("FIFTEEN", FIFTEEN);
        match detect(&Head::new(text.as_bytes(), extent, hints)) {
            Ok(layout) => layout.map_or("wait", |layout| layout.format.name()),
            Err(_) => "error",
        }
    }

    #[test]
    fn whole_inputs() {
        let hints = Input::default().hints().unwrap();
        for (text, format) in [
            ("{\"board\":\"123406758\"}\n", "jsonl"),
            ("# note\n{ \"board\": [1,2,0,3] }\n", "jsonl"),
            ("[\n {\"board\":\"123406758\"}\n]\n", "json"),
            ("{\n \"board\": 123406758\n}\n", "json"),
            ("{\"board\": [1, 2,\n 0, 3]}\n", "json"),
            ("{\"board\": oops\n{\"board\": 123406758}\n", "jsonl"),
            ("[[1,2,0,3],[1,0,3,2]]\n", "json"),
            ("[\n [1,2,0,3],\n [1,0,3,2],\n [0,1,3,2]\n]\n", "json"),
            ("[\n 1,\n 2,\n 0,\n 3\n]\n", "json"),
            ("[[1,2,3],\n [4,0,6],\n [7,5,8]]\n", "grid"),
            ("Test 1:\nFIFTEEN", "grid"),
            (
                "1,2,3,4\n5,6,7,8\n9,10,11,12\n13,14,0,15\n2,1,3,4\n5,6,7,8\n9,10,11,12\n13,14,0,15\n",
                "grid",
            ),
            ("123\n406\n758\n", "grid"),
            ("2 3\n1 2 3\n4 0 5\n0 0\n", "hdu3600"),
            ("DIAMOND-1\n", "aoj0190"),
            ("DIAMOND", "aoj0190"),
            ("7\nDIAMOND", "hdu3095"),
            ("1\n0 1 2 3 4 5 6 7 8 9 10 11 0\n", "hdu3095"),
            ("0 1 2 3 4 5 6 7 8 9 10 11 0\n-1\n", "aoj0190"),
            ("id,board\n1,123406758\n", "csv"),
            ("Week 3\n\nid;state\n1;FLAT", "csv"),
            ("start\nFLAT", "csv"),
            ("0,1,2,3\n1,2,0,3\n", "error"),
            ("id,0,1,2,3\na,1,2,0,3\n", "csv"),
            ("a,FLATb,FLAT", "csv"),
            ("id,board\n", "csv"),
            ("id,board\n1,oops\n", "csv"),
            ("a,b\nx,y\n", "error"),
            ("2\nGRIDGRID", "uva652"),
            ("3\nGRIDGRIDGRID", "uva652"),
            ("3\nGRID", "grid"),
            ("3\nGRID3\nGRID", "grid"),
            ("3\nGRID0\n", "hdu3600"),
            ("1\nFIFTEEN", "uva10181"),
            ("4\nFIFTEEN", "grid"),
            ("GRID\nGRID", "grid"),
            ("2 3\n1 2 3\n4 0 5\n", "grid"),
            ("1 2 3\n4 5 6\n7 7 0\n", "grid"),
            ("FLAT", "lines"),
            ("# boards\nFLAT", "lines"),
            ("1 FLAT2 FLAT", "lines"),
            ("0,1,2,3\n", "lines"),
            ("[[1,2],[0,3]]\n", "lines"),
            ("l 2 3 4 0 6 7 5 8\nFLAT", "lines"),
            ("l23406758\n123406758\n", "lines"),
            ("1,2,3,O\n1,2,0,3\n", "lines"),
            ("1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 15\n", "grid"),
            ("1,2,3,4,S,6,7,8,0\n", "lines"),
            ("what\n", "lines"),
            ("\n", "lines"),
        ] {
            assert_eq!(detected(text, Extent::Whole, &hints), format, "{text:?}");
        }
    }

    #[test]
    fn inputs_whose_answers_are_judge_text() {
        for (job, text, format) in [
            (Job::Solve, "FLAT", "poj1077"),
            (Job::Solve, "123406758\n", "poj1077"),
            (Job::Solve, "1\nGRID", "uva652"),
            (Job::Farthest, "1\nGRID", "uva10085"),
            (Job::Farthest, "3\nGRID", "uva10085"),
            (Job::Solvable, "3\nGRID", "hdu3600"),
            (Job::Solve, "4\nFIFTEEN", "uva10181"),
            (Job::Solve, "0\n", "hdu3095"),
            (Job::Solve, "-1\n", "aoj0190"),
            (Job::Solvable, "0\n", "hdu3600"),
            (Job::Solvable, "FLAT", "lines"),
        ] {
            let hints = Hints {
                job,
                judge_text: JudgeText::Written,
                ..Input::default().hints().unwrap()
            };
            assert_eq!(detected(text, Extent::Whole, &hints), format, "{text:?}");
        }
    }

    #[test]
    fn what_a_slow_pipe_has_given_so_far() {
        let hints = Input::default().hints().unwrap();
        for (text, format) in [
            ("", "wait"),
            ("1 2 3 4 0", "wait"),
            ("FLAT", "lines"),
            ("0 1/2 3\n", "lines"),
            ("123456708\n", "lines"),
            ("0,1,2,3,4,5,6,7,8\n", "wait"),
            ("0,1,2,3,4,5,6,7,8\n1,0,2,3,4,5,6,7,8\n", "error"),
            ("1 2 0 3\n", "wait"),
            ("id,board\n", "wait"),
            ("id,board\n1,FLAT", "csv"),
            ("{\"board\":\"123406758\"}\n", "jsonl"),
            ("{\"seed\":7}\n", "wait"),
            ("3\nGRID", "wait"),
            ("3\nGRID3\nGRID", "grid"),
            ("5\nGRIDGRID", "uva652"),
            ("9\nDIAMOND", "hdu3095"),
            ("oops\n", "wait"),
            ("1\n1\n0 2 3\n4 5 6 7 8\n", "wait"),
            ("1\n0 2 3\n", "wait"),
            ("2\n1 2 3 x 5 6 4 7 8\n", "wait"),
            ("n,0,1,2,3,4,5,6,7,8\n", "wait"),
        ] {
            assert_eq!(detected(text, Extent::SoFar, &hints), format, "{text:?}");
        }
    }

    #[test]
    fn the_first_part_of_a_long_input() {
        let hints = Input::default().hints().unwrap();
        let rows = format!("{}\n", "7 ".repeat(500)).repeat(70);
        for (text, format) in [
            ("{\"board\":\"123406758\",\"note\":\"and so", "wait"),
            ("note,board\n\"and\nso", "wait"),
            ("3\nGRID3\nGRID", "hdu3600"),
            ("2 FLAT", "lines"),
            (&format!("500\n{rows}"), "hdu3600"),
            (&rows, "grid"),
        ] {
            assert_eq!(detected(text, Extent::Part, &hints), format, "{text:.50?}");
        }
    }
}
