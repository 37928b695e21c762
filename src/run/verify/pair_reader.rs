//! Reads a file of answers in step with the cases, so that neither is held in memory.

use super::Verification;
use super::task::{PairedChunk, Task};
use crate::base::{Observer, Result};
use crate::read::{AnswerFile, Chunk, JudgeText};
use crate::run::Shard;
use crate::run::checkpoint::Progress;
use crate::run::digest::StreamDigest;
use crate::run::inputs::{Inputs, Prepare};
use crate::run::output::{OutputChunk, Work};

/// Gives each chunk of cases together with its answers. `W` is the writer in each file's `Task`.
pub(super) struct PairReader<'a, W> {
    inputs: Inputs<'a, Task<W>>,
    /// It is `None` if the answers are the cases' own columns, and once they have all been read.
    answers: Option<AnswerFile>,
    /// The digest of the answers so far, if they come from a pipe.
    piped: Option<StreamDigest>,
}

impl Verification<'_> {
    /// A reader of the cases and these `answers`. It calls `prepare` for each file of cases.
    pub(super) fn pair_reader<'a, W>(
        &'a self,
        answers: Option<AnswerFile>,
        prepare: Prepare<'a, Task<W>>,
    ) -> Result<PairReader<'a, W>> {
        let plan = &self.plan;
        let mut hints = plan.hints.clone();
        // Some judges' cases look alike, and the answers help to tell which judge is meant.
        if let Some(answers) = &answers {
            hints.job = answers.job;
            if answers.table().is_none() && plan.template.is_none() {
                hints.judge_text = JudgeText::Graded;
            }
        }
        let input = &plan.options.input;
        Ok(PairReader {
            inputs: Inputs::new(input, hints, plan.format, prepare, &self.resources)?,
            answers,
            piped: None,
        })
    }
}

impl<W> PairReader<'_, W> {
    /// Leaves out the cases that are done, and those of other shards.
    pub(super) fn start_at(&mut self, mut progress: Progress, shard: Option<Shard>) {
        // A checkpoint has the digest of one pipe. If the answers are a pipe, it is theirs.
        if let Some(answers) = &self.answers
            && answers.buffer().is_pipe()
        {
            let digest = std::mem::take(&mut progress.piped);
            self.piped = Some(StreamDigest::expecting(&digest));
        }
        self.inputs.start_at(&progress, shard);
    }

    /// The next work for the pipeline, or `None` at the end. After the last case comes an output
    /// with no rows, whose `miscount` is a message if any answers are left over.
    pub(super) fn next(&mut self, observer: &dyn Observer) -> Result<Option<Work<PairedChunk<W>>>> {
        let work = self.inputs.next(observer)?;
        self.check_answers_fit()?;
        match work {
            Some(Work::Start(frame)) => Ok(Some(Work::Start(frame))),
            Some(Work::Task(mut cases)) => {
                let is_wanted = |case| cases.is_selected(case);
                let answers = self.take_answers(cases.last_case, is_wanted, observer)?;
                if let Some(piped) = &self.piped {
                    cases.piped = piped.digest();
                }
                Ok(Some(Work::Task(PairedChunk { cases, answers })))
            }
            Some(Work::Ready(mut end_of_file)) => {
                // The answers to any last cases that this run leaves out are passed over.
                self.take_answers(end_of_file.last_case, |_| false, observer)?;
                if let Some(piped) = &self.piped {
                    end_of_file.piped = Some(piped.digest());
                }
                Ok(Some(Work::Ready(end_of_file)))
            }
            None => {
                let Some(mut answers) = self.answers.take() else {
                    return Ok(None);
                };
                Ok(Some(Work::Ready(OutputChunk {
                    miscount: answers.surplus(observer)?,
                    ..OutputChunk::default()
                })))
            }
        }
    }

    /// Refuses answers that are no table, if the cases have no judge whose text they could be.
    fn check_answers_fit(&self) -> Result<()> {
        if let Some(format) = self.inputs.format()
            && format.judge().is_none()
            && let Some(answers) = &self.answers
            && let Some(error) = answers.no_table_error()
        {
            return Err(error);
        }
        Ok(())
    }

    /// Reads the answers up to that of case number `last_case`, and returns those that are wanted.
    /// All of them go into the digest of a pipe.
    fn take_answers(
        &mut self,
        last_case: u64,
        is_wanted: impl Fn(u64) -> bool,
        observer: &dyn Observer,
    ) -> Result<Chunk> {
        let Some(file) = &mut self.answers else {
            return Ok(Chunk::default());
        };
        let mut wanted = file.new_chunk();
        for case in file.taken() + 1..=last_case {
            // An answer that is not wanted is read into a chunk that is then dropped.
            let mut unwanted;
            let chunk = if is_wanted(case) {
                &mut wanted
            } else {
                unwanted = file.new_chunk();
                &mut unwanted
            };
            let place = chunk.len();
            file.take(self.inputs.judge(), chunk, observer)?;
            if let Some(piped) = &mut self.piped {
                piped.check(&chunk.record_for_digest(place))?;
                piped.check(b"\n")?;
            }
        }
        if let Some(piped) = &self.piped {
            // By now the pipe must have given all that it gave an earlier run.
            piped.confirm()?;
        }
        Ok(wanted)
    }
}
