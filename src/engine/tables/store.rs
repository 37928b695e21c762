//! One puzzle's tables in memory, and the building of better ones.
//!
//! A goal's *layout* is its shape and the cells of its blanks. Bitmap tables are built for a
//! puzzle's *standard form*, which its mirror images and renamings share, and a *view* maps its
//! boards to that.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::cache::{Storage, obtain, obtain_colours};
use super::candidates::{Candidates, held_bytes, held_colour_bytes, peak_bytes, peak_colour_bytes};
use super::planner::{Planner, Upgrade};
use super::{Announcement, Cache, Demand, SearchCost, TableSet};
use crate::base::error::TablesError;
use crate::base::sync::lock;
use crate::base::{Error, Observer, Result, message};
use crate::engine::puzzle::Puzzle;
use crate::engine::search::{
    ColourTables, Colouring, NextMoves, Pattern, PatternDatabases, PatternTable, Perimeter,
    PerimeterBuilder, Pruning, Table, View,
};

/// `tables build` prefers smaller tables to a complete one that is larger than this.
const MAX_PREBUILT_COMPLETE_BYTES: f64 = 1e9;
/// The planner is worth asking again after this many seconds of search.
const SECONDS_BETWEEN_PLANS: f64 = 0.001;

/// The tables of one puzzle, which serve every goal with the same layout.
pub(crate) struct TableStore {
    pub(crate) puzzle: Puzzle,
    /// The ways to put the puzzle in standard form. Empty unless it can have bitmap tables.
    pub(crate) views: Vec<View>,
    candidates: Candidates,
    tables: Mutex<Arc<TableSet>>,
    /// This is locked for as long as a table is being built.
    state: Mutex<PlanningState>,
    /// The bytes that the tables of all the solver's stores hold.
    total_bytes: Arc<AtomicU64>,
}

/// What a store knows beyond its tables, and needs in order to choose and build the next.
#[derive(Default)]
struct PlanningState {
    /// Only a classic puzzle that is packable has a perimeter.
    perimeter: Option<PerimeterBuilder>,
    /// The search done with the current tables.
    cost: SearchCost,
    /// The seconds of search since the planner was last asked.
    unplanned_seconds: f64,
    /// This store's share of `total_bytes`.
    bytes: u64,
}

impl Drop for TableStore {
    fn drop(&mut self) {
        let bytes = lock(&self.state).bytes;
        self.total_bytes.fetch_sub(bytes, Ordering::Relaxed);
    }
}

impl TableStore {
    /// A store with almost no tables. For as long as it lives, `total_bytes` includes the bytes
    /// that it holds.
    pub(crate) fn new(puzzle: &Puzzle, total_bytes: Arc<AtomicU64>) -> Self {
        let mut views = Vec::new();
        let mut candidates = Candidates::default();
        if !puzzle.is_classic() {
            candidates = Candidates::of_colourings(puzzle);
        } else if puzzle.cells() <= Pattern::MAX_CELLS {
            let (standard, all_views) = View::all(puzzle);
            views = all_views;
            candidates = Candidates::of_patterns(&standard);
        }
        let mut state = PlanningState::default();
        if puzzle.is_classic() && puzzle.is_packable() {
            state.perimeter = Some(PerimeterBuilder::new(puzzle));
        }
        let store = Self {
            puzzle: puzzle.clone(),
            views,
            candidates,
            tables: Mutex::new(Arc::new(TableSet::basic(puzzle))),
            state: Mutex::new(state),
            total_bytes,
        };
        store.count_bytes(&mut lock(&store.state));
        store
    }

    /// The latest tables.
    pub(crate) fn tables(&self) -> Arc<TableSet> {
        lock(&self.tables).clone()
    }

    /// Whether the puzzle is small enough for tables that speed its search up.
    pub(crate) fn can_have_databases(&self) -> bool {
        !self.candidates.partitions.is_empty() || !self.candidates.colourings.is_empty()
    }

    /// Tells the planner of more search.
    pub(crate) fn record(&self, more: SearchCost) {
        let mut state = lock(&self.state);
        state.cost.seconds += more.seconds;
        state.cost.finished += more.finished;
        state.cost.depth = more.depth;
        state.unplanned_seconds += more.seconds;
    }

    /// The seconds of one core that search has taken with the current tables.
    pub(crate) fn search_seconds(&self) -> f64 {
        lock(&self.state).cost.seconds
    }

    /// Whether there has been enough search since the last plan for the next to differ.
    pub(crate) fn is_plan_due(&self) -> bool {
        lock(&self.state).unplanned_seconds >= SECONDS_BETWEEN_PLANS
    }

