//! The little that a report keeps of any number of rows.

use std::collections::BTreeMap;

use super::rows::{Row, Rows};
use crate::base::Result;
use crate::engine::puzzle::Puzzle;
use crate::engine::solver::Status;

/// How many of the hardest boards are kept.
const HARDEST: usize = 12;
/// Statuses beyond this many are counted as one.
const MAX_STATUSES: usize = 16;

#[derive(Default)]
pub(super) struct Tally {
    pub(super) rows: u64,
    /// Each status or verdict, in order of first sight, and how many rows have it.
    pub(super) statuses: Vec<(Vec<u8>, u64)>,
    /// How many rows have each number of steps.
    pub(super) steps: BTreeMap<u64, u64>,
    /// How many rows have no steps and no status to say why, and how many of their boards are unsolvable.
    pub(super) without_steps: u64,
    pub(super) unsolvable: u64,
    /// Distinct boards, the hardest first, and the earliest first among equals.
    pub(super) hardest: Vec<HardBoard>,
}

pub(super) struct HardBoard {
    pub(super) name: String,
    pub(super) difficulty: Difficulty,
    pub(super) puzzle: Puzzle,
    pub(super) tiles: Vec<u32>,
}

/// How hard a board was, from the easiest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Difficulty {
    Steps(u64),
    GaveUp { lower_bound: Option<u64> },
}

impl Tally {
    /// `visit` sees each row too.
    pub(super) fn of(rows: Rows, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<Self> {
        let first_of = |names: &[&str]| names.iter().find_map(|name| rows.column(name));
        let (status, steps) = (
            first_of(&["verdict", "status"]),
            first_of(&["optimal_steps", "steps", "depth"]),
        );
        let (case, lower_bound) = (rows.column("case"), rows.column("lower_bound"));
        let mut tally = Self::default();
        rows.for_each(|row| {
            tally.rows += 1;
            let mut difficulty = None;
            if let Some(column) = status {
                let text = row.text(column);
                let status = text.trim_ascii();
                if status.is_empty() {
                    let cause = row
                        .fault()
                        .map(|cause| format!(" ({cause})"))
                        .unwrap_or_default();
                    return Err(row.refuse(column, format!("is empty{cause}")));
                }
                tally.count(status);
                if status.eq_ignore_ascii_case(Status::GaveUp.name().as_bytes()) {
                    difficulty = Some(Difficulty::GaveUp {
                        lower_bound: row.number(lower_bound)?,
                    });
                }
            }
            if let Some(steps) = row.number(steps)? {
                *tally.steps.entry(steps).or_default() += 1;
                difficulty = Some(Difficulty::Steps(steps));
            } else if status.is_none() {
                tally.without_steps += 1;
                tally.unsolvable += u64::from(
                    row.board()
                        .is_some_and(|board| !board.puzzle.can_reach_goal(board.tiles)),
                );
            }
            difficulty.inspect(|&difficulty| tally.rank(row, difficulty, case));
            visit(row)
        })?;
        Ok(tally)
    }

    fn count(&mut self, status: &[u8]) {
        let is_full = self.statuses.len() >= MAX_STATUSES;
        match self
            .statuses
            .iter_mut()
            .find(|(name, _)| name.eq_ignore_ascii_case(status))
        {
            Some((_, count)) => *count += 1,
            None if is_full && status != b"other" => self.count(b"other"),
            None => self.statuses.push((status.into(), 1)),
        }
    }

    fn rank(&mut self, row: &Row, difficulty: Difficulty, case: Option<usize>) {
        let place = self
            .hardest
            .partition_point(|hard| hard.difficulty >= difficulty);
        let Some(board) = row.board().filter(|_| place < HARDEST) else {
            return;
        };
        if self
            .hardest
            .iter()
            .any(|hard| hard.tiles == board.tiles && hard.puzzle == *board.puzzle)
        {
            return;
        }
        let name = match case {
            Some(column) => format!("case {}", String::from_utf8_lossy(&row.text(column))),
            None => format!("row {}", row.number),
        };
        self.hardest.insert(
            place,
            HardBoard {
                name,
                difficulty,
                puzzle: board.puzzle.clone(),
                tiles: board.tiles.into(),
            },
        );
        self.hardest.truncate(HARDEST);
    }
}

/// The boards at each depth of a census, whose counts are in the column `states`.
pub(super) fn levels(rows: Rows, [depth, states]: [usize; 2]) -> Result<BTreeMap<u64, u64>> {
    let mut levels = BTreeMap::new();
    rows.for_each(|row| {
        let level = row
            .number(Some(depth))?
            .ok_or_else(|| row.refuse(depth, "is empty"))?;
        let boards = row
            .number(Some(states))?
            .ok_or_else(|| row.refuse(states, "is empty"))?;
        levels.insert(level, boards).map_or(Ok(()), |_| {
            Err(row.refuse(depth, "is that of an earlier row"))
        })
    })?;
    Ok(levels)
}
