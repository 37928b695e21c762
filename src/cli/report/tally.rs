//! The little that a report keeps of any number of rows.

use super::distribution::Distribution;
use super::failures::Failures;
use super::rows::{Row, Rows};
use crate::base::Result;
use crate::engine::puzzle::{Board, Puzzle};
use crate::engine::solver::Status;

/// How many boards are kept to be drawn.
pub(super) const KEPT_BOARDS: usize = 12;
/// Statuses beyond this many are all counted as [`OTHER_STATUS`].
const MAX_STATUSES: usize = 16;
const OTHER_STATUS: &[u8] = b"other";

#[derive(Default)]
pub(super) struct Tally {
    columns: ResultColumns,
    pub(super) rows: u64,
    /// Each status or verdict, in order of first sight.
    pub(super) statuses: Vec<StatusCount>,
    /// How many rows have each number of steps.
    pub(super) steps: Distribution,
    /// How many rows have no steps, and no status to say why.
    pub(super) without_steps: u64,
    /// How many of the rows without steps have a board that is unsolvable.
    pub(super) unsolvable: u64,
    /// Distinct boards, the hardest first, and the earliest first among equals.
    pub(super) hardest: Vec<HardBoard>,
    /// If the rows are grades, this is kept in place of the hardest boards.
    pub(super) failures: Option<Failures>,
    /// Whether the board of any row could be read.
    pub(super) has_boards: bool,
}

/// Where a table of results has the columns that are tallied.
#[derive(Default)]
struct ResultColumns {
    status: Option<usize>,
    steps: Option<usize>,
    case: Option<usize>,
    lower_bound: Option<usize>,
}

#[derive(Clone)]
pub(super) struct StatusCount {
    pub(super) name: Vec<u8>,
    pub(super) rows: u64,
}

/// The board of one row.
pub(super) struct KeptBoard {
    /// Its case, or else its row.
    pub(super) name: String,
    pub(super) puzzle: Puzzle,
    pub(super) tiles: Vec<u32>,
}

impl KeptBoard {
    /// The `board` of a `row`, whose table may have a column of case numbers.
    pub(super) fn new(board: Board, row: &Row, case_column: Option<usize>) -> Self {
        let name = match case_column {
            Some(column) => format!("case {}", String::from_utf8_lossy(&row.text(column))),
            None => format!("row {}", row.number),
        };
        Self {
            name,
            puzzle: board.puzzle.clone(),
            tiles: board.tiles.into(),
        }
    }

    fn is(&self, board: Board) -> bool {
        self.tiles == board.tiles && self.puzzle == *board.puzzle
    }
}

pub(super) struct HardBoard {
    pub(super) board: KeptBoard,
    pub(super) difficulty: Difficulty,
}

/// How hard a board was. These sort from the easiest, so a board that was given up is harder than
/// any that has steps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Difficulty {
    Steps(u64),
    GaveUp { lower_bound: Option<u64> },
}

impl Tally {
    /// An empty tally for the columns that these `rows` have.
    pub(super) fn new(rows: &Rows) -> Self {
        let first_of = |names: &[&str]| names.iter().find_map(|name| rows.column(name));
        let columns = ResultColumns {
            status: first_of(&["verdict", "status"]),
            steps: first_of(&["optimal_steps", "steps", "depth"]),
            case: rows.column("case"),
            lower_bound: rows.column("lower_bound"),
        };
        Self {
            failures: rows
                .column("verdict")
                .map(|column| Failures::new(column, columns.case)),
            columns,
            ..Self::default()
        }
    }

    /// Counts a row by its status and by its steps, and keeps its board if that is among the
    /// hardest or the most failed.
    pub(super) fn add(&mut self, row: &Row) -> Result<()> {
        self.rows += 1;
        let mut difficulty = None;
        if let Some(column) = self.columns.status {
            let text = row.text(column);
            let status = text.trim_ascii();
            if status.is_empty() {
                return Err(match row.fault() {
                    Some(fault) => row.refuse(column, format!("is empty ({fault})")),
                    None => row.refuse(column, "is empty"),
                });
            }
            self.count_status(status);
            if status.eq_ignore_ascii_case(Status::GaveUp.name().as_bytes()) {
                let lower_bound = row.whole_number(self.columns.lower_bound)?;
                difficulty = Some(Difficulty::GaveUp { lower_bound });
            }
        }
        let steps = row.whole_number(self.columns.steps)?;
        if let Some(steps) = steps {
            *self.steps.counts.entry(steps).or_default() += 1;
            difficulty = Some(Difficulty::Steps(steps));
        } else if self.columns.status.is_none() {
            self.count_without_steps(row);
        }
        self.has_boards |= row.board().is_some();
        if let Some(failures) = &mut self.failures {
            failures.add(row, steps);
        } else if let Some(difficulty) = difficulty {
            self.keep_if_among_hardest(row, difficulty);
        }
        Ok(())
    }

    /// Counts a status, in any letter case. A new one counts as `other` if there are too many
    /// already.
    fn count_status(&mut self, status: &[u8]) {
        for known in &mut self.statuses {
            if known.name.eq_ignore_ascii_case(status) {
                known.rows += 1;
                return;
            }
        }
        if self.statuses.len() >= MAX_STATUSES && status != OTHER_STATUS {
            self.count_status(OTHER_STATUS);
        } else {
            self.statuses.push(StatusCount {
                name: status.into(),
                rows: 1,
            });
        }
    }

    fn count_without_steps(&mut self, row: &Row) {
        self.without_steps += 1;
        if let Some(board) = row.board()
            && !board.puzzle.can_reach_goal(board.tiles)
        {
            self.unsolvable += 1;
        }
    }

    fn keep_if_among_hardest(&mut self, row: &Row, difficulty: Difficulty) {
        let place = self
            .hardest
            .partition_point(|hard| hard.difficulty >= difficulty);
        if place >= KEPT_BOARDS {
            return;
        }
        let Some(board) = row.board() else {
            return;
        };
        if self.hardest.iter().any(|hard| hard.board.is(board)) {
            return;
        }
        let hard = HardBoard {
            board: KeptBoard::new(board, row, self.columns.case),
            difficulty,
        };
        self.hardest.insert(place, hard);
        self.hardest.truncate(KEPT_BOARDS);
    }
}

/// Where a census has each depth, and the number of boards there.
pub(super) struct CensusColumns {
    depth: usize,
    states: usize,
}

impl CensusColumns {
    /// `None` if the rows are no census.
    pub(super) fn find(rows: &Rows) -> Option<Self> {
        Some(Self {
            depth: rows.column("depth")?,
            states: rows.column("states")?,
        })
    }

    /// The boards at each depth.
    pub(super) fn read(&self, rows: Rows) -> Result<Distribution> {
        let mut levels = Distribution::default();
        rows.for_each(|row| {
            let depth = required_number(row, self.depth)?;
            let boards = required_number(row, self.states)?;
            if levels.counts.contains_key(&depth) {
                return Err(row.refuse(self.depth, "is that of an earlier row"));
            }
            levels.counts.insert(depth, boards);
            Ok(())
        })?;
        Ok(levels)
    }
}

fn required_number(row: &Row, column: usize) -> Result<u64> {
    match row.whole_number(Some(column))? {
        Some(number) => Ok(number),
        None => Err(row.refuse(column, "is empty")),
    }
}