    /// The upgrade that the demand repays and that fits in `free` bytes, if any.
    pub(crate) fn plan(
        &self,
        demand: Demand,
        cache: Option<&Cache>,
        free: u64,
    ) -> Option<Upgrade<'_>> {
        let mut state = lock(&self.state);
        state.unplanned_seconds = 0.0;
        let planner = Planner {
            puzzle: &self.puzzle,
            candidates: &self.candidates,
            tables: &self.tables(),
            builder: state.perimeter.as_ref(),
            cost: state.cost,
            demand,
            cache,
            free: free as f64,
        };
        planner.choose()
    }

    /// Builds or loads a table on the current rayon pool. That pool's threads must have no other
    /// work, or they could steal a task that waits for this one.
    pub(crate) fn upgrade(
        &self,
        upgrade: Upgrade,
        cache: Option<&Cache>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let mut state = lock(&self.state);
        let mut tables = TableSet::clone(&self.tables());
        let storage = Storage::optional(cache);
        match upgrade {
            Upgrade::Perimeter { radius, boards } => {
                let builder = state.perimeter.as_mut();
                let builder = builder.expect("only a packable puzzle is offered a perimeter");
                let perimeter = self.grow_perimeter(builder, radius, boards, observer)?;
                tables.perimeter = Some(Arc::new(perimeter));
                // The next moves were those of the old perimeter.
                tables.next_moves = None;
            }
            Upgrade::NextMoves => {
                let perimeter = tables.perimeter.as_deref();
                let perimeter = perimeter.expect("next moves are offered only for a perimeter");
                tables.next_moves = Some(Arc::new(self.build_next_moves(perimeter, observer)?));
            }
            Upgrade::Complete(pattern) => {
                tables.complete = Some(Arc::new(obtain(storage, pattern, None, observer)?));
                // No search is needed any more, so the pattern databases are freed.
                tables.databases = None;
            }
            Upgrade::Patterns(patterns) => {
                let built = obtain_all(storage, patterns, tables.pattern_tables(), observer)?;
                tables.databases = Some(self.databases_of(built));
            }
            Upgrade::Transposed => {
                let transposed = transpose_all(tables.pattern_tables())?;
                tables.databases = Some(self.databases_of(transposed));
            }
            Upgrade::Colours(colourings) => {
                let built: Result<Vec<_>> = colourings
                    .iter()
                    .map(|colouring| obtain_colours(storage, colouring, observer))
                    .collect();
                let colours = ColourTables::new(&self.puzzle, built?);
                tables.are_colours_looked_up = colours.is_exact() && self.puzzle.is_packable();
                tables.colours = Some(Arc::new(colours));
            }
            Upgrade::Pruning(length) => {
                tables.pruning = Arc::new(self.build_pruning(length, observer)?);
                tables.pruning_length = length;
            }
        }
        // The cost of search is measured afresh with the new tables. Pruning and transposing are
        // only small gains, so what was measured before them still stands.
        if !matches!(upgrade, Upgrade::Pruning(_) | Upgrade::Transposed) {
            state.cost = SearchCost::default();
        }
        *lock(&self.tables) = Arc::new(tables);
        self.count_bytes(&mut state);
        Ok(())
    }

    fn databases_of(&self, tables: Vec<Arc<PatternTable>>) -> Arc<PatternDatabases> {
        Arc::new(PatternDatabases::new(&self.puzzle, tables, &self.views))
    }

    /// Grows the perimeter to `radius`, or until it has about this many `boards`.
    fn grow_perimeter(
        &self,
        builder: &mut PerimeterBuilder,
        radius: u32,
        boards: f64,
        observer: &dyn Observer,
    ) -> Result<Perimeter> {
        let shape = self.puzzle.shape();
        let expected = builder.boards_within(radius).min(boards);
        let announcement = Announcement {
            name: &format!("the {shape} boards near the goal"),
            bytes: expected * PerimeterBuilder::BYTES_PER_BOARD,
            seconds: expected * PerimeterBuilder::SECONDS_PER_BOARD,
            path: None,
        };
        announcement.around(observer, || builder.grow(radius, boards, observer))
    }

    fn build_next_moves(
        &self,
        perimeter: &Perimeter,
        observer: &dyn Observer,
    ) -> Result<NextMoves> {
        let shape = self.puzzle.shape();
        let announcement = Announcement {
            name: &format!("the next move of each {shape} board near the goal"),
            bytes: NextMoves::bytes_for(perimeter).unwrap_or(0) as f64,
            seconds: perimeter.places() as f64 * NextMoves::SECONDS_PER_PLACE,
            path: None,
        };
        announcement.around(observer, || {
            NextMoves::new(&self.puzzle, perimeter, observer)
        })
    }

    /// Finds the redundant paths of up to `length` moves.
    fn build_pruning(&self, length: usize, observer: &dyn Observer) -> Result<Pruning> {
        let name = format!("a list of redundant {} move sequences", self.puzzle.shape());
        Announcement::named(&name).around(observer, || Pruning::new(&self.puzzle, length, observer))
    }

    /// Brings this store's share of `total_bytes` up to date.
    fn count_bytes(&self, state: &mut PlanningState) {
        let tables = self.tables();
        let perimeter = match &state.perimeter {
            Some(builder) => builder.boards() * PerimeterBuilder::BYTES_PER_BOARD,
            None => 0.0,
        };
        let bitmaps = held_bytes(&tables.patterns());
        let others = tables.next_moves_bytes() + tables.pruning.bytes();
        let colours = held_colour_bytes(tables.colourings());
        let bytes = (perimeter + bitmaps + colours) as u64 + others as u64;
        // Adding first keeps other threads from ever seeing too small a total.
        self.total_bytes.fetch_add(bytes, Ordering::Relaxed);
        self.total_bytes.fetch_sub(state.bytes, Ordering::Relaxed);
        state.bytes = bytes;
    }

    /// Puts the strongest tables that the puzzle can have in the `cache`, within `memory` bytes.
    pub(crate) fn store_strongest(
        &self,
        cache: &Cache,
        memory: u64,
        observer: &dyn Observer,
    ) -> Result<()> {
        if !self.puzzle.is_classic() {
            for colouring in self.strongest_colourings(memory)? {
                obtain_colours(Storage::Required(cache), colouring, observer)?;
            }
            return Ok(());
        }
        // Only the last table is kept, so that the next can share its index if they have as many
        // tiles.
        let mut previous: Option<Table> = None;
        for pattern in self.strongest_patterns(memory)? {
            let sibling = previous.as_ref().map(Table::space);
            previous = Some(obtain(
                Storage::Required(cache),
                pattern,
                sibling,
                observer,
            )?);
        }
        Ok(())
    }

    /// The patterns that are worth storing beforehand. It is an error if there are none, or they do
    /// not fit in `memory` bytes.
    fn strongest_patterns(&self, memory: u64) -> Result<&[Pattern]> {
        let Candidates {
            complete,
            partitions,
            catalogue,
            ..
        } = &self.candidates;
        if let Some(complete) = complete
            && complete.bitmap_bytes() <= MAX_PREBUILT_COMPLETE_BYTES
        {
            let patterns = std::slice::from_ref(complete);
            self.check_room_to_build(peak_bytes(patterns), memory)?;
            return Ok(patterns);
        }
        let Some(partition) = partitions.last() else {
            let shape = self.puzzle.shape().to_string();
            let max_cells = Pattern::MAX_CELLS;
            return Err(TablesError::NoTables { shape, max_cells }.into());
        };
        self.check_room_to_build(peak_bytes(partition), memory)?;
        // The catalogue is left out if a search could not hold it.
        if !catalogue.is_empty() && peak_bytes(catalogue) <= memory as f64 {
            Ok(catalogue)
        } else {
            Ok(partition)
        }
    }

    /// The colourings that are worth storing beforehand. It is an error if there are none, or they
    /// do not fit in `memory` bytes.
    fn strongest_colourings(&self, memory: u64) -> Result<&[Colouring]> {
        let exact = self.candidates.exact.as_slice();
        let is_exact_small =
            !exact.is_empty() && held_colour_bytes(exact) <= MAX_PREBUILT_COMPLETE_BYTES;
        let strongest = match self.candidates.colourings.last() {
            _ if is_exact_small => exact,
            Some(colourings) => colourings,
            None => {
                let shape = self.puzzle.shape().to_string();
                return Err(TablesError::NoColourTables { shape }.into());
            }
        };
        self.check_room_to_build(peak_colour_bytes(strongest), memory)?;
        Ok(strongest)
    }

    /// Refuses to build tables if more bytes are `needed` than `memory` allows.
    fn check_room_to_build(&self, needed: f64, memory: u64) -> Result<()> {
        if needed > memory as f64 {
            let shape = self.puzzle.shape();
            return Err(Error::Memory {
                work: message!("building the {shape} tables"),
                needed,
                allowed: memory,
            });
        }
        Ok(())
    }
}

