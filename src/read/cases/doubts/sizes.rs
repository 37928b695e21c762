//! Doubts about where a board starts and ends, and what shape it has.
//!
//! Each doubt gets the start of an input (`head`) and the reading that was chosen for it
//! (`layout`). It returns a flaw, which refuses the input, in the case that its comment describes.
//! The head's `widths` are how many words each of its first lines has.

use crate::base::error::AmbiguityError;
use crate::base::patterns::patterns;
use crate::base::text::number;
use crate::read::Format;
use crate::read::board::{WrittenBoard, drawn_rows, is_compact_board, words};
use crate::read::cases::head::Head;
use crate::read::cases::layout::Syntax;
use crate::read::cases::{JudgeText, Layout};
use crate::read::chunk::Flaw;

patterns! {
    /// A shape such as `2x8`.
    SHAPE = r"(?:\A|\D)(?<rows>\d{1,4}) ?(?:x|×) ?(?<cols>\d{1,4})\b";
}

/// The reading drops a number before or after the board on each line, but that number may mean
/// more. It is a second board such as `123456780`, the first number of a size, or a repeated tile.
pub(super) fn numbers_that_may_be_more(head: &Head, layout: &Layout) -> Option<Flaw> {
    let Syntax::Lines(lines) = &layout.syntax else {
        return None;
    };
    let drops_a_number = lines.is_indexed || lines.has_last_number;
    if drops_a_number && head.lines.iter().all(|line| has_two_boards(line)) {
        return Some(Flaw::at(0, AmbiguityError::TwoBoardsOnEachLine));
    }
    let drops_two_numbers = lines.is_indexed && lines.has_last_number;
    if drops_two_numbers && head.lines.iter().all(|line| starts_with_size(line)) {
        return Some(Flaw::at(0, AmbiguityError::SizeOrRunningNumber));
    }
    let has_any_goal = head.hints.catalog.fixed().is_none();
    if drops_a_number && has_any_goal && starts_with_whole_rectangles(&head.lines) {
        return Some(Flaw::at(0, AmbiguityError::TileOrExtraNumber));
    }
    None
}

/// Whether the first two lines, or the only one, are in even rows and have the same words, as
/// `1 1/0 2` and `1 0/2 1` do. Lines with running numbers would differ.
fn starts_with_whole_rectangles(lines: &[&[u8]]) -> bool {
    let mut tiles_of_lines = Vec::new();
    for &line in lines.iter().take(2) {
        let rows: Vec<Vec<&[u8]>> = drawn_rows(line).collect();
        if !has_rows(line) || rows.iter().any(|row| row.len() != rows[0].len()) {
            return false;
        }
        let mut tiles = rows.concat();
        tiles.sort_unstable();
        tiles_of_lines.push(tiles);
    }
    !lines.is_empty() && tiles_of_lines.first() == tiles_of_lines.last()
}

/// Whether a line has two words that are each like a board with a character for each cell.
fn has_two_boards(line: &[u8]) -> bool {
    words(line).filter(|word| is_compact_board(word)).count() >= 2
}

/// Whether a line is a height, a width, and as many more words as those make cells.
fn starts_with_size(line: &[u8]) -> bool {
    match numbers_in(line)[..] {
        [Some(rows), Some(cols), ref cells @ ..] => rows * cols == cells.len(),
        _ => false,
    }
}

/// Each word of a line as a number, if it is one.
fn numbers_in(line: &[u8]) -> Vec<Option<usize>> {
    words(line)
        .map(|word| number(word).map(|number| number as usize))
        .collect()
}

