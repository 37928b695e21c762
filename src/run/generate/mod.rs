//! `generate`: a recipe's cases, streamed to a file.

mod exclude;
mod options;
mod plan;

use std::io::Write;

use exclude::read_excluded;
pub use options::GenerateRun;
use plan::Plan;

use super::output::{Emit, JobOutput, OutputChunk, Work};
use super::{Resources, Shard, Summary};
use crate::base::{Observer, Result};
use crate::engine::generate::{DrawnBoards, Generator};
use crate::engine::solver::Solver;
use crate::read::data_files;
use crate::write::cases::end_mark;
use crate::write::{Frame, OwnRows, Writer};

impl GenerateRun {
    /// Makes the cases. They go to `stream` unless the destination names a file.
    pub fn execute(
        &self,
        solver: &Solver,
        stream: &mut dyn Write,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let recipe = self.recipe()?;
        let plan = Plan::new(self, &recipe)?;
        if let Some(advice) = plan.advice_on_reading() {
            observer.warn(advice);
        }

        let resources = Resources::new(solver.threads());
        let mut files = Vec::new();
        for path in &self.exclude {
            files.extend(data_files(path)?);
        }
        let excluded = read_excluded(
            &files,
            &recipe.puzzle,
            self.encoding,
            solver,
            &resources,
            observer,
        )?;
        let mut paths: Vec<_> = files.into_iter().map(|file| file.path).collect();
        paths.extend(self.prompt_file.clone());

        let identity = plan.identity(&excluded)?;
        let mut output = JobOutput::open(
            &self.destination,
            stream,
            identity,
            &paths,
            &resources,
            observer,
        )?;
        let outcome = Generator::new(&recipe, solver, excluded, observer).and_then(|generator| {
            // With `at_most`, only the generator knows how many cases there are.
            let writer = plan.writer(generator.count())?;
            let shard = self.destination.shard.unwrap_or(Shard::WHOLE);
            let first = shard.first_after(output.progress().cases) - 1;
            Share {
                plan: &plan,
                generator: &generator,
                writer,
                first,
                stride: shard.count,
            }
            .write(&mut output)
        });
        output.close(outcome)
    }
}

/// The cases that this run writes: from `first`, every `stride`th. Cases count from 0 here.
struct Share<'a> {
    plan: &'a Plan<'a>,
    generator: &'a Generator<'a>,
    writer: Box<dyn Writer>,
    first: u64,
    stride: u64,
}

/// Some cases for a worker to write.
struct Batch {
    cases: Vec<u64>,
    /// Their boards, unless the worker is to draw them.
    boards: Option<DrawnBoards>,
}

impl Share<'_> {
    fn write(&self, output: &mut JobOutput) -> Result<()> {
        let count = self.generator.count();
        let mut seen = self.generator.unique_set()?;
        let mut batches = match seen {
            // Unique boards depend on all before them, even those of an earlier run or another
            // shard.
            Some(_) => self.generator.batches(0, 1),
            None => self.generator.batches(self.first, self.stride),
        };
        let mut frame = Frame::of(self.writer.as_ref());
        if count == 0 {
            frame.header.extend(end_mark(self.plan.format));
        }
        output.start(frame)?;

        // A shard that has no cases must still record that it has come to the end.
        let mut must_record_end = self.first >= count;
        let read = |observer: &dyn Observer| {
            if std::mem::take(&mut must_record_end) {
                return Ok(Some(Work::Ready(OutputChunk {
                    last_case: count,
                    ..OutputChunk::default()
                })));
            }
            let Some(cases) = batches.next() else {
                return Ok(None);
            };
            let boards = match &mut seen {
                Some(seen) => Some(self.generator.generate(&cases, Some(seen), observer)?),
                None => None,
            };
            Ok(Some(Work::Task(Batch { cases, boards })))
        };
        output.run(read, |batch, observer, emit| {
            self.write_batch(batch, observer, emit)
        })
    }

    fn write_batch(
        &self,
        Batch { cases, boards }: Batch,
        observer: &dyn Observer,
        emit: Emit,
    ) -> Result<()> {
        let boards = match boards {
            Some(boards) => boards,
            None => self.generator.generate(&cases, None, observer)?,
        };
        let wanted: Vec<usize> = (0..cases.len())
            .filter(|&place| self.includes(cases[place]))
            .collect();
        let count = self.generator.count();
        // The cases before this shard's next one are other shards', and so count as done.
        let last_case = wanted.last().map_or(0, |&place| {
            cases[place].saturating_add(self.stride).min(count)
        });
        let mut text = self
            .writer
            .rows(OwnRows::None, &self.plan.columns.batch(&boards, &wanted));
        if last_case == count {
            text.extend(end_mark(self.plan.format));
        }
        emit(OutputChunk {
            text,
            rows: wanted.len() as u64,
            last_case,
            expected_cases: Some(count),
            ..OutputChunk::default()
        });
        Ok(())
    }

    fn includes(&self, case: u64) -> bool {
        case >= self.first && (case - self.first).is_multiple_of(self.stride)
    }
}
