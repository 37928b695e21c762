//! `census`: the count of boards at each distance, or the most distant boards.

use std::io::Write;

use super::identity::Identity;
use super::output::{JobOutput, OutputChunk};
use super::{Destination, Limit, Resources, Summary};
use crate::base::error::OptionsError;
use crate::base::names::is_default;
#[cfg(feature = "cli")]
use crate::base::names::one_of;
use crate::base::{Observer, Result};
use crate::columns::RecordBatch;
use crate::engine::puzzle::Puzzle;
use crate::engine::solver::{Census, Solver};
use crate::read::PuzzleOptions;
use crate::write::{Frame, Output, OwnColumns, OwnRows};

const COMMAND: &str = "census";

/// A [`Solver::census`], written as a table. Each field is an option of the command, with its help.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct CensusRun {
    /// The puzzle.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub puzzle: PuzzleOptions,

    /// Count only the boards within N steps of the goal
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "N|none", default_value = "none")
    )]
    #[serde(skip_serializing_if = "is_default")]
    pub max_steps: Limit<u32>,

    /// List the boards that are farthest from the goal, instead of the counts
    #[cfg_attr(feature = "cli", arg(long = "farthest"))]
    #[serde(rename = "farthest")]
    pub lists_farthest: bool,

    /// The format of the results [default: from the extension of -o, or csv]
    #[cfg_attr(feature = "cli", arg(long = "to", value_name = "FORMAT", value_parser = one_of::<Output>(Output::TABLES)))]
    #[serde(rename = "to")]
    pub output: Option<Output>,

    /// Where the table goes.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(skip)]
    pub destination: Destination,
}

impl CensusRun {
    /// A whole census, to the caller's stream.
    pub fn new(puzzle: Puzzle) -> Self {
        Self {
            puzzle: puzzle.into(),
            max_steps: Limit::Unlimited,
            lists_farthest: false,
            output: None,
            destination: Destination::default(),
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
        if format == Output::Judge {
            return Err(OptionsError::NoJudgeText { job: COMMAND }.into());
        }
        if self.destination.shard.is_some() {
            return Err(OptionsError::NoShards { job: COMMAND }.into());
        }
        let resolved = Self {
            puzzle: self.puzzle.required()?.into(),
            output: Some(format),
            ..self.clone()
        };
        let identity = Identity::new(COMMAND, &resolved);
        let mut output = JobOutput::open(
            &self.destination,
            stream,
            identity,
            &[],
            &Resources::new(1),
            observer,
        )?;
        let outcome = self.write(format, solver, &mut output, observer);
        output.close(outcome)
    }

    /// Takes the census, and gives its table in memory.
    pub fn to_batch(&self, solver: &Solver, observer: &dyn Observer) -> Result<RecordBatch> {
        let (_, table) = self.take(solver, observer)?;
        Ok(table)
    }

    /// Takes the census, and returns it with the table that the options ask for.
    fn take(&self, solver: &Solver, observer: &dyn Observer) -> Result<(Census, RecordBatch)> {
        let puzzle = self.puzzle.required()?;
        let census = solver.census(&puzzle, self.max_steps.most(), observer)?;
        let table = if self.lists_farthest {
            census.farthest_to_batch(&puzzle)?
        } else {
            census.to_batch()
        };
        Ok((census, table))
    }

    /// Takes the census and writes its table, unless an earlier run has written that.
    fn write(
        &self,
        format: Output,
        solver: &Solver,
        output: &mut JobOutput,
        observer: &dyn Observer,
    ) -> Result<()> {
        let names = if self.lists_farthest {
            Census::FARTHEST_COLUMNS
        } else {
            Census::COLUMNS
        };
        let writer = format.table_writer(OwnColumns::None, &names)?;
        let mut chunk = None;
        // The whole table is one chunk, so a resumed run has all of it or none.
        if output.progress().rows == 0 {
            let (census, table) = self.take(solver, observer)?;
            chunk = Some(OutputChunk {
                text: writer.rows(OwnRows::None, &table),
                rows: table.rows() as u64,
                counts: vec![
                    ("boards", census.counts.iter().sum()),
                    ("levels", census.counts.len() as u64),
                ],
                ..OutputChunk::default()
            });
        }
        // `copy` asks for chunks until it gets none.
        output.copy(Frame::of(writer.as_ref()), |_| Ok(chunk.take()))
    }
}
