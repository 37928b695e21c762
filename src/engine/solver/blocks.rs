//! Answers a batch one block of cases at a time, on one thread or on all.
//!
//! A *block* is a range of consecutive cases. The function `answer` is given each block's range,
//! and fills in its answers.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Mutex;
use std::thread;

use super::{Answers, Solver};
use crate::base::Result;
use crate::base::sync::{catching, lock};
use crate::engine::puzzle::Boards;

/// Answers the blocks in order, on the calling thread.
pub(super) fn answer_in_turn<'b>(
    boards: &'b Boards,
    mut answer: impl FnMut(&mut Answers<'b>, Range<usize>) -> Result<()>,
) -> Result<Answers<'b>> {
    let mut answers = Answers::new(boards);
    for block in answers.block_ranges() {
        answer(&mut answers, block)?;
    }
    Ok(answers)
}

impl Solver {
    /// Shares the blocks between the calling thread and others that last as long as the call.
    ///
    /// They are plain threads, not rayon's. A block may wait for the search pool, which a thread of
    /// that pool must never do, and a forked process has none of its parent's threads.
    pub(super) fn answer_on_all_threads<'b>(
        &self,
        boards: &'b Boards,
        answer: impl Fn(&mut Answers<'b>, Range<usize>) -> Result<()> + Sync,
    ) -> Result<Answers<'b>> {
        let blocks: VecDeque<Range<usize>> = Answers::new(boards).block_ranges().collect();
        let threads = self.threads().min(blocks.len());
        let waiting = Mutex::new(blocks);
        let work = || answer_waiting_blocks(boards, &waiting, &answer);
        thread::scope(|scope| {
            let mut others = Vec::new();
            for _ in 1..threads {
                match thread::Builder::new().spawn_scoped(scope, work) {
                    Ok(thread) => others.push(thread),
                    // If the system refuses a thread, the others do its share.
                    Err(_) => break,
                }
            }
            let mut answers = work()?;
            for thread in others {
                answers.merge(thread.join().expect("panics are caught")?);
            }
            Ok(answers)
        })
    }
}

/// One thread's share of the work: it answers blocks until none is waiting.
fn answer_waiting_blocks<'b>(
    boards: &'b Boards,
    waiting: &Mutex<VecDeque<Range<usize>>>,
    answer: impl Fn(&mut Answers<'b>, Range<usize>) -> Result<()>,
) -> Result<Answers<'b>> {
    let mut answers = Answers::new(boards);
    loop {
        let Some(block) = lock(waiting).pop_front() else {
            return Ok(answers);
        };
        if let Err(error) = catching(|| answer(&mut answers, block)) {
            // After an error, no thread starts another block.
            lock(waiting).clear();
            return Err(error);
        }
    }
}