/// The table of each pattern. One that is among the `held` tables is reused, and the others are
/// loaded or built.
fn obtain_all(
    storage: Storage,
    patterns: &[Pattern],
    held: &[Arc<PatternTable>],
    observer: &dyn Observer,
) -> Result<Vec<Arc<PatternTable>>> {
    let mut tables: Vec<Arc<PatternTable>> = Vec::new();
    for pattern in patterns {
        if let Some(table) = held.iter().find(|table| table.space().pattern() == pattern) {
            tables.push(table.clone());
            continue;
        }
        // Tables of as many tiles can share their index.
        let mut spaces = tables.iter().map(|table| table.space());
        let sibling = spaces.find(|space| space.pattern().size() == pattern.size());
        let table = obtain(storage, pattern, sibling, observer)?;
        tables.push(Arc::new(table.into()));
    }
    Ok(tables)
}

/// The same tables, with a transposed copy in place of each that is not transposed yet.
fn transpose_all(tables: &[Arc<PatternTable>]) -> Result<Vec<Arc<PatternTable>>> {
    let transposed = |table: &Arc<PatternTable>| {
        if table.is_transposed() {
            Ok(table.clone())
        } else {
            table.transposed().map(Arc::new)
        }
    };
    tables.par_iter().map(transposed).collect()
}
