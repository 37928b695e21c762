//! UVa 10085, "The most distant state": any most distant 3x3 board, with a shortest path to it.
//!
//! An answer is `Puzzle #k`, the three rows of the board, the blank's moves, and an empty line.

use super::{AnswerForm, CaseListEnd, CaseStyle, Judge};
use crate::base::digits::write_number;
use crate::base::text::{number, quoted};
use crate::engine::generate::TestPlan;
use crate::engine::grade::Statement;

pub(super) const JUDGE: Judge = Judge {
    name: "uva10085",
    title: "The Farthest Board",
    rows: &[3; 3],
    case_list_end: CaseListEnd::Count,
    case_style: CaseStyle {
        follows_empty_line: true,
        is_one_line: false,
    },
    answer: AnswerForm::Farthest,
    // Every board has a most distant one, so this is never written.
    no_solution: "",
    separates_answers: false,
    tests: TestPlan::Farthest,
};

pub(crate) const LINES_PER_ANSWER: usize = 6;
/// The first word of every answer.
pub(crate) const HEADING: &[u8] = b"Puzzle";

/// Appends an answer but for its last line break. `board` has `/` between its rows.
#[inline]
pub(crate) fn write_answer(case: u64, board: &[u8], moves: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(b"Puzzle #");
    write_number(case, out);
    out.push(b'\n');
    let with_line_breaks = |&byte: &u8| if byte == b'/' { b'\n' } else { byte };
    out.extend(board.iter().map(with_line_breaks));
    out.push(b'\n');
    out.extend_from_slice(moves);
    out.push(b'\n');
}

/// Reads the answer to the case of this number: the heading `Puzzle #k`, and nine tiles. The rest
/// is the moves. The error says what is wrong with the answer.
pub(crate) fn read_answer(case: u64, text: &[u8]) -> Result<Statement<'_>, String> {
    let mut rest = text;
    let heading = take_word(&mut rest);
    let case_number = take_word(&mut rest).strip_prefix(b"#");
    let mut digits = itoa::Buffer::new();
    if heading != HEADING || case_number != Some(digits.format(case).as_bytes()) {
        let text = quoted(text);
        return Err(format!("{text} does not start with Puzzle #{case}"));
    }
    let mut tiles = Vec::with_capacity(9);
    for _ in 0..9 {
        let Some(tile) = number(take_word(&mut rest)) else {
            return Err("nine tiles must come before the moves".into());
        };
        tiles.push(tile);
    }
    Ok(Statement::Farthest(tiles, rest))
}

/// Takes the first word off some text. It is empty if there is none.
fn take_word<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let trimmed = text.trim_ascii_start();
    let length = trimmed.iter().position(u8::is_ascii_whitespace);
    let (word, rest) = trimmed.split_at(length.unwrap_or(trimmed.len()));
    *text = rest;
    word
}
