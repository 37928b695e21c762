//! `census`: the count of boards at each distance, or the most distant boards.

use std::io::Write;

use super::deliver::{Delivery, Piece, Plumbing, Summary};
use crate::format::Columns;
use crate::pipeline::{Destination, Framing, Identity};
use crate::{Error, Observer, Output, Puzzle, Result, Solver};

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
        let output = self.destination.output(self.output);
        if output == Output::Judge || self.destination.shard.is_some() {
            return Err(Error::Usage("a census has no judge text and no shards".into()));
        }
        let mut identity = Identity::default();
        identity.set("the command", Some("census"));
        identity.set("--goal", Some(&self.puzzle));
        identity.set("--max-steps", self.max_steps);
        identity.set("--farthest", self.lists_farthest.then_some("given"));
        identity.set("--to", Some(output.name()));
        let mut delivery =
            Delivery::open(&self.destination, stream, identity, &[], &Plumbing::new(1), observer)?;
        // The whole table is one piece, so a resumed run has all of it or none.
        let mut work = (delivery.progress().rows == 0).then_some(());
        let outcome = delivery
            .run(|_| Ok(work.take()), |(), observer, send| self.table(solver, output, observer).map(send));
        delivery.close(outcome.map(|()| Framing::Csv))
    }

    fn table(&self, solver: &Solver, output: Output, observer: &dyn Observer) -> Result<Piece> {
        let census = solver.census(&self.puzzle, self.max_steps, observer)?;
        let columns =
            Columns::new(output, None, &["depth", if self.lists_farthest { "board" } else { "states" }]);
        let mut text = columns.header();
        let rows = if self.lists_farthest {
            let boards = census.farthest_boards(&self.puzzle)?;
            for board in boards.iter().flatten() {
                let mut row = columns.row(&mut text);
                row.number(Some(census.counts.len() as u64 - 1));
                row.word(|out| self.puzzle.write_board(board.tiles, b'/', out));
                row.end();
            }
            boards.len()
        } else {
            for (&states, depth) in census.counts.iter().zip(0_u32..) {
                let mut row = columns.row(&mut text);
                row.number(Some(depth));
                row.number(Some(states));
                row.end();
            }
            census.counts.len()
        };
        let counts = vec![("boards", census.counts.iter().sum()), ("levels", census.counts.len() as u64)];
        Ok(Piece { text, rows: rows as u64, counts, ..Piece::default() })
    }
}
