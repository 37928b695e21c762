//! Notices an input that version 0.1 read as other cases. A run which that version began on such an
//! input must not be resumed.
//!
//! The *head* is the start of the input, and the *layout* is how it is read now.

use super::Layout;
use super::head::{Head, boards_in};
use super::heading::is_numbered_heading;
use super::layout::Syntax;
use crate::base::text::number;
use crate::engine::puzzle::Vocabulary;
use crate::read::board::words;
use crate::read::{CaseColumns, Table};

/// What version 0.1 read otherwise, and how it is read now. These are a key and a value in the
/// run's identity, which checkpoints store, so they must not be reworded.
type NewReading = (&'static str, &'static str);

const HEADINGS: NewReading = ("the reading of headings and sizes", "that of slidemill 0.2");
const INDEX: NewReading = ("the index of pandas", "a column");
const STATED_CASES: NewReading = ("the source of goals and shapes", "the input's columns");

/// How this input is read otherwise than version 0.1 read it, if it is.
pub(super) fn new_reading(head: &Head, layout: &Layout) -> Option<NewReading> {
    match &layout.syntax {
        Syntax::Tokens(_) | Syntax::Scrambles(_) => None,
        Syntax::Lines(_) => head.headings().next().is_some().then_some(HEADINGS),
        Syntax::Grid(_) => has_new_grids(head, layout).then_some(HEADINGS),
        Syntax::Table(table, _) if table.has_range_index() => Some(INDEX),
        Syntax::Table(table, columns) => {
            states_other_cases(head, layout, table, columns).then_some(STATED_CASES)
        }
    }
}

/// Whether grids have goals, sizes or headings that version 0.1 did not read.
fn has_new_grids(head: &Head, layout: &Layout) -> bool {
    let has_goals = !layout.has_pairs && head.has_goal_heading();
    let has_new_sizes = layout.count.is_some() || has_sized_board_on_one_line(head);
    let is_new_heading =
        |line: &[u8]| !line.ends_with(b":") && is_numbered_heading(line, &Vocabulary::default());
    has_goals || has_new_sizes || head.headings().any(is_new_heading)
}

/// Whether the first line is a size, such as `3` or `2 3`, and the second has all those cells.
fn has_sized_board_on_one_line(head: &Head) -> bool {
    let [size, board, ..] = head.lines[..] else {
        return false;
    };
    let sides: Option<Vec<u32>> = words(size).map(number).collect();
    let cells = match sides.as_deref() {
        Some(&[side]) => side.saturating_mul(side),
        Some(&[rows, cols]) if rows > 1 => rows.saturating_mul(cols),
        _ => return false,
    };
    words(board).count() == cells as usize
}

/// Whether a table's `columns` give other cases than those that version 0.1 would have chosen.
fn states_other_cases(head: &Head, layout: &Layout, table: &Table, columns: &CaseColumns) -> bool {
    let earlier_columns = earlier_columns(head, table, columns);
    if earlier_columns == *columns {
        return false;
    }
    let mut earlier_layout = layout.clone();
    earlier_layout.syntax = Syntax::Table(table.clone(), earlier_columns);
    let chunk = head.all_cases(layout);
    let then = boards_in(&chunk, &earlier_layout);
    let now = boards_in(&chunk, layout);
    (0..now.len()).any(|case| then.get(case) != now.get(case))
}

/// The columns that version 0.1 would have chosen. It took no shape from a column. Unless the user
/// named the column of goals, it used that only if most goals were boards, which have digits, and
/// not names.
fn earlier_columns(head: &Head, table: &Table, columns: &CaseColumns) -> CaseColumns {
    let records = table.first_records(head.text);
    let drawn_goals = records
        .iter()
        .filter(|record| record.joined(&columns.goals).iter().any(u8::is_ascii_digit))
        .count();
    let mut earlier = CaseColumns::of_boards(columns.boards.clone());
    if head.hints.columns.goal.is_some() || 2 * drawn_goals > records.len() {
        earlier.goals = columns.goals.clone();
    }
    earlier
}
