//! Inputs that can be read in two ways with different answers. The user must say which is meant.

use std::ops::Range;

use super::head::{Extent, HEAD_LINES, Head};
use super::heading::is_heading;
use super::layout::Syntax;
use super::{JudgeText, Layout};
use crate::base::patterns::patterns;
use crate::base::text::number;
use crate::read::board::{WrittenBoard, is_compact_board, is_nearly_board, words};
use crate::read::chunk::Flaw;
use crate::read::goal_label::GoalLabel;
use crate::read::scan::{lines, tile};
use crate::read::table::{Dialect, has_label_name, holds_board, is_counting, is_named_like_goals};
use crate::read::{Format, json_items};

patterns! {
    GOAL_NAME = r"\b(first|snail|spiral|blank)\b";
    SHAPE = r"(?:\A|\D)(\d{1,4}) ?(?:x|×) ?(\d{1,4})\b";
}

/// Each gives the flaw in a reading, if the head allows another.
const DOUBTS: [fn(&Head, &Layout) -> Option<Flaw>; 9] = [
    header_that_may_be_a_case,
    header_that_numbers_a_few_columns,
    json_array_of_other_things,
    only_headings,
    numbers_that_may_be_more,
    rows_of_another_shape_than_the_judges,
    size_with_its_width_first,
    shape_that_is_only_mentioned,
    goal_that_is_not_read,
];

/// Refuses a reading if the head allows another.
pub(super) fn refuse_doubts(head: &Head, layout: &Layout) -> Result<(), Flaw> {
    match DOUBTS.iter().find_map(|doubt| doubt(head, layout)) {
        Some(flaw) => Err(flaw),
        None => Ok(()),
    }
}

/// Refuses JSON that follows other text, such as a title or a Markdown fence. Its first line could pass for the
/// header of CSV, and its cases would be lost. `layout` is the reading that was found instead, if any was.
pub(super) fn refuse_json_after_text(
    head: &Head,
    format: Format,
    layout: Option<&Layout>,
) -> Result<(), Flaw> {
    let is_guess =
        head.hints.format.is_none() && matches!(format, Format::Csv | Format::Lines | Format::Grid);
    if !is_guess {
        return Ok(());
    }
    let starts_json = |line: &Range<usize>| {
        matches!(
            head.text[line.clone()].trim_ascii_start(),
            [b'{' | b'[', ..]
        ) && Dialect::of_json(&head.text[line.start..]).is_some()
    };
    let Some(json) = lines(head.text).take(HEAD_LINES).find(starts_json) else {
        return Ok(());
    };
    let sample = head.sample();
    let is_within_table = (sample.is_plain_table() || sample.has_known_columns())
        && sample
            .header()
            .is_some_and(|header| header.span().start < json.start);
    let has_other_cases =
        format != Format::Csv && layout.is_some_and(|layout| head.trial(layout).valid > 0);
    if is_within_table || has_other_cases {
        return Ok(());
    }
    Err(Flaw::at(
        json.start,
        "JSON starts here, after other text: delete the text that is around it",
    ))
}

fn header_or_board(start: usize) -> Flaw {
    Flaw::at(
        start,
        "this line may be a header or a board: say which with --header yes or --header no",
    )
}

/// The header of CSV numbers the cells in a way that is a board too.
fn header_that_may_be_a_case(head: &Head, layout: &Layout) -> Option<Flaw> {
    if layout.format != Format::Csv || head.hints.csv.has_header.is_some() {
        return None;
    }
    let header = head.sample().header()?;
    let rows = head.sample().rows();
    let boards = &layout.case_columns()?.boards;
    let first = *boards.iter().min()?;
    let cells = first..first + boards.len();
    let is_number = |field: &[u8]| {
        str::from_utf8(field.trim_ascii()).is_ok_and(|text| text.parse::<f64>().is_ok())
    };
    let has_only_numbers =
        (0..header.width()).all(|column| tile(header.field(column).trim_ascii()).is_some());
    let may_be_case = holds_board(header, &cells, layout.catalog())
        || (has_only_numbers && is_counting(header) && header.width() == cells.len());
    // A word above a column of numbers is its name, and pandas leaves the name of its index empty.
    let is_name = |column| {
        !is_number(header.field(column)) && rows.iter().any(|row| is_number(row.field(column)))
    };
    let has_name = (0..header.width())
        .filter(|column| !cells.contains(column))
        .any(is_name);
    let is_settled = has_name || has_label_name(header) || header.field(0).is_empty();
    (may_be_case && !is_settled && !rows.is_empty()).then(|| header_or_board(header.span().start))
}

