//! The tables that a puzzle has at one moment.
//!
//! A *pattern* is a set of tiles, and its bitmap table has the distances for those tiles alone. The
//! *complete* table is that of all the tiles. Tables *settle* a case if they answer it with no
//! search.

use std::sync::Arc;

use crate::base::lanes::InstructionSet;
use crate::engine::puzzle::Puzzle;
use crate::engine::search::{
    NextMoves, Pattern, PatternDatabases, PatternTable, Perimeter, Pruning, Searcher, Table,
    searcher,
};

/// The shortest redundant path is a move and the move back, which even basic pruning skips.
const BASIC_PRUNING_LENGTH: usize = 2;

/// The tables of a puzzle at one moment. An upgrade makes a new set.
#[derive(Clone)]
pub(crate) struct TableSet {
    /// The distance of each board near the goal.
    pub(crate) perimeter: Option<Arc<Perimeter>>,
    /// The canonical move from each board of the perimeter.
    pub(crate) next_moves: Option<Arc<NextMoves>>,
    /// The distance of every board.
    pub(crate) complete: Option<Arc<Table>>,
    pub(super) databases: Option<Arc<PatternDatabases>>,
    pub(super) pruning: Arc<Pruning>,
    /// The length up to which redundant paths are pruned.
    pub(super) pruning_length: usize,
}

impl TableSet {
    /// The tables that every puzzle starts with.
    pub(super) fn basic(puzzle: &Puzzle) -> Self {
        Self {
            perimeter: None,
            next_moves: None,
            complete: None,
            databases: None,
            pruning: Arc::new(Pruning::basic(puzzle)),
            pruning_length: BASIC_PRUNING_LENGTH,
        }
    }

    /// Whether no case needs a search.
    pub(crate) fn settles_all(&self, max_steps: u32) -> bool {
        self.complete.is_some() || self.perimeter_settles_all(max_steps)
    }

    /// Whether the perimeter holds every board within the step limit.
    pub(crate) fn perimeter_settles_all(&self, max_steps: u32) -> bool {
        self.perimeter
            .as_ref()
            .is_some_and(|perimeter| perimeter.settles_all(max_steps))
    }

    /// No board that a look-up leaves unsettled is nearer the goal than this.
    pub(crate) fn least_unsettled_depth(&self) -> u32 {
        match &self.perimeter {
            Some(perimeter) => perimeter.radius() + 1,
            None => 0,
        }
    }

    /// The fastest search that these tables of `puzzle` allow.
    pub(crate) fn searcher<'a>(
        &'a self,
        puzzle: &'a Puzzle,
        instructions: InstructionSet,
    ) -> Box<dyn Searcher + 'a> {
        searcher(
            puzzle,
            self.databases.as_deref(),
            &self.pruning,
            self.perimeter.as_deref(),
            instructions,
        )
    }

    /// The tables of the pattern databases, if there are any.
    pub(super) fn pattern_tables(&self) -> &[Arc<PatternTable>] {
        match &self.databases {
            Some(databases) => databases.tables(),
            None => &[],
        }
    }

    /// The pattern of each bitmap table.
    pub(super) fn patterns(&self) -> Vec<Pattern> {
        let of_databases = self.pattern_tables().iter().map(|table| table.space());
        let spaces = of_databases.chain(self.complete.as_deref().map(Table::space));
        spaces.map(|space| space.pattern().clone()).collect()
    }

    /// The pattern of each pattern database that is not transposed.
    pub(super) fn untransposed_patterns(&self) -> Vec<Pattern> {
        let tables = self
            .pattern_tables()
            .iter()
            .filter(|table| !table.is_transposed());
        tables
            .map(|table| table.space().pattern().clone())
            .collect()
    }

    /// The memory that the next moves take.
    pub(super) fn next_moves_bytes(&self) -> usize {
        match (&self.next_moves, &self.perimeter) {
            (Some(_), Some(perimeter)) => NextMoves::bytes_for(perimeter).unwrap_or(0),
            _ => 0,
        }
    }
}
