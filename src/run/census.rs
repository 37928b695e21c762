//! `census`: the count of boards at each distance, or the most distant boards.

use std::io::Write;

use super::Resources;
use super::output::{JobOutput, OutputChunk, Summary, table_framing};
use crate::base::{Error, Observer, Result};
use crate::engine::puzzle::Puzzle;
use crate::engine::solver::Solver;
use crate::run::Destination;
use crate::run::checkpoint::Identity;
use crate::write::Output;

/// A [`Solver::census`], written as a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CensusRun {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// The last level to count; `None` for all.
    pub max_steps: Option<u32>,
    /// Write `depth,board` for each board of the last level, and not `depth,states` for each level.
    pub lists_farthest: bool,
    /// Where the table goes.
    pub destination: Destination,
    /// Its format; `None` for what the destination's name says, or CSV.
    pub output: Option<Output>,
}

impl CensusRun {
    /// A whole census, to the caller's stream.
    pub fn new(puzzle: Puzzle) -> Self {
        Self {
            puzzle,
            max_steps: None,
            lists_farthest: false,
            destination: Destination::default(),
            output: None,
        }
    }

    /// Takes the census. The table goes to `stream` unless the destination names a file.
    pub fn execute(
        &self,
        solver: &Solver,
        stream: &mut dyn Write,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let format = self.destination.output(self.output)?;
        if format == Output::Judge || self.destination.shard.is_some() {
            return Err(Error::Usage(
                "a census has no judge text and no shards".into(),
            ));
        }
        let mut identity = Identity::of_command("census");
        identity.set("--goal", Some(&self.puzzle));
        identity.set("--max-steps", self.max_steps);
        identity.set("--farthest", self.lists_farthest.then_some("given"));
        identity.set("--to", Some(format.name()));
        let mut output = JobOutput::open(
            &self.destination,
            stream,
            identity,
            &[],
            &Resources::new(1),
            observer,
        )?;
        // The whole table is one chunk, so a resumed run has all of it or none.
        let mut is_due = output.progress().rows == 0;
        let outcome = output.copy(|observer| {
            std::mem::take(&mut is_due)
                .then(|| self.table(solver, format, observer))
                .transpose()
        });
        output.close(outcome.map(|()| table_framing(format)))
    }

    fn table(
        &self,
        solver: &Solver,
        format: Output,
        observer: &dyn Observer,
    ) -> Result<OutputChunk> {
        let census = solver.census(&self.puzzle, self.max_steps, observer)?;
        let batch = if self.lists_farthest {
            census.farthest_to_batch(&self.puzzle)?
        } else {
            census.to_batch()
        };
        let counts = vec![
            ("boards", census.counts.iter().sum()),
            ("levels", census.counts.len() as u64),
        ];
        Ok(OutputChunk {
            text: batch.to_text(format),
            rows: batch.rows() as u64,
            counts,
            ..OutputChunk::default()
        })
    }
}
