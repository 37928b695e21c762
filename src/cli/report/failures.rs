//! The boards whose answers have failed most often, in a file of grades.
//!
//! An answer has *failed* unless it is correct, or its verdict says nothing about it.

use std::cmp::Reverse;

use foldhash::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::rows::Row;
use super::tally::{KEPT_BOARDS, KeptBoard};
use crate::engine::grade::Verdict;
use crate::engine::puzzle::Board;
use crate::read::field_string;

pub(super) struct Failures {
    verdict_column: usize,
    case_column: Option<usize>,
    /// Every board is counted, under a hash of itself and its goal.
    counts: HashMap<u64, AnswerCount>,
    /// The board with the most failures is first. Of equals, that with the fewest steps is, since
    /// its failures are the most telling.
    pub(super) most_failed: Vec<FailedBoard>,
}

/// The answers to one board.
#[derive(Clone, Copy, Default)]
pub(super) struct AnswerCount {
    pub(super) answers: u64,
    pub(super) failed: u64,
}

pub(super) struct FailedBoard {
    pub(super) board: KeptBoard,
    /// Its fewest steps, if the row has them.
    pub(super) steps: Option<u64>,
    hash: u64,
    failed: u64,
}

/// What boards are sorted by, given their failures and their steps.
fn order(failed: u64, steps: Option<u64>) -> impl Ord {
    (Reverse(failed), steps.unwrap_or(u64::MAX))
}

impl Failures {
    pub(super) fn new(verdict_column: usize, case_column: Option<usize>) -> Self {
        Self {
            verdict_column,
            case_column,
            counts: HashMap::default(),
            most_failed: Vec::new(),
        }
    }

    /// Counts the answer in a `row`, whose board needs so many `steps`.
    pub(super) fn add(&mut self, row: &Row, steps: Option<u64>) {
        let Some(board) = row.board() else {
            return;
        };
        let verdict = field_string(&row.text(self.verdict_column)).parse();
        let has_failed = match verdict {
            Ok(Verdict::Invalid | Verdict::GaveUp) | Err(_) => return,
            Ok(verdict) => verdict != Verdict::Correct,
        };
        let hash = hash_of(board);
        let count = self.counts.entry(hash).or_default();
        count.answers += 1;
        if !has_failed {
            return;
        }
        count.failed += 1;

        // A board rises only with a failure of its own, so one that is dropped is not missed later.
        let failed = count.failed;
        self.most_failed.retain(|kept| kept.hash != hash);
        let place = self
            .most_failed
            .partition_point(|kept| order(kept.failed, kept.steps) <= order(failed, steps));
        if place < KEPT_BOARDS {
            let board = KeptBoard::new(board, row, self.case_column);
            self.most_failed.insert(
                place,
                FailedBoard {
                    board,
                    steps,
                    hash,
                    failed,
                },
            );
            self.most_failed.truncate(KEPT_BOARDS);
        }
    }

    pub(super) fn count_of(&self, board: &FailedBoard) -> AnswerCount {
        self.counts[&board.hash]
    }
}

fn hash_of(board: Board) -> u64 {
    let goal = xxh3_64(bytemuck::cast_slice(board.puzzle.goal_numbers()));
    // The same tiles may fill rows of another length.
    let seed = goal ^ board.puzzle.shape().cols() as u64;
    xxh3_64_with_seed(bytemuck::cast_slice(board.tiles), seed)
}