/// pandas calls a lone column `0`, which is a 1x1 board too.
fn header_that_numbers_a_few_columns(head: &Head, layout: &Layout) -> Option<Flaw> {
    if !matches!(layout.format, Format::Csv | Format::Lines) || head.hints.csv.has_header.is_some()
    {
        return None;
    }
    let numbers = Vec::from_iter(words(head.first_line()).map(number));
    let is_numbering = numbers
        .iter()
        .zip(0..)
        .all(|(&number, place)| number == Some(place));
    if !is_numbering || head.first_line().contains(&b'/') {
        return None;
    }
    let boards = head.trial_boards(layout);
    let has_larger_boards = boards.iter().flatten().any(|board| board.tiles.len() > 1);
    let (first, _) = boards.get(0)?;
    (first.cells() == 1 && has_larger_boards).then(|| header_or_board(0))
}

/// Such an array would be one bad case, or the header of CSV.
fn json_array_of_other_things(head: &Head, layout: &Layout) -> Option<Flaw> {
    let is_guess =
        matches!(layout.format, Format::Csv | Format::Lines) && head.hints.format.is_none();
    let has_strings_in_lists = head.text.starts_with(b"[[") && head.first_line().contains(&b'"');
    let is_unread = || head.trial(layout).valid == 0;
    (is_guess && has_strings_in_lists && is_unread() && json_items(head.text).is_some()).then(|| {
        Flaw::at(
            0,
            "the items of this JSON array are neither boards nor objects: write an object for each case",
        )
    })
}

fn only_headings(head: &Head, layout: &Layout) -> Option<Flaw> {
    let has_headings =
        matches!(layout.format, Format::Lines | Format::Grid) && head.extent == Extent::Whole;
    (has_headings && head.lines.is_empty() && head.headings().next().is_some()).then(|| {
        Flaw::at(
            0,
            "every line here reads as a heading: if they are names and boards, give them a header line",
        )
    })
}

/// What would be dropped as a line's running number is a board, or is one of the two numbers of a size.
fn numbers_that_may_be_more(head: &Head, layout: &Layout) -> Option<Flaw> {
    let Syntax::Lines(lines) = &layout.syntax else {
        return None;
    };
    if !lines.is_indexed && !lines.has_last_number {
        return None;
    }
    let has_two_boards =
        |line: &&[u8]| words(line).filter(|word| is_compact_board(word)).count() > 1;
    let starts_with_size = |line: &&[u8]| match Vec::from_iter(words(line).map(number))[..] {
        [Some(rows), Some(cols), ref cells @ ..] => rows as usize * cols as usize == cells.len(),
        _ => false,
    };
    let cause = if head.lines.iter().all(has_two_boards) {
        "each line holds two boards: put commas between them under a header such as board,goal, or give each a \
         line of its own"
    } else if lines.is_indexed && lines.has_last_number && head.lines.iter().all(starts_with_size) {
        "each line may start with a size or with a running number: put a size on a line of its own"
    } else {
        return None;
    };
    Some(Flaw::at(0, cause))
}

/// The lines of a guessed judge's boards give them another size than the judge's own.
fn rows_of_another_shape_than_the_judges(head: &Head, layout: &Layout) -> Option<Flaw> {
    let hints = head.hints;
    if hints.format.is_some()
        || hints.judge_text == JudgeText::Written
        || hints.catalog.fixed().is_some()
    {
        return None;
    }
    let shape = layout
        .format
        .judge()?
        .shape()
        .filter(|shape| shape.is_rectangle())?;
    let [1, cols, ref others @ ..] = head.widths[..] else {
        return None;
    };
    let is_even = others.iter().all(|&width| width == cols) && shape.cells().is_multiple_of(cols);
    if !is_even || [1, shape.cols(), shape.cells()].contains(&cols) {
        return None;
    }
    let rows = shape.cells() / cols;
    let judge = layout.format.name();
    let cause = format!(
        "these boards are written as {rows}x{cols}, but have the count and the cells of the judge {judge}: \
         use --puzzle {rows}x{cols}, or --from {judge}"
    );
    Some(Flaw::at(0, cause))
}

