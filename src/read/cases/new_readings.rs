//! Notices an input that version 0.1 read as other cases. A run that it began on one must not be taken up.

use super::Layout;
use super::head::Head;
use super::heading::is_numbered_heading;
use super::layout::Syntax;
use crate::read::board::words;
use crate::read::chunk::Selection;
use crate::read::{CaseColumns, Table};

/// What that version read otherwise in this head, and how it is read now. Both texts are stored in checkpoints.
pub(super) fn new_reading(head: &Head, layout: &Layout) -> Option<(&'static str, &'static str)> {
    const HEADINGS: (&str, &str) = ("the reading of headings and sizes", "that of slidemill 0.2");
    let has_numbered_heading = || {
        head.headings()
            .any(|line| !line.ends_with(b":") && is_numbered_heading(line, None))
    };
    match &layout.syntax {
        Syntax::Tokens(_) => None,
        Syntax::Lines(_) => head.headings().next().map(|_| HEADINGS),
        Syntax::Grid(_) => {
            let has_goals = !layout.has_pairs && head.has_goal_heading();
            let has_new_sizes = layout.count.is_some() || has_sized_board_on_one_line(head);
            (has_goals || has_new_sizes || has_numbered_heading()).then_some(HEADINGS)
        }
        Syntax::Table(table, _) if table.has_range_index() => {
            Some(("the index of pandas", "a column"))
        }
        Syntax::Table(table, columns) => states_other_cases(head, layout, table, columns)
            .then_some(("the source of goals and shapes", "the input's columns")),
    }
}

fn has_sized_board_on_one_line(head: &Head) -> bool {
    let [size, board, ..] = head.lines[..] else {
        return false;
    };
    let sides: Option<Vec<u32>> = words(size).map(crate::base::text::number).collect();
    let cells = match sides.as_deref() {
        Some(&[side]) => side.saturating_mul(side),
        Some(&[rows, cols]) if rows > 1 => rows.saturating_mul(cols),
        _ => return false,
    };
    words(board).count() == cells as usize
}

/// That version took no shape from a column, and took goals from a column `goal` only if most were drawings.
fn states_other_cases(head: &Head, layout: &Layout, table: &Table, columns: &CaseColumns) -> bool {
    let records = table.first_records(head.text);
    let is_drawn = |goal: &[u8]| goal.iter().any(u8::is_ascii_digit);
    let drawn = records
        .iter()
        .filter(|record| is_drawn(&record.joined(&columns.goals)))
        .count();
    let mut earlier_columns = CaseColumns::of_boards(columns.boards.clone());
    if head.hints.columns.goal.is_some() || 2 * drawn > records.len() {
        earlier_columns.goals = columns.goals.clone();
    }
    if earlier_columns == *columns {
        return false;
    }
    let earlier = Layout {
        syntax: Syntax::Table(table.clone(), earlier_columns),
        ..layout.clone()
    };

    let chunk = head.chunk(layout, usize::MAX);
    let parse = |layout: &Layout| {
        layout
            .parse(&chunk, Selection::ALL, crate::engine::solver::any_size)
            .unwrap_or_default()
            .boards
    };
    let then = parse(&earlier);
    let now = parse(layout);
    (0..now.len()).any(|case| then.get(case) != now.get(case))
}
