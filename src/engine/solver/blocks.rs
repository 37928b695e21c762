//! Answers a batch one block of cases at a time, on one thread or on all.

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
    answers
        .block_ranges()
        .try_for_each(|block| answer(&mut answers, block))?;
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
        let blocks = Answers::new(boards).block_ranges();
        let (threads, blocks) = (self.threads().min(blocks.len()), Mutex::new(blocks));
        let work = || -> Result<Answers> {
            let mut answers = Answers::new(boards);
            while let Some(block) = { lock(&blocks).next() } {
                // After an error, no thread starts another block.
                catching(|| answer(&mut answers, block))
                    .inspect_err(|_| lock(&blocks).by_ref().for_each(drop))?;
            }
            Ok(answers)
        };
        thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let others = Vec::from_iter((1..threads).map_while(spawn));
            others.into_iter().try_fold(work()?, |answers, other| {
                Ok(answers.merge(other.join().expect("panics are caught")?))
            })
        })
    }
}