/// The first board is written in other rows than the two numbers above it say.
fn size_with_its_width_first(head: &Head, layout: &Layout) -> Option<Flaw> {
    if !matches!(layout.format, Format::Grid | Format::Hdu3600)
        || head.hints.format == Some(Format::Hdu3600)
    {
        return None;
    }
    let [Some(rows), Some(cols)] = Vec::from_iter(words(head.first_line()).map(number))[..] else {
        return None;
    };
    let cells = rows as usize * cols as usize;
    let width = *head.widths.get(1)?;
    if [0, 1, cols as usize, cells].contains(&width)
        || !cells.is_multiple_of(width)
        || width > cells
    {
        return None;
    }
    let height = cells / width;
    let written = head.lines.get(1..=height)?;
    if written.iter().any(|line| words(line).count() != width) {
        return None;
    }
    // The two numbers may as well be the first row of a board that is two wide.
    let mut board = WrittenBoard::new(head.hints.catalog.blank());
    let is_board = board.read(&written.join(&b'/'), None).is_ok() && board.has_distinct_tiles();
    let is_row = head
        .trial_boards(layout)
        .get(0)
        .is_some_and(|(_, tiles)| tiles.len() != cells);
    (is_board && !is_row).then(|| {
        let cause = format!(
            "this size is {rows}x{cols}, but its board is written as {height}x{width}: give the number of rows \
             first, or use --from hdu3600 if line breaks mean nothing"
        );
        Flaw::at(0, cause)
    })
}

/// A title, a heading or a comment names a shape with as many cells as the first board, which is read as another.
fn shape_that_is_only_mentioned(head: &Head, layout: &Layout) -> Option<Flaw> {
    if !matches!(layout.format, Format::Csv | Format::Lines | Format::Grid)
        || head.hints.catalog.fixed().is_some()
    {
        return None;
    }
    let chunk = head.trial_chunk(layout);
    let first_case = chunk.cut.spans.first()?;
    let is_in_rows = |text: &[u8]| text.trim_ascii().iter().any(|byte| b"/\n\r".contains(byte));
    if is_in_rows(&chunk.text[first_case.clone()]) {
        return None;
    }
    let found = SHAPE.captures(&head.text[..layout.start + first_case.start])?;
    let rows = number(&found[1])? as usize;
    let cols = number(&found[2])? as usize;
    let boards = head.trial_boards(layout);
    let (puzzle, _) = boards.get(0)?;
    let shape = puzzle.shape();
    let is_guessed_square = shape.rows() == shape.cols() && shape.is_rectangle();
    // A flat board is often called a vector of 1x9.
    let is_other_shape = rows != cols && rows.min(cols) > 1;
    (is_guessed_square && is_other_shape && rows * cols == shape.cells()).then(|| {
        let cause = format!(
            "this says {rows}x{cols}, but a flat board of these cells is read as {shape}: say which with --puzzle"
        );
        Flaw::at(found.get_match().end() - 1, cause)
    })
}

/// A line seems to state a goal in a way that is not read, so that the cases would be solved for another.
fn goal_that_is_not_read(head: &Head, layout: &Layout) -> Option<Flaw> {
    if head.hints.columns.has_one_goal || head.hints.columns.goal.is_some() {
        return None;
    }
    let has_one_column = layout
        .table()
        .is_some_and(|table| table.header().len() == 1);
    let header = head
        .sample()
        .header()
        .map(|header| header.span())
        .filter(|_| layout.format == Format::Csv);
    let text = match layout.format {
        Format::Csv if !has_one_column => &head.text[..header.as_ref()?.start],
        Format::Csv | Format::Lines | Format::Grid => head.text,
        _ => return None,
    };
    for span in lines(text).take(HEAD_LINES) {
        let line = text[span.clone()].trim_ascii();
        if line.starts_with(b"#") || line.starts_with(b"//") {
            continue;
        }
        let colon = memchr::memchr(b':', line);
        let is_header = header.as_ref() == Some(&span);
        let is_heading =
            layout.format == Format::Grid && is_heading(line, head.hints.catalog.blank());
        let is_lost = match GoalLabel::of(&line[..colon.unwrap_or(line.len())]) {
            _ if is_header && colon.is_none() => false,
            GoalLabel::Goal => {
                let goal = colon.map_or(&[][..], |colon| line[colon + 1..].trim_ascii());
                let may_be_goal =
                    goal.is_empty() || is_nearly_board(goal) || GOAL_NAME.is_match(goal);
                !is_heading && is_named_like_goals(line) && may_be_goal
            }
            GoalLabel::Unclear => is_heading,
            GoalLabel::Case => false,
        };
        if is_lost {
            let cause = "this line seems to state a goal: write Goal: on a line of its own between a board and \
                its goal, or give all cases one with --goal";
            return Some(Flaw::at(span.start, cause));
        }
    }
    None
}
