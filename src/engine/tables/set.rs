//! The tables that a puzzle has at one moment.
//!
//! A *pattern* is a set of tiles, and its bitmap table has the distances for those tiles alone. The
//! *complete* table is that of all the tiles. Tables *settle* a case if they answer it with no
//! search.

use std::sync::Arc;

use crate::base::lanes::InstructionSet;
use crate::engine::puzzle::Puzzle;
use crate::engine::search::{
    ColourTables, Colouring, Heuristic, NextMoves, Pattern, PatternDatabases, PatternTable,
    Perimeter, Pruning, Searcher, Table, searcher,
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
    /// The tables of a puzzle that is not classic, which has none of those above.
    pub(super) colours: Option<Arc<ColourTables>>,
    /// Whether those have each board's distance, and its boards are packed, so that they can be
    /// looked up.
    pub(super) are_colours_looked_up: bool,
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
            colours: None,
            are_colours_looked_up: false,
            pruning: Arc::new(Pruning::basic(puzzle)),
            pruning_length: BASIC_PRUNING_LENGTH,
        }
    }

    /// Whether no case needs a search.
    pub(crate) fn settles_all(&self, max_steps: u32) -> bool {
        self.complete.is_some()
            || self.are_colours_looked_up
            || self.perimeter_settles_all(max_steps)
    }

    /// The table of colours in which each board is looked up, if there is one.
    #[inline]
    pub(crate) fn exact_colours(&self) -> Option<&ColourTables> {
        self.colours
            .as_deref()
            .filter(|_| self.are_colours_looked_up)
    }

    /// The colouring of each table of colours.
    pub(super) fn colourings(&self) -> &[Colouring] {
        self.colours
            .as_deref()
            .map_or(&[], ColourTables::colourings)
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
        let heuristic = match (&self.databases, &self.colours) {
            (Some(databases), _) => Heuristic::Patterns(databases),
            (None, Some(colours)) => Heuristic::Colours(colours),
            (None, None) => Heuristic::NoTables,
        };
        searcher(
            puzzle,
            heuristic,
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
