//! The little that a report keeps of any number of rows.

use std::collections::BTreeMap;

use super::rows::{Header, Row, Rows};
use crate::{Catalog, Puzzle, Result, Status};

/// So many of the hardest boards are kept.
const HARDEST: usize = 12;
/// Statuses beyond this many are counted as one.
const MAX_STATUSES: usize = 16;

#[derive(Default)]
pub(super) struct Tally {
    pub(super) rows: u64,
    /// Each status or verdict, in order of first sight, and how many rows have it.
    pub(super) statuses: Vec<(Vec<u8>, u64)>,
    /// How many rows have each number of steps.
    pub(super) steps: BTreeMap<u16, u64>,
    /// Distinct boards, the hardest first, and the earliest first among equals.
    pub(super) hardest: Vec<Hard>,
}

pub(super) struct Hard {
    pub(super) name: String,
    pub(super) effort: Effort,
    pub(super) puzzle: Puzzle,
    pub(super) tiles: Vec<u32>,
}

/// How hard a board was, from the easiest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    Steps(u16),
    GaveUp { lower_bound: Option<u16> },
}

impl Tally {
    pub(super) fn of(rows: Rows, header: &Header, catalog: &Catalog) -> Result<Self> {
        let first_of = |names: &[&str]| names.iter().find_map(|name| header.column(name));
        let (status, steps) =
            (first_of(&["verdict", "status"]), first_of(&["optimal_steps", "steps", "depth"]));
        let (case, lower_bound) = (header.column("case"), header.column("lower_bound"));
        let mut tally = Self::default();
        rows.for_each(header, catalog, |row| {
            tally.rows += 1;
            let mut effort = None;
            if let Some(column) = status {
                let text = row.text(column);
                let status = text.trim_ascii();
                if status.is_empty() {
                    let cause = row.fault().map(|cause| format!(" ({cause})")).unwrap_or_default();
                    return Err(row.refuse(column, &format!("is empty{cause}")));
                }
                tally.count(status);
                if status.eq_ignore_ascii_case(Status::GaveUp.name().as_bytes()) {
                    effort = Some(Effort::GaveUp { lower_bound: row.number(lower_bound)? });
                }
            }
            if let Some(steps) = row.number(steps)? {
                *tally.steps.entry(steps).or_default() += 1;
                effort = Some(Effort::Steps(steps));
            }
            effort.filter(|_| header.has_boards).inspect(|&effort| tally.rank(row, effort, case));
            Ok(())
        })?;
        Ok(tally)
    }

    fn count(&mut self, status: &[u8]) {
        let is_full = self.statuses.len() >= MAX_STATUSES;
        match self.statuses.iter_mut().find(|(name, _)| name.eq_ignore_ascii_case(status)) {
            Some((_, count)) => *count += 1,
            None if is_full && status != b"other" => self.count(b"other"),
            None => self.statuses.push((status.into(), 1)),
        }
    }

    fn rank(&mut self, row: &Row, effort: Effort, case: Option<usize>) {
        let place = self.hardest.partition_point(|hard| hard.effort >= effort);
        let Some(board) = row.board().filter(|_| place < HARDEST) else { return };
        if self.hardest.iter().any(|hard| hard.tiles == board.tiles && hard.puzzle == *board.puzzle) {
            return;
        }
        let name = match case {
            Some(column) => format!("case {}", String::from_utf8_lossy(&row.text(column))),
            None => format!("row {}", row.number),
        };
        self.hardest
            .insert(place, Hard { name, effort, puzzle: board.puzzle.clone(), tiles: board.tiles.into() });
        self.hardest.truncate(HARDEST);
    }
}

/// The boards at each depth of a census, whose counts are in the column `states`.
pub(super) fn levels(rows: Rows, header: &Header, [depth, states]: [usize; 2]) -> Result<BTreeMap<u16, u64>> {
    let mut levels = BTreeMap::new();
    rows.for_each(header, &Catalog::default(), |row| {
        let level = row.number(Some(depth))?.ok_or_else(|| row.refuse(depth, "is empty"))?;
        let boards = row.number(Some(states))?.ok_or_else(|| row.refuse(states, "is empty"))?;
        levels.insert(level, boards).map_or(Ok(()), |_| Err(row.refuse(depth, "is that of an earlier row")))
    })?;
    Ok(levels)
}