/// The judge is only guessed, and the boards are written in rows of another shape than the judge's,
/// such as 2x8 for its 4x4.
pub(super) fn rows_of_another_shape_than_the_judges(head: &Head, layout: &Layout) -> Option<Flaw> {
    let hints = head.hints;
    let is_guess = hints.format.is_none() && hints.judge_text != JudgeText::Written;
    if !is_guess || hints.catalog.fixed().is_some() {
        return None;
    }
    let shape = layout.format.judge()?.shape()?;
    // The first line is the count.
    let [1, cols, ref later_widths @ ..] = head.widths[..] else {
        return None;
    };
    let is_even = later_widths.iter().all(|&width| width == cols);
    // A line may well hold one cell, one row or a whole board.
    let is_usual_width = [1, shape.cols(), shape.cells()].contains(&cols);
    if !shape.is_rectangle() || !is_even || is_usual_width || !shape.cells().is_multiple_of(cols) {
        return None;
    }
    let written = format!("{}x{cols}", shape.cells() / cols);
    let judge = layout.format.name();
    let cause = AmbiguityError::ShapeOrJudge { written, judge };
    Some(Flaw::at(0, cause))
}

/// The first board is written in other rows than the two numbers above it say, as when `3 2` is
/// above two rows of three.
pub(super) fn size_with_its_width_first(head: &Head, layout: &Layout) -> Option<Flaw> {
    if !matches!(layout.format, Format::Grid | Format::Hdu3600)
        || head.hints.format == Some(Format::Hdu3600)
    {
        return None;
    }
    let [Some(rows), Some(cols)] = numbers_in(head.first_line())[..] else {
        return None;
    };
    let cells = rows * cols;
    let width = *head.widths.get(1)?;
    if width == cols || !(2..cells).contains(&width) || !cells.is_multiple_of(width) {
        return None;
    }
    let height = cells / width;
    if !is_board_of_width(head.lines.get(1..=height)?, width, head) {
        return None;
    }
    // The two numbers may as well be the first row of a board that is two wide.
    if let Some((_, tiles)) = head.trial_boards(layout).get(0)
        && tiles.len() != cells
    {
        return None;
    }
    let cause = AmbiguityError::SizeOrLines {
        rows,
        cols,
        height,
        width,
    };
    Some(Flaw::at(0, cause))
}

/// Whether some lines of the head are the rows of a board that is so wide, with no tile twice.
fn is_board_of_width(lines: &[&[u8]], width: usize, head: &Head) -> bool {
    let mut board = WrittenBoard::new(head.hints.catalog.vocabulary());
    lines.iter().all(|line| words(line).count() == width)
        && board.read(&lines.join(&b'/'), None).is_ok()
        && board.has_distinct_tiles()
}

/// A title, a heading or a comment names a shape with as many cells as the first board, which is
/// read as another.
pub(super) fn shape_that_is_only_mentioned(head: &Head, layout: &Layout) -> Option<Flaw> {
    if !matches!(layout.format, Format::Csv | Format::Lines | Format::Grid)
        || head.hints.catalog.fixed().is_some()
    {
        return None;
    }
    let chunk = head.trial_chunk(layout);
    let first_case = chunk.cut.spans.first()?;
    if has_rows(&chunk.text[first_case.clone()]) {
        return None;
    }
    let mention = SHAPE.captures(&head.text[..layout.start + first_case.start])?;
    let rows = number(&mention["rows"])? as usize;
    let cols = number(&mention["cols"])? as usize;

    let boards = head.trial_boards(layout);
    let (puzzle, _) = boards.get(0)?;
    let shape = puzzle.shape();
    let is_guessed_square = shape.rows() == shape.cols() && shape.is_rectangle();
    // A flat board is often called a vector of 1x9.
    let is_other_shape = rows != cols && rows.min(cols) > 1;
    if !is_guessed_square || !is_other_shape || rows * cols != shape.cells() {
        return None;
    }
    let cause = AmbiguityError::MentionedShape {
        rows,
        cols,
        square: shape.to_string(),
    };
    // The match may start on the line before, so the flaw is put at its end.
    Some(Flaw::at(mention.get_match().end() - 1, cause))
}

/// Whether the text of a case shows where its rows end.
fn has_rows(case: &[u8]) -> bool {
    case.trim_ascii()
        .iter()
        .any(|byte| matches!(byte, b'/' | b'\n' | b'\r'))
}
